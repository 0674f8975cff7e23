//! Stores a new object in an array, and makes its size constants follow.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;

use super::array::Form;
use super::constant::Constant;
use super::expression::{Expression, Term};
use super::included::{self, Part};
use super::lengths::Lengths;
use super::rewrite::new_tail;
use super::size_name::{is_size, stem};
use super::sizes::{Extent, Sizes, evaluate};
use super::splice::{Splice, spliced};
use super::{HeaderEdit, NewText, SourceEdit};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct FileChanges {
    pub splices: Vec<Splice>,
    pub notes: Vec<String>,
}

/// The changes to lengths and constants that one edit needs.
pub(super) struct Resize<'a> {
    pub lengths: &'a Lengths,
    pub index: usize,
    pub sizes: &'a Sizes<'a>,
    pub old: Extent,
    pub new: Extent,
    /// Constants, with their new values.
    updates: Vec<(Constant, u64)>,
    /// By the position of the header, or `None` for the source.
    changes: BTreeMap<Option<usize>, FileChanges>,
    stale: Vec<String>,
    /// The lines that `stale` names.
    reported: HashSet<(Option<usize>, usize)>,
}

impl Lengths {
    /// The source with `object` in the place of the first `old_size` bytes of the array at `index`.
    pub fn replace(&self, index: usize, old_size: usize, object: &[u8]) -> Result<SourceEdit> {
        let array = &self.source().arrays[index];
        if let Some(fault) = &array.fault {
            return Err(fault.clone());
        }
        if object.is_empty() {
            return Err(Error::refused("a C array cannot be empty").on_line(array.line));
        }
        let sizes = &self.sizes(index);
        let old = sizes.extent(old_size);
        if array.bytes[..old.object] == *object {
            return Ok(SourceEdit::default());
        }
        let mut notes = Vec::new();
        let (tail, new) = new_tail(sizes, old, object, &mut notes);
        let mut resize = Resize {
            lengths: self,
            index,
            sizes,
            old,
            new,
            updates: Vec::new(),
            changes: BTreeMap::from([(None, FileChanges { splices: Vec::new(), notes })]),
            stale: Vec::new(),
            reported: HashSet::new(),
        };
        let mut headers = Vec::new();
        if let Form::Included(parts) = &array.form {
            let words = &object[..object.len() - object.len() % array.element.width];
            headers = resize.update_parts(parts, &[words, &tail].concat())?;
        }
        if sizes.measures(old) != sizes.measures(new) {
            resize.update_sizes()?;
        }

        let FileChanges { splices, notes } = resize.changes.remove(&None).unwrap_or_default();
        for (header, changes) in resize.changes {
            let Some(file) = header.map(|header| self.header(header).clone()) else { continue };
            let text = spliced(&file.text, changes.splices);
            headers.push(HeaderEdit { file, text, notes: changes.notes });
        }
        let text = NewText::Changed { index, tail, splices };
        Ok(SourceEdit { text, notes, stale: resize.stale, headers })
    }
}

