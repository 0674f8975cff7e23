//! Native code, wherever it lies. An entry yields its pieces, and every job starts from those.

mod check;
mod diff;
pub(super) mod entry_offsets;
mod find;
mod from_zebin;
mod gpu;
pub(super) mod records;

pub use self::diff::NativeDiff;
pub use self::find::PieceChoice;
use super::{Document, Entry, Members, Proposal};
use crate::gpu::{Generation, Platform};
use crate::native::flow::Flow;
use crate::native::patch::{Original, Padding, Patch};
use crate::native::text::{Assembly, Disassembler};
use crate::native::{Anchor, AnchorKind, Role};
use crate::raw::Raw;
use crate::text::counted;
use crate::visa::Object;
use crate::zebin::Program;
use crate::{Blob, Choice, Error, Result};

const SPIRV_KEPT: &str = "its SPIR-V is unchanged, so a driver that compiles that loses the patch";

/// One piece of native code: a GEN binary, a member of a pack or a table, a section of a zebin,
/// or a raw array.
///
/// ```
/// use isakit::file::{File, Gate, PieceChoice};
/// use isakit::native::text::assemble;
///
/// let file = File::open("corpora/samples/sum_dg2.isa")?;
/// let entry = file.only()?;
/// let piece = entry.piece(&PieceChoice::new().kernel("sum"))?;
/// let text = piece.disassemble()?.replace("0x4C0:uw", "0x4C1:uw");
/// let patched = piece.patch(&text, &assemble(&text, piece.generation()?)?)?;
/// let edited = Gate::new().update(&file, entry, patched)?;
/// assert!(edited.notes[0].contains("assembled for DG2"));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// Where it is in its entry.
    pub place: Place,
    /// What to call it, as [`Change::subject`](crate::Change::subject) does. Empty for a raw array.
    pub subject: String,
    /// The code, with its padding.
    pub bytes: Blob,
    /// Its GPU, if a tag, a patch pack or a name says it.
    pub platform: Option<Platform>,
    /// What it is for.
    pub role: Role,
    /// The positions in it that are recorded elsewhere.
    pub anchors: Vec<Anchor>,
    entry: Entry,
}

/// Where a [`Piece`] is in its entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Place {
    /// In a vISA object.
    GenBinary {
        /// The index of its kernel.
        kernel: usize,
        /// Its index among the GEN binaries of that kernel.
        index: usize,
    },
    /// The member in this slot of a pack.
    Member(usize),
    /// In a kernel table.
    TableKernel {
        /// The slot of the table, if that is in a pack.
        slot: Option<usize>,
        /// The first entry of the table that points at it.
        index: usize,
    },
    /// The section of a zebin with this index.
    Section(usize),
    /// It is the whole entry.
    Whole,
}

impl Piece {
    /// The instruction set of its GPU. It is an error if nothing says which GPU that is.
    pub fn generation(&self) -> Result<Generation> {
        let unknown = || Error::refused("nothing says which GPU this code is for");
        Generation::of(self.platform.ok_or_else(|| unknown().needing(Choice::Platform))?)
    }

    /// The offsets at which threads and functions start.
    pub fn entries(&self) -> Vec<usize> {
        crate::native::entries(&self.anchors)
    }

    /// Its text, with its anchors marked.
    pub fn disassemble(&self) -> Result<String> {
        let mut disassembler = Disassembler::new(self.generation()?);
        for anchor in &self.anchors {
            anchor.mark(&mut disassembler);
        }
        Ok(disassembler.disassemble(&self.bytes))
    }

    /// Its control flow, for Graphviz.
    pub fn graph(&self) -> Result<String> {
        let flow = Flow::decode(&self.bytes, self.generation()?, &self.entries())?;
        let name = self.entry.name().map_or_else(|| "kernel".to_owned(), ToString::to_string);
        Ok(flow.graph(if self.subject.is_empty() { &name } else { &self.subject }).to_string())
    }

