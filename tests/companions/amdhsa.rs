//! AMDHSA metadata in each of its carriers, against what LLVM says of the same files.
#![cfg(feature = "file")]

mod limits;
mod review;
mod sgprs;
mod upstream;

use std::fs;
use std::path::Path;
use std::process::Command;

use isakit::ErrorKind;
use isakit::amdhsa::{Object, Place};
use isakit::file::{Entry, File};
use isakit::msgpack::{Data, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::common;
use crate::support::{holds_for_at_least, seeded};

const THREE: &str = "three-gfx90a-v5.hsaco";
const THREE_S: &str = "three-gfx90a-v5.s";
const ROCROLLER_S: &str = "rocroller-keys-gfx942.s";
const ROCROLLER_O: &str = "rocroller-keys-gfx942.o";
const LDS: &str = ".group_segment_fixed_size";

fn sample(name: &str) -> Vec<u8> {
    common::read(&common::repository_path("corpora/amdhsa").join(name))
}

fn open(name: &str) -> Object {
    Object::parse(sample(name)).unwrap()
}

fn reread(object: &Object) -> Object {
    Object::parse(object.to_bytes().unwrap()).unwrap()
}

fn codes(object: &Object) -> Vec<&'static str> {
    object.check().iter().map(|finding| finding.code).collect()
}

fn plain(value: &Value) -> Json {
    match &value.data {
        Data::Array(items) => items.iter().map(plain).collect(),
        Data::Map(pairs) => pairs.iter().map(|(k, v)| (k.as_str().unwrap(), plain(v))).collect(),
        Data::Bool(flag) => json!(flag),
        Data::Int(_) => json!(value.as_i64().unwrap()),
        _ => json!(value.as_str().unwrap()),
    }
}

/// The content of the metadata note. Its size and its type, 32, stand before the owner's name.
fn note_range(bytes: &[u8]) -> std::ops::Range<usize> {
    let mark = b"\x20\0\0\0AMDGPU\0\0";
    let at = bytes.windows(mark.len()).position(|window| window == mark).unwrap();
    let size = u32::from_le_bytes(bytes[at - 4..at].try_into().unwrap());
    let start = at + mark.len();
    start..start + size as usize
}

/// A code object, in the terms of `expected.json`.
fn facts(bytes: &[u8]) -> Json {
    let object = Object::parse(bytes).unwrap();
    let code = object.code_object().unwrap();
    let note = note_range(bytes);
    let kernels = object.kernels().zip(object.descriptors().unwrap()).map(|(kernel, found)| {
        json!({
            "name": str::from_utf8(kernel.name()).unwrap(),
            "arg_count": kernel.arguments().len(),
            "hidden_arg_count": kernel.arguments().filter(|argument| argument.is_hidden()).count(),
            "descriptor_file_offset": found.unwrap().offset(),
            "descriptor_kernarg_size": found.unwrap().kernarg_size(),
        })
    });
    assert_eq!((object.to_bytes().unwrap(), object.check()), (bytes.to_vec(), vec![]));
    json!({
        "file_size": bytes.len(),
        "file_sha256": common::sha256(bytes),
        "abi_version": code.version() - 2,
        "e_flags": format!("{:#x}", code.flags()),
        "note_desc_offset": note.start,
        "note_desc_size": note.len(),
        "note_desc_sha256": common::sha256(&object.metadata()[0].to_msgpack().unwrap()),
        "kernels": kernels.collect::<Json>(),
        "metadata": plain(&object.metadata()[0].root),
    })
}

