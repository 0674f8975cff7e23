//! Distances that follow their targets, and constants that must not.

use isakit::native::Generation::Gen9;

use super::{MOV, NEW, assert_objects, attempt, edit, movs, replace, spliced};
use crate::support::assemble;

#[test]
fn an_unsigned_constant_that_is_added_to_ip_may_go_backwards() {
    let target = "mov (1) r2.0<1>:d 1:d";
    let jump = |distance| format!("add (1) ip<1>:ud ip<0;1,0>:ud {distance}:ud");
    let old = format!("{target}\n{}\nnop", jump("0xFFFFFFF0"));
    let between = edit(Gen9, &old, &format!("{target}\nnop\n{}\nnop", jump("0xFFFFFFF0")));
    assert_eq!(between.code[32..48], assemble(Gen9, &jump("0xFFFFFFE0")));
    let after = edit(Gen9, &old, &format!("{old}\nnop"));
    assert_eq!(after.code[16..32], assemble(Gen9, &jump("0xFFFFFFF0")));
}

#[test]
fn a_stale_distance_follows_though_it_meets_a_like_instruction() {
    let code = |added: &str| {
        format!("(f0.0) jmpi last\n{added}{MOV}\nnop\nmov (8) r3.0<1>:d 2:d\nlast: {MOV}")
    };
    let new = spliced(&code(""), &[1, 1, 1]);
    assert_eq!(replace(Gen9, &code(""), &new).code, assemble(Gen9, &code("nop\nnop\nnop\n")));
}

#[test]
fn an_old_distance_stays_if_it_reaches_an_instruction_that_was_added_at_its_target() {
    let old = format!("(f0.0) jmpi last\nmov (8) r3.0<1>:d 2:d\nlast: {MOV}");
    let new = spliced(&old, &[2]);
    assert_eq!(replace(Gen9, &old, &new).code, new);
}

#[test]
fn an_old_distance_stays_if_the_way_to_its_target_was_doubled() {
    let way = movs(3..6);
    let code = |copy: &str| format!("(f0.0) jmpi 48\n{way}{copy}{MOV}");
    let new = assemble(Gen9, &code(&way));
    assert_eq!(replace(Gen9, &code(""), &new).code, new);
}

#[test]
fn bytes_are_mended_only_if_they_keep_three_instructions_in_four() {
    let old = format!("(f0.0) jmpi 112\n{}", movs(10..17));
    for (changed, expected) in [(2, 128), (3, 112)] {
        let body = movs(20..20 + changed) + "nop\n" + &movs(10 + changed..17);
        let code = |distance| assemble(Gen9, &format!("(f0.0) jmpi {distance}\n{body}"));
        assert_eq!(replace(Gen9, &old, &code(112)).code, code(expected), "{changed}");
    }
}

#[test]
fn a_jump_goes_to_what_took_the_place_of_its_target() {
    let code = |distance, rest: &str| format!("(f0.0) jmpi {distance}\n{rest}\n{NEW}");
    let old = code(32, &format!("{MOV}\nnop"));
    let rest = format!("{}{MOV}\nnot (8) r4.0<1>:d r5.0<8;8,1>:d", movs(3..4));
    let patch = edit(Gen9, &old, &code(32, &rest));
    assert_eq!(patch.code, assemble(Gen9, &code(48, &rest)));
    assert_eq!(patch.notes, ["1 numeric target followed the code"]);
    assert_objects(&attempt(Gen9, &old, &code(32, MOV)), "at 0x20 is gone");
}

#[test]
fn a_jump_past_the_end_keeps_its_distance_from_there() {
    let code = |distance, added| format!("(f0.0) jmpi {distance}\n{added}\n{MOV}");
    let patch = edit(Gen9, &code(80, ""), &code(80, NEW));
    assert_eq!(patch.code, assemble(Gen9, &code(96, NEW)));
}

#[test]
fn a_constant_that_is_added_to_another_register_is_no_distance() {
    let code = |added| format!("add (1) r8.0<1>:d r7.0<0;1,0>:d 32:d\n{added}\nnop\n{MOV}");
    assert_eq!(edit(Gen9, &code(""), &code(NEW)).code, assemble(Gen9, &code(NEW)));
}

#[test]
fn a_jump_by_a_register_may_land_anywhere_behind_it() {
    let code = |before, behind| format!("{before}\njmpi r5.0<0;1,0>:d\n{MOV}\n{behind}\n{NEW}");
    edit(Gen9, &code("", ""), &code("nop", ""));
    assert_objects(&attempt(Gen9, &code("", ""), &code("", "nop")), "from a register");
}

#[test]
fn a_jump_by_a_register_lands_only_in_a_table_that_follows_it() {
    let code = |inside, behind| {
        format!(
            "jmpi r5.0<0;1,0>:d\njmpi one\n{inside}\njmpi two\n{behind}\none: {MOV}\ntwo: {NEW}"
        )
    };
    edit(Gen9, &code("", ""), &code("", "nop"));
    assert_objects(&attempt(Gen9, &code("", ""), &code("nop", "")), "from a register");
}

/// As for TGLLP, where each of two fused threads has a call of its own.
#[test]
fn a_call_by_address_must_still_add_up() {
    let code = |first: i32, second: i32, between: &str, after: &str| {
        format!(
            "add (1) r2.1<1>:d -ip<0;1,0>:d r4.1<0;1,0>:d
             add (1) r2.0<1>:d -ip<0;1,0>:d r4.0<0;1,0>:d
             add (1) r3.1<1>:d r2.1<0;1,0>:d {second}:d
             add (1) r3.0<1>:d r2.0<0;1,0>:d {first}:d
             (f0.0) jmpi other
             call (8) r9.0 r3.0
             other: {between}
             call (8) r9.0 r3.1
             {after}
             {MOV}"
        )
    };
    let old = code(-64, -96, "", "");
    let stale = code(-64, -96, "nop", "");
    assert_objects(&attempt(Gen9, &old, &stale), "at 0x0 reads `ip`");
    let rewritten = assemble(Gen9, &stale.replace("r9.0", "r10.0").replace(MOV, NEW));
    assert_objects(&replace(Gen9, &old, &rewritten), "at 0x0 reads `ip`");
    edit(Gen9, &old, &code(-64, -112, "nop", ""));
    edit(Gen9, &old, &code(-64, -96, "", "nop"));
}

#[test]
fn code_keeps_its_size_behind_any_other_read_of_ip() {
    let old = format!("{MOV}\nmov (1) r3.0<1>:ud ip<0;1,0>:ud\nmov (8) r4.0<1>:d 2:d");
    edit(Gen9, &old, &format!("nop\n{old}"));
    assert_objects(&attempt(Gen9, &old, &old.replace("mov (8) r4", "nop\nmov (8) r4")), "`ip`");
}
