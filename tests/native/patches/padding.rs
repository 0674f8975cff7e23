//! The zeros after the code. The GPU fetches 128 bytes ahead, in lines of 64.

use isakit::native::Generation::Gen9;
use isakit::native::patch::{Original, Padding};
use isakit::native::{Anchor, AnchorKind, Role};

use super::{MOV, NEW, apply, movs};
use crate::support::assemble;

fn padded(text: &str, size: usize) -> Vec<u8> {
    let mut code = assemble(Gen9, text);
    code.resize(size, 0);
    code
}

fn original(code: &[u8], padding: Padding) -> Original<'_> {
    Original::new(code, Some(Gen9), Role::Fragment, &[]).padding(padding)
}

#[test]
fn new_bytes_are_padded_as_by_a_compiler_unless_they_have_enough() {
    let old = assemble(Gen9, MOV);
    let replace = |new: &[u8]| original(&old, Padding::Least).replace(new).unwrap().code;
    for (size, expected) in [(16, 192), (64, 192), (144, 192), (256, 256)] {
        assert_eq!(replace(&padded(NEW, size)), padded(NEW, expected), "{size}");
    }
    assert_eq!(replace(&old), old);
}

#[test]
fn an_unchanged_listing_gets_no_padding() {
    let import = [Anchor::new(16, AnchorKind::Import(1))];
    let text = format!("{MOV}\njmpi 16 // the import of label 1\n{NEW}");
    let code = assemble(Gen9, &text);
    let original = Original::new(&code, Some(Gen9), Role::Fragment, &import);
    assert_eq!(apply(original.padding(Padding::Least), Gen9, &text).code, code);
}

#[test]
fn padding_yields_to_new_code_while_enough_is_left_to_prefetch() {
    let old = padded(&movs(10..14), 256);
    let grow = |text: &str| apply(original(&old, Padding::Yielding), Gen9, text).code;
    assert_eq!(grow(&movs(10..18)), padded(&movs(10..18), 256));
    assert!(grow(&movs(10..19)).len() >= 9 * 16 + 128);
}

#[test]
fn padding_counts_towards_the_limit_of_2_mib() {
    let old = assemble(Gen9, MOV);
    let replace = |size| original(&old, Padding::Kept).replace(&padded(NEW, size));
    assert_eq!(replace(2 << 20).unwrap().code.len(), 2 << 20);
    let error = replace((2 << 20) + 16).unwrap_err();
    assert!(error.to_string().contains("over 2 MiB"), "{error}");
}
