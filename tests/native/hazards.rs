//! Missing dependency marks. The rules are those of Intel's compiler, which also wrote the marks
//! of the compiled kernels.

use isakit::native::Generation::{self, Xe2, Xe3P, XeHpg, XeLp};
use isakit::native::flow::Flow;
use isakit::native::{Swsb, TokenMode, hazards};

use crate::opencl::compiled_kernels;
use crate::support::flow;

const LOAD: &str = "send.ugm (16|M0) r10 r2 null:0 0x0 0x04100580";
const USE: &str = "mov (16|M0) r20.0<1>:d r10.0<1;1,0>:d";

/// Each hazard as its instruction's index and the mark that it lacks.
fn missing(generation: Generation, text: &str) -> Vec<String> {
    let found = hazards::find(&flow(generation, text)).unwrap();
    found.iter().map(|hazard| format!("{} {}", hazard.instruction, hazard.wait)).collect()
}

#[test]
fn a_distance_counts_in_the_pipe_of_the_result() {
    let with = |mark: &str| {
        format!(
            "mov (8|M0) r2.0<1>:d 1:d\nmov (8|M0) r3.0<1>:f 1.0:f\nmov (8|M0) r4.0<1>:d 1:d
             add (8|M0) r5.0<1>:f r2.0<1;1,0>:f 1.0:f {mark}"
        )
    };
    for mark in ["{I@2}", "{I@1}", "{A@2}"] {
        assert!(missing(XeHpg, &with(mark)).is_empty(), "{mark}");
    }
    // A bare distance goes by the sources' types.
    for mark in ["", "{I@3}", "{F@1}", "{@1}"] {
        assert_eq!(missing(XeHpg, &with(mark)), ["3 I@2"], "{mark}");
    }
    assert_eq!(missing(XeLp, &with("{@4}")), ["3 @3"]);
    assert!(missing(Generation::Gen11, &with("")).is_empty());
}

#[test]
fn a_result_is_there_after_ten_more_instructions() {
    let after = |count: usize| {
        let others = "mov (8|M0) r9.0<1>:d 0:d\n".repeat(count);
        missing(Xe2, &format!("mov (8|M0) r10.0<1>:d 1:d\n{others}{USE}"))
    };
    assert_eq!(after(9), ["10 I@7"]);
    assert!(after(10).is_empty());
}

#[test]
fn only_another_pipe_can_overtake_a_read_or_a_write() {
    for first in ["mov (8|M0) r2.0<1>:d 1:d", "mov (8|M0) r3.0<1>:d r2.0<1;1,0>:d"] {
        assert!(missing(Xe2, &format!("{first}\nmov (8|M0) r2.0<1>:d 2:d")).is_empty());
        assert_eq!(missing(Xe2, &format!("{first}\nmov (8|M0) r2.0<1>:f 2.0:f")), ["1 I@1"]);
        assert!(missing(Xe2, &format!("{first}\nmov (8|M0) r2.8<1>:f 2.0:f")).is_empty());
    }
}

#[test]
fn conversions_moved_to_the_integer_pipe() {
    let text = format!("mov (16|M0) r10.0<1>:f r2.0<1;1,0>:d\n{USE}");
    assert_eq!(missing(Xe2, &text), ["1 F@1"]);
    assert_eq!(missing(Xe3P, &text), ["1 I@1"]);
}

#[test]
fn math_takes_a_token_up_to_dg2() {
    let math = "math.inv (8|M0) r10.0<1>:f r2.0<1;1,0>:f";
    assert_eq!(missing(XeHpg, &format!("{math} {{$3}}\n{USE}")), ["1 $3.dst"]);
    assert_eq!(missing(Xe2, &format!("{math}\n{USE}")), ["1 M@1"]);
}

#[test]
fn a_change_of_rounding_waits_and_is_waited_for() {
    let add = "add (8|M0) r3.0<1>:f r2.0<1;1,0>:f 1.0:f";
    let set = "(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x30:uw";
    assert_eq!(missing(Xe2, &format!("{add}\n{set}\n{add}")), ["1 F@1", "2 I@1"]);
}

#[test]
fn a_load_is_waited_for_by_its_token() {
    let with = |wait: &str| missing(Xe2, &format!("{LOAD} {{$1}}\n{wait}\n{USE}"));
    let other = "send.ugm (16|M0) r30 r2 null:0 0x0 0x04100580";
    for wait in ["sync.nop null {$1.dst}", "sync.allwr null", "sync.allwr ($0,$1)"] {
        assert!(with(wait).is_empty(), "{wait}");
    }
    assert!(with(&format!("{other} {{$1}}")).is_empty());
    for wait in ["sync.nop null {$1.src}", "sync.allrd null", "sync.allwr ($0,$2)", "nop"] {
        assert_eq!(with(wait), ["2 $1.dst"], "{wait}");
    }
    assert_eq!(missing(Xe2, &format!("{LOAD}\n{USE}")), ["1 a token"]);
}

#[test]
fn a_unit_reads_its_payloads_in_order() {
    let after = |second: &str| {
        missing(Xe2, &format!("{LOAD} {{$1}}\n{second}\nmov (8|M0) r3.0<1>:d 0:d {{$2.src}}"))
    };
    assert!(after("send.ugm (16|M0) r30 r6 null:0 0x0 0x04100580 {$2}").is_empty());
    assert_eq!(after("send.slm (16|M0) r30 r6 null:0 0x0 0x02100500 {$2}"), ["2 $1.src"]);
}

