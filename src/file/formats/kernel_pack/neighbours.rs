//! What lies near a pack: the header with its names, and the other pack of a code and patch pair.

use std::path::{Path, PathBuf};

use crate::file::{Entry, Format, OpenOptions};
use crate::pack::{Names, Pack};
use crate::{Result, fs, limits};

/// The prefix of a family's names, the start of its arrays' names, and its headers.
type Family = (&'static str, &'static str, &'static [&'static str]);

const FAMILIES: [Family; 2] = [
    (
        "IDR_VP_",
        "IGVPKRN",
        &[
            "vpkrnheader.h",
            "media_common/agnostic/common/vp/kernel/vpkrnheader.h",
            "media_driver/agnostic/common/vp/kernel/vpkrnheader.h",
        ],
    ),
    (
        "IDR_CODEC_",
        "IGCODECKRN",
        &["codeckrnheader.h", "media_driver/agnostic/common/codec/kernel/codeckrnheader.h"],
    ),
];

/// The header that the driver reads this pack with: the one in the options, or else the nearest in
/// its source tree. It has another number of slots only if it is plainly of the pack's family.
pub(super) fn header(entry: &Entry, slot_count: usize) -> Result<Option<Names>> {
    let array = entry.name().map(|name| name.to_ascii_uppercase()).unwrap_or_default();
    let family = FAMILIES.iter().find(|(_, start, _)| array.starts_with(start.as_bytes()));
    if let Some(text) = &entry.origin().options.names {
        let names = Names::parse(text).map_err(|error| error.within("the header of names"))?;
        // One header is given for a whole library, which has packs of both families.
        let is_related = match (family, FAMILIES.iter().find(|it| it.0 == names.prefix)) {
            (Some(own), Some(header)) => own == header,
            _ => names.slot_count().abs_diff(slot_count) <= slot_count.max(CLOSE),
        };
        let is_related = is_related && names.slot_count().max(CLOSE) * 4 > slot_count;
        if is_related || names.slot_count() == slot_count {
            return Ok(Some(names));
        }
    }
    // One comparison asks several times, and each search tries dozens of paths.
    let search = || nearest_header(entry, family, slot_count);
    let (count, names) = &**entry.pack_header().get_or_init(|| Box::new((slot_count, search())));
    Ok(if *count == slot_count { names.clone() } else { search() })
}

