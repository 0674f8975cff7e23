//! The architecture tables of rocRoller, AMD's GPU assembly generator.
//!
//! A [`Table`] gives each target its capabilities, and the properties of its instructions.
//!
//! # Layout
//!
//! A table is one MessagePack map, usually followed by a newline. It is recognised by a first
//! target that starts with `gfx`. Brackets are arrays:
//!
//! ```text
//! table        = { [target]: [target, capabilities, instructions] }
//! capabilities = { [id: u8]: i32 }
//! instructions = { mnemonic: [mnemonic, wait_count: i32, wait_queues: [[u8], ...], latency: i32,
//!                             implicit_access: bool, is_branch: bool, max_offset: u32] }
//! ```
//!
//! Later versions of rocRoller insert `TensorQueue` at 7, before `FinalInstruction` and `None`. The
//! queue of `s_endpgm` or a `tensor_` instruction shows which list applies; without those, queues
//! from 7 on have names only if the built-in capability names fit. A target may have a revision, as
//! in `gfx1250rev1`.
//!
//! A table may also be YAML, which is recognised by its first key, `Architectures`, within 4 KiB.
//! That has names in the place of numbers, so it is compared by name. Keys that rocRoller's commit
//! 826b8ba2 does not write are refused.
//!
//! # JSON
//!
//! `dump` uses the names above. `build` takes a capability's `id` or `name`, and a queue's name or
//! number. Names in JSON always mean their built-in numbers, so `dump` writes a number where the
//! table differs. These keys are optional:
//!
//! | Key | Meaning |
//! |---|---|
//! | `trailer` | The bytes after the table, as hex |
//! | `yaml` | The text of a table in YAML, which `build` edits to match the rest |
//! | `inner_target`, `inner_name` | The record's copy of its key, where the two differ |
//! | `encoding` | A record's MessagePack markers, breadth first, with `00` for the shortest. Delete it to get rocRoller's encoding |

mod check;
mod convert;
mod diff;
mod edit;
mod encoding;
mod field;
mod header;
mod json;
mod names;
mod numbering;
mod read;
mod target;
mod write;
mod yaml;

use encoding::Encoding;
pub use field::Field;
pub use names::{CapabilityId, Queue};
pub use numbering::Numbering;

use crate::{Blob, Name};

/// A whole table, from MessagePack or YAML. Its lists keep the order of the file, and any repeats,
/// except that capabilities from YAML are in the order of their ids.
///
/// ```
/// use isakit::rocroller::Table;
///
/// let bytes = std::fs::read("corpora/rocroller/four-targets.msgpack")?;
/// let mut table = Table::parse(&bytes)?;
/// assert_eq!(table.to_bytes()?, bytes);
///
/// let gfx942 = table.architecture_mut("gfx942")?;
/// assert_eq!(gfx942.set_capability("MaxVmcnt".parse()?, 63)?, Some(31));
/// gfx942.instruction_mut("s_branch")?.latency = 4;
/// table.keep(&["gfx942"])?;
/// assert_eq!(Table::parse(table.to_bytes()?)?, table);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Eq)]
pub struct Table {
    /// The architectures, one for each target.
    pub architectures: Vec<Architecture>,
    /// What follows the table. rocRoller writes a newline, and reads none of it.
    pub trailer: Blob,
    encoding: Encoding,
    yaml: Option<yaml::Source>,
}

/// Tables are equal if they say the same, however they are written.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.architectures == other.architectures && self.trailer == other.trailer
    }
}

/// What a table says about one target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Architecture {
    /// A processor and perhaps a feature, such as `gfx942:xnack+`. Lookups use this.
    pub target: Name,
    /// The record's own copy of the target, where that differs from its key.
    pub inner_target: Option<Name>,
    /// The capabilities that are on.
    pub capabilities: Vec<Capability>,
    /// The instructions that the target has.
    pub instructions: Vec<Instruction>,
    encoding: Encoding,
}

/// Something that a target can do, or one of its limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capability {
    /// The number that identifies the capability.
    pub id: CapabilityId,
    /// The value, such as a limit. A flag has the value 0: it is on because it is listed.
    pub value: i32,
    encoding: Encoding,
}

/// What rocRoller's scheduler knows about an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The mnemonic. Lookups use this.
    pub name: Name,
    /// The record's own copy of the mnemonic, where that differs from its key.
    pub inner_name: Option<Name>,
    /// What it adds to its queues' counters. 0 means they must be drained; below 0, not tracked.
    pub wait_count: i32,
    /// The queues that it waits in.
    pub wait_queues: Vec<Queue>,
    /// Its latency, or -1.
    pub latency: i32,
    /// Whether it touches registers that are not among its operands.
    pub implicit_access: bool,
    /// Whether it is a branch.
    pub is_branch: bool,
    /// The largest immediate offset.
    pub max_offset: u32,
    encoding: Encoding,
}

impl Architecture {
    /// A target with no capabilities and no instructions.
    pub fn new(target: impl Into<Name>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }
}

impl Capability {
    /// A capability with this value, which for a flag is 0.
    pub fn new(id: CapabilityId, value: i32) -> Self {
        Self { id, value, encoding: Encoding::default() }
    }
}

impl Instruction {
    /// An instruction that is not tracked, and has no known latency.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            inner_name: None,
            wait_count: -1,
            wait_queues: Vec::new(),
            latency: -1,
            implicit_access: false,
            is_branch: false,
            max_offset: 0,
            encoding: Encoding::default(),
        }
    }
}
