//! Edits. Each works on a copy of the table of contents, and takes effect only if all of it succeeds.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::archive::set_scheme;
use super::codec::DEFAULT_LEVEL;
use super::device::processor;
use super::store::{Store, empty_map, list_mut, set, set_number};
use super::toc::distinct;
use super::{Archive, Entry, Scheme};
use crate::msgpack::{Data, Value};
use crate::{Blob, Error, Name, Result, limits, printable};

/// An entry that is being added. Its record already has its ordinal.
struct NewEntry {
    binary: Name,
    arch: Name,
    record: Value,
}

impl Archive {
    /// Adds a payload, and advertises its architecture. A pair that is there already is refused.
    pub fn add(&mut self, binary: &str, arch: &str, payload: impl Into<Blob>) -> Result<()> {
        self.add_all([(binary, arch, payload.into())])
    }

    /// Adds payloads, each given with its binary and its architecture.
    pub fn add_all<'a>(
        &mut self,
        payloads: impl IntoIterator<Item = (&'a str, &'a str, Blob)>,
    ) -> Result<()> {
        let (mut toc, mut store) = self.draft();
        let mut new_entries = Vec::new();
        for (binary, arch, payload) in payloads {
            if binary.is_empty() || arch.is_empty() {
                return Err(Error::refused("a payload needs a binary name and an architecture"));
            }
            let size = payload.len() as u64;
            let ordinal = store.push(self.toc.scheme().encode(payload, DEFAULT_LEVEL)?);
            let mut record = empty_map();
            set(&mut record, "type", Data::Str("hsaco".into()));
            set_number(&mut record, "ordinal", ordinal as u64);
            set_number(&mut record, "original_size", size);
            new_entries.push(NewEntry { binary: binary.into(), arch: arch.into(), record });
        }
        advertise(&mut toc, new_entries.iter().map(|entry| entry.arch.as_bytes()))?;
        self.insert_entries(&mut toc, &new_entries)?;
        self.commit(toc, store)
    }

    /// Swaps one payload. Its entry keeps its place and its metadata.
    pub fn replace(
        &mut self,
        binary: impl AsRef<[u8]>,
        arch: impl AsRef<[u8]>,
        payload: impl Into<Blob>,
    ) -> Result<()> {
        let entry = self.toc.entry(binary, arch)?;
        let payload = payload.into();
        let (mut toc, mut store) = self.draft();
        let record = record_mut(rows_mut(&mut toc), entry);
        set_number(record, "original_size", payload.len() as u64);
        let bytes = self.toc.scheme().encode(payload, DEFAULT_LEVEL)?;
        let block = store.ordinals[entry.ordinal()];
        if self.placed_entries().filter(|&(_, other)| other == block).count() > 1 {
            set_number(record, "ordinal", store.push(bytes) as u64);
        } else {
            store.blocks[block].bytes = bytes;
        }
        self.commit(toc, store)
    }

    /// Removes one payload, as [`retain`](Self::retain) does.
    pub fn remove(&mut self, binary: impl AsRef<[u8]>, arch: impl AsRef<[u8]>) -> Result<()> {
        let gone = self.toc.entry(binary, arch)?.clone();
        self.retain(|entry| entry.key() != gone.key())
    }

    /// Keeps the chosen entries and their payloads, and renumbers them.
    ///
    /// An architecture that loses its last entry is no longer advertised, since it would hide a
    /// more general one from older runtimes.
    pub fn retain(&mut self, mut keep: impl FnMut(&Entry) -> bool) -> Result<()> {
        let (kept, gone): (Vec<&Entry>, Vec<&Entry>) =
            self.toc.entries().iter().partition(|entry| keep(entry));
        let (mut toc, mut store) = self.draft();
        renumber(&mut toc, &mut store, &kept);

        let mut gone_from: BTreeMap<usize, HashSet<usize>> = BTreeMap::new();
        for &Entry { place: (row, column), .. } in gone.iter().copied() {
            gone_from.entry(row).or_default().insert(column);
        }
        let rows = rows_mut(&mut toc);
        let mut emptied = HashSet::new();
        for (row, columns) in gone_from {
            let arches = map_mut(&mut rows[row].1);
            retain_at(arches, |column| !columns.contains(&column));
            emptied.extend(arches.is_empty().then_some(row));
        }
        retain_at(rows, |row| !emptied.contains(&row));

        let [kept, gone]: [HashSet<&[u8]>; 2] =
            [kept, gone].map(|entries| entries.iter().map(|entry| entry.key().1).collect());
        retain_advertised(&mut toc, |arch| kept.contains(arch) || !gone.contains(arch));
        self.commit(toc, store)
    }

    /// Keeps only these architectures. A bare `gfx942` also keeps `gfx942:xnack-` and the like.
    ///
    /// A name that matches nothing is an error.
    pub fn keep(&mut self, arches: &[impl AsRef<[u8]>]) -> Result<()> {
        let known: HashSet<&[u8]> = self.all_arches().flat_map(|a| [a, processor(a)]).collect();
        let wanted: BTreeSet<&[u8]> = arches.iter().map(AsRef::as_ref).collect();
        if let Some(arch) = wanted.iter().find(|arch| !known.contains(**arch)) {
            let arch = printable(arch);
            let known = distinct(self.all_arches());
            return Err(Error::not_found(format!(
                "no entry is for `{arch}`; the archive has {known}"
            )));
        }
        let is_wanted = |arch: &[u8]| wanted.contains(arch) || wanted.contains(processor(arch));
        self.retain(|entry| is_wanted(entry.arch()))?;
        let (mut toc, store) = self.draft();
        retain_advertised(&mut toc, is_wanted);
        self.commit(toc, store)
    }

    /// One archive for each processor that has payloads, with that processor as its family.
    ///
    /// `gfx942` and `gfx942:xnack-` stay together, as the runtime chooses between them.
    pub fn split(&self) -> Result<impl Iterator<Item = Result<Self>>> {
        let entries = self.toc.entries().iter();
        let processors: BTreeSet<&[u8]> = entries.map(|entry| processor(entry.arch())).collect();
        self.parts(processors, processor)
    }

    /// One archive for each architecture that has payloads, with that architecture as its family.
    pub fn split_by_arch(&self) -> Result<impl Iterator<Item = Result<Self>>> {
        let arches: BTreeSet<&[u8]> =
            self.toc.entries().iter().map(|entry| entry.key().1).collect();
        self.parts(arches, |arch| arch)
    }

    fn parts<'a>(
        &'a self,
        families: BTreeSet<&'a [u8]>,
        family_of: fn(&[u8]) -> &[u8],
    ) -> Result<impl Iterator<Item = Result<Self>>> {
        let count = families.len();
        let most = limits::KPACK_SPLIT;
        if count > most {
            return Err(Error::refused(format!("{count} parts is over the limit of {most}")));
        }
        let size = self.toc.bytes().len();
        if count > limits::KPACK_SPLIT_ALWAYS && count * size > limits::KPACK_SPLIT_WORK {
            return Err(Error::refused(format!(
                "{count} parts are too many for a table of contents of {size} bytes"
            )));
        }
        Ok(families.into_iter().map(move |family| {
            let mut part = self.clone();
            part.retain(|entry| family_of(entry.arch()) == family)?;
            let (mut toc, store) = part.draft();
            retain_advertised(&mut toc, |arch| family_of(arch) == family);
            set(&mut toc, "gfx_arch_family", Data::Str(family.into()));
            part.commit(toc, store)?;
            Ok(part)
        }))
    }

    /// Adds the entries of `others`, and advertises what they do. A pair that occurs twice is
    /// refused. A payload is converted only if its archive has another scheme than this one.
    pub fn merge(&mut self, others: impl IntoIterator<Item = Self>) -> Result<()> {
        let (mut toc, mut store) = self.draft();
        let mut new_entries = Vec::new();
        let mut arches = Vec::new();
        for mut other in others {
            other.recompress(self.toc.scheme(), None, |_| ())?;
            // Take them in stored order, so that the result is the same as adding them one by one.
            let used: BTreeSet<usize> = other.placed_entries().map(|(_, block)| block).collect();
            let push = |block: usize| (block, store.push(other.store.blocks[block].bytes.clone()));
            let ordinals: HashMap<usize, usize> = used.into_iter().map(push).collect();
            for (entry, block) in other.placed_entries() {
                let mut record = other.toc.record(entry).cloned().unwrap_or_else(empty_map);
                set_number(&mut record, "ordinal", ordinals[&block] as u64);
                let binary = entry.binary().clone();
                let arch = entry.arch().clone();
                new_entries.push(NewEntry { binary, arch, record });
            }
            arches.extend(other.toc.arches().map(Name::from));
        }
        advertise(&mut toc, arches.iter().map(Name::as_bytes))?;
        self.insert_entries(&mut toc, &new_entries)?;
        self.commit(toc, store)
    }

    /// Changes the scheme, calling `progress` after each payload.
    ///
    /// With the present scheme and no `level`, nothing changes. The default level is 3.
    pub fn recompress(
        &mut self,
        scheme: Scheme,
        level: Option<i32>,
        mut progress: impl FnMut(&Entry),
    ) -> Result<()> {
        if scheme == self.toc.scheme() && (level.is_none() || scheme == Scheme::None) {
            return Ok(());
        }
        let mut users: BTreeMap<usize, Vec<&Entry>> = BTreeMap::new();
        for (entry, block) in self.placed_entries() {
            users.entry(block).or_default().push(entry);
        }
        let total = users.values().fold(0, |sum: u64, users| sum.saturating_add(users[0].size()));
        self.quota().spend(total)?;
        if scheme == Scheme::None && total > limits::FILE {
            let most = limits::FILE >> 30;
            let message =
                format!("the payloads declare {total} bytes, over the limit of {most} GiB");
            return Err(Error::does_not_fit(message));
        }

        let mut toc = self.toc.value().clone();
        let mut store = Store { padding: self.store.padding.clone(), ..Store::default() };
        let rows = rows_mut(&mut toc);
        for users in users.values() {
            let payload = self.payload(users[0])?;
            let size = payload.len() as u64;
            let ordinal = store.push(scheme.encode(payload, level.unwrap_or(DEFAULT_LEVEL))?);
            for entry in users {
                let record = record_mut(rows, entry);
                set_number(record, "ordinal", ordinal as u64);
                set_number(record, "original_size", size);
                progress(entry);
            }
        }
        if scheme != self.toc.scheme() {
            set_scheme(&mut toc, scheme);
        }
        self.commit(toc, store)
    }

    /// Sets the build group.
    pub fn set_group(&mut self, group: &str) -> Result<()> {
        self.set_label("group_name", group.into())
    }

    /// Sets the family of GPUs.
    pub fn set_family(&mut self, family: &str) -> Result<()> {
        self.set_label("gfx_arch_family", family.into())
    }

    fn set_label(&mut self, key: &str, label: Name) -> Result<()> {
        let (mut toc, store) = self.draft();
        set(&mut toc, key, Data::Str(label));
        self.commit(toc, store)
    }

    fn all_arches(&self) -> impl Iterator<Item = &[u8]> {
        self.toc.arches().chain(self.toc.entries().iter().map(|entry| entry.key().1))
    }

    /// Inserts new entries under their binaries in `toc`, a copy of this archive's table of contents.
    fn insert_entries(&self, toc: &mut Value, new_entries: &[NewEntry]) -> Result<()> {
        let mut taken: HashSet<_> = self.toc.entries().iter().map(Entry::key).collect();
        let rows = rows_mut(toc);
        let names =
            rows.iter().map(|(binary, _)| Name::from(binary.as_bytes().unwrap_or_default()));
        let mut row_of: HashMap<Name, usize> = names.zip(0..).collect();
        for NewEntry { binary, arch, record } in new_entries {
            if !taken.insert((binary, arch)) {
                let message = format!("`{binary}` already has a payload for `{arch}`");
                return Err(Error::refused(message));
            }
            let row = *row_of.entry(binary.clone()).or_insert_with(|| {
                rows.push((Data::Str(binary.clone()).into(), empty_map()));
                rows.len() - 1
            });
            map_mut(&mut rows[row].1).push((Data::Str(arch.clone()).into(), record.clone()));
        }
        Ok(())
    }

    fn draft(&self) -> (Value, Store) {
        (self.toc.value().clone(), self.store.clone())
    }

    fn commit(&mut self, toc: Value, store: Store) -> Result<()> {
        *self = Self::assemble(toc, store, self.trailer.clone())?;
        Ok(())
    }
}

