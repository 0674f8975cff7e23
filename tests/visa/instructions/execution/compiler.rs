//! Where Intel's compiler departs from the specification, or differs by platform.
//!
//! The expected values are what its GEN code computes, as read from the output of `GenX_IR`.

use isakit::Choice;
use isakit::gpu::Platform;
use isakit::run::{Failure, Grid};

use super::arithmetic::check_rows;
use super::kernel::{Case, Kernel, check};

#[rustfmt::skip]
const PREDICATES: &[Case] = &[
    // `.any` and `.all` cover the declared elements, whatever the size and the mask offset.
    ("a:ud 0 0 0 7; r:ud", ".decl s v_type=P num_elts=8; cmp.ne (M1, 8) s $a 0:ud; (s.any) mov (M1_NM, 1) >r 1:ud", "r:ud 1"),
    ("a:ud 0 0 0 7; r:ud", ".decl s v_type=P num_elts=8; cmp.eq (M1, 8) s $a 0:ud; (s.all) sel (M1, 1) >r 1:ud 2:ud", "r:ud 2"),
    ("a:ud 0 0 0 7; r:ud", ".decl s v_type=P num_elts=8; cmp.eq (M1, 8) s $a 0:ud; (!s.all) jmp (M1, 1) x; mov (M1, 1) >r 1:ud; x:", "r:ud 0"),
    ("r:w", ".decl s v_type=P num_elts=8; setp (M1_NM, 8) s 0x1:uw; (s.any) mov (M2, 4) >r 1:w", "r:w 1*4"),
    ("r:w", ".decl s v_type=P num_elts=4; setp (M1_NM, 4) s 0xf0:uw; (s.any) mov (M1, 4) >r 1:w", "r:w 0*4"),
    ("r:w", ".decl s v_type=P num_elts=4; setp (M1_NM, 4) s 0x0f:uw; (s.all) mov (M1, 4) >r 1:w", "r:w 1*4"),
    // A scalar `setp` stores 16 bits, from bit 0 unless it is `M5_NM`.
    ("a:ud 2; r:ud", "setp (M1, 1) p @a; (p) mov (M1, 2) >r 1:ud", "r:ud 0 1"),
    ("a:ud 5; r:ud", "setp (M1_NM, 32) p 0xabcdff00:ud; setp (M1_NM, 8) p @a; mov (M1_NM, 1) >r p", "r:ud 0xabcd0005"),
    ("a:b -2; r:ud", "setp (M2_NM, 4) p @a; mov (M1_NM, 1) >r p", "r:ud 0xfffe"),
    ("a:ud 0x12345; r:ud", "setp (M5_NM, 4) p @a; mov (M1_NM, 1) >r p", "r:ud 0x23450000"),
    // A branch for the whole thread reads bit 0.
    ("r:ud", "setp (M1_NM, 8) p 0x10:uw; (p) jmp (M2, 1) x; mov (M1, 1) >r 1:ud; x:", "r:ud 1"),
    ("r:ud", "setp (M1_NM, 8) p 0x01:uw; (p) goto (M2, 1) x; mov (M1, 1) >r 1:ud; x:", "r:ud 0"),
    ("r:ud", "setp (M1_NM, 8) p 0x10:uw; (p) ret (M2, 1); mov (M1, 1) >r 1:ud", "r:ud 1"),
];

#[test]
fn predicates_are_as_wide_as_their_flags() {
    check(PREDICATES);
}

#[test]
fn a_division_converts_both_sources_to_one_type() {
    check_rows(
        0,
        "
        div -8:d 2:ud = 0x7ffffffc:ud | mod -8:d 3:ud = 2:ud | div -8:w 2:ud = 0x7ffffffc:ud
        div 0x80000000:ud (-)2:ud = 0x40000000:ud | div 9:ud -3:w = 0:ud | div -8:d 2:uw = -4:d
        div -8:b 2:ub = 0x7ffffffc:ud | div 8:ub (-)2:ub = -4:d | div -8:w 2:ub = -4:d
    ",
    );
}

const SPECIAL: &str = "a:f 0 1 0x7f000000; b:f 0 inf 0x7f000000; r:f";
const POW_AND_DIV: &str = "pow (M1, 2) >r $a $b; div (M1, 1) r(0,2)<1> a(0,2)<0;1,0> b(0,2)<0;1,0>";

#[test]
fn pow_and_div_are_expanded_from_tiger_lake_on() {
    for (platform, expected) in [
        (Platform::SKL, "r:f 1 1 1"),
        (Platform::ICLLP, "r:f 1 1 1"),
        (Platform::TGLLP, "r:f nan nan 0"),
        (Platform::DG2, "r:f nan nan 0"),
    ] {
        Kernel::on(Some(platform), SPECIAL, POW_AND_DIV).compare(expected).unwrap();
    }
    // The reciprocal of 3 is rounded up, and 5 times that is rounded up again.
    let third = |platform| Kernel::on(Some(platform), "r:f", "div (M1, 1) >r 5.0:f 3.0:f");
    third(Platform::SKL).compare("r:f 0x3fd55555").unwrap();
    third(Platform::TGLLP).compare("r:f 0x3fd55556").unwrap();
}

