//! The keyboard's layout: what is printed on its keys.

use std::collections::BTreeMap;

/// The punctuation of a US keyboard, by the W3C names of its keys. Letters and digits are in their keys' names.
const US_PUNCTUATION: [(&str, char); 11] = [
    ("Backquote", '`'),
    ("Minus", '-'),
    ("Equal", '='),
    ("BracketLeft", '['),
    ("BracketRight", ']'),
    ("Backslash", '\\'),
    ("Semicolon", ';'),
    ("Quote", '\''),
    ("Comma", ','),
    ("Period", '.'),
    ("Slash", '/'),
];

/// The character that each key types with no modifier, by the key's W3C name. A key that is not listed is taken to be
/// as on a US keyboard.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyboardLayout(BTreeMap<String, char>);

impl KeyboardLayout {
    /// Gives `None` for a layout of another script, such as Russian. Its keys bear Latin letters too, and it is by
    /// those that programs name them and match shortcuts.
    pub fn latin(keys: impl IntoIterator<Item = (String, char)>) -> Option<Self> {
        let mut layout = Self::default();
        keys.into_iter().for_each(|(key, character)| layout.learn(&key, character));
        let letters = layout.0.values().filter(|character| character.is_ascii_lowercase()).count();
        // Turkish and some others lack a few of the 26.
        (letters >= 20).then_some(layout)
    }

    /// Notes what a key types, unless that is of another script.
    pub fn learn(&mut self, key: &str, character: char) {
        if is_printed(key, character) {
            self.0.insert(key.into(), character.to_ascii_lowercase());
        }
    }

    /// Whether a key that typed this character may belong to this layout.
    pub fn agrees(&self, key: &str, character: char) -> bool {
        !is_printed(key, character) || self.character(key) == Some(character.to_ascii_lowercase())
    }

    /// What a key types, with ASCII letters in lower case.
    pub fn character(&self, key: &str) -> Option<char> {
        let letter = || key.strip_prefix("Key")?.parse::<char>().ok().map(|letter| letter.to_ascii_lowercase());
        let punctuation = || US_PUNCTUATION.iter().find(|row| row.0 == key).map(|row| row.1);
        self.0.get(key).copied().or_else(letter).or_else(punctuation)
    }

    /// The key that is known to type a character.
    pub(super) fn key_of(&self, character: char) -> Option<&str> {
        self.0.iter().find(|(_, typed)| **typed == character).map(|(key, _)| key.as_str())
    }

    /// What is printed on a key.
    pub fn label(&self, key: &str) -> String {
        if let Some(character) = self.character(key) {
            // The capital of ß is SS, which is on no key.
            let capital = character.to_uppercase();
            return if capital.len() == 1 { capital.collect() } else { character.into() };
        }
        let name = match key {
            "ShiftLeft" => "Shift",
            "ShiftRight" => "Right Shift",
            "ControlLeft" => "Ctrl",
            "ControlRight" => "Right Ctrl",
            "AltLeft" => "Alt",
            "AltRight" => "Right Alt",
            "SuperLeft" => "Super",
            "SuperRight" => "Right Super",
            key => ["Digit", "Arrow"].iter().find_map(|kind| key.strip_prefix(kind)).unwrap_or(key),
        };
        name.into()
    }
}

/// Whether a key goes by this character. The digits' row goes by its digits, even on AZERTY, where they need Shift.
fn is_printed(key: &str, character: char) -> bool {
    // The Latin blocks of Unicode, and their accents, end where the combining marks begin.
    let is_latin = character < '\u{300}' && !character.is_control() && !character.is_whitespace();
    is_latin && !key.starts_with("Digit") && !key.starts_with("Numpad")
}

#[cfg(test)]
impl KeyboardLayout {
    /// A layout from its three rows of letters, each as far as a US keyboard has letters.
    pub fn of_rows(rows: &str) -> Option<Self> {
        let keys = "QWERTYUIOP ASDFGHJKL ZXCVBNM".chars().map(|letter| format!("Key{letter}"));
        Self::latin(keys.zip(rows.chars()))
    }

    pub fn french() -> Self {
        Self::of_rows("azertyuiop qsdfghjkl wxcvbn,").unwrap()
    }

    pub fn german() -> Self {
        Self::of_rows("qwertzuiop asdfghjkl yxcvbnm").unwrap()
    }
}
