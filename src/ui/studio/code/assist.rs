//! What may be typed at a place, and what it means. Completion and hover help are both answered from here.

use super::{Token, TokenKind};
use crate::blueprint::{Definition, Kind};
use crate::lua::manual::{self, Manual, Member, Signature};
use crate::source::lexer::{KEYWORDS, is_in_name};
use std::ops::Range;

/// How many tokens before a place are read for its context.
const LOOK_BACK: usize = 600;

/// Something that can be typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CompletionItem {
    pub name: String,
    /// What is typed after the name, such as ` = `.
    pub tail: &'static str,
    /// A function's call, or a value's type.
    pub detail: String,
    /// Markdown.
    pub about: String,
}

#[derive(Clone, Copy)]
pub struct CodeAssist<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    /// The definitions of the last good world.
    pub outline: &'a [Definition],
}

impl<'a> CodeAssist<'a> {
    /// The word being typed at a position, and what it could become: best first.
    pub fn completions(&self, at: usize) -> (Range<usize>, Vec<CompletionItem>) {
        let Some((span, mut entries)) = self.word(at) else { return (at..at, Vec::new()) };
        let typed = self.text[span.start..at].to_lowercase();
        let found_at =
            |entry: &CompletionItem| entry.name.to_lowercase().find(&typed).filter(|&at| at == 0 || typed.len() > 2);
        entries.retain(|entry| found_at(entry).is_some());
        entries.sort_by_key(|entry| (entry.name != typed, found_at(entry) != Some(0)));
        (span, entries)
    }

    /// What the word at a position means, if the manual or the world knows.
    pub fn help(&self, at: usize) -> Option<CompletionItem> {
        let (span, entries) = self.word(at)?;
        entries.into_iter().find(|entry| entry.name == self.text[span.clone()] && !entry.detail.is_empty())
    }

