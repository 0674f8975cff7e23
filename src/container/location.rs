//! Where some bytes lie, through any number of containers.

use std::ops::Range;
use std::sync::Arc;

use super::binary::{Room, grow_member};
use super::bundle::Compressed;
use super::c_source::{HeaderEdit, Lengths, Source};
use super::{EditedBytes, View};
use crate::{Error, Result};

/// Where some bytes lie in the container that directly holds them.
#[derive(Clone)]
pub(crate) enum Slot {
    /// The first `size` bytes of an array of a C source. The rest is padding.
    Array { source: Arc<Source>, index: usize, size: usize },
    /// A range of a binary.
    Span { span: Range<usize>, room: Room },
    /// What a compressed bundle unpacks to.
    Compressed(Arc<Compressed>),
}

/// The slots from the file inwards. With none, it is the whole file.
#[derive(Clone, Default)]
pub(crate) struct Location(Vec<Slot>);

/// A file with new bytes in one location.
#[derive(Default)]
pub(crate) struct Rewritten {
    pub bytes: EditedBytes,
    pub notes: Vec<String>,
    /// The sizes and lengths that could not follow the edit, each with its line.
    pub stale: Vec<String>,
    pub headers: Vec<HeaderEdit>,
}

impl Location {
    pub fn slots(&self) -> &[Slot] {
        &self.0
    }

    /// A slot inside this location.
    pub fn join(&self, slot: Slot) -> Self {
        Self(self.0.iter().cloned().chain([slot]).collect())
    }

    /// The range of the file that stands for these bytes. For bytes that are compressed or written
    /// as C, it is the range of the whole bundle or array.
    pub fn span_in(&self, file_size: usize) -> Range<usize> {
        let mut outer = 0..file_size;
        for slot in &self.0 {
            let shifted = |span: &Range<usize>| outer.start + span.start..outer.start + span.end;
            match slot {
                Slot::Array { source, index, .. } => return source.arrays[*index].span.clone(),
                Slot::Span { span, .. } => outer = shifted(span),
                Slot::Compressed(bundle) => return shifted(&bundle.span),
            }
        }
        outer
    }

    /// Lends a view of the bytes at this location in `file`.
    pub fn read<T>(&self, file: View<'_>, visit: impl FnOnce(View<'_>) -> Result<T>) -> Result<T> {
        read(&self.0, file, visit)
    }

    /// The whole of `file`, with `new` at this location.
    ///
    /// `capacity` is the room of the innermost slot. `lengths` gives the declarations of a source.
    pub fn write<'a>(
        &self,
        file: View<'_>,
        new: Vec<u8>,
        capacity: Option<usize>,
        lengths: impl Fn(&Arc<Source>) -> &'a Lengths,
    ) -> Result<Rewritten> {
        if capacity.is_some() && !matches!(self.0.last(), Some(Slot::Span { .. })) {
            return Err(Error::refused(
                "a capacity is only for an object in a binary; here an object may have any size",
            ));
        }
        let mut capacity = capacity;
        let mut result = Rewritten { bytes: EditedBytes::whole(new), ..Rewritten::default() };
        for (depth, slot) in self.0.iter().enumerate().rev() {
            let outer = || read(&self.0[..depth], file, |view| Ok(view.read()?.into_vec()));
            let new = Vec::from(result.bytes);
            let capacity = capacity.take();
            result.bytes = match slot {
                Slot::Array { source, index, size } => {
                    let edit = lengths(source).replace(*index, *size, &new)?;
                    result.notes.extend(edit.notes);
                    result.stale = edit.stale;
                    result.headers = edit.headers;
                    EditedBytes::source(source.clone(), new, edit.text)
                }
                Slot::Span { span, room } => {
                    let mut binary = outer()?;
                    let mut room = *room;
                    if matches!(room, Room::Symbol(size) if size < new.len() && capacity.is_none())
                    {
                        room = grow_member(&mut binary, span.start, new.len())
                            .map_or(room, Room::Symbol);
                    }
                    result.notes.extend(room.write(&mut binary, span.clone(), &new, capacity)?);
                    EditedBytes::whole(binary)
                }
                Slot::Compressed(bundle) => EditedBytes::whole(bundle.repack(outer()?, &new)?),
            };
        }
        Ok(result)
    }
}

fn read<T>(
    slots: &[Slot],
    outer: View<'_>,
    visit: impl FnOnce(View<'_>) -> Result<T>,
) -> Result<T> {
    match slots {
        [] => visit(outer),
        [Slot::Array { source, index, size }, inner @ ..] => {
            read(inner, View::of(&source.arrays[*index].bytes).slice(0..*size), visit)
        }
        [Slot::Span { span, .. }, inner @ ..] => read(inner, outer.slice(span.clone()), visit),
        [Slot::Compressed(bundle), inner @ ..] => {
            read(inner, View::of(&bundle.unpack(outer)?), visit)
        }
    }
}
