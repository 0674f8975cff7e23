//! What a source and its headers say about the size of an array: its declared length, the
//! declarations that repeat it, size constants, and calls that pass it with its size.

use std::collections::{HashMap, HashSet};

use super::call::SizeArgument;
use super::constant::{Constant, Constants, is_size, stem};
use super::declaration::ForwardDeclaration;
use super::expression::Expression;
use super::scan::Scanner;
use super::size_facts::SizeFacts;
use super::sizes::Sizes;
use super::{Array, Header, Source};
use crate::{Blob, Name, limits};

/// An index of the lengths and size constants of a source and its headers.
#[derive(Default)]
pub(crate) struct Lengths {
    headers: Vec<IndexedHeader>,
    /// The source's size constants, by the stem of the array that they are named after.
    sizes_by_stem: HashMap<String, Vec<usize>>,
    /// The source's size constants that are named after no array.
    other_sizes: Vec<usize>,
    declarations: HashMap<Name, Vec<ForwardDeclaration>>,
    /// The literals that calls in the source pass after each name.
    arguments: HashMap<Name, Vec<SizeArgument>>,
    /// The indices of the arrays, in the order of their names.
    by_name: Vec<usize>,
    /// For each name in a length, up to two arrays whose lengths have it.
    users: HashMap<Name, Vec<Name>>,
    /// For each constant, by its [`Constant::id`], the arrays that it may belong to.
    claims: HashMap<(Option<usize>, usize), Claims>,
}

struct IndexedHeader {
    name: Name,
    text: Blob,
    constants: Constants,
    sizes_by_stem: HashMap<String, Vec<usize>>,
}

/// How many arrays a constant may belong to.
#[derive(Default)]
struct Claims {
    /// Those that start as an object does.
    with_signature: usize,
    all: usize,
}

