//! The constants that may state the size of one array, and the ways in which they may count it.

use super::Array;
use super::constant::Constant;
use super::expression::Expression;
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
        let (size, width) = (self.array.bytes.len() as u64, self.array.element.width as u64);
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

    /// The sizes of the object, the padded object and the array.
    pub fn in_bytes(&self, extent: Extent) -> [u64; 3] {
        let padded = extent.object.next_multiple_of(self.array.element.width);
        [extent.object, padded, extent.array].map(|size| size as u64)
    }

    /// The new value of `constant`, counted as its old one was: the object, the padded object, the
    /// array or its values. `None` means that the old value is none of these.
    pub fn resized(&self, constant: &Constant, old: Extent, new: Extent) -> Option<u64> {
        let width = self.array.element.width;
        let name = String::from_utf8_lossy(&constant.name).to_ascii_lowercase();
        let counts_values = !name.contains("size") && !name.contains("bytes")
            || self.in_length.iter().any(|other| other.id() == constant.id())
            || self.in_declarations.contains(&constant.name);
        let measures = |extent: Extent| {
            let values = counts_values.then_some((extent.array / width) as u64);
            self.in_bytes(extent).into_iter().chain(values)
        };
        measures(old).zip(measures(new)).find(|(old, _)| *old == constant.value).map(|(_, new)| new)
    }
}

/// The value of `length`, if each name in it is one of `constants` and has one definition.
pub(super) fn evaluate(length: &Expression, constants: &[Constant]) -> Option<u64> {
    length.evaluate(&|name| {
        constants.iter().find(|it| it.name == *name && !it.is_redefined).map(|it| it.value)
    })
}
