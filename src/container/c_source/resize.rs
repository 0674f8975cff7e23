//! Makes the lengths and size constants of an array follow a new object.

use std::collections::BTreeMap;

use memchr::memmem;

use super::call::SizeArgument;
use super::constant::Constant;
use super::declaration::ForwardDeclaration;
use super::expression::{Expression, Term};
use super::lengths::Lengths;
use super::lexer::Lexer;
use super::rewrite::new_tail;
use super::sizes::{Extent, Sizes, evaluate};
use super::splice::{Splice, spliced};
use super::{HeaderEdit, NewText, Source, SourceEdit};
use crate::text::{line_number, listed};
use crate::{Error, Result};

#[derive(Default)]
struct FileChanges {
    splices: Vec<Splice>,
    notes: Vec<String>,
}

/// The changes to lengths and constants that one edit needs.
struct Resize<'a> {
    lengths: &'a Lengths,
    source: &'a Source,
    index: usize,
    sizes: &'a Sizes<'a>,
    old: Extent,
    new: Extent,
    /// Constants, with their new values.
    updates: Vec<(Constant, u64)>,
    stale: Vec<String>,
    in_source: FileChanges,
    in_headers: BTreeMap<usize, FileChanges>,
}

impl Lengths {
    /// The source with `object` in the place of the first `old_size` bytes of the array at `index`.
    pub fn replace(
        &self,
        source: &Source,
        index: usize,
        old_size: usize,
        object: &[u8],
    ) -> Result<SourceEdit> {
        let array = &source.arrays[index];
        if let Some(fault) = &array.fault {
            return Err(fault.clone());
        }
        if object.is_empty() {
            return Err(Error::refused("a C array cannot be empty").on_line(array.line));
        }
        let sizes = &self.sizes(source, index);
        let old = sizes.extent(old_size);
        if array.bytes[..old.object] == *object {
            return Ok(SourceEdit {
                text: NewText::Unchanged,
                notes: Vec::new(),
                stale: Vec::new(),
                headers: Vec::new(),
            });
        }
        let mut in_source = FileChanges::default();
        let (tail, new) = new_tail(array, old, object, &mut in_source.notes);

        let (updates, in_headers) = Default::default();
        let mut resize = Resize {
            lengths: self,
            source,
            index,
            sizes,
            old,
            new,
            updates,
            stale: Vec::new(),
            in_source,
            in_headers,
        };
        resize.update_size_constants();
        resize.update_definition()?;
        self.declarations_of(array).for_each(|it| resize.update_declaration(it));
        resize.write_constants();
        resize.update_calls();
        resize.note_assertion();

        let headers = resize.in_headers.into_iter().map(|(header, changes)| {
            let text = spliced(self.header_text(header), changes.splices);
            HeaderEdit { header, text, notes: changes.notes }
        });
        let FileChanges { splices, notes } = resize.in_source;
        Ok(SourceEdit {
            text: NewText::Changed { index, tail, splices },
            notes,
            stale: resize.stale,
            headers: headers.collect(),
        })
    }
}

