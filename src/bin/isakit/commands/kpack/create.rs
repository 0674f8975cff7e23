use std::path::PathBuf;

use anyhow::Result;
use isakit::kpack::{Archive, Scheme};

use super::{Compression, save};
use crate::edit::Force;
use crate::output::Report;
use crate::{Status, input};

/// Make an archive from code objects
#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit kpack create --group blas --family gfx94X --entry 'lib/libblas.so#0' gfx942 a.hsaco -o blas.kpack")]
pub struct Args {
    /// The build group, such as blas
    #[arg(long, value_name = "NAME")]
    group: String,
    /// The family of GPUs, such as gfx110X
    #[arg(long, value_name = "NAME")]
    family: String,
    /// A payload. Repeat it for each
    #[arg(long, num_args = 3, value_names = ["BINARY", "ARCH", "FILE"])]
    entry: Vec<String>,
    #[command(flatten)]
    compression: Compression,
    /// Write the archive to this file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut payloads = Vec::new();
        for [binary, arch, file] in self.entry.as_chunks().0 {
            payloads.push((binary.as_str(), arch.as_str(), input::read(file.as_ref())?));
        }
        let mut archive = Archive::new(&self.group, &self.family, Scheme::None);
        archive.add_all(payloads)?;
        self.compression.apply(&mut archive)?;
        save(archive, &[], &self.output, self.force, &self.report)
    }
}
