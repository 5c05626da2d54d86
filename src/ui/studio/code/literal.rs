//! The numbers and colours in a text, and how they are rewritten.

use super::{Token, TokenKind};
use std::ops::Range;

/// How much of its size a number changes by for each point that it is dragged.
const DRAG_RATE: f64 = 1.0 / 150.0;

/// A decimal number as it is written, with its sign.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub span: Range<usize>,
    value: f64,
    /// The digits after its point. With none it stays whole, since it may be a count.
    decimals: usize,
    /// Whether a minus stands right before it, so that a second would begin a comment.
    follows_minus: bool,
}

/// The numbers among some of the tokens.
pub fn numbers<'a>(text: &'a str, tokens: &'a [Token], among: Range<usize>) -> impl Iterator<Item = Number> + 'a {
    among.filter(|&index| tokens[index].kind == TokenKind::Number).filter_map(move |index| {
        let mut span = tokens[index].span.clone();
        let ends_value = |token: &Token| match token.kind {
            TokenKind::Symbol => matches!(token.of(text), ")" | "]" | "}" | "..."),
            kind => kind != TokenKind::Keyword,
        };
        let minus =
            index.checked_sub(1).filter(|&sign| tokens[sign].of(text) == "-" && tokens[sign].span.end == span.start);
        let before = |sign: usize| tokens[..sign].iter().rfind(|token| token.kind != TokenKind::Comment);
        if minus.is_some_and(|sign| !before(sign).is_some_and(ends_value)) {
            span.start -= 1;
        }
        let value = text[span.clone()].parse().ok().filter(|value: &f64| value.abs() < 1e15)?;
        let plain = if text[span.clone()].contains(['e', 'E']) { &value.to_string() } else { &text[span.clone()] };
        let decimals = plain.split_once('.').map_or(0, |(_, digits)| digits.len().clamp(1, 20));
        Some(Number { follows_minus: text[..span.start].ends_with('-'), span, value, decimals })
    })
}

impl Number {
    /// How it reads once dragged some points to the right. `fine` is ten times as slow, and gives any number decimals.
    pub fn dragged(&self, points: f64, fine: bool) -> String {
        let least = if self.decimals == 0 { 10.0 } else { 10f64.powi(1 - self.decimals as i32) };
        let pace = self.value.abs().max(least) * DRAG_RATE / if fine { 10.0 } else { 1.0 };
        // A step is the round number that a few points of travel cover.
        let digits = -(pace * 4.0).log10().floor() as i32;
        let digits = if self.decimals == 0 && !fine { digits.min(0) } else { digits };
        let step = 10f64.powi(-digits);
        let value = self.value + (points * pace / step).round() * step;
        let mut text = format!("{value:.*}", self.decimals.max(digits.max(0) as usize));
        while text.split_once('.').is_some_and(|(_, tail)| tail.len() > self.decimals && tail.ends_with('0')) {
            text.pop();
        }
        let text = text.trim_end_matches('.');
        match text.strip_prefix('-') {
            Some(zero) if zero.trim_matches(['0', '.']).is_empty() => zero.into(),
            Some(_) if self.follows_minus => format!(" {text}"),
            _ => text.into(),
        }
    }
}

/// The colour that a string's token spells, quotes included.
pub fn color_of(token: &str) -> Option<[u8; 3]> {
    let digits = token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    egui::ecolor::HexColor::from_str_without_hash(
        digits.strip_prefix('#').filter(|hex| matches!(hex.len(), 3 | 6) && hex.is_ascii())?,
    )
    .ok()
    .map(|hex| [hex.color().r(), hex.color().g(), hex.color().b()])
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    fn drag(text: &str, points: f64, fine: bool) -> String {
        let tokens = tokens(text);
        let number = numbers(text, &tokens, 0..tokens.len()).last().unwrap();
        format!("{}{}", &text[..number.span.start], number.dragged(points, fine))
    }

    #[test]
    fn a_drag_suits_the_size_and_the_spelling_of_the_number() {
        for (text, points, fine, expected) in [
            ("octaves = 5", 30.0, false, "octaves = 7"),
            ("octaves = 5", 3.0, false, "octaves = 5"),
            ("scale = 1500", 31.0, false, "scale = 1810"),
            ("gain = 0.5", 31.0, false, "gain = 0.71"),
            ("gain = 0.5", 0.0, false, "gain = 0.5"),
            ("gain = 1", -30.0, true, "gain = 0.8"),
            ("x = 1e-3", 150.0, false, "x = 0.011"),
            ("{ -20", 300.0, false, "{ 20"),
            ("{ -0.5", 75.0, false, "{ 0.0"),
            ("h -2", -60.0, false, "h - -2"),
        ] {
            assert_eq!(drag(text, points, fine), expected);
        }
    }

    #[test]
    fn only_whole_colours_count() {
        assert_eq!(color_of("\"#5C9e3a\""), Some([0x5c, 0x9e, 0x3a]));
        assert_eq!(color_of("'#f80'"), Some([255, 0x88, 0]));
        assert_eq!(["\"#12345\"", "\"#123456", "\"#aé\"", "\"", "\"123\""].map(color_of), [None; 5]);
    }
}
