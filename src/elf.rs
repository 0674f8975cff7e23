//! Reads the tables of a 64-bit ELF file. Errors carry the offset of the fault.

use std::ops::Range;

use object::elf::{FileHeader64, ProgramHeader64, SectionHeader64};
use object::read::elf::FileHeader;
use object::{LittleEndian, LittleEndian as LE};

use crate::{Error, Result};

pub(crate) const MAGIC: &[u8] = b"\x7fELF";

pub(crate) type Header = FileHeader64<LittleEndian>;
pub(crate) type Section = SectionHeader64<LittleEndian>;
pub(crate) type Segment = ProgramHeader64<LittleEndian>;

pub(crate) struct Elf<'a> {
    pub bytes: &'a [u8],
    pub header: &'a Header,
    pub sections: &'a [Section],
    pub segments: &'a [Segment],
}

impl<'a> Elf<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let fault = |path: &'static str, offset: u64| {
            move |error: object::Error| Error::malformed(error).at(offset as usize).within(path)
        };
        let header = Header::parse(bytes).map_err(fault("header", 0))?;
        header.endian().map_err(fault("header", 5))?;
        let sections = header.section_headers(LE, bytes);
        let sections = sections.map_err(fault("sections", header.e_shoff.get(LE)))?;
        let segments = header.program_headers(LE, bytes);
        let segments = segments.map_err(fault("segments", header.e_phoff.get(LE)))?;
        Ok(Self { bytes, header, sections, segments })
    }

    /// Where a header or table that was borrowed from the file stands in it.
    pub fn place_of<T: ?Sized>(&self, part: &T) -> Range<usize> {
        let start = std::ptr::from_ref(part).addr().wrapping_sub(self.bytes.as_ptr().addr());
        if size_of_val(part) == 0 { 0..0 } else { start..start + size_of_val(part) }
    }
}
