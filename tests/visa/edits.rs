//! Each edit of the library, against bytes and offsets that follow from the format.

use std::fmt::Debug;

use isakit::ErrorKind::{self, DoesNotFit, NotFound, Refused, Unsupported};
use isakit::visa::{
    Alignment, Attribute, AttributeValue, Body, Duplicates, Function, GenBinary, Global, Header,
    Input, InputKind, Kernel, KernelBuilder, LabelKind, Object, Platform, Reader, Relocation,
    Symbol, Type, Version,
};
use isakit::{Blob, Error, Result};

/// A 3.6 object with the kernel `k`, its input `n` and a GEN binary for SKL.
#[rustfmt::skip]
const TINY: [u8; 111] = [
    b'C', b'I', b'S', b'A', 3, 6, 1, 0,            //   0: magic, version, one kernel
    1, b'k',                                       //   8: name
    40, 0, 0, 0, 68, 0, 0, 0, 81, 0, 0, 0,         //  10: offset, size, input_offset
    0, 0, 0, 0,                                    //  22: no relocations
    1, 5, 108, 0, 0, 0, 3, 0, 0, 0,                //  26: one GEN binary
    0, 0, 0, 0,                                    //  36: no globals or functions
    3, 0, 0, 0, 0, b'k', 0, b'n', 0,               //  40: strings
    1, 0, 0, 0,                                    //  49: name
    1, 0, 0, 0,                                    //  53: one variable
    2, 0, 0, 0, 0x20, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, // 57: n, one aligned ud
    0, 0, 0, 0, 0, 0, 0, 0, 0,                     //  72: six empty tables
    1, 0, 0, 0, 0, 32, 0, 0, 0, 32, 0, 4, 0,       //  81: one input
    4, 0, 0, 0, 64, 0, 0, 0,                       //  94: code_size, entry
    0, 0,                                          // 102: no attributes
    0x34, 0, 0, 0,                                 // 104: code
    0xa1, 0xa2, 0xa3,                              // 108: GEN binary
];

fn tiny() -> Object {
    Object::parse(&TINY).unwrap()
}

/// [`TINY`] with the byte at each position changed.
fn tiny_with(changes: &[(usize, u8)]) -> Vec<u8> {
    let mut bytes = TINY.to_vec();
    changes.iter().for_each(|&(position, byte)| bytes[position] = byte);
    bytes
}

/// The body's offset and size, `input_offset` and `entry`, of a first kernel that has one input.
fn derived(object: &Object) -> [u32; 4] {
    let bytes = object.to_bytes().unwrap();
    let kernel = &Header::parse(&bytes).unwrap().kernels[0];
    let entry = bytes[kernel.input_offset as usize + 17..].first_chunk().unwrap();
    [kernel.body.offset, kernel.body.size, kernel.input_offset, u32::from_le_bytes(*entry)]
}

/// The platform, offset and size of the first kernel's GEN binaries.
fn gen_entries(object: &Object) -> Vec<(u8, u32, u32)> {
    let header = Header::parse(&object.to_bytes().unwrap()).unwrap();
    let entries = header.kernels[0].gen_binaries.iter();
    entries.map(|entry| (entry.platform.0, entry.extent.offset, entry.extent.size)).collect()
}

fn strings(body: &Body) -> Vec<&str> {
    body.strings.iter().map(|string| str::from_utf8(string).unwrap()).collect()
}

fn codes(object: &Object) -> Vec<&'static str> {
    object.check().iter().map(|finding| finding.code).collect()
}

#[track_caller]
fn assert_refuses<T: Debug>(
    object: &Object,
    kind: ErrorKind,
    edit: impl FnOnce(&mut Object) -> Result<T>,
) {
    let mut edited = object.clone();
    assert_eq!(edit(&mut edited).unwrap_err().kind(), kind);
    assert_eq!(&edited, object);
}

