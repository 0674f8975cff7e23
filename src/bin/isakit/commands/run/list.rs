//! `--list`: whether each kernel can run, and what it takes.

use std::io::Write;

use anyhow::{Context, Result};
use isakit::visa::Object;
use isakit::visa::run::{Obstacle, ParameterKind, Program};
use isakit::{Name, printable};
use serde_json::{Value, json};

use super::kernel::takes;
use super::watch::location_json;
use crate::input::{Input, ObjectChoice};
use crate::select::KernelChoice;
use crate::text::{Table, json_text};
use crate::{Status, json, output, ui};

pub fn print(
    input: &Input,
    objects: &ObjectChoice,
    kernels: &KernelChoice,
    as_json: bool,
) -> Result<Status> {
    output::print(|out| {
        // A kernel need only be in one of a library's objects.
        let (mut has_listed, mut absence) = (false, Ok(Status::Done));
        for entry in input.valid(input.chosen(objects)?)? {
            let (object, label): (Object, _) = (input.parse(entry)?, input.label_of(entry));
            let chosen = kernels.or_all(&object).context(label.clone());
            for index in chosen.unwrap_or_else(|error| {
                absence = Err(error);
                0..0
            }) {
                let (name, program) = (&object.kernels[index].name, Program::new(&object, index));
                if as_json {
                    json::write_line(out, input.json_line(Some(entry), to_json(name, &program)))?;
                } else {
                    write!(out, "{label}: {}: ", ui::styled(ui::NAME, name))?;
                    write_text(out, &program)?;
                }
                has_listed = true;
            }
        }
        if has_listed { Ok(Status::Done) } else { absence }
    })
}

fn write_text(out: &mut dyn Write, program: &isakit::Result<Program>) -> Result<()> {
    let cannot = ui::styled(ui::ERROR, "cannot run");
    let program = match program {
        Ok(program) => program,
        Err(error) => return Ok(writeln!(out, "{cannot}: {}", printable(&error.to_string()))?),
    };
    let obstacles = program.obstacles();
    match obstacles.is_empty() {
        true => writeln!(out, "can run")?,
        false => writeln!(out, "{cannot} past these instructions")?,
    }
    for Obstacle { message, location, .. } in obstacles {
        writeln!(out, "  {message}\n    {}", ui::styled(ui::FAINT, location))?;
    }
    let rows = program.parameters().iter().enumerate();
    let rows = rows.map(|(index, it)| [index.to_string(), it.name.to_string(), takes(it)]);
    Ok(write!(out, "{}", Table::new([">input", "name", "takes"], rows).indented())?)
}

fn to_json(name: &Name, program: &isakit::Result<Program>) -> Value {
    let obstacles = Vec::from_iter(program.iter().flat_map(Program::obstacles).map(
        |it| json!({"kind": it.kind.name(), "message": it.message, "location": location_json(&it.location)}),
    ));
    let inputs = program.iter().flat_map(Program::parameters).enumerate().map(|(index, it)| {
        let kind = match it.kind {
            ParameterKind::Value => "value",
            ParameterKind::Surface => "surface",
            _ => "implicit",
        };
        json!({
            "index": index,
            "name": json_text(&it.name),
            "kind": kind,
            "type": it.element.to_string(),
            "elements": it.elements(),
        })
    });
    json!({
        "kernel": json_text(name),
        "can_run": program.is_ok() && obstacles.is_empty(),
        "refusal": program.as_ref().err().map(ToString::to_string),
        "obstacles": obstacles,
        "inputs": Vec::from_iter(inputs),
    })
}
