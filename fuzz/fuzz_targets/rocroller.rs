//! An architecture table that parses comes back byte for byte, through JSON too.
#![no_main]

use isakit::rocroller::Table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Table::recognises(bytes);
    let table = match Table::parse(bytes) {
        Ok(table) => table,
        Err(error) => return assert!(error.offset().is_some_and(|at| at <= bytes.len())),
    };
    assert_eq!(table.to_bytes().unwrap(), bytes);
    let again = Table::from_json(table.to_json()).unwrap();
    assert_eq!(again.to_bytes().unwrap(), bytes);
    assert_eq!(table.diff(&again), []);
    assert_eq!(table.check(), again.check());
    assert_eq!(table.outline().to_string(), again.outline().to_string());
});
