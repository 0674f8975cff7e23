//! Changed instructions.
//!
//! A recompile renumbers and renames symbols, so neither ids nor names say which is which. The code
//! is lined up without them, each pair of instructions votes for a pairing of its symbols, and the
//! code is lined up again under the pairing that won. `LOC` and `FILE` markers take no part in
//! that, since one new line of source changes all that follow it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::iter::zip;

use super::listing;
use crate::Change;
use crate::align::{Match, align};
use crate::change::byte_difference;
use crate::text::counted;
use crate::visa::describe::{is_line_marker, storage};
use crate::visa::inst::form::Dialect;
use crate::visa::inst::{Instruction, Operand, Predication, Reference};
use crate::visa::predefined::has_old_ids;
use crate::visa::{Body, Relocations, Table, Type, Version};

/// How many unchanged instructions are listed on each side of a change.
const CONTEXT: usize = 2;

/// What each symbol or string of the old body is in the new one.
pub(super) type Renumbering = HashMap<Reference, Reference>;

/// A body, and what it takes to read its code.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub body: &'a Body,
    pub relocations: &'a Relocations,
    pub version: Version,
}

impl Side<'_> {
    fn without_markers(&self) -> impl Iterator<Item = Instruction> {
        self.body.instructions(self.version).flatten().filter(|it| !is_line_marker(it))
    }
}

/// How the code of two bodies differs.
#[derive(Default)]
pub(super) struct Difference {
    pub instructions: Option<Change>,
    pub markers: Option<Change>,
    /// The pairing of symbols under which the instructions were compared.
    pub renumbering: Renumbering,
}

/// `arguments` pairs the symbols that the caller fills, which no vote may overrule.
pub(super) fn compare(old: Side<'_>, new: Side<'_>, arguments: Renumbering) -> Difference {
    let is_same_encoding = Dialect::of(old.version) == Dialect::of(new.version);
    if is_same_encoding && old.body.code == new.body.code {
        return Difference::default();
    }
    // The same id of a predefined variable may mean another one in the other version.
    if has_old_ids(old.version) != has_old_ids(new.version) {
        let mut body = old.body.clone();
        if body.convert(old.version, new.version).is_ok() {
            return compare(Side { body: &body, version: new.version, ..old }, new, arguments);
        }
    }
    let mut forms = Numbers::default();
    let (Some(before), Some(after)) = (Code::of(old, &mut forms), Code::of(new, &mut forms)) else {
        let instructions = byte_difference(&old.body.code, &new.body.code)
            .map(|bytes| Change::new("code-changed", format!("vISA code changed: {bytes}")));
        return Difference { instructions, ..Difference::default() };
    };
    if !is_same_encoding
        && old.body.instructions(old.version).eq(new.body.instructions(new.version))
    {
        return Difference::default();
    }

    let mut fixed = arguments;
    fixed.extend(equal_strings(old.body, new.body));
    let paths = elect(fixed.clone(), same_ids(&before.markers));
    let (matches, renumbering) = line_up(&before, &after, fixed);

    let markers = changed_markers(&before, &after, &matches, &paths);
    let removed = before.lines.len() - matches.len();
    let added = after.lines.len() - matches.len();
    let instructions = if removed + added > 0 {
        let removed = counted(removed, "instruction");
        let message = format!("vISA code changed: {removed} removed, {added} added");
        let listing = listing::lines((old, &before.lines), (new, &after.lines), &matches, CONTEXT);
        let details = listing.iter().filter(|line| line.starts_with(['-', '+'])).cloned().collect();
        Some(Change { details, listing, ..Change::new("code-changed", message) })
    } else if markers.is_some() && old.without_markers().eq(new.without_markers()) {
        None
    } else {
        Some(Change::new("code-renumbered", "vISA code is the same but for its numbering"))
    };
    Difference { instructions, markers, renumbering }
}

/// Each string of `old` with the first equal one of `new`.
fn equal_strings(old: &Body, new: &Body) -> Renumbering {
    let positions = new.strings.positions();
    let mut pairs = Renumbering::new();
    for (string, index) in old.strings.positions() {
        if let Some(&equal) = positions.get(string) {
            pairs.insert(Reference::String(index), Reference::String(equal));
        }
    }
    pairs
}

/// The instructions that match, under the better of two pairings that extend the `fixed` one.
fn line_up(old: &Code<'_>, new: &Code<'_>, fixed: Renumbering) -> (Vec<Match>, Renumbering) {
    // An edit by hand leaves every id as it was, and voting cannot improve on that pairing.
    let kept = elect(fixed.clone(), same_ids(&old.lines));
    let voted = elect(fixed, candidates(&old.lines, &new.lines));
    let kept_matches = matches_under(old, new, &kept);
    let voted_matches = matches_under(old, new, &voted);
    // With the same declarations, the ids win unless the vote matches two more instructions.
    let slack = usize::from(has_same_symbols(old.side.body, new.side.body));
    if kept_matches.len() + slack >= voted_matches.len() {
        (kept_matches, kept)
    } else {
        (voted_matches, voted)
    }
}

