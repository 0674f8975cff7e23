//! Replacing bytes in a binary, where nothing may move: the length that a driver passes to its
//! loader lives elsewhere in the library.

use std::ops::Range;

use crate::text::counted;
use crate::{Error, Result};

/// How many bytes may take the place of the old ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Room {
    /// Up to the size of their symbol, or to other data in it.
    Symbol(usize),
    /// No symbol says. Up to the old size, or to a capacity that the user vouches for.
    Unrecorded,
    /// As `Unrecorded`, but only so many of the old bytes are surely the object's. The zeros after
    /// them may be another's, and must stay.
    Guessed(usize),
    /// Exactly as many, since a table records the size.
    Exact,
}

impl Room {
    fn is_unrecorded(self) -> bool {
        matches!(self, Self::Unrecorded | Self::Guessed(_))
    }

    /// Writes `new` over `old` in `binary`, and pads it with zeros. Returns a note for the user.
    pub fn write(
        self,
        binary: &mut [u8],
        old: Range<usize>,
        new: &[u8],
        capacity: Option<usize>,
    ) -> Result<Option<String>> {
        let room = self.size(old.len(), new.len(), capacity)?;
        if room > binary.len() - old.start {
            let room = counted(room, "byte");
            return Err(Error::refused(format_args!(
                "a room of {room} passes the end of the file"
            )));
        }
        if new.len() > room {
            return Err(Error::does_not_fit(format_args!(
                "the object is {} over: it has {} and the room is {room}",
                counted(new.len() - room, "byte"),
                new.len(),
            )));
        }
        let claimed = binary.get(old.end..old.start + new.len()).unwrap_or_default();
        if let Some(zeros) = claimed.iter().position(|&byte| byte != 0) {
            let free = counted(old.len() + zeros, "byte");
            if self.is_unrecorded() {
                return Err(Error::refused(format_args!(
                    "the capacity is {room}, but other data starts after {free}"
                )));
            }
            // A symbol may be a structure, of which the object is only the first member.
            if capacity.is_none() {
                return Err(Error::does_not_fit(format_args!(
                    "the object has {}, and other data of its symbol starts after {free}; a \
                     capacity of {room} writes over that",
                    counted(new.len(), "byte")
                )));
            }
        }
        if let (Self::Guessed(certain), None) = (self, capacity)
            && new.iter().skip(certain).any(|&byte| byte != 0)
        {
            return Err(Error::does_not_fit(format_args!(
                "nothing records where the object ends, and only its first {} are surely its own",
                counted(certain, "byte")
            )));
        }
        binary[old.clone()].fill(0);
        binary[old.start..][..new.len()].copy_from_slice(new);
        Ok((self.is_unrecorded() && new.len() < room).then(|| {
            format!(
                "no symbol records this object's room; to let it grow back, give a capacity of {room}"
            )
        }))
    }

    fn size(self, old_size: usize, new_size: usize, capacity: Option<usize>) -> Result<usize> {
        match (self, capacity) {
            (Self::Symbol(size), Some(capacity)) if capacity > size => Err(Error::refused(
                format!("the capacity is {capacity}, but the symbol has {}", counted(size, "byte")),
            )),
            (Self::Symbol(size), _) => Ok(capacity.unwrap_or(size)),
            (Self::Unrecorded | Self::Guessed(_), _) => Ok(capacity.unwrap_or(old_size)),
            (Self::Exact, _) => {
                crate::container::bundle::check_same_size(old_size, new_size).map(|()| old_size)
            }
        }
    }
}
