//! The verbs of rocRoller's architecture tables.

mod compare;
mod edit;
mod show;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use isakit::rocroller::{Architecture, CapabilityId, Numbering, Table};
use isakit::{Error, ErrorKind};

use crate::select::{some_of, suggestion};
use crate::{Status, io};

#[derive(clap::Subcommand)]
pub enum Command {
    Show(show::Args),
    Compare(compare::Args),
    Set(edit::Set),
    Remove(edit::Remove),
    Filter(edit::Filter),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Show(args) => args.run(),
            Self::Compare(args) => args.run(),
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

// The `--names` option.
#[derive(clap::Args)]
struct NamesChoice {
    /// Take the names of capabilities from this GPUCapability.hpp
    #[arg(long, value_name = "HEADER")]
    names: Option<PathBuf>,
}

impl NamesChoice {
    fn of(&self, table: &Table) -> Result<Numbering> {
        match &self.names {
            Some(path) => table.numbering_from(io::read(path)?).with_context(|| io::label(path)),
            None => Ok(table.numbering()),
        }
    }
}

fn read(path: &Path) -> Result<Table> {
    let bytes = io::read(path)?;
    Table::parse(bytes.clone()).with_context(|| match Table::recognises(&bytes) {
        true => io::label(path),
        false => format!("{}: not a rocRoller architecture table in MessagePack", io::label(path)),
    })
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
        _ => anyhow!("{error}{}", suggestion(typed.as_bytes(), names)),
    })
}

/// Adds the nearest mnemonics to the error of a lookup.
fn with_mnemonics(error: &Error, typed: &str, architecture: &Architecture) -> anyhow::Error {
    let names = architecture.instructions.iter().map(|instruction| instruction.name.as_bytes());
    let names = names.filter(|_| error.kind() == ErrorKind::NotFound);
    anyhow!("{}: {error}{}", architecture.target, suggestion(typed.as_bytes(), names))
}
