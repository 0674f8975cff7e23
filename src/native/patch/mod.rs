//! Edits of native code that keep everything true that points into it.
//!
//! New code is lined up with the old. Jumps, [anchors](super::Anchor) and dependency marks then
//! follow their instructions, and what cannot follow becomes an objection.
//!
//! ```
//! use isakit::native::patch::Original;
//! use isakit::native::{Generation, Role, text};
//!
//! let code = text::assemble("(W) jmpi 32\nnop\nmov (1) r2.0<1>:d 7:d", Generation::Gen9)?.code;
//! let original = Original::new(&code, Some(Generation::Gen9), Role::Fragment, &[]);
//! let edited = "(W) jmpi 32\nnop\nnop\nmov (1) r2.0<1>:d 7:d";
//! let patch = original.edit(edited, &text::assemble(edited, Generation::Gen9)?)?;
//! assert_eq!(patch.moved(32), Some(48));
//! assert!(text::disassemble(&patch.code, Generation::Gen9).contains("L48:"));
//! # Ok::<(), isakit::Error>(())
//! ```

mod anchors;
mod computed;
mod draft;
mod immediates;
mod jumps;
mod links;
mod marks;
mod swizzles;
mod ties;

use std::collections::{HashMap, HashSet};

use self::draft::Draft;
use super::lineup::{Code, Lineup};
use super::text::Assembly;
use super::{Anchor, CACHE_LINE, Generation, PREFETCH, Role, instruction_offsets};
use crate::{Error, Result, limits};

/// Code that is about to be edited.
#[derive(Clone, Copy, Debug)]
pub struct Original<'a> {
    code: &'a [u8],
    generation: Option<Generation>,
    role: Role,
    anchors: &'a [Anchor],
    padding: Padding,
    settles_at_end: bool,
}

/// What becomes of the padding after edited code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Padding {
    /// It stays as it is.
    Kept,
    /// Zeros come and go, so that code of whole cache lines stays so.
    Aligned,
    /// The same, but the code keeps its size while the GPU still has enough to prefetch.
    Yielding,
    /// As a compiler pads: enough zeros to prefetch, and then up to a whole cache line.
    Least,
}

/// Edited code, and where everything in it went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Patch {
    /// The new code.
    pub code: Vec<u8>,
    /// Each anchor whose record must be rewritten, with its new position.
    pub moved_anchors: HashMap<Anchor, usize>,
    /// The anchors whose instructions are gone. Each has an objection.
    pub lost_anchors: HashSet<Anchor>,
    /// What was done beyond the edit itself.
    pub notes: Vec<String>,
    /// Why the new code would not work. Each says the way on.
    pub objections: Vec<String>,
    /// The old and the new offset of each instruction that is still there, by the old one.
    moves: Vec<(usize, usize)>,
}

impl Patch {
    fn unchanged(code: &[u8]) -> Self {
        let moves = instruction_offsets(code).into_iter().map(|offset| (offset, offset)).collect();
        Self { code: code.to_vec(), moves, ..Self::default() }
    }

    /// Where the instruction is now that started at `offset`, changed or not.
    pub fn moved(&self, offset: usize) -> Option<usize> {
        let index = self.moves.binary_search_by_key(&offset, |&(old, _)| old).ok()?;
        Some(self.moves[index].1)
    }
}

/// Old and new code side by side.
struct Edit<'a> {
    original: &'a Original<'a>,
    old: Code<'a>,
    new: Code<'a>,
    lineup: Lineup,
    /// What the text says beyond the bytes, if the new code comes from text.
    assembly: Option<&'a Assembly>,
    claims: links::Claims,
}

impl<'a> Original<'a> {
    /// Without a `generation` only the anchors follow, since jumps and marks cannot be read.
    pub fn new(
        code: &'a [u8],
        generation: Option<Generation>,
        role: Role,
        anchors: &'a [Anchor],
    ) -> Self {
        Self { code, generation, role, anchors, padding: Padding::Kept, settles_at_end: false }
    }

    /// Chooses what becomes of its padding.
    #[must_use]
    pub fn padding(self, padding: Padding) -> Self {
        Self { padding, ..self }
    }

    /// Says that the code after this fragment will not wait for it. A `sync` at its end then waits
    /// for whatever an edit leaves running there.
    #[must_use]
    pub fn settles_at_end(self, settles_at_end: bool) -> Self {
        Self { settles_at_end, ..self }
    }

    /// The code for an edited listing, where `assembly` is what `text` assembles to.
    ///
    /// A line that says what it said keeps all its bits, and the padding is the old one, whatever
    /// the text has. An anchor follows its mark in the text, or else its instruction.
    pub fn edit(&self, text: &str, assembly: &Assembly) -> Result<Patch> {
        let claims = links::claims(text, assembly);
        if assembly.code == self.code && self.has_anchors_in_place(assembly, &claims) {
            return Ok(Patch::unchanged(self.code));
        }
        let (old, new) = self.read(&assembly.code)?;
        if new.items.is_empty() {
            return Err(Error::refused("the text has no instructions"));
        }
        let known = links::pairs(self.anchors, &old, &new, &claims);
        let lineup = Lineup::of(&old, &new, &known);
        let edit = Edit { original: self, old, new, lineup, assembly: Some(assembly), claims };
        let mut patch = edit.finish()?;
        self.pad(&mut patch.code, edit.old.padding);
        for line in &assembly.instructions {
            if line.is_lengthened {
                let note = "no longer fits a compact form, so it takes 16 bytes";
                patch.notes.push(format!("the instruction on line {} {note}", line.line));
            }
            if line.ignores_bits {
                let note = "was changed, so its `.bits` comment no longer counts";
                patch.notes.push(format!("the instruction on line {} {note}", line.line));
            }
        }
        Ok(patch)
    }

