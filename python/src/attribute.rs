//! Setting an attribute to a Python value.

use isakit::printable;
use isakit::visa::{AttributeValue, Body};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::problem::{Problem, refuse};

/// The order matters, since a `bool` is also an `int`.
#[derive(FromPyObject)]
pub enum Value {
    Flag(bool),
    Integer(u32),
    Text(String),
    Bytes(PyBackedBytes),
}

/// The value's Python type says what it is, and the library picks the width of a number.
pub fn set(body: &mut Body, name: &str, value: Value) -> Result<(), Problem> {
    let name = body.resolve_attribute_name(name).to_vec();
    let value = match value {
        Value::Flag(true) => body.parse_attribute(&name, None)?,
        Value::Flag(false) => return refuse("a flag is true whenever it is present"),
        Value::Integer(number) => match body.parse_attribute(&name, Some(&number.to_string()))? {
            AttributeValue::String(_) | AttributeValue::Bytes(_) => {
                return refuse(format_args!("{} does not hold a number", printable(&name)));
            }
            value => value,
        },
        Value::Text(text) => AttributeValue::String(text.as_str().into()),
        Value::Bytes(bytes) => AttributeValue::Bytes(bytes.to_vec()),
    };
    Ok(body.set_attribute(name, value)?)
}
