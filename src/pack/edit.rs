//! Selecting, reading and replacing one member.

use super::content::Content;
use super::{Names, Pack, Table, ensure_addressable};
use crate::text::{counted, listed};
use crate::{Blob, Error, Name, Result, parse_integer, printable};

/// The size of a native instruction that is not compacted.
const INSTRUCTION: usize = 16;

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
            Content::Table(_) if index.is_none() => {
                "a table; pick one of its kernels as SLOT.INDEX"
            }
            Content::Link(_) => "a link file, not code",
            Content::Patch(_) => "patch information; its code is in the same slot of the code pack",
            _ => return self.member(selector),
        };
        Err(Error::refused(format!("{} is {what}", names.label(slot))))
    }

    /// Puts `bytes` in the place of a [member](Self::member), or into an empty slot. `patches` is
    /// the patch pack that describes this one, if there is one.
    ///
    /// Returns a line that says what was done, and one for each thing that must follow. It is
    /// refused if a position in the link file would lie outside the new member.
    pub fn replace(
        &mut self,
        selector: &str,
        bytes: impl Into<Blob>,
        patches: Option<&Self>,
    ) -> Result<Vec<String>> {
        let (names, mut bytes) = (self.names().into_owned(), bytes.into());
        let (slot, index) = self.select(selector, &names)?;
        let (old, label) = (&self.members[slot], names.label(slot));
        let notes = if let Some(index) = index {
            let mut table = self.table(slot, &names)?;
            let notes = table.replace_noting(index, &bytes, &format!(" of {label}"))?;
            bytes = table.to_bytes()?.into();
            notes
        } else {
            let done = format!("replaced {label}, {} -> {} bytes", old.len(), bytes.len());
            let mut notes = vec![done];
            if *old != bytes {
                notes.extend(self.link_notes(slot, &bytes, &label)?);
                notes.extend(self.patch_note(slot, &bytes, &label, patches));
            }
            notes
        };
        if *old != bytes {
            ensure_addressable((self.payload_size() - old.len()) as u64 + bytes.len() as u64)?;
            (self.members[slot], self.padding) = (bytes, Blob::default());
        }
        Ok(notes)
    }

    fn select(&self, selector: &str, names: &Names) -> Result<(usize, Option<usize>)> {
        let selector = selector.trim();
        let split =
            selector.rsplit_once('.').and_then(|(it, index)| Some((it, parse_integer(index)?)));
        let (member, index) = split.map_or((selector, None), |(it, index)| (it, Some(index)));
        let slot = parse_integer(member).map_or_else(|| slot_called(member, names), Ok)?;
        if slot >= self.members.len() {
            let slots = counted(self.members.len(), "slot");
            return Err(Error::not_found(format!("there is no slot {slot}: the pack has {slots}")));
        }
        Ok((slot, index))
    }

    fn table(&self, slot: usize, names: &Names) -> Result<Table> {
        match self.content(slot) {
            Content::Table(table) => Ok(table),
            Content::Damaged(_, error) => Err(error.within_item(slot).within("members")),
            _ => Err(Error::not_found(format!("{} holds no kernel table", names.label(slot)))),
        }
    }

    fn link_notes(&self, slot: usize, new: &[u8], label: &str) -> Result<Option<String>> {
        let Some((link_slot, link)) = self.link_file().filter(|_| !self.is_patch_pack()) else {
            return Ok(None);
        };
        let old = &self.members[slot];
        let records = link.records.iter().filter(|record| usize::from(record.slot) == slot);
        let mut inside = records.clone().filter(|record| record.lies_within(old.len()));
        if let Some(record) = inside.find(|record| !record.lies_within(new.len())) {
            return Err(Error::refused(format!(
                "the link file says that {label} {record}, which is outside the new {}; first \
                 change the link file in slot {link_slot}, with `dump` and `build` or `pack replace`",
                counted(new.len(), "byte")
            )));
        }
        // A label at the very start stays there, whatever the code is.
        let moved = records.filter(|record| !(record.is_export() && record.position() == 0));
        let moved = Vec::from_iter(moved.filter(|record| !stays(old, new, record.position())));
        Ok((!moved.is_empty()).then(|| {
            let more = if moved.len() > 5 { ", ..." } else { "" };
            format!(
                "the link file in slot {link_slot} must follow if these instructions moved: {label} {}{more}",
                listed(moved.iter().take(5))
            )
        }))
    }

    fn patch_note(
        &self,
        slot: usize,
        new: &[u8],
        label: &str,
        patches: Option<&Self>,
    ) -> Option<String> {
        if self.is_patch_pack() {
            return Some(format!("{label} of the code pack must be the code that this describes"));
        }
        let Some(patches) = patches else {
            let (link_slot, _) = self.link_file()?;
            let note = format!("if a patch pack describes this pack, its slot {slot} must follow");
            return (link_slot != slot).then_some(note);
        };
        let Some(info) = patches.patch_info(slot) else {
            let is_copied = patches.members.get(slot).is_some_and(|it| !it.is_empty());
            return is_copied.then(|| format!("slot {slot} of the patch pack must follow"));
        };
        let outside = info.positions().filter(|&position| position > new.len()).count();
        let reason = match outside {
            0 => "it records the positions and registers of the old code".to_owned(),
            _ => format!("the new code ends before {outside} of its positions"),
        };
        Some(format!("{label} of the patch pack must follow: {reason}"))
    }
}

/// Whether the instruction at `position` is the same, with no sign that code before it moved.
fn stays(old: &[u8], new: &[u8], position: usize) -> bool {
    let start = if old.len() == new.len() { position } else { 0 };
    let span = start..position + INSTRUCTION;
    old.get(span.clone()).is_some_and(|old| Some(old) == new.get(span))
}

fn slot_called(name: &str, names: &Names) -> Result<usize> {
    let has_prefix = |length: &usize| {
        name.get(..*length).is_some_and(|start| start.eq_ignore_ascii_case(&names.prefix))
    };
    let bare = &name.as_bytes()[Some(names.prefix.len()).filter(has_prefix).unwrap_or(0)..];
    let slots = |matches: &dyn Fn(&Name) -> bool| {
        Vec::from_iter(names.iter().filter(|(_, name)| matches(name)).map(|(slot, _)| slot))
    };
    let mut found = slots(&|name| **name == *bare);
    if found.is_empty() {
        found = slots(&|name| name.eq_ignore_ascii_case(bare));
    }
    let name = printable(name);
    match found[..] {
        [slot] => Ok(slot),
        [first, second, ..] => Err(Error::refused(format!(
            "`{name}` fits slot {first} and slot {second}; pick one by its number"
        ))),
        [] if names.iter().next().is_none() => Err(Error::not_found(format!(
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
        let (old, owners) = (self.span(index)?.len(), self.owners());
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
