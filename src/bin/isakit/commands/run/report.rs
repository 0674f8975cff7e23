//! Printing what came of a run or a comparison, for people and for scripts.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use isakit::run::{
    Code, CodeLocation, Difference, Effect, Fault, FaultKind, Report, Run, Sample, Unreached,
    Verdict,
};
use serde_json::{Value, json};

use super::kernel::LoadedKernel;
use super::save::Saved;
use crate::input::{is_standard_stream, label};
use crate::text::{counted, json_text};
use crate::{Status, json, output, ui};

/// How many stretches of unreached code the text shows for each kernel. JSON has all.
const SHOWN_STRETCHES: usize = 10;

pub struct Outcome<'a> {
    pub kernel: &'a LoadedKernel<'a>,
    pub other: Option<&'a LoadedKernel<'a>>,
    pub report: Report,
    /// The numbers that were picked at random, by input.
    pub picked: BTreeMap<usize, String>,
    pub saved: Vec<Saved<'a>>,
}

impl Outcome<'_> {
    pub fn print(self, as_json: bool) -> Result<Status> {
        if as_json {
            output::print_verdict(|out| Ok(json::write_line(out, self.to_json())?))?;
        } else {
            self.print_text()?;
        }
        self.warn();
        Ok(match (self.report.verdict, self.report.doubt) {
            (_, Some(doubt)) => ui::fail(&doubt.into()),
            (Verdict::Done | Verdict::Same, None) => Status::Done,
            (_, None) => Status::Finding,
        })
    }

    fn print_text(&self) -> Result<()> {
        self.note_seed();
        if self.report.verdict == Verdict::Fault {
            self.runs().for_each(|(kernel, run)| note_fault(kernel, run));
        } else if let Some(other) = self.other {
            output::print_verdict(|out| self.write_comparison(out, other))?;
        } else {
            self.note_effects();
        }
        for saved in self.saved.iter().filter(|saved| !is_standard_stream(saved.path)) {
            let input = self.kernel.program.input_name(saved.index);
            let what = if saved.is_difference { "the differences of input" } else { "input" };
            ui::note(format_args!("{}: saved {what} {input}", label(saved.path)));
        }
        Ok(())
    }

    fn against(&self) -> Option<(&LoadedKernel<'_>, &Run)> {
        self.other.zip(self.report.against.as_ref())
    }

    fn runs(&self) -> impl Iterator<Item = (&LoadedKernel<'_>, &Run)> {
        [(self.kernel, &self.report.run)].into_iter().chain(self.against())
    }

    /// Says why the result may mean less than it seems to.
    fn warn(&self) {
        for (kernel, _) in self.runs() {
            for assumption in kernel.program.assumptions() {
                ui::warn(format_args!("{}: {assumption}", kernel.title()));
            }
        }
        let changed_nothing = self.report.effects.iter().all(|effect| effect.changed == 0);
        if self.report.verdict == Verdict::Same && changed_nothing {
            ui::warn(
                "both kernels wrote only what was there before, which proves little; leave out \
                 the files, to get random input",
            );
        }
    }

    fn note_seed(&self) {
        if let Some(seed) = self.report.run.launch.seed
            && !self.picked.is_empty()
        {
            let flags = self.picked.iter().map(|(index, value)| format!(" --arg {index}={value}"));
            ui::note(format_args!("seed {seed} picked{}", String::from_iter(flags)));
        }
    }

    fn note_effects(&self) {
        let mut changes = Vec::new();
        for effect in self.report.effects.iter().filter(|effect| effect.changed > 0) {
            let input = self.kernel.program.input_name(effect.index);
            changes.push(format!("{} of input {input}", counted(effect.changed, "byte")));
        }
        if changes.is_empty() {
            changes.push("nothing".to_owned());
        }
        let threads = counted(self.report.run.launch.grid.thread_count() as usize, "thread");
        // Whoever has just patched a GEN binary must see that it did not run.
        let code = if self.kernel.program.code() == Code::Visa { " of vISA code" } else { "" };
        let title = self.kernel.title();
        ui::note(format_args!("{title}: {threads}{code} changed {}", changes.join(", ")));
    }

    fn write_comparison(&self, out: &mut dyn Write, other: &LoadedKernel<'_>) -> Result<()> {
        let program = &self.kernel.program;
        let is_tolerant = self.report.run.launch.tolerance > 0.0;
        let verdict = match self.report.verdict {
            Verdict::Same if is_tolerant => {
                ui::styled(ui::HEADING, "the results are within the tolerance")
            }
            Verdict::Same => ui::styled(ui::HEADING, "the results are the same"),
            Verdict::Different => ui::styled(ui::ERROR, "the results differ"),
            Verdict::NothingWritten => ui::styled(ui::WARNING, "a kernel wrote nothing"),
            _ => ui::styled(ui::WARNING, "not all that differs has run"),
        };
        let labels = format!("{} against {}", program.label(), other.program.label());
        writeln!(out, "{labels}: {}: {verdict}", program.name())?;
        for Effect { index, shape, changed, differences, .. } in &self.report.effects {
            write!(out, "input {}, {shape}:", program.input_name(*index))?;
            match (&differences[..], *changed) {
                ([], _) if is_tolerant => {
                    writeln!(out, " {} changed, within the tolerance", counted(*changed, "byte"))?
                }
                ([], 0) => writeln!(out, " neither changed it")?,
                ([], _) => writeln!(out, " both changed {} alike", counted(*changed, "byte"))?,
                _ => writeln!(out)?,
            }
            for difference in differences {
                writeln!(out, "  {difference}")?;
            }
        }
        for &index in &self.report.changed_by_other {
            let input = other.program.input_name(index);
            writeln!(
                out,
                "input {input} of {}: only that kernel changed it",
                other.program.label()
            )?;
        }
        for (kernel, run) in self.runs() {
            write_unreached(out, kernel, run)?;
        }
        Ok(())
    }

    fn to_json(&self) -> Value {
        let Report { verdict, run, effects, .. } = &self.report;
        let picked = self.picked.iter();
        let mut line = run_json(self.kernel, run);
        line["verdict"] = verdict.name().into();
        line["threads"] = run.launch.grid.thread_count().into();
        line["seed"] = run.launch.seed.into();
        line["picked"] = picked.map(|(index, it)| json!({"index": index, "value": it})).collect();
        line["surfaces"] = effects.iter().map(|effect| self.effect_json(effect)).collect();
        line["against"] = self.against().map(|(kernel, run)| run_json(kernel, run)).into();
        if self.other.is_some() {
            line["against"]["changed_alone"] = self.report.changed_by_other.clone().into();
        }
        line["changes"] =
            self.saved.iter().map(|it| output::file_written(it.path, it.size)).collect();
        line
    }

    fn effect_json(&self, effect: &Effect) -> Value {
        json!({
            "index": effect.index,
            "name": json_text(&self.kernel.program.parameters()[effect.index].name),
            "shape": effect.shape.to_string(),
            "changed": effect.changed,
            "differences": Vec::from_iter(effect.differences.iter().map(difference_json)),
        })
    }
}

