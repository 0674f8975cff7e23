//! The one way in which an entry of any format is changed: serialise, check, put back, save.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::formats::Start;
use super::{Document, Entry, File, HeaderUpdate};
use crate::container::binary::Room;
use crate::container::{EditedBytes, Rewritten, Slot};
use crate::text::counted;
use crate::{Blob, Change, Error, ErrorKind, Finding, Result};

/// A file with one entry changed. Nothing is on disk until it is saved.
#[derive(Debug)]
#[non_exhaustive]
#[must_use = "the file is not changed until the edit is saved"]
pub struct Edited {
    /// The whole new file.
    pub bytes: EditedBytes,
    /// What a person should know, such as a size constant that changed with its array.
    pub notes: Vec<String>,
    /// The headers beside a source that repeat the length of its array, and must change with it.
    pub headers: Vec<HeaderUpdate>,
    old: Entry,
    new: Document,
}

impl File {
    /// The file with `document` in the place of `entry`. See [`replace`](Self::replace).
    pub fn update(
        &self,
        entry: &Entry,
        document: impl Into<Document>,
        capacity: Option<usize>,
    ) -> Result<Edited> {
        let document = document.into();
        if document.format() != entry.format() {
            return Err(document.is_not(entry.format()));
        }
        self.put(entry, document.to_bytes()?.into(), document, capacity)
    }

    /// The file with `bytes`, an object of the same format, in the place of `entry`. An unchanged
    /// object changes no byte.
    ///
    /// A source keeps its style, and the array's lengths and size constant follow. In a binary the
    /// object must fit its room: the size of its symbol, or else of the old object. `capacity` gives
    /// the room where no symbol does, and is refused if that room is not empty.
    pub fn replace(
        &self,
        entry: &Entry,
        bytes: impl Into<Blob>,
        capacity: Option<usize>,
    ) -> Result<Edited> {
        let bytes = bytes.into();
        let document = entry.format().handler().parse(bytes.clone(), &entry.context())?;
        self.put(entry, bytes, document, capacity)
    }

    fn put(
        &self,
        old: &Entry,
        bytes: Blob,
        new: Document,
        capacity: Option<usize>,
    ) -> Result<Edited> {
        if !Arc::ptr_eq(&self.origin, old.origin()) {
            return Err(Error::not_found("the object to replace is not in this file"));
        }
        let size = own_size(old, &bytes)?;
        let (object, trailer) = bytes.split_at(size);
        let left_out = trailer.iter().any(|&byte| byte != 0).then_some(trailer.len());
        let is_unchanged = size == old.size() && old.with_view(|view| view.equals(object))?;
        let lengths = |source: &_| &self.origin.declarations(source).lengths;
        let written = if is_unchanged && capacity.is_none() && old.error().is_none() {
            // A bundle that is compressed again need not give the same bytes.
            self.origin.view().read().map(|file| Rewritten {
                bytes: EditedBytes::whole(file.into_vec()),
                ..<_>::default()
            })
        } else {
            let mut object = bytes.into_vec();
            object.truncate(size);
            old.location().write(self.origin.view(), object, capacity, lengths)
        };
        let Rewritten { bytes, mut notes, stale, headers } = written.map_err(|error| {
            let advice = || old.format().handler().how_to_shrink(&new);
            match (error.kind() == ErrorKind::DoesNotFit).then(advice).flatten() {
                Some(advice) => Error::does_not_fit(format!("{error}; {advice}")),
                None => error,
            }
        })?;
        notes.extend(stale);
        if let Some(size) = left_out {
            notes.push(format!("left out {} after the end of the object", counted(size, "byte")));
        }
        let included = self.origin.declarations.get().map_or(&[][..], |it| &it.headers);
        let headers = headers.into_iter().map(|edit| {
            let (path, header) = &included[edit.header];
            HeaderUpdate {
                path: path.clone(),
                bytes: edit.text,
                notes: edit.notes,
                old: header.text.clone(),
            }
        });
        Ok(Edited { bytes, notes, headers: headers.collect(), old: old.clone(), new })
    }
}

/// How many of `bytes` go into the container, which has its own padding.
fn own_size(old: &Entry, bytes: &Blob) -> Result<usize> {
    let start = match old.location().slots().last() {
        Some(Slot::Span { room: Room::Unrecorded, .. }) if old.error().is_some() => {
            let message = "the old object is damaged and has no symbol, so its room is unknown";
            return Err(Error::refused(message));
        }
        Some(Slot::Span { room: Room::Unrecorded | Room::Symbol(_), .. }) => Start::Searched,
        Some(Slot::Array { .. }) => Start::Known,
        _ => return Ok(bytes.len()),
    };
    match old.format().handler().stored_size(bytes, start) {
        Some(size) => size,
        None => Err(Error::refused("the new object would not be recognised in this file")),
    }
}

impl Edited {
    /// The entry as it was.
    pub fn old(&self) -> &Entry {
        &self.old
    }

    /// The document that takes its place.
    pub fn document(&self) -> &Document {
        &self.new
    }

    /// What the edit changed, as [`File::diff`] would say.
    pub fn changes(&self) -> Result<Vec<Change>> {
        match self.old.error() {
            Some(_) => {
                Ok(vec![Change::new("unreadable", "replaced an object that could not be read")])
            }
            None => self.old.document()?.diff(&self.new),
        }
    }

    /// The first finding of each rule that the new object breaks more often than the old one did.
    pub fn new_findings(&self) -> Vec<Finding> {
        let after = self.old.format().handler().check_replacement(&self.old, &self.new);
        if after.is_empty() {
            return after;
        }
        let before = self.old.document().map(|old| old.check()).unwrap_or_default();
        let mut surplus: HashMap<&str, isize> = HashMap::new();
        after.iter().for_each(|finding| *surplus.entry(finding.code).or_default() += 1);
        before.iter().for_each(|finding| *surplus.entry(finding.code).or_default() -= 1);
        // Do not warn about `stripped`: the user asked for it.
        surplus.retain(|&code, count| *count > 0 && code != "stripped");
        let known: HashSet<(&str, &str)> =
            before.iter().map(|finding| (finding.code, &*finding.path)).collect();
        let is_new = |finding: &Finding| {
            !known.contains(&(finding.code, &finding.path))
                && surplus.remove(finding.code).is_some()
        };
        after.into_iter().filter(is_new).collect()
    }
}
