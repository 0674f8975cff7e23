//! Each arithmetic instruction, at the edges of its types.

mod lanes;

use isakit::run::{FaultKind, Observer, Step, ThreadId};

use super::kernel::{Case, Kernel, check};

/// Each row is a mnemonic, its sources, `=` and its result. It runs on 1 lane and on 8, with `%cr0`
/// set to `mode`, and must leave the next element alone.
#[track_caller]
pub fn check_rows(mode: u32, rows: &str) {
    let mut cases = Vec::new();
    for row in rows.lines().flat_map(|line| line.split('|')).filter(|row| !row.trim().is_empty()) {
        let (instruction, result) = row.split_once('=').unwrap();
        let (result, result_type) = result.trim().split_once(':').unwrap();
        for lanes in [1, 8] {
            let mut words = instruction.split_whitespace();
            let mut given = format!("r:{result_type} 0x55*9");
            let mnemonic = words.next().unwrap();
            let mut code = format!("mov (M1_NM, 1) >%cr0 {mode}:ud; {mnemonic} (M1, {lanes}) >r");
            for (word, name) in words.zip(["a", "b", "c", "e"]) {
                let (modifier, source) = word.split_at(word.find(')').map_or(0, |end| end + 1));
                let (value, ty) = source.split_once(':').unwrap();
                given += &format!("; {name}:{ty} {value}*8");
                code += &format!(" {modifier}${name}");
            }
            cases.push((given, code, format!("r:{result_type} {result}*{lanes} 0x55")));
        }
    }
    check(&cases);
}

