//! Names for labels, predicates and addresses, handed out as a compiler hands out registers.
//!
//! A symbol holds a name from its first mention to its last, and then the name is free again. So a
//! new symbol can rename only those that are in use at the same time. The outline marks each first
//! mention, without which two symbols that share a name would look like one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use super::{generated_name, name_of, numbered, set_name, stem};
use crate::Result;
use crate::fingerprint::Fingerprint;
use crate::visa::describe::is_line_marker;
use crate::visa::inst::table::{FUNC, LABEL};
use crate::visa::inst::{Instruction, Operand, Predication, Reference};
use crate::visa::{Body, LabelKind, Table, Version};

/// A label is named after the opcodes of this many instructions that follow it.
const LABEL_CONTEXT: usize = 4;

/// A symbol's table and id.
type Symbol = (Table, u32);

/// The local names of one body. Positions count the instructions other than line markers.
pub(in crate::visa) struct LocalNames {
    /// In the order of their first mentions.
    symbols: Vec<Symbol>,
    locals: HashMap<Symbol, Local>,
}

struct Local {
    /// The id of the first symbol that had this name, which stands in for all that have it.
    stand_in: u32,
    name: String,
    first_mention: usize,
}

/// Where the code mentions a symbol.
struct Span {
    symbol: Symbol,
    first: usize,
    last: usize,
    /// Whether a label lies between its mentions.
    crosses_label: bool,
    /// For a label, where it is placed.
    place: Option<usize>,
}

/// The names that share a stem and differ in their number.
#[derive(Default)]
struct Pool {
    /// The stand-in for each number.
    stand_ins: Vec<u32>,
    free: BTreeSet<usize>,
    /// The numbers in use, each after the last mention of the symbol that holds it.
    held: BinaryHeap<Reverse<(usize, usize)>>,
}

impl Pool {
    /// The lowest number that is free at the start of `span`.
    fn take(&mut self, span: &Span) -> usize {
        while let Some(&Reverse((last, number))) = self.held.peek()
            && last < span.first
        {
            self.held.pop();
            self.free.insert(number);
        }
        let number = self.free.pop_first().unwrap_or_else(|| {
            self.stand_ins.push(span.symbol.1);
            self.stand_ins.len() - 1
        });
        self.held.push(Reverse((span.last, number)));
        number
    }
}

impl LocalNames {
    /// Works out the names for `body`, and gives them to the stand-ins in `renamed`, its copy.
    pub fn assign(body: &Body, version: Version, renamed: &mut Body) -> Result<Self> {
        let (spans, opcodes) = spans(body, version);
        let mut pools: HashMap<_, Pool> = HashMap::new();
        let mut symbols = Vec::new();
        let mut locals = HashMap::new();
        for span in spans {
            let Some(stem) = pool_name(body, &span, &opcodes) else { continue };
            let (table, id) = span.symbol;
            // A label's kind decides how a call to it is spelled, so a stand-in must have the same.
            let kind = (table == Table::Labels).then(|| body.labels[id as usize].kind);
            let pool = pools.entry((table, kind, stem.clone())).or_default();
            let number = pool.take(&span);
            let stand_in = pool.stand_ins[number];
            let name = numbered(stem, number);
            if stand_in == id {
                set_name(renamed, table, (id - table.first_id()) as usize, name.clone())?;
            }
            symbols.push(span.symbol);
            locals.insert(span.symbol, Local { stand_in, name, first_mention: span.first });
        }
        Ok(Self { symbols, locals })
    }

    /// A hash of the ids that the local names hide, if there are any.
    pub fn hidden_ids(&self) -> Option<Fingerprint> {
        let ids = self.symbols.iter().map(|(_, id)| id.to_string());
        (!self.symbols.is_empty()).then(|| Fingerprint::of_lines(ids))
    }

    /// Makes the instruction at `position` mention stand-ins, and returns the names that it is the
    /// first to mention.
    pub fn apply(&self, position: usize, instruction: &mut Instruction) -> Vec<&str> {
        let mut introduced = BTreeSet::new();
        for operand in instruction.operands_mut() {
            let Some(local) = symbol(operand).and_then(|it| self.locals.get(&it)) else { continue };
            set_id(operand, local.stand_in);
            if local.first_mention == position {
                introduced.insert(local.name.as_str());
            }
        }
        introduced.into_iter().collect()
    }
}

fn symbol(operand: &Operand) -> Option<Symbol> {
    match operand.reference()? {
        Reference::Symbol(table @ (Table::Labels | Table::Predicates | Table::Addresses), id) => {
            Some((table, id))
        }
        _ => None,
    }
}

/// `new` comes from another operand of the same table, so it fits.
fn set_id(operand: &mut Operand, new: u32) {
    match operand {
        Operand::Predication(Predication(id)) | Operand::Predicate { id, .. } => {
            *id = *id & !Predication::ID_MASK | new as u16;
        }
        Operand::Address { id, .. } | Operand::Indirect { id, .. } => *id = new as u16,
        Operand::Symbol { id, .. } => *id = new,
        _ => {}
    }
}

/// The span of each symbol, in the order of first mentions, and the opcode at each position.
fn spans(body: &Body, version: Version) -> (Vec<Span>, Vec<u8>) {
    let mut spans = Vec::new();
    let mut opcodes = Vec::new();
    let mut indexes = HashMap::new();
    let mut last_label = 0;
    let instructions = body.instructions(version).flatten().filter(|it| !is_line_marker(it));
    for (position, instruction) in instructions.enumerate() {
        opcodes.push(instruction.opcode());
        let is_label = matches!(instruction.opcode(), FUNC | LABEL);
        if is_label {
            last_label = position;
        }
        for symbol in instruction.operands().iter().filter_map(symbol) {
            let index = *indexes.entry(symbol).or_insert_with(|| {
                let first = position;
                let last = position;
                spans.push(Span { symbol, first, last, crosses_label: false, place: None });
                spans.len() - 1
            });
            let span = &mut spans[index];
            (span.last, span.crosses_label) = (position, last_label > span.first);
            span.place = span.place.or(is_label.then_some(position));
        }
    }
    (spans, opcodes)
}

/// The stem of a symbol's local name, or `None` if it keeps its own name. The more stems there are,
/// the fewer symbols a new one renames.
fn pool_name(body: &Body, span: &Span, opcodes: &[u8]) -> Option<String> {
    let (table, id) = span.symbol;
    if table != Table::Labels {
        let letter = char::from(generated_name(body, table, id)?[0]);
        let elements = body.symbols(table)[(id - table.first_id()) as usize].elements;
        return Some(format!(
            "{letter}_x{elements}{}",
            if span.crosses_label { "_far" } else { "" }
        ));
    }
    let name = name_of(body, table, id).filter(|it| it.last().is_some_and(u8::is_ascii_digit))?;
    let following = &opcodes[span.place? + 1..];
    if body.labels[id as usize].kind != LabelKind::BLOCK {
        let is_numbering = |c: char| c.is_ascii_digit() || c == '_';
        return Some(format!("{}_", stem(name).trim_end_matches(is_numbering)));
    }
    let hash = Fingerprint::of(&following[..following.len().min(LABEL_CONTEXT)]);
    Some(format!("L_{}", hash.to_string().split_off(12)))
}
