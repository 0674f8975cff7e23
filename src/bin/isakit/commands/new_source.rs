//! `embed --name`, which writes a new C source.

use std::path::Path;

use anyhow::{Result, bail};
use isakit::file::{File, FileKind, Word, new_source};
use isakit::text::counted;

use crate::Status;
use crate::edit::Saving;
use crate::input::{self, FormatChoice, Input, ObjectChoice};
use crate::select::WithNames;

#[derive(clap::Args)]
pub struct NewSource {
    /// The new array's elements
    #[arg(long, default_value = "u8", conflicts_with = "into")]
    #[arg(value_parser = WithNames(str::parse::<Word>, || vec!["u8", "u32"]))]
    word: Word,
}

impl NewSource {
    pub fn write(
        &self,
        name: &str,
        file: &Path,
        choice: &ObjectChoice,
        format: &FormatChoice,
        saving: &Saving,
    ) -> Result<Status> {
        let input = Input::open(file, &format.options())?;
        let (path, _lock) = saving.destination.lock(file)?;
        if isakit::fs::is_plain_file(path)
            && let Ok(old) = File::open(path)
            && let (FileKind::Source, count @ 2..) = (old.kind(), old.entries().len())
        {
            bail!(
                "{}: one array would replace a source that holds {count} objects; to change one of \
                 them, run `isakit embed OBJECT --into HOST --object NAME --in-place`",
                input::label(path)
            );
        }
        let object = input.bytes(input.one(choice)?)?;
        let summary = format!("wrote the array {name}, {}", counted(object.len(), "byte"));
        saving.report.write(path, new_source(name, self.word, &object)?.as_bytes(), &summary)
    }
}
