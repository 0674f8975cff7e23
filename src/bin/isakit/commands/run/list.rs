//! `--list`: whether each kernel can run, and what it takes.

use std::io::Write;

use anyhow::Result;
use isakit::file::{CodeChoice, Entry, FileKind, Format, OpenOptions, Runnable};
use isakit::gpu::Platform;
use isakit::run::{Obstacle, Plan, Program, Trial};
use isakit::{Name, printable};
use serde_json::{Value, json};

use super::report::location_json;
use crate::input::{Input, ObjectChoice};
use crate::select::KernelChoice;
use crate::text::{Table, json_text};
use crate::{json, output, ui};

pub fn print(
    input: &Input,
    objects: &ObjectChoice,
    kernels: &KernelChoice,
    code: Option<CodeChoice>,
    platform: Option<Platform>,
    as_json: bool,
) -> Result<()> {
    output::print(|out| {
        // A kernel need only be in one of a library's objects.
        let mut has_listed = false;
        let mut not_found = None;
        let entries = input.valid(input.chosen(objects)?)?;
        for entry in &entries {
            let label = input.label_of(entry);
            let chosen = match choose(entry, kernels) {
                Ok(chosen) => chosen,
                Err(error) => {
                    not_found.get_or_insert(anyhow::Error::from(error).context(label));
                    continue;
                }
            };
            for mut kernel in chosen {
                kernel.label.clone_from(&label);
                let plan = kernel.plan(code, platform);
                for program in programs(&kernel, &plan) {
                    if as_json {
                        let keys = to_json(kernel.name(), &program);
                        json::write_line(out, input.json_line(Some(entry), keys))?;
                    } else {
                        let label = program.as_ref().map_or(&label[..], |it| it.label());
                        write!(out, "{label}: {}: ", ui::styled(ui::NAME, kernel.name()))?;
                        write_text(out, &program)?;
                    }
                }
                has_listed = true;
            }
        }
        match not_found.filter(|_| !has_listed) {
            None => Ok(()),
            Some(error) if entries.len() == 1 => Err(error),
            Some(error) => {
                Err(error.context(format!("none of the {} objects has the kernel", entries.len())))
            }
        }
    })
}

/// A list of a source's vISA objects leaves out the raw kernels beside them.
pub fn note_raw_kernels(mut input: Input) -> Result<()> {
    let has_visa = input.file.entries().iter().any(|entry| entry.format() == Format::Visa);
    if input.file.kind() != FileKind::Source || !has_visa {
        return Ok(());
    }
    input.reopen(&OpenOptions::new())?;
    for entry in input.file.entries().iter().filter(|entry| entry.format() == Format::Raw) {
        let kernels = entry.runnables().unwrap_or_default();
        if kernels.iter().any(|kernel| kernel.plan(None, None).is_ok()) {
            let name = entry.selector();
            ui::note(format_args!(
                "{}: it also has a raw kernel; add --object {name}",
                input.label
            ));
        }
    }
    Ok(())
}

/// The chosen kernel, or without a choice all.
fn choose(entry: &Entry, kernels: &KernelChoice) -> isakit::Result<Vec<Runnable>> {
    let all = entry.runnables()?;
    if kernels.is_given() || all.is_empty() {
        return Ok(vec![entry.runnable(kernels.name())?]);
    }
    Ok(all)
}

/// Each code that would run, or why none does.
fn programs<'a>(
    kernel: &Runnable,
    plan: &'a isakit::Result<Plan>,
) -> Vec<Result<&'a Program, String>> {
    match plan {
        Ok(plan) => plan.trials().iter().flat_map(Trial::programs).map(Ok).collect(),
        Err(error) => {
            // The line names the kernel already.
            let message = ui::message(&error.clone().into());
            let start = format!("{}: cannot run {}: ", kernel.label, kernel.name());
            vec![Err(message.strip_prefix(&start).unwrap_or(&message).to_owned())]
        }
    }
}

fn write_text(out: &mut dyn Write, program: &Result<&Program, String>) -> Result<()> {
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
    if let Some([x, y, z]) = program.required_group() {
        writeln!(out, "  launched with --global and --local {x}x{y}x{z}")?;
    } else if program.takes_work_items() {
        writeln!(out, "  launched with --global and --local")?;
    }
    for assumption in program.assumptions() {
        writeln!(out, "  assumed: {assumption}")?;
    }
    let rows = program.parameters().iter().enumerate();
    let rows = rows.map(|(index, it)| [index.to_string(), it.name.to_string(), it.takes()]);
    Ok(write!(out, "{}", Table::new([">input", "name", "takes"], rows).indented())?)
}

fn to_json(name: &Name, program: &Result<&Program, String>) -> Value {
    let obstacles = Vec::from_iter(program.iter().copied().flat_map(Program::obstacles).map(
        |it| json!({"kind": it.kind.name(), "message": it.message, "location": location_json(&it.location)}),
    ));
    let inputs =
        program.iter().copied().flat_map(Program::parameters).enumerate().map(|(index, it)| {
            json!({
                "index": index,
                "name": json_text(&it.name),
                "kind": it.kind.name(),
                "type": it.unit.unwrap_or(it.element).to_string(),
                "elements": it.elements(),
            })
        });
    json!({
        "kernel": json_text(name),
        "code": program.as_ref().ok().map(|it| it.code().name()),
        "can_run": program.is_ok() && obstacles.is_empty(),
        "refusal": program.as_ref().err(),
        "local": program.as_ref().ok().and_then(|it| it.required_group()),
        "obstacles": obstacles,
        "assumptions": program.as_ref().map_or(&[][..], |it| it.assumptions()),
        "inputs": Vec::from_iter(inputs),
    })
}
