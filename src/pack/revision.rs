//! Copies or removes a member together with all that describes it.

use super::relink::Links;
use super::{LinkFile, MemberKind, Names, Pack, Record};
use crate::text::counted;
use crate::{Blob, Choice, Error, Result};

/// A code pack and, if it has one, its patch pack, which has as many slots.
pub(crate) struct Revision {
    pub code: Pack,
    pub patches: Option<Pack>,
}

impl Revision {
    /// Takes over the member of `other` that has the name of the one that `selector` means here.
    /// Returns its slot, and lines that say what was done.
    pub fn copy(&mut self, selector: &str, other: &Self) -> Result<(usize, Vec<String>)> {
        let names = self.names();
        let other_names = other.names();
        let (slot, index) = self.code.select(selector, &names)?;
        let name = names.label(slot);
        let other_slot = self.slot_in(other, slot, &names, &other_names)?;
        let member = other.code.members[other_slot].clone();
        if member.is_empty() {
            return Err(Error::not_found(format!("{name} is empty in the other pack")));
        }
        if let Some(index) = index {
            let kernel = other.code.member(&format!("{other_slot}.{index}"))?;
            return Ok((slot, self.code.replace(&format!("{slot}.{index}"), kernel)?));
        }
        if matches!(other.code.content(other_slot), MemberKind::Link(_)) {
            return Err(Error::refused(
                "a link file is about every member, and is not copied alone",
            ));
        }

        let old_size = self.code.members[slot].len();
        let mut notes = vec![format!("copied {name}, {old_size} -> {} bytes", member.len())];
        let theirs = other.links(&other_names);
        let records =
            self.links(&names).with_records_of(narrow(slot)?, &theirs, narrow(other_slot)?)?;
        let count = records.iter().filter(|record| usize::from(record.slot) == slot).count();
        if self.relink(records)? {
            notes.push(format!("{name} now has {}", counted(count, "link record")));
        }
        if self.copy_patch(slot, other, other_slot, &name)? {
            notes.push(format!("copied the patch information of {name}"));
        }
        self.code.set_member(slot, member)?;
        Ok((slot, notes))
    }

    /// Empties `slots`, and takes their link records and their patch information away.
    pub fn remove(&mut self, slots: &[usize]) -> Result<()> {
        // A patch pack's link file is a copy, about the members of its code pack.
        let linked = if self.code.is_patch_pack() { &[] } else { slots };
        let gone = linked.iter().map(|&slot| narrow(slot)).collect::<Result<_>>()?;
        let records = self.links(&self.names()).without(&gone)?;
        self.relink(records)?;
        for pack in [&mut self.code].into_iter().chain(&mut self.patches) {
            for &slot in slots {
                pack.set_member(slot, Blob::default())?;
            }
        }
        Ok(())
    }

    /// Those of the header, or else those that the patch information defines.
    pub fn names(&self) -> Names {
        match (&self.code.header, &self.patches) {
            (None, Some(patches)) => Names::of_symbols(patches),
            _ => self.code.names().into_owned(),
        }
    }

    fn slot_in(&self, other: &Self, slot: usize, names: &Names, theirs: &Names) -> Result<usize> {
        let has_same_slots = self.code.members.len() == other.code.members.len();
        match names.get(slot) {
            Some(_) if theirs.is_empty() => {
                Err(Error::refused("the other pack has no names").needing(Choice::OtherNames))
            }
            Some(name) => match other.code.select(&name.to_string(), theirs) {
                Ok((slot, _)) => Ok(slot),
                Err(error) => Err(error.within("the other pack")),
            },
            None if has_same_slots && names.is_empty() && theirs.is_empty() => Ok(slot),
            None => {
                let message = format!("slot {slot} has no name to find it by in the other pack");
                Err(Error::refused(message).needing(Choice::Names))
            }
        }
    }

    fn links<'a>(&self, names: &'a Names) -> Links<'a> {
        Links { records: self.records(), names }
    }

    /// Those of the link file.
    pub fn records(&self) -> Vec<Record> {
        self.code.link_file().map(|(_, link)| link.records).unwrap_or_default()
    }

    /// Gives the link file, and the patch pack's copy of it, these `records`. Says if they are new.
    fn relink(&mut self, records: Vec<Record>) -> Result<bool> {
        let Some((slot, old)) = self.code.link_file() else {
            if records.is_empty() {
                return Ok(false);
            }
            return Err(Error::refused("the member has link records, and this pack no link file"));
        };
        if old.records == records {
            return Ok(false);
        }
        self.code.set_link_file(slot, &LinkFile::new(records), self.patches.as_mut())
    }

    /// Says whether the patch pack has changed.
    fn copy_patch(
        &mut self,
        slot: usize,
        other: &Self,
        other_slot: usize,
        name: &str,
    ) -> Result<bool> {
        let theirs = other.patches.as_ref().and_then(|patches| patches.members.get(other_slot));
        match (&mut self.patches, theirs) {
            (Some(patches), Some(info)) => patches.set_member(slot, info.clone()),
            (Some(_), None) => Err(Error::refused(format!(
                "the patch information of {name} must come too, and the other pack's patch pack \
                 was not found; put its source beside the other's, as in the driver's tree"
            ))),
            (None, Some(info)) if !info.is_empty() => Err(Error::refused(format!(
                "{name} has patch information, and this pack's patch pack was not found"
            ))),
            (None, _) => Ok(false),
        }
    }
}

fn narrow(slot: usize) -> Result<u16> {
    slot.try_into().map_err(|_| Error::does_not_fit("a link file reaches 65536 slots at most"))
}