/// One kernel that views the file-scope variable `global` and calls each of `functions`.
fn linked(kernel: &str, global: &str, functions: &[(&str, Option<&str>)]) -> Object {
    let mut object = tiny();
    object.rename_kernel("k", kernel).unwrap();
    object.globals.push(Global::new(global, Type::UD, 1));
    object.kernels[0].body.variables[0].alias_scope = 1;
    for (resolved, &(name, code)) in (0..).zip(functions) {
        let body = code.map(|code| {
            let mut body = Body::new(name).unwrap();
            body.code = code.into();
            body
        });
        object.functions.push(Function::new(name, body));
        object.kernels[0].relocations.functions.push(Relocation::new(7 + resolved, resolved));
    }
    object
}

#[test]
fn the_builder_makes_the_expected_bytes() -> Result<()> {
    let kernel = KernelBuilder::new("k").input("n", Type::UD, 1).code(&[0x34, 0, 0, 0]);
    let mut object = Object::new(Version::new(3, 6));
    object.add_kernel(kernel.gen_binary(Platform::SKL, &[0xa1, 0xa2, 0xa3]).build()?)?;
    assert_eq!(object.to_bytes()?, TINY);
    Ok(())
}

#[test]
fn the_builder_numbers_symbols_and_aligns_inputs() -> Result<()> {
    let kernel = KernelBuilder::new("k")
        .variable("local", Type::F, 8)
        .address("address", 1)
        .predicate("mask", 16)
        .label("start", LabelKind::SUBROUTINE)
        .input("bytes", Type::UB, 3)
        .surface_input("image")
        .sampler_input("filter")
        .input("pointer", Type::UQ, 2)
        .build()?;
    let expected = [
        Input::new(InputKind::GENERAL, 33, 32, 3),
        Input::new(InputKind::SURFACE, 6, 36, 4),
        Input::new(InputKind::SAMPLER, 0, 40, 4),
        Input::new(InputKind::GENERAL, 34, 48, 16),
    ];
    assert_eq!(kernel.inputs, expected);
    assert_eq!(kernel.body.addresses, [Symbol::new(3, 1)]);
    assert_eq!(kernel.body.predicates, [Symbol::new(4, 16)]);
    assert_eq!(kernel.body.labels[0].name, 5);
    assert_eq!(kernel.input_index("filter")?, 2);
    Ok(())
}

#[test]
fn the_builder_reports_its_first_mistake() {
    let kind = |builder: KernelBuilder| builder.build().unwrap_err().kind();
    let too_large = || KernelBuilder::new("k").input("n", Type::UQ, 8192);
    assert_eq!(kind(KernelBuilder::new("k\0")), Refused);
    assert_eq!(kind(too_large()), DoesNotFit);
    assert_eq!(kind(too_large().variable("\0", Type::D, 1)), DoesNotFit);
}

#[test]
fn adding_a_gen_binary_moves_everything_by_one_header_entry() -> Result<()> {
    let mut object = tiny();
    object.kernels[0].add_gen_binary(Platform::DG2, &[1, 2])?;
    assert_eq!(derived(&object), [49, 68, 90, 64]);
    assert_eq!(gen_entries(&object), [(5, 117, 3), (13, 120, 2)]);
    assert_eq!(object.to_bytes()?[117..], [0xa1, 0xa2, 0xa3, 1, 2]);
    Ok(())
}

#[test]
fn replacing_a_gen_binary_changes_only_it_and_its_size() -> Result<()> {
    let mut object = tiny();
    assert_eq!(*object.kernels[0].replace_gen_binary(None, &[9])?, [0xa1, 0xa2, 0xa3]);
    assert_eq!(object.to_bytes()?, tiny_with(&[(32, 1), (108, 9)])[..109]);
    Ok(())
}

#[test]
fn retagging_changes_one_byte() -> Result<()> {
    let mut object = tiny();
    assert_eq!(object.kernels[0].retag_gen_binary(None, Platform(200))?, Platform::SKL);
    object.kernels[0].retag_gen_binary(None, Platform(200))?;
    assert_eq!(object.to_bytes()?, tiny_with(&[(27, 200)]));
    Ok(())
}

