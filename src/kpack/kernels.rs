//! The names of the kernels in an archive's code objects.

use std::collections::HashMap;
use std::io::{Read, Seek};

use super::quota::Quota;
use super::{Entry, Reader};
use crate::amdhsa::{CodeObject, Object};
use crate::msgpack::Budget;
use crate::{Error, Name, Result};

impl<R: Read + Seek> Reader<R> {
    /// The kernels of each entry, in stored order. One payload is held at a time.
    ///
    /// A payload that is no code object has none. Nor has one that cannot be read, or that passes
    /// the limits of the file, and `warn` is told why.
    pub fn kernel_names(&mut self, mut warn: impl FnMut(Error)) -> Result<Vec<Vec<Name>>> {
        // About what a short name takes on top of its bytes, in a row of a listing.
        const NAME_COST: usize = 1024;
        let (toc, mut known) = (self.toc.clone(), HashMap::new());
        let (mut quota, mut budget) =
            (Quota::for_file(self.size), Budget::for_file(self.size as usize));
        let mut lists = Vec::new();
        for entry in toc.entries() {
            let (names, size) = known.entry(self.stored_range(entry)?).or_insert_with(|| {
                let names = self.kernels_of(entry, &mut quota, &mut budget);
                let names = names.map_err(&mut warn).unwrap_or_default();
                let size: usize = names.iter().map(|name| NAME_COST + 8 * name.len()).sum();
                (names, size as u64)
            });
            // Entries that share a payload each repeat its names.
            let listed = quota.spend(*size).map(|()| names.clone());
            lists
                .push(listed.map_err(|error| warn(error.within(entry.path()))).unwrap_or_default());
        }
        Ok(lists)
    }

    fn kernels_of(
        &mut self,
        entry: &Entry,
        quota: &mut Quota,
        budget: &mut Budget,
    ) -> Result<Vec<Name>> {
        const HEAD: u64 = 64;
        let mut head = Vec::new();
        self.stream(entry)?.take(HEAD).read_to_end(&mut head).map_err(Error::io)?;
        if !CodeObject::recognises(&head) {
            return Ok(Vec::new());
        }
        let within = |error: Error| error.within(entry.path());
        // The decoder's window may be as large as the payload.
        quota.spend(entry.size().saturating_mul(2)).map_err(within)?;
        let object = Object::parse_within(self.payload(entry)?, budget).map_err(within)?;
        Ok(object.kernels().map(|kernel| kernel.name().into()).collect())
    }
}
