//! rocRoller's architecture tables.

use serde_json::{Value, json};

use super::{Context, Handler, Summary};
use crate::container::View;
use crate::file::{Description, Document, Entry, Part};
use crate::rocroller::{Numbering, Table};
use crate::text::{self, counted, json_text};
use crate::{Blob, Change, Result};

pub(super) struct Rocroller;

impl Handler for Rocroller {
    fn name(&self) -> &'static str {
        "rocroller-arch"
    }

    fn recognises(&self, view: View<'_>) -> bool {
        Table::recognises(&view.head(4096))
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Table::parse(bytes).map(Document::Rocroller)
    }

    fn open(&self, view: View<'_>, _: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        let table = Table::parse(view.read()?)?;
        Ok((Summary::new(headline(&table)), Some(table.into())))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let table: Table = entry.parse()?;
        let rows = table.architectures.iter().map(|architecture| {
            [
                architecture.target.to_string(),
                architecture.capabilities.len().to_string(),
                architecture.instructions.len().to_string(),
            ]
        });
        let rows = text::Table::new(["target", ">capabilities", ">instructions"], rows).indented();
        Ok(Description::new(format_args!("{}\n{rows}", headline(&table))))
    }

    fn keys(&self, entry: &Entry, _: &mut Vec<String>) -> Result<Value> {
        let table: Table = entry.parse()?;
        let architectures = table.architectures.iter().map(|architecture| {
            json!({
                "target": json_text(&architecture.target),
                "capability_count": architecture.capabilities.len(),
                "instruction_count": architecture.instructions.len(),
            })
        });
        Ok(json!({"architectures": Value::from_iter(architectures)}))
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        let table: Table = entry.parse()?;
        visit(entry.as_part(if table.is_yaml() { "yaml" } else { "msgpack" })?)
    }

    fn outline(&self, entry: &Entry) -> Result<String> {
        let (table, numbering) = with_names(entry)?;
        Ok(table.outline_with(numbering).to_string())
    }

    fn diff(&self, old: &Entry, new: &Entry) -> Result<Vec<Change>> {
        let (old, before) = with_names(old)?;
        let (new, after) = with_names(new)?;
        Ok(old.diff_with(&new, before, after))
    }
}

fn with_names(entry: &Entry) -> Result<(Table, Numbering)> {
    let table: Table = entry.parse()?;
    let numbering = match &entry.origin().options.names {
        Some(header) => table.numbering_from(header)?,
        None => table.numbering(),
    };
    Ok((table, numbering))
}

fn headline(table: &Table) -> String {
    format!("rocRoller architecture table, {}", counted(table.architectures.len(), "target"))
}
