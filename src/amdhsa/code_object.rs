//! An ELF file for an AMD GPU.

use byteorder::{ByteOrder, LE};

use super::Metadata;
use super::descriptor::{self, SharedField};
use super::elf::{self, Elf, FLAGS_AT};
use super::notes::{self, Area};
use crate::msgpack::Budget;
use crate::{Blob, Error, Result, limits};

const OS_ABI_AT: usize = 7;
const ABI_VERSION_AT: usize = 8;
const OS_ABI_HSA: u8 = 64;

/// The ELF file that carries the metadata of an [`Object`](super::Object), linked or not.
#[derive(Clone, Debug)]
pub struct CodeObject {
    pub(super) image: Blob,
    pub(super) areas: Vec<Area>,
    pub(super) metadata: Vec<Metadata>,
}

impl CodeObject {
    /// Whether `head` starts like a code object for the HSA runtime.
    pub fn recognises(head: &[u8]) -> bool {
        elf::is_for_amdgpu(head) && head[OS_ABI_AT] == OS_ABI_HSA
    }

    /// Reads a code object of version 3 or later. It may have no metadata.
    pub(super) fn parse(image: Blob, budget: &mut Budget) -> Result<Self> {
        let elf = Elf::parse(&image)?;
        let refusal = |at, message| Err(Error::unsupported(message).at(at).within("header"));
        if !Self::recognises(&image) {
            return refusal(OS_ABI_AT, "this ELF file is not an AMDHSA code object");
        }
        if image[ABI_VERSION_AT] == 0 {
            return refusal(ABI_VERSION_AT, "code object version 2 is not supported");
        }
        budget.spend(elf.sections.len() as u64 * limits::AMDHSA_SECTION_VALUES)?;
        let (areas, metadata) = notes::read(&elf, budget)?;
        Ok(Self { image, areas, metadata })
    }

    /// Writes each note from its tree. Nothing else in the file moves.
    ///
    /// Fails if a note of a linked object has outgrown its room.
    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        let elf = Elf::parse(&self.image)?;
        let mut out = self.image.to_vec();
        let mut documents = self.metadata.iter();
        for area in &self.areas {
            let values = documents.by_ref().take(area.notes.len()).map(Metadata::to_msgpack);
            area.write(&elf, &values.collect::<Result<Vec<_>>>()?, &mut out)?;
        }
        Ok(out)
    }

    pub(super) fn has_notes_as_read(&self) -> bool {
        let notes = self.areas.iter().flat_map(|area| &area.notes);
        notes.zip(&self.metadata).all(|(note, metadata)| {
            metadata.to_msgpack().is_ok_and(|bytes| bytes == self.image[note.value.clone()])
        })
    }

    /// The code object version, from 3.
    pub fn version(&self) -> u32 {
        u32::from(self.image[ABI_VERSION_AT]) + 2
    }

    /// The ELF header's flags, whose low byte is the processor.
    pub fn flags(&self) -> u32 {
        LE::read_u32(&self.image[FLAGS_AT..])
    }

    pub(super) fn elf(&self) -> Result<Elf<'_>> {
        Elf::parse(&self.image)
    }

    pub(super) fn set_field(
        &mut self,
        descriptor_at: usize,
        field: SharedField,
        value: u32,
    ) -> Result<()> {
        let place = descriptor_at..descriptor_at + descriptor::SIZE;
        if !self.elf()?.is_only_data(&place) {
            let message =
                "the descriptor overlaps another part of the file, which would be damaged";
            return Err(Error::refused(message).at(descriptor_at));
        }
        self.image.edit(|image| field.write(&mut image[place], value));
        Ok(())
    }
}
