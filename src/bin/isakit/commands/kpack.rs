use std::collections::HashSet;
use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::kpack::{Archive, Reader, Scheme};

use crate::Status;
use crate::formats::{self, Input};
use crate::io::{self, Destination};
use crate::table::Table;
use crate::ui::{self, counted};

/// List, extract and edit the payloads of ROCm kernel archives
#[derive(clap::Subcommand)]
pub enum Command {
    /// List the entries, reading only the table of contents
    #[command(after_help = "Example:\n  isakit kpack list blas.kpack")]
    List {
        /// The archive
        file: PathBuf,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
    Extract(Extract),
    Create(Create),
    /// Add a payload
    #[command(after_help = "Example:
  isakit kpack add blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 --with a.hsaco --in-place")]
    Add(Put),
    /// Swap a payload
    #[command(after_help = "Example:
  isakit kpack replace blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 --with a.hsaco --in-place")]
    Replace(Put),
    /// Remove a payload
    #[command(after_help = "Example:
  isakit kpack remove blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 --in-place")]
    Remove {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        key: Key,
    },
    /// Keep only some architectures
    #[command(
        after_help = "Example:\n  isakit kpack filter blas.kpack --arch gfx90a,gfx942 -o cdna.kpack"
    )]
    Filter {
        #[command(flatten)]
        target: Target,
        /// What to keep. gfx942 also keeps gfx942:xnack- and the like
        #[arg(long, required = true, value_name = "A", value_delimiter = ',')]
        arch: Vec<String>,
    },
    /// Write one archive for each processor, named GROUP-PROCESSOR.kpack
    #[command(after_help = "Example:\n  isakit kpack split blas.kpack --dir parts")]
    Split {
        /// The archive
        file: PathBuf,
        /// The folder to write into
        #[arg(long)]
        dir: PathBuf,
    },
    Merge(Merge),
    /// Change the compression
    #[command(
        after_help = "Example:\n  isakit kpack compress blas.kpack --scheme none -o plain.kpack"
    )]
    Compress {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        compression: Compression,
    },
}

/// Write one payload, decompressed, reading no other
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit kpack extract blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 -o blas.hsaco
  isakit kpack extract blas.kpack --binary 'lib/libblas.so#0' --device gfx942:sramecc+:xnack- -o blas.hsaco")]
pub struct Extract {
    /// The archive
    file: PathBuf,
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
}

/// Make an archive from code objects
#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit kpack create --group blas --family gfx94X --entry 'lib/libblas.so#0' gfx942 a.hsaco -o blas.kpack")]
pub struct Create {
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
}