#[test]
fn removing_or_stripping_a_gen_binary_takes_its_entry_too() -> Result<()> {
    let (mut removed, mut stripped) = (tiny(), tiny());
    removed.kernels[0].remove_gen_binary(Some(Platform::SKL))?;
    assert_eq!(derived(&removed), [31, 68, 72, 64]);
    assert_eq!(removed.to_bytes()?[31..], TINY[40..108]);
    assert_eq!(stripped.strip_gen_binaries(), 1);
    assert_eq!(stripped, removed);
    Ok(())
}

#[test]
fn gen_edits_refuse_what_is_taken_missing_or_ambiguous() -> Result<()> {
    let (skl, dg2, pvc) = (Platform::SKL, Platform::DG2, Platform::PVC);
    let mut object = tiny();
    object.kernels[0].add_gen_binary(dg2, &[1])?;
    assert_refuses(&object, Refused, |it| it.kernels[0].add_gen_binary(skl, &[1]));
    assert_refuses(&object, Refused, |it| it.kernels[0].retag_gen_binary(Some(skl), dg2));
    assert_refuses(&object, Refused, |it| it.kernels[0].replace_gen_binary(None, &[1]));
    assert_refuses(&object, NotFound, |it| it.kernels[0].remove_gen_binary(Some(pvc)));
    object.kernels[0].gen_binaries = vec![GenBinary::new(skl, &[1]); 255];
    assert_refuses(&object, DoesNotFit, |it| it.kernels[0].add_gen_binary(dg2, &[1]));
    object.strip_gen_binaries();
    assert_refuses(&object, NotFound, |it| it.kernels[0].remove_gen_binary(None));
    Ok(())
}

#[test]
fn an_attribute_is_added_changed_and_removed() -> Result<()> {
    let mut object = tiny();
    // The name takes 8 bytes before the inputs, and the attribute 4 + 1 + 1 after them.
    object.kernels[0].body.set_attribute("SLMSize", AttributeValue::U8(4))?;
    assert_eq!(derived(&object), [40, 82, 89, 78]);
    assert_eq!(gen_entries(&object), [(5, 122, 3)]);
    assert_eq!(object.to_bytes()?[110..118], [1, 0, 3, 0, 0, 0, 1, 4]);

    object.kernels[0].body.set_attribute("SLMSize", AttributeValue::U16(0x102))?;
    assert_eq!(object.to_bytes()?[110..119], [1, 0, 3, 0, 0, 0, 2, 2, 1]);

    assert_eq!(object.kernels[0].body.remove_attribute("SLMSize")?, AttributeValue::U16(0x102));
    assert_eq!(derived(&object), [40, 76, 89, 72]);
    Ok(())
}

#[test]
fn attribute_edits_refuse_what_a_driver_would_misread() {
    let cases = [
        ("NoBarrier", AttributeValue::U8(0), Refused),
        ("SLMSize", AttributeValue::String("4".into()), Refused),
        ("SLMSize", AttributeValue::Flag, Refused),
        ("AsmName", AttributeValue::U8(1), Refused),
        ("", AttributeValue::Flag, Refused),
        ("a\0b", AttributeValue::Flag, Refused),
        ("Note", AttributeValue::Bytes(vec![1; 256]), DoesNotFit),
    ];
    for (name, value, kind) in cases {
        assert_refuses(&tiny(), kind, |it| it.kernels[0].body.set_attribute(name, value));
    }
    assert_refuses(&tiny(), NotFound, |it| it.kernels[0].body.remove_attribute("SLMSize"));
}

#[test]
fn an_input_is_found_by_its_name() -> Result<()> {
    let mut object = tiny();
    let input = object.kernels[0].input_mut("n")?;
    (input.offset, input.size) = (0x140, 8);
    assert_eq!(object.to_bytes()?, tiny_with(&[(90, 0x40), (91, 1), (92, 8)]));

    assert_refuses(&object, NotFound, |it| it.kernels[0].input_mut("m").copied());
    object.kernels[0].inputs.push(Input::new(InputKind::GENERAL, 32, 64, 4));
    assert_refuses(&object, Refused, |it| it.kernels[0].input_mut("n").copied());
    Ok(())
}

