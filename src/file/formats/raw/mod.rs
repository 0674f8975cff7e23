//! Raw arrays. Native kernels and firmware are found unasked, and any other array by its name.

mod interface;

use serde_json::{Value, json};

use super::{Context, Handler, Start, Summary};
use crate::container::View;
use crate::file::gate::{Review, code};
use crate::file::{Description, Document, Entry, Part};
use crate::finding::{Findings, Rule};
use crate::fingerprint::size_and_hash;
use crate::gpu::Specs;
use crate::native::Role;
use crate::raw::{self, Content, Interface};
use crate::{Blob, Change, Finding, Result, limits, native};

const UNREAD: Rule =
    Rule::warning("interface-unread", "state the kernel's tables in this file, with plain numbers");

pub(super) struct Raw;

impl Handler for Raw {
    fn name(&self) -> &'static str {
        raw::FORMAT
    }

    fn recognises(&self, view: View<'_>) -> bool {
        let head = view.head(native::SAMPLE_SIZE);
        raw::is_firmware(&head, view.size())
            || view.size() <= limits::VALIDATED_OBJECT
                && native::could_start_kernel(&head)
                && native::kernel_encoding(&view.head(view.size())).is_some()
    }

    fn stored_size(&self, bytes: &Blob, _: Start) -> Option<Result<usize>> {
        Some(Ok(bytes.len()))
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Ok(raw::Raw::new(bytes).into())
    }

    fn open(&self, view: View<'_>, _: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        Ok((Summary::new(raw::Raw::new(view.read()?).headline()), None))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let raw: raw::Raw = entry.parse()?;
        let mut text = format!("{}, {}\n", raw.headline(), size_and_hash(&raw.bytes));
        let mut warnings = Vec::new();
        text.extend(interfaces(entry, &mut warnings).iter().map(Interface::to_string));
        Ok(Description { text, warnings })
    }

    fn keys(&self, entry: &Entry, warnings: &mut Vec<String>) -> Result<Value> {
        let content = entry.parse::<raw::Raw>()?.content();
        let mut keys = json!({"size": entry.size(), "content": content.name()});
        let interfaces = interfaces(entry, warnings);
        if !interfaces.is_empty() {
            keys["interfaces"] = interfaces.iter().map(Interface::to_json).collect();
        }
        Ok(keys)
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        visit(entry.as_part("bin")?)
    }

    fn check(&self, entry: &Entry) -> Result<Vec<Finding>> {
        check_raw(entry, None)
    }

    fn outline(&self, entry: &Entry) -> Result<String> {
        let mut text = entry.document()?.outline();
        text.extend(interfaces(entry, &mut Vec::new()).iter().map(|it| it.outline().to_string()));
        Ok(text)
    }

    fn diff(&self, old: &Entry, new: &Entry) -> Result<Vec<Change>> {
        let mut changes = old.document()?.diff(&new.document()?)?;
        // Only a source can state an interface.
        if old.line().is_some() && new.line().is_some() {
            match (old.interfaces(), new.interfaces()) {
                (Ok(old), Ok(new)) => changes.extend(Interface::diff_all(&old, &new)),
                (Err(error), Ok(_)) | (Ok(_), Err(error)) => {
                    changes.push(Change::new(
                        "unreadable",
                        format!("one interface is not read: {error}"),
                    ));
                }
                (Err(_), Err(_)) => {}
            }
        }
        Ok(changes)
    }

    /// What takes the place of a kernel is run as one, however little it looks like one.
    fn check_replacement(&self, old: &Entry, new: &Document) -> Vec<Finding> {
        let was_kernel =
            old.parse::<raw::Raw>().is_ok_and(|old| old.content() == Content::NativeKernel);
        match new {
            Document::Raw(new) if was_kernel => {
                new.check_as_kernel(&old.interfaces().unwrap_or_default(), None)
            }
            _ => new.check(),
        }
    }

    fn review(&self, old: Option<&Entry>, document: &Document, review: &mut Review) {
        let (Some(entry), Document::Raw(new)) = (old, document) else { return };
        let Ok(old) = entry.parse::<raw::Raw>() else { return };
        match old.content() {
            Content::Firmware if new.content() != Content::Firmware => review.object(
                "the new bytes are no whole HuC image: they lack its header, or the size that it states"
                    .to_owned(),
            ),
            Content::Firmware => {}
            Content::NativeKernel | Content::NativeFragment => {
                code::review("the kernel", Some(&old.bytes), &new.bytes, None, review);
            }
            Content::Data => {}
        }
    }
}

/// Checks an array and its interfaces, as code with this role on this GPU, if those are known.
pub(crate) fn check_raw(entry: &Entry, known: Option<(&Specs, Role)>) -> Result<Vec<Finding>> {
    let raw: raw::Raw = entry.parse()?;
    let mut findings = Findings::default();
    let interfaces = entry.interfaces().unwrap_or_else(|error| {
        findings.report(UNREAD, "", error);
        Vec::new()
    });
    if !interfaces.is_empty() {
        raw::check_interfaces(&interfaces, &raw.bytes, &mut findings);
    }
    let of_code = match known {
        Some((gpu, Role::Fragment)) if interfaces.is_empty() => {
            native::Checker::new(gpu, Role::Fragment).check(&raw.bytes)
        }
        None if interfaces.is_empty() => raw.check(),
        _ => raw.check_as_kernel(&interfaces, known.map(|(gpu, _)| gpu)),
    };
    Ok([findings.finish(), of_code].concat())
}

/// The interfaces of `entry`, or a warning that says why they cannot be read.
fn interfaces(entry: &Entry, warnings: &mut Vec<String>) -> Vec<Interface> {
    entry.interfaces().unwrap_or_else(|error| {
        warnings.push(format!("the kernel's interface is not read: {error}"));
        Vec::new()
    })
}
