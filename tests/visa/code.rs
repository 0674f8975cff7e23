//! What needs the instructions: checks, extraction, conversion and the control-flow graph.

use crate::common::{GENX_IR_CANNOT_READ, genx_ir, read, real_objects, repository_path};
use isakit::ErrorKind;
use isakit::visa::{
    AttributeValue, Body, Function, KernelBuilder, LabelKind, Object, Relocation, Relocations,
    Type, Version, text,
};

const RET: &str = "34 00 0000";
const BARRIER: &str = "59";

fn bytes(hex: &str) -> Vec<u8> {
    let hex = hex.replace(' ', "");
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

/// A 3.6 object whose kernel has variable 32, predicate 1, and labels 0 to 3, the last of them external.
fn object(code: &str) -> Object {
    let kernel = KernelBuilder::new("k")
        .variable("x", Type::D, 8)
        .predicate("p", 1)
        .label("main", LabelKind::SUBROUTINE)
        .label("again", LabelKind::BLOCK)
        .label("sub", LabelKind::SUBROUTINE)
        .label("far", LabelKind::FAST_COMPOSITE)
        .code(bytes(code));
    let mut object = Object::new(Version::new(3, 6));
    object.add_kernel(kernel.build().unwrap()).unwrap();
    object
}

fn valid(name: &str) -> Object {
    Object::parse(read(&repository_path(&format!("corpora/valid/{name}.isa")))).unwrap()
}

fn findings(object: &Object) -> Vec<String> {
    object.check().iter().map(|it| format!("{} {} {}", it.severity, it.code, it.path)).collect()
}

/// Appends `fcall`, as a newer compiler writes it.
fn call_by_name(body: &mut Body, name: &str) {
    let index = body.strings.push(name).unwrap();
    body.code =
        [&body.code[..], &bytes(&format!("67 00 0000 {index:02x}00 00 00"))].concat().into();
}

/// [`object`] with the functions `a` to `d`, which return. `b` calls `d` and `d` calls `b`, by name.
fn with_functions(code: &str) -> Object {
    let mut object = object(code);
    for (name, callee) in [("a", None), ("b", Some("d")), ("c", None), ("d", Some("b"))] {
        let mut body = Body::new(name).unwrap();
        body.code = bytes("68 00 0000").into();
        callee.inspect(|callee| call_by_name(&mut body, callee));
        object.functions.push(Function::new(name, Some(body)));
    }
    object
}

fn extracted(object: &Object) -> String {
    let functions = object.extract_kernel("k").unwrap().functions;
    functions.iter().map(|function| function.name.to_string()).collect()
}

#[test]
fn operands_must_be_in_their_tables() {
    for (sound, dangling, field) in [
        ("29 03 0000 00 20000000 0000 0002 05 01 07000000", ("20", "21"), "dst"),
        ("34 00 0100", ("01", "02"), "pred"),
        ("31 0300", ("03", "04"), "label"),
        ("35 00 00 05 05 00 00000000 00000000 0000", ("05", "06"), "surface"),
        ("7b 00 20000000", ("20", "21"), "subject"),
        ("51 07000000", ("07", "08"), "path"),
        ("67 00 0000 0700 00 00", ("07", "08"), "callee"),
    ] {
        assert_eq!(findings(&object(sound)), [""; 0], "{sound}");
        assert_eq!(
            findings(&object(&sound.replacen(dangling.0, dangling.1, 1))),
            [format!("error dangling-operand kernels[0].code[0].{field}")]
        );
    }
    let mut old = with_functions("67 00 0000 6300 00 00");
    old.kernels[0].relocations.functions.push(Relocation::new(0x63, 0));
    assert_eq!(findings(&old), [""; 0]);
}

#[test]
fn labels_are_defined_once() {
    assert_eq!(findings(&object("32 00 0000 0100  31 0100  33 00 0000 0300")), [""; 0]);
    assert_eq!(
        findings(&object("30 0000  32 00 0000 0100  6c 00 0000 0100  31 0000")),
        [
            "error duplicate-label kernels[0].code[3].label",
            "error undefined-label kernels[0].code[1].label"
        ]
    );
}

#[test]
fn findings_are_bounded_and_noise_has_none() {
    let many = object(&"31 0900".repeat(1000)).check();
    assert_eq!(many.len(), 101);
    assert_eq!(many[100].message, "and 900 more like these");
    assert_eq!(
        findings(&object("31 0900 ff")),
        ["warning undecodable-code kernels[0].code[1].opcode"]
    );
}

#[test]
fn no_barrier_holds_through_calls() {
    let marked = |mut object: Object| {
        assert_eq!(findings(&object), [""; 0]);
        object.kernels[0].body.set_attribute("NoBarrier", AttributeValue::Flag).unwrap();
        findings(&object)
    };
    let error = ["error forbidden-barrier kernels[0].code[1]"];
    assert_eq!(marked(object(&format!("{RET} {BARRIER}"))), error);
    assert_eq!(marked(object(&format!("{RET} 7c 01"))), error);
    for (callee, expected) in [("b", &error[..]), ("a", &[])] {
        let mut object = with_functions(RET);
        object.functions[3].body.as_mut().unwrap().code = bytes(BARRIER).into();
        call_by_name(&mut object.kernels[0].body, callee);
        assert_eq!(marked(object), expected);
    }
}

#[test]
fn extraction_follows_names_and_addresses() {
    assert_eq!(extracted(&with_functions(RET)), "");
    for (callee, expected) in [("b", "bd"), ("c", "c"), ("elsewhere", "")] {
        let mut object = with_functions(RET);
        call_by_name(&mut object.kernels[0].body, callee);
        assert_eq!(extracted(&object), expected);
    }
    let mut object =
        with_functions("50 0800 00 20000000 0000 0002  4f 00 0000 00 20000000 0000 2101 00 00");
    assert_eq!(object.kernels[0].body.strings.push("c").unwrap(), 8);
    assert_eq!(extracted(&object), "c");
}

#[test]
fn a_function_that_is_called_by_name_calls_itself_by_name() {
    let mut object = with_functions(RET);
    let body = object.functions[2].body.as_mut().unwrap();
    // The index of its own name is also the position of another function.
    assert!(body.name < 2);
    body.code = bytes(&format!("67 00 0000 {:02x}00 00 00  68 00 0000", body.name)).into();
    call_by_name(&mut object.kernels[0].body, "c");
    assert_eq!(extracted(&object), "c");
}

#[test]
fn extraction_follows_and_remaps_relocations() {
    let to = Relocation::new;
    let mut object = with_functions("67 00 0000 0100 00 00");
    object.kernels[0].relocations.functions = vec![to(0, 0), to(1, 3)];
    let one = object.extract_kernel("k").unwrap();
    assert_eq!(extracted(&object), "bd");
    assert_eq!(one.kernels[0].relocations.functions, [to(1, 1)]);
    assert_eq!(findings(&one), [""; 0]);
}

#[test]
fn extraction_keeps_every_function_when_in_doubt() {
    let (by_position, by_address) =
        ("67 00 0000 0200 00 00", "4f 00 0000 00 20000000 0000 2101 00 00");
    for code in ["", "ff", by_position, by_address] {
        assert_eq!(extracted(&with_functions(code)), "abcd", "{code}");
    }
}

#[test]
fn conversion_gives_what_the_corpus_script_wrote_for_each_version() {
    let versions = ["3.2", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8", "4.0", "4.1"];
    for (family, versions) in [("version", &versions[..]), ("linked", &["3.2", "3.4", "4.1"])] {
        let file = |version: &str| valid(&format!("{family}_{}", version.replace('.', "_")));
        for (from, to) in versions.iter().flat_map(|from| versions.iter().map(move |to| (from, to)))
        {
            let mut object = file(from);
            object.convert(to.parse().unwrap()).unwrap();
            assert!(object == file(to), "{family} {from} -> {to}");
        }
    }
}

#[test]
fn a_failed_conversion_names_the_field_and_changes_nothing() {
    for (object, to, kind, path) in [
        (
            object(&format!("{RET} 7b 00 00000100")),
            "3.3",
            ErrorKind::DoesNotFit,
            "kernels[0].code[1].subject",
        ),
        (valid("long_name"), "3.6", ErrorKind::DoesNotFit, "kernels[0].name"),
        (object("ff"), "4.0", ErrorKind::Malformed, "kernels[0].code[0].opcode"),
        (object(RET), "4.8", ErrorKind::Unsupported, ""),
        (object(RET), "3.1", ErrorKind::Unsupported, ""),
    ] {
        let mut converted = object.clone();
        let error = converted.convert(to.parse().unwrap()).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, path));
        assert_eq!(converted, object);
    }
}

