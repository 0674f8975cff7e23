//! Clang's offload bundles: the code of one translation unit, for each of its targets.

mod compressed;
mod wrapper;

use std::ops::Range;

use byteorder::{ByteOrder, LE};
pub(crate) use compressed::{Compressed, UnpackCache};
pub(crate) use wrapper::{COMPRESSED_MAGIC, Wrapper};

use super::View;
use crate::budget::Budget;
use crate::{Error, Name, Result, limits};

pub(crate) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// The code for one target.
pub(crate) struct Member {
    /// The target, such as `hipv4-amdgcn-amd-amdhsa--gfx1030`.
    pub id: Name,
    pub span: Range<usize>,
}

/// Whether `head` starts a bundle, compressed or not. Text that starts with their letters does not.
pub(crate) fn starts(head: &[u8]) -> bool {
    [MAGIC, COMPRESSED_MAGIC].iter().any(|magic| crate::text::starts_with_magic(head, magic))
}

/// The members of the uncompressed bundle at `start`, and where it ends. Each is paid for out of
/// `values`, since a compressed table could list millions.
pub(crate) fn members(
    view: View<'_>,
    start: usize,
    values: &mut Budget,
) -> Result<(Vec<Member>, usize)> {
    if *view.after(start).head(MAGIC.len()) != *MAGIC {
        return Err(Error::malformed("no offload bundle starts here").at(start));
    }
    let mut table = Fields { view, at: start + MAGIC.len() };
    let count = table.number(8).map_err(|error| error.within("count"))?;
    let read = |index| {
        table.member(start, values).map_err(|error| error.within_item(index).within("entries"))
    };
    let members: Vec<Member> = (0..count as usize).map(read).collect::<Result<_>>()?;

    // Members that share bytes would each be parsed again, and an edit of one would change others.
    let mut spans = Vec::from_iter(members.iter().map(|member| &member.span));
    spans.sort_by_key(|span| span.start);
    let mut free = table.at;
    for span in spans.iter().filter(|span| !span.is_empty()) {
        if span.start < free {
            let error = Error::malformed("overlaps the table or another entry");
            return Err(error.at(span.start).within("entries"));
        }
        free = span.end;
    }
    let end = spans.last().map_or(free, |last| last.end.max(free));
    Ok((members, end))
}

/// The table records each member's size, and the members that follow cannot move.
pub(crate) fn check_same_size(old: usize, new: usize) -> Result<()> {
    if old != new {
        let message = format_args!("the bundle's entry has {old} bytes, and cannot take {new}");
        return Err(Error::does_not_fit(message));
    }
    Ok(())
}

/// Reads the fields of a header, one after another.
struct Fields<'a> {
    view: View<'a>,
    at: usize,
}

impl Fields<'_> {
    fn take(&mut self, size: u64) -> Result<crate::Blob> {
        let span = self.view.span(self.at as u64, size)?;
        self.at = span.end;
        self.view.slice(span).read()
    }

    fn number(&mut self, width: usize) -> Result<u64> {
        let bytes = self.take(width as u64)?;
        Ok(if width == 0 { 0 } else { LE::read_uint(&bytes, width) })
    }

    fn member(&mut self, bundle_start: usize, values: &mut Budget) -> Result<Member> {
        let offset = self.number(8)?;
        let size = self.number(8)?;
        let id_size = self.number(8)?;
        if id_size > limits::BUNDLE_ID {
            let message =
                format_args!("has {id_size} bytes, over the limit of {}", limits::BUNDLE_ID);
            return Err(Error::does_not_fit(message).at(self.at).within("id"));
        }
        values.spend(limits::AMDHSA_ENTRY_VALUES + id_size)?;
        let id = Name::from(&*self.take(id_size).map_err(|error| error.within("id"))?);
        Ok(Member { id, span: self.view.span(offset.saturating_add(bundle_start as u64), size)? })
    }
}
