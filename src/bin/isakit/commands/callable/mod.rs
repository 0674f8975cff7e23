//! The verbs of PyPTO's ChipCallable.

mod create;
mod edit;
mod extract;

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use isakit::callable::{Callable, Child, Direction, Layout};
use isakit::file::{Format, OpenOptions};
use isakit::parse_integer;

use crate::input::Input;
use crate::{Status, input};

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

// The `--slots` option.
#[derive(clap::Args)]
struct Slots {
    /// Force the header layout with this many signature slots: 128 or 256
    #[arg(long, value_name = "N")]
    slots: Option<Layout>,
}

impl Slots {
    /// Almost any bytes parse as a ChipCallable, so without the option they must also look like one.
    fn open(&self, path: &Path) -> Result<Input> {
        let options = OpenOptions::new().format(Format::Callable);
        let input =
            Input::open(path, &self.slots.into_iter().fold(options, OpenOptions::callable_layout))?;
        if self.slots.is_none() && input.is_bare() {
            let bytes = input.file.only()?.bytes()?;
            ensure!(
                Callable::recognises(&bytes, bytes.len()),
                "{}: not recognised as a ChipCallable; if it is one, give --slots 256 or --slots 128",
                input.label
            );
        }
        Ok(input)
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
    let mut child = Child::new(id, input::read(file)?);
    child.signature = signature.unwrap_or_default().0;
    Ok(child)
}

/// A negative id is read too, so that a child that has one can be removed.
fn func_id(text: &str) -> Result<i32> {
    parse_integer(text).or_else(|| text.parse().ok()).context("a func id is a whole number")
}
