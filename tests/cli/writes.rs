//! Whatever happens to a write, the old file or the new one is there, whole, with its permissions.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::sandbox::Sandbox;

const PROGRAM: &str = env!("CARGO_BIN_EXE_isakit");
const NOBODY: u32 = 65534;
/// Renames the kernel of `sum.isa`.
const EDIT: &str = "isakit kernel rename --to sun";

fn set_mode(sandbox: &Sandbox, name: &str, mode: u32) {
    fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    sandbox.path(name).metadata().unwrap().mode() & 0o7777
}

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.path(".").metadata().unwrap().uid() == 0
}

fn is_edited(sandbox: &Sandbox, name: &str) -> bool {
    sandbox.info(name)["kernels"][0]["name"] == "sun"
}

fn temporary_files(sandbox: &Sandbox) -> Vec<fs::DirEntry> {
    let entries = fs::read_dir(sandbox.path(".")).unwrap().map(Result::unwrap);
    entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b".isakit-")).collect()
}

#[test]
#[ignore = "mounts a tmpfs, which needs root or user namespaces"]
fn a_full_disk_keeps_the_old_file() {
    let sandbox = Sandbox::new();
    // The mount ends with its namespace, however the test ends.
    let script = format!(
        "set -e; mkdir disk; mount -t tmpfs -o size=64k tmpfs disk
        cp sum.isa disk; chmod 640 disk/sum.isa; cat /dev/zero > disk/filler 2> /dev/null || true
        {EDIT} disk/sum.isa --in-place || echo $?
        {EDIT} sum.isa -o disk/new.isa || echo $?
        cmp sum.isa disk/sum.isa; stat -c %a disk/sum.isa; ls -A disk"
    );
    sandbox.write("script", script);
    let user = if is_root(&sandbox) { "" } else { "--map-root-user" };
    let outcome = sandbox.ok(&format!("unshare --mount {user} sh script"));
    assert_eq!(outcome.stdout, "2\n2\n640\nfiller\nsum.isa\n");
    assert_eq!(outcome.stderr.matches("No space left on device").count(), 2);
}

#[test]
fn a_file_size_limit_keeps_the_old_file_and_leaves_no_other() {
    let sandbox = Sandbox::new();
    let old = sandbox.read("sum.isa");
    for destination in ["--in-place", "-o new.isa"] {
        sandbox.refuses(&format!("ulimit -f 1; {EDIT} sum.isa {destination}"), "File too large");
    }
    assert_eq!(sandbox.read("sum.isa"), old);
    assert!(!sandbox.path("new.isa").exists() && temporary_files(&sandbox).is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_an_error() {
    let sandbox = Sandbox::new();
    for command in ["rewrite sum.isa -o -", "rewrite sum.isa -o /dev/fd/3", "info sum.isa"] {
        sandbox.refuses(&format!("isakit {command} > /dev/full 3>&1"), "No space left on device");
    }
}

#[test]
fn a_read_only_folder_keeps_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("mkdir locked && cp sum.isa locked && cp '{PROGRAM}' isakit"));
    for (name, mode) in
        [(".", 0o755), ("isakit", 0o755), ("locked/sum.isa", 0o666), ("locked", 0o555)]
    {
        set_mode(&sandbox, name, mode);
    }
    let mut command = Command::new(sandbox.path("isakit"));
    command.args(["kernel", "rename", "--to", "sun", "--in-place", "locked/sum.isa"]);
    if is_root(&sandbox) {
        command.uid(NOBODY).gid(NOBODY);
    }
    let output = command.current_dir(sandbox.path(".")).output().unwrap();
    set_mode(&sandbox, "locked", 0o777);

    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("cannot write locked/sum.isa: Permission denied"), "{message}");
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(sandbox.read("locked/sum.isa"), sandbox.read("sum.isa"));
    // Only the folder stood in the way.
    assert!(command.output().unwrap().status.success());
    assert!(is_edited(&sandbox, "locked/sum.isa"));
    assert_eq!(mode(&sandbox, "locked/sum.isa"), 0o666);
}

