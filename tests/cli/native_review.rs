//! Native code in `diff` and `textconv`.

use isakit::native::{Generation, text};
use isakit::visa::Object;
use serde_json::Value;

use crate::sandbox::Sandbox;

/// `sum_dg2.isa`, with `edit` applied to the text of its GEN binary.
fn patched(sandbox: &Sandbox, name: &str, edit: impl Fn(String) -> String) {
    let mut object = Object::parse(sandbox.read("corpora/samples/sum_dg2.isa")).unwrap();
    let binary = &mut object.kernels[0].gen_binaries[0];
    let source = edit(text::disassemble(&binary.bytes, Generation::XeHpg));
    binary.bytes = text::assemble(&source, Generation::XeHpg).unwrap().code.into();
    sandbox.write(name, object.to_bytes().unwrap());
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    patched(&sandbox, "old.isa", |text| text);
    patched(&sandbox, "constant.isa", |text| text.replacen("128:w", "64:w", 1));
    patched(&sandbox, "flags.isa", |text| {
        text.replace("f0.0", "f9").replace("f1.0", "f0.0").replace("f9", "f1.0")
    });
    sandbox
}

fn native_details(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let line = sandbox.exits(1, &format!("isakit diff --json old.isa {arguments}")).stdout;
    let line: Value = serde_json::from_str(&line).unwrap();
    let changes = line["changes"].as_array().unwrap();
    let native = changes.iter().find(|change| change["kind"] == "native-changed").unwrap();
    serde_json::from_value(native["details"].clone()).unwrap()
}

#[test]
fn a_patched_gen_binary_is_listed_unasked() {
    let details = native_details(&sandbox(), "constant.isa");
    assert_eq!(details.len(), 2);
    assert!(details[0].starts_with("- ") && details[0].contains("128:w"), "{details:?}");
    assert!(details[1].starts_with("+ ") && details[1].contains("64:w"), "{details:?}");
}

#[test]
fn renaming_is_a_difference_that_only_exact_lists() {
    let sandbox = sandbox();
    let printed = sandbox.exits(1, "isakit diff old.isa flags.isa").stdout;
    assert!(printed.contains("only renaming"), "{printed}");
    assert_eq!(native_details(&sandbox, "flags.isa"), [""; 0]);
    let details = native_details(&sandbox, "flags.isa --exact");
    assert!(details.len() >= 2, "{details:?}");
    assert!(details.iter().all(|line| line.contains("f0.0") || line.contains("f1.0")));
}

#[test]
fn a_lost_wait_is_called_out() {
    let sandbox = sandbox();
    patched(&sandbox, "hasty.isa", |text| {
        let is_wait = |line: &&str| line.contains("sync.") && line.contains(".dst");
        Vec::from_iter(text.lines().filter(|line| !is_wait(line))).join("\n")
    });
    let printed = sandbox.exits(1, "isakit diff old.isa hasty.isa").stdout;
    assert!(printed.contains("missing waits: 0 -> "), "{printed}");
    for arguments in ["hasty.isa old.isa", "old.isa flags.isa"] {
        let printed = sandbox.exits(1, &format!("isakit diff {arguments}")).stdout;
        assert!(!printed.contains("missing waits"), "{printed}");
    }
}

#[test]
fn textconv_changes_only_with_what_the_code_does() {
    let sandbox = sandbox();
    let added = |name: &str| {
        let script =
            format!("isakit textconv old.isa > a; isakit textconv {name} | diff a - | grep '^>'");
        Vec::from_iter(sandbox.ok(&script).stdout.lines().map(str::to_owned))
    };
    let hash = added("flags.isa");
    assert!(hash.len() == 1 && hash[0].contains("GEN binary for DG2"), "{hash:?}");
    let constant = added("constant.isa");
    assert!(constant.len() == 2 && constant[1].contains("64:w"), "{constant:?}");
}

#[test]
fn a_rebuild_has_a_summary_and_shows_a_repeated_change_once() {
    let sandbox = sandbox();
    sandbox.ok(
        "mkdir a b && for n in 1 2 3 4; do cp old.isa a/$n.isa; cp constant.isa b/$n.isa; done \
        && cp old.isa a/5.isa && cp flags.isa b/5.isa",
    );
    let printed = sandbox.exits(1, "isakit diff a b").stdout;
    assert!(printed.starts_with("5 objects changed\n"), "{printed}");
    assert!(printed.contains("\n1.isa\n2.isa\n3.isa\n4.isa\n  kernel sum: "), "{printed}");
    assert_eq!(printed.matches("64:w").count(), 1, "{printed}");
    assert_eq!(sandbox.exits(1, "isakit diff a b --full").stdout.matches("64:w").count(), 4);
}
