//! Driver tooling, as it was written against release 1.1.0. Never edit this file.
#![allow(deprecated, clippy::all)]

use std::path::PathBuf;

use isakit::ErrorKind;
use isakit::file::{Document, Draft, File, FileKind, Format, NewSource, OpenOptions, Word};
use isakit::pack::{Names, Pack, Table};
use isakit::visa::run::{Argument, Failure, FaultKind, Grid, Launch, PixelFormat, Program, Surface};
use isakit::visa::{AttributeValue, Loader, Object};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn stored(name: &str) -> PathBuf {
    format!("{}/tests/released/1.1.0/files/{name}", env!("CARGO_MANIFEST_DIR")).into()
}

fn brighten() -> Object {
    File::open(stored("brighten.isa")).unwrap().only().unwrap().parse().unwrap()
}

#[test]
fn open_any_file() -> Outcome {
    let bytes = std::fs::read(stored("igvpkrn_demo.c"))?;
    let file = File::parse(bytes.clone())?;
    assert_eq!(file.kind(), FileKind::Source);
    assert_eq!(file.to_bytes()?, bytes);
    let entry = file.find("IGVPKRN_DEMO")?;
    assert_eq!((entry.format(), entry.size(), entry.index()), (Format::KernelPack, 220, Some(0)));
    assert!(matches!(entry.document()?, Document::KernelPack(_)));
    assert_eq!(*entry.bytes()?, *std::fs::read(stored("vp.bin"))?);
    assert_eq!(file.find("OTHER").unwrap_err().kind(), ErrorKind::NotFound);

    let raw = OpenOptions::new().format(Format::Raw).open(stored("data.raw"))?;
    assert_eq!(*raw.only()?.parse::<isakit::raw::Raw>()?.bytes, [1, 2, 3, 4, 5]);
    Ok(())
}

#[test]
fn read_packs_and_tables() -> Outcome {
    let mut pack = Pack::parse(std::fs::read(stored("vp.bin"))?)?;
    pack.set_names(Names::parse(std::fs::read(stored("vpkrnheader.h"))?)?)?;
    assert_eq!((pack.members().len(), pack.member("Csc")?.len()), (6, 48));
    assert_eq!(Pack::from_json(pack.to_json())?.to_bytes()?, pack.to_bytes()?);
    assert_eq!(Table::parse(std::fs::read(stored("table.bin"))?)?.kernels().len(), 3);
    Ok(())
}

#[test]
fn replace_a_member_and_review_it() -> Outcome {
    let file = File::open(stored("igvpkrn_demo.c"))?;
    let entry = file.only()?;
    let mut members = entry.members()?;
    members.replace("Csc", members.get("EOT")?)?;
    let edited = file.update(entry, members, None)?;
    assert_eq!(edited.changes()?[0].kind, "member-changed");

    let patched = File::parse(edited.bytes)?;
    assert_eq!(patched.only()?.size(), 220 - 48 + 16);
    assert_eq!(file.diff(&patched)?[0].changes[0].kind, "member-changed");
    Ok(())
}

#[test]
fn write_a_source_patch_it_and_save_it() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("kernels.c");
    let source = NewSource::new("BRIGHTEN").word(Word::U32).source(&brighten().to_bytes()?)?;
    isakit::fs::write(&path, source.text().as_bytes())?;
    let slm_size = |object: &Object| object.kernels[0].body.attribute("SLMSize");

    let lock = isakit::fs::Lock::acquire(&path)?;
    let file = File::open(&path)?;
    let mut object: Object = file.only()?.parse()?;
    object.kernels[0].body.set_attribute("SLMSize", AttributeValue::U8(4))?;
    file.update(file.only()?, object, None)?.save_in_place()?;
    drop(lock);

    let mut draft = Draft::open(&path, &OpenOptions::new())?;
    let mut object: Object = draft.file().only()?.parse()?;
    assert_eq!(slm_size(&object), Some(AttributeValue::U8(4)));
    object.kernels[0].body.set_attribute("SLMSize", AttributeValue::U8(8))?;
    draft.apply(draft.file().update(draft.file().only()?, object, None)?)?;
    draft.save()?;
    assert_eq!(slm_size(&File::open(&path)?.only()?.parse()?), Some(AttributeValue::U8(8)));
    Ok(())
}

#[test]
fn check_for_a_product() -> Outcome {
    let findings = brighten().check_loader_on(Loader::Cm, "mtl".parse()?);
    assert!(findings.iter().any(|finding| finding.code == "no-cm-runtime"));
    Ok(())
}

#[test]
fn run_a_kernel() -> Outcome {
    let program = Program::new(&brighten(), 0)?;
    assert!(program.obstacles().is_empty());
    let picture = |value| Surface::picture(PixelFormat::Gray, 16, 2, vec![value; 32]);
    let mut launch = Launch::new(Grid::threads(2, 1));
    launch.set(0, Argument::Surface(picture(250)?));
    launch.set(1, Argument::Surface(picture(0)?));
    launch.set(2, Argument::Bytes(program.parameters()[2].parse("9")?));
    program.run(&mut launch)?;
    assert_eq!(launch.surface(1).unwrap().bytes(), [255; 32]);

    launch.budget = 2;
    let Err(Failure::Fault(fault)) = program.run(&mut launch) else { panic!("no fault") };
    assert_eq!((fault.kind, fault.location.line), (FaultKind::Budget, Some(3)));
    Ok(())
}
