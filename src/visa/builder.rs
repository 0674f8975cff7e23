//! Builds a new kernel.

use super::{
    AttributeValue, Input, InputKind, Kernel, Label, LabelKind, Platform, Symbol, Table, Type,
    Variable,
};
use crate::{Blob, Error, Name, Result};

/// Makes a [`Kernel`], and does the bookkeeping of strings, ids and argument offsets.
///
/// Symbols get their ids in the order that they are declared. The first mistake is kept for
/// [`build`](Self::build) to report.
///
/// ```
/// use isakit::visa::{AttributeValue, KernelBuilder, Object, Platform, Type, Version};
///
/// let kernel = KernelBuilder::new("fill")
///     .surface_input("target")
///     .input("value", Type::UD, 1)
///     .attribute("NoBarrier", AttributeValue::Flag)
///     .code(&[0x34, 0, 0, 0]) // ret
///     .gen_binary(Platform::TGLLP, vec![0; 16])
///     .build()?;
/// assert_eq!(kernel.inputs[1].offset, 36);
///
/// let mut object = Object::new(Version::new(3, 6));
/// object.add_kernel(kernel)?;
/// assert!(object.check().is_empty());
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct KernelBuilder(Result<Kernel>);

impl KernelBuilder {
    /// Starts a kernel called `name`.
    pub fn new(name: impl Into<Name>) -> Self {
        Self(Kernel::new(name))
    }

    /// Declares a general variable.
    pub fn variable(self, name: impl AsRef<[u8]>, ty: Type, elements: u16) -> Self {
        self.declare(name, |kernel, name| {
            kernel.body.variables.push(Variable::new(name, ty, elements))
        })
    }

    /// Declares an address variable.
    pub fn address(self, name: impl AsRef<[u8]>, elements: u16) -> Self {
        self.declare(name, |kernel, name| kernel.body.addresses.push(Symbol::new(name, elements)))
    }

    /// Declares a predicate.
    pub fn predicate(self, name: impl AsRef<[u8]>, elements: u16) -> Self {
        self.declare(name, |kernel, name| kernel.body.predicates.push(Symbol::new(name, elements)))
    }

    /// Declares a label.
    pub fn label(self, name: impl AsRef<[u8]>, kind: LabelKind) -> Self {
        self.declare(name, |kernel, name| kernel.body.labels.push(Label::new(name, kind)))
    }

    /// Declares a general variable, and makes it the next argument.
    pub fn input(self, name: impl AsRef<[u8]>, ty: Type, elements: u16) -> Self {
        let element = ty.size().unwrap_or(1).into();
        self.variable(name, ty, elements).pass_last(
            InputKind::GENERAL,
            Table::Variables,
            element,
            elements.into(),
        )
    }

    /// Declares a surface, and makes it the next argument.
    pub fn surface_input(self, name: impl AsRef<[u8]>) -> Self {
        let declared =
            self.declare(name, |kernel, name| kernel.body.surfaces.push(Symbol::new(name, 1)));
        declared.pass_last(InputKind::SURFACE, Table::Surfaces, 4, 1)
    }

    /// Declares a sampler, and makes it the next argument.
    pub fn sampler_input(self, name: impl AsRef<[u8]>) -> Self {
        let declared =
            self.declare(name, |kernel, name| kernel.body.samplers.push(Symbol::new(name, 1)));
        declared.pass_last(InputKind::SAMPLER, Table::Samplers, 4, 1)
    }

    /// Sets a kernel attribute.
    pub fn attribute(self, name: impl AsRef<[u8]>, value: AttributeValue) -> Self {
        self.then(|kernel| kernel.body.set_attribute(name, value))
    }

    /// Sets the encoded vISA code.
    pub fn code(self, code: impl Into<Blob>) -> Self {
        self.then(|kernel| {
            kernel.body.code = code.into();
            Ok(())
        })
    }

    /// Adds native code for one GPU.
    pub fn gen_binary(self, platform: Platform, bytes: impl Into<Blob>) -> Self {
        self.then(|kernel| kernel.add_gen_binary(platform, bytes))
    }

    /// The kernel, or the first mistake.
    pub fn build(self) -> Result<Kernel> {
        self.0
    }

    fn then(self, step: impl FnOnce(&mut Kernel) -> Result<()>) -> Self {
        Self(self.0.and_then(|mut kernel| step(&mut kernel).map(|()| kernel)))
    }

    fn declare(self, name: impl AsRef<[u8]>, add: impl FnOnce(&mut Kernel, u32)) -> Self {
        self.then(|kernel| kernel.body.strings.push(name).map(|name| add(kernel, name)))
    }

    /// Makes the last symbol of `table` an input, aligned to its element.
    fn pass_last(self, kind: InputKind, table: Table, element: u32, elements: u32) -> Self {
        self.then(|kernel| {
            let free = kernel.inputs.last().map_or(Input::FIRST_OFFSET.into(), |last| {
                u32::from(last.offset) + u32::from(last.size)
            });
            let field = |value: u32| {
                u16::try_from(value)
                    .map_err(|_| Error::does_not_fit("the inputs would pass 64 KiB"))
            };
            let id = table.first_id() + kernel.body.count(table) as u32 - 1;
            kernel.inputs.push(Input::new(
                kind,
                id,
                field(free.next_multiple_of(element))?,
                field(element * elements)?,
            ));
            Ok(())
        })
    }
}
