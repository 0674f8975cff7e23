//! The commands, on rocRoller's architecture tables.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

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
