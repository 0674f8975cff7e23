//! Lays a file out as the library's writer never would, by patching its header in place.

use isakit::visa::{Extent, Header, Relocations, Version};
use proptest::collection::vec;
use proptest::prelude::*;

use super::strategies::bytes;

/// What happens to one section.
#[derive(Clone, Debug)]
pub struct Oddities {
    rank: u8,
    gap: Vec<u8>,
    /// Bytes that a body's size covers after its code.
    slack: Vec<u8>,
    /// Where it points if it is empty.
    stray_offset: Option<u32>,
}

pub fn oddities() -> impl Strategy<Value = Vec<Oddities>> {
    let stray_offset = proptest::option::of(prop_oneof![Just(0), 0..600u32, any::<u32>()]);
    let one = (0..3u8, bytes(2), bytes(1), stray_offset)
        .prop_map(|(rank, gap, slack, stray_offset)| Oddities { rank, gap, slack, stray_offset });
    vec(one, 1..6)
}

struct Section {
    /// The position of its offset in the header. Its size comes next.
    field: usize,
    extent: Extent,
    is_body: bool,
    input_offset: Option<u32>,
}

fn sections(header: &Header) -> Vec<Section> {
    let name_length = if header.version < Version::new(3, 7) { 1 } else { 2 };
    let size_of = |tables: &Relocations| 4 + 4 * (tables.variables.len() + tables.functions.len());
    let mut sections = Vec::new();
    let mut at = 8;
    for kernel in &header.kernels {
        at += name_length + kernel.name.len();
        let input_offset = Some(kernel.input_offset);
        sections.push(Section { field: at, extent: kernel.body, is_body: true, input_offset });
        at += 12 + size_of(&kernel.relocations) + 1;
        for binary in &kernel.gen_binaries {
            let extent = binary.extent;
            sections.push(Section { field: at + 1, extent, is_body: false, input_offset: None });
            at += 9;
        }
    }
    let mut at = header.size;
    for function in header.functions.iter().rev() {
        at -= 8 + size_of(&function.relocations);
        let extent = function.body;
        sections.push(Section { field: at, extent, is_body: extent.size > 0, input_offset: None });
        at -= 1 + name_length + function.name.len();
    }
    sections
}

/// The same content as `file`, with `oddities` dealt to its sections in turn.
pub fn scatter(file: &[u8], oddities: &[Oddities]) -> Vec<u8> {
    let header = Header::parse(file).unwrap();
    let mut sections: Vec<_> = sections(&header).into_iter().zip(oddities.iter().cycle()).collect();
    sections.sort_by_key(|(_, oddities)| oddities.rank);

    let mut out = file[..header.size].to_vec();
    for (Section { field, extent, is_body, input_offset }, oddities) in sections {
        out.extend(&oddities.gap);
        let start = out.len() as u32;
        out.extend(&file[extent.offset as usize..][..extent.size as usize]);
        if is_body {
            out.extend(&oddities.slack);
        }
        let size = out.len() as u32 - start;
        let offset = oddities.stray_offset.filter(|_| size == 0).unwrap_or(start);
        let input_offset = input_offset.map(|old| old - extent.offset + start);
        let fields: Vec<u8> =
            [offset, size].into_iter().chain(input_offset).flat_map(u32::to_le_bytes).collect();
        out[field..][..fields.len()].copy_from_slice(&fields);
    }
    out.extend(&file[header.object_size() as usize..]);
    out
}
