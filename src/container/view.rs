//! Bytes that may be in memory or still in their file.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use crate::{Blob, Result};

/// How much is read at a time. It is small enough to stay in the processor's cache.
pub(super) const PIECE: usize = 256 << 10;

/// Where the bytes of a [`View`] come from.
pub(crate) trait Storage {
    fn size(&self) -> usize;

    /// Reads a range that lies inside the storage.
    fn read(&self, range: Range<usize>) -> Result<Blob>;

    /// As [`read`](Self::read), but it may use the memory of an `earlier` read again.
    fn read_reusing(&self, range: Range<usize>, _earlier: Blob) -> Result<Blob> {
        self.read(range)
    }

    /// Fills `buffer` from `start`. It must end inside the storage.
    fn read_into(&self, start: usize, buffer: &mut [u8]) -> Result<()> {
        self.read(start..start + buffer.len()).map(|bytes| buffer.copy_from_slice(&bytes))
    }
}

impl Storage for Blob {
    fn size(&self) -> usize {
        self.len()
    }

    fn read(&self, range: Range<usize>) -> Result<Blob> {
        Ok(self.share(&self[range]))
    }
}

/// A range of a storage. Nothing is read until it is asked for.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    storage: &'a dyn Storage,
    start: usize,
    size: usize,
}

impl<'a> View<'a> {
    pub fn of(storage: &'a dyn Storage) -> Self {
        Self { storage, start: 0, size: storage.size() }
    }

    pub fn size(self) -> usize {
        self.size
    }

    /// The part of `range` that lies inside this view.
    pub fn slice(self, range: Range<usize>) -> Self {
        let end = range.end.min(self.size);
        let start = range.start.min(end);
        Self { storage: self.storage, start: self.start + start, size: end - start }
    }

    /// All that follows `start`.
    pub fn after(self, start: usize) -> Self {
        self.slice(start..self.size)
    }

    /// The `size` bytes at `offset`, or an error if the view ends before them.
    pub fn span(self, offset: u64, size: u64) -> Result<Range<usize>> {
        crate::wire::span(offset, size, self.size)
    }

    pub fn read(self) -> Result<Blob> {
        self.storage.read(self.start..self.start + self.size)
    }

    /// Reads the next piece of a long pass. The memory of the `earlier` piece is used again, since
    /// it is in the processor's cache.
    pub fn read_reusing(self, earlier: Blob) -> Result<Blob> {
        self.storage.read_reusing(self.start..self.start + self.size, earlier)
    }

    /// Up to `size` bytes from the start, for a look at a magic number. Bytes that cannot be read
    /// match nothing, and a later `read` reports why.
    pub fn head(self, size: usize) -> Blob {
        self.slice(0..size).read().unwrap_or_default()
    }

    /// Gives `visit` all the bytes, without holding them all.
    pub fn for_each_piece(self, mut visit: impl FnMut(&[u8])) -> Result<()> {
        let go_on = |piece: &[u8]| {
            visit(piece);
            false
        };
        self.any_piece(go_on).map(drop)
    }

    /// The same, up to the first piece that `is_sought`.
    pub fn any_piece(self, mut is_sought: impl FnMut(&[u8]) -> bool) -> Result<bool> {
        let mut piece = Blob::default();
        for start in (0..self.size).step_by(PIECE) {
            piece = self.after(start).slice(0..PIECE).read_reusing(piece)?;
            if is_sought(&piece) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it holds just `bytes`.
    pub fn equals(self, mut bytes: &[u8]) -> Result<bool> {
        Ok(self.size == bytes.len()
            && !self.any_piece(|piece| bytes.split_off(..piece.len()) != Some(piece))?)
    }

    pub fn leading_zeros(self) -> Result<usize> {
        let mut zeros = 0;
        let mut step = 64;
        loop {
            let piece = self.after(zeros).slice(0..step).read()?;
            let run = piece.iter().take_while(|&&byte| byte == 0).count();
            zeros += run;
            if run < step {
                return Ok(zeros);
            }
            step = PIECE.min(2 * step);
        }
    }

    pub fn reader(self) -> StorageReader<Self> {
        StorageReader::new(self)
    }
}

impl Storage for View<'_> {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, range: Range<usize>) -> Result<Blob> {
        self.slice(range).read()
    }

    fn read_into(&self, start: usize, buffer: &mut [u8]) -> Result<()> {
        self.storage.read_into(self.start + start, buffer)
    }
}

/// A storage as `Read + Seek`.
pub(crate) struct StorageReader<S> {
    storage: S,
    position: usize,
}

impl<S> StorageReader<S> {
    pub fn new(storage: S) -> Self {
        Self { storage, position: 0 }
    }
}

impl<S: Storage> Read for StorageReader<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = View::of(&self.storage).after(self.position).slice(0..buffer.len());
        wanted.read_into(0, &mut buffer[..wanted.size]).map_err(io::Error::other)?;
        self.position += wanted.size;
        Ok(wanted.size)
    }
}

impl<S: Storage> Seek for StorageReader<S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => (self.storage.size() as u64).checked_add_signed(step),
            SeekFrom::Current(step) => (self.position as u64).checked_add_signed(step),
        };
        let position = position.and_then(|position| position.try_into().ok());
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position as u64)
    }
}
