//! From a file to the objects in it, and after an edit back again.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use isakit::host::{Embedded, Host, HostKind};
use isakit::visa::Object;
use isakit::{Finding, parse_integer, printable};
use serde_json::Value;

use crate::Status;
use crate::io::{self, Destination};
use crate::select::{number, some_of, suggestion};
use crate::ui::{self, counted};

/// The `--object` option.
#[derive(clap::Args, Default)]
pub struct ObjectChoice {
    /// One object of a source or library: its array or symbol name, or its index from 0
    #[arg(long, value_name = "SEL")]
    object: Option<OsString>,
}

/// A file that was read, and the objects in it.
pub struct HostFile {
    /// What to call the file in messages.
    pub label: String,
    pub host: Host,
}

impl HostFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { label: io::label(path), host: Host::new(io::read(path)?) })
    }

    pub fn is_bare(&self) -> bool {
        self.host.kind() == HostKind::Bare
    }

    /// The position of an object among those that parse, which is what `--object` counts.
    pub fn index_of(&self, embedded: &Embedded) -> Option<usize> {
        self.host
            .objects()
            .binary_search_by_key(&embedded.span().start, |other| other.span().start)
            .ok()
    }

    /// What to call one of the file's objects in messages.
    pub fn label_of(&self, embedded: &Embedded) -> String {
        match (embedded.name(), self.index_of(embedded)) {
            _ if self.is_bare() => self.label.clone(),
            (Some(name), _) => format!("{}[{name}]", self.label),
            (None, Some(index)) => format!("{}[{index}]", self.label),
            (None, None) => format!("{}[at {:#x}]", self.label, embedded.span().start),
        }
    }

    /// A line of `--json` output: `keys`, and which file and object they are about.
    pub fn json_line(&self, embedded: Option<&Embedded>, mut keys: Value) -> Value {
        keys["path"] = self.label.clone().into();
        keys["object"] = embedded.and_then(|embedded| self.index_of(embedded)).into();
        keys["name"] = embedded.and_then(Embedded::name).map(|name| io::json_text(name)).into();
        keys
    }

    pub fn parse(&self, embedded: &Embedded) -> Result<Object> {
        embedded.parse().with_context(|| self.label_of(embedded))
    }

    /// The chosen object, or without a choice all of them, damaged ones too, in the order of the file.
    pub fn chosen(&self, choice: &ObjectChoice) -> Result<Vec<&Embedded>> {
        let mut all: Vec<&Embedded> =
            self.host.objects().iter().chain(self.host.faults()).collect();
        all.sort_by_key(|embedded| embedded.span().start);
        let Some(typed) = choice.object.as_ref().filter(|_| !all.is_empty()) else {
            return Ok(all);
        };

        let name = typed.as_encoded_bytes();
        let named: Vec<&Embedded> = all
            .iter()
            .copied()
            .filter(|embedded| embedded.name().is_some_and(|own| **own == *name))
            .collect();
        match (named.len(), typed.to_str().and_then(parse_integer::<usize>)) {
            (1, _) => Ok(named),
            (0, Some(0)) if self.is_bare() => Ok(all),
            (0, Some(index)) => {
                self.host.objects().get(index).map(|embedded| vec![embedded]).ok_or_else(|| {
                    anyhow!(
                        "{}: there is no object {index}: the file has {}",
                        self.label,
                        counted(self.host.objects().len(), "object")
                    )
                })
            }
            (0, None) => {
                let names =
                    all.iter().filter_map(|embedded| embedded.name()).map(|name| name.as_bytes());
                bail!(
                    "{}: no object is called `{}`{}",
                    self.label,
                    printable(name),
                    suggestion(name, names)
                )
            }
            (count, _) => bail!(
                "{}: {count} objects have that name; pick one by index: {}",
                self.label,
                self.menu(&named)
            ),
        }
    }

    /// The chosen objects that parse. Others get a warning, or are the error if there is nothing else.
    pub fn sound(&self, choice: &ObjectChoice) -> Result<Vec<&Embedded>> {
        let (sound, mut damaged): (Vec<_>, Vec<_>) =
            self.chosen(choice)?.into_iter().partition(|embedded| embedded.fault().is_none());
        let fatal =
            if sound.is_empty() {
                Some(damaged.pop().with_context(|| {
                    format!("{}: {}", self.label, Host::nothing_found().message)
                })?)
            } else {
                None
            };
        for error in damaged.into_iter().filter_map(|embedded| self.parse(embedded).err()) {
            ui::warn(format_args!("{error:#}"));
        }
        fatal.map(|embedded| self.parse(embedded)).transpose()?;
        Ok(sound)
    }

    /// The one object that a command needs. A damaged one can be had by name, or if it is the only one.
    pub fn one(&self, choice: &ObjectChoice) -> Result<&Embedded> {
        if let [only] = self.chosen(choice)?[..] {
            return Ok(only);
        }
        let sound = self.sound(choice)?;
        ensure!(
            sound.len() == 1,
            "{}: there are {} objects; pick one with --object: {}",
            self.label,
            sound.len(),
            self.menu(&sound)
        );
        Ok(sound[0])
    }

    /// Writes the host with `object` in the place of `embedded`. Returns what a person should know.
    pub fn write(
        &self,
        embedded: &Embedded,
        object: &[u8],
        capacity: &Capacity,
        path: &Path,
    ) -> Result<Vec<String>> {
        let replaced = self
            .host
            .replace(embedded, object, capacity.capacity)
            .with_context(|| self.label_of(embedded))?;
        io::write(path, &replaced.bytes)?;
        Ok(replaced.notes)
    }

    /// Refuses to write a part of this host, read from `input`, over the whole of it.
    pub fn protect(&self, input: &Path, output: &Path) -> Result<()> {
        let loses_host = !self.is_bare() && io::is_same_file(input, output);
        ensure!(
            !loses_host,
            "{}: the result would replace the file that holds the object; name another with -o",
            self.label
        );
        Ok(())
    }

    fn menu(&self, objects: &[&Embedded]) -> String {
        let entries = objects.iter().map(|embedded| {
            let index =
                self.index_of(embedded).map_or("damaged".to_owned(), |index| index.to_string());
            let kernel = || {
                embedded
                    .parse()
                    .ok()?
                    .kernels
                    .first()
                    .map(|kernel| format!("kernel {}", kernel.name))
            };
            format!(
                "{index} ({})",
                embedded.name().map(ToString::to_string).or_else(kernel).unwrap_or_default()
            )
        });
        some_of(entries)
    }
}

