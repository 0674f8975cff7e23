//! The control-flow graph, for Graphviz.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter};

use super::Scope;
use crate::Result;
use crate::dot::Digraph;
use crate::visa::inst::behaviour::{Behaviour, Branch, Marker};
use crate::visa::inst::table::FUNC;
use crate::visa::inst::{Instruction, Operand, Predication};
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
    let mut open = None::<Block>;
    let mut subroutine = 0;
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
                instruction.operand("pred") != Some(&Operand::Predication(Predication::NONE))
            }
            // Another body has a graph of its own.
            Branch::CallFunction | Branch::CallAddress => return None,
        };
        let mnemonic = instruction.mnemonic();
        let labels = labels(instruction).collect();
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
        let mut graph = Digraph::begin(f, strings.display(self.body.name))?;
        let mut returning = BTreeSet::new();
        let mut missing = BTreeSet::new();
        for (index, block) in self.blocks.iter().enumerate() {
            graph.block(index, block.lines.iter().flat_map(|line| line.lines()).map(str::trim))?;
            if let Some(Exit { branch, mnemonic, labels, .. }) = &block.exit {
                if *branch == Branch::Return {
                    returning.insert(block.subroutine);
                    graph.branch(index, ("return", block.subroutine), mnemonic, false)?;
                }
                for &label in labels {
                    let target = if let Some(&place) = self.places.get(&label) {
                        ("b", place)
                    } else {
                        missing.insert(label);
                        ("missing", label as usize)
                    };
                    graph.branch(index, target, mnemonic, *branch == Branch::Call)?;
                }
            }
            let runs_on = block.exit.as_ref().is_none_or(|exit| exit.runs_on);
            if runs_on && index + 1 < self.blocks.len() {
                graph.next(index)?;
            }
        }
        for subroutine in returning {
            graph.exit(subroutine)?;
        }
        for label in missing {
            match self.body.symbol_name(Table::Labels, label) {
                Some(name) => graph.missing(label as usize, strings.display(name))?,
                None => graph.missing(label as usize, format_args!("label {label}"))?,
            }
        }
        graph.end()
    }
}
