//! What `info` says of a vISA object.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use serde_json::{Map, Value, json};

use crate::text::{Table, abridged, counted, json_text, listed};
use crate::visa::{AttributeValue, Body, Input, InputKind, Kernel, Object, Table as Symbols};

/// How much of an attribute's name the text shows.
const LONGEST_NAME: usize = 64;

pub(super) fn describe(object: &Object, size: usize) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "{}", headline(object, size))?;
        describe_parts(f, object)
    })
}

fn headline(object: &Object, size: usize) -> String {
    let always = [(size, "byte"), (object.kernels.len(), "kernel")];
    let rare =
        [(object.functions.len(), "function"), (object.globals.len(), "file-scope variable")];
    let counts = always.into_iter().chain(rare.into_iter().filter(|&(count, _)| count > 0));
    format!("vISA {}, {}", object.version, listed(counts.map(|(count, noun)| counted(count, noun))))
}

fn describe_parts(out: &mut Formatter<'_>, object: &Object) -> fmt::Result {
    for kernel in &object.kernels {
        writeln!(out, "\nkernel {}", kernel.name)?;
        describe_body(out, &kernel.body)?;
        let binaries = kernel
            .gen_binaries
            .iter()
            .map(|binary| format!("{}, {}", binary.platform, counted(binary.bytes.len(), "byte")));
        property(out, "GEN code", binaries)?;
        let rows = kernel.inputs.iter().enumerate().map(|(index, input)| {
            [
                index.to_string(),
                input_name(kernel, input).unwrap_or_else(|| format!("(id {})", input.id)),
                input_type(kernel, input) + &input_role(input),
                input.offset.to_string(),
                input.size.to_string(),
            ]
        });
        Table::new([">#", "argument", "type", ">offset", ">size"], rows).indented().fmt(out)?;
    }
    for function in &object.functions {
        writeln!(out, "\nfunction {}", function.name)?;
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
    Table::new(["file-scope variable", "type"], globals).fmt(out)
}

fn describe_body(out: &mut Formatter<'_>, body: &Body) -> fmt::Result {
    let code = if body.code.is_empty() {
        "none (stripped)".to_owned()
    } else {
        counted(body.code.len(), "byte").to_string()
    };
    property(out, "vISA code", [code].into_iter())?;
    let attributes = body.attributes.iter().map(|attribute| {
        // Every attribute may have the same huge name.
        let name = match body.strings.get(attribute.name).filter(|name| name.len() > LONGEST_NAME) {
            Some(name) => abridged(name, LONGEST_NAME).to_string(),
            None => body.strings.display(attribute.name).to_string(),
        };
        match body.attribute_value(attribute) {
            AttributeValue::Flag => name,
            value => format!("{name}={value}"),
        }
    });
    property(out, "attributes", attributes)
}

fn property(
    out: &mut Formatter<'_>,
    name: &str,
    mut values: impl Iterator<Item = String>,
) -> fmt::Result {
    write!(out, "  {name:<11} {}", values.next().as_deref().unwrap_or("none"))?;
    values.try_for_each(|value| write!(out, "; {value}"))?;
    writeln!(out)
}

fn input_name(kernel: &Kernel, input: &Input) -> Option<String> {
    let name = kernel.body.symbol_name(input.table()?, input.id)?;
    // No driver takes this many arguments, and all of them may have the same huge name.
    let is_crowded = kernel.inputs.len() > usize::from(u8::MAX);
    Some(
        match kernel.body.strings.get(name).filter(|name| is_crowded && name.len() > LONGEST_NAME) {
            Some(name) => abridged(name, LONGEST_NAME).to_string(),
            None => kernel.body.strings.display(name).to_string(),
        },
    )
}

fn input_type(kernel: &Kernel, input: &Input) -> String {
    match kernel.body.variable(input.id).filter(|_| input.table() == Some(Symbols::Variables)) {
        Some(variable) if variable.elements == 1 => variable.ty.to_string(),
        Some(variable) => format!("{}[{}]", variable.ty, variable.elements),
        None => input.kind.class().to_string(),
    }
}

fn input_role(input: &Input) -> String {
    match input.kind {
        kind if kind == kind.class() => String::new(),
        InputKind::PSEUDO => " (pseudo)".to_owned(),
        kind => format!(" (implicit: {kind})"),
    }
}

pub(super) fn keys(object: &Object, size: usize) -> Value {
    let kernels = object.kernels.iter().map(|kernel| {
        let inputs = kernel.inputs.iter().map(|input| {
            let name = input_name(kernel, input);
            let ty = input_type(kernel, input);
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
        "version": object.version.to_string(),
        "size": size,
        "kernels": Value::from_iter(kernels),
        "functions": Value::from_iter(functions),
        "variables": Value::from_iter(variables),
    })
}

fn attributes(body: &Body) -> Map<String, Value> {
    let mut names = HashMap::new();
    let mut entries = Map::new();
    for attribute in body.attributes.iter() {
        let value = match body.attribute_value(attribute) {
            AttributeValue::Flag => true.into(),
            AttributeValue::String(value) => json_text(&value).into(),
            value => value.as_integer().map_or_else(|| value.to_string().into(), Value::from),
        };
        let spell = || body.strings.display(attribute.name).to_string();
        entries.insert(names.entry(attribute.name).or_insert_with(spell).clone(), value);
    }
    entries
}
