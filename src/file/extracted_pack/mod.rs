//! Puts a pack together again from the folder into which it was extracted.

mod file_names;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use self::file_names::{harmless, list, numbered, owner, pick, stem_of, wholes};
use super::pack_folder::names_header;
use super::{Document, Entry, File, Format, Gate, GeneratedFile, OpenOptions, Proposal};
use crate::pack::{Names, Pack, Revision};
use crate::text::counted;
use crate::{Blob, Choice, Error, Name, Result, fs, printable};

/// A pack as `isakit extract --dir` writes it: whole as `NAME.bin`, and each member as
/// `NAME_SLOT_MEMBER.bin`.
///
/// The members' files count, and the whole only says what the pack was. A member without a file is
/// removed with its link records. A file without a slot number goes into the slot of its name, or
/// else into a new one at the end.
#[derive(Debug)]
pub struct ExtractedPack {
    whole: File,
    members: Vec<MemberFile>,
    files: Vec<PathBuf>,
}

/// The file of each slot.
type Places<'a> = BTreeMap<usize, &'a MemberFile>;

#[derive(Debug)]
struct MemberFile {
    file_name: String,
    slot: Option<usize>,
    /// Empty if the file has only a number.
    name: String,
    bytes: Blob,
}

impl ExtractedPack {
    /// Reads the pack in `folder` that is the only one, or else the one called `name`. It is `None`
    /// if the folder has no extracted pack. `names` is the text of the header that names its slots.
    pub fn read(folder: &Path, name: &str, names: Option<Blob>) -> Result<Option<Self>> {
        let file_names = list(folder)?;
        let wholes = wholes(&file_names);
        let Some(stem) = pick(&wholes, name)? else { return Ok(None) };
        let path = folder.join(&wholes[stem]);
        let mut options = OpenOptions::new().format(Format::KernelPack);
        if let Some(names) = names {
            options = options.names(names);
        }
        let whole = options.open(&path)?;
        whole.only()?.ensure_valid().map_err(|error| error.within(printable(&wholes[stem])))?;

        let mut pack = Self { whole, members: Vec::new(), files: vec![path] };
        let mut size = 0;
        for file_name in &file_names {
            let own = stem_of(file_name);
            let rest = match owner(&own, &wholes) {
                Some(owner) if owner == stem && own != *stem => &own[stem.len() + 1..],
                None if wholes.len() == 1 => &own,
                _ => continue,
            };
            let path = folder.join(file_name);
            let bytes = read_member(&path).map_err(|error| error.within(printable(file_name)))?;
            size += bytes.len() as u64;
            fs::check_size(size)?;
            let (slot, name) = numbered(rest).map_or((None, rest), |(slot, it)| (Some(slot), it));
            pack.members.push(MemberFile {
                file_name: file_name.clone(),
                slot,
                name: name.into(),
                bytes,
            });
            pack.files.push(path);
        }
        Ok(Some(pack))
    }

    /// The files that were read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What `entry` becomes with the folder's members. Give it to [`Gate::update`].
    ///
    /// # Errors
    ///
    /// If the folder is of a revision with other slots, or a member needs a new slot.
    pub fn replacing(&self, entry: &Entry) -> Result<Proposal> {
        let old: Pack = entry.parse()?;
        let revision = if old.is_patch_pack() {
            Revision { code: old, patches: None }
        } else {
            entry.revision()?
        };
        let count = self.whole.only()?.parse::<Pack>()?.members().len();
        if count != revision.code.members().len() {
            let slots = counted(count, "slot");
            return Err(Error::refused(format!("the folder is of another revision, with {slots}")));
        }
        let places = self.places(&revision)?;
        ensure_no_new_slot(&places, count)?;
        apply(&places, revision)
    }

    /// The pack on its own, and with a `prefix` the header that names its slots. It has passed `gate`
    /// as an edit of the extracted pack, which also gives what was overruled.
    ///
    /// # Errors
    ///
    /// If a member needs a new slot and there is no `prefix`, since the old header would be wrong.
    pub fn build(&self, gate: &Gate, prefix: Option<&str>) -> Result<Rebuilt> {
        let entry = self.whole.only()?;
        let code = Pack::try_from(Document::from(entry.members()?))?;
        let revision = Revision { code, patches: None };
        let count = revision.code.members().len();
        let places = self.places(&revision)?;
        let header = match prefix {
            Some(prefix) => {
                Some(names_header(prefix, &all_names(&places, &revision.names(), count)?)?)
            }
            None => ensure_no_new_slot(&places, count).map(|()| None)?,
        };
        let edited = gate.update(&self.whole, entry, apply(&places, revision)?)?;
        let mut overruled = edited.overruled.clone();
        let mut bytes = edited.document().to_bytes()?;
        if places.range(count..).next().is_some() {
            let pack = Pack::parse(bytes)?;
            let known = pack.check();
            let mut members = pack.members().to_vec();
            members.extend(places.range(count..).map(|(_, file)| file.bytes.clone()));
            let created = gate.create(Proposal::from(Pack::new(members)?).inheriting(&known))?;
            overruled.extend(created.overruled);
            bytes = created.bytes;
        }
        Ok(Rebuilt { bytes, header, overruled })
    }

