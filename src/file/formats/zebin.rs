//! Programs from Intel's OpenCL compiler.

use std::collections::HashMap;
use std::fmt::{self, Formatter};

use serde_json::{Value, json};

use super::{Context, Handler, Identity, Start, Summary};
use crate::container::View;
use crate::file::gate::Review;
use crate::file::{Description, Document, Entry, Part};
use crate::text::{Table, counted, json_text, listed};
use crate::zebin::{HEADER_SIZE, Kernel, PayloadArgument, Program, Symbol, shown};
use crate::{Blob, Result};

/// The start of a 64-bit, little-endian ELF file for no system in particular.
const SIGNATURE: &[u8] = b"\x7fELF\x02\x01\x01\x00";

pub(super) struct Zebin;

impl Handler for Zebin {
    fn name(&self) -> &'static str {
        "zebin"
    }

    fn signature(&self) -> Option<&'static [u8]> {
        Some(SIGNATURE)
    }

    fn recognises(&self, view: View<'_>) -> bool {
        Program::recognises(&view.head(HEADER_SIZE))
    }

    fn measure(&self, view: View<'_>, _: Start) -> Option<Result<usize>> {
        self.recognises(view).then(|| super::elf::size(view))
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Program::parse(bytes).map(Document::Zebin)
    }

    fn open(&self, view: View<'_>, _: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        let program = Program::parse(view.read()?)?;
        Ok((Summary::new(headline(&program)), Some(program.into())))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let program: Program = entry.parse()?;
        Ok(Description::new(fmt::from_fn(|out| describe(&program, out))))
    }

    fn keys(&self, entry: &Entry, _: &mut Vec<String>) -> Result<Value> {
        let program: Program = entry.parse()?;
        let mut keys = json!({
            "platform": program.platform().map(|platform| platform.to_string()),
            "product_family": program.product_family(),
            "abi_version": program.abi_version(),
            "ze_info_version": program.version(),
        });
        keys["kernels"] = program.kernels().map(|it| kernel_keys(&program, it)).collect();
        keys["symbols"] = others(&program).map(|it| symbol_keys(&program, it)).collect();
        Ok(keys)
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        visit(entry.as_part("zebin")?)
    }

    /// Whatever holds a zebin hands it to one GPU, as an archive does by the member's name.
    fn review(&self, old: Option<&Entry>, new: &Document, review: &mut Review) {
        let (Some(entry), Document::Zebin(new)) = (old, new) else { return };
        let Ok(old) = entry.parse::<Program>() else { return };
        if !entry.is_bare() && old.platform().is_some() && old.platform() != new.platform() {
            let message = format!(
                "the zebin is for {}, and the one that it replaces for {}",
                new.gpu_name(),
                old.gpu_name()
            );
            review.object(message);
        }
    }

    fn identity(&self, entry: &Entry) -> Option<Identity> {
        let program: Program = entry.parse().ok()?;
        let names = program.kernels().map(|kernel| program.subject(kernel.section));
        Some(Identity { names: names.collect(), variant: program.product_family()?.to_string() })
    }
}

fn headline(program: &Program) -> String {
    let kernels = counted(program.kernels().count(), "kernel");
    format!("zebin {} for {}, {kernels}", shown(program.version()), program.gpu_name())
}

/// The functions and data that the program defines.
fn others(program: &Program) -> impl Iterator<Item = &Symbol> {
    let sections = program.sections().iter().enumerate();
    let holders = sections.filter(|(_, section)| section.is_code() || section.is_data());
    holders.flat_map(|(index, _)| program.symbols_in(index)).filter(|it| it.is_global())
}

fn section_name<'a>(program: &'a Program, symbol: &Symbol) -> &'a [u8] {
    &program.sections()[usize::from(symbol.section)].name
}

fn describe(program: &Program, out: &mut Formatter<'_>) -> fmt::Result {
    writeln!(out, "{}", headline(program))?;
    for kernel in program.kernels() {
        describe_kernel(program, kernel, out)?;
    }
    if others(program).next().is_none() {
        return Ok(());
    }
    let rows = others(program).map(|symbol| {
        let section = shown(section_name(program, symbol)).to_string();
        [
            symbol.value.to_string(),
            symbol.size.to_string(),
            shown(&symbol.name).to_string(),
            section,
        ]
    });
    write!(
        out,
        "\nsymbols\n{}",
        Table::new([">offset", ">size", "name", "section"], rows).indented()
    )
}

