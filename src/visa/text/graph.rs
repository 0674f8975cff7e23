//! The control-flow graph, for Graphviz.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter, Write};

use super::Scope;
use crate::Result;
use crate::visa::inst::behaviour::{Behaviour, Branch, Marker};
use crate::visa::inst::table::FUNC;
use crate::visa::inst::{Guard, Instruction, Operand};
use crate::visa::{Body, Relocations, Table, Version};

/// The control-flow graph of a body, as a Graphviz `digraph`. Fails if the code does not decode.
///
/// Each block shows its instructions. An edge bears the mnemonic of its branch, or nothing where a
/// block runs on into the next. Calls are dashed, and each subroutine has its own `return`.
///
/// ```
/// use isakit::visa::{Object, text};
///
/// let object = Object::parse(std::fs::read("corpora/valid/version_3_6.isa")?)?;
/// let kernel = &object.kernels[0];
/// let dot = text::graph(&kernel.body, &kernel.relocations, object.version)?;
/// assert!(dot.starts_with("digraph \"fill\" {"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn graph(body: &Body, relocations: &Relocations, version: Version) -> Result<String> {
    let scope = Scope::linked(body, relocations);
    let mut graph = Graph { body, blocks: Vec::new(), places: HashMap::new() };
    let (mut open, mut subroutine) = (None::<Block>, 0);
    for instruction in body.instructions(version) {
        let instruction = instruction?;
        if instruction.form.behaviour == Behaviour::Marker(Marker::Label) {
            graph.blocks.extend(open.take());
            let place = graph.blocks.len();
            labels(&instruction).for_each(|label| _ = graph.places.entry(label).or_insert(place));
            if instruction.opcode() == FUNC {
                subroutine = place;
            }
        }
        let block = open.get_or_insert(Block { lines: Vec::new(), exit: None, subroutine });
        let mut line = String::new();
        scope.write_instruction(&mut line, &instruction);
        block.lines.push(line);
        block.exit = Exit::of(&instruction);
        if block.exit.is_some() {
            graph.blocks.extend(open.take());
        }
    }
    graph.blocks.extend(open);
    Ok(graph.to_string())
}

struct Graph<'a> {
    body: &'a Body,
    blocks: Vec<Block>,
    /// The block that each label starts.
    places: HashMap<u32, usize>,
}

struct Block {
    lines: Vec<String>,
    exit: Option<Exit>,
    /// The first block of its subroutine.
    subroutine: usize,
}

/// The branch that ends a block.
struct Exit {
    branch: Branch,
    mnemonic: &'static str,
    labels: BTreeSet<u32>,
    runs_on: bool,
}

impl Exit {
    fn of(instruction: &Instruction) -> Option<Self> {
        let Behaviour::Branch(branch) = instruction.form.behaviour else { return None };
        let runs_on = match branch {
            Branch::Call => true,
            Branch::Switch => false,
            Branch::Jump | Branch::Goto | Branch::Return => {
                instruction.operand("pred") != Some(&Operand::Guard(Guard::NONE))
            }
            // Another body has a graph of its own.
            Branch::CallFunction | Branch::CallAddress => return None,
        };
        let (mnemonic, labels) = (instruction.mnemonic(), labels(instruction).collect());
        Some(Self { branch, mnemonic, labels, runs_on })
    }
}

fn labels(instruction: &Instruction) -> impl Iterator<Item = u32> {
    instruction.operands().iter().filter_map(|operand| match *operand {
        Operand::Symbol { table: Table::Labels, id } => Some(id),
        _ => None,
    })
}

impl Display for Graph<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let strings = &self.body.strings;
        let name = escaped(strings.display(self.body.name));
        writeln!(f, "digraph \"{name}\" {{\n  label=\"{name}\"; labelloc=t;")?;
        writeln!(f, "  node [shape=box, fontname=monospace];")?;
        let (mut returning, mut missing) = (BTreeSet::new(), BTreeSet::new());
        for (index, block) in self.blocks.iter().enumerate() {
            // A string for each line, because Graphviz limits the length of one.
            write!(f, "  b{index} [label=\"\"")?;
            for line in block.lines.iter().flat_map(|line| line.lines()) {
                write!(f, "\n    + \"{}\\l\"", escaped(line.trim()))?;
            }
            writeln!(f, "];")?;
            if let Some(Exit { branch, mnemonic, labels, .. }) = &block.exit {
                let style = if *branch == Branch::Call { ", style=dashed" } else { "" };
                let mut edge = |kind: &str, number: usize| {
                    writeln!(f, "  b{index} -> {kind}{number} [label={mnemonic}{style}];")
                };
                if *branch == Branch::Return {
                    returning.insert(block.subroutine);
                    edge("return", block.subroutine)?;
                }
                for &label in labels {
                    if let Some(&place) = self.places.get(&label) {
                        edge("b", place)?;
                    } else {
                        missing.insert(label);
                        edge("missing", label as usize)?;
                    }
                }
            }
            if block.exit.as_ref().is_none_or(|exit| exit.runs_on) && index + 1 < self.blocks.len()
            {
                writeln!(f, "  b{index} -> b{};", index + 1)?;
            }
        }
        for subroutine in returning {
            writeln!(f, "  return{subroutine} [label=return, shape=oval];")?;
        }
        for label in missing {
            let name = self.body.symbol_name(Table::Labels, label);
            let name =
                name.map_or(format!("label {label}"), |name| strings.display(name).to_string());
            writeln!(f, "  missing{label} [label=\"{}\", style=dotted];", escaped(name))?;
        }
        writeln!(f, "}}")
    }
}

/// Text for the inside of a quoted string, where Graphviz reads escapes and HTML entities.
fn escaped(text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        text.to_string().chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            _ => f.write_char(c),
        })
    })
}
