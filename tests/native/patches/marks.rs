//! The marks and `sync`s that an edit gets, and the positions that must count them.

use isakit::native::Generation::{Xe2, XeLp};
use isakit::native::patch::Original;
use isakit::native::{Anchor, AnchorKind, Role};

use super::{MOV, NEW, apply, edit, edit_with, replace};
use crate::support::assemble;

const LOAD: &str = "send.dc0 (8) r30 r11 null 0x0 0x02100000 {$1}";
const OTHER_LOAD: &str = "send.dc0 (8) r31 r11 null 0x0 0x02100000 {$2}";
const READ: &str = "mov (8) r4.0<1>:d r30.0<8;8,1>:d";
/// It has room for only one of the two waits.
const READ_BOTH: &str = "add (8) r4.0<1>:d r30.0<8;8,1>:d r31.0<8;8,1>:d";
const ONE_SYNC: &str = "added 1 sync for dependencies";

#[test]
fn marks_are_mended_in_text_and_not_in_bytes_that_a_compiler_may_have_made() {
    let code = |source: &str| {
        format!(
            "send.dc0 (8) r30 r11 null 0x0 0x02100000 {{$2}}\n{MOV}\n{NEW}
             mov (8) r4.0<1>:d {source}"
        )
    };
    let old = code("r20.0<8;8,1>:d");
    let new = code("r30.0<8;8,1>:d");
    let patch = edit(XeLp, &old, &new);
    assert_eq!(patch.code, assemble(XeLp, &code("r30.0<8;8,1>:d {$2.dst}")));
    assert_eq!(patch.notes, ["set the dependency marks of 1 instruction"]);
    let bytes = assemble(XeLp, &new);
    assert_eq!(replace(XeLp, &old, &bytes).code, bytes);
}

#[test]
fn the_offset_of_a_label_counts_an_added_sync() {
    let loads = format!("{LOAD}\n{OTHER_LOAD}");
    let label = |offset| format!("mov (1) r2.0<1>:ud {offset}:ud");
    let patch = edit(XeLp, &loads, &format!("{}\n{loads}\n{READ_BOTH}\nend: nop", label("end")));
    assert_eq!(patch.code.len(), 96);
    assert_eq!(patch.code[..16], assemble(XeLp, &label("80")));
}

#[test]
fn a_jump_lands_on_the_sync_that_its_target_gets() {
    let old = format!("{LOAD}\n{OTHER_LOAD}");
    let patch = edit(XeLp, &old, &format!("{old}\n(f0.0) jmpi sum\n{MOV}\nsum: {READ_BOTH}"));
    assert_eq!(patch.notes.last().unwrap(), ONE_SYNC);
    assert_eq!(patch.code[32..48], assemble(XeLp, "(f0.0) jmpi 32"));
}

#[test]
fn a_break_names_its_while_and_not_the_sync_before_that() {
    let code = |opening, sync| {
        format!("{opening}\ntop: break (8) skip end\nskip: {sync}\nend: (f0.0) while (8) top")
    };
    let patch = edit(Xe2, &code("sync.allwr null", ""), &code("", ""));
    assert_eq!(patch.code, assemble(Xe2, &code("", "sync.allwr null")));
}

#[test]
fn a_fragment_keeps_its_opening_waits() {
    let old = format!("sync.allwr null\n{MOV}");
    let patch = edit(Xe2, &old, &format!("{NEW}\n{old}"));
    assert_eq!(patch.code, assemble(Xe2, &format!("sync.allwr null\n{NEW}\n{old}")));
    assert_eq!(patch.notes, [ONE_SYNC]);
}

#[test]
fn a_fragment_waits_at_its_end_if_the_next_will_not() {
    let old = assemble(XeLp, "nop");
    let original = Original::new(&old, Some(XeLp), Role::Fragment, &[]).settles_at_end(true);
    let patch = apply(original, XeLp, &format!("nop\n{LOAD}"));
    assert_eq!(patch.code, assemble(XeLp, &format!("nop\n{LOAD}\n(W) sync.nop null {{$1.dst}}")));
    assert_eq!(patch.notes, [ONE_SYNC]);
}

#[test]
fn bytes_that_end_inside_an_instruction_come_through_as_they_are() {
    let code = assemble(XeLp, &format!("{MOV}\n{NEW}"));
    let original = Original::new(&code[..16], Some(XeLp), Role::Fragment, &[]).settles_at_end(true);
    for size in 0..code.len() {
        assert_eq!(original.replace(&code[..size]).unwrap().code, code[..size]);
    }
}

#[test]
fn code_that_only_other_fragments_reach_gets_its_marks() {
    let old = format!("jmpi 4096\n{LOAD}");
    let patch = edit(XeLp, &old, &format!("{old}\n{READ}"));
    assert_eq!(patch.code[32..], assemble(XeLp, &format!("{READ} {{$1.dst}}")));
}

/// If the jump went where its bytes say, the last read would have raced before the edit.
#[test]
fn the_stand_in_of_a_linked_jump_excuses_no_hazard() {
    let import = [Anchor::new(16, AnchorKind::Import(1))];
    let code = |wait, mark| format!("{LOAD}\n(f0.0) jmpi 32\n{wait}\n{READ} {mark}");
    let patch = edit_with(&import, XeLp, &code("sync.nop null {$1.dst}", ""), &code("", ""));
    assert_eq!(patch.code, assemble(XeLp, &code("", "{$1.dst}")));
}
