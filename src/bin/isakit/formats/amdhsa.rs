//! AMDHSA code objects, bundles of them, and their metadata as text.

use std::io::{Read, Seek, SeekFrom, Write};

use anyhow::Result;
use isakit::amdhsa::{Argument, Carrier, CodeObject, Fatbin, Kernel, Object};
use isakit::printable;
use serde_json::{Value, json};

use super::{Document, Entry, Format, Input};
use crate::io::json_text;
use crate::table::Table;
use crate::ui::{HEADING, counted, styled};

pub struct Amdhsa;

impl Format for Amdhsa {
    fn name(&self) -> &'static str {
        "amdhsa"
    }

    fn recognises(&self, input: &Input) -> bool {
        // Assembly has its metadata last.
        let is_long_text = input.size() > input.head().len() && !input.head().contains(&0);
        Object::recognises(input.head())
            || is_fatbin(input)
            || is_long_text && tail(input).is_ok_and(|tail| Object::recognises(&tail))
    }

    fn open(&self, input: &Input) -> Result<Vec<Entry>> {
        if !is_fatbin(input) {
            let object = Object::parse(input.bytes()?);
            let is_text = !input.head().contains(&0) && input.head().first() < Some(&0x80)
                || input.head().starts_with("\u{feff}".as_bytes());
            let mut entry = Entry::whole(input, object);
            entry.line = is_text.then_some(1);
            return Ok(vec![entry]);
        }
        let fatbin = match Fatbin::parse(input.bytes()?) {
            Ok(fatbin) => fatbin,
            Err(error) => return Ok(vec![Entry::whole(input, Err::<Object, _>(error))]),
        };
        let entries = fatbin.objects().map(|(found, object)| {
            let mut entry = Entry::embedded(found.file_offset(), found.bytes.clone(), object);
            entry.name = Some(found.id.clone());
            entry
        });
        Ok(entries.collect())
    }

    fn build(&self, json: &[u8]) -> Result<Box<dyn Document>> {
        Ok(Box::new(Object::from_json(json)?))
    }
}

fn is_fatbin(input: &Input) -> bool {
    input.reader().is_ok_and(|reader| Fatbin::recognises(input.head(), reader))
}

/// As many bytes from the end of the file as its head has.
fn tail(input: &Input) -> Result<Vec<u8>> {
    let (mut reader, mut tail) = (input.reader()?, vec![0; input.head().len()]);
    reader.seek(SeekFrom::End(-(tail.len() as i64)))?;
    reader.read_exact(&mut tail)?;
    Ok(tail)
}

impl Document for Object {
    fn headline(&self) -> String {
        let version = self.code_object().map(|code| format!(" v{}", code.version()));
        let target = target(self).map(|target| format!(" for {}", printable(target)));
        let [version, target] = [version, target].map(Option::unwrap_or_default);
        let kernels = counted(self.kernels().count(), "kernel");
        format!("AMDHSA {}{version}{target}, {kernels}", self.carrier())
    }

    fn describe(&self, out: &mut dyn Write) -> Result<()> {
        self.kernels().try_for_each(|kernel| describe(kernel, out))
    }

    fn summary(&self) -> Result<Value> {
        let mut summary = json!({
            "format": "amdhsa",
            "carrier": self.carrier().name(),
            "code_object_version": self.code_object().map(CodeObject::version),
            "target": target(self),
        });
        // Inside `json!`, the list would be copied.
        summary["kernels"] = self.kernels().map(kernel_summary).collect();
        Ok(summary)
    }

    super::forward_to_library!();

    fn extension(&self) -> &'static str {
        match self.carrier() {
            Carrier::CodeObject => "hsaco",
            Carrier::Assembly => "s",
            Carrier::Yaml => "yaml",
            _ => "msgpack",
        }
    }
}

fn target(object: &Object) -> Option<&str> {
    object.metadata().iter().find_map(|metadata| metadata.target())
}

fn number(value: Option<u64>) -> String {
    value.map_or_else(|| "?".to_owned(), |value| value.to_string())
}

fn describe(kernel: Kernel<'_>, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "\nkernel {}", styled(HEADING, printable(kernel.name())))?;
    let agprs = kernel.agpr_count().filter(|&count| count > 0);
    writeln!(
        out,
        "  {} SGPRs, {} VGPRs{}, wavefronts of {}, workgroups of up to {}",
        number(kernel.sgpr_count()),
        number(kernel.vgpr_count()),
        agprs.map(|count| format!(", {count} AGPRs")).unwrap_or_default(),
        number(kernel.wavefront_size()),
        number(kernel.max_flat_workgroup_size()),
    )?;
    writeln!(
        out,
        "  bytes: {} of arguments, {} of LDS, {} of scratch",
        number(kernel.kernarg_segment_size()),
        number(kernel.group_segment_fixed_size()),
        number(kernel.private_segment_fixed_size()),
    )?;
    let text = |text: Option<&[u8]>| printable(text.unwrap_or_default()).to_string();
    let rows = kernel.arguments().map(|argument| {
        [
            number(argument.offset()),
            number(argument.size()),
            text(argument.value_kind().map(str::as_bytes)),
            text(argument.name()),
            text(type_of(argument)),
        ]
    });
    Ok(Table::new([">offset", ">size", "kind", "name", "type"], rows).write(out, "  ")?)
}

fn type_of(argument: Argument<'_>) -> Option<&[u8]> {
    argument.type_name().or(argument.data_type().map(str::as_bytes))
}

fn kernel_summary(kernel: Kernel<'_>) -> Value {
    let arguments = kernel.arguments().map(|argument| {
        json!({
            "name": argument.name().map(json_text),
            "offset": argument.offset(),
            "size": argument.size(),
            "value_kind": argument.value_kind(),
            "type": type_of(argument).map(json_text),
        })
    });
    let mut summary = json!({
        "name": json_text(kernel.name()),
        "symbol": kernel.symbol().map(json_text),
        "kernarg_segment_size": kernel.kernarg_segment_size(),
        "group_segment_fixed_size": kernel.group_segment_fixed_size(),
        "private_segment_fixed_size": kernel.private_segment_fixed_size(),
        "sgpr_count": kernel.sgpr_count(),
        "vgpr_count": kernel.vgpr_count(),
        "agpr_count": kernel.agpr_count(),
        "wavefront_size": kernel.wavefront_size(),
        "max_flat_workgroup_size": kernel.max_flat_workgroup_size(),
    });
    summary["args"] = arguments.collect();
    summary
}
