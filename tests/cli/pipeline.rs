//! What every command that writes has in common.

use serde_json::Value;

use crate::sandbox::{Sandbox, repository};

fn with_source() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/valid/version_3_6.isa k.isa && isakit dis k.isa -o k.visaasm \
        && isakit dump k.isa -o k.json && isakit embed k.isa --name A -o a.c \
        && isakit embed sum.isa --name B -o b.c && cat a.c b.c > two.c && echo 'int x;' > main.c \
        && echo 'int t[] = {1, 2};' > table.inc");
    sandbox
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}"))
}

#[test]
fn no_command_destroys_a_source_or_its_own_input() {
    let sandbox = with_source();
    for (command, victim, advice) in [
        ("asm k.visaasm", "two.c", "isakit asm k.visaasm --into two.c --in-place"),
        ("build k.json", "two.c", "isakit embed OBJECT --into two.c"),
        ("attr set k.isa -k fill NoBarrier", "a.c", "holds 1 object"),
        ("attr set b.c NoBarrier", "two.c", "holds 2 objects"),
        ("embed k.isa --name A", "main.c", "a C source"),
        ("asm k.visaasm", "table.inc", "a C source"),
        ("dis k.isa", "main.c", "a C source"),
        ("embed k.isa --name A", "two.c", "holds 2 objects"),
        ("asm k.visaasm", "k.visaasm", "made from"),
        ("asm - < k.visaasm", "k.visaasm", "made from"),
        ("build k.json", "./k.json", "made from"),
        ("embed k.isa --into a.c", "k.isa", "made from"),
        ("gen replace sum.isa --with k.json --force", "k.json", "made from"),
        ("kpack create --group g --family f --entry 'a#0' gfx942 k.isa", "k.isa", "made from"),
        ("callable create --binary k.isa --func-name f", "k.isa", "made from"),
    ] {
        let before = sandbox.read(victim);
        sandbox.refuses(&format!("isakit {command} -o {victim}"), advice);
        assert_eq!(sandbox.read(victim), before, "{command}");
    }
    // A build writes its outputs again.
    sandbox.ok("isakit embed sum.isa --name A -o a.c && isakit asm k.visaasm -o k.isa \
        && isakit attr set two.c --object B NoBarrier -o b.c");
}

#[test]
fn edits_of_one_file_at_once_all_land() {
    let sandbox = with_source();
    sandbox.ok(
        "for n in $(seq 12); do isakit attr set two.c --object B Mark$n=$n --in-place & done; wait",
    );
    let attributes = &sandbox.info("two.c --object B")["kernels"][0]["attributes"];
    assert!((1..=12).all(|n| attributes[format!("Mark{n}")] == n), "{attributes}");
}

#[test]
fn every_format_reports_its_changes_as_json_and_is_edited_in_a_source() {
    let sandbox = Sandbox::new();
    for (sample, verb, arguments) in [
        ("samples/sum_skl.isa", "attr set", "SLMSize=4"),
        ("kpack/zstd.kpack", "kpack filter", "--arch gfx1101"),
        ("amdhsa/three-gfx90a-v5.hsaco", "amdhsa set", "-k axpy group_segment_fixed_size=64"),
        ("rocroller/four-targets.msgpack", "rocroller filter", "--target gfx942"),
        ("callable/three-children.bin", "callable remove", "--child 7"),
    ] {
        sandbox.ok(&format!("cp corpora/{sample} old && isakit embed old --name K -o k.c"));
        let report =
            json(&sandbox.ok(&format!("isakit {verb} old {arguments} -o new --json")).stdout);
        let diff = json(&sandbox.exits(1, "isakit diff old new --json").stdout);
        assert_eq!((&report["changes"], &report["path"]), (&diff["changes"], &"new".into()));
        sandbox.ok(&format!(
            "isakit {verb} k.c {arguments} --in-place && isakit embed new --name K -o - | cmp - k.c \
             && isakit embed old --into k.c --in-place && isakit diff k.c old"
        ));
    }
}

