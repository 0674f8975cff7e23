//! Order, gaps and stale fields: all that a tree remembers so that a rewrite is exact.
//!
//! Each section stores its own layout, so kernels can be added, moved and removed freely. None of
//! it takes part when sections are compared.

use std::fmt::{self, Display};

use super::{Extent, Header, Object};
use crate::text::counted;
use crate::{Blob, Error, Result};

/// A part of an object that the header locates. Displays as its field path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Section {
    Kernel(usize),
    GenBinary { kernel: usize, index: usize },
    Function(usize),
}

impl Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kernel(index) => write!(f, "kernels[{index}]"),
            Self::GenBinary { kernel, index } => {
                write!(f, "kernels[{kernel}].gen_binaries[{index}]")
            }
            Self::Function(index) => write!(f, "functions[{index}]"),
        }
    }
}

/// Where a section lies. The default is straight after its predecessor in the usual order: each
/// kernel followed by its GEN binaries, then the functions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placement {
    /// Its place in a file that has another order.
    pub rank: Option<u32>,
    /// Unreferenced bytes before it.
    pub gap: Blob,
    /// The offset of an empty section that points at no place between sections.
    pub stray_offset: Option<u32>,
}

/// Field values from the file that cannot be derived from a body's content.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stale {
    /// The fields of a stripped body. They are kept for as long as the body has no code.
    pub stripped: Option<Stripped>,
    pub entry: Option<Misstated>,
    pub input_offset: Option<Misstated>,
    /// A size that runs over the next section, or that of a kernel which ends before its code does.
    pub size: Option<Misstated>,
    /// Bytes after the code that the body's size covers.
    pub slack: Blob,
}

/// The `code_size` and `entry` that a body still states after its code was stripped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stripped {
    pub code_size: u32,
    pub entry: u32,
}

/// A derived field that the file had wrong. It stays wrong only until its true value changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Misstated {
    pub stated: u32,
    pub actual: u32,
}

impl Misstated {
    pub fn new(stated: u32, actual: usize) -> Option<Self> {
        let actual = actual as u32;
        (stated != actual).then_some(Self { stated, actual })
    }

    /// The value to write for a field whose true value is now `actual`.
    pub fn or(misstated: Option<Self>, actual: u32) -> u32 {
        misstated.filter(|old| old.actual == actual).map_or(actual, |old| old.stated)
    }
}

macro_rules! always_equal {
    ($($type:ty),*) => {$(
        impl PartialEq for $type {
            fn eq(&self, _: &Self) -> bool {
                true
            }
        }

        impl Eq for $type {}
    )*};
}

always_equal!(Placement, Stale);

/// A position or a size as the 32-bit field that holds it.
pub(crate) fn offset_field(value: usize) -> Result<u32> {
    u32::try_from(value).map_err(|_| Error::does_not_fit("the object would pass 4 GiB"))
}

/// The sorted offsets of the sections that have bytes.
#[derive(Clone, Debug)]
pub(crate) struct SectionStarts(Vec<u32>);

impl SectionStarts {
    pub fn of(extents: impl Iterator<Item = Extent>) -> Self {
        let filled = extents.filter(|extent| extent.size > 0);
        let mut starts: Vec<u32> = filled.map(|extent| extent.offset).collect();
        starts.sort_unstable();
        Self(starts)
    }

    /// Where the first section after `offset` starts.
    pub fn after(&self, offset: u32) -> Option<u32> {
        self.0.get(self.0.partition_point(|&start| start <= offset)).copied()
    }

    /// Ends a body where the next section starts, if its stated size goes further.
    ///
    /// The last section keeps its size, since nothing else tells a whole file from a cut one.
    pub fn clip(&self, body: Extent) -> Extent {
        let next = self.after(body.offset);
        Extent { size: next.map_or(body.size, |next| body.size.min(next - body.offset)), ..body }
    }
}

/// The bytes of a section, or an error that names the header field at fault.
pub(crate) fn section_bytes(source: &[u8], section: Section, extent: Extent) -> Result<&[u8]> {
    let Extent { offset, size, stated_at } = extent;
    if size == 0 {
        return Ok(&[]);
    }
    let Some(rest) = source.get(offset as usize..) else {
        let error = Error::malformed(format_args!(
            "{offset:#x} is past the end of the object, at {:#x}",
            source.len()
        ));
        return Err(error.at(stated_at).within("offset").within(section));
    };
    let fits = rest.get(..size as usize).filter(|_| extent.end() <= u32::MAX.into());
    fits.ok_or_else(|| {
        let error = Error::malformed(format_args!(
            "needs {} at {offset:#x}, {} left",
            counted(size as usize, "byte"),
            rest.len()
        ));
        error.at(stated_at + 4).within("size").within(section)
    })
}

