//! Changed instructions.
//!
//! A recompile renumbers and renames symbols, so neither ids nor names say which is which. The code
//! is lined up without them, each pair of instructions votes for a pairing of its symbols, and the
//! code is lined up again under the pairing that won.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::iter::zip;

use super::align::{Match, align};
use crate::Change;
use crate::change::byte_difference;
use crate::text::counted;
use crate::visa::inst::form::Dialect;
use crate::visa::inst::{Guard, Operand, Reference};
use crate::visa::text::Scope;
use crate::visa::{Body, Relocations, Table, Type, Version};

/// What each symbol or string of the old body is in the new one.
pub(super) type Renumbering = HashMap<Reference, Reference>;

/// A body, and what it takes to read its code.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub body: &'a Body,
    pub relocations: &'a Relocations,
    pub version: Version,
}

/// `arguments` pairs the symbols that the caller fills, which no vote may overrule.
pub(super) fn compare(old: Side<'_>, new: Side<'_>, arguments: Renumbering) -> Option<Change> {
    let is_same_encoding = Dialect::of(old.version) == Dialect::of(new.version);
    if is_same_encoding && old.body.code == new.body.code {
        return None;
    }
    let mut forms = Numbers::default();
    let (Some(before), Some(after)) = (Code::of(old, &mut forms), Code::of(new, &mut forms)) else {
        let difference = byte_difference(&old.body.code, &new.body.code)?;
        return Some(Change::new("code-changed", format!("vISA code changed: {difference}")));
    };
    if !is_same_encoding
        && old.body.instructions(old.version).eq(new.body.instructions(new.version))
    {
        return None;
    }

    let mut fixed = arguments;
    let strings = new.body.strings.positions();
    fixed.extend(old.body.strings.positions().into_iter().filter_map(|(string, index)| {
        Some((Reference::String(index), Reference::String(*strings.get(string)?)))
    }));
    // An edit by hand leaves every id as it was, and voting cannot improve on that pairing.
    let ids_kept =
        before.lines.iter().flat_map(|line| &line.mentions).map(|it| (it.target, it.target));
    let kept = matches_under(&before, &after, &elect(fixed.clone(), ids_kept));
    let voted = matches_under(&before, &after, &elect(fixed, candidates(&before, &after)));
    let is_by_hand = kept.len() + 1 >= voted.len() && has_same_symbols(old.body, new.body);
    let matches = if is_by_hand || kept.len() >= voted.len() { kept } else { voted };

    let (removed, added) = (before.lines.len() - matches.len(), after.lines.len() - matches.len());
    if removed + added == 0 {
        return Some(Change::new("code-renumbered", "vISA code is the same but for its numbering"));
    }
    let message =
        format!("vISA code changed: {} removed, {added} added", counted(removed, "instruction"));
    Some(Change {
        details: listing(&before, &after, &matches),
        ..Change::new("code-changed", message)
    })
}

struct Code<'a> {
    side: Side<'a>,
    lines: Vec<Line>,
}

/// An instruction, split into what it refers to and all the rest.
struct Line {
    form: u32,
    mentions: Vec<Mention>,
}

#[derive(Clone, Copy)]
struct Mention {
    /// For an alias, the variable that it is a view of.
    target: Reference,
    ty: Option<Type>,
    /// For an alias, its byte offset in the target.
    view: Option<u32>,
}

impl<'a> Code<'a> {
    /// `None` if there are no instructions to show.
    fn of(side: Side<'a>, forms: &mut Numbers<(u8, Vec<Operand>)>) -> Option<Self> {
        let Side { body, relocations, version } = side;
        let first = body.strings.positions();
        let strings: Vec<u32> = body.strings.iter().map(|string| first[string]).collect();
        let mut lines = Vec::new();
        for instruction in body.instructions(version) {
            let instruction = instruction.ok()?;
            let (mut operands, mut mentions) = (instruction.operands().to_vec(), Vec::new());
            let is_relocated =
                instruction.mnemonic() == "fcall" && !relocations.functions.is_empty();
            for operand in &mut operands {
                match operand.reference() {
                    Some(Reference::Symbol(table, id)) if table.is_predefined(id) => continue,
                    Some(Reference::String(_)) if is_relocated => continue,
                    Some(reference) => mentions.push(Mention::of(body, &strings, reference)),
                    None => continue,
                }
                blank(operand);
            }
            lines.push(Line { form: forms.of((instruction.opcode(), operands)), mentions });
        }
        (!lines.is_empty()).then_some(Self { side, lines })
    }

    /// A number for each line, which is the same where the form and each mention's `key` are.
    fn keys<K: Eq + Hash>(
        &self,
        numbers: &mut Numbers<(u32, Vec<K>)>,
        key: impl Fn(&Mention) -> K,
    ) -> Vec<u32> {
        let lines = self.lines.iter();
        lines
            .map(|line| numbers.of((line.form, line.mentions.iter().map(&key).collect())))
            .collect()
    }

