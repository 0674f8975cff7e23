//! The table of contents: the MessagePack map as it was read, and a typed view of it.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::sync::{Arc, OnceLock};

use super::Scheme;
use super::codec::unknown_scheme;
use super::rows::{Skimmed, skim};
use crate::msgpack::Value;
use crate::text::some_of;
use crate::{Blob, Error, Name, Result, printable};

/// An archive's table of contents.
#[derive(Clone, Debug)]
pub struct Toc {
    scheme: Scheme,
    /// Shared, so that a reader and the archive that it loads hold one copy.
    skimmed: Arc<Skimmed>,
    bytes: Blob,
    /// The whole tree, which is built on first use.
    value: OnceLock<Arc<Value>>,
}

impl PartialEq for Toc {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes || self.value() == other.value()
    }
}

impl Eq for Toc {}

/// One payload's line in the table of contents. Displays as `lib/libfill.so#0 for gfx942`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) binary: Arc<Name>,
    pub(super) arch: Name,
    pub(super) ordinal: usize,
    pub(super) size: u64,
    /// Whether the record's `original_size` is `size`.
    pub(super) states_size: bool,
    /// The positions of the binary under `toc`, and of the architecture under that.
    pub(super) place: (usize, usize),
}

impl Entry {
    /// The host binary, such as `lib/libfill.so#0`.
    pub fn binary(&self) -> &Name {
        &self.binary
    }

    /// The architecture, such as `gfx942:xnack-`.
    pub fn arch(&self) -> &Name {
        &self.arch
    }

    /// The number of the stored payload.
    pub fn ordinal(&self) -> usize {
        self.ordinal
    }

    /// The size of the payload, uncompressed.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn key(&self) -> (&[u8], &[u8]) {
        (&self.binary, &self.arch)
    }

    pub(crate) fn path(&self) -> String {
        format!("toc[\"{}\"][\"{}\"]", self.binary, self.arch)
    }

    pub(super) fn locate(&self, error: Error, offset: u64) -> Error {
        error.within(self.path()).at(offset as usize)
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} for {}", self.binary, self.arch)
    }
}

impl Toc {
    pub(super) fn new(value: Value) -> Result<Self> {
        let toc = Self::read(value.to_bytes()?.into(), 0)?;
        Ok(Self { value: Arc::new(value).into(), ..toc })
    }

    /// Reads the table that `bytes` starts with, which stands at `offset` in its file.
    pub(super) fn read(bytes: Blob, offset: usize) -> Result<Self> {
        let mut skimmed = skim(&bytes, offset)?;
        let scheme = scheme_of(&skimmed.labels)?;
        let sizes = (scheme == Scheme::None).then(|| blob_sizes(&skimmed.labels)).transpose()?;
        for entry in &mut skimmed.entries {
            resolve_size(entry, sizes.as_deref()).map_err(|error| error.within(entry.path()))?;
        }
        let bytes = bytes.share(&bytes[..skimmed.length]);
        Ok(Self { scheme, skimmed: Arc::new(skimmed), bytes, value: OnceLock::new() })
    }

    /// The build group, such as `blas`.
    pub fn group(&self) -> Option<&[u8]> {
        self.labels().get("group_name")?.as_bytes()
    }

    /// The family of GPUs, such as `gfx110X`.
    pub fn family(&self) -> Option<&[u8]> {
        self.labels().get("gfx_arch_family")?.as_bytes()
    }

    /// The architectures that the archive advertises. The runtime finds no others.
    pub fn arches(&self) -> impl Iterator<Item = &[u8]> {
        let arches = self.labels().get("gfx_arches").and_then(Value::as_array);
        arches.into_iter().flatten().filter_map(Value::as_bytes)
    }

    /// How the payloads are stored.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// Every entry, in stored order.
    pub fn entries(&self) -> &[Entry] {
        &self.skimmed.entries
    }

    /// The entry with exactly these names. The error lists the names that exist.
    pub fn entry(&self, binary: impl AsRef<[u8]>, arch: impl AsRef<[u8]>) -> Result<&Entry> {
        let binary = binary.as_ref();
        let arch = arch.as_ref();
        let of_binary = || self.entries().iter().filter(|entry| entry.key().0 == binary);
        of_binary().find(|entry| entry.key().1 == arch).ok_or_else(|| {
            let binary = printable(binary);
            let arch = printable(arch);
            Error::not_found(if of_binary().next().is_some() {
                let arches = distinct(of_binary().map(|entry| entry.key().1));
                format!("`{binary}` has no payload for `{arch}`; it has {arches}")
            } else {
                let binaries = distinct(self.entries().iter().map(|entry| entry.key().0));
                format!("no binary is called `{binary}`; the archive has {binaries}")
            })
        })
    }