/// The placement of each of the header's sections, and the trailer.
///
/// No byte may belong to two sections: many kernels sharing one large body would cost quadratic time and memory.
pub(crate) fn survey(header: &Header, source: &Blob) -> Result<(Vec<Placement>, Blob)> {
    let mut sections: Vec<(usize, (Section, Extent))> = header.sections().enumerate().collect();
    let mut placements = vec![Placement::default(); sections.len()];
    sections.sort_by_key(|(_, (_, extent))| (extent.offset, extent.size > 0));

    let last_byte = header.object_size();
    let mut end: usize = header.size;
    let mut previous: Option<Section> = None;
    let mut order: Vec<usize> = Vec::with_capacity(sections.len());
    for (usual, (section, extent)) in sections {
        let start = extent.offset as usize;
        if extent.size == 0 {
            let is_function = matches!(section, Section::Function(_));
            if is_function || start < end || start > source.len() || extent.end() > last_byte {
                placements[usual].stray_offset =
                    Some(extent.offset).filter(|&offset| !is_function || offset != 0);
                continue;
            }
        }
        let size = section_bytes(source, section, extent)?.len();
        if start < end {
            let other = previous.map_or("the header".to_owned(), |section| section.to_string());
            let error = Error::malformed(format_args!(
                "{start:#x} lies inside {other}, which ends at {end:#x}"
            ));
            return Err(error.at(extent.stated_at).within("offset").within(section));
        }
        placements[usual].gap = source.share(&source[end..start]);
        order.push(usual);
        (end, previous) = (start + size, Some(section));
    }
    if !order.is_sorted() {
        for (rank, usual) in (0..).zip(order) {
            placements[usual].rank = Some(rank);
        }
    }
    Ok((placements, source.share(&source[end..])))
}

impl Object {
    /// Every section in the order of the file. One without a rank follows its usual predecessor.
    pub(crate) fn sections_in_file_order(&self) -> Vec<(Section, &Placement)> {
        let mut sections: Vec<(Option<u32>, Section, &Placement)> = Vec::new();
        let mut rank = None;
        let mut add = |section, placement| {
            let &Placement { rank: own, .. } = placement;
            rank = own.or(rank);
            sections.push((rank, section, placement));
        };
        for (kernel, entry) in self.kernels.iter().enumerate() {
            add(Section::Kernel(kernel), &entry.placement);
            for (index, binary) in entry.gen_binaries.iter().enumerate() {
                add(Section::GenBinary { kernel, index }, &binary.placement);
            }
        }
        for (index, function) in self.functions.iter().enumerate() {
            add(Section::Function(index), &function.placement);
        }
        sections.sort_by_key(|&(rank, ..)| rank);
        sections.into_iter().map(|(_, section, placement)| (section, placement)).collect()
    }

    /// The section whose last byte is the file's last.
    pub(crate) fn section_at_end(&self) -> Option<Section> {
        let has_bytes = |section| match section {
            Section::Kernel(_) => true,
            Section::GenBinary { kernel, index } => {
                !self.kernels[kernel].gen_binaries[index].bytes.is_empty()
            }
            Section::Function(index) => self.functions[index].body.is_some(),
        };
        let mut sections = self.sections_in_file_order().into_iter();
        let (last, _) = sections
            .rfind(|&(section, placement)| has_bytes(section) || !placement.gap.is_empty())?;
        (has_bytes(last) && self.trailer.is_empty()).then_some(last)
    }

    pub(crate) fn placements_mut(&mut self) -> impl Iterator<Item = &mut Placement> {
        let kernels = self.kernels.iter_mut().flat_map(|kernel| {
            let binaries = kernel.gen_binaries.iter_mut().map(|binary| &mut binary.placement);
            [&mut kernel.placement].into_iter().chain(binaries)
        });
        kernels.chain(self.functions.iter_mut().map(|function| &mut function.placement))
    }

    /// Corrects every `input_offset` and `entry` that the file had wrong.
    ///
    /// A stripped body keeps its stale values, as the drivers ship them, until it is given code.
    pub fn repair(&mut self) {
        for body in self.bodies_mut() {
            (body.stale.entry, body.stale.input_offset) = (None, None);
        }
    }

    /// Drops gaps and every byte that nothing refers to, corrects stale sizes, and
    /// [repairs](Self::repair) the object.
    pub fn compact(&mut self) {
        self.repair();
        self.trailer = Blob::default();
        for placement in self.placements_mut() {
            placement.gap = Blob::default();
            placement.stray_offset = placement.stray_offset.filter(|&offset| offset == 0);
        }
        for body in self.bodies_mut() {
            (body.stale.slack, body.stale.size) = (Blob::default(), None);
        }
    }
}
