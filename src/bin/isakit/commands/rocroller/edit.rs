use anyhow::{Context, Result, ensure};
use isakit::rocroller::{Architecture, Field, Numbering, Table};

use super::{
    NamesChoice, TargetChoice, architecture, capability_id, open, targets, with_mnemonics,
};
use crate::Status;
use crate::commands::encoding::Encoding;
use crate::edit::Target;
use crate::text::counted;

/// Set a target's capabilities, or the fields of one of its instructions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit rocroller set arch.msgpack --target gfx942 MaxVmcnt=63 HasMFMA --in-place
  isakit rocroller set arch.msgpack --target gfx942 --instruction s_branch latency=4 --in-place")]
pub struct Set {
    #[command(flatten)]
    table: Target,

    #[command(flatten)]
    target: TargetChoice,

    #[command(flatten)]
    names: NamesChoice,

    /// Set this instruction's wait_count, wait_queues, latency, implicit_access, is_branch or max_offset
    #[arg(short, long, value_name = "MNEMONIC")]
    instruction: Option<String>,

    /// A capability by name or id, or a field; a flag has no value
    #[arg(value_name = "NAME[=VALUE]", required = true)]
    assignments: Vec<String>,
}

/// Turn a target's capabilities off
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  isakit rocroller remove arch.msgpack --target gfx942 HasMFMA --in-place"
)]
pub struct Remove {
    #[command(flatten)]
    table: Target,

    #[command(flatten)]
    target: TargetChoice,

    #[command(flatten)]
    names: NamesChoice,

    /// A capability, by name or id
    #[arg(value_name = "CAPABILITY", required = true)]
    capabilities: Vec<String>,
}

/// Keep only the chosen targets
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  isakit rocroller filter arch.msgpack --target gfx942,gfx942:xnack+ -o small.msgpack"
)]
pub struct Filter {
    #[command(flatten)]
    table: Target,

    /// What to keep; gfx942 does not stand for gfx942:xnack+
    #[arg(short, long = "target", value_name = "T", required = true, value_delimiter = ',')]
    targets: Vec<String>,
}

/// An edit keeps the table's form, and rocRoller goes by the file's extension.
fn edit(target: &Target, change: impl FnOnce(&mut Table) -> Result<Vec<String>>) -> Result<Status> {
    let named = target.saving.destination.output().and_then(Encoding::named_by);
    target.edit_opened(open, |table: &mut Table| {
        let own = if table.is_yaml() { Encoding::Yaml } else { Encoding::Msgpack };
        ensure!(
            named.is_none_or(|named| named == own) || target.saving.gate().is_forced(),
            "the output's extension names the other form; use `isakit rocroller convert`, or --force"
        );
        change(table)
    })
}

impl Set {
    pub fn run(self) -> Result<Status> {
        edit(&self.table, |table| {
            let numbering = self.names.confirmed(table)?;
            let architecture = self.target.of_mut(table)?;
            let set = |assignment: &String| {
                let (name, text) = (assignment.split_once('='))
                    .map_or((&**assignment, None), |(name, text)| (name, Some(text)));
                let done = match &self.instruction {
                    Some(mnemonic) => set_field(architecture, &numbering, mnemonic, name, text),
                    None => set_capability(architecture, &numbering, name, text),
                };
                let done = done.with_context(|| format!("cannot set {assignment}"))?;
                Ok(format!("{}: {done}", architecture.target))
            };
            self.assignments.iter().map(set).collect()
        })
    }
}

fn set_capability(
    architecture: &mut Architecture,
    numbering: &Numbering,
    name: &str,
    text: Option<&str>,
) -> Result<String> {
    ensure!(name.parse::<Field>().is_err(), "that is an instruction's field; add --instruction");
    let id = capability_id(numbering, name)?;
    let name = numbering.name_or_id(id);
    let value = numbering.parse_value(id, text)?;
    Ok(match architecture.set_capability(id, value)? {
        Some(old) if old == value => format!("{name} was already set"),
        Some(old) => format!("set {name}, {old} -> {value}"),
        None if text.is_none() => format!("added {name}"),
        None => format!("added {name} = {value}"),
    })
}

fn set_field(
    architecture: &mut Architecture,
    numbering: &Numbering,
    mnemonic: &str,
    name: &str,
    text: Option<&str>,
) -> Result<String> {
    let field: Field = name.parse()?;
    let text = text.with_context(|| format!("{field} needs a value"))?;
    let instruction = match architecture.instruction_mut(mnemonic) {
        Ok(instruction) => instruction,
        Err(error) => return Err(with_mnemonics(&error, mnemonic, architecture)),
    };
    let old = numbering.field(instruction, field);
    numbering.set_field(instruction, field, text)?;
    Ok(format!(
        "{}: set {field}, {old} -> {}",
        instruction.name,
        numbering.field(instruction, field)
    ))
}

impl Remove {
    pub fn run(self) -> Result<Status> {
        edit(&self.table, |table| {
            let numbering = self.names.confirmed(table)?;
            let architecture = self.target.of_mut(table)?;
            let remove = |typed: &String| {
                let id = capability_id(&numbering, typed)?;
                let name = numbering.name_or_id(id);
                ensure!(
                    architecture.capability(id).is_some(),
                    "{} has no capability {name}",
                    architecture.target
                );
                architecture.remove_capability(id)?;
                Ok(format!("{}: removed {name}", architecture.target))
            };
            self.capabilities.iter().map(remove).collect()
        })
    }
}

impl Filter {
    pub fn run(self) -> Result<Status> {
        edit(&self.table, |table| {
            // For the message, which lists the targets.
            self.targets.iter().try_for_each(|target| architecture(table, target).map(drop))?;
            let before = table.architectures.len();
            table.keep(&self.targets)?;
            let dropped = counted(before - table.architectures.len(), "target");
            Ok(vec![format!("kept {}, and dropped {dropped}", targets(table))])
        })
    }
}
