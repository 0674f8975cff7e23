use std::process::Command;

use super::{read, update, write};
use crate::limits::MSGPACK_DEPTH;
use crate::msgpack::{Data, Value};

#[rustfmt::skip]
const TRICKY: &[&str] = &[
    "", " ", "y", "N", "on", "true", "null", "~", "12", "010", "08", "0x10", "-1", "+1", "1e3", " 1",
    "inf", "NaN", "nan(1)", "0x1p3", ".5", ".", "...", "---", "-", "a: b", "a #b", "a;b", "a//b",
    "/* a", "it's", "\"", "\\", "a\nb", "a\r\n", "\t", "1\0", "\x1b[2J", "[a]", "{a}", "a,b", "*a",
    "&a", "!a", "%d", "é漢😀", "\u{85}\u{2028}\u{feff}", "trailing ", ".end_amdgpu_metadata",
];

fn yaml(text: &str) -> Value {
    read(text.as_bytes()).unwrap()
}

fn tricky() -> Value {
    let mut values: Vec<Value> = TRICKY.iter().map(|&text| text.into()).collect();
    values.extend([u64::MAX.into(), i64::MIN.into(), true.into(), Data::Nil.into()]);
    values.push(yaml("[[], {}, [[1, 2], {a: [3], b: {c: 4}}], {1: a, 'b; c': d, no: e}]"));
    values.into()
}

#[test]
fn scalars_are_typed_as_llvm_types_them() {
    let text = |text: &str| Data::Str(text.into());
    for (source, expected) in [
        ("\"12\"", Data::Int(12)),
        ("0x10", Data::Int(16)),
        ("010", Data::Int(8)),
        ("-0b11", Data::Int(-3)),
        ("y", text("y")),
        ("False", text("False")),
        ("!bool N", Data::Bool(false)),
        ("'true'", Data::Bool(true)),
        ("!!str true", Data::Bool(true)),
        ("1.5", Data::F64(1.5f64.to_bits())),
        ("\"\"", Data::Nil),
        ("", Data::Nil),
        ("null", text("null")),
        ("~", text("~")),
        ("!str y", text("y")),
        ("!str ''", text("")),
        ("'a;b' ; why", text("a;b")),
        ("8; why", Data::Int(8)),
        ("8 // why", Data::Int(8)),
    ] {
        assert_eq!(yaml(&format!("k: {source}\n")).get("k").unwrap().data, expected, "{source}");
    }
}

#[test]
fn faults_name_their_line() {
    for (source, line, cause) in [
        ("a: 1\na: 2\n", 2, "twice"),
        ("a: &x 1\nb: *x\n", 2, "aliases"),
        ("a: 1\n---\nb: 2\n", 2, "second"),
        ("a: 1\nb: !int x\n", 2, "not a valid !int"),
        ("a: 1\n\nb: !what x\n", 3, "!what"),
        ("a: 1\n[b]: 2\n", 2, "key"),
        ("a: 1\n\0b: 2\n", 2, "NUL"),
        ("a: 1\nb: c: d\n", 2, "mapping"),
        ("a:\n  - b:\u{a0}1\n    c: 2\n", 2, "no-break space"),
        ("# nothing\n", 1, "no YAML"),
    ] {
        let error = read(source.as_bytes()).unwrap_err();
        assert!(error.line() == Some(line) && error.message().contains(cause), "{error}");
    }
}

#[test]
fn nesting_is_limited_both_ways() {
    let deepest = yaml(&("- ".repeat(MSGPACK_DEPTH) + "1"));
    assert_eq!(yaml(&write(&deepest).unwrap()), deepest);
    assert!(write(&vec![deepest].into()).is_err());
    for opening in ["- ", "[", "{a: "] {
        assert!(read(opening.repeat(100_000).as_bytes()).is_err());
    }
}

#[test]
fn what_is_written_reads_back() {
    let floats = [1.0, -0.0, 0.1, 1e300, f64::INFINITY, f64::NAN]
        .map(|x| vec![Data::F64(x.to_bits()).into(), Data::F32((x as f32).to_bits()).into()]);
    let floats = Vec::from(floats.map(Value::from)).into();
    for value in TRICKY.iter().map(|&text| text.into()).chain([tricky(), floats]) {
        assert_eq!(yaml(&write(&value).unwrap()), value);
    }
    assert_eq!(write(&yaml("a: [{b: 1, c: []}]")).unwrap(), "---\na:\n  - b: 1\n    c: []\n...\n");
}

#[test]
fn what_would_not_read_back_is_refused() {
    let map = |keys: &[&str]| Data::Map(keys.iter().map(|&k| (k.into(), true.into())).collect());
    let long = map(&[&"k".repeat(2000)]);
    let raw = Data::Str(vec![0xff].into());
    for data in [Data::Bin(vec![1]), raw, map(&["true"]), map(&["a", "a"]), long] {
        assert_eq!(write(&vec![data.into()].into()).unwrap_err().path(), "[0]");
    }
}

