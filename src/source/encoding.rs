//! Text on its way out of a file, and back into it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;

const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

/// The text of a file as editors save it: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
///
/// Every line ends in `\n` alone, so Lua and reports count lines alike.
pub fn decode(bytes: &[u8]) -> String {
    // DOS tools end a file with Ctrl+Z.
    decode_characters(bytes).trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` as UTF-8, to replace a file that held `old`. It takes that file's commonest line ending, and keeps its UTF-8
/// byte-order mark if it has one.
pub fn encode(text: &str, old: &[u8]) -> Vec<u8> {
    let mark = if old.starts_with(UTF_8_MARK) { UTF_8_MARK } else { &[] };
    [mark, text.replace('\n', commonest_ending(&decode_characters(old))).as_bytes()].concat()
}

/// A file's text, with its line endings as they are.
fn decode_characters(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = sniff(bytes);
    let bytes = &bytes[mark..];
    if encoding == UTF_8 {
        bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line).collect::<String>().into()
    } else {
        encoding.decode_without_bom_handling(bytes).0
    }
}

/// The encoding of a file as a whole, and the length of its byte-order mark.
fn sniff(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

/// One line's text. A file that two editors have touched can hold both encodings, so each line decides for itself.
fn decode_line(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Cow::Borrowed)
}

/// A tie goes to `\n`, and so does a text of one line.
fn commonest_ending(text: &str) -> &'static str {
    let pairs = text.matches("\r\n").count();
    let alone = |letter: char| text.matches(letter).count() - pairs;
    let counts = [("\r", alone('\r')), ("\r\n", pairs), ("\n", alone('\n'))];
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("\n", |(ending, _)| ending)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_editors_write() {
        let wide: Vec<u8> = "-- é\r\nx".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = [&[0xff, 0xfe], &wide[..]].concat();
        assert_eq!(decode(b"-- \xc3\xa9\n-- \xe9\r\n"), "-- é\n-- é\n");
        for bytes in [b"\xef\xbb\xbf-- \xc3\xa9\r\nx", &b"-- \xe9\rx\x1a"[..], &wide, &marked] {
            assert_eq!(decode(bytes), "-- é\nx");
        }
    }

    #[test]
    fn an_edit_is_utf_8_with_the_files_line_ending() {
        let text = "-- é\n-- 山 Ã©\n";
        let wide = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
        let cases: [(&[u8], &str, &str); 7] = [
            (b"-- \xc3\xa9\na = 1\n", "", "\n"),
            (b"\xef\xbb\xbf-- \xc3\xa9\r\na = 1\r\n", "\u{feff}", "\r\n"),
            (b"-- \xe9\ra = 1\r", "", "\r"),
            (b"-- \xc3\xa9\n-- \xe9\r\na = 1\r\n", "", "\r\n"),
            (&wide("\u{feff}-- é\r\na = 1"), "", "\r\n"),
            (&wide("-- é\r\na = 1"), "", "\r\n"),
            (b"", "", "\n"),
        ];
        for (old, mark, ending) in cases {
            let new = encode(text, old);
            assert_eq!(new, format!("{mark}-- é{ending}-- 山 Ã©{ending}").as_bytes());
            assert_eq!(decode(&new), text);
        }
    }
}
