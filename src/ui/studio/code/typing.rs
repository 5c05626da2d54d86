//! Edits that know about lines: indenting, and commenting out.

use super::{TokenKind, tokens};
use std::ops::Range;

const INDENT: &str = "  ";

/// Text that replaces a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Range<usize>,
    pub text: String,
}

impl Splice {
    /// The smallest splice that turns `old` into `new`.
    pub fn between(old: &str, new: &str) -> Self {
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
            pairs.take_while(|(old, new)| old == new).map(|(letter, _)| letter.len_utf8()).sum::<usize>()
        };
        let start = shared(&mut old.chars().zip(new.chars()));
        let tail = shared(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
        Self { span: start..old.len() - tail, text: new[start..new.len() - tail].into() }
    }

    /// Where its text ends once it is made.
    pub fn end(&self) -> usize {
        self.span.start + self.text.len()
    }

    /// Where a position lies once it is made.
    pub fn carry(&self, at: usize) -> usize {
        if at >= self.span.end { at - self.span.end + self.end() } else { at.min(self.span.start) }
    }

    /// Makes it, and returns the splice that undoes it.
    pub fn apply(&self, text: &mut String) -> Self {
        let undo = Self { span: self.span.start..self.end(), text: text[self.span.clone()].into() };
        text.replace_range(self.span.clone(), &self.text);
        undo
    }
}

/// The line that a position is on, counted from 1.
pub fn line_at(text: &str, at: usize) -> u32 {
    text[..at].matches('\n').count() as u32 + 1
}

/// A line without its ending, or the last if there are not so many.
pub fn line_span(text: &str, line: u32) -> Range<usize> {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1).take(line.saturating_sub(1) as usize);
    let start = starts.last().unwrap_or(0);
    whole_lines(text, start..start)
}

/// What Enter types: a new line as deep as this one, or deeper inside something that it opens.
pub fn new_line(text: &str, span: Range<usize>) -> Splice {
    let line = &text[whole_lines(text, span.clone()).start..span.start];
    let words: Vec<_> =
        tokens(line).iter().filter(|token| token.kind != TokenKind::Comment).map(|token| token.of(line)).collect();
    let opens = match words[..] {
        [.., "{" | "(" | "do" | "then" | "else" | "repeat"] => true,
        [.., ")"] => words.contains(&"function") && !words.contains(&"end"),
        _ => false,
    };
    Splice { span, text: format!("\n{}{}", margin(line), if opens { INDENT } else { "" }) }
}

/// Moves the lines that a span touches one step in, or out.
pub fn shift_lines(text: &str, span: Range<usize>, inwards: bool) -> Splice {
    rewrite_lines(text, span, |line| match inwards {
        true => format!("{}{line}", if line.is_empty() { "" } else { INDENT }),
        false => [INDENT, " ", "\t"].iter().find_map(|step| line.strip_prefix(step)).unwrap_or(line).into(),
    })
}

/// Comments out the lines that a span touches, or brings them back if all are comments.
pub fn toggle_comments(text: &str, span: Range<usize>) -> Splice {
    let filled = || text[whole_lines(text, span.clone())].lines().filter(|line| margin(line) != *line);
    let are_comments = filled().all(|line| line[margin(line).len()..].starts_with("--"));
    let depth = filled().map(|line| margin(line).len()).min().unwrap_or(0);
    rewrite_lines(text, span.clone(), |line| match line[margin(line).len()..].strip_prefix("--") {
        Some(code) if are_comments => format!("{}{}", margin(line), code.strip_prefix(' ').unwrap_or(code)),
        _ if margin(line) == line => line.into(),
        _ => format!("{}-- {}", &line[..depth], &line[depth..]),
    })
}

fn rewrite_lines(text: &str, span: Range<usize>, rewrite: impl Fn(&str) -> String) -> Splice {
    let span = whole_lines(text, span);
    Splice { text: text[span.clone()].split('\n').map(rewrite).collect::<Vec<_>>().join("\n"), span }
}

/// A span that ends at the start of a line does not touch that line.
pub(super) fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let end = span.end - usize::from(text[span.clone()].ends_with('\n'));
    text[..span.start].rfind('\n').map_or(0, |at| at + 1)..text[end..].find('\n').map_or(text.len(), |at| end + at)
}

/// The white space that a line begins with.
pub(super) fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn made(text: &str, splice: Splice) -> String {
        let mut text = text.to_owned();
        splice.apply(&mut text);
        text
    }

    #[test]
    fn a_splice_between_two_texts_leads_there_and_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            || (0..random.usize(0..6)).map(|_| ['a', 'é', 'è', '\n'][random.usize(0..4)]).collect::<String>();
        for _ in 0..2000 {
            let old = text();
            let new = text();
            let mut text = old.clone();
            let undo = Splice::between(&old, &new).apply(&mut text);
            assert_eq!((made(&text, undo), text), (old, new));
        }
    }

    #[test]
    fn a_new_line_goes_deeper_only_inside_something() {
        for (line, typed) in
            [("  a = {", "\n    "), ("\tb = 1", "\n\t"), ("f(function(h) -- why", "\n  "), ("f(x)", "\n")]
        {
            assert_eq!(new_line(line, line.len()..line.len()).text, typed);
        }
    }

    #[test]
    fn comments_and_indents_come_off_as_they_went_on() {
        let text = "a\n  b\n\n    -- c\nd";
        let commented = made(text, toggle_comments(text, 3..16));
        assert_eq!(commented, "a\n  -- b\n\n  --   -- c\nd");
        assert_eq!(made(&commented, toggle_comments(&commented, 3..20)), text);
        let shifted = made(text, shift_lines(text, 0..7, true));
        assert_eq!(shifted, "  a\n    b\n\n    -- c\nd");
        assert_eq!(made(&shifted, shift_lines(&shifted, 0..9, false)), text);
    }
}
