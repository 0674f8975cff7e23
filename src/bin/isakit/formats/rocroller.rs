//! rocRoller's architecture tables.

use std::io::Write;

use anyhow::Result;
use isakit::rocroller::Table;
use serde_json::{Value, json};

use super::{Document, Entry, Format, Input};
use crate::ui::counted;
use crate::{io, table};

pub struct Rocroller;

impl Format for Rocroller {
    fn name(&self) -> &'static str {
        "rocroller-arch"
    }

    fn recognises(&self, input: &Input) -> bool {
        Table::recognises(input.head())
    }

    fn open(&self, input: &Input) -> Result<Vec<Entry>> {
        Ok(vec![Entry::whole(input, Table::parse(input.bytes()?))])
    }

    fn build(&self, json: &[u8]) -> Result<Box<dyn Document>> {
        Ok(Box::new(Table::from_json(json)?))
    }
}

impl Document for Table {
    fn headline(&self) -> String {
        format!("rocRoller architecture table, {}", counted(self.architectures.len(), "target"))
    }

    fn describe(&self, out: &mut dyn Write) -> Result<()> {
        let rows = self.architectures.iter().map(|architecture| {
            [
                architecture.target.to_string(),
                architecture.capabilities.len().to_string(),
                architecture.instructions.len().to_string(),
            ]
        });
        Ok(table::Table::new(["target", ">capabilities", ">instructions"], rows)
            .write(out, "  ")?)
    }

    fn summary(&self) -> Result<Value> {
        let architectures = self.architectures.iter().map(|architecture| {
            json!({
                "target": io::json_text(&architecture.target),
                "capability_count": architecture.capabilities.len(),
                "instruction_count": architecture.instructions.len(),
            })
        });
        Ok(json!({
            "format": Rocroller.name(),
            "architectures": Value::from_iter(architectures),
        }))
    }

    super::forward_to_library!();

    fn extension(&self) -> &'static str {
        "msgpack"
    }
}
