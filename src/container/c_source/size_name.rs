//! What the name of a constant says: whether it is a size, and of which array.

/// A constant that is named after an array with one of these is meant as its size.
const SIZE_WORDS: [&str; 7] = ["sizeof", "size", "sz", "length", "len", "bytes", "words"];
/// These may count the values of an array, or something else, such as the kernels in it.
const COUNT_WORDS: [&str; 3] = ["count", "cnt", "num"];

/// Whether a name has a word such as `size` or `count` in it.
pub(super) fn is_size_or_count(name: &[u8]) -> bool {
    words(name).any(|word| without_size_word(word).len() < word.len())
}

/// Whether a name has a word such as `size` in it.
pub(super) fn is_size(name: &[u8]) -> bool {
    words(name).any(|word| without_ending(word, &SIZE_WORDS).is_some())
}

/// Whether a name has a word such as `size` or `sizes` in it.
pub(super) fn is_plural_size(name: &[u8]) -> bool {
    is_size(name) || words(name).any(|word| without_ending(word, &["s"]).is_some_and(is_size))
}

/// What the names of an array and of its size share: `pBlur_isa` and `iBlur_isa_size` give `blurisa`.
pub(crate) fn stem(name: &[u8]) -> String {
    let prefix = name.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    let is_hungarian = prefix <= 2 && name.get(prefix).is_some_and(u8::is_ascii_uppercase);
    let name = if is_hungarian { &name[prefix..] } else { name };
    let letters = words(name).flat_map(without_size_word);
    letters.map(|letter| char::from(letter.to_ascii_lowercase())).collect()
}

/// Whether the words of `array` stand in `name`, as those of `blur` do in `BLUR_TOTAL`.
pub(super) fn mentions(name: &[u8], array: &[u8]) -> bool {
    let wanted = Vec::from_iter(words(array).map(<[u8]>::to_ascii_lowercase));
    let all = Vec::from_iter(words(name).map(<[u8]>::to_ascii_lowercase));
    !wanted.is_empty() && all.windows(wanted.len()).any(|run| run == wanted)
}

/// Splits a name at underscores, and before a capital that follows a small letter.
fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_one_word = |a: &u8, b: &u8| !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    name.split(|&byte| byte == b'_').flat_map(move |part| part.chunk_by(is_one_word))
}

fn without_size_word(word: &[u8]) -> &[u8] {
    without_ending(word, &SIZE_WORDS).or(without_ending(word, &COUNT_WORDS)).unwrap_or(word)
}

fn without_ending<'a>(word: &'a [u8], endings: &[&str]) -> Option<&'a [u8]> {
    endings.iter().find_map(|ending| {
        let (start, end) = word.split_at(word.len().checked_sub(ending.len())?);
        end.eq_ignore_ascii_case(ending.as_bytes()).then_some(start)
    })
}
