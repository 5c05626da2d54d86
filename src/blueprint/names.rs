//! What a name means: `mod:name` exactly, and a bare name the asking mod's own, else the only match.

use super::Kind;
use crate::source::{Report, either, harmless};
use std::collections::BTreeMap;

/// The mod that always loads first, and whose names match last.
pub const BASE: &str = "base";

/// The mod and the bare name of `mod:name`. A name without a colon has no mod.
pub fn split_name(name: &str) -> (Option<&str>, &str) {
    name.rsplit_once(':').map_or((None, name), |(owner, bare)| (Some(owner), bare))
}

/// The key `label` made safe to show, or else the bare name as words: "Red sand" for `red_sand`.
pub fn label(given: Option<&str>, name: &str) -> String {
    if let Some(label) = given {
        return harmless(label).into();
    }
    let words = split_name(name).1.replace('_', " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Full names, each with a number that says where its definition is kept.
#[derive(Clone, Debug, Default)]
pub struct Names {
    by_bare_name: BTreeMap<Kind, BTreeMap<String, Vec<Entry>>>,
}

#[derive(Clone, Debug)]
struct Entry {
    full: String,
    index: usize,
    removed: bool,
}

impl Entry {
    fn belongs_to(&self, owner: &str) -> bool {
        split_name(&self.full).0 == Some(owner)
    }
}

impl Names {
    pub fn insert(&mut self, kind: Kind, full: &str, index: usize) {
        let entries = self.by_bare_name.entry(kind).or_default().entry(split_name(full).1.into()).or_default();
        entries.push(Entry { full: full.into(), index, removed: false });
    }

    /// From now on the name is found only where nothing else could be meant, so that its use can be reported.
    pub fn remove(&mut self, kind: Kind, full: &str) {
        let entries = self.by_bare_name.get_mut(&kind).and_then(|names| names.get_mut(split_name(full).1));
        entries.into_iter().flatten().filter(|entry| entry.full == full).for_each(|entry| entry.removed = true);
    }

    /// As if the name had never been inserted.
    pub fn forget(&mut self, kind: Kind, full: &str) {
        let entries = self.by_bare_name.get_mut(&kind).and_then(|names| names.get_mut(split_name(full).1));
        entries.into_iter().for_each(|entries| entries.retain(|entry| entry.full != full));
    }

    /// The number of exactly this full name.
    pub fn get(&self, kind: Kind, full: &str) -> Option<usize> {
        self.entries(kind, split_name(full).1).iter().find(|entry| entry.full == full).map(|entry| entry.index)
    }

    /// What `name` means to the mod `from`, among the definitions of some kinds.
    pub fn resolve(&self, kinds: &[Kind], name: &str, from: &str) -> Result<usize, Report> {
        let (owner, bare) = split_name(name);
        let entries = kinds.iter().flat_map(|&kind| self.entries(kind, bare));
        let entries: Vec<_> = entries.filter(|entry| owner.is_none_or(|owner| entry.belongs_to(owner))).collect();
        // The least rank wins: the asking mod's own, then one that still stands, then one from outside `base`.
        let rank = |entry: &Entry| (!entry.belongs_to(from), entry.removed, entry.belongs_to(BASE));
        let best = entries.iter().map(|entry| rank(entry)).min();
        match entries.into_iter().filter(|entry| Some(rank(entry)) == best).collect::<Vec<_>>()[..] {
            [] => Err(self.unknown(kinds, name)),
            [only] => Ok(only.index),
            [first, second, ..] if first.full == second.full => {
                Err(Report::error(format!("`{name}` names more than one {}", words(kinds)))
                    .with_fix("give them different names"))
            }
            ref several => Err(Report::error(format!("more than one mod has a {} called `{name}`", words(kinds)))
                .with_fix(format!("say which: {}", either(several.iter().map(|entry| &entry.full))))),
        }
    }

    /// Whether any definition has ever had this name.
    fn knows(&self, kind: Kind, name: &str) -> bool {
        let (owner, bare) = split_name(name);
        self.entries(kind, bare).iter().any(|entry| owner.is_none_or(|owner| entry.belongs_to(owner)))
    }

    fn entries(&self, kind: Kind, bare: &str) -> &[Entry] {
        self.by_bare_name.get(&kind).and_then(|names| names.get(bare)).map_or(&[], Vec::as_slice)
    }

    fn unknown(&self, kinds: &[Kind], name: &str) -> Report {
        let entries = kinds.iter().filter_map(|kind| self.by_bare_name.get(kind)).flat_map(BTreeMap::values).flatten();
        let known: Vec<_> = entries.filter(|entry| !entry.removed).map(|entry| entry.full.as_str()).collect();
        let fix = match Kind::ALL.into_iter().find(|&kind| self.knows(kind, name)) {
            Some(Kind::Noise) if kinds == [Kind::Field] => {
                format!("`{name}` is a noise; publish it with `loam.field(\"{name}\", f)`")
            }
            Some(other) => format!("`{name}` is a {other}, and each kind has its own names"),
            None if known.is_empty() => format!("no loaded mod defines a {}", words(kinds)),
            None => format!("use {}", either(&known)),
        };
        let report = Report::error(format!("there is no {} called `{name}`", words(kinds)));
        let engine = super::registry::Engine::ALL.iter().filter(|_| kinds == [Kind::Field]).map(|field| field.name());
        report
            .with_fix(fix)
            .suggesting(split_name(name).1, known.iter().copied().chain(engine.map(|name| -> &str { name })))
    }
}

fn words(kinds: &[Kind]) -> String {
    either(kinds).replace('`', "")
}
