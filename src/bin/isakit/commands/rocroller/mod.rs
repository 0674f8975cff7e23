//! The verbs of rocRoller's architecture tables.

mod compare;
mod convert;
mod edit;
mod show;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use isakit::file::Format;
use isakit::rocroller::{Architecture, CapabilityId, Numbering, Table};
use isakit::{Error, ErrorKind};

use crate::input::{Input, NamesChoice, ObjectChoice};
use crate::select::with_suggestion;
use crate::text::some_of;
use crate::{Status, input};

#[derive(clap::Subcommand)]
pub enum Command {
    Show(show::Args),
    Compare(compare::Args),
    Convert(convert::Args),
    Set(edit::Set),
    Remove(edit::Remove),
    Filter(edit::Filter),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Show(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Convert(args) => args.run(),
            Self::Set(args) => args.run(),
            Self::Remove(args) => args.run(),
            Self::Filter(args) => args.run(),
        }
    }
}

// The `--target` option.
#[derive(clap::Args)]
struct TargetChoice {
    /// The target, such as gfx942:xnack+; may be left out where there is only one
    #[arg(short, long, value_name = "T")]
    target: Option<String>,
}

impl TargetChoice {
    fn of<'a>(&self, table: &'a Table) -> Result<&'a Architecture> {
        match (&self.target, &table.architectures[..]) {
            (_, []) => bail!("the table has no target"),
            (Some(target), _) => architecture(table, target),
            (None, [only]) => Ok(only),
            (None, all) => {
                bail!("there are {} targets; pick one with --target: {}", all.len(), targets(table))
            }
        }
    }

    fn of_mut<'a>(&self, table: &'a mut Table) -> Result<&'a mut Architecture> {
        let target = self.of(table)?.target.clone();
        Ok(table.architecture_mut(target)?)
    }
}

impl NamesChoice {
    fn of(&self, table: &Table) -> Result<Numbering> {
        match &self.names {
            Some(path) => {
                table.numbering_from(input::read(path)?).with_context(|| input::label(path))
            }
            None => Ok(table.numbering()),
        }
    }

    /// The names that a written file may rest on.
    fn confirmed(&self, table: &Table) -> Result<Numbering> {
        if self.names.is_some() { self.of(table) } else { Ok(table.confirmed_numbering()) }
    }
}

/// The one table of a file.
fn read(path: &Path, choice: &ObjectChoice) -> Result<Table> {
    let input = open(path)?;
    input.parse(input.one(choice)?)
}

/// Says so if a file is no table at all.
fn open(path: &Path) -> Result<Input> {
    let input = Input::open_as(path, Format::Rocroller)?;
    if let [entry] = input.file.entries()
        && !Table::recognises(&entry.bytes()?)
    {
        let context = format!("{}: not a rocRoller architecture table", input.label);
        entry.document().context(context)?;
    }
    Ok(input)
}

fn targets(table: &Table) -> String {
    some_of(table.architectures.iter().map(|architecture| &architecture.target))
}

fn architecture<'a>(table: &'a Table, target: &str) -> Result<&'a Architecture> {
    table.architecture(target).map_err(|error| anyhow!("{error}; the table has {}", targets(table)))
}

fn capability_id(numbering: &Numbering, typed: &str) -> Result<CapabilityId> {
    let names = numbering.capability_names().map(str::as_bytes);
    numbering.capability(typed).map_err(|error| match error.kind() {
        ErrorKind::Refused => anyhow!("{error}; give --names GPUCapability.hpp, or an id"),
        _ => with_suggestion(&error, typed, names),
    })
}

/// Adds the nearest mnemonics to the error of a lookup.
fn with_mnemonics(error: &Error, typed: &str, architecture: &Architecture) -> anyhow::Error {
    let names = architecture.instructions.iter().map(|instruction| instruction.name.as_bytes());
    with_suggestion(error, typed, names).context(architecture.target.to_string())
}
