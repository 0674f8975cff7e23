//! Putting an object back into its host.

use std::ops::Range;

use super::{Embedded, Host, Place, Replaced};
use crate::text::counted;
use crate::visa::Object;
use crate::{Error, Result};

pub(super) fn replace(
    host: &Host,
    old: &Embedded,
    bytes: &[u8],
    capacity: Option<usize>,
) -> Result<Replaced> {
    let object = Object::parse(bytes)?;
    if capacity.is_some() && !matches!(old.place, Place::Binary { .. }) {
        return Err(Error::refused(
            "a capacity is only for an object in a binary; here an object may have any size",
        ));
    }
    // Padding belongs to the host.
    let (own, trailer) = bytes.split_at(bytes.len() - object.trailer.len());
    let mut replaced = match &old.place {
        Place::Whole => return Ok(Replaced { bytes: bytes.to_vec(), notes: Vec::new() }),
        Place::Array(source, index) => {
            let edit = source.1.replace(&source.0, *index, old.bytes.len(), own)?;
            Replaced { bytes: edit.text, notes: edit.notes }
        }
        Place::Binary { room } => in_binary(host, old, &object, own, *room, capacity)?,
    };
    if trailer.iter().any(|&byte| byte != 0) {
        replaced.notes.push(format!(
            "left out {} after the end of the object",
            counted(trailer.len(), "byte")
        ));
    }
    Ok(replaced)
}

/// The length that a driver passes to its loader lives elsewhere in the library, so nothing may move.
fn in_binary(
    host: &Host,
    old: &Embedded,
    object: &Object,
    new: &[u8],
    symbol_size: Option<usize>,
    capacity: Option<usize>,
) -> Result<Replaced> {
    if old.fault.is_some() && symbol_size.is_none() {
        return Err(Error::refused(
            "the old object is damaged and has no symbol, so its room is unknown",
        ));
    }
    if !(2..=4).contains(&object.version.major)
        || (object.kernels.is_empty() && object.functions.is_empty())
    {
        return Err(Error::refused(
            "the object could not be found again: it needs a kernel or a function, and a major version up to 4",
        ));
    }
    let Range { start, end } = old.span;
    let room = match (capacity, symbol_size) {
        (Some(capacity), Some(size)) if capacity > size => {
            return Err(Error::refused(format_args!(
                "the capacity is {capacity}, but the symbol has {}",
                counted(size, "byte")
            )));
        }
        (Some(room), _) | (None, Some(room)) => room,
        (None, None) => end - start,
    };
    if room > host.bytes.len() - start {
        return Err(Error::refused(format_args!(
            "a room of {} passes the end of the file",
            counted(room, "byte")
        )));
    }
    if new.len() > room {
        return Err(too_large(object, new.len(), room));
    }
    let taken_over = host.bytes.get(end..start + new.len()).unwrap_or_default();
    if let Some(used) =
        taken_over.iter().position(|&byte| byte != 0).filter(|_| symbol_size.is_none())
    {
        let free = end - start + used;
        return Err(Error::refused(format_args!(
            "the capacity is {room}, but other data starts after {}",
            counted(free, "byte")
        )));
    }

    let mut bytes = host.bytes.to_vec();
    bytes[start..end].fill(0);
    bytes[start..][..new.len()].copy_from_slice(new);
    let forgets_room = symbol_size.is_none() && new.len() < room;
    let note = || {
        format!("no symbol records this object's room; to let it grow back, pass --capacity {room}")
    };
    Ok(Replaced { bytes, notes: Vec::from_iter(forgets_room.then(note)) })
}

fn too_large(object: &Object, size: usize, room: usize) -> Error {
    let saving = |strip: fn(&mut Object) -> usize| {
        let mut stripped = object.clone();
        strip(&mut stripped);
        stripped
            .to_bytes()
            .map_or(0, |bytes| (size + object.trailer.len()).saturating_sub(bytes.len()))
    };
    Error::does_not_fit(format_args!(
        "the object is {} over: it has {size} and the room is {room}; `strip --paths` would save {} and `strip --instructions` {}",
        counted(size - room, "byte"),
        saving(Object::strip_paths),
        saving(Object::strip_instructions),
    ))
}
