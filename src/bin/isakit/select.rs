//! Picking one thing by the name that a person typed.

use std::ffi::{OsStr, OsString};
use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValue, TypedValueParser};
use isakit::printable;
use isakit::visa::{Gpu, Kernel, Object, Platform};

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

    pub fn index(&self, object: &Object) -> Result<usize> {
        let names = || object.kernels.iter().map(|kernel| kernel.name.as_bytes());
        match (&self.kernel, object.kernels.len()) {
            (_, 0) => bail!("the object has no kernel"),
            (None, 1) => Ok(0),
            (None, count) => bail!(
                "there are {count} kernels; pick one with --kernel: {}",
                some_of(names().map(printable))
            ),
            (Some(name), _) => {
                let name = name.as_encoded_bytes();
                object
                    .kernel_index(name)
                    .map_err(|error| anyhow!("{error}{}", suggestion(name, names())))
            }
        }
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

/// The end of a message about a mistyped name: the nearest real ones.
pub fn suggestion<'a>(typed: &[u8], names: impl Iterator<Item = &'a [u8]>) -> String {
    const SHOWN: usize = 3;
    const COMPARED_BYTES: usize = 128;
    let folded = |name: &[u8]| {
        String::from_utf8_lossy(&name[..name.len().min(COMPARED_BYTES)]).to_lowercase()
    };
    let typed = folded(typed);
    let mut ranked: Vec<(f64, &[u8])> =
        names.map(|name| (strsim::jaro_winkler(&typed, &folded(name)), name)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(&(best, _)) = ranked.first() else { return String::new() };
    let nearest = ranked.iter().take(SHOWN).filter(|(score, _)| *score >= best - 0.15);
    let nearest: Vec<String> = nearest.map(|(_, name)| format!("`{}`", printable(name))).collect();
    format!("; did you mean {}?", nearest.join(" or "))
}

/// A list of choices that stays readable when there are thousands.
pub fn some_of(choices: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 64;
    let more = choices.len().saturating_sub(SHOWN);
    let mut shown: Vec<String> = choices.take(SHOWN).map(|choice| choice.to_string()).collect();
    shown.extend((more > 0).then(|| format!("and {more} more")));
    shown.join(", ")
}

/// Reads a numeric option, in decimal or hexadecimal.
pub fn number<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    isakit::parse_integer(text)
        .ok_or_else(|| format!("expected a whole number that fits in {} bits", 8 * size_of::<T>()))
}

/// An option's parser, with the names that help and completions offer. It may accept more.
#[derive(Clone)]
pub struct Offering<P>(pub P, pub fn() -> Vec<&'static str>);

impl<P: TypedValueParser> TypedValueParser for Offering<P> {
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
    Offering(str::parse::<Gpu>, || Gpu::names().collect())
}
