//! Putting an edit on disk, with the headers that change with it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Edited;
use super::merge::merge_lengths;
use crate::fs::{self, Batch, HeldSignals, Lock};
use crate::{Blob, Error, Result};

/// New text for a header that an edited source includes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeaderUpdate {
    /// Where the header is.
    pub path: PathBuf,
    /// Its whole new text.
    pub bytes: Vec<u8>,
    /// Each changed line, such as `line 3: changed the length of ramp from 142 to 156`.
    pub notes: Vec<String>,
    pub(super) old: Blob,
}

impl Edited {
    /// Replaces the file that was opened and its [headers](Self::headers), all or none, as a
    /// [`Batch`] does. Lengths that edits of other sources have changed in a header are kept.
    ///
    /// To keep another edit from being lost, hold a [`Lock`] from before the file is opened.
    pub fn save_in_place(&self) -> Result<()> {
        self.save_in_place_with(|_| {})
    }

    /// As [`save_in_place`](Self::save_in_place), and calls `on_wait` before it waits for a header.
    pub fn save_in_place_with(&self, on_wait: impl FnOnce(&Path)) -> Result<()> {
        let path = self.old().origin().plain_path()?;
        save_with_headers(path, |out| self.bytes.write_to(out), &self.headers, on_wait)
    }
}

/// The caller holds the lock of `path`.
pub(super) fn save_with_headers(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    headers: &[HeaderUpdate],
    on_wait: impl FnOnce(&Path),
) -> Result<()> {
    let headers = distinct(headers)?;
    let paths: Vec<&Path> = headers.iter().map(|header| header.path.as_path()).collect();
    let _old_locks = Lock::acquire_all(&paths, on_wait)?;
    // From here on, so that a signal leaves no temporary file either.
    let _signals = HeldSignals::new();
    let mut batch = Batch::new();
    batch.add_with(path, fill)?;
    if headers.is_empty() {
        return batch.commit();
    }
    for header in headers {
        header.add_to(&mut batch).map_err(|error| fs::about(&header.path, error))?;
    }
    let _new_locks = batch.lock()?;
    batch.commit()
}

/// Each header once, although a source may include it by several paths.
fn distinct(headers: &[HeaderUpdate]) -> Result<Vec<&HeaderUpdate>> {
    let mut seen = HashMap::new();
    let mut distinct = Vec::new();
    for header in headers {
        let place = header.path.canonicalize();
        let place = place.map_err(|error| fs::about(&header.path, Error::io(error)))?;
        match seen.insert(place, &header.bytes) {
            None => distinct.push(header),
            Some(bytes) if *bytes == header.bytes => {}
            Some(_) => {
                let message = "it is included twice, and would need two different changes";
                return Err(fs::about(&header.path, Error::refused(message)));
            }
        }
    }
    Ok(distinct)
}

impl HeaderUpdate {
    /// Adds it to `updates`, where it follows an earlier one of the same file.
    pub(super) fn merge_into(self, updates: &mut Vec<Self>) {
        match updates.iter_mut().find(|earlier| earlier.path == self.path) {
            Some(earlier) => {
                earlier.bytes = self.bytes;
                earlier.notes.extend(self.notes);
            }
            None => updates.push(self),
        }
    }

    fn add_to(&self, batch: &mut Batch) -> Result<()> {
        let present = fs::read(&self.path)?;
        if present == self.old {
            return batch.add(&self.path, &self.bytes);
        }
        match merge_lengths(&self.old, &self.bytes, &present) {
            Some(merged) => batch.add(&self.path, &merged),
            None => Err(Error::refused("it has changed since it was read, so nothing was written")),
        }
    }
}
