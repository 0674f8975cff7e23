//! Kernels and their GEN binaries.

use nom::combinator::success;

use super::{Body, Input, Relocations};
use crate::visa::Platform;
use crate::visa::layout::{Misstated, Placement, offset_field};
use crate::visa::version::Widths;
use crate::wire::read::{self, Parsed, position};
use crate::wire::{Trace, Writer};
use crate::{Blob, Name, Result};

/// An entry point that a driver can launch.
///
/// ```
/// use isakit::visa::{Object, Platform};
///
/// let mut object = Object::parse(std::fs::read("corpora/valid/version_3_6.isa")?)?;
/// let kernel = object.kernel_mut("copy")?;
/// assert_eq!(kernel.input_name(&kernel.inputs[0]), Some(&b"count"[..]));
///
/// kernel.input_mut("count")?.offset = 64;
/// kernel.add_gen_binary(Platform::PVCXT, vec![0; 16])?;
/// assert_eq!(kernel.gen_binary(Some(Platform::PVCXT))?.bytes.len(), 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// The name in the header, which is the one that drivers look up. The body has its own copy;
    /// [`rename`](Self::rename) changes both.
    pub name: Name,
    /// Its links to file-scope variables and functions.
    pub relocations: Relocations,
    /// Its tables and vISA code.
    pub body: Body,
    /// Its arguments.
    pub inputs: Vec<Input>,
    /// Its native code. Drivers run the last one.
    pub gen_binaries: Vec<GenBinary>,
    pub(crate) placement: Placement,
}

/// A kernel's native code for one GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GenBinary {
    /// The GPU that it is tagged for.
    pub platform: Platform,
    /// The machine code.
    pub bytes: Blob,
    pub(crate) placement: Placement,
}

impl GenBinary {
    /// Native code for `platform`.
    pub fn new(platform: Platform, bytes: impl Into<Blob>) -> Self {
        Self { platform, bytes: bytes.into(), placement: Placement::default() }
    }
}

impl Kernel {
    /// A kernel that has just its name. Fails if the name has a NUL.
    pub fn new(name: impl Into<Name>) -> Result<Self> {
        let name = name.into();
        let body = Body::new(&name)?;
        Ok(Self::with_body(name, body))
    }

    pub(crate) fn with_body(name: Name, body: Body) -> Self {
        let (relocations, placement) = Default::default();
        Self { name, relocations, body, inputs: Vec::new(), gen_binaries: Vec::new(), placement }
    }

    /// The name of an input's symbol, if that is declared.
    pub fn input_name(&self, input: &Input) -> Option<&[u8]> {
        self.body.strings.get(self.body.symbol_name(input.table()?, input.id)?)
    }

    pub(crate) fn read_body<'a, W: Trace>(
        input: read::Input<'a, W>,
        source: &Blob,
        widths: Widths,
        input_offset: u32,
    ) -> Parsed<'a, (Body, Vec<Input>), W> {
        let inputs = (position, Input::table_reader(widths));
        let (rest, (mut body, (inputs_at, inputs), ())) =
            Body::read(input, source, widths, inputs, success(()))?;
        body.stale.input_offset = Misstated::new(input_offset, inputs_at);
        Ok((rest, (body, inputs)))
    }

    /// Writes the body. Returns the true `input_offset` and `entry`.
    pub(crate) fn write_body(&self, out: &mut Writer, widths: Widths) -> Result<(u32, u32)> {
        let inputs = |out: &mut Writer| {
            let inputs_at = offset_field(out.position())?;
            out.table("inputs", widths.inputs, &self.inputs, |input, out| {
                input.write(out, widths)
            })?;
            Ok(inputs_at)
        };
        self.body.write(out, widths, inputs, &[])
    }
}