    /// The whole map, unknown keys included.
    pub fn value(&self) -> &Value {
        self.value.get_or_init(|| {
            Arc::new(Value::parse(&*self.bytes).expect("`skim` has read every value"))
        })
    }

    /// The map of one entry, with its `type`, its `metadata` and any unknown keys.
    pub fn record(&self, entry: &Entry) -> Option<&Value> {
        let (row, column) = entry.place;
        Some(&self.rows().get(row)?.1.as_map()?.get(column)?.1)
    }

    /// Each binary with its map of architectures.
    pub(super) fn rows(&self) -> &[(Value, Value)] {
        let rows = self.value().as_map().and_then(|keys| keys[self.skimmed.rows_at].1.as_map());
        rows.unwrap_or_default()
    }

    /// Every key but `toc`.
    pub(super) fn labels(&self) -> &Value {
        &self.skimmed.labels
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Fails if an entry refers to a payload past the first `count`.
    pub(super) fn check_ordinals(&self, count: usize) -> Result<()> {
        match self.entries().iter().find(|entry| entry.ordinal >= count) {
            Some(entry) => Err(dangling(entry.ordinal, count).within(entry.path())),
            None => Ok(()),
        }
    }
}

pub(super) fn scheme_of(toc: &Value) -> Result<Scheme> {
    const KEY: &str = "compression_scheme";
    if toc.as_map().is_none() {
        return Err(Error::malformed("the table of contents is not a map"));
    }
    if toc.get(KEY).is_none() {
        return Ok(Scheme::None);
    }
    let name = field(toc, KEY, "a string", Value::as_bytes)?;
    let known = [Scheme::None, Scheme::Zstd].into_iter().find(|s| s.name().as_bytes() == name);
    known.ok_or_else(|| unknown_scheme(name).within(KEY))
}

/// The `blobs` list, which an archive with no payloads may lack.
pub(super) fn blobs_of(toc: &Value) -> Result<&[Value]> {
    match toc.get("blobs") {
        Some(_) => Ok(field(toc, "blobs", "a list", Value::as_array)?),
        None => Ok(&[]),
    }
}

fn blob_sizes(toc: &Value) -> Result<Vec<u64>> {
    let size = |(ordinal, blob)| {
        number(blob, "size").map_err(|error| error.within_item(ordinal).within("blobs"))
    };
    blobs_of(toc)?.iter().enumerate().map(size).collect()
}

pub(super) fn number(map: &Value, key: &str) -> Result<u64> {
    field(map, key, "a whole number from 0", Value::as_u64)
}

fn field<'a, T>(
    map: &'a Value,
    key: &str,
    expected: &str,
    read: impl FnOnce(&'a Value) -> Option<T>,
) -> Result<T> {
    let value = map.get(key).ok_or_else(|| Error::malformed("is missing").within(key))?;
    read(value).ok_or_else(|| Error::malformed(format_args!("is not {expected}")).within(key))
}

/// Without compression the runtime takes the size from `blobs`, whatever the entry says.
fn resolve_size(entry: &mut Entry, blob_sizes: Option<&[u64]>) -> Result<()> {
    if let Some(sizes) = blob_sizes {
        let size = *sizes.get(entry.ordinal).ok_or_else(|| dangling(entry.ordinal, sizes.len()))?;
        entry.states_size &= entry.size == size;
        entry.size = size;
    } else if !entry.states_size {
        let error = Error::malformed("is missing, or is not a whole number from 0");
        return Err(error.within("original_size"));
    }
    Ok(())
}

pub(super) fn dangling(ordinal: usize, count: usize) -> Error {
    Error::malformed(format_args!("is {ordinal}, but the archive stores {count}")).within("ordinal")
}

/// A few of `names`, for a message.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a [u8]>) -> String {
    let names = BTreeSet::from_iter(names);
    if names.is_empty() { "none".to_owned() } else { some_of(names.into_iter().map(printable)) }
}
