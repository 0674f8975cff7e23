//! Helping a person who must pick a name.

/// The end of a message about a mistyped name: the nearest real ones, as in ``; did you mean `fill`?``.
#[cfg(feature = "file")]
pub fn suggestion<'a>(typed: &[u8], names: impl Iterator<Item = &'a [u8]>) -> String {
    const SHOWN: usize = 3;
    const COMPARED_BYTES: usize = 128;
    let folded = |name: &[u8]| {
        String::from_utf8_lossy(&name[..name.len().min(COMPARED_BYTES)]).to_lowercase()
    };
    let typed = folded(typed);
    let mut ranked: Vec<(f64, &[u8])> =
        names.map(|name| (strsim::jaro_winkler(&typed, &folded(name)), name)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(&(best, _)) = ranked.first() else { return String::new() };
    let nearest = ranked.iter().take(SHOWN).filter(|(score, _)| *score >= best - 0.15);
    let nearest: Vec<String> =
        nearest.map(|(_, name)| format!("`{}`", super::printable(name))).collect();
    format!("; did you mean {}?", nearest.join(" or "))
}

/// Nothing: the measure of nearness comes with the feature `file`.
#[cfg(not(feature = "file"))]
pub fn suggestion<'a>(_typed: &[u8], _names: impl Iterator<Item = &'a [u8]>) -> String {
    String::new()
}