fn describe_kernel(program: &Program, kernel: Kernel<'_>, out: &mut Formatter<'_>) -> fmt::Result {
    let info = kernel.info;
    let env = &info.execution_env;
    writeln!(out, "\nkernel {}({})", kernel.name, listed(&info.args_info))?;
    let mut facts = vec![
        format!("SIMD{}", env.simd_size),
        counted(env.grf_count as usize, "register").to_string(),
        format!("{} of code", counted(kernel.code.len(), "byte")),
    ];
    if env.slm_size > 0 {
        facts.push(format!("{} of local memory", counted(env.slm_size as usize, "byte")));
    }
    for buffer in &info.per_thread_memory_buffers {
        let size = counted(buffer.size as usize, "byte");
        let owner = if buffer.is_simt_thread { "work item" } else { "thread" };
        facts.push(format!("{size} of {} memory per {owner}", shown(&buffer.kind)));
    }
    let relocations = program.relocations(kernel.section).count();
    for (count, noun) in [(env.barrier_count as usize, "barrier"), (relocations, "relocation")] {
        if count > 0 {
            facts.push(counted(count, noun).to_string());
        }
    }
    if env.offset_to_skip_per_thread_data_load > 0 {
        facts.push(format!("entry at {}", env.offset_to_skip_per_thread_data_load));
    }
    writeln!(out, "  {}", listed(facts))?;
    let rows = payload(kernel).map(|row| {
        let index = row.argument.arg_index.map(|index| index.to_string());
        [
            row.argument.offset.to_string(),
            row.argument.size.to_string(),
            row.binding.map(|binding| binding.to_string()).unwrap_or_default(),
            row.name.map(|name| shown(name).to_string()).or(index).unwrap_or_default(),
            row.argument.to_string(),
        ]
    });
    write!(
        out,
        "{}",
        Table::new([">offset", ">size", ">binding", "argument", "kind"], rows).indented()
    )
}

/// An entry of the payload, with what other tables say of its argument.
struct Row<'a> {
    argument: &'a PayloadArgument,
    name: Option<&'a str>,
    binding: Option<u32>,
}

fn payload(kernel: Kernel<'_>) -> impl Iterator<Item = Row<'_>> {
    let info = kernel.info;
    let declared = info.declared_arguments();
    let bindings = info.binding_table_indices.iter().map(|it| (Some(it.arg_index), it.bti_value));
    let bindings = HashMap::<_, _>::from_iter(bindings);
    info.payload_arguments.iter().map(move |argument| {
        let binding = bindings.get(&argument.arg_index).filter(|_| argument.addrmode == "stateful");
        let name = argument.arg_index.and_then(|index| Some(declared.get(&index)?.name.as_str()));
        Row { argument, name, binding: binding.copied().or(argument.bti_value) }
    })
}

fn kernel_keys(program: &Program, kernel: Kernel<'_>) -> Value {
    let env = &kernel.info.execution_env;
    let mut keys = json!({
        "name": json_text(kernel.name),
        "code_size": kernel.code.len(),
        "entry": kernel.entry,
        "relocations": program.relocations(kernel.section).count(),
    });
    keys["settings"] = env.settings().map(|(key, value)| (key, setting(value))).collect();
    let declared = kernel.info.args_info.iter();
    keys["args"] = declared
        .map(|it| json!({"index": it.index, "name": it.name, "type": it.type_name}))
        .collect();
    keys["payload"] = payload(kernel).map(row_keys).collect();
    keys
}

/// A number or a truth value as itself, and anything else as text.
fn setting(value: &str) -> Value {
    let number = value.parse::<i64>().map(Value::from);
    number.or_else(|_| value.parse::<bool>().map(Value::from)).unwrap_or_else(|_| value.into())
}

fn row_keys(Row { argument, binding, .. }: Row<'_>) -> Value {
    json!({
        "arg_type": argument.arg_type,
        "offset": argument.offset,
        "size": argument.size,
        "arg_index": argument.arg_index,
        "source_offset": argument.source_offset,
        "addrmode": Some(&argument.addrmode).filter(|word| !word.is_empty()),
        "addrspace": Some(&argument.addrspace).filter(|word| !word.is_empty()),
        "bti_value": binding,
    })
}

fn symbol_keys(program: &Program, symbol: &Symbol) -> Value {
    json!({
        "name": json_text(&symbol.name),
        "section": shown(section_name(program, symbol)).to_string(),
        "offset": symbol.value,
        "size": symbol.size,
    })
}
