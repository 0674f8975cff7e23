//! The files that hold objects. A container knows no format.

pub(crate) mod c_source;
