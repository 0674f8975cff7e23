//! A program as a list of facts, which `diff` compares and `textconv` prints.

use std::fmt::{self, Display};

use super::info::as_text;
use super::section::{Content, SHT_STRTAB};
use super::{KernelInfo, PayloadArgument, Program, Symbol, shown};
use crate::fingerprint::size_and_hash;
use crate::msgpack::Value;
use crate::text::{counted, listed};

/// One thing that is true of a kernel or a section.
pub(super) struct Fact {
    pub topic: Topic,
    /// What it is about, by which it is paired with its like in another program.
    pub key: String,
    /// The name of its argument, which may change while the key stays.
    pub name: Option<String>,
    pub value: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Argument,
    Binding,
    Gpu,
    Relocation,
    Section,
    Setting,
    Symbol,
}

/// The keys of `.ze_info` whose content is told in other words.
const RETOLD: [&str; 6] = [
    "name",
    "execution_env",
    "payload_arguments",
    "binding_table_indices",
    "kernels",
    "kernels_misc_info",
];

impl Fact {
    fn new(topic: Topic, key: impl Display, value: impl Display) -> Self {
        let key = shown(&key.to_string()).to_string();
        let value = crate::printable(&value.to_string()).to_string();
        Self { topic, key, name: None, value }
    }

    /// What to call it, such as `argument 1 (target)`.
    pub fn title(&self) -> String {
        match &self.name {
            Some(name) => format!("{} ({name})", self.key),
            None => self.key.clone(),
        }
    }
}

impl Program {
    /// The program as text for `git diff`. Every change shows, and editing one kernel leaves the
    /// lines of the others as they are.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(|f| {
            writeln!(f, "zebin")?;
            write_facts(f, &self.own_facts())?;
            for index in self.reviewed_sections() {
                writeln!(f, "{}", self.subject(index))?;
                write_facts(f, &self.facts(index))?;
                writeln!(f, "  content: {}", size_and_hash(self.sections[index].bytes()))?;
            }
            writeln!(f, "file: {}", size_and_hash(&self.to_bytes().unwrap_or_default()))
        })
    }

    /// The indexes of the sections that do not only say something about others.
    pub(super) fn reviewed_sections(&self) -> impl Iterator<Item = usize> {
        (1..self.sections.len()).filter(|&index| {
            let section = &self.sections[index];
            let is_table = matches!(section.content, Content::Symbols(_) | Content::Relocations(_));
            !is_table && section.kind != SHT_STRTAB && index != self.info.section
        })
    }

    pub(super) fn own_facts(&self) -> Vec<Fact> {
        let mut facts = vec![
            Fact::new(Topic::Gpu, "GPU", self.gpu_name()),
            Fact::new(Topic::Setting, "ABI version", self.abi_version()),
        ];
        if let Some(family) = self.product_family() {
            facts.push(Fact::new(Topic::Gpu, "product family", family));
        }
        facts.extend(other_keys(&self.info.tree));
        facts
    }

    /// The GPU, as a sentence names it.
    pub(crate) fn gpu_name(&self) -> String {
        self.platform().map_or_else(|| "an unknown GPU".to_owned(), |gpu| gpu.to_string())
    }

    /// All that is said about a section. Positions in code are left out, since edits shift them.
    pub(super) fn facts(&self, index: usize) -> Vec<Fact> {
        let section = &self.sections[index];
        let mut facts = Vec::new();
        if let Some(&position) = self.index.kernels.get(&index) {
            let trees = self.info.tree.get("kernels").and_then(Value::as_array).unwrap_or_default();
            facts = kernel_facts(&self.info.kernels[position], &trees[position]);
        }
        let header = format_args!("type {:#x}, flags {:#x}", section.kind, section.flags);
        facts.push(Fact::new(Topic::Section, "header", header));
        if let Content::Absent(size) = section.content {
            facts.push(Fact::new(Topic::Section, "size", size));
        }
        for symbol in self.symbols_in(index) {
            let mut value = symbol.nature();
            if !section.is_code() {
                value += &format!(", {}", place(symbol));
            }
            facts.push(symbol_fact(symbol, value));
        }
        facts.extend(self.relocation_facts(index));
        facts
    }

    /// For code these are only counts, and for data the places too.
    fn relocation_facts(&self, index: usize) -> Vec<Fact> {
        if !self.sections[index].is_code() {
            return self.relocation_places(index).collect();
        }
        let mut facts = Vec::new();
        let mut targets = self.relocation_targets(index);
        targets.sort_unstable();
        for same in targets.chunk_by(PartialEq::eq) {
            facts.push(relocation_fact(&same[0], counted(same.len(), "place")));
        }
        facts
    }

    /// What the driver writes into a section, from its start to its end.
    pub(super) fn relocation_targets(&self, index: usize) -> Vec<String> {
        let mut relocations = Vec::from_iter(self.relocations(index));
        relocations.sort_by_key(|relocation| relocation.offset);
        relocations.iter().map(|relocation| relocation.target(self.symbols())).collect()
    }

    /// The positions that [`facts`](Self::facts) leaves out of a section of code.
    pub(super) fn positions(&self, index: usize) -> Vec<Fact> {
        let symbols = self.symbols_in(index).map(|symbol| symbol_fact(symbol, place(symbol)));
        symbols.chain(self.relocation_places(index)).collect()
    }

    fn relocation_places(&self, index: usize) -> impl Iterator<Item = Fact> {
        self.relocations(index).map(|relocation| {
            let target = relocation.target(self.symbols());
            relocation_fact(&target, format_args!("at {}", relocation.offset))
        })
    }
}

