//! Moves link records from one revision to another.
//!
//! Labels are only numbers, and each revision gives them out afresh. So a label is known again by
//! the member that exports it and by the members that import it.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Names, Record};
use crate::pairing::{Pair, Pairing};
use crate::{Error, Result};

/// The link records of one revision.
pub(super) struct Links<'a> {
    pub records: Vec<Record>,
    pub names: &'a Names,
}

struct Export {
    record: Record,
    exporter: String,
    importers: BTreeSet<String>,
    /// How many labels its member exports.
    siblings: usize,
}

impl Links<'_> {
    /// The records with those of `slot` replaced by the ones that `other` has for `other_slot`.
    pub fn with_records_of(&self, slot: u16, other: &Self, other_slot: u16) -> Result<Vec<Record>> {
        let mut labels = self.labels_for(other);
        let used: HashSet<u16> = self.records.iter().map(|record| record.label).collect();
        let mut free = (0..=u16::MAX).filter(|label| !used.contains(label));
        let theirs = Vec::from_iter(other.records.iter().filter(|it| it.slot == other_slot));
        for export in theirs.iter().filter(|record| record.is_export()) {
            if let Entry::Vacant(entry) = labels.entry(export.label) {
                let label = free.next().ok_or_else(|| Error::does_not_fit("no label is free"))?;
                entry.insert(label);
            }
        }
        let mut copies = Vec::new();
        for record in theirs {
            let label = *labels.get(&record.label).ok_or_else(|| other.unmatched(record))?;
            copies.push(Record { slot, label, flags: record.flags });
        }
        self.replacing(slot, copies)
    }

    /// The records of all members but those in `slots`.
    pub fn without(&self, slots: &HashSet<u16>) -> Result<Vec<Record>> {
        self.finish(self.records.iter().filter(|it| !slots.contains(&it.slot)).copied().collect())
    }

    /// The records with `new` in the places of those of `slot`.
    fn replacing(&self, slot: u16, new: Vec<Record>) -> Result<Vec<Record>> {
        let own = self.records.iter().filter(|record| record.slot == slot);
        if contents(own) == contents(&new) {
            return Ok(self.records.clone());
        }
        let mut new = new.into_iter();
        let mut records = Vec::new();
        for &record in &self.records {
            records.extend(if record.slot == slot { new.next() } else { Some(record) });
        }
        records.extend(new);
        self.finish(records)
    }

    /// Numbers the labels of changed `records` afresh if one is gone, unless that is still imported.
    fn finish(&self, mut records: Vec<Record>) -> Result<Vec<Record>> {
        let mut lost = exporters(&self.records);
        for label in exporters(&records).keys() {
            lost.remove(label);
        }
        if let Some(import) = records.iter().find(|record| lost.contains_key(&record.label)) {
            let importer = self.names.label(import.slot.into());
            let exporter = self.names.label(lost[&import.label].into());
            return Err(Error::refused(format!(
                "{importer} {import}, which {exporter} would no longer export"
            )));
        }
        if !lost.is_empty() {
            close_gaps(&mut records);
        }
        Ok(records)
    }

    /// The label that this revision has for each label of `other` that it has too.
    fn labels_for(&self, other: &Self) -> HashMap<u16, u16> {
        let theirs = other.exports();
        let ours = self.exports();
        let pairing = Pairing::new(&theirs, &ours)
            .by(|it| Some((it.place(), &it.importers)).filter(|_| !it.importers.is_empty()))
            .by(|it| Some((it.place(), it.record.position())))
            .by(|it| Some((it.place(), it.siblings)));
        let pairs = pairing.pairs().filter_map(Pair::both);
        pairs.map(|(theirs, ours)| (theirs.record.label, ours.record.label)).collect()
    }

    /// In the order of their positions.
    fn exports(&self) -> Vec<Export> {
        let mut importers = HashMap::<u16, BTreeSet<String>>::new();
        let mut counts = HashMap::<u16, usize>::new();
        for record in &self.records {
            if record.is_export() {
                *counts.entry(record.slot).or_default() += 1;
            } else {
                importers.entry(record.label).or_default().insert(self.owner(record));
            }
        }
        let mut exports = Vec::new();
        for &record in self.records.iter().filter(|record| record.is_export()) {
            exports.push(Export {
                record,
                exporter: self.owner(&record),
                importers: importers.remove(&record.label).unwrap_or_default(),
                siblings: counts[&record.slot],
            });
        }
        exports.sort_by_key(|export| export.record.position());
        exports
    }

    /// Headers and patch information spell some names in different letter case.
    fn owner(&self, record: &Record) -> String {
        self.names.label(record.slot.into()).to_lowercase()
    }

    /// Why an `import` of this revision cannot be copied to another.
    fn unmatched(&self, import: &Record) -> Error {
        let importer = self.names.label(import.slot.into());
        let export = self.records.iter().find(|it| it.is_export() && it.label == import.label);
        let why = match export.map(|export| self.names.label(export.slot.into())) {
            Some(name) => format!("from {name}, which does not export it here; copy {name} first"),
            None => "that nothing exports".to_owned(),
        };
        Error::refused(format!("in the other pack, {importer} imports a label {why}"))
    }
}

impl Export {
    /// What an export never changes between revisions.
    fn place(&self) -> (&str, bool) {
        (&self.exporter, self.record.is_inline())
    }
}

fn contents<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<(u16, u32)> {
    let mut contents = Vec::from_iter(records.into_iter().map(|it| (it.label, it.flags)));
    contents.sort_unstable();
    contents
}

/// The slot that exports each label.
fn exporters(records: &[Record]) -> HashMap<u16, u16> {
    records.iter().filter(|it| it.is_export()).map(|it| (it.label, it.slot)).collect()
}

/// The driver's table has only as many places as there are exports, so labels count up from 0.
fn close_gaps(records: &mut [Record]) {
    let labels = Vec::from_iter(BTreeSet::from_iter(records.iter().map(|record| record.label)));
    for record in records {
        record.label = labels.partition_point(|&label| label < record.label) as u16;
    }
}
