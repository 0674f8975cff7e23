//! Messages to buffers, pictures and local memory.

use super::kernel::{Case, check, check_in_version};

const WORDS: &str =
    "mem:ud 10 11 12 13 14 15 16 17 18 19; o:ud 8 0 24 400; a:ud 1 2 3 4 5 6 7 8 21 22; r:ud 9*32";
const BYTES: &str = "mem:ub 1 2 3 4 5 6 7 8; o:ud 2 0 1 100 100 100 100 100; a:ud 0xa1a2a3a4 0xb1b2b3b4 0xc1c2c3c4; r:ud";

#[rustfmt::skip]
const BUFFERS: &[Case] = &[
    (WORDS, "oword_ld (2) mem 1:ud r.32", "r:ud 9*8 14 15 16 17 18 19 0 0 9"),
    (WORDS, "oword_ld_unaligned (1) mem 12:ud r.0", "r:ud 13 14 15 16 9"),
    (WORDS, "oword_st (2) mem 1:ud a.0", "mem:ud 10 11 12 13 1 2 3 4 5 6"),
    (WORDS, "oword_ld (1) mem 0x10000000:ud r.0", "r:ud 0*4 9"),
    (BYTES, "gather.1 (M1, 8) mem 1:ud o.0 r.0; and (M1, 8) >r $r 0xff:ud", "r:ud 4 2 3 0"),
    (BYTES, "gather.2 (M1, 8) mem 1:ud o.0 r.0; and (M1, 8) >r $r 0xffff:ud", "r:ud 0x0807 0x0403 0x0605 0"),
    (WORDS, "gather.4 (M1, 1) mem 1:ud o.0 r.0", "r:ud 19 9"),
    (BYTES, "scatter.2 (M1, 8) mem 1:ud o.0 a.0", "mem:ub 1 2 0xb4 0xb3 0xc4 0xc3 0xa4 0xa3"),
    (BYTES, "gather_scaled.4 (M1, 4) mem 1:ud o.0 r.0", "r:ud 0x07060504 0x05040302 0x06050403 0"),
    (BYTES, "scatter_scaled.1 (M1, 4) mem 4:ud o.0 a.0", "mem:ub 1 2 3 4 0xb4 0xc4 0xa4 8"),
    (WORDS, "setp (M1_NM, 8) p 0x5:uw; (p) gather_scaled.4 (M1, 4) mem 0:ud o.0 r.0", "r:ud 12 9 16 9"),
    (WORDS, "gather_scaled.4 (M1, 4) mem 0:ud o.0 o.0", "o:ud 12 10 16 0"),
    (WORDS, "gather4_scaled.GA (M1, 8) mem 0:ud o.0 r.0", "r:ud 13 11 17 0 11*4 15 13 19 0 13*4 9"),
    (WORDS, "gather4_scaled.RG (M1, 16) mem 4:ud o.0 r.0", "r:ud 13 11 17 0 11*12 14 12 18 0 12*12"),
    (WORDS, "gather4_scaled.R (M1, 8) mem 3:ud o.0 r.0", "r:ud 12 10 16 0"),
    (WORDS, "setp (M1_NM, 8) p 0x3:uw; (p) scatter4_scaled.RA (M1, 8) mem 0:ud o.0 a.0", "mem:ud 2 11 1 22 14 21 16"),
    (WORDS, "qw_gather.1 (M1, 4) mem o.0 r.0", "r:ud 12 13 10 11 16 17 0 0 9"),
    (WORDS, "qw_scatter.1 (M1, 2) mem o.0 a.0", "mem:ud 3 4 1 2 14"),
    (WORDS, "oword_st (2) %slm 62:ud a.0; gather_scaled.4 (M1, 2) %slm 992:ud o.0 r.0", "r:ud 3 1 9"),
];

#[test]
fn blocks_and_scattered_elements() {
    check(BUFFERS);
}

/// These count their offsets in words, and the channels of `gather4` each fill whole registers.
#[rustfmt::skip]
const RETIRED: &[Case] = &[
    (WORD_OFFSETS, "gather4.R (M1, 8) mem 1:ud o.0 r.0", "r:ud 13 11 17 0*5 9"),
    (WORD_OFFSETS, "gather4.GA (M1, 8) mem 0:ud o.0 r.0", "r:ud 13 11 17 0*5 15 13 19 0*5 9"),
    (WORD_OFFSETS, "gather4.RB (M1, 16) mem 0:ud o.0 r.0", "r:ud 12 10 16 0*5 10*8 14 12 18 0*5 12*8"),
    (WORD_OFFSETS, "scatter4.B (M1, 8) mem 1:ud o.0 a.0", "mem:ud 10 11 12 2 14 1 16 17 18 3"),
    (WORD_OFFSETS, "scatter4.RG (M1, 8) mem 0:ud o.0 a.0", "mem:ud 2 22 1 21 14 15 3 23 18"),
    (WORD_OFFSETS, "scatter_atomic.add (M1, 8) mem 1:ud o.0 r.0 a.0 %null.0",
        "mem:ud 10 13 12 14 14 15 16 20 18; r:ud 13 11 17 0*5 9"),
    (WORD_OFFSETS, "scatter_atomic.inc (M1, 16) mem 0:ud o.0 %null.0 %null.0 %null.0", "mem:ud 19 11 13 13 14 15 17"),
];
const WORD_OFFSETS: &str = "mem:ud 10 11 12 13 14 15 16 17 18 19; o:ud 2 0 6 100*5
    ; a:ud 1 2 3 4 5 6 7 8 21 22 23; r:ud 9*32";

