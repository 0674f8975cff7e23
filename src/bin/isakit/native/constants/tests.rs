use super::check;

fn problem(line: &str) -> Option<String> {
    check(line, "k.asm").err().map(|error| error.to_string())
}

/// Each comment has the value that `iga64` 2.40.14 stores without a warning.
#[test]
fn a_constant_that_iga64_would_change_is_refused() {
    for (constant, cause) in [
        ("0x12345:w", "16 bits"),             // 9029
        ("0x12345:u16", "16 bits"),           // 0x2345
        ("0b11111111111111111:w", "16 bits"), // -1
        ("(0x10000+1):w", "16 bits"),         // 1
        ("1<<16:uw", "16 bits"),              // 0
        ("(1) -70000:w", "16 bits"),          // -4463
        ("-65535:uw", "16 bits"),             // 1
        ("40000:w", "would become -25536"),   // -25536
        ("0x123456789:f", "32 bits"),         // 0x23456789
        ("0x123456789:vf", "32 bits"),        // 0x23456789
        ("0x1FFFFFFFFFFFFFFFF:q", "64 bits"), // -1
        ("-0x1:f", "sign bit"),               // A NaN.
        ("1e40:f", "a float of 32 bits"),     // Infinity.
        ("70000.0:hf", "a float of 16 bits"), // Infinity.
    ] {
        let said = problem(&format!("(W) add (8|M0) r2.0<1>:d r3.0<0;1,0>:d {constant} {{@1}}"));
        let said = said.unwrap_or_default();
        assert!(said.starts_with(&format!("k.asm:1: `{constant}` ")), "{constant}: {said}");
        assert!(said.contains(cause), "{said}");
    }
    assert!(problem("send.ugm (1|M0) r2 r3 null:0 0x0 0x102100500").is_some());
}

#[test]
fn operators_bind_as_in_c() {
    for (fits, overflows) in [
        ("1 << 7 + 8", "1 << 8 + 8"),
        ("2 + 3 * 21844", "(2 + 3) * 21844"),
        ("0x10000 & 0xFFFF | 1", "1 & 0xFFFF | 0x10000"),
        ("0x30000 ^ 0x30001", "0x30000 ^ 0x20000"),
        ("131071 / 2", "131072 >> 1"),
        ("70000 % 65536", "70000 - 4464"),
        ("~0x7FFF", "~0x8000"),
    ] {
        assert_eq!(problem(&format!("mov r2:uw {fits}:uw")), None);
        assert!(problem(&format!("mov r2:uw {overflows}:uw")).is_some(), "{overflows}");
    }
}

#[test]
fn constants_that_fit_and_other_numbers_pass() {
    for line in [
        "mov (8|M0) r2.0<1>:w 0xFFFF:w; mov (8|M0) r2.0<1>:w -32768:w; mov r2:uw -1:uw",
        "mov r2:uq 0xFFFFFFFFFFFFFFFF:uq; mov r2:q -9223372036854775808:q",
        "mov r2:f 3.402823e+38:f; mov r2:f 1e-45:f; mov r2:hf 65504.0:hf; mov r2:f -inf:f",
        "mov r2:df qnan(0x7FFFFFFFFFFFF):df; mov r2:f -qnan(0x3FFFFF):f; mov r2:df 1e300:df",
        "L4294967296: (~f0.0) goto (16|M0) L4294967296 -32 // 0x10000:w é",
        "add (8|M0) r[a0.2,-16]<1>:b -(abs)r127.31<16;8,2>:b 1/0:w {$15.dst}",
        "sendg.ugm (16|M0) r2 r3:2 null:0 s0.0 0x3FF00000000",
    ] {
        assert_eq!(problem(line), None);
    }
}

#[test]
fn deep_parentheses_are_refused_without_overflowing_the_stack() {
    assert!(problem(&format!("mov r2:d {}1:d", "(".repeat(100_000))).is_some());
}
