use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::callable::Callable;
use isakit::parse_integer;

use super::{Signature, Source, func_id, read_child};
use crate::ui::{self, counted};
use crate::{Status, io};

#[derive(clap::Args)]
pub struct Put {
    #[command(flatten)]
    target: Target,

    /// The child's func id
    #[arg(long, value_name = "ID", value_parser = func_id)]
    child: i32,

    /// The file with the kernel's code
    #[arg(long, value_name = "BIN")]
    with: PathBuf,

    /// The directions of its arguments, such as in,inout,out,scalar
    #[arg(long, value_name = "LIST")]
    signature: Option<Signature>,
}

impl Put {
    pub fn add(self) -> Result<Status> {
        let Self { target, child: id, with, signature } = self;
        let child = read_child(id, signature, &with)?;
        target.edit_children(|callable| {
            let size = counted(child.binary.len(), "byte");
            callable.add_child(child)?;
            Ok(format!("added child {id}, {size}"))
        })
    }

    pub fn replace(self) -> Result<Status> {
        let Self { target, child: id, with, signature } = self;
        let code = io::read(&with)?;
        target.edit_children(|callable| {
            let child = callable.child_mut(id)?;
            let old = std::mem::replace(&mut child.binary, code);
            if let Some(Signature(directions)) = signature {
                child.signature = directions;
            }
            Ok(format!("replaced child {id}, {} -> {} bytes", old.len(), child.binary.len()))
        })
    }
}

/// Remove a child
#[derive(clap::Args)]
#[command(after_help = "Example:\n  isakit callable remove graph.bin --child 7 --in-place")]
pub struct Remove {
    #[command(flatten)]
    target: Target,

    /// The child's func id
    #[arg(long, value_name = "ID", value_parser = func_id)]
    child: i32,
}

impl Remove {
    pub fn run(self) -> Result<Status> {
        self.target.edit_children(|callable| {
            let old = callable.remove_child(self.child)?;
            Ok(format!("removed child {}, {}", self.child, counted(old.binary.len(), "byte")))
        })
    }
}

/// Set each child's address for an upload to a device
#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit callable patch graph.bin --base 0x100000000 -o image.bin")]
pub struct Patch {
    #[command(flatten)]
    target: Target,

    /// The device address of the buffer's first byte
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    base: u64,
}

impl Patch {
    pub fn run(self) -> Result<Status> {
        self.target.edit(|callable| {
            callable.patch(self.base)?;
            let kernels = counted(callable.children.len(), "kernel");
            Ok(format!("patched {kernels} for base {:#x}", self.base))
        })
    }
}

fn address(text: &str) -> Result<u64> {
    parse_integer(text).context("an address is a decimal or 0x number that fits in 64 bits")
}

#[derive(clap::Args)]
struct Target {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    destination: io::Destination,
}

impl Target {
    /// Writes the result of `change`, which says what it did.
    fn edit(&self, change: impl FnOnce(&mut Callable) -> Result<String>) -> Result<Status> {
        let (output, label) =
            (self.destination.path(&self.source.file)?, io::label(&self.source.file));
        let mut callable = self.source.read()?;
        let summary = change(&mut callable).context(label.clone())?;
        io::write(output, &callable.to_bytes().context(label.clone())?)?;
        ui::note(format_args!("{label}: {summary}"));
        ui::warn_of_errors(&label, &callable.check());
        Ok(Status::Done)
    }

    /// Children may move, so a patched image is patched again for the same base.
    fn edit_children(
        &self,
        change: impl FnOnce(&mut Callable) -> Result<String>,
    ) -> Result<Status> {
        self.edit(|callable| {
            let base = callable.base();
            let summary = change(callable)?;
            let Some(base) = base else { return Ok(summary) };
            callable.patch(base)?;
            Ok(format!("{summary}; patched again for base {base:#x}"))
        })
    }
}
