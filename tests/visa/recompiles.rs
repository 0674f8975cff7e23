//! `diff` and the outline show a recompile's real change, and little else.

use std::collections::BTreeMap;
use std::fs;

use isakit::Change;
use isakit::visa::text::assemble;
use isakit::visa::{GenBinary, Object, Platform};

const STEPS: usize = 40;

/// A kernel as a compiler writes it: each of `steps` has a line marker, and a predicate, a label and
/// an alias of its own, which are all numbered in the order of the code.
fn compiled_text(steps: impl IntoIterator<Item = usize>) -> String {
    let mut declarations = ".decl V32 v_type=G type=d num_elts=64\n".to_owned();
    let mut code = String::new();
    for (number, step) in (1..).zip(steps) {
        let (alias, offset) = (32 + number, 4 * step);
        declarations += &format!(
            ".decl V{alias} v_type=G type=ud num_elts=1 alias=<V32, {offset}>
             .decl P{number} v_type=P num_elts=1\n"
        );
        code += &format!(
            "LOC {number}
             cmp.eq (M1, 1) P{number} V32(0,0)<0;1,0> {step:#x}:d
             (P{number}) jmp (M1, 1) BB_{number}
             mov (M1, 1) V{alias}(0,0)<1> 0x1:ud
             BB_{number}:\n"
        );
    }
    format!(".version 3.6\n.kernel \"k\"\n{declarations}.function \"main\"\n{code}ret (M1, 1)\n")
}

fn object(text: &str) -> Object {
    assemble(text).unwrap().object
}

/// Before and after a step is added near the start.
fn recompiled() -> [Object; 2] {
    [compiled_text((0..STEPS).filter(|&step| step != 2)), compiled_text(0..STEPS)]
        .map(|text| object(&text))
}

/// The instructions of the outline that only `new` has, and those that only `old` has.
fn outline_changes(old: &Object, new: &Object) -> [usize; 2] {
    let mut surplus = BTreeMap::<String, isize>::new();
    for (object, sign) in [(old, -1), (new, 1)] {
        for line in object.outline().to_string().lines().filter(|it| it.starts_with("    ")) {
            *surplus.entry(line.to_owned()).or_default() += sign;
        }
    }
    [1, -1].map(|sign| surplus.values().map(|count| (sign * count).max(0).unsigned_abs()).sum())
}

fn kinds(changes: &[Change]) -> Vec<&str> {
    changes.iter().map(|change| change.kind).collect()
}

#[test]
fn a_new_step_adds_its_own_lines_to_the_outline() {
    let [old, new] = recompiled();
    // The label before the new step is followed by the same opcodes, and so keeps its name.
    assert_eq!(outline_changes(&old, &new), [4, 0]);
}

#[test]
fn a_new_step_is_four_instructions_and_three_declarations() {
    let [old, new] = recompiled();
    let changes = old.diff(&new);
    assert_eq!(changes[0].message, "vISA code changed: 0 instructions removed, 4 added");
    let symbols = changes.iter().filter(|change| change.kind == "symbols-changed");
    let details = Vec::from_iter(symbols.flat_map(|change| &change.details));
    assert_eq!(details.len(), 3, "{details:?}");
    assert_eq!(details[0], "added: V35 type=ud num_elts=1 align=dword alias=<V32, 8>");
}

#[test]
fn another_predicate_label_or_alias_shows_in_the_instructions() {
    let text = compiled_text(0..STEPS);
    let old = object(&text);
    for (from, to) in [
        ("(P7) jmp", "(P6) jmp"),
        ("(P7) jmp", "(P8) jmp"),
        ("jmp (M1, 1) BB_7\n", "jmp (M1, 1) BB_6\n"),
        ("jmp (M1, 1) BB_7\n", "jmp (M1, 1) BB_8\n"),
        ("V39(0,0)<1>", "V40(0,0)<1>"),
    ] {
        let new = object(&text.replace(from, to));
        let [added, removed] = outline_changes(&old, &new);
        assert!(added == removed && (1..=5).contains(&added), "{to}: {added}, {removed}");
        assert_eq!(old.diff(&new)[0].details.len(), 2, "{to}");
    }
}

#[test]
fn aliases_that_trade_places_are_not_listed() {
    let text = compiled_text(0..STEPS);
    let [first, second] = [0, 4].map(|offset| format!("alias=<V32, {offset}>"));
    let swap = |text: &str, a: &str, b: &str| text.replace(a, "@").replace(b, a).replace('@', b);
    let swapped = swap(&swap(&text, &first, &second), "V33(", "V34(");
    let (old, new) = (object(&text), object(&swapped));
    assert_eq!(outline_changes(&old, &new), [0, 0]);
    let changes = old.diff(&new);
    assert_eq!(kinds(&changes), ["code-renumbered", "symbols-changed"]);
    assert_eq!(changes[1].message, "variables: declared in another order");
}

#[test]
fn an_unused_alias_of_another_variable_is_listed_beside_changed_code() {
    let with = |aliased: &str, constant: &str| {
        let unused = format!(
            ".decl V90 v_type=G type=f num_elts=8
             .decl V91 v_type=G type=f num_elts=8
             .decl V92 v_type=G type=d num_elts=1 alias=<{aliased}, 0>
             .function"
        );
        object(&compiled_text(0..3).replace(".function", &unused).replace("0x2:d", constant))
    };
    let changes = with("V90", "0x2:d").diff(&with("V91", "0x3:d"));
    assert_eq!(changes[1].message, "variables: 1 of 7 declared differently");
    assert!(changes[1].details[0].ends_with("alias=<V91, 0>"), "{changes:?}");
}

#[test]
fn moved_markers_are_no_change_of_code() {
    let text = compiled_text(0..STEPS);
    let with_binary = |text: &str| {
        let mut object = object(text);
        object.kernels[0].gen_binaries.push(GenBinary::new(Platform::SKL, "native"));
        object
    };
    let old = with_binary(&text);
    let later = text.replace("LOC 40\n", "").replace("ret (M1", "LOC 40\nret (M1");
    for (text, details) in [
        (text.replace("LOC 2\n", "LOC 90\n"), ["- [6] LOC 2", "+ [6] LOC 90"]),
        (later, ["- [196] LOC 40", "+ [200] LOC 40"]),
    ] {
        let new = with_binary(&text);
        let changes = old.diff(&new);
        assert_eq!(kinds(&changes), ["code-changed"]);
        assert_eq!(changes[0].message, "LOC and FILE markers changed: 1 removed, 1 added");
        assert_eq!(changes[0].details, details);
        assert_eq!(new.stale_kernels(&old).count(), 0);
        assert_eq!(outline_changes(&old, &new), [0, 0]);
        assert_ne!(old.outline().to_string(), new.outline().to_string());
    }
    assert_eq!(with_binary(&text.replace("0x5:d", "0x6:d")).stale_kernels(&old).count(), 1);
}

#[test]
fn one_constant_shows_among_moved_markers() {
    let [old, new] = ["old", "new"].map(|side| {
        Object::parse(fs::read(format!("tests/data/cases/lines-{side}.isa")).unwrap()).unwrap()
    });
    let changes = old.diff(&new);
    assert_eq!(kinds(&changes), ["code-changed", "lines-changed"]);
    let [removed, added] = &changes[0].details[..] else { panic!("{changes:?}") };
    assert!(removed.ends_with("0x70:ud") && added.ends_with("0x71:ud"), "{changes:?}");
    assert_eq!(outline_changes(&old, &new), [1, 1]);
}

#[test]
fn the_listing_has_two_instructions_of_context() {
    let text = compiled_text(0..STEPS);
    let edited = text.replace("0x1:d", "0x70:d").replace("0x2:d", "0x71:d");
    let edited = edited.replace("ret (M1, 1)\n", "");
    let listing = object(&text).diff(&object(&edited)).remove(0).listing;
    let starts = listing.iter().map(|line| line.split_inclusive(']').next().unwrap());
    assert_eq!(
        Vec::from_iter(starts).join("|"),
        "  [4]|  [5]|- [7]|+ [7]|  [8]|  [9]|  [10]|- [12]|+ [12]|  [13]|  [14]|...|  [199]|  [200]|- [201]"
    );
}

#[test]
fn a_kernel_with_changed_instructions_comes_first() {
    let text = compiled_text(0..3);
    let with_kernels = |first: &str, second: &str| {
        let mut both = object(first);
        both.kernels.extend(object(&second.replace("\"k\"", "\"edited\"")).kernels);
        both
    };
    let new = with_kernels(&text.replace("LOC 1", "LOC 9"), &text.replace("0x2:d", "0x9:d"));
    let changes = with_kernels(&text, &text).diff(&new);
    let subjects = Vec::from_iter(changes.iter().map(|change| change.subject.as_str()));
    assert_eq!(subjects, ["kernel edited", "kernel k"]);
}

#[test]
fn an_edited_function_makes_stale_the_kernels_that_reach_it() {
    let object = |value: u32| {
        let kernel = |name, call| {
            format!(".kernel \"{name}\"\n{call}\nret (M1, 1)\n.gen SKL size=1\n.data 01\n")
        };
        let text = [
            ".version 3.6\n",
            &kernel("direct", "fcall (M1, 1) inner 0 0"),
            &kernel("indirect", "fcall (M1, 1) outer 0 0"),
            &kernel("apart", "fcall (M1, 1) other 0 0"),
            &kernel("alone", ""),
            &kernel("by_address", ".decl to type=ud\nifcall (M1, 1) to(0,0)<0;1,0> 0 0"),
            ".global_function \"outer\"\nfcall (M1, 1) inner 0 0\nfret (M1, 1)\n",
            ".global_function \"other\"\nfret (M1, 1)\n",
            ".global_function \"inner\"\n.decl v type=d\n",
            &format!("mov (M1, 1) v(0,0)<1> {value}:d\nfret (M1, 1)\n"),
        ];
        assemble(text.concat()).unwrap().object
    };
    let (old, new) = (object(7), object(9));
    let stale = Vec::from_iter(new.stale_kernels(&old).map(|kernel| kernel.name.to_string()));
    assert_eq!(stale, ["direct", "indirect", "by_address"]);
    assert_eq!(old.stale_kernels(&old).count(), 0);

    let text = isakit::visa::text::disassemble(&old).text;
    assert_eq!(assemble(text.replace("0x7:d", "0x9:d")).unwrap().stale_kernels, [0, 1, 4]);
    assert!(assemble(text).unwrap().stale_kernels.is_empty());
}

#[test]
fn a_kernel_that_is_renamed_and_edited_is_stale() {
    let object = |name, value| {
        let code = format!(".decl v type=d\nmov (M1, 1) v(0,0)<1> {value}:d\nret (M1, 1)");
        let text = format!(".version 3.6\n.kernel \"{name}\"\n{code}\n.gen SKL size=1\n.data 01");
        assemble(text).unwrap().object
    };
    assert_eq!(object("new", 9).stale_kernels(&object("old", 7)).count(), 1);
    assert_eq!(object("new", 7).stale_kernels(&object("old", 7)).count(), 0);
}

#[test]
fn variables_that_share_a_name_are_compared_in_their_order() {
    let with_sizes = |first, second| {
        object(&format!(
            ".version 3.6
             .global \"g\" type=ub num_elts={first} align=byte linkage=global
             .global \"g\" type=ub num_elts={second} align=byte linkage=global
             .kernel \"k\"
             .relocation variable 0 0
             ret (M1, 1)
             .gen SKL size=1
             .data 01"
        ))
    };
    assert_eq!(with_sizes(32, 16).stale_kernels(&with_sizes(32, 16)).count(), 0);
    assert_eq!(with_sizes(16, 16).stale_kernels(&with_sizes(32, 16)).count(), 1);
    assert_eq!(with_sizes(32, 32).stale_kernels(&with_sizes(32, 16)).count(), 0);
}
