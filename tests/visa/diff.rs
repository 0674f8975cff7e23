//! `Object::diff` and `Object::outline`.

use std::fs;

use isakit::Change;
use isakit::visa::inst::{Instruction, Operand, Region};
use isakit::visa::{
    AttributeValue, Body, Kernel, KernelBuilder, Object, Platform, Table, Type, Variable, Version,
};

use crate::common;

fn kernel(name: &str, code: &str) -> Kernel {
    let mut kernel = KernelBuilder::new(name)
        .input("width", Type::UD, 1)
        .input("height", Type::UD, 1)
        .variable("scratch", Type::F, 8)
        .attribute("SLMSize", AttributeValue::U8(0))
        .attribute("AsmName", AttributeValue::String("a.asm".into()))
        .code(code)
        .gen_binary(Platform::SKL, &format!("gen {code}"))
        .build()
        .unwrap();
    kernel.body.strings.push("/home/ann/a.cpp").unwrap();
    (kernel.inputs[0].offset, kernel.inputs[1].offset) = (32, 36);
    kernel
}

fn object() -> Object {
    // In this version the made-up code does not decode.
    let mut object = Object::new("3.8".parse().unwrap());
    object.kernels = vec![kernel("fill", "foobar"), kernel("copy", "other")];
    object
}

fn read(name: &str) -> Object {
    Object::parse(fs::read(format!("corpora/valid/{name}.isa")).unwrap()).unwrap()
}

/// Each change with its kind, followed by its details.
fn diff_of(old: &Object, edit: impl FnOnce(&mut Object)) -> Vec<String> {
    let mut new = old.clone();
    edit(&mut new);
    assert_ne!(old.outline().to_string(), new.outline().to_string());
    let changes = old.diff(&new).into_iter();
    changes.flat_map(|c| [format!("[{}] {c}", c.kind)].into_iter().chain(c.details)).collect()
}

fn fill_diff(edit: impl FnOnce(&mut Kernel)) -> Vec<String> {
    let lines = diff_of(&object(), |object| edit(&mut object.kernels[0]));
    lines.iter().map(|line| line.replace(" kernel fill:", "")).collect()
}

fn replace_string(kernel: &mut Kernel, old: &str, new: &str) {
    let strings = &mut kernel.body.strings;
    strings.set(strings.position(old).unwrap(), new).unwrap();
}

#[test]
fn arguments() {
    assert_eq!(
        fill_diff(|kernel| kernel.inputs[1].offset = 64),
        ["[argument-moved] argument height moved: offset 36 -> 64"]
    );
    assert_eq!(
        fill_diff(|kernel| kernel.inputs[0].size = 2),
        ["[argument-resized] argument width resized: 4 -> 2 bytes"]
    );
    assert_eq!(
        fill_diff(|kernel| _ = kernel.inputs.remove(0)),
        ["[argument-removed] argument width removed: ud, offset 32, size 4"]
    );
    assert_eq!(
        fill_diff(|kernel| kernel.inputs.swap(0, 1)),
        [
            "[arguments-reordered] arguments are in another order",
            "height: position 1 -> 0",
            "width: position 0 -> 1"
        ]
    );
}

#[test]
fn made_up_names_that_shift_move_no_argument() {
    let with = |builder: KernelBuilder, [first, second]: [&str; 2]| {
        let mut object = object();
        let builder = builder.input(first, Type::UD, 1).input(second, Type::UD, 1);
        object.kernels = vec![builder.build().unwrap()];
        object
    };
    let old = with(KernelBuilder::new("k"), ["V32", "V33"]);
    let new = with(KernelBuilder::new("k").variable("V32", Type::F, 1), ["V33", "V34"]);
    assert_eq!(
        diff_of(&old, |old| *old = new),
        [
            "[symbols-changed] kernel k: variables: 2 -> 3",
            "added: V32 type=f num_elts=1 align=dword"
        ]
    );
}

