//! The commands, on rocRoller's architecture tables.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, repository};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/rocroller/four-targets.msgpack four && cp corpora/rocroller/one-target.msgpack one");
    sandbox
}

#[test]
fn the_shared_commands_know_a_table() {
    let sandbox = sandbox();
    let info = sandbox.info("one");
    assert_eq!(info["format"], "rocroller-arch");
    assert_eq!(
        info["architectures"],
        json!([{"target": "gfx90a", "capability_count": 6, "instruction_count": 5}])
    );
    sandbox.ok("isakit check four && isakit rewrite four -o - | cmp - four");
    sandbox.ok("isakit dump four | isakit build - -o - | cmp - four");
    assert!(sandbox.ok("isakit scan four --json").stdout.contains("rocroller-arch"));
    assert!(sandbox.ok("isakit textconv one").stdout.contains("  capability MaxVmcnt (58) = 63\n"));
    assert!(sandbox.exits(1, "isakit diff one four").stdout.contains("target gfx90a: removed"));
    sandbox.exits(1, "head -c 100 four | isakit check -");
}

#[test]
fn show_gives_what_upstream_read() {
    let sandbox = sandbox();
    let expected: Value =
        serde_json::from_slice(&sandbox.read("corpora/rocroller/expected.json")).unwrap();
    for architecture in
        expected["samples"]["four-targets.msgpack"]["architectures"].as_array().unwrap()
    {
        let shown =
            sandbox.ok(&format!("isakit rocroller show four --json -t {}", architecture["target"]));
        assert_eq!(serde_json::from_str::<Value>(&shown.stdout).unwrap(), *architecture);
    }
    assert!(sandbox.exits(1, "isakit rocroller show one -c hasxcc").stdout.contains("off"));
}

#[test]
fn edits_can_be_undone_to_the_byte() {
    let sandbox = sandbox();
    sandbox.ok("isakit rocroller set one maxvmcnt=0x1000 200=-7 HasXCC -o new");
    sandbox
        .ok("isakit rocroller set new -i S_BRANCH Wait-Queues=DSQueue,1 is_branch=No --in-place");
    assert_eq!(
        sandbox.exits(1, "isakit rocroller compare one gfx90a gfx90a --with new").stdout,
        "capability 58: 63 -> 4096
capability 95: added
capability 200: added, with the value -7
instruction s_branch: wait_queues [] -> [DSQueue, StoreQueue]
instruction s_branch: is_branch true -> false
"
    );
    sandbox.ok("isakit rocroller remove new 200 95 --in-place");
    sandbox.ok("isakit rocroller set new 58=63 --in-place");
    sandbox.ok("isakit rocroller set new -i s_branch wait_queues= is_branch=true --in-place");
    assert_eq!(sandbox.read("new"), sandbox.read("one"));
}

#[test]
fn a_refused_edit_names_its_cause_and_writes_nothing() {
    let sandbox = sandbox();
    let before = sandbox.read("four");
    for (edit, cause) in [
        ("set four HasXCC", "pick one with --target"),
        ("set four -t gfx942 HasXCC MaxVmcount=1", "did you mean `MaxVmcnt`"),
        ("set four -t gfx942 HasMFMA=0", "remove it to turn it off"),
        ("set four -t gfx942 MaxVmcnt=2147483648", "fits i32"),
        ("set four -t gfx942 latency=1", "add --instruction"),
        ("set four -t gfx942 -i s_brnch latency=1", "did you mean `s_branch`"),
        ("set four -t gfx942 -i s_branch max_offset=-1", "fits u32"),
        ("remove four -t gfx942 HasXCC", "gfx942 has no capability HasXCC"),
        ("filter four -t gfx942,gfx950", "no target is called `gfx950`"),
        ("filter sum.isa -t gfx942", "not a rocRoller architecture table"),
    ] {
        sandbox.refuses(&format!("isakit rocroller {edit} --in-place"), cause);
    }
    assert_eq!(sandbox.read("four"), before);
}

#[test]
fn an_edit_by_name_needs_names_that_fit() {
    let sandbox = sandbox();
    sandbox.write(
        "newer",
        std::fs::read(repository().join("tests/data/cases/newer-ids.msgpack")).unwrap(),
    );
    sandbox.write(
        "names.hpp",
        "enum Value { MaxVmcnt = 72, DefaultWavefrontSize = 85, MaxLdsSize = 98 };",
    );
    sandbox.refuses("isakit rocroller set newer -t gfx942 MaxVmcnt=31 -o new", "give --names");
    sandbox.ok("isakit rocroller set newer -t gfx942 MaxVmcnt=31 --names names.hpp -o new");
    sandbox.ok("isakit rocroller set newer -t gfx942 72=31 -o - | cmp - new");
    let compare = "isakit rocroller compare newer gfx942 gfx942 --with new --names names.hpp";
    assert_eq!(sandbox.exits(1, compare).stdout, "capability MaxVmcnt (72): 63 -> 31\n");
}
