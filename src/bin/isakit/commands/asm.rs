use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::file::Format;
use isakit::visa::text::{Assembly, Diagnostic, Diagnostics, assemble, assemble_for};
use isakit::visa::{Object, Platform};
use serde_json::json;

use super::embed::{find_target, replace};
use crate::Status;
use crate::edit::Saving;
use crate::input::{self, ObjectChoice};
use crate::replacement::{is_excerpt, warn_of_losses};
use crate::select::platform;
use crate::text::counted;
use crate::ui::{self, ERROR, styled};

#[derive(clap::Args)]
#[command(
    mut_arg("in_place", |arg| arg.requires("into").help("Replace the file that --into names")),
    mut_arg("object", |arg| arg.requires("into")),
    mut_arg("capacity", |arg| arg.requires("into")),
    after_help = "Examples:
  isakit asm kernels.visaasm -o kernels.isa
  isakit asm fill.visaasm --into kernels.c --object FILL --in-place
  isakit dis in.isa | sed 's/0x10:d/0x20:d/' | isakit asm - -o out.isa"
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

    /// The GPU that the text is for; an address such as `&x[64]` counts in its registers
    #[arg(short, long, value_name = "P", value_parser = platform())]
    platform: Option<Platform>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (text, label) = (input::read(&self.text)?, input::label(&self.text));
        ensure!(
            !text.starts_with(isakit::visa::Header::MAGIC),
            "{label} is a vISA object, not text; `isakit embed` puts one into a source or library"
        );
        let assembly = match assemble_text(&text, self.platform) {
            Ok(assembly) => assembly,
            Err(diagnostics) => return Ok(report(&label, &diagnostics)),
        };
        drop(text);
        let object = assembly.object;
        assembly.warnings.iter().for_each(|warning| ui::warn(format_args!("{label}:{warning}")));
        let bytes = object.to_bytes().context(label.clone())?;
        if let Some(host) = &self.into {
            return self.put_into(host, &object, bytes, &label);
        }
        let (path, _lock) = self.saving.destination.lock(&self.text)?;
        let embed_command = format!("asm {}", ui::shell_word(&label));
        self.saving.report.write_as(&embed_command, path, &bytes, "")?;
        // The check below writes the object once more.
        drop(bytes);
        for &index in &assembly.stale_kernels {
            ui::warn_of_stale_code(path, None, &object.kernels[index]);
        }
        ui::warn_of_errors(&label, &object.check());
        Ok(Status::Done)
    }

    /// Puts `object`, which has `bytes` and comes from the text called `label`, into `host`.
    fn put_into(
        &self,
        host: &Path,
        object: &Object,
        bytes: Vec<u8>,
        label: &str,
    ) -> Result<Status> {
        let output = self.saving.begin(host)?;
        let (host, old) = find_target(host, &self.choice, Some(Format::Visa))?;
        let Ok(earlier) = old.parse::<Object>() else {
            return replace(&host, &old, bytes.into(), &output);
        };
        ensure!(
            !is_excerpt(object, &earlier),
            "{label} has one kernel and no GEN code, like the text of `dis --kernel`, and would \
             replace all of {}; edit the text of the whole object, or use `isakit edit`",
            host.label_of(&old)
        );
        replace(&host, &old, bytes.into(), &output)?;
        warn_of_losses(object, &earlier);
        Ok(Status::Done)
    }
}

/// Assembles `text`, for `platform` if one is known.
pub fn assemble_text(text: &[u8], platform: Option<Platform>) -> Result<Assembly, Diagnostics> {
    match platform {
        Some(platform) => assemble_for(text, platform),
        None => assemble(text),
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
    let (line, column) = (diagnostic.line, diagnostic.column);
    if ui::speaks_json() {
        let message = format!("{label}:{line}:{column}: {}", diagnostic.message);
        ui::note_json(json!({"error": {"message": message, "line": line, "column": column}}));
    } else {
        ui::note(format_args!("{}: {label}:{diagnostic}", styled(ERROR, "error")));
    }
}
