//! A whole archive in memory.

use std::io::{Cursor, Read, Seek};

use super::codec::Payload;
use super::quota::Quota;
use super::reader::check_toc_size;
use super::store::{Store, empty_map, set, set_number};
use super::toc::{dangling, scheme_of};
use super::{ArchiveReader, Entry, MAGIC, Scheme, Toc, VERSION};
use crate::msgpack::{Data, Value};
use crate::{Blob, Result};

/// An archive that can be edited. An edit that fails changes nothing.
///
/// Payloads stay as they are stored, so those that an edit does not touch keep their bytes. Each
/// edit takes time in proportion to the table of contents: add many payloads with
/// [`add_all`](Self::add_all).
///
/// ```
/// use isakit::kpack::Archive;
///
/// let mut archive = Archive::parse(std::fs::read("corpora/kpack/zstd.kpack")?)?;
/// archive.add("bin/tool#0", "gfx942", b"code".as_slice())?;
/// let entry = archive.toc().entry_for_device("bin/tool#0", "gfx942:sramecc+:xnack-")?;
/// assert_eq!(&*archive.payload(entry)?, b"code");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Archive {
    pub(super) toc: Toc,
    pub(super) store: Store,
    /// The bytes after the table of contents.
    pub(super) trailer: Blob,
    /// Where each block starts, and where the table of contents does.
    offsets: Vec<u64>,
    toc_offset: u64,
}

impl Archive {
    /// An archive with no payloads, laid out as ROCm's writer does it.
    pub fn new(group: &str, family: &str, scheme: Scheme) -> Self {
        let mut toc = empty_map();
        set_number(&mut toc, "format_version", VERSION.into());
        set(&mut toc, "group_name", Data::Str(group.into()));
        set(&mut toc, "gfx_arch_family", Data::Str(family.into()));
        set(&mut toc, "gfx_arches", Data::Array(Vec::new()));
        set(&mut toc, "toc", Data::Map(Vec::new()));
        set_scheme(&mut toc, scheme);
        Self::assemble(toc, Store::new(), Blob::default()).expect("an empty archive is valid")
    }

    /// Whether a file that starts with `head` looks like an archive.
    pub fn recognises(head: &[u8]) -> bool {
        crate::text::starts_with_magic(head, MAGIC)
    }

    /// Reads an archive. It takes a `Vec<u8>` without copying it, and decompresses nothing.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let file = bytes.into();
        Self::cut(&file, &mut ArchiveReader::new(Cursor::new(&*file))?)
    }

    /// Takes the parts of `file` from where `reader` finds them.
    pub(super) fn cut(file: &Blob, reader: &mut ArchiveReader<impl Read + Seek>) -> Result<Self> {
        reader.find_frames(usize::MAX)?;
        let store = Store::read(file, reader)?;
        let (offsets, _) = store.offsets(reader.toc.scheme());
        let trailer = file.share(&file[reader.toc_span.end as usize..]);
        Ok(Self {
            toc: reader.toc.clone(),
            store,
            trailer,
            offsets,
            toc_offset: reader.toc_span.start,
        })
    }

    /// Puts the parts together, and works out every offset.
    pub(super) fn assemble(mut toc: Value, store: Store, trailer: Blob) -> Result<Self> {
        let scheme = scheme_of(&toc)?;
        let toc_offset = store.record(scheme, &mut toc)?;
        let toc = Toc::new(toc)?;
        toc.check_ordinals(store.ordinals.len())?;
        let (offsets, _) = store.offsets(scheme);
        Ok(Self { toc, store, trailer, offsets, toc_offset })
    }

    /// Writes the archive. If nothing was edited, these are the bytes that were parsed.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let toc = self.toc.bytes();
        let tail = toc.len() + self.trailer.len();
        check_toc_size(tail as u64)?;
        let mut out = Vec::with_capacity(self.toc_offset as usize + tail);
        out.extend(MAGIC);
        out.extend(VERSION.to_le_bytes());
        out.extend(self.toc_offset.to_le_bytes());
        self.store.write(self.toc.scheme(), &mut out);
        out.extend_from_slice(toc);
        out.extend_from_slice(&self.trailer);
        Ok(out)
    }

    /// The table of contents.
    pub fn toc(&self) -> &Toc {
        &self.toc
    }

    /// The bytes that store an entry: its frame, or else the payload itself.
    pub fn stored(&self, entry: &Entry) -> Result<&Blob> {
        Ok(&self.store.blocks[self.block_of(entry)?].bytes)
    }

    /// One payload, decompressed. A frame that does not give its declared size is refused.
    pub fn payload(&self, entry: &Entry) -> Result<Blob> {
        match self.toc.scheme() {
            Scheme::None => self.stored(entry).cloned(),
            Scheme::Zstd => self.open(entry)?.into_bytes(),
        }
    }

    pub(super) fn open(&self, entry: &Entry) -> Result<Payload<&[u8]>> {
        let block = self.block_of(entry)?;
        self.toc.scheme().decode(&*self.store.blocks[block].bytes, entry, self.offsets[block])
    }

    /// The number of bytes that one pass over the payloads may decompress.
    pub(super) fn quota(&self) -> Quota {
        Quota::for_file(self.toc_offset + (self.toc.bytes().len() + self.trailer.len()) as u64)
    }

    /// The block that stores an entry. Fails only if the entry belongs to another archive.
    fn block_of(&self, entry: &Entry) -> Result<usize> {
        let ordinals = &self.store.ordinals;
        let block = ordinals.get(entry.ordinal()).copied();
        block.ok_or_else(|| dangling(entry.ordinal(), ordinals.len()).within(entry.path()))
    }

    /// Each entry with the index of its block.
    pub(super) fn placed_entries(&self) -> impl Iterator<Item = (&Entry, usize)> {
        self.toc.entries().iter().map(|entry| (entry, self.store.ordinals[entry.ordinal()]))
    }
}

/// The keys that say where payloads are, which follow from the payloads themselves.
pub(super) const LAYOUT_KEYS: [&str; 3] = ["blobs", "zstd_offset", "zstd_size"];

pub(super) fn set_scheme(toc: &mut Value, scheme: Scheme) {
    for key in LAYOUT_KEYS {
        toc.remove(key);
    }
    set(toc, "compression_scheme", Data::Str(scheme.name().into()));
    if scheme == Scheme::None {
        set(toc, "blobs", Data::Array(Vec::new()));
    }
}
