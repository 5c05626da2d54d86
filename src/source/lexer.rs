//! The Lua lexer, for the editor and for the sandbox's rewriting of `^`.
//!
//! It takes any text, finished or not, and never fails. On valid Lua 5.4, its comments, strings, numbers and names end
//! where Lua's own do. The symbols `//`, `<<` and `>>` come as two tokens each.

use std::ops::Range;

pub const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Comment,
    /// With its quotes or long brackets.
    String,
    /// Without a sign, which is a symbol.
    Number,
    Keyword,
    Name,
    /// An operator, punctuation, or any character that Lua does not allow.
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// In bytes from the start of the text. It is never empty.
    pub span: Range<usize>,
}

impl Token {
    /// Its characters, in the text that it was cut from.
    pub fn of<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.clone()]
    }
}

/// Every token in order. Only white space lies between them.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (kind, length) = token(rest, first);
        let start = text.len() - rest.len();
        tokens.push(Token { kind, span: start..start + length });
        rest = rest[length..].trim_start();
    }
    tokens
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_newline(letter: char) -> bool {
    matches!(letter, '\n' | '\r')
}

/// The kind and the length in bytes of the token that `text` starts with, whose first character is `first`.
fn token(text: &str, first: char) -> (TokenKind, usize) {
    let until = |end: fn(char) -> bool| text.find(end).unwrap_or(text.len());
    if let Some(comment) = text.strip_prefix("--") {
        (TokenKind::Comment, long_bracket(comment).map_or_else(|| until(is_newline), |length| length + 2))
    } else if let Some(length) = long_bracket(text) {
        (TokenKind::String, length)
    } else if matches!(first, '"' | '\'') {
        (TokenKind::String, quoted(text, first))
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|letter: char| letter.is_ascii_digit()) {
        (TokenKind::Number, numeral(text))
    } else if is_in_name(first) {
        let length = until(|letter| !is_in_name(letter));
        (if KEYWORDS.contains(&&text[..length]) { TokenKind::Keyword } else { TokenKind::Name }, length)
    } else {
        let long = ["...", "..", "==", "~=", "<=", ">=", "::"].into_iter().find(|symbol| text.starts_with(symbol));
        (TokenKind::Symbol, long.map_or(first.len_utf8(), str::len))
    }
}

/// The length of a `[==[ ... ]==]` that the text starts with. One that is never closed takes the rest of the text.
fn long_bracket(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    let opening = text.len() - inside.len();
    let closing = text[..opening].replace('[', "]");
    Some(inside.find(&closing).map_or(text.len(), |end| end + 2 * opening))
}

/// The length of the string that the text starts with. One that is never closed ends with its line.
fn quoted(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        match letter {
            // Two escapes carry a string over lines: `\z` skips all white space, and a backslash keeps one line ending,
            // which may be two characters.
            '\\' => match letters.next() {
                Some((_, 'z')) => while letters.next_if(|(_, next)| next.is_whitespace()).is_some() {},
                Some((_, first)) if is_newline(first) => {
                    letters.next_if(|&(_, second)| is_newline(second) && second != first);
                }
                _ => {}
            },
            _ if is_newline(letter) => return at,
            _ if letter == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The length of the number that the text starts with. A sign after the exponent's letter is a part of it.
fn numeral(text: &str) -> usize {
    let exponent = if text.starts_with("0x") || text.starts_with("0X") { ['p', 'P'] } else { ['e', 'E'] };
    let ends = |&(at, letter): &(usize, char)| {
        !(is_in_name(letter) || letter == '.' || matches!(letter, '+' | '-') && text[..at].ends_with(exponent))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> String {
        let described = tokens(text).into_iter().map(|token| format!("{:?} {}", token.kind, token.of(text)));
        described.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn cuts_every_kind_of_token() {
        let text = "local s = [=[a]]\n]=] .. 'it\\'s' --[[x\n]] 1e-3-.5 0xe-1 -- é\n\"open\n山";
        let expected = "Keyword local|Name s|Symbol =|String [=[a]]\n]=]|Symbol ..|String 'it\\'s'|Comment --[[x\n]]|\
            Number 1e-3|Symbol -|Number .5|Number 0xe|Symbol -|Number 1|Comment -- é|String \"open|Symbol 山";
        assert_eq!(cut(text), expected);
    }

    #[test]
    fn only_an_escape_carries_a_string_over_a_line() {
        for string in ["'a\\z \n\n b'", "'a\\\nb'", "'a\\\r\nb'", "'a\\\n\rb'"] {
            assert_eq!(cut(&format!("{string}c")), format!("String {string}|Name c"));
        }
        assert_eq!(cut("'a\\\n\nb -- c\rd"), "String 'a\\\n|Name b|Comment -- c|Name d");
    }
}
