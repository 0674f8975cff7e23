//! vISA objects, bare or in a host.

mod bars;
mod info;

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::rc::Rc;

use anyhow::{Context, Result};
use isakit::host::{self, Embedded, Host, HostKind};
use isakit::visa::{Header, Loader, Object};
use isakit::{Change, Finding};
use serde_json::Value;

use super::{Compared, Document, Entry, Format, Input, LoaderRules, Sighting};
use crate::ui::{self, counted};

pub struct Visa;

/// An object in its host. It is parsed when it is needed, so a library's are never all in memory.
struct Hosted {
    host: Rc<Host>,
    embedded: Embedded,
}

impl Format for Visa {
    fn name(&self) -> &'static str {
        "visa"
    }

    fn recognises(&self, input: &Input) -> bool {
        input.head().starts_with(Header::MAGIC)
    }

    fn open(&self, input: &Input) -> Result<Vec<Entry>> {
        let host = Rc::new(Host::new(input.bytes()?));
        let entry = |embedded: &Embedded| {
            let hosted = Ok(Hosted { host: host.clone(), embedded: embedded.clone() });
            let mut entry = match host.kind() {
                HostKind::Bare => Entry::whole(input, hosted),
                _ => Entry::embedded(embedded.span().start, embedded.bytes().clone(), hosted),
            };
            (entry.name, entry.line, entry.fault) =
                (embedded.name().cloned(), embedded.line(), embedded.fault().cloned());
            entry
        };
        Ok(host.objects().iter().chain(host.faults()).map(entry).collect())
    }

    fn build(&self, json: &[u8]) -> Result<Box<dyn Document>> {
        let host = Rc::new(Host::new(Object::from_json(json)?.to_bytes()?));
        let embedded = host
            .objects()
            .iter()
            .chain(host.faults())
            .next()
            .context("no object was built")?
            .clone();
        Ok(Box::new(Hosted { host, embedded }))
    }

    fn scan(&self, input: &Input) -> Result<Vec<Sighting>> {
        let sighting = |host::Sighting { name, offset, line, size, header, .. }| {
            let version = header.as_ref().ok().map(|header| header.version.to_string());
            Sighting {
                name,
                offset,
                line,
                size,
                version,
                contents: header.map(|header| contents(&header)),
            }
        };
        Ok(host::scan(input.reader()?)?.into_iter().map(sighting).collect())
    }

    fn diff<'a>(&self, old: &[&'a Entry], new: &[&'a Entry]) -> Result<Vec<Compared<'a>>> {
        let by_offset = |entries: &[&'a Entry]| {
            entries.iter().map(|&entry| (entry.offset, entry)).collect::<HashMap<_, _>>()
        };
        let (before, after) = (by_offset(old), by_offset(new));
        let compared = host::diff(embedded(old), embedded(new)).into_iter().map(|pair| Compared {
            old: pair.old.map(|embedded| before[&embedded.span().start]),
            new: pair.new.map(|embedded| after[&embedded.span().start]),
            changes: pair.changes,
        });
        Ok(compared.collect())
    }

    fn textconv(&self, input: &Input, entries: &[&Entry]) -> Result<Vec<u8>> {
        Ok(match entries.first().and_then(|entry| hosted(entry)) {
            Some(first) => first.host.outline(embedded(entries)).to_vec(),
            None => input.bytes()?.to_vec(),
        })
    }
}

fn hosted(entry: &Entry) -> Option<&Hosted> {
    (entry.document.as_deref()? as &dyn Any).downcast_ref()
}

fn embedded<'a>(entries: &[&'a Entry]) -> impl Iterator<Item = &'a Embedded> {
    entries.iter().filter_map(|entry| hosted(entry)).map(|hosted| &hosted.embedded)
}

fn contents(header: &Header) -> String {
    let kernels = match &header.kernels[..] {
        [] => counted(header.functions.len(), "function"),
        [only] => only.name.to_string(),
        [first, others @ ..] => format!("{} and {} more", first.name, others.len()),
    };
    let binaries = header.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
    let platforms: BTreeSet<_> = binaries.map(|binary| binary.platform).collect();
    let platforms: String = platforms.iter().map(|platform| format!(" {platform}")).collect();
    format!("vISA {}{platforms}: {kernels}", header.version)
}

impl Hosted {
    /// The object for `info`, which warns of a version that no compiler is known to have written.
    fn shown(&self) -> Result<Object> {
        let object = self.embedded.parse()?;
        if !object.version.is_known() {
            ui::warn(format_args!("vISA {} is not a known version", object.version));
        }
        Ok(object)
    }
}

impl Document for Hosted {
    fn headline(&self) -> String {
        let bytes = self.embedded.bytes();
        Header::parse(bytes)
            .map_or_else(|error| error.to_string(), |header| info::headline(&header, bytes.len()))
    }

    fn hint(&self) -> String {
        crate::shelf::Shelved::hint(&self.embedded)
    }

    fn describe(&self, out: &mut dyn Write) -> Result<()> {
        Ok(info::describe(out, &self.shown()?)?)
    }

    fn summary(&self) -> Result<Value> {
        Ok(info::summary(&self.shown()?, self.embedded.bytes().len()))
    }

    fn check(&self) -> Vec<Finding> {
        let mut findings =
            self.embedded.parse().map_or_else(|error| vec![error.into()], |object| object.check());
        findings.extend(self.host.check(&self.embedded));
        findings
    }

    fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.embedded.parse()?.to_bytes()?)
    }

    fn to_json(&self) -> Result<String> {
        Ok(self.embedded.parse()?.to_json())
    }

    fn outline(&self) -> Result<String> {
        Ok(self.embedded.parse()?.outline().to_string())
    }

    fn diff(&self, new: &dyn Any) -> Result<Vec<Change>> {
        let new: &Self = new.downcast_ref().context("not a vISA object")?;
        Ok(self.embedded.parse()?.diff(&new.embedded.parse()?))
    }

    fn extension(&self) -> &'static str {
        "isa"
    }

    fn layout(&self, out: &mut dyn Write) -> Result<Value> {
        let object = self.embedded.parse()?;
        let parts = object.footprint()?;
        bars::draw(out, &object, &parts)?;
        Ok(bars::to_json(&object, &parts))
    }

    fn check_loader(&self, rules: &mut LoaderRules, label: &str) -> Result<Vec<Finding>> {
        let object = self.embedded.parse()?;
        let mut findings = match rules.gpu {
            Some(gpu) => object.check_loader_on(rules.loader, gpu),
            None => object.check_loader(rules.loader, None),
        };
        if rules.loader == Loader::Vp {
            findings.extend(rules.pool.add(label, &object));
        }
        Ok(findings)
    }
}
