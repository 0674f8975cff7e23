//! `isakit callable`, and the shared commands on a ChipCallable.

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/callable/three-children.bin new.bin
        cp corpora/callable/three-children-128.bin old.bin");
    sandbox
}

#[test]
fn shared_commands_find_the_format() {
    let sandbox = sandbox();
    let info = sandbox.info("old.bin");
    assert_eq!((&info["header_size"], &info["total_size"]), (&8864.into(), &9857.into()));
    assert_eq!(info["content_hash"], "0x5d58ad0e78edf7bb");
    assert_eq!(info["aicore_image_hash"], "0xcca5401c041309ab");
    sandbox.ok("isakit check old.bin && isakit rewrite old.bin -o - | cmp - old.bin");
    sandbox.ok("isakit dump old.bin | isakit build - -o - | cmp - old.bin");
    assert!(sandbox.exits(1, "isakit diff old.bin new.bin").stdout.contains("128 -> 256"));
    assert!(sandbox.ok("isakit textconv new.bin").stdout.contains("child 7\n"));
    let cut = sandbox.exits(1, "head -c 10000 new.bin > cut.bin; isakit check cut.bin");
    assert!(cut.stdout.contains("children[1].header"), "{}", cut.stdout);
}

#[test]
fn zeros_are_a_callable_only_when_the_user_says_so() {
    let sandbox = sandbox();
    sandbox.write("zeros.bin", [0; 9376]);
    let found = sandbox.ok("isakit scan --json zeros.bin new.bin").stdout;
    assert!(found.contains("chipcallable") && !found.contains("zeros"), "{found}");
    sandbox.refuses("isakit callable patch zeros.bin --base 0 -o out", "--slots");
    sandbox.ok("isakit callable patch zeros.bin --base 0 --slots 128 -o out");
    assert_eq!(sandbox.info("zeros.bin --format chipcallable-128")["header_size"], 8864);
    assert_eq!(sandbox.info("zeros.bin --format chipcallable-256")["header_size"], 9376);
}

#[test]
fn a_patched_image_stays_patched_when_children_move() {
    let sandbox = sandbox();
    sandbox.ok("isakit callable patch new.bin --base 0x100000000 --in-place");
    assert_eq!(sandbox.info("new.bin")["content_hash"], "0xa49803965124fe75");
    sandbox.write("code", [1; 200]);
    sandbox.ok("isakit callable replace new.bin --child 0 --with code --in-place");
    assert_eq!(sandbox.info("new.bin")["children"][1]["resolved_addr"], "0x1000027e0");
    sandbox.ok("isakit callable remove new.bin --child 0 --in-place");
    assert_eq!(sandbox.info("new.bin")["children"][0]["resolved_addr"], "0x100002620");
}
