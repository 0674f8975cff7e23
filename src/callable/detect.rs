//! Recognises a buffer and its layout by their content, since the format has no magic number.

use super::Callable;
use super::layout::*;
use super::read::{Parent, is_zero, name_in};
use super::unsupported_layouts::is_versioned;
use crate::Blob;

impl Callable {
    /// Whether a file of `size` bytes looks like a callable, perhaps a damaged one.
    ///
    /// `head` is its start, and should hold [`Layout::header_size`] bytes if the file does.
    /// A file of zeros parses, but is not recognised.
    pub fn recognises(head: &[u8], size: usize) -> bool {
        let fits = |layout| starts_cleanly(head, layout) || adds_up(head, size, layout);
        is_versioned(head) || Layout::ALL.into_iter().any(fits)
    }
}

impl Layout {
    /// The spare slots of one layout often read as an empty header of the other, so that it parses
    /// is not enough. A tie goes to the newer one.
    pub(super) fn likeliest(bytes: &Blob) -> Self {
        let evidence = |&layout: &Self| {
            let parsed = Callable::parse_as(bytes.clone(), layout);
            let is_exact = parsed.is_ok_and(|callable| callable.trailer.is_empty());
            (func_name(bytes, layout).is_some(), is_exact)
        };
        Self::ALL.into_iter().max_by_key(evidence).unwrap_or_default()
    }
}

fn func_name(head: &[u8], layout: Layout) -> Option<&[u8]> {
    name_in(head.get(layout.at(FUNC_NAME)..)?).filter(|name| !name.is_empty())
}

/// Whether the bytes start as a header does: small numbers, then a symbol with its padding and
/// length. The rest may be damaged or missing.
fn starts_cleanly(head: &[u8], layout: Layout) -> bool {
    func_name(head, layout).is_some_and(|name| {
        name.iter().all(u8::is_ascii_graphic)
            && is_zero(&head[layout.at(FUNC_NAME)..][name.len()..NAME_SIZE])
            && head[..layout.at(0)].chunks(4).all(|slot| is_zero(&slot[1..]))
    })
}

/// Whether the header is not empty and its sizes match the file. Its padding may hold anything.
fn adds_up(head: &[u8], size: usize, layout: Layout) -> bool {
    // Every file is asked, and this spares most the copying of a header and the making of an error.
    if head.get(layout.at(FUNC_NAME)..).and_then(name_in).is_none() {
        return false;
    }
    Parent::read(head, layout).is_ok_and(|Parent { callable, binary_size, table }| {
        let room = size.checked_sub(layout.header_size());
        let is_named = !callable.func_name.is_empty();
        let offsets = || table.iter().map(|&(_, offset)| offset);
        let fits = match offsets().min().zip(offsets().max()) {
            None => {
                room == Some(binary_size)
                    || callable.func_name.len() > 3 && room > Some(binary_size)
            }
            Some((first, last)) => {
                Some(first) == binary_size.checked_next_multiple_of(CHILD_ALIGNMENT)
                    && room >= Some(last.saturating_add(CHILD_HEADER_SIZE))
            }
        };
        fits && (is_named || binary_size > 0)
            && callable.signature.iter().all(|direction| direction.name().is_some())
    })
}