#[test]
fn a_wait_must_lie_on_every_path() {
    let skipped = format!("{LOAD} {{$1}}\n(W&f0.0) jmpi use\nsync.allwr null\nuse:\n{USE}");
    assert_eq!(missing(Xe2, &skipped), ["3 $1.dst"]);
    let looped = format!("top:\n{USE}\n{LOAD} {{I@1,$1}}\n(W&f0.0) jmpi top");
    assert_eq!(missing(Xe2, &looped), ["0 $1.dst"]);
    let called = format!(
        "call (16|M0) r4.0 load\n{USE}\nend:\n(W) jmpi end\nload:\n{LOAD} {{$1}}\nret (16|M0) r4.0"
    );
    assert_eq!(missing(Xe2, &called), ["1 $1.dst"]);
}

#[test]
fn an_else_can_overwrite_the_result_of_its_then_but_not_read_it() {
    let with = |load: &str, otherwise: &str, after: &str| {
        let text = format!(
            "(f0.0) goto (16|M0) other other\n{load} {{$1}}\ngoto (16|M0) other end
             other:\njoin (16|M0) end\n{otherwise}\nend:\njoin (16|M0) out\nout:\n{after}"
        );
        missing(Xe2, &text)
    };
    assert!(with(LOAD, USE, "nop").is_empty());
    assert_eq!(with(LOAD, "mov (16|M0) r10.0<1>:d 0:d", "nop"), ["4 $1.dst"]);
    assert_eq!(with(LOAD, "nop", USE), ["6 $1.dst"]);
}

#[test]
fn a_join_is_only_passed_by_channels_that_were_sent_there() {
    let text = format!(
        "{LOAD} {{$1}}\n(f0.0) goto (16|M0) first end\nsync.allwr null\ngoto (16|M0) first second
         first:\njoin (16|M0) second\nsync.allwr null\nsecond:\njoin (16|M0) end\n{USE}
         end:\njoin (16|M0) out\nout:"
    );
    assert!(missing(Xe2, &text).is_empty());
}

#[test]
fn a_payload_is_followed_through_a0_and_s0() {
    let relative = "(W) add (1|M0) a0.0<1>:ud r1.0<0;1,0>:ud 0x2480400:ud
        (W) send.dc0 (16|M0) r7 r2 null:0 0x0 a0.0 {A@1,$0}";
    assert_eq!(missing(XeHpg, &format!("{relative}\n{USE}")), ["2 $0.dst"]);
    let gathered = "(W) mov (1|M0) s0.0<1>:uq 0x14090807:uq
        sendg.slm (32|M0) null r[s0.0]:4 0x1004 {A@1,$2}";
    assert_eq!(missing(Xe3P, &format!("{gathered}\n{USE}")), ["2 $2.src"]);
}

#[test]
fn an_unknown_address_is_compared_with_itself() {
    let write = "mov (8|M0) r[a0.1,32]<1>:d 1:d";
    for (rest, expected) in [
        ("mov (1|M0) r4.0<1>:d r[a0.1,60]<0;1,0>:d", &["1 I@1"][..]),
        ("mov (1|M0) r4.0<1>:d r[a0.1,64]<0;1,0>:d", &[]),
        ("mov (1|M0) r4.0<1>:d r[a0.0,60]<0;1,0>:d", &[]),
        ("mov (1|M0) a0.1<1>:uw r5.0<0;1,0>:uw\nmov (1|M0) r4.0<1>:d r[a0.1,60]<0;1,0>:d", &[]),
    ] {
        assert_eq!(missing(Xe2, &format!("{write}\n{rest}")), expected, "{rest}");
    }
}

#[test]
fn tangled_flow_is_refused() {
    // No load is ever waited for, so each block has all earlier ones pending.
    let step = flow(Xe2, "send.ugm (1|M0) null r2 null:0 0x0 0x0200C580\n(W&f0.0) jmpi to\nto:");
    let instructions = step.instructions().repeat(20_000);
    let error = hazards::find(&Flow::new(instructions, &[0])).unwrap_err();
    assert!(error.to_string().contains("too tangled"), "{error}");
}

/// The compiler also sets marks that nothing needs, so not all can be missed.
#[test]
#[ignore = "needs ocloc"]
fn compiled_kernels_have_no_hazard_until_a_mark_is_deleted() {
    let mut deleted = 0;
    let mut caught = 0;
    for kernel in compiled_kernels() {
        let flow = Flow::decode(&kernel.code, kernel.generation, &[0]).unwrap();
        assert_eq!(hazards::find(&flow).unwrap(), [], "{}", kernel.name);
        for (index, instruction) in flow.instructions().iter().enumerate().step_by(23) {
            let token = instruction.swsb.token.filter(|token| token.mode == TokenMode::Set);
            let swsb = Swsb { distance: None, token };
            if swsb != instruction.swsb {
                let mut instructions = flow.instructions().to_vec();
                instructions[index].swsb = swsb;
                let found = hazards::find(&Flow::new(instructions, &[0])).unwrap();
                deleted += 1;
                caught += usize::from(!found.is_empty());
            }
        }
    }
    assert!(deleted > 300 && caught * 100 >= deleted * 75, "{caught} of {deleted}");
}