#[test]
fn retired_messages() {
    check_in_version("3.2", RETIRED);
}

const PICTURE: &str =
    "pic:ub 0 1 2 3 4 5 6 7 10 11 12 13 14 15 16 17 20 21 22 23 24 25 26 27 30 31 32 33 34 35 36 37
    ; a:ub 51 52 53 54 55 56 57 58 61 62 63 64 65 66 67 68; r:ub 99*32";

#[rustfmt::skip]
const PICTURES: &[Case] = &[
    (PICTURE, "media_ld (4,2) pic 0 1:ud 2:ud r.0", "r:ub 21 22 23 24 31 32 33 34 99"),
    (PICTURE, "media_ld (1,2) pic 0 1:ud 0:ud r.0; mov (M1, 2) >a r(0,0)<4;1,0>", "a:ub 1 11"),
    (PICTURE, "media_ld (5,2) pic 0 0:ud 0:ud r.0; mov (M1, 2) >a r(0,4)<8;1,0>", "a:ub 4 14"),
    (PICTURE, "media_ld (4,3) pic 0 -2:d -1:d r.0", "r:ub 0 0 0 1 0 0 0 1 10 10 10 11"),
    (PICTURE, "media_ld (4,2) pic 0 6:ud 3:ud r.0", "r:ub 36 37 37 37 36 37 37 37"),
    (PICTURE, "media_ld.top (4,2) pic 0 0:ud 0:ud r.0", "r:ub 0 1 2 3 20 21 22 23"),
    (PICTURE, "media_ld.bottom (4,1) pic 0 0:ud 1:ud r.0", "r:ub 30 31 32 33"),
    (PICTURE, "media_st (3,2) pic 0 4:ud 0:ud a.0", "pic:ub 0 1 2 3 51 52 53 7 10 11 12 13 55 56 57 17 20"),
    (PICTURE, "media_st (8,2) pic 0 4:ud -1:d a.0", "pic:ub 0 1 2 3 61 62 63 64 10 11 12 13 14"),
    (PICTURE, "media_st.bottom (8,1) pic 0 -4:d 0:ud a.0", "pic:ub 0 1 2 3 4 5 6 7 55 56 57 58 14"),
];

#[test]
fn blocks_of_pictures() {
    check(PICTURES);
}

