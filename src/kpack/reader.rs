//! Finding the parts of an archive, and reading no more of it than is asked for.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use super::codec::Payload;
use super::quota::Quota;
use super::toc::{blobs_of, dangling, number};
use super::{Archive, Entry, HEADER_SIZE, MAGIC, Scheme, Toc, VERSION, WORD};
use crate::msgpack::Value;
use crate::{Blob, Error, Result, limits};

/// Reads single payloads from an archive, without loading the whole file.
///
/// Opening reads the header and the table of contents. A payload costs its own bytes and, with
/// zstd, the four-byte length of each frame before it. Give it an unbuffered source.
///
/// ```
/// let file = std::fs::File::open("corpora/kpack/zstd.kpack")?;
/// let mut reader = isakit::kpack::ArchiveReader::new(file)?;
/// let entry = reader.toc().entry("lib/libfill.so.1#0", "gfx1101")?.clone();
/// assert!(reader.payload(&entry)?.starts_with(b"\x7fELF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ArchiveReader<R> {
    source: R,
    pub(super) size: u64,
    pub(super) toc: Toc,
    pub(super) toc_span: Range<u64>,
    /// The zstd block, or else all that lies between the header and the table of contents.
    pub(super) area: Range<u64>,
    count: usize,
    /// Where each ordinal is stored. Frames are added as they are reached.
    pub(super) spans: Vec<Range<u64>>,
}

impl<R: Read + Seek> ArchiveReader<R> {
    /// Opens the archive that fills `source`.
    pub fn new(mut source: R) -> Result<Self> {
        let size = source.seek(SeekFrom::End(0)).map_err(Error::io)?;
        let toc_offset = toc_offset(&read(&mut source, 0..size.min(HEADER_SIZE))?, size)?;
        let in_toc = |error: Error| {
            let offset = error.offset().unwrap_or(toc_offset as usize);
            error.at(offset)
        };
        check_toc_size(size - toc_offset).map_err(in_toc)?;
        let tail = read(&mut source, toc_offset..size)?;
        let toc = Toc::read(tail.into(), toc_offset as usize).map_err(in_toc)?;

        let mut area = HEADER_SIZE..toc_offset;
        let (count, spans) = match toc.scheme() {
            Scheme::None => {
                let spans = blob_spans(toc.labels(), &area).map_err(in_toc)?;
                (spans.len(), spans)
            }
            Scheme::Zstd => {
                area = span(toc.labels(), ["zstd_offset", "zstd_size"], &area).map_err(in_toc)?;
                (frame_count(&mut source, &area)?, Vec::new())
            }
        };
        toc.check_ordinals(count).map_err(in_toc)?;
        let toc_span = toc_offset..toc_offset + toc.bytes().len() as u64;
        Ok(Self { source, size, toc, toc_span, area, count, spans })
    }

    /// The table of contents.
    pub fn toc(&self) -> &Toc {
        &self.toc
    }

    /// Where the archive ends, without whatever trails it.
    pub(crate) fn end(&self) -> u64 {
        self.toc_span.end
    }

    /// Where the stored bytes of an entry lie in the file.
    pub fn stored_range(&mut self, entry: &Entry) -> Result<Range<u64>> {
        self.find_frames(entry.ordinal() + 1)?;
        let span = self.spans.get(entry.ordinal()).cloned();
        span.ok_or_else(|| dangling(entry.ordinal(), self.count).within(entry.path()))
    }

    /// One payload, decompressed. A frame that does not give its declared size is refused.
    pub fn payload(&mut self, entry: &Entry) -> Result<Blob> {
        self.open(entry)?.into_bytes()
    }

    /// One payload as a stream, for which memory does not grow with its size.
    ///
    /// A fault in the frame is an [`std::io::Error`] that wraps an [`Error`].
    pub fn stream<'a>(&'a mut self, entry: &Entry) -> Result<impl Read + use<'a, R>> {
        self.open(entry)
    }

    /// Hands each entry and its payload to `visit`, one at a time.
    ///
    /// Payloads that together pass the limit for a file of this size are refused before any is read.
    pub fn for_each_payload<E: From<Error>>(
        &mut self,
        mut visit: impl FnMut(&Entry, Blob) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let toc = self.toc.clone();
        let mut quota = Quota::for_file(self.size);
        toc.entries().iter().try_for_each(|entry| quota.spend(entry.size()))?;
        toc.entries().iter().try_for_each(|entry| visit(entry, self.payload(entry)?))
    }

    /// Reads the whole archive into memory.
    pub fn load(&mut self) -> Result<Archive> {
        let size = self.size;
        if size > limits::FILE {
            let most = limits::FILE >> 30;
            return Err(Error::does_not_fit(format!(
                "{size} bytes is over the limit of {most} GiB"
            )));
        }
        let file = read(&mut self.source, 0..size)?.into();
        Archive::cut(&file, self)
    }

    fn open<'a>(&'a mut self, entry: &Entry) -> Result<Payload<impl BufRead + use<'a, R>>> {
        let Range { start, end } = self.stored_range(entry)?;
        self.source.seek(SeekFrom::Start(start)).map_err(Error::io)?;
        let stored = BufReader::with_capacity(64 << 10, (&mut self.source).take(end - start));
        self.toc.scheme().decode(stored, entry, start)
    }

    /// Reads the length of each frame until `wanted` frames are known, or all of them.
    pub(super) fn find_frames(&mut self, wanted: usize) -> Result<()> {
        for ordinal in self.spans.len()..wanted.min(self.count) {
            let at = self.spans.last().map_or(self.area.start + WORD, |frame| frame.end);
            let within = |error: Error| error.within_item(ordinal).within("frames");
            let length = word(&mut self.source, at..self.area.end).map_err(within)?;
            let start = at + WORD;
            let left = self.area.end - at - WORD;
            if length > left {
                return Err(within(too_short(length, left).at(at as usize)));
            }
            self.spans.push(start..start + length);
        }
        Ok(())
    }
}