fn symbol_fact(symbol: &Symbol, value: impl Display) -> Fact {
    Fact::new(Topic::Symbol, format_args!("symbol {}", shown(&symbol.name)), value)
}

fn relocation_fact(target: &str, value: impl Display) -> Fact {
    Fact::new(Topic::Relocation, format_args!("relocation for {target}"), value)
}

fn place(symbol: &Symbol) -> String {
    format!("{} bytes at {}", symbol.size, symbol.value)
}

fn write_facts(f: &mut fmt::Formatter<'_>, facts: &[Fact]) -> fmt::Result {
    facts.iter().try_for_each(|fact| writeln!(f, "  {}: {}", fact.title(), fact.value))
}

fn kernel_facts(kernel: &KernelInfo, tree: &Value) -> Vec<Fact> {
    let settings = kernel.execution_env.settings();
    let mut facts = Vec::from_iter(settings.map(|(key, it)| Fact::new(Topic::Setting, key, it)));
    facts.extend(other_keys(tree));
    for declared in &kernel.args_info {
        let key = format_args!("argument {}", declared.index);
        facts.push(Fact::new(Topic::Argument, key, declared));
    }
    let declared = kernel.declared_arguments();
    let name_of = |index: Option<u32>| Some(shown(&declared.get(&index?)?.name).to_string());
    let trees = tree.get("payload_arguments").and_then(Value::as_array).unwrap_or_default();
    for (argument, tree) in kernel.payload_arguments.iter().zip(trees) {
        facts.push(Fact { name: name_of(argument.arg_index), ..payload_fact(argument, tree) });
    }
    for binding in &kernel.binding_table_indices {
        let key = format_args!("binding index of argument {}", binding.arg_index);
        let fact = Fact::new(Topic::Binding, key, binding.bti_value);
        facts.push(Fact { name: name_of(Some(binding.arg_index)), ..fact });
    }
    facts
}

fn payload_fact(argument: &PayloadArgument, tree: &Value) -> Fact {
    let key = match argument.arg_index {
        Some(index) => format!("{} of argument {index}", argument.arg_type),
        None => argument.arg_type.clone(),
    };
    let mut words = vec![format!("{} bytes at {}", argument.size, argument.offset)];
    for (key, value) in tree.as_map().unwrap_or_default() {
        let key = as_text(key);
        match key.as_str() {
            "arg_type" | "arg_index" | "offset" | "size" => {}
            "addrmode" | "addrspace" | "access_type" | "image_type" => words.push(as_text(value)),
            _ => words.push(format!("{key} {}", as_text(value))),
        }
    }
    Fact::new(Topic::Argument, key, listed(words))
}

/// A fact for each key of a map that is not told in other words.
fn other_keys(map: &Value) -> impl Iterator<Item = Fact> {
    let entries = map.as_map().unwrap_or_default().iter();
    let others = entries.filter(|(key, _)| !RETOLD.contains(&key.as_str().unwrap_or_default()));
    others.map(|(key, value)| Fact::new(Topic::Setting, as_text(key), as_text(value)))
}
