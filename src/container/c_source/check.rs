//! Reports the lengths and sizes that do not fit their array.

use super::Source;
use super::call::SizeArgument;
use super::constant::Constant;
use super::lengths::Lengths;
use super::sizes::{Extent, evaluate};
use crate::Finding;
use crate::finding::{Findings, Rule};

const SIZE_CONSTANT: Rule = Rule::error("size-constant", "set it to the size of the object");
const SIZE_ARGUMENT: Rule = Rule::error("size-argument", "set it to the size of the object");
const DECLARED_LENGTH: Rule = Rule::error("declared-length", "set it to the length of the array");

impl Lengths {
    /// Reports the size constants and declarations that do not fit the array at `index`.
    pub fn check(&self, source: &Source, index: usize, object_size: usize) -> Vec<Finding> {
        let array = &source.arrays[index];
        if array.fault.is_some() {
            return Vec::new();
        }
        let sizes = self.sizes(source, index);
        let extent = sizes.extent(object_size);
        let mut findings = Findings::default();
        for constant in sizes.named.iter().filter(|constant| !constant.is_ambiguous()) {
            if sizes.resized(constant, extent, extent).is_none() {
                let Constant { name, value, .. } = constant;
                let (place, Extent { object, array }) = (self.place_of(constant), extent);
                let message = format_args!(
                    "{place}: {name} is {value}, but the object has {object} bytes and the array {array}"
                );
                findings.report(SIZE_CONSTANT, "", message);
            }
        }

        if self.is_passed_whole(source, index) {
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

        let count = (extent.array / array.element.width) as u64;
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
            let constants = self.constants_in(&declaration.length, source, array);
            // A definition without a length takes that of the declaration, and is filled with zeros.
            let conflicts = |&length: &u64| match array.length {
                Some(_) => length != count && sizes.declared_length().is_some(),
                None => length < count,
            };
            if let Some(length) = evaluate(&declaration.length, &constants).filter(conflicts)
                && self.other_definitions(source, index, declaration).all(|it| it.is_placeholder)
            {
                report(self.place(declaration.header, declaration.line), length);
            }
        }
        findings.finish()
    }
}