impl Resize<'_> {
    /// The number of values in an array of this extent.
    fn count(&self, extent: Extent) -> u64 {
        (extent.array / self.sizes.array.element.width) as u64
    }

    /// Names the first static assertion about the array, which may be about its size.
    fn note_assertion(&mut self) {
        let (text, name) = (&self.source.text, &self.sizes.array.name);
        let mut start = 0;
        while self.old.array != self.new.array
            && let Some(found) = memmem::find(&text[start..], b"tatic_assert")
        {
            let rest = &text[start + found..];
            let statement = &rest[..memchr::memchr(b';', rest).unwrap_or(rest.len())];
            if Lexer::new(statement, 0).any(|token| token.text == name.as_bytes()) {
                let (line, size) = (line_number(text, start + found), self.new.array);
                return self.stale.push(format!(
                    "line {line}: check this assertion by hand; {name} now has {size} bytes"
                ));
            }
            start += found + statement.len();
        }
    }

    fn note(&mut self, note: String) {
        self.in_source.notes.push(note);
    }

    fn changes(&mut self, header: Option<usize>) -> &mut FileChanges {
        match header {
            Some(header) => self.in_headers.entry(header).or_default(),
            None => &mut self.in_source,
        }
    }

    fn set(&mut self, constant: &Constant, value: u64) {
        self.updates.retain(|(other, _)| other.id() != constant.id());
        self.updates.push((constant.clone(), value));
    }

    fn update_of(&self, constant: &Constant) -> Option<u64> {
        self.updates.iter().find(|(other, _)| other.id() == constant.id()).map(|(_, value)| *value)
    }

    /// The value of `length` once the constants are updated.
    fn new_value(&self, length: &Expression, constants: &[Constant]) -> Option<u64> {
        let updated = |it: &Constant| Constant {
            value: self.update_of(it).unwrap_or(it.value),
            ..it.clone()
        };
        evaluate(length, &constants.iter().map(updated).collect::<Vec<_>>())
    }

    fn update_size_constants(&mut self) {
        let Self { lengths, sizes, old, new, .. } = *self;
        let Sizes { array, named, nearby, is_computed, .. } = sizes;
        let fitting = nearby.iter().filter(|constant| sizes.resized(constant, old, new).is_some());
        let fitting: Vec<_> = fitting.collect();
        let is_guess = fitting.len() > 1 || fitting.is_empty() && named.is_empty();
        let unnamed =
            if is_guess && fitting.is_empty() { nearby.iter().collect() } else { fitting };
        let (mut unsure, mut sure): (Vec<_>, Vec<_>) =
            named.iter().partition(|it| it.is_ambiguous());
        for constant in unnamed {
            if is_guess || constant.is_ambiguous() { &mut unsure } else { &mut sure }
                .push(constant);
        }

        let (name, size) = (&array.name, new.object);
        if old.object != size && !unsure.is_empty() {
            let unsure =
                listed(unsure.iter().map(|it| format!("{} ({})", it.name, lengths.place_of(it))));
            self.stale.push(format!(
                "cannot tell which constant is the size of {name}, now {size} bytes; left alone: {unsure}"
            ));
        } else if old.object != size && sure.is_empty() && !is_computed {
            self.note(format!(
                "found no size constant for {name} in this file; if there is one, it should say {size}"
            ));
        }
        for constant in sure {
            let value = sizes.resized(constant, old, new).unwrap_or_else(|| {
                let (place, name, old) = (lengths.place_of(constant), &constant.name, old.object);
                self.note(format!("{place}: {name} was wrong before: the object had {old} bytes"));
                size as u64
            });
            self.set(constant, value);
        }
    }

    /// Updates the length in the array's own brackets, or refuses if the values would not fit it.
    fn update_definition(&mut self) -> Result<()> {
        let Sizes { array, in_length, .. } = self.sizes;
        let Some(length) = &array.length else { return Ok(()) };
        let count = self.count(self.new);
        match (length.only_term(), &in_length[..]) {
            (Some(Term::Number(value, notation, span)), _) => {
                if *value != count {
                    self.in_source.splices.push((span.clone(), notation.spell(count)));
                }
                return Ok(());
            }
            (Some(_), [constant]) if !constant.is_ambiguous() => self.set(constant, count),
            _ => {}
        }
        let room = self.new_value(length, in_length);
        if room.map_or(self.new.array > self.old.array, |room| room < count) {
            let (name, cause) = (&array.name, self.why_not_updated(in_length));
            let message = format!(
                "cannot update the declared length of {name}{cause}; write it as a number, or leave it out"
            );
            return Err(Error::refused(message).on_line(array.line));
        }
        if room != Some(count) && self.new.array != self.old.array {
            self.note(format!("left the declared length alone; the array has {count} values now"));
        }
        Ok(())
    }

    /// Updates a declaration that repeats the length, or says that it needs a change by hand.
    fn update_declaration(&mut self, declaration: &ForwardDeclaration) {
        let Self { lengths, source, index, sizes, .. } = *self;
        let ForwardDeclaration { name, length, header, line, .. } = declaration;
        let constants = lengths.constants_in(length, source, sizes.array);
        let own_length = sizes.array.length.as_ref();
        let old_count = self.count(self.old);
        let count = match own_length.filter(|own| !own.is_number()) {
            Some(own) => self.new_value(own, &sizes.in_length),
            None => Some(self.count(self.new)),
        };
        // A length that cannot be evaluated has not changed.
        let Some(count) = count else { return };
        let is_right = match self.new_value(length, &constants) {
            // Room to spare stays, where the definition takes its length from the declaration.
            Some(value) => value == count || own_length.is_none() && value > count.max(old_count),
            None => count == old_count,
        };
        if is_right {
            return;
        }

        if lengths.is_declared_twice(declaration, sizes.array) {
            let place = lengths.place(*header, *line);
            return self.stale.push(format!(
                "{place}: if this declares the same {name}, change its length to {count} by hand"
            ));
        }
        let others: Vec<_> = lengths.other_definitions(source, index, declaration).collect();
        let other_array = others.iter().find(|other| !other.is_placeholder);
        let is_free = |constant: &Constant| {
            !constant.is_redefined
                && lengths.other_user(constant, sizes.array).is_none()
                && !sizes.named.iter().any(|it| it.id() == constant.id() && it.is_shared)
                && !sizes.in_length.iter().any(|it| it.id() == constant.id())
        };
        match (length.only_term().filter(|_| other_array.is_none()), &constants[..]) {
            (Some(Term::Number(value, notation, span)), _) => {
                let changes = self.changes(*header);
                changes.splices.push((span.clone(), notation.spell(count)));
                let note =
                    format!("line {line}: changed the length of {name} from {value} to {count}");
                changes.notes.push(note);
            }
            (Some(_), [constant]) if is_free(constant) => self.set(constant, count),
            _ => {
                let cause = match other_array {
                    Some(other_array) => {
                        format!(": it also declares the array on line {}", other_array.line)
                    }
                    None => self.why_not_updated(&constants),
                };
                let place = lengths.place(*header, *line);
                return self.stale.push(format!(
                    "{place}: change the length of {name} to {count} by hand{cause}"
                ));
            }
        }
        for dummy in
            others.iter().filter(|other| other.length.as_ref().is_some_and(Expression::is_number))
        {
            self.stale.push(format!(
                "line {}: change the length of this {name} to {count} by hand",
                dummy.line
            ));
        }
    }

    /// Updates the sizes that calls pass with the array, or names their lines.
    fn update_calls(&mut self) {
        let Self { lengths, source, index, sizes, old, new, .. } = *self;
        let is_whole = lengths.is_passed_whole(source, index);
        if let Some(SizeArgument { line, array, .. }) = lengths.first_unread_argument(sizes.array)
            && old.object != new.object
        {
            self.stale.push(format!(
                "line {line}: too many calls take {array}; check those from here on by hand"
            ));
        }
        for argument in lengths.arguments_of(sizes.array) {
            let SizeArgument { array, function, line, span, value, notation, .. } = argument;
            let mut measures = sizes.in_bytes(old).into_iter().zip(sizes.in_bytes(new));
            let size = match measures.find(|(old, _)| old == value) {
                Some((_, size)) => size,
                None if argument.is_known_size() => new.object as u64,
                None => continue,
            };
            // A macro that declares the array looks like a call, and has been updated as a length.
            if size == *value || self.in_source.splices.iter().any(|(other, _)| other == span) {
                continue;
            }
            // With the array in second place, as in `memcpy`, the size is also that of the first.
            match function.as_ref().filter(|_| is_whole) {
                Some(function) => {
                    self.in_source.splices.push((span.clone(), notation.spell(size)));
                    self.note(format!(
                        "line {line}: changed the size in the call of {function} from {value} to {size}"
                    ));
                }
                None => self.stale.push(format!(
                    "line {line}: check the size {value} in this call by hand; {array} has {} bytes now",
                    new.object
                )),
            }
        }
    }

    /// Why a length with these constants cannot change, as the end of a sentence.
    fn why_not_updated(&self, constants: &[Constant]) -> String {
        let cause = constants.iter().find_map(|constant| {
            let (name, place) = (&constant.name, self.lengths.place_of(constant));
            match self.lengths.other_user(constant, self.sizes.array) {
                Some(user) => Some(format!(": {user} shares {name} ({place})")),
                None => {
                    constant.is_redefined.then(|| format!(": {name} ({place}) is defined twice"))
                }
            }
        });
        cause.unwrap_or_default()
    }

    fn write_constants(&mut self) {
        for (constant, new) in std::mem::take(&mut self.updates) {
            let Constant { name, line, value, .. } = &constant;
            if *value == new {
                continue;
            }
            let changes = self.changes(constant.header);
            changes.splices.push((constant.span.clone(), constant.notation.spell(new)));
            changes.notes.push(format!("line {line}: changed {name} from {value} to {new}"));
            if let Some(user) = self.lengths.other_user(&constant, self.sizes.array) {
                self.note(format!(
                    "line {line}: {name} is also in the length of {user}; check that array"
                ));
            }
        }
    }
}
