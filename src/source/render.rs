//! Reports as people and programs read them.

use super::{Place, Report, Severity, harmless};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};

/// Characters of a source line that a report shows.
const WIDEST_LINE: usize = 400;

impl Report {
    /// The report with its source lines, safe for a terminal. It has ANSI colours if `styled`, and no last newline.
    pub fn render(&self, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(harmless(&self.message)));
        if let Some(place) = &self.place {
            group = group.element(snippet(place, ""));
        }
        for (place, role) in &self.related {
            group = group.element(snippet(place, role));
        }
        if let Some(fix) = &self.fix {
            group = group.element(Level::HELP.message(harmless(fix)));
        }
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// An object with `severity`, `message`, `file`, `line`, `source`, `fix` and `related`. What is unknown is null.
    pub fn to_json(&self) -> Value {
        let related =
            |(place, role): &(Place, String)| json!({ "file": place.file.name, "line": place.line, "message": role });
        json!({
            "severity": if self.severity == Severity::Error { "error" } else { "warning" },
            "message": self.message,
            "file": self.place.as_ref().map(|place| &place.file.name),
            "line": self.place.as_ref().map(|place| place.line),
            "source": self.place.as_ref().map(shown_line),
            "fix": self.fix,
            "related": self.related.iter().map(related).collect::<Vec<_>>(),
        })
    }
}

fn shown_line(place: &Place) -> String {
    place.text().trim_end().chars().take(WIDEST_LINE).collect()
}

fn snippet<'a>(place: &'a Place, label: &'a str) -> Snippet<'a, Annotation<'a>> {
    let line = harmless(&shown_line(place)).into_owned();
    let code = line.len() - line.trim_start().len()..line.len();
    let label = (!label.is_empty()).then(|| harmless(label));
    let snippet = Snippet::source(line).path(harmless(&place.file.name)).line_start(place.line as usize);
    snippet.annotation(AnnotationKind::Primary.span(code).label(label))
}

#[cfg(test)]
mod tests {
    use crate::source::{Place, Report, SourceFile};
    use std::sync::Arc;

    #[test]
    fn a_report_shows_each_file_and_line_and_drives_no_terminal() {
        let file = Arc::new(SourceFile { name: "a\x07.lua".into(), path: None, text: "one\n  two \x1b[2J\n".into() });
        let place = |line| Place { file: file.clone(), line };
        let report = Report::error("bad \x1b]0;x").at(&place(2)).with_related(&place(1), "here").with_fix("mend\r");
        let text = report.with_related(&place(9), "past the end").render(false);
        for part in ["error: bad", ".lua:2", ".lua:1", "two", "here", "help: mend"] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}