    /// The key whose value a position is in, or else the call that it is in.
    pub fn surroundings(&self, at: usize) -> Option<CompletionItem> {
        let words = self.words_before(at);
        let mut words = &words[..];
        loop {
            let (open, item) = opening(words)?;
            let found = match words[open] {
                "(" => self.callee(&words[..open]).map(|(manual, function)| function_entry(manual, function)),
                _ if words.get(item + 1) == Some(&"=") => {
                    self.slot(&words[..item + 2]).map(|(_, key)| key_entry(key, ""))
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
            words = &words[..open];
        }
    }

    /// The word or the inside of the string at a position, and all that could stand there.
    fn word(&self, at: usize) -> Option<(Range<usize>, Vec<CompletionItem>)> {
        let token = self.tokens[..self.tokens.partition_point(|token| token.span.start < at)].last();
        match token.filter(|token| at <= token.span.end) {
            Some(token @ Token { kind: TokenKind::String, span }) => {
                let inside = token.of(self.text).strip_prefix(['"', '\''])?;
                let inside = span.start + 1..span.start + 1 + inside.trim_end_matches(['"', '\'']).len();
                (at <= inside.end).then(|| (inside, self.strings(&self.words_before(span.start))))
            }
            Some(Token { kind: TokenKind::Comment | TokenKind::Number, .. }) => None,
            _ => {
                let start = self.text[..at].trim_end_matches(is_in_name).len();
                let end = self.text.len() - self.text[at..].trim_start_matches(is_in_name).len();
                Some((start..end, self.names(&self.words_before(start), start)))
            }
        }
    }

    fn words_before(&self, at: usize) -> Vec<&'a str> {
        let end = self.tokens.partition_point(|token| token.span.end <= at);
        let code =
            self.tokens[end.saturating_sub(LOOK_BACK)..end].iter().filter(|token| token.kind != TokenKind::Comment);
        code.map(|token| token.of(self.text)).collect()
    }

    fn names(&self, words: &[&str], start: usize) -> Vec<CompletionItem> {
        if let [.., owner, mark @ ("." | ":")] = *words {
            let functions = self.members(owner, mark).map(|(manual, function)| function_entry(manual, function));
            let class =
                [("loam", "loam"), ("use", "loam.Use"), ("hit", "loam.Hit")].into_iter().find(|it| it.0 == owner);
            let keys = class.filter(|_| mark == ".").into_iter().flat_map(|(_, class)| manual::manual().keys(class));
            return functions.chain(keys.map(|key| key_entry(key, ""))).collect();
        }
        let table = opening(words).filter(|&(open, item)| words[open] == "{" && item == words.len());
        let keys =
            table.and_then(|(open, _)| self.slot(&words[..open])).map(|(manual, key)| keys_of(manual, key.lua_type));
        match keys {
            Some(keys) if !keys.is_empty() => keys.into_iter().map(|key| key_entry(key, " = ")).collect(),
            _ if matches!(words, [.., "local" | "function" | "for"]) => Vec::new(),
            _ => self.variables(start),
        }
    }

    /// The names that the text uses on their own, and the language's.
    fn variables(&self, typing_at: usize) -> Vec<CompletionItem> {
        let used =
            self.tokens.windows(2).filter(|pair| pair[1].kind == TokenKind::Name && pair[1].span.start != typing_at);
        let used =
            used.filter(|pair| !matches!(pair[0].of(self.text), "." | ":" | "{")).map(|pair| pair[1].of(self.text));
        let mut names: Vec<_> =
            used.chain(["loam", "math", "print", "require", "ipairs", "pairs"]).chain(KEYWORDS).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(|name| CompletionItem { name: name.into(), ..CompletionItem::default() }).collect()
    }

    /// What a string could say: one of a key's choices, or the name of a definition or a module.
    fn strings(&self, words: &[&str]) -> Vec<CompletionItem> {
        let plain = |name: &str| CompletionItem { name: name.into(), ..CompletionItem::default() };
        let kind = match words {
            [.., "require"] | [.., "require", "("] => return manual::modules().map(|(name, _)| plain(name)).collect(),
            [.., "override" | "remove", "("] => return Kind::ALL.map(|kind| plain(kind.word())).into(),
            [.., "override" | "remove", "(", kind, ","] => kind.trim_matches(['"', '\'']),
            [.., "get" | "sample", "("] => "field",
            _ => {
                let Some((_, key)) = self.slot(words) else { return Vec::new() };
                if key.lua_type.starts_with('"') {
                    return key.lua_type.split('|').map(|choice| plain(choice.trim_matches('"'))).collect();
                }
                key.key.and_then(|key| key.form.named_kind()).map_or(key.name, Kind::word)
            }
        };
        let mut entries = Vec::<CompletionItem>::new();
        // Later mods come first, and `base` last, as bare names match.
        for definition in self.outline.iter().rev().filter(|definition| definition.kind.word() == kind) {
            let bare =
                definition.name.rsplit(':').next().filter(|bare| entries.iter().all(|entry| entry.name != *bare));
            let detail = format!("{kind} {}", definition.name);
            let about = format!("Defined at {}.", definition.place);
            entries.push(CompletionItem { detail, about, ..plain(bare.unwrap_or(&definition.name)) });
        }
        entries
    }

    /// The parameter or key that a value after these words is for.
    fn slot(&self, words: &[&str]) -> Option<(&'static Manual, Member)> {
        if let Some((manual, function)) = self.callee(words) {
            return Some((manual, *function.parameters.first()?));
        }
        let (open, item) = opening(words)?;
        if words[open] == "(" {
            let (manual, function) = match words[..] {
                [.., "override", "(", kind, ",", _, ","] => {
                    let function = manual::manual().function(&format!("loam.{}", kind.trim_matches(['"', '\''])))?;
                    return Some((manual::manual(), *function.parameters.last()?));
                }
                _ => self.callee(&words[..open])?,
            };
            let earlier = std::iter::successors(Some(item), |&item| {
                opening(&words[..item - 1]).filter(|_| item > open + 1).map(|it| it.1)
            });
            return Some((manual, *function.parameters.get(earlier.count() - 1)?));
        }
        let (manual, table) = self.slot(&words[..open])?;
        match words[item..] {
            [name, "=", ..] => {
                Some((manual, keys_of(manual, table.lua_type).into_iter().find(|key| key.name == name)?))
            }
            _ => Some((manual, table)),
        }
    }

    /// The function that these words end by naming.
    fn callee(&self, words: &[&str]) -> Option<(&'static Manual, &'static Signature)> {
        let [.., owner, mark @ ("." | ":"), name] = *words else { return None };
        self.members(owner, mark).find(|(_, function)| function.short_name() == name)
    }

    /// The functions that can follow `owner.` or `owner:`. Whatever has methods and is not `world` is taken for a field.
    fn members(&self, owner: &str, mark: &str) -> impl Iterator<Item = (&'static Manual, &'static Signature)> + use<> {
        let (manual, prefixes): (_, &[&str]) = match (owner, mark) {
            ("loam", ".") => (Some(manual::manual()), &["loam."]),
            ("world", ":") => (Some(manual::manual()), &["world:"]),
            (_, ":") => (Some(manual::manual()), &["f:", "sites:"]),
            _ => (self.required_as(owner), &[""]),
        };
        let functions =
            manual.into_iter().flat_map(|manual| manual.functions().map(move |function| (manual, function)));
        functions.filter(|(_, function)| prefixes.iter().any(|prefix| function.name.starts_with(prefix)))
    }

    /// The module of the standard library that the text gives this name.
    fn required_as(&self, name: &str) -> Option<&'static Manual> {
        let says =
            |run: &&[Token]| run.iter().zip([name, "=", "require"]).all(|(token, word)| token.of(self.text) == word);
        let module = self.tokens.windows(5).find(says)?.iter().find(|token| token.kind == TokenKind::String)?;
        manual::modules()
            .find(|(name, _)| *name == module.of(self.text).trim_matches(['"', '\'']))
            .map(|(_, manual)| manual)
    }
}

