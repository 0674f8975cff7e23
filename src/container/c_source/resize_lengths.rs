//! Makes the lengths in an array's declarations, and the sizes in calls, follow a new object.

use memchr::memmem;

use super::call::SizeArgument;
use super::constant::Constant;
use super::declaration::ForwardDeclaration;
use super::expression::{Expression, Term};
use super::lexer::{Kind, Lexer};
use super::resize::Resize;
use super::sizes::{Extent, Sizes};
use crate::text::line_number;
use crate::{Error, Result};

impl Resize<'_> {
    /// The length of an array of this extent.
    fn count(&self, extent: Extent) -> u64 {
        (extent.array / self.sizes.array.item_size()) as u64
    }

    /// Updates the length in the array's own brackets, or refuses if the values would not fit it.
    pub(super) fn update_definition(&mut self) -> Result<()> {
        let Sizes { array, in_length, .. } = self.sizes;
        let count = self.count(self.new);
        if let Some(alias) = &array.alias
            && self.new.array != self.old.array
        {
            self.report_alias(alias, count);
        }
        let Some(length) = &array.length else { return Ok(()) };
        match (length.only_term(), &in_length[..]) {
            (Some(Term::Number(value, notation, span)), _) => {
                if *value != count {
                    self.changes(None).splices.push((span.clone(), notation.spell(count)));
                }
                return Ok(());
            }
            (Some(_), [constant]) if !constant.is_ambiguous() => self.set(constant, count),
            (None, _) if self.follow(length, None, count) => return Ok(()),
            _ => {}
        }
        let room = self.new_value(length);
        if room.map_or(self.new.array > self.old.array, |room| room < count) {
            let name = &array.name;
            let cause = self.why_not_updated(in_length);
            let message = format!(
                "cannot update the declared length of {name}{cause}; write it as a number, or leave it out"
            );
            return Err(Error::refused(message).on_line(array.line));
        }
        if room != Some(count) && self.new.array != self.old.array {
            let cause = self.why_not_updated(in_length);
            let message =
                format_args!("change the length of {} to {count} by hand{cause}", array.name);
            self.report(None, array.line, message);
        }
        Ok(())
    }

    /// Names the line that defines the array's type, or else the array's own.
    fn report_alias(&mut self, alias: &[u8], count: u64) {
        let array = self.sizes.array;
        let first_use = self.lengths.files().filter_map(|(header, file)| {
            let mut tokens = Lexer::new(&file.text, 0);
            let token = tokens.find(|token| token.text == alias)?;
            Some((header, line_number(&file.text, token.start)))
        });
        let mut definitions = first_use.filter(|&place| place != (None, array.line));
        let (header, line) = definitions.next().unwrap_or((None, array.line));
        let message = format_args!(
            "the type of {} has its length; change that to {count} by hand",
            array.name
        );
        self.report(header, line, message);
    }

    /// Updates a declaration that repeats the length, or says that it needs a change by hand.
    pub(super) fn update_declaration(&mut self, declaration: &ForwardDeclaration) {
        let Self { lengths, index, sizes, .. } = *self;
        let ForwardDeclaration { name, length, header, line, .. } = declaration;
        let own_length = sizes.array.length.as_ref();
        let old_count = self.count(self.old);
        let count = self.count(self.new);
        let is_right = match self.new_value(length) {
            // Room to spare stays, where the definition takes its length from the declaration.
            Some(value) => value == count || own_length.is_none() && value > count.max(old_count),
            None => count == old_count,
        };
        if is_right {
            return;
        }
        if lengths.is_declared_twice(declaration, sizes.array) {
            let message = format_args!(
                "if this declares the same {name}, change its length to {count} by hand"
            );
            return self.report(*header, *line, message);
        }
        let others: Vec<_> = lengths.other_definitions(index, declaration).collect();
        if let Some(other) = others.iter().find(|other| !other.is_placeholder) {
            let message = format_args!(
                "change the length of {name} to {count} by hand: it also declares the array on line {}",
                other.line
            );
            return self.report(*header, *line, message);
        }

        let constants = lengths.constants_in(length, sizes.array);
        let is_own_length =
            |constant: &Constant| sizes.in_length.iter().any(|it| it.id() == constant.id());
        match (length.only_term(), &constants[..]) {
            (Some(Term::Number(value, notation, span)), _) => {
                let changes = self.changes(*header);
                changes.splices.push((span.clone(), notation.spell(count)));
                let note =
                    format!("line {line}: changed the length of {name} from {value} to {count}");
                changes.notes.push(note);
            }
            (Some(_), [constant]) if self.is_free(constant) && !is_own_length(constant) => {
                self.set(constant, count);
            }
            (None, _) if self.follow(length, *header, count) => {
                let note = format!("line {line}: changed the length of {name} to {count}");
                self.changes(*header).notes.push(note);
            }
            _ => {
                let cause = self.why_not_updated(&constants);
                let message = format_args!("change the length of {name} to {count} by hand{cause}");
                return self.report(*header, *line, message);
            }
        }
        for dummy in
            others.iter().filter(|it| it.length.as_ref().is_some_and(Expression::is_number))
        {
            let message = format_args!("change the length of this {name} to {count} by hand");
            self.report(None, dummy.line, message);
        }
    }

    /// Updates the sizes that calls pass with the array, or names their lines.
    pub(super) fn update_calls(&mut self) {
        let Self { lengths, index, sizes, old, new, .. } = *self;
        let is_whole = lengths.is_passed_whole(index);
        if let Some(SizeArgument { line, array, .. }) = lengths.first_unread_argument(sizes.array) {
            let message =
                format_args!("too many calls take {array}; check those from here on by hand");
            self.report(None, *line, message);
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
            if size == *value || self.is_spliced(None, span.start) {
                continue;
            }
            // With the array in second place, as in `memcpy`, the size is also that of the first.
            let Some(function) = function.as_ref().filter(|_| is_whole) else {
                let message = format_args!(
                    "check the size {value} in this call by hand; {array} now has {} bytes",
                    new.object
                );
                self.report(None, *line, message);
                continue;
            };
            let changes = self.changes(None);
            changes.splices.push((span.clone(), notation.spell(size)));
            changes.notes.push(format!(
                "line {line}: changed the size in the call of {function} from {value} to {size}"
            ));
        }
    }

    /// Names the first static assertion that compares the array with a number.
    pub(super) fn report_assertion(&mut self) {
        let text = &self.lengths.source().text;
        let name = &self.sizes.array.name;
        let mut start = 0;
        while let Some(found) = memmem::find(&text[start..], b"tatic_assert") {
            let rest = &text[start + found..];
            let statement = &rest[..memchr::memchr(b';', rest).unwrap_or(rest.len())];
            let mut tokens = Lexer::new(statement, 0).code();
            // One that compares it with its size constant, or checks its alignment, still holds.
            let is_bound = tokens.clone().any(|token| token.kind == Kind::Number)
                && !tokens.clone().any(|token| token.is(b'%'));
            if is_bound && tokens.any(|token| token.text == name.as_bytes()) {
                let size = self.new.array;
                let message =
                    format_args!("check this assertion by hand; {name} now has {size} bytes");
                return self.report(None, line_number(text, start + found), message);
            }
            start += found + statement.len();
        }
    }

    /// Why a length with these constants cannot change, as the end of a sentence.
    fn why_not_updated(&self, constants: &[Constant]) -> String {
        for constant in constants {
            let name = &constant.name;
            let place = self.lengths.place_of(constant);
            if let Some(user) = self.lengths.other_user(constant, self.sizes.array) {
                return format!(": {user} shares {name} ({place})");
            }
            if constant.is_redefined {
                return format!(": {name} ({place}) is defined twice");
            }
        }
        String::new()
    }
}
