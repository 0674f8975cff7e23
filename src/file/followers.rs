//! Writes what must change together with an entry: its entry offset, or its patch pack.

use std::sync::Arc;

use super::code::entry_offsets;
use super::edit::Written;
use super::gate::Followers;
use super::{Entry, HeaderUpdate};
use crate::container::EditedBytes;
use crate::pack::Pack;
use crate::raw::Interface;
use crate::{Blob, Error, Result};

impl Written {
    /// Adds the `followers` to this edit of `old`.
    pub fn follow(&mut self, old: &Entry, followers: &Followers) -> Result<()> {
        if let Some(offset) = followers.entry_offset {
            self.set_entry_offset(old, offset)?;
        }
        if let Some((entry, pack)) = &followers.patches {
            let written = self.put_patch_pack(old, entry, pack);
            written.map_err(|error| error.after("its patch pack must change too"))?;
        }
        Ok(())
    }

    /// `entry` as it will be once this edit of `edited` is saved. It may be of another file.
    pub fn reopen(&self, edited: &Entry, entry: &Entry) -> Result<Entry> {
        let origin = entry.origin();
        let mut options = origin.options.clone();
        for update in &self.headers {
            update.clone().merge_into(&mut options.unsaved_headers);
        }
        let bytes = if Arc::ptr_eq(origin, edited.origin()) {
            Blob::from(self.bytes.to_vec())
        } else {
            let unsaved = origin.path.as_deref().and_then(|path| options.unsaved(path));
            unsaved.map_or_else(|| origin.view().read(), Ok)?
        };
        let file = options.read(Box::new(bytes), origin.path.clone())?;
        let mut alike = file.entries().iter().filter(|it| it.format() == entry.format());
        let twin = alike.find(|it| it.index() == entry.index() && it.name() == entry.name());
        match (twin, entry.name()) {
            (Some(twin), _) => Ok(twin.clone()),
            (None, Some(name)) => file.find(name.as_bytes()).cloned(),
            (None, None) => Err(Error::refused("the new object would not be found in this file")),
        }
    }

    fn set_entry_offset(&mut self, old: &Entry, offset: usize) -> Result<()> {
        let stated = entry_offsets::stated(&self.reopen(old, old)?);
        let Some((span, stated)) = stated.and_then(|it| Some((it.span.clone()?, it))) else {
            return Err(Error::refused("the entry offset cannot be rewritten"));
        };
        let mut text = Vec::from(std::mem::take(&mut self.bytes));
        let is_hex = matches!(text[span.clone()], [b'0', b'x' | b'X', ..]);
        let number = if is_hex { format!("{offset:#x}") } else { offset.to_string() };
        text.splice(span, number.into_bytes());
        self.bytes = EditedBytes::whole(text);
        let name = Interface::ENTRY_OFFSET;
        // As in the other notes, it is the line from before the array changed its size.
        let line = entry_offsets::stated(old).map_or(stated.line, |before| before.line);
        self.notes.push(format!("line {line}: changed {name} from {} to {offset}", stated.value));
        Ok(())
    }

    fn put_patch_pack(&mut self, old: &Entry, entry: &Entry, pack: &Pack) -> Result<()> {
        let present = self.reopen(old, entry)?;
        let mut written = Self::of(&present, pack.to_bytes()?.into(), None)?;
        let name = entry.selector();
        written.notes.insert(0, format!("changed the patch information in {name}"));
        self.stale.append(&mut written.stale);
        match &entry.origin().path {
            Some(path) if !Arc::ptr_eq(entry.origin(), old.origin()) => {
                let update = HeaderUpdate {
                    path: path.clone(),
                    bytes: written.bytes.into(),
                    notes: written.notes,
                    old: present.origin().view().read()?,
                };
                update.merge_into(&mut self.headers);
            }
            _ => {
                self.bytes = written.bytes;
                self.notes.append(&mut written.notes);
            }
        }
        for update in written.headers {
            update.merge_into(&mut self.headers);
        }
        Ok(())
    }
}
