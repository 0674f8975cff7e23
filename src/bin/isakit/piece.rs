//! The options that pick native code, and assembling text for it.

use anyhow::{Context, Result, anyhow};
use isakit::file::{Entry, Format, OpenOptions, Piece, Proposal};
use isakit::gpu::{Generation, Platform};
use isakit::native::text::{self, Assembly};

use crate::input::{FormatChoice, Input, NamesChoice, Source};
use crate::select::{KernelChoice, platform};

// One piece of native code.
#[derive(clap::Args)]
#[command(
    mut_arg("names", |arg| arg.requires("member").conflicts_with("kernel")),
    mut_arg("format", |arg| arg.conflicts_with_all(["kernel", "member"]))
)]
pub struct Selection {
    #[command(flatten)]
    pub kernel: KernelChoice,

    /// In a pack or table: a slot, a name, or SLOT.INDEX for a kernel in a slot's table
    #[arg(long, value_name = "M", conflicts_with = "kernel")]
    pub member: Option<String>,
    #[command(flatten)]
    names: NamesChoice,
    #[command(flatten)]
    format: FormatChoice,

    /// The code's GPU, by name or id; may be left out where a tag, a patch pack or a name says it
    #[arg(short, long, value_name = "P", value_parser = platform())]
    pub platform: Option<Platform>,
}

impl Selection {
    /// Opens the file, and picks the entry that holds the code.
    pub fn open(&self, source: &Source) -> Result<(Input, Entry)> {
        if self.member.is_some() {
            return self.names.open_pack(source);
        }
        if self.kernel.is_given() {
            let input = Input::open_with_kernels(source)?;
            let entry = input.one(&source.choice)?.clone();
            return Ok((input, entry));
        }
        let mut input = Input::open(&source.file, &self.format.options())?;
        // A short kernel or a fragment cannot be told from data, so `--platform` vouches for it.
        if input.file.entries().is_empty() && !source.choice.is_given() && self.platform.is_some() {
            input.reopen(&OpenOptions::new().format(Format::Raw))?;
        }
        let entry = input.one(&source.choice)?.clone();
        Ok((input, entry))
    }

    /// The code in an entry from [`open`](Self::open). Its GPU is known.
    pub fn piece(&self, input: &Input, entry: &Entry) -> Result<Piece> {
        let mut choice = self.kernel.piece(self.platform);
        if let Some(selector) = &self.member {
            choice = choice.member(selector);
        }
        let piece = entry.piece(&choice).with_context(|| input.label_of(entry))?;
        piece.generation().with_context(|| input.label_of(entry))?;
        Ok(piece)
    }
}

/// Assembles `text`, which messages call `label`.
pub fn assemble(text: &str, label: &str, generation: Generation) -> Result<Assembly> {
    text::assemble(text, generation)
        .map_err(|error| anyhow!("{label}:{}:{}: {}", error.line, error.column, error.message))
}

/// The entry of `piece`, with that text in its place.
pub fn patch(piece: &Piece, text: &str, label: &str) -> Result<Proposal> {
    let assembly = assemble(text, label, piece.generation()?)?;
    piece.patch(text, &assembly).context(label.to_owned())
}
