//! Hashes that let the assembler notice what an edit has left behind.
//!
//! Names follow their declarations, but `.bytes` and numbered operands cannot.

use super::Scope;
use crate::fingerprint::Fingerprint;
use crate::visa::{Object, Table, Version};

/// Whether text has `.bytes`, a symbol by its id (`%V40`) or a string by its index alone (`#9`).
pub(super) fn has_raw_ids(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memmem::find(bytes, b".bytes ").is_some()
        || memchr::memchr2_iter(b'%', b'#', bytes).any(|at| match bytes[at] {
            b'%' => bytes.get(at + 1).is_some_and(u8::is_ascii_uppercase),
            _ => text[..at].ends_with([' ', '=', '{']),
        })
}

/// What the raw ids of a body depend on.
pub(super) fn symbols_hash(scope: &Scope, version: Version) -> String {
    let tables =
        Table::ALL.map(|table| Vec::from_iter(scope.spellings(table).iter()).join(" ")).join("\n");
    let version = version.to_string();
    hash([version.as_bytes(), tables.as_bytes()].into_iter().chain(scope.strings.pool.iter()))
}

/// What relocations and aliases of file-scope variables depend on.
pub(super) fn links_hash(object: &Object) -> String {
    let globals = object.globals.iter().map(|global| &global.name[..]);
    hash(globals.chain(object.functions.iter().map(|function| &function.name[..])))
}

/// What shows whether the text of an object was changed at all.
pub(super) fn object_hash(bytes: &[u8]) -> String {
    Fingerprint::of_bulk(bytes).to_string()
}

/// The hash of `parts` with a NUL between each two.
fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut parts = parts.into_iter();
    let first = Fingerprint::of(parts.next().unwrap_or_default());
    parts.fold(first, |hash, part| hash.and(&[0]).and(part)).to_string()
}
