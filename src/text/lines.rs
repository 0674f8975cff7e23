//! Splits text into lines, whichever line ending it was saved with.

/// Each line with its ending, which is LF, CRLF or a lone CR.
pub(crate) fn lines(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match memchr::memchr2(b'\n', b'\r', rest) {
            Some(at) if rest[at..].starts_with(b"\r\n") => at + 2,
            Some(at) => at + 1,
            None => rest.len(),
        };
        rest.split_off(..length).filter(|line| !line.is_empty())
    })
}

/// The last line ending in `text`, for new lines to copy.
pub(crate) fn line_end(text: &[u8]) -> &'static str {
    match memchr::memrchr2(b'\n', b'\r', text).map(|at| &text[..=at]) {
        Some([.., b'\r', b'\n']) => "\r\n",
        Some([.., b'\r']) => "\r",
        _ => "\n",
    }
}