/// The innermost bracket that the words leave open, and the start of the last item in it.
fn opening(words: &[&str]) -> Option<(usize, usize)> {
    let mut depth = 0;
    let mut item = None;
    for (index, &word) in words.iter().enumerate().rev() {
        match word {
            ")" | "}" | "]" => depth += 1,
            "(" | "{" | "[" if depth == 0 => return Some((index, item.unwrap_or(index + 1))),
            "(" | "{" | "[" => depth -= 1,
            "," | ";" if depth == 0 => item = item.or(Some(index + 1)),
            _ => {}
        }
    }
    None
}

/// The keys of the tables that a type allows.
fn keys_of(manual: &Manual, kind: &str) -> Vec<Member> {
    let classes = kind.split('|').map(|class| class.trim_end_matches(['?', '[', ']']));
    classes
        .filter(|class| class.ends_with("Spec") || class.ends_with("Options"))
        .flat_map(|class| manual.keys(class))
        .collect()
}

fn key_entry(key: Member, tail: &'static str) -> CompletionItem {
    CompletionItem {
        name: key.name.into(),
        tail,
        detail: format!("{}: {}", key.name, key.lua_type.replace("loam.", "")),
        about: key.about.into(),
    }
}

fn function_entry(manual: &Manual, function: &Signature) -> CompletionItem {
    let described = function.parameters.iter().filter(|key| !key.about.is_empty());
    let mut about =
        described.fold(function.about.clone(), |about, key| format!("{about}\n\n`{}`: {}", key.name, key.about));
    let keys = function.parameters.iter().flat_map(|parameter| keys_of(manual, parameter.lua_type));
    let keys: Vec<_> = keys.map(|key| format!("`{}`", key.name)).collect();
    if !keys.is_empty() {
        about += &format!("\n\nKeys: {}.", keys.join(", "));
    }
    CompletionItem { name: function.short_name().into(), tail: "", detail: function.usage(), about }
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    /// Asks at the `|` of a text.
    fn ask<T>(marked: &str, question: impl Fn(&CodeAssist, usize) -> T) -> T {
        let text = marked.replace('|', "");
        let blueprint = crate::lua::blueprint("loam.material('moss')");
        question(
            &CodeAssist { text: &text, tokens: &tokens(&text), outline: &blueprint.outline },
            marked.find('|').unwrap(),
        )
    }

    #[test]
    fn completes_by_what_stands_before() {
        for (text, expected) in [
            ("loam.noi|", "noise2 noise3"),
            ("loam.noise2('a'):te|", "terrace"),
            ("world:ray|", "raycast"),
            ("loam.noise2('a', { scale = f(1, 2), oc| })", "octaves"),
            ("loam.world { sky = { h|", "hour"),
            ("loam.model('a', { parts = { { at = { 1, 2 } }, { rot|", "rotate"),
            ("loam.override('river', 'a', { ba|", "bank"),
            ("loam.noise3('a', { fractal = \"|", "fbm ridged billow"),
            ("loam.scatter('a', { on = { 'x', 'mos|' } })", "moss"),
            ("local t = require 'loam.trees'\nt.oa|", "oak"),
            ("local t = require('loam.trees')\nloam.model('a', t.oak { lea|", "leaves"),
            ("require 'loam.tr|", "loam.trees"),
            ("local relief = 1\nloam.layer('a', { height = rel|", "relief"),
            ("-- loam.|", ""),
            ("x = 1.|", ""),
        ] {
            let names =
                ask(text, |assist, at| assist.completions(at).1.into_iter().map(|it| it.name).collect::<Vec<_>>());
            assert_eq!(names.join(" "), expected, "{text}");
        }
    }

    #[test]
    fn explains_functions_keys_and_names() {
        let help = |text| ask(text, |assist, at| assist.help(at)).unwrap();
        assert_eq!(help("h:cl|amp(0, 1)").detail, "f:clamp(lo, hi)");
        assert!(help("loam.noise2('a', { sc|ale = 3 })").about.starts_with("Metres"));
        assert_eq!(help("loam.paint('a', { material = 'mo|ss' })").about, "Defined at test.lua:1.");
        let around = ask("loam.paint('a', { slope = { 0, 3|5 } })", |assist, at| assist.surroundings(at));
        assert_eq!(around.unwrap().name, "slope");
    }

    #[test]
    fn takes_any_text_at_any_position() {
        let words =
            ["loam", ".", ":", "(", ")", "{", "}", "[[", ",", "=", "\"", "'", "é", " ", "\\", "--", "\n", "1", "world"];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..1500 {
            let text: String = (0..12).map(|_| words[random.usize(..words.len())]).collect();
            let assist = CodeAssist { text: &text, tokens: &tokens(&text), outline: &[] };
            for at in text.char_indices().map(|(at, _)| at).chain([text.len()]) {
                let (span, _) = assist.completions(at);
                assert!(text.get(span.clone()).is_some() && span.start <= at && at <= span.end, "{text:?} at {at}");
                _ = (assist.help(at), assist.surroundings(at));
            }
        }
    }
}
