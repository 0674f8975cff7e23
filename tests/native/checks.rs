//! What `check` finds in native code.

use isakit::gpu::Platform;
use isakit::native::flow::Flow;
use isakit::native::footprint::Footprints;
use isakit::native::{Checker, Generation, Instruction, Role, hazards};
use isakit::raw::Raw;

use crate::iga::Iga;
use crate::opencl::compiled_kernels;
use crate::support::assemble;

const END: &str = "send (8|M0) null r127 0x27 0x02000010 {EOT}";

fn checker(platform: Platform, role: Role) -> Checker {
    Checker::new(platform.specs().unwrap(), role)
}

fn found(checker: &Checker, code: &[u8]) -> Vec<String> {
    checker.check(code).iter().map(ToString::to_string).collect()
}

fn codes(platform: Platform, role: Role, text: &str) -> Vec<&'static str> {
    let checker = checker(platform, role);
    checker.check(&assemble(checker.generation, text)).iter().map(|it| it.code).collect()
}

#[test]
fn bytes_that_do_not_decode_count_where_a_thread_gets() {
    let checker = checker(Platform::SKL, Role::Kernel);
    let mut code = assemble(checker.generation, &format!("{}{END}\nnop", "nop\n".repeat(20)));
    code[21 * 16] = 0x7f;
    assert!(found(&checker, &code).is_empty());
    code[16] = 0x7f;
    let expected = "error[bad-instruction]: at 0x10, the bytes are no instruction";
    assert!(found(&checker, &code)[0].starts_with(expected), "{:?}", found(&checker, &code));
}

#[test]
fn a_jump_and_an_entry_need_an_instruction() {
    let jump = |distance: i32, role| {
        let checker = checker(Platform::SKL, role);
        let text = format!("(f0.0) if (8|M0) end end\nnop\nend:\n{END}");
        let mut code = assemble(checker.generation, &text);
        code[12..16].copy_from_slice(&distance.to_le_bytes());
        checker.check(&code).iter().map(|it| it.code).collect::<Vec<_>>()
    };
    assert!(jump(32, Role::Kernel).is_empty());
    assert_eq!(jump(24, Role::Fragment), ["bad-jump"]);
    assert_eq!(jump(-16, Role::Kernel), ["bad-jump"]);
    assert!(jump(-16, Role::Fragment).is_empty());

    let mut checker = checker(Platform::SKL, Role::Kernel);
    checker.entries.push(8);
    assert_eq!(checker.check(&assemble(checker.generation, END))[0].code, "bad-entry");
}

#[test]
fn every_path_of_a_kernel_must_end_its_thread() {
    let text = format!("(W&f0.0) jmpi past\n{END}\npast:\nnop");
    assert_eq!(codes(Platform::SKL, Role::Kernel, &text), ["no-end-of-thread"]);
    assert!(codes(Platform::SKL, Role::Fragment, &text).is_empty());
}

#[test]
fn an_operand_must_end_within_the_registers() {
    for (text, is_sound) in [
        ("mov (8|M0) r127.0<1>:d 0:d", true),
        ("mov (16|M0) r127.0<1>:d 0:d", false),
        ("mov (8|M0) r2.0<1>:d r127.0<8;4,2>:d", false),
        ("send (8|M0) r120 r3 0xC 0x02890000", true),
        ("send (8|M0) r121 r3 0xC 0x02890000", false),
    ] {
        let expected: &[&str] = if is_sound { &[] } else { &["no-such-register"] };
        assert_eq!(codes(Platform::SKL, Role::Fragment, text), expected, "{text}");
    }
    let mut checker = checker(Platform::XE2, Role::Fragment);
    let code = assemble(checker.generation, "mov (8|M0) r128.0<1>:d 0:d");
    assert!(found(&checker, &code).is_empty());
    checker.register_count = 128;
    let expected = "warning[no-such-register]: at 0x0, `mov (8|M0) r128.0<1>:d 0:d` reaches r128, \
                    but a thread has 128 registers";
    assert_eq!(found(&checker, &code), [expected]);
}

#[test]
fn a_thread_ends_from_the_last_registers_up_to_xe2() {
    let low = END.replace("r127", "r111");
    assert_eq!(codes(Platform::HSW, Role::Kernel, &low), ["low-end-of-thread"]);
    assert!(codes(Platform::HSW, Role::Kernel, &END.replace("r127", "r112")).is_empty());
    let low = "send.gtwy (1|M0) null r2 null:0 0x0 0x02000010 {EOT}";
    assert_eq!(codes(Platform::XE2, Role::Kernel, low), ["low-end-of-thread"]);
    assert!(codes(Platform::XE3, Role::Kernel, low).is_empty());
}