    /// Its entry with edited `text` in its place, for the [`Gate`](super::Gate). `assembly` is what
    /// that text assembles to. See [`Original::edit`] for what follows the edit.
    pub fn patch(&self, text: &str, assembly: &Assembly) -> Result<Proposal> {
        self.generation()?;
        let mut patch = self.original().edit(text, assembly)?;
        let (document, notes) = self.put_back(&patch)?;
        patch.notes.insert(0, self.summary(&patch.code));
        patch.notes.extend(notes);
        Ok(Proposal::patched(document, self.clone(), patch))
    }

    /// The same for new bytes. See [`Original::replace`] for what follows them.
    pub fn replace(&self, code: &[u8]) -> Result<Proposal> {
        let mut patch = self.original().replace(code)?;
        let (document, notes) = self.put_back(&patch)?;
        patch.notes.extend(notes);
        Ok(Proposal::patched(document, self.clone(), patch))
    }

    pub(super) fn original(&self) -> Original<'_> {
        let generation = self.platform.and_then(Platform::generation);
        let padding = match self.place {
            Place::Whole if self.entry.has_fixed_room() => Padding::Yielding,
            Place::Whole => Padding::Aligned,
            Place::Section(_) => Padding::Least,
            _ => Padding::Kept,
        };
        Original::new(&self.bytes, generation, self.role, &self.anchors)
            .padding(padding)
            .settles_at_end(self.is_joined_without_waits())
    }

    /// Only fragments with patch information wait for those before them.
    fn is_joined_without_waits(&self) -> bool {
        let is_member = matches!(self.place, Place::Member(_)) && self.role == Role::Fragment;
        let is_unknown = self.anchors.iter().any(|anchor| anchor.kind == AnchorKind::Unknown);
        is_member && !self.has_patch_information() && !is_unknown && !self.entry.is_bare()
    }

    fn has_patch_information(&self) -> bool {
        self.anchors.iter().any(|anchor| matches!(anchor.kind, AnchorKind::Symbol(_)))
    }

    fn summary(&self, new: &[u8]) -> String {
        let old = &self.bytes;
        let effect = if old.len() == new.len() {
            let changed = old.iter().zip(new).filter(|(old, new)| old != new).count();
            format!("{changed} of {} changed", counted(old.len(), "byte"))
        } else {
            format!("{} -> {} bytes", old.len(), new.len())
        };
        let gpu = self.platform.map(|platform| platform.to_string()).unwrap_or_default();
        match self.subject.as_str() {
            "" => format!("assembled for {gpu}, {effect}"),
            subject => format!("{subject}: assembled for {gpu}, {effect}"),
        }
    }

    /// The entry's document with the new code in this place, and what a person should know of that.
    fn put_back(&self, patch: &Patch) -> Result<(Document, Vec<String>)> {
        let code = patch.code.clone();
        let selector = match self.place {
            Place::Section(section) => {
                let mut program: Program = self.entry.parse()?;
                program.follow(section, &self.bytes, patch)?;
                let is_changed = *self.bytes != *code;
                let note =
                    Some(SPIRV_KEPT.to_owned()).filter(|_| is_changed && program.has_spirv());
                return Ok((program.into(), Vec::from_iter(note)));
            }
            Place::Whole => return Ok((Raw::new(code).into(), Vec::new())),
            Place::GenBinary { kernel, index } => {
                let mut object: Object = self.entry.parse()?;
                object.kernels[kernel].gen_binaries[index].bytes = code.into();
                return Ok((object.into(), Vec::new()));
            }
            Place::TableKernel { slot: Some(slot), index } => format!("{slot}.{index}"),
            Place::Member(index) | Place::TableKernel { index, .. } => index.to_string(),
        };
        let mut members: Members = self.entry.members()?;
        let mut notes = members.replace(&selector, code)?;
        // The first one only says that it was replaced.
        notes.remove(0);
        Ok((members.into(), notes))
    }
}
