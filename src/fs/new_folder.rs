//! A folder that is filled under a temporary name, and then renamed as a whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::staged::{PREFIX, close, folder_of};

#[derive(Debug)]
pub(super) struct NewFolder {
    temporary: TempDir,
    pub target: PathBuf,
    names: Vec<PathBuf>,
}

impl NewFolder {
    /// `None` if something is at `target` already, or no folder can be made beside it.
    pub fn if_missing(target: &Path) -> Option<Self> {
        if target.file_name().is_none() || target.symlink_metadata().is_ok() {
            return None;
        }
        let parent = folder_of(target);
        fs::create_dir_all(parent).ok()?;
        let temporary = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent).ok()?;
        Some(Self { temporary, target: target.to_owned(), names: Vec::new() })
    }

    /// The name of `path`, if it is a file directly in this folder.
    pub fn name_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.file_name().filter(|_| path.parent() == Some(&self.target)).map(Path::new)
    }

    pub fn add(&mut self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = self.temporary.path().join(name);
        let mut file = File::create(&path)?;
        if let Err(error) = file.write_all(bytes).and_then(|()| close(file)) {
            let _ = fs::remove_file(path);
            return Err(error);
        }
        self.names.push(name.to_owned());
        Ok(())
    }

    /// Fails if another process has made and filled the folder in the meantime.
    pub fn rename(&mut self) -> io::Result<()> {
        fs::rename(self.temporary.path(), &self.target)?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }

    /// Where each file is, and where it belongs.
    pub fn files(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        self.names.iter().map(|name| (self.temporary.path().join(name), self.target.join(name)))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use crate::fs::Batch;

    fn batch_of_one(folder: &Path) -> Batch {
        let mut batch = Batch::for_folder(folder).unwrap();
        batch.add_without_following(folder.join("ours"), b"1").unwrap();
        batch
    }

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().display().to_string()));
        names.sort();
        names
    }

    #[test]
    fn a_new_folder_appears_whole_or_not_at_all() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("new");
        drop(batch_of_one(&folder));
        assert_eq!(names(parent.path()), [""; 0]);

        let batch = batch_of_one(&folder);
        assert!(!folder.exists());
        batch.commit().unwrap();
        assert_eq!(names(parent.path()), ["new"]);
        assert_eq!(fs::read(folder.join("ours")).unwrap(), b"1");
    }

    #[test]
    fn a_folder_that_was_made_in_the_meantime_gets_the_files() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("new");
        let batch = batch_of_one(&folder);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("theirs"), b"2").unwrap();
        batch.commit().unwrap();
        assert_eq!(names(parent.path()), ["new"]);
        assert_eq!(names(&folder), ["ours", "theirs"]);
    }
}
