//! What a pack's dump records of the instructions that its link file points at.

use std::collections::HashSet;

use crate::fingerprint::Fingerprint;
use crate::pack::Pack;

/// The size of a compact instruction, which is the step in which instructions move.
const STEP: usize = 8;

/// The place of a link record, and what stood there.
pub(super) struct LinkedCode {
    slot: u16,
    position: usize,
    member_size: usize,
    /// The hash of the start of the instruction.
    hash: String,
}

impl LinkedCode {
    /// A word for each, which a search and replace in the rest of a dump will not match.
    pub fn record(pack: &Pack) -> Vec<String> {
        let mut words = Vec::new();
        for Self { slot, position, member_size, hash } in Self::of(pack) {
            words.push(format!("{slot}:{position}:{member_size}:{hash}"));
        }
        words
    }

    fn parse(word: &str) -> Option<Self> {
        let mut parts = word.split(':');
        Some(Self {
            slot: parts.next()?.parse().ok()?,
            position: parts.next()?.parse().ok()?,
            member_size: parts.next()?.parse().ok()?,
            hash: parts.next()?.to_owned(),
        })
    }

    /// One for each record, but for those of a member's start, which stays its start.
    fn of(pack: &Pack) -> Vec<Self> {
        let mut linked = Vec::new();
        for record in pack.link_file().into_iter().flat_map(|(_, link)| link.records) {
            let Some(member) = pack.members().get(usize::from(record.slot)) else { continue };
            let position = record.position();
            if let Some(hash) = start_at(member, position)
                && !(record.is_export() && position == 0)
            {
                linked.push(Self { slot: record.slot, position, member_size: member.len(), hash });
            }
        }
        linked
    }

    /// An objection for each member of `pack` in which code has moved under a record that stayed.
    pub fn moved_in(recorded: &[String], pack: &Pack) -> Vec<String> {
        let places =
            HashSet::<_>::from_iter(Self::of(pack).iter().map(|it| (it.slot, it.position)));
        let mut searched = HashSet::new();
        let mut objections = Vec::new();
        for old in recorded.iter().filter_map(|word| Self::parse(word)) {
            let Self { slot, position, .. } = old;
            if !places.contains(&(slot, position)) {
                continue;
            }
            let member = &pack.members()[usize::from(slot)];
            if old.is_at(member, position) || !searched.insert(slot) {
                continue;
            }
            // Otherwise the instruction was edited where it stands.
            let mut offsets = (0..member.len()).step_by(STEP);
            if member.len() != old.member_size || offsets.any(|offset| old.is_at(member, offset)) {
                objections.push(format!(
                    "in slot {slot}, the instruction at {position} ({position:#x}) would move or go, \
                     and a record of the link file points at it; change that record's `position` too"
                ));
            }
        }
        objections
    }

    fn is_at(&self, member: &[u8], position: usize) -> bool {
        start_at(member, position).is_some_and(|hash| hash == self.hash)
    }
}

fn start_at(member: &[u8], position: usize) -> Option<String> {
    let start = member.get(position..)?.get(..STEP)?;
    Some(Fingerprint::of(start).to_string())
}
