//! From a file to the vISA objects in it, and after an edit back again.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::host::{Embedded, Host, HostKind};
use isakit::visa::Object;
use isakit::{Error, Finding, Name};

use crate::formats::{self, Input};
use crate::io::{self, Destination};
use crate::select::number;
use crate::shelf::{ObjectChoice, Shelf, Shelved};
use crate::{Status, ui};

/// A file that was read for a vISA command, and the objects in it.
pub struct HostFile {
    host: Host,
    shelf: Shelf<Embedded>,
}

impl Deref for HostFile {
    type Target = Shelf<Embedded>;

    fn deref(&self) -> &Shelf<Embedded> {
        &self.shelf
    }
}

impl Shelved for Embedded {
    fn name(&self) -> Option<&Name> {
        self.name()
    }

    fn offset(&self) -> usize {
        self.span().start
    }

    fn fault(&self) -> Option<&Error> {
        self.fault()
    }

    fn hint(&self) -> String {
        let first =
            || self.parse().ok()?.kernels.first().map(|kernel| format!("kernel {}", kernel.name));
        first().unwrap_or_default()
    }
}

impl HostFile {
    pub fn read(path: &Path) -> Result<Self> {
        let host = Host::new(io::read(path)?);
        let entries: Vec<_> = host.objects().iter().chain(host.faults()).cloned().collect();
        if entries.is_empty() {
            let format = formats::detect(&Input::from_bytes(path, host.bytes().clone()));
            let (label, name) = (io::label(path), format.name());
            ensure!(format.is_visa(), "{label}: this is only for vISA, and the format is {name}");
        }
        Ok(Self { shelf: Shelf::new(path, host.kind() == HostKind::Bare, entries), host })
    }

    pub fn parse(&self, embedded: &Embedded) -> Result<Object> {
        embedded.parse().with_context(|| self.label_of(embedded))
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
}

// The object that a command works on.
#[derive(clap::Args)]
pub struct Source {
    /// A vISA object, or a C source or library that holds one
    pub file: PathBuf,
    #[command(flatten)]
    pub choice: ObjectChoice,
}

impl Source {
    /// Gives the object to `inspect`, whose errors then name it, to make something for `output`.
    /// That cannot be the object's own file.
    pub fn with<T>(&self, output: &Path, inspect: impl FnOnce(Object) -> Result<T>) -> Result<T> {
        let file = HostFile::read(&self.file)?;
        file.keep(&self.file, output)?;
        let embedded = file.one(&self.choice)?;
        inspect(file.parse(embedded)?).with_context(|| file.label_of(embedded))
    }
}

// The `--capacity` option.
#[derive(clap::Args)]
pub struct Capacity {
    /// In a library without symbols, the bytes that the object may take
    #[arg(long, value_name = "N", value_parser = number::<usize>)]
    capacity: Option<usize>,
}

// The object that a command changes, and where the result goes.
#[derive(clap::Args)]
pub struct Target {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub destination: Destination,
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
