//! Shows an archive as stable text, and compares two archives. Both look at content, not at layout.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};

use super::archive::LAYOUT_KEYS;
use super::quota::Quota;
use super::store::{Store, empty_map, set};
use super::toc::blobs_of;
use super::{Archive, Entry, Scheme};
use crate::change::Changes;
use crate::fingerprint::{Fingerprint, size_and_hash};
use crate::msgpack::{self, Data, Value, unambiguous};
use crate::pairing::{Pair, Pairing};
use crate::text::abridged;
use crate::{Change, limits};

/// The content of an entry, which does not depend on its position or compression.
struct DigestedEntry<'a> {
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
            for DigestedEntry { entry, digest, details } in self.contents() {
                let binary = unambiguous(entry.binary());
                let arch = unambiguous(entry.arch());
                write!(f, "entry {binary} for {arch}: {digest}\n{}", details.key_lines("  "))?;
            }
            write!(f, "{}", self.leftovers().key_lines("also "))
        })
    }

    /// What changed from this archive to `new`. Payloads are compared decompressed, by their hash.
    ///
    /// The list is empty only if the two files are the same.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let differences = |kind, old: &Value, new: &Value| {
            let mut found = Changes::default();
            msgpack::diff(old, new, |path, what| {
                found.push(Change::new(kind, format_args!("{path}: {what}")));
            });
            found.finish().into_iter()
        };
        let mut changes = Changes::default();
        changes.extend(differences("key-changed", &self.labels(), &new.labels()));
        let before = self.contents();
        let after = new.contents();
        let pairing = Pairing::new(&before, &after).by(|content| Some(content.entry.key()));
        for pair in pairing.pairs() {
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
        if pairing.is_reordered() {
            changes.push(Change::new("layout-changed", "the entries are in another order"));
        }
        changes.extend(differences("layout-changed", &self.leftovers(), &new.leftovers()));
        let is_stored_alike = || {
            (&self.store, &self.trailer) == (&new.store, &new.trailer)
                && self.toc.bytes() == new.toc.bytes()
        };
        if changes.is_empty() && !is_stored_alike() {
            changes.push(Change::new("layout-changed", "the same content is stored differently"));
        }
        changes.finish()
    }

    fn labels(&self) -> Value {
        without(self.toc.labels(), self.layout_keys())
    }

    /// The keys that this archive's scheme works out from its payloads.
    fn layout_keys(&self) -> &'static [&'static str] {
        let (plain, zstd) = LAYOUT_KEYS.split_at(1);
        if self.toc.scheme() == Scheme::Zstd { zstd } else { plain }
    }

    /// What the file holds besides its labels and entries. ROCm's writer leaves none of it.
    fn leftovers(&self) -> Value {
        let Store { padding, blocks, slack, gap, .. } = &self.store;
        let summary = |bytes: &[u8]| Value::from(size_and_hash(bytes).as_str());
        let used: HashSet<usize> = self.placed_entries().map(|(_, block)| block).collect();
        let unused = blocks.iter().enumerate().filter(|(index, _)| !used.contains(index));
        let gaps = [padding].into_iter().chain(blocks.iter().map(|block| &block.gap));
        let gaps = gaps.chain([slack, gap]).filter(|gap| gap.iter().any(|&byte| byte != 0));
        let bare = self.toc.rows().iter().filter(|(_, row)| row.as_map() == Some(&[]));
        let blobs = blobs_of(self.toc.labels()).ok().filter(|_| self.toc.scheme() == Scheme::None);
        let notes = blobs.into_iter().flatten().map(|blob| without(blob, &["offset", "size"]));
        let lists: [(&str, Vec<Value>); 5] = [
            ("unused_payloads", unused.map(|(_, block)| summary(&block.bytes)).collect()),
            ("padding", gaps.map(|gap| summary(gap)).collect()),
            ("empty_binaries", bare.map(|(binary, _)| binary.clone()).collect()),
            ("blob_keys", notes.filter(|keys| *keys != empty_map()).collect()),
            ("trailer", Vec::from_iter((!self.trailer.is_empty()).then(|| summary(&self.trailer)))),
        ];
        let mut leftovers = empty_map();
        for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            set(&mut leftovers, key, Data::Array(list));
        }
        leftovers
    }

    fn contents<'a>(&'a self) -> Vec<DigestedEntry<'a>> {
        // A block is read once, however many entries share it.
        let mut hashes = HashMap::new();
        let mut quota = self.quota();
        let content = |(entry, block): (&'a Entry, usize)| {
            let hash = hashes.entry(block).or_insert_with(|| self.hash(entry, block, &mut quota));
            let implied: &[&str] =
                if entry.states_size { &["ordinal", "original_size"] } else { &["ordinal"] };
            let details = self.toc.record(entry).map_or_else(empty_map, |r| without(r, implied));
            DigestedEntry { entry, digest: format!("{} bytes, {hash}", entry.size()), details }
        };
        self.placed_entries().map(content).collect()
    }

    fn hash(&self, entry: &Entry, block: usize, quota: &mut Quota) -> String {
        let stored = || Fingerprint::of(&self.store.blocks[block].bytes);
        if quota.spend(entry.size()).is_err() {
            return format!("too large to unpack, frame {}", stored());
        }
        let mut hash = Fingerprint::of(&[]);
        match self.open(entry).and_then(|all| all.for_each_piece(|piece| hash = hash.and(piece))) {
            Ok(()) => format!("hash {hash}"),
            Err(_) => format!("bad frame {}", stored()),
        }
    }
}

/// Drops the first entry of each of `keys`, which is the one that readers take.
fn without(map: &Value, keys: &[&str]) -> Value {
    let mut rest = map.clone();
    for key in keys {
        rest.remove(key);
    }
    rest
}
