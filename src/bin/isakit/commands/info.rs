use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use isakit::visa::{AttributeValue, Body, Input, InputKind, Kernel, Object, Table as Symbols};
use serde_json::{Map, Value, json};

use crate::io::json_text;
use crate::source::{HostFile, ObjectChoice};
use crate::table::Table;
use crate::ui::{self, HEADING, NAME, counted, styled};
use crate::{Status, bars, io};

/// Show kernels, arguments, attributes and GEN binaries at a glance
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit info kernels.isa
  isakit info kernels.isa --layout
  isakit info *.isa --json | jq -r '.kernels[].name'")]
pub struct Args {
    /// vISA objects, or C sources and libraries that hold them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    choice: ObjectChoice,

    /// Show where the bytes go, by kernel and section
    #[arg(long)]
    layout: bool,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (mut status, mut is_first) = (Status::Done, true);
        for path in &self.files {
            match self.show(path, &mut is_first) {
                Err(error) if !io::is_closed_pipe(&error) => status = ui::fail(&error),
                shown => shown?,
            }
        }
        Ok(status)
    }

    fn show(&self, path: &Path, is_first: &mut bool) -> Result<()> {
        let file = HostFile::read(path)?;
        for embedded in file.sound(&self.choice)? {
            let (object, label, size) =
                (file.parse(embedded)?, file.label_of(embedded), embedded.bytes().len());
            if !object.version.is_known() {
                ui::warn(format_args!("{label}: vISA {} is not a known version", object.version));
            }
            let layout = self.layout.then(|| object.footprint()).transpose()?;
            io::print(|out| {
                if self.json {
                    let mut keys = summary(&object, size);
                    if let Some(parts) = &layout {
                        keys["layout"] = bars::to_json(&object, parts);
                    }
                    return Ok(io::json_line(out, &file.json_line(Some(embedded), keys))?);
                }
                let gap = if std::mem::take(is_first) { "" } else { "\n" };
                write!(out, "{gap}{}: ", styled(HEADING, &label))?;
                headline(out, &object, size)?;
                match &layout {
                    Some(parts) => Ok(bars::draw(out, &object, parts)?),
                    None => Ok(describe(out, &object)?),
                }
            })?;
        }
        Ok(())
    }
}

fn headline(out: &mut dyn Write, object: &Object, size: usize) -> std::io::Result<()> {
    write!(
        out,
        "vISA {}, {}, {}",
        object.version,
        counted(size, "byte"),
        counted(object.kernels.len(), "kernel")
    )?;
    for (count, noun) in
        [(object.functions.len(), "function"), (object.globals.len(), "file-scope variable")]
    {
        if count > 0 {
            write!(out, ", {}", counted(count, noun))?;
        }
    }
    writeln!(out)
}

fn describe(out: &mut dyn Write, object: &Object) -> std::io::Result<()> {
    for kernel in &object.kernels {
        writeln!(out, "\nkernel {}", styled(NAME, &kernel.name))?;
        describe_body(out, &kernel.body)?;
        let binaries = kernel
            .gen_binaries
            .iter()
            .map(|binary| format!("{}, {}", binary.platform, counted(binary.bytes.len(), "byte")));
        property(out, "GEN code", binaries)?;
        let rows = kernel.inputs.iter().enumerate().map(|(index, input)| {
            [
                index.to_string(),
                input_name(kernel, input),
                input_type(kernel, input),
                input.offset.to_string(),
                input.size.to_string(),
            ]
        });
        Table::new([">#", "argument", "type", ">offset", ">size"], rows).write(out, "  ")?;
    }
    for function in &object.functions {
        writeln!(out, "\nfunction {}", styled(NAME, &function.name))?;
        match &function.body {
            Some(body) => describe_body(out, body)?,
            None => writeln!(out, "  defined elsewhere")?,
        }
    }
    if !object.globals.is_empty() {
        writeln!(out)?;
    }
    let globals = object
        .globals
        .iter()
        .map(|global| [global.name.to_string(), format!("{}[{}]", global.ty, global.elements)]);
    Table::new(["file-scope variable", "type"], globals).write(out, "")
}