#[test]
fn attributes_symbols_and_code() {
    assert_eq!(
        fill_diff(|kernel| kernel.body.attributes[0].value = vec![0; 4]),
        ["[attribute-changed] attribute SLMSize changed: 0 (u8) -> 0 (u32)"]
    );
    assert_eq!(
        fill_diff(|kernel| kernel.body.variables[2].elements = 16),
        [
            "[symbols-changed] variables: 1 of 3 declared differently",
            "scratch: type=f num_elts=8 align=dword -> type=f num_elts=16 align=dword"
        ]
    );
    assert_eq!(
        fill_diff(|kernel| kernel.body.code = "fooBaR".into()),
        ["[code-changed] vISA code changed: 2 of 6 bytes, the first at 0x3"]
    );
}

#[test]
fn gen_binaries() {
    assert_eq!(
        fill_diff(|kernel| kernel.gen_binaries[0].bytes = "new".into()),
        ["[gen-changed] GEN binary for SKL changed: 10 -> 3 bytes"]
    );
    assert_eq!(
        fill_diff(|kernel| kernel.gen_binaries[0].platform = Platform::BXT),
        ["[gen-retagged] GEN binary for SKL retagged as BXT"]
    );
}

#[test]
fn only_strings() {
    let rebuild = |kernel: &mut Kernel| {
        replace_string(kernel, "/home/ann/a.cpp", "/home/bo/a.cpp");
        replace_string(kernel, "width", "w\x1b");
        kernel.body.attributes[1].value = b"b.asm".into();
    };
    assert_eq!(
        fill_diff(rebuild),
        [
            "[only-strings] only strings changed",
            r#"AsmName: "a.asm" -> "b.asm""#,
            r#""/home/ann/a.cpp" -> "/home/bo/a.cpp""#,
            r"variable width -> w\x1b"
        ]
    );
    let with_more = fill_diff(|kernel| {
        rebuild(kernel);
        kernel.inputs[1].size = 8;
    });
    assert_eq!(with_more[1], "[strings-changed] strings changed");
}

#[test]
fn kernels() {
    assert_eq!(
        diff_of(&object(), |object| object.rename_kernel("fill", "flood").unwrap()),
        ["[kernel-renamed] kernel flood: renamed from fill"]
    );
    assert_eq!(
        diff_of(&object(), |object| object.kernels[0] = kernel("blur", "third")),
        [
            "[kernel-removed] kernel fill: removed",
            "[kernel-added] kernel blur: added, with 2 arguments"
        ]
    );
    assert_eq!(
        diff_of(&object(), |object| object.kernels.reverse()),
        ["[kernels-reordered] kernels are in another order", "copy", "fill"]
    );
    assert_eq!(
        diff_of(&object(), |object| object.version = "4.1".parse().unwrap()),
        ["[version-changed] version 3.8 -> 4.1"]
    );
}

#[test]
fn functions_variables_and_relocations() {
    let starts = |kind: &str, edit: fn(&mut Object)| {
        let lines = diff_of(&read("linked_3_6"), edit);
        assert!(lines[0].starts_with(kind), "{lines:?}");
    };
    starts("[variable-changed]", |object| object.globals[0].elements += 1);
    starts("[function-changed]", |object| object.functions[0].input_size += 1);
    starts("[relocations-changed]", |object| object.kernels[0].relocations.variables.clear());
}

#[test]
fn gaps_are_only_layout() {
    let old = read("gaps");
    let mut new = old.clone();
    new.compact();
    new.trailer = old.trailer.clone();
    assert_eq!(
        old.diff(&new).iter().map(|change| change.kind).collect::<Vec<_>>(),
        ["only-layout"]
    );
    assert!(old.outline().to_string().contains("\nlayout: kernel "));
    assert!(!new.outline().to_string().contains("gap"));
}