#[rustfmt::skip]
const CACHE: &[Case] = &[
    (WORDS, "lsc_load.ugm (M1, 4) r:d32x2 bti(i)[o+0x4]:a32", "r:ud 13 11 17 0 9*4 14 12 18 0 9"),
    (WORDS, "lsc_load.ugm (M1, 2) r:d32 bti(i)[0x8*a-0x4]:a32", "r:ud 11 13 9"),
    (WORDS, "lsc_load.ugm (M1_NM, 1) r:d32x4t bti(i)[o]:a32", "r:ud 12 13 14 15 9"),
    (WORDS, "lsc_load.ugm (M1, 2) r:d64 bti(i)[o]:a32", "r:ud 12 13 10 11 9"),
    (WORDS, "lsc_load.ugm (M1, 2) r:d32 bti(i)[o]:a64", "r:ud 12 0 9"),
    (WORDS, "lsc_load.ugm (M1, 4) %null:d32 bti(i)[o]:a32", "r:ud 9"),
    (BYTES, "lsc_load.ugm (M1, 4) r:d8u32 bti(i)[o]:a32", "r:ud 3 1 2 0"),
    (WORDS, "lsc_load_quad.ugm (M1, 2) r:d32.yw bti(i)[o]:a32", "r:ud 13 11 9*6 15 13 9"),
    (WORDS, "lsc_store.ugm (M1, 2) bti(i)[o]:a32 a:d32x2", "mem:ud 2 22 1 21 14"),
    (BYTES, "lsc_store_uncompressed.ugm (M1, 2) bti(i)[o]:a32 a:d16u32", "mem:ub 0xb4 0xb3 0xa4 0xa3 5"),
    (WORDS, "lsc_store_quad.ugm (M1, 1) bti(i)[o]:a32 a:d32.xz", "mem:ud 10 11 1 13 21 15"),
    (WORDS, "lsc_store.slm (M1_NM, 1) flat[o-0x8]:a32 a:d32x8t; lsc_fence.slm.none.group
        lsc_load.slm (M1, 2) r:d32 flat[o]:a16", "r:ud 3 1 9"),
];

#[test]
fn the_load_store_cache() {
    let with_index = |&(given, code, expected): &Case| {
        (
            format!("{given}; i:ud"),
            format!("movs (M1_NM, 1) >i mem(0); {code}"),
            expected.to_owned(),
        )
    };
    check(&CACHE.iter().map(with_index).collect::<Vec<_>>());
}

/// The names in `dword_atomic` and in the cache, a type, the old value, the operands and the new value.
type Atomic<'a> = (&'a str, &'a str, &'a str, &'a str, &'a [&'a str], &'a str);

#[rustfmt::skip]
const ATOMICS: &[Atomic] = &[
    ("add", "iadd", "ud", "0xffffffff", &["3"], "2"),
    ("sub", "isub", "ud", "1", &["3"], "0xfffffffe"),
    ("inc", "iinc", "ud", "0xffffffff", &[], "0"),
    ("dec", "idec", "ud", "0", &[], "0xffffffff"),
    ("min", "umin", "ud", "0xffffffff", &["3"], "3"),
    ("max", "umax", "ud", "3", &["0xffffffff"], "0xffffffff"),
    ("minsint", "smin", "d", "3", &["-1"], "-1"),
    ("maxsint", "smax", "d", "-1", &["3"], "3"),
    ("xchg", "store", "ud", "1", &["3"], "3"),
    ("", "load", "ud", "7", &[], "7"),
    ("cmpxchg", "", "ud", "1", &["3", "1"], "3"),
    ("cmpxchg", "", "ud", "1", &["1", "3"], "1"),
    ("", "icas", "ud", "1", &["1", "3"], "3"),
    ("", "icas", "ud", "1", &["3", "1"], "1"),
    ("and", "and", "ud", "12", &["10"], "8"),
    ("or", "or", "ud", "12", &["10"], "14"),
    ("xor", "xor", "ud", "12", &["10"], "6"),
    ("fmax", "fmax", "f", "-2", &["-1"], "-1"),
    ("fmin", "fmin", "f", "-1", &["-2"], "-2"),
    ("fcmpwr", "fcas", "f", "-0", &["0", "5"], "5"),
    ("fcmpwr", "fcas", "f", "1", &["5", "1"], "1"),
    ("fadd", "fadd", "f", "1.5", &["2"], "3.5"),
    ("fsub", "fsub", "f", "1.5", &["2"], "-0.5"),
];

#[test]
fn each_atomic_operation_stores_the_new_value_and_returns_the_old() {
    let mut cases = Vec::new();
    for &(dataport, cache, ty, old, operands, new) in ATOMICS {
        let [a, b] = [0, 1].map(|index| operands.get(index).unwrap_or(&"0"));
        let given = format!("mem:{ty} 9 {old} 9; a:{ty} {a}; b:{ty} {b}; r:{ty} 8; o:ud 4; i:ud");
        let expected = format!("mem:{ty} 9 {new} 9; r:{ty} {old}");
        let [a, b] = [["%null", "%null"], ["a", "%null"], ["a", "b"]][operands.len()];
        let codes = [
            (dataport, format!("dword_atomic.{dataport} (M1, 1) mem o.0 {a}.0 {b}.0 r.0")),
            (
                cache,
                format!(
                    "movs (M1_NM, 1) >i mem(0); lsc_atomic_{cache}.ugm (M1, 1) r:d32 bti(i)[o]:a32 {a} {b}"
                ),
            ),
        ];
        let codes = codes.into_iter().filter(|(name, _)| !name.is_empty());
        cases.extend(codes.map(|(_, code)| (given.clone(), code, expected.clone())));
    }
    check(&cases);
}

#[rustfmt::skip]
const ATOMIC_SHAPES: &[Case] = &[
    ("mem:d 0; o:ud; r:d", "dword_atomic.predec (M1, 1) mem o.0 %null.0 %null.0 r.0", "mem:d -1; r:d -1"),
    ("mem:ud 5; o:ud", "dword_atomic.inc (M1, 16) mem o.0 %null.0 %null.0 %null.0", "mem:ud 21"),
    ("mem:ud 5; o:ud 4; r:ud 9", "dword_atomic.inc (M1, 1) mem o.0 %null.0 %null.0 r.0", "mem:ud 5; r:ud 0"),
    ("mem:uw 0xffff 7 7; o:ud 0 4; a:ud 0x10002 1", "dword_atomic.add.16 (M1, 2) mem o.0 a.0 %null.0 %null.0", "mem:uw 1 7 8"),
    ("mem:w 3 7; o:ud; a:ud 0xffff", "dword_atomic.minsint.16 (M1, 1) mem o.0 a.0 %null.0 %null.0", "mem:w -1 7"),
    ("mem:hf 0xc000; o:ud; a:ud 0xbc00", "dword_atomic.fmax.16 (M1, 1) mem o.0 a.0 %null.0 %null.0", "mem:hf 0xbc00"),
    ("o:ud; a:uq 0xffffffff 0; r:uq", "oword_st (1) %slm 0:ud a.0; lsc_atomic_iinc.slm (M1, 1) %null:d64 flat[o]:a32 %null %null
        oword_ld (1) %slm 0:ud r.0", "r:uq 0x100000000"),
];

#[test]
fn atomic_operations_of_other_sizes_and_on_many_lanes() {
    check(ATOMIC_SHAPES);
}
