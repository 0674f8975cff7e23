//! The native instructions that differ between two entries.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use isakit::Blob;
use isakit::align::{align, differences};
use isakit::file::{ChangedCode, Entry, Format};
use isakit::raw::{Content, Raw};
use isakit::visa::compile::instructions;
use isakit::visa::{Object, Platform};

use super::listing::Listing;
use super::select::{named_platform, platform};
use super::split_padding;
use crate::input::Input;
use crate::text::counted;
use crate::tools::{Iga, IgaChoice};

// The options of `diff --native`.
#[derive(clap::Args)]
#[command(
    mut_arg("iga", |arg| arg.requires("native")),
    mut_arg("timeout", |arg| arg.requires("native"))
)]
pub struct DiffOptions {
    /// Also list the native instructions that differ, with Intel's iga64
    #[arg(long)]
    native: bool,

    /// The GPU of packs, tables and raw kernels, unless their array is named *_XE2, *_XE3 or *_XE3P
    #[arg(short, long, value_name = "P", value_parser = platform(), requires = "native")]
    platform: Option<Platform>,
    #[command(flatten)]
    iga: IgaChoice,
}

/// How one piece of native code changed.
pub struct NativeChange {
    /// `kernel fill`, `member Csc` or `kernel 3`, as in the library's changes. Empty for a raw kernel.
    pub subject: String,
    pub message: String,
    /// Instructions after `-` and `+`, or else the ranges of bytes that changed.
    pub details: Vec<String>,
}

/// Compares native code.
pub struct Differ {
    iga: Result<Iga>,
    platform: Option<Platform>,
}

/// The two versions of some code.
struct Pair {
    subject: String,
    platform: Option<Platform>,
    old: Blob,
    new: Blob,
}

impl Differ {
    /// There is none without `--native`.
    pub fn new(options: &DiffOptions) -> Option<Self> {
        options.native.then(|| Self { iga: options.iga.find(), platform: options.platform })
    }

    /// A change for each piece of code that both entries have, and that differs. An entry that
    /// cannot be read has none, since the comparison of the entries reports it.
    pub fn changes(&self, old: (&Input, &Entry), new: (&Input, &Entry)) -> Vec<NativeChange> {
        let named = named_platform(new.0, new.1).or_else(|| named_platform(old.0, old.1));
        // One --platform serves a whole tree or library, so an array's own name comes first.
        let platform = match new.1.name() {
            Some(_) => named.or(self.platform),
            None => self.platform.or(named),
        };
        let pairs = self.pairs(old.1, new.1, platform).unwrap_or_default().into_iter();
        pairs.filter(|pair| pair.old != pair.new).map(|pair| self.describe(pair)).collect()
    }

    /// `platform` is for code that has no tag.
    fn pairs(
        &self,
        old: &Entry,
        new: &Entry,
        platform: Option<Platform>,
    ) -> isakit::Result<Vec<Pair>> {
        Ok(match new.format() {
            Format::Visa => gen_binaries(&old.parse()?, &new.parse()?),
            Format::KernelPack | Format::KernelTable => {
                let pair =
                    |ChangedCode { subject, old, new, .. }| Pair { subject, platform, old, new };
                old.members()?.changed_code(&new.members()?).into_iter().map(pair).collect()
            }
            Format::Raw => {
                let (old, new): (Raw, Raw) = (old.parse()?, new.parse()?);
                let contents = [old.content(), new.content()];
                let is_code = contents.contains(&Content::NativeKernel)
                    || self.platform.is_some() && !contents.contains(&Content::Firmware);
                let pair =
                    Pair { subject: String::new(), platform, old: old.bytes, new: new.bytes };
                Vec::from_iter(is_code.then_some(pair))
            }
            _ => Vec::new(),
        })
    }

