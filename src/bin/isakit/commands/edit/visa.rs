//! Editing the vISA code of one kernel.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use isakit::visa::text::{Assembly, Diagnostic, disassemble};
use isakit::visa::{Object, Platform};

use crate::commands::asm::{assemble_text, show_mistake};
use crate::text::counted;
use crate::ui;

/// An object's text, of which the user sees one kernel's declarations and code.
pub struct Listing {
    whole: String,
    shown: Range<usize>,
    platform: Option<Platform>,
    /// How many kernels and functions the object has.
    units: [usize; 2],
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
        Ok(Self { whole, shown, platform, units: units(object) })
    }

    pub fn text(&self) -> &str {
        &self.whole[self.shown.clone()]
    }

    /// The object with `edited` in the place of the text that was shown. Mistakes are printed with
    /// their lines in `edited`, which is called `label`.
    pub fn assemble(&self, edited: &[u8], label: &str) -> Result<Assembly> {
        let (before, after) = (&self.whole[..self.shown.start], &self.whole[self.shown.end..]);
        let edited = edited.strip_prefix("\u{feff}".as_bytes()).unwrap_or(edited);
        // The assembler takes a lone CR for the end of a line only in a text that has no LF.
        let newline = if edited.contains(&b'\n') { b'\n' } else { b'\r' };
        let edited_lines = Vec::from_iter(edited.split(|&byte| byte == newline));
        let lines = before.lines().count()..before.lines().count() + edited_lines.len();
        // A mistake outside the text that was shown has no line for the user to go to.
        let locate = |diagnostic: &Diagnostic| {
            lines.contains(&diagnostic.line.saturating_sub(1)).then(|| {
                let mut diagnostic = diagnostic.clone();
                diagnostic.line -= lines.start;
                diagnostic
            })
        };
        let text =
            [before.as_bytes(), &edited_lines.join(&b'\n'), b"\n", after.as_bytes()].concat();
        let assembly = assemble_text(&text, self.platform).map_err(|mistakes| {
            for mistake in mistakes.iter() {
                match locate(mistake) {
                    Some(mistake) => show_mistake(label, &mistake),
                    None => _ = ui::fail(&anyhow!("{label}: {}", mistake.message)),
                }
            }
            anyhow!("the text has {}", counted(mistakes.total(), "error"))
        })?;
        // The GEN binaries follow the text unseen, so a second kernel would take them.
        ensure!(
            units(&assembly.object) == self.units,
            "the text must hold just this one kernel; to add or remove one, use `isakit dis` and `isakit asm`"
        );
        for warning in assembly.warnings.iter().filter_map(locate) {
            ui::warn(format_args!("{label}:{warning}"));
        }
        Ok(assembly)
    }
}

fn units(object: &Object) -> [usize; 2] {
    [object.kernels.len(), object.functions.len()]
}
