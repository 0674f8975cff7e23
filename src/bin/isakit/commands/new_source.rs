//! `embed --name`, which writes a new C source and its headers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use isakit::Blob;
use isakit::file::{
    self, Convention, ExtractedPack, FileKind, Gate, GeneratedFile, PackFolder, Word,
};
use isakit::pack::Pack;

use crate::edit::Saving;
use crate::input::{
    self, FormatChoice, Input, NamesChoice, ObjectChoice, is_standard_stream, label,
};
use crate::select::{WithNames, number};
use crate::text::counted;
use crate::{Status, guard, ui};

#[derive(clap::Args)]
#[group(conflicts_with = "into")]
pub struct NewSource {
    /// The new array's elements [default: u8, or u32 for the media driver]
    #[arg(long, value_parser = WithNames(str::parse::<Word>, || vec!["u8", "u32"]))]
    word: Option<Word>,

    /// Declare the array and its size as this driver does
    #[arg(long, value_name = "DRIVER", default_value = "plain")]
    #[arg(value_parser = WithNames(str::parse::<Convention>, || vec!["plain", "media-driver", "media-sdk"]))]
    convention: Convention,

    /// Also write a header that declares the array
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,

    /// Define the array only under `#ifdef MACRO`
    #[arg(long, value_name = "MACRO")]
    guard: Option<String>,

    /// Take the file's bytes as they are, without looking for an object in them
    #[arg(long, conflicts_with_all = ["object", "format"])]
    whole: bool,

    /// Make a pack with the object in this slot, and the other slots empty
    #[arg(long, value_name = "I", requires = "slots", value_parser = number::<u16>)]
    slot: Option<u16>,

    /// How many slots that pack has
    #[arg(long, value_name = "N", requires = "slot", value_parser = number::<u16>)]
    slots: Option<u16>,

    /// For a folder of members, also write a header that names the slots
    #[arg(long, value_name = "FILE")]
    names_header: Option<PathBuf>,

    /// What the macros of that header start with
    #[arg(long, value_name = "PREFIX", default_value = "IDR_VP", requires = "names_header")]
    names_prefix: String,
}

impl NewSource {
    pub fn write(
        &self,
        name: &str,
        input: &Path,
        choice: &ObjectChoice,
        format: &FormatChoice,
        names: &NamesChoice,
        saving: &Saving,
    ) -> Result<Status> {
        let (path, _lock) = saving.destination.lock(input)?;
        let (bytes, names) = if input.is_dir() && !is_standard_stream(input) {
            ensure!(
                format.format().is_none() && self.slot.is_none(),
                "{}: a folder is packed whole, without --format or --slot",
                label(input)
            );
            match extracted(input, choice.as_text().unwrap_or(name), names)? {
                Some(folder) => self.rebuild(input, &folder, &saving.gate())?,
                None => {
                    ensure!(
                        !choice.is_given(),
                        "{}: this folder is packed whole, without --object",
                        label(input)
                    );
                    self.pack_folder(input, &saving.gate())?
                }
            }
        } else {
            ensure!(self.names_header.is_none(), "--names-header needs a folder of members");
            (self.in_slot(self.object(input, choice, format)?)?, None)
        };

        let writer = self.writer(name, path);
        let mut files = vec![(path, writer.source(&bytes)?)];
        if let Some(header) = &self.header {
            files.push((header, writer.header(&bytes)?));
        }
        files.extend(self.names_header.as_deref().zip(names));
        for (index, (path, _)) in files.iter().enumerate() {
            let is_repeated = files[..index].iter().any(|(other, _)| is_same_place(path, other));
            ensure!(!is_repeated, "{}: each output needs a file of its own", label(path));
        }
        let summary = format!("wrote the array {name}, {}", counted(bytes.len(), "byte"));
        saving.report.write_generated(&saving.gate(), &files, &summary)
    }

    fn writer(&self, name: &str, source: &Path) -> file::NewSource {
        let mut writer = file::NewSource::new(name).convention(self.convention);
        if let Some(word) = self.word {
            writer = writer.word(word);
        }
        if let Some(guard) = &self.guard {
            writer = writer.guard(guard);
        }
        // Only a header beside the source is sure to be found without an include path.
        if let Some(header) = &self.header
            && !is_standard_stream(source)
            && !is_standard_stream(header)
            && let Some(file_name) = header.file_name()
            && is_same_place(header, &source.with_file_name(file_name))
        {
            writer = writer.include(&file_name.to_string_lossy());
        }
        writer
    }

    /// The object of a file, or all of a file in which none is recognised.
    fn object(&self, path: &Path, choice: &ObjectChoice, format: &FormatChoice) -> Result<Blob> {
        if self.whole {
            return input::read(path);
        }
        let input = Input::open(path, &format.options())?;
        let is_sought = choice.is_given() || format.format().is_some();
        if !is_sought && input.file.entries().is_empty() {
            let bytes = input.file.to_bytes().with_context(|| label(path))?;
            // Whoever names a source wants an array of it, and hardly its text.
            if input.file.kind() == FileKind::Source && !bytes.contains(&0) {
                input
                    .one(choice)
                    .map_err(|error| anyhow!("{error:#}; --whole embeds the text itself"))?;
            }
            ui::inform(format_args!(
                "{}: found no object, so the array holds the whole file",
                input.label
            ));
            return Ok(bytes.into());
        }
        input.one(choice).and_then(|entry| input.bytes(entry))
    }

    fn in_slot(&self, object: Blob) -> Result<Blob> {
        let Some((slot, count)) = self.slot.zip(self.slots) else { return Ok(object) };
        ensure!(slot < count, "a pack of {} has no slot {slot}", counted(count.into(), "slot"));
        let mut members = vec![Blob::default(); count.into()];
        members[usize::from(slot)] = object;
        Ok(Pack::new(members)?.to_bytes()?.into())
    }

    /// The pack that was extracted into `path`, and its names header.
    fn rebuild(
        &self,
        path: &Path,
        folder: &ExtractedPack,
        gate: &Gate,
    ) -> Result<(Blob, Option<GeneratedFile>)> {
        let prefix = self.names_header.as_ref().map(|_| self.names_prefix.as_str());
        let pack = folder.build(gate, prefix).with_context(|| label(path))?;
        ui::warn_of_forced(&label(path), &pack.overruled);
        Ok((pack.bytes.into(), pack.header))
    }

    /// The pack of a folder, and its names header.
    fn pack_folder(&self, path: &Path, gate: &Gate) -> Result<(Blob, Option<GeneratedFile>)> {
        let folder = PackFolder::read(path).with_context(|| label(path))?;
        folder.files().iter().for_each(|file| guard::note_input(file));
        let pack = gate.create(folder.to_pack()?).with_context(|| label(path))?;
        ui::warn_of_forced(&label(path), &pack.overruled);
        Ok((pack.bytes.into(), Some(folder.names_header(&self.names_prefix)?)))
    }
}

/// The pack that `extract --dir` wrote into `folder`: the only one, or else the one called `name`.
pub fn extracted(folder: &Path, name: &str, names: &NamesChoice) -> Result<Option<ExtractedPack>> {
    let names = names.names.as_deref().map(input::read).transpose()?;
    let pack = ExtractedPack::read(folder, name, names).with_context(|| label(folder))?;
    pack.iter().flat_map(ExtractedPack::files).for_each(|file| guard::note_input(file));
    Ok(pack)
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same_place(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder)
    };
    a == b || resolved(a).is_some_and(|a| Some(a) == resolved(b))
}
