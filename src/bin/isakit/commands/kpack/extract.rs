use std::path::PathBuf;

use anyhow::{Context, Result};

use super::open;
use crate::Status;
use crate::input::Source;
use crate::output::Report;
use crate::text::counted;
use crate::ui;

/// Write one payload, decompressed, reading no other
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit kpack extract blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 -o blas.hsaco
  isakit kpack extract blas.kpack --binary 'lib/libblas.so#0' --device gfx942:sramecc+:xnack- -o blas.hsaco

For that device, the runtime tries the whole name, gfx942:sramecc+, gfx942:xnack- and gfx942. It
takes the first that the archive lists and the binary has. Letter case matters.")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The host binary, such as lib/libblas.so#0
    #[arg(long, value_name = "B")]
    binary: String,
    /// The architecture. If the binary has no such entry, this is taken as a device
    #[arg(long, value_name = "A", required_unless_present = "device")]
    arch: Option<String>,
    /// Take what the runtime would load for this device
    #[arg(long, value_name = "D", conflicts_with = "arch")]
    device: Option<String>,
    /// Write the payload to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (input, archive, mut reader) = open(&self.source)?;
        let label = input.label_of(&archive);
        let toc = reader.toc();
        let binary = &self.binary;
        let entry = match (&self.arch, &self.device) {
            (Some(arch), _) => toc
                .entry(binary, arch)
                .or_else(|error| toc.entry_for_device(binary, arch).or(Err(error))),
            (None, device) => toc.entry_for_device(binary, device.as_deref().unwrap_or_default()),
        };
        let entry = entry.context(label.clone())?.clone();
        let mut copy = |out: &mut dyn std::io::Write| {
            let payload = reader.stream(&entry).map_err(std::io::Error::other)?;
            let bar = ui::progress("extracting", entry.size());
            std::io::copy(&mut bar.wrap_read(payload), out).map(drop)
        };
        // A trial run, since a pipe cannot take back the start of a bad payload.
        copy(&mut std::io::sink()).context(label)?;
        let size = entry.size() as usize;
        let summary = format!("extracted {entry}, {}", counted(size, "byte"));
        self.report.write_with(&self.output, size, copy, &summary)
    }
}