#[test]
fn renaming_changes_the_header_and_the_body() -> Result<()> {
    let mut object = tiny();
    object.rename_kernel("k", "q")?;
    assert_eq!(object.to_bytes()?, tiny_with(&[(9, b'q'), (45, b'q')]));
    object.rename_kernel("q", "abc")?;
    assert_eq!(derived(&object), [42, 70, 85, 66]);
    Ok(())
}

#[test]
fn a_symbol_that_shared_the_kernels_name_keeps_it() -> Result<()> {
    let shared = tiny_with(&[(57, 1)]);
    let mut object = Object::parse(&shared)?;
    object.rename_kernel("k", "k")?;
    assert_eq!(object.to_bytes()?, shared);
    object.rename_kernel("k", "q")?;
    let body = &object.kernels[0].body;
    assert_eq!(strings(body), ["", "k", "n", "q"]);
    assert_eq!((body.name, body.variables[0].name), (3, 1));
    Ok(())
}

#[test]
fn kernel_edits_refuse_bad_names() -> Result<()> {
    let mut object = tiny();
    object.add_kernel(Kernel::new("other")?)?;
    for name in ["other", "", "a\0b"] {
        assert_refuses(&object, Refused, |it| it.rename_kernel("k", name));
    }
    assert_refuses(&object, Refused, |it| it.add_kernel(Kernel::new("k")?));
    assert_refuses(&object, NotFound, |it| it.rename_kernel("K", "q"));
    assert_refuses(&object, NotFound, |it| it.remove_kernel("K"));
    assert_refuses(&object, NotFound, |it| it.extract_kernel("K"));
    assert_refuses(&object, DoesNotFit, |it| it.rename_kernel("k", "n".repeat(256)));
    object.version = Version::new(3, 7);
    object.rename_kernel("k", "n".repeat(256))
}

#[test]
fn removing_and_extracting_leave_the_other_kernel_as_it_was() -> Result<()> {
    let mut object = tiny();
    object.kernels.insert(0, Kernel::new("first")?);
    assert_eq!(object.extract_kernel("k")?.to_bytes()?, TINY);
    assert_eq!(object.remove_kernel("first")?.name, "first");
    assert_eq!(object.to_bytes()?, TINY);
    object.remove_kernel("k")?;
    assert_eq!(object.to_bytes()?, b"CISA\x03\x06\0\0\0\0\0\0");
    Ok(())
}

#[test]
fn merging_points_relocations_at_the_new_places() -> Result<()> {
    let mut object = linked("a", "x", &[("f", Some("F")), ("g", None)]);
    object.merge(linked("b", "y", &[("h", Some("H")), ("g", Some("G"))]), Duplicates::Refuse)?;

    let code = |function: &Function| function.body.as_ref().unwrap().code[0];
    assert_eq!(object.functions.iter().map(code).collect::<Vec<_>>(), b"FGH");
    assert_eq!(object.globals[1].name, "y");
    let to = Relocation::new;
    let (a, b) = (&object.kernels[0].relocations, &object.kernels[1].relocations);
    assert_eq!((&a.variables[..], &a.functions[..]), (&[][..], &[to(7, 0), to(8, 1)][..]));
    // The alias 0 stood for itself, and now needs a relocation to reach `y`.
    assert_eq!(b.variables, [to(0, 1)]);
    assert_eq!(b.functions, [to(7, 2), to(8, 1)]);
    Ok(())
}

#[test]
fn extracted_kernels_rejoin() -> Result<()> {
    let mut whole = linked("a", "x", &[("f", Some("F"))]);
    whole.kernels[0].body.code = vec![0x67, 0, 0, 0, 7, 0, 0, 0].into(); // fcall f
    whole.add_kernel(Kernel::new("b")?)?;
    let (mut a, b) = (whole.extract_kernel("a")?, whole.extract_kernel("b")?);
    assert_eq!((&b.globals, &b.functions), (&whole.globals, &whole.functions));
    assert_refuses(&a, Refused, |it| it.merge(b.clone(), Duplicates::Refuse));
    a.merge(b, Duplicates::ShareIdentical)?;
    assert_eq!(a, whole);
    Ok(())
}

