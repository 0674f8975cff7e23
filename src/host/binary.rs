//! Finding objects among raw bytes.

use std::ops::Range;

use memchr::memmem::Finder;

use super::store::Store;
use crate::limits;
use crate::visa::{Header, Object};
use crate::{Error, ErrorKind, Name};

/// A place in a binary where an object starts.
pub(super) struct Hit {
    /// For a damaged object, as far as it may reach.
    pub span: Range<usize>,
    /// The header of an object that parses, or why it does not.
    pub header: Result<Header, Error>,
    pub name: Option<Name>,
    /// The size of its symbol.
    pub room: Option<usize>,
}

/// Enough for any real header. A longer one is looked at again through a larger window.
const FIRST_LOOK: usize = 4096;

pub(super) fn search<S: Store>(store: &mut S) -> Result<Vec<Hit>, S::Error> {
    let finder = Finder::new(Header::MAGIC);
    let mut search = Search { store, spent_on_headers: 0, spent_on_bodies: 0 };
    let (mut hits, mut faults, mut from): (Vec<Hit>, usize, usize) = (Vec::new(), 0, 0);
    while let Some(start) = search.store.find(&finder, from)? {
        from = start + Header::MAGIC.len();
        let Some(hit) = search.examine(start)? else { continue };
        match hit.header {
            Ok(_) => from = hit.span.end,
            Err(_) => faults += 1,
        }
        if hit.header.is_ok() || faults <= limits::LISTED_FAULTS {
            hits.push(hit);
        }
    }
    if let Some(last) =
        hits.iter_mut().rfind(|hit| hit.header.is_err()).filter(|_| faults > limits::LISTED_FAULTS)
    {
        last.header = Err(Error::malformed(format_args!(
            "this and {} later objects are damaged",
            faults - limits::LISTED_FAULTS
        )));
    }
    // A damaged object's size cannot be trusted, but it ends where the next one starts.
    for index in 1..hits.len() {
        hits[index - 1].span.end = hits[index - 1].span.end.min(hits[index].span.start);
    }
    Ok(hits)
}

struct Search<'a, S> {
    store: &'a mut S,
    // Apart, so that a flood of bad headers cannot starve a sound object behind it.
    spent_on_headers: usize,
    spent_on_bodies: usize,
}

impl<S: Store> Search<'_, S> {
    /// `CISA` also turns up in x86 code and in symbol names. It counts only with a major version of
    /// 2 to 4, and a kernel or a function.
    fn examine(&mut self, start: usize) -> Result<Option<Hit>, S::Error> {
        let left = self.store.size() - start;
        let has_kernel = match *self.store.peek(start..start + left.min(8))? {
            [_, _, _, _, 2..=4, _, low, high] => [low, high] != [0, 0],
            _ => return Ok(None),
        };
        let hit = |size: usize, header| {
            Some(Hit { span: start..start + size, header, name: None, room: None })
        };
        let header = match self.header(start, left)? {
            Ok(header) if has_kernel || !header.functions.is_empty() => header,
            Err(error) if has_kernel => return Ok(hit(left, Err(error))),
            _ => return Ok(None),
        };
        let size = usize::try_from(header.object_size()).unwrap_or(usize::MAX);
        if size > left {
            let cut = Error::malformed(format_args!("the object needs {size} bytes, {left} left"));
            return Ok(hit(left, Err(cut)));
        }
        if size > S::LARGEST_READ {
            return Ok(hit(size, Ok(header)));
        }
        if !afford(&mut self.spent_on_bodies, start, size) {
            return Ok(hit(
                size,
                Err(Error::malformed("not examined, since it follows too many damaged objects")),
            ));
        }
        let object = Object::parse(self.store.take(start..start + size)?);
        Ok(hit(size, object.map(|_| header)))
    }

    fn header(&mut self, start: usize, left: usize) -> Result<Result<Header, Error>, S::Error> {
        let mut look = FIRST_LOOK.min(left);
        loop {
            let header = Header::parse(self.store.peek(start..start + look)?);
            let wider = look.saturating_mul(8).min(left).min(S::LARGEST_READ);
            let may_be_cut =
                header.as_ref().is_err_and(|error| error.kind() == ErrorKind::Malformed);
            if !(may_be_cut && wider > look && afford(&mut self.spent_on_headers, start, wider)) {
                return Ok(header);
            }
            look = wider;
        }
    }
}

/// Spends `cost` unless the budget is already used up at this position.
fn afford(spent: &mut usize, position: usize, cost: usize) -> bool {
    let affordable = *spent
        <= position
            .saturating_mul(limits::SEARCH_BUDGET_PER_BYTE)
            .saturating_add(limits::SEARCH_BUDGET);
    *spent = spent.saturating_add(if affordable { cost } else { 0 });
    affordable
}
