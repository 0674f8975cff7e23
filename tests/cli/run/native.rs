//! GEN binaries: `--code`, and what `--against` runs.

use isakit::gpu::Platform;
use isakit::native::{Generation, text};
use isakit::run::{Plan, Program};
use isakit::visa::{GenBinary, Object};
use serde_json::json;

use super::{json, patch, pixels, sandbox};
use crate::sandbox::Sandbox;

const LAUNCH: &str = "--threads 2x2 --arg 0=gray:16x4:in.raw --arg 1=gray:16x4 --arg 2=40";

/// `brighten` for Tiger Lake.
const BRIGHTEN: &str = "
    (W) and (1|M0) r4.0<1>:ud r0.1<0;1,0>:ud 0xFFF:uw
    (W) shl (1|M0) r4.0<1>:ud r4.0<0;1,0>:ud 3:uw
    (W) shr (1|M0) r4.1<1>:ud r0.1<0;1,0>:ud 12:uw
    (W) shl (1|M0) r4.1<1>:ud r4.1<0;1,0>:ud 1:uw
    (W) mov (1|M0) r4.2<1>:ud 0x10007:ud
    (W) add (1|M0) a0.0<1>:ud r1.0<0;1,0>:ud 0x2190000:ud
    (W) send.dc1 (8|M0) r5 r4 null 0x0 a0.0
    add (16|M0) (sat)r6.0<2>:ub r5.0<16;16,1>:ub r1.4<0;1,0>:uw
    mov (16|M0) r5.0<1>:ub r6.0<32;16,2>:ub
    (W) add (1|M0) a0.0<1>:ud r1.1<0;1,0>:ud 0x20A8000:ud
    (W) send.dc1 (8|M0) null r4 r5 0x40 a0.0
    (W) send.ts (8|M0) null r127 null 0x0 0x02000010 {EOT}";

/// Copies an object with that binary, in which `from` has become `to`.
fn add_native(sandbox: &Sandbox, object: &str, [from, to]: [&str; 2], name: &str) {
    assert!(BRIGHTEN.contains(from));
    let code =
        text::assemble(BRIGHTEN.replacen(from, to, 1).as_str(), Generation::XeLp).unwrap().code;
    let mut object = Object::parse(sandbox.read(object)).unwrap();
    object.kernels[0].gen_binaries.push(GenBinary::new(Platform::TGLLP, code));
    sandbox.write(name, object.to_bytes().unwrap());
}

/// Also has `good.isa`, and `wraps.isa`, whose binary alone forgets to saturate.
fn with_binaries() -> Sandbox {
    let sandbox = sandbox();
    add_native(&sandbox, "old.isa", ["", ""], "good.isa");
    add_native(&sandbox, "old.isa", ["(sat)", ""], "wraps.isa");
    sandbox
}

#[test]
fn a_negated_source_makes_a_division_signed() {
    let sandbox = sandbox();
    let addition = "add (16|M0) (sat)r6.0<2>:ub r5.0<16;16,1>:ub r1.4<0;1,0>:uw";
    for (function, addend) in [("iqot", -7 / 3), ("irem", -7 % 3)] {
        let division = format!(
            "(W) mov (1|M0) r7.0<1>:d 7:w
             (W) mov (1|M0) r8.0<1>:ud 3:uw
             (W) math.{function} (1|M0) r9.0<1>:d -r7.0<0;1,0>:d r8.0<0;1,0>:ud
             add (16|M0) (sat)r6.0<2>:ub r5.0<16;16,1>:ub r9.0<0;1,0>:w"
        );
        add_native(&sandbox, "old.isa", [addition, &division], "divides.isa");
        sandbox.ok(&format!("isakit run divides.isa --code native {LAUNCH} --save 1=out.raw"));
        let expected = pixels().into_iter().map(|pixel| pixel.saturating_add_signed(addend));
        assert_eq!(sandbox.read("out.raw"), Vec::from_iter(expected), "{function}");
    }
}

#[test]
fn a_gen_binary_runs_with_the_launch_of_its_visa_code() {
    let sandbox = with_binaries();
    let result = |flags: &str| {
        sandbox.ok(&format!("isakit run wraps.isa {flags} {LAUNCH} --save 1=out.raw"));
        sandbox.read("out.raw")
    };
    let each = |change: fn(u8) -> u8| Vec::from_iter(pixels().into_iter().map(change));
    assert_eq!(result("--code native"), each(|pixel| pixel.wrapping_add(40)));
    assert_eq!(result("--code ' NATIVE' --platform tgllp"), each(|pixel| pixel.wrapping_add(40)));
    assert_eq!(result(""), each(|pixel| pixel.saturating_add(40)));

    sandbox.refuses(&format!("isakit run old.isa --code native {LAUNCH}"), "has no GEN binary");
    let command = format!("isakit run good.isa --code native --platform skl {LAUNCH}");
    sandbox.refuses(&command, "no GEN binary for SKL, only for TGLLP");
    let listed = json(&sandbox, 0, "isakit run good.isa --list --code native");
    assert_eq!([&listed["code"], &listed["can_run"]], [&json!("native"), &json!(true)]);
}

#[test]
fn both_codes_show_a_stale_binary() {
    let sandbox = with_binaries();
    sandbox.ok(&format!("isakit run good.isa --code both {LAUNCH}"));
    let line = json(&sandbox, 1, &format!("isakit run wraps.isa --code both {LAUNCH}"));
    assert_eq!([&line["code"], &line["against"]["code"]], ["native", "visa"]);
    let wrapping = pixels().into_iter().filter(|pixel| pixel.checked_add(40).is_none()).count();
    assert_eq!(line["surfaces"][1]["differences"][0]["count"], wrapping);
    sandbox.refuses(&format!("isakit run old.isa --code both {LAUNCH}"), "has no GEN binary");
}

