//! The kinds of warning about a definition, which a mod can silence.

use super::{Blueprint, Definition, Kind, Names, split_name};
use crate::source::Report;

/// Something that is probably a mistake in a definition, though a mod may mean it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lint {
    Unused,
    Unmatched,
    Crowded,
    CutOff,
    Erased,
    Dam,
    LeftOut,
}

impl Lint {
    /// What `loam.silence` calls it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Unused => "unused",
            Self::Unmatched => "unmatched",
            Self::Crowded => "crowded",
            Self::CutOff => "cut_off",
            Self::Erased => "erased",
            Self::Dam => "dam",
            Self::LeftOut => "left_out",
        }
    }

    /// Those that a definition of some kind can get.
    pub fn of(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Noise => &[Self::Unused],
            Kind::Paint | Kind::Structure | Kind::Road | Kind::Creature => &[Self::Unmatched],
            Kind::Scatter => &[Self::Unmatched, Self::Crowded],
            Kind::Layer => &[Self::CutOff, Self::Erased],
            Kind::Water => &[Self::Dam],
            Kind::Model => &[Self::LeftOut],
            _ => &[],
        }
    }

    /// Ends a warning's fix with the line that would silence it for the definition with this full name.
    pub(super) fn with_silencer(self, warning: Report, names: &Names, kind: Kind, name: &str) -> Report {
        // A bare name outlives the renaming of its mod.
        let bare = split_name(name).1;
        let name = if names.resolve(&[kind], bare, "").ok() == names.get(kind, name) { bare } else { name };
        // Rust's escapes in a string are Lua's too.
        let silencer = format!("you mean it, add `loam.silence(\"{kind}\", {name:?}, \"{}\")`", self.word());
        let fix = warning.fix.as_ref().map_or_else(|| format!("if {silencer}"), |fix| format!("{fix}. If {silencer}"));
        warning.with_fix(fix)
    }
}

impl Definition {
    /// Whether it can get this warning: its kind can, and no mod has silenced it.
    pub fn heeds(&self, lint: Lint) -> bool {
        Lint::of(self.kind).contains(&lint) && !self.silenced.contains(&lint)
    }
}

impl Blueprint {
    /// A warning at a definition's line that says how to silence it, unless a mod has done so.
    pub fn warn(&self, definition: &Definition, lint: Lint, warning: Report) -> Option<Report> {
        let Definition { kind, name, place, .. } = definition;
        definition.heeds(lint).then(|| lint.with_silencer(warning.at(place), &self.names, *kind, name))
    }
}
