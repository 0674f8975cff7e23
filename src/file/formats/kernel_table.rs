//! The media driver's kernel tables, where they stand alone.

use serde_json::{Value, json};

use super::kernel_pack::{review, search};
use super::{Context, Handler, Summary};
use crate::container::View;
use crate::file::gate::Review;
use crate::file::{Description, Document, Entry, Part};
use crate::pack::Table;
use crate::{Blob, Result, text};

pub(super) struct KernelTable;

impl Handler for KernelTable {
    fn name(&self) -> &'static str {
        "kernel-table"
    }

    fn recognises(&self, view: View<'_>) -> bool {
        search::is_table(view)
    }

    fn smallest(&self) -> usize {
        64 + 16
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Table::parse(bytes).map(Document::KernelTable)
    }

    fn open(&self, view: View<'_>, _: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        let table = Table::parse(view.read()?)?;
        Ok((Summary::new(table.headline()), Some(table.into())))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let table: Table = entry.parse()?;
        let spans = table.spans().into_iter().enumerate();
        let rows =
            spans.map(|(index, span)| [index, span.start, span.len()].map(|it| it.to_string()));
        let rows = text::Table::new([">kernel", ">offset", ">size"], rows).indented();
        Ok(Description::new(format_args!("{}\n{rows}", table.headline())))
    }

    fn keys(&self, entry: &Entry, _: &mut Vec<String>) -> Result<Value> {
        let table: Table = entry.parse()?;
        let spans = table.spans();
        let filled = spans.iter().enumerate().filter(|(_, span)| !span.is_empty());
        let members =
            filled.map(|(slot, span)| json!({"slot": slot, "name": null, "size": span.len()}));
        let members = Value::from_iter(members);
        Ok(json!({"size": table.size(), "slot_count": spans.len(), "members": members}))
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        visit(entry.as_part("bin")?)
    }

    fn review(&self, old: Option<&Entry>, new: &Document, review: &mut Review) {
        if let Document::KernelTable(new) = new {
            let old = old.and_then(|entry| entry.parse().ok());
            review::table(old.as_ref(), new, "", review);
        }
    }
}

/// The kernels of a table that is a member of a pack.
pub(super) fn kernel_keys(table: &Table) -> Value {
    table.spans().iter().map(|span| json!({"offset": span.start, "size": span.len()})).collect()
}