#[test]
fn against_runs_whichever_code_differs() {
    let sandbox = with_binaries();
    patch(&sandbox, "s/add.sat/add/", "wrong.isa");
    add_native(&sandbox, "wrong.isa", ["", ""], "stale.isa");
    add_native(&sandbox, "old.isa", ["3:uw", "3:ud"], "harmless.isa");
    add_native(&sandbox, "wrong.isa", ["3:uw", "3:ud"], "mixed.isa");
    for (files, status, code) in [
        ("wraps.isa --against good.isa", 1, "native"),
        ("wraps.isa --against good.isa --code visa", 0, "visa"),
        ("harmless.isa --against good.isa", 0, "native"),
        ("stale.isa --against good.isa", 1, "visa"),
        ("stale.isa --against good.isa --code native", 0, "native"),
        ("stale.isa --against good.isa --code both", 1, "visa"),
        ("mixed.isa --against good.isa", 1, "visa"),
        // A GPU runs a binary where there is one, and else the vISA code.
        ("wraps.isa --against old.isa", 1, "native"),
        ("old.isa --against wraps.isa", 1, "visa"),
        ("old.isa --against wraps.isa --platform skl", 1, "visa"),
        ("good.isa --against old.isa", 0, "native"),
    ] {
        let line = json(&sandbox, status, &format!("isakit run {files} {LAUNCH}"));
        assert_eq!(line["code"], code, "{files}");
    }
}

#[test]
fn a_binary_that_differs_and_cannot_run_never_passes() {
    let sandbox = sandbox();
    super::add_binary(&sandbox, "old.isa", Platform::HSW, 1, "hsw.isa");
    let command = format!("isakit run hsw.isa --against old.isa {LAUNCH}");
    sandbox.refuses(&command, "only from BDW on; to compare the vISA code alone");
    sandbox.ok(&format!("{command} --code visa"));

    super::add_binary(&sandbox, "old.isa", Platform::SKL, 0xff, "noise.isa");
    let line = json(&sandbox, 1, &format!("isakit run noise.isa --against old.isa {LAUNCH}"));
    assert_eq!(line["fault"]["kind"], "invalid");
}

#[test]
fn a_native_patch_that_no_thread_reaches_does_not_pass() {
    let sandbox = with_binaries();
    let skipped = "(W) cmp (1|M0) (lt)f0.0 null<1>:ud r0.1<0;1,0>:ud 0x10000:ud
                   (W&f0.0) jmpi on\n mov (8|M0) r9.0<1>:d 1:w\non:\n (W) and";
    add_native(&sandbox, "old.isa", ["(W) and", skipped], "rare.isa");
    let line = json(&sandbox, 2, &format!("isakit run rare.isa --against good.isa {LAUNCH}"));
    assert_eq!(line["verdict"], "not-run");
}

#[test]
fn a_tolerance_lets_small_differences_pass_and_a_picture_shows_the_rest() {
    let sandbox = with_binaries();
    let command = format!("isakit run wraps.isa --against good.isa {LAUNCH}");
    // 216 + 40 wraps to 0, and each later pixel comes 4 closer to 255.
    let stdout = sandbox.ok(&format!("{command} --tolerance 255")).stdout;
    assert!(stdout.ends_with("bytes changed, within the tolerance\n"), "{stdout}");
    sandbox.exits(1, &format!("{command} --tolerance 250 --save-difference target=where.raw"));
    let expected =
        pixels().into_iter().map(|pixel| if matches!(pixel, 216 | 220) { 255 } else { 0 });
    assert_eq!(sandbox.read("where.raw"), Vec::from_iter(expected));

    for bad in ["=-1", "=nan", "=1x"] {
        sandbox.refuses(&format!("{command} --tolerance{bad}"), "a number of at least 0");
    }
    sandbox.refuses(&format!("isakit run good.isa {LAUNCH} --tolerance 1"), "need --against");
    sandbox.refuses(&format!("{command} --compare-as 1=uw"), "only a buffer");
}

#[test]
fn faults_and_traces_name_the_native_instruction() {
    let sandbox = with_binaries();
    let command = format!("isakit run good.isa --code native {LAUNCH} --trace 1,0");
    let trace = sandbox.ok(&command).stdout;
    assert!(trace.contains("// at 0x0010\n    = 8\n"), "{trace}");

    add_native(&sandbox, "old.isa", ["r5.0<16;16,1>", "r7.0<16;16,1>"], "bad.isa");
    let command = format!("isakit run bad.isa --code native {LAUNCH} --check-unwritten");
    let fault = &json(&sandbox, 1, &command)["fault"];
    assert_eq!(fault["message"], "it reads a byte that was never written, at byte 0 of r7");
    assert_eq!([&fault["location"]["index"], &fault["location"]["offset"]], [7, 7 * 16]);
}

#[test]
fn a_plan_stops_taking_programs_at_its_limit() {
    let sandbox = sandbox();
    let nop = text::assemble("nop", Generation::XeLp).unwrap().code;
    let mut object = Object::parse(sandbox.read("old.isa")).unwrap();
    object.kernels[0].gen_binaries.push(GenBinary::new(Platform::TGLLP, nop.repeat(200_000)));
    let mut made = 0;
    let endless = std::iter::repeat_with(|| {
        made += 1;
        Ok(Plan::new(Program::native(&object, 0, None)?, None))
    });
    let error = Plan::join(endless).unwrap_err();
    assert!(error.to_string().contains("more than 600000 instructions"), "{error}");
    assert_eq!(made, 3);
}