#[test]
fn merging_refuses_clashes_and_dangling_references() {
    let ours = linked("a", "x", &[("f", Some("F"))]);
    let changed = |change: fn(&mut Object)| {
        let mut object = linked("b", "x", &[]);
        change(&mut object);
        object
    };
    for theirs in [
        linked("a", "y", &[]),
        linked("b", "y", &[("f", Some("other code"))]),
        changed(|it| it.version = Version::new(3, 7)),
        changed(|it| it.globals[0].elements = 2),
        changed(|it| it.globals.clear()),
    ] {
        assert_refuses(&ours, Refused, |it| it.merge(theirs, Duplicates::ShareIdentical));
    }
}

#[test]
fn stripping_paths_keeps_file_names_and_indexes() -> Result<()> {
    let mut object = tiny();
    let body = &mut object.kernels[0].body;
    body.strings.set(2, "a/b")?;
    body.strings.push(r"C:\work\k.cpp")?;
    body.set_attribute("AsmName", AttributeValue::String("out/k.asm".into()))?;
    assert_eq!(object.strip_paths(), 2);
    let body = &object.kernels[0].body;
    assert_eq!(strings(body), ["", "k", "a/b", "k.cpp", "AsmName"]);
    assert_eq!(body.attribute("AsmName"), Some(AttributeValue::String("k.asm".into())));
    assert_eq!(object.strip_paths(), 0);
    Ok(())
}

#[test]
fn stripping_instructions_keeps_the_tables() -> Result<()> {
    let mut object = tiny();
    assert_eq!(object.strip_instructions(), 4);
    let mut expected = tiny_with(&[(14, 64), (28, 104), (94, 0)]);
    expected.drain(104..108);
    assert_eq!(object.to_bytes()?, expected);
    Ok(())
}

#[test]
fn a_stripped_body_keeps_its_stale_fields_until_it_gets_code() -> Result<()> {
    let mut bytes = tiny_with(&[(14, 64), (28, 104), (94, 200), (98, 99)]);
    bytes.drain(104..108);
    let mut object = Object::parse(&bytes)?;
    object.compact();
    assert_eq!(object.strip_instructions(), 0);
    assert_eq!(object.to_bytes()?, bytes);
    object.kernels[0].body.code = (&[0x34, 0, 0, 0]).into();
    assert_eq!(object.to_bytes()?, TINY);
    Ok(())
}

#[test]
fn repair_corrects_offsets_and_compact_also_drops_unused_bytes() -> Result<()> {
    // A byte of slack in the body, a gap of two before the GEN binary, and a trailer.
    let loose = |changes: &[(usize, u8)]| {
        let bytes = tiny_with(&[&[(14, 69), (28, 111)], changes].concat());
        [&bytes[..108], b"sgg", &bytes[108..], b"t"].concat()
    };
    let wrong = loose(&[(18, 80), (98, 63)]);
    let mut object = Object::parse(&wrong)?;
    assert_eq!(object.to_bytes()?, wrong);
    assert_eq!(codes(&object), ["wrong-offset", "wrong-offset", "slack", "cut-native-code"]);

    let mut repaired = object.clone();
    repaired.repair();
    assert_eq!(repaired.to_bytes()?, loose(&[]));
    object.compact();
    assert_eq!(object.to_bytes()?, TINY);
    assert_ne!(object, repaired);
    Ok(())
}