    /// The file of each slot. New slots follow the old ones without a gap.
    fn places(&self, revision: &Revision) -> Result<Places<'_>> {
        let names = revision.names();
        let mut end = revision.code.members().len();
        let mut places = BTreeMap::new();
        let mut files = Vec::from_iter(&self.members);
        files.sort_by_key(|file| file.slot.unwrap_or(usize::MAX));
        for file in files {
            let named = names.slots_called(file.name.as_bytes()).first().copied();
            let slot = file.slot.or(named).unwrap_or(end);
            if slot > end {
                return Err(file.fault(format!("the next free slot is {end}")));
            }
            end = end.max(slot + 1);
            if let Some(name) = names.get(slot).filter(|name| !file.may_be(name)) {
                return Err(file.fault(format!("slot {slot} is called {name}")));
            }
            if let Some(other) = places.insert(slot, file) {
                return Err(
                    file.fault(format!("{} is for slot {slot} too", printable(&other.file_name)))
                );
            }
        }
        Ok(places)
    }
}

fn ensure_no_new_slot(places: &Places<'_>, count: usize) -> Result<()> {
    let Some((_, file)) = places.range(count..).next() else { return Ok(()) };
    let message = "it is for none of the pack's slots, and the driver takes their number from \
                       a header that all its packs share";
    Err(file.fault(message.to_owned()).needing(Choice::NewSlot))
}

/// The pack of `revision` with the files at `places` in the slots that it has.
fn apply(places: &Places<'_>, mut revision: Revision) -> Result<Proposal> {
    let filled = revision.code.filled().map(|(slot, _)| slot);
    let removed = Vec::from_iter(filled.filter(|slot| !places.contains_key(slot)));
    let mut changed = HashSet::new();
    for (&slot, file) in places.range(..revision.code.members().len()) {
        if revision.code.set_member(slot, file.bytes.clone())? {
            changed.insert(slot);
        }
    }
    let before = revision.records();
    revision.remove(&removed)?;
    // The gate knows a record that must follow its code by its label.
    let kept: HashSet<_> = revision.records().iter().map(|it| (it.slot, it.label)).collect();
    if before
        .iter()
        .any(|it| changed.contains(&it.slot.into()) && !kept.contains(&(it.slot, it.label)))
    {
        return Err(Error::refused(
            "removing members renumbers the labels of one that changes; do one after the other",
        ));
    }
    Ok(removed.into_iter().fold(Proposal::of_revision(revision), Proposal::settled))
}

/// A pack that was put together from its folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rebuilt {
    /// The pack.
    pub bytes: Vec<u8>,
    /// The header that names its slots, if that was asked for.
    pub header: Option<GeneratedFile>,
    /// What it would have been refused for, had it not been forced.
    pub overruled: Vec<String>,
}

impl MemberFile {
    fn may_be(&self, name: &Name) -> bool {
        self.name.is_empty() || self.name.eq_ignore_ascii_case(&harmless(&name.to_string()))
    }

    fn fault(&self, problem: String) -> Error {
        Error::refused(problem).within(printable(&self.file_name))
    }
}

/// The name of every slot, from the `old` header or else from the files.
fn all_names(places: &Places<'_>, old: &Names, count: usize) -> Result<Vec<String>> {
    let end = places.last_key_value().map_or(count, |(&last, _)| count.max(last + 1));
    let mut names = Vec::new();
    let mut taken = HashSet::new();
    for slot in 0..end {
        let of_file = places.get(&slot).map(|file| file.name.clone()).filter(|it| !it.is_empty());
        let name = old.get(slot).map(|name| harmless(&name.to_string())).or(of_file);
        let missing = || Error::refused(format!("slot {slot} has no name")).needing(Choice::Names);
        let name = name.ok_or_else(missing)?;
        if !taken.insert(name.clone()) {
            return Err(Error::refused(format!("two slots would be called {name}")));
        }
        names.push(name);
    }
    Ok(names)
}

fn read_member(path: &Path) -> Result<Blob> {
    if !path.is_file() {
        return Err(Error::refused("it is not a plain file"));
    }
    fs::read(path)
}
