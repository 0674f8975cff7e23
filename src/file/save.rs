//! Putting an edit on disk, with the headers that change with it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Edited;
use crate::fs::{self, Lock, Staged};
use crate::{Blob, Error, Result, printable};

/// New text for a header that an edited source includes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeaderUpdate {
    /// Where the header is.
    pub path: PathBuf,
    /// Its whole new text.
    pub bytes: Vec<u8>,
    /// Each changed line, such as `line 3: the length of ramp, 142 -> 156`.
    pub notes: Vec<String>,
    pub(super) old: Blob,
}

impl Edited {
    /// Replaces the file that was opened, and its [headers](Self::headers). All are written to disk
    /// before any is renamed into place, so a full disk changes none.
    ///
    /// To keep another edit from being lost, hold a [`Lock`] from before the file is opened.
    pub fn save_in_place(&self) -> Result<()> {
        save_with_headers(
            self.old().origin().plain_path()?,
            |out| self.bytes.write_to(out),
            &self.headers,
        )
    }
}

pub(super) fn save_with_headers(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    headers: &[HeaderUpdate],
) -> Result<()> {
    let mut staged = vec![Staged::new(path, fill)?];
    let mut locks = Vec::new();
    for header in headers {
        let (lock, file) = header
            .stage()
            .map_err(|error| error.within(printable(header.path.as_os_str().as_encoded_bytes())))?;
        locks.push(lock);
        staged.push(file);
    }
    staged.into_iter().try_for_each(Staged::commit)
}

impl HeaderUpdate {
    /// Several sources may share a header. Waiting for it with the source locked could deadlock.
    fn stage(&self) -> Result<(Lock, Staged)> {
        match Lock::try_acquire(&self.path) {
            Ok(lock) if fs::read(&self.path)? == self.old => {
                Ok((lock, Staged::new(&self.path, |out| out.write_all(&self.bytes))?))
            }
            _ => Err(Error::refused(
                "another edit is changing it, so nothing was written; try again",
            )),
        }
    }
}
