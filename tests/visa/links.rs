//! The same code means something else once its strings, relocations or declarations change.

use isakit::visa::text::{assemble, disassemble};
use isakit::visa::{Duplicates, Object};

const CALLER: &str = r#"
    .version 3.6
    .global "left" type=d num_elts=8
    .global "right" type=d num_elts=8
    .kernel "k"
    .decl V32 type=d num_elts=8
    .decl V33 type=d num_elts=8 alias=<0, 0> alias_scope=1
    .decl V34 type=w num_elts=8
        mov (M1, 8) V32(0,0)<1> V34(0,0)<1;1,0>
        fcall (M1, 1) first 0 0
        ret (M1, 1)
    .gen SKL
    .data 01
    .global_function "first"
        fret (M1, 1)
    .global_function "second"
        barrier
        fret (M1, 1)
"#;

fn object(text: &str) -> Object {
    assemble(text).unwrap().object
}

fn listing() -> String {
    disassemble(&object(CALLER)).text
}

/// Whether the hashes in an edited listing show a stale kernel, and whether a comparison does.
fn is_stale(edited: &str) -> [bool; 2] {
    assert_ne!(edited, listing());
    let assembly = assemble(edited).unwrap();
    let compared = assembly.object.stale_kernels(&object(CALLER)).count();
    [assembly.stale_kernels == [0], compared == 1]
}

#[test]
fn a_call_that_goes_to_another_function_makes_its_kernel_stale() {
    // The call and its string, so that the code keeps its bytes.
    let edited = listing().replacen("first", "second", 2);
    assert_eq!(object(&edited).kernels[0].body.code, object(CALLER).kernels[0].body.code);
    assert_eq!(is_stale(&edited), [true, true]);
}

#[test]
fn so_does_another_file_scope_variable() {
    assert_eq!(is_stale(&listing().replace("alias=<0, 0>", "alias=<1, 0>")), [true, true]);
    assert_eq!(is_stale(&listing().replacen("num_elts=8", "num_elts=16", 1)), [true, true]);
    let relocated = listing().replace(".gen", ".relocation variable 0 1\n.gen");
    assert_eq!(is_stale(&relocated), [true, true]);
    let unused = listing().replace("\"right\" type=d", "\"right\" type=f");
    assert_eq!(is_stale(&unused), [false, false]);
}

#[test]
fn a_new_name_is_no_edit_but_does_not_hide_one() {
    let renamed = listing().replace("first", "third");
    assert!(!is_stale(&renamed)[1]);
    let edited = renamed.replacen("input_size=0", "input_size=1", 1);
    assert_eq!(is_stale(&edited), [true, true]);
}

#[test]
fn a_new_declaration_does_not_stand_in_for_one_that_changed() {
    let old = ".decl V34 v_type=G type=w num_elts=8 align=word";
    let new = ".decl V34 type=hf num_elts=8\n.decl V35 type=w num_elts=8";
    assert_eq!(is_stale(&listing().replace(old, new)), [true, true]);

    let unused = String::from_iter((35..45).map(|id| format!("\n.decl V{id} type=w")));
    assert!(!is_stale(&listing().replace(old, &format!("{old}{unused}")))[1]);
}

#[test]
fn a_merge_does_not_move_a_function_that_is_called_by_position() {
    let part = |number: u32, callee: &str| {
        object(&format!(
            ".version 3.6\n.kernel k{number}\nfcall (M1, 1) {callee} 0 0\nret (M1, 1)\n\
             .global_function f{number}\nfret (M1, 1)"
        ))
    };
    let error = part(1, "0").merge(part(2, "0"), Duplicates::Refuse).unwrap_err();
    assert!(error.message().contains("by its position"), "{error}");
    part(1, "0").merge(part(2, "f2"), Duplicates::Refuse).unwrap();
}

#[test]
fn a_merge_keeps_variables_of_one_name_apart() {
    let text = CALLER.replace("right", "left");
    let mut merged = object(&text);
    merged.merge(object(&text.replace("\"k\"", "\"l\"")), Duplicates::ShareIdentical).unwrap();
    assert_eq!(merged.globals.len(), 2);
    assert_eq!(merged.kernels[1].relocations.variables, []);
}

#[test]
fn a_renamed_kernel_still_calls_the_function_that_had_its_name() {
    let mut object = object(&CALLER.replace("second", "k").replace(") first", ") k"));
    object.rename_kernel("k", "new").unwrap();
    let text = disassemble(&object).text;
    assert!(text.contains("fcall (M1, 1) k 0 0"), "{text}");
    assert!(object.check().iter().all(|finding| finding.code != "name-mismatch"));
}
