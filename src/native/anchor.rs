//! Positions in native code that are recorded outside it.

use std::fmt::{self, Display};

use super::text::{Disassembler, is_target_label};
use crate::Name;

const IMPORT: &str = "the import of label ";
const RELOCATION: &str = "the relocation for ";

/// A position in some code that something else records. Displays as what that is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Anchor {
    /// In bytes from the start of the code.
    pub position: usize,
    /// What is recorded.
    pub kind: AnchorKind,
    /// Why the record cannot be rewritten, if it cannot.
    pub fixed_because: Option<&'static str>,
}

/// What an [`Anchor`] stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnchorKind {
    /// Threads start here, past the code that loads their data.
    Entry,
    /// The link file exports this label.
    Export(u16),
    /// The link file makes the jump here go to this label.
    Import(u16),
    /// The link file asks for the fragment with this label, and no instruction is rewritten.
    Need(u16),
    /// The patch pack defines this symbol.
    Symbol(Name),
    /// The patch pack makes the call here go to this symbol.
    Relocation(Name),
    /// A zebin's function starts here.
    Function(Name),
    /// Another symbol of a zebin marks this place.
    Label(Name),
    /// That function or symbol ends here.
    End(Name),
    /// The driver writes this into the immediate of the instruction here.
    Immediate(String),
    /// Any instruction may be recorded, in a place that cannot be read.
    Unknown,
}

impl Anchor {
    /// An anchor whose record can be rewritten.
    pub fn new(position: usize, kind: AnchorKind) -> Self {
        Self { position, kind, fixed_because: None }
    }

    /// The same, if its record cannot be rewritten. `why` is a clause of a message.
    #[must_use]
    pub fn fixed(self, why: &'static str) -> Self {
        Self { fixed_because: Some(why), ..self }
    }

    /// Whether the driver writes a distance into its instruction.
    pub fn is_linked_jump(&self) -> bool {
        matches!(self.kind, AnchorKind::Import(_) | AnchorKind::Relocation(_))
    }

    /// Whether a thread can get here from outside the code, with nothing pending.
    pub(crate) fn is_entered(&self) -> bool {
        matches!(self.kind, AnchorKind::Entry | AnchorKind::Function(_))
    }

    /// Whether the driver writes anything into its instruction.
    pub(super) fn is_relocated(&self) -> bool {
        self.is_linked_jump() || matches!(self.kind, AnchorKind::Immediate(_))
    }

    /// Whether `text` is how such an anchor displays.
    pub(super) fn names_linked_jump(text: &str) -> bool {
        text.starts_with(IMPORT) || text.starts_with(RELOCATION)
    }

    /// The label that stands for it in text. The start of the code needs none, since it stays.
    pub(super) fn label(&self) -> Option<String> {
        match &self.kind {
            _ if self.position == 0 => None,
            AnchorKind::Entry => Some("entry".to_owned()),
            AnchorKind::Export(label) => Some(format!("export_{label}")),
            AnchorKind::Symbol(name) => Some(format!("symbol_{name}")),
            AnchorKind::Function(name) | AnchorKind::Label(name) => {
                Some(name.to_string()).filter(|name| !is_target_label(name))
            }
            _ => None,
        }
    }

    /// Marks it in a listing.
    pub fn mark(&self, disassembler: &mut Disassembler) {
        if self.is_relocated() {
            disassembler.comment(self.position, &self.to_string());
            return;
        }
        let is_labelled =
            self.label().is_some_and(|label| disassembler.label(self.position, &label).is_ok());
        if !is_labelled && !matches!(self.kind, AnchorKind::Unknown | AnchorKind::End(_)) {
            disassembler.note(self.position, &self.to_string());
        }
    }
}

/// The offsets at which code with these anchors is entered, from 0 on.
#[cfg(feature = "file")]
pub(crate) fn entries(anchors: &[Anchor]) -> Vec<usize> {
    let offsets = anchors.iter().filter(|it| it.is_entered()).map(|anchor| anchor.position);
    [0].into_iter().chain(offsets.filter(|&offset| offset != 0)).collect()
}

impl Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            AnchorKind::Entry => f.write_str("the entry"),
            AnchorKind::Export(label) => write!(f, "the export of label {label}"),
            AnchorKind::Import(label) | AnchorKind::Need(label) => {
                write!(f, "{IMPORT}{label}")
            }
            AnchorKind::Symbol(name) | AnchorKind::Label(name) => write!(f, "the symbol {name}"),
            AnchorKind::Function(name) => write!(f, "the function {name}"),
            AnchorKind::End(name) => write!(f, "the end of {name}"),
            AnchorKind::Immediate(value) => write!(f, "{RELOCATION}{value}"),
            AnchorKind::Relocation(name) => write!(f, "{RELOCATION}{name}"),
            AnchorKind::Unknown => f.write_str("every position"),
        }
    }
}
