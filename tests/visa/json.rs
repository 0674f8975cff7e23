//! `Object::to_json` and `Object::from_json`.

#![cfg(feature = "file")]

use std::collections::BTreeSet;

use isakit::ErrorKind;
use isakit::visa::{AttributeValue, KernelBuilder, Object, Symbol, Type, Version};
use serde_json::{Value, json};

use crate::common;

/// An object with every kind of record.
const EVERYTHING: &str = r#"{"format": "visa", "format_version": 1, "version": "3.6",
"kernels": [{"name": "k", "strings": ["", "k", "k", "v", "v"],
  "relocations": {"variables": [{"symbolic": 1, "resolved": 0}]},
  "variables": [{"name": "v", "type": "F", "attributes": [{"name": "Output"}]}],
  "addresses": [{"name": "a"}], "predicates": [{"name": "p"}], "labels": [{"name": "l"}],
  "samplers": [{"name": "s"}], "surfaces": [{"name": "t"}], "vmes": [{"name": "m"}],
  "inputs": [{"id": 32, "offset": 32, "size": 4}],
  "attributes": [{"name": "SLMSize", "value": 4},
    {"name": "AsmName", "value": "a//b,]"}, {"name": "x", "type": "bytes", "value": "000102"}],
  "code": "34000000",
  "gen": [{"platform": "tgllp", "bytes": "0102", "layout": {"rank": 1}},
    {"platform": 200, "bytes": "03", "layout": {"rank": 0}}]}],
"variables": [{"name": "g", "type": "d", "attributes": [{"name_index": 7, "value": 1}]}],
"functions": [{"name": "f", "input_size": 2, "code": "00"}, {"name": "e", "no_body": true}]}"#;

fn everything() -> Object {
    Object::from_json(EVERYTHING).unwrap()
}

fn dump(object: &Object) -> Value {
    serde_json::from_str(&object.to_json()).unwrap()
}

fn rebuilt(object: &Object) -> Vec<u8> {
    Object::from_json(object.to_json()).unwrap().to_bytes().unwrap()
}

#[test]
fn bundled_objects_come_back_exactly() {
    for (path, bytes) in common::corpora_objects("") {
        assert!(rebuilt(&Object::parse(&bytes).unwrap()) == bytes, "{}", path.display());
    }
}

#[test]
#[ignore = "needs the real corpus"]
fn real_objects_come_back_exactly() {
    for (id, bytes) in common::real_objects() {
        assert!(rebuilt(&Object::parse(&bytes).unwrap()) == bytes, "{id}");
    }
}

#[test]
fn every_mutant_that_parses_comes_back_exactly() {
    let mut unseen = BTreeSet::from([
        "name_index",
        "body_name",
        "body_name_index",
        "hex",
        "trailer",
        "rank",
        "gap",
        "stray_offset",
        "stripped",
        "stated",
        "input_offset",
        "slack",
    ]);
    let original = everything().to_bytes().unwrap();
    for (at, &byte) in original.iter().enumerate() {
        for changed in [0, 0xff, byte.wrapping_add(1), byte.wrapping_sub(1)] {
            let mut bytes = original.clone();
            bytes[at] = changed;
            let Ok(object) = Object::parse(&bytes) else { continue };
            assert_eq!(rebuilt(&object), bytes, "byte {at} = {changed}");
            let text = object.to_json();
            unseen.retain(|key| !text.contains(&format!("\"{key}\"")));
        }
    }
    assert!(unseen.is_empty(), "no mutant had {unseen:?}");
}

#[test]
fn the_documented_example_builds() {
    let documentation = include_str!("../../src/visa/json/mod.rs").replace("//!", "");
    let mut blocks = documentation.split("```");
    let example = blocks.find_map(|block| block.strip_prefix("json")).unwrap();
    let object = Object::from_json(example).unwrap();
    let kernel = KernelBuilder::new("fill")
        .input("value", Type::UD, 1)
        .attribute("SLMSize", AttributeValue::U8(4))
        .code(&[0x34, 0, 0, 0]);
    let mut expected = Object::new(Version::new(3, 6));
    expected.add_kernel(kernel.build().unwrap()).unwrap();
    assert_eq!(object, expected);
}

#[test]
fn small_records_take_one_line_and_show_names() {
    let text = everything().to_json();
    for line in [
        r#"{"kind": "general", "id": 32, "offset": 32, "size": 4}"#,
        r#"{"name": "SLMSize", "type": "u8", "value": 4},"#,
        r#"{"platform": "TGLLP", "bytes": "0102", "layout": {"rank": 1}},"#,
        r#"{"platform": 200, "bytes": "03", "layout": {"rank": 0}}"#,
    ] {
        assert!(text.lines().any(|found| found.trim() == line), "{line} is not in {text}");
    }
}

#[test]
fn an_edited_name_wins_over_its_index() {
    let mut object = everything();
    object.kernels[0].body.name = 2;
    object.kernels[0].body.variables[0].name = 4;
    let mut document = dump(&object);
    let kernel = &mut document["kernels"][0];
    assert_eq!([&kernel["name_index"], &kernel["variables"][0]["name_index"]], [2, 4]);
    kernel["name"] = json!("renamed");
    kernel["variables"][0]["name"] = json!("a");

    let kernel = &Object::from_json(document.to_string()).unwrap().kernels[0];
    assert_eq!(kernel.name, "renamed");
    assert_eq!(kernel.body.strings.get(kernel.body.name).unwrap(), b"renamed");
    assert_eq!(kernel.body.variables[0].name, kernel.body.addresses[0].name);
    assert_eq!(kernel.body.strings.len(), object.kernels[0].body.strings.len() + 1);
}

