//! Counts in words.

use std::fmt::{self, Display};

/// A count with its noun, such as `1 byte`, `2 bytes` or `3 entries`.
pub fn counted(count: usize, noun: &str) -> impl Display + '_ {
    let stem = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    fmt::from_fn(move |f| match (count, stem) {
        (1, _) => write!(f, "1 {noun}"),
        (_, Some(stem)) => write!(f, "{count} {stem}ies"),
        (_, None) => write!(f, "{count} {noun}s"),
    })
}

/// A list of choices that stays readable when there are thousands.
pub fn some_of(choices: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 64;
    let more = choices.len().saturating_sub(SHOWN);
    let mut shown: Vec<String> = choices.take(SHOWN).map(|choice| choice.to_string()).collect();
    shown.extend((more > 0).then(|| format!("and {more} more")));
    shown.join(", ")
}
