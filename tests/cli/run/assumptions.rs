//! What a run takes from the object, and what it must assume.

use isakit::gpu::Platform;
use serde_json::json;

use super::{add_binary, json, patch, pixels, sandbox};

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
    add_binary(&sandbox, "plain.isa", Platform::PVCXT, 0, "pvc.isa");
    let amounts = Vec::from_iter((0..33).map(|element| element.to_string())).join(",");
    for (kernel, element) in
        [("plain.isa --platform dg2", 16), ("plain.isa --platform pvc", 32), ("pvc.isa", 32)]
    {
        sandbox.ok(&format!("isakit run {kernel} {LAUNCH} --arg 2={amounts}"));
        assert_eq!(sandbox.read("out.raw")[0], element, "{kernel}");
    }
    add_binary(&sandbox, "pvc.isa", Platform::DG2, 0, "both.isa");
    for kernel in ["plain.isa", "both.isa"] {
        sandbox.refuses(&format!("isakit run {kernel} {LAUNCH} --arg 2={amounts}"), "--platform");
        let listed = json(&sandbox, 0, &format!("isakit run {kernel} --list"));
        assert!(listed["refusal"].as_str().unwrap().contains("--platform"));
    }
}

#[test]
fn threads_that_wait_for_results_need_an_order() {
    let sandbox = sandbox();
    // Each thread copies the block of the thread to its left in the next row, and adds 1.
    let code = [
        ".decl from v_type=G type=d num_elts=2",
        "wait 0x0:ub",
        "add (M1, 1) from(0,0)<1> corner(0,0)<0;1,0> -8:d",
        "add (M1, 1) from(0,1)<1> corner(0,1)<0;1,0> 2:d",
        "media_ld.nomod (8,2) target 0 from(0,0)<0;1,0> from(0,1)<0;1,0> pixels.0",
    ];
    patch(&sandbox, &format!("s/media_ld.*/{}/", code.join(r"\n")), "wave.isa");
    let command = format!("isakit run wave.isa {LAUNCH} --arg 2=1");
    sandbox.refuses(&command, "give it with --order");
    for (order, top_right) in [("rows", 1), ("columns", 2)] {
        sandbox.ok(&format!("{command} --order {order}"));
        assert_eq!(sandbox.read("out.raw")[8], top_right, "{order}");
    }
}

#[test]
fn no_input_gets_a_made_up_value() {
    let sandbox = sandbox();
    patch(&sandbox, "s/.input amount/.implicit_UNDEFINED_6 amount/", "new.isa");
    sandbox.refuses(&format!("isakit run new.isa {LAUNCH}"), "for input 2 (amount)");
    sandbox.ok(&format!("isakit run new.isa {LAUNCH} --arg 2=1"));

    let script = "/decl target/s/=1/=2/; /input target/s/=36 size=4/=48 size=8/; \
                  s/LOC 4/movs (M1_NM, 1) source(0) target(1)/";
    patch(&sandbox, script, "new.isa");
    let fault = sandbox.exits(1, &format!("isakit run new.isa {LAUNCH} --arg 2=0")).stderr;
    assert!(fault.contains("only the first of an array"), "{fault}");

    patch(&sandbox, "s/LOC 5/oword_st (1) %slm 0:ud pixels.0/", "new.isa");
    assert_eq!(json(&sandbox, 0, "isakit run new.isa --list")["can_run"], false);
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