#[test]
fn every_expected_value_is_found() {
    let expected: Json = serde_json::from_slice(&sample("expected.json")).unwrap();
    let samples = expected["samples"].as_object().unwrap();
    assert_eq!(samples.len(), 5);
    for (name, expected) in samples {
        let bytes = sample(name);
        let mut found = json!({"file_size": bytes.len(), "file_sha256": common::sha256(&bytes)});
        if let Some(twin) = expected["same_metadata_as"].as_str() {
            let object = open(name);
            assert_eq!(plain(&object.metadata()[0].root), samples[twin]["metadata"]);
            assert_eq!(object.diff(&open(twin)), []);
            assert_eq!((object.to_bytes().unwrap(), object.check()), (bytes, vec![]));
            found["same_metadata_as"] = twin.into();
        } else if name.ends_with(".hipfb") {
            // The host's member of the bundle is empty, and so is no entry.
            let mut members = vec![expected["bundle_entries"][0].clone()];
            for entry in File::parse(bytes).unwrap().entries() {
                members.push(json!({
                    "id": entry.selector(),
                    "offset": entry.offset(),
                    "size": entry.size(),
                    "code_object": facts(&entry.bytes().unwrap()),
                }));
            }
            found["bundle_entries"] = members.into();
        } else {
            found = facts(&bytes);
        }
        assert_eq!(found, *expected, "{name}");
    }
}

#[test]
fn rocroller_keys_are_typed() {
    let object = open(ROCROLLER_S);
    let kernel = object.kernels().next().unwrap();
    assert_eq!((kernel.workgroup_size(), kernel.kernel_dimensions()), (Some([64, 2, 1]), Some(2)));
    assert_eq!(plain(kernel.value().get(".command").unwrap()), json!({"is-null": true}));
    let out = kernel.arguments().next().unwrap();
    assert_eq!(out.data_type(), Some("Float"));
}

#[test]
fn each_fault_has_its_finding() {
    let text = String::from_utf8(sample(ROCROLLER_S)).unwrap();
    for (old, new, code) in [
        ("    .sgpr_count: 7\n", "", "missing-key"),
        ("    .agpr_count: 0\n", "", "missing-rocroller-key"),
        (".name: factor", ".name: true", "wrong-type"),
        ("global_buffer", "global_bufer", "unknown-value"),
        ("[64, 2, 1]", "[64, 4, 1]", "bad-value"),
        (".offset: 8", ".offset: 6", "argument-overlap"),
        (".offset: 16", ".offset: 18446744073709551615", "argument-out-of-bounds"),
        ("fixed_size 512", "fixed_size 0512 ; octal", "descriptor-mismatch"),
        (".symbol: broadcast.kd", ".symbol: other.kd", "unchecked-descriptor"),
    ] {
        assert_eq!(codes(&Object::parse(&text.replace(old, new)).unwrap()), [code], "{new}");
    }
    let mut bytes = sample(THREE);
    bytes[3456] += 1;
    assert_eq!(codes(&Object::parse(bytes).unwrap()), ["descriptor-mismatch"]);
}

#[test]
fn a_size_changes_in_the_note_and_the_descriptor_alone() {
    let (mut object, old) = (open(THREE), sample(THREE));
    assert!(object.set(Place::Kernel(1), LDS, 640u64.into()).unwrap());
    let new = object.to_bytes().unwrap();
    assert_eq!(new[3456..3460], 640u32.to_le_bytes());
    assert_eq!(old.iter().zip(&new).filter(|(old, new)| old != new).count(), 2);
}

#[test]
fn a_size_changes_in_the_directives_whatever_the_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let text = String::from_utf8(sample(ROCROLLER_S)).unwrap().replace('\n', end);
        assert!(Object::recognises(text.as_bytes()));
        let mut object = Object::parse(&text).unwrap();
        object.set(Place::Kernel(0), LDS, 1024u64.into()).unwrap();
        object.set(Place::Kernel(0), ".kernarg_segment_size", 32u64.into()).unwrap();
        let added = format!("  .amdhsa_kernarg_size 32{end}.end_amdhsa_kernel");
        let expected = text
            .replace(" 512", " 1024")
            .replace("segment_size: 24", "segment_size: 32")
            .replace(".end_amdhsa_kernel", &added);
        assert_eq!(String::from_utf8(object.to_bytes().unwrap()).unwrap(), expected);

        let error = Object::parse(&text.replace(".sgpr_count: 7", ".sgpr_count: a: b"));
        assert_eq!(error.unwrap_err().line(), Some(38));
    }
}

