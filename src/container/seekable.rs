//! A file that is read a piece at a time.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Storage;
use crate::{Blob, Error, Result};

/// A small read fetches the whole blocks around it. Each format in turn looks at the start of each
/// symbol, and most symbols are small.
const BLOCK: usize = 4096;

/// An open file, or any other reader that can seek.
pub(crate) struct Seekable<R> {
    reader: Mutex<R>,
    /// What the last small read fetched, and its offset.
    block: Mutex<(Blob, usize)>,
    size: usize,
}

impl<R: Read + Seek> Seekable<R> {
    pub fn new(mut reader: R) -> io::Result<Self> {
        let size = reader.seek(SeekFrom::End(0))?;
        let size = size.try_into().map_err(|_| io::ErrorKind::FileTooLarge)?;
        Ok(Self { reader: reader.into(), block: Mutex::default(), size })
    }

    fn reader_at(&self, start: usize) -> io::Result<MutexGuard<'_, R>> {
        // Every read seeks first, so a panic in another thread has left nothing to repair.
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        reader.seek(SeekFrom::Start(start as u64)).map(|_| reader)
    }

    /// Reads `range` into `bytes`, whatever they held before.
    fn fill(&self, mut bytes: Vec<u8>, range: Range<usize>) -> Result<Blob> {
        crate::fs::check_size(range.len() as u64)?;
        let read = || {
            let mut reader = self.reader_at(range.start)?;
            bytes.truncate(range.len());
            reader.read_exact(&mut bytes)?;
            // The rest goes into new memory, which `read_to_end` need not clear first.
            let missing = range.len() - bytes.len();
            bytes.try_reserve_exact(missing)?;
            if reader.by_ref().take(missing as u64).read_to_end(&mut bytes)? < missing {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            Ok(bytes.into())
        };
        read().map_err(Error::io)
    }
}

impl<R: Read + Seek> Storage for Seekable<R> {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, range: Range<usize>) -> Result<Blob> {
        if range.len() > BLOCK {
            return self.fill(Vec::new(), range);
        }
        let mut block = self.block.lock().unwrap_or_else(PoisonError::into_inner);
        let (bytes, start) = &mut *block;
        if range.start < *start || range.end > *start + bytes.len() {
            *start = range.start - range.start % BLOCK;
            let end = range.end.checked_next_multiple_of(BLOCK).unwrap_or(self.size).min(self.size);
            *bytes = self.read_reusing(*start..end, std::mem::take(bytes))?;
        }
        Ok(bytes.share(&bytes[range.start - *start..range.end - *start]))
    }

    fn read_reusing(&self, range: Range<usize>, earlier: Blob) -> Result<Blob> {
        self.fill(earlier.into_vec(), range)
    }

    fn read_into(&self, start: usize, buffer: &mut [u8]) -> Result<()> {
        if buffer.len() <= BLOCK {
            return self.read(start..start + buffer.len()).map(|it| buffer.copy_from_slice(&it));
        }
        self.reader_at(start).and_then(|mut reader| reader.read_exact(buffer)).map_err(Error::io)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Read};

    use proptest::prelude::*;

    use super::{BLOCK, Seekable};
    use crate::Blob;
    use crate::container::View;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..<_>::default() })]

        #[test]
        fn reads_in_any_order_give_the_bytes_of_the_file(
            reads in prop::collection::vec((0..4 * BLOCK, prop_oneof![0..9usize, 0..2 * BLOCK]), 1..20),
        ) {
            let bytes = Vec::from_iter((0..3 * BLOCK + 7).map(|at| (at % 251) as u8));
            let file = Seekable::new(Cursor::new(&bytes)).unwrap();
            let mut earlier = Blob::default();
            for (start, size) in reads {
                let view = View::of(&file).slice(start..start + size);
                let expected = &bytes[start.min(bytes.len())..(start + size).min(bytes.len())];
                earlier = view.read_reusing(earlier).unwrap();
                prop_assert!(*view.read().unwrap() == *expected && *earlier == *expected);
                let mut streamed = vec![0; size];
                let length = view.reader().read(&mut streamed).unwrap();
                prop_assert!(streamed[..length] == *expected);
            }
        }
    }
}