#[test]
fn no_changed_byte_goes_unreported() {
    let bytes = fs::read("corpora/valid/linked_3_6.isa").unwrap();
    let old = Object::parse(bytes.clone()).unwrap();
    assert_eq!(old.diff(&old), []);
    let mut compared = 0;
    for at in 0..bytes.len() {
        let mut bytes = bytes.clone();
        bytes[at] ^= 1;
        let Ok(new) = Object::parse(bytes) else { continue };
        let changes = old.diff(&new);
        assert!(!changes.is_empty(), "{at:#x}");
        let same_content = (&old.kernels, &old.functions, &old.globals)
            == (&new.kernels, &new.functions, &new.globals);
        assert!(same_content || changes[0].kind != "only-layout", "{at:#x}");
        if old.outline().to_string() == new.outline().to_string() {
            assert!(changes[0].kind.starts_with("only-"), "{at:#x}: {changes:?}");
        }
        compared += 1;
    }
    assert!(compared > bytes.len() / 2);
}

#[test]
fn the_outline_hashes_with_fnv_1a() {
    // The published test vector for "foobar".
    assert!(object().outline().to_string().contains("  code: 6 bytes, hash 85944171f73967e8\n"));
}

#[test]
fn a_new_first_kernel_leaves_the_rest_of_the_outline_alone() {
    let mut new = object();
    new.kernels.insert(0, kernel("blur", "third"));
    let old = object().outline().to_string();
    assert!(new.outline().to_string().ends_with(old.strip_prefix("vISA 3.8\n").unwrap()));
}

/// Sets the operand of the field `name` in the first kernel's instruction at `position`.
fn set_operand(object: &mut Object, position: usize, name: &str, operand: Operand) {
    let body = &mut object.kernels[0].body;
    let mut instruction = body.instructions(object.version).nth(position).unwrap().unwrap();
    *instruction.operand_mut(name).unwrap() = operand;
    body.replace_instruction(object.version, position, &instruction).unwrap();
}

/// What a recompile does when it needs one more variable: later ids and made-up names shift.
fn insert_variable(kernel: &mut Kernel, version: Version, index: usize) {
    let body = &mut kernel.body;
    let shift = |id: &mut u32| *id += u32::from(*id >= 32 + index as u32);
    let mut code: Vec<Instruction> = body.instructions(version).map(Result::unwrap).collect();
    for operand in code.iter_mut().flat_map(Instruction::operands_mut) {
        match operand {
            Operand::General { id, .. }
            | Operand::Raw { id, .. }
            | Operand::Symbol { table: Table::Variables, id } => shift(id),
            _ => {}
        }
    }
    body.splice_instructions(version, 0..code.len(), &code).unwrap();
    body.variables.iter_mut().filter(|it| it.alias_scope == 0).for_each(|it| shift(&mut it.alias));
    let inputs = kernel.inputs.iter_mut().filter(|input| input.table() == Some(Table::Variables));
    inputs.for_each(|input| shift(&mut input.id));
    body.variables.insert(index, Variable::new(0, Type::D, 8));
    name_after_ids(body);
}

fn name_after_ids(body: &mut Body) {
    for (id, variable) in (32..).zip(&mut body.variables) {
        variable.name = body.strings.push(format!("V{id}")).unwrap();
    }
}

fn code_lines(object: &Object) -> Vec<String> {
    let outline = object.outline().to_string();
    outline.lines().filter(|line| line.starts_with("    ")).map(str::to_owned).collect()
}

fn code_change(old: &Object, new: &Object) -> Option<Change> {
    old.diff(new).into_iter().find(|change| change.kind.starts_with("code-"))
}

#[test]
fn one_edited_instruction_is_one_line() {
    let old = read("version_3_6");
    let mut new = old.clone();
    set_operand(&mut new, 2, "src0", Operand::immediate(Type::D, 9));
    assert_eq!(
        diff_of(&old, |object| *object = new.clone()),
        [
            "[code-changed] kernel fill: vISA code changed: 1 instruction removed, 1 added",
            "- [2] mov (M1, 8) seven(0,0)<1> 0x7:d",
            "+ [2] mov (M1, 8) seven(0,0)<1> 0x9:d"
        ]
    );
    let (old, new) = (old.outline().to_string(), new.outline().to_string());
    assert_eq!(old.replacen("0x7:d", "0x9:d", 1), new);
}

