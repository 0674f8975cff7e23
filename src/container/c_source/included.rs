//! Values that stand in a file of their own, which an array includes between its braces.

use std::path::PathBuf;

use super::HeaderEdit;
use super::array::{Array, Form};
use super::declaration::Element;
use super::lexer::{Kind, Lexer, Lines, Token};
use super::literal::{self, Base};
use super::rewrite::List;
use super::signature;
use super::values::Values;
use crate::{Blob, Error, Name, Result, limits};

/// A file that a source includes.
#[derive(Clone, Debug)]
pub(crate) struct IncludedFile {
    /// As the `#include` spells it.
    pub name: Name,
    pub path: PathBuf,
    pub text: Blob,
}

/// Gives the file that `#include "name"` means.
pub(crate) type Opener<'a> = &'a dyn Fn(&Name) -> Result<IncludedFile>;

/// One of the files that hold the values of an array.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub file: IncludedFile,
    pub list: Array,
}

/// The name in a line `#include "name"`.
pub(super) fn quoted_name(directive: &Token) -> Option<Name> {
    let mut tokens = directive.arguments();
    tokens.next().filter(|word| word.text == b"include")?;
    match tokens.next()?.text {
        [b'"', name @ .., b'"'] => Some(name.into()),
        _ => None,
    }
}

/// A list whose values are all in other files.
pub(super) struct Includes {
    pub names: Vec<Name>,
    /// Whether a zero follows them, as users of `xxd -i` write.
    pub has_terminator: bool,
    pub end: usize,
}

impl Includes {
    /// Reads the list at `start`, if it is of this kind.
    pub fn read(text: &[u8], start: usize) -> Option<Self> {
        let mut names = Vec::new();
        let mut has_terminator = false;
        for token in Lexer::new(text, start).code() {
            match token.kind {
                Kind::Directive if !has_terminator => names.push(quoted_name(&token)?),
                _ if names.is_empty() => break,
                Kind::Mark(b',') => {}
                Kind::Mark(b'}') => return Some(Self { names, has_terminator, end: token.start }),
                _ if !has_terminator && literal::read(&token)?.0 == 0 => has_terminator = true,
                _ => break,
            }
        }
        None
    }
}

/// Gives `array` the values of the files that it `includes`.
pub(super) fn read(array: &mut Array, includes: &Includes, open: Opener) {
    let mut parts = Vec::new();
    let mut bytes = Vec::new();
    for name in &includes.names {
        let file = match open(name) {
            Ok(file) => file,
            Err(error) => {
                let message = format!("cannot follow `#include \"{name}\"`: {error}");
                array.fault = Some(Error::not_found(message).on_line(array.line));
                break;
            }
        };
        let list = read_list(&file.text, array.element, array.row);
        if let Some(line) = list.fault.as_ref().and_then(Error::line) {
            // The file may be any file at all, so none of its text is shown.
            let message = format!("line {line} of {name} is not part of a plain list of numbers");
            array.fault.get_or_insert(Error::malformed(message).on_line(array.line));
        }
        bytes.extend_from_slice(&list.bytes);
        array.shape.has_short_values |= list.shape.has_short_values;
        parts.push(Part { file, list });
    }
    array.shape.count = bytes.len() / array.element.width;
    array.shape.has_directives = true;
    if includes.has_terminator {
        bytes.push(0);
    }
    array.bytes = bytes.into();
    array.may_be_data = array.fault.is_some();
    array.form = Form::Included(parts);
}

