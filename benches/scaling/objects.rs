//! vISA objects: bare, in C sources and in binaries.

use std::fs;
use std::path::Path;

use isakit::file::Word;
use isakit::visa::text::disassemble;
use isakit::visa::{AttributeValue, Body, KernelBuilder, Object, Platform, Type, Version};

use crate::{Shape, common};

pub fn shapes() -> Vec<Shape> {
    vec![
        Shape::new("object", object, ON_OBJECTS),
        Shape::new("kernel", kernel, ON_OBJECTS),
        Shape::new("kernels", kernels, ON_OBJECTS),
        Shape::new("strings", strings, ON_OBJECTS),
        Shape::new("unrelated", unrelated, &["diff a b", "diff a b --json"]),
        Shape::new("files", files, &["merge a k* -o -", "scan ."]),
        Shape::new("magic", magic, ON_NO_OBJECT),
        Shape::new("line", line, ON_HOSTS),
        Shape::new("driver", driver, ON_HOSTS),
        Shape::new("library", library, ON_HOSTS),
        Shape::new("arrays", arrays, ON_HOSTS),
    ]
}

/// `a` has a kernel `k`; `b` is like it, but shares no kernel name with it.
const ON_OBJECTS: &[&str] = &[
    "info a",
    "info a --layout",
    "check a --loader cm",
    "rewrite a -o -",
    "rewrite a --to-version 4.1 -o -",
    "dump a",
    "build a.json -o -",
    "gen extract a --kernel k -o -",
    "gen replace a --kernel k --with gen --force -o -",
    "attr set a --kernel k SLMSize=4 -o -",
    "input set a --kernel k 0 --offset 64 --force -o -",
    "kernel rename a --kernel k --to renamed -o -",
    "kernel extract a --kernel k -o -",
    "merge half other-half -o -",
    "strip a --paths --instructions -o -",
    "scan a",
    "embed a --name A -o -",
    "diff a b",
    "textconv a",
    "explain a",
    "dis a",
    "asm a.visaasm -o -",
];

/// `a` and `b` are hosts, and `object` fits in the place of their first.
const ON_HOSTS: &[&str] = &[
    "info a",
    "check a",
    "scan a",
    "extract a --object 0 -o -",
    "embed object --into a --object 0 -o -",
    "attr set a --object 0 --kernel k SLMSize=4 -o -",
    "diff a b",
    "textconv a",
];

const ON_NO_OBJECT: &[&str] =
    &["!info a", "check a", "scan a", "!info b", "check b", "scan b", "check c", "scan c"];

/// The corpus's largest object, and ten times its kernels.
fn object(folder: &Path, tenths: usize) {
    let largest = Object::parse(common::largest_object()).unwrap();
    let mut object = Object::new(largest.version);
    for copy in 0..tenths {
        for mut kernel in largest.kernels.clone() {
            kernel.rename(format!("{}_{copy}", kernel.name)).unwrap();
            object.kernels.push(kernel);
        }
    }
    object.kernels[0].rename("k").unwrap();
    write_objects(folder, &object);
}

/// The corpus's largest library, and ten times it, behind an object to edit.
fn driver(folder: &Path, tenths: usize) {
    let library = fs::read(common::driver_path()).unwrap();
    write_hosts(folder, small_object(1), |bytes| {
        [&[0; 16], bytes, &library.repeat(tenths)].concat()
    });
}

/// The corpus's largest kernel, and ten times it.
fn kernel(folder: &Path, tenths: usize) {
    let mut object = common::largest_kernel_times(&corpus(), tenths as u32);
    object.kernels[0].rename("k").unwrap();
    write_objects(folder, &object);
}

fn kernels(folder: &Path, tenths: usize) {
    write_objects(folder, &small_object(65_535 * tenths / 10));
}

fn strings(folder: &Path, tenths: usize) {
    let mut object = small_object(1);
    for _ in 0..100_000 * tenths {
        object.kernels[0].body.strings.push("").unwrap();
    }
    write_objects(folder, &object);
}

/// The largest kernel, and under its name the largest one of another size class.
fn unrelated(folder: &Path, tenths: usize) {
    let mut objects = corpus();
    let size = |body: &Body| body.code.len();
    let largest = size(&common::largest_kernel_times(&objects, 1).kernels[0].body);
    for name in ["a", "b"] {
        let mut object = common::largest_kernel_times(&objects, tenths as u32);
        object.kernels[0].rename("k").unwrap();
        fs::write(folder.join(name), object.to_bytes().unwrap()).unwrap();
        for object in &mut objects {
            object.kernels.retain(|kernel| size(&kernel.body) < largest * 2 / 3);
        }
    }
}

