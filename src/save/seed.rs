//! A world's seed as people write it: a number or a word.

use crate::source::drives;
use std::{fmt, str::FromStr};
use xxhash_rust::xxh3::xxh3_64;

/// The most characters in a seed.
const LONGEST: usize = 100;

/// A seed, with the word that it was made from if it was not given as a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    number: u64,
    word: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SeedError {
    #[error("a seed is a whole number or a word, and this is empty")]
    Empty,
    #[error("a seed that is a number must be plain digits, from 0 to {}; a word is a seed too", u64::MAX)]
    BadNumber,
    #[error("a seed is one line of at most {LONGEST} characters")]
    BadText,
}

impl Seed {
    /// A seed from a save. A word that does not give the number is dropped.
    pub fn restore(number: u64, word: Option<&str>) -> Self {
        word.and_then(|word| word.parse::<Self>().ok()).filter(|seed| seed.number == number).unwrap_or(number.into())
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn word(&self) -> Option<&str> {
        self.word.as_deref()
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self { number, word: None }
    }
}

impl FromStr for Seed {
    type Err = SeedError;

    /// A word's number is the top 53 bits of its XXH3, which Lua holds exactly as an integer and as a float. Worlds
    /// depend on this, so it must never change.
    fn from_str(text: &str) -> Result<Self, SeedError> {
        let text = text.trim();
        match text.parse::<u64>() {
            Ok(number) => Ok(number.into()),
            Err(_) if text.is_empty() => Err(SeedError::Empty),
            Err(_) if looks_like_number(text) => Err(SeedError::BadNumber),
            Err(_) if text.chars().count() > LONGEST || text.contains(|c: char| c.is_control() || drives(c)) => {
                Err(SeedError::BadText)
            }
            Err(_) => Ok(Self { number: xxh3_64(text.as_bytes()) >> 11, word: Some(text.into()) }),
        }
    }
}

/// Whoever types `-5`, `1,000`, `1e6` or `0xff` means a number, and would be surprised by a word's world.
fn looks_like_number(text: &str) -> bool {
    let hex_digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    let is_hex = hex_digits.is_some_and(|digits| digits.chars().all(|c| c.is_ascii_hexdigit()));
    text.contains(char::is_numeric) && (!text.contains(char::is_alphabetic) || is_hex || text.parse::<f64>().is_ok())
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.word {
            Some(word) => f.write_str(word),
            None => self.number.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_themselves_and_words_keep_their_numbers() {
        for (text, number, shown) in [
            ("0", 0, "0"),
            (" +007 ", 7, "7"),
            ("18446744073709551615", u64::MAX, "18446744073709551615"),
            ("forest", 6_771_299_711_838_580, "forest"),
            (" forest\n", 6_771_299_711_838_580, "forest"),
            ("Forest", 3_900_199_986_361_774, "Forest"),
            ("old oak 2", 6_746_639_960_388_219, "old oak 2"),
            ("лес", 3_865_195_454_578_028, "лес"),
        ] {
            let seed: Seed = text.parse().unwrap();
            assert_eq!((seed.number(), seed.to_string()), (number, shown.into()));
        }
        for word in ["nan", "infinity", "3rivers", "三", "🌲"] {
            assert_eq!(word.parse::<Seed>().unwrap().word(), Some(word));
        }
    }

    #[test]
    fn what_was_meant_as_a_number_is_never_taken_for_a_word() {
        for text in ["-5", "−5", "1.5", "1,000", "1 000", "1e6", "0xff", "18446744073709551616", "７"] {
            assert_eq!(text.parse::<Seed>(), Err(SeedError::BadNumber), "{text}");
        }
        assert_eq!(" ".parse::<Seed>(), Err(SeedError::Empty));
        for text in ["a\nb", "a\u{1b}[2J", &"a".repeat(101)] {
            assert_eq!(text.parse::<Seed>(), Err(SeedError::BadText));
        }
    }

    #[test]
    fn a_saved_word_counts_only_if_it_gives_the_saved_number() {
        assert_eq!(Seed::restore(6_771_299_711_838_580, Some("forest")).word(), Some("forest"));
        assert_eq!(Seed::restore(5, Some("forest")), Seed::from(5));
    }
}
