//! Finds the numbers that still state an array's old size after an edit. They stand where their
//! meaning is not certain, so they are reported and never changed.

use std::collections::HashSet;

use super::Source;
use super::array::{Array, Form};
use super::branch::Branches;
use super::constant::Constant;
use super::expression::Expression;
use super::lexer::{Kind, Lexer, Lines, Token};
use super::resize::Resize;
use super::size_name::{is_plural_size, is_size, is_size_or_count, mentions};
use crate::wire::little_endian;

impl Resize<'_> {
    pub(super) fn report_leftovers(&mut self) {
        let lengths = self.lengths;
        if let Some(structure) = &self.sizes.array.structure {
            let source = lengths.source();
            let tokens = code_outside_lists(source).filter(|it| structure.contains(&it.start));
            self.report_numbers(None, &Vec::from_iter(tokens), &mut Lines::new(&source.text));
            return;
        }
        for (header, file) in lengths.files() {
            self.report_constants(header, file);
            self.report_tables_of_sizes(header, file);
            let mut lines = Lines::new(&file.text);
            for item in items_that_use(file, self.sizes.array) {
                for statement in item.split(|token| matches!(token.text, b";" | b"{" | b"}")) {
                    if self.is_unsettled(header, statement) {
                        self.report_numbers(header, statement, &mut lines);
                    }
                }
            }
        }
    }

    /// Reports the constants with the old size whose names suggest this array, or else a size.
    fn report_constants(&mut self, header: Option<usize>, file: &Source) {
        let array = self.sizes.array;
        // A shared header has the sizes of other sources' arrays too.
        let may_be_unnamed = header.is_none() || self.sizes.named.is_empty();
        for constant in &file.size_facts().constants.all {
            let Some(new) = self.new_measure(constant.value).or_else(|| self.new_dwords(constant))
            else {
                continue;
            };
            let constant = Constant { header, ..constant.clone() };
            let is_suspect = mentions(&constant.name, &array.name)
                || may_be_unnamed && is_size_or_count(&constant.name);
            if is_suspect
                && !constant.branch.contradicts(&array.branch)
                && !self.is_settled(&constant)
                && !self.lengths.belongs_to_another(&constant, self.sizes)
            {
                self.report_constant(&constant, new);
            }
        }
    }

    /// What `constant` becomes, if it counts the array in 32-bit words, as a GPU's commands do.
    fn new_dwords(&self, constant: &Constant) -> Option<u64> {
        let old = self.old.object.div_ceil(4) as u64;
        let new = self.new.object.div_ceil(4) as u64;
        let is_named = is_size(&constant.name) && mentions(&constant.name, &self.sizes.array.name);
        Some(new).filter(|_| is_named && constant.value == old && new != old)
    }

    fn report_tables_of_sizes(&mut self, header: Option<usize>, file: &Source) {
        let size = self.old.object as u64;
        for table in
            file.arrays.iter().filter(|it| is_plural_size(&it.name) && it.element.width > 1)
        {
            if self.old.object != self.new.object
                && table.name != self.sizes.array.name
                && table.bytes.chunks(table.element.width).any(|it| little_endian(it) == size)
            {
                let subject = format_args!("the {size} in {}", table.name);
                self.report_suspect(header, table.line, subject, self.new.object as u64);
            }
        }
    }

    /// Whether a statement may have the size of this array, and none in it has followed yet.
    fn is_unsettled(&self, header: Option<usize>, statement: &[Token]) -> bool {
        let is_about_another = !uses(statement, self.sizes.array)
            && statement.iter().any(|token| self.lengths.has_array(token.text));
        let is_call_that_followed = statement.iter().any(|token| token.is(b'('))
            && statement.iter().any(|token| self.is_spliced(header, token.start));
        !is_about_another && !is_call_that_followed
    }

    /// Reports the first number, constant or sum in `tokens` that comes to an old size.
    fn report_numbers(&mut self, header: Option<usize>, tokens: &[Token], lines: &mut Lines) {
        let is_term = |token: &Token| {
            matches!(token.kind, Kind::Number | Kind::Word | Kind::Mark(b'+' | b'-' | b'*' | b'/'))
        };
        let tokens = without_declared_lengths(tokens);
        let sums = tokens.split(|token| !is_term(token)).filter(|run| run.len() > 1);
        for run in tokens.chunks(1).chain(sums) {
            let Some(expression) = Expression::read(run) else { continue };
            let constants = self.lengths.constants_in(&expression, self.sizes.array);
            let Some(value) = super::sizes::evaluate(&expression, &constants) else { continue };
            if let Some(new) = self.new_measure(value)
                && !constants.iter().any(|constant| self.is_settled(constant))
                && !run.iter().any(|token| self.is_spliced(header, token.start))
            {
                let line = lines.of(run[0].start);
                return self.report_suspect(header, line, format_args!("the {value} here"), new);
            }
        }
    }
}

