//! Lua's blocks and brackets: which are open at a place, and the indent of a line that closes one.

use super::typing::{margin, whole_lines};
use super::{Splice, Token};
use std::ops::Range;

/// The tokens that open the blocks and brackets round a position, innermost first.
///
/// `while` and `for` are opened by their `do`. Strings and comments are single tokens, so nothing in them counts.
pub fn openers<'a>(text: &'a str, tokens: &'a [Token], at: usize) -> impl Iterator<Item = &'a Token> {
    let before = &tokens[..tokens.partition_point(|token| token.span.end <= at)];
    let mut closed = 0;
    before.iter().rev().filter(move |token| {
        match token.of(text) {
            "end" | "until" | "}" | ")" | "]" => closed += 1,
            "function" | "do" | "if" | "repeat" | "{" | "(" | "[" if closed == 0 => return true,
            "function" | "do" | "if" | "repeat" | "{" | "(" | "[" => closed -= 1,
            _ => {}
        }
        false
    })
}

/// What a word can close, if anything.
fn closes(word: &str) -> &'static [&'static str] {
    match word {
        "end" => &["function", "do", "if"],
        "else" | "elseif" => &["if"],
        "until" => &["repeat"],
        "}" => &["{"],
        ")" => &["("],
        "]" => &["["],
        _ => &[],
    }
}

/// A line that was moved out to its opener's indent. It goes back if its first word grows into a name, as `end` does
/// into `ending`.
pub struct Outdent {
    line_start: usize,
    old_margin: String,
}

impl Outdent {
    /// The change of indent that typing calls for. `typed` is the new text, which is empty after a deletion, and ends
    /// at the caret. `last` carries the line's outdent from one key to the next.
    pub fn after_typing(last: &mut Option<Self>, text: &str, tokens: &[Token], typed: Range<usize>) -> Option<Splice> {
        let line = whole_lines(text, typed.end..typed.end);
        let old_margin = margin(&text[line.clone()]);
        let span = line.start..line.start + old_margin.len();
        let first = tokens.binary_search_by_key(&span.end, |token| token.span.start).ok().map(|index| &tokens[index]);
        let word = first.map_or("", |token| token.of(text));
        last.take_if(|last| last.line_start != line.start);
        if closes(word).is_empty() {
            // It would flicker on the way from `else` to `elseif`.
            let is_midway = word == "elsei" && typed.end == span.end + word.len();
            return last.take_if(|_| !is_midway).map(|last| Splice { span, text: last.old_margin });
        }
        let word_span = &first?.span;
        let is_touched = typed.start < word_span.end && typed.end > word_span.start || typed.end == word_span.end;
        if !is_touched && typed.start >= line.start {
            return None;
        }
        let opener = openers(text, tokens, span.end).next().filter(|token| closes(word).contains(&token.of(text)))?;
        let wanted = margin(&text[whole_lines(text, opener.span.clone())]);
        (wanted.len() < old_margin.len()).then(|| {
            *last = Some(Self { line_start: line.start, old_margin: old_margin.into() });
            Splice { span, text: wanted.into() }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    /// The text after each of some keys, typed at its end. `<` is Backspace.
    fn typed(text: &str, keys: &str) -> Vec<String> {
        let mut text = text.to_owned();
        let mut last = None;
        let press = |key| {
            let old_end = text.len();
            if key == '<' {
                _ = text.pop()
            } else {
                text.push(key)
            }
            let span = old_end.min(text.len())..text.len();
            Outdent::after_typing(&mut last, &text, &tokens(&text), span).map(|splice| splice.apply(&mut text));
            text.clone()
        };
        keys.chars().map(press).collect()
    }

    #[test]
    fn a_closing_word_goes_to_the_indent_of_its_opener() {
        for (above, margin, keys, line) in [
            ("  if a and\n      b then\n    f(function() end)\n", "    ", "end", "  end"),
            ("for i = 1, 2 do\n  t = { 'do', [[if]] } -- {\n", "  ", "end", "end"),
            ("\tf(function()\n", "\t\t", "end)", "\tend)"),
            ("if a then\nelseif b then\n", "  ", "else", "else"),
            ("repeat\n", "    ", "until a", "until a"),
            ("a = {\n  b = {\n", "    ", "},", "  },"),
            ("f(\n", "  ", ")", ")"),
            ("do\n", "  ", "endd<", "end"),
        ] {
            assert_eq!(typed(&format!("{above}{margin}"), keys).pop().unwrap(), format!("{above}{line}"));
        }
    }

    #[test]
    fn a_name_that_begins_like_one_ends_up_where_it_began() {
        for (keys, line) in [("endless", "endless"), ("end_x", "end_x"), ("elseifs", "elseifs"), ("end<ergy", "energy")]
        {
            assert_eq!(typed("if a then\n\t\t", keys).pop().unwrap(), format!("if a then\n\t\t{line}"));
        }
        assert_eq!(
            typed("if a then\n  ", "elseif")[3..],
            ["else", "elsei", "elseif"].map(|w| format!("if a then\n{w}"))
        );
    }

    #[test]
    fn nothing_moves_in_strings_and_comments_or_with_no_opener_of_its_kind() {
        for text in ["do s = [[\n  ", "do --[[\n  ", "do s = 'a\\\n  ", "do\n  -- ", "do\n  f() ", "  ", "t = {\n  "] {
            assert_eq!(typed(text, "end").pop().unwrap(), format!("{text}end"));
        }
    }
}
