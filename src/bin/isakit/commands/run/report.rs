//! What came of a run or a comparison, for people and for scripts.

use std::io::Write;

use anyhow::Result;
use isakit::visa::run::{Fault, FaultKind, Launch, Surface};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::compare::{Difference, differences};
use super::kernel::Loaded;
use super::save::Saved;
use super::shape::Shape;
use super::watch::location_json;
use crate::input::{is_standard_stream, label};
use crate::text::{counted, json_text};
use crate::{Status, json, output, ui};

/// One kernel's run.
pub struct Run<'a> {
    pub kernel: &'a Loaded,
    pub launch: Launch,
    /// The inputs that hold surfaces.
    pub surfaces: Vec<usize>,
    pub fault: Option<Box<Fault>>,
}

impl Run<'_> {
    fn results(&self) -> impl Iterator<Item = &Surface> {
        self.surfaces.iter().filter_map(|&index| self.launch.surface(index))
    }

    fn to_json(&self) -> Value {
        let fault = self.fault.as_deref().map(|Fault { kind, message, thread, location, .. }| {
            let (thread, location) = (json!({"x": thread.x, "y": thread.y}), location_json(location));
            json!({"kind": kind.name(), "message": message, "thread": thread, "location": location})
        });
        let mut keys = self.kernel.keys.clone();
        keys["fault"] = fault.into();
        keys
    }

    fn note_fault(&self) {
        let Some(fault) = &self.fault else { return };
        let heading = ui::styled(ui::ERROR, format!("fault[{}]", fault.kind.name()));
        ui::note(format_args!("{}: {heading}: {fault}", self.kernel.label));
        let help = match fault.kind {
            FaultKind::Budget => format!("--budget is {}", self.launch.budget),
            FaultKind::Unsupported => "--list shows all that this kernel cannot run".to_owned(),
            _ if self.launch.trace == Some(fault.thread) => return,
            _ => format!("--trace {} shows how it got there", fault.thread),
        };
        ui::note(format_args!("  {}", ui::styled(ui::FAINT, format_args!("help: {help}"))));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Done,
    Fault,
    Same,
    Different,
    /// Neither kernel changed a byte, so their agreement proves nothing.
    NothingWritten,
}

impl Verdict {
    fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Fault => "fault",
            Self::Same => "same",
            Self::Different => "different",
            Self::NothingWritten => "nothing-written",
        }
    }
}

/// What became of one surface.
struct Effect {
    index: usize,
    shape: Shape,
    /// How many bytes the first kernel changed.
    changed: usize,
    differences: Vec<Difference>,
}

pub struct Outcome<'a> {
    arguments: &'a Arguments,
    run: Run<'a>,
    against: Option<Run<'a>>,
    saved: Vec<Saved<'a>>,
    effects: Vec<Effect>,
    verdict: Verdict,
}

impl<'a> Outcome<'a> {
    pub fn new(
        arguments: &'a Arguments,
        run: Run<'a>,
        against: Option<Run<'a>>,
        saved: Vec<Saved<'a>>,
    ) -> Self {
        let has_fault = against.iter().chain([&run]).any(|run| run.fault.is_some());
        let mut theirs = against.iter().filter(|_| !has_fault).flat_map(Run::results);
        let effects =
            arguments.surfaces().zip(run.results()).map(|((index, before), after)| Effect {
                index,
                shape: Shape::of(after),
                changed: before.bytes().iter().zip(after.bytes()).filter(|(a, b)| a != b).count(),
                differences: theirs.next().map(|it| differences(after, it)).unwrap_or_default(),
            });
        let effects = Vec::from_iter(effects);
        let verdict = match &against {
            _ if has_fault => Verdict::Fault,
            None => Verdict::Done,
            _ if effects.iter().any(|it| !it.differences.is_empty()) => Verdict::Different,
            _ if effects.iter().all(|it| it.changed == 0) => Verdict::NothingWritten,
            _ => Verdict::Same,
        };
        drop(theirs);
        Self { arguments, run, against, saved, effects, verdict }
    }

