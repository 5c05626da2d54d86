//! Places in mod files, and reports that point at them.

use std::{fmt, path::PathBuf, sync::Arc};

/// A file that a mod is made of, with the text that was loaded from it.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// The name shown to people: the path as they gave it, or `<built-in>/base/init.lua`.
    pub name: String,
    /// Where it lies on disk, unless it is built in.
    pub path: Option<PathBuf>,
    pub text: String,
}

/// A line of a file, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.line)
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
}

impl Report {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place: None, related: Vec::new(), fix: None }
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
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Report {}
