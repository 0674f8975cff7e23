//! `--against` between two builds of a raw kernel, whose code and interface may both differ.

use isakit::native::{Generation, text};
use serde_json::json;

use super::instructions::storing;
use super::json;
use super::raw::{code, scaler, source};
use crate::sandbox::Sandbox;

const STORE: &str =
    "isakit run new.cpp --against old.cpp --global 16 --local 16 --arg out=buffer:64";
const SCALE: &str = "isakit run new.cpp --against old.cpp --global 8x4 --local 4x2 \
                     --arg out=buffer:4 --arg source=gray:4x2";
const STEP: &str = "step=0x3e000000,0x3e800000";

/// Stores `x + 1`. If the first number of `STEP` is 0, it stores `5 * x + 7`.
const BRANCHING: &str = "
    add (16|M0) r20.0<1>:d r10.0<1;1,0>:d 1:w
    (W) cmp (1|M0) (ne)f0.0 null<1>:d r4.3<0;1,0>:d 0:w
    (W&f0.0) jmpi on
    mul (16|M0) r40.0<1>:d r10.0<1;1,0>:d 5:w
    add (16|M0) r20.0<1>:d r40.0<1;1,0>:d 7:w
    on:";

fn with_builds(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    assert_ne!(old, new);
    sandbox.write("old.cpp", old);
    sandbox.write("new.cpp", new);
    sandbox
}

fn build(body: &str) -> String {
    source(&code(&storing(body)))
}

#[test]
fn other_registers_need_not_run() {
    let sandbox = with_builds(&build(BRANCHING), &build(&BRANCHING.replace("r40", "r50")));
    let line = json(&sandbox, 0, &format!("{STORE} --arg step=1"));
    assert_eq!([&line["differing"], &line["unreached"]], [&json!(0), &json!([])]);
}

#[test]
fn changed_code_that_did_not_run_is_listed_and_passes_only_on_request() {
    let rare = BRANCHING.replace("5:w", "6:w").replace("7:w", "8:w");
    let sandbox = with_builds(&build(BRANCHING), &build(&rare.replace("1:w", "1:d")));
    let command = format!("{STORE} --arg step=1");
    sandbox.refuses(&command, "no thread ran 4 of the 6 instructions that differ");
    sandbox.refuses(&command, "--allow-unreached");
    let report = sandbox.ok(&format!("{command} --allow-unreached")).stdout;
    assert!(report.contains("no thread ran 2 of its 3 changed instructions"), "{report}");
    assert!(report.contains("2 instructions up to 0x0080, from demo[7]: mul"), "{report}");

    let line = json(&sandbox, 2, &command);
    for kernel in [&line, &line["against"]] {
        let stretch = &kernel["unreached"][0];
        assert_eq!([&stretch["first"]["index"], &stretch["last"]["index"]], [7, 8]);
    }
    sandbox.exits(1, &format!("{STORE} --arg step=0 --allow-unreached"));

    // A comparison that ran nothing of the patch never passes.
    sandbox.write("new.cpp", build(&rare));
    sandbox.refuses(&format!("{command} --allow-unreached"), "no thread ran 4 of the 4");
}

/// A kernel that writes one byte of `TARGET`, after a prologue of 16 bytes that has `value`.
fn with_prologue(value: u32, simd_size: u32) -> String {
    let prologue = format!("(W) mov (1|M0) r60.0<1>:d {value}:w");
    let prologue = text::assemble(prologue.as_str(), Generation::Xe2).unwrap().code;
    let store = "(W) mov (8|M0) r12.0<1>:d 0:w
                 (W) mov (1|M0) r20.0<1>:d 9:w
                 (W) send.tgm (1|M0) null r12 r20:1 0x01000000 0x62000007";
    let settings = format!("true, 32, 16, {simd_size},");
    source(&[prologue, code(store)].concat()).replace("true, 32, 0, 16,", &settings)
}

#[test]
fn code_that_the_driver_never_enters_does_not_count() {
    let command = format!("{STORE} --arg target=gray:4x4");
    with_builds(&with_prologue(1, 16), &with_prologue(2, 16)).ok(&command);

    // The driver starts a scalar kernel with local memory at 0, and a run still skips its prologue.
    let sandbox = with_builds(&with_prologue(1, 1), &with_prologue(2, 1));
    sandbox.refuses(&command, "no thread ran 2 of the 2 instructions that differ");
}

#[test]
fn inputs_are_paired_by_name() {
    // `DEMO_ALPHA` moves every other input to another index.
    let more = scaler(0)
        .replace("{DEMO_STEP,", "{DEMO_ALPHA, 20, 0, 4, vp::ARG_KIND_INLINE}, {DEMO_STEP,");
    let more = more.replace("DEMO_CURBE, 5,", "DEMO_CURBE, 6,");
    let command = format!("{SCALE} --arg {STEP} --arg target=gray:8x4");
    let sandbox = with_builds(&scaler(0), &more);
    sandbox.ok(&command);

    let sandbox = with_builds(&more.replace("{DEMO_", "{OLD_KERNEL_"), &scaler(0));
    sandbox.refuses(&command, "has input 0 (OLD_KERNEL_ALPHA)");
    sandbox.ok(&format!("{command} --arg alpha=1"));
    sandbox.ok(&format!("{command} --against-arg ' Alpha = 1'"));
    sandbox.refuses(&format!("{command} --arg alpha=1 --against-arg alpha=1"), "given twice");
    sandbox.exits(1, &format!("{command} --arg alpha=1 --against-arg step=0"));
}

#[test]
fn an_input_of_another_size_needs_a_value_of_its_own() {
    let longer = scaler(0).replace("DEMO_STEP, 12, 0, 8", "DEMO_STEP, 12, 0, 12");
    let sandbox = with_builds(&longer, &scaler(0));
    let command = format!("{SCALE} --arg {STEP} --arg target=gray:8x4");
    sandbox.refuses(&command, "--against-arg");
    sandbox.ok(&format!("{command} --against-arg {STEP},0"));
}

#[test]
fn a_surface_that_only_one_kernel_writes_is_a_difference() {
    let renamed = scaler(0).replace("DEMO_TARGET", "DEMO_A_COPY");
    let sandbox = with_builds(&renamed, &scaler(0));
    let command = format!("{SCALE} --arg {STEP} --arg target=gray:8x4 --arg a_copy=gray:8x4");
    let line = json(&sandbox, 1, &command);
    assert_eq!(line["against"]["changed_alone"], json!([0]));
    assert_eq!(line["surfaces"][2]["differences"][0]["count"], line["surfaces"][2]["changed"]);
}

#[test]
fn the_other_kernel_may_have_another_view_of_a_picture() {
    let sandbox = with_builds(&scaler(0), &format!("{}\n", scaler(0)));
    sandbox.write("zeros.raw", [0; 32]);
    sandbox.write("in.raw", [200; 8]);
    let command = format!("{SCALE}:in.raw --arg {STEP} --arg target=gray:8x4:zeros.raw");
    sandbox
        .exits(1, &format!("{command} --against-arg target=gray:6x3 --save-difference target=d"));
    let outside = (0..32).map(|at| if at % 8 < 6 && at / 8 < 3 { 0 } else { 255 });
    assert_eq!(sandbox.read("d"), Vec::from_iter(outside));
    sandbox.refuses(&format!("{command} --against-arg target=rg:8x4"), "is no view");
}
