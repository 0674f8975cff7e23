//! The C headers that give names to a pack's slots and to rocRoller's capabilities: a name leads
//! back to its number.

#![no_main]

use std::sync::LazyLock;

use isakit::pack::{Names, Pack};
use isakit::rocroller::Table;
use isakit_fuzz::assert_plain;

isakit_fuzz::mutator!(document);

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    Table::parse(include_bytes!("../../../corpora/rocroller/bare-no-newline.msgpack")).unwrap()
});

libfuzzer_sys::fuzz_target!(|header: &[u8]| {
    if let Ok(names) = Names::parse(header).map_err(assert_plain) {
        let mut pack = Pack::new((0..6).map(|slot| vec![slot; 16].into()).collect()).unwrap();
        pack.check_with(Some(&names), None).iter().for_each(assert_plain);
        if pack.set_names(names).is_ok() {
            assert_plain(pack.outline());
        }
    }
    if let Ok(numbering) = TABLE.numbering_from(header).map_err(assert_plain) {
        for name in numbering.capability_names() {
            let id = numbering.capability(name).unwrap();
            assert!(numbering.capability_name(id).unwrap().eq_ignore_ascii_case(name));
        }
        let shared = TABLE.numbering().shared_with(&numbering);
        assert!(shared.capability_names().all(|name| numbering.capability(name).is_ok()));
    }
});
