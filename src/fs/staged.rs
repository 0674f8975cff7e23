//! New content, safely on disk beside the file that it will replace.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;
/// How the names of temporary files start.
pub(super) const PREFIX: &str = ".isakit-";

#[derive(Debug)]
pub(super) struct Staged {
    pub temporary: TempPath,
    pub target: PathBuf,
}

/// When the content must have reached the disk.
pub(super) enum Flush {
    Now,
    /// Whenever the system likes. A power cut before that can only lose the new file.
    Later,
}

impl Staged {
    pub fn new(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // Renaming over a link would cut it. A ring of links has failed above.
        Self::beside(links(path).last().unwrap_or_default(), old, Flush::Now, fill)
    }

    pub fn beside(
        target: PathBuf,
        old: Option<Metadata>,
        flush: Flush,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut temporary = temporary_in(folder_of(&target), |path| File::create_new(path))?;
        // First so that no one else can read a private file, and again since writing clears set-id bits.
        inherit(temporary.as_file(), old.as_ref())?;
        fill(temporary.as_file_mut())?;
        inherit(temporary.as_file(), old.as_ref())?;
        let (file, temporary) = temporary.into_parts();
        match flush {
            Flush::Now => file.sync_all()?,
            Flush::Later => close(file)?,
        }
        Ok(Self { temporary, target })
    }
}

/// NFS reports a full disk only now, and dropping the file would hide that.
#[cfg(unix)]
pub(super) fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

#[cfg(not(unix))]
pub(super) fn close(file: File) -> io::Result<()> {
    file.sync_all()
}

/// Has `make` make a file under a free name. The file is removed when the result is dropped.
pub(super) fn temporary_in<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(PREFIX).make_in(folder, make)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`, and each path that its links lead to. The last one need not exist.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(1 + MOST_LINKS)
}

fn inherit(file: &File, old: Option<&Metadata>) -> io::Result<()> {
    let Some(old) = old else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but a member of its group may keep that.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())
}
