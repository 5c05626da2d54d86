//! Text on its way out to a terminal.

use std::borrow::Cow;

/// Whether a character could drive a terminal, or reorder what it shows. A newline and a tab do not count.
pub fn drives(c: char) -> bool {
    // Unicode's controls of direction, and its separators of lines and paragraphs.
    let reorders = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && !matches!(c, '\n' | '\t')
}

/// The text with each character that [`drives`] spelt out.
pub fn harmless(text: &str) -> Cow<'_, str> {
    if !text.contains(drives) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if drives(c) {
            safe.extend(c.escape_unicode());
        } else {
            safe.push(c);
        }
    }
    safe.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(harmless("a\x1b[2J\r\u{9b}\u{202e}\n\té"), "a\\u{1b}[2J\\u{d}\\u{9b}\\u{202e}\n\té");
        assert_eq!(harmless("\u{200f}\u{61c}\u{2028}\u{2067}\x7f"), "\\u{200f}\\u{61c}\\u{2028}\\u{2067}\\u{7f}");
    }
}
