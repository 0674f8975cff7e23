//! GEN binaries, matched by platform and failing that by content.

use crate::Change;
use crate::change::byte_difference;
use crate::pairing::{Pair, Pairing};
use crate::text::{counted, listed};
use crate::visa::GenBinary;

pub(super) fn compare(old: &[GenBinary], new: &[GenBinary]) -> Vec<Change> {
    let pairing =
        Pairing::new(old, new).by(|binary| Some(binary.platform)).by(|binary| Some(&binary.bytes));
    let size = |binary: &GenBinary| counted(binary.bytes.len(), "byte").to_string();
    let changes = pairing.pairs().filter_map(|pair| {
        let (kind, binary, event) = match pair {
            Pair::Removed(old) => ("gen-removed", old, format!("removed: {}", size(old))),
            Pair::Added(new) => ("gen-added", new, format!("added: {}", size(new))),
            Pair::Both(old, new) if old.platform != new.platform => {
                ("gen-retagged", old, format!("retagged as {}", new.platform))
            }
            Pair::Both(old, new) => (
                "gen-changed",
                new,
                format!("changed: {}", byte_difference(&old.bytes, &new.bytes)?),
            ),
        };
        Some(Change::new(kind, format!("GEN binary for {} {event}", binary.platform)))
    });
    let reordered = || {
        let platforms = listed(new.iter().map(|binary| binary.platform));
        Change::new("gen-reordered", format!("GEN binaries are in another order: {platforms}"))
    };
    changes.chain(pairing.is_reordered().then(reordered)).collect()
}
