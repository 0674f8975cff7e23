//! `nop`s all over the output of Intel's OpenCL compiler, which must change no result.

use crate::common::{corpus_folder, read, repository_path};
use crate::sandbox::Sandbox;

const KERNELS: [&str; 3] = ["calls", "switches", "globals"];
const FUNCTIONS: &str = ".text.Intel_Symbol_Table_Void_Program";

/// With `function_control` 3 functions have a stack, and with 4 they are called by their address.
fn compiled(ocloc: &str, device: &str, function_control: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    let sources = KERNELS.map(|it| read(&repository_path(&format!("tests/data/opencl/{it}.cl"))));
    sandbox.write("k.cl", sources.concat());
    sandbox.ok(&format!(
        "IGC_FunctionControl={function_control} '{ocloc}' compile -q --format zebin \
         -device {device} -file k.cl -options '-w -cl-std=CL2.0' && mv k_*.bin old.zebin"
    ));
    sandbox
}

/// A `nop` on both sides of each label and before each instruction, where that is not refused.
fn with_nops(text: &str) -> String {
    let mut lines = Vec::new();
    let mut is_in_call = false;
    let mut awaits_join = false;
    let mut calls = 0;
    for line in text.lines().filter(|line| line.trim() != "illegal") {
        if !is_in_call && !awaits_join {
            lines.push("nop");
        }
        lines.push(line);
        let is_computed = [" call ", " jmpi "].iter().any(|it| line.contains(it));
        if line.contains("-ip") {
            calls += 1;
        } else if is_computed && is_in_call {
            calls -= 1;
        }
        is_in_call = calls > 0;
        awaits_join = line.contains("goto.b") || awaits_join && line.ends_with(':');
    }
    lines.join("\n")
}

fn assert_unharmed(ocloc: &str, device: &str, function_control: u32) {
    let sandbox = compiled(ocloc, device, function_control);
    sandbox.ok("isakit check old.zebin && cp old.zebin new.zebin");
    for code in KERNELS.into_iter().chain([FUNCTIONS]) {
        let text = sandbox.ok(&format!("isakit gen dis old.zebin -k {code}")).stdout;
        sandbox.write("new.asm", with_nops(&text));
        sandbox.ok(&format!("isakit gen asm new.zebin -k {code} --with new.asm --in-place"));
    }
    let words = (1..=256_u32).map(|it| it.wrapping_mul(2_654_435_761).rotate_left(it));
    sandbox.write("in", Vec::from_iter(words.flat_map(u32::to_le_bytes)));
    for kernel in KERNELS {
        let [old, new] = ["old", "new"].map(|version| {
            sandbox.ok(&format!(
                "isakit run {version}.zebin --kernel {kernel} --global 64 --local 64 \
                 --arg a=buffer:1024:in --arg out=buffer:512 --save out={kernel}.{version}"
            ));
            sandbox.read(&format!("{kernel}.{version}"))
        });
        assert!(old.iter().any(|&byte| byte != 0));
        assert!(old == new, "{kernel} for {device}, with function control {function_control}");
    }
}

#[test]
#[ignore = "needs Debian's ocloc"]
fn nops_change_no_result_of_the_old_compiler() {
    for (device, function_control) in [("skl", 0), ("skl", 4), ("tgllp", 4), ("pvc", 3)] {
        assert_unharmed("ocloc", device, function_control);
    }
}

#[test]
#[ignore = "needs a current ocloc"]
fn nops_change_no_result_of_the_new_compiler() {
    let ocloc = corpus_folder().join("iga/ocloc");
    for (device, function_control) in [("tgllp", 4), ("dg2", 0), ("bmg", 3), ("nvl-p", 4)] {
        assert_unharmed(ocloc.to_str().unwrap(), device, function_control);
    }
}