#[test]
fn a_directive_under_a_condition_is_not_set() {
    let text = String::from_utf8(sample(ROCROLLER_S)).unwrap();
    let end = ".end_amdhsa_kernel";
    let block = &text[text.find(".amdhsa_kernel").unwrap()..text.find(end).unwrap() + end.len()];
    let directive = ".amdhsa_group_segment_fixed_size 512";
    for part in [block, directive] {
        let branches = format!(".if FAST\n{part}\n.else\n{part}\n.endif");
        let mut object = Object::parse(text.replace(part, &branches).into_bytes()).unwrap();
        let error = object.set(Place::Kernel(0), LDS, 1024u64.into()).unwrap_err();
        assert!(error.message().contains("a condition or a macro"), "{error}");
    }
}

#[test]
fn an_escaped_quote_does_not_hide_the_descriptors() {
    let text = [br#".ascii "\"/*\\""#, &b"\n"[..], &sample(ROCROLLER_S)].concat();
    assert_eq!(Object::parse(text).unwrap().check(), []);
}

#[test]
fn kernels_and_arguments_are_found_by_name() {
    let mut object = open(THREE);
    assert_eq!(object.kernel_index("tile_sum"), Ok(1));
    assert_eq!(object.kernel("axpy").unwrap().argument_index("n"), Ok(3));
    assert_eq!(object.kernel("axpi").unwrap_err().kind(), ErrorKind::NotFound);
    object.set(Place::Kernel(2), ".name", "axpy".into()).unwrap();
    assert_eq!(object.kernel("axpy").unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn a_change_does_not_repeat_a_long_path() {
    let nested = |leaf| {
        let level = [b"\x81\xd9\x64", &[b'k'; 100][..]].concat();
        Object::parse([level.repeat(250), vec![0x91, leaf]].concat()).unwrap()
    };
    let message = nested(1).diff(&nested(2)).remove(0).message;
    assert!(message.len() < 300 && message.ends_with("k[0]: 1 -> 2"), "{message}");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut object = open(THREE);
    for (key, value) in [
        (LDS, Value::from(1u64 << 32)),
        (LDS, "many".into()),
        (".wavefront_size", 32u64.into()),
        (".symbol", "other.kd".into()),
    ] {
        object.set(Place::Kernel(0), key, value).unwrap_err();
    }
    assert_eq!(object.to_bytes().unwrap(), sample(THREE));
}

#[test]
fn a_linked_note_grows_only_into_room_that_it_left() {
    let (mut object, out) = (open(THREE), Place::Argument(1, 2));
    object.set(out, ".name", "a_much_longer_name".into()).unwrap();
    let error = object.to_bytes().unwrap_err();
    assert!(error.kind() == ErrorKind::DoesNotFit && error.message().contains("linked"), "{error}");

    object.set(out, ".name", "s".into()).unwrap();
    let mut shorter = reread(&object);
    assert_eq!(note_range(&shorter.to_bytes().unwrap()), 532..532 + 2476 - 6);
    assert_eq!(shorter.check(), []);
    shorter.set(out, ".name", "scratch".into()).unwrap();
    assert_eq!(shorter.to_bytes().unwrap(), sample(THREE));
}

#[test]
fn an_unlinked_note_grows() {
    let (mut object, name) = (open(ROCROLLER_O), "n".repeat(300));
    object.set(Place::Argument(0, 1), ".name", name.as_str().into()).unwrap();
    let new = reread(&object);
    assert_eq!((new.metadata(), new.check()), (object.metadata(), vec![]));
}

/// `file`, with `bytes` in the place of `entry`.
fn replaced(file: &File, entry: &Entry, bytes: &[u8]) -> File {
    File::parse(file.replace(entry, bytes, None).unwrap().bytes).unwrap()
}

/// A code object whose first kernel takes another amount of local memory.
fn with_other_lds(entry: &Entry) -> isakit::Result<Vec<u8>> {
    let mut object: Object = entry.parse()?;
    object.set(Place::Kernel(0), LDS, 64u64.into())?;
    object.to_bytes()
}

#[test]
fn a_compressed_bundle_is_read_and_edited() {
    let bundles = [sample("three-zstd.hipfb"), vec![0; 9], sample("fill-v4.hipfb")];
    let file = File::parse(bundles.concat()).unwrap();
    assert_eq!(*file.entries()[0].bytes().unwrap(), sample(THREE));

    let mut object = open(THREE);
    object.set(Place::Kernel(1), LDS, 640u64.into()).unwrap();
    let edited = object.to_bytes().unwrap();
    let new = replaced(&file, &file.entries()[0], &edited);
    assert_eq!(*new.entries()[0].bytes().unwrap(), edited);

    for file in [&file, &new] {
        let offsets = Vec::from_iter(file.entries().iter().map(Entry::offset));
        assert_eq!(offsets, [0, 1884 + 9 + 4096, 1884 + 9 + 8192]);
    }
    let foreign = &new.entries()[0];
    assert_eq!(file.replace(foreign, edited, None).unwrap_err().kind(), ErrorKind::NotFound);
}

/// `bundle` in one stored block of zlib, behind a header of `version`.
fn stored(bundle: &[u8], version: u8, declared: u64) -> Vec<u8> {
    let (a, b) = bundle.iter().fold((1, 0), |(a, b), &byte| {
        let a = (a + u32::from(byte)) % 65521;
        (a, (a + b) % 65521)
    });
    let length = bundle.len() as u16;
    let block = [length.to_le_bytes(), (!length).to_le_bytes()].concat();
    let stream = [&[0x78, 1, 1], &*block, bundle, &(b << 16 | a).to_be_bytes()].concat();
    let (total_width, width) = [(0, 4), (4, 4), (8, 8)][usize::from(version) - 1];
    let total = ((16 + total_width + width + stream.len()) as u64).to_le_bytes();
    let sizes = [&total[..total_width], &declared.to_le_bytes()[..width]].concat();
    [b"CCOB", &[version, 0, 0, 0][..], &sizes, &[0; 8], &stream].concat()
}

#[test]
fn every_compressed_header_is_read_and_its_size_enforced() {
    let bundle = sample("fill-v4.hipfb");
    let size = bundle.len() as u64;
    for version in 1..=3 {
        let file = File::parse(stored(&bundle, version, size).repeat(2)).unwrap();
        assert_eq!(*file.entries()[3].bytes().unwrap(), bundle[8192..]);
        let other = with_other_lds(&file.entries()[1]).unwrap();
        let new = replaced(&file, &file.entries()[1], &other);
        assert_eq!(*new.entries()[1].bytes().unwrap(), other);
        for (declared, cause) in [(size - 1, "more"), (size + 1, "fewer"), (1 << 31, "limit")] {
            let file = File::parse(stored(&bundle, version, declared)).unwrap();
            let error = file.entries().iter().find_map(Entry::error).unwrap();
            assert!(error.message().contains(cause), "{error}");
        }
    }
}

#[test]
fn errors_are_located() {
    let mut bytes = sample(THREE);
    bytes[516..520].copy_from_slice(&5000u32.to_le_bytes());
    let error = Object::parse(bytes).unwrap_err();
    assert_eq!(
        error.to_string(),
        "offset 0x200: notes[0]: the note is larger than the 2496 bytes left"
    );
    let error = Object::parse("\n\n.amdgpu_metadata\na: 1\nb: c: d\n.end_amdgpu_metadata\n");
    assert_eq!(error.unwrap_err().line(), Some(5));
}

/// One of the samples, with up to three bytes overwritten.
fn damaged(names: &'static [&str]) -> impl Strategy<Value = Vec<u8>> {
    let damage = prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4);
    (prop::sample::select(names), damage).prop_map(|(name, damage)| {
        let mut bytes = sample(name);
        damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        bytes
    })
}

#[test]
fn a_bundle_that_parses_takes_another_entry_and_its_own_back() {
    holds_for_at_least(96, damaged(&["fill-v4.hipfb", "three-zstd.hipfb"]), |bytes| {
        let Ok(file) = File::parse(&bytes) else { return false };
        let Some(entry) = file.entries().last() else { return false };
        let Ok(other) = with_other_lds(entry) else { return false };
        let Ok(edited) = file.replace(entry, &other, None) else { return false };
        let edited = File::parse(edited.bytes).unwrap();
        let new_entry = edited.entries().last().unwrap();
        assert_eq!(*new_entry.bytes().unwrap(), other);
        let restored = replaced(&edited, new_entry, &entry.bytes().unwrap());
        if !bytes.starts_with(b"CCOB") {
            assert_eq!(restored.to_bytes().unwrap(), bytes);
        }
        assert_eq!(restored.entries().last().unwrap().bytes(), entry.bytes());
        true
    });
}

#[test]
fn what_parses_comes_back() {
    holds_for_at_least(128, damaged(&[THREE, ROCROLLER_S, ROCROLLER_O]), |bytes| {
        let Ok(object) = Object::parse(&bytes) else { return false };
        assert_eq!(object.to_bytes().unwrap(), bytes);
        let built = Object::from_json(object.to_json()).unwrap();
        assert_eq!(built.to_bytes().unwrap(), bytes);
        assert_eq!(built.check(), object.check());
        assert_eq!(built.outline().to_string(), object.outline().to_string());
        assert_eq!(object.diff(&built), []);
        true
    });
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..seeded(1) })]

    #[test]
    fn a_size_that_is_set_reaches_the_descriptor(
        name in prop::sample::select(&[ROCROLLER_S, ROCROLLER_O][..]),
        size in (any::<u32>(), 0..32).prop_map(|(size, shift)| size >> shift),
    ) {
        let mut object = open(name);
        object.set(Place::Kernel(0), ".private_segment_fixed_size", u64::from(size).into())?;
        let new = reread(&object);
        prop_assert_eq!(new.descriptors()?[0].unwrap().private_segment_fixed_size(), Some(size));
        prop_assert_eq!(new.check(), []);
    }
}

