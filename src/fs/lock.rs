//! Keeping two edits of one file apart.

use std::fs::File;
use std::io;
use std::path::Path;

use same_file::Handle;

use crate::{Error, Result};

/// The sole right to edit a file, until it is dropped. Take it before reading the file.
///
/// The lock is advisory: it holds back other users of isakit, and no other program.
#[derive(Debug)]
#[must_use = "the lock is released when it is dropped"]
pub struct Lock {
    _file: Option<Handle>,
}

impl Lock {
    /// Waits until no one else holds the lock.
    ///
    /// There is nothing to lock, and so no wait, for a path that is not a readable plain file, and
    /// on a system without advisory locks, such as Windows.
    pub fn acquire(path: impl AsRef<Path>) -> Result<Self> {
        Self::with(path.as_ref(), File::lock)
    }

    /// Fails at once if someone else holds the lock.
    pub(crate) fn try_acquire(path: &Path) -> Result<Self> {
        Self::with(path, |file| Ok(file.try_lock()?))
    }

    fn with(path: &Path, lock: impl Fn(&File) -> io::Result<()>) -> Result<Self> {
        while cfg!(unix)
            && super::is_plain_file(path)
            && let Ok(handle) = Handle::from_path(path)
        {
            match lock(handle.as_file()) {
                Err(error) if error.kind() == io::ErrorKind::Unsupported => break,
                locked => locked.map_err(Error::io)?,
            }
            // The last holder has renamed a new file into place, unless it failed.
            if Handle::from_path(path).is_ok_and(|current| current == handle) {
                return Ok(Self { _file: Some(handle) });
            }
        }
        Ok(Self { _file: None })
    }
}
