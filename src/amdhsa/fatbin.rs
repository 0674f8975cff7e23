//! Files of offload bundles, and host libraries with a `.hip_fatbin` section.

use std::io::{Read, Seek};
use std::ops::Range;

use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian as LE, ReadCache, ReadRef};

use super::elf::{self, Header};
use super::{Bundle, BundleEntry, CodeObject};
use crate::container::{View, bundle};
use crate::msgpack::Budget;
use crate::{Blob, Error, Result, limits};

/// Offload bundles, on their own or in an ELF library, all in memory. The `file` module also finds
/// them in other containers, and bounds what all their objects may cost.
///
/// ```
/// use isakit::amdhsa::{Fatbin, Object, Place};
///
/// let fatbin = Fatbin::parse(std::fs::read("corpora/amdhsa/fill-v4.hipfb")?)?;
/// let entry = fatbin.code_objects().next().unwrap();
/// let mut object = Object::parse(entry.bytes.clone())?;
/// object.set(Place::Kernel(0), ".group_segment_fixed_size", 64u64.into())?;
///
/// let patched = Fatbin::parse(fatbin.replace(entry, &object.to_bytes()?)?)?;
/// assert_ne!(patched.code_objects().next(), Some(entry));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fatbin {
    file: Blob,
    /// The `.hip_fatbin` section, in a host.
    section: Option<Range<usize>>,
    bundles: Vec<Bundle>,
}

/// The offset and size of `.hip_fatbin`, from the section headers and their names alone.
fn section<'a>(file: impl ReadRef<'a>) -> Option<(u64, u64)> {
    let header = Header::parse(file).ok()?;
    let sections = header.section_headers(LE, file).ok()?;
    let names = sections.get(header.shstrndx(LE, file).ok()? as usize)?.data(LE, file).ok()?;
    elf::named(sections, names, ".hip_fatbin")?.file_range(LE).filter(|&(_, size)| size > 0)
}

impl Fatbin {
    /// Whether a file that starts with `head` has bundles. Of a host, only the tables are read.
    pub fn recognises(head: &[u8], file: impl Read + Seek) -> bool {
        bundle::starts(head)
            || head.starts_with(elf::MAGIC) && section(&ReadCache::new(file)).is_some()
    }

    /// Reads every bundle of a file, and expands those that are compressed.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let file: Blob = bytes.into();
        let section =
            section(&*file).map(|(offset, size)| crate::wire::span(offset, size, file.len()));
        let section = section.transpose().map_err(|error| error.within(".hip_fatbin"))?;
        let Range { start: mut at, end } = section.clone().unwrap_or(0..file.len());
        let scope = file.share(&file[..end]);
        let mut budget = limits::unpacked((end - at) as u64);
        let (mut bundles, mut values) = (Vec::new(), Budget::for_file(file.len()));
        loop {
            let bundle = Bundle::parse(&scope, at, &mut budget, &mut values)
                .map_err(|error| error.within_item(bundles.len()).within("bundles"))?;
            at = bundle.range.end;
            at += View::of(&scope).after(at).leading_zeros()?;
            bundles.push(bundle);
            // Anything may trail a file of bundles, but a section holds nothing else.
            if at == end || section.is_none() && !bundle::starts(&scope[at..]) {
                return Ok(Self { file, section, bundles });
            }
        }
    }

    /// The bundles. A library has one for each translation unit with device code.
    pub fn bundles(&self) -> &[Bundle] {
        &self.bundles
    }

    /// The entries of every bundle that hold a code object.
    pub fn code_objects(&self) -> impl Iterator<Item = &BundleEntry> {
        let entries = self.bundles.iter().flat_map(Bundle::entries);
        entries.filter(|entry| CodeObject::recognises(&entry.bytes))
    }

    /// The whole file, with new bytes of the same size in one of its entries.
    ///
    /// A compressed bundle is compressed again, and must fit its old room unless it ends the file.
    pub fn replace(&self, entry: &BundleEntry, bytes: &[u8]) -> Result<Vec<u8>> {
        let bundle = self.bundles.partition_point(|other| other.range.start < entry.bundle_start);
        let old = (self.bundles.get(bundle).filter(|old| old.entries().contains(entry)))
            .ok_or_else(|| Error::not_found("the file has no such bundle entry"))?;
        bundle::check_same_size(entry.bytes.len(), bytes.len())?;
        let (mut out, start) = (self.file.to_vec(), old.range.start);
        let Some(wrapper) = old.wrapper else {
            out[start + entry.offset..][..bytes.len()].copy_from_slice(bytes);
            return Ok(out);
        };
        if *entry.bytes == *bytes {
            return Ok(out);
        }
        let mut expanded = old.expanded.to_vec();
        expanded[entry.offset..][..bytes.len()].copy_from_slice(bytes);
        let next = self.bundles.get(bundle + 1).map(|next| next.range.start);
        let limit = next.or(self.section.as_ref().map(|section| section.end));
        wrapper.replace(out, old.range(), limit, &expanded)
    }
}
