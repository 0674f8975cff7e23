//! Raw kernels, launched from the tables beside them.

use isakit::file::Word;
use isakit::native::{Generation, text};

use super::json;
use crate::common::c_source;
use crate::sandbox::Sandbox;

/// Leaves each work item's x in `r10` and its y in `r11`.
const PLACE: &str = "
    (W) mul (1|M0) r5.0<1>:d r4.0<0;1,0>:d r0.2<0;1,0>:uw
    (W) mul (1|M0) r5.1<1>:d r4.1<0;1,0>:d r0.12<0;1,0>:uw
    add (16|M0) r10.0<1>:d r1.0<1;1,0>:uw r5.0<0;1,0>:d
    add (16|M0) r11.0<1>:d r2.0<1;1,0>:uw r5.1<0;1,0>:d";
const END: &str = "(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT}";

/// `STEP` is in `r4.3` and `r4.4`, and the address of `OUT` in the qword `r4.3`.
const TABLES: &str = r#"
void Add(vp::VpPlatformInterface &platform) {
    vp::KRN_ARG DEMO_CURBE[] = {
        {DEMO_LOCAL_SIZE, 0, 0, 12, vp::ARG_KIND_INLINE},
        {DEMO_STEP, 12, 0, 8, vp::ARG_KIND_INLINE},
        {DEMO_OUT, 24, 0, 8, vp::ARG_KIND_INLINE, false, vp::AddressingModeStateless},
        {DEMO_SAMPLER_LINEAR_CLAMP_EDGE, 0, 0, 4, vp::ARG_KIND_SAMPLER},
        {DEMO_SAMPLER_NEAREST_CLAMP_EDGE, 1, 0, 4, vp::ARG_KIND_SAMPLER},
    };
    vp::KRN_EXECUTE_ENV DEMO_PARAM = {1, false, 128, false, true, 32, 0, 16, true, 8, false, true, true, {0, 0, 0}, 0, 256};
    vp::KRN_BTI DEMO_BTI[] = {{DEMO_SOURCE, 0}, {DEMO_TARGET, 1}};
    platform.InitVpDelayedNativeAdvKernel((uint32_t *)((uint8_t *)DEMO_XE2 + 0), SIZE, DEMO_CURBE, 5, 0, DEMO_PARAM, DEMO_BTI, 2, "demo");
}
"#;

/// The code of a kernel for Xe2 that has `body` between those two.
pub(super) fn code(body: &str) -> Vec<u8> {
    text::assemble(format!("{PLACE}\n{body}\n{END}").as_str(), Generation::Xe2).unwrap().code
}

pub(super) fn source(code: &[u8]) -> String {
    c_source("DEMO_XE2", Word::U32, code) + &TABLES.replace(" SIZE,", &format!(" {},", code.len()))
}

