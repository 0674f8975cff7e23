//! What a source and its headers say about the size of an array: its declared length, the
//! declarations that repeat it, size constants, and calls that pass it with its size.
//!
//! Each file has its own index, so a header costs nothing more for each source that includes it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::call::SizeArgument;
use super::constant::Constant;
use super::declaration::ForwardDeclaration;
use super::expression::Expression;
use super::size_name::stem;
use super::sizes::Sizes;
use super::{Array, Header, IncludedFile, Source};
use crate::{Name, limits};

/// The lengths and size constants of a source and its headers.
pub(crate) struct Lengths {
    source: Arc<Source>,
    headers: Vec<Header>,
    /// For each header that exists and could not be read, its name and the cause.
    pub(super) unread: Vec<String>,
    /// The stems of the source's arrays.
    stems: HashSet<String>,
    /// The source's size constants that are named after no array.
    other_sizes: Vec<usize>,
    /// The indices of the arrays, in the order of their names.
    by_name: Vec<usize>,
    /// For each constant, by its [`Constant::id`], the arrays that it may belong to.
    claims: HashMap<(Option<usize>, usize), Claims>,
}

/// How many arrays a constant may belong to.
#[derive(Default)]
struct Claims {
    /// Those that start as an object does.
    with_signature: usize,
    all: usize,
}

impl Lengths {
    pub fn new(source: Arc<Source>, headers: Vec<Header>, unread: Vec<String>) -> Self {
        let stems: HashSet<_> = source.arrays.iter().map(|array| stem(&array.name)).collect();
        let sizes = source.size_facts().constants.sizes_by_stem.iter();
        let unowned = sizes.filter(|(stem, _)| !stems.contains(*stem));
        let mut other_sizes = Vec::from_iter(unowned.flat_map(|(_, indices)| indices).copied());
        other_sizes.sort_unstable();
        let mut by_name = Vec::from_iter(0..source.arrays.len());
        by_name.sort_by_key(|&index| &source.arrays[index].name);

        let claims = HashMap::new();
        let mut lengths = Self { source, headers, unread, stems, other_sizes, by_name, claims };
        lengths.claims = lengths.count_claims();
        lengths
    }

    fn count_claims(&self) -> HashMap<(Option<usize>, usize), Claims> {
        let mut all = HashMap::<_, Claims>::new();
        for (index, array) in self.source.arrays.iter().enumerate() {
            if array.resembles.is_none() && (array.fault.is_some() || array.is_all_zeros()) {
                continue;
            }
            for id in self.candidates(index).claimed().map(Constant::id).collect::<HashSet<_>>() {
                let claims = all.entry(id).or_default();
                claims.with_signature += usize::from(array.resembles.is_some());
                claims.all += 1;
            }
        }
        all
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    pub fn headers(&self) -> &[Header] {
        &self.headers
    }

    /// The source, and then each header with its position.
    pub(super) fn files(&self) -> impl Iterator<Item = (Option<usize>, &Source)> {
        let headers = self.headers.iter().enumerate();
        let headers = headers.map(|(position, header)| (Some(position), &*header.source));
        [(None, &*self.source)].into_iter().chain(headers)
    }

    /// The constants of the array at `index`. Those that may also belong to another are marked as shared.
    pub(super) fn sizes(&self, index: usize) -> Sizes<'_> {
        let mut sizes = self.candidates(index);
        let array = sizes.array;
        for declaration in self.declarations_of(array) {
            sizes.in_declarations.extend(declaration.length.names().cloned());
        }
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
    fn candidates(&self, index: usize) -> Sizes<'_> {
        let array = &self.source.arrays[index];
        let own_constants = &self.source.size_facts().constants;
        let stem = stem(&array.name);
        let mut named = Vec::new();
        let mut is_computed = false;
        for (header, file) in self.files() {
            let constants = &file.size_facts().constants;
            if let Some(indices) = constants.sizes_by_stem.get(&stem) {
                named.extend(constants.visible(indices, array, header));
            }
            is_computed |= constants.computed.contains(&stem);
        }
        // Of `a_size` and `A_SIZE`, the one that spells the array's own name is meant.
        let spells_name = |constant: &Constant| constant.name.starts_with(&array.name);
        if named.iter().any(spells_name) {
            named.retain(spells_name);
        }
        let mut nearby = Vec::new();
        if let Some(structure) = &array.structure {
            named = own_constants.sizes_within(structure);
        } else if named.iter().all(|constant| constant.header.is_some()) && !is_computed {
            let start = |array: &Array| array.span.start;
            let after = self.source.arrays[..index].last().map_or(0, start);
            let before = self.source.arrays.get(index + 1).map_or(usize::MAX, start);
            nearby = own_constants.visible(&self.other_sizes, array, None);
            nearby.retain(|constant| (after..before).contains(&constant.offset));
        }
        let in_length = array.length.as_ref().map(|length| self.constants_in(length, array));
        let in_length = in_length.unwrap_or_default();
        Sizes { array, in_length, named, nearby, is_computed, in_declarations: Vec::new() }
    }

