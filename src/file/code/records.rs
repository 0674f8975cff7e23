//! What is recorded about a pack's members, in the link file and the patch pack.

use std::collections::HashMap;

use crate::file::Entry;
use crate::file::formats::patch_packs;
use crate::gpu::Platform;
use crate::native::{self, Anchor, AnchorKind};
use crate::pack::{Pack, Record};

const NOT_FOUND: &str = "the patch pack that records positions in it was not found";
const AMBIGUOUS: &str = "several patch packs of this library could be the one that records it";

/// What is recorded about the members of a code pack.
pub(in crate::file) struct Records {
    links: HashMap<usize, Vec<Record>>,
    /// The patch pack, if it is known which that is.
    pub patches: Option<(Entry, Pack)>,
    /// Why no instruction may move.
    unreadable: Option<&'static str>,
}

impl Records {
    pub fn of(entry: &Entry, pack: &Pack) -> Self {
        let mut links = HashMap::<usize, Vec<Record>>::new();
        for record in pack.link_file().into_iter().flat_map(|(_, link)| link.records) {
            links.entry(record.slot.into()).or_default().push(record);
        }
        let mut found = patch_packs(entry, pack);
        let unreadable = match found.len() {
            0 if needs_patch_pack(entry, pack, &links) => Some(NOT_FOUND),
            0 | 1 => None,
            _ => Some(AMBIGUOUS),
        };
        Self { links, patches: found.pop().filter(|_| found.is_empty()), unreadable }
    }

    /// The GPU that most of the patch information is for. Shipped packs have stale members.
    pub fn platform(&self) -> Option<Platform> {
        let (_, patches) = self.patches.as_ref()?;
        let infos = patches.filled().filter_map(|(slot, _)| patches.patch_info(slot));
        let mut platforms = Vec::from_iter(infos.map(|info| info.platform));
        platforms.sort_unstable();
        platforms.chunk_by(PartialEq::eq).max_by_key(|same| same.len())?[0].gpu()
    }

    /// The anchors of `code`, the member in `slot`.
    pub fn anchors(&self, slot: usize, code: &[u8]) -> Vec<Anchor> {
        let records = self.links.get(&slot).into_iter().flatten();
        let records = records.filter(|record| record.lies_within(code.len()));
        let mut anchors = Vec::from_iter(records.map(|&record| link_anchor(record, code)));
        if let Some(info) = self.patches.as_ref().and_then(|(_, pack)| pack.patch_info(slot)) {
            for symbol in &info.symbols {
                let kind = AnchorKind::Symbol(symbol.name.clone());
                anchors.extend(symbol.position.map(|at| Anchor::new(at as usize, kind)));
            }
            for relocation in &info.relocations {
                let kind = AnchorKind::Relocation(info.symbols[relocation.symbol].name.clone());
                anchors.push(Anchor::new(relocation.position as usize, kind));
            }
        }
        anchors.extend(self.unreadable.map(|why| Anchor::new(0, AnchorKind::Unknown).fixed(why)));
        anchors
    }
}

pub(in crate::file) fn link_anchor(record: Record, code: &[u8]) -> Anchor {
    let kind = if record.is_export() {
        AnchorKind::Export(record.label)
    } else if record.is_inline() || is_only_a_request(record, code) {
        AnchorKind::Need(record.label)
    } else {
        AnchorKind::Import(record.label)
    };
    Anchor::new(record.position(), kind)
}

/// Where the patch pack does the linking, an import is at 0 and only brings its callee in.
fn is_only_a_request(record: Record, code: &[u8]) -> bool {
    record.position() == 0 && !native::starts_with_jmpi(code)
}

/// A pack that was extracted is followed when it is embedded again.
fn needs_patch_pack(entry: &Entry, pack: &Pack, links: &HashMap<usize, Vec<Record>>) -> bool {
    let is_named_so = entry.name().is_some_and(|name| name.ends_with(b"_CMFC"));
    let mut records = links.iter().flat_map(|(slot, all)| all.iter().map(move |it| (slot, it)));
    let has_request = records.any(|(&slot, &record)| {
        let code = pack.members().get(slot).filter(|code| !code.is_empty());
        let is_plain_import = !record.is_export() && !record.is_inline();
        is_plain_import && code.is_some_and(|code| is_only_a_request(record, code))
    });
    !entry.is_bare() && (is_named_so || has_request)
}
