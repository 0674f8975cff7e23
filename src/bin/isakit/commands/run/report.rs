//! What came of a run or a comparison, for people and for scripts.

use std::io::Write;

use anyhow::{Result, anyhow};
use isakit::run::{CodeLocation, Fault, FaultKind, Launch, Surface};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::compare::{Difference, differences};
use super::kernel::LoadedKernel;
use super::save::Saved;
use super::shape::Shape;
use crate::input::{is_standard_stream, label};
use crate::text::{counted, json_text};
use crate::{Status, json, output, ui};

/// One kernel's run.
pub struct Run<'a> {
    pub kernel: &'a LoadedKernel,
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
            FaultKind::Budget => format!(
                "the loop may be endless; if it is not, raise --budget from {}",
                self.launch.budget
            ),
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
    /// The results are equal, but a kernel stored no byte, so that proves nothing.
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
            Some(other) if run.launch.has_written() && other.launch.has_written() => Verdict::Same,
            Some(_) => Verdict::NothingWritten,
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
                _ if self.verdict == Verdict::Fault => self.runs().for_each(Run::note_fault),
                Some(against) => output::print_verdict(|out| self.write_comparison(out, against))?,
                None => self.note_effects(),
            }
            self.note_saved();
        }
        self.warn();
        Ok(match self.verdict {
            Verdict::Done | Verdict::Same => Status::Done,
            Verdict::Fault | Verdict::Different => Status::Finding,
            Verdict::NothingWritten => ui::fail(&self.nothing_written()),
        })
    }

    fn runs(&self) -> impl Iterator<Item = &Run<'a>> {
        [&self.run].into_iter().chain(&self.against)
    }

    /// Says why the result may mean less than it seems to.
    fn warn(&self) {
        for Run { kernel, .. } in self.runs() {
            for assumption in kernel.program.assumptions() {
                ui::warn(format_args!("{}: {}: {assumption}", kernel.label, kernel.name));
            }
        }
        let (Verdict::Same, Some(against)) = (self.verdict, &self.against) else { return };
        if self.run.kernel.differs_only_natively_from(against.kernel) {
            ui::warn(
                "the kernels have the same vISA code; their GEN binaries differ, but those did \
                 not run",
            );
        }
        if self.effects.iter().all(|it| it.changed == 0) {
            ui::warn(
                "both kernels wrote only what was there before, which proves little; leave out \
                 the files, to get random input",
            );
        }
    }

    fn nothing_written(&self) -> anyhow::Error {
        let idle = Vec::from_iter(self.runs().filter(|run| !run.launch.has_written()));
        let who = match idle[..] {
            [Run { kernel, .. }] => format!("{}: {} wrote no byte", kernel.label, kernel.name),
            _ => "neither kernel wrote a byte".to_owned(),
        };
        anyhow!("{who}, so this comparison proves nothing; check the launch and the numbers")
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
            _ => ui::styled(ui::WARNING, "a kernel wrote nothing"),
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

pub fn location_json(CodeLocation { body, index, text, file, line, .. }: &CodeLocation) -> Value {
    let file = file.as_ref().map(|file| json_text(file));
    json!({"body": json_text(body), "index": index, "text": text, "file": file, "line": line})
}
