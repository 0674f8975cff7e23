//! An archive's content apart from its layout: as stable text, and compared with another's.

use std::collections::HashMap;
use std::fmt::{self, Display};

use super::archive::LAYOUT_KEYS;
use super::store::empty_map;
use super::{Archive, Entry};
use crate::fingerprint::Fingerprint;
use crate::msgpack::{self, Data, Value};
use crate::pairing::{Pair, Pairing};
use crate::text::abridged;
use crate::{Change, limits};

/// What an entry means, wherever and however it is stored.
struct Content<'a> {
    entry: &'a Entry,
    /// The size and hash of the payload.
    digest: String,
    details: Value,
}

impl Archive {
    /// Text for `git diff`: the labels, and each entry with the size and hash of its payload.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(|f| {
            write!(f, "kpack archive\n{}", self.labels().key_lines(""))?;
            for Content { entry, digest, details } in self.contents() {
                write!(f, "entry {entry}: {digest}\n{}", details.key_lines("  "))?;
            }
            Ok(())
        })
    }

    /// What changed from this archive to `new`. Payloads are compared decompressed, by their hash.
    ///
    /// The list is empty only if the two files are the same.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let differences = |kind, old: &Value, new: &Value| {
            let change = move |(path, what)| Change::new(kind, format_args!("{path}: {what}"));
            let mut found = Vec::new();
            msgpack::diff(old, new, |path, what| found.push((path, what)));
            found.into_iter().map(change)
        };
        let mut changes: Vec<_> =
            differences("key-changed", &self.labels(), &new.labels()).collect();
        let (before, after) = (self.contents(), new.contents());
        for pair in Pairing::new(&before, &after).by(|content| Some(content.entry.key())).pairs() {
            let (Pair::Removed(content) | Pair::Added(content) | Pair::Both(_, content)) = pair;
            let [binary, arch] = [content.entry.binary(), content.entry.arch()]
                .map(|name| abridged(name, limits::KPACK_REPEATED_NAME));
            let mut report =
                |change: Change| changes.push(change.about(format_args!("{binary} for {arch}")));
            match pair {
                Pair::Removed(old) => {
                    report(Change::new("entry-removed", format_args!("removed ({})", old.digest)));
                }
                Pair::Added(new) => {
                    report(Change::new("entry-added", format_args!("added ({})", new.digest)));
                }
                Pair::Both(old, new) => {
                    if old.digest != new.digest {
                        let message = format!("{} -> {}", old.digest, new.digest);
                        report(Change::new("payload-changed", message));
                    }
                    differences("entry-changed", &old.details, &new.details).for_each(report);
                }
            }
        }
        let is_stored_alike = || {
            (&self.store, &self.trailer) == (&new.store, &new.trailer)
                && self.toc.value().to_bytes() == new.toc.value().to_bytes()
        };
        if changes.is_empty() && !is_stored_alike() {
            changes.push(Change::new("layout-changed", "the same content is stored differently"));
        }
        changes
    }

    fn labels(&self) -> Value {
        without(self.toc.value(), &[&LAYOUT_KEYS[..], &["toc"]].concat())
    }

    fn contents(&self) -> Vec<Content<'_>> {
        // A block is read once, however many entries share it.
        let mut hashes = HashMap::new();
        let content = |(entry, block)| {
            let hash = hashes.entry(block).or_insert_with(|| self.hash(entry, block));
            let record = self.toc.record(entry);
            let details =
                record.map_or_else(empty_map, |r| without(r, &["ordinal", "original_size"]));
            Content { entry, digest: format!("{} bytes, {hash}", entry.size()), details }
        };
        self.placed_entries().map(content).collect()
    }

    fn hash(&self, entry: &Entry, block: usize) -> String {
        let mut hash = Fingerprint::of(&[]);
        match self.open(entry).and_then(|all| all.for_each_piece(|piece| hash = hash.and(piece))) {
            Ok(()) => format!("hash {hash}"),
            Err(_) => format!("bad frame {}", Fingerprint::of(&self.store.blocks[block].bytes)),
        }
    }
}

fn without(map: &Value, keys: &[&str]) -> Value {
    let is_kept = |(key, _): &&(Value, Value)| !key.as_str().is_some_and(|key| keys.contains(&key));
    Data::Map(map.as_map().into_iter().flatten().filter(is_kept).cloned().collect()).into()
}
