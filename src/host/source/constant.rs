//! The constants of a source, and which array each belongs to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Array;
use super::branch::Branch;
use super::lexer::{Kind, Lines, Token};
use super::literal::{self, Notation};
use crate::Name;
use crate::limits;

const SIZE_WORDS: [&str; 6] = ["size", "length", "len", "bytes", "count", "words"];

/// A name that is defined as one integer literal.
#[derive(Clone, Debug)]
pub(super) struct Constant {
    pub name: Name,
    pub line: usize,
    /// Of the literal.
    pub span: Range<usize>,
    pub value: u64,
    pub notation: Notation,
    /// Whether it may belong to another array, or has a rival in another branch.
    pub contested: bool,
}

pub(super) struct Place {
    pub start: usize,
    pub branch: Branch,
}

#[derive(Default)]
pub(super) struct Constants {
    all: Vec<(Constant, Branch)>,
    /// The stems of the constants that the compiler works out with `sizeof`.
    computed: HashSet<String>,
    /// The stems and the offsets of all arrays, dummies and tables too.
    array_stems: HashSet<String>,
    array_starts: Vec<usize>,
}

impl Constants {
    pub fn note_array(&mut self, name: &[u8], start: usize) {
        self.array_stems.insert(stem(name));
        self.array_starts.push(start);
    }

    /// Reads `name = 1;`, `name{1};` or the `name, 1)` of a macro call.
    pub fn read<'a>(
        &mut self,
        name: &Token,
        mut rest: impl Iterator<Item = Token<'a>>,
        branch: &Branch,
        lines: &mut Lines,
    ) {
        let ends: &[u8] = match rest.next().map(|token| token.kind) {
            Some(Kind::Mark(b'=')) => b";,",
            Some(Kind::Mark(b'{')) => b";",
            Some(Kind::Mark(b',')) if is_size(name.text) => b";",
            _ => return,
        };
        let is_end = |token: &Token| ends.iter().any(|&end| token.is(end));
        self.define(name, rest.take_while(|token| !is_end(token)), branch, lines);
    }

    /// Records `name` if its `definition` is one literal.
    pub fn define<'a>(
        &mut self,
        name: &Token,
        definition: impl Iterator<Item = Token<'a>>,
        branch: &Branch,
        lines: &mut Lines,
    ) {
        let mut terms = definition.take(12).filter(|token| match token.kind {
            Kind::Mark(b'(' | b')' | b'{' | b'}') => false,
            Kind::Word => {
                token.text != b"size_t" && super::declaration::Element::named(&[*token]).is_none()
            }
            _ => true,
        });
        match (terms.next(), terms.next()) {
            (Some(term), _) if term.text == b"sizeof" => {
                self.computed.insert(stem(name.text));
            }
            (Some(term), None)
                if term.kind == Kind::Number && name.text.len() <= limits::C_CONSTANT_NAME =>
            {
                let Some((value, notation)) = literal::read(&term) else { return };
                let (name, line) = (name.spelling().as_ref().into(), lines.of(name.start));
                let constant =
                    Constant { name, line, span: term.span(), value, notation, contested: false };
                self.all.push((constant, branch.clone()));
            }
            _ => {}
        }
    }

    /// Gives each array the constants that may state its size.
    pub fn assign(&self, arrays: &mut [Array], places: &[Place]) {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        let mut by_stem = HashMap::<_, Vec<_>>::new();
        let mut unowned = Vec::new();
        for (index, (constant, _)) in self.all.iter().enumerate() {
            by_name.entry(&constant.name).or_default().push(index);
            if is_size(&constant.name) {
                let stem = stem(&constant.name);
                match self.array_stems.contains(&stem) {
                    true => by_stem.entry(stem).or_default().push(index),
                    false => unowned.push(index),
                }
            }
        }
        let mut claims = HashMap::<usize, usize>::new();
        for (array, place) in arrays.iter_mut().zip(places) {
            let stem = stem(&array.name);
            let sizes = &mut array.sizes;
            let mut named = self.visible(by_stem.get(&stem).map_or(&[], Vec::as_slice), place);
            // Of `a_size` and `A_SIZE`, the one that spells the array's own name is meant.
            let spells = |c: &Constant| c.name.starts_with(&array.name);
            if named.iter().any(spells) {
                named.retain(spells);
            }
            sizes.named = named;
            sizes.computed = self.computed.contains(&stem);
            for name in sizes.length.iter().flat_map(|length| length.names()) {
                let indices = by_name.get(name).map_or(&[][..], Vec::as_slice);
                sizes.in_length.extend(self.visible(indices, place).into_iter().take(1));
            }
            if sizes.named.is_empty() && !sizes.computed {
                let beside = self.neighbourhood(place.start);
                sizes.nearby = self.visible(&unowned, place);
                sizes.nearby.retain(|constant| beside.contains(&constant.span.start));
            }
            let claimed: HashSet<_> = array.claims().map(|c| c.span.start).collect();
            claimed.into_iter().for_each(|start| *claims.entry(start).or_default() += 1);
        }
        for array in arrays {
            let sizes = &mut array.sizes;
            for constant in
                sizes.named.iter_mut().chain(&mut sizes.in_length).chain(&mut sizes.nearby)
            {
                constant.contested |=
                    claims.get(&constant.span.start).is_some_and(|&count| count > 1);
            }
        }
    }

    /// Those of the constants at `indices` that a build can hold together with `place`.
    fn visible(&self, indices: &[usize], place: &Place) -> Vec<Constant> {
        let middle = indices.partition_point(|&index| self.all[index].0.span.start < place.start);
        let near = &indices[middle.saturating_sub(limits::C_CONSTANT_REACH)
            ..indices.len().min(middle + limits::C_CONSTANT_REACH)];
        let near = near.iter().map(|&index| &self.all[index]);
        let near: Vec<_> = near.filter(|(_, branch)| !branch.excludes(&place.branch)).collect();
        let rivals = |name: &Name| near.iter().filter(|(c, _)| c.name == *name).collect::<Vec<_>>();
        let visible = near.iter().filter_map(|(constant, branch)| {
            let mut rivals = rivals(&constant.name);
            if rivals.iter().any(|(_, branch)| *branch == place.branch) {
                (*branch == place.branch).then_some(())?;
                rivals.retain(|(_, branch)| *branch == place.branch);
            }
            Some(Constant { contested: rivals.len() > 1, ..constant.clone() })
        });
        visible.collect()
    }

    /// The text from the array before the one at `start` to the array after it.
    fn neighbourhood(&self, start: usize) -> Range<usize> {
        let index = self.array_starts.partition_point(|&other| other < start);
        let before = self.array_starts[..index].last().copied().unwrap_or(0);
        before..self.array_starts.get(index + 1).copied().unwrap_or(usize::MAX)
    }
}

fn is_size(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name).to_ascii_lowercase();
    SIZE_WORDS.iter().any(|word| name.contains(word))
}

/// What the names of an array and of its size share: `pBlur_isa` and `iBlur_isa_size` give `blurisa`.
fn stem(name: &[u8]) -> String {
    let prefix = name.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    let is_hungarian = prefix <= 2 && name.get(prefix).is_some_and(u8::is_ascii_uppercase);
    let name = String::from_utf8_lossy(if is_hungarian { &name[prefix..] } else { name });
    let name = name.to_ascii_lowercase();
    SIZE_WORDS.iter().fold(name, |name, word| name.replace(word, "")).replace('_', "")
}