#[test]
fn a_kill_leaves_the_old_file_or_the_new() {
    let sandbox = Sandbox::new();
    // The trailing bytes make the write last long enough to be hit.
    let old = [sandbox.read("sum.isa"), vec![7; 8 << 20]].concat();
    sandbox.write("big.isa", &old);
    sandbox.ok(&format!("{EDIT} big.isa -o new.isa"));
    let new = sandbox.read("new.isa");

    let mut interrupted = 0;
    for round in 0..500 {
        sandbox.write("big.isa", &old);
        set_mode(&sandbox, "big.isa", 0o640);
        let mut command = Command::new(PROGRAM);
        command.args(EDIT.split(' ').skip(1)).args(["big.isa", "--in-place"]);
        let mut child =
            command.current_dir(sandbox.path(".")).stderr(Stdio::null()).spawn().unwrap();
        while temporary_files(&sandbox).is_empty() && child.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        thread::sleep(Duration::from_micros(20 << (round % 12)));
        child.kill().unwrap();
        child.wait().unwrap();

        let found = sandbox.read("big.isa");
        assert!(found == old || found == new, "round {round} left {} bytes", found.len());
        assert_eq!(mode(&sandbox, "big.isa"), 0o640);
        for leftover in temporary_files(&sandbox) {
            fs::remove_file(leftover.path()).unwrap();
            interrupted += 1;
        }
        if round >= 11 && interrupted >= 3 {
            return;
        }
    }
    panic!("only {interrupted} kills hit a write");
}

#[test]
fn a_symbolic_link_is_followed_and_kept() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "mkdir in && ln -s ../sum.isa in/near && ln -s in/near far && ln -s ../made in/dangling",
    );
    set_mode(&sandbox, "sum.isa", 0o600);
    sandbox.ok(&format!("{EDIT} far --in-place && isakit rewrite far -o in/dangling"));
    assert!(["far", "in/near", "in/dangling"].iter().all(|link| sandbox.path(link).is_symlink()));
    assert!(is_edited(&sandbox, "sum.isa") && is_edited(&sandbox, "made"));
    assert_eq!(mode(&sandbox, "sum.isa"), 0o600);

    sandbox.refuses("ln -s ring ring && isakit rewrite sum.isa -o ring", "symbolic links");
    assert!(sandbox.path("ring").is_symlink());
}

#[test]
fn the_output_may_be_the_input() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{EDIT} sum.isa -o new.isa && ln -s copy link"));
    for (arguments, bits) in
        [("copy -o copy", 0o444), ("copy -o link", 0o4750), ("- -o copy < copy", 0o600)]
    {
        sandbox.ok("rm -f copy && cp sum.isa copy");
        set_mode(&sandbox, "copy", bits);
        sandbox.ok(&format!("{EDIT} {arguments}"));
        assert_eq!((sandbox.read("copy"), mode(&sandbox, "copy")), (sandbox.read("new.isa"), bits));
    }
}

#[test]
fn the_owner_stays_and_another_hard_link_keeps_the_old_content() {
    let sandbox = Sandbox::new();
    if is_root(&sandbox) {
        chown(sandbox.path("sum.isa"), Some(NOBODY), Some(NOBODY)).unwrap();
    }
    sandbox.ok(&format!("ln sum.isa other && {EDIT} sum.isa --in-place"));
    assert!(is_edited(&sandbox, "sum.isa") && !is_edited(&sandbox, "other"));
    let owner = |name| sandbox.path(name).metadata().map(|file| (file.uid(), file.gid())).unwrap();
    assert_eq!(owner("sum.isa"), owner("other"));
}

#[test]
fn extracting_over_a_file_keeps_its_permissions() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit embed sum.isa --name SUM -o sum.c && isakit extract sum.c --dir out");
    set_mode(&sandbox, "out/SUM.isa", 0o600);
    sandbox.ok("isakit extract sum.c --dir out");
    assert_eq!(mode(&sandbox, "out/SUM.isa"), 0o600);
}

#[test]
fn an_open_file_is_written_to_and_not_replaced() {
    let sandbox = Sandbox::new();
    let expected = [b"before\n", &sandbox.read("sum.isa")[..], b"after\n"].concat();
    for script in [
        "(echo before; isakit rewrite sum.isa -o /dev/stdout; echo after) > log",
        "echo before > log; isakit rewrite sum.isa -o /dev/stdout >> log; echo after >> log",
        "echo before > log; (isakit rewrite sum.isa -o /dev/fd/3; echo after >&3) 3>> log",
    ] {
        sandbox.ok(script);
        assert!(sandbox.read("log") == expected, "{script}");
    }
    sandbox.refuses(&format!("{EDIT} /dev/stdin --in-place < sum.isa"), "only a plain file");
}
