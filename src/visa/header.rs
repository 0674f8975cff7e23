//! The header: the directory of an object's kernels, file-scope variables and functions.

use nom::Parser;

use super::layout::{Section, SectionStarts};
use super::version::Widths;
use super::{Global, Linkage, Platform, Relocations, Version};
use crate::wire::read::{
    self, Input, Parsed, Reads, bytes, counted_bytes, field, finish, position, table,
};
use crate::wire::{Trace, Width, Writer};
use crate::{Name, Result, printable};

/// An object's header, as the file states it. Reading it touches no body.
///
/// ```
/// let bytes = std::fs::read("corpora/samples/blend_pvc.isa")?;
/// let header = isakit::visa::Header::parse(&bytes)?;
/// assert_eq!(header.kernels[0].name, "blend");
/// assert_eq!(header.object_size(), bytes.len() as u64);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The format version.
    pub version: Version,
    /// Where each kernel is.
    pub kernels: Vec<KernelEntry>,
    /// The file-scope variables.
    pub globals: Vec<Global>,
    /// Where each function is.
    pub functions: Vec<FunctionEntry>,
    /// The size of the header itself, in bytes.
    pub size: usize,
}

/// Where the header says that a section is.
#[derive(Clone, Copy, Debug, Eq)]
#[non_exhaustive]
pub struct Extent {
    /// The distance from the start of the object.
    pub offset: u32,
    /// The size in bytes.
    pub size: u32,
    /// The file offset of this extent's fields in the header, for error messages.
    pub(crate) stated_at: usize,
}

/// A kernel's entry in the [`Header`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelEntry {
    /// The kernel's name.
    pub name: Name,
    /// Its tables and vISA code. Drivers ignore the size, so in a stripped object it may run over
    /// the sections that follow. The body then ends where the next section starts.
    pub body: Extent,
    /// The distance from the start of the object to the count of its inputs.
    pub input_offset: u32,
    /// Its links to file-scope variables and functions.
    pub relocations: Relocations,
    /// Its native code.
    pub gen_binaries: Vec<GenEntry>,
}

/// A GEN binary's entry in the [`Header`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GenEntry {
    /// The GPU that it is tagged for.
    pub platform: Platform,
    /// The machine code.
    pub extent: Extent,
}

/// A function's entry in the [`Header`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionEntry {
    /// Its visibility.
    pub linkage: Linkage,
    /// The function's name.
    pub name: Name,
    /// Its tables and code; of size 0 if it is defined elsewhere.
    pub body: Extent,
    /// Its links to file-scope variables and functions.
    pub relocations: Relocations,
}

impl Header {
    /// The four bytes that start every object.
    pub const MAGIC: &'static [u8; 4] = b"CISA";

    /// Parses the header at the start of `bytes`. The rest of the object need not be there.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        finish(Self::read(Input::new(bytes, 0))).map(|(header, _)| header)
    }

    /// The end of the last section: the object's size without trailing bytes.
    pub fn object_size(&self) -> u64 {
        let filled = self.sections().filter(|(_, extent)| extent.size > 0);
        filled.map(|(_, extent)| extent.end()).fold(self.size as u64, u64::max)
    }

    /// Every section, in the order that compilers write them. No body runs over a later section.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (Section, Extent)> {
        let starts = self.section_starts();
        self.stated_sections().map(move |(section, extent)| match section {
            Section::GenBinary { .. } => (section, extent),
            Section::Kernel(_) | Section::Function(_) => (section, starts.clip(extent)),
        })
    }

    pub(crate) fn section_starts(&self) -> SectionStarts {
        SectionStarts::of(self.stated_sections().map(|(_, extent)| extent))
    }

    pub(crate) fn stated_sections(&self) -> impl Iterator<Item = (Section, Extent)> {
        let kernels = self.kernels.iter().enumerate().flat_map(|(kernel, entry)| {
            let binaries = entry.gen_binaries.iter().enumerate();
            let binaries = binaries
                .map(move |(index, binary)| (Section::GenBinary { kernel, index }, binary.extent));
            [(Section::Kernel(kernel), entry.body)].into_iter().chain(binaries)
        });
        kernels.chain(
            self.functions
                .iter()
                .enumerate()
                .map(|(index, entry)| (Section::Function(index), entry.body)),
        )
    }

    pub(crate) fn read<W: Trace>(input: Input<'_, W>) -> Parsed<'_, Self, W> {
        let (input, ((), (version, widths))) =
            (field("magic", magic), field("version", version)).parse(input)?;
        let name = widths.name_length.bytes();
        (
            field("kernels", table(Width::U16, name + 17, KernelEntry::reader(widths))),
            field("globals", table(Width::U16, Global::LEAST_SIZE, Global::reader(widths))),
            field("functions", table(Width::U16, name + 13, FunctionEntry::reader(widths))),
            position,
        )
            .map(|(kernels, globals, functions, size)| Self {
                version,
                kernels,
                globals,
                functions,
                size,
            })
            .parse(input)
    }

    pub(crate) fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.bytes(Self::MAGIC);
        out.bytes(&[self.version.major, self.version.minor]);
        out.table("kernels", Width::U16, &self.kernels, |kernel, out| kernel.write(out, widths))?;
        out.table("globals", Width::U16, &self.globals, |global, out| global.write(out, widths))?;
        out.table("functions", Width::U16, &self.functions, |function, out| {
            function.write(out, widths)
        })
    }
}

