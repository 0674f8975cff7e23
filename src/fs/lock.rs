//! Keeping two edits of one file apart.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use same_file::Handle;

use super::about;
use crate::{Error, Result, limits};

/// `EBADF`, with which NFS refuses to lock a file that is only open for reading.
const NOT_OPEN_FOR_WRITING: i32 = 9;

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
        Self::acquire_with(path, |_| {})
    }

    /// As [`acquire`](Self::acquire), and calls `on_wait` first if someone else holds the lock.
    pub fn acquire_with(path: impl AsRef<Path>, on_wait: impl FnOnce(&Path)) -> Result<Self> {
        let path = path.as_ref();
        if let Some(lock) = Self::try_acquire(path)? {
            return Ok(lock);
        }
        on_wait(path);
        Self::take(path, File::lock).map_err(Error::io)
    }

    /// Takes the locks of all `paths` at once, for a caller that holds another lock already.
    ///
    /// It holds none of them while it waits. It gives up in the end, since whoever has one of them
    /// may be waiting for the caller's.
    pub(crate) fn acquire_all(paths: &[&Path], on_wait: impl FnOnce(&Path)) -> Result<Vec<Self>> {
        const PAUSE: Duration = Duration::from_millis(10);
        let deadline = Instant::now() + Duration::from_secs(limits::HEADER_WAIT_SECONDS);
        let mut on_wait = Some(on_wait);
        let mut locks = Vec::new();
        while let Some(path) = paths.get(locks.len()) {
            if let Some(lock) = Self::try_acquire(path).map_err(|error| about(path, error))? {
                locks.push(lock);
                continue;
            }
            locks.clear();
            if Instant::now() > deadline {
                let message = "another edit still holds its lock, so nothing was written";
                return Err(about(path, Error::refused(message)));
            }
            if let Some(on_wait) = on_wait.take() {
                on_wait(path);
            }
            std::thread::sleep(PAUSE);
        }
        Ok(locks)
    }

    /// `None` if someone else holds the lock.
    fn try_acquire(path: &Path) -> Result<Option<Self>> {
        match Self::take(path, |file| Ok(file.try_lock()?)) {
            Ok(lock) => Ok(Some(lock)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(Error::io(error)),
        }
    }

    fn take(path: &Path, lock: impl Fn(&File) -> io::Result<()>) -> io::Result<Self> {
        // A program cannot be started while it is open for writing, so that is the second choice.
        while cfg!(unix)
            && super::is_plain_file(path)
            && let Ok(mut file) = File::open(path)
        {
            match lock(&file) {
                Err(error) if error.kind() == io::ErrorKind::Unsupported => break,
                Err(error) if error.raw_os_error() == Some(NOT_OPEN_FOR_WRITING) => {
                    file = File::options().read(true).write(true).open(path)?;
                    lock(&file)?;
                }
                locked => locked?,
            }
            // The last holder has renamed a new file into place, unless it failed.
            let handle = Handle::from_file(file)?;
            if Handle::from_path(path).is_ok_and(|current| current == handle) {
                return Ok(Self { _file: Some(handle) });
            }
        }
        Ok(Self { _file: None })
    }
}
