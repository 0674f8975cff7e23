//! `File`: every format in every container.

use isakit::ErrorKind;
use isakit::amdhsa::{self, Place};
use isakit::file::{Document, File, FileKind, Format, OpenOptions, Word};

use crate::common::{read, repository_path};

const SAMPLES: [(Format, &str); 6] = [
    (Format::Visa, "corpora/valid/version_3_6.isa"),
    (Format::Kpack, "corpora/kpack/plain.kpack"),
    (Format::Amdhsa, "corpora/amdhsa/three-gfx90a-v5.hsaco"),
    (Format::Rocroller, "corpora/rocroller/four-targets.msgpack"),
    (Format::Callable, "corpora/callable/three-children.bin"),
    (Format::Zebin, "corpora/zebin/lookup_dg2.zebin"),
];

fn bytes(path: &str) -> Vec<u8> {
    read(&repository_path(path))
}

fn in_source(name: &str, bytes: &[u8]) -> Vec<u8> {
    crate::common::c_source(name, Word::U8, bytes).into_bytes()
}

/// A static archive, as `ar` writes it.
fn in_archive(name: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("!<arch>\n{:<48}{:<10}`\n", format!("{name}/"), bytes.len());
    [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
}

/// An offload bundle with one entry, by the layout in clang's documentation.
fn in_bundle(id: &str, bytes: &[u8]) -> Vec<u8> {
    let fields =
        [1, 56 + id.len(), bytes.len(), id.len()].map(|field| (field as u64).to_le_bytes());
    [b"__CLANG_OFFLOAD_BUNDLE__", fields.as_flattened(), id.as_bytes(), bytes].concat()
}

type Wrap = fn(&str, &[u8]) -> Vec<u8>;

const CONTAINERS: [(&str, Wrap); 6] = [
    ("source", in_source),
    ("archive", in_archive),
    ("bundle", in_bundle),
    ("archive in a source", |name, bytes| in_source("outer", &in_archive(name, bytes))),
    ("bundle in an archive", |name, bytes| in_archive("outer", &in_bundle(name, bytes))),
    ("bundle in an archive in a source", |name, bytes| {
        in_source("outer", &in_archive("middle", &in_bundle(name, bytes)))
    }),
];

/// Changes one letter or number, and not the size.
fn change(document: &mut Document) {
    match document {
        Document::Visa(object) => object.rename_kernel("fill", "fell").unwrap(),
        Document::Kpack(archive) => {
            let group = String::from_utf8(archive.toc().group().unwrap().to_ascii_uppercase());
            archive.set_group(&group.unwrap()).unwrap();
        }
        Document::Amdhsa(object) => {
            object.set(Place::Kernel(0), ".group_segment_fixed_size", 64u64.into()).unwrap();
        }
        Document::Rocroller(table) => table.architectures.swap(0, 1),
        Document::Callable(callable) => callable.func_name = "other".into(),
        Document::Zebin(program) => {
            let json = program.to_json().replace("rounds", "ROUNDS");
            *program = isakit::zebin::Program::from_json(json).unwrap();
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_format_is_found_and_replaced_in_every_container() {
    for (format, path) in SAMPLES {
        for (container, wrap) in CONTAINERS {
            println!("{format} in {container}");
            let (object, wrapped) = (bytes(path), wrap("inner", &bytes(path)));
            let file = File::parse(wrapped.clone()).unwrap();
            let [entry] = file.entries() else { panic!("{file:?}") };
            assert_eq!((entry.format(), entry.name().unwrap()), (format, &"inner".into()));
            assert_eq!(*entry.bytes().unwrap(), object);
            assert_eq!(file.to_bytes().unwrap(), wrapped);

            let mut document = entry.document().unwrap();
            change(&mut document);
            let expected = wrap("inner", &document.to_bytes().unwrap());
            let edited = file.update(entry, document, None).unwrap();
            assert!(*edited.bytes == expected && expected != wrapped);

            let new = File::parse(edited.bytes.clone()).unwrap();
            let [pair] = &file.diff(&new).unwrap()[..] else { panic!() };
            assert!(!pair.changes.is_empty() && pair.changes == edited.changes().unwrap());
        }
    }
}

#[test]
fn a_signature_is_found_among_plain_bytes() {
    for (format, path) in &SAMPLES[..3] {
        let file = File::parse([&[0, 1, 2][..], &bytes(path), &[7; 99]].concat()).unwrap();
        let entry = file.only().unwrap();
        assert_eq!((entry.format(), entry.offset(), entry.size()), (*format, 3, bytes(path).len()));
    }
}

#[test]
fn the_magic_numbers_in_a_compiler_are_no_objects() {
    let strings =
        b"\0\0__CLANG_OFFLOAD_BUNDLE__\0CCOB\0KPAK\0CISA\0KPAK\x01\0\0\0\xff\xff\xff\xff\0\0\0\0";
    assert_eq!(File::parse(&strings[..]).unwrap().entries(), []);
}

#[test]
fn objects_are_found_in_data_in_a_dll_and_in_a_static_archive() {
    for (case, text) in [
        ("embedded-code-object.so", "wipe"),
        ("coff-fatbin.dll", "gfx900"),
        ("static-archive.a", "gfx900"),
    ] {
        let file = File::open(repository_path(&format!("tests/data/cases/{case}"))).unwrap();
        let [entry] = file.entries() else { panic!("{case}: {file:?}") };
        assert_eq!(entry.parse::<amdhsa::Object>().unwrap().kernels().count(), 1);
        let description = entry.describe().unwrap().text;
        assert!(description.contains(text) || entry.selector().contains(text), "{description}");
    }
}

#[test]
fn nesting_ends_at_a_bounded_depth() {
    let nested = |depth| (0..depth).fold(bytes(SAMPLES[0].1), |inner, _| in_bundle("b", &inner));
    assert_eq!(File::parse(nested(6)).unwrap().entries().len(), 1);
    let deep = File::parse(nested(5000)).unwrap();
    assert!(deep.entries()[0].error().unwrap().message().contains("nested more than 6 deep"));
}

#[test]
fn a_choice_that_fits_two_formats_is_refused() {
    let [visa, kpack] = [0, 1].map(|index| bytes(SAMPLES[index].1));
    let nested = in_source("nested", &in_archive("member", &visa));
    let file = File::parse([in_source("pack", &kpack), nested, in_source("plain", &visa)].concat());
    let file = file.unwrap();
    assert_eq!(file.entries().len(), 3);
    assert_eq!(file.only().unwrap_err().needs(), Some(isakit::Choice::Format));
    assert_eq!(file.find("0").unwrap_err().needs(), Some(isakit::Choice::Format));
    assert_eq!(file.find("plain").unwrap().index(), Some(0));
    assert_eq!(file.find("1").unwrap().selector(), "member");
    assert_eq!(file.find("pack").unwrap().format(), Format::Kpack);

    let packs = OpenOptions::new().format(Format::Kpack).parse(file.to_bytes().unwrap()).unwrap();
    assert_eq!(packs.find("0").unwrap().selector(), "pack");
}

#[test]
fn a_large_binary_on_disk_gives_what_it_gives_in_memory() {
    let bundle = bytes("corpora/amdhsa/three-zstd.hipfb");
    let folder = tempfile::tempdir().unwrap();
    // The larger one is searched on two threads.
    for zeros in [3 << 20, 65 << 20] {
        let parts = [vec![0; zeros], bytes(SAMPLES[0].1), vec![1; 600_000], bundle.clone()];
        let all = [&parts.concat()[..], &[2; 9]].concat();
        std::fs::write(folder.path().join("lib"), &all).unwrap();
        let file = File::open(folder.path().join("lib")).unwrap();
        let found = Vec::from_iter(file.entries().iter().map(|it| (it.format(), it.offset())));
        let bundle_start = zeros + bytes(SAMPLES[0].1).len() + 600_000;
        assert_eq!(found, [(Format::Visa, zeros), (Format::Amdhsa, bundle_start)]);
        assert!(file.kind() == FileKind::Binary && file.to_bytes().unwrap() == all);
    }
}

#[test]
fn a_change_outside_the_objects_is_reported_but_comments_and_layout_are_not() {
    let object = String::from_utf8(in_source("k", &bytes(SAMPLES[0].1))).unwrap();
    let changes = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|rest| File::parse(&format!("{object}{rest}")).unwrap());
        let pairs = old.diff(&new).unwrap().into_iter().flat_map(|pair| pair.changes);
        Vec::from_iter(pairs.map(|change| format!("{} {}", change.kind, change.subject)))
    };
    let none: [&str; 0] = [];
    assert_eq!(changes("int t[] = {1, 2};", "// new\r\nint t[2]={\n0x1,2,};"), none);
    assert_eq!(changes("int t[][1] = {{A}, {2}};", "int t[][1] = { {A}, /* b */ {2} };"), none);
    assert_eq!(changes("int t[] = {1, 2};", "int t[] = {1, 3};"), ["data-changed array t"]);
    assert_eq!(
        changes("int t[][1] = {{A}, {2}};", "int t[][1] = {{A}, {3}};"),
        ["data-changed array t"]
    );
    assert_eq!(changes("", "int t[] = {1, 2};"), ["data-added array t"]);

    for wrap in [in_source, |_: &str, bytes: &[u8]| [&[0], bytes].concat()] {
        let with =
            |last| File::parse(wrap("k", &[bytes(SAMPLES[0].1), vec![0, last]].concat())).unwrap();
        let (old, new) = (with(1), with(2));
        assert_eq!(old.diff(&new).unwrap().last().unwrap().changes[0].kind, "data-changed");
        let outline = |file: &File| {
            let mut text = Vec::new();
            file.write_outline(file.entries(), &mut text).map(|()| text).unwrap()
        };
        assert_ne!(outline(&old), outline(&new));
    }
}

#[test]
fn an_entry_of_another_file_or_a_document_of_another_format_is_refused() {
    fn is_shareable(_: &(impl Send + Sync)) {}
    let [file, other] = [0, 1].map(|index| File::parse(bytes(SAMPLES[index].1)).unwrap());
    is_shareable(&file);
    let (ours, theirs) = (file.only().unwrap(), other.only().unwrap());
    let refusal = |entry| file.update(entry, theirs.document().unwrap(), None).unwrap_err().kind();
    assert_eq!((refusal(ours), refusal(theirs)), (ErrorKind::Refused, ErrorKind::NotFound));
}

#[test]
fn an_object_after_other_data_in_an_array_is_found() {
    let object = bytes(SAMPLES[0].1);
    let file = File::parse(in_source("k", &[&[1, 2, 3, 4], &object[..]].concat())).unwrap();
    assert_eq!(*file.only().unwrap().bytes().unwrap(), object);
}

#[test]
fn what_compressed_data_holds_is_bounded_by_the_size_of_the_file() {
    let bundle = in_bundle("b", &[&[0][..], &bytes(SAMPLES[0].1).repeat(20_000)].concat());
    let stream = zstd::encode_all(&*bundle, 1).unwrap();
    let size = (bundle.len() as u32).to_le_bytes();
    let file = File::parse([b"CCOB\x01\0\x01\0", &size[..], &[0; 8], &stream].concat()).unwrap();
    let [entry] = file.entries() else { panic!("{} entries", file.entries().len()) };
    assert!(entry.error().unwrap().message().contains("too many objects"));
}

#[test]
fn text_in_an_array_of_words_is_found_whatever_its_length() {
    let source = crate::common::c_source("METADATA", Word::U32, b"amdhsa.version: [1, 2]\n");
    let file = File::parse(source.into_bytes()).unwrap();
    let mut object: amdhsa::Object = file.only().unwrap().parse().unwrap();
    object.set(Place::Root, "a", "bc".into()).unwrap();
    let edited = File::parse(file.update(file.only().unwrap(), object, None).unwrap().bytes);
    assert_eq!(
        *edited.unwrap().only().unwrap().bytes().unwrap(),
        *b"amdhsa.version: [1, 2]\na: bc\n"
    );
}

#[test]
fn bare_metadata_is_not_written_unless_it_is_a_map() {
    for bare in [&b"amdhsa.version: [1, 2]\n"[..], b"\x81\xaeamdhsa.version\x92\x01\x02"] {
        let file = File::parse(bare).unwrap();
        let mut object: amdhsa::Object = file.only().unwrap().parse().unwrap();
        object.metadata_mut()[0].root = "text".into();
        let error = file.update(file.only().unwrap(), object, None).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Refused);
    }
}

#[test]
fn an_archive_or_a_bundle_of_sources_is_no_source() {
    let source = in_source("k", &bytes(SAMPLES[0].1));
    for container in [in_archive("k.c", &source), in_bundle("host", &source)] {
        let file = File::parse(container).unwrap();
        assert_eq!((file.kind(), file.entries()), (FileKind::Binary, &[][..]));
    }
}
