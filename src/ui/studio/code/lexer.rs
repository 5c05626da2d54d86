//! Cuts Lua text into tokens. It takes any text, finished or not.

use std::ops::Range;

pub const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    Text,
    Number,
    Keyword,
    Name,
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub class: Class,
    pub span: Range<usize>,
}

impl Token {
    pub fn of<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.clone()]
    }
}

/// Every token in order. White space lies between them.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (class, length) = token(rest, first);
        let start = text.len() - rest.len();
        tokens.push(Token { class, span: start..start + length });
        rest = rest[length..].trim_start();
    }
    tokens
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn token(text: &str, first: char) -> (Class, usize) {
    let until = |end: fn(char) -> bool| text.find(end).unwrap_or(text.len());
    if let Some(comment) = text.strip_prefix("--") {
        (Class::Comment, long_bracket(comment).map_or_else(|| until(|letter| letter == '\n'), |length| length + 2))
    } else if let Some(length) = long_bracket(text) {
        (Class::Text, length)
    } else if matches!(first, '"' | '\'') {
        (Class::Text, quoted(text, first))
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|letter: char| letter.is_ascii_digit()) {
        (Class::Number, numeral(text))
    } else if is_in_name(first) {
        let length = until(|letter| !is_in_name(letter));
        (if KEYWORDS.contains(&&text[..length]) { Class::Keyword } else { Class::Name }, length)
    } else {
        let long = ["...", "..", "==", "~=", "<=", ">=", "::"].into_iter().find(|symbol| text.starts_with(symbol));
        (Class::Symbol, long.map_or(first.len_utf8(), str::len))
    }
}

/// The length of a `[==[ ... ]==]` that the text starts with.
fn long_bracket(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    let opening = text.len() - inside.len();
    let closing = text[..opening].replace('[', "]");
    Some(inside.find(&closing).map_or(text.len(), |end| end + 2 * opening))
}

/// A string that is never closed ends with its line.
fn quoted(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '\n' => return at,
            _ if letter == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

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

    #[test]
    fn cuts_every_kind_of_token() {
        let text = "local s = [=[a]]\n]=] .. 'it\\'s' --[[x\n]] 1e-3-.5 0xe-1 -- é\n\"open\n山";
        let cut: Vec<_> = tokens(text).iter().map(|token| format!("{:?} {}", token.class, token.of(text))).collect();
        let expected = "Keyword local|Name s|Symbol =|Text [=[a]]\n]=]|Symbol ..|Text 'it\\'s'|Comment --[[x\n]]|\
            Number 1e-3|Symbol -|Number .5|Number 0xe|Symbol -|Number 1|Comment -- é|Text \"open|Symbol 山";
        assert_eq!(cut.join("|"), expected);
    }
}