    /// The same for bytes. They are mended as text is if they only add or only remove instructions,
    /// or if code has moved under jumps of which none was adjusted. Any others may come from a
    /// compiler and stay as they are, so only anchors follow.
    pub fn replace(&self, code: &[u8]) -> Result<Patch> {
        let (old, new) = self.read(code)?;
        let lineup = Lineup::of(&old, &new, &[]);
        let edit = Edit { original: self, old, new, lineup, assembly: None, claims: Vec::new() };
        let mut patch = edit.finish()?;
        let is_padded = edit.new.padding.len() >= PREFETCH && code.len().is_multiple_of(CACHE_LINE);
        let lacks_padding = self.padding == Padding::Least && !is_padded && code != self.code;
        if patch.code.len() == edit.new.end && !lacks_padding {
            patch.code.extend(edit.new.padding);
        } else {
            self.pad(&mut patch.code, edit.new.padding);
        }
        Ok(patch)
    }

    fn read<'b>(&self, new: &'b [u8]) -> Result<(Code<'a>, Code<'b>)> {
        if self.code.len().max(new.len()) > limits::NATIVE_CODE {
            let most = limits::NATIVE_CODE >> 20;
            return Err(Error::unsupported(format!("over {most} MiB of code cannot be patched")));
        }
        Ok((Code::read(self.code, self.generation), Code::read(new, self.generation)))
    }

    fn pad(&self, code: &mut Vec<u8>, padding: &[u8]) {
        let is_zeros = padding.iter().all(|&byte| byte == 0);
        if self.padding == Padding::Least && is_zeros {
            code.resize((code.len() + PREFETCH).next_multiple_of(CACHE_LINE), 0);
            return;
        }
        let size = self.code.len();
        if self.padding == Padding::Kept || padding.is_empty() || !size.is_multiple_of(CACHE_LINE) {
            code.extend(padding);
            return;
        }
        let fits = code.len() + padding.len().min(PREFETCH) <= size;
        // The zeros that only filled a cache line would pile up, edit after edit.
        let has_spare = is_zeros && padding.len() >= PREFETCH;
        let spare = if has_spare { padding.len() % CACHE_LINE } else { 0 };
        code.extend(&padding[spare..]);
        if self.padding == Padding::Yielding && fits {
            code.resize(size, 0);
        } else {
            code.resize(code.len().next_multiple_of(CACHE_LINE), 0);
        }
    }
}

impl Edit<'_> {
    /// Whether a person made the new code, so that its jumps and marks may be stale.
    fn is_by_hand(&self, has_stale_jumps: bool) -> bool {
        let is_readable = self.original.generation.is_some();
        let was_left_stale = has_stale_jumps && self.lineup.is_close();
        is_readable && (self.assembly.is_some() || self.lineup.is_splice || was_left_stale)
    }

    /// The patch, without the padding after its code.
    fn finish(&self) -> Result<Patch> {
        let mut patch = Patch::default();
        let mut draft = Draft::of(&self.new, &self.lineup.origins);
        if self.assembly.is_some() {
            draft.keep_bits(&self.old);
            self.follow_moved_labels(&mut draft);
            patch.objections.extend(self.lost_swizzle());
        }
        self.place_anchors(&mut draft, &mut patch);
        self.judge_immediates(&mut draft, &mut patch);
        self.judge_links(&draft, &mut patch.objections);
        let stale = self.stale_jumps(&draft);
        let is_by_hand = self.is_by_hand(!stale.is_empty());
        if is_by_hand {
            self.follow_jumps(&stale, &mut draft, &mut patch);
            self.follow_ties(&mut draft);
        }
        self.judge_ties(&draft, &mut patch);
        if is_by_hand {
            draft = self.settle(draft, &mut patch)?;
        }
        let layout = draft.lay_out()?;
        for (line, &offset) in draft.lines.iter().zip(&layout.instructions) {
            patch.moves.extend(line.origin.map(|origin| (self.old.offset(origin), offset)));
        }
        patch.moves.sort_unstable();
        let ip_readers = computed::ip_readers(&self.old);
        if is_by_hand {
            self.judge_computed_jumps(&ip_readers, &draft, &layout, &mut patch);
            self.judge_stray_jumps(&mut patch);
        }
        self.judge_calls_by_ip(&ip_readers, &layout, &mut patch);
        self.move_anchors(&draft, &layout, &mut patch);
        patch.code = layout.code;
        Ok(patch)
    }

    /// Mends the marks, and pads before each entry that is no longer where threads can start.
    fn settle(&self, mut draft: Draft, patch: &mut Patch) -> Result<Draft> {
        let mut marked = draft.clone();
        let mut outcome = self.mend_marks(&mut marked);
        let layout = marked.lay_out()?;
        let entries = marked.misplaced_entries(&layout);
        if !entries.is_empty() {
            // Removing a `nop` can break a distance, and adding one cannot.
            draft.remove_padding_before(&entries);
            marked = draft;
            outcome = self.mend_marks(&mut marked);
            marked.pad_before(&entries, self.original.generation)?;
        }
        match outcome {
            Ok(notes) => patch.notes.extend(notes),
            Err(error) => patch.objections.push(error.to_string()),
        }
        Ok(marked)
    }
}
