use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use isakit::callable::{Callable, Child, Direction, Layout};
use isakit::parse_integer;

use crate::ui::{self, counted};
use crate::{Status, io};

/// Create or patch a PyPTO ChipCallable, or extract, add, replace or remove a child
#[derive(clap::Subcommand)]
pub enum Command {
    /// Build one from an orchestration binary and kernels
    #[command(
        after_help = "Example:\n  isakit callable create --binary orch.so --func-name entry --child 0:in,out=add.o -o graph.bin"
    )]
    Create(Create),
    /// Write a child's code, or the orchestration binary, to a file
    #[command(
        group = clap::ArgGroup::new("part").required(true),
        after_help = "Example:\n  isakit callable extract graph.bin --child 7 -o add.o"
    )]
    Extract {
        #[command(flatten)]
        source: Source,
        /// The child's func id
        #[arg(long, value_name = "ID", value_parser = func_id, group = "part")]
        child: Option<i32>,
        /// Take the orchestration binary
        #[arg(long, group = "part")]
        orchestration: bool,
        /// Write the code to this file
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Add a child after the others
    #[command(
        after_help = "Example:\n  isakit callable add graph.bin --child 4 --with mul.o --signature in,in,out --in-place"
    )]
    Add(NewCode),
    /// Swap a child's code for code of any size
    #[command(
        after_help = "Example:\n  isakit callable replace graph.bin --child 7 --with add.o --in-place"
    )]
    Replace(NewCode),
    /// Remove a child
    #[command(after_help = "Example:\n  isakit callable remove graph.bin --child 7 --in-place")]
    Remove {
        #[command(flatten)]
        target: Target,
        /// The child's func id
        #[arg(long, value_name = "ID", value_parser = func_id)]
        child: i32,
    },
    /// Set each child's address for an upload to a device
    #[command(
        after_help = "Example:\n  isakit callable patch graph.bin --base 0x100000000 -o image.bin"
    )]
    Patch {
        #[command(flatten)]
        target: Target,
        /// The device address of the buffer's first byte
        #[arg(long, value_name = "ADDRESS", value_parser = address)]
        base: u64,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Create(create) => create.run(),
            Self::Extract { source, child, output, .. } => {
                let (callable, label) = (source.read()?, io::label(&source.file));
                ensure!(
                    !io::is_same_file(&source.file, &output),
                    "{label}: the output would replace the file that it comes from"
                );
                let code = match child {
                    Some(id) => &callable.child(id).context(label)?.binary,
                    None => &callable.binary,
                };
                io::write(&output, code).map(|()| Status::Done)
            }
            Self::Add(NewCode { target, child: id, with, signature }) => {
                let child = read_child(id, signature, &with)?;
                target.edit_children(|callable| {
                    let size = counted(child.binary.len(), "byte");
                    callable.add_child(child)?;
                    Ok(format!("added child {id}, {size}"))
                })
            }
            Self::Replace(NewCode { target, child: id, with, signature }) => {
                let code = io::read(&with)?;
                target.edit_children(|callable| {
                    let child = callable.child_mut(id)?;
                    let old = std::mem::replace(&mut child.binary, code);
                    if let Some(Signature(directions)) = signature {
                        child.signature = directions;
                    }
                    Ok(format!(
                        "replaced child {id}, {} -> {} bytes",
                        old.len(),
                        child.binary.len()
                    ))
                })
            }
            Self::Remove { target, child: id } => target.edit_children(|callable| {
                let old = callable.remove_child(id)?;
                Ok(format!("removed child {id}, {}", counted(old.binary.len(), "byte")))
            }),
            Self::Patch { target, base } => target.edit(|callable| {
                callable.patch(base)?;
                Ok(format!(
                    "patched {} for base {base:#x}",
                    counted(callable.children.len(), "kernel")
                ))
            }),
        }
    }
}

#[derive(clap::Args)]
pub struct Source {
    /// A ChipCallable
    file: PathBuf,

    /// Force the header layout with this many signature slots: 128 or 256
    #[arg(long, value_name = "N")]
    slots: Option<Layout>,
}

impl Source {
    fn read(&self) -> Result<Callable> {
        let (bytes, label) = (io::read(&self.file)?, io::label(&self.file));
        if let Some(layout) = self.slots {
            return Callable::parse_as(bytes, layout).context(label);
        }
        ensure!(
            Callable::recognises(&bytes, bytes.len()),
            "{label}: not recognised as a ChipCallable; if it is one, give --slots 256 or --slots 128"
        );
        Callable::parse(bytes).context(label)
    }
}

#[derive(clap::Args)]
pub struct Target {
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

#[derive(clap::Args)]
pub struct NewCode {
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

#[derive(clap::Args)]
pub struct Create {
    /// The orchestration binary
    #[arg(long, value_name = "BIN")]
    binary: PathBuf,

    /// Its entry symbol
    #[arg(long, value_name = "NAME")]
    func_name: String,

    /// Its configuration symbol
    #[arg(long, value_name = "NAME")]
    config_name: Option<String>,

    /// The directions of the entry's arguments, such as in,inout,out,scalar
    #[arg(long, value_name = "LIST")]
    signature: Option<Signature>,

    /// A kernel, as its func id, its directions if it has any, and its file; may be repeated
    #[arg(long, value_name = "ID[:LIST]=BIN")]
    child: Vec<ChildPart>,

    /// The header's signature slots: 128 or 256
    #[arg(long, value_name = "N", default_value_t)]
    slots: Layout,

    /// Write the ChipCallable to this file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Create {
    fn run(self) -> Result<Status> {
        let mut callable = Callable::new(self.slots, self.func_name, io::read(&self.binary)?);
        callable.config_name = self.config_name.unwrap_or_default().into();
        callable.signature = self.signature.unwrap_or_default().0;
        for ChildPart { id, signature, file } in self.child {
            let child = read_child(id, Some(signature), &file)?;
            callable.add_child(child).with_context(|| io::label(&file))?;
        }
        io::write(&self.output, &callable.to_bytes()?)?;
        ui::warn_of_errors(&io::label(&self.output), &callable.check());
        Ok(Status::Done)
    }
}

#[derive(Clone, Default)]
struct Signature(Vec<Direction>);

impl FromStr for Signature {
    type Err = isakit::Error;

    fn from_str(text: &str) -> isakit::Result<Self> {
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        words.map(str::parse).collect::<isakit::Result<_>>().map(Self)
    }
}

#[derive(Clone)]
struct ChildPart {
    id: i32,
    signature: Signature,
    file: PathBuf,
}

impl FromStr for ChildPart {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (child, file) =
            text.split_once('=').context("write it as 7=add.o or 7:in,out=add.o")?;
        let (id, signature) = child.split_once(':').unwrap_or((child, ""));
        Ok(Self { id: func_id(id)?, signature: signature.parse()?, file: file.into() })
    }
}

fn read_child(id: i32, signature: Option<Signature>, file: &Path) -> Result<Child> {
    let mut child = Child::new(id, io::read(file)?);
    child.signature = signature.unwrap_or_default().0;
    Ok(child)
}

/// A negative id is read too, so that a child that has one can be removed.
fn func_id(text: &str) -> Result<i32> {
    parse_integer(text).or_else(|| text.parse().ok()).context("a func id is a whole number")
}

fn address(text: &str) -> Result<u64> {
    parse_integer(text).context("an address is a decimal or 0x number that fits in 64 bits")
}
