//! Entries, symbols and other positions that are recorded outside the code.

use isakit::native::Generation::{Gen9, Xe2};
use isakit::native::patch::Original;
use isakit::native::text::Disassembler;
use isakit::native::{Anchor, AnchorKind, Role};

use super::{MOV, NEW, assert_objects, attempt_with, edit_with, movs};
use crate::support::assemble;

#[test]
fn a_listing_notes_a_record_that_has_no_label() {
    let listing = |kind| {
        let mut disassembler = Disassembler::new(Gen9);
        Anchor::new(16, kind).mark(&mut disassembler);
        disassembler.disassemble(&assemble(Gen9, "nop\nnop"))
    };
    assert!(listing(AnchorKind::Need(3)).contains("// the import of label 3"));
    assert!(!listing(AnchorKind::End("main".into())).contains("main"));
}

#[test]
fn a_symbol_follows_its_label() {
    let symbol = [Anchor::new(16, AnchorKind::Symbol("Loop".into()))];
    let old = format!("nop\n{MOV}\n{NEW}");
    let patch = attempt_with(&symbol, Gen9, &old, &format!("nop\n{MOV}\nsymbol_Loop: {NEW}"));
    assert_eq!(patch.moved_anchors[&symbol[0]], 32);
}

#[test]
fn a_symbol_without_its_label_follows_an_instruction_that_was_moved() {
    let symbol = [Anchor::new(16, AnchorKind::Symbol("Loop".into()))];
    let others = movs(3..6);
    let old = format!("nop\n{MOV}\n{others}");
    let patch = edit_with(&symbol, Gen9, &old, &format!("nop\n{others}{MOV}"));
    assert_eq!(patch.moved_anchors[&symbol[0]], 64);
    assert_eq!(patch.notes, ["the symbol Loop moved from 16 to 64"]);
}

#[test]
fn code_may_change_but_not_move_if_its_records_are_unknown() {
    let unknown = [Anchor::new(0, AnchorKind::Unknown).fixed("no patch pack was found")];
    let old = format!("nop\n{MOV}");
    edit_with(&unknown, Gen9, &old, &format!("nop\n{NEW}\nnop"));
    let patch = attempt_with(&unknown, Gen9, &old, &format!("nop\n{NEW}\n{MOV}"));
    assert_objects(&patch, "at 0x10 would move, and no patch pack was found");
}

#[test]
fn records_follow_in_the_code_of_an_unknown_gpu() {
    let anchors =
        [Anchor::new(0, AnchorKind::Immediate("x".into())), Anchor::new(16, AnchorKind::Import(1))];
    let old = assemble(Gen9, &format!("{MOV}\njmpi 16"));
    let original = Original::new(&old, None, Role::Fragment, &anchors);
    let replace = |last| original.replace(&assemble(Gen9, &format!("nop\n{MOV}\n{last}"))).unwrap();
    let patch = replace("nop\n(f0.0) jmpi 16");
    assert_eq!(patch.objections, [""; 0]);
    assert_eq!(anchors.each_ref().map(|anchor| patch.moved_anchors[anchor]), [16, 48]);
    assert_objects(&replace(NEW), "is gone, and the import of label 1");
}

#[test]
fn half_an_instruction_of_padding_comes_and_goes_before_an_entry() {
    let entry = [Anchor::new(64, AnchorKind::Entry)];
    let short = |number| format!("mov (16) r{number}.0<1>:f 0.5:f {{Compacted}}\n");
    let rest = |filler| format!("nop\nnop\nnop\n{filler}\nentry: {MOV}");
    let one = short(4) + &rest("sync.nop null {Compacted}");
    let two = short(6) + &short(4) + &rest("");
    for (old, new, expected) in
        [(&one, short(6) + &one, &two), (&two, two.replace(&short(6), ""), &one)]
    {
        let patch = attempt_with(&entry, Xe2, old, &new);
        assert_eq!(patch.code, assemble(Xe2, expected), "{new}");
        assert!(patch.objections.is_empty() && patch.moved_anchors.is_empty(), "{patch:?}");
    }
}

#[test]
fn a_wait_before_an_entry_is_no_padding() {
    let entry = [Anchor::new(64, AnchorKind::Entry)];
    let code =
        |first, last| format!("{first}\n{NEW}\nnop\nsync.nop null {{A@1}}\n{last}\nentry: {MOV}");
    let added = movs(3..4);
    let patch = edit_with(&entry, Xe2, &code("", "nop"), &code(&added, "nop"));
    assert_eq!(patch.code, assemble(Xe2, &code(&added, "")));
}

#[test]
fn a_compact_instruction_that_names_an_entry_stays_compact() {
    let entry = [Anchor::new(64, AnchorKind::Entry)];
    let short = |number| format!("(W) mov (1) r{number}.0<1>:ud entry {{Compacted}}\n");
    let code = |first, last| format!("{}{}{first}\nnop\n{last}\nentry: {MOV}", short(4), short(5));
    let patch = edit_with(&entry, Gen9, &code("nop", "nop"), &code(NEW, "nop\nnop"));
    assert_eq!(patch.code, assemble(Gen9, &code(NEW, "nop")));
}

#[test]
fn nops_keep_an_entry_in_place_that_cannot_be_rewritten() {
    let entry = [Anchor::new(128, AnchorKind::Entry).fixed("it is in a library")];
    let code = |prologue: String| format!("{prologue}entry: {MOV}");
    let patch = edit_with(&entry, Xe2, &code(movs(10..18)), &code(movs(10..14)));
    assert_eq!(patch.code, assemble(Xe2, &code(movs(10..14) + &"nop\n".repeat(4))));
}

#[test]
fn an_entry_that_no_filler_can_align_is_an_objection() {
    let entry = [Anchor::new(64, AnchorKind::Entry)];
    let old = format!("{NEW}\nnop\nnop\nnop\nentry: {MOV}");
    let new = format!("mov (8) r4.0<1>:ud 5:ud {{Compacted}}\n{old}");
    assert_objects(&attempt_with(&entry, Gen9, &old, &new), "only at multiples of 64");
}
