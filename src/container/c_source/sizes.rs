//! The constants that may state the size of one array, and the ways in which they may count it.

use super::Array;
use super::constant::Constant;
use super::expression::{Expression, Term};
use super::size_name::is_size;
use crate::Name;

/// The constants that may state the size of one array.
pub(super) struct Sizes<'a> {
    pub array: &'a Array,
    /// Those that its length mentions.
    pub in_length: Vec<Constant>,
    /// Those that are named after it.
    pub named: Vec<Constant>,
    /// If the source has none of those, the size constants beside it that are named after no array.
    pub nearby: Vec<Constant>,
    /// Whether its size constant is defined with `sizeof`, and so follows it without an edit.
    pub is_computed: bool,
    /// The names in the lengths that its declarations repeat.
    pub in_declarations: Vec<Name>,
}

/// The sizes in bytes of an object and of the array that holds it.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub object: usize,
    pub array: usize,
}

impl Sizes<'_> {
    /// The constants that may belong to this array, so that an edit of another must not change them.
    pub fn claimed(&self) -> impl Iterator<Item = &Constant> {
        let size = self.array.bytes.len() as u64;
        let width = self.array.item_size() as u64;
        let fitting = self.nearby.iter().filter(move |it| it.value.abs_diff(size) < width);
        self.named.iter().chain(&self.in_length).chain(fitting)
    }

    pub fn declared_length(&self) -> Option<u64> {
        evaluate(self.array.length.as_ref()?, &self.in_length)
    }

    pub fn extent(&self, object_size: usize) -> Extent {
        let size = self.array.bytes.len();
        // A length that a header defines may imply zeros that `bytes` lacks.
        let declared = self.declared_length().map_or(0, |length| self.array.size_of(length));
        Extent { object: object_size.min(size), array: size.max(declared) }
    }

    /// Whether the length adds to the count of `size` bytes, as `[402 + 4]` does.
    pub fn length_builds_on(&self, size: usize) -> bool {
        let count = (size / self.array.item_size()) as u64;
        let mut terms = self.array.length.iter().flat_map(Expression::terms);
        terms.any(|term| matches!(term, Term::Number(value, ..) if *value == count))
            || self.in_length.iter().any(|constant| constant.value == count)
    }

    /// The sizes of the object, the padded object and the array.
    pub fn in_bytes(&self, extent: Extent) -> [u64; 3] {
        let padded = extent.object.next_multiple_of(self.array.item_size());
        [extent.object, padded, extent.array].map(|size| size as u64)
    }

    /// Every way to state the size: in bytes, and then in values and in rows.
    pub fn measures(&self, extent: Extent) -> [u64; 7] {
        let [object, padded, array] = self.in_bytes(extent);
        let value = self.array.element.width as u64;
        let row = self.array.item_size() as u64;
        [object, padded, array, array / value, padded / value, array / row, padded / row]
    }

    /// What `value` becomes, if it is one of the [measures](Self::measures) of `old`.
    pub fn remeasured(&self, value: u64, old: Extent, new: Extent) -> Option<u64> {
        let measure = self.measures(old).iter().position(|&measure| measure == value)?;
        Some(self.measures(new)[measure])
    }

    /// The new value of `constant`, counted as its old one was. `None` means that the old value
    /// fits no convention.
    pub fn resized(&self, constant: &Constant, old: Extent, new: Extent) -> Option<u64> {
        let is_constant = |other: &Constant| other.id() == constant.id();
        // A `BLOCK_SIZE` beside the array may equal its number of values by chance.
        let may_count_values = !is_size(&constant.name)
            || self.named.iter().chain(&self.in_length).any(is_constant)
            || self.in_declarations.contains(&constant.name);
        if !may_count_values && !self.in_bytes(old).contains(&constant.value) {
            return None;
        }
        self.remeasured(constant.value, old, new)
    }
}

/// The value of `length`, if each name in it is one of `constants` and has one definition.
pub(super) fn evaluate(length: &Expression, constants: &[Constant]) -> Option<u64> {
    length.evaluate(&|name| {
        constants.iter().find(|it| it.name == *name && !it.is_redefined).map(|it| it.value)
    })
}
