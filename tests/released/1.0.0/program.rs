//! Driver tooling, as it was written against release 1.0.0. Never edit this file.
#![allow(deprecated, clippy::all)]

use std::io::{Cursor, Read};

use isakit::host::{Host, Word, new_source, scan};
use isakit::visa::inst::{Instruction, Operand};
use isakit::visa::text::{assemble, disassemble};
use isakit::visa::{
    AttributeValue, Duplicates, Header, KernelBuilder, Loader, Object, Platform, Reader, Type,
    Version,
};
use isakit::{ErrorKind, amdhsa, callable, kpack, rocroller};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/released/1.0.0/files/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn read_and_write() -> Outcome {
    let bytes = stored("version_3_6.isa");
    let object = Object::parse(bytes.clone())?;
    assert_eq!(object.version, Version::new(3, 6));
    assert_eq!(object.kernels[0].name, "fill");
    assert_eq!(object.to_bytes()?, bytes);
    assert_eq!(Header::parse(&bytes)?.object_size(), bytes.len() as u64);
    assert_eq!(Reader::new(bytes)?.kernel(1)?.name, "copy");
    assert_eq!(Object::from_json(object.to_json())?, object);
    assert_eq!(assemble(disassemble(&object).text)?.object, object);
    Ok(())
}

#[test]
fn tell_errors_apart() {
    let error = Object::parse(b"CISA\x03\x01\0\0\0\0\0\0".to_vec()).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Unsupported, Some(4)));
    let error = Object::parse(b"CISA\x03\x06\x01".to_vec()).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Malformed, Some(6)));
    assert_eq!(Object::new(Version::new(3, 6)).kernel("k").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn patch_check_and_review() -> Outcome {
    let old = Object::parse(stored("version_3_6.isa"))?;
    let mut new = old.clone();
    let fill = new.kernel_mut("fill")?;
    fill.body.set_attribute("SLMSize", AttributeValue::U8(8))?;
    fill.replace_gen_binary(None, vec![0; 32])?;
    fill.body.insert_instruction(old.version, 1, &Instruction::new("loc", [Operand::Number(7)])?)?;

    let new = Object::parse(new.to_bytes()?)?;
    let fill = new.kernel("fill")?;
    assert_eq!(fill.body.attribute("SLMSize"), Some(AttributeValue::U8(8)));
    assert_eq!(fill.gen_binary(Some(Platform::SKL))?.bytes.len(), 32);
    assert_eq!(fill.body.instructions(new.version).nth(1).unwrap()?.mnemonic(), "loc");
    assert!(old.diff(&new).iter().any(|change| change.kind == "code-changed"));
    let findings = new.check_loader(Loader::Cm, Some(Platform::TGLLP));
    assert!(findings.iter().any(|finding| finding.code == "foreign-platform" && finding.is_error()));
    Ok(())
}

#[test]
fn build_merge_and_convert() -> Outcome {
    let mut extra = Object::new(Version::new(3, 6));
    extra.add_kernel(KernelBuilder::new("idle").input("count", Type::UD, 1).build()?)?;
    let mut object = Object::parse(stored("version_3_6.isa"))?;
    object.merge(extra, Duplicates::Refuse)?;
    object.convert(Version::new(4, 1))?;

    let idle = object.extract_kernel("idle")?;
    assert_eq!(idle.to_bytes()?[..8], *b"CISA\x04\x01\x01\x00");
    assert_eq!(idle.kernels[0].inputs[0].size, 4);
    Ok(())
}

#[test]
fn patch_a_source() -> Outcome {
    let host = Host::new(stored("kernels.c"));
    let embedded = &host.objects()[0];
    assert_eq!(embedded.bytes()[..], stored("version_3_6.isa"));
    let mut object = embedded.parse()?;
    object.rename_kernel("fill", "paint")?;
    let patched = Host::new(host.replace(embedded, &object.to_bytes()?, None)?.bytes);
    assert_eq!(patched.objects()[0].parse()?.kernels[0].name, "paint");

    let words = new_source("WORDS", Word::U32, embedded.bytes())?;
    assert_eq!(scan(Cursor::new(words))?[0].name, Some("WORDS".into()));
    Ok(())
}

#[test]
fn edit_a_kpack() -> Outcome {
    let mut archive = kpack::Archive::parse(stored("zstd.kpack"))?;
    archive.add("bin/tool#0", "gfx942", b"code".as_slice())?;
    let mut reader = kpack::Reader::new(Cursor::new(archive.to_bytes()?))?;
    let entry = reader.toc().entry_for_device("bin/tool#0", "gfx942:xnack-")?.clone();
    let mut payload = String::new();
    reader.stream(&entry)?.read_to_string(&mut payload)?;
    assert_eq!(payload, "code");
    Ok(())
}

#[test]
fn edit_amdhsa_metadata() -> Outcome {
    let mut object = amdhsa::Object::parse(stored("three-gfx90a-v5.hsaco"))?;
    assert_eq!(object.kernel("axpy")?.arguments().len(), 4);
    let kernel = amdhsa::Place::Kernel(object.kernel_index("tile_sum")?);
    object.set(kernel, ".group_segment_fixed_size", 512u64.into())?;
    let patched = amdhsa::Object::parse(object.to_bytes()?)?;
    assert_eq!(patched.kernel("tile_sum")?.group_segment_fixed_size(), Some(512));
    Ok(())
}

#[test]
fn edit_a_rocroller_table() -> Outcome {
    let mut table = rocroller::Table::parse(stored("four-targets.msgpack"))?;
    let id = "MaxVmcnt".parse()?;
    assert_eq!(table.architecture_mut("gfx942")?.set_capability(id, 63)?, Some(31));
    let table = rocroller::Table::parse(table.to_bytes()?)?;
    assert_eq!(table.architecture("gfx942")?.capability(id), Some(63));
    Ok(())
}

#[test]
fn patch_a_callable() -> Outcome {
    let mut callable = callable::Callable::parse(stored("three-children.bin"))?;
    assert_eq!(callable.content_hash()?, 0x6b51_7ee7_f0ce_9fbb);
    callable.patch(0x1_0000_0000)?;
    // The header, the child's offset, and the child's own header.
    assert_eq!(callable.child(0)?.resolved_addr, 0x1_0000_0000 + 9376 + 192 + 192);
    Ok(())
}
