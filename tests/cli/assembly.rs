//! `dis` and `asm`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const OBJECT: &str = "corpora/valid/version_3_6.isa";

#[test]
fn a_sound_object_comes_back_in_silence() {
    let script = format!("isakit dis {OBJECT} | isakit asm - -o out.isa && cmp out.isa {OBJECT}");
    assert_eq!(Sandbox::new().ok(&script).stderr, "");
}

#[test]
fn an_edit_of_code_names_the_command_that_mends_the_gen_binary() {
    let script = format!("isakit dis {OBJECT} | sed s/0x7:d/0x8:d/ | isakit asm - -o out.isa");
    let warnings = Sandbox::new().ok(&script).stderr;
    for choice in ["--kernel fill --platform SKL", "--kernel copy --platform TGLLP"] {
        assert!(warnings.contains(&format!("isakit gen compile out.isa {choice}")), "{warnings}");
    }
}

#[test]
fn a_declaration_above_raw_bytes_is_warned_of() {
    let script = "isakit dis corpora/valid/undecodable_code.isa -o k.visaasm &&
        sed '/^.kernel /a .decl new type=d' k.visaasm | isakit asm - -o out.isa";
    let warnings = Sandbox::new().ok(script).stderr;
    assert!(warnings.contains("raw ids") && warnings.contains(".bytes ff"), "{warnings}");
}

#[test]
fn mistakes_leave_the_output_alone() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("sum.isa");
    sandbox.write("k.visaasm", ".version 3.6\n.kernel k\nmove\nret\n");
    sandbox.refuses("isakit asm k.visaasm -o sum.isa", "2 errors; nothing was written");
    assert_eq!(sandbox.read("sum.isa"), before);
}

#[test]
fn one_kernel_is_shown_without_the_extras() {
    let sandbox = Sandbox::new();
    let text = sandbox.ok(&format!("isakit dis {OBJECT} --kernel copy")).stdout;
    assert!(text.contains(".kernel \"copy\"") && text.contains("ret (M1, 1)"), "{text}");
    assert!(["fill", ".strings", ".gen"].iter().all(|word| !text.contains(word)), "{text}");
    sandbox.refuses(&format!("isakit dis {OBJECT} --kernel paste"), "paste");
}

#[test]
fn json_has_a_line_for_each_instruction() {
    let lines = Sandbox::new().ok(&format!("isakit dis {OBJECT} --kernel copy --json")).stdout;
    let last: Value = serde_json::from_str(lines.lines().nth(4).unwrap()).unwrap();
    let expected =
        json!({"kernel": "copy", "offset": 53, "mnemonic": "ret", "text": "ret (M1, 1)"});
    assert_eq!((last, lines.lines().count()), (expected, 5));
}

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
fn code_that_does_not_decode_costs_only_its_own_graph() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("isakit kernel extract {OBJECT} --kernel copy -o copy.isa"));
    sandbox.ok("isakit merge corpora/valid/undecodable_code.isa copy.isa -o both.isa");
    let outcome = sandbox.ok("isakit dis both.isa --dot");
    assert!(outcome.stdout.starts_with("digraph \"copy\""), "{}", outcome.stdout);
    assert!(outcome.stderr.contains("warning") && outcome.stderr.contains("`fill`"));
}
