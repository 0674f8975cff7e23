use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::file::{Extraction, Format};

use crate::input::{Input, Reading};
use crate::output::Report;
use crate::{Status, ui};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("destination").required(true),
    after_help = "Examples:
  isakit extract cm_gpuinit_kernel_g9.h -o init.isa
  isakit extract iHD_drv_video.so --object HEVC_BRC_INIT_GENX -o brc.isa
  isakit extract iHD_drv_video.so --dir objects

Of a pack or table, --dir also writes the members. Of a kpack it writes the payloads, and of a
ChipCallable the orchestration binary and the children. In a file's name, `_` stands for all but
ASCII letters and digits, and an object without a name is `object-N`."
)]
pub struct Args {
    /// An object of any format, or a C source or library that holds objects
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,

    /// Write one object to this file
    #[arg(short, long, value_name = "OUT", group = "destination")]
    output: Option<PathBuf>,

    /// Write every object into this folder, named after its array or symbol
    #[arg(long, group = "destination", value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// With --dir, number unnamed objects in the file's order, not vISA and AMDHSA first
    #[arg(long, requires = "dir")]
    all: bool,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let input = self.reading.open(&self.file)?;
        match (&self.output, &self.dir) {
            (Some(output), _) => self.extract_one(&input, output),
            (None, folder) => {
                self.extract_all(&input, folder.as_ref().context("give -o or --dir")?)
            }
        }
    }

    fn extract_one(&self, input: &Input, output: &Path) -> Result<Status> {
        let entry = input.one(&self.reading.choice)?;
        let mut only = None;
        let visited = entry.for_each_part(|part| {
            ensure!(
                only.replace(part).is_none(),
                "it has several parts; write them all with --dir"
            );
            Ok(())
        });
        visited.with_context(|| input.label_of(entry))?;
        let bytes = match only {
            Some(part) => part.bytes,
            None => input.bytes(entry)?,
        };
        self.report.write(output, &bytes, "")
    }

    fn extract_all(&self, input: &Input, folder: &Path) -> Result<Status> {
        let mut entries = input.valid(input.chosen(&self.reading.choice)?)?;
        if !self.all {
            // So `object-3.isa` is vISA object 3, whatever else the file holds.
            entries.sort_by_key(|entry| !matches!(entry.format(), Format::Visa | Format::Amdhsa));
        }
        let mut folder = self.report.folder(folder)?;
        let mut extraction = Extraction::new();
        let bar = ui::progress("extracting", entries.len() as u64);
        for entry in bar.wrap_iter(entries.into_iter()) {
            let written =
                extraction.for_each_file(entry, |name, bytes| folder.write(name, bytes).map(drop));
            written.with_context(|| input.label_of(entry))?;
        }
        drop(bar);
        folder.finish("object")
    }
}
