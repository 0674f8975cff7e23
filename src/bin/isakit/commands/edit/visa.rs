//! Editing the vISA code of one kernel or function.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use isakit::visa::text::{Assembly, Diagnostic, disassemble};
use isakit::visa::{Function, Object, Platform};
use isakit::{Name, printable};

use crate::commands::asm::{assemble_text, show_mistake};
use crate::text::{counted, some_of, suggestion};
use crate::ui;

/// A kernel or a function, by its index in the object.
#[derive(Clone, Copy)]
pub enum Routine {
    Kernel(usize),
    Function(usize),
}

impl Routine {
    /// The function called `name`, which must have a body.
    pub fn function(object: &Object, name: &[u8]) -> Result<Self> {
        let defined = object.functions.iter().enumerate().filter(|(_, it)| it.body.is_some());
        let found = defined.clone().find(|(_, function)| *function.name == *name);
        found.map(|(index, _)| Self::Function(index)).with_context(|| {
            let nearest = suggestion(name, defined.map(|(_, function)| function.name.as_bytes()));
            format!("the object defines no function called `{}`{nearest}", printable(name))
        })
    }

    pub fn name(self, object: &Object) -> &Name {
        match self {
            Self::Kernel(index) => &object.kernels[index].name,
            Self::Function(index) => &object.functions[index].name,
        }
    }
}

/// An object's text, of which the user sees one routine's declarations and code.
pub struct Listing {
    whole: String,
    shown: Range<usize>,
    /// A comment above the routine, which names the functions that are not shown.
    heading: String,
    platform: Option<Platform>,
    counts: [usize; 2],
}

impl Listing {
    pub fn of(object: &Object, routine: Routine, platform: Option<Platform>) -> Result<Self> {
        const KERNEL: &str = "\n.kernel ";
        const FUNCTION: &str = "\n.global_function ";
        let whole = disassemble(object).text;
        let is_defined = |function: &&Function| function.body.is_some();
        let (directive, position) = match routine {
            Routine::Kernel(index) => (KERNEL, index),
            Routine::Function(index) => {
                (FUNCTION, object.functions[..index].iter().filter(is_defined).count())
            }
        };
        let found = whole.match_indices(directive).nth(position);
        let start = found.context("the object's text lacks the code")?.0 + 1;
        // What follows this comment only keeps the bytes exact.
        let ends = ["\n// The rest makes", KERNEL, FUNCTION];
        let length = ends.iter().filter_map(|end| whole[start..].find(end)).min();
        let shown = start..length.map_or(whole.len(), |length| start + length);

        let names = Vec::from_iter(object.functions.iter().filter(is_defined).map(|it| &it.name));
        let heading = match routine {
            Routine::Kernel(_) if !names.is_empty() => {
                format!(
                    "// Functions are not shown. --function edits one: {}\n",
                    some_of(names.iter())
                )
            }
            _ => String::new(),
        };
        Ok(Self { whole, shown, heading, platform, counts: routine_counts(object) })
    }

    pub fn text(&self) -> String {
        self.heading.clone() + &self.whole[self.shown.clone()]
    }

    /// The object with `edited` in the place of the text that was shown. Mistakes are printed with
    /// their lines in `edited`, which is called `label`.
    pub fn assemble(&self, edited: &str, label: &str) -> Result<Assembly> {
        let (before, after) = (&self.whole[..self.shown.start], &self.whole[self.shown.end..]);
        let first_line = before.lines().count();
        let lines = first_line..first_line + edited.split('\n').count();
        // A mistake outside the text that was shown has no line for the user to go to.
        let locate = |diagnostic: &Diagnostic| {
            lines.contains(&diagnostic.line.saturating_sub(1)).then(|| {
                let mut diagnostic = diagnostic.clone();
                diagnostic.line -= lines.start;
                diagnostic
            })
        };
        let text = format!("{before}{edited}\n{after}");
        let assembly = assemble_text(text.as_bytes(), self.platform).map_err(|mistakes| {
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
            routine_counts(&assembly.object) == self.counts,
            "the text must hold just this one kernel or function; to add or remove one, use `isakit dis` and `isakit asm`"
        );
        for warning in assembly.warnings.iter().filter_map(locate) {
            ui::warn(format_args!("{label}:{warning}"));
        }
        Ok(assembly)
    }
}

/// How many kernels and functions the object has.
fn routine_counts(object: &Object) -> [usize; 2] {
    [object.kernels.len(), object.functions.len()]
}