fn toc_offset(header: &[u8], size: u64) -> Result<u64> {
    fn field<const N: usize>(header: &[u8], at: usize, name: &str) -> Result<[u8; N]> {
        let rest = &header[at..];
        let short = || too_short(N as u64, rest.len() as u64).at(at).within(name);
        rest.first_chunk().copied().ok_or_else(short)
    }
    if field(header, 0, "magic")? != *MAGIC {
        return Err(Error::malformed("is not `KPAK`").at(0).within("magic"));
    }
    let version = u32::from_le_bytes(field(header, 4, "version")?);
    if version != VERSION {
        let message = format!("version {version} is not supported; isakit reads {VERSION}");
        return Err(Error::unsupported(message).at(4).within("version"));
    }
    let offset = u64::from_le_bytes(field(header, 8, "toc_offset")?);
    if !(HEADER_SIZE..size).contains(&offset) {
        let message = format!("{offset:#x} is not between the header and the end, {size:#x}");
        return Err(Error::malformed(message).at(8).within("toc_offset"));
    }
    Ok(offset)
}

/// `size` includes any bytes after the table of contents.
pub(super) fn check_toc_size(size: u64) -> Result<()> {
    if size > limits::KPACK_TOC {
        let most = limits::KPACK_TOC >> 20;
        return Err(Error::does_not_fit(format_args!(
            "the table of contents has {size} bytes, over the limit of {most} MiB"
        )));
    }
    Ok(())
}

fn blob_spans(toc: &Value, area: &Range<u64>) -> Result<Vec<Range<u64>>> {
    let locate = |(ordinal, blob)| {
        span(blob, ["offset", "size"], area).map_err(|e| e.within_item(ordinal).within("blobs"))
    };
    blobs_of(toc)?.iter().enumerate().map(locate).collect()
}

/// The range that two keys of `map` give, which must lie within `area`.
fn span(map: &Value, [offset_key, size_key]: [&str; 2], area: &Range<u64>) -> Result<Range<u64>> {
    let offset = number(map, offset_key)?;
    let size = number(map, size_key)?;
    let Range { start, end } = *area;
    if !(start..=end).contains(&offset) {
        let message = format!("{offset:#x} is outside the payload area, {start:#x} to {end:#x}");
        return Err(Error::malformed(message).within(offset_key));
    }
    if size > end - offset {
        return Err(too_short(size, end - offset).within(size_key));
    }
    Ok(offset..offset + size)
}

fn frame_count(source: &mut (impl Read + Seek), block: &Range<u64>) -> Result<usize> {
    let count = word(source, block.clone()).map_err(|error| error.within("frame_count"))?;
    let most = limits::KPACK_FRAMES;
    let room = (block.end - block.start) / WORD - 1;
    let error = if count > room {
        Error::malformed(format_args!("is {count}, but the block has room for {room} frames"))
    } else if count > most {
        Error::does_not_fit(format_args!("is {count}, over the limit of {most} frames"))
    } else {
        return Ok(count as usize);
    };
    Err(error.at(block.start as usize).within("frame_count"))
}

/// The word at the start of `rest`.
fn word(source: &mut (impl Read + Seek), rest: Range<u64>) -> Result<u64> {
    if rest.end - rest.start < WORD {
        return Err(too_short(WORD, rest.end - rest.start).at(rest.start as usize));
    }
    let mut bytes = [0; WORD as usize];
    source.seek(SeekFrom::Start(rest.start)).map_err(Error::io)?;
    source.read_exact(&mut bytes).map_err(Error::io)?;
    Ok(u32::from_le_bytes(bytes).into())
}

fn read(source: &mut (impl Read + Seek), span: Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = span.end - span.start;
    bytes.try_reserve_exact(size as usize).map_err(|error| Error::io(error.into()))?;
    source.seek(SeekFrom::Start(span.start)).map_err(Error::io)?;
    source.take(size).read_to_end(&mut bytes).map_err(Error::io)?;
    // The file may have been cut since it was opened.
    if (bytes.len() as u64) < size {
        return Err(too_short(size, bytes.len() as u64).at(span.start as usize));
    }
    Ok(bytes)
}

fn too_short(needed: u64, left: u64) -> Error {
    Error::malformed(format_args!("needs {needed} bytes, {left} left"))
}
