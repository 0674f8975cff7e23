use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::file::{Format, Gate};
use isakit::visa::text::{Assembly, Diagnostic, Diagnostics, assemble, assemble_for};
use isakit::visa::{Object, Platform};
use serde_json::json;

use super::embed::{find_target, save_replacement};
use crate::Status;
use crate::edit::Saving;
use crate::input::{self, ObjectChoice};
use crate::select::platform;
use crate::text::counted;
use crate::tools::Compiling;
use crate::ui::{self, ERROR, styled};

#[derive(clap::Args)]
#[command(
    mut_arg("in_place", |arg| arg.requires("into").help("Replace the file that --into names")),
    mut_arg("object", |arg| arg.requires("into")),
    mut_arg("capacity", |arg| arg.requires("into")),
    after_help = "Examples:
  isakit asm kernels.visaasm -o kernels.isa
  isakit asm fill.visaasm --into kernels.c --object FILL --in-place
  isakit dis in.isa | sed 's/0x10:d/0x20:d/' | isakit asm - -o out.isa

With --into, a kernel keeps its GEN binaries if the text has none for it."
)]
pub struct Args {
    /// Text from `isakit dis`, from Intel's tools, or your own
    text: PathBuf,

    /// Put the object in the place of one of this source or library
    #[arg(long, value_name = "HOST")]
    into: Option<PathBuf>,

    #[command(flatten)]
    choice: ObjectChoice,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    compiling: Compiling,

    /// The GPU that the text is for; an address such as `&x[64]` counts in its registers
    #[arg(short, long, value_name = "P", value_parser = platform())]
    platform: Option<Platform>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let text = input::read(&self.text)?;
        let label = input::label(&self.text);
        ensure!(
            !text.starts_with(isakit::visa::Header::MAGIC),
            "{label} is a vISA object, not text; `isakit embed` puts one into a source or library"
        );
        let gate = self.saving.gate().compiler(self.compiling.compiler()?);
        if let Some(host) = &self.into {
            return self.put_into(host, &gate, &text, &label);
        }
        let assembly = match self.assemble(&text, None, &label) {
            Ok(assembly) => assembly,
            Err(diagnostics) => return Ok(report(&label, &diagnostics)),
        };
        drop(text);
        let (path, _lock) = self.saving.destination.lock(&self.text)?;
        let embed_command = format!("asm {}", ui::shell_word(&label));
        self.saving
            .report
            .create_as(&embed_command, &gate, path, assembly.into(), |_| String::new())
    }

    fn put_into(&self, host: &Path, gate: &Gate, text: &[u8], label: &str) -> Result<Status> {
        let output = self.saving.begin(host)?;
        let (host, old) = find_target(host, &self.choice, Some(Format::Visa))?;
        let platform = old.parse::<Object>().ok().and_then(|object| object.platform());
        let assembly = match self.assemble(text, platform, label) {
            Ok(assembly) => assembly,
            Err(diagnostics) => return Ok(report(label, &diagnostics)),
        };
        // An array of any other content takes the object as plain bytes.
        let edited = match old.format() {
            Format::Visa => gate.update(&host.file, &old, assembly),
            _ => gate.create(assembly).and_then(|new| gate.replace(&host.file, &old, new.bytes)),
        };
        save_replacement(&host, edited.with_context(|| host.label_of(&old))?, &output)
    }

    /// `known` is the platform of the object that the text replaces, which counts where one is needed.
    fn assemble(
        &self,
        text: &[u8],
        known: Option<Platform>,
        label: &str,
    ) -> Result<Assembly, Diagnostics> {
        let assembly = match (self.platform, known) {
            (Some(platform), _) => assemble_for(text, platform),
            (None, Some(platform)) => assemble(text).or_else(|_| assemble_for(text, platform)),
            (None, None) => assemble(text),
        }?;
        show_warnings(label, &assembly);
        Ok(assembly)
    }
}

pub fn show_warnings(label: &str, assembly: &Assembly) {
    for warning in &assembly.warnings {
        ui::warn(format_args!("{label}:{warning}"));
    }
}

/// Shows each mistake in the text called `label`.
fn report(label: &str, diagnostics: &Diagnostics) -> Status {
    diagnostics.iter().for_each(|diagnostic| show_mistake(label, diagnostic));
    if !ui::speaks_json() {
        let errors = counted(diagnostics.total(), "error");
        ui::note(format_args!("{label}: {errors}; nothing was written"));
    }
    Status::Failed
}

pub fn show_mistake(label: &str, diagnostic: &Diagnostic) {
    let mut diagnostic = diagnostic.clone();
    diagnostic.message += ui::way_on(diagnostic.needs());
    let Diagnostic { line, column, .. } = diagnostic;
    if !diagnostic.has_place() {
        ui::fail(&anyhow::anyhow!("{label}: {}", diagnostic.message));
    } else if ui::speaks_json() {
        let message = format!("{label}:{line}:{column}: {}", diagnostic.message);
        ui::note_json(json!({"error": {"message": message, "line": line, "column": column}}));
    } else {
        ui::note(format_args!("{}: {label}:{diagnostic}", styled(ERROR, "error")));
    }
}
