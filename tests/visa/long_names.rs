//! Output stays small when a file refers many times to a name that prints wide.

use std::ops::ControlFlow;

use isakit::visa::text::{assemble, disassemble};
use isakit::visa::{Attribute, Object, explain};

const USES: usize = 1000;

/// A sample whose kernel has all `names` among its strings, and many attributes with one of them.
fn repeating(names: &[&[u8]], used: usize) -> Object {
    let bytes = std::fs::read("corpora/samples/sum_skl.isa").unwrap();
    let mut object = Object::parse(bytes).unwrap();
    let body = &mut object.kernels[0].body;
    let indexes: Vec<u32> = names.iter().map(|name| body.strings.push(name).unwrap()).collect();
    (0..USES).for_each(|_| body.attributes.push(Attribute::new(indexes[used], [])));
    object
}

#[test]
fn a_repeated_name_is_bounded_by_its_printed_width() {
    let plain = repeating(&[b"a"], 0);
    for unit in ["\x01".as_bytes(), b"\xff", b"\"", "\u{202e}".as_bytes(), "\u{fffd}".as_bytes()] {
        let object = repeating(&[&unit.repeat(512 / unit.len())], 0);
        let bytes = object.to_bytes().unwrap();

        let text = disassemble(&object).text;
        assert!(text.len() < disassemble(&plain).text.len() + 10 * USES);
        assert_eq!(assemble(&text).unwrap().object.to_bytes().unwrap(), bytes);

        let outline = object.outline().to_string();
        assert!(outline.len() < plain.outline().to_string().len() + 140 * USES);
        assert!(plain.diff(&object).iter().all(|change| change.message.len() < 200));

        let mut widths = Vec::new();
        explain(bytes, |field| {
            widths.extend(field.path.ends_with(".name").then_some(field.value.len()));
            ControlFlow::Continue(())
        })
        .unwrap();
        assert!(widths.len() > USES && widths.iter().all(|&width| width < 80));
    }
}

#[test]
fn names_that_differ_only_past_the_cut_stay_apart() {
    for length in [30, 200, 600] {
        let [a, b] = [b"a", b"b"].map(|end| [&vec![1; length][..], end].concat());
        let [old, new] = [0, 1].map(|used| repeating(&[&a, &b], used));
        assert_ne!(old.outline().to_string(), new.outline().to_string());
        assert!(old.diff(&new).iter().any(|change| change.kind == "attribute-added"));
    }
}

#[test]
fn text_that_spells_out_a_wide_name_keeps_its_meaning() {
    // Release 1.0.0 wrote such a name at each use. The index tells the two equal strings apart.
    let object = repeating(&[&[1; 512], &[1; 512]], 1);
    let index = object.kernels[0].body.strings.len() - 1;
    let spelled = format!(".kernel_attr \"{}\"#{index}\n", r"\x01".repeat(512));
    let text = disassemble(&object).text.replace(&format!(".kernel_attr #{index}\n"), &spelled);
    let lines = text.lines().filter(|line| !line.starts_with(".numbering"));
    let text = lines.collect::<Vec<_>>().join("\n");
    assert!(text.contains(&spelled));
    assert_eq!(assemble(&text).unwrap().object.to_bytes().unwrap(), object.to_bytes().unwrap());
}

#[test]
fn changes_past_the_limit_are_counted() {
    let old = repeating(&[b"a"], 0);
    let mut new = old.clone();
    let body = &mut new.kernels[0].body;
    let name = body.strings.push("b").unwrap();
    (0..10_007).for_each(|_| body.attributes.push(Attribute::new(name, [])));
    let mut added = old.diff(&new);
    added.retain(|change| change.kind == "attribute-added");
    assert_eq!(added.len(), 10_001);
    assert_eq!(added[10_000].message, "and 7 more of the kind attribute-added");
}

#[test]
fn the_outline_cuts_a_wide_name_in_code() {
    let name = "a".repeat(500);
    let text = format!(".version 3.6\n.kernel \"k\"\n{name}:\njmp (M1, 1) {name}\n");
    let outline = assemble(text).unwrap().object.outline().to_string();
    assert_eq!(outline.matches(&name).count(), 1);
    assert!(outline.lines().any(|line| line.contains("jmp") && line.len() < 160));
}
