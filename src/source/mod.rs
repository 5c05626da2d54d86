//! The text of mod files: decoding it, cutting it into tokens, places in it, and reports that point at them.

mod encoding;
pub mod lexer;
mod pasted;
mod render;
mod spelling;
mod terminal;

pub use encoding::{decode, encode};
pub use pasted::pasted_text_fix;
pub use spelling::{either, nearest};
pub use terminal::{drives, harmless};

use std::{fmt, path::PathBuf, sync::Arc};

/// A file that a mod is made of, with the text that was loaded from it.
#[derive(PartialEq, Eq)]
pub struct SourceFile {
    /// The name shown to people: the path as they gave it, or `<built-in>/base/init.lua`.
    pub name: String,
    /// Where it lies on disk, unless it is built in.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

/// A line of a file, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub line: u32,
}

impl Place {
    /// The line's text, without its ending.
    pub fn text(&self) -> &str {
        self.file.text.lines().nth(self.line.saturating_sub(1) as usize).unwrap_or("")
    }

    /// The first line that has `word`, from this one until the brackets that it opens are closed.
    fn find_word(&self, word: &str) -> Option<Self> {
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let mut open = 0;
        for (text, line) in self.file.text.lines().zip(1..).skip(self.line.saturating_sub(1) as usize) {
            let code = text.split("--").next().unwrap_or_default();
            let whole = |(at, _)| !code[..at].ends_with(in_name) && !code[at + word.len()..].starts_with(in_name);
            if code.match_indices(word).any(whole) {
                return Some(Self { line, ..self.clone() });
            }
            open += code.matches(['(', '{']).count() as isize - code.matches([')', '}']).count() as isize;
            if open <= 0 {
                break;
            }
        }
        None
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", harmless(&self.file.name), self.line)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// Something wrong with a mod or a file: what, where, and how to mend it.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
    /// Other lines that take part, each with its role.
    pub related: Vec<(Place, String)>,
    pub fix: Option<String>,
    /// The file whose making would mend it, for the studio to offer.
    pub missing: Option<Box<MissingFile>>,
}

/// A file that a mod asks for and does not have.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingFile {
    /// The name of the mod in whose folder it was looked for.
    pub owner: String,
    /// Its path in that folder.
    pub file: String,
}

impl Report {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            place: None,
            related: Vec::new(),
            fix: None,
            missing: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn at(self, place: &Place) -> Self {
        Self { place: Some(place.clone()), ..self }
    }

    pub fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    /// Points at `place`, unless the report already points somewhere.
    pub fn or_at(self, place: &Place) -> Self {
        if self.place.is_some() { self } else { self.at(place) }
    }

    /// Moves the report down to the line of its statement on which `word` stands, if that is not the first.
    pub fn narrowed_to(mut self, word: &str) -> Self {
        if let Some(start) = self.place.clone()
            && let Some(place) = start.find_word(word).filter(|place| place.line != start.line)
        {
            self.related.insert(0, (start, "in this call".into()));
            self.place = Some(place);
        }
        self
    }

    pub fn with_related(mut self, place: &Place, role: impl Into<String>) -> Self {
        self.related.push((place.clone(), role.into()));
        self
    }

    /// Offers the candidate nearest to a misspelt `word`, if one is near, in place of any other fix.
    pub fn suggesting<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(word, candidates) {
            Some(candidate) => self.with_fix(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&harmless(&self.message))
    }
}

impl std::error::Error for Report {}