fn run(folder: &Path, command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).current_dir(folder).output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.is_empty(), "{command}: {complaints}");
    String::from_utf8(output.stdout).unwrap()
}

/// The keys and scalars of a tree, in order.
fn words(value: &Json, out: &mut Vec<String>) {
    match value {
        Json::Array(items) => items.iter().for_each(|item| words(item, out)),
        Json::Object(map) => {
            let mut pairs: Vec<_> = map.iter().collect();
            pairs.sort_by_key(|&(key, _)| key);
            for (key, value) in pairs {
                out.push(key.clone());
                words(value, out);
            }
        }
        Json::String(text) => out.push(text.clone()),
        other => out.push(other.to_string()),
    }
}

/// Compares every key and value with what `llvm-readelf` prints, read without our YAML parser.
fn assert_llvm_agrees(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("object"), bytes).unwrap();
    let printed = run(folder.path(), "llvm-readelf-19 --notes object");
    let lines = printed
        .split("---\n")
        .skip(1)
        .flat_map(|text| text.lines().take_while(|line| *line != "..."));
    let theirs: Vec<_> = lines
        .flat_map(|line| line.trim_start_matches([' ', '-']).splitn(2, ':'))
        .map(|word| word.trim().trim_start_matches("!str ").trim_matches('\''))
        .filter(|word| !["", "[]"].contains(word))
        .collect();
    let mut ours = Vec::new();
    for metadata in Object::parse(bytes).unwrap().metadata() {
        words(&plain(&metadata.root), &mut ours);
    }
    assert!(!ours.is_empty());
    assert_eq!(ours, theirs);
}

