//! Text on its way in from a file, and out to a terminal.

use super::encode::{decode_line, sniff};
use std::borrow::Cow;

/// The text of a file as editors save it: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
///
/// Every line ends in `\n` alone, so Lua and reports count lines alike.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = sniff(bytes);
    let bytes = &bytes[mark..];
    let text = if encoding == encoding_rs::UTF_8 {
        bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line).collect::<String>().into()
    } else {
        encoding.decode_without_bom_handling(bytes).0
    };
    // DOS tools end a file with Ctrl+Z.
    text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n")
}

/// The text with whatever could drive a terminal, or reorder what it shows, spelt out. Newlines and tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let drives = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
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

/// The mend for a line that does not parse, if it shows signs of having been pasted from a document or a terminal.
pub fn pasted_text_fix(line: &str) -> Option<&'static str> {
    let fixes: [(&[&str], _); 6] = [
        (&["\0"], "the file holds binary data; save it as UTF-8 text"),
        (&["\x1b"], "this line has a terminal's colour codes in it; take them out"),
        (&["```"], "take out the Markdown fence, ```"),
        (&["“", "”", "‘", "’"], "use straight quotes: \""),
        (
            &["\u{a0}", "\u{200b}", "\u{feff}", "\u{202f}"],
            "this line has an invisible character that is no plain space",
        ),
        (&["−", "–", "—"], "use a plain minus sign: -"),
    ];
    fixes.into_iter().find(|(signs, _)| signs.iter().any(|sign| line.contains(sign))).map(|(_, fix)| fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_editors_write() {
        let wide: Vec<u8> = "-- é\r\nx".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = [&[0xff, 0xfe], &wide[..]].concat();
        for bytes in [b"\xef\xbb\xbf-- \xc3\xa9\r\nx", &b"-- \xe9\rx\x1a"[..], &wide, &marked] {
            assert_eq!(decode(bytes), "-- é\nx");
        }
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(harmless("a\x1b[2J\r\u{9b}\u{202e}\n\té"), "a\\u{1b}[2J\\u{d}\\u{9b}\\u{202e}\n\té");
    }
}
