//! From a file to an object, and after an edit back again.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use isakit::Finding;
use isakit::visa::Object;

use crate::io::{self, Destination};
use crate::{Status, ui};

pub fn read_object(path: &Path) -> Result<Object> {
    Object::parse(io::read(path)?).with_context(|| io::label(path))
}

/// The object that a command works on.
#[derive(clap::Args)]
pub struct Source {
    /// A vISA object
    pub file: PathBuf,
}

impl Source {
    /// Gives the object to `inspect`, whose errors then name the file.
    pub fn with<T>(&self, inspect: impl FnOnce(Object) -> Result<T>) -> Result<T> {
        inspect(read_object(&self.file)?).with_context(|| io::label(&self.file))
    }
}

/// The object that a command changes, and where the result goes.
#[derive(clap::Args)]
pub struct Target {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    destination: Destination,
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
        let (bytes, summary, new_findings) = self.source.with(|mut object| {
            let before = object.check();
            let summary = change(&mut object)?;
            Ok((object.to_bytes()?, summary, introduced(&before, object.check())))
        })?;
        io::write(path, &bytes)?;
        let label = io::label(if io::is_standard_stream(path) { &self.source.file } else { path });
        ui::note(format_args!("{label}: {summary}"));
        new_findings.iter().for_each(|finding| ui::note(ui::finding(&label, finding)));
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
