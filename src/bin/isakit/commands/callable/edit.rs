use std::path::PathBuf;

use anyhow::Result;
use isakit::callable::Callable;

use super::{Signature, Slots, func_id, read_child};
use crate::edit::Target;
use crate::select::number;
use crate::text::counted;
use crate::{Status, input};

#[derive(clap::Args)]
pub struct Put {
    #[command(flatten)]
    target: CallableTarget,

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
        let code = input::read(&with)?;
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
    target: CallableTarget,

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
    target: CallableTarget,

    /// The device address of the buffer's first byte
    #[arg(long, value_name = "ADDRESS", value_parser = number::<u64>)]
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

#[derive(clap::Args)]
struct CallableTarget {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    slots: Slots,
}

impl CallableTarget {
    /// Writes the result of `change`, which says what it did.
    fn edit(&self, change: impl FnOnce(&mut Callable) -> Result<String>) -> Result<Status> {
        self.target
            .edit_opened(|path| self.slots.open(path), |callable| Ok(vec![change(callable)?]))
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
