//! Names from a file, as parts of the names of other files.

/// `name` with `_` for every byte but ASCII letters, digits and those that are `kept`.
pub(crate) fn harmless(name: &[u8], kept: &[u8]) -> String {
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || kept.contains(&byte);
    name.iter().map(|&byte| if is_kept(byte) { char::from(byte) } else { '_' }).collect()
}
