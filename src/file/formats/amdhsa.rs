//! AMDHSA code objects, and their metadata as text or MessagePack.

use std::fmt::{self, Display, Formatter};

use serde_json::{Value, json};

use super::{Context, Handler, Identity, Start, Summary};
use crate::amdhsa::{Argument, Carrier, CodeObject, Kernel, Object};
use crate::container::View;
use crate::file::{Description, Document, Entry, Part};
use crate::text::{Table, counted, json_text, without_bom};
use crate::{Blob, Result, printable};

/// The start of a 64-bit, little-endian ELF file for the HSA runtime.
const SIGNATURE: &[u8] = b"\x7fELF\x02\x01\x01\x40";
/// How much of each end of a text is searched for the marks of this format.
const SNIFFED: usize = 16 << 10;

pub(super) struct Amdhsa;

impl Handler for Amdhsa {
    fn name(&self) -> &'static str {
        "amdhsa"
    }

    fn title(&self) -> &'static str {
        "AMDHSA"
    }

    fn signature(&self) -> Option<&'static [u8]> {
        Some(SIGNATURE)
    }

    fn recognises(&self, view: View<'_>) -> bool {
        let head = view.head(SNIFFED);
        // Assembly has its metadata last.
        let tail = || view.after(view.size() - SNIFFED).head(SNIFFED);
        let is_long_text = view.size() > SNIFFED && memchr::memchr(0, &head).is_none();
        Object::recognises(&head) || is_long_text && Object::recognises(&tail())
    }

    fn measure(&self, view: View<'_>, start: Start) -> Option<Result<usize>> {
        if CodeObject::recognises(&view.head(64)) {
            return Some(super::elf::size(view));
        }
        let view = (start == Start::Known).then(|| without_padding(view))?;
        self.recognises(view).then(|| Ok(view.size()))
    }

    fn parse(&self, bytes: Blob, context: &Context<'_>) -> Result<Document> {
        Object::parse_within(bytes, &mut context.values.borrow_mut()).map(Document::Amdhsa)
    }

    fn open(&self, view: View<'_>, context: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        let object: Object = self.parse(view.read()?, context)?.try_into()?;
        let is_text = object.carrier().is_text();
        Ok((Summary { is_text, ..Summary::new(headline(&object)) }, Some(object.into())))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let object: Object = entry.parse()?;
        Ok(Description::new(fmt::from_fn(|out| {
            writeln!(out, "{}", headline(&object))?;
            object.kernels().try_for_each(|kernel| describe(kernel, out))
        })))
    }

    fn keys(&self, entry: &Entry, _: &mut Vec<String>) -> Result<Value> {
        let object: Object = entry.parse()?;
        let mut keys = json!({
            "carrier": object.carrier().name(),
            "code_object_version": object.code_object().map(CodeObject::version),
            "target": target(&object),
        });
        // Inside `json!`, the list would be copied.
        keys["kernels"] = object.kernels().map(kernel_summary).collect();
        Ok(keys)
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        visit(entry.as_part(match entry.parse::<Object>()?.carrier() {
            Carrier::CodeObject => "hsaco",
            Carrier::Assembly => "s",
            Carrier::Yaml => "yaml",
            Carrier::MessagePack => "msgpack",
        })?)
    }

    fn identity(&self, entry: &Entry) -> Option<Identity> {
        let object: Object = entry.parse().ok()?;
        let names = object.kernels().map(|kernel| format!("kernel {}", printable(kernel.name())));
        Some(Identity { names: names.collect(), variant: target(&object)?.to_owned() })
    }
}

/// Text without the zeros that fill up its array. In MessagePack and UTF-16, zeros are data.
fn without_padding(view: View<'_>) -> View<'_> {
    if !without_bom(&view.head(4)).first().is_some_and(u8::is_ascii) {
        return view;
    }
    let tail = view.after(view.size().saturating_sub(SNIFFED)).head(SNIFFED);
    view.slice(0..view.size() - tail.iter().rev().take_while(|&&byte| byte == 0).count())
}

fn headline(object: &Object) -> String {
    let version = object.code_object().map(|code| format!(" v{}", code.version()));
    let target = target(object).map(|target| format!(" for {}", printable(target)));
    let [version, target] = [version, target].map(Option::unwrap_or_default);
    let kernels = counted(object.kernels().count(), "kernel");
    format!("AMDHSA {}{version}{target}, {kernels}", object.carrier())
}

fn target(object: &Object) -> Option<&str> {
    object.metadata().iter().find_map(|metadata| metadata.target())
}

fn number(value: Option<u64>) -> String {
    value.map_or_else(|| "?".to_owned(), |value| value.to_string())
}

fn describe(kernel: Kernel<'_>, out: &mut Formatter<'_>) -> fmt::Result {
    writeln!(out, "\nkernel {}", printable(kernel.name()))?;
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
    Table::new([">offset", ">size", "kind", "name", "type"], rows).indented().fmt(out)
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