/// The object that a command works on.
#[derive(clap::Args)]
pub struct Source {
    /// A vISA object, or a C source or library that holds one
    pub file: PathBuf,
    #[command(flatten)]
    pub choice: ObjectChoice,
}

impl Source {
    /// Gives the object to `inspect`, whose errors then name it, to make something for `output`.
    pub fn with<T>(&self, output: &Path, inspect: impl FnOnce(Object) -> Result<T>) -> Result<T> {
        let file = HostFile::read(&self.file)?;
        file.protect(&self.file, output)?;
        let embedded = file.one(&self.choice)?;
        inspect(file.parse(embedded)?).with_context(|| file.label_of(embedded))
    }
}

/// The `--capacity` option.
#[derive(clap::Args)]
pub struct Capacity {
    /// In a library without symbols, the bytes that the object may take
    #[arg(long, value_name = "N", value_parser = number::<usize>)]
    capacity: Option<usize>,
}

/// The object that a command changes, and where the result goes.
#[derive(clap::Args)]
pub struct Target {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    capacity: Capacity,
}

impl Target {
    /// Patches the object, which also corrects any derived field that its file had wrong.
    /// `change` returns a line that says what it did.
    pub fn edit(&self, change: impl FnOnce(&mut Object) -> Result<String>) -> Result<Status> {
        self.rewrite(|object| {
            object.repair();
            change(object)
        })
    }

    /// Like [`edit`](Self::edit), but nothing changes unless `change` changes it.
    pub fn rewrite(&self, change: impl FnOnce(&mut Object) -> Result<String>) -> Result<Status> {
        let path = self.destination.path(&self.source.file)?;
        let file = HostFile::read(&self.source.file)?;
        let embedded = file.one(&self.source.choice)?;
        let mut object = file.parse(embedded)?;
        let before = object.check();
        let summary = change(&mut object).with_context(|| file.label_of(embedded))?;
        let bytes = object.to_bytes().with_context(|| file.label_of(embedded))?;
        let notes = file.write(embedded, &bytes, &self.capacity, path)?;

        let label = io::label(if io::is_standard_stream(path) { &self.source.file } else { path });
        [summary].iter().chain(&notes).for_each(|line| ui::note(format_args!("{label}: {line}")));
        introduced(&before, object.check())
            .iter()
            .for_each(|finding| ui::note(ui::finding(&label, finding)));
        Ok(Status::Done)
    }
}

/// The first finding of each rule that an edit broke more often than the input did.
fn introduced(before: &[Finding], after: Vec<Finding>) -> Vec<Finding> {
    let mut allowance: HashMap<&str, isize> = HashMap::new();
    before.iter().for_each(|finding| *allowance.entry(finding.code).or_default() += 1);
    after.iter().for_each(|finding| *allowance.entry(finding.code).or_default() -= 1);
    // An edit that strips is asked to, so that is no news.
    allowance.retain(|&code, left| *left < 0 && code != "stripped");
    let old: HashSet<(&str, &str)> =
        before.iter().map(|finding| (finding.code, &*finding.path)).collect();
    let is_news = |finding: &Finding| {
        !old.contains(&(finding.code, &finding.path)) && allowance.remove(finding.code).is_some()
    };
    after.into_iter().filter(is_news).collect()
}