fn describe_body(out: &mut dyn Write, body: &Body) -> std::io::Result<()> {
    let code = if body.code.is_empty() {
        "none (stripped)".to_owned()
    } else {
        counted(body.code.len(), "byte")
    };
    property(out, "vISA code", [code].into_iter())?;
    let attributes =
        body.attributes.iter().map(|attribute| match body.attribute_value(attribute) {
            AttributeValue::Flag => body.strings.display(attribute.name).to_string(),
            value => format!("{}={value}", body.strings.display(attribute.name)),
        });
    property(out, "attributes", attributes)
}

fn property(
    out: &mut dyn Write,
    name: &str,
    values: impl Iterator<Item = String>,
) -> std::io::Result<()> {
    let values: Vec<String> = values.collect();
    writeln!(
        out,
        "  {name:<11} {}",
        if values.is_empty() { "none".to_owned() } else { values.join("; ") }
    )
}

fn input_name(kernel: &Kernel, input: &Input) -> String {
    let name = input.table().and_then(|table| kernel.body.symbol_name(table, input.id));
    name.map_or_else(
        || format!("(id {})", input.id),
        |name| kernel.body.strings.display(name).to_string(),
    )
}

fn input_type(kernel: &Kernel, input: &Input) -> String {
    let variable =
        kernel.body.variable(input.id).filter(|_| input.table() == Some(Symbols::Variables));
    let ty = match variable {
        Some(variable) if variable.elements == 1 => variable.ty.to_string(),
        Some(variable) => format!("{}[{}]", variable.ty, variable.elements),
        None => input.kind.class().to_string(),
    };
    match input.kind {
        kind if kind == kind.class() => ty,
        InputKind::PSEUDO => format!("{ty} (pseudo)"),
        kind => format!("{ty} (implicit: {kind})"),
    }
}

fn summary(object: &Object, size: usize) -> Value {
    let kernels = object.kernels.iter().map(|kernel| {
        let inputs = kernel.inputs.iter().map(|input| {
            let (name, ty) = (input_name(kernel, input), input_type(kernel, input));
            json!({"name": name, "type": ty, "kind": input.kind.0, "offset": input.offset, "size": input.size})
        });
        let binaries = kernel.gen_binaries.iter().map(|binary| {
            json!({"platform": binary.platform.to_string(), "platform_id": binary.platform.0, "size": binary.bytes.len()})
        });
        json!({
            "name": json_text(&kernel.name),
            "code_size": kernel.body.code.len(),
            "inputs": Value::from_iter(inputs),
            "attributes": attributes(&kernel.body),
            "gen": Value::from_iter(binaries),
        })
    });
    let functions = object.functions.iter().map(|function| {
        json!({"name": json_text(&function.name), "code_size": function.body.as_ref().map_or(0, |body| body.code.len())})
    });
    let variables = object.globals.iter().map(|global| {
        json!({"name": json_text(&global.name), "type": global.ty.to_string(), "elements": global.elements})
    });
    json!({
        "format": "visa",
        "version": object.version.to_string(),
        "size": size,
        "kernels": Value::from_iter(kernels),
        "functions": Value::from_iter(functions),
        "variables": Value::from_iter(variables),
    })
}

fn attributes(body: &Body) -> Map<String, Value> {
    let entries = body.attributes.iter().map(|attribute| {
        let value = match body.attribute_value(attribute) {
            AttributeValue::Flag => true.into(),
            AttributeValue::String(value) => json_text(&value).into(),
            value => value.as_integer().map_or_else(|| value.to_string().into(), Value::from),
        };
        (body.strings.display(attribute.name).to_string(), value)
    });
    entries.collect()
}
