//! The link file: the labels that the fragments of a VP pack export and import.

use std::fmt::{self, Display};

use byteorder::{ByteOrder, LE};

use super::{too_short, words};
use crate::native::FULL_SIZE;
use crate::{Error, Result};

const VERSION: u32 = 0x0001_0000;
const HEADER_SIZE: usize = 16;
const RECORD_SIZE: usize = 8;

const EXPORT: u32 = 1;
const INLINE: u32 = 1 << 22;
/// The position counts words from bit 2 up, so in place it reads as a number of bytes.
const POSITION: u32 = 0x003f_fffc;

pub(crate) struct LinkFile {
    pub version: u32,
    /// What the header says. The driver goes by the length of the slot.
    pub records_size: u32,
    pub imports: u32,
    pub exports: u32,
    pub records: Vec<Record>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Record {
    pub slot: u16,
    pub label: u16,
    pub flags: u32,
}

impl LinkFile {
    /// Whether a member is a link file, by its content alone.
    pub fn recognises(head: &[u8], size: usize) -> bool {
        let [version, stated, imports, exports] = header(head);
        let Some(found) = (size as u64).checked_sub(HEADER_SIZE as u64) else { return false };
        let counted = (u64::from(imports) + u64::from(exports)) * RECORD_SIZE as u64;
        version == VERSION && (found == u64::from(stated) || found == counted)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let Some(records) = bytes.get(HEADER_SIZE..) else {
            return Err(too_short(HEADER_SIZE, bytes.len()).at(0));
        };
        let (records, rest) = records.as_chunks();
        if !rest.is_empty() {
            let error = too_short(RECORD_SIZE, rest.len()).at(bytes.len() - rest.len());
            return Err(error.within_item(records.len()).within("records"));
        }
        let [version, records_size, imports, exports] = header(bytes);
        let records = records.iter().map(Record::read).collect();
        Ok(Self { version, records_size, imports, exports, records })
    }

    /// A link file of `records`, with the header that follows from them.
    pub fn new(records: Vec<Record>) -> Self {
        let exports = records.iter().filter(|record| record.is_export()).count() as u32;
        let imports = records.len() as u32 - exports;
        let records_size = (records.len() * RECORD_SIZE) as u32;
        Self { version: VERSION, records_size, imports, exports, records }
    }

    pub fn header(&self) -> [u32; 4] {
        [self.version, self.records_size, self.imports, self.exports]
    }

    /// Whether its header is the one that follows from its records.
    pub fn has_derived_header(&self) -> bool {
        self.header() == Self::new(self.records.clone()).header()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let records = self.records.iter();
        let records =
            records.flat_map(|it| [u32::from(it.slot) | u32::from(it.label) << 16, it.flags]);
        self.header().into_iter().chain(records).flat_map(u32::to_le_bytes).collect()
    }
}

fn header(bytes: &[u8]) -> [u32; 4] {
    let mut words = words(bytes);
    std::array::from_fn(|_| words.next().unwrap_or_default())
}

impl Record {
    fn read(bytes: &[u8; RECORD_SIZE]) -> Self {
        Self {
            slot: LE::read_u16(bytes),
            label: LE::read_u16(&bytes[2..]),
            flags: LE::read_u32(&bytes[4..]),
        }
    }

    pub fn flags(is_export: bool, is_inline: bool, position: u32) -> Result<u32> {
        if position & !POSITION != 0 {
            let message = format!("{position} is not a multiple of 4 up to {POSITION}");
            return Err(Error::does_not_fit(message).within("position"));
        }
        Ok(position | if is_export { EXPORT } else { 0 } | if is_inline { INLINE } else { 0 })
    }

    pub fn is_export(self) -> bool {
        self.flags & EXPORT != 0
    }

    pub fn is_inline(self) -> bool {
        self.flags & INLINE != 0
    }

    /// In bytes from the start of the member.
    pub fn position(self) -> usize {
        (self.flags & POSITION) as usize
    }

    pub fn set_position(&mut self, position: usize) -> Result<()> {
        let position = u32::try_from(position).unwrap_or(u32::MAX);
        self.flags =
            Self::flags(self.is_export(), self.is_inline(), position)? | self.other_flags();
        Ok(())
    }

    /// The bits that are 0 in a file.
    pub fn other_flags(self) -> u32 {
        self.flags & !(EXPORT | INLINE | POSITION)
    }

    /// Whether it lies in a member of `size` bytes. The driver writes a jump distance into the last
    /// word of a plain import's instruction, so all 16 bytes of that must be there.
    pub fn lies_within(self, size: usize) -> bool {
        let needed = if self.is_export() || self.is_inline() { 1 } else { FULL_SIZE };
        self.position() + needed <= size
    }
}

/// Displays without the slot, as `imports label 3 at 0x40`.
impl Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.is_export() { "exports" } else { "imports" };
        write!(f, "{verb} label {} at {:#x}", self.label, self.position())?;
        if self.is_inline() {
            f.write_str(", inline")?;
        }
        match self.other_flags() {
            0 => Ok(()),
            flags => write!(f, ", flags {flags:#x}"),
        }
    }
}
