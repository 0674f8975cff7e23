//! kpack archives. One stays in its file until a job needs all of it.

mod kernels;

use byteorder::{ByteOrder, LE};
use serde_json::{Value, json};

use self::kernels::kernel_names;
use super::{Context, Handler, Start, Summary};
use crate::container::View;
use crate::file::{Description, Document, Entry, Part};
use crate::kpack::{Archive, ArchiveReader, Toc};
use crate::text::{Table, counted, json_text};
use crate::{Blob, Error, Name, Result, limits, printable};

pub(super) struct Kpack;

impl Handler for Kpack {
    fn name(&self) -> &'static str {
        "kpack"
    }

    fn signature(&self) -> Option<&'static [u8]> {
        Some(b"KPAK")
    }

    fn recognises(&self, view: View<'_>) -> bool {
        Archive::recognises(&view.head(8))
    }

    fn measure(&self, view: View<'_>, start: Start) -> Option<Result<usize>> {
        let head = view.head(16);
        let toc_offset = LE::read_u64(head.strip_prefix(b"KPAK")?.get(4..12)?);
        // The runtime's own code has the magic, and may have the version beside it.
        let is_plausible =
            head[4..8] == [1, 0, 0, 0] && (16..view.size() as u64).contains(&toc_offset);
        if !(is_plausible || start == Start::Known && self.recognises(view)) {
            return None;
        }
        // The table of contents comes last, and is not longer than this.
        let reach = toc_offset.saturating_add(limits::KPACK_TOC).min(view.size() as u64);
        Some(
            ArchiveReader::new(view.slice(0..reach as usize).reader())
                .map(|reader| reader.end() as usize),
        )
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Archive::parse(bytes).map(Document::Kpack)
    }

    fn open(&self, view: View<'_>, context: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        let reader = ArchiveReader::new(view.reader())?;
        // Each archive bounds what it unpacks, but one file may hold many archives.
        let sizes = reader.toc().entries().iter().map(|entry| entry.size());
        let unpacked =
            sizes.fold(0, u64::saturating_add).min(limits::kpack_unpacked(view.size() as u64));
        context.unpacked.update(|left| left?.checked_sub(unpacked));
        if context.unpacked.get().is_none() {
            return Err(Error::does_not_fit(
                "the archives of this file unpack to more than its limit",
            ));
        }
        Ok((Summary::new(headline(reader.toc())), None))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let mut reader = ArchiveReader::new(entry.reader())?;
        let mut warnings = Vec::new();
        let kernels = kernel_names(&mut reader, entry.size(), &mut warnings)?;
        let mut rows = Vec::new();
        for (entry, kernels) in reader.toc().entries().iter().zip(kernels) {
            let mut names = kernels.iter().map(Name::to_string);
            let binary = entry.binary().to_string();
            let arch = entry.arch().to_string();
            rows.push([binary, arch, entry.size().to_string(), names.next().unwrap_or("-".into())]);
            rows.extend(names.map(|name| [String::new(), String::new(), String::new(), name]));
        }
        let table = Table::new(["binary", "arch", ">size", "kernels"], rows).indented();
        Ok(Description { text: format!("{}\n{table}", headline(reader.toc())), warnings })
    }

    fn keys(&self, entry: &Entry, warnings: &mut Vec<String>) -> Result<Value> {
        let mut reader = ArchiveReader::new(entry.reader())?;
        let mut keys = keys(reader.toc());
        for (index, kernels) in
            kernel_names(&mut reader, entry.size(), warnings)?.iter().enumerate()
        {
            let kernels = kernels.iter().map(|name| json!({"name": json_text(name)}));
            keys["entries"][index]["kernels"] = kernels.collect();
        }
        Ok(keys)
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        ArchiveReader::new(entry.reader())?.for_each_payload(|entry, bytes| {
            let name = [entry.binary().as_bytes(), entry.arch()].join(&b'-').into();
            visit(Part { name: Some(name), extension: "hsaco", bytes })
        })
    }
}

fn headline(toc: &Toc) -> String {
    format!(
        "kpack archive {}-{}, {}, compression {}",
        printable(toc.group().unwrap_or(b"?")),
        printable(toc.family().unwrap_or(b"?")),
        counted(toc.entries().len(), "entry"),
        toc.scheme()
    )
}

impl Toc {
    /// One line of JSON with the keys of `isakit kpack list --json`, for which no payload is read.
    pub fn describe_json(&self) -> String {
        keys(self).to_string()
    }
}

fn keys(toc: &Toc) -> Value {
    let mut keys = json!({
        "format": Kpack.name(),
        "group": toc.group().map(json_text),
        "family": toc.family().map(json_text),
        "arches": Value::from_iter(toc.arches().map(json_text)),
        "compression": toc.scheme().name(),
    });
    let entries = toc.entries().iter().map(|entry| {
        json!({
            "binary": json_text(entry.binary()),
            "arch": json_text(entry.arch()),
            "size": entry.size(),
            "ordinal": entry.ordinal(),
        })
    });
    keys["entries"] = entries.collect();
    keys
}
