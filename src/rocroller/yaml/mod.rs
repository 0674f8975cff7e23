//! Tables as YAML, which has names where MessagePack has numbers.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::{update, write};

use std::sync::LazyLock;

use memchr::memmem;

use super::Numbering;
use crate::{Blob, text};

const ROOT: &str = "Architectures";
const ARCHITECTURE_KEYS: [&str; 3] = ["Capabilities", "ISAVersion", "InstructionInfos"];
const TARGET_KEYS: [&str; 3] = ["ArchString", "Sramecc", "Xnack"];
const INSTRUCTION_KEYS: [&str; 7] = [
    "ImplicitAccess",
    "Instruction",
    "IsBranch",
    "Latency",
    "MaxLiteral",
    "WaitCount",
    "WaitQueues",
];

/// The text that a table was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Source {
    pub text: Blob,
    /// The built-in names, and after them any others that the text has.
    pub numbering: Numbering,
}

/// Whether the first key of `head` is that of a table.
pub(super) fn recognises(head: &[u8]) -> bool {
    // Every file and every symbol is asked, and decoding them would be most of a search.
    static FINDER: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new(ROOT));
    if !text::is_utf16(head) && FINDER.find(head).is_none() {
        return false;
    }
    let decoded = text::decode(head);
    let mut lines = decoded.split(['\n', '\r']).map(|line| line.trim_start_matches("---").trim());
    let first = lines.find(|line| !matches!(*line, "" | "{") && !line.starts_with(['#', '%']));
    first.is_some_and(|line| {
        let key = line.trim_start_matches(['{', ' ', '"', '\'']);
        key.strip_prefix(ROOT)
            .is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
    })
}
