//! Any format in nested containers: an object is found, can be selected and described, and an update
//! changes it and nothing else.

#![no_main]

use std::io::Read;

use isakit::file::{
    Convention, Document, Entry, File, FileKind, Format, Gate, NewSource, OpenOptions,
};
use isakit::{Blob, Error, amdhsa, kpack, rocroller, visa};
use isakit_fuzz::{Script, assert_plain, assert_plain_changes, containers, survives};

isakit_fuzz::mutator!(scripted);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut script, document) = Script::split(input);
    let (job, mut bytes) = (script.index(8), document.to_vec());
    for _ in 0..script.pick(&[0, 1, 1, 2, 3]) {
        bytes = wrap(&bytes, &mut script);
    }
    if script.index(4) == 0 {
        bytes = script.damaged(&bytes);
    }
    let options = match script.index(8) {
        0 => OpenOptions::new().all(true),
        1 => OpenOptions::new().format(script.pick(Format::ALL)),
        2 => OpenOptions::new().names(include_bytes!("../../../corpora/pack/vpkrnheader.h")),
        _ => OpenOptions::new(),
    };
    let Ok(file) = options.parse(&bytes).map_err(assert_plain) else { return };
    match (job, script.choose(file.entries())) {
        (0, _) | (_, None) => whole(&file, &bytes),
        (1, Some(entry)) => select(&file, entry, &mut script),
        (2, Some(entry)) => describe(entry),
        (3, Some(_)) => compare(&file, &options, &script.damaged(&bytes), &bytes),
        (_, Some(entry)) => update(&file, entry, &options, &bytes, &mut script),
    }
});

fn wrap(inner: &[u8], script: &mut Script) -> Vec<u8> {
    let members = &[inner, inner][..script.pick(&[1, 1, 2])];
    match script.index(8) {
        0 => containers::c_source(inner, script.byte()),
        1 => generated_source(inner, script).unwrap_or_default(),
        2 => containers::elf(inner, script.pick(&[".rodata", ".hip_fatbin"]), script.flag()),
        3 => containers::archive(members),
        4 => containers::bundle(members),
        5 => containers::compressed(&containers::bundle(members), script.pick(&[1, 2, 3]), true),
        6 => {
            let scheme = script.pick(&[kpack::Scheme::None, kpack::Scheme::Zstd]);
            let mut archive = kpack::Archive::new("group", "gfx9", scheme);
            archive.add("lib/a.so#0", "gfx942", inner).unwrap();
            archive.to_bytes().unwrap()
        }
        _ => members.iter().flat_map(|member| [&[0; 16], *member].concat()).collect(),
    }
}

fn generated_source(content: &[u8], script: &mut Script) -> isakit::Result<Vec<u8>> {
    let convention =
        script.pick(&[Convention::Plain, Convention::MediaDriver, Convention::MediaSdk]);
    let new = NewSource::new(&script.text(&["KERNEL", "IGVPKRN_G9"])).convention(convention);
    let new = if script.flag() { new.guard("WITH_KERNEL").include("kernel.h") } else { new };
    // In one text with its source, the header's declaration must follow an edit.
    Ok([new.header(content)?.text(), new.source(content)?.text()].concat().into())
}

fn whole(file: &File, bytes: &[u8]) {
    // A search reads only an archive's table of contents, so a damaged frame shows later.
    let is_damaged = |entry: &Entry| entry.error().is_none() && entry.document().is_err();
    match file.to_bytes() {
        Ok(written) => assert!(written == bytes),
        Err(error) => assert!(file.entries().iter().any(is_damaged), "{error}"),
    }
    survives(file.only().map_err(assert_plain));
    survives(file.write_outline(file.entries(), &mut Vec::new()));
    file.unlisted().iter().for_each(|entry| assert_plain(entry.selector()));
}

fn select(file: &File, entry: &Entry, script: &mut Script) {
    let offset = format!("@{}", entry.offset());
    let name = entry.name().map_or(&[][..], |name| name);
    match script.index(3) {
        0 => assert!(file.find(offset).ok().is_none_or(|found| found.offset() == entry.offset())),
        1 => survives(file.find(name).map_err(assert_plain)),
        _ => survives(file.find(script.text(&["0", "1", "KERNEL", "@0x40"])).map_err(assert_plain)),
    }
    let mut streamed = Vec::new();
    let is_read = entry.reader().read_to_end(&mut streamed).is_ok();
    assert_eq!(entry.bytes().ok(), is_read.then(|| streamed.into()));
}

