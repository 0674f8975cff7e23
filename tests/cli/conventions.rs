//! What holds for every command: exit status, streams, errors and safe output.

use crate::sandbox::Sandbox;

#[test]
fn standard_streams_carry_an_object_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit rewrite - -o - < blend.isa | cmp - blend.isa");
    sandbox.ok("isakit dump blend.isa | isakit build - -o - | cmp - blend.isa");
    sandbox.refuses("isakit rewrite - --in-place < blend.isa", "standard input");
}

#[test]
fn an_edit_needs_exactly_one_destination() {
    let sandbox = Sandbox::new();
    sandbox.refuses("isakit rewrite sum.isa", "--in-place");
    sandbox.refuses("isakit rewrite sum.isa -o x --in-place", "cannot be used with");
}

#[test]
fn bad_input_is_a_failure_but_a_finding_for_check() {
    let sandbox = Sandbox::new();
    sandbox.write("old.isa", b"CISA\x03\x01\0\0\0\0\0\0");
    sandbox.write("cut.isa", &sandbox.read("sum.isa")[..100]);
    sandbox.refuses("isakit info old.isa", "old.isa: offset 0x4: version: vISA 3.1");
    sandbox.refuses("isakit info cut.isa", "cut.isa: offset 0x11: kernels[0].size");
    assert!(sandbox.exits(1, "isakit check cut.isa sum.isa").stdout.contains("sum.isa: ok"));
    sandbox.refuses("isakit check missing.isa cut.isa", "missing.isa");
}

#[test]
fn a_wrong_derived_field_survives_rewrite_and_is_mended_by_an_edit() {
    let sandbox = Sandbox::new();
    let mut bytes = sandbox.read("sum.isa");
    bytes[21] ^= 1; // input_offset, after the magic, version, count, name, offset and size
    sandbox.write("bad.isa", bytes);
    assert!(sandbox.exits(1, "isakit check bad.isa").stdout.contains("kernels[0].input_offset"));
    sandbox.ok("isakit rewrite bad.isa -o - | cmp - bad.isa");
    sandbox.ok("isakit rewrite bad.isa --compact -o - | cmp - sum.isa");
    sandbox.ok("isakit gen retag bad.isa --to skl -o - | cmp - sum.isa");
}

#[test]
fn a_failed_edit_leaves_the_earlier_output() {
    let sandbox = Sandbox::new();
    sandbox.write("out.isa", "earlier");
    sandbox.refuses("isakit attr set sum.isa SLMSize=256 -o out.isa", "256 does not fit");
    assert_eq!(sandbox.read("out.isa"), b"earlier");
}

#[test]
fn a_mistyped_kernel_gets_the_nearest_names() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit merge sum.isa blend.isa -o both.isa");
    sandbox.refuses("isakit kernel remove both.isa --kernel Blnd -o x", "did you mean `blend`?");
    sandbox.refuses("isakit kernel remove both.isa -o x", "sum, blend");
}

#[test]
fn names_never_reach_the_terminal_as_control_characters() {
    let sandbox = Sandbox::new();
    let script = r#"isakit kernel rename sum.isa --to "$(printf 'a\033[2J\302\233\377')" --in-place
        isakit info sum.isa; isakit info --json sum.isa; isakit dump sum.isa; isakit kernel remove sum.isa -k a -o x"#;
    let outcome = sandbox.exits(2, script);
    let printed = outcome.stdout + &outcome.stderr;
    assert!(printed.contains(r"a\x1b[2J\xc2\x9b\xff"));
    assert!(!printed.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.ok("isakit info $(yes sum.isa | head -n 500) | head -n 1");
    assert_eq!((outcome.stdout.lines().count(), &*outcome.stderr), (1, ""));
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let sandbox = Sandbox::new();
    for (command, cause) in [
        ("rewrite sum.isa --capacity 9000", "--compact"),
        ("rewrite sum.isa --compact --format kpack", "only for vISA"),
        ("rewrite corpora/kpack/plain.kpack --compact", "the format is kpack"),
        ("merge sum.isa blend.isa --object SUM", "every file is a bare object"),
    ] {
        sandbox.refuses(&format!("isakit {command} -o out"), cause);
    }
    sandbox.ok("isakit rewrite sum.isa --compact --format VISA -o - | cmp - sum.isa");
}

#[test]
fn standard_input_is_read_only_once() {
    let sandbox = Sandbox::new();
    for command in ["diff - -", "embed - --into - -o x", "gen replace - --with - -o x", "check - -"]
    {
        sandbox.refuses(&format!("isakit {command} < sum.isa"), "only one of the files");
    }
}

#[test]
fn another_form_of_an_object_never_replaces_it() {
    let sandbox = Sandbox::new();
    for command in ["dis --json", "dump", "gen extract", "embed --name SUM"] {
        sandbox.refuses(&format!("isakit {command} sum.isa -o sum.isa"), "would replace");
    }
    sandbox.ok("isakit kernel extract sum.isa --in-place");
}

#[test]
fn every_json_line_names_its_file_and_format_alike() {
    let sandbox = Sandbox::new();
    for command in ["info", "check", "scan"] {
        let input = "--format chipcallable-128 - < corpora/callable/three-children-128.bin";
        let line = sandbox.ok(&format!("isakit {command} --json {input}")).stdout;
        let line: serde_json::Value = serde_json::from_str(&line).unwrap();
        assert!(line["path"] == "-" && line["format"] == "chipcallable", "{line}");
    }
}

#[test]
fn help_lists_the_values_of_a_closed_set() {
    let help = Sandbox::new().ok("isakit check --help").stdout;
    for value in ["chipcallable-128", "chipcallable-256", "vp", "TGLLP"] {
        assert!(help.contains(value), "{help}");
    }
}