/// Reads a file that is only a list of numbers. Their hex digits tell the width of a value, or
/// else they must be bytes that start with one of the `signatures`.
pub(super) fn bare_list(text: &[u8], signatures: &[&[u8]]) -> Option<Array> {
    let mut tokens = Lexer::new(text, 0).code().peekable();
    if text[tokens.peek()?.start..].starts_with(b"<<<<<<< ") {
        let line_end = text.iter().skip(tokens.peek()?.start).position(|&byte| byte == b'\n')?;
        tokens = Lexer::new(text, tokens.peek()?.start + line_end).code().peekable();
    }
    let has_rows = tokens.next_if(|token| token.is(b'{')).is_some();
    let first = tokens.next()?;
    let (value, notation) = literal::read(&first)?;
    tokens.next_if(|token| token.is(b','))?;
    let element = if notation.base == Base::Hex && [2, 4, 8, 16].contains(&notation.digits) {
        Element { width: usize::from(notation.digits / 2), signed: false }
    } else if value <= Element::BYTE.max() && !has_rows {
        signature::of_literals(signatures, &first, Lexer::new(text, first.end()).code())?;
        Element::BYTE
    } else {
        return None;
    };
    if !has_rows {
        return Some(read_list(text, element, None));
    }
    let rest_of_row = tokens.take(2 * limits::C_ROW_SIZE).take_while(|token| !token.is(b'}'));
    let row = 1 + rest_of_row.filter(|token| token.kind == Kind::Number).count();
    if row * element.width > limits::C_ROW_SIZE {
        return None;
    }
    Some(read_list(text, element, Some(row)))
}

fn read_list(text: &[u8], element: Element, row: Option<usize>) -> Array {
    let mut list = Array::new(Name::default(), 1, 0..text.len(), Form::BareList);
    list.element = element;
    list.row = row;
    let mut values = Values::of(text, &list);
    list.bytes = values.evaluate(element).into();
    list.shape = values.shape;
    list.fault = values.fault.map(|fault| fault.into_error(&mut Lines::new(text)));
    list
}

/// The files of an array, once it holds other bytes.
#[derive(Default)]
pub(super) struct NewParts {
    pub edits: Vec<HeaderEdit>,
    /// Whether code may have moved from one file to the next.
    pub has_moved_values: bool,
}

/// Stores `new` in the `parts` of `array`. The part with the last change grows or shrinks.
pub(super) fn rewrite(array: &Array, parts: &[Part], new: &[u8]) -> Result<NewParts> {
    let old = &array.bytes[..array.shape.count * array.element.width];
    let item = array.item_size();
    let items = || (old.chunks(item), new.chunks(item));
    let (old_items, new_items) = items();
    let same_start = item * old_items.zip(new_items).take_while(|(a, b)| a == b).count();
    let (old_items, new_items) = items();
    let same_end = item * old_items.rev().zip(new_items.rev()).take_while(|(a, b)| a == b).count();
    let changes_end = old.len() - same_end.min(old.len().min(new.len()) - same_start);

    let mut result = NewParts::default();
    let mut old_end = 0;
    let mut new_start = 0;
    for Part { file, list } in parts {
        old_end += list.bytes.len();
        let new_end = if old_end < changes_end {
            old_end
        } else {
            (old_end + new.len()).saturating_sub(old.len())
        };
        let bytes = new.get(new_start..new_end).unwrap_or_default();
        new_start = new_end;
        if *bytes == *list.bytes {
            continue;
        }
        if bytes.is_empty() || list.bytes.is_empty() {
            let message =
                format!("cannot tell which values belong in {}; edit that file", file.name);
            return Err(Error::refused(message).on_line(array.line));
        }
        if parts.iter().filter(|part| part.file.path == file.path).count() > 1 {
            let message = format!("{} includes {} twice; edit that file", array.name, file.name);
            return Err(Error::refused(message).on_line(array.line));
        }
        let mut text = Vec::new();
        List::read(&file.text, list)
            .rewrite(bytes, &[], Vec::new(), &mut text)
            .map_err(Error::io)?;
        let notes = vec![format!("changed the values of {}", array.name)];
        result.edits.push(HeaderEdit { file: file.clone(), text, notes });
    }
    result.has_moved_values = old.len() != new.len() && result.edits.len() > 1;
    Ok(result)
}