#[test]
fn another_variable_of_the_same_type_is_a_change_even_after_renumbering() {
    let old = read("version_3_6");
    let mut new = old.clone();
    set_operand(&mut new, 3, "dst", Operand::general(32, Region(0x200)));
    assert_eq!(code_change(&old, &new).unwrap().details.len(), 2);
    insert_variable(&mut new.kernels[0], new.version, 0);
    assert_eq!(code_change(&old, &new).unwrap().details.len(), 2);
}

#[test]
fn renumbering_and_conversion_change_no_instruction() {
    let old = read("version_3_6");
    let mut new = old.clone();
    insert_variable(&mut new.kernels[0], new.version, 0);
    assert_eq!(code_change(&old, &new).unwrap().kind, "code-renumbered");
    assert_eq!(code_change(&old, &read("version_3_2")), None);

    let mut new = old.clone();
    new.kernels[0].body.labels.swap(0, 1);
    for (position, id) in [(0, 1), (1, 0)] {
        set_operand(&mut new, position, "label", Operand::Symbol { table: Table::Labels, id });
    }
    assert_eq!(code_change(&old, &new).unwrap().kind, "code-renumbered");
    assert_eq!(code_lines(&old), code_lines(&new));
}

#[test]
fn arguments_that_trade_places_in_the_code_are_not_renumbered() {
    let reading = |ids: [u8; 2]| {
        let mut object = object();
        object.kernels[0].body.code =
            ids.map(|id| [0x5b, 0, id, 0, 0, 0, 0, 0, 0x21, 1]).concat().into();
        object
    };
    let mut new = reading([33, 32]);
    insert_variable(&mut new.kernels[0], new.version, 2);
    assert_eq!(code_change(&reading([32, 33]), &new).unwrap().kind, "code-changed");
}

#[test]
fn large_unrelated_kernels_are_compared_in_full() {
    let with_numbers = |start: &[u8], first: u32| {
        let mut object = object();
        let code = (first..first + 100_000).flat_map(|it| [start, &it.to_le_bytes()].concat());
        object.kernels[0].body.code = code.collect::<Vec<u8>>().into();
        object
    };
    let old = read("version_3_6");
    let mov = old.kernels[0].body.instructions(old.version).nth(2).unwrap().unwrap();
    let mov = mov.to_bytes(old.version).unwrap();
    // Both `LOC` and this `mov` end in a number of four bytes.
    for (start, is_marker) in [(&[0x52][..], true), (&mov[..mov.len() - 4], false)] {
        let change = with_numbers(start, 0).diff(&with_numbers(start, 100_000)).remove(0);
        assert_eq!((change.lists_markers, change.details.len()), (is_marker, 200_000));
    }
}

#[test]
#[ignore = "needs the real corpus"]
fn a_new_variable_leaves_real_code_alone() {
    let (mut shifted, mut total) = (0, 0);
    for (id, bytes) in common::real_objects() {
        let mut old = Object::parse(bytes).unwrap();
        old.kernels.truncate(1);
        if old.kernels[0].body.is_stripped() {
            continue;
        }
        name_after_ids(&mut old.kernels[0].body);
        let mut new = old.clone();
        insert_variable(&mut new.kernels[0], new.version, old.kernels[0].body.variables.len() / 4);
        assert_eq!(code_change(&old, &new).unwrap().kind, "code-renumbered", "{id}");
        let (before, after) = (code_lines(&old), code_lines(&new));
        shifted += before.iter().zip(&after).filter(|(old, new)| old != new).count();
        total += before.len();

        let code = new.kernels[0].body.instructions(new.version).map(Result::unwrap).enumerate();
        let mut code = code.filter(|(_, it)| !matches!(it.mnemonic(), "loc" | "file"));
        let (middle, _) = code.nth(before.len() / 2).unwrap();
        drop(code);
        new.kernels[0].body.remove_instruction(new.version, middle).unwrap();
        assert_eq!(code_change(&old, &new).unwrap().details.len(), 1, "{id}");
    }
    println!("{shifted} of {total} lines shifted");
    assert!(shifted * 20 < total);
}
