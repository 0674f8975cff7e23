//! Which faults the gate holds against an edit, and how often it says so.

use isakit::file::{File, Gate, Proposal};
use isakit::native::Generation;
use isakit::visa::Object;

use crate::native_samples::{assemble, jumping_kernel, link_file, object, source, table};
use crate::sandbox::Sandbox;

fn kernel() -> Vec<u8> {
    jumping_kernel(64, "", 1)
}

fn endless() -> Vec<u8> {
    kernel()[..kernel().len() - 16].to_vec()
}

/// An object in which `count` more kernels have the name of the first.
fn with_twins(count: usize) -> Object {
    let mut object = object(&[kernel()]);
    object.kernels.resize(1 + count, object.kernels[0].clone());
    object
}

#[test]
fn one_more_error_of_an_old_kind_is_refused_however_many_there_were() {
    // `check` lists 100 findings of a kind, and counts the rest.
    for count in [1, 150] {
        let file = File::parse(with_twins(count).to_bytes().unwrap()).unwrap();
        let edited = file.update(file.only().unwrap(), with_twins(count + 1), None);
        assert!(edited.unwrap_err().message().contains("duplicate-kernel"));
    }
    let create =
        |count| Gate::new().create(Proposal::from(with_twins(count)).made_from(with_twins(1)));
    assert!(create(1).is_ok() && create(2).is_err());
}

#[test]
fn a_new_object_warns_only_of_the_errors_that_its_input_had() {
    let inherited = |source| {
        let new = Proposal::from(with_twins(1)).made_from(source);
        Gate::new().force(true).create(new).unwrap().inherited.len()
    };
    assert_eq!([inherited(with_twins(1)), inherited(object(&[endless()]))], [1, 0]);
}

#[test]
fn a_new_object_may_not_have_a_kernel_that_never_ends() {
    let refusal = Gate::new().create(object(&[endless()])).unwrap_err();
    assert!(refusal.message().contains("no-end-of-thread"), "{refusal}");
}

#[test]
fn objections_past_the_tenth_are_counted() {
    let file = File::parse(object(&vec![kernel(); 12]).to_bytes().unwrap()).unwrap();
    let new = object(&vec![endless(); 12]);
    let lines = Gate::new().force(true).update(&file, file.only().unwrap(), new).unwrap().overruled;
    assert_eq!(lines[10..], ["and 2 more like these"]);
}

#[test]
fn what_is_no_whole_kernel_gets_one_objection() {
    let sandbox = Sandbox::new();
    sandbox.write("k_g9.bin", table(kernel()));
    sandbox.write("endless", table(endless()));
    let pack = |code| source("IGVPKRN_G9", vec![code, link_file(&[(0, 0, 32, true)])]);
    sandbox.write("k.c", pack(kernel()));
    sandbox.write("text.c", pack(b"not yet compiled".repeat(8)));
    for edit in ["endless --into k_g9.bin", "text.c --into k.c"] {
        let said = sandbox.exits(2, &format!("isakit embed {edit} -o out")).stderr;
        // The second line is about `--force`.
        assert_eq!(said.lines().count(), 2, "{said}");
    }
}

#[test]
fn bytes_that_were_no_code_may_change_but_not_into_another_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.write("k.c", source("IGVPKRN_XE2", vec![vec![0xff; 128], link_file(&[])]));
    let replace = "isakit pack replace k.c --member 0 --with new -o out.c";
    sandbox.write("new", [0xff; 256]);
    sandbox.ok(replace);
    sandbox.write("new", "not yet compiled".repeat(8));
    sandbox.refuses(replace, "it is text");
}

#[test]
fn text_is_not_added_as_a_gen_binary_but_an_old_one_may_get_another_tag() {
    let sandbox = Sandbox::new();
    sandbox.write("k.isa", object(&[kernel()]).to_bytes().unwrap());
    let add = "isakit gen add k.isa -p bxt --with text --in-place";
    for lines in [8, 1] {
        sandbox.write("text", "not yet compiled".repeat(lines));
        sandbox.refuses(add, "it is text");
    }
    sandbox.ok(&format!("{} --force", add.replace("bxt", "bdw")));
    sandbox.ok("isakit gen retag k.isa -p bdw --to bxt --in-place");
}

#[test]
fn an_old_bad_instruction_excuses_no_new_fault() {
    let sandbox = Sandbox::new();
    let moves = assemble(&"mov (8) r2.0<1>:d 1:d\n".repeat(30), Generation::Xe2);
    let no_instruction = 0x7b_u128.to_le_bytes();
    let code = [&moves[..], &no_instruction].concat();
    sandbox.write("k.c", source("IGVPKRN_XE2", vec![code, link_file(&[])]));
    let edit = |script: &str| {
        format!(
            "isakit gen dis k.c --member 0 | sed '{script}' |
            isakit gen asm k.c --member 0 --with - -o out.c"
        )
    };
    sandbox.ok(&edit("3a nop"));
    sandbox.refuses(&edit("3a jmpi -8"), "bad-jump");
}

#[test]
fn what_replaces_a_member_that_is_no_code_is_judged() {
    let sandbox = Sandbox::new();
    let moves = "mov (8) r2.0<1>:d 1:d\n".repeat(5);
    let no_instruction = 0x7b_u128.to_le_bytes();
    let code = [&assemble(&moves, Generation::Xe2)[..], &no_instruction].concat();
    sandbox.write("k.c", source("IGVPKRN_XE2", vec![code, link_file(&[])]));
    sandbox.write("good.asm", &moves);
    sandbox.write("bad.asm", moves + "jmpi -8\n");
    let edit = |text: &str| format!("isakit gen asm k.c --member 0 -p xe2 --with {text} -o out.c");
    sandbox.ok(&edit("good.asm"));
    sandbox.refuses(&edit("bad.asm"), "bad-jump");
}
