//! What `asm --into` keeps, and refuses to lose, where the text says less than the object.

use isakit::visa::Object;

use crate::sandbox::Sandbox;

const INTO: &str = "isakit asm new.visaasm --into k.isa -o out";

/// Has the object `file` as `k.isa`, and its text after the `sed` script as `new.visaasm`.
fn with_edit(file: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("cp {file} k.isa && isakit dis k.isa | sed '{script}' >new.visaasm"));
    sandbox
}

fn result(sandbox: &Sandbox) -> Object {
    Object::parse(sandbox.read("out")).unwrap()
}

#[test]
fn a_kernel_alone_keeps_the_functions_and_globals_of_its_object() {
    let kernel = ".kernel k\nret (M1, 1)\n";
    let global = ".global g type=d num_elts=8 align=dword linkage=global\n";
    let function = ".global_function f\nfret (M1, 1)\n";
    let sandbox = Sandbox::new();
    sandbox.write("old.visaasm", format!(".version 3.6\n{global}{kernel}{function}"));
    sandbox.ok("echo stand-in >code && isakit asm old.visaasm -o k.isa");
    sandbox.ok("isakit gen add k.isa -p skl --with code --in-place");
    for (text, functions_and_globals) in [
        (format!(".version 3.6\n{kernel}"), (1, 1)),
        (format!(".version 3.6\n{kernel}{function}"), (1, 0)),
        (format!(".version 3.6\n{global}{kernel}"), (0, 1)),
        (format!(".version 3.7\n{kernel}"), (0, 0)),
    ] {
        sandbox.write("new.visaasm", &text);
        sandbox.ok(INTO);
        let new = result(&sandbox);
        assert_eq!((new.functions.len(), new.globals.len()), functions_and_globals, "{text}");
    }
}

#[test]
fn relocations_that_the_text_states_are_not_taken_from_the_object() {
    let script = r"/^\.\(gen\|data\) /d; /^\.relocation function/d";
    let sandbox = with_edit("corpora/valid/linked_3_6.isa", script);
    sandbox.ok(&format!("{INTO} --force"));
    assert_eq!(result(&sandbox).kernels[0].relocations.functions, []);
}

#[test]
fn a_gen_binary_that_the_text_lacks_is_not_dropped() {
    with_edit("corpora/valid/several_gen_binaries.isa", r"/^\.gen BDW/,+1d")
        .refuses(INTO, "the text lacks a GEN binary that `fill` has");
}

#[test]
fn another_name_is_a_rename_only_with_the_same_gen_binary() {
    let rename = r#"s/"copy"/"move"/"#;
    let file = "corpora/valid/version_3_6.isa";
    with_edit(file, rename).ok(INTO);
    with_edit(file, &format!(r"{rename}; /^\.gen TGLLP/,+1d"))
        .refuses(INTO, "does not mention copy");
}

#[test]
fn an_object_without_gen_binaries_takes_the_text_of_another_kernel() {
    with_edit("corpora/valid/no_gen_binary.isa", "s/fill/pour/").ok(INTO);
}

#[test]
fn a_kernel_is_not_lost_because_another_has_the_same_gen_binary() {
    let sandbox = with_edit("$CASES/brighten-skl.isa", "");
    sandbox.ok("isakit kernel rename k.isa --to twin -o twin.isa");
    sandbox.ok("isakit merge k.isa twin.isa -o both.isa && mv both.isa k.isa");
    sandbox.refuses(INTO, "does not mention twin");
}

#[test]
fn edited_text_brings_no_stale_gen_binary_into_another_object() {
    let sandbox = with_edit("$CASES/brighten-skl.isa", "s/add.sat/add/");
    sandbox.ok("isakit gen remove k.isa -p skl --in-place");
    sandbox.refuses(INTO, "stale GEN binary for SKL");
}
