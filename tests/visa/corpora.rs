//! Holds the library against every file in `corpora/`. The round trips are in `container.rs`.

use std::path::Path;

use crate::common::{self, corpora_objects, read};
use isakit::Finding;
use isakit::visa::{Object, Reader};

fn parse(path: &Path, bytes: &[u8]) -> Object {
    Object::parse(bytes).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

#[test]
fn valid_objects_have_no_errors_and_unsound_ones_do() {
    for (folder, expected) in [("samples", false), ("valid", false), ("unsound", true)] {
        for (path, bytes) in corpora_objects(folder) {
            let findings = parse(&path, &bytes).check();
            let has_errors = findings.iter().any(Finding::is_error);
            assert_eq!(has_errors, expected, "{}: {findings:?}", path.display());
        }
    }
}

#[test]
fn a_truncated_object_is_refused_unless_it_lost_only_trailing_bytes() {
    for (path, bytes) in corpora_objects("").into_iter().filter(|(_, bytes)| bytes.len() < 8192) {
        let needed = Reader::new(&bytes[..]).unwrap().header().object_size() as usize;
        for size in 0..bytes.len() {
            let is_right = match Object::parse(&bytes[..size]) {
                Ok(object) => size >= needed && object.to_bytes().unwrap() == bytes[..size],
                Err(error) => size < needed && error.offset().is_some_and(|at| at <= size),
            };
            assert!(is_right, "{} cut to {size} bytes", path.display());
        }
    }
}

/// A round trip alone would not notice two fields that are swapped in both directions.
#[test]
fn every_version_reads_as_the_same_kernels() {
    let read_version = |name: &str| {
        let path = common::repository_path(&format!("corpora/valid/version_{name}.isa"));
        parse(&path, &read(&path))
    };
    for version in ["3.2", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8", "4.0", "4.1", "4.8"] {
        let object = read_version(&version.replace('.', "_"));
        assert_eq!(object.version.to_string(), version);
        let kernel = object.kernel("fill").unwrap();
        let inputs: Vec<_> = (kernel.inputs.iter())
            .map(|input| (kernel.input_name(input).unwrap(), input.offset, input.size))
            .collect();
        assert_eq!(inputs, [(&b"count"[..], 32, 4), (b"image", 36, 4), (b"sampler", 40, 4)]);
        let seven = kernel.body.variable(32).unwrap();
        assert_eq!((seven.ty.0, seven.alignment.0, seven.elements), (1, 2, 8));
        assert_eq!(kernel.body.strings.get(kernel.body.addresses[0].name).unwrap(), b"address");
        assert_eq!(kernel.body.strings.get(kernel.body.predicates[0].name).unwrap(), b"flag");
        let code = &object.kernel("copy").unwrap().gen_binary(None).unwrap().bytes;
        assert_eq!(**code, *b"\x31\0\x03\x80\x04\0\0\0\x0c\x7f\x20\x70\0\0\0\0");
    }
}

#[test]
#[ignore = "needs GenX_IR"]
fn intels_reader_accepts_every_version() {
    for (path, bytes) in corpora_objects("valid") {
        if path.file_name().unwrap().to_string_lossy().starts_with("version_") {
            let text = &common::genx_ir(&bytes)["fill"];
            let add = "add (M1, 8) eight(0,0)<1> seven(0,0)<8;8,1> 0x1:d";
            assert!(text.contains(add), "{}:\n{text}", path.display());
        }
    }
}
