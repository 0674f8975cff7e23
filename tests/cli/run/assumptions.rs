//! What a run takes from the object, and what it must assume.

use serde_json::json;

use super::{json, patch, pixels, sandbox};

const LAUNCH: &str = "--threads 2x2 --arg 0=gray:16x4:in.raw --arg 1=gray:16x4 --save 1=out.raw";

#[test]
fn each_assumption_is_a_warning_and_is_listed() {
    let sandbox = sandbox();
    for (script, assumption) in [
        ("s/LOC 4/wait 0x0:ub/", "the `wait` at brighten[6]"),
        ("/decl target/s/=1/=2/; /input target/s/=36 size=4/=48 size=8/", "array of 2 surfaces"),
    ] {
        patch(&sandbox, script, "new.isa");
        let warning = sandbox.ok(&format!("isakit run new.isa {LAUNCH} --arg 2=0")).stderr;
        assert!(warning.contains("warning") && warning.contains(assumption), "{warning}");
        assert_eq!(sandbox.read("out.raw"), pixels());
        assert!(sandbox.ok("isakit run new.isa --list").stdout.contains(assumption));
    }
    patch(&sandbox, "s/3.6/4.1/", "new.isa");
    assert_eq!(json(&sandbox, 0, "isakit run new.isa --list")["assumptions"], json!([]));
}

#[test]
fn a_row_of_a_variable_is_one_register_of_the_gpu() {
    let sandbox = sandbox();
    let script = "s/3.6/4.1/; /decl amount/s/=1 /=33 /; s/=40 size=2/=64 size=66/; s/amount(0,0)/amount(1,0)/";
    patch(&sandbox, script, "plain.isa");
    sandbox.ok("isakit gen add plain.isa --platform pvcxt --with in.raw -o pvc.isa");
    let amounts = Vec::from_iter((0..33).map(|element| element.to_string())).join(",");
    for (kernel, element, warns) in [
        ("plain.isa", 16, true),
        ("plain.isa --platform dg2", 16, false),
        ("plain.isa --platform pvc", 32, false),
        ("pvc.isa", 32, false),
    ] {
        let outcome = sandbox.ok(&format!("isakit run {kernel} {LAUNCH} --arg 2={amounts}"));
        assert_eq!(outcome.stderr.contains("a register has 32 bytes"), warns, "{kernel}");
        assert_eq!(sandbox.read("out.raw")[0], element, "{kernel}");
    }
}

#[test]
fn local_memory_is_rounded_up_to_a_power_of_two() {
    let sandbox = sandbox();
    for (oword, status) in [(255, 0), (256, 1)] {
        let script = format!(
            "s/LOC 3/.kernel_attr SLMSize=3/; s/LOC 5/oword_st (1) %slm {oword}:ud pixels.0/"
        );
        patch(&sandbox, &script, "new.isa");
        sandbox.exits(status, &format!("isakit run new.isa {LAUNCH} --arg 2=0"));
    }
}

#[test]
fn the_launch_fills_an_implicit_input_unless_it_is_given() {
    let sandbox = sandbox();
    patch(&sandbox, "s/.input amount/.implicit_LOCAL_ID amount/", "new.isa");
    let launch = LAUNCH.replace("--threads 2x2", "--groups 1x2 --group-size 2x1");
    for (flags, [left, right]) in [("", [0, 1]), ("--arg amount=7", [7, 7])] {
        sandbox.ok(&format!("isakit run new.isa {launch} {flags}"));
        assert_eq!(sandbox.read("out.raw")[7..9], [pixels()[7] + left, pixels()[8] + right]);
    }
}
