//! PyPTO ChipCallable buffers.

use std::io::Write;

use anyhow::Result;
use isakit::callable::{Callable, Child, Direction, Layout};
use serde_json::{Value, json};

use super::{Document, Entry, Format, Input, Part};
use crate::io;
use crate::table::Table;
use crate::ui::counted;

/// The format, or a name for it that forces one header layout.
pub struct ChipCallable {
    name: &'static str,
    forced: Option<Layout>,
}

pub const ANY: ChipCallable = ChipCallable { name: "chipcallable", forced: None };
pub const SLOTS_128: ChipCallable =
    ChipCallable { name: "chipcallable-128", forced: Some(Layout::Slots128) };
pub const SLOTS_256: ChipCallable =
    ChipCallable { name: "chipcallable-256", forced: Some(Layout::Slots256) };

impl Format for ChipCallable {
    fn name(&self) -> &'static str {
        self.name
    }

    fn json_name(&self) -> &'static str {
        ANY.name
    }

    fn recognises(&self, input: &Input) -> bool {
        self.forced.is_none() && Callable::recognises(input.head(), input.size())
    }

    fn open(&self, input: &Input) -> Result<Vec<Entry>> {
        let parsed = match self.forced {
            Some(layout) => Callable::parse_as(input.bytes()?, layout),
            None => Callable::parse(input.bytes()?),
        };
        Ok(vec![Entry::whole(input, parsed)])
    }

    fn build(&self, json: &[u8]) -> Result<Box<dyn Document>> {
        let callable = Callable::from_json(json)?;
        let stated = callable.layout();
        anyhow::ensure!(
            self.forced.is_none_or(|forced| forced == stated),
            "signature_slots is {stated}, which {} contradicts",
            self.name
        );
        Ok(Box::new(callable))
    }
}

impl Document for Callable {
    fn headline(&self) -> String {
        let children = match self.children.len() {
            1 => "1 child".into(),
            count => format!("{count} children"),
        };
        format!("ChipCallable {}, {children}", self.func_name)
    }

    fn describe(&self, out: &mut dyn Write) -> Result<()> {
        let facts = [
            ("signature", names(&self.signature).join(" ")),
            ("config_name", self.config_name.to_string()),
            ("binary", counted(self.binary.len(), "byte")),
            ("signature_slots", self.layout().to_string()),
            ("header_size", self.header_size().to_string()),
            ("total_size", self.total_size().to_string()),
            ("content_hash", hash(self.content_hash()?)),
            ("aicore_image_hash", hash(self.aicore_image_hash())),
        ];
        for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
            writeln!(out, "  {name:<17}  {value}")?;
        }
        let rows = self.children.iter().zip(self.child_offsets()).map(|(child, offset)| {
            [
                child.func_id.to_string(),
                offset.to_string(),
                child.binary.len().to_string(),
                format!("{:#x}", child.resolved_addr),
                names(&child.signature).join(" "),
            ]
        });
        let headings = [">func_id", ">offset", ">size", ">resolved_addr", "signature"];
        Ok(Table::new(headings, rows).write(out, "  ")?)
    }

    fn summary(&self) -> Result<Value> {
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
            "format": ANY.name,
            "signature_slots": self.layout().signature_slots(),
            "header_size": self.header_size(),
            "total_size": self.total_size(),
            "content_hash": hash(self.content_hash()?),
            "aicore_image_hash": hash(self.aicore_image_hash()),
            "func_name": io::json_text(&self.func_name),
            "config_name": io::json_text(&self.config_name),
            "signature": names(&self.signature),
            "binary_size": self.binary.len(),
            "children": self.children.iter().zip(self.child_offsets()).map(child).collect::<Value>(),
        }))
    }

    super::forward_to_library!();

    fn parts(&self, each: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        let name = Some("orchestration".into());
        each(Part { name, extension: "so", bytes: self.binary.clone() })?;
        self.children.iter().try_for_each(|child| {
            let name = Some(format!("child_{}", child.func_id).into());
            each(Part { name, extension: "bin", bytes: child.binary.clone() })
        })
    }
}

fn names(signature: &[Direction]) -> Vec<String> {
    signature.iter().map(Direction::to_string).collect()
}

fn hash(value: u64) -> String {
    format!("{value:#018x}")
}
