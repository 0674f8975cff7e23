//! Instructions into which the driver writes, and calls that it would have to link.

use isakit::native::Generation::Gen9;
use isakit::native::{Anchor, AnchorKind};

use super::{MOV, NEW, assert_objects, attempt_with, edit, edit_with};

const JUMP: &str = "jmpi 16";

#[test]
fn an_import_stays_with_its_jump_and_passes_to_nothing_else() {
    let import = [Anchor::new(0, AnchorKind::Import(1))];
    let patch = edit_with(&import, Gen9, JUMP, &format!("{NEW} // the import of label 1\n{JUMP}"));
    assert_eq!(patch.moved_anchors[&import[0]], 16);
    assert_objects(&attempt_with(&import, Gen9, JUMP, NEW), "is gone");
}

#[test]
fn like_jumps_trade_records_with_their_comments() {
    let imports = [Anchor::new(16, AnchorKind::Import(1)), Anchor::new(32, AnchorKind::Import(2))];
    let new = format!("nop\n{JUMP} // the import of label 2\n{JUMP} // the import of label 1");
    let patch = edit_with(&imports, Gen9, &new, &new);
    assert_eq!(imports.each_ref().map(|import| patch.moved_anchors[import]), [32, 16]);
}

#[test]
fn an_instruction_with_a_relocation_cannot_be_compacted() {
    let relocation = [Anchor::new(0, AnchorKind::Immediate("x".into()))];
    let old = "mov (8) r4.0<1>:ud 0:ud";
    let new = format!("{old} {{Compacted}} // the relocation for x");
    assert_objects(&attempt_with(&relocation, Gen9, old, &new), "is compacted");
}

#[test]
fn a_call_needs_a_relocation_only_in_a_fragment_with_records() {
    let new = format!("{MOV}\ncall (1) r21.0 4096");
    edit(Gen9, MOV, &new);
    let export = [Anchor::new(0, AnchorKind::Export(1))];
    assert_objects(&attempt_with(&export, Gen9, MOV, &new), "has no relocation");
}

#[test]
fn a_jump_or_a_call_within_the_fragment_needs_no_relocation() {
    let export = [Anchor::new(0, AnchorKind::Export(1))];
    let call = "call (1) r21.0 callee";
    let ret = "ret (1) r21.0";
    for added in [
        "top: (f0.0) while (8) top".to_owned(),
        format!("{call}\ncallee: {ret}"),
        format!("{call}\n{ret}\ncallee: {NEW}\n{ret}"),
    ] {
        edit_with(&export, Gen9, MOV, &format!("{MOV}\n{added}"));
    }
    // A call of itself can only be a stand-in.
    let new = format!("{MOV}\n{ret}\ncallee: {call}\n{ret}");
    assert_objects(&attempt_with(&export, Gen9, MOV, &new), "has no relocation");
}