fn describe(entry: &Entry) {
    assert_plain(entry.selector());
    entry.summary().iter().for_each(assert_plain);
    entry.check().iter().for_each(assert_plain);
    let Ok(document) = entry.document().map_err(assert_plain) else { return };
    assert_plain(entry.describe().unwrap().text);
    survives(entry.describe_json().unwrap());
    survives(entry.for_each_part(|_| Ok::<_, Error>(())));
    survives(entry.members().map(|members| members.parts()));
    let built = Document::from_json(document.to_json().as_bytes()).unwrap();
    assert!(built.to_bytes().unwrap() == *entry.bytes().unwrap());
}

/// If two files have different objects, their comparison says so.
fn compare(old: &File, options: &OpenOptions, new_bytes: &[u8], old_bytes: &[u8]) {
    let Ok(new) = options.parse(new_bytes) else { return };
    let Ok(comparisons) = old.diff(&new).map_err(assert_plain) else { return };
    let changes = Vec::from_iter(comparisons.into_iter().flat_map(|it| it.changes));
    assert_plain_changes(&changes);
    if old_bytes == new_bytes {
        assert!(changes.iter().all(|change| change.kind == "unreadable"), "{changes:?}");
    } else if changes.is_empty() && old.kind() == new.kind() {
        let new = objects(&new);
        assert!(objects(old).iter().all(|object| new.contains(object)));
    }
}

fn update(file: &File, entry: &Entry, options: &OpenOptions, bytes: &[u8], script: &mut Script) {
    let Ok(mut document) = entry.document() else { return };
    assert!(*file.update(entry, document.clone(), None).unwrap().bytes == *bytes);
    if change(&mut document, entry, script).is_err() {
        return;
    }
    let capacity = (script.index(8) == 0).then(|| entry.size() + script.index(64));
    let gate = Gate::new().capacity(capacity).force(script.flag());
    let Ok(edited) = gate.update(file, entry, document).map_err(assert_plain) else { return };
    edited.notes.iter().chain(&edited.overruled).for_each(assert_plain);
    edited.new_findings().iter().for_each(assert_plain);
    assert_plain_changes(&edited.changes().unwrap());

    // Raw bytes are found by their looks, so an edit may hide them or make them another format.
    if entry.format() == Format::Raw {
        return;
    }
    let (new, written) =
        (options.parse(&edited.bytes).unwrap(), edited.document().to_bytes().unwrap());
    // Text is told by its share of control characters, which grows when the text shrinks.
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    if (file.kind(), new.kind()) == (FileKind::Source, FileKind::Binary)
        && bytes.iter().any(is_control)
    {
        return;
    }
    assert!(file.kind() == FileKind::Bare || new.kind() == file.kind());
    let (mut expected, found) = (objects(file), objects(&new));
    let valid = file.entries().iter().filter(|other| other.error().is_none());
    expected.remove(valid.take_while(|&other| other != entry).count());
    assert!(expected.iter().all(|object| found.contains(object)), "another object changed");
    // A container may pad the object with zeros.
    let is_written = |object: &Blob| without_padding(object) == without_padding(&written);
    assert!(found.iter().any(is_written), "{entry:?} does not read back: {new:?}");
    compare(file, options, &edited.bytes, bytes);
}

/// Makes an edit that keeps, shrinks or grows the object.
fn change(document: &mut Document, entry: &Entry, script: &mut Script) -> isakit::Result<()> {
    match document {
        Document::Visa(object) => match (script.index(3), object.kernels.first_mut()) {
            (0, Some(kernel)) => kernel.rename(script.text(&["k", "same", "a_longer_name"]))?,
            (1, Some(kernel)) => {
                kernel.body.set_attribute("SLMSize", visa::AttributeValue::U8(4))?
            }
            _ => _ = object.strip_gen_binaries(),
        },
        Document::Amdhsa(object) => {
            let key = script.pick(&[".group_segment_fixed_size", ".sgpr_spill_count"]);
            object.set(amdhsa::Place::Kernel(0), key, script.number().into())?;
        }
        Document::Kpack(archive) => {
            archive.set_group(&script.text(&["g", "other", "a longer one"]))?
        }
        Document::Rocroller(table) => {
            let id = rocroller::CapabilityId(script.byte());
            table.architecture_mut("gfx942")?.set_capability(id, script.byte().into())?;
        }
        Document::Callable(callable) => callable.patch(script.number())?,
        Document::Raw(raw) => raw.bytes = script.bytes().into(),
        _ => {
            let mut members = entry.members()?;
            let selector = script.pick(&["0", "1", "4", "4.0", "Blend"]);
            let old = members.get(selector)?;
            members.replace(selector, old.repeat(script.pick(&[1, 2])))?;
            survives(entry.members()?.changed_code(&members));
            *document = members.into();
        }
    }
    Ok(())
}

/// The bytes of each valid entry.
fn objects(file: &File) -> Vec<Blob> {
    let valid = file.entries().iter().filter(|entry| entry.error().is_none());
    valid.map(|entry| entry.bytes().unwrap()).collect()
}

fn without_padding(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
