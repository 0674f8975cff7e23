//! `edit`, with `sed` or a script as the editor.

use std::fs;

use isakit::visa::Object;
use serde_json::Value;

use crate::native_text::mov;
use crate::sandbox::Sandbox;

const STRICT: &str = "TMPDIR=drafts VISUAL= EDITOR='sh editor' isakit edit";
/// Keeps the old GEN binary, so that no compiler is needed.
const EDIT: &str = "TMPDIR=drafts VISUAL= EDITOR='sh editor' isakit edit --force";
const SEVEN_TO_NINE: &str = r#"sed -i s/0x7:d/0x9:d/ "$1""#;

/// Has `k.isa` (kernels `fill` and `copy`), its copy `old.isa`, and `script` as the editor.
fn with_editor(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("editor", script);
    sandbox.ok("mkdir drafts && cp corpora/valid/version_3_6.isa k.isa && cp k.isa old.isa");
    sandbox
}

fn add_tool(sandbox: &Sandbox, script: &str) {
    sandbox.write("script", format!("#!/bin/sh\n{script}\n"));
    sandbox.ok("cp script mock && chmod +x mock");
}

fn drafts(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("drafts")).unwrap();
    entries.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
}

/// The old and new value of each byte that differs.
fn changed_bytes(sandbox: &Sandbox, old: &str, new: &str) -> Vec<(u8, u8)> {
    let (old, new) = (sandbox.read(old), sandbox.read(new));
    assert_eq!(old.len(), new.len());
    old.into_iter().zip(new).filter(|(old, new)| old != new).collect()
}

fn gen_code(sandbox: &Sandbox, kernel: &str) -> Vec<u8> {
    let object = Object::parse(sandbox.read("k.isa")).unwrap();
    object.kernel(kernel).unwrap().gen_binaries[0].bytes.to_vec()
}

#[test]
fn one_constant_of_the_chosen_kernel_changes_alone() {
    for (kernel, other) in [("fill", "copy"), ("copy", "fill")] {
        let sandbox = with_editor(SEVEN_TO_NINE);
        let said = sandbox.ok(&format!("{EDIT} k.isa -k {kernel}")).stderr;
        assert!(said.contains(&format!("forced: `{kernel}` has changed")), "{said}");
        assert_eq!(changed_bytes(&sandbox, "old.isa", "k.isa"), [(7, 9)]);
        sandbox.ok(&format!("isakit dis k.isa -k {other} | grep 0x7:d"));
        assert!(drafts(&sandbox).is_empty());
    }
}

