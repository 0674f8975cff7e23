//! The names of the kernels in an archive's code objects.

use std::collections::HashMap;
use std::io::{Read, Seek};

use crate::amdhsa::{CodeObject, Object};
use crate::kpack::{ArchiveReader, Entry, Quota};
use crate::msgpack::Budget;
use crate::{Error, Name, Result};

/// The kernels of each entry, in stored order. One payload is held at a time.
///
/// A payload that is no code object has none. Nor has one that cannot be read, or that passes
/// the limits of the file, and a warning says why.
pub(super) fn kernel_names(
    reader: &mut ArchiveReader<impl Read + Seek>,
    size: usize,
    warnings: &mut Vec<String>,
) -> Result<Vec<Vec<Name>>> {
    let mut warn = |error: Error| warnings.push(error.to_string());
    // About what a short name takes on top of its bytes, in a row of a listing.
    const NAME_COST: usize = 1024;
    let toc = reader.toc().clone();
    let mut known = HashMap::new();
    let mut quota = Quota::for_file(size as u64);
    let mut budget = Budget::for_file(size);
    let mut lists = Vec::new();
    for entry in toc.entries() {
        let (names, size) = known.entry(reader.stored_range(entry)?).or_insert_with(|| {
            let names = kernels_of(reader, entry, &mut quota, &mut budget);
            let names = names.map_err(&mut warn).unwrap_or_default();
            let size: usize = names.iter().map(|name| NAME_COST + 8 * name.len()).sum();
            (names, size as u64)
        });
        // Entries that share a payload each repeat its names.
        let listed = quota.spend(*size).map(|()| names.clone());
        lists.push(listed.map_err(|error| warn(error.within(entry.path()))).unwrap_or_default());
    }
    Ok(lists)
}

fn kernels_of(
    reader: &mut ArchiveReader<impl Read + Seek>,
    entry: &Entry,
    quota: &mut Quota,
    budget: &mut Budget,
) -> Result<Vec<Name>> {
    const HEAD: u64 = 64;
    let mut head = Vec::new();
    reader.stream(entry)?.take(HEAD).read_to_end(&mut head).map_err(Error::io)?;
    if !CodeObject::recognises(&head) {
        return Ok(Vec::new());
    }
    let within = |error: Error| error.within(entry.path());
    // The decoder's window may be as large as the payload.
    quota.spend(entry.size().saturating_mul(2)).map_err(within)?;
    let object = Object::parse_within(reader.payload(entry)?, budget).map_err(within)?;
    Ok(object.kernels().map(|kernel| kernel.name().into()).collect())
}
