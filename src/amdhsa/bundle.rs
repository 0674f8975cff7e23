//! One of clang's offload bundles.

use std::ops::Range;

use crate::container::View;
use crate::container::bundle::{COMPRESSED_MAGIC, Member, Wrapper, members};
use crate::msgpack::Budget;
use crate::{Blob, Name, Result};

/// The code of one translation unit, for each of its targets.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub(super) range: Range<usize>,
    pub(super) wrapper: Option<Wrapper>,
    /// What a compressed bundle unpacks to.
    pub(super) expanded: Blob,
    entries: Vec<BundleEntry>,
}

/// The code for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundleEntry {
    /// The target, such as `hipv4-amdgcn-amd-amdhsa--gfx1030`.
    pub id: Name,
    /// Where the entry starts in its bundle, once that is expanded.
    pub offset: usize,
    /// The content: a code object, or nothing for the host.
    pub bytes: Blob,
    /// Where its bundle starts in the file.
    pub(super) bundle_start: usize,
    is_compressed: bool,
}

impl BundleEntry {
    /// Where the entry starts in its file or, if its bundle is compressed, where that does.
    pub fn file_offset(&self) -> usize {
        self.bundle_start + if self.is_compressed { 0 } else { self.offset }
    }
}

impl Bundle {
    /// Where the bundle stands in its file.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// `zlib` or `zstd`, if the bundle is compressed.
    pub fn compression(&self) -> Option<&'static str> {
        self.wrapper.map(Wrapper::method)
    }

    /// The entries, in the order of the bundle's table.
    pub fn entries(&self) -> &[BundleEntry] {
        &self.entries
    }

    /// Reads the bundle at `start`. What it expands to comes out of `budget`, and its entries
    /// out of `values`.
    pub(super) fn parse(
        file: &Blob,
        start: usize,
        budget: &mut u64,
        values: &mut Budget,
    ) -> Result<Self> {
        let view = View::of(file);
        let (wrapper, expanded, end, base) = if file[start..].starts_with(COMPRESSED_MAGIC) {
            let (wrapper, expanded, end) = Wrapper::expand(view, start, budget)?;
            (Some(wrapper), expanded, Some(end), 0)
        } else {
            (None, file.clone(), None, start)
        };
        let (members, table_end) = members(View::of(&expanded), base, values)
            .map_err(|error| if wrapper.is_some() { error.within("expanded") } else { error })?;
        let entry = |Member { id, span }| BundleEntry {
            id,
            offset: span.start - base,
            bytes: expanded.share(&expanded[span]),
            bundle_start: start,
            is_compressed: wrapper.is_some(),
        };
        let entries = members.into_iter().map(entry).collect();
        Ok(Self { range: start..end.unwrap_or(table_end), wrapper, expanded, entries })
    }
}
