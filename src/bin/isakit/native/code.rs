//! One piece of native code: to text, from text, and back into its place.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use isakit::Blob;
use isakit::file::{Document, Entry, Format, Members};
use isakit::raw::Raw;
use isakit::visa::compile::{instructions, truncated_at};
use isakit::visa::{Object, Platform};

use super::listing::{Line, Listing};
use super::select::named_platform;
use super::{Selection, constants, split_padding};
use crate::input::Input;
use crate::text::counted;
use crate::tools::Iga;
use crate::ui;

/// The driver's raw kernels are whole cache lines.
const CACHE_LINE: usize = 64;
const MOST_LISTED: usize = 10;

/// The chosen native code of an entry.
pub struct Code {
    iga: Iga,
    place: Place,
    bytes: Blob,
    platform: Platform,
}

enum Place {
    GenBinary { object: Box<Object>, kernel: usize },
    Member { members: Box<Members>, selector: String },
    Raw,
}

impl Code {
    /// The code that `selection` picks in `entry`, which comes from [`Selection::open`].
    pub fn new(selection: &Selection, input: &Input, entry: &Entry) -> Result<Self> {
        let iga = selection.iga.find()?;
        let (place, bytes, platform) =
            locate(selection, input, entry).with_context(|| input.label_of(entry))?;
        Ok(Self { iga, place, bytes, platform })
    }

    /// The code as text, safe to show on a terminal.
    pub fn disassemble(&self) -> Result<String> {
        let listing = self.iga.disassemble(self.shown()?, self.platform)?;
        if !listing.warnings.is_empty() {
            ui::warn(format_args!("iga64 said:{}", listing.warnings));
        }
        Ok(listing.value)
    }

    /// Fails unless the untouched text assembles to the same instructions. `force` makes that a warning.
    pub fn prove_round_trip(&self, force: bool) -> Result<()> {
        let text = self.iga.disassemble(self.shown()?, self.platform)?.value;
        let problem = match self.iga.assemble(&text, "the untouched text", self.platform) {
            Ok(again) => self.unstable_instructions(split_padding(&again.value).0)?,
            Err(error) => Some(format!("{error:#}")),
        };
        match problem {
            Some(problem) if force => ui::warn(problem),
            Some(problem) => bail!("{problem}\n--force goes on all the same"),
            None => {}
        }
        Ok(())
    }

    /// The bytes for `text`, with the old code's padding. Messages call the text `label`.
    pub fn assemble(&self, text: &str, label: &str) -> Result<Vec<u8>> {
        // `iga64` takes a NUL for the end of the text.
        if let Some(index) = text.lines().position(|line| line.contains('\0')) {
            anyhow::bail!("{label}:{}: the line has a NUL character", index + 1);
        }
        constants::check(text, label)?;
        let assembled = self.iga.assemble(&format!("{text}\n"), label, self.platform)?;
        if !assembled.warnings.is_empty() {
            ui::warn(format_args!("iga64 said:{}", assembled.warnings));
        }
        let ((old, padding), (new, _)) =
            (split_padding(&self.bytes), split_padding(&assembled.value));
        ensure!(!new.is_empty(), "{label} has no instructions");
        if new.len() != old.len() {
            ui::warn(
                "the code changed size: labels follow, but an offset given as a number does not",
            );
        }
        let mut bytes = [new, padding].concat();
        let is_aligned = !padding.is_empty() && self.bytes.len().is_multiple_of(CACHE_LINE);
        if is_aligned && matches!(self.place, Place::Raw) {
            bytes.resize(bytes.len().next_multiple_of(CACHE_LINE), 0);
        }
        Ok(bytes)
    }

    /// The entry's document with `bytes` in the place of the code, and lines that say what was done.
    pub fn put_back(&self, bytes: Vec<u8>) -> Result<(Document, Vec<String>)> {
        let (old, platform) = (&self.bytes, self.platform);
        let effect = match old.iter().zip(&bytes).filter(|(old, new)| old != new).count() {
            _ if old.len() != bytes.len() => format!("{} -> {} bytes", old.len(), bytes.len()),
            changed => format!("{changed} of {} changed", counted(old.len(), "byte")),
        };
        let done = format!("assembled for {platform}, {effect}");
        match &self.place {
            Place::GenBinary { object, kernel } => {
                let mut object = Object::clone(object);
                let kernel = &mut object.kernels[*kernel];
                kernel.replace_gen_binary(Some(platform), bytes)?;
                let done = format!("{}: {done}", kernel.name);
                Ok((object.into(), vec![done]))
            }
            Place::Member { members, selector } => {
                let mut members = Members::clone(members);
                let notes = members.replace(selector, bytes)?;
                Ok((members.into(), [vec![done], notes].concat()))
            }
            Place::Raw => Ok((Raw::new(bytes).into(), vec![done])),
        }
    }

    /// The bytes that the text stands for. A GEN binary is shown whole, and other code without its padding.
    fn shown(&self) -> Result<&[u8]> {
        if matches!(self.place, Place::GenBinary { .. }) {
            return Ok(&self.bytes);
        }
        if let Some(at) = truncated_at(&self.bytes) {
            bail!("this is not whole native code: it ends inside the instruction at {at:#x}");
        }
        let (code, _) = split_padding(&self.bytes);
        ensure!(!code.is_empty(), "there are no instructions, only padding");
        Ok(code)
    }

    /// Lists the instructions that differ in `again`, which was assembled from the untouched text.
    fn unstable_instructions(&self, again: &[u8]) -> Result<Option<String>> {
        let (code, _) = split_padding(&self.bytes);
        if code == again {
            return Ok(None);
        }
        let listing = Listing::of(&self.iga, code, self.platform)?;
        let mut rewritten = instructions(again);
        let pairs = listing.instructions().zip(instructions(code));
        let changed: Vec<&Line> =
            pairs.filter(|&(_, old)| rewritten.next() != Some(old)).map(|(line, _)| line).collect();
        let mut report = format!(
            "iga64 does not assemble this code as it was shipped, so {} would change without an edit:",
            counted(changed.len(), "instruction")
        );
        for line in changed.iter().take(MOST_LISTED) {
            write!(report, "\n  {line}")?;
        }
        if let Some(rest @ 1..) = changed.len().checked_sub(MOST_LISTED) {
            write!(report, "\n  and {rest} more")?;
        }
        Ok(Some(report))
    }
}

fn locate(selection: &Selection, input: &Input, entry: &Entry) -> Result<(Place, Blob, Platform)> {
    let untagged_platform = || {
        let platform = selection.platform.or_else(|| named_platform(input, entry));
        platform.context("nothing says which GPU this code is for; give --platform")
    };
    match entry.format() {
        Format::Visa => {
            let object: Box<Object> = Box::new(entry.parse()?);
            let kernel = selection.kernel.index(&object)?;
            let binary = object.kernels[kernel].gen_binary(selection.platform)?;
            let (bytes, platform) = (binary.bytes.clone(), binary.platform);
            Ok((Place::GenBinary { object, kernel }, bytes, platform))
        }
        Format::KernelPack | Format::KernelTable => {
            let selector = selection.member.clone();
            let selector =
                selector.context("pick a member with --member; `isakit info` lists them")?;
            let members = Box::new(entry.members()?);
            let bytes = members.code(&selector)?;
            Ok((Place::Member { members, selector }, bytes, untagged_platform()?))
        }
        Format::Raw => Ok((Place::Raw, entry.parse::<Raw>()?.bytes, untagged_platform()?)),
        other => bail!("this is only for the native code of Intel GPUs, and the format is {other}"),
    }
}