#[test]
fn without_a_platform_only_what_all_gpus_agree_on_is_computed() {
    let code = "setp (M1_NM, 2) p 0x2:uw; (p) pow (M1, 2) >r $a $b";
    Kernel::on(None, "a:f 0 4; b:f 0 1.5; r:f", code).compare("r:f 0 8").unwrap();
    for code in POW_AND_DIV.split("; ") {
        let mut kernel = Kernel::on(None, SPECIAL, code);
        assert_eq!(kernel.program.obstacles(), []);
        let outcome = kernel.program.run(&mut kernel.launch);
        let Err(Failure::Launch(error)) = outcome else { panic!("{outcome:?}") };
        assert_eq!(error.needs(), Some(Choice::Platform));
    }
}

/// The compiler takes `%thread_y` from bit 16 of `r0.1` up to Gen10, and from bit 12 later.
#[test]
fn a_media_thread_finds_its_place_in_r0_as_its_gpu_packs_it() {
    let store_header = |platform, width, height| {
        let code = ".decl h v_type=G type=ud num_elts=8 alias=<%r0, 0>; \
                    mov (M1_NM, 1) >r h(0,1)<0;1,0>; oword_st (1) mem 0:ud r.0";
        let mut kernel = Kernel::on(platform, "r:ud; mem:ud 0*4", code);
        kernel.launch.grid = Grid::threads(width, height);
        kernel
    };
    // The last thread's word stays.
    store_header(Some(Platform::SKL), 3, 2).compare("mem:ud 0x10002").unwrap();
    store_header(Some(Platform::ICLLP), 3, 2).compare("mem:ud 0x1002").unwrap();
    store_header(Some(Platform::TGLLP), 3, 2).compare("mem:ud 0x1002").unwrap();
    store_header(None, 3, 1).compare("mem:ud 2").unwrap();

    let unknown = store_header(None, 3, 2).compare("mem:ud 0").unwrap_err();
    assert!(unknown.contains("no GEN binary settles that"), "{unknown}");
    let wide = store_header(Some(Platform::TGLLP), 4097, 1).compare("mem:ud 0").unwrap_err();
    assert!(wide.contains("room for 4096 threads"), "{wide}");
}

#[rustfmt::skip]
const FROM_OPENCL: &[Case] = &[
    // Bit 28 of a local address is ignored.
    ("o:ud 0x10000000; a:ud 7; r:ud", "scatter_scaled.4 (M1, 1) %slm 0:ud o.0 a.0; gather_scaled.4 (M1, 1) %slm 0:ud r.0 r.0", "r:ud 7"),
    ("a:ud 1 2; r:ud", "mov (M1_NM, 16) A0(0)<1> 0x0:uw; addr_add (M1_NM, 1) A0(0)<1> &a 4:uw; mov (M1, 1) >r r[A0(0),0]<0;1,0>:ud", "r:ud 2"),
];

#[test]
fn what_the_opencl_compiler_writes_runs() {
    check(FROM_OPENCL);
}

/// The expected values come from exact rational arithmetic.
#[test]
fn doubles_round_in_every_direction() {
    let rows = [
        ("add 1:df 1e-300:df", "0x3ff0000000000001 1 1"),
        ("add -1:df 1e-300:df", "0xbfefffffffffffff -1 0xbfefffffffffffff"),
        ("add 1:df -1:df", "0 -0 0"),
        (
            "mul 0x3ff0000000000001:df 0x3ff0000000000001:df",
            "0x3ff0000000000003 0x3ff0000000000002 0x3ff0000000000002",
        ),
        ("mul 1e300:df -1e300:df", "0xffefffffffffffff -inf 0xffefffffffffffff"),
        ("mul 1e-300:df 1e-300:df", "0x1 0 0"),
        ("mul 3:df 0.5:df", "1.5 1.5 1.5"),
        ("mad 1e-200:df -1e-200:df 1:df", "1 0x3fefffffffffffff 0x3fefffffffffffff"),
        ("divm 1:df -3:df", "0xbfd5555555555555 0xbfd5555555555556 0xbfd5555555555555"),
        ("divm 1:df 0:df", "inf inf inf"),
        ("sqrtm 2:df", "0x3ff6a09e667f3bcd 0x3ff6a09e667f3bcc 0x3ff6a09e667f3bcc"),
    ];
    const KEEP_DENORMALS: u32 = 0x40;
    for (instruction, results) in rows {
        for (rounding, result) in [0x10, 0x20, 0x30].into_iter().zip(results.split(' ')) {
            check_rows(rounding | KEEP_DENORMALS, &format!("{instruction} = {result}:df"));
        }
    }
}
