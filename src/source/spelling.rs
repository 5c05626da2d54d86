//! Wording for a name that is wrong.

/// The candidate that `word` is most likely a slip for. A full name `mod:name` also counts by its last part.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > 200 {
        return None;
    }
    let word = word.to_lowercase();
    let slips = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let bare = candidate.rsplit(':').next().unwrap_or_default();
        let slips = strsim::osa_distance(&word, &candidate).min(strsim::osa_distance(&word, bare));
        let cut_short = word.len().min(bare.len()) >= 3 && (bare.starts_with(&word) || word.starts_with(bare));
        (slips <= word.chars().count().div_ceil(3).min(3) && slips < word.len() || cut_short).then_some(slips)
    };
    let short = candidates.into_iter().filter(|candidate| candidate.len() <= 200);
    short.filter_map(|candidate| Some((slips(candidate)?, candidate))).min().map(|(_, candidate)| candidate)
}

/// Alternatives as prose: "`a`, `b` or `c`". A long list is cut short.
pub fn either<T: std::fmt::Display>(words: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 24;
    let mut words: Vec<_> = words.into_iter().take(SHOWN + 1).map(|word| format!("`{word}`")).collect();
    if words.len() > SHOWN {
        words[SHOWN] = "others".into();
    }
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} or {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_slips_and_nothing_far() {
        let keys = ["scale", "octaves", "color", "base:stone"];
        assert_eq!(nearest("ocatves", keys), Some("octaves"));
        assert_eq!(nearest("colour", keys), Some("color"));
        assert_eq!(nearest("Scale", keys), Some("scale"));
        assert_eq!(nearest("ston", keys), Some("base:stone"));
        assert_eq!(nearest("banana", keys), None);
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!(either(["a"]), "`a`");
        assert_eq!(either(["a", "b", "c"]), "`a`, `b` or `c`");
    }
}