fn write_unreached(out: &mut dyn Write, kernel: &LoadedKernel<'_>, run: &Run) -> Result<()> {
    if run.unreached.is_empty() {
        return Ok(());
    }
    let label = kernel.program.label();
    let differing = counted(run.differing, "changed instruction");
    writeln!(out, "{label}: no thread ran {} of its {differing}:", run.unreached_count())?;
    for stretch in run.unreached.iter().take(SHOWN_STRETCHES) {
        writeln!(out, "  {stretch}")?;
    }
    if let Some(rest @ 1..) = run.unreached.len().checked_sub(SHOWN_STRETCHES) {
        writeln!(out, "  and {}; --json lists all", counted(rest, "more place"))?;
    }
    Ok(())
}

fn note_fault(kernel: &LoadedKernel<'_>, run: &Run) {
    let Some(fault) = &run.fault else { return };
    let heading = ui::styled(ui::ERROR, format!("fault[{}]", fault.kind.name()));
    ui::note(format_args!("{}: {heading}: {fault}", kernel.program.label()));
    let help = match fault.kind {
        FaultKind::Budget => {
            format!(
                "the loop may be endless; if it is not, raise --budget from {}",
                run.launch.budget
            )
        }
        FaultKind::Unsupported => "--list shows all that this kernel cannot run".to_owned(),
        _ if run.launch.trace == Some(fault.thread) => return,
        _ => format!("--trace {} shows how it got there", fault.thread),
    };
    ui::note(format_args!("  {}", ui::styled(ui::FAINT, format_args!("help: {help}"))));
}

fn run_json(kernel: &LoadedKernel<'_>, run: &Run) -> Value {
    let mut keys = kernel.keys.clone();
    keys["fault"] = run.fault.as_deref().map(fault_json).into();
    keys["differing"] = run.differing.into();
    keys["unreached"] = run.unreached.iter().map(unreached_json).collect();
    keys
}

fn unreached_json(stretch: &Unreached) -> Value {
    json!({
        "count": stretch.count,
        "first": location_json(&stretch.first),
        "last": location_json(&stretch.last),
    })
}

fn fault_json(fault: &Fault) -> Value {
    json!({
        "kind": fault.kind.name(),
        "message": fault.message,
        "thread": {"x": fault.thread.x, "y": fault.thread.y},
        "location": location_json(&fault.location),
    })
}

fn difference_json(difference: &Difference) -> Value {
    let first = difference.first.iter().map(|it| {
        let [value, against] = [&it.value, &it.against]
            .map(|it| Value::from_iter(it.iter().copied().map(sample_json)));
        json!({"x": it.position[0], "y": it.position[1], "value": value, "against": against})
    });
    let [left, top] = difference.from;
    let [right, bottom] = difference.to;
    json!({
        "plane": difference.plane(),
        "count": difference.count,
        "total": difference.total(),
        "box": {"left": left, "top": top, "right": right, "bottom": bottom},
        "largest": sample_json(difference.largest),
        "first": Vec::from_iter(first),
    })
}

/// What is not finite is `null`.
fn sample_json(sample: Sample) -> Value {
    match sample {
        Sample::Integer(value) => serde_json::Number::from_i128(value).into(),
        Sample::Float(value) => value.into(),
    }
}

pub fn location_json(location: &CodeLocation) -> Value {
    json!({
        "body": json_text(&location.body),
        "index": location.index,
        "offset": location.offset,
        "text": location.text,
        "file": location.file.as_ref().map(|file| json_text(file)),
        "line": location.line,
    })
}
