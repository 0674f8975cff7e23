//! Opens a file of a folder. Most hold nothing, and only a name tells which of them should.

use std::path::Path;

use super::{Folder, Unreadable};
use crate::file::{File, FileKind, Format, OpenOptions};
use crate::{Blob, Error, Result, limits};

/// The extensions of files that are one object.
const OBJECTS: [(&str, Format); 5] = [
    ("isa", Format::Visa),
    ("kpack", Format::Kpack),
    ("hsaco", Format::Amdhsa),
    ("zebin", Format::Zebin),
    ("krn", Format::Raw),
];
const SOURCES: [&str; 9] = ["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "inc", "inl"];
/// Of other files that often hold objects. A link without an extension may have led to a folder.
const BINARIES: [&str; 13] =
    ["", "a", "bin", "co", "dat", "dll", "hex", "hipfb", "lib", "msgpack", "o", "obj", "so"];

impl Folder {
    /// The file at `path`, or an empty one if the folder has none. It is an error of the kind
    /// `NotFound` if the file should hold an object, and something else stands in its place.
    pub(in crate::file) fn open(
        &self,
        path: &Path,
        options: &OpenOptions,
    ) -> Result<File, Unreadable> {
        let options = options.clone().text_limit(limits::TEXT_IN_FOLDER).only_recognised(true);
        let full_path = self.root.join(path);
        let file = if self.files.contains(path) {
            open(&full_path, &options)
        } else {
            options.parse(Blob::default())
        };
        file.map_err(|error| Unreadable { path: self.shown_path(path), error })
    }
}

fn open(path: &Path, options: &OpenOptions) -> Result<File> {
    if path.is_symlink() && !path.exists() {
        if may_hold_objects(path) {
            return Err(Error::not_found("it is a link that leads nowhere"));
        }
        return options.parse(Blob::default());
    }
    let file = options.open(path)?;
    if !file.entries.is_empty() {
        return Ok(file);
    }
    if may_hold_objects(path) && is_pointer(&file) {
        return Err(Error::not_found("it is a pointer to content that git has not fetched"));
    }
    let is_sought = |format: &Format| options.format.is_none_or(|sought| sought == *format);
    let is_empty = file.origin.view().size() == 0;
    match format_by_name(path).filter(is_sought) {
        None => Ok(file),
        // A pack's member may be empty, and a fragment of native code has nothing to know it by.
        Some(Format::Raw) if is_empty => Ok(file),
        Some(Format::Raw) if file.kind == FileKind::Binary || !is_plain_text(&file) => {
            options.clone().format(Format::Raw).only_recognised(false).open(path)
        }
        Some(_) if is_empty => Err(Error::not_found("it is empty")),
        Some(format) => Err(Error::not_found(format_args!(
            "its name is that of a {} object, but it holds none",
            format.handler().title()
        ))),
    }
}

/// In lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(super) fn is_source(path: &Path) -> bool {
    SOURCES.contains(&extension(path).as_str())
}

fn format_by_name(path: &Path) -> Option<Format> {
    let extension = extension(path);
    OBJECTS.iter().find(|(known, _)| *known == extension).map(|&(_, format)| format)
}

fn may_hold_objects(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Emacs locks a file with a link of this name, which leads nowhere.
    if name.starts_with(".#") {
        return false;
    }
    format_by_name(path).is_some()
        || is_source(path)
        || BINARIES.contains(&extension(path).as_str())
        || name.contains(".so.")
}

/// Whether Git LFS or git-annex left it in the place of the real file.
fn is_pointer(file: &File) -> bool {
    let head = file.origin.view().head(64);
    let head = crate::text::decode(&head);
    head.starts_with("version https://git-lfs") || head.starts_with("/annex/objects/")
}

/// A few instructions are too short to tell from text by their share of odd bytes.
fn is_plain_text(file: &File) -> bool {
    let head = file.origin.view().head(crate::text::SNIFFED);
    head.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}
