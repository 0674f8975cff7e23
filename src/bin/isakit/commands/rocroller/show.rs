use std::io::Write;

use anyhow::{Context, Result};
use isakit::rocroller::{Architecture, CapabilityId, Field, Instruction, Numbering};
use serde_json::{Value, json};

use super::{NamesChoice, TargetChoice, capability_id, read, with_mnemonics};
use crate::input::Source;
use crate::text::{Table, json_text};
use crate::{Status, input, json, output};

/// Show a target's capabilities and instructions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit rocroller show arch.msgpack --target gfx942
  isakit rocroller show arch.msgpack --target gfx942 --capability HasMFMA --instruction s_branch

Exit status: 0 done, 1 a capability that was asked for is off, 2 could not do the job.")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    target: TargetChoice,

    #[command(flatten)]
    names: NamesChoice,

    /// Show only this capability, by name or id; may be repeated
    #[arg(short, long, value_name = "C")]
    capability: Vec<String>,

    /// Show only this instruction; may be repeated
    #[arg(short, long, value_name = "MNEMONIC")]
    instruction: Vec<String>,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

/// What was asked for. A capability that is off has no value.
struct Answer<'a> {
    architecture: &'a Architecture,
    numbering: &'a Numbering,
    capabilities: Vec<(CapabilityId, Option<i32>)>,
    instructions: Vec<&'a Instruction>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let table = read(&self.source.file, &self.source.choice)?;
        let numbering = self.names.of(&table)?;
        let answer =
            self.target.of(&table).and_then(|architecture| self.ask(architecture, &numbering));
        let answer = answer.with_context(|| input::label(&self.source.file))?;
        output::print_verdict(|out| {
            if self.json {
                Ok(json::write_line(out, answer.summary())?)
            } else {
                answer.describe(out)
            }
        })?;
        let are_on = answer.capabilities.iter().all(|(_, value)| value.is_some());
        Ok(if are_on { Status::Done } else { Status::Finding })
    }

    fn ask<'a>(
        &self,
        architecture: &'a Architecture,
        numbering: &'a Numbering,
    ) -> Result<Answer<'a>> {
        if self.capability.is_empty() && self.instruction.is_empty() {
            let capabilities = architecture.capabilities.iter();
            return Ok(Answer {
                architecture,
                numbering,
                capabilities: capabilities.map(|on| (on.id, Some(on.value))).collect(),
                instructions: architecture.instructions.iter().collect(),
            });
        }
        let capabilities = (self.capability.iter()).map(|typed| {
            capability_id(numbering, typed).map(|id| (id, architecture.capability(id)))
        });
        let instructions = self.instruction.iter().map(|typed| {
            architecture
                .instruction(typed)
                .map_err(|error| with_mnemonics(&error, typed, architecture))
        });
        Ok(Answer {
            architecture,
            numbering,
            capabilities: capabilities.collect::<Result<_>>()?,
            instructions: instructions.collect::<Result<_>>()?,
        })
    }
}

impl Answer<'_> {
    fn describe(&self, out: &mut dyn Write) -> Result<()> {
        let rows = self.capabilities.iter().map(|&(id, value)| {
            let value = match value {
                None => "off".into(),
                Some(0) if self.numbering.is_flag(id) => "on".into(),
                Some(value) => value.to_string(),
            };
            [
                id.0.to_string(),
                self.numbering.capability_name(id).unwrap_or("unknown").into(),
                value,
            ]
        });
        write!(out, "{}", Table::new([">id", "capability", ">value"], rows))?;
        if !self.capabilities.is_empty() && !self.instructions.is_empty() {
            writeln!(out)?;
        }
        let headings = [
            "instruction",
            ">wait_count",
            "wait_queues",
            ">latency",
            "implicit_access",
            "is_branch",
            ">max_offset",
        ];
        let rows = self.instructions.iter().map(|instruction| {
            std::array::from_fn(|column| match column {
                0 => instruction.name.to_string(),
                _ => self.numbering.field(instruction, Field::ALL[column - 1]),
            })
        });
        Ok(write!(out, "{}", Table::new(headings, rows))?)
    }

    fn summary(&self) -> Value {
        let capabilities = (self.capabilities.iter())
            .map(|(id, value)| json!({"id": id.0, "name": self.numbering.capability_name(*id), "value": value}));
        let instructions = self.instructions.iter().map(|instruction| {
            json!({
                "name": json_text(&instruction.name),
                "wait_count": instruction.wait_count,
                "wait_queues": Value::from_iter(instruction.wait_queues.iter().map(|queue| queue.0)),
                "latency": instruction.latency,
                "implicit_access": instruction.implicit_access,
                "is_branch": instruction.is_branch,
                "max_offset": instruction.max_offset,
            })
        });
        json!({
            "target": json_text(&self.architecture.target),
            "capabilities": Value::from_iter(capabilities),
            "instructions": Value::from_iter(instructions),
        })
    }
}
