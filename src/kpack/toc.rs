//! The table of contents: the MessagePack map as it was read, and a typed view of it.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::sync::Arc;

use super::Scheme;
use super::codec::unknown_scheme;
use crate::msgpack::Value;
use crate::text::listed;
use crate::{Error, Name, Result, limits, printable};

/// What an archive holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toc {
    value: Value,
    scheme: Scheme,
    entries: Vec<Entry>,
    /// The position of the `toc` key, so that no entry has to search for it.
    rows_at: usize,
}

/// One payload's line in the table of contents. Displays as `lib/libfill.so#0 for gfx942`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    binary: Arc<Name>,
    arch: Name,
    ordinal: usize,
    size: u64,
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

    pub(super) fn path(&self) -> String {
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
        let scheme = scheme_of(&value)?;
        let sizes = (scheme == Scheme::None).then(|| blob_sizes(&value)).transpose()?;
        let binaries = field(&value, "toc", "a map", Value::as_map)?;
        let (mut entries, mut name_bytes) = (Vec::new(), 0);
        for (row, (binary, arches)) in binaries.iter().enumerate() {
            let binary = Arc::new(name(binary)?);
            let within = |error: Error| error.within(format_args!("toc[\"{binary}\"]"));
            let arches = arches.as_map().ok_or_else(|| within(Error::malformed("is not a map")))?;
            for (column, (arch, record)) in arches.iter().enumerate() {
                let arch = name(arch)?;
                name_bytes += binary.len() + arch.len();
                if name_bytes > limits::KPACK_NAMES {
                    let most = limits::KPACK_NAMES >> 20;
                    let message = format_args!("the names of the entries come to over {most} MiB");
                    return Err(Error::does_not_fit(message).within("toc"));
                }
                let (ordinal, size) = ordinal_and_size(record, sizes.as_deref())
                    .map_err(|error| within(error.within(format_args!("[\"{arch}\"]"))))?;
                let (binary, place) = (binary.clone(), (row, column));
                entries.push(Entry { binary, arch, ordinal, size, place });
            }
        }
        let keys = value.as_map().into_iter().flatten();
        let rows_at = keys.take_while(|(key, _)| key.as_str() != Some("toc")).count();
        Ok(Self { value, scheme, entries, rows_at })
    }

    /// The build group, such as `blas`.
    pub fn group(&self) -> Option<&[u8]> {
        self.value.get("group_name")?.as_bytes()
    }

    /// The family of GPUs, such as `gfx110X`.
    pub fn family(&self) -> Option<&[u8]> {
        self.value.get("gfx_arch_family")?.as_bytes()
    }

    /// The architectures that the archive advertises. The runtime finds no others.
    pub fn arches(&self) -> impl Iterator<Item = &[u8]> {
        let arches = self.value.get("gfx_arches").and_then(Value::as_array);
        arches.into_iter().flatten().filter_map(Value::as_bytes)
    }

    /// How the payloads are stored.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// Every entry, in stored order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry with exactly these names. The error says what there is instead.
    pub fn entry(&self, binary: impl AsRef<[u8]>, arch: impl AsRef<[u8]>) -> Result<&Entry> {
        let (binary, arch) = (binary.as_ref(), arch.as_ref());
        let of_binary = || self.entries.iter().filter(|entry| entry.key().0 == binary);
        of_binary().find(|entry| entry.key().1 == arch).ok_or_else(|| {
            let (binary, arch) = (printable(binary), printable(arch));
            Error::not_found(if of_binary().next().is_some() {
                let arches = some_of(of_binary().map(|entry| entry.key().1));
                format!("`{binary}` has no payload for `{arch}`; it has {arches}")
            } else {
                let binaries = some_of(self.entries.iter().map(|entry| entry.key().0));
                format!("no binary is called `{binary}`; the archive has {binaries}")
            })
        })
    }

    /// The whole map, unknown keys included.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The map of one entry, with its `type`, its `metadata` and any unknown keys.
    pub fn record(&self, entry: &Entry) -> Option<&Value> {
        let (row, column) = entry.place;
        Some(&self.value.as_map()?[self.rows_at].1.as_map()?.get(row)?.1.as_map()?.get(column)?.1)
    }

    /// Fails if an entry refers to a payload past the first `count`.
    pub(super) fn check_ordinals(&self, count: usize) -> Result<()> {
        match self.entries.iter().find(|entry| entry.ordinal >= count) {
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

fn name(key: &Value) -> Result<Name> {
    let error = match key.as_bytes() {
        Some(name) if name.len() <= limits::KPACK_NAME => return Ok(name.into()),
        Some(name) => Error::does_not_fit(format_args!(
            "a name has {} bytes, over the limit of {}",
            name.len(),
            limits::KPACK_NAME
        )),
        None => Error::malformed("a name is not a string"),
    };
    Err(error.within("toc"))
}

/// Without compression the runtime takes the size from `blobs`, whatever the entry says.
fn ordinal_and_size(record: &Value, blob_sizes: Option<&[u64]>) -> Result<(usize, u64)> {
    let ordinal = usize::try_from(number(record, "ordinal")?).unwrap_or(usize::MAX);
    let size = match blob_sizes {
        Some(sizes) => *sizes.get(ordinal).ok_or_else(|| dangling(ordinal, sizes.len()))?,
        None => number(record, "original_size")?,
    };
    Ok((ordinal, size))
}

pub(super) fn dangling(ordinal: usize, count: usize) -> Error {
    Error::malformed(format_args!("is {ordinal}, but the archive stores {count}")).within("ordinal")
}

/// A few of `names`, for a message.
pub(super) fn some_of<'a>(names: impl Iterator<Item = &'a [u8]>) -> String {
    const SHOWN: usize = 10;
    let names: BTreeSet<_> = names.collect();
    let first = listed(names.iter().take(SHOWN).map(printable));
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => first,
        count => format!("{first} and {} more", count - SHOWN),
    }
}