#[test]
fn commands_that_make_new_files_speak_json() {
    let sandbox = with_source();
    for (command, kind) in [
        ("asm k.visaasm -o new.isa", "object-added"),
        ("merge sum.isa -o k.isa", "version-changed"),
        ("dump sum.isa -o sum.json", "file-written"),
        ("extract two.c --dir all", "file-written"),
    ] {
        let outcome = sandbox.ok(&format!("isakit {command} --json"));
        assert_eq!(
            (&json(&outcome.stdout)["changes"][0]["kind"], &*outcome.stderr),
            (&kind.into(), "")
        );
    }
    sandbox.refuses("isakit strip sum.isa -o - --json", "standard output");
}

#[test]
fn with_json_a_failure_is_a_line_of_json_on_standard_error() {
    let sandbox = Sandbox::new();
    let error = |command: &str| {
        let outcome = sandbox.exits(2, &format!("isakit {command} --json"));
        assert_eq!(outcome.stdout, "");
        json(&outcome.stderr)["error"].clone()
    };
    sandbox.write("cut.isa", b"CISA\x03\x06\x01");
    let cut = error("strip cut.isa --in-place");
    assert_eq!((&cut["offset"], &cut["path"]), (&6.into(), &"kernels".into()));
    assert!(error("info missing")["message"].as_str().unwrap().contains("missing"));
    assert!(error("info --no-such-flag")["message"].is_string());
    sandbox.write("bad.visaasm", ".version 3.6\n.nonsense\n");
    assert_eq!(error("asm bad.visaasm -o out")["line"], 2);
}

#[test]
fn an_edit_of_an_archive_reports_the_finding_that_it_introduces() {
    let sandbox = Sandbox::new();
    let add =
        "isakit kpack add corpora/kpack/plain.kpack --binary lib.so --with sum.isa --force -o out";
    let report = json(&sandbox.ok(&format!("{add} --arch GFX942 --json")).stdout);
    assert_eq!(report["findings"][0]["code"], "unfindable-arch");
}

#[test]
fn embedding_new_code_with_its_old_gen_binary_is_refused() {
    let sandbox = with_source();
    sandbox.ok(
        "sed 's/0x7:d/0x9:d/' k.visaasm > new.visaasm && isakit asm new.visaasm --force -o new.isa",
    );
    for command in ["embed new.isa", "asm new.visaasm"] {
        sandbox.refuses(&format!("isakit {command} --into two.c --object A -o out.c"), "stale");
    }
    sandbox.ok("isakit strip k.isa --instructions -o - | isakit embed - --into a.c -o one.c");
}

#[test]
fn no_format_hides_another() {
    let sandbox = with_source();
    sandbox.ok("isakit embed corpora/kpack/plain.kpack --name P -o - | cat - a.c > both.c");
    let lines = |command: &str| sandbox.ok(&format!("isakit {command}")).stdout.lines().count();
    assert_eq!((lines("info both.c --json"), lines("info both.c --json --all")), (2, 2));
    assert_eq!((lines("scan both.c --json"), lines("check both.c --json")), (2, 2));
    assert_eq!(
        (lines("info both.c --json --format visa"), lines("info both.c --json --layout")),
        (1, 1)
    );
    sandbox.ok("isakit extract both.c --dir out");
    assert!(sandbox.ok("ls out").stdout.lines().count() > 1);
    sandbox.ok("isakit extract both.c --format visa -o - | cmp - out/A.isa");
    for command in ["extract both.c -o -", "dump both.c", "dump both.c --object 0"] {
        sandbox.refuses(&format!("isakit {command}"), "pick one with --format");
    }
    sandbox.ok("isakit dis both.c --object 0");
}

#[test]
fn scan_is_silent_about_a_lookup_table() {
    let table = repository().join("tests/data/cases/not-an-object.c");
    let outcome = Sandbox::new().ok(&format!("isakit scan '{}' --json", table.display()));
    assert_eq!(outcome.stdout + &outcome.stderr, "");
}
