//! The objects of one file: what to call them, and which of them `--object` means.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use isakit::host::Host;
use isakit::{Error, Name, parse_integer, printable};
use serde_json::Value;

use crate::io;
use crate::select::{some_of, suggestion};
use crate::ui::{self, counted};

// The `--object` option.
#[derive(clap::Args, Default)]
pub struct ObjectChoice {
    /// One object of a source or library: its array or symbol name, its index from 0, or @OFFSET
    #[arg(long, value_name = "SEL")]
    object: Option<OsString>,
}

impl ObjectChoice {
    pub fn is_given(&self) -> bool {
        self.object.is_some()
    }
}

/// What to call an object in messages, in a form that `--object` takes.
pub fn selector(name: Option<&Name>, index: Option<usize>, offset: usize) -> String {
    // Every finding repeats it, so a huge name would multiply the output.
    const LONGEST: usize = 512;
    match (name.filter(|name| (1..=LONGEST).contains(&name.len())), index) {
        (Some(name), _) => name.to_string(),
        (None, Some(index)) => index.to_string(),
        (None, None) => format!("@{offset:#x}"),
    }
}

/// An object in a file, or something that should have been one.
pub trait Shelved {
    fn name(&self) -> Option<&Name>;
    fn offset(&self) -> usize;
    fn fault(&self) -> Option<&Error>;
    /// What tells it from the others if it has no name.
    fn hint(&self) -> String;
}

pub struct Shelf<E> {
    /// What to call the file in messages.
    pub label: String,
    /// What to call it in JSON.
    json_path: String,
    is_bare: bool,
    /// In the order of the file.
    entries: Vec<E>,
    /// The positions of the entries that parse.
    sound: Vec<usize>,
}

impl<E: Shelved> Shelf<E> {
    pub fn new(path: &Path, is_bare: bool, mut entries: Vec<E>) -> Self {
        entries.sort_by_key(E::offset);
        let sound = (0..entries.len()).filter(|&at| entries[at].fault().is_none()).collect();
        Self { label: io::label(path), json_path: io::json_path(path), is_bare, entries, sound }
    }

    /// Whether the file is its one object and nothing else.
    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// The position of an object among those that parse, which is what `--object` counts.
    pub fn index_of(&self, entry: &E) -> Option<usize> {
        self.sound.binary_search(&self.entries.element_offset(entry)?).ok()
    }

    /// What to call one of the file's objects in messages.
    pub fn label_of(&self, entry: &E) -> String {
        if self.is_bare {
            return self.label.clone();
        }
        format!("{}[{}]", self.label, selector(entry.name(), self.index_of(entry), entry.offset()))
    }

    /// A line of `--json` output: `keys`, and which file and object they are about.
    pub fn json_line(&self, entry: Option<&E>, keys: Value) -> Value {
        let index = entry.and_then(|entry| self.index_of(entry));
        about(self.json_path.clone(), index, entry.and_then(E::name), keys)
    }

    /// Fails with the fault of a damaged object.
    pub fn ensure_sound(&self, entry: &E) -> Result<()> {
        entry.fault().cloned().map_or(Ok(()), Err).with_context(|| self.label_of(entry))
    }

    /// The chosen object, or without a choice all of them, damaged ones too.
    pub fn chosen(&self, choice: &ObjectChoice) -> Result<Vec<&E>> {
        let (label, all) = (&self.label, &self.entries);
        let Some(typed) = choice.object.as_ref().filter(|_| !all.is_empty()) else {
            return Ok(all.iter().collect());
        };
        let (name, text) = (typed.as_encoded_bytes(), typed.to_str().unwrap_or_default());
        let mut found: Vec<&E> =
            all.iter().filter(|entry| entry.name().is_some_and(|own| **own == *name)).collect();
        if found.is_empty()
            && let Some(offset) = text.strip_prefix('@').and_then(parse_integer::<usize>)
        {
            found.extend(all.iter().filter(|entry| entry.offset() == offset));
            ensure!(!found.is_empty(), "{label}: no object starts at offset {offset:#x}");
        }
        match (found.len(), parse_integer::<usize>(text)) {
            (1, _) => Ok(found),
            (0, Some(0)) if self.is_bare => Ok(all.iter().collect()),
            (0, Some(index)) => {
                let objects = counted(self.sound.len(), "object");
                ensure!(
                    index < self.sound.len(),
                    "{label}: there is no object {index}: the file has {objects}"
                );
                Ok(vec![&all[self.sound[index]]])
            }
            (0, None) => {
                let nearest = suggestion(name, all.iter().filter_map(E::name).map(Name::as_bytes));
                bail!("{label}: no object is called `{}`{nearest}", printable(name))
            }
            (count, _) => bail!(
                "{label}: `{}` fits {count} objects; pick one by index: {}",
                printable(name),
                self.menu(&found)
            ),
        }
    }

    /// The chosen objects that parse. Others get a warning, or are the error if there is nothing else.
    pub fn sound(&self, choice: &ObjectChoice) -> Result<Vec<&E>> {
        let chosen = self.chosen(choice)?;
        ensure!(!chosen.is_empty(), "{}: {}", self.label, Host::nothing_found().message);
        let (sound, mut damaged): (Vec<&E>, Vec<&E>) =
            chosen.into_iter().partition(|entry| entry.fault().is_none());
        let fatal = if sound.is_empty() { damaged.pop() } else { None };
        for error in damaged.into_iter().filter_map(|entry| self.ensure_sound(entry).err()) {
            ui::warn(format_args!("{error:#}"));
        }
        fatal.map(|entry| self.ensure_sound(entry)).transpose()?;
        Ok(sound)
    }

    /// The one object that a command needs. A damaged one can be had by name or offset, or if it is the only one.
    pub fn one(&self, choice: &ObjectChoice) -> Result<&E> {
        if let [only] = self.chosen(choice)?[..] {
            return Ok(only);
        }
        match self.sound(choice)?[..] {
            [only] => Ok(only),
            ref several => bail!(
                "{}: there are {} objects; pick one with --object: {}",
                self.label,
                several.len(),
                self.menu(several)
            ),
        }
    }

    /// Refuses to write a bare object over this host, read from `input`.
    pub fn protect(&self, input: &Path, output: &Path) -> Result<()> {
        if self.is_bare { Ok(()) } else { self.keep(input, output) }
    }

    /// Refuses to write over this file, read from `input`.
    pub fn keep(&self, input: &Path, output: &Path) -> Result<()> {
        let label = &self.label;
        ensure!(
            !io::is_same_file(input, output),
            "{label}: the result would replace the file that holds the object; name another with -o"
        );
        Ok(())
    }

    fn menu(&self, entries: &[&E]) -> String {
        some_of(entries.iter().map(|entry| {
            let index = selector(None, self.index_of(entry), entry.offset());
            format!("{index} ({})", entry.name().map_or_else(|| entry.hint(), ToString::to_string))
        }))
    }
}

/// `keys`, with those that say which file and object they are about.
pub fn about(path: String, index: Option<usize>, name: Option<&Name>, mut keys: Value) -> Value {
    keys["path"] = path.into();
    keys["object"] = index.into();
    keys["name"] = name.map(|name| io::json_text(name)).into();
    keys
}
