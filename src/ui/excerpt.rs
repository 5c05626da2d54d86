//! Fits a report's excerpts of source to a width, so that carets stay under what they point at.

use egui::{TextStyle, Ui};

/// The fewest columns of source in a row. In less room than that, nothing could be read anyway.
const NARROWEST: usize = 8;

/// A rendered report, cut to the width that `ui` has for monospaced text.
pub(super) fn fitted(ui: &Ui, report: &str) -> String {
    let font = TextStyle::Monospace.resolve(ui.style());
    let advance = ui.ctx().fonts_mut(|fonts| fonts.glyph_width(&font, '^'));
    // One column is left for rounding.
    fold(report, ((ui.available_width() / advance) as usize).saturating_sub(1))
}

/// Cuts each line of source, together with the carets under it, into rows of at most `columns` characters. Other lines
/// are prose, which may wrap anywhere.
fn fold(report: &str, columns: usize) -> String {
    let mut rows = Vec::new();
    let mut lines = report.lines().peekable();
    while let Some(line) = lines.next() {
        match Excerpt::parse(line, lines.peek().copied().unwrap_or_default()) {
            Some(excerpt) => {
                lines.next();
                excerpt.cut(columns, &mut rows);
            }
            None => rows.push(line.to_owned()),
        }
    }
    rows.join("\n")
}

/// Two lines of a report: `NUMBER | SOURCE`, and under it `| CARETS LABEL`.
struct Excerpt<'a> {
    number: &'a str,
    source: Vec<char>,
    carets: Vec<char>,
    label: &'a str,
}

impl<'a> Excerpt<'a> {
    fn parse(upper: &'a str, lower: &'a str) -> Option<Self> {
        let (number, source) = upper.split_once(" | ")?;
        let (blank, marks) = lower.split_once(" | ")?;
        let (carets, label) = marks.split_at(marks.len() - marks.trim_start().trim_start_matches('^').len());
        let is_excerpt = number.trim().parse::<u32>().is_ok() && blank.trim().is_empty() && carets.ends_with('^');
        is_excerpt.then(|| Self { number, source: source.chars().collect(), carets: carets.chars().collect(), label })
    }

    fn cut(&self, columns: usize, rows: &mut Vec<String>) {
        let blank = " ".repeat(self.number.len());
        let room = columns.saturating_sub(blank.len() + " | ".len()).max(NARROWEST);
        let mut start = 0;
        while start < self.source.len().max(1) {
            let rest = &self.source[start..];
            // A row ends after a space, if it has one in its second half.
            let space = || (room / 2..room).rev().find(|&at| rest[at] == ' ').map_or(room, |at| at + 1);
            let length = if rest.len() <= room { rest.len().max(1) } else { space() };
            let part = |line: &[char]| line.iter().skip(start).take(length).collect::<String>();
            rows.push(format!("{} | {}", if start == 0 { self.number } else { &blank }, part(&self.source)));
            rows.push(format!("{blank} | {}", part(&self.carets)));
            start += length;
        }
        if !self.label.is_empty() {
            rows.push(format!("{blank} |{}", self.label));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn a_long_line_is_cut_together_with_its_carets() {
        let report = [
            " --> a.lua:12",
            "   |",
            "12 |   loam.layr('ü', { height = 1 })",
            "   |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ first here",
            "   = help: a | b, which is long enough to wrap",
        ];
        let expected = [
            report[0],
            report[1],
            "12 |   loam.layr('ü', { ",
            "   |   ^^^^^^^^^^^^^^^^^",
            "   | height = 1 })",
            "   | ^^^^^^^^^^^^^",
            "   | first here",
            report[4],
        ];
        assert_eq!(fold(&report.join("\n"), 26), expected.join("\n"));
        assert_eq!(fold(&report.join("\n"), 0).matches('^').count(), 30);
    }
}
