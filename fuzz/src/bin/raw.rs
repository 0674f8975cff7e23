//! Raw arrays, and native code: its instructions follow each other and stay inside it.

#![no_main]

use isakit::Result;
use isakit::raw::Raw;
use isakit::visa::compile::{check_gen_size, instructions, truncated_at};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<Array>(input));

const HALF_NOP: [u8; 8] = [0x60, 0, 0, 0, 0, 0, 0, 0];

struct Array;

impl Target for Array {
    type Format = Raw;

    fn inspect(raw: &Raw, bytes: &[u8], _: &mut Script) {
        assert_plain(raw.content().name());
        let rest = instructions(bytes).fold(bytes, |rest, it| rest.strip_prefix(it).unwrap());
        match truncated_at(bytes) {
            Some(offset) => assert_eq!(offset, bytes.len() - rest.len()),
            None => assert!(rest.iter().all(|&byte| byte == 0) || rest == HALF_NOP),
        }
        assert_eq!(
            check_gen_size(bytes).is_ok(),
            !bytes.is_empty() && bytes.len().is_multiple_of(8)
        );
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
