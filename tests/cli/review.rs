//! `diff` and `textconv`.

use isakit::visa::Object;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MOVED: &str = "moved: offset";

/// The usual sandbox, and `moved.isa`: `sum.isa` with one argument moved.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit input set sum.isa 0 --offset 1024 --force -o moved.isa");
    sandbox
}

/// A C source with an array for each `(name, file)`.
fn source(sandbox: &Sandbox, arrays: &[(&str, &str)]) -> String {
    let array = |&(name, file): &(&str, &str)| {
        let bytes = sandbox.read(file);
        let row = |row: &[u8]| row.iter().map(|byte| format!("{byte:#04x},")).collect::<String>();
        let rows: Vec<String> = bytes.chunks(16).map(row).collect();
        format!("const unsigned char {name}[] = {{\n{}\n}};\n// after {name}\n", rows.join("\n"))
    };
    format!("// Kernels.\n{}", arrays.iter().map(array).collect::<String>())
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn diff_tells_by_its_status() {
    let sandbox = sandbox();
    assert_eq!(sandbox.ok("isakit diff sum.isa - < sum.isa").stdout, "");
    let printed = sandbox.exits(1, "isakit diff sum.isa moved.isa").stdout;
    assert!(printed.contains(MOVED) && printed.lines().count() == 2, "{printed}");
    assert!(printed.contains("GEN binary for SKL did not change"), "{printed}");
    sandbox.refuses("isakit diff sum.isa missing.isa", "missing.isa");
    sandbox.refuses("isakit diff sum.isa corpora/samples/sum.cl", "sum.cl");
    sandbox.refuses("head -c 100 sum.isa > cut.isa; isakit diff cut.isa sum.isa", "cut.isa");
    sandbox.refuses("isakit diff - - < sum.isa", "standard input");

    let lines = json_lines(&sandbox.exits(1, "isakit diff --json sum.isa moved.isa").stdout);
    assert_eq!(lines[0]["changes"][0]["kind"], "argument-moved");
    let lines = json_lines(&sandbox.ok("isakit diff --json sum.isa sum.isa").stdout);
    assert_eq!(lines[0]["changes"], json!([]));
}

#[test]
fn diff_pairs_the_objects_of_binaries() {
    let sandbox = sandbox();
    sandbox.ok(
        "(echo a; cat sum.isa blend.isa) > old.bin; (echo bb; cat blend.isa moved.isa) > new.bin",
    );
    let printed = sandbox.exits(1, "isakit diff old.bin new.bin").stdout;
    assert!(printed.contains(MOVED) && !printed.contains("blend"), "{printed}");
    sandbox.ok("(echo a; cat sum.isa; echo b) > one.bin; isakit diff sum.isa one.bin");
    sandbox.ok("isakit diff old.bin blend.isa --object 1");
    assert!(sandbox.exits(1, "isakit diff one.bin old.bin").stdout.contains("added"));
    assert!(sandbox.exits(1, "isakit diff old.bin one.bin").stdout.contains("removed"));
    sandbox.ok("(cat one.bin; head -c 2000 blend.isa) > cut.bin");
    sandbox.refuses("isakit diff one.bin cut.bin", "cut.bin");
}

#[test]
fn diff_pairs_the_arrays_of_sources() {
    let sandbox = sandbox();
    sandbox.write("old.c", source(&sandbox, &[("SUM", "sum.isa"), ("BLEND", "blend.isa")]));
    sandbox.write("new.c", source(&sandbox, &[("MIX", "blend.isa"), ("SUM", "moved.isa")]));
    let lines = json_lines(&sandbox.exits(1, "isakit diff --json old.c new.c").stdout);
    let summary = lines
        .iter()
        .map(|line| json!([line["old"]["name"], line["new"]["name"], line["changes"][0]["kind"]]));
    assert_eq!(
        Value::from_iter(summary),
        json!([["BLEND", "MIX", "object-renamed"], ["SUM", "SUM", "argument-moved"]])
    );
    sandbox.ok("isakit diff new.c moved.isa --object SUM");
}

#[test]
fn textconv_passes_other_files_through() {
    let sandbox = Sandbox::new();
    for bytes in
        [&b""[..], b"\xef\xbb\xbfint a[] = {1};\r\n// \xff \x1b[1m CISA", b"\0\x01CISA\x0f\x85"]
    {
        sandbox.write("other", bytes);
        sandbox.ok("isakit textconv other > out");
        assert_eq!(sandbox.read("out"), bytes);
    }
}

#[test]
fn textconv_shows_damage_and_succeeds() {
    let sandbox = Sandbox::new();
    let cut = |size: usize| {
        sandbox.ok(&format!("head -c {size} sum.isa > cut.isa; isakit textconv cut.isa")).stdout
    };
    let text = cut(100);
    assert!(text.contains("offset 0x") && text.contains("100 bytes, hash "), "{text}");
    assert_ne!(text, cut(101));
}

#[test]
fn textconv_keeps_the_source_around_arrays() {
    let sandbox = sandbox();
    sandbox.write("k.c", source(&sandbox, &[("SUM", "sum.isa"), ("BLEND", "blend.isa")]));
    let text = sandbox.ok("isakit textconv k.c").stdout;
    for expected in
        ["// Kernels.\n", "SUM[] = {", "kernel sum\n", "// after SUM\n", "kernel blend\n"]
    {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
    assert!(!text.contains("0x43"), "{text}");
}

#[test]
#[ignore = "needs git"]
fn git_shows_a_moved_argument_as_one_line() {
    let sandbox = sandbox();
    sandbox.write("k.c", source(&sandbox, &[("SUM", "sum.isa"), ("BLEND", "blend.isa")]));
    sandbox.write(".gitattributes", "*.isa diff=isakit\n*.c diff=isakit\n");
    sandbox.ok("git init -q && git config diff.isakit.textconv 'isakit textconv' \
        && git config user.name Ann && git config user.email ann@example.org \
        && git add k.c sum.isa && git commit -qm 'Add kernels' && cp moved.isa sum.isa");
    sandbox.write("k.c", source(&sandbox, &[("SUM", "moved.isa"), ("BLEND", "blend.isa")]));

    for script in ["git diff", "git commit -qam 'Move an argument' && git log -p -1"] {
        let patch = sandbox.ok(script).stdout;
        let changed = patch.lines().filter(|line| {
            line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---")
        });
        let changed: Vec<&str> = changed.collect();
        assert_eq!(changed.len(), 4, "{patch}");
        assert!(changed.iter().all(|line| line.contains("argument ")), "{patch}");
        assert!(
            changed[1].contains("offset 1024") && changed[3].contains("offset 1024"),
            "{patch}"
        );
    }
    let patch = sandbox.ok("head -c 100 moved.isa > sum.isa && git diff").stdout;
    assert!(patch.contains("+damaged: "), "{patch}");
}

#[test]
fn a_long_list_of_instructions_is_cut_in_text_and_whole_in_json() {
    let sandbox = Sandbox::new();
    let mut object = Object::parse(sandbox.read("corpora/valid/version_3_6.isa")).unwrap();
    let body = &mut object.kernels[0].body;
    body.code = [&body.code[..], &[0x59; 300]].concat().into();
    sandbox.write("long.isa", object.to_bytes().unwrap());
    let command = "isakit diff corpora/valid/version_3_6.isa long.isa";
    let printed = sandbox.exits(1, command).stdout;
    assert!(
        printed.contains("\n  + [5] barrier\n") && printed.contains("and 102 more"),
        "{printed}"
    );
    let whole = sandbox.exits(1, &format!("{command} --full")).stdout;
    assert_eq!(whole.matches("] barrier\n").count(), 300);
    let lines = json_lines(&sandbox.exits(1, &format!("{command} --json")).stdout);
    assert_eq!(lines[0]["changes"][0]["details"][99], "+ [104] barrier");
}

#[test]
fn dot_draws_each_kernel_and_function() {
    let sandbox = Sandbox::new();
    let graphs = |flags| {
        let printed = sandbox.ok(&format!("isakit dis corpora/valid/gaps.isa --dot {flags}"));
        printed.stdout.matches("digraph").count()
    };
    assert_eq!((graphs(""), graphs("--kernel copy")), (3, 1));
    sandbox.refuses("isakit dis corpora/valid/undecodable_code.isa --dot", "not an opcode");
}

#[test]
fn textconv_tells_two_damaged_files_of_any_format_apart() {
    let sandbox = Sandbox::new();
    for file in
        ["kpack/plain.kpack", "rocroller/one-target.msgpack", "amdhsa/three-gfx90a-v5.hsaco"]
    {
        let mut bytes = sandbox.read(&format!("corpora/{file}"));
        bytes.truncate(bytes.len() - 9);
        let text = |bytes: &[u8]| {
            sandbox.write("cut", bytes);
            sandbox.ok("isakit textconv cut").stdout
        };
        let first = text(&bytes);
        *bytes.last_mut().unwrap() ^= 1;
        assert!(first.starts_with("damaged: ") && first != text(&bytes), "{file}: {first}");
    }
}

#[test]
fn textconv_shows_a_change_outside_the_entries_of_a_bundle() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/amdhsa/fill-v4.hipfb a && (cat a; echo more) > b");
    assert_ne!(sandbox.ok("isakit textconv a").stdout, sandbox.ok("isakit textconv b").stdout);
}
