use std::path::PathBuf;

use anyhow::Result;
use isakit::visa::text::{Diagnostics, assemble, assemble_for};
use isakit::visa::{Kernel, Platform};

use crate::select::platform;
use crate::ui::{self, ERROR, counted, styled};
use crate::{Status, io};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit asm kernels.visaasm -o kernels.isa
  isakit dis in.isa | sed 's/0x10:d/0x20:d/' | isakit asm - -o out.isa")]
pub struct Args {
    /// Text from `isakit dis`, from Intel's tools, or your own
    text: PathBuf,

    /// Write the object to this file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// The GPU that the text is for; an address such as `&x[64]` counts in its registers
    #[arg(short, long, value_name = "P", value_parser = platform())]
    platform: Option<Platform>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let text = io::read(&self.text)?;
        let assembled = match self.platform {
            Some(platform) => assemble_for(text, platform),
            None => assemble(text),
        };
        let assembly = match assembled {
            Ok(assembly) => assembly,
            Err(diagnostics) => return Ok(self.report(&diagnostics)),
        };
        let object = assembly.object;
        io::write(&self.output, &object.to_bytes()?)?;
        for warning in &assembly.warnings {
            ui::warn(format_args!("{}:{warning}", io::label(&self.text)));
        }
        assembly
            .stale_kernels
            .iter()
            .for_each(|&index| self.warn_of_stale_code(&object.kernels[index]));
        ui::warn_of_errors(&io::label(&self.text), &object.check());
        Ok(Status::Done)
    }

    fn report(&self, diagnostics: &Diagnostics) -> Status {
        let label = io::label(&self.text);
        diagnostics.iter().for_each(|diagnostic| {
            ui::note(format_args!("{}: {label}:{diagnostic}", styled(ERROR, "error")))
        });
        ui::note(format_args!(
            "{label}: {}; nothing was written",
            counted(diagnostics.total(), "error")
        ));
        Status::Failed
    }

    fn warn_of_stale_code(&self, kernel: &Kernel) {
        let Some(binary) = kernel.gen_binaries.last() else { return };
        let (file, name) =
            (ui::shell_word(&io::label(&self.output)), ui::shell_word(&kernel.name.to_string()));
        ui::warn(format_args!(
            "the code of `{}` was edited, but drivers will run its old GEN binary; to replace that, run\n  \
             isakit gen compile {file} --kernel {name} --platform {} --in-place",
            kernel.name, binary.platform
        ));
    }
}
