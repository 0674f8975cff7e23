//! Replacing a file so that it is always whole: the old content or the new.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes the new content.
pub type Fill<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// Writes to whatever `path` leads to. A file keeps its permissions and, if it can, its owner.
pub fn write(path: &Path, fill: Fill) -> io::Result<()> {
    // Whoever opened the file may have written to it, and may write more through the same position.
    match descriptor(path) {
        Some(1) => return fill(&mut io::stdout()).and_then(|()| io::stdout().flush()),
        Some(2) => return fill(&mut io::stderr()),
        Some(_) => return fill(&mut File::options().append(true).open(path)?),
        None => {}
    }
    let old = match fs::metadata(path) {
        Ok(old) => Some(old),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // A device or a pipe has no content to lose, and must not be replaced by a file.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&mut File::options().write(true).open(path)?);
    }
    // Renaming over a link would cut it. A ring of links has failed above.
    replace(&links(path).last().unwrap_or_default(), fill, old.as_ref())
}

/// Writes a temporary file beside the target, and renames it once it is safely on disk.
pub fn replace(target: &Path, fill: Fill, old: Option<&Metadata>) -> io::Result<()> {
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut temporary = tempfile::Builder::new()
        .prefix(".isakit-")
        .make_in(folder, |path| File::create_new(path))?;
    let inherit = |file: &File| old.map_or(Ok(()), |old| inherit(file, old));
    // Before, so that no one else can read a private file; after, since writing clears set-id bits.
    inherit(temporary.as_file())?;
    fill(temporary.as_file_mut())?;
    inherit(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(target)?;
    // Makes the rename itself survive a power cut, where the system can open a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
pub fn descriptor(path: &Path) -> Option<u32> {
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
