//! kpack archives. One stays in its file until a command needs all of it.

use std::any::Any;
use std::cell::RefCell;
use std::io::{Cursor, Write};

use anyhow::{Context, Result};
use isakit::kpack::{self, Archive, Reader, Toc};
use isakit::{Change, Finding, Name, printable};
use serde_json::{Value, json};

use super::input::ReadSeek;
use super::{Document, Entry, Format, Input, Part};
use crate::io::json_text;
use crate::table::Table;
use crate::ui::{self, counted};

pub struct Kpack;

impl Format for Kpack {
    fn name(&self) -> &'static str {
        "kpack"
    }

    fn recognises(&self, input: &Input) -> bool {
        Archive::recognises(input.head())
    }

    fn open(&self, input: &Input) -> Result<Vec<Entry>> {
        Ok(vec![Entry::whole(input, OpenArchive::new(input.reader()?))])
    }

    fn build(&self, json: &[u8]) -> Result<Box<dyn Document>> {
        let bytes = Archive::from_json(json)?.to_bytes()?;
        Ok(Box::new(OpenArchive::new(Box::new(Cursor::new(bytes)))?))
    }
}

struct OpenArchive(RefCell<Reader<Box<dyn ReadSeek>>>);

impl OpenArchive {
    fn new(source: Box<dyn ReadSeek>) -> isakit::Result<Self> {
        Ok(Self(Reader::new(source)?.into()))
    }

    fn load(&self) -> isakit::Result<Archive> {
        self.0.borrow_mut().load()
    }

    /// Each entry with the names of its kernels. Only one payload is held at a time.
    fn contents(&self) -> Result<Vec<(kpack::Entry, Vec<Name>)>> {
        let mut reader = self.0.borrow_mut();
        let kernels = reader.kernel_names(|error| ui::warn(&error))?;
        Ok(reader.toc().entries().iter().cloned().zip(kernels).collect())
    }
}

/// The keys that `info --json` and `kpack list --json` share.
pub fn summary(toc: &Toc) -> Value {
    let entry = |entry: &kpack::Entry| {
        json!({
            "binary": json_text(entry.binary()),
            "arch": json_text(entry.arch()),
            "size": entry.size(),
            "ordinal": entry.ordinal(),
        })
    };
    json!({
        "format": Kpack.name(),
        "group": toc.group().map(json_text),
        "family": toc.family().map(json_text),
        "arches": Value::from_iter(toc.arches().map(json_text)),
        "compression": toc.scheme().name(),
        "entries": Value::from_iter(toc.entries().iter().map(entry)),
    })
}

impl Document for OpenArchive {
    fn headline(&self) -> String {
        let reader = self.0.borrow();
        let toc = reader.toc();
        format!(
            "kpack archive {}-{}, {}, compression {}",
            printable(toc.group().unwrap_or(b"?")),
            printable(toc.family().unwrap_or(b"?")),
            counted(toc.entries().len(), "entry"),
            toc.scheme()
        )
    }

    fn describe(&self, out: &mut dyn Write) -> Result<()> {
        let mut rows = Vec::new();
        for (entry, kernels) in self.contents()? {
            let mut names = kernels.iter().map(Name::to_string);
            let (binary, arch) = (entry.binary().to_string(), entry.arch().to_string());
            rows.push([binary, arch, entry.size().to_string(), names.next().unwrap_or("-".into())]);
            rows.extend(names.map(|name| [String::new(), String::new(), String::new(), name]));
        }
        Ok(Table::new(["binary", "arch", ">size", "kernels"], rows).write(out, "  ")?)
    }

    fn summary(&self) -> Result<Value> {
        let mut keys = summary(self.0.borrow().toc());
        for (index, (_, kernels)) in self.contents()?.iter().enumerate() {
            let kernels = kernels.iter().map(|name| json!({"name": json_text(name)}));
            keys["entries"][index]["kernels"] = kernels.collect();
        }
        Ok(keys)
    }

    fn check(&self) -> Vec<Finding> {
        self.load().map_or_else(|error| vec![error.into()], |archive| archive.check())
    }

    fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.load()?.to_bytes()?)
    }

    fn to_json(&self) -> Result<String> {
        Ok(self.load()?.to_json())
    }

    fn outline(&self) -> Result<String> {
        Ok(self.load()?.outline().to_string())
    }

    fn diff(&self, new: &dyn Any) -> Result<Vec<Change>> {
        let new: &Self = new.downcast_ref().context("the other file is not a kpack archive")?;
        Ok(self.load()?.diff(&new.load()?))
    }

    fn parts(&self, each: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        let mut reader = self.0.borrow_mut();
        let bar = ui::progress("extracting", reader.toc().entries().len() as u64);
        reader.for_each_payload(|entry, bytes| {
            bar.inc(1);
            let name = [entry.binary().as_bytes(), entry.arch()].join(&b'-').into();
            each(Part { name: Some(name), extension: "hsaco", bytes })
        })
    }

    fn extension(&self) -> &'static str {
        "kpack"
    }
}