/// Drops the ordinals and blocks that `kept` does not use, and renumbers the rest.
fn renumber(toc: &mut Value, store: &mut Store, kept: &[&Entry]) {
    fn ranks(used: impl Iterator<Item = usize>) -> HashMap<usize, usize> {
        used.collect::<BTreeSet<_>>().into_iter().zip(0..).collect()
    }
    let ordinals = ranks(kept.iter().map(|entry| entry.ordinal()));
    let rows = rows_mut(toc);
    for entry in kept {
        set_number(record_mut(rows, entry), "ordinal", ordinals[&entry.ordinal()] as u64);
    }
    if let Some(blobs) = toc.get_mut("blobs").and_then(Value::as_array_mut) {
        retain_at(blobs, |ordinal| ordinals.contains_key(&ordinal));
    }
    retain_at(&mut store.ordinals, |ordinal| ordinals.contains_key(&ordinal));
    let blocks = ranks(store.ordinals.iter().copied());
    retain_at(&mut store.blocks, |block| blocks.contains_key(&block));
    store.ordinals.iter_mut().for_each(|block| *block = blocks[block]);
}

fn advertise<'a>(toc: &mut Value, arches: impl Iterator<Item = &'a [u8]>) -> Result<()> {
    let list = list_mut(toc, "gfx_arches")?;
    let mut known: HashSet<Name> =
        list.iter().filter_map(Value::as_bytes).map(Name::from).collect();
    let new = arches.filter(|&arch| known.insert(arch.into()));
    list.extend(new.map(|arch| Value::from(Data::Str(arch.into()))));
    Ok(())
}

fn retain_advertised(toc: &mut Value, keep: impl Fn(&[u8]) -> bool) {
    if let Some(list) = toc.get_mut("gfx_arches").and_then(Value::as_array_mut) {
        list.retain(|arch| arch.as_bytes().is_none_or(&keep));
    }
}

fn retain_at<T>(items: &mut Vec<T>, keep: impl Fn(usize) -> bool) {
    let mut positions = 0..;
    items.retain(|_| positions.next().is_some_and(&keep));
}

fn record_mut<'a>(rows: &'a mut [(Value, Value)], entry: &Entry) -> &'a mut Value {
    let (row, column) = entry.place;
    &mut map_mut(&mut rows[row].1)[column].1
}

fn rows_mut(toc: &mut Value) -> &mut Vec<(Value, Value)> {
    map_mut(toc.get_mut("toc").expect("`Toc::new` found the key"))
}

fn map_mut(value: &mut Value) -> &mut Vec<(Value, Value)> {
    value.as_map_mut().expect("`Toc::new` found a map")
}