/// The tokens of a file, without the values of its arrays.
fn code_outside_lists(file: &Source) -> impl Iterator<Item = Token<'_>> {
    let is_read = |array: &&Array| array.fault.is_none() && !matches!(array.form, Form::Stray);
    let mut lists = file.arrays.iter().filter(is_read).peekable();
    let mut lexer = Lexer::new(&file.text, 0);
    let tokens = std::iter::from_fn(move || {
        loop {
            let token = lexer.next()?;
            match lists.next_if(|array| array.span.start <= token.start) {
                Some(array) => lexer.skip_to(array.span.end.max(token.start)),
                None => return Some(token),
            }
        }
    });
    tokens.filter(|token| token.kind != Kind::Comment)
}

/// The functions, tables, statements and macros of a file that use `array`.
fn items_that_use<'a>(file: &'a Source, array: &Array) -> Vec<Vec<Token<'a>>> {
    let mut items = Vec::new();
    let mut item = Vec::new();
    let mut branches = Branches::default();
    let mut depth = 0_usize;
    let mut pointers = HashSet::new();
    for token in code_outside_lists(file) {
        if token.kind == Kind::Directive {
            branches.follow(&token);
        }
        if branches.current.contradicts(&array.branch) {
            continue;
        }
        match token.kind {
            Kind::Directive => {
                let words = Vec::from_iter(token.arguments().skip(2));
                if uses(&words, array) {
                    items.push(words);
                }
                continue;
            }
            Kind::Mark(b'{') if opens_namespace(&item) => {}
            Kind::Mark(b'{') => depth += 1,
            Kind::Mark(b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        item.push(token);
        if depth == 0 && matches!(token.text, b";" | b"{" | b"}") {
            let item = std::mem::take(&mut item);
            let only_declares =
                item[0].text == b"extern" && !item.iter().any(|it| it.is(b'=') || it.is(b'{'));
            pointers.extend(pointer_to(&item, array));
            let has_pointer = item.iter().any(|token| pointers.contains(token.text));
            if !only_declares
                && (uses(&item, array) || has_pointer || is_size_function(&item, array))
            {
                items.push(item);
            }
        }
    }
    items
}

/// The name in `type *name = array;`.
fn pointer_to<'a>(item: &[Token<'a>], array: &Array) -> Option<&'a [u8]> {
    let [.., name, equals, value, _] = item else { return None };
    Some(name.text).filter(|_| equals.is(b'=') && value.text == array.name.as_bytes())
}

/// Whether `item` is a function such as `array_size()`.
fn is_size_function(item: &[Token], array: &Array) -> bool {
    let Some(name) = item.iter().take_while(|token| !token.is(b'(')).last() else { return false };
    is_size(name.text) && mentions(name.text, &array.name)
}

fn opens_namespace(before: &[Token]) -> bool {
    match before {
        [.., keyword, language] if keyword.text == b"extern" => language.kind == Kind::String,
        _ => before.iter().take(2).any(|token| token.text == b"namespace"),
    }
}

/// Whether the tokens name `array`, and not only to declare it or a member of that name.
fn uses(tokens: &[Token], array: &Array) -> bool {
    (0..tokens.len()).any(|at| {
        let is_member = matches!(&tokens[..at], [.., dot] if dot.is(b'.'))
            || matches!(&tokens[..at], [.., minus, arrow] if minus.is(b'-') && arrow.is(b'>'));
        tokens[at].text == array.name.as_bytes() && !is_member && !is_declarator(tokens, at)
    })
}

/// Whether the token at `at` is the name in `type name[`.
fn is_declarator(tokens: &[Token], at: usize) -> bool {
    let is_type = |it: &Token| it.kind == Kind::Word && !matches!(it.text, b"return" | b"sizeof");
    tokens[at].kind == Kind::Word
        && tokens[..at].last().is_some_and(is_type)
        && tokens.get(at + 1).is_some_and(|next| next.is(b'['))
}

/// A declaration of an array has its length, which follows by other rules. A buffer that is
/// filled from it is found by the size in the copy.
fn without_declared_lengths<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    let mut is_in_length = false;
    for (at, token) in tokens.iter().enumerate() {
        is_in_length = is_declarator(tokens, at) || is_in_length && !token.is(b']');
        if !is_in_length {
            kept.push(*token);
        }
    }
    kept
}
