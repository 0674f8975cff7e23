//! What a code object needs of its ELF file.

use std::ops::Range;

use object::LittleEndian as LE;
use object::elf::{SHT_DYNSYM, SHT_PROGBITS, SHT_SYMTAB};
use object::read::elf::{FileHeader, SectionHeader, Sym};

use super::descriptor::{self, Descriptor, Descriptors};
use super::processor::Family;
pub(super) use crate::elf::{Elf, Header, MAGIC, Section, Segment};
use crate::{Error, Result, limits};

pub(super) const FLAGS_AT: usize = 48;
const EM_AMDGPU: [u8; 2] = 224u16.to_le_bytes();

pub(super) fn is_for_amdgpu(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) && bytes.get(18..20) == Some(&EM_AMDGPU)
}

impl<'a> Elf<'a> {
    /// Whether `range` is plain data of one section, and no part of a header or a table as well.
    pub fn is_only_data(&self, range: &Range<usize>) -> bool {
        let overlaps = |other: Range<usize>| other.start < range.end && range.start < other.end;
        let holds = |section: &&Section| {
            section.data(LE, self.bytes).is_ok_and(|data| overlaps(self.place_of(data)))
        };
        let holders = Vec::from_iter(self.sections.iter().filter(holds));
        let headers = [
            self.place_of(self.header),
            self.place_of(self.sections),
            self.place_of(self.segments),
        ];
        matches!(holders[..], [only] if only.sh_type(LE) == SHT_PROGBITS)
            && !headers.into_iter().any(overlaps)
    }

    /// The string table that names the sections.
    pub fn section_names(&self) -> Option<&'a [u8]> {
        let names = self.sections.get(self.header.shstrndx(LE, self.bytes).ok()? as usize)?;
        names.data(LE, self.bytes).ok()
    }

    /// The descriptor behind every symbol whose name ends in `.kd`, or that has its size.
    pub fn descriptors(&self) -> Result<Descriptors<'a>> {
        let fault = |error: object::Error| Error::malformed(error).within("symbols");
        let table = self.header.sections(LE, self.bytes).map_err(fault)?;
        // Symbols may share one long name, which would be read again for each.
        let mut budget = self.bytes.len().saturating_mul(limits::AMDHSA_NAME_BYTES_PER_BYTE);
        let mut descriptors = Descriptors::new();
        for kind in [SHT_DYNSYM, SHT_SYMTAB] {
            let symbols = table.symbols(LE, self.bytes, kind).map_err(fault)?;
            for (index, symbol) in symbols.enumerate() {
                let name = symbols.symbol_name(LE, symbol).map_err(fault)?;
                budget = budget.checked_sub(name.len()).ok_or_else(|| {
                    Error::malformed(
                        "the symbols' names are too long in total for a file of this size",
                    )
                    .within("symbols")
                })?;
                let section = symbols.symbol_section(LE, symbol, index).map_err(fault)?;
                if (name.ends_with(b".kd") || symbol.st_size(LE) == descriptor::SIZE as u64)
                    && let Some(section) = section.and_then(|index| self.sections.get(index.0))
                    && let Some(descriptor) = self.descriptor(section, symbol.st_value(LE))
                {
                    descriptors.entry(name.into()).or_insert(descriptor);
                }
            }
        }
        Ok(descriptors)
    }

    fn descriptor(&self, section: &Section, address: u64) -> Option<Descriptor> {
        let inside = usize::try_from(address.checked_sub(section.sh_addr(LE))?).ok()?;
        let bytes = section.data(LE, self.bytes).ok()?.get(inside..)?.get(..descriptor::SIZE)?;
        let family = Family::of_machine(self.bytes[FLAGS_AT]);
        Some(Descriptor::read(bytes, self.place_of(bytes).start, family))
    }
}