#[test]
#[ignore = "needs llvm-19 and the corpus from scripts/download_corpus.py"]
fn librocrand_agrees_with_llvm() {
    let library = common::read(&common::corpus_folder().join("amdhsa/librocrand.so.1.1"));
    let (mut kernels, mut arguments) = (0, 0);
    for entry in File::parse(library).unwrap().entries() {
        let bytes = entry.bytes().unwrap();
        assert_llvm_agrees(&bytes);
        let object: Object = entry.parse().unwrap();
        assert!(object.to_bytes().unwrap() == *bytes);
        assert_eq!(object.check(), []);
        kernels += object.kernels().count();
        arguments += object.kernels().map(|kernel| kernel.arguments().len()).sum::<usize>();
    }
    assert_eq!((kernels, arguments), (560, 2604));
}

#[test]
#[ignore = "needs clang-19, lld-19 and llvm-19"]
fn llvm_builds_and_reads_what_was_edited() {
    let folder = tempfile::tempdir().unwrap();
    let (mut source, mut unlinked) = (open(THREE_S), open(ROCROLLER_O));
    source.set(Place::Kernel(0), LDS, 4096u64.into()).unwrap();
    unlinked.set(Place::Argument(0, 1), ".name", "a_much_longer_name".into()).unwrap();
    fs::write(folder.path().join("three.s"), source.to_bytes().unwrap()).unwrap();
    fs::write(folder.path().join("grown.o"), unlinked.to_bytes().unwrap()).unwrap();
    let other = String::from_utf8(sample(ROCROLLER_S)).unwrap().replace("broadcast", "other");
    fs::write(folder.path().join("other.s"), other).unwrap();
    run(
        folder.path(),
        "clang-19 -target amdgcn-amd-amdhsa -mcpu=gfx90a:xnack- -c three.s \
         && clang-19 -target amdgcn-amd-amdhsa -mcpu=gfx942 -c other.s \
         && ld.lld-19 -shared --build-id grown.o other.o -o both",
    );
    let built = |name| Object::parse(common::read(&folder.path().join(name))).unwrap();
    let three = built("three.o");
    assert_eq!(three.descriptors().unwrap()[0].unwrap().group_segment_fixed_size(), Some(4096));
    assert_eq!(three.check(), []);

    let mut both = built("both");
    assert_eq!((both.metadata().len(), both.check()), (2, vec![]));
    both.set(Place::Argument(0, 1), ".name", "f".into()).unwrap();
    assert_eq!(reread(&both).metadata(), both.metadata());
    assert_llvm_agrees(&both.to_bytes().unwrap());
}