#[test]
fn a_raw_kernel_is_judged_for_the_gpu_that_suits_it() {
    let raw = |end: &str| {
        let text = format!("{}{end}", "add (8|M0) r2.0<1>:d r3.0<8;8,1>:d 1:d\n".repeat(20));
        Raw::new(assemble(Generation::Gen9, &text)).check()
    };
    assert_eq!(raw(END), []);
    assert_eq!(raw(&END.replace("r127", "r64"))[0].code, "low-end-of-thread");
}

#[test]
fn a_hazard_is_reported_once_with_its_mark() {
    let checker = checker(Platform::XE2, Role::Kernel);
    let text = "send.ugm (16|M0) r10 r2 null:0 0x0 0x04100580 {$1}\n(W&f0.0) jmpi end
        mov (8|M0) r3.0<1>:d r10.0<1;1,0>:d\nend:\nmov (8|M0) r4.0<1>:d r10.0<1;1,0>:d
        send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT}";
    let expected = "error[missing-wait]: at 0x20, `mov (8|M0) r3.0<1>:d r10.0<1;1,0>:d` reads r10, \
                    which the send at 0x0 may not have written yet: it needs {$1.dst}";
    assert_eq!(found(&checker, &assemble(checker.generation, text)), [expected]);
}

#[test]
fn only_mov_writes_s0() {
    let sound = "mov (1|M0) s0.0<1>:uq 1:uq";
    assert!(codes(Platform::NVL, Role::Fragment, sound).is_empty());
    for text in
        ["not (1|M0) s0.0<1>:ud 1:ud", "mov (1|M0) s0.0<1>:ud 1:uw", "mov (2|M0) s0.0<1>:ud 1:ud"]
    {
        assert_eq!(codes(Platform::NVL, Role::Fragment, text), ["bad-operand"], "{text}");
    }
}

#[test]
#[ignore = "needs iga64"]
fn regions_are_refused_where_iga64_warns() {
    let checker = checker(Platform::SKL, Role::Fragment);
    let mut lines = Vec::new();
    for channels in [1, 2, 8, 16, 32] {
        for vertical in [0, 1, 2, 8, 16] {
            for (width, horizontal) in [(1, 0), (2, 0), (2, 1), (4, 2), (8, 1), (8, 2), (16, 1)] {
                for start in [0, 3] {
                    let source = format!("r20.{start}<{vertical};{width},{horizontal}>:d");
                    lines.push(format!("mov ({channels}|M0) r2.0<1>:w {source}"));
                }
            }
        }
    }
    let output =
        Iga::new(checker.generation).run(&["-a", "-Wregions"], lines.join("\n").as_bytes());
    let warnings = String::from_utf8(output.stderr).unwrap();
    let mut sound = 0;
    for (index, line) in lines.iter().enumerate() {
        let findings = checker.check(&assemble(checker.generation, line));
        let is_warned = warnings.contains(&format!("line {}.", index + 1));
        assert_eq!(!findings.is_empty(), is_warned, "{line}: {findings:?}");
        sound += usize::from(!is_warned);
    }
    assert!((30..lines.len() - 100).contains(&sound), "{sound}");
}

#[test]
#[ignore = "needs ocloc"]
fn compiled_kernels_are_sound() {
    for kernel in compiled_kernels() {
        let findings = found(&checker(kernel.platform, Role::Kernel), &kernel.code);
        assert!(findings.is_empty(), "{}: {findings:?}", kernel.name);
    }
}

#[test]
fn damaged_code_is_checked_drawn_and_mended_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for gpu in Platform::known().filter_map(Platform::specs) {
        let mut code = Vec::new();
        while code.len() < 16 << 10 {
            let bytes = (random.u128(..) & random.u128(..) | random.u128(..128)).to_le_bytes();
            if let Ok(instruction) = Instruction::decode(&bytes, gpu.generation) {
                code.extend(&bytes[..instruction.size()]);
            }
        }
        assert!(!Checker::new(gpu, Role::Fragment).check(&code).is_empty());
        let mut flow = Flow::decode(&code, gpu.generation, &[0]).unwrap();
        flow.reach_everything();
        assert!(flow.graph("damaged").to_string().ends_with("}\n"));
        let footprints = Footprints::of(&flow);
        assert!((0..flow.instructions().len()).any(|it| !footprints.get(it).reads.is_empty()));
        let unchanged: Vec<_> = (0..flow.instructions().len()).map(Some).collect();
        assert_eq!(hazards::mend(&flow, &flow, &unchanged).unwrap(), []);
        _ = hazards::mend(&flow, &flow, &vec![None; unchanged.len()]);
    }
}
