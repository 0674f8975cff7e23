//! The one way in which an entry of any format is changed: serialise, review, put back.

use std::sync::Arc;

use super::formats::Start;
use super::gate::{Followers, Review, brought_in};
use super::{Document, Entry, File, Gate, HeaderUpdate};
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
    /// The other files that must change with a source: headers that repeat the length of its array,
    /// files that it includes, and its patch pack.
    pub headers: Vec<HeaderUpdate>,
    /// A line for each GEN binary that was compiled again.
    pub compiled: Vec<String>,
    /// What the edit would have been refused for, had it not been forced.
    pub overruled: Vec<String>,
    old: Entry,
    new: Document,
    new_size: Option<usize>,
    new_findings: Vec<Finding>,
}

impl File {
    /// The file with `document` in the place of `entry`. See [`replace`](Self::replace).
    pub fn update(
        &self,
        entry: &Entry,
        document: impl Into<Document>,
        capacity: Option<usize>,
    ) -> Result<Edited> {
        Gate::new().capacity(capacity).update(self, entry, document.into())
    }

    /// The file with `bytes`, an object of the same format, in the place of `entry`. An unchanged
    /// object changes no byte, and an edit that would end in a broken file is refused: see [`Gate`].
    /// A raw kernel also takes a zebin, as [`Entry::with_compiled_code`] says.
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
        Gate::new().capacity(capacity).replace(self, entry, bytes)
    }

    pub(super) fn put(
        &self,
        old: &Entry,
        bytes: Blob,
        new: Document,
        followers: &Followers,
        gate: &Gate,
        mut review: Review,
    ) -> Result<Edited> {
        if !Arc::ptr_eq(&self.origin, old.origin()) {
            return Err(Error::not_found("the object to replace is not in this file"));
        }
        let mut written = Written::of(old, bytes, gate.capacity).map_err(|error| {
            let advice = || old.format().handler().how_to_shrink(&new);
            match (error.kind() == ErrorKind::DoesNotFit).then(advice).flatten() {
                Some(advice) => Error::does_not_fit(format!("{error}; {advice}")),
                None => error,
            }
        })?;
        written.follow(old, followers)?;
        let mut new_findings = Vec::new();
        if !followers.is_empty() {
            new_findings = brought_in(old, &written.reopen(old, old)?, &new);
        } else if written.new_size.is_some() {
            new_findings = brought_in(old, old, &new);
        }
        if written.new_size.is_some() || !followers.is_empty() {
            review.inspect(Some(old), &new, &new_findings);
        }
        let Written { bytes, notes, stale, headers, new_size } = written;
        stale.into_iter().for_each(|size| review.object(size));
        let notes = [std::mem::take(&mut review.notes), notes].concat();
        let compiled = std::mem::take(&mut review.compiled);
        let overruled = gate.decide(review)?;
        Ok(Edited {
            bytes,
            notes,
            headers,
            compiled,
            overruled,
            old: old.clone(),
            new,
            new_size,
            new_findings,
        })
    }
}

/// A file with new bytes for one entry, before the gate has decided.
pub(super) struct Written {
    pub bytes: EditedBytes,
    pub notes: Vec<String>,
    /// The sizes and lengths that could not follow.
    pub stale: Vec<String>,
    pub headers: Vec<HeaderUpdate>,
    /// The size of the new object, unless it is the same as the old one.
    new_size: Option<usize>,
}

impl Written {
    pub fn of(old: &Entry, bytes: Blob, capacity: Option<usize>) -> Result<Self> {
        let origin = old.origin();
        let size = own_size(old, &bytes)?;
        let (object, trailer) = bytes.split_at(size);
        let left_out = trailer.iter().any(|&byte| byte != 0).then_some(trailer.len());
        let is_unchanged = size == old.size() && old.with_view(|view| view.equals(object))?;
        let rewritten = if is_unchanged && capacity.is_none() && old.error().is_none() {
            // A bundle that is compressed again need not give the same bytes.
            let bytes = EditedBytes::whole(origin.view().read()?.into_vec());
            Rewritten { bytes, ..Rewritten::default() }
        } else {
            let mut object = bytes.into_vec();
            object.truncate(size);
            old.location().write(origin.view(), object, capacity, |it| origin.lengths(it))?
        };
        let Rewritten { bytes, mut notes, stale, headers } = rewritten;
        if let Some(size) = left_out {
            notes.push(format!("left out {} after the end of the object", counted(size, "byte")));
        }
        let headers = headers.into_iter().map(|edit| HeaderUpdate {
            path: edit.file.path,
            bytes: edit.text,
            notes: edit.notes,
            old: edit.file.text,
        });
        let new_size = Some(size).filter(|_| !is_unchanged);
        Ok(Self { bytes, notes, stale, headers: headers.collect(), new_size })
    }
}

/// How many of `bytes` go into the container, which has its own padding.
fn own_size(old: &Entry, bytes: &Blob) -> Result<usize> {
    let start = match old.location().slots().last() {
        Some(Slot::Span { room: Room::Unrecorded, .. }) if old.error().is_some() => {
            let message = "the old object is damaged and has no symbol, so its room is unknown";
            return Err(Error::refused(message));
        }
        Some(Slot::Span {
            room: Room::Unrecorded | Room::Guessed(_) | Room::Symbol(_), ..
        }) => Start::Searched,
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

    /// The size of the new object, unless it is the same as the old one.
    pub fn new_size(&self) -> Option<usize> {
        self.new_size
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
    /// Unless the edit was forced, these are only warnings.
    pub fn new_findings(&self) -> Vec<Finding> {
        self.new_findings.clone()
    }
}
