//! What holds for every command: exit status, streams, errors and safe output.

use crate::sandbox::Sandbox;

#[test]
fn a_wrong_derived_field_survives_rewrite_and_is_mended_by_an_edit() {
    let sandbox = Sandbox::new();
    let mut bytes = sandbox.read("sum.isa");
    bytes[21] ^= 1; // input_offset, after the magic, version, count, name, offset and size
    sandbox.write("bad.isa", bytes);
    assert!(sandbox.exits(1, "isakit check bad.isa").stdout.contains("kernels[0].input_offset"));
    sandbox.ok("isakit rewrite bad.isa -o - | cmp - bad.isa");
    sandbox.ok("isakit rewrite bad.isa --compact -o - | cmp - sum.isa");
    sandbox.ok(
        "isakit gen retag bad.isa --to bxt -o - | isakit gen retag - --to skl -o - | cmp - sum.isa",
    );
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
