//! Replacing several files so that all of them change, or none does.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::new_folder::NewFolder;
use super::staged::{Flush, Staged, folder_of, temporary_in};
use super::{HeldSignals, Lock};
use crate::text::printable_path;
use crate::{Error, ErrorKind, Result};

/// Files that belong together. Each goes to disk under a temporary name as it is added, and none
/// is replaced before [`commit`](Self::commit). Dropping the batch changes nothing.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let header = folder.path().join("k.h");
/// let mut batch = isakit::fs::Batch::new();
/// batch.add(&header, b"extern char k[2];")?;
/// batch.add(folder.path().join("k.c"), b"char k[2] = {1, 2};")?;
/// assert!(!header.exists());
/// batch.commit()?;
/// assert!(header.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
#[must_use = "no file is changed until the batch is committed"]
pub struct Batch {
    files: Vec<Staged>,
    new_folder: Option<NewFolder>,
}

impl Batch {
    /// A batch of no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// A batch to fill `folder` through [`add_without_following`](Self::add_without_following).
    /// A missing folder appears with all its files in one step, which is faster than to rename each.
    pub fn for_folder(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let new_folder = NewFolder::if_missing(folder);
        if new_folder.is_none() {
            fs::create_dir_all(folder).map_err(Error::io)?;
        }
        Ok(Self { files: Vec::new(), new_folder })
    }

    /// Adds new content for the plain file at `path`, which need not exist. Links are followed.
    pub fn add(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.add_with(path.as_ref(), |out| out.write_all(bytes))
    }

    /// As [`add`](Self::add), but a link is replaced. It is for a name that came from the input.
    ///
    /// There may be thousands of such files, so it waits for the disk only where one replaces another.
    pub fn add_without_following(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let path = path.as_ref();
        if let Some(folder) = &mut self.new_folder
            && let Some(name) = folder.name_of(path)
        {
            return folder.add(name, bytes).map_err(Error::io);
        }
        let old = path.symlink_metadata().ok().filter(Metadata::is_file);
        let flush = if old.is_some() { Flush::Now } else { Flush::Later };
        let staged = Staged::beside(path.to_owned(), old, flush, |out| out.write_all(bytes));
        self.files.push(staged.map_err(Error::io)?);
        Ok(())
    }

    pub(crate) fn add_with(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.files.push(Staged::new(path, fill).map_err(Error::io)?);
        Ok(())
    }

    /// Locks the new files, so that no other edit builds on one that may yet be taken back.
    pub(crate) fn lock(&self) -> Result<Vec<Lock>> {
        self.files.iter().map(|file| Lock::acquire(&file.temporary)).collect()
    }

    /// Renames every file into place. If one fails, those before it are put back.
    ///
    /// A signal waits until this is over. That holds for the calling thread, so any other thread of
    /// the process must block or handle the signals that would end it.
    pub fn commit(mut self) -> Result<()> {
        let _signals = HeldSignals::new();
        if let Some(folder) = &mut self.new_folder {
            if self.files.is_empty() && folder.rename().is_ok() {
                sync_folder(&folder.target);
                sync_folder(folder_of(&folder.target));
                return Ok(());
            }
            fs::create_dir_all(&folder.target).map_err(Error::io)?;
            for (temporary, target) in folder.files() {
                let temporary = TempPath::try_from_path(temporary).map_err(Error::io)?;
                self.files.push(Staged { temporary, target });
            }
        }
        let folders: HashSet<PathBuf> =
            self.files.iter().map(|file| folder_of(&file.target).to_owned()).collect();
        let renamed = rename_all(self.files);
        for folder in folders {
            sync_folder(&folder);
        }
        renamed
    }
}

/// Makes renames survive a power cut, where the system can open a folder.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

fn rename_all(files: Vec<Staged>) -> Result<()> {
    let count = files.len();
    let mut backups = Vec::new();
    // Nothing can fail after the last rename, so the last file needs no way back.
    for file in &files[..count.saturating_sub(1)] {
        let backup = Backup::of(&file.target);
        backups.push(backup.map_err(|error| about(&file.target, Error::io(error)))?);
    }
    for (index, Staged { mut temporary, target }) in files.into_iter().enumerate() {
        let Err(error) = rename(&mut temporary, &target) else { continue };
        let mut error = Error::io(error);
        if count > 1 {
            error = about(&target, error);
        }
        for backup in backups.drain(..index).rev() {
            if let Err(left) = backup.restore() {
                error = Error::new(ErrorKind::Io, format_args!("{error}; {left}"));
            }
        }
        return Err(error);
    }
    Ok(())
}

fn rename(temporary: &mut TempPath, target: &Path) -> io::Result<()> {
    fs::rename(&temporary, target)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// What was at a path before it was replaced.
struct Backup {
    target: PathBuf,
    /// `None` if nothing was there.
    old: Option<TempPath>,
}

impl Backup {
    fn of(target: &Path) -> io::Result<Self> {
        let folder = folder_of(target);
        let linked = temporary_in(folder, |path| fs::hard_link(target, path));
        let old = match linked {
            Ok(link) => Some(link.into_temp_path()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // Not every file system has hard links, and Linux denies them to others' files.
            Err(_) => {
                let copy = temporary_in(folder, |path| File::create_new(path))?.into_temp_path();
                fs::copy(target, &copy)?;
                Some(copy)
            }
        };
        Ok(Self { target: target.to_owned(), old })
    }

    /// The error says what is left changed.
    fn restore(self) -> Result<(), String> {
        let name = printable_path(&self.target);
        let Some(mut old) = self.old else {
            return fs::remove_file(&self.target).map_err(|_| format!("{name} is left behind"));
        };
        // Whatever stopped one rename may stop all of them.
        if rename(&mut old, &self.target).is_ok() || fs::copy(&old, &self.target).is_ok() {
            return Ok(());
        }
        old.disable_cleanup(true);
        Err(format!(
            "{name} could not be put back, and its old content is in {}",
            printable_path(&old)
        ))
    }
}

/// `error`, with the file that it is about.
pub(crate) fn about(path: &Path, error: Error) -> Error {
    error.within(printable_path(path))
}
