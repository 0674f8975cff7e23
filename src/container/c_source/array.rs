//! One initialised array, however it is written.

use std::ops::Range;

use super::branch::Branch;
use super::declaration::Element;
use super::expression::Expression;
use super::included::Part;
use super::values::Shape;
use crate::{Blob, Error, Name};

/// An initialised array.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    /// Empty for a file that is only a list of values.
    pub name: Name,
    /// The line of the declaration, from 1.
    pub line: usize,
    /// The text between the braces, or that of the strings.
    pub span: Range<usize>,
    /// Little-endian. For an array with a fault, the values before the fault.
    pub bytes: Blob,
    /// Why its bytes are not known.
    pub fault: Option<Error>,
    /// The index of the signature that it starts with. If some of its first values cannot be read,
    /// it is enough that the others give half of the signature.
    pub resembles: Option<usize>,
    /// Whether it could hold an object although its first values cannot be read, as when they come
    /// from an `#include` that is not found.
    pub may_be_data: bool,
    /// Whether it holds only zeros, and stands in for a real array of its name in another branch.
    pub is_placeholder: bool,
    /// Whether it stands inside the braces of another array.
    pub(super) is_nested: bool,
    /// Whether its type is `float` or `double`, which no kernel is stored in.
    pub(super) is_floating: bool,
    pub(super) form: Form,
    pub(super) shape: Shape,
    pub(super) element: Element,
    /// The number of values in each row of `name[][4]`.
    pub(super) row: Option<usize>,
    pub(super) length: Option<Expression>,
    /// The name of its type, if that has the length and the array has no brackets.
    pub(super) alias: Option<Name>,
    /// For a compound literal, the text of the structure that it is a member of.
    pub(super) structure: Option<Range<usize>>,
    pub(super) branch: Branch,
}

/// Where the values of an array are written.
#[derive(Clone, Debug)]
pub(super) enum Form {
    /// Between its braces.
    List,
    /// They are a whole file, which another one includes.
    BareList,
    /// In the files that it includes between its braces.
    Included(Vec<Part>),
    /// In string literals.
    Strings,
    /// In a macro, a structure or some other place that is not read.
    Stray,
    /// As `Stray`, but the array's span is all of its text.
    Loose,
}

impl Array {
    /// An array of bytes without values.
    pub(super) fn new(name: Name, line: usize, span: Range<usize>, form: Form) -> Self {
        Self {
            name,
            line,
            span,
            bytes: Blob::default(),
            fault: None,
            resembles: None,
            may_be_data: false,
            is_placeholder: false,
            is_nested: false,
            is_floating: false,
            form,
            shape: Shape::default(),
            element: Element::BYTE,
            row: None,
            length: None,
            alias: None,
            structure: None,
            branch: Branch::default(),
        }
    }

    /// Its size without the one zero byte that ends a string, or that `[n + 1]` adds to a list.
    pub fn size_without_terminator(&self) -> usize {
        let has_terminator = self.item_size() == 1 && self.shape.count + 1 == self.bytes.len();
        self.bytes.len() - usize::from(has_terminator)
    }

    /// Whether it is written as assemblers write code: as 32-bit words of eight digits, in rows of
    /// four or in a compound literal.
    pub fn is_written_as_code(&self) -> bool {
        let has_layout = self.row == Some(4) || self.structure.is_some();
        has_layout && self.element.width == 4 && !self.shape.has_short_values
    }

    /// Whether its values stand in files that it includes.
    pub fn is_included(&self) -> bool {
        matches!(self.form, Form::Included(_))
    }

    /// Whether it holds zeros alone. A pack may start with thousands of them, so all are read.
    pub(super) fn is_all_zeros(&self) -> bool {
        self.fault.is_none() && self.bytes.iter().all(|&byte| byte == 0)
    }

    /// The size in bytes of what its length counts: a row, or else a value.
    pub(super) fn item_size(&self) -> usize {
        self.element.width * self.row.unwrap_or(1)
    }

    /// The size in bytes of an array of this `length`.
    pub(super) fn size_of(&self, length: u64) -> usize {
        usize::try_from(length).unwrap_or(usize::MAX).saturating_mul(self.item_size())
    }

    /// Adds the zeros that a declared `length` implies, and takes them from the `budget`.
    pub(super) fn fill_to(&mut self, length: u64, budget: &mut usize) {
        let size = self.size_of(length);
        match size.checked_sub(self.bytes.len()) {
            Some(0) => {}
            Some(zeros) if zeros <= *budget => {
                *budget -= zeros;
                let mut bytes = vec![0; size];
                bytes[..self.bytes.len()].copy_from_slice(&self.bytes);
                self.bytes = bytes.into();
            }
            _ => {
                let count = self.bytes.len() / self.item_size();
                let items = if self.row.is_some() { "rows" } else { "values" };
                let message =
                    format!("the declared length is {length}, but there are {count} {items}");
                self.fault = Some(Error::malformed(message).on_line(self.line));
            }
        }
    }
}
