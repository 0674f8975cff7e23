use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use isakit::file::{Edited, Entry, FileKind, Format, OpenOptions};
use isakit::zebin::Program;

use super::new_source::{NewSource, extracted};
use crate::Status;
use crate::edit::{Output, Saving};
use crate::input::{
    FormatChoice, Input, NamesChoice, ObjectChoice, Source, is_standard_stream, label,
};
use crate::tools::Compiling;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("how").required(true),
    mut_arg("in_place", |arg| arg.help("Replace the file that --into names")),
    after_help = "Examples:
  isakit embed init.isa --into cm_gpuinit_kernel_g9.h --in-place
  isakit embed brc.isa --into iHD_drv_video.so --object HEVC_BRC_INIT_GENX -o patched.so
  isakit embed fc_fp.zebin --into igvpfc_fp_xe2.cpp --in-place
  isakit embed fill.isa --name FILL_GENX --word u32 -o fill_genx.c

--object picks from HOST with --into, and from OBJECT with --name.
A raw kernel takes the code of a zebin's kernel, or of another source, if the tables beside it state
that kernel's interface."
)]
pub struct Args {
    /// The object to embed, or a folder with the members of a pack
    #[arg(value_name = "OBJECT")]
    file: PathBuf,

    /// The source or library whose object it replaces
    #[arg(long, value_name = "HOST", group = "how")]
    into: Option<PathBuf>,

    /// Write a new C source, with an array of this name
    #[arg(long, value_name = "SYMBOL", group = "how", conflicts_with_all = ["in_place", "capacity", "compile"])]
    name: Option<String>,

    /// The kernel of a zebin whose code a raw kernel takes; by default the only one, or the one that
    /// the source names
    #[arg(short, long, value_name = "NAME", conflicts_with = "name")]
    kernel: Option<OsString>,

    #[command(flatten)]
    new_source: NewSource,
    #[command(flatten)]
    choice: ObjectChoice,
    #[command(flatten)]
    format: FormatChoice,
    #[command(flatten)]
    names: NamesChoice,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    compiling: Compiling,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let Some(host) = &self.into else {
            let name = self.name.as_deref().context("give --into or --name")?;
            return self.new_source.write(
                name,
                &self.file,
                &self.choice,
                &self.format,
                &self.names,
                &self.saving,
            );
        };
        if self.file.is_dir() && !is_standard_stream(&self.file) {
            let host = Source { file: host.clone(), choice: self.choice.clone() };
            return self.embed_folder(&host);
        }
        self.embed_file(host)
    }

    fn embed_file(&self, host: &Path) -> Result<Status> {
        let input = Input::open(&self.file, &self.format.options())?;
        let object = match input.file.entries() {
            [] => None,
            [entry] => input.ensure_valid(entry).map(|()| Some(entry))?,
            _ => bail!(
                "{}: it holds several objects; pick a format with --format, or take one out with `isakit extract`",
                input.label
            ),
        };
        let output = self.saving.begin(host)?;
        // Without --format, raw bytes say nothing of which array is meant.
        let format = object.map(Entry::format).filter(|&it| it != Format::Raw);
        let (host, old) = find_target(host, &self.choice, self.format.format().or(format))?;
        if format == Some(Format::Zebin) && old.is_raw_kernel() {
            return self.embed_code(&input, &host, &old, &output);
        }
        ensure!(self.kernel.is_none(), "--kernel is only for a zebin that goes into a raw kernel");
        let gate = self.saving.gate().compiler(self.compiling.compiler()?);
        let is_source = input.file.kind() == FileKind::Source;
        let takes_whole_file = old.format() == Format::Raw && !(is_source && object.is_some());
        let edited = if takes_whole_file {
            let has_arrays = is_source && !input.file.unlisted().is_empty();
            ensure!(
                !has_arrays || gate.is_forced(),
                "{}: it is a C source; --format raw takes its array, and --force the text itself",
                input.label
            );
            gate.replace(&host.file, &old, input.file.to_bytes()?)
        } else {
            gate.copy(&host.file, &old, input.one(&ObjectChoice::default())?)
        };
        save_replacement(&host, edited.with_context(|| host.label_of(&old))?, &output)
    }

    /// Gives a raw kernel the code of a zebin's kernel.
    fn embed_code(
        &self,
        zebin: &Input,
        host: &Input,
        old: &Entry,
        output: &Output,
    ) -> Result<Status> {
        let program: Program = zebin.parse(zebin.one(&ObjectChoice::default())?)?;
        let kernel = self.kernel.as_deref().map(OsStr::as_encoded_bytes);
        let new = old.with_compiled_code(&program, kernel).with_context(|| host.label_of(old))?;
        let edited = self.saving.gate().update(&host.file, old, new);
        save_replacement(host, edited.with_context(|| host.label_of(old))?, output)
    }

    /// Gives the pack in `host` the members that were extracted from it.
    fn embed_folder(&self, host: &Source) -> Result<Status> {
        let output = self.saving.begin(&host.file)?;
        let (host, old) = self.names.open_pack(host)?;
        let folder = label(&self.file);
        let Some(pack) = extracted(&self.file, &old.selector(), &self.names)? else {
            bail!("{folder}: it has no pack from `extract --dir`; other folders need --name");
        };
        let new = pack.replacing(&old).context(folder)?;
        let edited = self.saving.gate().update(&host.file, &old, new);
        save_replacement(&host, edited.with_context(|| host.label_of(&old))?, &output)
    }
}

/// Opens `host`, and picks an object of `format` in it, or else a raw array that is named. A zebin
/// finds the only raw kernel too.
pub fn find_target(
    host: &Path,
    choice: &ObjectChoice,
    format: Option<Format>,
) -> Result<(Input, Entry)> {
    let find = |format: Option<Format>| {
        let input =
            Input::open(host, &format.into_iter().fold(OpenOptions::new(), OpenOptions::format))?;
        let entry = input.one(choice)?.clone();
        // Otherwise a mistyped host that holds no such object would be replaced whole.
        if input.is_bare() && entry.format() != Format::Visa {
            input.ensure_valid(&entry)?;
        }
        anyhow::Ok((input, entry))
    };
    find(format).or_else(|error| {
        let is_named = format.is_some() && choice.is_given();
        if !is_named && format != Some(Format::Zebin) {
            return Err(error);
        }
        match find(None) {
            Ok((input, entry))
                if is_named && entry.format() == Format::Raw || entry.is_raw_kernel() =>
            {
                Ok((input, entry))
            }
            _ => Err(error),
        }
    })
}

/// Saves an edit that replaces a whole object.
pub fn save_replacement(input: &Input, edited: Edited, output: &Output) -> Result<Status> {
    let summary = match edited.new_size() {
        Some(size) => format!("replaced the object, {} -> {size} bytes", edited.old().size()),
        None => "the object is unchanged".to_owned(),
    };
    output.save(input, edited, vec![summary])
}
