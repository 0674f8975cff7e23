//! Files that belong together change together, and edits that meet take turns.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::sandbox::{Sandbox, repository};

const GROW: &str = "isakit attr set work/k0.c SLMSize=4 --in-place";
const FAULTY: &str = "env --default-signal LD_PRELOAD=./faults.so";

/// Has `faults.so`, and in `work` some sources whose sizes are all in `k.h`. `old` is a copy.
fn sources(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let faults = repository().join("tests/data/faults.c");
    sandbox.ok(&format!("cc -shared -fPIC '{}' -o faults.so; mkdir work", faults.display()));
    let object = sandbox.read("sum.isa");
    let values: String = object.iter().map(|byte| format!("{byte:#04x},\n")).collect();
    let mut header = String::new();
    for index in 0..count {
        let source =
            format!("#include \"k.h\"\nconst unsigned char K{index}[] = {{\n{values}}};\n");
        sandbox.write(&format!("work/k{index}.c"), source);
        header += &format!("#define K{index}_SIZE {}\n", object.len());
    }
    sandbox.write("work/k.h", header);
    sandbox.ok("cp -R work old");
    sandbox
}

/// Starts to grow a source's object, and returns once the program has said what it waits for.
fn start_waiting(sandbox: &Sandbox, source: &str, locked: &str) -> Child {
    let mut child = Command::new(env!("CARGO_BIN_EXE_isakit"))
        .args(["attr", "set", source, "SLMSize=4", "--in-place"])
        .current_dir(sandbox.path("work"))
        .env("LD_PRELOAD", sandbox.path("faults.so"))
        .env("NFS", "1")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, format!("waiting for the lock on {locked}, which another edit holds\n"));
    child
}

fn hold(sandbox: &Sandbox, name: &str) -> File {
    let file = File::open(sandbox.path(name)).unwrap();
    file.lock().unwrap();
    file
}

#[test]
fn a_failed_rename_puts_every_file_back() {
    let sandbox = sources(1);
    sandbox.ok("isakit embed sum.isa --name SUM -o work/sum.c --header work/sum.h");
    sandbox.ok("isakit generate --seed 1 --count 3 --dir work; cp work/* old");
    for fault in
        ["FAIL_SECOND_RENAME=1", "FAIL_LATER_RENAMES=1", "FAIL_SECOND_RENAME=1 NO_HARD_LINKS=1"]
    {
        for command in [
            GROW,
            "isakit embed blend.isa --name SUM -o work/sum.c --header work/sum.h",
            "isakit embed blend.isa --name NEW -o work/new.c --header work/new.h",
            "isakit generate --seed 0 --count 3 --dir work",
            "isakit kpack split corpora/kpack/zstd.kpack --dir work",
            "isakit extract corpora/pack/vp.bin --dir work",
        ] {
            sandbox.refuses(&format!("{FAULTY} {fault} {command}"), "Input/output error");
            sandbox.ok("diff -r old work");
        }
    }
}

#[test]
fn a_signal_waits_for_the_last_rename() {
    let sandbox = sources(1);
    sandbox.ok(&format!("{GROW}; mv work new; ! cmp old/k.h new/k.h"));
    for moment in ["SIGNAL_AT_FLUSH", "SIGNAL_AT_RENAME"] {
        for signal in [1, 2, 15] {
            let script = format!("cp -R old work; {FAULTY} {moment}={signal} {GROW}; exit $?");
            sandbox.exits(128 + signal, &script);
            sandbox.ok("diff -r new work && rm -r work");
        }
    }
}

#[test]
fn a_signal_while_a_folder_is_filled_leaves_it_as_it_was() {
    let sandbox = sources(1);
    let script = format!(
        "{FAULTY} SIGNAL_AT_CLOSE=15 isakit generate --seed 0 --count 9 --dir work; exit $?"
    );
    sandbox.exits(128 + 15, &script);
    sandbox.ok("diff -r old work");
}

#[test]
fn a_write_that_fails_only_at_its_close_leaves_the_folder_as_it_was() {
    let sandbox = sources(1);
    sandbox
        .exits(2, &format!("{FAULTY} FAIL_CLOSE=1 isakit generate --seed 0 --count 9 --dir work"));
    sandbox.ok("diff -r old work");
}

#[test]
fn an_edit_says_that_it_waits_for_a_lock() {
    let sandbox = sources(1);
    let lock = hold(&sandbox, "work/k0.c");
    let mut edit = start_waiting(&sandbox, "k0.c", "k0.c");
    sandbox.ok("diff -r old work");
    drop(lock);
    assert!(edit.wait().unwrap().success());
    sandbox.exits(1, "cmp old/k0.c work/k0.c");
}

#[test]
fn edits_that_share_a_header_all_land() {
    let sandbox = sources(8);
    sandbox.ok("isakit attr set sum.isa SLMSize=4 -o grown.isa");
    let lock = hold(&sandbox, "work/k.h");
    // Each has read the old header by the time that it waits.
    let edits: Vec<Child> =
        (0..8).map(|index| start_waiting(&sandbox, &format!("k{index}.c"), "k.h")).collect();
    drop(lock);
    let mut expected = String::new();
    for (index, mut edit) in edits.into_iter().enumerate() {
        assert!(edit.wait().unwrap().success());
        sandbox.ok(&format!("isakit extract work/k{index}.c -o - | cmp - grown.isa"));
        expected += &format!("#define K{index}_SIZE {}\n", sandbox.read("grown.isa").len());
    }
    assert_eq!(sandbox.read("work/k.h"), expected.as_bytes());
}

#[test]
fn a_header_that_was_rewritten_meanwhile_is_not_overwritten() {
    let sandbox = sources(1);
    let lock = hold(&sandbox, "work/k.h");
    let mut edit = start_waiting(&sandbox, "k0.c", "k.h");
    sandbox.ok("echo 'extern const unsigned char K0[9];' | tee -a old/k.h >> work/k.h");
    drop(lock);
    assert_eq!(edit.wait().unwrap().code(), Some(2));
    sandbox.ok("diff -r old work");
}
