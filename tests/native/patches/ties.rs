//! Targets that name more than a place: the ends of loops and branches, and returns.

use isakit::native::Generation::Gen9;

use super::{MOV, NEW, assert_objects, attempt, edit, replace, spliced};
use crate::support::assemble;

#[test]
fn a_break_keeps_its_while() {
    let code = |before: &str, after: &str| {
        format!(
            "top: {MOV}\n(f0.0) break (8) skip end\n{MOV}\nskip: {before}\nend: {after}\nwhile (8) top"
        )
    };
    for new in ["nop", NEW] {
        assert_eq!(edit(Gen9, &code("", ""), &code("", new)).code, assemble(Gen9, &code(new, "")));
    }
}

#[test]
fn a_break_cannot_name_another_jump() {
    let code = |added| format!("top: (f0.0) break (8) end end\nend: {added}\nlast: while (8) top");
    assert_objects(&attempt(Gen9, &code(""), &code("jmpi last")), "must name the `while`");
}

#[test]
fn what_is_put_behind_an_else_is_part_of_its_branch() {
    let code = |before: &str, after: &str| {
        format!(
            "(f0.0) if (8) other end\n{MOV}\nelse (8) end end\n{before}\nother: {after}\n{MOV}
             end: endif (8) next\nnext: {MOV}"
        )
    };
    let old = code("", "");
    for new in ["nop", NEW] {
        assert_eq!(edit(Gen9, &old, &code(new, "")).code, assemble(Gen9, &code("", new)));
    }
    assert_eq!(replace(Gen9, &old, &spliced(&old, &[3])).code, assemble(Gen9, &code("", "nop")));
    let inside = code(&format!("inner: {MOV}"), "").replace("if (8) other", "if (8) top");
    assert_objects(&attempt(Gen9, &old, &format!("top: nop\n{inside}")), "behind its `else`");
}

#[test]
fn what_is_put_before_the_label_of_an_endif_or_a_join_is_skipped() {
    for (jump, end) in [("if", "endif"), ("goto", "join")] {
        for body in ["", MOV] {
            let old = format!("(f0.0) {jump} (8) end end\n{body}\nend: {end} (8) next\nnext: nop");
            let new = old.replace("end:", &format!("{NEW}\nend:"));
            assert_eq!(edit(Gen9, &old, &new).code, assemble(Gen9, &new), "{new}");
        }
    }
}

#[test]
fn channels_keep_waiting_at_a_join() {
    let code = |before: &str, after: &str| {
        format!("(f0.0) goto (8) end end\n{MOV}\n{before}\nend: {after}\njoin (8) end\n{MOV}")
    };
    let old = code("", "");
    assert_eq!(edit(Gen9, &old, &code("", "nop")).code, assemble(Gen9, &code("nop", "")));
    assert_objects(&attempt(Gen9, &old, &code("", NEW)), "must go to a `join` itself");
    assert_eq!(replace(Gen9, &old, &spliced(&old, &[2])).code, assemble(Gen9, &code("nop", "")));

    let old = format!("top: {MOV}\n(f0.0) goto.b (8) end top\nend: join (8) next\nnext: {MOV}");
    assert_objects(&attempt(Gen9, &old, &old.replace("end:", "nop\nend:")), "must come next");
}

#[test]
fn a_subroutine_returns_to_what_is_put_behind_its_call() {
    let code = |distance: u32, before: &str, after: &str| {
        format!(
            "add (1) r8.0<1>:d ip<0;1,0>:ud {distance}:d\n{before}\njmpi callee\n{after}\n{MOV}
             callee: mov (1) ip<1>:ud r8.0<0;1,0>:d"
        )
    };
    let old = code(32, "", "");
    for distance in [32, 48] {
        let new = code(distance, "", NEW);
        assert_eq!(edit(Gen9, &old, &new).code, assemble(Gen9, &new));
    }
    // An assembler adjusts the jump, and not the constant.
    let new = assemble(Gen9, &code(32, "nop", "nop"));
    assert_eq!(replace(Gen9, &old, &new).code, assemble(Gen9, &code(48, "nop", "nop")));
}

#[test]
fn a_sum_with_ip_that_is_no_return_address_keeps_its_instruction() {
    for (destination, skipped) in [("ip<1>", "jmpi end"), ("r8.0<1>", "nop")] {
        let code = |distance, added| {
            format!(
                "add (1) {destination}:d ip<0;1,0>:d {distance}:d\n{skipped}\n{added}\n{MOV}
                 end: nop"
            )
        };
        assert_eq!(edit(Gen9, &code(32, ""), &code(32, NEW)).code, assemble(Gen9, &code(48, NEW)));
    }
}
