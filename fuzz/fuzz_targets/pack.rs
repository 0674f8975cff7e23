//! A pack or a table that parses comes back byte for byte, from the tree and from its JSON, and an
//! edit changes one member and shows in review.

#![no_main]

use isakit::file::File;
use isakit::pack::{Names, Pack, Table};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let (choice, code) = (usize::from(*bytes.last().unwrap_or(&0)), &bytes[bytes.len() * 3 / 4..]);
    if let Ok(pack) = Pack::parse(bytes) {
        assert_eq!(pack.to_bytes().unwrap(), bytes);
        assert_eq!(Pack::from_json(pack.to_json()).unwrap().to_bytes().unwrap(), bytes);
        pack.check_with(Names::parse(code).ok().as_ref(), Some(&pack));
        edit_pack(&pack, choice % pack.members().len(), code);
    }
    if let Ok(table) = Table::parse(bytes) {
        assert_eq!(table.to_bytes().unwrap(), bytes);
        assert_eq!(Table::from_json(table.to_json()).unwrap(), table);
        table.check();
        edit_table(&table, choice % table.kernels().len(), code);
    }
    if let Ok(file) = File::parse(bytes) {
        for entry in file.entries().iter().filter(|entry| entry.members().is_ok()) {
            entry.describe().unwrap();
            entry.describe_json().unwrap();
        }
    }
});

fn edit_pack(pack: &Pack, slot: usize, code: &[u8]) {
    for selector in [format!("{slot}"), format!("{slot}.0")] {
        let mut edited = pack.clone();
        if edited.replace(&selector, code, Some(pack)).is_err() {
            assert_eq!(edited.members(), pack.members());
            continue;
        }
        let parsed = Pack::parse(edited.to_bytes().unwrap()).unwrap();
        assert!(
            parsed.member(&selector).unwrap_or_default().starts_with(code)
                || selector.contains('.')
        );
        assert_eq!(parsed.members()[..slot], pack.members()[..slot]);
        assert_eq!(parsed.members()[slot + 1..], pack.members()[slot + 1..]);
        let is_same = parsed.members() == pack.members();
        assert_eq!(pack.diff(&parsed).is_empty(), is_same);
        assert_eq!(pack.outline().to_string() == parsed.outline().to_string(), is_same);
    }
}

fn edit_table(table: &Table, index: usize, code: &[u8]) {
    let mut edited = table.clone();
    edited.replace(index, code).unwrap();
    let parsed = Table::parse(edited.to_bytes().unwrap()).unwrap();
    assert!(parsed.kernels()[index].starts_with(code));
    assert_eq!(table.diff(&parsed).is_empty(), parsed == *table);
    assert_eq!(table.outline().to_string() == parsed.outline().to_string(), parsed == *table);
}