fn nearest_header(entry: &Entry, family: Option<&Family>, slot_count: usize) -> Option<Names> {
    let source = source_path(entry)?;
    let mut beside = headers_beside(source).into_iter().filter_map(|path| read_names(&path));
    if let Some(names) = beside.find(|names| names.slot_count() == slot_count) {
        return Some(names);
    }
    for folder in source.ancestors().skip(1) {
        let families = FAMILIES.iter().filter(|it| family.is_none_or(|family| family == *it));
        let paths = families.flat_map(|(_, _, paths)| *paths);
        let mut found = paths.filter_map(|path| read_names(&folder.join(path)));
        if let Some(names) =
            found.find(|names| family.is_some() || names.slot_count() == slot_count)
        {
            return Some(names);
        }
        // A checkout inside another one has its own header, or none.
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}

/// A header with this few slots more or less than a pack is another revision of its own.
const CLOSE: usize = 32;

/// Each look reads other files or packs, so a file of many tiny packs gets only so many.
fn may_look_around(entry: &Entry) -> bool {
    entry.index().is_some_and(|index| index < limits::PACKS_WITH_NEIGHBOURS)
}

/// The file of an entry that is in a C source.
fn source_path(entry: &Entry) -> Option<&Path> {
    entry.line().filter(|_| may_look_around(entry))?;
    entry.origin().real_path()
}

/// The source's own header, and then each `*krnheader.h` in its folder.
fn headers_beside(source: &Path) -> Vec<PathBuf> {
    let files = source.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten();
    // Every pack in a folder lists it, so listing a huge one would take quadratic time.
    let files = Vec::from_iter(files.flatten().take(limits::LISTED_FOLDER + 1));
    let files = if files.len() > limits::LISTED_FOLDER { Vec::new() } else { files };
    let headers =
        files.iter().filter(|it| it.file_name().as_encoded_bytes().ends_with(b"krnheader.h"));
    let mut paths = Vec::from_iter(headers.map(|file| file.path()));
    paths.sort();
    paths.insert(0, source.with_extension("h"));
    paths.truncate(limits::C_HEADERS);
    paths
}

fn read_names(path: &Path) -> Option<Names> {
    path.metadata().ok().filter(|it| it.is_file() && it.len() <= limits::C_HEADER_SIZE)?;
    Names::parse(fs::read(path).ok()?).ok()
}

/// The pack whose code a patch pack describes: `X_CMFC` for `X_CMFCPATCH`, or else `X`.
pub(super) fn code_pack(entry: &Entry) -> Option<Pack> {
    let stem = entry.name()?.strip_suffix(b"_CMFCPATCH")?;
    let names = [[stem, b"_CMFC"].concat(), stem.to_vec()];
    let found = names.iter().find_map(|name| sibling(entry, name)).or_else(|| {
        let path = code_source(source_path(entry)?)?;
        names.iter().find_map(|name| pack_in(entry, &path, name))
    });
    found?.parse().ok()
}

/// The patch pack of `code`, the pack of `entry`. In a library without names, each that could be.
pub(crate) fn patch_packs(entry: &Entry, code: &Pack) -> Vec<(Entry, Pack)> {
    let entries = match entry.name() {
        Some(_) => Vec::from_iter(patch_entry(entry)),
        None if may_look_around(entry) && !code.is_patch_pack() => entry.siblings().collect(),
        None => Vec::new(),
    };
    let packs = entries.into_iter().filter_map(|it| Some((it.clone(), it.parse().ok()?)));
    packs.filter(|(_, pack)| entry.name().is_some() || could_describe(pack, code)).collect()
}

fn could_describe(patches: &Pack, code: &Pack) -> bool {
    patches.is_patch_pack()
        && patches.members().len() == code.members().len()
        && code.members().iter().enumerate().all(|(slot, member)| {
            let Some(info) = patches.patch_info(slot) else { return true };
            !member.is_empty() && info.positions().all(|position| position <= member.len())
        })
}

/// The patch pack that describes a code pack.
pub(super) fn patch_pack(entry: &Entry) -> Option<Pack> {
    patch_entry(entry)?.parse().ok()
}

/// Its entry, which may be of another file.
fn patch_entry(entry: &Entry) -> Option<Entry> {
    let own = entry.name()?.as_bytes();
    if sibling(entry, &[own, b"_CMFC"].concat()).is_some() {
        return None;
    }
    let name = [own.strip_suffix(b"_CMFC").unwrap_or(own), b"_CMFCPATCH"].concat();
    sibling(entry, &name).or_else(|| {
        let source = source_path(entry)?;
        let stem = source.file_stem()?.to_str()?;
        let extension = source.extension()?.to_str()?;
        let file = format!("{}_cmfcpatch.{extension}", stem.strip_suffix("_cmfc").unwrap_or(stem));
        let folder = source.parent()?;
        let folders =
            [folder.to_owned(), folder.join("cmfcpatch"), folder.with_file_name("cmfcpatch")];
        let paths = folders.into_iter().map(|folder| folder.join(&file));
        let mut paths =
            paths.filter(|path| path.is_file() && code_source(path).as_deref() == Some(source));
        paths.find_map(|path| pack_in(entry, &path, &name))
    })
}

/// Where the driver's tree has the code for the patch pack in `patch_source`.
fn code_source(patch_source: &Path) -> Option<PathBuf> {
    let stem = patch_source.file_stem()?.to_str()?.strip_suffix("_cmfcpatch")?;
    let folder = patch_source.parent()?;
    let extension = patch_source.extension()?.to_str()?;
    let folder = if folder.ends_with("cmfcpatch") { folder.parent()? } else { folder };
    let cmfc = format!("{stem}_cmfc.{extension}");
    // Beside a `cmfc` folder, the plain name is an older pack that needs no patch information.
    Some(match folder.join("cmfc") {
        own_folder if own_folder.is_dir() => own_folder.join(cmfc),
        _ if folder.join(&cmfc).is_file() => folder.join(cmfc),
        _ => folder.join(format!("{stem}.{extension}")),
    })
}

fn sibling(entry: &Entry, name: &[u8]) -> Option<Entry> {
    may_look_around(entry).then(|| entry.sibling(name))?
}

/// The pack called `name` in the file at `path`, as that is after the unsaved edits of `entry`'s.
fn pack_in(entry: &Entry, path: &Path, name: &[u8]) -> Option<Entry> {
    let mut options = OpenOptions::new().format(Format::KernelPack);
    options.unsaved_headers.clone_from(&entry.origin().options.unsaved_headers);
    let file = match options.unsaved(path) {
        Some(bytes) => options.read(Box::new(bytes), Some(path.to_owned())),
        None if path.is_file() => options.open(path),
        None => return None,
    };
    file.ok()?.find(name).ok().cloned()
}
