//! `--list`: whether each kernel can run, and what it takes.

use std::io::Write;

use anyhow::Result;
use isakit::run::{Obstacle, Program};
use isakit::visa::{Object, Platform};
use isakit::{Name, printable};
use serde_json::{Value, json};

use super::kernel::translate;
use super::report::location_json;
use crate::input::{Input, ObjectChoice};
use crate::select::KernelChoice;
use crate::text::{Table, json_text};
use crate::{Status, json, output, ui};

pub fn print(
    input: &Input,
    objects: &ObjectChoice,
    kernels: &KernelChoice,
    platform: Option<Platform>,
    as_json: bool,
) -> Result<Status> {
    output::print(|out| {
        // A kernel need only be in one of a library's objects.
        let mut has_listed = false;
        let mut not_found = None;
        let entries = input.valid(input.chosen(objects)?)?;
        for entry in &entries {
            let object: Object = input.parse(entry)?;
            let label = input.label_of(entry);
            let chosen = match kernels.or_all(&object) {
                Ok(chosen) => chosen,
                Err(error) => {
                    not_found.get_or_insert(error.context(label));
                    continue;
                }
            };
            for index in chosen {
                let name = &object.kernels[index].name;
                let program =
                    translate(&object, index, platform).map_err(|error| ui::message(&error.into()));
                if as_json {
                    json::write_line(out, input.json_line(Some(entry), to_json(name, &program)))?;
                } else {
                    write!(out, "{label}: {}: ", ui::styled(ui::NAME, name))?;
                    write_text(out, &program)?;
                }
                has_listed = true;
            }
        }
        match not_found.filter(|_| !has_listed) {
            None => Ok(Status::Done),
            Some(error) if entries.len() == 1 => Err(error),
            Some(error) => {
                Err(error.context(format!("none of the {} objects has the kernel", entries.len())))
            }
        }
    })
}

fn write_text(out: &mut dyn Write, program: &Result<Program, String>) -> Result<()> {
    let cannot = ui::styled(ui::ERROR, "cannot run");
    let program = match program {
        Ok(program) => program,
        Err(error) => return Ok(writeln!(out, "{cannot}: {}", printable(error))?),
    };
    let obstacles = program.obstacles();
    if obstacles.is_empty() {
        writeln!(out, "can run")?;
    } else {
        writeln!(out, "{cannot} past these instructions")?;
    }
    for Obstacle { message, location, .. } in obstacles {
        writeln!(out, "  {message}\n    {}", ui::styled(ui::FAINT, location))?;
    }
    for assumption in program.assumptions() {
        writeln!(out, "  assumed: {assumption}")?;
    }
    let rows = program.parameters().iter().enumerate();
    let rows = rows.map(|(index, it)| [index.to_string(), it.name.to_string(), it.takes()]);
    Ok(write!(out, "{}", Table::new([">input", "name", "takes"], rows).indented())?)
}

fn to_json(name: &Name, program: &Result<Program, String>) -> Value {
    let obstacles = Vec::from_iter(program.iter().flat_map(Program::obstacles).map(
        |it| json!({"kind": it.kind.name(), "message": it.message, "location": location_json(&it.location)}),
    ));
    let inputs = program.iter().flat_map(Program::parameters).enumerate().map(|(index, it)| {
        json!({
            "index": index,
            "name": json_text(&it.name),
            "kind": it.kind.name(),
            "type": it.element.to_string(),
            "elements": it.elements(),
        })
    });
    json!({
        "kernel": json_text(name),
        "can_run": program.is_ok() && obstacles.is_empty(),
        "refusal": program.as_ref().err(),
        "obstacles": obstacles,
        "assumptions": program.as_ref().map_or(&[][..], Program::assumptions),
        "inputs": Vec::from_iter(inputs),
    })
}