    pub fn print(&self, as_json: bool) -> Result<Status> {
        if as_json {
            output::print_verdict(|out| Ok(json::write_line(out, self.to_json())?))?;
        } else {
            self.note_seed();
            match &self.against {
                against if self.verdict == Verdict::Fault => {
                    [&self.run].into_iter().chain(against).for_each(Run::note_fault);
                }
                Some(against) => output::print_verdict(|out| self.write_comparison(out, against))?,
                None => self.note_effects(),
            }
            self.note_saved();
        }
        if self.verdict == Verdict::NothingWritten {
            ui::warn(
                "neither kernel changed a byte, so this comparison proves nothing; check the \
                 launch and the numbers, and leave out the file of an output",
            );
        }
        let is_finding = matches!(self.verdict, Verdict::Fault | Verdict::Different);
        Ok(if is_finding { Status::Finding } else { Status::Done })
    }

    fn note_seed(&self) {
        let Arguments { seed: Some(seed), picked, .. } = self.arguments else { return };
        if !picked.is_empty() {
            let flags = picked.iter().map(|(index, numbers)| format!(" --arg {index}={numbers}"));
            ui::note(format_args!("seed {seed} picked{}", String::from_iter(flags)));
        }
    }

    fn note_effects(&self) {
        let Run { kernel, launch, .. } = &self.run;
        let changed = self.effects.iter().filter(|it| it.changed > 0).map(|it| {
            format!("{} of input {}", counted(it.changed, "byte"), kernel.input_name(it.index))
        });
        let changed = Some(Vec::from_iter(changed).join(", ")).filter(|it| !it.is_empty());
        ui::note(format_args!(
            "{}: {}: {} changed {}",
            kernel.label,
            kernel.name,
            counted(launch.grid.thread_count() as usize, "thread"),
            changed.as_deref().unwrap_or("nothing")
        ));
    }

    fn note_saved(&self) {
        for Saved { index, path, .. } in self.saved.iter().filter(|it| !is_standard_stream(it.path))
        {
            let input = self.run.kernel.input_name(*index);
            ui::note(format_args!("{}: saved input {input}", label(path)));
        }
    }

    fn write_comparison(&self, out: &mut dyn Write, against: &Run<'_>) -> Result<()> {
        let kernel = self.run.kernel;
        let verdict = match self.verdict {
            Verdict::Same => ui::styled(ui::HEADING, "the results are the same"),
            Verdict::Different => ui::styled(ui::ERROR, "the results differ"),
            _ => ui::styled(ui::WARNING, "nothing was written"),
        };
        writeln!(
            out,
            "{} against {}: {}: {verdict}",
            kernel.label, against.kernel.label, kernel.name
        )?;
        for Effect { index, shape, changed, differences } in &self.effects {
            write!(out, "input {}, {shape}:", kernel.input_name(*index))?;
            match (&differences[..], *changed) {
                ([], 0) => writeln!(out, " neither changed it")?,
                ([], _) => writeln!(out, " both changed {} alike", counted(*changed, "byte"))?,
                _ => writeln!(out)?,
            }
            differences.iter().try_for_each(|difference| write!(out, "{difference}"))?;
        }
        Ok(())
    }

    fn to_json(&self) -> Value {
        let parameters = self.run.kernel.program.parameters();
        let surfaces = self.effects.iter().map(|Effect { index, shape, changed, differences }| {
            json!({
                "index": index,
                "name": json_text(&parameters[*index].name),
                "shape": shape.to_string(),
                "changed": changed,
                "differences": Vec::from_iter(differences.iter().map(Difference::to_json)),
            })
        });
        let picked = self.arguments.picked.iter();
        let picked = picked.map(|(index, numbers)| json!({"index": index, "value": numbers}));
        let mut line = self.run.to_json();
        line["verdict"] = self.verdict.name().into();
        line["threads"] = self.run.launch.grid.thread_count().into();
        line["seed"] = self.arguments.seed.into();
        line["picked"] = picked.collect();
        line["surfaces"] = surfaces.collect();
        line["against"] = self.against.as_ref().map(Run::to_json).into();
        line["changes"] =
            self.saved.iter().map(|it| output::file_written(it.path, it.size)).collect();
        line
    }
}
