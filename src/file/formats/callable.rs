//! PyPTO ChipCallable buffers.

use std::fmt::{self, Formatter};

use serde_json::{Value, json};

use super::{Context, Handler, Summary};
use crate::callable::{self, Child, Direction, Layout};
use crate::container::View;
use crate::file::{Description, Document, Entry, Part};
use crate::text::{Table, counted, json_text};
use crate::{Blob, Result};

/// Enough for the header in any layout.
const SNIFFED: usize = 16 << 10;

pub(super) struct Callable;

impl Handler for Callable {
    fn name(&self) -> &'static str {
        "chipcallable"
    }

    fn title(&self) -> &'static str {
        "ChipCallable"
    }

    fn recognises(&self, view: View<'_>) -> bool {
        callable::Callable::recognises(&view.head(SNIFFED), view.size())
    }

    fn smallest(&self) -> usize {
        Layout::Slots128.header_size()
    }

    fn parse(&self, bytes: Blob, context: &Context<'_>) -> Result<Document> {
        Ok(Document::Callable(match context.options.callable_layout {
            Some(layout) => callable::Callable::parse_as(bytes, layout)?,
            None => callable::Callable::parse(bytes)?,
        }))
    }

    fn open(&self, view: View<'_>, context: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        let callable = self.parse(view.read()?, context)?.try_into()?;
        Ok((Summary::new(headline(&callable)), Some(callable.into())))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let callable: callable::Callable = entry.parse()?;
        let content_hash = callable.content_hash()?;
        Ok(Description::new(fmt::from_fn(|out| describe(out, &callable, content_hash))))
    }

    fn keys(&self, entry: &Entry, _: &mut Vec<String>) -> Result<Value> {
        let callable: callable::Callable = entry.parse()?;
        let child = |(child, offset): (&Child, usize)| {
            json!({
                "func_id": child.func_id,
                "child_offset": offset,
                "signature": names(&child.signature),
                "binary_size": child.binary.len(),
                "resolved_addr": format!("{:#x}", child.resolved_addr),
            })
        };
        Ok(json!({
            "signature_slots": callable.layout().signature_slots(),
            "header_size": callable.header_size(),
            "total_size": callable.total_size(),
            "content_hash": hash(callable.content_hash()?),
            "aicore_image_hash": hash(callable.aicore_image_hash()),
            "func_name": json_text(&callable.func_name),
            "config_name": json_text(&callable.config_name),
            "signature": names(&callable.signature),
            "binary_size": callable.binary.len(),
            "children": callable.children.iter().zip(callable.child_offsets()).map(child).collect::<Value>(),
        }))
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        let callable: callable::Callable = entry.parse()?;
        visit(Part {
            name: Some("orchestration".into()),
            extension: "so",
            bytes: callable.binary,
        })?;
        callable.children.into_iter().try_for_each(|child| {
            let name = Some(format!("child_{}", child.func_id).into());
            visit(Part { name, extension: "bin", bytes: child.binary })
        })
    }
}

fn headline(callable: &callable::Callable) -> String {
    let count = callable.children.len();
    let noun = if count == 1 { "child" } else { "children" };
    format!("ChipCallable {}, {count} {noun}", callable.func_name)
}

fn describe(
    out: &mut Formatter<'_>,
    callable: &callable::Callable,
    content_hash: u64,
) -> fmt::Result {
    writeln!(out, "{}", headline(callable))?;
    let facts = [
        ("signature", names(&callable.signature).join(" ")),
        ("config_name", callable.config_name.to_string()),
        ("binary", counted(callable.binary.len(), "byte").to_string()),
        ("signature_slots", callable.layout().to_string()),
        ("header_size", callable.header_size().to_string()),
        ("total_size", callable.total_size().to_string()),
        ("content_hash", hash(content_hash)),
        ("aicore_image_hash", hash(callable.aicore_image_hash())),
    ];
    for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
        writeln!(out, "  {name:<17}  {value}")?;
    }
    let rows = callable.children.iter().zip(callable.child_offsets()).map(|(child, offset)| {
        [
            child.func_id.to_string(),
            offset.to_string(),
            child.binary.len().to_string(),
            format!("{:#x}", child.resolved_addr),
            names(&child.signature).join(" "),
        ]
    });
    let headings = [">func_id", ">offset", ">size", ">resolved_addr", "signature"];
    write!(out, "{}", Table::new(headings, rows).indented())
}

fn names(signature: &[Direction]) -> Vec<String> {
    signature.iter().map(Direction::to_string).collect()
}

fn hash(value: u64) -> String {
    format!("{value:#018x}")
}