    fn describe(&self, pair: Pair) -> NativeChange {
        let (message, details) = self.changed_instructions(&pair).unwrap_or_else(|error| {
            let cause = format!("{error:#}");
            let cause = cause.lines().next().unwrap_or_default();
            (format!("only the changed bytes are listed: {cause}"), changed_ranges(&pair))
        });
        let gpu = pair.platform.map(|platform| format!(" for {platform}")).unwrap_or_default();
        let message = format!("native code{gpu}: {message}");
        NativeChange { subject: pair.subject, message, details }
    }

    fn changed_instructions(&self, pair: &Pair) -> Result<(String, Vec<String>)> {
        let (old, new) = (split_padding(&pair.old).0, split_padding(&pair.new).0);
        if old == new {
            return Ok(("only what follows the instructions changed".into(), changed_ranges(pair)));
        }
        let iga = self.iga.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let platform = pair.platform.context("--platform must say which GPU it is for")?;
        let (old, mut new) = (Listing::of(iga, old, platform)?, Listing::of(iga, new, platform)?);
        adopt_labels(&old, &mut new);

        let [before, after] =
            [&old, &new].map(|side| Vec::from_iter(side.lines.iter().map(|line| &line.text)));
        let (mut details, mut removed, mut added) = (Vec::new(), 0, 0);
        for (gone, come) in differences(&before, &after) {
            let sides =
                [('-', &old.lines[gone], &mut removed), ('+', &new.lines[come], &mut added)];
            for (sign, lines, count) in sides {
                *count += lines.iter().filter(|line| line.offset.is_some()).count();
                details.extend(lines.iter().map(|line| format!("{sign} {line}")));
            }
        }
        if details.is_empty() {
            return Ok(("the same instructions, encoded differently".into(), changed_ranges(pair)));
        }
        Ok((format!("{} removed, {added} added", counted(removed, "instruction")), details))
    }
}

/// Pairs the GEN binaries of each kernel by platform.
fn gen_binaries(old: &Object, new: &Object) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (before, kernel) in old.kernel_pairs(new) {
        pairs.extend(kernel.gen_binaries.iter().filter_map(|binary| {
            Some(Pair {
                subject: format!("kernel {}", kernel.name),
                platform: Some(binary.platform),
                old: before.gen_binary(Some(binary.platform)).ok()?.bytes.clone(),
                new: binary.bytes.clone(),
            })
        }));
    }
    pairs
}

/// Gives each label of `new` the name of the label at the same place in `old`. Labels are named
/// after offsets, so otherwise one added instruction would change every later jump.
fn adopt_labels(old: &Listing, new: &mut Listing) {
    let [before, after] = [old, &*new].map(|side| {
        Vec::from_iter(side.lines.iter().map(|line| line.with_labels(|_| "L".to_owned())))
    });
    let names: HashMap<String, &str> = align(&before, &after)
        .into_iter()
        .filter_map(|(x, y)| Some((new.lines[y].label()?.to_owned(), old.lines[x].label()?)))
        .collect();
    for line in &mut new.lines {
        line.text = line.with_labels(|label| match names.get(label) {
            Some(&name) => name.to_owned(),
            None => format!("{label}_new"),
        });
    }
}

/// The runs of bytes that differ, in whole instructions.
fn changed_ranges(pair: &Pair) -> Vec<String> {
    let [old, new] = [&pair.old, &pair.new]
        .map(|bytes| Vec::from_iter(instructions(bytes).chain([split_padding(bytes).1])));
    let (old_at, new_at) = (offsets(&old), offsets(&new));
    let mut ranges = Vec::new();
    for (old, new) in differences(&old, &new) {
        let before = format!("{:#x}..{:#x}", old_at[old.start], old_at[old.end]);
        ranges.push(format!("{before} -> {:#x}..{:#x}", new_at[new.start], new_at[new.end]));
    }
    ranges
}

/// Where each piece starts, and where the last one ends.
fn offsets(pieces: &[&[u8]]) -> Vec<usize> {
    let mut offsets = vec![0];
    for (index, piece) in pieces.iter().enumerate() {
        offsets.push(offsets[index] + piece.len());
    }
    offsets
}

#[cfg(test)]
mod tests;
