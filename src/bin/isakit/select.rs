//! Picking one thing by the name that a person typed.

use std::ffi::{OsStr, OsString};
use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use clap::builder::{PossibleValue, TypedValueParser};
use isakit::file::PieceChoice;
use isakit::visa::{Gpu, Kernel, Object, Platform};
use isakit::{ErrorKind, Name, parse_integer};

use crate::text::{counted, suggestion};

// The `--kernel` option.
#[derive(clap::Args)]
pub struct KernelChoice {
    /// The kernel; may be left out where there is only one
    #[arg(short, long, value_name = "NAME")]
    kernel: Option<OsString>,
}

impl KernelChoice {
    pub fn is_given(&self) -> bool {
        self.kernel.is_some()
    }

    pub fn name(&self) -> Option<&[u8]> {
        self.kernel.as_deref().map(OsStr::as_encoded_bytes)
    }

    /// The choice of that kernel's native code.
    pub fn piece(&self, platform: Option<Platform>) -> PieceChoice {
        self.name().into_iter().fold(PieceChoice::new().platform(platform), PieceChoice::kernel)
    }

    pub fn index(&self, object: &Object) -> Result<usize> {
        Ok(object.pick_kernel(self.name())?)
    }

    /// The index of the chosen kernel, or without a choice those of all.
    pub fn or_all(&self, object: &Object) -> Result<Range<usize>> {
        match self.kernel {
            None if object.kernels.len() > 1 => Ok(0..object.kernels.len()),
            _ => self.index(object).map(|index| index..index + 1),
        }
    }

    pub fn of<'a>(&self, object: &'a Object) -> Result<&'a Kernel> {
        Ok(&object.kernels[self.index(object)?])
    }

    pub fn of_mut<'a>(&self, object: &'a mut Object) -> Result<&'a mut Kernel> {
        let index = self.index(object)?;
        Ok(&mut object.kernels[index])
    }
}

/// The index of a kernel's input, given by its name or its index.
pub fn input_index(kernel: &Kernel, typed: &str) -> Result<usize> {
    let names = kernel.inputs.iter().filter_map(|input| kernel.input_name(input));
    input_among(typed, kernel.input_index(typed), &kernel.name, kernel.inputs.len(), names)
}

/// The same among `count` inputs with these `names`, where the lookup by name has given `named`.
pub fn input_among<'a>(
    typed: &str,
    named: isakit::Result<usize>,
    kernel: &Name,
    count: usize,
    names: impl Iterator<Item = &'a [u8]>,
) -> Result<usize> {
    match (named, parse_integer::<usize>(typed)) {
        (Ok(index), _) => Ok(index),
        (Err(_), Some(index)) => {
            let inputs = counted(count, "input");
            ensure!(index < count, "there is no input {index}: kernel `{kernel}` has {inputs}");
            Ok(index)
        }
        (Err(error), None) => Err(with_suggestion(&error, typed, names)),
    }
}

/// The error of a lookup. If nothing is called `typed`, it suggests the nearest of `names`.
pub fn with_suggestion<'a>(
    error: &isakit::Error,
    typed: impl AsRef<[u8]>,
    names: impl Iterator<Item = &'a [u8]>,
) -> anyhow::Error {
    let names = names.filter(|_| error.kind() == ErrorKind::NotFound);
    anyhow!("{error}{}", suggestion(typed.as_ref(), names))
}

/// Reads a numeric option, in decimal or hexadecimal.
pub fn number<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    parse_integer(text)
        .ok_or_else(|| format!("expected a whole number that fits in {} bits", 8 * size_of::<T>()))
}

/// An option's parser, with the names that help and completions offer. It may accept more.
#[derive(Clone)]
pub struct WithNames<P>(pub P, pub fn() -> Vec<&'static str>);

impl<P: TypedValueParser> TypedValueParser for WithNames<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<P::Value, clap::Error> {
        self.0.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.1().into_iter().map(PossibleValue::new)))
    }
}

/// Reads a platform's name or id, or the name of a product that uses it.
pub fn platform() -> impl TypedValueParser<Value = Platform> {
    gpu().map(Gpu::platform)
}

/// Reads the same, where products of one platform differ.
pub fn gpu() -> impl TypedValueParser<Value = Gpu> {
    WithNames(str::parse::<Gpu>, || Gpu::names().collect())
}