#[test]
fn a_long_string_is_written_once() {
    let (mut object, long) = (everything(), "x".repeat(513));
    let body = &mut object.kernels[0].body;
    body.addresses = vec![Symbol::new(body.strings.push(&long).unwrap(), 1); 100];
    assert_eq!(object.to_json().matches(&long).count(), 1);
    assert_eq!(rebuilt(&object), object.to_bytes().unwrap());
}

#[test]
fn names_cannot_steer_a_terminal() {
    let mut object = everything();
    object.kernels[0].rename("é\x1b\x7f\u{9b}\u{202e}\"\\").unwrap();
    assert!(object.to_json().contains(r#""é\u001b\u007f\u009b\u202e\"\\""#));
    assert_eq!(rebuilt(&object), object.to_bytes().unwrap());

    let error = Object::from_json(EVERYTHING.replace("\"code\"", r#""\u001b""#)).unwrap_err();
    assert_eq!(error.path(), r"kernels[0].\x1b");
    assert!(!error.to_string().contains('\x1b'));
}

#[test]
fn text_is_read_as_people_save_it() {
    let marked = format!("\u{feff}{EVERYTHING}");
    let commented = EVERYTHING.replace('\n', " // it's \"odd\n").replace("}]", "}, /* ] */ ]");
    for text in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        commented.replace('\n', "\r\n").into_bytes(),
    ] {
        assert_eq!(Object::from_json(text).unwrap(), everything());
    }
    assert_eq!(dump(&everything())["kernels"][0]["attributes"][1]["value"], "a//b,]");
}

#[test]
fn mistakes_have_a_path_and_a_line() {
    let long = format!("\"{}\"", "x".repeat(256));
    for (old, new, line, path, message) in [
        ("\"visa\"", "\"kpack\", \"toc\": 1", 1, "format", "`kpack`"),
        ("_version\": 1", "_version\": 2, \"new\": 1", 1, "format_version", "version 2"),
        ("3.6", "3.1", 1, "version", "3.1 is not supported"),
        ("\"k\", \"strings", &format!("{long}, \"strings"), 2, "kernels[0].name", "255"),
        ("\"v\"]", r#""\u0000"]"#, 2, "kernels[0].strings[4]", "NUL"),
        ("\"F\"", "\"float\"", 4, "kernels[0].variables[0].type", "unknown type `float`"),
        ("\"F\"", "16", 4, "kernels[0].variables[0].type", "4 bits"),
        ("put\"", "put\", \"value\": 0", 4, "kernels[0].variables[0].attributes[0].value", "flag"),
        ("{\"name\": \"p\"}", "{}", 5, "kernels[0].predicates[0]", "missing field `name`"),
        ("\"size\"", "\"sise\"", 7, "kernels[0].inputs[0].sise", "unknown field"),
        ("\"size\"", "\"id\"", 7, "kernels[0].inputs[0]", "duplicate field `id`"),
        ("\"size\": 4", "\"size\": 65536", 7, "kernels[0].inputs[0].size", "65536"),
        ("\"size\": 4", "\"size\" 4", 7, "kernels[0].inputs[0]", "not valid JSON: expected `:`"),
        ("\"value\": 4", "\"value\": 256", 8, "kernels[0].attributes[0].value", "u8"),
        ("\"a//b,]\"", &long, 9, "kernels[0].attributes[1].value", "255"),
        ("34000000", "340", 10, "kernels[0].code", "pairs"),
        ("\"code\"", "/* \"code\"", 10, "", "`*/`"),
        ("\"rank\": 0", "\"slack\": \"00\"", 12, "kernels[0].gen[1].layout", "no body"),
        ("\"d\"", "16", 13, "variables[0].type", "4 bits"),
        ("_index\": 7", "\": \"x\"", 13, "variables[0].attributes[0].name", "no strings"),
        ("true", "true, \"code\": \"00\"", 14, "functions[1].no_body", "only a body can have"),
    ] {
        let error = Object::from_json(EVERYTHING.replacen(old, new, 1)).unwrap_err();
        assert_eq!((error.line(), error.path()), (Some(line), path), "{error}");
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn width_depends_on_the_version() {
    let wide = EVERYTHING.replace("\"id\": 32", "\"id\": 65536");
    assert_eq!(Object::from_json(&wide).unwrap().kernels[0].inputs[0].id, 65536);
    let error = Object::from_json(wide.replace("3.6", "3.3")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DoesNotFit);
    assert_eq!((error.line(), error.path()), (Some(7), "kernels[0].inputs[0].id"));

    let wide = EVERYTHING.replace("\"name\": \"p\"", "\"name_index\": 65536");
    let error = Object::from_json(wide.replace("3.6", "3.3")).unwrap_err();
    assert_eq!(error.path(), "kernels[0].predicates[0].name_index");
}

#[test]
fn cut_or_deeply_nested_text_is_refused() {
    for length in 0..EVERYTHING.len() {
        assert!(Object::from_json(&EVERYTHING[..length]).is_err());
    }
    for opener in ["[", "{\"hex\":"] {
        let nested = EVERYTHING.replace("\"k\"", &opener.repeat(100_000));
        assert!(Object::from_json(nested).is_err());
    }
}
