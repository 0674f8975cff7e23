//! `scan`, `extract` and `embed`, and edits that write a host back.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `lib.bin` holds `sum.isa` at offset 5 and `blend.isa` right after it.
fn with_library() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lib.bin",
        [&b"\0head"[..], &sandbox.read("sum.isa"), &sandbox.read("blend.isa"), b"tail"].concat(),
    );
    sandbox
}

#[test]
fn scan_walks_folders_and_goes_on_past_what_it_cannot_read() {
    let sandbox = with_library();
    sandbox.ok("mkdir -p tree/sub && cp lib.bin tree/sub && head -c 99 sum.isa > tree/cut.isa && ln -s .. tree/loop && mkfifo tree/pipe");
    sandbox.ok("isakit embed sum.isa --name SUM -o tree/sum.c && echo CISA is text > tree/sub/notes && : > tree/empty");
    let outcome = sandbox.exits(2, "isakit scan missing tree --json");
    let found = lines(&outcome.stdout);
    let keys = |line: &Value| {
        json!([line["path"], line["format"], line["size"], line["name"], line["offset"]])
    };
    assert_eq!(
        Value::from_iter(found.iter().map(keys)),
        json!([
            ["tree/sub/lib.bin", "visa", 6927, null, 5],
            ["tree/sub/lib.bin", "visa", 4569, null, 6932],
            ["tree/sum.c", "visa", 6927, "SUM", null],
        ])
    );
    assert!(found[2]["line"].is_u64());
    assert!(
        outcome.stderr.contains("missing") && outcome.stderr.contains("cut.isa"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn a_command_that_needs_one_object_lists_them() {
    let sandbox = with_library();
    sandbox.refuses("isakit extract lib.bin -o x", "0 (kernel sum), 1 (kernel blend)");
    sandbox.refuses("isakit extract lib.bin --object 2 -o x", "has 2 objects");
    sandbox.ok("isakit extract lib.bin --object 1 -o - | cmp - blend.isa");
    assert_eq!(lines(&sandbox.ok("isakit info lib.bin --json").stdout).len(), 2);
}

#[test]
#[ignore = "needs gcc"]
fn symbols_give_names_and_room_but_never_a_path() {
    let sandbox = Sandbox::new();
    let array = |name: &str, file: &str, spare: usize| {
        format!("\"{name}\": .incbin \"{file}\"\n.zero {spare}\n.size \"{name}\", . - \"{name}\"\n")
    };
    let arrays = [
        array("roomy", "sum.isa", 20),
        array("/../../escape", "blend.isa", 0),
        array("ROOMY", "blend.isa", 0),
    ];
    sandbox.write("lib.s", format!(".section .rodata\n.byte 1\n{}", arrays.concat()));
    sandbox.ok("gcc -c lib.s && gcc -shared -Wl,-z,noexecstack lib.o -o lib.so");

    for host in ["lib.o", "lib.so"] {
        sandbox.ok(&format!("rm -rf out && mkdir out && ln -s ../victim out/roomy.isa && isakit extract {host} --dir out"));
        assert_eq!(
            sandbox.ok("LC_ALL=C ls out").stdout,
            "ROOMY-2.isa\n_______escape.isa\nroomy.isa\n"
        );
        sandbox.ok("cmp out/roomy.isa sum.isa && test ! -e victim");
        // The attribute takes 8 bytes of name and 6 of record.
        sandbox.ok(&format!("isakit attr set {host} --object roomy SLMSize=1 --in-place"));
        sandbox.refuses(
            &format!("isakit attr set {host} --object roomy NoBarrier --in-place"),
            "9 bytes over",
        );
    }
}

fn names_of_objects(sandbox: &Sandbox, host: &str) -> Vec<Value> {
    let listed = lines(&sandbox.ok(&format!("isakit scan --json {host}")).stdout);
    listed.iter().map(|line| line["name"].clone()).collect()
}

#[test]
#[ignore = "needs clang"]
fn symbols_are_read_in_each_kind_of_object_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("lib.s", ".data\n.byte 1\nsum: .incbin \"sum.isa\"\nblend: .incbin \"blend.isa\"\n");
    for target in ["i386-linux", "armv7-linux", "powerpc-linux", "s390x-linux", "x86_64-windows"] {
        sandbox.ok(&format!("clang-19 --target={target} -c lib.s -o lib.o"));
        assert_eq!(names_of_objects(&sandbox, "lib.o"), ["sum", "blend"], "{target}");
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_symbol_is_found_behind_more_sections_than_16_bits_count() {
    let sandbox = Sandbox::new();
    let mut source = String::new();
    for index in 0..70_000 {
        source += &format!(".section .rodata.{index}\ns{index}: .byte 1\n.size s{index}, 1\n");
    }
    sandbox.write("lib.s", source + ".section .rodata.last\nlast: .incbin \"sum.isa\"\n");
    sandbox.ok("gcc -c lib.s");
    assert_eq!(names_of_objects(&sandbox, "lib.o"), ["last"]);
}

#[test]
#[ignore = "needs gcc"]
fn a_very_long_symbol_stays_whole() {
    let sandbox = Sandbox::new();
    let name = "k".repeat(100_000);
    sandbox.write("lib.s", format!(".data\n{name}: .incbin \"sum.isa\"\n"));
    sandbox.ok("gcc -c lib.s");
    assert_eq!(names_of_objects(&sandbox, "lib.o"), [name]);
}

#[test]
#[ignore = "needs gcc"]
fn symbols_that_share_one_long_name_get_it_only_a_few_times() {
    const ENTRY: usize = 24;
    let sandbox = Sandbox::new();
    let names = ["k".repeat(100_000)].into_iter().chain((0..2000).map(|it| format!("s{it}")));
    let arrays = names.map(|name| format!("{name}: .byte 1\n.size {name}, 1\n"));
    sandbox.write("lib.s", format!(".data\n{}", String::from_iter(arrays)));
    sandbox.ok("gcc -c lib.s");
    let table = sandbox.ok("readelf -SW lib.o | sed -n 's/.* SYMTAB *[0-9a-f]* //p'").stdout;
    let mut numbers = table.split(' ').map(|hex| usize::from_str_radix(hex, 16).unwrap());
    let [start, size] = [(); 2].map(|()| numbers.next().unwrap());
    let mut bytes = sandbox.read("lib.o");
    for entry in bytes[start..][..size].chunks_mut(ENTRY).skip(1) {
        entry[..4].copy_from_slice(&1_u32.to_le_bytes());
    }
    sandbox.write("lib.o", &bytes);
    let listed = sandbox.ok("isakit scan --all --json lib.o").stdout.len();
    assert!((100_000..5 * bytes.len()).contains(&listed), "{listed}");
}

#[test]
fn data_is_reported_whatever_stands_before_it() {
    let sandbox = Sandbox::new();
    let values = "0x43, 0x49, 0x53, 0x41, 0x03, 0x06, 0x01, 0x00, 0x01";
    for (before, after) in
        [("bytes<", ">"), ("{1, .m=", "}"), ("[", "]"), ("{ }", "}"), ("a?b:", "")]
    {
        sandbox.write("a.c", format!("K = {before}{values}{after};\n"));
        let report = sandbox.exits(1, "isakit check a.c").stdout;
        assert!(report.contains("not a plain array"), "{before}: {report}");
    }
}

#[test]
fn a_cut_object_behind_other_values_has_the_line_of_its_array() {
    let sandbox = Sandbox::new();
    let bytes = [&[7; 16], &sandbox.read("sum.isa")[..200]].concat();
    let values = String::from_iter(bytes.iter().map(|byte| format!("{byte},")));
    sandbox.write("a.c", format!("\n\nconst unsigned char k[] = {{{values}}};\n"));
    let warning = sandbox.ok("isakit scan a.c").stderr;
    assert!(warning.contains("line 3") && warning.contains("200 left"), "{warning}");
}

#[test]
fn an_object_whose_zeros_an_editor_has_replaced_is_reported() {
    let sandbox = Sandbox::new();
    let object = sandbox.read("sum.isa").into_iter().map(|it| if it == 0 { b' ' } else { it });
    sandbox.write("a.c", Vec::from_iter("// text\n".repeat(2000).bytes().chain(object)));
    assert!(sandbox.exits(1, "isakit check a.c").stdout.contains("error[malformed]"));
}

#[test]
fn a_damaged_object_without_a_name_is_picked_by_its_offset() {
    let sandbox = Sandbox::new();
    let sum = sandbox.read("sum.isa");
    sandbox.write("lib.bin", [&[0; 64], &sum[..], &sum[..200]].concat());
    assert!(sandbox.exits(1, "isakit check lib.bin").stdout.contains("lib.bin[@0x1b4f]: error"));
    assert!(
        sandbox.exits(2, "isakit explain lib.bin --object @0x1b4f").stdout.contains("^^ fault")
    );
    sandbox.ok("isakit extract lib.bin --object @64 -o - | cmp - sum.isa");
    sandbox.refuses("isakit info lib.bin --object @65", "no object starts at offset 0x41");
}

#[test]
#[ignore = "needs gcc"]
fn a_library_for_two_vendors_shows_the_objects_of_both() {
    let sandbox = Sandbox::new();
    let source = ".section .hip_fatbin, \"a\"\n.incbin \"corpora/amdhsa/fill-v4.hipfb\"\n\
        .section .rodata\nSUM: .incbin \"sum.isa\"\n.size SUM, . - SUM\n";
    sandbox.write("lib.s", source);
    sandbox.ok("gcc -c lib.s");
    for command in ["scan", "info", "check"] {
        let found = lines(&sandbox.ok(&format!("isakit {command} lib.o --json")).stdout);
        let found = found.iter().map(|line| json!([line["format"], line["object"]]));
        assert_eq!(Value::from_iter(found), json!([["amdhsa", 0], ["amdhsa", 1], ["visa", 0]]));
    }
    sandbox.refuses("isakit dump lib.o --object 0", "--format");
    sandbox.ok("isakit extract lib.o --object 0 --format visa -o - | cmp - sum.isa");
    sandbox.ok("isakit extract lib.o --object SUM -o - | cmp - sum.isa");
    assert!(sandbox.ok("isakit extract lib.o --dir all").stderr.contains("3 objects"));

    sandbox.ok("isakit gen retag lib.o --to bxt -o new.o");
    assert!(sandbox.exits(1, "isakit diff lib.o new.o").stdout.contains("BXT"));
    assert!(sandbox.ok("isakit textconv new.o").stdout.contains("GEN binary for BXT"));
}

#[test]
fn a_header_that_starts_with_the_letters_of_a_magic_is_text() {
    let sandbox = Sandbox::new();
    let array = sandbox.ok("isakit embed sum.isa --name SUM -o -").stdout;
    for word in ["CISA_EXPORT", "KPAK_API", "CISA\n"] {
        sandbox.write("plain.h", format!("{word} int version(void);\n"));
        assert_eq!(sandbox.ok("isakit scan plain.h").stderr, "0 objects in 1 file\n");
        sandbox.ok("isakit textconv plain.h | cmp - plain.h");
        sandbox.write("array.h", format!("{word} int version(void);\n{array}"));
        sandbox.ok("isakit extract array.h -o - | cmp - sum.isa");
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn an_edited_source_still_compiles_with_its_header() {
    let sandbox = Sandbox::new();
    let source = crate::sandbox::repository().join("tests/data/cases/header/ramp_isa.cpp");
    let source = std::fs::read_to_string(source).unwrap();
    // The header, with `@` for its number, and the length in the source.
    let cases = [
        ("extern const unsigned char ramp[@];\n", "142"),
        ("extern const unsigned char ramp[@];\r\n", ""),
        ("#define LENGTH @\nextern const unsigned char ramp[LENGTH];\n", "LENGTH"),
        ("constexpr int ramp_size = @;\nextern const unsigned char ramp[ramp_size];\n", "142"),
    ];
    for (header, length) in cases {
        sandbox.write("ramp_isa.h", header.replace('@', "142"));
        sandbox.write("ramp.cpp", source.replace("[142]", &format!("[{length}]")));
        sandbox.ok("isakit attr set ramp.cpp SLMSize=4 --in-place");
        assert_eq!(sandbox.read("ramp_isa.h"), header.replace('@', "156").as_bytes());
        sandbox.ok("g++ -fsyntax-only ramp.cpp && isakit check ramp.cpp");

        sandbox.write("ramp_isa.h", header.replace('@', "142"));
        sandbox.exits(1, "g++ -fsyntax-only ramp.cpp");
        assert!(sandbox.exits(1, "isakit check ramp.cpp").stdout.contains("declared-length"));
    }
}

#[test]
#[ignore = "needs gcc"]
fn an_object_does_not_grow_over_the_other_data_of_its_symbol() {
    let sandbox = Sandbox::new();
    let members = ".incbin \"sum.isa\"\n.ascii \"the next member of the structure\"";
    sandbox.write("lib.s", format!(".section .rodata\nboth: {members}\n.size both, . - both\n"));
    sandbox.ok("gcc -c lib.s");
    let edit = "isakit attr set lib.o SLMSize=4 --in-place";
    sandbox.refuses(edit, "other data of its symbol starts after 6927 bytes");
    sandbox.ok(&format!("{edit} --capacity 6959"));
}

#[test]
fn an_extracted_object_has_the_number_that_picks_it() {
    let sandbox = Sandbox::new();
    // The object in the bundle comes first in the file, and is numbered after the other two.
    let member = [&[0][..], &sandbox.read("corpora/samples/sum_dg2.isa")].concat();
    let table = [1, 64, member.len() as u64, 8].map(u64::to_le_bytes).concat();
    let bundle = [b"__CLANG_OFFLOAD_BUNDLE__", &table[..], b"a-target", &member].concat();
    sandbox.write("lib.bin", [bundle, sandbox.read("sum.isa"), sandbox.read("blend.isa")].concat());
    sandbox.ok("isakit extract lib.bin --dir out && cmp out/object-0.isa sum.isa \
        && cmp out/object-1.isa blend.isa && cmp out/object-2.isa corpora/samples/sum_dg2.isa");
}

#[test]
fn a_note_of_embed_is_json_when_that_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("table.bin", [0, 1, 0, 2, 0, 3]);
    let said = sandbox.ok("isakit embed table.bin --name T -o t.c --json").stderr;
    assert!(lines(&said)[0]["note"]["message"].as_str().unwrap().contains("found no object"));
}
