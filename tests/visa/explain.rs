//! Accounting for every byte: `explain` and `Object::footprint`.

use std::ops::ControlFlow;

use crate::common::{corpora_files, corpora_objects, read, real_objects, repository_path, rows};
use isakit::visa::{self, KernelBuilder, Object, Platform, Type, Version};

/// Each field as `path = value`, and each fault's path, once the fields are seen to tile `bytes`.
fn explained(bytes: &[u8]) -> (Vec<String>, Vec<String>) {
    let (mut lines, mut faults, mut seen) = (Vec::new(), Vec::new(), Vec::new());
    let verdict = visa::explain(bytes, |field| {
        assert_eq!(field.offset, seen.len(), "{}", field.path);
        seen.extend_from_slice(field.bytes);
        lines.push(format!("{} = {}", field.path, field.value));
        faults.extend(field.fault.map(|fault| fault.path().to_owned()));
        ControlFlow::Continue(())
    });
    assert!(seen == bytes);
    assert_eq!(verdict.is_ok(), faults.is_empty(), "{verdict:?}");
    (lines, faults)
}

fn small() -> Vec<u8> {
    let kernel = KernelBuilder::new("fill").input("colour", Type::F, 4).code(vec![7; 10]);
    let mut object = Object::new(Version::new(3, 6));
    object.kernels.push(kernel.gen_binary(Platform::SKL, vec![9; 16]).build().unwrap());
    object.trailer = vec![0; 3].into();
    object.to_bytes().unwrap()
}

#[test]
fn every_byte_of_a_sound_object_is_explained() {
    for (path, bytes) in ["samples", "valid", "unsound"].into_iter().flat_map(corpora_objects) {
        assert!(explained(&bytes).1.is_empty(), "{}", path.display());
    }
}

#[test]
#[cfg(feature = "cli")]
fn every_byte_of_a_sound_object_is_counted() {
    for (_, bytes) in ["samples", "valid", "unsound"].into_iter().flat_map(corpora_objects) {
        let parts = Object::parse(&bytes[..]).unwrap().footprint().unwrap();
        assert_eq!(parts.iter().map(|part| part.size).sum::<usize>(), bytes.len());
    }
}

#[test]
fn values_are_shown_by_name() {
    let (lines, _) = explained(&small());
    for expected in [
        "magic = \"CISA\"",
        "kernels.count = 1",
        "kernels[0].name.length = 4",
        "kernels[0].gen_binaries[0].platform = SKL",
        "kernels[0].strings[1] = \"fill\"",
        "kernels[0].variables[0].name = 2 \"colour\"",
        "kernels[0].variables[0].properties = f, aligned to",
        "kernels[0].inputs[0].kind = general",
        "kernels[0].inputs[0].id = 32 \"colour\"",
        "kernels[0].code = 10 bytes",
        "kernels[0].gen_binaries[0].bytes = 16 bytes",
        "trailer = 3 bytes",
    ] {
        assert!(lines.iter().any(|line| line.starts_with(expected)), "{expected}: {lines:#?}");
    }
}

#[test]
#[cfg(feature = "cli")]
fn the_footprint_follows_the_format() {
    use isakit::visa::footprint::{Owner, Section};

    let parts = Object::parse(small()).unwrap().footprint().unwrap();
    let parts: Vec<_> = parts.iter().map(|part| (part.owner, part.content, part.size)).collect();
    let kernel = Owner::Kernel(0);
    let expected = [
        (Owner::Object, Section::Header, 8 + (1 + 4) + 12 + 4 + (1 + 9) + 4),
        (kernel, Section::Strings, 4 + b"\0fill\0colour\0".len()),
        (kernel, Section::Tables, 4 + (4 + 15) + 9 + (4 + 9) + 8 + 2),
        (kernel, Section::Code, 10),
        (kernel, Section::Gen, 16),
        (Owner::Object, Section::Unreferenced, 3),
    ];
    assert_eq!(parts, expected);
}

#[test]
fn malformed_files_are_marked_at_the_field_at_fault() {
    for path in corpora_files("malformed") {
        if path.extension().is_some_and(|extension| extension == "isa") {
            let expected = String::from_utf8(read(&path.with_extension("error"))).unwrap();
            let (_, faults) = explained(&read(&path));
            let field = expected.trim().split_once(' ').unwrap().1;
            assert!(faults.iter().any(|fault| fault == field), "{}: {faults:?}", path.display());
        }
    }
}

#[test]
fn a_cut_body_is_read_up_to_the_cut() {
    let bytes = small();
    // The header, the strings, the name, the count of variables, and 6 bytes of the variable.
    let (lines, faults) = explained(&bytes[..43 + 17 + 4 + 4 + 6]);
    assert_eq!(faults, ["kernels[0].size", "kernels[0].variables[0].elements"]);
    assert_eq!(lines.last().unwrap(), "unread = 1 byte");
}

#[test]
fn any_cut_or_changed_byte_still_shows_every_byte() {
    let bytes = read(&repository_path("corpora/valid/linked_3_6.isa"));
    for index in 0..bytes.len() {
        explained(&bytes[..index]);
        for value in [0, 0xff] {
            let mut changed = bytes.clone();
            changed[index] = value;
            explained(&changed);
        }
    }
}

#[test]
fn a_visitor_that_breaks_off_hears_no_more() {
    let mut calls = 0;
    let verdict = visa::explain(small(), |_| {
        calls += 1;
        ControlFlow::Break(())
    });
    assert_eq!((verdict, calls), (Ok(()), 1));
}

#[test]
#[ignore = "needs the real corpus"]
fn every_real_object_is_explained() {
    let kernels = rows("kernels.tsv");
    for (id, bytes) in real_objects() {
        let (lines, _) = explained(&bytes);
        for (index, row) in kernels.iter().filter(|row| row["object"] == id).enumerate() {
            let count = format!("kernels[{index}].variables.count = {}", row["variables"]);
            assert!(lines.contains(&count), "{id}: {count}");
        }
    }
}

#[test]
#[cfg(feature = "cli")]
fn slack_that_a_stripped_body_does_not_write_is_not_counted() {
    let text =
        format!(".version 3.6\n.kernel k\n.layout stripped=<4, 0> slack=\"{}\"", "00".repeat(99));
    let object = visa::text::assemble(text).unwrap().object;
    let counted: usize = object.footprint().unwrap().iter().map(|part| part.size).sum();
    assert_eq!(counted, object.to_bytes().unwrap().len());
    assert!(object.check().iter().all(|finding| finding.code != "slack"));
}