#[test]
fn a_value_too_wide_for_its_field_fails_the_write_with_its_path() {
    const WIDE: u32 = 1 << 16;
    type Change = fn(&mut Kernel);
    // The field, the change, and the first minor version of 3 in which it fits.
    let cases: [(&str, Change, Option<u8>); 11] = [
        ("name", |it| it.name = "n".repeat(256).into(), Some(7)),
        ("name", |it| it.body.name = WIDE, Some(4)),
        ("variables[0].name", |it| it.body.variables[0].name = WIDE, Some(4)),
        ("variables[0].alias", |it| it.body.variables[0].alias = WIDE, Some(4)),
        ("inputs[0].id", |it| it.inputs[0].id = WIDE, Some(4)),
        ("inputs", |it| it.inputs = it.inputs.repeat(256), Some(5)),
        ("variables[0].type", |it| it.body.variables[0].ty = Type(16), None),
        ("variables[0].alignment", |it| it.body.variables[0].alignment = Alignment(16), None),
        ("surfaces", |it| it.body.surfaces = vec![Symbol::new(0, 1); 256], None),
        ("gen_binaries", |it| it.gen_binaries = vec![it.gen_binaries[0].clone(); 256], None),
        ("attributes[0].value", |it| it.body.attributes.push(Attribute::new(0, [0; 256])), None),
    ];
    for (field, change, fits_from) in cases {
        for minor in 2..=8 {
            let mut object = tiny();
            object.version = Version::new(3, minor);
            change(&mut object.kernels[0]);
            let failure = object.to_bytes().err().map(|it| (it.kind(), it.path().to_owned()));
            let fits = fits_from.is_some_and(|first| minor >= first);
            let expected = (!fits).then(|| (DoesNotFit, format!("kernels[0].{field}")));
            assert_eq!(failure, expected, "{field} in 3.{minor}");
        }
    }
}

#[test]
fn a_version_that_is_too_old_is_not_written() {
    let error = Object::new(Version::new(3, 1)).to_bytes().unwrap_err();
    assert_eq!((error.kind(), error.path()), (Unsupported, "version"));
}

#[test]
fn parsing_takes_the_vector_without_copying_it() -> Result<()> {
    let bytes = TINY.to_vec();
    let start = bytes.as_ptr();
    let kernel = &Object::parse(bytes)?.kernels[0];
    assert_eq!(kernel.body.strings.get(1).unwrap().as_ptr(), start.wrapping_add(45));
    assert_eq!(kernel.body.code.as_ptr(), start.wrapping_add(104));
    assert_eq!(kernel.gen_binaries[0].bytes.as_ptr(), start.wrapping_add(108));
    Ok(())
}

#[test]
fn a_clone_is_edited_on_another_thread_without_touching_the_original() -> Result<()> {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Object, Header, Reader, KernelBuilder, Blob, Error)>();

    let original = tiny();
    let mut clone = original.clone();
    std::thread::spawn(move || clone.rename_kernel("k", "q")).join().unwrap()?;
    assert_eq!(original.to_bytes()?, TINY);
    Ok(())
}

#[test]
fn renaming_twice_spares_a_string_that_only_the_code_uses() -> Result<()> {
    // The variable shares the kernel's name, which leaves `n` to the code, as a callee's name is.
    let mut object = Object::parse(tiny_with(&[(57, 1)]))?;
    object.rename_kernel("k", "n")?;
    object.rename_kernel("n", "q")?;
    assert_eq!(strings(&object.kernels[0].body), ["", "k", "n", "q"]);
    Ok(())
}

#[test]
fn merging_refuses_two_bodies_for_one_declaration() {
    let theirs = linked("b", "y", &[("f", Some("one")), ("f", Some("two"))]);
    for duplicates in [Duplicates::Refuse, Duplicates::ShareIdentical] {
        let ours = linked("a", "x", &[("f", None)]);
        assert_refuses(&ours, Refused, |it| it.merge(theirs.clone(), duplicates));
    }
}

#[test]
fn adding_a_kernel_refuses_a_name_that_cannot_be_written() {
    assert_refuses(&tiny(), DoesNotFit, |it| it.add_kernel(Kernel::new("n".repeat(256))?));
}

#[test]
fn an_object_equals_its_rewrite_when_a_gap_ends_up_last() -> Result<()> {
    let bytes = tiny_with(&[(28, 110), (32, 1)]);
    let mut object = Object::parse(bytes)?;
    object.kernels[0].replace_gen_binary(None, Vec::new())?;
    assert_eq!(object.to_bytes()?, tiny_with(&[(28, 110), (32, 0)])[..110]);
    assert_eq!(Object::parse(object.to_bytes()?)?, object);
    Ok(())
}

#[test]
fn an_empty_body_past_the_end_is_reported_in_the_header() {
    let error = Object::parse(tiny_with(&[(10, 200), (14, 0)])).unwrap_err();
    assert_eq!((error.offset(), error.path()), (Some(14), "kernels[0].size"));
}
