//! `dis` and `asm`.

use crate::sandbox::Sandbox;

const OBJECT: &str = "corpora/valid/version_3_6.isa";
/// Two kernels with GEN code, of which `caller` calls the last of three functions.
pub const WITH_A_CALL: &str = r#".version 3.6
.kernel "loner"
ret (M1, 1)
.gen SKL size=16
.data 3100600704020020e00f000610000082
.kernel "caller"
fcall (M1, 1) helper 0 0
ret (M1, 1)
.gen SKL size=16
.data 3100600704020020e00f000610000082
.extern_function "absent"
.global_function "other"
fret (M1, 1)
.global_function "helper"
.decl v v_type=G type=d num_elts=1 align=dword
mov (M1, 1) v(0,0)<1> 0x7:d
fret (M1, 1)
"#;

#[test]
fn colour_stays_out_of_pipes_and_files() {
    let sandbox = Sandbox::new();
    let has_colour = |script: String| sandbox.ok(&script).stdout.contains('\x1b');
    assert!(has_colour(format!("unset NO_COLOR; CLICOLOR_FORCE=1 isakit dis {OBJECT}")));
    assert!(!has_colour(format!("isakit dis {OBJECT}")));
    assert!(!has_colour(format!("CLICOLOR_FORCE=1 isakit dis {OBJECT} -o text && cat text")));
}

#[test]
fn colour_changes_nothing_but_colour() {
    let sandbox = Sandbox::new();
    let coloured = sandbox.ok("unset NO_COLOR; CLICOLOR_FORCE=1 isakit dis blend.isa").stdout;
    let mut pieces = coloured.split('\x1b');
    let first = pieces.next().unwrap().to_owned();
    let plain = pieces.fold(first, |plain, piece| plain + piece.split_once('m').unwrap().1);
    assert_eq!(plain, sandbox.ok("isakit dis blend.isa").stdout);
}

#[test]
fn into_refuses_the_text_of_one_of_several_kernels() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("isakit embed {OBJECT} --name K -o k.c && cp k.c old.c"));
    let asm = "isakit dis k.c -k fill | isakit asm - --into k.c --in-place";
    sandbox.refuses(asm, "does not mention copy");
    sandbox.refuses(&format!("isakit asm {OBJECT} --into k.c --in-place"), "`isakit embed`");
    sandbox.ok("cmp k.c old.c");
}

#[test]
fn into_keeps_what_the_text_does_not_mention_or_refuses() {
    let sandbox = Sandbox::new();
    let into =
        |filter| format!("isakit dis {OBJECT} | {filter} | isakit asm - --into {OBJECT} -o out");
    sandbox.refuses(&into(r#"sed '/^.kernel "copy"/,$d'"#), "does not mention copy");
    sandbox.ok(&into(r"grep -v '^.gen \|^.data '"));
    sandbox.ok(&format!("cmp out {OBJECT}"));
    sandbox.ok(&into("sed s/copy/move/"));
}

#[test]
fn the_callers_of_an_edited_function_are_stale() {
    let sandbox = Sandbox::new();
    sandbox.write("k.visaasm", WITH_A_CALL);
    sandbox.ok("isakit asm k.visaasm -o k.isa");
    for edit in [
        "isakit dis k.isa | sed s/0x7:d/0x9:d/ | isakit asm - --into k.isa --in-place",
        "isakit dis k.isa | sed s/0x7:d/0x9:d/ | isakit asm - -o out",
        "isakit dis k.isa | sed s/num_elts=1/num_elts=2/ | isakit asm - -o out",
        r#"isakit dump k.isa | sed 's/"elements": 1/"elements": 2/' | isakit build - -o out"#,
    ] {
        let said = sandbox.exits(2, edit).stderr;
        assert!(said.contains("`caller` has changed") && !said.contains("loner"), "{said}");
    }
}
