//! Text on its way out of a file, and back into it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

/// The text of a file as editors save it: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
///
/// Every line ends in `\n` alone, so Lua and reports count lines alike.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = sniff(bytes);
    let bytes = &bytes[mark..];
    let text = if encoding == UTF_8 {
        bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line).collect::<String>().into()
    } else {
        encoding.decode_without_bom_handling(bytes).0
    };
    // DOS tools end a file with Ctrl+Z.
    text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n")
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

/// The bytes that [`decode`] reads as `text`, in the manner of the file that held `old`.
///
/// Lines that were there keep their very bytes, and new ones take the file's usual ending and encoding. Only if that
/// encoding cannot spell the text does the file become UTF-8.
pub fn encode(text: &str, old: &[u8]) -> Vec<u8> {
    let (encoding, mark) = sniff(old);
    let (mark, body) = old.split_at(mark);
    let body = if encoding == UTF_8 {
        relined(text, body)
    } else {
        let narrow = relined(text, encoding.decode_without_bom_handling(body).0.as_bytes());
        let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        String::from_utf8_lossy(&narrow).encode_utf16().flat_map(order).collect()
    };
    let bytes = [mark, &body].concat();
    if decode(&bytes) == text {
        return bytes;
    }
    let mark = if encoding == UTF_8 { mark } else { &[] };
    [mark, text.replace('\n', usual_ending(&old[mark.len()..])).as_bytes()].concat()
}

fn relined(text: &str, old: &[u8]) -> Vec<u8> {
    let ending = usual_ending(old);
    let is_legacy = str::from_utf8(old).is_err();
    let mut known = BTreeMap::<_, VecDeque<_>>::new();
    for (line, ending) in lines(old) {
        known.entry(decode_line(line)).or_default().push_back((line, ending));
    }
    let mut bytes = Vec::with_capacity(text.len());
    for whole in text.split_inclusive('\n') {
        let line = whole.trim_end_matches('\n');
        let kept = known.get_mut(line).and_then(VecDeque::pop_front);
        match kept {
            Some((line, _)) => bytes.extend(line),
            None if is_legacy => bytes.extend(WINDOWS_1252.encode(line).0.iter()),
            None => bytes.extend(line.bytes()),
        }
        if line != whole {
            bytes.extend(kept.map(|(_, ending)| ending).filter(|ending| !ending.is_empty()).unwrap_or(ending).bytes());
        }
    }
    bytes
}

/// Each line, and its ending if it has one.
fn lines(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &'static str)> {
    std::iter::from_fn(move || {
        let (line, rest) = bytes.split_at(bytes.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(bytes.len()));
        let ending = ["\r\n", "\r", "\n"].into_iter().find(|ending| rest.starts_with(ending.as_bytes())).unwrap_or("");
        bytes = &rest[ending.len()..];
        (line.len() + ending.len() > 0).then_some((line, ending))
    })
}

fn usual_ending(bytes: &[u8]) -> &'static str {
    let count = |ending: &&str| lines(bytes).filter(|line| line.1 == *ending).count();
    ["\r", "\r\n", "\n"].into_iter().max_by_key(count).unwrap_or("\n")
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
    fn an_edit_keeps_the_files_manner() {
        let wide = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
        let cases: [(&[u8], &[u8]); 6] = [
            (b"-- \xc3\xa9\na = 1\n", b"-- \xc3\xa9\na = 2 -- \xc3\xa8\nb = 3\n"),
            (b"\xef\xbb\xbf-- \xc3\xa9\r\na = 1\r\n", b"\xef\xbb\xbf-- \xc3\xa9\r\na = 2 -- \xc3\xa8\r\nb = 3\r\n"),
            (b"-- \xe9\ra = 1\r", b"-- \xe9\ra = 2 -- \xe8\rb = 3\r"),
            (b"-- \xc3\xa9\n-- \xe9\r\na = 1\r\n", b"-- \xc3\xa9\na = 2 -- \xe8\r\nb = 3\r\n"),
            (&wide("\u{feff}-- é\r\na = 1"), &wide("\u{feff}-- é\r\na = 2 -- è\r\nb = 3\r\n")),
            (b"", b"-- \xc3\xa9\na = 2 -- \xc3\xa8\nb = 3\n"),
        ];
        for (old, new) in cases {
            assert_eq!(encode(&decode(old), old), old);
            assert_eq!(encode("-- é\na = 2 -- è\nb = 3\n", old), new);
        }
    }

    #[test]
    fn text_that_the_encoding_cannot_spell_makes_the_file_utf_8() {
        for text in ["-- é\n-- 山\n", "-- é\n-- Ã©\n"] {
            assert_eq!(encode(text, b"-- \xe9\r\n"), text.replace('\n', "\r\n").as_bytes());
        }
    }
}
