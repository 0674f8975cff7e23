//! `dis` and `asm`.

use crate::sandbox::Sandbox;

const OBJECT: &str = "corpora/valid/version_3_6.isa";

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
