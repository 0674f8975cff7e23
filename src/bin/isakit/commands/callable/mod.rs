//! The verbs of PyPTO's ChipCallable.

mod create;
mod edit;
mod extract;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use isakit::callable::{Callable, Child, Direction, Layout};
use isakit::parse_integer;

use crate::{Status, io};

#[derive(clap::Subcommand)]
pub enum Command {
    Create(create::Args),
    Extract(extract::Args),
    /// Add a child after the others
    #[command(
        after_help = "Example:\n  isakit callable add graph.bin --child 4 --with mul.o --signature in,in,out --in-place"
    )]
    Add(edit::Put),
    /// Swap a child's code for code of any size
    #[command(
        after_help = "Example:\n  isakit callable replace graph.bin --child 7 --with add.o --in-place"
    )]
    Replace(edit::Put),
    Remove(edit::Remove),
    Patch(edit::Patch),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Create(args) => args.run(),
            Self::Extract(args) => args.run(),
            Self::Add(args) => args.add(),
            Self::Replace(args) => args.replace(),
            Self::Remove(args) => args.run(),
            Self::Patch(args) => args.run(),
        }
    }
}

#[derive(clap::Args)]
struct Source {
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

#[derive(Clone, Default)]
struct Signature(Vec<Direction>);

impl FromStr for Signature {
    type Err = isakit::Error;

    fn from_str(text: &str) -> isakit::Result<Self> {
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        words.map(str::parse).collect::<isakit::Result<_>>().map(Self)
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