#[test]
fn text_as_editors_save_it_gives_the_same_bytes() {
    let sandbox = with_editor(
        r#"(printf '\357\273\277'; sed 's/0x7:d/0x9:d/; s/$/\r/' "$1"; printf '// é') >new; mv new "$1""#,
    );
    sandbox.ok(&format!("{EDIT} k.isa -k copy -o out.isa && cmp k.isa old.isa"));
    assert_eq!(changed_bytes(&sandbox, "old.isa", "out.isa"), [(7, 9)]);
    sandbox.write("editor", r#"sed s/0x7:d/0x8:d/ "$1" | tr '\n' '\r' >new; mv new "$1""#);
    sandbox.ok(&format!("{EDIT} k.isa -k copy"));
    assert_eq!(changed_bytes(&sandbox, "old.isa", "k.isa"), [(7, 8)]);
}

#[test]
fn a_sources_lengths_follow_an_added_instruction() {
    let sandbox = with_editor(r#"sed -i 's/^block:/&\nbarrier/' "$1""#);
    let embed = "isakit embed k.isa --name K --convention media-sdk --header k.h -o k.cpp";
    sandbox.ok(&format!("{embed} && isakit embed k.isa --name K -o k.c"));
    sandbox.ok(&format!("{EDIT} k.c -k fill && {EDIT} k.cpp -k fill"));
    // A `barrier` is one byte.
    let size = sandbox.read("k.isa").len() + 1;
    sandbox.ok(&format!("grep 'K_SIZE = {size};' k.c && grep -F 'K[{size}]' k.h"));
    for source in ["k.c", "k.cpp"] {
        sandbox.ok(&format!("isakit check {source} && isakit dis {source} -k fill | grep barrier"));
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_and_the_text_is_offered_again() {
    let sandbox = with_editor(
        r#"if grep -n 0x7:zz "$1" >line; then sed -i s/0x7:zz/0x9:d/ "$1"
        else sed -i s/0x7:d/0x7:zz/ "$1"; fi"#,
    );
    let said = sandbox.ok(&format!("echo | {EDIT} k.isa -k copy")).stderr;
    let line = sandbox.ok("cut -d: -f1 line").stdout;
    assert!(said.contains(&format!(".visaasm:{}:35: unknown type", line.trim())), "{said}");
    assert_eq!(changed_bytes(&sandbox, "old.isa", "k.isa"), [(7, 9)]);
}

#[test]
fn a_failure_keeps_the_draft_and_the_file() {
    for (script, options, cause) in [
        (r#"sed -i s/0x9:d/0x9:zz/ "$1""#, "", "unknown type"),
        (r#"echo '.kernel "more"' >>"$1""#, "", "just this one kernel"),
        ("exit 3", "", "the editor `sh editor` failed"),
        ("", "-o absent/k.isa", "absent/k.isa"),
    ] {
        let sandbox = with_editor(&format!("{SEVEN_TO_NINE}\n{script}"));
        let said = sandbox.exits(2, &format!("echo n | {EDIT} k.isa -k fill {options}")).stderr;
        assert!(said.contains(cause) && said.contains("; your text is in "), "{said}");
        assert!(matches!(&drafts(&sandbox)[..], [only] if only.contains("0x9:")), "{script}");
        sandbox.ok("cmp k.isa old.isa");
    }
}

#[test]
fn code_that_outgrows_its_library_can_be_shortened() {
    let sandbox = with_editor(
        r#"if grep -q barrier "$1"; then sed -i '/barrier/d; s/0x7:d/0x9:d/' "$1"
        else sed -i 's/^block:/&\nbarrier/' "$1"; fi"#,
    );
    sandbox.ok("(echo head; cat k.isa; echo tail) >lib && cp lib old");
    let said = sandbox.ok(&format!("echo y | {EDIT} lib -k fill")).stderr;
    assert!(said.contains("1 byte over"), "{said}");
    assert_eq!(changed_bytes(&sandbox, "old", "lib"), [(7, 9)]);
}

#[test]
fn a_script_that_always_says_yes_ends() {
    let sandbox = with_editor(r#"echo mistake >>"$1""#);
    sandbox.refuses(&format!("yes | {EDIT} k.isa -k fill"), "nothing was written; your text is in");
}

#[test]
fn a_draft_that_the_editor_removed_is_not_promised() {
    let said = with_editor(r#"rm "$1""#).exits(2, &format!("{EDIT} k.isa -k fill")).stderr;
    assert!(said.contains("cannot read") && !said.contains("your text"), "{said}");
}

#[test]
fn an_interrupt_meant_for_the_editor_does_not_end_the_edit() {
    let sandbox = with_editor(&format!("kill -INT $(cat pid); {SEVEN_TO_NINE}"));
    sandbox.ok(&format!("echo $$ >pid; exec env {EDIT} k.isa -k fill"));
    assert_eq!(changed_bytes(&sandbox, "old.isa", "k.isa"), [(7, 9)]);
}

#[test]
fn a_function_is_named_in_a_kernels_text_and_its_edit_makes_callers_stale() {
    let sandbox = with_editor(&format!(r#"cp "$1" shown; {SEVEN_TO_NINE}"#));
    sandbox.write("k.visaasm", crate::assembly::WITH_A_CALL);
    sandbox.ok("isakit asm k.visaasm -o old.isa && cp old.isa k.isa");
    sandbox.ok(&format!("{EDIT} k.isa -k caller && grep '^// Functions .*: other, helper$' shown"));
    let said = sandbox.ok(&format!("{EDIT} k.isa --function helper")).stderr;
    assert!(said.contains("`caller` has changed") && !said.contains("loner"), "{said}");
    assert_eq!(changed_bytes(&sandbox, "old.isa", "k.isa"), [(7, 9)]);
}

#[test]
fn an_untouched_text_is_copied_and_never_written_in_place() {
    let sandbox = with_editor("");
    let edit = format!("{STRICT} k.isa -k fill");
    assert!(sandbox.ok(&format!("{edit} --in-place")).stderr.contains("nothing was written"));
    assert!(sandbox.ok(&format!("{edit} --json")).stdout.contains(r#""changes":[]"#));
    sandbox.ok(&format!("echo stale >out.isa && {edit} -o out.isa && cmp out.isa k.isa"));
    assert!(drafts(&sandbox).is_empty());
}

#[test]
fn stale_code_is_compiled_or_refused_and_the_text_is_kept() {
    const COMPILER: &str = "printf 0123456789abcdef >kernel.dat";
    for (answer, flag, compiler, compiles) in [
        ("y", "", COMPILER, true),
        ("Yes", "", COMPILER, true),
        ("", "--compile", COMPILER, true),
        ("", "", COMPILER, false),
        ("y", "", "exit 3", false),
    ] {
        let sandbox = with_editor(SEVEN_TO_NINE);
        add_tool(&sandbox, compiler);
        let edit = format!("echo {answer} | {STRICT} k.isa -k fill {flag} --genx-ir ./mock");
        if compiles {
            let copy = gen_code(&sandbox, "copy");
            sandbox.ok(&format!("{edit} && isakit dis k.isa -k fill | grep 0x9:d"));
            assert_eq!(gen_code(&sandbox, "fill"), b"0123456789abcdef");
            assert_eq!(gen_code(&sandbox, "copy"), copy);
        } else {
            sandbox.refuses(&edit, "Edit it again?");
            sandbox.ok("cmp k.isa old.isa && grep 0x9:d drafts/*");
        }
    }
}

#[test]
fn a_change_made_meanwhile_is_never_undone() {
    let meanwhile = "isakit attr set k.isa -k copy SLMSize=4 --in-place && cp k.isa theirs.isa";
    let sandbox = with_editor(&format!("{SEVEN_TO_NINE}; {meanwhile}"));
    sandbox.refuses(&format!("{EDIT} k.isa -k fill"), "changed while the editor was open");
    sandbox.ok("cmp k.isa theirs.isa && grep 0x9:d drafts/*");

    sandbox.write("editor", format!("{SEVEN_TO_NINE}; sed -i '1i // Theirs.' k.c"));
    sandbox.ok(&format!("isakit embed old.isa --name K -o k.c && {EDIT} k.c -k fill"));
    sandbox.ok("grep Theirs k.c && isakit extract k.c -o out.isa");
    assert_eq!(changed_bytes(&sandbox, "old.isa", "out.isa"), [(7, 9)]);
}

#[test]
fn with_json_every_line_is_json() {
    for (script, status, key) in
        [(SEVEN_TO_NINE, 0, "changes"), (r#"sed -i s/0x7:d/0x7:zz/ "$1""#, 2, "error")]
    {
        let said = with_editor(script).exits(status, &format!("{EDIT} k.isa -k fill --json 2>&1"));
        let lines = said.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        assert!(
            Vec::from_iter(lines).iter().any(|line| line.get(key).is_some()),
            "{}",
            said.stdout
        );
    }
}

#[test]
fn what_cannot_be_edited_is_refused_before_the_editor_opens() {
    let sandbox = with_editor("touch opened");
    for (arguments, cause) in [
        ("k.isa", "fill"),
        ("- <k.isa", "must be a file"),
        ("corpora/pack/vp.bin", "--native edits zebins, packs"),
        ("k.isa --member 1", "--native"),
        ("k.isa --function fill", "no function called `fill`"),
        ("k.isa -k fill --native --compile", "--compile"),
        ("k.isa -k fill --in-place -o out", "--in-place"),
        ("k.isa -k fill --json -o -", "standard output"),
    ] {
        sandbox.refuses(&format!("{EDIT} {arguments}"), cause);
    }
    assert!(!sandbox.path("opened").exists());
}

#[test]
fn native_code_is_put_back_with_its_padding() {
    let sandbox = with_editor(r#"sed -i s/0x8:ud/0x9:ud/ "$1""#);
    sandbox.write("old.bin", [mov(7), mov(8), vec![0; 32]].concat());
    sandbox.ok(&format!("cp old.bin k.bin && {EDIT} k.bin --native -p skl"));
    assert_eq!(changed_bytes(&sandbox, "old.bin", "k.bin"), [(8, 9)]);
}

#[test]
fn a_native_mistake_is_offered_again_and_one_constant_changes_alone() {
    let sandbox = with_editor(
        r#"if grep -q :zz "$1"; then sed -i s/0x4C0:zz/0x4C1:uw/ "$1"
        else grep -n 0x4C0:uw "$1" >line; sed -i s/0x4C0:uw/0x4C0:zz/ "$1"; fi"#,
    );
    sandbox.ok("cp corpora/samples/sum_dg2.isa old.isa && isakit embed old.isa --name K -o k.c");
    let said = sandbox.ok(&format!("echo y | {EDIT} k.c --native")).stderr;
    let line = sandbox.ok("cut -d: -f1 line").stdout;
    assert!(said.contains(&format!(".asm:{}:", line.trim())), "{said}");
    sandbox.ok("isakit extract k.c -o out.isa");
    // A 16-bit constant is stored twice.
    assert_eq!(changed_bytes(&sandbox, "old.isa", "out.isa"), [(0xc0, 0xc1); 2]);
}
