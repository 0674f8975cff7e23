use std::path::PathBuf;

use anyhow::Result;
use isakit::file::Format;
use isakit::kpack::Archive;

use super::Compression;
use crate::edit::Target;
use crate::text::counted;
use crate::{Status, input};

#[derive(clap::Args)]
pub struct Put {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    key: Key,
    /// The payload, uncompressed
    #[arg(long, value_name = "FILE")]
    with: PathBuf,
}

impl Put {
    pub fn add(self) -> Result<Status> {
        let Key { binary, arch } = self.key;
        let payload = input::read(&self.with)?;
        edit(&self.target, |archive| Ok(archive.add(&binary, &arch, payload)?))
    }

    pub fn replace(self) -> Result<Status> {
        let Key { binary, arch } = self.key;
        let payload = input::read(&self.with)?;
        edit(&self.target, |archive| Ok(archive.replace(binary, arch, payload)?))
    }
}

/// Remove a payload
#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit kpack remove blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 --in-place")]
pub struct Remove {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    key: Key,
}

impl Remove {
    pub fn run(self) -> Result<Status> {
        edit(&self.target, |archive| Ok(archive.remove(self.key.binary, self.key.arch)?))
    }
}

/// Keep only some architectures
#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit kpack filter blas.kpack --arch gfx90a,gfx942 -o cdna.kpack")]
pub struct Filter {
    #[command(flatten)]
    target: Target,
    /// What to keep. gfx942 also keeps gfx942:xnack- and the like
    #[arg(long, required = true, value_name = "A", value_delimiter = ',')]
    arch: Vec<String>,
}

impl Filter {
    pub fn run(self) -> Result<Status> {
        let arches: Vec<&str> = self.arch.iter().map(|arch| arch.trim()).collect();
        edit(&self.target, |archive| Ok(archive.keep(&arches)?))
    }
}

/// Change the compression
#[derive(clap::Args)]
#[command(after_help = "Example:\n  isakit kpack compress blas.kpack --scheme none -o plain.kpack")]
pub struct Compress {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    compression: Compression,
}

impl Compress {
    pub fn run(self) -> Result<Status> {
        edit(&self.target, |archive| self.compression.apply(archive))
    }
}

fn edit(target: &Target, change: impl FnOnce(&mut Archive) -> Result<()>) -> Result<Status> {
    target.edit(Format::Kpack, |archive: &mut Archive| {
        change(archive)?;
        Ok(vec![format!("the archive now has {}", counted(archive.toc().entries().len(), "entry"))])
    })
}

#[derive(clap::Args)]
struct Key {
    /// The host binary, such as lib/libblas.so#0
    #[arg(long, value_name = "B")]
    binary: String,
    /// The architecture, such as gfx942
    #[arg(long, value_name = "A")]
    arch: String,
}