#[test]
fn undecodable_and_stripped_code_convert_as_they_are() {
    for (object, to) in [(object("ff"), "3.8"), (valid("stripped"), "4.1")] {
        let mut converted = object.clone();
        converted.convert(to.parse().unwrap()).unwrap();
        let mut converted = Object::parse(converted.to_bytes().unwrap()).unwrap();
        assert_eq!(converted.kernels[0].body.code, object.kernels[0].body.code);
        converted.convert(object.version).unwrap();
        assert_eq!(converted, object);
    }
}

fn converted(bytes: &[u8], version: Version) -> Vec<u8> {
    let mut object = Object::parse(bytes).unwrap();
    object.convert(version).unwrap();
    object.to_bytes().unwrap()
}

#[test]
#[ignore = "needs the real corpus"]
fn real_objects_come_back_from_the_latest_version() {
    for (id, bytes) in real_objects() {
        let latest = converted(&bytes, Version::LATEST);
        assert_eq!(latest[4..6], [4, 1]);
        assert!(converted(&latest, Version::new(bytes[4], bytes[5])) == bytes, "{id}");
    }
}

#[test]
#[ignore = "needs the real corpus and GenX_IR"]
fn genx_ir_reads_the_same_code_in_each_version() {
    let lines = |bytes: &[u8]| -> Vec<String> {
        let texts = genx_ir(bytes).into_values().collect::<String>();
        texts.lines().filter(|line| !line.starts_with(".version")).map(str::to_owned).collect()
    };
    let readable = real_objects().filter(|(id, _)| !GENX_IR_CANNOT_READ.contains(&id.as_str()));
    let (oldest, mut others): (Vec<_>, Vec<_>) = readable.partition(|(_, bytes)| bytes[5] == 2);
    assert!(!oldest.is_empty());
    others.sort_by_key(|(_, bytes)| bytes.len());
    for (id, bytes) in oldest.iter().chain(others.iter().step_by(10)) {
        let expected = lines(bytes);
        for version in [Version::new(3, 4), Version::new(3, 6), Version::LATEST] {
            if version > Version::new(bytes[4], bytes[5]) {
                assert!(lines(&converted(bytes, version)) == expected, "{id} as {version}");
            }
        }
    }
}