/// Join archives. The result has the labels and the compression of the first
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  isakit kpack merge parts/*.kpack --family gfx110X -o blas.kpack"
)]
pub struct Merge {
    /// The archives
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Set the build group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Set the family of GPUs
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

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

#[derive(clap::Args)]
pub struct Target {
    /// The archive
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

#[derive(clap::Args)]
pub struct Key {
    /// The host binary, such as lib/libblas.so#0
    #[arg(long, value_name = "B")]
    binary: String,
    /// The architecture, such as gfx942
    #[arg(long, value_name = "A")]
    arch: String,
}

#[derive(clap::Args)]
pub struct Compression {
    /// none or zstd
    #[arg(long, value_name = "S", default_value = "zstd")]
    scheme: Scheme,
    /// The zstd level, 1 to 22. Without it, frames are kept and new ones get level 3
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1..=22))]
    level: Option<i32>,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::List { file, json } => list(&file, json),
            Self::Extract(extract) => extract.run(),
            Self::Create(create) => create.run(),
            Self::Add(Put { target, key, with }) => {
                let payload = io::read(&with)?;
                target.edit(|archive| Ok(archive.add(&key.binary, &key.arch, payload)?))
            }
            Self::Replace(Put { target, key, with }) => {
                let payload = io::read(&with)?;
                target.edit(|archive| Ok(archive.replace(&key.binary, &key.arch, payload)?))
            }
            Self::Remove { target, key } => {
                target.edit(|archive| Ok(archive.remove(&key.binary, &key.arch)?))
            }
            Self::Filter { target, arch } => {
                let arches: Vec<&str> = arch.iter().map(|arch| arch.trim()).collect();
                target.edit(|archive| Ok(archive.keep(&arches)?))
            }
            Self::Split { file, dir } => split(&file, &dir),
            Self::Merge(merge) => merge.run(),
            Self::Compress { target, compression } => target.edit(|a| compression.apply(a)),
        }?;
        Ok(Status::Done)
    }
}

impl Extract {
    fn run(self) -> Result<()> {
        let label = io::label(&self.file);
        ensure!(
            !io::is_same_file(&self.file, &self.output),
            "{label}: the payload would replace its archive; name another file with -o"
        );
        let mut reader = open(&self.file)?;
        let (toc, binary) = (reader.toc(), &self.binary);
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
        io::write_with(&self.output, &mut copy)?;
        ui::note(format_args!("extracted {entry}, {}", counted(entry.size() as usize, "byte")));
        Ok(())
    }
}

impl Create {
    fn run(self) -> Result<()> {
        let mut payloads = Vec::new();
        for [binary, arch, file] in self.entry.as_chunks().0 {
            payloads.push((binary.as_str(), arch.as_str(), io::read(file.as_ref())?));
        }
        let mut archive = Archive::new(&self.group, &self.family, Scheme::None);
        archive.add_all(payloads)?;
        self.compression.apply(&mut archive)?;
        save(&archive, &self.output)
    }
}

impl Merge {
    fn run(self) -> Result<()> {
        let path = self.destination.path(&self.files[0])?;
        let mut archive = load(&self.files[0])?;
        let compression = Compression { scheme: archive.toc().scheme(), level: None };
        let mut others = Vec::new();
        for file in &self.files[1..] {
            let mut other = load(file)?;
            compression.apply(&mut other).with_context(|| io::label(file))?;
            others.push(other);
        }
        archive.merge(others)?;
        self.group.map(|group| archive.set_group(&group)).transpose()?;
        self.family.map(|family| archive.set_family(&family)).transpose()?;
        save(&archive, path)
    }
}

impl Target {
    fn edit(&self, edit: impl FnOnce(&mut Archive) -> Result<()>) -> Result<()> {
        let path = self.destination.path(&self.file)?;
        let mut archive = load(&self.file)?;
        edit(&mut archive).with_context(|| io::label(&self.file))?;
        save(&archive, path)
    }
}

impl Compression {
    fn apply(&self, archive: &mut Archive) -> Result<()> {
        ensure!(self.level.is_none() || self.scheme == Scheme::Zstd, "--level is only for zstd");
        let bar = ui::progress("converting", archive.toc().entries().len() as u64);
        Ok(archive.recompress(self.scheme, self.level, |_| bar.inc(1))?)
    }
}

fn list(file: &Path, json: bool) -> Result<()> {
    let reader = open(file)?;
    let rows = reader.toc().entries().iter().map(|entry| {
        [entry.binary().to_string(), entry.arch().to_string(), entry.size().to_string()]
    });
    io::print(|out| {
        if json {
            return Ok(io::json_line(out, &formats::kpack::summary(reader.toc()))?);
        }
        Ok(Table::new(["binary", "arch", ">size"], rows).write(out, "")?)
    })
}

fn split(file: &Path, folder: &Path) -> Result<()> {
    let (archive, label) = (load(file)?, io::label(file));
    let mut paths = Vec::new();
    let mut taken = HashSet::new();
    // Every name is settled before anything is written.
    for part in archive.split().context(label.clone())? {
        let name = file_name(&part.context(label.clone())?);
        ensure!(taken.insert(name.to_lowercase()), "{label}: two parts would be called {name}");
        let path = folder.join(name);
        ensure!(!io::is_same_file(file, &path), "{label}: a part would replace the archive");
        paths.push(path);
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", io::label(folder)))?;
    for (path, part) in
        ui::progress("writing", paths.len() as u64).wrap_iter(paths.iter()).zip(archive.split()?)
    {
        io::write_entry(path, &part?.to_bytes()?)?;
    }
    ui::note(format_args!("wrote {} into {}", counted(paths.len(), "archive"), io::label(folder)));
    Ok(())
}

/// `GROUP-FAMILY.kpack`, with nothing in it that a file system treats specially.
fn file_name(archive: &Archive) -> String {
    const LONGEST: usize = 100;
    let harmless = |label: Option<&[u8]>| -> String {
        let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
        let bytes = label.unwrap_or(b"archive").iter().take(LONGEST);
        bytes.map(|&byte| if is_kept(byte) { char::from(byte) } else { '_' }).collect()
    };
    format!("{}-{}.kpack", harmless(archive.toc().group()), harmless(archive.toc().family()))
}

fn open(file: &Path) -> Result<Reader<impl Read + Seek>> {
    Reader::new(Input::open(file)?.reader()?).with_context(|| io::label(file))
}

fn load(file: &Path) -> Result<Archive> {
    Archive::parse(io::read(file)?).with_context(|| io::label(file))
}

fn save(archive: &Archive, path: &Path) -> Result<()> {
    let bytes = archive.to_bytes()?;
    io::write(path, &bytes)?;
    let entries = counted(archive.toc().entries().len(), "entry");
    ui::note(format_args!("wrote {entries} in {} bytes", bytes.len()));
    Ok(())
}
