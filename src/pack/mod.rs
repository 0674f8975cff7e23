//! The kernel packs and kernel tables of Intel's media driver.
//!
//! A [`Pack`] is a row of numbered slots, most of them empty. A member is native code, a link file,
//! patch information or a [`Table`] of kernels. Neither format has a magic number or stores names.
//!
//! ```
//! use isakit::Blob;
//! use isakit::pack::Pack;
//!
//! let pack = Pack::new(vec![vec![1; 32].into(), Blob::default(), vec![2; 16].into()])?;
//! let bytes = pack.to_bytes()?;
//! assert_eq!(bytes.len(), 4 * 4 + 48);
//! assert_eq!(Pack::parse(bytes)?.members()[2].len(), 16);
//! # Ok::<(), isakit::Error>(())
//! ```
//!
//! # Layouts
//!
//! These were checked against intel/media-driver 950ba8f8c. Integers are little-endian.
//!
//! A **pack** is N+1 u32 offsets, then the members. Slot i runs from offset i to offset i+1,
//! counted from the end of the offsets. They start at 0 and never fall. N is compiled into the
//! driver, so isakit takes the largest N that fits the length.
//!
//! | Pack | Members |
//! |---|---|
//! | VP code | Native fragments, the link file in slot 99, and opaque `zzz_*` data from slot 939 |
//! | VP patch | Patch information for the same slot of the code pack, and perhaps a copy of its link file |
//! | Codec | A bare kernel in each of slots 0 to 3, and a table in each later one |
//!
//! A **table** is a u32 count and a u32 entry for each kernel, padded with zeros to a multiple of
//! 64. An entry is an offset from the table's start, apart from its low 6 bits, which are equal
//! throughout the table and are kept. A kernel ends where the next begins. Entries may share a
//! kernel, and need not ascend.
//!
//! A **link file** starts with four u32: the version 0x10000, the size of the records, and the
//! numbers of imports and exports. A record is a u16 slot, a u16 label and u32 flags: bit 0 marks
//! an export, bits 2-21 are a position in words, and bit 22 marks an inline import. For other
//! imports, the driver writes a jump distance into the last word of the 16-byte instruction at that
//! position.
//!
//! **Patch information** starts with `CMPI`, four u16 (version 0, platform, number of sections, 0
//! programs) and the u32 offsets of the section and program tables. Its platforms differ from
//! vISA's: 12 Xe_XPM, 13 TGLLP, 14 DG2, 15 PVC, 16 Xe2. A section is four u16 (type, two links, 0),
//! a u32 offset and a u32 size.
//!
//! | Type | Section | Each entry, with widths in bits |
//! |---|---|---|
//! | 0, 1 | Null, and code, which is always empty | |
//! | 2 | Relocations, linked to symbols | Position (32), symbol (32) |
//! | 3 | Symbols, linked to strings | Name (32), position (32), section or 0 if undefined (16), flags (16) |
//! | 4 | Strings | Text and a NUL |
//! | 5, 6 | First and last register accesses | Position (32), register (16), kind and token (16) |
//! | 7 | Tokens | Token (16) |
//!
//! A replaced kernel is padded to a multiple of 64 bytes unless it is a table's last, and entries
//! that shared the old one share it.
//!
//! # JSON
//!
//! | Format | Keys |
//! |---|---|
//! | `kernel-pack` | `slot_count`, the non-empty `members`, and `padding` if zeros follow |
//! | Each of `members` | `slot`, and `bytes`, `patch` or, for a valid link file, `links` (`slot`, `label`, `position` in bytes, and `export` and `inline` where true) |
//! | `patch`, for patch information in the compiler's layout | `version` unless 0, `platform`, `symbols` (`name`, `position` if defined here, `role`: `caller` or `callee`), `relocations` (`position`, `symbol`), `tokens`, any `unused_strings`, and `first_accesses` and `last_accesses` (`position`, `register`, `token`, `kind`: `full-use`, `part-use`, `full-definition` or `part-definition`) |
//! | `kernel-table` | `entries` as stored, and `body`, which is all that follows them |

mod check;
mod content;
mod diff;
mod edit;
mod explain;
mod follow;
mod json;
mod link;
mod names;
mod outline;
mod patch;
mod patch_json;
pub(crate) mod patch_layout;
mod relink;
mod revision;
mod table;

use std::borrow::Cow;

pub(crate) use self::{
    content::MemberKind,
    link::{LinkFile, Record},
    outline::headline,
    patch::PatchInfo,
    revision::Revision,
};
pub use names::Names;
pub(crate) use names::renumbered_slots;
pub use table::Table;

use crate::text::counted;
use crate::{Blob, Error, Result, limits};

/// The slots of today's video processing (VP) packs, and the one that holds their link file.
pub(crate) const VP_SLOTS: usize = 973;
pub(crate) const VP_LINK_SLOT: usize = 99;
/// The slots of today's codec packs, and the first that holds a kernel table.
pub(crate) const CODEC_SLOTS: usize = 18;
pub(crate) const CODEC_FIRST_TABLE: usize = 4;

/// A kernel pack: a table of starts, and then the members in the order of their slots.
#[derive(Clone, Debug)]
pub struct Pack {
    members: Vec<Blob>,
    /// Zeros after the last member, as a pack has that shrank inside its symbol.
    padding: Blob,
    header: Option<Names>,
}

