//! Functions that kernels call.

use nom::combinator::success;

use super::{Body, Relocations};
use crate::visa::Linkage;
use crate::visa::layout::Placement;
use crate::visa::version::Widths;
use crate::wire::read::{self, Input, Parsed, field};
use crate::wire::{Trace, Writer};
use crate::{Blob, Name, Result};

/// A function that kernels and other functions may call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its visibility. Compilers write `extern` whether or not there is a body.
    pub linkage: Linkage,
    /// The name in the header.
    pub name: Name,
    /// Its links to file-scope variables and functions.
    pub relocations: Relocations,
    /// Its tables and code, or `None` if it is defined elsewhere.
    pub body: Option<Body>,
    /// The size of its arguments, in registers. Stored only with a body.
    pub input_size: u8,
    /// The size of its result, in registers. Stored only with a body.
    pub return_size: u8,
    pub(crate) placement: Placement,
}

impl Function {
    /// A function without arguments or a result.
    pub fn new(name: impl Into<Name>, body: Option<Body>) -> Self {
        let (linkage, relocations, placement) = Default::default();
        Self {
            linkage,
            name: name.into(),
            relocations,
            body,
            input_size: 0,
            return_size: 0,
            placement,
        }
    }

    /// Reads the body, the input size and the return size.
    pub(crate) fn read_body<'a, W: Trace>(
        input: Input<'a, W>,
        source: &Blob,
        widths: Widths,
    ) -> Parsed<'a, (Body, u8, u8), W> {
        let sizes = (field("input_size", read::u8), field("return_size", read::u8));
        let (rest, (body, (), (input_size, return_size))) =
            Body::read(input, source, widths, success(()), sizes)?;
        Ok((rest, (body, input_size, return_size)))
    }

    /// Writes `body` as this function's. Returns the true `entry`.
    pub(crate) fn write_body(&self, body: &Body, out: &mut Writer, widths: Widths) -> Result<u32> {
        body.write(out, widths, |_| Ok(()), &[self.input_size, self.return_size])
            .map(|((), entry)| entry)
    }
}
