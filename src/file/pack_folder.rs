//! Builds a pack and its names header from a folder, as the media driver's `GenKrnBin` does.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::container::c_source::{GeneratedFile, check_identifier};
use crate::pack::{LinkFile, Pack, Record};
use crate::text::decode;
use crate::{Blob, Error, Result, fs, printable};

const LINK_FILE: &str = "LinkFile.krn";
const LINK_TEXT: &str = "LinkFile.txt";
const INSTRUCTION_SIZE: u32 = 16;
/// The macros of a names header that are no slots.
const OTHER_MACROS: [&str; 4] =
    ["LINKFILE_VERSION", "LINKFILE_HEADER", "TOTAL_NUM_KERNELS", "KERNEL_NAMES"];

/// The members of a pack, read from the `.krn` and `.hex` files of a folder.
///
/// Slots follow the bytewise order of the file names. One is always the link file: it is made from
/// `LinkFile.txt`, or else it is `LinkFile.krn`, or else it is empty.
#[derive(Clone, Debug)]
pub struct PackFolder {
    names: Vec<String>,
    members: Vec<Blob>,
    files: Vec<PathBuf>,
}

impl PackFolder {
    /// Reads the folder at `path`.
    ///
    /// # Errors
    ///
    /// If it has no member, a file cannot be read or understood, or a name cannot be that of a macro.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file_names, link_text) = list(path)?;
        let mut folder =
            Self { names: slot_names(&file_names)?, members: Vec::new(), files: Vec::new() };
        let mut size = 0;
        for name in &file_names {
            let name = link_text.as_ref().filter(|_| name == LINK_FILE).unwrap_or(name);
            let file = path.join(name);
            let member = match extension(name).as_str() {
                _ if name == LINK_FILE && !file.exists() => Ok(Blob::default()),
                _ if !file.is_file() => Err(Error::refused("it is not a plain file")),
                "txt" => fs::read(&file).and_then(|text| link_file(&text, &file_names)),
                "hex" => fs::read(&file).and_then(|text| hex_words(&text)),
                _ => fs::read(&file),
            };
            let member = member.map_err(|error| error.within(printable(name)))?;
            size += member.len() as u64;
            fs::check_size(size)?;
            folder.members.push(member);
            folder.files.push(file);
        }
        Ok(folder)
    }

    /// The file of each slot.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The pack of the members.
    ///
    /// # Errors
    ///
    /// As [`Pack::new`].
    pub fn to_pack(&self) -> Result<Pack> {
        Pack::new(self.members.clone())
    }

    /// The header that defines `prefix_NAME` as the slot of each member, for a prefix such as `IDR_VP`.
    ///
    /// # Errors
    ///
    /// If `prefix` is no identifier.
    pub fn names_header(&self, prefix: &str) -> Result<GeneratedFile> {
        names_header(prefix, &self.names)
    }
}

/// The header for a pack whose slots have `all_names`.
pub(super) fn names_header(prefix: &str, all_names: &[String]) -> Result<GeneratedFile> {
    let prefix = prefix.strip_suffix('_').unwrap_or(prefix);
    check_identifier(prefix)?;
    let mut slots = String::new();
    let mut names = String::new();
    let mut numbers = String::new();
    for (slot, name) in all_names.iter().enumerate() {
        let _ = writeln!(slots, "#define {prefix}_{name} {slot}");
        let _ = writeln!(names, "    _T(\"{name}\"),\\");
        let _ = writeln!(numbers, "    _T(\"{slot:03}\"),\\");
    }
    let count = all_names.len();
    let link_header = LinkFile::new(Vec::new()).header();
    let version = link_header[0];
    let header_size = size_of_val(&link_header);
    // A release build of the driver has numbers in the place of the names.
    let body = format!(
        r#"#define {prefix}_LINKFILE_VERSION {version}
#define {prefix}_LINKFILE_HEADER {header_size}

{slots}#define {prefix}_TOTAL_NUM_KERNELS {count}

#if _DEBUG || _RELEASE_INTERNAL
#define {prefix}_KERNEL_NAMES \
{names}    _T("")
#else
#define {prefix}_KERNEL_NAMES \
{numbers}    _T("")
#endif
"#
    );
    Ok(GeneratedFile::header(prefix, &body))
}

fn stem(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}

fn extension(file_name: &str) -> String {
    file_name.rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase()).unwrap_or_default()
}

