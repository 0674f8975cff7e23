//! Parses an object, one body at a time.

use std::collections::BTreeMap;

use super::layout::{Misstated, Section, SectionStarts, section_bytes, survey};
use super::version::Widths;
use super::{
    Body, Extent, Function, FunctionEntry, GenBinary, Header, Kernel, KernelEntry, Object,
    short_sizes,
};
use crate::wire::read::{Input, Parsed, finish};
use crate::{Blob, Error, Result};

/// An object whose header has been read, and whose bodies are read on demand.
///
/// ```
/// let reader = isakit::visa::Reader::new(std::fs::read("corpora/samples/sum_skl.isa")?)?;
/// let index = reader.header().kernels.iter().position(|kernel| kernel.name == "sum").unwrap();
/// assert_eq!(reader.kernel(index)?.inputs.len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reader {
    header: Header,
    source: SectionReader,
}

impl Reader {
    /// Reads the header. A `Vec<u8>` or a [`Blob`] is taken without copying.
    pub fn new(bytes: impl Into<Blob>) -> Result<Self> {
        let bytes = bytes.into();
        let mut header = Header::parse(&bytes)?;
        let short_sizes = short_sizes::correct(&mut header, &bytes);
        let widths = header.version.widths()?;
        let starts = header.section_starts();
        Ok(Self { header, source: SectionReader { bytes, widths, starts, short_sizes } })
    }

    /// The header. A kernel whose stated size is too small has its true size here.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Reads one kernel, with its GEN binaries.
    pub fn kernel(&self, index: usize) -> Result<Kernel> {
        let entry = self
            .header
            .kernels
            .get(index)
            .ok_or_else(|| Error::not_found(format_args!("there is no kernel {index}")))?;
        let mut kernel = self.source.bodiless_kernel(index, entry.clone())?;
        self.source.fill(&mut kernel, index, entry.body, entry.input_offset).map(|()| kernel)
    }

    /// Reads one function.
    pub fn function(&self, index: usize) -> Result<Function> {
        let entry = self
            .header
            .functions
            .get(index)
            .ok_or_else(|| Error::not_found(format_args!("there is no function {index}")))?;
        self.source.function(index, entry.clone())
    }

    /// Reads everything.
    pub fn into_object(self) -> Result<Object> {
        let Self { header, source } = self;
        let (placements, trailer) = survey(&header, &source.bytes)?;
        let mut object = Object { globals: header.globals, trailer, ..Object::new(header.version) };
        let bodies: Vec<(Extent, u32)> =
            header.kernels.iter().map(|entry| (entry.body, entry.input_offset)).collect();
        object.kernels.reserve_exact(bodies.len());
        for (index, entry) in header.kernels.into_iter().enumerate() {
            object.kernels.push(source.bodiless_kernel(index, entry)?);
        }
        object.functions.reserve_exact(header.functions.len());
        for (index, entry) in header.functions.into_iter().enumerate() {
            object.functions.push(source.function(index, entry)?);
        }
        for (slot, placement) in object.placements_mut().zip(placements) {
            *slot = placement;
        }
        // Do this last, when the header's memory has been freed, to keep the peak low.
        for (index, (kernel, (extent, input_offset))) in
            object.kernels.iter_mut().zip(bodies).enumerate()
        {
            source.fill(kernel, index, extent, input_offset)?;
        }
        Ok(object)
    }
}

#[derive(Clone, Debug)]
struct SectionReader {
    bytes: Blob,
    widths: Widths,
    starts: SectionStarts,
    /// The stated size of each kernel that is larger, by index.
    short_sizes: BTreeMap<usize, u32>,
}

impl SectionReader {
    fn read<'a, T>(
        &'a self,
        section: Section,
        extent: Extent,
        parser: impl FnOnce(Input<'a>) -> Parsed<'a, T>,
    ) -> Result<T> {
        // An empty section's offset is never checked, so an error must not point there.
        if extent.size == 0 && extent.offset as usize > self.bytes.len() {
            let error = Error::malformed("is 0, but a body cannot be empty");
            return Err(error.at(extent.stated_at + 4).within("size").within(section));
        }
        let bytes = section_bytes(&self.bytes, section, self.starts.clip(extent))?;
        let input = Input::new(bytes, extent.offset as usize);
        finish(parser(input)).map(|(value, _)| value).map_err(|error| error.within(section))
    }

    fn stale_size(&self, extent: Extent) -> Option<Misstated> {
        Misstated::new(extent.size, self.starts.clip(extent).size as usize)
    }

    fn fill(
        &self,
        kernel: &mut Kernel,
        index: usize,
        extent: Extent,
        input_offset: u32,
    ) -> Result<()> {
        let read = |input| Kernel::read_body(input, &self.bytes, self.widths, input_offset);
        (kernel.body, kernel.inputs) = self.read(Section::Kernel(index), extent, read)?;
        kernel.body.stale.size = match self.short_sizes.get(&index) {
            Some(&stated) => Misstated::new(stated, extent.size as usize),
            None => self.stale_size(extent),
        };
        Ok(())
    }

    fn bodiless_kernel(&self, kernel: usize, entry: KernelEntry) -> Result<Kernel> {
        let mut gen_binaries = Vec::with_capacity(entry.gen_binaries.len());
        for (index, binary) in entry.gen_binaries.iter().enumerate() {
            let bytes =
                section_bytes(&self.bytes, Section::GenBinary { kernel, index }, binary.extent)?;
            gen_binaries.push(GenBinary::new(binary.platform, self.bytes.share(bytes)));
        }
        let KernelEntry { name, relocations, .. } = entry;
        Ok(Kernel { relocations, gen_binaries, ..Kernel::with_body(name, Body::default()) })
    }

    fn function(&self, index: usize, entry: FunctionEntry) -> Result<Function> {
        let FunctionEntry { linkage, name, body: extent, relocations } = entry;
        let mut function = Function { linkage, relocations, ..Function::new(name, None) };
        if extent.size > 0 {
            let read = |input| Function::read_body(input, &self.bytes, self.widths);
            let (mut body, input_size, return_size) =
                self.read(Section::Function(index), extent, read)?;
            body.stale.size = self.stale_size(extent);
            function = Function { body: Some(body), input_size, return_size, ..function };
        }
        Ok(function)
    }
}