/// Samples at each pixel's centre, where a pixel is `STEP` wide and high.
pub(super) fn scaler(sampler: u32) -> String {
    source(&code(&format!(
        "mov (16|M0) r12.0<1>:f r10.0<1;1,0>:d
         mov (16|M0) r13.0<1>:f r11.0<1;1,0>:d
         add (16|M0) r12.0<1>:f r12.0<1;1,0>:f 0.5:f
         add (16|M0) r13.0<1>:f r13.0<1;1,0>:f 0.5:f
         mul (16|M0) r12.0<1>:f r12.0<1;1,0>:f r4.3<0;1,0>:f
         mul (16|M0) r13.0<1>:f r13.0<1;1,0>:f r4.4<0;1,0>:f
         send.smpl (16|M0) r20 r12 null:0 0x0 {:#x}
         send.tgm (16|M0) null r10 r20:4 0x01000000 0x6400F506",
        0x0443_8000 | sampler << 8
    )))
}

/// Doubles a picture of 4 by 2, whose groups of 4 by 2 leave half of each thread's lanes off.
const DOUBLE: &str = "--global 8x4 --local 4x2 --arg step=0x3e000000,0x3e800000 --arg out=buffer:4";

#[test]
fn the_sampler_takes_the_nearest_pixel_or_blends_four_and_clamps() {
    let sandbox = Sandbox::new();
    let rows = [[0, 16, 64, 128], [32, 48, 96, 224]];
    sandbox.write("in.raw", rows.concat());
    let doubled = |sampler| {
        sandbox.write("demo.cpp", scaler(sampler));
        let surfaces = "--arg SOURCE=gray:4x2:in.raw --arg DEMO_TARGET=gray:8x4";
        sandbox.ok(&format!("isakit run demo.cpp {DOUBLE} {surfaces} --save target=out.raw"));
        sandbox.read("out.raw")
    };
    let nearest = (0..32).map(|at| rows[at / 16][at % 8 / 2]);
    assert_eq!(doubled(1), Vec::from_iter(nearest));

    // A quarter comes from the neighbour on the nearer side.
    let pair =
        |at: usize, last: usize| [at / 2, (at / 2 + 2 * (at % 2)).saturating_sub(1).min(last)];
    let blended = (0..32).map(|at| {
        let [x, beside] = pair(at % 8, 3);
        let [y, over] = pair(at / 8, 1);
        let row = |y: usize| 3 * u32::from(rows[y][x]) + u32::from(rows[y][beside]);
        ((3 * row(y) + row(over)) / 16) as u8
    });
    assert_eq!(doubled(0), Vec::from_iter(blended));
}

#[test]
fn a_launch_must_suit_the_kernel() {
    let sandbox = super::sandbox();
    sandbox.write("demo.cpp", scaler(0));
    let listed = json(&sandbox, 0, "isakit run demo.cpp --list");
    let names = listed["inputs"].as_array().unwrap().iter().map(|input| &input["name"]);
    assert_eq!(Vec::from_iter(names), ["DEMO_OUT", "DEMO_SOURCE", "DEMO_STEP", "DEMO_TARGET"]);
    assert_eq!(listed["can_run"], true);

    for (flags, cause) in [
        ("demo.cpp --threads 1x1", "launched with --global and --local"),
        ("old.isa --global 8 --local 8", "launched with --threads or --groups"),
        ("demo.cpp --global 9 --local 4", "9 work items do not make whole groups of 4"),
        ("demo.cpp --global 1x1x1x1 --local 1", "one to three sides"),
        ("demo.cpp --global 8 --local 8", "needs a buffer for input 0 (DEMO_OUT)"),
        ("demo.cpp --global 8 --local 8 --arg t=1", "are all called `t`"),
        ("demo.cpp --global 8 --local 8 --code visa", "has no vISA code"),
    ] {
        sandbox.refuses(&format!("isakit run {flags}"), cause);
    }
    let line = json(&sandbox, 1, &format!("isakit run demo.cpp {DOUBLE} --arg source=rg:4x2"));
    assert_eq!(line["fault"]["message"], "it uses DEMO_TARGET, which the launch does not give");

    sandbox.write("plain.cpp", scaler(0).replace("DEMO_XE2", "DEMO"));
    sandbox.refuses("isakit run plain.cpp --global 8 --local 8", "--platform");
    assert_eq!(json(&sandbox, 0, "isakit run plain.cpp --list --platform xe2")["can_run"], true);
}

#[test]
fn a_buffer_is_compared_in_the_units_that_are_given() {
    let sandbox = Sandbox::new();
    for (name, addend) in [("a.cpp", "0.0"), ("b.cpp", "0.25")] {
        let body = format!(
            "mov (16|M0) r20.0<1>:f r10.0<1;1,0>:d\nadd (16|M0) r20.0<1>:f r20.0<1;1,0>:f {addend}:f"
        );
        sandbox.write(name, source(&code(&super::instructions::storing(&body))));
    }
    let command = "isakit run a.cpp --against b.cpp --global 16 --local 16 --arg out=buffer:64";
    sandbox.ok(&format!("{command} --compare-as out=F --tolerance 0.25"));
    let line = json(&sandbox, 1, &format!("{command} --compare-as out=f --tolerance 0.2"));
    let difference = &line["surfaces"][0]["differences"][0];
    assert_eq!([&difference["count"], &difference["total"]], [16, 16]);
    assert_eq!(difference["largest"], 0.25);
    assert_eq!(
        difference["first"][1],
        serde_json::json!({"x": 4, "y": 0, "value": [1.0], "against": [1.25]})
    );
    sandbox.exits(1, &format!("{command} --tolerance 0.25"));
}

#[test]
fn a_typed_block_is_a_rectangle_of_bytes() {
    let sandbox = super::sandbox();
    // It copies 3 by 2 bytes from 5,1 to 0,0.
    let body = "(W) mov (1|M0) r12.5<1>:d 5:w
                (W) mov (1|M0) r12.6<1>:d 1:w
                (W) mov (1|M0) r12.14<1>:uw 0x102:uw
                (W) send.tgm (1|M0) r20 r12 null:0 0x0 0x62100003
                (W) mov (1|M0) r12.5<1>:d 0:w
                (W) mov (1|M0) r12.6<1>:d 0:w
                (W) send.tgm (1|M0) null r12 r20:1 0x01000000 0x62000007";
    sandbox.write("demo.cpp", source(&code(body)));
    let surfaces = "--arg source=gray:16x4:in.raw --arg target=gray:4x2 --save target=out.raw";
    sandbox.ok(&format!("isakit run demo.cpp {DOUBLE} {surfaces} --check-unwritten"));
    assert_eq!(sandbox.read("out.raw"), [84, 88, 92, 0, 148, 152, 156, 0]);
}

#[test]
fn what_needs_hardware_that_is_not_public_is_listed_and_stops_the_run() {
    let sandbox = Sandbox::new();
    for (generation, instruction, name) in [
        (Generation::XeLp, "send.vme (8|M0) r20 r10 null 0x0 0x08782000", "motion estimation"),
        (Generation::XeLp, "send.cre (8|M0) r20 r10 null 0x0 0x08786000", "motion estimation"),
        (Generation::XeLp, "send.smpl (16|M0) r20 r10 null 0x0 0x044EB000", "sample_8x8"),
        (Generation::XeLp, "send.smpl (16|M0) r20 r10 null 0x0 0x024EC000", "sample_unorm"),
        (Generation::Xe2, "dpas.8x8 (16|M0) r20:f r30:f r40:hf r50:hf", "matrix unit"),
    ] {
        let code = text::assemble(format!("nop\n{instruction}").as_str(), generation).unwrap().code;
        sandbox.write("demo.cpp", source(&code));
        let platform = if generation == Generation::Xe2 { "xe2" } else { "tgllp" };
        let command = format!("isakit run demo.cpp --object DEMO_XE2 --platform {platform}");
        let listed = json(&sandbox, 0, &format!("{command} --list"));
        assert_eq!(listed["can_run"], false);
        let obstacle = &listed["obstacles"][0];
        assert!(obstacle["message"].as_str().unwrap().contains(name), "{obstacle}");

        let fault = &json(&sandbox, 1, &format!("{command} {DOUBLE}"))["fault"];
        assert_eq!(
            [&fault["kind"], &fault["message"]],
            ["unsupported", obstacle["message"].as_str().unwrap()]
        );
        assert_eq!(fault["location"]["offset"], 16);
    }
}

#[test]
fn a_list_of_visa_objects_names_the_raw_kernel_beside_them() {
    let sandbox = super::sandbox();
    let object = c_source("BRIGHTEN", Word::U32, &sandbox.read("old.isa"));
    sandbox.write("both.cpp", object + &scaler(0));
    let output = sandbox.ok("isakit run both.cpp --list");
    assert!(output.stdout.contains("brighten: can run"), "{}", output.stdout);
    assert!(output.stderr.ends_with("add --object DEMO_XE2\n"), "{}", output.stderr);
    let output = sandbox.ok("isakit run both.cpp --list --object DEMO_XE2");
    assert!(output.stdout.contains("demo: can run"), "{}", output.stdout);
}

#[test]
fn a_fault_of_a_wrong_launch_or_of_damaged_code_names_its_instruction() {
    let sandbox = Sandbox::new();
    let store = super::instructions::storing("mov (16|M0) r20.0<1>:d 1:w");
    for (kernel, flags, kind, instruction) in [
        (scaler(0), "--arg source=buffer:8", "invalid", "send.smpl"),
        (scaler(0), "--arg source=gray:4x2 --arg target=buffer:8", "invalid", "send.tgm"),
        (scaler(7), "--arg source=gray:4x2", "unsupported", "send.smpl"),
        (source(&code(&store)), "", "out-of-bounds", "send.ugm"),
        (source(&code("again:\n(W) jmpi again")), "--budget 1000", "budget", "jmpi"),
        (source(&[0xff; 64]), "", "invalid", "bytes that do not decode"),
        (source(&code("illegal")), "", "invalid", "illegal"),
        (source(&code("mov (16|M0) r200.0<1>:d 1:w")), "", "out-of-bounds", "r200"),
    ] {
        sandbox.write("demo.cpp", kernel);
        let command = format!("isakit run demo.cpp --object DEMO_XE2 {DOUBLE} {flags}");
        let fault = &json(&sandbox, 1, &command)["fault"];
        assert_eq!(fault["kind"], kind, "{fault}");
        assert!(fault["location"]["text"].as_str().unwrap().contains(instruction), "{fault}");
    }
}