fn matches_under(old: &Code<'_>, new: &Code<'_>, renumbering: &Renumbering) -> Vec<Match> {
    let (old_keys, new_keys) = keys_under(&old.lines, &new.lines, renumbering);
    align(&old_keys, &new_keys)
}

/// A marker is unchanged if it says the same, between the same two `matches` of instructions.
fn changed_markers(
    old: &Code<'_>,
    new: &Code<'_>,
    matches: &[Match],
    paths: &Renumbering,
) -> Option<Change> {
    let keys = keys_under(&old.markers, &new.markers, paths);
    let ends = matches.iter().map(|&(x, y)| (old.markers_before(x), new.markers_before(y)));
    let mut kept = Vec::new();
    let mut from = (0, 0);
    for end in ends.chain([(old.markers.len(), new.markers.len())]) {
        let between = align(&keys.0[from.0..end.0], &keys.1[from.1..end.1]);
        kept.extend(between.into_iter().map(|(x, y)| (from.0 + x, from.1 + y)));
        from = end;
    }
    let removed = old.markers.len() - kept.len();
    let added = new.markers.len() - kept.len();
    (removed + added > 0).then(|| {
        let message = format!("LOC and FILE markers changed: {removed} removed, {added} added");
        let details = listing::lines((old.side, &old.markers), (new.side, &new.markers), &kept, 0);
        Change { details, lists_markers: true, ..Change::new("lines-changed", message) }
    })
}

struct Code<'a> {
    side: Side<'a>,
    /// The instructions other than `LOC` and `FILE`.
    lines: Vec<Line>,
    markers: Vec<Line>,
}

/// An instruction, split into what it refers to and all the rest.
pub(super) struct Line {
    /// Its index in the code, where markers count too.
    pub position: usize,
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
        let mut markers = Vec::new();
        for (position, instruction) in body.instructions(version).enumerate() {
            let instruction = instruction.ok()?;
            let mut operands = instruction.operands().to_vec();
            let mut mentions = Vec::new();
            // A relocated callee is an index into the relocations, and not a string.
            let is_relocated =
                !relocations.functions.is_empty() && instruction.operand("callee").is_some();
            for operand in &mut operands {
                match operand.reference() {
                    Some(Reference::Symbol(table, id)) if table.is_predefined(id) => continue,
                    Some(Reference::String(_)) if is_relocated => continue,
                    Some(reference) => mentions.push(Mention::of(body, &strings, reference)),
                    None => continue,
                }
                blank(operand);
            }
            let form = forms.of((instruction.opcode(), operands));
            let list = if is_line_marker(&instruction) { &mut markers } else { &mut lines };
            list.push(Line { position, form, mentions });
        }
        (!body.code.is_empty()).then_some(Self { side, lines, markers })
    }

    fn markers_before(&self, line: usize) -> usize {
        self.lines[line].position - line
    }
}

/// A number for each line, which is the same where the form and each mention's `key` are.
fn keys<K: Eq + Hash>(
    lines: &[Line],
    numbers: &mut Numbers<(u32, Vec<K>)>,
    key: impl Fn(&Mention) -> K,
) -> Vec<u32> {
    let number = |line: &Line| numbers.of((line.form, line.mentions.iter().map(&key).collect()));
    lines.iter().map(number).collect()
}

impl Mention {
    /// `strings` leads from each string to the first that is equal to it.
    fn of(body: &Body, strings: &[u32], reference: Reference) -> Self {
        let plain = |target| Self { target, ty: None, view: None };
        match reference {
            Reference::String(index) => {
                plain(Reference::String(strings.get(index as usize).copied().unwrap_or(index)))
            }
            Reference::Symbol(Table::Variables, id) => {
                let ty = body.variable(id).map(|variable| variable.ty);
                let (id, view) = storage(body, id);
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
        Operand::Predication(Predication(id)) | Operand::Predicate { id, .. } => {
            *id |= Predication::ID_MASK
        }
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

/// Pairs each symbol that `lines` mention with the one that has its id.
fn same_ids(lines: &[Line]) -> impl Iterator<Item = (Reference, Reference)> {
    lines.iter().flat_map(|line| &line.mentions).map(|it| (it.target, it.target))
}

/// The pairs of symbols that stand in the same place, most frequent first.
fn candidates(old: &[Line], new: &[Line]) -> Vec<(Reference, Reference)> {
    let mut numbers = Numbers::default();
    let shape = |mention: &Mention| (mention.ty, mention.view);
    let mut votes = HashMap::new();
    for (x, y) in align(&keys(old, &mut numbers, shape), &keys(new, &mut numbers, shape)) {
        for (old, new) in zip(&old[x].mentions, &new[y].mentions) {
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

/// The keys of both sides, which are equal where `renumbering` makes two lines the same.
fn keys_under(old: &[Line], new: &[Line], renumbering: &Renumbering) -> (Vec<u32>, Vec<u32>) {
    let mut numbers = Numbers::default();
    let old = keys(old, &mut numbers, |it| (renumbering.get(&it.target).copied(), it.alias()));
    (old, keys(new, &mut numbers, |it| (Some(it.target), it.alias())))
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
