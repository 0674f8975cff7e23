//! What an explanation reports.

use crate::Error;

/// A run of bytes, and what it means.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field<'a> {
    /// The distance from the start of the object.
    pub offset: usize,
    /// The bytes. Only a fault can have none.
    pub bytes: &'a [u8],
    /// Such as `kernels[0].inputs[2].size`. Bytes of no field are a `gap`, the `trailer`, or,
    /// after a fault, `unread`.
    pub path: &'a str,
    /// The value, for a person to read. Text from the file is escaped.
    pub value: &'a str,
    /// The parse error at this field, if there is one.
    pub fault: Option<&'a Error>,
}