    /// Whether `constant` is named after, or counted in, another array than that of `sizes`.
    pub(super) fn belongs_to_another(&self, constant: &Constant, sizes: &Sizes) -> bool {
        let own_claims = usize::from(sizes.claimed().any(|it| it.id() == constant.id()));
        let its_stem = stem(&constant.name);
        self.claims.get(&constant.id()).is_some_and(|claims| claims.all > own_claims)
            || self.stems.contains(&its_stem) && its_stem != stem(&sizes.array.name)
            || self.other_user(constant, sizes.array).is_some()
    }

    /// The constants that `expression` mentions. The source's own come before those of a header.
    pub(super) fn constants_in(&self, expression: &Expression, array: &Array) -> Vec<Constant> {
        expression.names().filter_map(|name| self.constant(name, array)).collect()
    }

    fn constant(&self, name: &Name, array: &Array) -> Option<Constant> {
        let mut found = self.files().filter_map(|(header, file)| {
            file.size_facts().constants.definition_of(name, array, header)
        });
        let mut first = found.next()?;
        first.is_redefined |= first.header.is_some() && found.next().is_some();
        Some(first)
    }

    /// The literals that follow `array` in calls.
    pub(super) fn arguments_of(&self, array: &Array) -> impl Iterator<Item = &SizeArgument> {
        let arguments = self.source.size_facts().arguments.get(&array.name).into_iter().flatten();
        arguments.take(limits::C_NAMESAKES).filter(|it| !it.branch.contradicts(&array.branch))
    }

    /// The first call with `array` that is not followed, because there are too many.
    pub(super) fn first_unread_argument(&self, array: &Array) -> Option<&SizeArgument> {
        self.source.size_facts().arguments.get(&array.name)?.get(limits::C_NAMESAKES)
    }

    /// Whether the calls that name the array at `index` mean all of it, and no other real array.
    pub(super) fn is_passed_whole(&self, index: usize) -> bool {
        let real_arrays = self.namesakes(index).filter(|it| !it.is_placeholder);
        self.arguments_of(&self.source.arrays[index]).all(|argument| {
            !argument.has_offset
                && real_arrays.clone().all(|it| it.branch.contradicts(&argument.branch))
        })
    }

    /// The declarations that repeat the length of `array`.
    pub(super) fn declarations_of(
        &self,
        array: &Array,
    ) -> impl Iterator<Item = ForwardDeclaration> {
        let same_name = self.files().flat_map(|(header, file)| {
            let declarations =
                file.size_facts().declarations.get(&array.name).into_iter().flatten();
            declarations
                .map(move |declaration| ForwardDeclaration { header, ..declaration.clone() })
        });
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
    pub(super) fn other_definitions(
        &self,
        index: usize,
        declaration: &ForwardDeclaration,
    ) -> impl Iterator<Item = &Array> {
        self.namesakes(index).filter(|it| !it.branch.contradicts(&declaration.branch))
    }

    /// The other arrays with the name of that at `index`.
    fn namesakes(&self, index: usize) -> impl Iterator<Item = &Array> + Clone {
        let arrays = &self.source.arrays;
        let name = &arrays[index].name;
        let first = self.by_name.partition_point(|&other| arrays[other].name < *name);
        let near = self.by_name[first..].iter().take(limits::C_NAMESAKES);
        let others = near.filter(move |&&other| other != index).map(|&other| &arrays[other]);
        others.take_while(move |other| other.name == *name)
    }

    /// Whether the source has an array called `name`.
    pub(super) fn has_array(&self, name: &[u8]) -> bool {
        let arrays = &self.source.arrays;
        self.by_name.binary_search_by(|&index| arrays[index].name.as_bytes().cmp(name)).is_ok()
    }

    /// Another array than `array` whose length mentions `constant`.
    pub(super) fn other_user(&self, constant: &Constant, array: &Array) -> Option<&Name> {
        let users =
            self.files().filter_map(|(_, file)| file.size_facts().users.get(&constant.name));
        users.flatten().find(|user| **user != array.name)
    }

    pub(super) fn header(&self, position: usize) -> &IncludedFile {
        &self.headers[position].file
    }

    /// Names a line for a message: `line 3`, or `ramp.h, line 3`.
    pub(super) fn place(&self, header: Option<usize>, line: usize) -> String {
        match header {
            Some(header) => format!("{}, line {line}", self.header(header).name),
            None => format!("line {line}"),
        }
    }

    pub(super) fn place_of(&self, constant: &Constant) -> String {
        self.place(constant.header, constant.line)
    }
}
