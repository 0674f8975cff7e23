//! AMDHSA kernel metadata.

#[allow(dead_code, unused_imports)]
mod yaml;
