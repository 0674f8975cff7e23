//! Joining two edits of a header that several sources share.

/// `old` with the changes of both `ours` and `theirs`.
///
/// It is `None` unless each side changed only numbers and spacing, no number was changed by both,
/// and ours are lengths. Two edits of an array's values would add up to code that no one checked.
pub(super) fn merge_lengths(old: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let mut ours = tokens(ours);
    let mut theirs = tokens(theirs);
    let mut merged = Vec::with_capacity(old.len());
    // A length follows a name on its line, and a row of values has none.
    let mut follows_name = false;
    for old in tokens(old) {
        let our = ours.next()?;
        let their = theirs.next()?;
        let token = if our == old {
            their
        } else if their == old && follows_name {
            our
        } else {
            return None;
        };
        let may_change = matches!(kind(old), Kind::Number | Kind::Space);
        if token != old && !(may_change && kind(token) == kind(old)) {
            return None;
        }
        follows_name = kind(old) == Kind::Name || (follows_name && old != b"\n");
        merged.extend_from_slice(token);
    }
    if ours.next().is_some() || theirs.next().is_some() {
        return None;
    }
    Some(merged)
}

#[derive(PartialEq)]
enum Kind {
    Number,
    Name,
    Space,
    Other,
}

fn kind(token: &[u8]) -> Kind {
    match token.first() {
        Some(b'0'..=b'9') => Kind::Number,
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => Kind::Name,
        Some(b' ' | b'\t') => Kind::Space,
        _ => Kind::Other,
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&left, &right| {
        matches!(
            (kind(&[left]), kind(&[right])),
            (Kind::Number | Kind::Name, Kind::Number | Kind::Name) | (Kind::Space, Kind::Space)
        )
    })
}

#[cfg(test)]
mod tests {
    fn merge(old: &str, ours: &str, theirs: &str) -> Option<String> {
        let merged = super::merge_lengths(old.as_bytes(), ours.as_bytes(), theirs.as_bytes())?;
        String::from_utf8(merged).ok()
    }

    #[test]
    fn lengths_of_different_arrays_are_joined() {
        let merged =
            merge("char a[9], b[9];\r\n", "char a[12], b[9];\r\n", "char a[9], b[0x20];\r\n");
        assert_eq!(merged.unwrap(), "char a[12], b[0x20];\r\n");
    }

    #[test]
    fn nothing_else_is_joined() {
        let old = "char a[9], b[9];";
        let ours = "char a[19], b[9];";
        for theirs in ["char a[8], b[9];", ours, "char b[9], a[9];", "char a[9], b[9], c[9];", ""] {
            assert_eq!(merge(old, ours, theirs), None, "{theirs}");
        }
        assert_eq!(merge("// k\n{ 1, 2 },", "// k\n{ 3, 2 },", "// k\n{ 1, 4 },"), None);
    }
}
