//! Arithmetic instructions whose lanes do not pair up one to one.

use super::{Case, check};

const QUADS: &str = "a:f 1 2 3 4 5 6 7 8; b:f 1 10 100 1000 2 2 2 2; r:f";

#[rustfmt::skip]
const ACROSS_LANES: &[Case] = &[
    (QUADS, "dp2 (M1, 8) >r $a $b", "r:f 21*4 22*4"),
    (QUADS, "dp3 (M1, 8) >r $a $b", "r:f 321*4 36*4"),
    (QUADS, "dp4 (M1, 8) >r $a $b", "r:f 4321*4 52*4"),
    (QUADS, "dph (M1, 8) >r $a $b", "r:f 1321*4 38*4"),
    (QUADS, "setp (M1_NM, 8) p 0x42:uw; (p) dp4 (M1, 8) >r (-)$a $b", "r:f 0 -4321 0 0 0 0 -52 0"),
    (QUADS, "line (M1, 4) >r a(0,4)<0;4,1> $b", "r:f 13 58 508 5008 0"),
    ("a:f 2 3 99 1; b:f 1*7 2 10*8 100*8 1000*8; r:f", "plane (M1, 8) >r @a @b", "r:f 33*7 35 0"),
    ("a:f 2 3 99 1; b:f 1*8 10*8 100*8 1000*8; r:f", "plane (M1, 16) >r @a $b", "r:f 33*8 3201*8"),
    ("a:ub 0 255 7 3; b:ub 255 0 2 4; r:uw", "sad2 (M1, 4) >r $a $b; mov (M1, 2) >r r(0,0)<2;1,0>", "r:uw 510 6"),
    ("a:b -128 1; b:b 127 0; c:w 4; r:w", "sad2add (M1, 2) >r $a $b $c", "r:w 260"),
    ("a:ub 9 9; b:ub; c:w 32760; r:w", "sad2add.sat (M1, 2) >r $a $b $c", "r:w 32767"),
    ("a:ub 9 9; b:ub; r:f", "sad2 (M1, 2) >r $a $b", "r:f 18"),
    ("a:w 9 9; b:w; r:w", "mad (M1, 2) >r $a $a $a; sad2 (M1, 2) >r $a $b", "r:w 18"),
    ("a:f 2 3 99 1; b:f 1*7 2 10*8; r:f", "setp (M1_NM, 8) p 0x80:uw; (p) plane (M1, 8) >r @a @b", "r:f 0*7 35"),
];

#[test]
fn instructions_that_read_other_lanes() {
    check(ACROSS_LANES);
}

#[test]
fn a_dot_product_reads_its_whole_quad_whichever_lanes_are_on() {
    let mut cases = Vec::new();
    for (mnemonic, sum) in [("dp2", 21), ("dp3", 321), ("dp4", 4321), ("dph", 1321)] {
        for mask in 1..16 {
            let code = format!("setp (M1_NM, 8) p {mask}:uw; (p) {mnemonic} (M1, 4) >r $a $b");
            let lanes = [0, 1, 2, 3].map(|lane| (sum * (mask >> lane & 1)).to_string());
            cases.push((QUADS.to_owned(), code, format!("r:f {}", lanes.join(" "))));
        }
    }
    check(&cases);
}

/// The specification says that it ignores them, but `GenX_IR` adds the moves that follow them.
#[test]
fn lrp_follows_its_regions() {
    let code = "lrp (M1, 2) r(0,0)<2> @a b(0,0)<2;1,0> 0.0:f";
    check(&[("a:f 0.5 9 9 9; b:f 2 4 6 8; r:f", code, "r:f 1 0 3 0")]);
}

/// The specification has no `line`. `GenX_IR` first moves four elements of its region side by side.
#[test]
fn line_finds_its_slope_and_intercept_by_its_region() {
    check(&[
        (QUADS, "line (M1, 4) >r a(0,1)<2;1,0> $b", "r:f 10 28 208 2008 0"),
        (QUADS, "line (M1, 4) >r a(0,1)<0;1,0> $b", "r:f 4 22 202 2002 0"),
    ]);
}
