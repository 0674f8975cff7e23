//! Raw arrays: any bytes are told apart, checked and compared, and come back.

#![no_main]

use isakit::Result;
use isakit::raw::Raw;
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<Array>(input));

struct Array;

impl Target for Array {
    type Format = Raw;

    fn inspect(raw: &Raw, _: &[u8], _: &mut Script) {
        assert_plain(raw.content().name());
    }

    fn edit(raw: &mut Raw, script: &mut Script) -> Result<()> {
        let kept = &raw.bytes[..script.index(raw.bytes.len() + 1)];
        raw.bytes = [kept, &script.bytes()].concat().into();
        Ok(())
    }

    fn read_back(raw: &Raw, bytes: &[u8]) -> Raw {
        assert_eq!(*raw.bytes, *bytes);
        Raw::new(bytes)
    }
}