    /// Writes instructions as lines such as `- [17] ret (M1, 1)`, when asked in rising order.
    fn printer(&self, sign: char) -> impl FnMut(usize) -> Option<String> {
        let Side { body, relocations, version } = self.side;
        let mut scope = Scope::linked(body, relocations);
        let mut instructions = body.instructions(version).flatten().enumerate();
        move |position| {
            let (_, instruction) = instructions.find(|&(at, _)| at == position)?;
            Some(format!("{sign} [{position}] {}", scope.exact_line(&instruction, version)))
        }
    }
}

impl Mention {
    /// `strings` leads from each string to the first that is equal to it.
    fn of(body: &Body, strings: &[u32], reference: Reference) -> Self {
        /// Aliases can form a ring.
        const LONGEST_CHAIN: usize = 8;
        let plain = |target| Self { target, ty: None, view: None };
        match reference {
            Reference::String(index) => {
                plain(Reference::String(strings.get(index as usize).copied().unwrap_or(index)))
            }
            Reference::Symbol(Table::Variables, mut id) => {
                let (ty, mut view) = (body.variable(id).map(|variable| variable.ty), None);
                for _ in 0..LONGEST_CHAIN {
                    let alias = body.variable(id).filter(|it| it.alias_scope == 0 && it.alias != 0);
                    let Some(alias) = alias else { break };
                    (id, view) =
                        (alias.alias, Some(view.unwrap_or(0) + u32::from(alias.alias_offset)));
                }
                Self { target: Reference::Symbol(Table::Variables, id), ty, view }
            }
            _ => plain(reference),
        }
    }

    /// What the operand adds to its target's declaration.
    fn alias(&self) -> Option<(Type, u32)> {
        self.ty.zip(self.view)
    }
}

/// Replaces the operand's id with a placeholder, so that ids do not affect the comparison.
fn blank(operand: &mut Operand) {
    match operand {
        Operand::Guard(Guard(id)) | Operand::Predicate { id, .. } => *id |= Guard::ID_MASK,
        Operand::Address { id, .. } | Operand::Indirect { id, .. } | Operand::State { id, .. } => {
            *id = u16::MAX;
        }
        Operand::General { id, .. }
        | Operand::Raw { id, .. }
        | Operand::Symbol { id, .. }
        | Operand::String(id) => *id = u32::MAX,
        Operand::Exec(_) | Operand::Immediate { .. } | Operand::Number(_) | Operand::Absent => {}
    }
}

fn has_same_symbols(old: &Body, new: &Body) -> bool {
    (&old.strings, &old.variables, &old.labels) == (&new.strings, &new.variables, &new.labels)
        && Table::ALL.into_iter().all(|table| old.symbols(table) == new.symbols(table))
}

/// The pairs of symbols that stand in the same place, most frequent first.
fn candidates(old: &Code<'_>, new: &Code<'_>) -> Vec<(Reference, Reference)> {
    let (mut numbers, shape) = (Numbers::default(), |mention: &Mention| (mention.ty, mention.view));
    let mut votes = HashMap::new();
    for (x, y) in align(&old.keys(&mut numbers, shape), &new.keys(&mut numbers, shape)) {
        for (old, new) in zip(&old.lines[x].mentions, &new.lines[y].mentions) {
            let arrival = votes.len();
            votes.entry((old.target, new.target)).or_insert((0usize, arrival)).0 += 1;
        }
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_unstable_by_key(|&(_, (count, arrival))| (Reverse(count), arrival));
    votes.into_iter().map(|(pair, _)| pair).collect()
}

/// Adds each candidate of which both sides are still free.
fn elect(
    mut elected: Renumbering,
    candidates: impl IntoIterator<Item = (Reference, Reference)>,
) -> Renumbering {
    let is_predefined = |it| matches!(it, Reference::Symbol(table, id) if table.is_predefined(id));
    let mut taken: HashSet<Reference> = elected.values().copied().collect();
    for (old, new) in candidates {
        let may_pair = old == new || !(is_predefined(old) || is_predefined(new));
        if may_pair && !elected.contains_key(&old) && taken.insert(new) {
            elected.insert(old, new);
        }
    }
    elected
}

fn matches_under(old: &Code<'_>, new: &Code<'_>, renumbering: &Renumbering) -> Vec<Match> {
    let mut numbers = Numbers::default();
    let old = old.keys(&mut numbers, |it| (renumbering.get(&it.target).copied(), it.alias()));
    align(&old, &new.keys(&mut numbers, |it| (Some(it.target), it.alias())))
}

fn listing(old: &Code<'_>, new: &Code<'_>, matches: &[Match]) -> Vec<String> {
    let (mut removed, mut added) = (old.printer('-'), new.printer('+'));
    let (mut lines, mut from) = (Vec::new(), (0, 0));
    for &(x, y) in matches.iter().chain(&[(old.lines.len(), new.lines.len())]) {
        lines.extend((from.0..x).filter_map(&mut removed));
        lines.extend((from.1..y).filter_map(&mut added));
        from = (x + 1, y + 1);
    }
    lines
}

/// Gives equal values the same small number.
struct Numbers<T>(HashMap<T, u32>);

impl<T> Default for Numbers<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Eq + Hash> Numbers<T> {
    fn of(&mut self, value: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(value).or_insert(next)
    }
}
