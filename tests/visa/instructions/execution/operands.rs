//! Regions, aliases, indirect operands, predicates and channel masks.

use isakit::run::Grid;

use super::kernel::{Case, Kernel, check};

const COUNTING: &str = "a:uw 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19; r:uw";

#[rustfmt::skip]
const REGIONS: &[Case] = &[
    (COUNTING, "mov (M1, 4) >r a(1,1)<0;1,0>", "r:uw 17*4 0"),
    (COUNTING, "mov (M1, 8) >r a(0,1)<8;4,2>", "r:uw 1 3 5 7 9 11 13 15"),
    (COUNTING, "mov (M1, 8) >r a(0,0)<4;2,1>", "r:uw 0 1 4 5 8 9 12 13"),
    (COUNTING, "mov (M1, 8) >r a(0,2)<0;4,1>", "r:uw 2 3 4 5 2 3 4 5"),
    (COUNTING, "mov (M1, 8) >r a(0,2)<1;4,0>", "r:uw 2*4 3*4"),
    (COUNTING, "mov (M1, 8) >r a(0,0)<1;4,2>", "r:uw 0 2 4 6 1 3 5 7"),
    (COUNTING, "mov (M1, 2) r(1,1)<4> a(0,5)<1;1,0>", "r:uw 0*17 5 0 0 0 6 0"),
    // All lanes are read before any is written.
    (COUNTING, "mov (M1, 4) a(0,1)<1> $a", "a:uw 0 0 1 2 3 5"),
    (COUNTING, "add (M1, 4) a(0,1)<1> $a a(0,2)<0;1,0>", "a:uw 0 2 3 4 5 5"),
    ("a:ub 1*31 2; r:w", "add (M1, 32) >r $a -3:w", "r:w -2*31 -1 0"),
    ("r:w", "mov (M1, 8) >r 0x89ab0127:v", "r:w 7 2 1 0 -5 -6 -7 -8"),
    ("r:w", "mov (M1, 8) >r 0x89ab0127:uv", "r:w 7 2 1 0 11 10 9 8"),
    ("r:f", "mov (M1, 4) >r 0x7fc03000:vf", "r:f 0 1 -2 31"),
    ("r:q", "mov (M1, 2) >r 0x123456789abcdef0:q", "r:q 0x123456789abcdef0*2"),
    ("a:ud 0x04030201 0x08070605; r:ud",
        ".decl words v_type=G type=uw num_elts=3 alias=<a, 2>; .decl bytes v_type=G type=ub num_elts=4 alias=<words, 2>
         mov (M1, 4) >r $bytes; mov (M1, 1) >words 0xffff:uw", "r:ud 5 6 7 8; a:ud 0xffff0201 0x08070605"),
];

#[test]
fn regions_constants_and_aliases() {
    check(REGIONS);
}

#[rustfmt::skip]
const INDIRECT: &[Case] = &[
    (COUNTING, "addr_add (M1_NM, 1) A0(0)<1> &a[4] 2:uw; mov (M1, 4) >r r[A0(0),-2]<2;1,0>:uw", "r:uw 2 4 6 8"),
    (COUNTING, "addr_add (M1_NM, 1) A0(0)<1> &a 4:uw; mov (M1, 2) r[A0(0),2]<2>:ub 9:ub", "a:uw 0 1 2 9 9 5"),
    (COUNTING, "addr_add (M1_NM, 1) A0(0)<1> &a 8:uw; addr_add (M1_NM, 1) A0(3)<1> A0(0)<1> 0xfffe:uw
        mov (M1, 1) >r r[A0(3),0]<0;1,0>:uw", "r:uw 3"),
    ("a:uw 10 11 12 13 14; o:uw 6 0 4 2; r:uw",
        "addr_add (M1, 4) A0(0)<1> &a $o; mov (M1, 4) >r r[A0(0),2]<1,0>:uw", "r:uw 14 11 13 12"),
    ("a:uw 1 2; b:uw 3 4; r:uw", "addr_add (M1_NM, 1) A0(1)<1> &b 0:uw; addr_add (M1_NM, 1) A0(2)<1> &a 0:uw
        mov (M1, 4) >r r[A0(1),0]<2,1>:uw", "r:uw 3 4 1 2"),
    ("a:uw 1 0 1 1; o:uw 2 0 2 4; r:ud",
        "addr_add (M1, 4) A0(0)<1> &a $o; setp (M1, 4) p r[A0(0),0]<1,0>:uw; mov (M1_NM, 1) >r p", "r:ud 0xa"),
    ("mem:ud 1 2 3 4; i:ud; r:ud",
        ".decl other v_type=T num_elts=1; movs (M1_NM, 1) >i mem(0); movs (M1_NM, 1) other(0) @i
         oword_ld (1) other 0:ud r.0", "r:ud 1 2 3 4"),
];

#[test]
fn indirect_and_state_operands() {
    check(INDIRECT);
}

#[rustfmt::skip]
const PREDICATES: &[Case] = &[
    ("r:w", "setp (M1_NM, 16) p 0x35:uw; (p) mov (M1, 4) >r 1:w", "r:w 1 0 1 0 0"),
    ("r:w", "setp (M1_NM, 16) p 0x35:uw; (!p) mov (M1, 4) >r 1:w", "r:w 0 1 0 1 0"),
    ("r:w", "setp (M1_NM, 16) p 0x35:uw; (p) mov (M2, 4) >r 1:w", "r:w 1 1 0 0 0"),
    ("r:w", "setp (M1_NM, 16) p 0x35:uw; (p) mov (M2_NM, 4) >r 1:w", "r:w 1 1 0 0 0"),
    ("r:w", "setp (M1_NM, 16) p 0x08:uw; (p.any) mov (M1, 4) >r 1:w", "r:w 1*4"),
    ("r:w", "setp (M1_NM, 16) p 0x0:uw; (p.any) mov (M1, 4) >r 1:w", "r:w 0*4"),
    ("r:w", "setp (M1_NM, 16) p 0x0:uw; (!p.any) mov (M1, 4) >r 1:w", "r:w 1*4"),
    ("r:w", "setp (M1_NM, 32) p 0xffffffff:ud; (p.all) mov (M1, 4) >r 1:w", "r:w 1*4"),
    ("r:w", "setp (M1_NM, 16) p 0xf7:uw; (p.all) mov (M1, 4) >r 1:w", "r:w 0*4"),
    ("r:w", "setp (M1_NM, 16) p 0xf7:uw; (!p.all) mov (M1, 4) >r 1:w", "r:w 1*4"),
    ("r:w", "setp (M1_NM, 32) p 0x80000001:ud; (p) mov (M1, 32) >r 1:w", "r:w 1 0*30 1"),
    ("r:w", "setp (M1_NM, 16) p 0x5:uw; (p) sel (M1, 4) >r 1:w 2:w", "r:w 1 2 1 2"),
    ("r:f", "setp (M1_NM, 16) p 0x5:uw; (!p) sel.sat (M1, 2) >r 3.0:f 0.5:f", "r:f 0.5 1"),
    ("r:ub", "setp (M1_NM, 16) p 0x1:uw; (p) sel.sat (M1, 2) >r 300:w -2:w", "r:ub 255 0"),
    ("r:ud", "setp (M1_NM, 16) p 0x1234:uw; setp (M5_NM, 16) p 0xabcd:uw; mov (M1_NM, 1) >r p", "r:ud 0xabcd1234"),
    ("a:uw 1 2 3 0; r:ud", "setp (M1_NM, 32) p 0xf0:ud; setp (M1, 4) p $a; mov (M1_NM, 1) >r p", "r:ud 0xf5"),
    ("a:w 1 -2 3 -4; r:ud", "setp (M1_NM, 32) p 0xf1f:ud; cmp.lt (M2, 4) p $a 0:w; mov (M1_NM, 1) >r p", "r:ud 0xfaf"),
    ("r:ud", "setp (M1_NM, 32) p 0xc:ud; setp (M1_NM, 32) q 0xa:ud; xor (M1, 4) p p q; not (M1, 8) p p
        and (M1, 4) q q p; or (M1, 2) q q p; mov (M1_NM, 1) >r p; mov (M1_NM, 1) r(0,1)<1> q", "r:ud 0xf9 0x9"),
];

#[test]
fn predicates_and_their_offsets() {
    check(PREDICATES);
}

/// Intel's first public compiler has these ids in `PreDefinedVars.cpp`.
#[test]
fn predefined_variables_have_other_ids_before_version_3_4() {
    let code =
        "mov (M1, 1) >r @%V7; mov (M1, 1) r(0,1)<1> @%V8; mov (M1, 1) r(0,2)<1> %V12(0,6)<0;1,0>";
    let mut kernel = Kernel::in_version("3.2", "r:ud", code);
    kernel.launch.grid = Grid::groups([6, 4], [1, 1]);
    kernel.compare("r:ud 5 3 3").unwrap();
    let fault = Kernel::in_version("3.3", "r:ud", "mov (M1, 1) >r @%V3").fault();
    assert!(fault.message.contains("`%local_id_x` in version 3.3"), "{fault}");
}