impl Lengths {
    pub fn new<'a>(source: &Source, headers: impl Iterator<Item = &'a Header>) -> Self {
        let mut lengths = Self::default();
        lengths.add_declarations(&source.arrays, &source.size_facts().declarations, None);
        for (position, Header { name, text }) in headers.enumerate() {
            let header = Scanner::new(text, &[]).run();
            let facts = SizeFacts::read(&header);
            lengths.add_declarations(&header.arrays, &facts.declarations, Some(position));
            let mut constants = facts.constants;
            constants.all.iter_mut().for_each(|constant| constant.header = Some(position));
            let (name, text, sizes_by_stem) =
                (name.clone(), text.clone(), sizes_by_stem(&constants));
            lengths.headers.push(IndexedHeader { name, text, constants, sizes_by_stem });
        }

        for argument in &source.size_facts().arguments {
            lengths.arguments.entry(argument.array.clone()).or_default().push(argument.clone());
        }

        let stems: HashSet<_> = source.arrays.iter().map(|array| stem(&array.name)).collect();
        lengths.sizes_by_stem = sizes_by_stem(&source.size_facts().constants);
        let unowned = lengths.sizes_by_stem.extract_if(move |stem, _| !stems.contains(stem));
        lengths.other_sizes = unowned.flat_map(|(_, indices)| indices).collect();
        lengths.other_sizes.sort_unstable();

        lengths.by_name.extend(0..source.arrays.len());
        lengths.by_name.sort_by_key(|&index| &source.arrays[index].name);

        for (index, array) in source.arrays.iter().enumerate() {
            if array.resembles.is_none() && (array.fault.is_some() || array.is_all_zeros()) {
                continue;
            }
            let sizes = lengths.candidates(source, index);
            for id in sizes.claimed().map(Constant::id).collect::<HashSet<_>>() {
                let claims = lengths.claims.entry(id).or_default();
                claims.with_signature += usize::from(array.resembles.is_some());
                claims.all += 1;
            }
        }
        lengths
    }

    fn add_declarations(
        &mut self,
        arrays: &[Array],
        declarations: &[ForwardDeclaration],
        header: Option<usize>,
    ) {
        let defined = arrays.iter().filter_map(|it| Some((&it.name, it.length.as_ref()?)));
        let declared = declarations.iter().map(|it| (&it.name, &it.length));
        for (array, length) in defined.chain(declared) {
            for name in length.names() {
                let users = self.users.entry(name.clone()).or_default();
                if users.len() < 2 && !users.contains(array) {
                    users.push(array.clone());
                }
            }
        }
        for declaration in declarations {
            let same_name = self.declarations.entry(declaration.name.clone()).or_default();
            same_name.push(ForwardDeclaration { header, ..declaration.clone() });
        }
    }

    /// The constants of the array at `index`. Those that may also belong to another are marked as shared.
    pub(super) fn sizes<'a>(&self, source: &'a Source, index: usize) -> Sizes<'a> {
        let mut sizes = self.candidates(source, index);
        let array = sizes.array;
        let names = self.declarations_of(array).flat_map(|declaration| declaration.length.names());
        sizes.in_declarations = names.cloned().collect();
        for constant in sizes.named.iter_mut().chain(&mut sizes.in_length).chain(&mut sizes.nearby)
        {
            // A table does not take a constant from an array that is known to hold an object.
            let claims =
                self.claims.get(&constant.id()).map_or(0, |claims| match array.resembles {
                    Some(_) => claims.with_signature,
                    None => claims.all,
                });
            constant.is_shared = claims > 1
                || constant.header.is_some() && self.other_user(constant, array).is_some();
        }
        sizes
    }

    /// The constants that may belong to the array at `index`, without a look at other arrays' claims.
    fn candidates<'a>(&self, source: &'a Source, index: usize) -> Sizes<'a> {
        let array = &source.arrays[index];
        let (own_constants, stem) = (&source.size_facts().constants, stem(&array.name));
        let files = || {
            let headers = self.headers.iter().map(|it| (&it.constants, &it.sizes_by_stem));
            [(own_constants, &self.sizes_by_stem)].into_iter().chain(headers)
        };
        let visible = files()
            .filter_map(|(constants, sizes)| Some(constants.visible(sizes.get(&stem)?, array)));
        let mut named: Vec<_> = visible.flatten().collect();
        // Of `a_size` and `A_SIZE`, the one that spells the array's own name is meant.
        let spells_name = |constant: &Constant| constant.name.starts_with(&array.name);
        if named.iter().any(spells_name) {
            named.retain(spells_name);
        }
        let is_computed = files().any(|(constants, _)| constants.computed.contains(&stem));
        let mut nearby = Vec::new();
        if named.iter().all(|constant| constant.header.is_some()) && !is_computed {
            let start = |array: &Array| array.span.start;
            let after = source.arrays[..index].last().map_or(0, start);
            let before = source.arrays.get(index + 1).map_or(usize::MAX, start);
            nearby = own_constants.visible(&self.other_sizes, array);
            nearby.retain(|constant| (after..before).contains(&constant.span.start));
        }
        let in_length =
            array.length.as_ref().map(|length| self.constants_in(length, source, array));
        let in_length = in_length.unwrap_or_default();
        Sizes { array, in_length, named, nearby, is_computed, in_declarations: Vec::new() }
    }

    /// The constants that `length` mentions. The source's own come before those of a header.
    pub(super) fn constants_in(
        &self,
        length: &Expression,
        source: &Source,
        array: &Array,
    ) -> Vec<Constant> {
        let in_headers = |name| {
            let mut found =
                self.headers.iter().filter_map(|it| it.constants.definition_of(name, array));
            let first = found.next()?;
            Some(Constant { is_redefined: first.is_redefined || found.next().is_some(), ..first })
        };
        let own_constants = &source.size_facts().constants;
        let find = |name| own_constants.definition_of(name, array).or_else(|| in_headers(name));
        length.names().filter_map(find).collect()
    }

    /// The literals that follow `array` in calls.
    pub(super) fn arguments_of(&self, array: &Array) -> impl Iterator<Item = &SizeArgument> {
        let arguments = self.arguments.get(&array.name).into_iter().flatten();
        arguments.take(limits::C_NAMESAKES).filter(|it| !it.branch.contradicts(&array.branch))
    }

    /// The first call with `array` that is not followed, because there are too many.
    pub(super) fn first_unread_argument(&self, array: &Array) -> Option<&SizeArgument> {
        self.arguments.get(&array.name)?.get(limits::C_NAMESAKES)
    }

    /// Whether the calls that name the array at `index` mean all of it, and no other real array.
    pub(super) fn is_passed_whole(&self, source: &Source, index: usize) -> bool {
        let array = &source.arrays[index];
        let real_arrays = self.namesakes(source, index).filter(|it| !it.is_placeholder);
        self.arguments_of(array).all(|argument| {
            !argument.has_offset
                && real_arrays.clone().all(|it| it.branch.contradicts(&argument.branch))
        })
    }

    /// The declarations that repeat the length of `array`.
    pub(super) fn declarations_of(
        &self,
        array: &Array,
    ) -> impl Iterator<Item = &ForwardDeclaration> {
        let same_name = self.declarations.get(&array.name).into_iter().flatten();
        same_name.take(limits::C_NAMESAKES).filter(|declaration| {
            !declaration.branch.contradicts(&array.branch)
                && declaration.element.is_none_or(|element| element.width == array.element.width)
        })
    }

    /// Whether its file declares the name again, as in another namespace or branch. Only one of the
    /// two may be about `array`.
    pub(super) fn is_declared_twice(
        &self,
        declaration: &ForwardDeclaration,
        array: &Array,
    ) -> bool {
        self.declarations_of(array).filter(|other| other.header == declaration.header).count() > 1
    }

    /// The arrays, besides that at `index`, which `declaration` may declare.
    pub(super) fn other_definitions<'a>(
        &self,
        source: &'a Source,
        index: usize,
        declaration: &ForwardDeclaration,
    ) -> impl Iterator<Item = &'a Array> {
        self.namesakes(source, index).filter(|it| !it.branch.contradicts(&declaration.branch))
    }

    /// The other arrays with the name of that at `index`.
    fn namesakes<'a>(
        &self,
        source: &'a Source,
        index: usize,
    ) -> impl Iterator<Item = &'a Array> + Clone {
        let name = &source.arrays[index].name;
        let first = self.by_name.partition_point(|&other| source.arrays[other].name < *name);
        let near = self.by_name[first..].iter().take(limits::C_NAMESAKES);
        let others = near.filter(move |&&other| other != index).map(|&other| &source.arrays[other]);
        others.take_while(move |other| other.name == *name)
    }

    /// Another array than `array` whose length mentions `constant`.
    pub(super) fn other_user(&self, constant: &Constant, array: &Array) -> Option<&Name> {
        self.users.get(&constant.name)?.iter().find(|user| **user != array.name)
    }

    pub(super) fn header_text(&self, header: usize) -> &[u8] {
        &self.headers[header].text
    }

    /// Names a line for a message: `line 3`, or `ramp.h, line 3`.
    pub(super) fn place(&self, header: Option<usize>, line: usize) -> String {
        match header {
            Some(header) => format!("{}, line {line}", self.headers[header].name),
            None => format!("line {line}"),
        }
    }

    pub(super) fn place_of(&self, constant: &Constant) -> String {
        self.place(constant.header, constant.line)
    }
}

fn sizes_by_stem(constants: &Constants) -> HashMap<String, Vec<usize>> {
    let mut sizes = HashMap::<_, Vec<_>>::new();
    for (index, constant) in constants.all.iter().enumerate().filter(|(_, it)| is_size(&it.name)) {
        sizes.entry(stem(&constant.name)).or_default().push(index);
    }
    sizes
}