fn magic<W: Trace>(input: Input<'_, W>) -> Parsed<'_, (), W> {
    match bytes(Header::MAGIC.len()).parse(input)? {
        (rest, found) if found == Header::MAGIC => Ok((rest, ())),
        (_, found) => Err(input
            .fail(format_args!("a vISA object starts with `CISA`, not `{}`", printable(found)))),
    }
}

fn version<W: Trace>(input: Input<'_, W>) -> Parsed<'_, (Version, Widths), W> {
    let (rest, (major, minor)) =
        (field("major", read::u8), field("minor", read::u8)).parse(input)?;
    let version = Version::new(major, minor);
    let widths = version.widths().map_err(|error| input.fail_with(error))?;
    Ok((rest, (version, widths)))
}

impl PartialEq for Extent {
    fn eq(&self, other: &Self) -> bool {
        (self.offset, self.size) == (other.offset, other.size)
    }
}

impl Extent {
    pub(crate) const BLANK: Self = Self { offset: 0, size: 0, stated_at: 0 };

    pub(crate) fn end(self) -> u64 {
        u64::from(self.offset) + u64::from(self.size)
    }

    fn read<W: Trace>(input: Input<'_, W>) -> Parsed<'_, Self, W> {
        (position, field("offset", read::u32), field("size", read::u32))
            .map(|(stated_at, offset, size)| Self { offset, size, stated_at })
            .parse(input)
    }

    fn write(self, out: &mut Writer) {
        out.u32(self.offset);
        out.u32(self.size);
    }
}

impl KernelEntry {
    fn reader<'a, W: Trace>(widths: Widths) -> impl Reads<'a, Self, W> {
        let binary = (field("platform", read::u8).map(Platform), Extent::read)
            .map(|(platform, extent)| GenEntry { platform, extent });
        (
            field("name", counted_bytes(widths.name_length)).map(Name::from),
            Extent::read,
            field("input_offset", read::u32),
            Relocations::reader(),
            field("gen_binaries", table(Width::U8, 9, binary)),
        )
            .map(|(name, body, input_offset, relocations, gen_binaries)| Self {
                name,
                body,
                input_offset,
                relocations,
                gen_binaries,
            })
    }

    fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.counted_bytes("name", widths.name_length, &self.name)?;
        self.body.write(out);
        out.u32(self.input_offset);
        self.relocations.write(out)?;
        out.table("gen_binaries", Width::U8, &self.gen_binaries, |binary, out| {
            out.u8(binary.platform.0);
            binary.extent.write(out);
            Ok(())
        })
    }
}

impl FunctionEntry {
    fn reader<'a, W: Trace>(widths: Widths) -> impl Reads<'a, Self, W> {
        (
            field("linkage", read::u8).map(Linkage),
            field("name", counted_bytes(widths.name_length)).map(Name::from),
            Extent::read,
            Relocations::reader(),
        )
            .map(|(linkage, name, body, relocations)| Self {
                linkage,
                name,
                body,
                relocations,
            })
    }

    fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.u8(self.linkage.0);
        out.counted_bytes("name", widths.name_length, &self.name)?;
        self.body.write(out);
        self.relocations.write(out)
    }
}
