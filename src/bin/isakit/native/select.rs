//! The options that pick native code, and the GPU that it is for.

use anyhow::Result;
use clap::builder::TypedValueParser;
use isakit::file::{Entry, Format, OpenOptions};
use isakit::visa::{Gpu, Platform};

use crate::input::{Input, NamesChoice, Source};
use crate::select::{KernelChoice, WithNames};
use crate::tools::IgaChoice;

/// The architectures that the driver's arrays are named after. Both GPUs of Xe3P share an encoding.
const ARCHITECTURES: [(&str, Platform); 3] =
    [("Xe2", Platform::XE2), ("Xe3", Platform::XE3), ("Xe3P", Platform::NVL)];

// One piece of native code, and the tool that reads it.
#[derive(clap::Args)]
#[command(mut_arg("names", |arg| arg.requires("member").conflicts_with("kernel")))]
pub struct Selection {
    #[command(flatten)]
    pub kernel: KernelChoice,

    /// In a pack or table: a slot, a name, or SLOT.INDEX for a kernel in a slot's table
    #[arg(long, value_name = "M", conflicts_with = "kernel")]
    pub member: Option<String>,
    #[command(flatten)]
    names: NamesChoice,

    /// The code's GPU, by name or id; may be left out for an only GEN binary, or an array named *_XE2, *_XE3 or *_XE3P
    #[arg(short, long, value_name = "P", value_parser = platform())]
    pub platform: Option<Platform>,
    #[command(flatten)]
    pub iga: IgaChoice,
}

impl Selection {
    /// Opens the file, and picks the entry that holds the code.
    pub fn open(&self, source: &Source) -> Result<(Input, Entry)> {
        if self.member.is_some() {
            return self.names.open_pack(source);
        }
        let mut input = match self.kernel.is_given() {
            true => Input::open_as(&source.file, Format::Visa)?,
            false => Input::open(&source.file, &OpenOptions::new())?,
        };
        // A short kernel or a fragment cannot be told from data, so `--platform` vouches for it.
        let is_unknown = input.file.entries().is_empty() && !source.choice.is_given();
        if is_unknown && self.platform.is_some() && !self.kernel.is_given() {
            input.reopen(&OpenOptions::new().format(Format::Raw))?;
        }
        let entry = input.one(&source.choice)?.clone();
        Ok((input, entry))
    }
}

/// Reads the name of a GPU, a platform or an architecture.
pub(super) fn platform() -> impl TypedValueParser<Value = Platform> {
    WithNames(str::parse::<Platform>, || Gpu::names().collect())
}

/// The GPU of code without a tag, if the name of its array, or else of its file, has exactly one
/// architecture among its words.
pub(super) fn named_platform(input: &Input, entry: &Entry) -> Option<Platform> {
    let file_name = input.path.file_name().unwrap_or_default().as_encoded_bytes();
    let name = entry.name().map_or(file_name, |name| name.as_bytes());
    let name = String::from_utf8_lossy(name);
    let mut named = name.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(architecture);
    named.next().filter(|&first| named.all(|other| other == first))
}

/// Reads `xe2`, also with the kind of product after it, as in `xe2lpg`.
fn architecture(word: &str) -> Option<Platform> {
    let word = word.to_ascii_lowercase();
    let kinds = ["lpg", "hpg", "lpm", "hpm", "hpc"];
    let word = kinds.iter().find_map(|kind| word.strip_suffix(kind)).unwrap_or(&word);
    let found = ARCHITECTURES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|&(_, platform)| platform)
}
