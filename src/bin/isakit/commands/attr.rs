use anyhow::{Context, Result, anyhow};
use isakit::visa::{AttributeType, Body};

use crate::Status;
use crate::edit::Target;
use crate::select::{KernelChoice, WithNames};
use crate::text::suggestion;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add an attribute or change its value; an existing one keeps its type and width
    #[command(after_help = "Examples:
  isakit attr set kernels.isa --kernel fill SLMSize=4 --in-place
  isakit attr set kernels.isa --kernel fill NoBarrier --in-place
  isakit attr set kernels.isa --kernel fill Revision=7 --type u16 --in-place")]
    Set {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        kernel: KernelChoice,
        /// The attribute; a flag has no value
        #[arg(value_name = "NAME[=VALUE]")]
        assignment: String,
        /// The value's type; bytes are given as hex digits
        #[arg(long = "type", value_name = "T", value_parser = WithNames(str::parse::<AttributeType>, types))]
        ty: Option<AttributeType>,
    },
    /// Remove an attribute
    #[command(
        after_help = "Example:\n  isakit attr remove kernels.isa --kernel fill NoBarrier --in-place"
    )]
    Remove {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        kernel: KernelChoice,
        /// The attribute
        name: String,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Set { target, kernel, assignment, ty } => target.edit_visa(|object| {
                let kernel = kernel.of_mut(object)?;
                let (name, text) = assignment
                    .split_once('=')
                    .map_or((&*assignment, None), |(name, text)| (name, Some(text)));
                let name = kernel.body.resolve_attribute_name(name).to_vec();
                let old = kernel.body.attribute(&name);
                let value = ty.map_or_else(
                    || kernel.body.parse_attribute(&name, text),
                    |ty| ty.parse_value(text),
                );
                let set = value.and_then(|value| {
                    kernel.body.set_attribute(&name, value.clone()).map(|()| value)
                });
                let value = set.with_context(|| format!("cannot set {assignment}"))?;
                let name = isakit::printable(&name);
                Ok(match old {
                    Some(old) => format!("{}: set {name}, {old} -> {value}", kernel.name),
                    None => format!("{}: added {name} = {value} ({})", kernel.name, value.ty()),
                })
            }),
            Self::Remove { target, kernel, name } => target.edit_visa(|object| {
                let kernel = kernel.of_mut(object)?;
                let name = kernel.body.resolve_attribute_name(&name).to_vec();
                let removed = kernel.body.remove_attribute(&name);
                let old = removed.map_err(|error| {
                    anyhow!("{error}{}", suggestion(&name, names(&kernel.body)))
                })?;
                Ok(format!(
                    "{}: removed {}, which was {old}",
                    kernel.name,
                    isakit::printable(&name)
                ))
            }),
        }
    }
}

fn types() -> Vec<&'static str> {
    vec!["flag", "u8", "u16", "u32", "string", "bytes"]
}

fn names(body: &Body) -> impl Iterator<Item = &[u8]> {
    body.attributes.iter().filter_map(|attribute| body.strings.get(attribute.name))
}