#[test]
fn an_update_touches_only_what_changed() {
    let text = "\u{feff}# é\r\né: 0x10 ; é\r\nb: [ 'é' , !str y,3 ]\r\nc: \"q\"  # why\r\nd: 1\r\n";
    let updated = |new| String::from_utf8(update(text.as_bytes(), &yaml(new)).unwrap()).unwrap();
    assert_eq!(updated("{é: 16, b: [é, !str y, 3], c: q, d: 1}"), text);
    assert_eq!(
        updated("{é: 16, b: [a, 2, !str n], c: r s, d: 5}"),
        "\u{feff}# é\r\né: 0x10 ; é\r\nb: [ a , 2,!str n ]\r\nc: \"r s\"  # why\r\nd: 5\r\n"
    );
    assert_eq!(updated("e: 1"), "\u{feff}# é\r\n; é\r\n# why\r\n---\r\ne: 1\r\n...\r\n");
    assert_eq!(update(b"\xff\xfe1\0", &yaml("2")).unwrap(), b"\xff\xfe2\0");
}

#[test]
fn an_update_of_any_shape_keeps_the_comments() {
    for (old, new, expected) in [
        ("- a: 1 ; x\n  # y\n- 2", "[{a: 1, b: [3]}, 2]", "- a: 1 ; x\n  b: [3]\n  # y\n- 2"),
        ("a:\n  b: 1 # x\n", "{a: {b: 1, c: 2}, d: 3}", "a:\n  b: 1 # x\n  c: 2\nd: 3\n"),
        ("a: {b: 1 } // x\n", "a: {b: 1, c: 2}", "a: {b: 1, c: 2 } // x\n"),
        ("a: [] # x\nb: 0x1\n", "{a: [1], b: 1}", "a: [1] # x\nb: 0x1\n"),
        ("a:\n  - 1 # x\nb: 0x1\n", "{a: [1, 2], b: 1}", "a:\n  - 1 # x\n  - 2\nb: 0x1\n"),
        ("a:\n- 1 # x\n- 2 # y\nb: 0x1\n", "{a: [3], b: 1}", "# x\na: [3] # y\nb: 0x1\n"),
        ("a: # x\nb: 0x1\n", "{a: 2, b: 1}", "a: 2 # x\nb: 0x1\n"),
        ("a: 0x1 # x\nb: 2\n", "{a: 1, b: {c: 2}}", "a: 0x1 # x\nb: {c: 2}\n"),
        ("a: |\n  t # u\nb: 0x1 # x\n", "{a: v, b: 1}", "a: v\nb: 0x1 # x\n"),
        ("# x\na: |\n  t\n", "{a: \"t\\n\", b: 1}", "# x\na: |\n  t\nb: 1\n"),
        ("a: '#' # x\nb: 2 ; y\n", "b: 2", "# x\nb: 2 ; y\n"),
    ] {
        let updated = update(old.as_bytes(), &yaml(new)).unwrap();
        assert_eq!(str::from_utf8(&updated).unwrap(), expected);
    }
}

#[test]
#[ignore = "needs clang-19"]
fn clang_assembles_what_is_written() {
    // The keys are in LLVM's order, so that the trees compare equal.
    let kernel = |name: &str| {
        let mut kernel = yaml(
            "{.group_segment_fixed_size: 0, .kernarg_segment_align: 8, .kernarg_segment_size: 0, \
             .max_flat_workgroup_size: 64, .name: k, .private_segment_fixed_size: 0, \
             .sgpr_count: 1, .symbol: k.kd, .vgpr_count: 1, .wavefront_size: 64}",
        );
        kernel.insert(".name", name.into());
        kernel
    };
    let mut root = yaml("{amdhsa.kernels: [], amdhsa.version: [1, 2]}");
    root.insert(
        "amdhsa.kernels",
        TRICKY.iter().map(|name| kernel(name)).collect::<Vec<_>>().into(),
    );
    let mut extra = tricky();
    let last = extra.as_array_mut().unwrap().last_mut().unwrap().as_array_mut().unwrap();
    last[3] = yaml("{'b; c': d}");
    root.insert("extra", extra);

    let folder = tempfile::tempdir().unwrap();
    let source = format!(".amdgpu_metadata\n{}.end_amdgpu_metadata\n", write(&root).unwrap());
    std::fs::write(folder.path().join("k.s"), source).unwrap();
    let output = Command::new("clang-19")
        .args(["--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-c", "k.s", "-o", "k.o"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let object = std::fs::read(folder.path().join("k.o")).unwrap();
    let note = memchr::memmem::find(&object, b"\x20\0\0\0AMDGPU\0\0").unwrap() + 12;
    assert_eq!(Value::read(&object[note..], note).unwrap().0, root);
}

#[test]
fn comments_inside_a_scalar_outlive_it() {
    for (scalar, comments) in [
        ("| # one\n  a # text", "# one\n"),
        ("> ; one\n  a ; two\n  b", "; one\n; two\n"),
        ("# a | b\n  |\n  a", "# a | b\n"),
        ("!str # it's\n  'a # text'", "# it's\n"),
        ("!str # one\n  a", "# one\n"),
        ("a ; one\t\n  b ;\t", "; one\n;\n"),
    ] {
        let text = format!("key: {scalar}\n");
        for new in ["key: 1", "other: 1"] {
            let updated = String::from_utf8(update(text.as_bytes(), &yaml(new)).unwrap()).unwrap();
            assert_eq!(yaml(&updated), yaml(new), "{text}");
            assert_eq!(super::comments(updated.as_bytes()).unwrap().join("\n") + "\n", comments);
        }
    }
}

#[test]
fn a_comment_with_a_nul_is_not_moved_to_the_start() {
    let error = update(b"key: 1 ;\0a\0b", &yaml("other: 1")).unwrap_err();
    assert!(error.message().contains("read back"), "{error}");
}