#[test]
fn the_graph_has_an_edge_for_each_way_out_of_a_block() {
    let blocks = [
        "30 0000  33 00 0000 0200",                      // main: call sub
        "31 0100  6c 00 0100 0100",                      // again: (p) goto again
        "69 00 03 00 20000000 0000 2101 0100 0300 0100", // switchjmp again, far, again
        "34 00 0100",                                    // (p) ret
        "32 00 0000 0100",                               // jmp again
        "30 0200  34 00 0000",                           // sub: ret
    ];
    let mut object = object(&blocks.concat());
    object.rename_kernel("k", r#"a"&lt;"#).unwrap();
    let dot =
        text::graph(&object.kernels[0].body, &Relocations::default(), object.version).unwrap();
    assert!(dot.starts_with(r#"digraph "a\"&amp;lt;" {"#), "{dot}");
    assert_eq!(
        dot.lines().filter(|line| line.contains(" -> ")).map(str::trim).collect::<Vec<_>>(),
        [
            "b0 -> b5 [label=call, style=dashed];",
            "b0 -> b1;",
            "b1 -> b1 [label=goto];",
            "b1 -> b2;",
            "b2 -> b1 [label=switchjmp];",
            "b2 -> missing3 [label=switchjmp];",
            "b3 -> return0 [label=ret];",
            "b3 -> b4;",
            "b4 -> b1 [label=jmp];",
            "b5 -> return5 [label=ret];",
        ]
    );
    assert!(
        text::graph(
            &valid("undecodable_code").kernels[0].body,
            &Relocations::default(),
            object.version
        )
        .is_err()
    );
}

#[test]
fn a_callee_with_a_slash_is_no_build_path() {
    let mut object = object("");
    object.functions.push(Function::new("operator/=", None));
    call_by_name(&mut object.kernels[0].body, "operator/=");
    assert_eq!(findings(&object), [""; 0]);

    let path = object.kernels[0].body.strings.push("src/k.cpp").unwrap();
    assert_eq!(object.strip_paths(), 1);
    let strings = &object.kernels[0].body.strings;
    assert_eq!(
        [path - 1, path].map(|index| strings.get(index).unwrap()),
        [&b"operator/="[..], b"k.cpp"]
    );
}

#[test]
#[cfg(feature = "cli")]
fn a_callee_that_several_functions_could_be_is_not_compiled() {
    let mut object = object("");
    call_by_name(&mut object.kernels[0].body, "f");
    let mut body = Body::new("f").unwrap();
    body.code = bytes("68 00 0000").into();
    object.functions.push(Function::new("f", Some(body)));
    let copy = |object: &Object| {
        isakit::visa::compile::CleanCopy::new(
            object,
            &object.kernels[0],
            isakit::visa::Platform::SKL.into(),
        )
    };
    assert_eq!(Object::parse(copy(&object).unwrap().bytes).unwrap().functions.len(), 1);
    object.functions.extend_from_within(..);
    assert!(copy(&object).unwrap_err().message().contains("several functions"));
}

#[test]
fn a_call_through_a_relocation_is_not_listed_as_a_call_of_some_string() {
    let mut object = object("67 00 0000 0100 00 00");
    object.kernels[0].relocations.functions.push(Relocation::new(1, 0));
    let (kernel, expected) = (&object.kernels[0], "fcall (M1, 1) 1 0 0");
    let mut listed = text::list(&kernel.body, &kernel.relocations, object.version);
    assert_eq!(listed.next().unwrap().unwrap().text, expected);
    assert!(
        text::graph(&kernel.body, &kernel.relocations, object.version).unwrap().contains(expected)
    );
}
