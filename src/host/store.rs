//! A binary that is searched: all in memory, or a file read a piece at a time.

use std::convert::Infallible;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use memchr::memmem::Finder;

use crate::Blob;

pub(super) trait Store {
    type Error;

    /// The largest object that is read whole to be checked. Past it, the header has to do.
    const LARGEST_READ: usize;

    fn size(&self) -> usize;

    /// The first match at or after `from`.
    fn find(&mut self, finder: &Finder<'_>, from: usize) -> Result<Option<usize>, Self::Error>;

    /// Lends a range that lies inside the store.
    fn peek(&mut self, range: Range<usize>) -> Result<&[u8], Self::Error>;

    /// Gives a range that lies inside the store.
    fn take(&mut self, range: Range<usize>) -> Result<Blob, Self::Error>;
}

impl Store for Blob {
    type Error = Infallible;

    const LARGEST_READ: usize = usize::MAX;

    fn size(&self) -> usize {
        self.len()
    }

    fn find(&mut self, finder: &Finder<'_>, from: usize) -> Result<Option<usize>, Infallible> {
        Ok(self.get(from..).and_then(|rest| finder.find(rest)).map(|found| from + found))
    }

    fn peek(&mut self, range: Range<usize>) -> Result<&[u8], Infallible> {
        Ok(&self[range])
    }

    fn take(&mut self, range: Range<usize>) -> Result<Blob, Infallible> {
        Ok(self.share(&self[range]))
    }
}

/// A file, seen through a window that is small enough to stay in the processor's cache.
pub(super) struct Windowed<R> {
    pub reader: R,
    size: usize,
    start: usize,
    window: Vec<u8>,
}

const WINDOW: usize = 256 << 10;

impl<R: Read + Seek> Windowed<R> {
    pub fn new(mut reader: R) -> io::Result<Self> {
        let size =
            reader.seek(SeekFrom::End(0))?.try_into().map_err(|_| io::ErrorKind::FileTooLarge)?;
        Ok(Self { reader, size, start: 0, window: Vec::new() })
    }

    /// Moves the window if `range` is not in it, and lends it from the start of `range`.
    fn cover(&mut self, range: Range<usize>) -> io::Result<&[u8]> {
        if range.start < self.start || range.end > self.start + self.window.len() {
            self.start = range.start;
            self.window.resize(range.len().max(WINDOW).min(self.size - range.start), 0);
            self.reader.seek(SeekFrom::Start(range.start as u64))?;
            self.reader.read_exact(&mut self.window)?;
        }
        Ok(&self.window[range.start - self.start..])
    }
}

impl<R: Read + Seek> Store for Windowed<R> {
    type Error = io::Error;

    const LARGEST_READ: usize = crate::limits::SCANNED_OBJECT;

    fn size(&self) -> usize {
        self.size
    }

    fn find(&mut self, finder: &Finder<'_>, mut from: usize) -> io::Result<Option<usize>> {
        let length = finder.needle().len();
        while from + length <= self.size {
            let window = self.cover(from..from + length)?;
            if let Some(found) = finder.find(window) {
                return Ok(Some(from + found));
            }
            from += window.len() - (length - 1);
        }
        Ok(None)
    }

    fn peek(&mut self, range: Range<usize>) -> io::Result<&[u8]> {
        Ok(&self.cover(range.clone())?[..range.len()])
    }

    fn take(&mut self, range: Range<usize>) -> io::Result<Blob> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(range.len())?;
        self.reader.seek(SeekFrom::Start(range.start as u64))?;
        self.reader.by_ref().take(range.len() as u64).read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}
