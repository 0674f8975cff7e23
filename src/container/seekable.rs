//! A file that is read a piece at a time.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::Storage;
use crate::{Blob, Error, Result};

/// An open file, or any other reader that can seek.
pub(crate) struct Seekable<R> {
    reader: Mutex<R>,
    size: usize,
}

impl<R: Read + Seek> Seekable<R> {
    pub fn new(mut reader: R) -> io::Result<Self> {
        let size = reader.seek(SeekFrom::End(0))?;
        let size = size.try_into().map_err(|_| io::ErrorKind::FileTooLarge)?;
        Ok(Self { reader: reader.into(), size })
    }
}

impl<R: Read + Seek> Storage for Seekable<R> {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, range: Range<usize>) -> Result<Blob> {
        crate::fs::check_size(range.len() as u64)?;
        let read = || {
            // Allocating zeros is fast, but would abort where there is no room.
            Vec::<u8>::new().try_reserve_exact(range.len())?;
            let mut bytes = vec![0; range.len()];
            // Every read seeks first, so a panic in another thread has left nothing to repair.
            let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
            reader.seek(SeekFrom::Start(range.start as u64))?;
            reader.read_exact(&mut bytes).map(|()| bytes.into())
        };
        read().map_err(Error::io)
    }
}