#[test]
fn integer_sums_and_products_wrap_or_saturate() {
    check_rows(0, "
        add 255:ub 1:ub = 0:ub | add 255:ub 1:ub = 256:uw | add.sat 255:ub 1:ub = 255:ub
        add -128:b -1:b = 127:b | add.sat -128:b -1:b = -128:b | add.sat 1:ub -2:b = 0:ub
        add 65535:uw -1:w = 65534:d | add.sat 32767:w 1:w = 32767:w | add.sat 65535:uw 1:uw = 65535:uw
        add 0x7fffffff:d 1:d = 0x80000000:d | add.sat 0x7fffffff:d 1:d = 0x7fffffff:d
        add.sat 0xffffffff:ud 1:ud = 0xffffffff:ud | add.sat 0xffffffff:ud -1:d = 0x7fffffff:d
        add 0xffffffff:ud 1:ud = 0x100000000:uq | add -1:q 1:q = 0:q
        add.sat 0xffffffffffffffff:uq 1:uq = 0xffffffffffffffff:uq
        add.sat 0x8000000000000000:q -1:q = 0x8000000000000000:q
        add3 65535:uw 65535:uw -1:w = 131069:d | add3.sat 0x7fffffff:d 5:d -5:d = 0x7fffffff:d
        add3.sat 30000:w 30000:w -1:w = 32767:w
        avg 255:ub 255:ub = 255:ub | avg -3:b 0:b = -1:b | avg -4:w -1:w = -2:w
        avg 0xffffffff:ud 0xffffffff:ud = 0xffffffff:ud | avg.sat 600:w 0:w = 255:ub
        mul 255:ub 255:ub = 65025:uw | mul -128:b -128:b = 16384:w | mul 65535:uw -1:w = -65535:d
        mul 0xffffffff:ud 0xffffffff:ud = 1:ud | mul 0xffffffff:ud 0xffffffff:ud = 0xfffffffe00000001:uq
        mul 0x80000000:d 0x80000000:d = 0x4000000000000000:q | mul -1:d 2:d = -2:q
        mulh 0xffffffff:ud 0xffffffff:ud = 0xfffffffe:ud | mulh -1:d 1:d = -1:d
        mulh 0x80000000:d 0x80000000:d = 0x40000000:d
        mad 200:ub 2:ub 113:ub = 1:ub | mad -3:w 4:w 5:w = -7:d | mad 0x10000:d 0x10000:d 7:d = 7:d
        div 7:d 2:d = 3:d | div -7:d 2:d = -3:d | div 7:d -2:d = -3:d | div -7:w -2:w = 3:w
        div 0xffffffff:ud 2:ud = 0x7fffffff:ud | div -128:b -1:b = 128:w
        mod 7:d -2:d = 1:d | mod -7:d 2:d = -1:d | mod 0xffffffff:ud 10:ud = 5:ud
        mod 0x80000000:d -1:d = 0:d | mod.sat -7:d 4:d = 0:ub
        min -1:d 0xffffffff:ud = -1:q | max -1:d 0xffffffff:ud = 0xffffffff:q | min 200:ub 100:ub = 100:ub
        max -1:b 1:b = 1:b | max 0x8000000000000000:uq 1:uq = 0x8000000000000000:uq | max.sat 300:w 2:w = 255:ub
        dp4a 1:ud 0xff020304:ud 0xff010101:ud = 65035:ud | dp4a 1:d 0xff020304:d 0xff010101:d = 11:d
        dp4a 0:d 0x80:d 0xff:ud = -32640:d | dp4a.sat 0x7fffffff:d 1:d 1:d = 0x7fffffff:d
    ");
}

#[test]
fn logic_shifts_and_bit_fields() {
    check_rows(0, "
        and 0xf0f0:uw 0xff00:uw = 0xf000:uw | and -1:b 0x12345678:ud = 0x12345678:ud
        and 255:ub 0x12345678:ud = 0x78:ud | or 0xf0:ub 0x0f:ub = 0xff:uw | not 0:ub = 0xffff:uw
        xor 0xffffffff00000000:uq -1:q = 0xffffffff:uq | and (~)0x0f:ub 0xfff:uw = 0xff0:uw
        or 12:ud 10:ud = 14:ud | rol 0x8001:uw 4:uw = 0x18:uw | rol 0x12345678:ud 8:ud = 0x34567812:ud
        bfn.xd8 0xaaaa:uw 0xcccc:uw 0xf0f0:uw = 0xd8d8:uw | bfn.x01 0:ud 1:ud 2:ud = 0xfffffffc:ud
        shl 1:ud 31:ud = 0x80000000:ud | shl 1:ud 33:ud = 2:ud | shl 1:uw 16:uw = 0:uw
        shl 255:ub 8:ub = 0xff00:uw | shl 1:ud -1:b = 0x80000000:ud | shl.sat 1:w 15:w = 32767:w
        shl 1:uq 63:ud = 0x8000000000000000:uq | shl 1:ud 96:ud = 0x100000000:uq
        shr 0x80000000:ud 31:ud = 1:ud | shr 0x80000000:ud 32:ud = 0x80000000:ud | shr 0xffff:uw 17:uw = 0:uw
        shr 0x8000000000000000:uq 63:ud = 1:uq | shr.sat 0x1000:uw 1:uw = 255:ub
        asr -8:b 1:b = -4:b | asr 0x80000000:d 31:d = -1:d | asr -5:w 33:w = -3:w | asr -1:w 20:w = -1:w
        asr 0x8000000000000000:q 62:d = -2:q
        rol 0x8001:uw 1:uw = 3:uw | rol 0x8001:w 17:w = 3:w | rol 0x80000001:ud 0:ud = 0x80000001:ud
        ror 3:ud 1:ud = 0x80000001:ud | ror 3:uw 16:uw = 3:uw | ror 1:uq 1:uq = 0x8000000000000000:uq
        ror 0x8000000000000001:uq 0:uq = 0x8000000000000001:uq | ror 0x18:uw 4:uw = 0x8001:uw
        lzd 0:ud = 32:ud | lzd 1:ud = 31:ud | lzd 0x80000000:ud = 0:ud
        cbit 0xffffffff:ud = 32:ud | cbit 0x81:ub = 2:ud | cbit 0:uw = 0:ud | bfrev 0x13:ud = 0xc8000000:ud
        fbl 0:ud = 0xffffffff:ud | fbl 0x80000000:ud = 31:ud | fbl 6:ud = 1:ud
        fbh 0:ud = 0xffffffff:ud | fbh 0xffffffff:ud = 0:ud | fbh 1:d = 31:ud | fbh -1:d = 0xffffffff:ud
        fbh 0xf0000000:d = 4:ud
        bfe 8:ud 4:ud 0xabcd:ud = 0xbc:ud | bfe 8:d 4:d 0xabcd:d = -68:d | bfe 32:ud 0:ud 7:ud = 0:ud
        bfe 8:ud 28:ud 0x80000000:ud = 8:ud | bfe 8:d 28:d 0x80000000:d = -8:d | bfe 0:d 3:d -1:d = 0:d
        bfi 8:ud 4:ud 0x1ff:ud 0xa000a:ud = 0xa0ffa:ud | bfi 8:ud 60:ud 0:ud 0xffffffff:ud = 0x0fffffff:ud
    ");
}

#[test]
fn modifiers_apply_to_the_exact_value() {
    check_rows(0, "
        mov (-)-128:b = 128:w | mov.sat (-)-128:b = 127:b | mov (abs)-32768:w = 32768:d
        mov (-abs)5:d = -5:d | mov (-abs)-5:d = -5:d | mov (abs)200:ub = 200:w | add 3:ub (-)5:ub = -2:w
        mov.sat (abs)0x80000000:d = 0x7fffffff:d | add.sat 3:ud (-)5:ud = 0:ud | asr (-)7:d 1:d = -4:d
        mov (-)0:f = -0:f | mov (abs)-inf:f = inf:f | add (-abs)2:f (abs)-3:f = 1:f | mov (-)0x3c00:hf = 0xbc00:hf
    ");
}

#[test]
fn conversions() {
    check_rows(0, "
        mov -1:b = 0xffffffff:ud | mov 255:ub = 255:d | mov 0x1234:uw = 0x34:ub | mov -1:d = -1:q
        mov.sat -1:d = 0:uq | mov.sat 0x100000000:q = 0xffffffff:ud | mov.sat 200:ub = 127:b
        mov 2.9:f = 2:d | mov -2.9:f = -2:d | mov 300:f = 255:ub | mov -300:f = -128:b | mov nan:f = 0:d
        mov inf:f = 0x7fffffff:d | mov -inf:f = 0x80000000:d | mov 4294967296:f = 0xffffffff:ud
        mov -0:f = 0:ud | mov 1e30:df = 0xffffffffffffffff:uq | mov 16777217:df = 16777217:d
        mov 16777217:d = 16777216:f | mov 16777219:d = 16777220:f | mov 0xffffffff:ud = 4294967296:f
        mov 0x8000008000000001:uq = 0x5f000001:f | mov 2049:w = 0x6800:hf | mov 65520:ud = 0x7c00:hf
        mov 0xffffffffffffffff:uq = 18446744073709551616:df | mov.sat 7:d = 1:f | mov.sat -7:d = 0:f
        mov 65519:f = 0x7bff:hf | mov 65520:f = 0x7c00:hf | mov 0x33800000:f = 0x0001:hf
        mov 0x3ff0020000000001:df = 0x3c01:hf | mov 0x3f801000:f = 0x3c00:hf | mov 0x80000001:f = 0x8000:hf
        mov 0x0001:hf = 0x33800000:f | mov 0x00000001:f = 0x36a0000000000000:df | mov 1e300:df = inf:f
        mov 0x3f818000:f = 0x3f82:bf | mov 0x3f808000:f = 0x3f80:bf | mov 0xc040:bf = -3:f
        mov.sat 1.5:f = 1:f | mov.sat -1:f = 0:f | mov.sat nan:f = 0:f | mov.sat 0.25:df = 0.25:df
        fcvt 0x3c:ub = 0x3c00:hf | fcvt 0x3c80:hf = 0x3c:ub | fcvt 0x3d80:hf = 0x3e:ub | fcvt 0x3c81:hf = 0x3d:ub
        fcvt 0xfbff:hf = 0xfc:ub | fcvt 0x0100:hf = 0x01:ub | fcvt 0x7e00:hf = 0x7e:ub
        fcvt 0x3f801000:f = 0x3f800000:ud | fcvt 0x3f803000:f = 0x3f804000:ud
        fcvt 0x80400000:f = 0x80000000:ud | fcvt 0x3f802000:ud = 0x3f802000:f
        mov.sat -0:f = 0:f | add 16777216:f 1:f = 16777216:d | add 16777216:df 1:df = 16777217:d
    ");
}

#[test]
fn a_nan_stays_one_and_a_move_keeps_its_bits() {
    check_rows(
        0,
        "
        fcvt 0x7c00:hf = 0x7c:ub | fcvt 0x7c01:hf = 0x7e:ub | fcvt 0xffff:hf = 0xff:ub
        fcvt 0x7f800001:f = 0x7fc00000:ud | fcvt 0xffffffff:f = 0xffffe000:ud
        mov 0x7c01:hf = 0x7c01:hf
    ",
    );
}

#[test]
fn float_arithmetic() {
    check_rows(0, "
        add 16777216:f 1:f = 16777216:f | add 16777216:f 3:f = 16777220:f | add inf:f -inf:f = nan:f
        add -0:f -0:f = -0:f | add 1:f -1:f = 0:f | add 0.1:df 0.2:df = 0.30000000000000004:df
        add 0x7bff:hf 0x7bff:hf = 0x7c00:hf | add.sat 0.75:f 0.5:f = 1:f | add 0x3f80:bf 2:f = 3:f
        mul 3e38:f 2:f = inf:f | mul 0:f inf:f = nan:f | mul -0:f 2:f = -0:f | mul 0x4000:hf 1.5:f = 3:f
        mad 4097:f 4097:f -16785408:f = 1:f | mad 134217729:df 134217729:df -18014398777917440:df = 1:df
        mad 4097:f 4097:f 1e-30:f = 16785410:f | mad 0x4000:hf 0x4200:hf 0x3c00:hf = 0x4700:hf
        lrp 0.25:f 8:f 4:f = 5:f | div 1:f 4:f = 0.25:f | div -1:f 0:f = -inf:f | div 0:f 0:f = nan:f
        divm 1:f 3:f = 0x3eaaaaab:f | divm 1:df 3:df = 0x3fd5555555555555:df | inv -0:f = -inf:f | inv 8:df = 0.125:df
        sqrt 2.25:f = 1.5:f | sqrt -1:f = nan:f | sqrtm 2:f = 0x3fb504f3:f | rsqrt 16:f = 0.25:f | rsqrt 0:f = inf:f
        exp 10:f = 1024:f | exp -inf:f = 0:f | exp 128:f = inf:f | log 0.125:f = -3:f | log 0:f = -inf:f
        log -1:f = nan:f | pow 4:f 1.5:f = 8:f | pow 2:f -2:f = 0.25:f
        sin 0:f = 0:f | sin 1.5707964:f = 1:f | cos 0:f = 1:f | cos 3.1415927:f = -1:f | sin inf:f = nan:f
        frc -1.25:f = 0.75:f | frc 3:f = 0:f | rndd -0.5:f = -1:f | rndu -1.5:f = -1:f | rndu 0.1:f = 1:f
        rnde 2.5:f = 2:f | rnde 3.5:f = 4:f | rnde -2.6:f = -3:f | rndz -2.9:f = -2:f | rndd 1e30:f = 1e30:f
        min nan:f 2:f = 2:f | min 2:f nan:f = 2:f | max nan:f -2:f = -2:f | max -inf:f -2:f = -2:f
        min 0x7e01:hf 0x7e02:hf = 0x7e02:hf | max 0x7e01:hf 0x7e02:hf = 0x7e02:hf | min 1:df -1:df = -1:df
        min 2:f 0xffc00000:f = 2:f | max 2:f nan:f = 2:f
    ");
}

#[test]
fn comparisons_give_all_ones_or_zero() {
    check_rows(0, "
        cmp.eq -1:d 0xffffffff:ud = 0:d | cmp.lt -1:b 0:ub = -1:b | cmp.gt 255:ub -1:b = 0xffff:uw
        cmp.ge 3:w 3:w = -1:d | cmp.le 4:w 3:w = 0:d | cmp.ne 4:w 3:w = -1:w | cmp.lt (-)1:ud 0:ud = -1:d
        cmp.gt 0x8000000000000000:uq 1:uq = -1:q | cmp.eq 1:d 1:d = 0xffffffff:f
        cmp.eq -0:f 0:f = -1:d | cmp.eq inf:f inf:f = -1:d | cmp.lt 1:df 2:df = 0xffffffffffffffff:df
        cmp.eq nan:f nan:f = 0:d | cmp.ne nan:f nan:f = -1:d | cmp.ge nan:f 1:f = 0:d | cmp.le 1:f nan:f = 0:d
    ");
}

/// The specification has no `cmpn`. `GenX_IR` compiles it to the GPU's `cmp`.
#[test]
fn cmpn_is_cmp() {
    check_rows(0, "
        cmpn.lt 1:f 2:f = -1:d | cmpn.gt 1:f 2:f = 0:d | cmpn.lt 1:f nan:f = 0:d | cmpn.ge nan:f 1:f = 0:d
        cmpn.eq nan:f nan:f = 0:d | cmpn.ne 1:f nan:f = -1:d | cmpn.ne nan:f 1:f = -1:d
    ");
}

/// The specification lets only the target's type decide. Intel's compiler passes these shifts to the
/// GPU as they are, and its optimiser knows that a 64-bit first source is enough.
#[test]
fn a_shift_count_has_six_bits_if_the_value_or_the_target_has_64() {
    check_rows(0, "
        shr 0xf00000000000:uq 36:ud = 0xf00:ud | shr 0xf00000000000:uq 100:ud = 0xf00:uw
        asr 0x8000000000000000:q 62:ud = -2:d | shl 1:uq 33:ud = 0:ud | shl 1:ud 33:ud = 0x200000000:uq
        shl 1:ud 33:uq = 2:ud | shr 8:ud 33:uq = 4:ud
    ");
}

/// Where a GPU has no `pow`, Intel's compiler computes `exp(log(abs(base)) * exponent)`.
#[test]
fn pow_ignores_the_sign_of_its_base() {
    check_rows(0, "pow -2:f 3:f = 8:f | pow -4:f 0.5:f = 2:f | pow (-)2:f -1:f = 0.5:f");
}

/// No specification gives these results. They are the ones that docs/run.md promises.
#[test]
fn an_integer_divided_by_zero_is_the_end_of_its_range() {
    check_rows(
        0,
        "
        div 7:ud 0:ud = 0xffffffff:ud | div 7:d 0:d = 0x7fffffff:d | div -7:d 0:d = 0x80000000:d
        div 0:d 0:d = 0x7fffffff:d | div 7:uw 0:uw = 0xffffffff:ud | div 7:ub 0:w = 0x7fffffff:d
        mod 7:ud 0:ud = 0xffffffff:ud | mod 7:d 0:d = 0x7fffffff:d | mod -7:d 0:d = 0x80000000:d
        mod.sat 7:ud 0:ud = 0xffffffff:ud
    ",
    );
}

#[test]
fn the_control_register_sets_the_rounding() {
    let (up, down, to_zero) = (0x10, 0x20, 0x30);
    check_rows(
        up,
        "
        add 1:f 1e-30:f = 0x3f800001:f | add -1:f -1e-30:f = -1:f | mul -3e38:f 2:f = 0xff7fffff:f
        mov 16777217:d = 16777218:f | mov 0x3f800001:f = 0x3c01:hf | mov 2.9:f = 2:d
        mov 0x20000000000001:q = 9007199254740994:df | mad 1:f 1:f 1e-30:f = 0x3f800001:f
        mov 0x20000000000002:q = 9007199254740994:df | mov 0x20000000000003:q = 9007199254740996:df
        mul 3e38:f 2:f = inf:f | mov 0x3f800001:f = 0x3f81:bf | add 1:f 0x25400000:f = 0x3f800001:f
    ",
    );
    check_rows(down, "
        add 1:f -1e-30:f = 0x3f7fffff:f | add 1:f -1:f = -0:f | add 0:f 0:f = 0:f | divm 1:f 3:f = 0x3eaaaaaa:f
        mov -16777217:d = -16777218:f | mul -3e38:f 2:f = -inf:f | mov 0.1:df = 0x3dcccccc:f
        mov 0x20000000000001:q = 9007199254740992:df | mov 0x20000000000002:q = 9007199254740994:df
        mov 0x20000000000003:q = 9007199254740994:df
    ");
    check_rows(to_zero, "
        add -1:f 1e-30:f = 0xbf7fffff:f | mul 3e38:f 2:f = 0x7f7fffff:f | mov 1e9:f = 0x7bff:hf
        mov 0xffffffff:ud = 4294967040:f | mov 0xffffffffffffffff:uq = 0x43efffffffffffff:df | mul inf:f 2:f = inf:f
        mov 0x20000000000001:q = 9007199254740992:df | mov 0x20000000000002:q = 9007199254740994:df
        mov -9007199254740995:q = -9007199254740994:df
    ");
}

#[test]
fn the_control_register_keeps_or_flushes_denormals() {
    check_rows(0, "
        add 0x1:f 0x1:f = 0:f | mul 0x80800000:f 0.5:f = -0:f | add 0x1:hf 0x1:hf = 0x0:hf | add 0x1:df 0x1:df = 0:df
        mov 0x1:f = 0x1:f | cmp.eq 0x1:f 0:f = -1:d | add 0x800000:f 0:f = 0x800000:f
        divm 0x2:df 2:df = 0x1:df
    ");
    check_rows(
        0x80,
        "add 0x1:f 0x1:f = 0x2:f | mul 0x800000:f 0.5:f = 0x400000:f | add 0x1:df 0x1:df = 0:df",
    );
    check_rows(
        0x440,
        "add 0x1:f 0x1:f = 0:f | add 0x1:hf 0x1:hf = 0x2:hf | add 0x1:df 0x1:df = 0x2:df",
    );
}

#[test]
fn the_alternative_mode_avoids_infinities() {
    check_rows(
        1,
        "inv 0:f = 0x7f7fffff:f | log 0:f = 0xff7fffff:f | sqrt -4:f = 2:f | log -8:f = 3:f | rsqrt -4:f = 0.5:f",
    );
}

#[rustfmt::skip]
const SECOND_RESULTS: &[Case] = &[
    ("a:ud 0xffffffff 1; b:ud 2 2; r:ud; c:ud 9 9", "addc (M1, 2) >r >c $a $b", "r:ud 1 3; c:ud 1 0"),
    ("a:ud 0xffffffff 0x10000; b:ud 1 0x10000; r:ud; c:ud 9 9", "addc (M1, 2) >r >c $a $b", "r:ud 0 0x20000; c:ud 1 0"),
    ("a:ud 1 0; b:ud 2 2; r:ud; c:ud 9 9", "addc (M1, 2) >r >c (-)$a $b", "r:ud 1 2; c:ud 1 0"),
    ("a:d 2; b:d 3; c:d; r:d", "madw (M1, 1) >r (-)$a $b $c", "r:d -6 0*7 -1"),
    ("a:d 0x7fffffff -1 0x80000000; b:d 1 1 0; e:d 0 0 -1; r:d; c:ud",
        "(p) add3.o (M1, 4) >r $a $b $e; mov (M1_NM, 1) >c p", "r:d 0x80000000 0 0x7fffffff; c:ud 5"),
    ("a:ud 1 2; b:ud 2 2; r:ud; c:ud 9 9", "subb (M1, 2) >r >c $a $b", "r:ud 0xffffffff 0; c:ud 1 0"),
    ("a:ud 1 5; b:ud 2 2; c:ud", "subb.sat (M1, 2) >a >c $a $b", "a:ud 0 3; c:ud 1 0"),
    ("a:ud 0xffffffff 2; r:ud 9*16", "madw (M1, 2) >r $a $a $a", "r:ud 0 6 9*6 0xffffffff 0 9"),
    ("a:d -2*16; b:d 3*16; r:d", "madw (M1, 16) >r $a $b (-)$b", "r:d -9*16 -1*16 0"),
    ("a:ud 0xffffffff 1 0xfffffffd 0; b:ud 1*4; r:ud; c:ud",
        "(p) add3.o (M1, 4) >r $a $b $b; mov (M1_NM, 1) >c p", "r:ud 1 3 0xffffffff 2; c:ud 1"),
];

#[test]
fn carries_overflows_and_high_halves() {
    check(SECOND_RESULTS);
}

#[test]
fn an_atomic_comparison_that_fails_stores_nothing() {
    let code = |name| format!("dword_atomic.{name} (M1, 1) mem o.0 a.0 b.0 %null.0");
    check(&[
        ("mem:ud 1; a:ud 2; b:ud 3; o:ud", &*code("cmpxchg"), "mem:ud 1"),
        ("mem:f 1; a:f 2; b:f 3; o:ud", &*code("fcmpwr"), "mem:f 1"),
    ]);
}

#[test]
fn forms_that_the_specification_forbids_are_faults() {
    for (code, kind) in [
        ("dp4 (M1, 2) >f $f $f", FaultKind::Invalid),
        ("plane (M1, 4) >f @f @f", FaultKind::Invalid),
        ("fcvt (M1, 1) >u (-)$f", FaultKind::Unsupported),
    ] {
        assert_eq!(Kernel::new("f:f; u:ud", code).fault().kind, kind, "{code}");
    }
}

#[test]
fn a_trace_shows_every_digit_of_a_double() {
    struct Written(Vec<String>);
    impl Observer for Written {
        fn step(&mut self, step: Step) {
            self.0.extend(step.written);
        }
    }
    let mut kernel = Kernel::new("a:df 0.1; b:df 0.2", "add (M1, 1) >a $a $b");
    kernel.launch.trace = Some(ThreadId::default());
    let mut written = Written(Vec::new());
    kernel.program.run_observed(&mut kernel.launch, &mut written).unwrap();
    assert_eq!(written.0[0], "0.30000000000000004");
}
