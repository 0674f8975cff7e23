//! Reports the lengths and sizes that do not fit their array.

use super::Source;
use super::array::Form;
use super::call::SizeArgument;
use super::constant::Constant;
use super::lengths::Lengths;
use super::size_name::{is_size, stem};
use super::sizes::{Extent, evaluate};
use crate::finding::{Findings, Rule};
use crate::{Error, Finding};

const SIZE_CONSTANT: Rule = Rule::error("size-constant", "set it to the size of the object");
const SIZE_ARGUMENT: Rule = Rule::error("size-argument", "set it to the size of the object");
const DECLARED_LENGTH: Rule = Rule::error("declared-length", "set it to the length of the array");

impl Source {
    /// Why a readable list of hex numbers seems to have lost or gained some: the size constant that
    /// the source names after it is near its size, and yet fits no convention.
    pub fn size_mismatch(&self, index: usize) -> Option<Error> {
        /// A shorter list is a table that somebody wrote by hand.
        const FEWEST_VALUES: usize = 32;

        let array = &self.arrays[index];
        if !matches!(array.form, Form::List)
            || array.length.is_some()
            || array.shape.count < FEWEST_VALUES
            || !self.text[array.span.clone()].trim_ascii_start().starts_with(b"0x")
            || array.is_all_zeros()
        {
            return None;
        }
        let constants = &self.size_facts().constants;
        let named =
            constants.visible(constants.sizes_by_stem.get(&stem(&array.name))?, array, None);
        let [Constant { name, value, .. }] = &named[..] else { return None };
        let size = array.bytes.len() as u64;
        let is_near = (array.item_size() as u64..size / 2).contains(&value.abs_diff(size));
        if !is_near || !is_size(name) {
            return None;
        }
        let message =
            format!("{name} is {value}, but the array has {size} bytes and holds no whole object");
        Some(Error::malformed(message).on_line(array.line))
    }
}

impl Lengths {
    /// Reports the size constants and declarations that do not fit the array at `index`.
    pub fn check(&self, index: usize, object_size: usize) -> Vec<Finding> {
        let array = &self.source().arrays[index];
        if array.fault.is_some() {
            return Vec::new();
        }
        let sizes = self.sizes(index);
        let extent = sizes.extent(object_size);
        let mut findings = Findings::default();
        for constant in sizes.named.iter().filter(|it| !it.is_ambiguous() && is_size(&it.name)) {
            if sizes.resized(constant, extent, extent).is_none() {
                let Constant { name, value, .. } = constant;
                let Extent { object, array } = extent;
                let place = self.place_of(constant);
                let message = format_args!(
                    "{place}: {name} is {value}, but the object has {object} bytes and the array {array}"
                );
                findings.report(SIZE_CONSTANT, "", message);
            }
        }

        if self.is_passed_whole(index) {
            for argument in self.arguments_of(array).filter(|it| it.is_known_size()) {
                if !sizes.in_bytes(extent).contains(&argument.value) {
                    let SizeArgument { line, value, array, .. } = argument;
                    let message = format_args!(
                        "line {line}: the call gives {array} a size of {value}, but it has {} bytes",
                        extent.object
                    );
                    findings.report(SIZE_ARGUMENT, "", message);
                }
            }
        }

        let count = (extent.array / array.item_size()) as u64;
        let mut report = |place: String, length: u64| {
            let name = &array.name;
            let message = format_args!(
                "{place}: the length of {name} is {length}, but it has {count} values"
            );
            findings.report(DECLARED_LENGTH, "", message);
        };
        if let Some(length) = sizes.declared_length().filter(|&length| length < count) {
            report(self.place(None, array.line), length);
        }
        for declaration in
            self.declarations_of(array).filter(|it| !self.is_declared_twice(it, array))
        {
            let constants = self.constants_in(&declaration.length, array);
            // A definition without a length takes that of the declaration, and is filled with zeros.
            let conflicts = |&length: &u64| match array.length {
                Some(_) => length != count && sizes.declared_length().is_some(),
                None => length < count,
            };
            if let Some(length) = evaluate(&declaration.length, &constants).filter(conflicts)
                && self.other_definitions(index, &declaration).all(|it| it.is_placeholder)
            {
                report(self.place(declaration.header, declaration.line), length);
            }
        }
        findings.finish()
    }
}