/// One kernel to a file.
fn files(folder: &Path, tenths: usize) {
    let mut object = small_object(1);
    fs::write(folder.join("a"), object.to_bytes().unwrap()).unwrap();
    for index in 1..2000 * tenths {
        let name = format!("k{index}");
        object.kernels[0].rename(name.as_str()).unwrap();
        fs::write(folder.join(name), object.to_bytes().unwrap()).unwrap();
    }
}

/// Nothing but the magic: as a bare object, as text, and with a version that makes each a candidate.
fn magic(folder: &Path, tenths: usize) {
    let flood = |unit: &[u8]| unit.repeat(1_500_000 * tenths / unit.len());
    fs::write(folder.join("a"), flood(b"CISA")).unwrap();
    fs::write(folder.join("b"), [b" ", &flood(b"CISA")[..]].concat()).unwrap();
    fs::write(folder.join("c"), [b"\0", &flood(b"CISA\x03\x06\xff\xff")[..]].concat()).unwrap();
}

/// One array on one line.
fn line(folder: &Path, tenths: usize) {
    let mut object = common::largest_kernel_times(&corpus(), tenths as u32);
    object.kernels[0].rename("k").unwrap();
    write_hosts(folder, object, |bytes| {
        let values: String = bytes.iter().map(|byte| format!("{byte},")).collect();
        format!("const unsigned char A[] = {{{values}}};").into_bytes()
    });
}

fn library(folder: &Path, tenths: usize) {
    write_hosts(folder, small_object(1), |bytes| [&[0; 16], bytes].concat().repeat(2000 * tenths));
}

fn arrays(folder: &Path, tenths: usize) {
    write_hosts(folder, small_object(1), |bytes| {
        let array = |index| crate::common::c_source(&format!("A{index}"), Word::U8, bytes);
        (0..2000 * tenths).map(array).collect::<String>().into_bytes()
    });
}

fn corpus() -> Vec<Object> {
    common::real_objects().into_iter().map(|bytes| Object::parse(bytes).unwrap()).collect()
}

/// The last kernel is `k`, so that finding it by name takes longest.
pub fn small_object(kernels: usize) -> Object {
    let build = |index| {
        KernelBuilder::new(if index == 0 { "k".to_owned() } else { format!("k{index}") })
            .input("value", Type::UD, 1)
            .attribute("SLMSize", AttributeValue::U8(0))
            .code(&[0x34, 0, 0, 0])
            .gen_binary(Platform::TGLLP, vec![0; 16])
            .build()
            .unwrap()
    };
    let mut object = Object::new(Version::new(3, 6));
    object.kernels.extend((0..kernels).rev().map(build));
    object
}

fn write_objects(folder: &Path, object: &Object) {
    let write = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes).unwrap();
    write("a", &object.to_bytes().unwrap());
    write("a.json", object.to_json().as_bytes());
    write("a.visaasm", disassemble(object).text.as_bytes());
    write("gen", &[0; 64]);

    let mut renamed = object.clone();
    for kernel in &mut renamed.kernels {
        kernel.rename(format!("{}_b", kernel.name)).unwrap();
    }
    write("b", &renamed.to_bytes().unwrap());
    for (name, mut half) in [("half", object.clone()), ("other-half", renamed)] {
        half.kernels.truncate((object.kernels.len() / 2).max(1));
        write(name, &half.to_bytes().unwrap());
    }
}

fn write_hosts(folder: &Path, mut object: Object, wrap: impl Fn(&[u8]) -> Vec<u8>) {
    fs::write(folder.join("a"), wrap(&object.to_bytes().unwrap())).unwrap();
    // The gate lets an attribute change, and not an input, without a new GEN binary.
    object.kernels[0].body.set_attribute("SLMSize", AttributeValue::U8(4)).unwrap();
    fs::write(folder.join("object"), object.to_bytes().unwrap()).unwrap();
    object.kernels[0].inputs[0].offset += 32;
    fs::write(folder.join("b"), wrap(&object.to_bytes().unwrap())).unwrap();
}
