//! Signs that a line was pasted from a document or a terminal.

/// The mend for a line that does not parse, if it shows one of them.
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
