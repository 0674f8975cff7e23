//! Selecting, reading and replacing one member.

use super::content::MemberKind;
use super::{LinkFile, Names, Pack, Table, ensure_addressable};
use crate::text::counted;
use crate::{Blob, Error, Result, parse_integer, printable};

impl Pack {
    /// The member that `selector` means: a slot, a name, or either with `.INDEX` for a kernel of the
    /// table in that slot. A name may have the header's prefix, and any letter case.
    pub fn member(&self, selector: &str) -> Result<Blob> {
        let names = self.names();
        match self.select(selector, &names)? {
            (slot, Some(index)) => self.table(slot, &names)?.kernel(index),
            (slot, None) if self.members[slot].is_empty() => {
                Err(Error::not_found(format!("{} is empty in this pack", names.label(slot))))
            }
            (slot, None) => Ok(self.members[slot].clone()),
        }
    }

    /// As [`member`](Self::member), but it is an error if the member is known not to be code.
    pub(crate) fn code(&self, selector: &str) -> Result<Blob> {
        let names = self.names();
        let (slot, index) = self.select(selector, &names)?;
        let what = match self.content(slot) {
            MemberKind::Table(_) if index.is_none() => {
                "a table; pick one of its kernels as SLOT.INDEX"
            }
            MemberKind::Link(_) => "a link file, not code",
            MemberKind::Patch(_) => {
                "patch information; its code is in the same slot of the code pack"
            }
            _ => return self.member(selector),
        };
        Err(Error::refused(format!("{} is {what}", names.label(slot))))
    }

    /// Puts `bytes` in the place of a [member](Self::member), or into an empty slot, and returns
    /// lines that say what was done. The link file follows only when the pack passes the gate.
    pub fn replace(&mut self, selector: &str, bytes: impl Into<Blob>) -> Result<Vec<String>> {
        let bytes = bytes.into();
        let names = self.names().into_owned();
        let (slot, index) = self.select(selector, &names)?;
        let label = names.label(slot);
        let Some(index) = index else {
            let note =
                format!("replaced {label}, {} -> {} bytes", self.members[slot].len(), bytes.len());
            self.set_member(slot, bytes)?;
            return Ok(vec![note]);
        };
        let mut table = self.table(slot, &names)?;
        let notes = table.replace_noting(index, &bytes, &format!(" of {label}"))?;
        self.set_member(slot, table.to_bytes()?.into())?;
        Ok(notes)
    }

    /// Returns whether that changed it.
    pub(crate) fn set_member(&mut self, slot: usize, bytes: Blob) -> Result<bool> {
        let old = &self.members[slot];
        if *old == bytes {
            return Ok(false);
        }
        ensure_addressable((self.payload_size() - old.len()) as u64 + bytes.len() as u64)?;
        self.members[slot] = bytes;
        self.padding = Blob::default();
        Ok(true)
    }

    /// The same for the link file, and for the copy of it that `patches` may have.
    pub(crate) fn set_link_file(
        &mut self,
        slot: usize,
        link: &LinkFile,
        patches: Option<&mut Self>,
    ) -> Result<bool> {
        let bytes = Blob::from(link.to_bytes());
        if let Some(patches) = patches
            && patches.members.get(slot) == self.members.get(slot)
        {
            patches.set_member(slot, bytes.clone())?;
        }
        self.set_member(slot, bytes)
    }

    /// The slot, and the index in its table.
    pub(crate) fn select(&self, selector: &str, names: &Names) -> Result<(usize, Option<usize>)> {
        let (member, index) = split_index(selector.trim());
        let slot = match parse_integer(member) {
            Some(slot) => slot,
            None => slot_called(member, names)?,
        };
        if slot >= self.members.len() {
            let slots = counted(self.members.len(), "slot");
            return Err(Error::not_found(format!("there is no slot {slot}: the pack has {slots}")));
        }
        Ok((slot, index))
    }

    pub(crate) fn table(&self, slot: usize, names: &Names) -> Result<Table> {
        match self.content(slot) {
            MemberKind::Table(table) => Ok(table),
            MemberKind::Damaged(_, error) => Err(error.within_item(slot).within("members")),
            _ => Err(Error::not_found(format!("{} holds no kernel table", names.label(slot)))),
        }
    }
}

/// The two parts of `MEMBER.INDEX`.
fn split_index(selector: &str) -> (&str, Option<usize>) {
    if let Some((member, index)) = selector.rsplit_once('.')
        && let Some(index) = parse_integer(index)
    {
        return (member, Some(index));
    }
    (selector, None)
}

fn slot_called(name: &str, names: &Names) -> Result<usize> {
    let bare = match name.split_at_checked(names.prefix.len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case(&names.prefix) => rest.as_bytes(),
        _ => name.as_bytes(),
    };
    let name = printable(name);
    match names.slots_called(bare)[..] {
        [slot] => Ok(slot),
        [first, second, ..] => Err(Error::refused(format!(
            "`{name}` fits slot {first} and slot {second}; pick one by its number"
        ))),
        [] if names.is_empty() => Err(Error::not_found(format!(
            "`{name}` is not a slot number, and the members have no names"
        ))
        .needing(crate::Choice::Names)),
        [] => {
            let nearest = crate::text::suggestion(bare, names.iter().map(|(_, it)| it.as_bytes()));
            Err(Error::not_found(format!("no member is called `{name}`{nearest}")))
        }
    }
}

impl Table {
    pub(crate) fn kernel(&self, index: usize) -> Result<Blob> {
        self.span(index).map(|span| self.at(span))
    }

    /// As [`replace`](Self::replace), with lines that say what was done to the kernel of `place`.
    pub(crate) fn replace_noting(
        &mut self,
        index: usize,
        code: &[u8],
        place: &str,
    ) -> Result<Vec<String>> {
        let old = self.span(index)?.len();
        let owners = self.owners();
        self.replace(index, code)?;
        let new = self.span(index)?.len();
        let padded = if new == code.len() { "" } else { " with its padding" };
        let mut notes =
            vec![format!("replaced kernel {index}{place}, {old} -> {new} bytes{padded}")];
        let others = owners.iter().filter(|&&owner| owner == owners[index]).count() - 1;
        if others > 0 {
            notes.push(format!("that is also the kernel of {}", counted(others, "other entry")));
        }
        Ok(notes)
    }
}
