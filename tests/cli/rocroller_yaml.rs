//! The commands, on rocRoller's tables in YAML.

use crate::sandbox::Sandbox;

/// Has `arch.yaml`, whose text it also gives.
fn sandbox() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.ok("cp $CASES/arch.yaml .");
    let text = String::from_utf8(sandbox.read("arch.yaml")).unwrap();
    (sandbox, text)
}

fn write_built_in_names(sandbox: &Sandbox) {
    let names = "tail -n +2 corpora/rocroller/capabilities.tsv | cut -f 2 | paste -s -d ,";
    sandbox.ok(&format!("echo \"enum Value {{ $({names}) }};\" > names.hpp"));
}

#[test]
fn a_table_comes_back_however_it_was_saved() {
    let (sandbox, text) = sandbox();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        text.clone().into_bytes(),
        format!("\u{feff}# Invented\r\n---\r\n{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace("false", "False").replace(": 21", ": 0x15 # vmcnt").into_bytes(),
        text.replace("        Latency: 3\n", "")
            .replace("[]", "[]\n        Latency: 3")
            .into_bytes(),
        utf16,
    ] {
        sandbox.write("saved", bytes);
        let shown = sandbox.ok("isakit rocroller show saved -c MaxVmcnt").stdout;
        assert!(shown.ends_with(" 21\n"), "{shown}");
        sandbox.ok("isakit check saved && isakit rewrite saved -o - | cmp - saved");
        sandbox.ok("isakit dump saved | isakit build - -o - | cmp - saved");
        sandbox.ok("isakit rocroller compare saved gfx908 gfx908 --with arch.yaml");
    }
}

#[test]
fn an_edit_changes_only_its_own_lines() {
    let (sandbox, text) = sandbox();
    let text = text.replace(": 21", ": 21 # measured");
    sandbox.write("arch.yaml", &text);
    for (edit, old, new) in [
        ("set arch.yaml MaxVmcnt=63", ": 21", ": 63"),
        ("set arch.yaml HasMFMA", "MaxVmcnt", "HasMFMA: 0\n      MaxVmcnt"),
        ("set arch.yaml s_barrier", "ISA: 0\n", "ISA: 0\n      s_barrier: 0\n"),
        ("remove arch.yaml SupportedISA", "      SupportedISA: 0\n", ""),
        ("remove arch.yaml MaxVmcnt", "      MaxVmcnt: 21 # measured", "# measured"),
        ("set arch.yaml -i s_nop wait_queues=DSQueue", "[]", "[DSQueue]"),
    ] {
        let edited = sandbox.ok(&format!("isakit rocroller {edit} -o -")).stdout;
        assert_eq!(edited, text.replace(old, new), "{edit}");
    }
    sandbox.refuses("isakit rocroller set arch.yaml HasMFMA -o new.msgpack", "the other form");
    sandbox.refuses("isakit rocroller set arch.yaml 200=1 -o -", "needs a name for capability 200");
}

#[test]
fn a_table_is_converted_both_ways() {
    let (sandbox, _) = sandbox();
    sandbox.refuses("isakit rocroller convert arch.yaml -o arch.msgpack", "give --names");
    write_built_in_names(&sandbox);
    sandbox.ok("isakit rocroller convert arch.yaml --names names.hpp -o arch.msgpack");
    let expected: &[&[u8]] = &[
        b"\x81\x91\xa6gfx908\x93\xa6gfx908",
        b"\x82\x91\x00\x00\x91\x3a\x15",
        b"\x81\xa5s_nop\x97\xa5s_nop\xff\x90\x03\xc2\xc2\x00\n",
    ];
    assert_eq!(sandbox.read("arch.msgpack"), expected.concat());

    sandbox.ok("cp corpora/rocroller/four-targets.msgpack four.msgpack");
    sandbox.refuses("isakit rocroller convert four.msgpack -o four.yaml", "capability 95");
    sandbox.ok("isakit rocroller convert four.msgpack --names names.hpp -o four.yaml");
    sandbox.ok("isakit rocroller convert four.yaml --names names.hpp | cmp - four.msgpack");

    // Nothing in this table shows which version numbered it.
    sandbox.ok("isakit rocroller remove corpora/rocroller/one-target.msgpack 69 79 -o few.msgpack");
    sandbox.refuses("isakit rocroller convert few.msgpack -o few.yaml", "");
    sandbox.refuses("isakit rocroller set few.msgpack MaxVmcnt=1 --in-place", "--names");
    sandbox.ok("isakit rocroller set few.msgpack 58=1 --in-place");
    let changes = sandbox.exits(1, "isakit diff four.msgpack four.yaml").stdout;
    assert!(changes.contains("only the order or the encoding differs"), "{changes}");
    sandbox.ok("isakit rocroller filter four.yaml -t gfx942:xnack+ --in-place");
    sandbox
        .ok("isakit rocroller compare four.yaml gfx942:xnack+ gfx942:xnack+ --with four.msgpack");
}

