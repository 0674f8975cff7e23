//! The media driver's kernel packs.

mod copy;
mod members;
pub(super) mod neighbours;
pub(super) mod review;
pub(super) mod search;

use std::fmt::Write;

pub use members::{ChangedCode, Members};
use serde_json::{Value, json};

use super::{Context, Handler, Start, Summary};
use crate::container::View;
use crate::file::gate::Review;
use crate::file::{Description, Document, Entry, Part};
use crate::pack::{MemberKind, Names, Pack};
use crate::text::{Table, json_text};
use crate::{Blob, Change, Finding, Name, Result};

pub(super) struct KernelPack;

impl Handler for KernelPack {
    fn name(&self) -> &'static str {
        "kernel-pack"
    }

    fn recognises(&self, view: View<'_>) -> bool {
        search::pack_size(view).is_some()
    }

    fn smallest(&self) -> usize {
        search::SMALLEST_PACK
    }

    fn measure(&self, view: View<'_>, _: Start) -> Option<Result<usize>> {
        search::pack_size(view).map(Ok)
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Pack::parse(bytes).map(Document::KernelPack)
    }

    fn open(&self, view: View<'_>, _: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        let pack = Pack::parse(view.read()?)?;
        Ok((Summary::new(pack.headline()), Some(pack.into())))
    }

    fn summarise(&self, view: View<'_>, context: &Context<'_>) -> Result<Summary> {
        match search::headline(view) {
            Some(headline) => Ok(Summary::new(headline)),
            None => Ok(self.open(view, context)?.0),
        }
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let mut warnings = Vec::new();
        let pack = named(entry, &mut warnings)?;
        let names = pack.names();
        let mut links = String::new();
        let rows = pack.filled().map(|(slot, member)| {
            let content = pack.content(slot);
            if let MemberKind::Link(_) = content {
                let _ = writeln!(links, "link file in slot {slot}");
                content.lines(&names).iter().for_each(|line| links.extend(["  ", line, "\n"]));
            }
            let name = names.get(slot).map(Name::to_string).unwrap_or_default();
            [slot.to_string(), member.len().to_string(), name, content.to_string()]
        });
        let rows = Table::new([">slot", ">size", "name", "content"], rows).indented();
        Ok(Description { text: format!("{}\n{rows}{links}", pack.headline()), warnings })
    }

    fn keys(&self, entry: &Entry, warnings: &mut Vec<String>) -> Result<Value> {
        let pack = named(entry, warnings)?;
        let names = pack.names();
        let members = pack.filled().map(|(slot, member)| {
            let name = names.get(slot).map(|name| json_text(name));
            let mut keys = json!({"slot": slot, "name": name, "size": member.len()});
            if let Some((key, value)) = content_keys(&pack.content(slot)) {
                keys[key] = value;
            }
            keys
        });
        let members = Value::from_iter(members);
        Ok(json!({"size": pack.size(), "slot_count": pack.members().len(), "members": members}))
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        visit(entry.as_part("bin")?)
    }

    fn check(&self, entry: &Entry) -> Result<Vec<Finding>> {
        let (pack, header) = with_header(entry)?;
        Ok(check_in_place_of(entry, &pack, header.as_ref()))
    }

    fn check_replacement(&self, old: &Entry, new: &Document) -> Vec<Finding> {
        let Document::KernelPack(pack) = new else { return new.check() };
        let mut pack = pack.clone();
        match name(old, &mut pack) {
            Ok(header) => check_in_place_of(old, &pack, header.as_ref()),
            Err(error) => vec![error.into()],
        }
    }

    fn review(&self, old: Option<&Entry>, new: &Document, review: &mut Review) {
        review::pack(old, new, review);
    }

    fn outline(&self, entry: &Entry) -> Result<String> {
        Ok(with_header(entry)?.0.outline().to_string())
    }

    fn diff(&self, old: &Entry, new: &Entry) -> Result<Vec<Change>> {
        Ok(with_header(old)?.0.diff(&with_header(new)?.0))
    }
}

/// Checks `pack` together with the other pack of `entry`'s pair, if there is one.
fn check_in_place_of(entry: &Entry, pack: &Pack, header: Option<&Names>) -> Vec<Finding> {
    let partner = if pack.is_patch_pack() {
        neighbours::code_pack(entry)
    } else {
        neighbours::patch_pack(entry)
    };
    pack.check_with(header, partner.as_ref())
}

/// The pack, with its names if it has any.
pub(crate) fn named_pack(entry: &Entry) -> Result<Pack> {
    Ok(with_header(entry)?.0)
}

/// The pack and the header that the driver reads it with. The pack has its names if they fit.
fn with_header(entry: &Entry) -> Result<(Pack, Option<Names>)> {
    let mut pack: Pack = entry.parse()?;
    let header = name(entry, &mut pack)?;
    Ok((pack, header))
}

/// Finds the header for `pack` where `entry` is, and gives the pack its names if they fit.
fn name(entry: &Entry, pack: &mut Pack) -> Result<Option<Names>> {
    let header = neighbours::header(entry, pack.members().len())?;
    if let Some(names) = header.as_ref().filter(|names| names.fit(pack.members().len())) {
        pack.set_names(names.clone())?;
    }
    Ok(header)
}

/// The pack with its names, or with a warning that says why it has none.
fn named(entry: &Entry, warnings: &mut Vec<String>) -> Result<Pack> {
    let (mut pack, header) = with_header(entry)?;
    // Among several packs, a header that does not fit is probably meant for another one.
    let given = entry.origin().options.names.as_ref().filter(|_| entry.siblings().nth(1).is_none());
    let header = header.or_else(|| Names::parse(given?).ok());
    if let Some(Err(error)) = header.map(|names| pack.set_names(names)) {
        warnings.push(format!("the header's names are not used: {error}"));
    }
    Ok(pack)
}

fn content_keys(content: &MemberKind) -> Option<(&'static str, Value)> {
    Some(match content {
        MemberKind::Table(table) => ("kernels", super::kernel_table::kernel_keys(table)),
        MemberKind::Link(link) => {
            let records = link.records.iter().map(|record| {
                json!({
                    "slot": record.slot,
                    "label": record.label,
                    "position": record.position(),
                    "export": record.is_export(),
                    "inline": record.is_inline(),
                })
            });
            ("links", records.collect())
        }
        MemberKind::Patch(info) => {
            let symbols = info.symbols.iter();
            let symbols =
                symbols.map(|it| json!({"name": json_text(&it.name), "position": it.position}));
            let relocations = info.relocations.iter();
            let relocations =
                relocations.map(|it| json!({"position": it.position, "symbol": it.symbol}));
            let keys = json!({
                "platform": info.platform.0,
                "symbols": Value::from_iter(symbols),
                "relocations": Value::from_iter(relocations),
                "access_count": info.accesses.len(),
                "token_count": info.token_count,
            });
            ("patch", keys)
        }
        MemberKind::Opaque | MemberKind::Damaged(..) => return None,
    })
}
