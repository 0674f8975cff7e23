//! The native instructions that differ between two entries.

use crate::file::{ChangedCode, Entry, Format};
use crate::gpu::Platform;
use crate::native::{diff, split_padding};
use crate::text::counted;
use crate::visa::Object;
use crate::{Change, Result};

impl Entry {
    /// A change of kind `native-changed` for each piece of code that both entries have, and that
    /// differs. `platform` is as for [`pieces_on`](Self::pieces_on).
    ///
    /// Its details are instructions after `-` and `+`. Where those cannot be read, or are the same,
    /// they are the ranges of bytes that changed.
    pub fn diff_native(&self, new: &Self, platform: Option<Platform>) -> Result<Vec<Change>> {
        if new.format() == Format::Visa {
            return Ok(gen_binaries(&self.parse()?, &new.parse()?));
        }
        let mut pieces = new.pieces_on(platform)?;
        pieces.extend(self.pieces_on(platform)?);
        let platform = pieces.iter().find_map(|piece| piece.platform);
        let changed = match new.format() {
            Format::KernelPack | Format::KernelTable => {
                self.members()?.changed_code(&new.members()?)
            }
            Format::Raw if !pieces.is_empty() => {
                vec![ChangedCode { subject: String::new(), old: self.bytes()?, new: new.bytes()? }]
            }
            _ => Vec::new(),
        };
        let changes = changed.iter().map(|it| change(&it.subject, &it.old, &it.new, platform));
        Ok(changes.flatten().collect())
    }
}

/// Pairs the GEN binaries of each kernel by platform.
fn gen_binaries(old: &Object, new: &Object) -> Vec<Change> {
    let mut changes = Vec::new();
    for (before, kernel) in old.kernel_pairs(new) {
        let subject = format!("kernel {}", kernel.name);
        for binary in &kernel.gen_binaries {
            let platform = Some(binary.platform);
            if let Ok(earlier) = before.gen_binary(platform) {
                changes.extend(change(&subject, &earlier.bytes, &binary.bytes, platform));
            }
        }
    }
    changes
}

fn change(subject: &str, old: &[u8], new: &[u8], platform: Option<Platform>) -> Option<Change> {
    if old == new {
        return None;
    }
    let (message, details) = match instructions(old, new, platform) {
        Ok(listed) => listed,
        Err(why_not) => (why_not.to_owned(), diff::byte_ranges(old, new)),
    };
    let gpu = platform.map(|platform| format!(" for {platform}")).unwrap_or_default();
    let change = Change::new("native-changed", format!("native code{gpu}: {message}"));
    Some(Change { details, ..change.about(subject) })
}

fn instructions(
    old: &[u8],
    new: &[u8],
    platform: Option<Platform>,
) -> Result<(String, Vec<String>), &'static str> {
    if split_padding(old).0 == split_padding(new).0 {
        return Err("only what follows the instructions changed");
    }
    if old.len().max(new.len()) > crate::limits::NATIVE_CODE {
        return Err("only the changed bytes are listed: there is too much code");
    }
    let generation = platform.and_then(Platform::generation);
    let generation = generation.ok_or("only the changed bytes are listed: its GPU is not known")?;
    let lines = diff::instructions(old, new, generation);
    if lines.is_empty() {
        return Err("the same instructions, encoded differently");
    }
    let added = lines.iter().filter(|line| line.is_added).count();
    let message = format!("{} removed, {added} added", counted(lines.len() - added, "instruction"));
    Ok((message, lines.iter().map(ToString::to_string).collect()))
}
