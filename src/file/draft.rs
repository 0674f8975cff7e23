//! Several edits of one file, saved together.

use std::path::Path;

use super::save::save_with_headers;
use super::{Edited, File, Gate, HeaderUpdate, Inventory, OpenOptions};
use crate::fs::{self, Lock};
use crate::{Blob, Error, Result};

/// A file in memory that takes any number of edits, and is saved later.
///
/// It holds no lock while it waits. Instead, it refuses to save over a file that has changed.
///
/// ```
/// use isakit::file::{Draft, OpenOptions};
/// use isakit::visa::Object;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("kernels.c");
/// # std::fs::copy("corpora/sources/plain.c", &path)?;
/// let mut draft = Draft::open(&path, &OpenOptions::new())?;
/// for (old, new) in [("fill", "flood"), ("flood", "deluge")] {
///     let entry = draft.file().find("blur")?;
///     let mut object: Object = entry.parse()?;
///     object.rename_kernel(old, new)?;
///     draft.apply(draft.file().update(entry, object, None)?)?;
/// }
/// draft.save()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Draft {
    file: File,
    /// The bytes that were last read from the disk, or written to it.
    saved: Blob,
    headers: Vec<HeaderUpdate>,
}

impl Draft {
    /// Reads the whole file at `path`.
    pub fn open(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self> {
        Self::new(fs::read(&path)?, Some(path.as_ref()), options)
    }

    /// A draft of `bytes`, which has no file to be saved in.
    pub fn parse(bytes: impl Into<Blob>, options: &OpenOptions) -> Result<Self> {
        Self::new(bytes.into(), None, options)
    }

    fn new(bytes: Blob, path: Option<&Path>, options: &OpenOptions) -> Result<Self> {
        let file = options.read(Box::new(bytes.clone()), path.map(Path::to_owned))?;
        Ok(Self { file, saved: bytes, headers: Vec::new() })
    }

    /// The file with every edit so far.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The headers that must change with the file, and are not saved yet.
    pub fn headers(&self) -> &[HeaderUpdate] {
        &self.headers
    }

    /// Takes in an edit of the present [`file`](Self::file). Entries from before keep their old
    /// content, and cannot be edited again.
    pub fn apply(&mut self, edited: Edited) -> Result<()> {
        let origin = &self.file.origin;
        if !std::sync::Arc::ptr_eq(origin, edited.old().origin()) {
            return Err(Error::refused("the edit is of another file, or of an earlier draft"));
        }
        let mut headers = self.headers.clone();
        for update in edited.headers {
            update.merge_into(&mut headers);
        }
        let mut options = origin.options.clone();
        options.unsaved_headers.clone_from(&headers);
        self.file = options.read(Box::new(Blob::from(edited.bytes)), origin.path.clone())?;
        self.headers = headers;
        Ok(())
    }

    /// Replaces the file that was opened and its headers, as [`Edited::save_in_place`] does. It
    /// waits for the file's [`Lock`], and writes nothing if the file has changed since it was read.
    pub fn save(&mut self) -> Result<()> {
        self.save_with(|_| {})
    }

    /// As [`save`](Self::save), and calls `on_wait` before it waits for a lock.
    pub fn save_with(&mut self, mut on_wait: impl FnMut(&Path)) -> Result<()> {
        let path = self.file.origin.plain_path()?;
        let _lock = Lock::acquire_with(path, &mut on_wait)?;
        if fs::read(path)? != self.saved {
            return Err(Error::refused(
                "it has changed since it was read, so nothing was written; open it again",
            ));
        }
        let bytes = self.file.origin.view().read()?;
        save_with_headers(path, |out| out.write_all(&bytes), &self.headers, on_wait)?;
        self.saved = bytes;
        self.headers.clear();
        Ok(())
    }

    /// Writes the file to another `path`, and returns what was overruled. `gate` refuses a copy that
    /// needs a header to change, or destroys hand-written code. It calls `on_wait` before it waits
    /// for the lock.
    pub fn save_copy(
        &self,
        path: &Path,
        gate: &Gate,
        on_wait: impl FnOnce(&Path),
    ) -> Result<Vec<String>> {
        let _lock = Lock::acquire_with(path, on_wait)?;
        let replaced = Inventory::at(path).filter(Inventory::has_hand_written_code);
        let overruled = gate.allow_copy(&self.file, &self.headers, replaced.as_ref())?;
        fs::write(path, &self.file.to_bytes()?)?;
        Ok(overruled)
    }
}
