//! Replacing a file so that it is always whole: the old content or the new.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result, printable};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a whole file. After a failure or a kill, the old file or the new one is there, whole.
///
/// Links are followed. A file keeps its permissions and, if it can, its owner. A device, a pipe or
/// a path such as `/dev/stdout` is written directly.
pub fn write(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_with(path, |out| out.write_all(bytes))
}

/// As [`write`](fn@write), for content that `fill` makes a piece at a time.
pub fn write_with(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let written = match descriptor(path) {
        // Whoever opened the file may have written to it, and may write more at the same position.
        Some(1) => fill(&mut io::stdout()).and_then(|()| io::stdout().flush()),
        Some(2) => fill(&mut io::stderr()),
        Some(_) => File::options().append(true).open(path).and_then(|mut file| fill(&mut file)),
        // A device or a pipe has no content to lose, and must not be replaced by a file.
        None if path.metadata().is_ok_and(|old| !old.is_file()) => {
            File::options().write(true).open(path).and_then(|mut file| fill(&mut file))
        }
        None => return Staged::new(path, fill)?.commit(),
    };
    written.map_err(Error::io)
}

/// As [`write`](fn@write), but a link is replaced, not followed. It is for a file whose name came
/// from the input.
pub fn write_without_following(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let old = path.symlink_metadata().ok().filter(Metadata::is_file);
    Staged::beside(path.to_owned(), old, |out| out.write_all(bytes)).map_err(Error::io)?.commit()
}

/// Writes files that belong together. None is replaced until all of them are on disk.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result<()> {
    let named =
        |path: &Path, error: Error| error.within(printable(path.as_os_str().as_encoded_bytes()));
    let (plain, streams): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| !path.exists() || is_plain_file(path));
    let mut staged = Vec::new();
    for &(path, bytes) in plain {
        staged.push(Staged::new(path, |out| out.write_all(bytes)).map_err(|it| named(path, it))?);
    }
    for &(path, bytes) in streams {
        write(path, bytes).map_err(|error| named(path, error))?;
    }
    staged.into_iter().try_for_each(Staged::commit)
}

/// Whether `path` leads to a file that can be replaced, and not to a stream or a device.
pub fn is_plain_file(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_file() && descriptor(path.as_ref()).is_none()
}

/// New content, safely on disk beside the file that it will replace.
pub(crate) struct Staged {
    temporary: NamedTempFile,
    target: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(Error::io(error)),
        };
        // Renaming over a link would cut it. A ring of links has failed above.
        Self::beside(links(path).last().unwrap_or_default(), old, fill).map_err(Error::io)
    }

    fn beside(
        target: PathBuf,
        old: Option<Metadata>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut temporary = tempfile::Builder::new()
            .prefix(".isakit-")
            .make_in(folder_of(&target), |path| File::create_new(path))?;
        let inherit = |file: &File| old.as_ref().map_or(Ok(()), |old| inherit(file, old));
        // First so that no one else can read a private file, and again since writing clears set-id bits.
        inherit(temporary.as_file())?;
        fill(temporary.as_file_mut())?;
        inherit(temporary.as_file())?;
        temporary.as_file().sync_all()?;
        Ok(Self { temporary, target })
    }

    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.target).map_err(|failure| Error::io(failure.error))?;
        // This makes the rename itself survive a power cut, where the system can open a folder.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let table = fs::canonicalize("/dev/fd").ok()?;
    links(path).find_map(|step| {
        let number = step.file_name()?.to_str()?.parse().ok()?;
        (step.parent()?.canonicalize().ok()? == table).then_some(number)
    })
}

/// `path`, and each path that its links lead to. The last one need not exist.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(1 + MOST_LINKS)
}

fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but a member of its group may keep that.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())
}
