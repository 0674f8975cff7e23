//! Editing the vISA code of one kernel.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use isakit::text::counted;
use isakit::visa::text::{Assembly, Diagnostic, assemble, assemble_for, disassemble};
use isakit::visa::{Object, Platform};

use crate::ui::{self, ERROR, styled};

/// An object's text, of which the user sees one kernel's declarations and code.
pub struct Listing {
    whole: String,
    shown: Range<usize>,
    platform: Option<Platform>,
}

impl Listing {
    pub fn of(object: &Object, kernel: usize, platform: Option<Platform>) -> Result<Self> {
        let whole = disassemble(object).text;
        let start =
            whole.match_indices("\n.kernel ").nth(kernel).context("the text lacks the kernel")?.0
                + 1;
        // What follows this comment only keeps the bytes exact.
        let ends = ["\n// The rest makes", "\n.kernel ", "\n.global_function "];
        let length = ends.iter().filter_map(|end| whole[start..].find(end)).min();
        let shown = start..length.map_or(whole.len(), |length| start + length);
        Ok(Self { whole, shown, platform })
    }

    pub fn text(&self) -> &str {
        &self.whole[self.shown.clone()]
    }

    /// The object with `edited` in the place of the text that was shown. Mistakes are printed with
    /// their lines in `edited`, which is called `label`.
    pub fn assemble(&self, edited: &[u8], label: &str) -> Result<Assembly> {
        let (before, after) = (&self.whole[..self.shown.start], &self.whole[self.shown.end..]);
        let edited = edited.strip_prefix("\u{feff}".as_bytes()).unwrap_or(edited);
        let lines = before.lines().count()
            ..before.lines().count() + edited.split(|&byte| byte == b'\n').count();
        let locate = |diagnostic: &Diagnostic| {
            if !lines.contains(&(diagnostic.line - 1)) {
                return format!("{label}: {}", diagnostic.message);
            }
            let mut diagnostic = diagnostic.clone();
            diagnostic.line -= lines.start;
            format!("{label}:{diagnostic}")
        };
        let text = [before.as_bytes(), edited, b"\n", after.as_bytes()].concat();
        let assembled = match self.platform {
            Some(platform) => assemble_for(text, platform),
            None => assemble(text),
        };
        let assembly = assembled.map_err(|mistakes| {
            mistakes.iter().for_each(|it| {
                ui::note(format_args!("{}: {}", styled(ERROR, "error"), locate(it)))
            });
            anyhow!("the text has {}", counted(mistakes.total(), "error"))
        })?;
        assembly.warnings.iter().for_each(|warning| ui::warn(locate(warning)));
        Ok(assembly)
    }
}
