//! Writes an object. Every count, size and offset is derived here.

use super::layout::{Misstated, Placement, Section, offset_field};
use super::version::Widths;
use super::{Body, Extent, FunctionEntry, GenEntry, Header, KernelEntry, Object};
use crate::Result;
use crate::wire::Writer;

/// The derived fields that keep a wrong value from the object's file.
pub(crate) type MisstatedFields = Vec<(Section, &'static str, Misstated)>;

pub(crate) fn write(object: &Object) -> Result<Vec<u8>> {
    let (out, _) = lay_out(object, |widths| Writer::with_capacity(size_hint(object, widths)))?;
    Ok(out.into_bytes())
}

/// It fails just where [`write`] would.
pub(crate) fn misstated_fields(object: &Object) -> Result<MisstatedFields> {
    let (_, misstated) = lay_out(object, |_| Writer::measuring())?;
    Ok(misstated)
}

fn lay_out(
    object: &Object,
    writer: impl FnOnce(Widths) -> Writer,
) -> Result<(Writer, MisstatedFields)> {
    let widths = object.version.widths().map_err(|error| error.within("version"))?;
    let out = writer(widths);
    let mut job = Job {
        object,
        widths,
        out,
        header: blank_header(object),
        misstated: Vec::new(),
        awaits_next: None,
    };

    // The header's size does not depend on its offsets, so a blank one holds its place.
    job.header.write(&mut job.out, widths)?;
    let mut header = Writer::with_capacity(job.out.position());
    for (section, placement) in object.sections_in_file_order() {
        job.section(section, placement).map_err(|error| error.within(section))?;
    }
    job.out.bulk(&object.trailer);
    job.header.write(&mut header, widths)?;
    job.out.overwrite(0, &header.into_bytes());
    Ok((job.out, job.misstated))
}

struct Job<'a> {
    object: &'a Object,
    widths: Widths,
    out: Writer,
    header: Header,
    misstated: MisstatedFields,
    /// The latest section with bytes, if it is a body whose stale size needs a section to follow.
    awaits_next: Option<(Section, Misstated)>,
}

impl Job<'_> {
    /// Writes one section, and enters its extent in the header.
    fn section(&mut self, section: Section, placement: &Placement) -> Result<()> {
        self.out.bulk(&placement.gap);
        let start = self.out.position();
        let mut offset_if_empty = placement.stray_offset;
        let mut stale_size = None;
        let mut short_size = None;
        let mut is_stripped = false;
        match section {
            Section::Kernel(index) => {
                let kernel = &self.object.kernels[index];
                let (input_offset, entry) = kernel.write_body(&mut self.out, self.widths)?;
                self.note_entry(section, &kernel.body, entry);
                let input_offset = self.stated(
                    section,
                    "input_offset",
                    kernel.body.stale.input_offset,
                    input_offset,
                );
                self.header.kernels[index].input_offset = input_offset;
                stale_size = kernel.body.stale.size;
                // A size that ends at the code would make the body read as a stripped one.
                short_size = stale_size.filter(|old| {
                    old.stated < old.actual && old.stated != entry && kernel.body.slack().is_empty()
                });
                is_stripped = kernel.body.is_stripped();
            }
            Section::GenBinary { kernel, index } => {
                self.out.bulk(&self.object.kernels[kernel].gen_binaries[index].bytes);
            }
            Section::Function(index) => {
                let function = &self.object.functions[index];
                if let Some(body) = &function.body {
                    let entry = function.write_body(body, &mut self.out, self.widths)?;
                    self.note_entry(section, body, entry);
                    stale_size = body.stale.size;
                }
                offset_if_empty = offset_if_empty.or(Some(0));
            }
        }
        let size = offset_field(self.out.position())? - start as u32;
        let offset = offset_if_empty.filter(|_| size == 0).unwrap_or(start as u32);
        *self.extent(section) = Extent { offset, size, ..Extent::BLANK };
        if size > 0 {
            self.restore_stale_size(offset);
            let short_size = short_size.filter(|old| old.actual == size);
            let long_size = stale_size.filter(|old| old.actual == size && old.stated > size);
            match short_size {
                // Its code size tells a reader where the body ends.
                Some(old) if !is_stripped => self.misstate_size(section, old),
                _ => self.awaits_next = short_size.or(long_size).map(|old| (section, old)),
            }
        }
        Ok(())
    }

    /// Gives the previous body its stale size, if the section at `next` marks where it really ends.
    fn restore_stale_size(&mut self, next: u32) {
        if let Some((body, size)) = self.awaits_next.take()
            && self.extent(body).end() == u64::from(next)
        {
            self.misstate_size(body, size);
        }
    }

    fn misstate_size(&mut self, body: Section, size: Misstated) {
        self.extent(body).size = size.stated;
        self.misstated.push((body, "size", size));
    }

    fn extent(&mut self, section: Section) -> &mut Extent {
        match section {
            Section::Kernel(index) => &mut self.header.kernels[index].body,
            Section::GenBinary { kernel, index } => {
                &mut self.header.kernels[kernel].gen_binaries[index].extent
            }
            Section::Function(index) => &mut self.header.functions[index].body,
        }
    }

    fn note_entry(&mut self, section: Section, body: &Body, actual: u32) {
        self.stated(section, "entry", body.stale.entry, actual);
    }

    /// The value to write for a derived field, noting it if that is not the true one.
    fn stated(
        &mut self,
        section: Section,
        field: &'static str,
        old: Option<Misstated>,
        actual: u32,
    ) -> u32 {
        let stated = Misstated::or(old, actual);
        if stated != actual {
            self.misstated.push((section, field, Misstated { stated, actual }));
        }
        stated
    }
}

fn blank_header(object: &Object) -> Header {
    let blank = Extent::BLANK;
    let kernels = object.kernels.iter().map(|kernel| KernelEntry {
        name: kernel.name.clone(),
        body: blank,
        input_offset: 0,
        relocations: kernel.relocations.clone(),
        gen_binaries: kernel
            .gen_binaries
            .iter()
            .map(|binary| GenEntry { platform: binary.platform, extent: blank })
            .collect(),
    });
    let functions = object.functions.iter().map(|function| FunctionEntry {
        linkage: function.linkage,
        name: function.name.clone(),
        body: blank,
        relocations: function.relocations.clone(),
    });
    let version = object.version;
    let globals = object.globals.clone();
    Header { version, kernels: kernels.collect(), globals, functions: functions.collect(), size: 0 }
}

/// Enough room for a real object, so that the buffer is not moved half way.
fn size_hint(object: &Object, widths: Widths) -> usize {
    const SMALL_FIELDS_PER_BODY: usize = 256;
    let bodies = object.bodies().map(|(_, body)| body.size_hint(widths) + SMALL_FIELDS_PER_BODY);
    let binaries = object
        .kernels
        .iter()
        .flat_map(|kernel| &kernel.gen_binaries)
        .map(|binary| binary.bytes.len());
    let bulk: usize = bodies.chain(binaries).sum();
    bulk + bulk / 32 + object.trailer.len() + 1024
}