#[test]
fn names_from_another_version_are_compared_by_name_and_never_given_a_guessed_id() {
    let (sandbox, text) = sandbox();
    sandbox.write("old.yaml", text.replace("SupportedISA", "HasOld"));
    sandbox.write("new.yaml", text.replace("SupportedISA", "HasNew"));
    let changes = sandbox.exits(1, "isakit diff old.yaml new.yaml").stdout;
    assert!(changes.contains("HasOld") && changes.contains("HasNew"), "{changes}");
    sandbox.ok("isakit dump new.yaml | isakit build - -o - | cmp - new.yaml");
    write_built_in_names(&sandbox);
    sandbox.refuses("isakit rocroller convert new.yaml --names names.hpp", "id of `HasNew`");

    sandbox.write("names.hpp", "enum Value { Spare, MaxVmcnt, HasNew, Count };");
    sandbox.ok("isakit rocroller convert new.yaml --names names.hpp -o new.msgpack");
    assert_eq!(sandbox.read("new.msgpack")[17..24], *b"\x82\x91\x01\x15\x91\x02\x00");
    sandbox
        .ok("isakit rocroller compare new.yaml gfx908 gfx908 --with new.msgpack --names names.hpp");
}

#[test]
fn a_fault_is_named_with_its_place() {
    let (sandbox, text) = sandbox();
    for (old, new, cause) in [
        ("Latency: 3", "Latency: slow", "gfx908.InstructionInfos.s_nop.Latency: expected a number"),
        ("Latency: 3", "Delay: 3", "is not one of"),
        ("        Latency: 3\n", "", "Latency is missing"),
        ("[]", "[NoQueue]", "the name of a queue"),
        ("SupportedISA", "MaxVmcnt", "line 5"),
    ] {
        sandbox.write("bad.yaml", text.replace(old, new));
        sandbox.refuses("isakit rocroller show bad.yaml", cause);
    }
    sandbox.write("bad.yaml", text.replace("Xnack: false", "Xnack: true"));
    assert!(sandbox.exits(1, "isakit check bad.yaml").stdout.contains("name-mismatch"));
}

#[test]
fn a_queue_that_versions_number_differently_is_not_guessed() {
    let (sandbox, text) = sandbox();
    sandbox.write("arch.yaml", text.replace("[]", "[FinalInstruction]"));
    let convert = "isakit rocroller convert arch.yaml --names names.hpp -o arch.msgpack";
    sandbox.write("names.hpp", "enum Value { SupportedISA, MaxVmcnt, Count };");
    sandbox.refuses(convert, "queue `FinalInstruction` is not known");
    sandbox.ok(&format!("echo 'enum Value {{ TensorQueue }};' >> names.hpp && {convert}"));
    assert!(sandbox.read("arch.msgpack").ends_with(b"\x91\x91\x08\x03\xc2\xc2\x00\n"));
}

#[test]
fn a_name_is_written_only_as_far_as_the_values_of_a_table_bear_it_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/rocroller/one-target.msgpack one.msgpack");
    sandbox.ok("isakit rocroller set one.msgpack HasXnack --in-place");
    sandbox.refuses("isakit rocroller set one.msgpack HasXCC --in-place", "--names");
    let add = r#"sed 's/"capabilities": \[/&{"name": "HasXCC", "value": 0},/'"#;
    sandbox.refuses(&format!("isakit dump one.msgpack | {add} | isakit build - -o x"), "HasXCC");
    sandbox.ok("isakit rocroller set one.msgpack 96=8 --in-place");
    sandbox.ok("isakit rocroller set one.msgpack HasXCC --in-place");
}

#[test]
fn a_header_names_the_queues_that_a_table_does_not_show() {
    let (sandbox, _) = sandbox();
    sandbox.write("names.hpp", "enum Value { SupportedISA, MaxVmcnt }; enum Q { TensorQueue };");
    sandbox.ok("isakit rocroller convert arch.yaml --names names.hpp -o arch.msgpack");
    sandbox.ok(
        "isakit rocroller set arch.msgpack --names names.hpp -i s_nop wait_queues=None --in-place",
    );
    assert!(sandbox.read("arch.msgpack").ends_with(b"\x91\x91\x09\x03\xc2\xc2\x00\n"));
}