/// The file name of each slot, and that of the link file's text if there is one.
fn list(folder: &Path) -> Result<(Vec<String>, Option<String>)> {
    let mut members = Vec::new();
    let mut link_text = None;
    for entry in folder.read_dir().map_err(Error::io)? {
        let name = entry.map_err(Error::io)?.file_name().to_string_lossy().into_owned();
        if matches!(extension(&name).as_str(), "krn" | "hex") {
            members.push(name);
        } else if name.eq_ignore_ascii_case(LINK_TEXT) && link_text.replace(name).is_some() {
            return Err(Error::refused("two files are called LinkFile.txt but for their case"));
        }
    }
    if members.is_empty() {
        return Err(Error::refused("the folder has no .krn or .hex file to make a pack from"));
    }
    members.push(LINK_FILE.to_owned());
    members.sort_unstable();
    members.dedup();
    Ok((members, link_text))
}

/// What follows the prefix in the macro of each slot.
fn slot_names(file_names: &[String]) -> Result<Vec<String>> {
    let mut taken = HashSet::from(OTHER_MACROS.map(str::to_owned));
    let name_of = |file: &String| {
        let name = stem(file).replace('.', "_");
        let problem = if name.is_empty() || check_identifier(&format!("_{name}")).is_err() {
            "a macro cannot be named after this file; use letters, digits and `_`".to_owned()
        } else if !taken.insert(name.clone()) {
            format!("the name {name} is taken; rename or remove the file")
        } else {
            return Ok(name);
        };
        Err(Error::refused(problem).within(printable(file)))
    };
    file_names.iter().map(name_of).collect()
}

/// Calls `read` with the words of each line that has any before its comment.
fn for_each_line(text: &[u8], mut read: impl FnMut(&[&str]) -> Result<()>) -> Result<()> {
    let text = decode(text);
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split_once("//").map_or(line, |(code, _)| code);
        let line = line.split_once('#').map_or(line, |(code, _)| code);
        // No line has five words, so more need not be held.
        let words: Vec<_> = line.split_whitespace().take(5).collect();
        if !words.is_empty() {
            read(&words).map_err(|error| error.on_line(number))?;
        }
    }
    Ok(())
}

/// Reads the output of `KrnToHex`, which has four little-endian words on each line.
fn hex_words(text: &[u8]) -> Result<Blob> {
    let mut bytes = Vec::new();
    for_each_line(text, |words| {
        let is_word =
            |word: &&str| word.len() == 8 && word.bytes().all(|it| it.is_ascii_hexdigit());
        if words.len() != 4 || !words.iter().all(is_word) {
            return Err(Error::malformed("expected four words of eight hex digits"));
        }
        for word in words {
            bytes.extend(u32::from_str_radix(word, 16).map_err(Error::malformed)?.to_le_bytes());
        }
        Ok(())
    })?;
    Ok(bytes.into())
}

/// Makes a link file from lines of `MEMBER LABEL KIND INSTRUCTION`.
fn link_file(text: &[u8], file_names: &[String]) -> Result<Blob> {
    let mut slots = HashMap::new();
    for (slot, file) in file_names.iter().enumerate() {
        slots.entry(stem(file).to_ascii_lowercase()).or_insert(slot);
    }
    let mut labels = HashMap::new();
    let mut records = Vec::new();
    for_each_line(text, |words| {
        let &[member, label, kind, instruction] = words else {
            return Err(Error::malformed("expected a member, a label, a kind and a position"));
        };
        let wrong = |word, problem| Error::malformed(format!("`{}` {problem}", printable(word)));
        let slot = *slots
            .get(&member.to_ascii_lowercase())
            .ok_or_else(|| wrong(member, "is no member of the folder"))?;
        let next = labels.len();
        let label = *labels.entry(label.to_owned()).or_insert(next);
        let (is_export, is_inline) = match kind.to_ascii_lowercase().as_str() {
            "import" => (false, false),
            "export" => (true, false),
            "include" => (false, true),
            "inline" => (true, true),
            _ => return Err(wrong(kind, "is not import, export, include or inline")),
        };
        let flags = instruction
            .parse::<u32>()
            .ok()
            .and_then(|count| count.checked_mul(INSTRUCTION_SIZE))
            .and_then(|position| Record::flags(is_export, is_inline, position).ok())
            .ok_or_else(|| wrong(instruction, "is no number below 262144"))?;
        let (Ok(slot), Ok(label)) = (slot.try_into(), label.try_into()) else {
            return Err(Error::refused("a link file reaches 65536 slots and labels at most"));
        };
        records.push(Record { slot, label, flags });
        Ok(())
    })?;
    Ok(LinkFile::new(records).to_bytes().into())
}