impl Pack {
    /// A pack with one slot for each of `members`. An empty blob makes an empty slot.
    pub fn new(members: Vec<Blob>) -> Result<Self> {
        ensure_slot_count(members.len())?;
        ensure_addressable(members.iter().map(|member| member.len() as u64).sum())?;
        Ok(Self { members, padding: Blob::default(), header: None })
    }

    /// Reads a pack. The number of slots is not stored, so it is the one that accounts for the
    /// length of `bytes`. Zeros may follow the last member.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let bytes = bytes.into();
        let starts = Starts::read(&bytes, bytes.len())?;
        let padding = &bytes[starts.pack_size()..];
        if padding.iter().any(|&byte| byte != 0) {
            return Err(starts.fault(&bytes));
        }
        let slots = 0..starts.slot_count();
        let members = slots.map(|slot| bytes.share(&bytes[starts.span(slot)])).collect();
        Ok(Self { members, padding: bytes.share(padding), header: None })
    }

    /// Writes it. An unchanged pack gives the bytes that it was parsed from.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size());
        let mut start = 0_u32;
        bytes.extend(start.to_le_bytes());
        for member in &self.members {
            // Every way to make or change a pack checks that the sum fits.
            start += member.len() as u32;
            bytes.extend(start.to_le_bytes());
        }
        self.members.iter().chain([&self.padding]).for_each(|part| bytes.extend_from_slice(part));
        Ok(bytes)
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        4 * (self.members.len() + 1) + self.payload_size() + self.padding.len()
    }

    /// The content of each slot, empty ones too.
    pub fn members(&self) -> &[Blob] {
        &self.members
    }

    /// Shows, selects and pairs members by these names. It is an error if they are for another
    /// number of slots, since one new kernel renumbers the rest.
    pub fn set_names(&mut self, names: Names) -> Result<()> {
        if !names.fit(self.members.len()) {
            return Err(Error::refused(self.misfit(&names)));
        }
        self.header = Some(names);
        Ok(())
    }

    /// The names that were [set](Self::set_names), or else those that its patch information defines.
    pub fn names(&self) -> Cow<'_, Names> {
        self.header.as_ref().map_or_else(|| Cow::Owned(Names::of_symbols(self)), Cow::Borrowed)
    }

    /// The slots that are not empty, with their members.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &Blob)> {
        self.members.iter().enumerate().filter(|(_, member)| !member.is_empty())
    }

    fn payload_size(&self) -> usize {
        self.members.iter().map(|member| member.len()).sum()
    }

    fn misfit(&self, names: &Names) -> String {
        let slots = counted(self.members.len(), "slot");
        format!("the pack has {slots}, and the header has {}", names.slot_count())
    }
}

fn ensure_slot_count(count: usize) -> Result<()> {
    let most = limits::PACK_SLOTS;
    if !(1..=most).contains(&count) {
        return Err(Error::does_not_fit(format!("a pack has 1 to {most} slots, not {count}")));
    }
    Ok(())
}

fn ensure_addressable(size: u64) -> Result<()> {
    if size > u64::from(u32::MAX) {
        return Err(Error::does_not_fit(format!("{size} bytes are more than 32 bits can address")));
    }
    Ok(())
}

fn too_short(needed: usize, left: usize) -> Error {
    Error::malformed(format!("needs {needed} bytes, {left} left"))
}

/// The little-endian words of `bytes`.
pub(crate) fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> + Clone + '_ {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

/// The table at the front of a pack: where each slot starts, and then where the last one ends.
pub(crate) struct Starts(Vec<u32>);

impl Starts {
    /// The longest run of words in `head` that can be the starts of a pack of at most `size` bytes.
    pub fn read(head: &[u8], size: usize) -> Result<Self> {
        let mut starts = Vec::new();
        for start in words(head).take(limits::PACK_SLOTS + 1) {
            let follows = starts.last().map_or(start == 0, |&last| start >= last);
            if !follows || 4 * (starts.len() as u64 + 1) + u64::from(start) > size as u64 {
                break;
            }
            starts.push(start);
        }
        let starts = Self(starts);
        if starts.0.len() < 2 { Err(starts.fault(head)) } else { Ok(starts) }
    }

    pub fn slot_count(&self) -> usize {
        self.0.len() - 1
    }

    pub fn pack_size(&self) -> usize {
        self.span(self.slot_count() - 1).end
    }

    /// Where a slot lies in the pack.
    pub fn span(&self, slot: usize) -> std::ops::Range<usize> {
        let offset = |slot: usize| 4 * self.0.len() + self.0[slot] as usize;
        offset(slot)..offset(slot + 1)
    }

    /// Why the run of starts ends where it does, when that leaves bytes unaccounted for.
    fn fault(&self, bytes: &[u8]) -> Error {
        let index = self.0.len();
        let message = match (self.0.last(), words(bytes).nth(index)) {
            (_, None) => "the pack ends inside its table of starts".to_owned(),
            (None, Some(start)) => format!("is {start}, and a pack begins with 0"),
            _ if index > limits::PACK_SLOTS => {
                format!("a pack has at most {} slots", limits::PACK_SLOTS)
            }
            (Some(&last), Some(start)) => format!(
                "{start} is {}, and the starts before it account for {} of the {} bytes",
                if start < last { "less than the start before it" } else { "past the end" },
                4 * index + last as usize,
                bytes.len()
            ),
        };
        Error::malformed(message).at(4 * index).within_item(index).within("starts")
    }
}
