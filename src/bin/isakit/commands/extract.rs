use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::file::{Format, Part};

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
        let (entry, mut only) = (input.one(&self.reading.choice)?, None);
        let visited = entry.for_each_part(|part| {
            ensure!(
                only.replace(part).is_none(),
                "it has several parts; write them all with --dir"
            );
            Ok(())
        });
        visited.with_context(|| input.label_of(entry))?;
        let bytes = only.map_or_else(|| input.bytes(entry), |part: Part| Ok(part.bytes))?;
        self.report.write(output, &bytes, "")
    }

    fn extract_all(&self, input: &Input, folder: &Path) -> Result<Status> {
        let mut entries = input.valid(input.chosen(&self.reading.choice)?)?;
        if !self.all {
            // So `object-3.isa` is vISA object 3, whatever else the file holds.
            entries.sort_by_key(|entry| !matches!(entry.format(), Format::Visa | Format::Amdhsa));
        }
        let (mut folder, mut names) = (self.report.folder(folder)?, FileNames::default());
        let bar = ui::progress("extracting", entries.len() as u64);
        let mut parts = 0;
        for entry in bar.wrap_iter(entries.into_iter()) {
            // Counts on from the object's index, so that one chosen object is named as among all.
            let first = entry.index().unwrap_or_default().saturating_sub(parts);
            let mut name = String::new();
            let mut write = |part: Part| {
                name = names.next(part.name.as_deref(), first + parts, part.extension);
                parts += 1;
                folder.write(&name, &part.bytes).map(drop)
            };
            entry.for_each_part(&mut write).with_context(|| input.label_of(entry))?;
            if matches!(entry.format(), Format::KernelPack | Format::KernelTable) {
                let members = entry.members().with_context(|| input.label_of(entry))?;
                let stem = name.trim_end_matches(".bin").as_bytes();
                for Part { name, extension, bytes, .. } in members.parts() {
                    let name = [stem, b"_", &name.unwrap_or_default()].concat();
                    folder.write(&names.next(Some(&name), folder.written, extension), &bytes)?;
                }
            }
        }
        drop(bar);
        folder.finish("object")
    }
}

/// File names made from names in a file: harmless on any system, and distinct even where case is folded.
#[derive(Default)]
struct FileNames(HashSet<String>);

impl FileNames {
    fn next(&mut self, name: Option<&[u8]>, index: usize, extension: &str) -> String {
        const LONGEST: usize = 200;
        let harmless =
            |&byte: &u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
        let stem: Option<String> =
            name.map(|name| name.iter().take(LONGEST).map(harmless).collect());
        // Stems have no `-`, so one with an index after it clashes with none.
        match stem {
            Some(stem) if !is_device(&stem) && self.0.insert(stem.to_ascii_lowercase()) => {
                format!("{stem}.{extension}")
            }
            Some(stem) => format!("{stem}-{index}.{extension}"),
            None => format!("object-{index}.{extension}"),
        }
    }
}

/// Windows opens a device for these names, in any folder and with any extension.
fn is_device(stem: &str) -> bool {
    matches!(
        stem.to_ascii_lowercase().as_bytes(),
        b"" | b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