impl Resize<'_> {
    fn update_sizes(&mut self) -> Result<()> {
        self.update_size_constants();
        self.update_definition()?;
        for declaration in self.lengths.declarations_of(self.sizes.array) {
            self.update_declaration(&declaration);
        }
        self.write_constants();
        self.update_calls();
        self.report_assertion();
        self.report_leftovers();
        for cause in &self.lengths.unread {
            self.stale.push(format!("a header may state the size, and cannot be read: {cause}"));
        }
        let has_followed = !self.updates.is_empty() || self.sizes.is_computed;
        if !has_followed && self.stale.is_empty() && self.old.object != self.new.object {
            let size = self.new.object;
            self.changes(None).notes.push(format!(
                "found no size constant; if another file has one, the object now has {size} bytes"
            ));
        }
        Ok(())
    }

    /// The new text of the files that hold the array's values.
    fn update_parts(&mut self, parts: &[Part], bytes: &[u8]) -> Result<Vec<HeaderEdit>> {
        let array = self.sizes.array;
        let new = included::rewrite(array, parts, bytes)?;
        if new.has_moved_values {
            let message = "values would move from one included file to another; edit each file";
            self.report(None, array.line, message);
        }
        let paths = HashSet::<_>::from_iter(new.edits.iter().map(|edit| &edit.file.path));
        for (index, other) in self.lengths.source().arrays.iter().enumerate() {
            if index != self.index
                && let Form::Included(parts) = &other.form
                && let Some(part) = parts.iter().find(|part| paths.contains(&part.file.path))
            {
                let message =
                    format!("{} includes {} too, and would change", other.name, part.file.name);
                self.report(None, other.line, message);
            }
        }
        Ok(new.edits)
    }

    pub(super) fn changes(&mut self, header: Option<usize>) -> &mut FileChanges {
        self.changes.entry(header).or_default()
    }

    pub(super) fn is_spliced(&self, header: Option<usize>, offset: usize) -> bool {
        let mut splices = self.changes.get(&header).into_iter().flat_map(|it| &it.splices);
        splices.any(|(span, _)| span.contains(&offset))
    }

    /// Says what the edit leaves wrong on a line, unless that line is named already.
    pub(super) fn report(&mut self, header: Option<usize>, line: usize, message: impl Display) {
        if self.reported.insert((header, line)) {
            self.stale.push(format!("{}: {message}", self.lengths.place(header, line)));
        }
    }

    /// Reports a number that has the old size, and may or may not mean it.
    pub(super) fn report_suspect(
        &mut self,
        header: Option<usize>,
        line: usize,
        subject: impl Display,
        new: u64,
    ) {
        let name = &self.sizes.array.name;
        let message =
            format_args!("cannot tell if {subject} is the size of {name}; if so, it must be {new}");
        self.report(header, line, message);
    }

    pub(super) fn report_constant(&mut self, constant: &Constant, new: u64) {
        self.report_suspect(constant.header, constant.line, &constant.name, new);
    }

    /// What `value` becomes, if it is a measure of the array that the edit changes.
    pub(super) fn new_measure(&self, value: u64) -> Option<u64> {
        self.sizes.remeasured(value, self.old, self.new).filter(|&new| new != value)
    }

    pub(super) fn set(&mut self, constant: &Constant, value: u64) {
        self.updates.retain(|(other, _)| other.id() != constant.id());
        self.updates.push((constant.clone(), value));
    }

    fn update_of(&self, constant: &Constant) -> Option<u64> {
        self.updates.iter().find(|(other, _)| other.id() == constant.id()).map(|(_, value)| *value)
    }

    /// Whether `constant` follows the edit, or has been judged as a length.
    pub(super) fn is_settled(&self, constant: &Constant) -> bool {
        self.new_value_of(constant) != constant.value
            || self.update_of(constant).is_some()
            || self.reported.contains(&(constant.header, constant.line))
            || self.sizes.in_length.iter().any(|other| other.id() == constant.id())
            || self.sizes.in_declarations.contains(&constant.name)
    }

    fn new_value_of(&self, constant: &Constant) -> u64 {
        if let Some(value) = self.update_of(constant) {
            return value;
        }
        let mut inner = self.lengths.constants_in(&constant.definition, self.sizes.array);
        for term in &mut inner {
            term.value = self.update_of(term).unwrap_or(term.value);
        }
        evaluate(&constant.definition, &inner).unwrap_or(constant.value)
    }

    /// The value of `expression` once the constants are updated.
    pub(super) fn new_value(&self, expression: &Expression) -> Option<u64> {
        let mut constants = self.lengths.constants_in(expression, self.sizes.array);
        for constant in &mut constants {
            constant.value = self.new_value_of(constant);
        }
        evaluate(expression, &constants)
    }

    /// Makes arithmetic such as `402 + 1` come to `wanted`, by a change to one term that measures
    /// the array. Returns whether it does.
    pub(super) fn follow(&mut self, sum: &Expression, header: Option<usize>, wanted: u64) -> bool {
        if self.new_value(sum) == Some(wanted) {
            return true;
        }
        let constants = self.lengths.constants_in(sum, self.sizes.array);
        for (index, term) in sum.terms().iter().enumerate() {
            let new_term = |value| {
                let new = self.new_measure(value)?;
                (self.new_value(&sum.with_number(index, new)) == Some(wanted)).then_some(new)
            };
            if let Term::Number(value, notation, span) = term
                && let Some(new) = new_term(*value)
            {
                self.changes(header).splices.push((span.clone(), notation.spell(new)));
                return true;
            }
            if let Term::Name(name) = term
                && let Some(constant) = constants.iter().find(|constant| constant.name == *name)
                && constant.definition.is_number()
                && self.is_free(constant)
                && let Some(new) = new_term(constant.value)
            {
                self.set(constant, new);
                return true;
            }
        }
        false
    }

    /// Whether `constant` has one definition, and serves no other array.
    pub(super) fn is_free(&self, constant: &Constant) -> bool {
        let mut candidates = self.sizes.named.iter().chain(&self.sizes.in_length);
        !constant.is_redefined
            && self.lengths.other_user(constant, self.sizes.array).is_none()
            && !candidates.any(|other| other.id() == constant.id() && other.is_shared)
    }

    fn update_size_constants(&mut self) {
        let Self { sizes, old, new, .. } = *self;
        let name = &sizes.array.name;
        for constant in &sizes.named {
            match sizes.resized(constant, old, new) {
                Some(value) if value == constant.value => {}
                Some(value) if constant.is_ambiguous() => self.report_constant(constant, value),
                Some(value) => self.set(constant, value),
                None if !is_size(&constant.name)
                    || sizes.measures(new).contains(&constant.value) => {}
                None => {
                    let message = format_args!(
                        "{} is {}, which was not the size of {name}; that goes from {} to {} bytes",
                        constant.name, constant.value, old.object, new.object
                    );
                    self.report(constant.header, constant.line, message);
                }
            }
        }

        let resized = |constant| Some((constant, sizes.resized(constant, old, new)?));
        let fitting = Vec::from_iter(sizes.nearby.iter().filter_map(resized));
        for &(constant, value) in fitting.iter().filter(|(it, value)| it.value != *value) {
            if fitting.len() > 1 || constant.is_ambiguous() {
                self.report_constant(constant, value);
            } else {
                self.set(constant, value);
            }
        }

        for (header, file) in self.lengths.files() {
            if let Some((constant, line)) = file.size_facts().constants.unknown.get(&stem(name)) {
                let message =
                    format_args!("cannot work out {constant}; {name} now has {} bytes", new.object);
                self.report(header, *line, message);
            }
        }
    }

    fn write_constants(&mut self) {
        // Arithmetic goes first, since it may hand its change on to a plain constant.
        for (constant, new) in self.updates.clone() {
            if !constant.definition.is_number()
                && !self.follow(&constant.definition, constant.header, new)
            {
                self.set(&constant, constant.value);
                let message = format_args!("change {} to {new} by hand", constant.name);
                self.report(constant.header, constant.line, message);
            }
        }
        for (constant, new) in self.updates.clone() {
            let Constant { name, header, line, value, .. } = &constant;
            if *value == new {
                continue;
            }
            let changes = self.changes(*header);
            if let Some(Term::Number(_, notation, span)) = constant.definition.only_term() {
                changes.splices.push((span.clone(), notation.spell(new)));
            }
            changes.notes.push(format!("line {line}: changed {name} from {value} to {new}"));
            if let Some(user) = self.lengths.other_user(&constant, self.sizes.array) {
                self.report(*header, *line, format_args!("{name} is also in the length of {user}"));
            }
        }
    }
}
