//! The container's reader and writer, against `corpora/` and bytes laid out from src/visa/mod.rs.
//!
//! `cargo mutants` runs these tests for every mutant, so they have to stay fast.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::Path;

use crate::common::{corpora_files, corpora_objects, read, repository_path};
use isakit::visa::{
    Alignment, Attribute, Attributes, Body, GenBinary, Header, Input, InputKind, Kernel, Label,
    LabelKind, Object, Platform, Reader, StringPool, Symbol, Table, Type, Variable, Version,
    explain,
};
use isakit::{Blob, ErrorKind};

fn parse(path: &Path, bytes: &[u8]) -> Object {
    Object::parse(bytes).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn corpora_file(name: &str) -> Vec<u8> {
    read(&repository_path(&format!("corpora/{name}.isa")))
}

fn corpora_object(name: &str) -> Object {
    Object::parse(corpora_file(name)).unwrap()
}

/// Little-endian fields, each a value and its width.
fn fields(fields: &[(usize, usize)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &(value, width) in fields {
        bytes.extend_from_slice(&(value as u64).to_le_bytes()[..width]);
    }
    bytes
}

/// A 3.`minor` object whose one kernel has no name, this body, and an `input_offset` of 0.
fn with_body(minor: u8, body: &[u8]) -> Vec<u8> {
    let name_length = if minor < 7 { 1 } else { 2 };
    let kernel = fields(&[(1, 2), (0, name_length), (29 + name_length, 4), (body.len(), 4)]);
    [&b"CISA\x03"[..], &[minor], &kernel, &[0; 13], body].concat()
}

/// The size of a 3.6 body with nothing in it.
const EMPTY_BODY: usize = 35;

/// A 3.6 object of `size` bytes. Its kernel has an empty body at `body_at` and an empty GEN binary
/// at `binary_at`, and its function has no body. The header ends at 53.
fn with_empty_sections(
    body_at: usize,
    binary_at: usize,
    function_at: usize,
    size: usize,
) -> Vec<u8> {
    let mut bytes = [
        b"CISA\x03\x06".to_vec(),
        fields(&[(1, 2), (0, 1), (body_at, 4), (EMPTY_BODY, 4), (body_at + 21, 4), (0, 4)]),
        fields(&[(1, 1), (5, 1), (binary_at, 4), (0, 4), (0, 2)]),
        fields(&[(1, 2), (0, 1), (0, 1), (function_at, 4), (0, 4), (0, 4)]),
    ]
    .concat();
    bytes.resize(size, 0);
    bytes[body_at + 29] = EMPTY_BODY as u8;
    bytes
}

/// The path, offset and size of each field that `explain` shows.
fn explained(bytes: &[u8]) -> Vec<(String, usize, usize)> {
    let mut shown = Vec::new();
    let _ = explain(bytes, |field| {
        shown.push((field.path.to_owned(), field.offset, field.bytes.len()));
        ControlFlow::Continue(())
    });
    shown
}

#[test]
fn every_object_comes_back_byte_for_byte() {
    for (path, bytes) in corpora_objects("") {
        assert!(parse(&path, &bytes).to_bytes().unwrap() == bytes, "{}", path.display());
    }
}

#[test]
fn compacting_keeps_the_content() {
    for (path, bytes) in corpora_objects("") {
        let mut object = parse(&path, &bytes);
        object.compact();
        let compacted = object.to_bytes().unwrap();
        assert!(compacted.len() <= bytes.len(), "{}", path.display());
        let content = |bytes| {
            let Object { kernels, globals, functions, .. } = parse(&path, bytes);
            (kernels, globals, functions)
        };
        assert_eq!(content(&compacted), content(&bytes), "{}", path.display());
    }
}

#[test]
fn findings_are_exactly_those_listed() {
    for (path, bytes) in ["valid", "unsound"].into_iter().flat_map(corpora_objects) {
        let expected = fs::read_to_string(path.with_extension("findings")).unwrap_or_default();
        let found: Vec<String> = (parse(&path, &bytes).check().iter())
            .map(|finding| format!("{} {} {}", finding.severity, finding.code, finding.path))
            .collect();
        assert_eq!(found, expected.lines().collect::<Vec<_>>(), "{}", path.display());
    }
}

#[test]
fn malformed_files_are_refused_at_the_field_at_fault() {
    let mut files = corpora_files("malformed");
    files.retain(|path| path.extension().is_some_and(|extension| extension == "isa"));
    assert!(!files.is_empty());
    for path in files {
        let Err(error) = Object::parse(read(&path)) else { panic!("{} parsed", path.display()) };
        let expected = String::from_utf8(read(&path.with_extension("error"))).unwrap();
        let found = format!("{:#x} {}", error.offset().unwrap(), error.path());
        assert_eq!(found, expected.trim(), "{}: {error}", path.display());
    }
}

#[test]
fn a_count_is_held_against_the_smallest_entries() {
    for (minor, idx, inputs, name) in [(3, 2, 1, 1), (4, 4, 1, 1), (5, 4, 4, 1), (7, 4, 4, 2)] {
        let header = |zeros, width| {
            [&b"CISA\x03"[..], &[minor], &vec![0; zeros], &fields(&[(3, width)])].concat()
        };
        let body =
            |zeros, width| with_body(minor, &[vec![0; zeros], fields(&[(3, width)])].concat());
        for (bytes, path, least) in [
            (header(0, 2), "kernels", name + 17),
            (header(2, 2), "globals", 7),
            (header(4, 2), "functions", name + 13),
            (body(0, idx), "kernels[0].strings", 1),
            (body(2 * idx, idx), "kernels[0].variables", 2 * idx + 7),
            (body(3 * idx, 2), "kernels[0].addresses", idx + 3),
            (body(3 * idx + 4, 2), "kernels[0].labels", idx + 2),
            (body(3 * idx + 9, inputs), "kernels[0].inputs", idx + 5),
            (body(3 * idx + 17 + inputs, 2), "kernels[0].attributes", idx + 1),
        ] {
            let error = Object::parse(bytes).unwrap_err();
            let message = format!("a count of 3 needs at least {} bytes, 0 left", 3 * least);
            assert_eq!((error.path(), error.message()), (path, &*message), "3.{minor}");
        }
    }
}

#[test]
fn a_table_may_fill_its_section() {
    let bytes = [&b"CISA\x03\x06\0\0\0\0\x01\0"[..], &[0; 14]].concat();
    assert_eq!(Object::parse(bytes).unwrap().functions.len(), 1);
}

#[test]
fn variables_have_their_fields_with_and_without_attributes() {
    for (minor, idx, inputs) in [(3, 2, 1), (6, 4, 4)] {
        let variable =
            |name| fields(&[(name, idx), (0x53, 1), (0x102, 2), (0x304, idx), (0x506, 2), (1, 1)]);
        let attribute = fields(&[(1, 1), (9, idx), (1, 1), (42, 1)]);
        let body = [
            fields(&[(0, idx), (0, idx), (4, idx)]),
            [variable(1), vec![0], variable(2), attribute].concat(),
            [variable(3), vec![0], variable(4), vec![0]].concat(),
            vec![0; 19 + inputs],
        ];
        let bytes = with_body(minor, &body.concat());
        let object = Object::parse(&bytes).unwrap();
        let expected = [1, 2, 3, 4].map(|name| {
            let mut variable = Variable::new(name, Type(3), 0x102);
            (variable.alignment, variable.alias_scope) = (Alignment(5), 1);
            (variable.alias, variable.alias_offset) = (0x304, 0x506);
            if name == 2 {
                variable.attributes.push(Attribute::new(9, [42]));
            }
            variable
        });
        assert_eq!(object.kernels[0].body.variables, expected);
        assert_eq!(expected[0].global_alias(), Some(0x304));
        assert_eq!(object.to_bytes().unwrap(), bytes);
    }
    assert_eq!(Variable::new(0, Type(1), 1).global_alias(), None);
}

#[test]
fn a_value_too_wide_for_its_field_is_refused() {
    let write = |name, ty, alignment, inputs| {
        let mut kernel = Kernel::new("k").unwrap();
        let mut variable = Variable::new(name, Type(ty), 1);
        variable.alignment = Alignment(alignment);
        kernel.body.variables.push(variable);
        kernel.inputs = vec![Input::new(InputKind(0), 32, 32, 4); inputs];
        let mut object = Object::new(Version::new(3, 3));
        object.kernels.push(kernel);
        object.to_bytes()
    };
    assert!(write(0xffff, 15, 15, 255).is_ok());
    for (written, path) in [
        (write(0x10000, 15, 15, 255), "kernels[0].variables[0].name"),
        (write(0xffff, 16, 15, 255), "kernels[0].variables[0].type"),
        (write(0xffff, 15, 16, 255), "kernels[0].variables[0].alignment"),
        (write(0xffff, 15, 15, 256), "kernels[0].inputs"),
    ] {
        let error = written.unwrap_err();
        assert_eq!((error.kind(), error.path()), (ErrorKind::DoesNotFit, path));
    }
}

#[test]
fn an_empty_section_may_point_anywhere() {
    for at in [0, 52, 53, 56, 60, 61, 95, 97, 100, 101, 0xffff_ffff] {
        for bytes in [with_empty_sections(60, at, 0, 100), with_empty_sections(60, 95, at, 100)] {
            assert_eq!(Object::parse(&bytes).unwrap().to_bytes().unwrap(), bytes, "{at}");
            assert_eq!(Header::parse(&bytes).unwrap().object_size(), 95);
        }
    }
}

#[test]
fn an_empty_binary_moves_with_its_neighbours_unless_it_points_astray() {
    for (before, size, after) in [
        (53, 95, 53),
        (56, 95, 53),
        (60, 95, 53),
        (95, 95, 88),
        (95, 100, 88),
        (0, 95, 0),
        (61, 95, 88),
        (97, 100, 88),
    ] {
        let mut object = Object::parse(with_empty_sections(60, before, 60, size)).unwrap();
        assert_eq!(object.trailer.len(), size - 95);
        object.compact();
        assert_eq!(object.to_bytes().unwrap(), with_empty_sections(53, after, 0, 88), "{before}");
    }
    let mut object = Object::parse(with_empty_sections(53, 88, 88, 88)).unwrap();
    object.kernels[0].body.code = b"ab".into();
    let header = Header::parse(&object.to_bytes().unwrap()).unwrap();
    assert_eq!(header.kernels[0].gen_binaries[0].extent.offset, 90);
    assert_eq!(header.functions[0].body.offset, 88);
}

#[test]
fn a_section_that_gains_bytes_leaves_its_stray_offset() {
    let mut object = Object::parse(with_empty_sections(53, 7, 7, 88)).unwrap();
    object.kernels[0].gen_binaries[0].bytes = b"abc".into();
    object.functions[0].body = Some(Body::default());
    let header = Header::parse(&object.to_bytes().unwrap()).unwrap();
    let (binary, function) = (header.kernels[0].gen_binaries[0].extent, header.functions[0].body);
    assert_eq!([binary.offset, binary.size, function.offset, function.size], [88, 3, 91, 33]);
}

#[test]
fn a_new_binary_follows_its_kernel_in_a_file_of_another_order() {
    let mut object = corpora_object("valid/sections_reversed");
    object.kernels[0].gen_binaries.push(GenBinary::new(Platform(5), b"new"));
    let header = Header::parse(&object.to_bytes().unwrap()).unwrap();
    let [.., old, new] = header.kernels[0].gen_binaries[..] else { panic!("{header:?}") };
    assert_eq!(new.extent.offset, old.extent.offset + old.extent.size);
}

#[test]
fn an_empty_body_is_refused_at_a_place_in_the_file() {
    for (offset, at, path) in [(29, 29, "strings"), (30, 30, "strings"), (31, 13, "size")] {
        let mut bytes = with_body(6, &[]);
        bytes[9] = offset;
        let error = Object::parse(bytes).unwrap_err();
        assert_eq!((error.offset(), error.path()), (Some(at), &*format!("kernels[0].{path}")));
    }
}

#[test]
fn a_reader_reads_one_body_at_a_time() {
    let mut bytes = with_empty_sections(53, 88, 0, 88);
    let reader = Reader::new(&bytes).unwrap();
    assert_eq!(reader.kernel(0).unwrap().gen_binaries, [GenBinary::new(Platform(5), b"")]);
    assert_eq!(reader.function(0).unwrap().body, None);
    assert_eq!(reader.kernel(1).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(reader.function(1).unwrap_err().kind(), ErrorKind::NotFound);
    bytes[9] = 200;
    assert_eq!(Reader::new(bytes).unwrap().kernel(0).unwrap_err().path(), "kernels[0].offset");
}

#[test]
fn a_wrong_offset_stays_until_it_is_repaired_or_its_true_value_changes() {
    let mut bytes = with_body(6, &[0; EMPTY_BODY]);
    // An entry of 0 would mark the body as stripped.
    bytes[30 + 29] = 1;
    let offsets = |edit: fn(&mut Object)| {
        let mut object = Object::parse(&bytes).unwrap();
        edit(&mut object);
        let bytes = object.to_bytes().unwrap();
        (bytes[17], bytes[30 + 29])
    };
    assert_eq!(offsets(|_| ()), (0, 1));
    assert_eq!(offsets(Object::repair), (51, 35));
    assert_eq!(
        offsets(|object| object.kernels[0].body.attributes.push(Attribute::new(0, []))),
        (0, 40)
    );
}

#[test]
fn a_body_is_stripped_only_if_it_ends_where_its_code_should_start() {
    let parse = |code_size, code: &[u8]| {
        let body = [&[0; 25][..], &fields(&[(code_size, 4), (35, 4), (0, 2)]), code].concat();
        Object::parse(with_body(6, &body)).map(|object| object.kernels[0].body.clone())
    };
    assert!(!parse(0, b"").unwrap().is_stripped());
    let zeroed = Object::parse(with_body(6, &[0; EMPTY_BODY])).unwrap();
    assert!(zeroed.kernels[0].body.is_stripped());
    assert_eq!(*parse(1, b"ab").unwrap().code, *b"a");
    assert_eq!(parse(3, b"ab").unwrap_err().path(), "kernels[0].code_size");
    let mut stripped = parse(1, b"").unwrap();
    assert!(stripped.is_stripped());
    stripped.code = b"a".into();
    assert!(!stripped.is_stripped());
}

#[test]
fn parts_compare_by_content_and_objects_by_bytes_too() {
    let object = |body_at| Object::parse(with_empty_sections(body_at, 0, 0, body_at + 35)).unwrap();
    assert_eq!(object(53), object(53));
    assert_ne!(object(53), object(54));
    assert_eq!(object(53).kernels, object(54).kernels);
    // Without a body, a function's `input_size` is not stored.
    let mut other = object(53);
    other.functions[0].input_size = 1;
    assert_ne!(other, object(53));
}

#[test]
fn a_kernel_is_found_by_name() {
    let mut object = Object::new(Version::LATEST);
    object.kernels = ["a", "b", "c", "c"].map(|name| Kernel::new(name).unwrap()).into();
    assert_eq!(object.kernel_index("c"), Ok(2));
    assert_eq!(object.kernel_mut("b").unwrap().name, "b");
    let body = &object.kernel("c").unwrap().body;
    assert_eq!(
        (body.strings.get(0), body.strings.get(body.name)),
        (Some(&b""[..]), Some(&b"c"[..]))
    );
    assert_eq!(object.kernel("d").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn ids_start_after_the_predefined_ones() {
    let mut kernel = Kernel::new("k").unwrap();
    let body = &mut kernel.body;
    let mut symbols = |name| vec![Symbol::new(body.strings.push(name).unwrap(), 1); 2];
    [body.addresses, body.predicates, body.samplers, body.surfaces, body.vmes] =
        ["addresses", "predicates", "samplers", "surfaces", "vmes"].map(&mut symbols);
    body.variables = vec![Variable::new(body.strings.push("variables").unwrap(), Type(1), 1); 2];
    body.labels = vec![Label::new(body.strings.push("labels").unwrap(), LabelKind(0)); 2];
    for (table, first) in [
        (Table::Variables, 32),
        (Table::Addresses, 0),
        (Table::Predicates, 1),
        (Table::Labels, 0),
        (Table::Samplers, 0),
        (Table::Surfaces, 6),
        (Table::Vmes, 0),
    ] {
        assert_eq!((table.first_id(), body.count(table)), (first, 2));
        for id in 0..36 {
            let name =
                body.symbol_name(table, id).map(|name| body.strings.display(name).to_string());
            assert_eq!(name, (first..first + 2).contains(&id).then(|| table.to_string()));
            assert_eq!(table.is_predefined(id), id < first || (table, id) == (Table::Samplers, 31));
        }
    }
    assert_eq!([31, 32, 33, 34].map(|id| body.variable(id).is_some()), [false, true, true, false]);
    let name = |kind, id| kernel.input_name(&Input::new(InputKind(kind), id, 0, 4));
    let expected = [&b"variables"[..], b"samplers", b"surfaces", b"vmes"].map(Some);
    assert_eq!([name(0, 32), name(1, 0), name(2, 6), name(3, 0)], expected);
    assert_eq!([name(0, 31), name(4, 32)], [None, None]);
}

#[test]
fn renaming_leaves_a_string_that_a_symbol_shares() {
    let mut kernel = Kernel::new("abc").unwrap();
    kernel.body.strings.push("other").unwrap();
    kernel.body.name = kernel.body.strings.push("abc").unwrap();
    let mut shared = kernel.clone();
    shared.body.vmes.push(Symbol::new(3, 1));
    kernel.rename("x").unwrap();
    shared.rename("x").unwrap();
    assert_eq!(kernel.body.strings.get(3).unwrap(), b"x");
    assert_eq!(shared.body.strings.get(3).unwrap(), b"abc");
}

#[test]
fn strings_are_found_wherever_their_nuls_fall() {
    for (count, step) in [(0, 1), (1, 0), (64, 0), (65, 0), (200, 0), (40, 1), (40, 7), (9, 67)] {
        let strings: Vec<_> = (0..count).map(|index| vec![0x80; index * step % 150]).collect();
        let mut body = fields(&[(count, 4)]);
        for string in &strings {
            body.extend(string);
            body.push(0);
        }
        body.extend([0; 200]);
        let object = Object::parse(with_body(6, &body)).unwrap();
        assert_eq!(object.kernels[0].body.strings.iter().collect::<Vec<_>>(), strings);
    }
}

#[test]
fn a_string_pool_can_be_edited() {
    let mut pool = StringPool::new();
    assert!(pool.is_empty());
    assert_eq!(["one", "", "three"].map(|string| pool.push(string).unwrap()), [0, 1, 2]);
    assert_eq!(["three", "four"].map(|string| pool.intern(string).unwrap()), [2, 3]);
    let before = pool.clone();
    pool.set(2, "33").unwrap();
    pool.set(0, "eleven").unwrap();
    assert_eq!(pool.iter().collect::<Vec<_>>(), [&b"eleven"[..], b"", b"33", b"four"]);
    assert_eq!(
        (before.get(2), pool.get(2), pool.get(4)),
        (Some(&b"three"[..]), Some(&b"33"[..]), None)
    );
    assert_eq!((pool.len(), pool.is_empty(), pool.position("three")), (4, false, None));
    assert!(format!("{pool:?}").contains("eleven"));
    assert_eq!(pool.set(4, "").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(pool.push("a\0").unwrap_err().kind(), ErrorKind::Refused);

    let long = "x".repeat(512);
    pool.set(0, &long).unwrap();
    pool.set(1, format!("{long}y")).unwrap();
    let shown = [0, 1, 2, 4].map(|index| pool.display(index).to_string());
    assert_eq!(shown, [&long, &format!("{long}..."), "33", "#4"]);
    // The sum of two sizes has to fit in 32 bits; their product does not.
    assert!(pool.push(vec![1; 1 << 16]).is_ok() && pool.push(vec![1; 1 << 16]).is_ok());
}

#[test]
fn editing_a_parsed_pool_outlives_its_source() {
    let body = [&fields(&[(1, 4)])[..], b"a\0", &[0; 31]].concat();
    let mut pool = Object::parse(with_body(6, &body)).unwrap().kernels.remove(0).body.strings;
    pool.push("b").unwrap();
    assert_eq!(pool.iter().collect::<Vec<_>>(), [b"a", b"b"]);
}

#[test]
fn attributes_behave_like_a_vector() {
    let mut attributes: Attributes = (1..4).map(|name| Attribute::new(name, [])).collect();
    attributes.retain(|attribute| attribute.name != 2);
    attributes[1].name = 7;
    let names: Vec<_> = (&attributes).into_iter().map(|attribute| attribute.name).collect();
    assert_eq!(names, [1, 7]);
    assert_eq!(format!("{attributes:?}"), format!("{:?}", attributes.to_vec()));
    assert_ne!(attributes, Attributes::default());
    attributes.retain(|_| false);
    assert_eq!(attributes, Attributes::default());
}

#[test]
fn a_blob_is_its_bytes_and_a_slice_shares_them() {
    let blob = Blob::from(b"abcdef");
    let part = blob.slice(2..6).unwrap().slice(1..3).unwrap();
    assert_eq!((part.as_ref(), part.as_ptr()), (&b"de"[..], blob[3..].as_ptr()));
    assert_eq!((blob.slice(6..6), blob.slice(6..7)), (Some(Blob::default()), None));
    assert_ne!(part, blob);
    let hasher = RandomState::new();
    assert_eq!(hasher.hash_one(&part), hasher.hash_one(&b"de"[..]));
    let shown = |size| format!("{:?}", Blob::from(vec![0xab; size]));
    assert_eq!(shown(32), format!("Blob({})", "ab".repeat(32)));
    assert_eq!(shown(33), format!("Blob({}.. of 33 bytes)", "ab".repeat(32)));
}

#[test]
fn versions_parse_print_and_compare() {
    for (text, number, is_known) in
        [("3.1", 301, false), ("3.2", 302, true), ("4.1", 401, true), ("4.8", 408, false)]
    {
        let version: Version = text.parse().unwrap();
        assert_eq!(
            (&*version.to_string(), version.number(), version.is_known()),
            (text, number, is_known)
        );
    }
    assert!("3".parse::<Version>().is_err());
}

#[test]
fn a_cut_table_is_explained_up_to_the_entry_at_the_cut() {
    let body =
        [fields(&[(3, 4)]), b"ab\0\0cde\0".to_vec(), vec![0; 8], fields(&[(9, 2)]), vec![0; 200]];
    // The addresses start at 52, and take 7 bytes each.
    let shown = explained(&with_body(6, &body.concat())[..52 + 5 * 7 + 4]);
    for (path, offset, size) in [
        ("strings[0]", 34, 3),
        ("strings[1]", 37, 1),
        ("strings[2]", 38, 4),
        ("addresses[5].name", 87, 4),
    ] {
        assert!(shown.contains(&(format!("kernels[0].{path}"), offset, size)), "{path}: {shown:?}");
    }
}

/// A copy for each edit would make building a pool quadratic.
#[test]
fn a_pool_that_shares_nothing_is_edited_in_place() {
    let mut pool = StringPool::new();
    pool.push("old").unwrap();
    let before = pool.get(0).unwrap().as_ptr();
    pool.set(0, "new").unwrap();
    assert_eq!(pool.get(0).unwrap().as_ptr(), before);
}

#[test]
fn converting_blames_the_body_whose_code_cannot_be_read() {
    let mut object = corpora_object("valid/linked_3_6");
    let function = object.functions.iter().position(|function| function.body.is_some()).unwrap();
    object.functions[function].body.as_mut().unwrap().code = b"\xff".into();
    let error = object.convert(Version::LATEST).unwrap_err();
    assert!(error.path().starts_with(&format!("functions[{function}]")), "{error}");
}

#[test]
fn a_pool_that_is_rebuilt_keeps_every_string_in_its_place() {
    let mut object = Object::new(Version::LATEST);
    object.add_kernel(Kernel::new("k").unwrap()).unwrap();
    for string in ["/build/k.cpp", "last"] {
        object.kernels[0].body.strings.push(string).unwrap();
    }
    object.strip_paths();
    let strings: Vec<&[u8]> = object.kernels[0].body.strings.iter().collect();
    assert_eq!(strings, [&b""[..], b"k", b"k.cpp", b"last"]);
}

#[test]
fn a_type_or_alignment_past_four_bits_is_refused_in_every_version() {
    for version in [Version::OLDEST, Version::LATEST] {
        for (ty, alignment, field) in [(16, 0, "type"), (17, 0, "type"), (0, 16, "alignment")] {
            let mut variable = Variable::new(0, Type(ty), 1);
            variable.alignment = Alignment(alignment);
            let mut object = Object::new(version);
            object.add_kernel(Kernel::new("k").unwrap()).unwrap();
            object.kernels[0].body.variables.push(variable);
            let error = object.to_bytes().unwrap_err();
            assert_eq!(error.path(), format!("kernels[0].variables[0].{field}"));
        }
    }
}

#[test]
fn extents_compare_by_offset_and_size_alone() {
    let mut object = Object::new(Version::LATEST);
    object.functions = vec![isakit::visa::Function::new("f", None); 2];
    let header = Header::parse(&object.to_bytes().unwrap()).unwrap();
    assert_eq!(header.functions[0], header.functions[1]);
}
