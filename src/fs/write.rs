//! Replacing a file so that it is always whole: the old content or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::staged::links;
use super::{Batch, about};
use crate::{Error, Result};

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
        None => {
            let mut batch = Batch::new();
            batch.add_with(path, fill)?;
            return batch.commit();
        }
    };
    written.map_err(Error::io)
}

/// Writes files that belong together as one [`Batch`]. Devices and pipes are written first.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result<()> {
    let (plain, streams): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| !path.exists() || is_plain_file(path));
    let mut batch = Batch::new();
    for &(path, bytes) in plain {
        batch.add(path, bytes).map_err(|error| about(path, error))?;
    }
    for &(path, bytes) in streams {
        write(path, bytes).map_err(|error| about(path, error))?;
    }
    batch.commit()
}

/// Whether `path` leads to a file that can be replaced, and not to a stream or a device.
pub fn is_plain_file(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_file() && descriptor(path.as_ref()).is_none()
}

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let table = fs::canonicalize("/dev/fd").ok()?;
    links(path).find_map(|step| {
        let number = step.file_name()?.to_str()?.parse().ok()?;
        (step.parent()?.canonicalize().ok()? == table).then_some(number)
    })
}
