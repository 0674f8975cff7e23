//! Branches, the execution mask, and calls.

use super::kernel::{Case, check};

const LANES: &str = "a:d 0 1 2 3; r:d; n:d";

#[rustfmt::skip]
const BRANCHES: &[Case] = &[
    (LANES, "jmp (M1, 1) end; mov (M1, 1) >r 1:d; end:", "r:d 0"),
    (LANES, "top:; add (M1, 1) >r @r 1:d; cmp.lt (M1, 1) p @r 5:d; (p) jmp (M1, 1) top", "r:d 5"),
    ("i:ub 2; r:d", "switchjmp (M1, 1) @i (x, y, z); x:; add (M1, 1) >r @r 1:d; z:; add (M1, 1) >r @r 10:d
        y:; add (M1, 1) >r @r 100:d", "r:d 110"),
    // If and else. Without a mask, an instruction writes the lanes that are off too.
    (LANES, "cmp.lt (M1, 4) p $a 2:d; (p) goto (M1, 4) other; mov (M1, 4) >r 1:d; mov (M1_NM, 4) >n 7:d
        goto (M1, 4) end; other:; mov (M1, 4) >r 2:d; end:; add (M1, 4) >r $r 10:d", "r:d 12 12 11 11; n:d 7*4"),
    // What no lane reaches is skipped.
    (LANES, "goto (M1, 4) end; mov (M1_NM, 4) >n 7:d; end:; mov (M1, 4) >r 1:d", "r:d 1*4; n:d 0*4"),
    (LANES, "cmp.eq (M1, 4) p $a 0:d; (p) goto (M1, 4) end; cmp.eq (M1, 4) q $a 1:d; (q) goto (M1, 4) inner
        add (M1, 4) >r $r 1:d; inner:; add (M1, 4) >r $r 10:d; end:; add (M1, 4) >r $r 100:d", "r:d 100 110 111 111"),
    // Each lane leaves a loop in its own time, at the end or in the middle.
    (LANES, "top:; add (M1, 4) >r $r 1:d; add (M1_NM, 1) >n @n 1:d; cmp.lt (M1, 4) p $r $a; (p) goto (M1, 4) top
        add (M1, 4) >r $r 10:d", "r:d 11 11 12 13; n:d 3"),
    (LANES, "top:; cmp.ge (M1, 4) p $r $a; (p) goto (M1, 4) end; add (M1, 4) >r $r 1:d; goto (M1, 4) top
        end:; add (M1, 4) >r $r 10:d", "r:d 10 11 12 13"),
    // One lane decides for all that are on.
    (LANES, "cmp.eq (M1, 4) p $a 0:d; (p) goto (M1, 1) end; mov (M1, 4) >r 1:d; end:; mov (M1, 4) >n 1:d", "r:d 0*4; n:d 1*4"),
    (LANES, "cmp.ne (M1, 4) p $a 0:d; (p) goto (M1, 1) end; mov (M1, 4) >r 1:d; end:", "r:d 1*4"),
    // `M2` takes bits 4 to 7 of the execution mask. `sel` and `cmp` obey it too.
    (LANES, "setp (M1_NM, 8) p 0x61:uw; (p) goto (M1, 8) end; mov (M2, 4) >r 1:d; (q) sel (M1, 4) >n 1:d 2:d; end:",
        "r:d 1 0 0 1; n:d 0 2 2 2"),
    (LANES, "setp (M1_NM, 8) p 0x3:uw; (p) goto (M1, 4) end; cmp.eq (M1, 4) q $a $a; end:; mov (M1_NM, 1) >r q", "r:d 12"),
    (LANES, "wait 0x0:ub; yield; fence_global.E; fence_local; fence_sw; lifetime.start r; mov (M1, 4) >r $a", "r:d 0 1 2 3"),
];

#[test]
fn branches_and_the_execution_mask() {
    check(BRANCHES);
}

#[rustfmt::skip]
const SUBROUTINES: &[Case] = &[
    (LANES, "call (M1_NM, 1) outer; call (M1_NM, 1) inner; (p) call (M1_NM, 1) inner ---
        .function \"outer\"; call (M1_NM, 1) inner; mul (M1, 4) >r $r 10:d; ret (M1_NM, 1)
        .function \"inner\"; add (M1, 4) >r $r $a; ret (M1_NM, 1)", "r:d 0 11 22 33"),
    // Lane 0 makes no call, and lane 1 returns early.
    (LANES, "cmp.gt (M1, 4) p $a 0:d; (p) call (M1, 4) s; add (M1, 4) >r $r 100:d ---
        .function \"s\"; add (M1, 4) >r $r 1:d; cmp.eq (M1, 4) q $a 1:d; (q) ret (M1, 4); add (M1, 4) >r $r 10:d; ret (M1, 4)",
        "r:d 100 101 111 111"),
    (LANES, "call (M1, 4) s; add (M1, 4) >r $r 100:d ---
        .function \"s\"; cmp.lt (M1, 4) p $a 2:d; (p) goto (M1, 4) low; mov (M1, 4) >r 1:d; ret (M1, 4)
        low:; mov (M1, 4) >r 2:d; ret (M1, 4)", "r:d 102 102 101 101"),
    // A scalar return does not wait for lanes that are off.
    (LANES, "call (M1, 4) s; add (M1, 4) >r $r 100:d ---
        .function \"s\"; cmp.lt (M1, 4) p $a 2:d; (p) goto (M1, 4) low; (q) ret (M1_NM, 1); mov (M1, 4) >r 1:d; ret (M1_NM, 1)
        low:; mov (M1, 4) >r 2:d; ret (M1, 4)", "r:d 100 100 101 101"),
];

#[test]
fn subroutines() {
    check(SUBROUTINES);
}

/// It needs its own `n` and `done` after it has called itself.
const FACTORIAL: &str = "---
    .global_function \"factorial\"; .decl n v_type=G type=ud num_elts=4; .decl done v_type=P num_elts=4
    .function \"entry\"
    mov (M1, 4) >n $%arg; mov (M1, 4) >%retval 1:ud; cmp.le (M1, 4) done $n 1:ud
    add (M1, 4) >%arg $n -1:d; (!done) fcall (M1, 4) factorial 1 1
    (!done) mul (M1, 4) >%retval $%retval $n; fret (M1, 4)
    .global_function \"double\"; .function \"entry\"; shl (M1, 4) >%retval $%arg 1:ud; fret (M1, 4)";

#[test]
fn functions_with_recursion_and_by_address() {
    let case = |call: &str, expected: &str| {
        let code = format!("mov (M1, 4) >%arg $a; {call}; mov (M1, 4) >r $%retval {FACTORIAL}");
        ("a:ud 0 3 5 12; f:ud; g:uq; r:ud".to_owned(), code, expected.to_owned())
    };
    check(&[
        case("fcall (M1, 4) factorial 1 1", "r:ud 1 6 120 479001600"),
        case(
            "faddr double >g; faddr factorial >f; ifcall (M1, 4) @f 1 1",
            "r:ud 1 6 120 479001600",
        ),
        case(
            "faddr double >g; faddr factorial >f; ifcall (M1, 4) @g 1 1; (p) ifcall (M1, 4) @r 1 1",
            "r:ud 0 6 10 24",
        ),
    ]);
}
