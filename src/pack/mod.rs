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
        let (count, padding) = (starts.slot_count(), &bytes[starts.pack_size()..]);
        if padding.iter().any(|&byte| byte != 0) {
            return Err(starts.fault(&bytes));
        }
        let members = (0..count).map(|slot| bytes.share(&bytes[starts.span(slot)])).collect();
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
        let (own, stated) = (counted(self.members.len(), "slot"), names.slot_count());
        format!("the pack has {own}, and the header has {stated}")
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
    let fault = |_| Error::does_not_fit(format!("{size} bytes are more than 32 bits can address"));
    u32::try_from(size).map(drop).map_err(fault)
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