#[test]
fn a_descriptor_that_overlaps_another_section_is_not_patched() {
    let mut bytes = common::read(&common::repository_path("corpora/amdhsa").join(THREE));
    let descriptor = Object::parse(&bytes).unwrap().descriptors().unwrap()[0].unwrap().offset();
    // By the ELF layout: where the section headers are, and the offset and size of the first.
    let first = u64::from_le_bytes(bytes[40..48].try_into().unwrap()) as usize;
    bytes[first + 4] = 1;
    bytes[first + 24..][..8].copy_from_slice(&(descriptor as u64).to_le_bytes());
    bytes[first + 32] = 8;
    let mut object = Object::parse(&bytes).unwrap();
    let error = object.set(Place::Kernel(0), LDS, 4444_u64.into()).unwrap_err();
    assert!(error.message().contains("overlaps"), "{error}");
    assert_eq!(object.to_bytes().unwrap(), bytes);
}

#[test]
fn a_tag_is_not_taken_for_a_comment() {
    for tag in ["!a/b:", "!a#b"] {
        let text = format!(".amdgpu_metadata\n{tag} # note\n  - .name: k\n.end_amdgpu_metadata\n");
        let mut object = Object::parse(text.as_bytes()).unwrap();
        object.metadata_mut()[0].root = 7_u64.into();
        let written = String::from_utf8(object.to_bytes().unwrap()).unwrap();
        assert_eq!(written, ".amdgpu_metadata\n# note\n7\n.end_amdgpu_metadata\n");
    }
}

#[test]
fn a_block_has_the_encoding_of_its_assembly() {
    let text = b".amdgpu_metadata\n\0a\0:\0 \x001\0\n.end_amdgpu_metadata\n";
    let error = Object::parse(text).unwrap_err();
    assert!(error.message().contains("UTF-16") && error.line() == Some(2), "{error}");
}
