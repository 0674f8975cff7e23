//! Code from Intel's OpenCL compiler, whose results other implementations agree on.

use crate::common::{corpus_folder, repository_path};
use crate::sandbox::Sandbox;

const KERNELS: usize = 38;

/// The one that knows TGLLP to Xe3P. Debian 12's knows SKL to PVC.
fn new_ocloc() -> String {
    format!("'{}'", corpus_folder().join("iga/ocloc").display())
}

/// `flags` leave out `left_out` of the kernels.
fn check_all(ocloc: &str, flags: &str, left_out: usize) {
    let script = repository_path("tests/data/opencl/check.py");
    let command = format!("python3 -B '{}' {ocloc} {flags}", script.display());
    assert_eq!(Sandbox::new().ok(&command).stdout.lines().count(), KERNELS - left_out);
}

/// Compiles `source` into `k.bin`.
fn compiled(source: &str, device: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("k.cl", source);
    let ocloc = new_ocloc();
    sandbox.ok(&format!("{ocloc} compile -q -device {device} -file k.cl -options -cl-std=CL2.0"));
    sandbox.ok("mv k_*.bin k.bin");
    sandbox
}

#[test]
#[ignore = "needs Debian's ocloc"]
fn kernels_give_their_known_results_on_skl() {
    // The compiler crashes on recursion.
    check_all("ocloc", "skl --without stack_calls", 1);
}

#[test]
#[ignore = "needs a current ocloc"]
fn kernels_give_their_known_results_on_tgllp() {
    check_all(&new_ocloc(), "tgllp --without fp64", 2);
}

#[test]
#[ignore = "needs a current ocloc"]
fn kernels_give_their_known_results_on_dg2() {
    check_all(&new_ocloc(), "dg2 --without fp64", 2);
}

#[test]
#[ignore = "needs Debian's ocloc"]
fn kernels_give_their_known_results_on_pvc() {
    check_all("ocloc", "pvc --without images", 3);
}

#[test]
#[ignore = "needs a current ocloc"]
fn kernels_give_their_known_results_on_bmg() {
    check_all(&new_ocloc(), "bmg", 0);
}

#[test]
#[ignore = "needs a current ocloc"]
fn kernels_give_their_known_results_on_ptl() {
    check_all(&new_ocloc(), "ptl", 0);
}

#[test]
#[ignore = "needs a current ocloc"]
fn kernels_give_their_known_results_on_nvl() {
    check_all(&new_ocloc(), "nvl-p", 0);
}

#[test]
#[ignore = "needs a current ocloc"]
fn kernels_give_their_known_results_without_optimisation() {
    check_all(&new_ocloc(), "bmg --options=-cl-opt-disable", 0);
}

#[test]
#[ignore = "needs a current ocloc"]
fn builtins_are_as_exact_as_opencl_demands() {
    let source = "kernel void k(global const float *in, global float8 *out) {
        float x = in[get_global_id(0)];
        out[get_global_id(0)] = (float8)(sin(x * 4096), tan(x), exp(x), log(fabs(x)), tanh(x),
                                         atan(x), cbrt(x), pow(fabs(x), 2.5f));
    }";
    let inputs = Vec::from_iter((0..64_u8).map(|step| f32::from(step) * 0.37 - 11.0));
    for device in ["tgllp", "bmg", "nvl-p"] {
        let sandbox = compiled(source, device);
        sandbox.write("in", Vec::from_iter(inputs.iter().flat_map(|x| x.to_le_bytes())));
        sandbox.ok("isakit run k.bin --global 64 --local 32 --arg in=buffer:256:in \
                    --arg out=buffer:2048 --save out=out");
        let out = sandbox.read("out");
        for (&x, results) in inputs.iter().zip(out.as_chunks::<4>().0.chunks(8)) {
            let x = f64::from(x);
            let size = x.abs();
            let exact = [
                (x * 4096.0).sin(),
                x.tan(),
                x.exp(),
                size.ln(),
                x.tanh(),
                x.atan(),
                x.cbrt(),
                size.powf(2.5),
            ];
            let last_places = [4.0, 5.0, 3.0, 3.0, 5.0, 5.0, 2.0, 16.0];
            for ((&result, exact), last_places) in results.iter().zip(exact).zip(last_places) {
                let error = (f64::from(f32::from_le_bytes(result)) / exact - 1.0).abs();
                assert!(
                    error <= last_places * f64::from(f32::EPSILON),
                    "{device}: {exact} for {x}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a current ocloc"]
fn the_launch_gives_a_sampler() {
    let source = "kernel void k(read_only image2d_t picture, sampler_t how, global uchar *out) {
        float2 place = (float2)(get_global_id(0) * 0.5f - 0.75f, 0.5f);
        out[get_global_id(0)] = rint(255 * read_imagef(picture, how, place).x);
    }";
    for device in ["tgllp", "bmg", "nvl-p"] {
        let sandbox = compiled(source, device);
        sandbox.write("in", [40, 80]);
        let run = "isakit run k.bin --global 6 --local 6 --arg picture=gray:2x1:in \
                   --arg out=buffer:6 --save out=out --arg";
        for (sampler, expected) in [
            ("nearest,clamp_edge", [40, 40, 40, 40, 80, 80]),
            ("Clamp_Border, nearest", [0, 0, 40, 40, 80, 80]),
            ("linear,clamp_edge", [40, 40, 40, 50, 70, 80]),
            ("nearest,repeat,normalized", [40, 80, 40, 80, 40, 80]),
            ("nearest,mirror,normalized", [80, 40, 40, 80, 80, 40]),
        ] {
            sandbox.ok(&format!("{run} 'how={sampler}'"));
            assert_eq!(sandbox.read("out"), expected, "{device}: {sampler}");
        }
        assert!(sandbox.exits(2, &format!("{run} how=linear")).stderr.contains("is no sampler"));
    }
}

#[test]
#[ignore = "needs a current ocloc"]
fn an_image_takes_only_a_picture_of_its_kind() {
    let source = "kernel void k(read_only image2d_t in, write_only image2d_t out) {
        write_imagef(out, (int2)0, convert_float4(read_imageui(in, (int2)0)));
    }";
    let sandbox = compiled(source, "bmg");
    let list = sandbox.ok("isakit run k.bin --list").stdout;
    assert!(list.contains("in    a picture of unsigned integers\n"), "{list}");
    assert!(list.contains("out   a picture\n"), "{list}");
    let run = "isakit run k.bin --global 1 --local 1";
    sandbox.ok(&format!("{run} --arg in=gray:1x1 --arg out=gray32f:1x1"));
    sandbox.refuses(&format!("{run} --arg in=gray32f:1x1 --arg out=gray:1x1"), "not gray32f:1x1");
    sandbox
        .refuses(&format!("{run} --arg in=gray:1x1 --arg out=buffer:4"), "a picture, not buffer");
}

#[test]
#[ignore = "needs a current ocloc"]
fn an_image_of_signed_integers_keeps_their_sign_and_saturates() {
    let source = "kernel void k(read_only image2d_t in, write_only image2d_t out) {
        int2 place = (int2)(get_global_id(0), 0);
        write_imagei(out, place, read_imagei(in, place) * 2 - 300);
    }";
    let samples = [-32768_i16, -1, 0, 100, 150, 213, 214, 32767];
    let expected = samples.map(|it| (i32::from(it) * 2 - 300).clamp(-128, 127) as u8);
    for device in ["tgllp", "bmg", "nvl-p"] {
        let sandbox = compiled(source, device);
        sandbox.write("in", samples.map(i16::to_le_bytes).concat());
        sandbox.ok("isakit run k.bin --global 8 --local 8 --arg in=gray16:8x1:in \
                    --arg out=gray:8x1 --save out=out");
        assert_eq!(sandbox.read("out"), expected, "{device}");
    }
}

#[test]
#[ignore = "needs a current ocloc"]
fn a_kernel_can_ask_for_the_format_of_an_image() {
    let source = "kernel void k(read_only image2d_t in, global char *out) {
        int type = get_image_channel_data_type(in);
        out[0] = type == CLK_UNORM_INT8 ? 8 : type == CLK_UNORM_INT16 ? 16 : type == CLK_FLOAT ? 32 : 0;
        out[1] = get_image_channel_order(in) == CLK_RGBA;
    }";
    let sandbox = compiled(source, "bmg");
    for (format, expected) in [("rgba", [8, 1]), ("gray16", [16, 0]), ("rgba32f", [32, 1])] {
        sandbox.ok(&format!(
            "isakit run k.bin --global 1 --local 1 --arg in={format}:1x1 --arg out=buffer:2 \
             --save out=out"
        ));
        assert_eq!(sandbox.read("out"), expected, "{format}");
    }
}

#[test]
#[ignore = "needs a current ocloc"]
fn an_image_is_read_after_it_was_written() {
    let source = "kernel void k(read_write image2d_t picture) {
        int2 place = (int2)(get_global_id(0), 0);
        write_imagef(picture, place, 1 - read_imagef(picture, place));
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
        write_imagef(picture, place, read_imagef(picture, place).yzwx);
    }";
    for device in ["tgllp", "bmg"] {
        let sandbox = compiled(source, device);
        sandbox.write("in", [0, 5, 55, 255]);
        sandbox.ok("isakit run k.bin --global 1 --local 1 --arg 0=rgba:1x1:in --save 0=out");
        assert_eq!(sandbox.read("out"), [250, 200, 0, 255], "{device}");
    }
}

#[test]
#[ignore = "needs a current ocloc"]
fn what_cannot_run_is_named() {
    let source = r#"
        kernel void prints(int x) { printf("%d\n", x); }
        kernel void deep(read_only image3d_t in, global float4 *out) { *out = read_imagef(in, (int4)0); }
        __attribute__((reqd_work_group_size(8, 2, 1))) kernel void fixed(global int *out) { *out = 1; }"#;
    let sandbox = compiled(source, "bmg");
    let list = sandbox.ok("isakit run k.bin --list").stdout;
    assert!(list.contains("prints: cannot run: it calls `printf`"), "{list}");
    assert!(list.contains("deep: cannot run: it takes an `image_3d`"), "{list}");
    assert!(list.contains("launched with --global and --local 8x2x1"), "{list}");
    let run = "isakit run k.bin --kernel fixed --arg out=buffer:4 --global 16x2";
    sandbox.ok(&format!("{run} --local 8x2"));
    assert!(sandbox.exits(2, &format!("{run} --local 16")).stderr.contains("groups of 8x2x1"));
}

#[test]
#[ignore = "needs a current ocloc"]
fn atomics_come_in_one_order_on_any_number_of_cores() {
    let source = "
        kernel void blind(global uint *out) {
            uint id = get_global_id(0);
            atomic_add(out + id % 3, id);
            atomic_xchg(out + 3, id);
        }
        kernel void tickets(global uint *out) { out[1 + get_global_id(0)] = atomic_inc(out); }";
    let sums = [0, 1, 2].map(|first| (first..2048).step_by(3).sum::<u32>());
    let blind = [&sums[..], &[2047]].concat();
    let tickets = Vec::from_iter([2048].into_iter().chain(0..2048));
    for device in ["tgllp", "bmg"] {
        let sandbox = compiled(source, device);
        for (kernel, expected) in [("blind", &blind), ("tickets", &tickets)] {
            let expected = Vec::from_iter(expected.iter().flat_map(|word| word.to_le_bytes()));
            for cores in [1, 2, 5] {
                sandbox.ok(&format!(
                    "isakit run k.bin --kernel {kernel} --global 2048 --local 32 --cores {cores} \
                     --arg out=buffer:{} --save out=out",
                    expected.len()
                ));
                assert!(sandbox.read("out") == expected, "{kernel} for {device} on {cores}");
            }
        }
    }
}

/// Beside other groups, each would wait for a write that is still in a log.
#[test]
#[ignore = "needs a current ocloc"]
fn a_group_that_waits_for_an_earlier_one_ends_on_any_budget() {
    let source = "kernel void k(global volatile uint *out) {
        uint group = get_group_id(0);
        while (group > 0 && out[group - 1] == 0) {}
        out[group] = group + 1;
    }";
    let sandbox = compiled(source, "bmg");
    // Of many groups the first runs alone, after which reads are listed.
    for groups in [4_u32, 64] {
        sandbox.ok(&format!(
            "isakit run k.bin --global {} --local 256 --cores 2 --budget 0xffffffffffff \
             --arg out=buffer:{} --save out=out",
            256 * groups,
            4 * groups
        ));
        assert_eq!(sandbox.read("out"), Vec::from_iter((1..=groups).flat_map(u32::to_le_bytes)));
    }
}

/// Before PVC they take a lock.
#[test]
#[ignore = "needs a current ocloc"]
fn local_atomics_have_64_bits() {
    let source = "
        #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        kernel void k(global ulong *out) {
            local ulong sum;
            sum = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            atom_add(&sum, get_local_id(0) << 28);
            barrier(CLK_LOCAL_MEM_FENCE);
            *out = sum;
        }";
    for device in ["tgllp", "dg2", "bmg"] {
        let sandbox = compiled(source, device);
        sandbox.ok("isakit run k.bin --global 48 --local 48 --arg out=buffer:8 --save out=out");
        assert_eq!(sandbox.read("out"), ((0..48).sum::<u64>() << 28).to_le_bytes(), "{device}");
    }
}

#[test]
#[ignore = "needs a current ocloc"]
fn a_product_of_words_wraps_in_an_accumulator_of_xe3p() {
    let source = "kernel void k(global ushort2 *values) {
        ushort2 value = values[get_global_id(0)];
        values[get_global_id(0)] = as_ushort2(as_short2(value * value.yx) >> (short)2) ^ value;
    }";
    let sandbox = compiled(source, "nvl-p");
    let code = sandbox.ok("isakit gen dis k.bin").stdout;
    assert!(code.lines().any(|line| line.contains("asr") && line.contains("acc")), "{code}");
    let values = Vec::from_iter((0..64_i16).map(|at| at * 500));
    sandbox.write("in", Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())));
    sandbox.ok("isakit run k.bin --global 32 --local 32 --arg 0=buffer:128:in --save 0=out");
    let expected = (0..64).map(|at| values[at].wrapping_mul(values[at ^ 1]) >> 2 ^ values[at]);
    assert_eq!(sandbox.read("out"), Vec::from_iter(expected.flat_map(i16::to_le_bytes)));
}

/// The compiler sums the upper 16 lanes in `acc1`, which its `mac` does not name.
#[test]
#[ignore = "needs Debian's ocloc"]
fn halves_are_summed_in_both_accumulators_on_icl() {
    let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        __attribute__((intel_reqd_sub_group_size(32)))
        kernel void k(global const char4 *in, global short *out) {
            uint id = get_global_id(0);
            out[id] = dot(convert_half4(in[id]), convert_half4(in[id + 32]));
        }";
    let sandbox = Sandbox::new();
    sandbox.write("k.cl", source);
    sandbox.ok("ocloc compile -q -device icllp --format zebin -file k.cl");
    let code = sandbox.ok("isakit gen dis k_*.bin").stdout;
    assert!(code.contains("mac (16|M16)"), "{code}");
    let sample = |at: i16| at * 7 % 19;
    sandbox.write("in", Vec::from_iter((0..256).map(|at| sample(at) as u8)));
    sandbox.ok("isakit run k_*.bin --global 32 --local 32 --arg in=buffer:256:in \
                --arg out=buffer:64 --save out=out");
    let dot = |id: i16| (4 * id..4 * id + 4).map(|at| sample(at) * sample(at + 128)).sum::<i16>();
    assert_eq!(sandbox.read("out"), Vec::from_iter((0..32).map(dot).flat_map(i16::to_le_bytes)));
}

/// Unoptimised, each atomic calls a function, which the compiler does with jumps.
#[test]
#[ignore = "needs Debian's ocloc"]
fn lanes_that_have_left_a_loop_make_none_of_its_calls_on_skl() {
    let source = "kernel void k(global atomic_uint *sum) {
        uint seen = atomic_load(sum);
        while (!atomic_compare_exchange_weak(sum, &seen, seen + get_global_id(0))) {}
    }";
    let sandbox = Sandbox::new();
    sandbox.write("k.cl", source);
    sandbox.ok("ocloc compile -q -device skl --format zebin -file k.cl \
                -options '-cl-std=CL2.0 -cl-opt-disable'");
    sandbox.ok("isakit run k_*.bin --global 16 --local 16 --arg sum=buffer:4 --save sum=out");
    assert_eq!(sandbox.read("out"), (0..16).sum::<u32>().to_le_bytes());
}

#[test]
#[ignore = "needs a current ocloc"]
fn a_comparison_sees_the_variables_of_the_program() {
    let source = "global int total = 5; kernel void k(global int *out) { *out = 1; total += 2; }";
    let sandbox = compiled(source, "bmg");
    sandbox.write("other.bin", compiled(&source.replace('2', "3"), "bmg").read("k.bin"));
    let run = "isakit run k.bin --global 1 --local 1 --arg out=buffer:4";
    sandbox.ok(&format!("{run} --save program_variables=total"));
    assert_eq!(sandbox.read("total"), 7_i32.to_le_bytes());
    sandbox.exits(1, &format!("{run} --against other.bin"));
}

#[test]
#[ignore = "needs a current ocloc"]
fn each_program_of_a_comparison_has_its_own_variables() {
    let source = "global int level = 5; kernel void k(global int *out) { *out = level++; }";
    let sandbox = compiled(source, "bmg");
    sandbox.write("other.bin", compiled(&source.replace('5', "6"), "bmg").read("k.bin"));
    let plain = "kernel void k(global int *out) { *out = 5; }";
    sandbox.write("plain.bin", compiled(plain, "bmg").read("k.bin"));
    let launch = "--global 1 --local 1 --arg out=buffer:4";
    let run = format!("isakit run k.bin --against other.bin {launch}");
    assert!(sandbox.exits(1, &run).stdout.contains("5 against 6"));
    sandbox.ok(&format!("{run} --arg program_variables=buffer:4"));
    sandbox.ok(&format!("isakit run k.bin --against k.bin {launch}"));
    sandbox.exits(1, &format!("isakit run k.bin --against plain.bin {launch}"));
    sandbox.exits(1, &format!("isakit run plain.bin --against k.bin {launch}"));
}

#[test]
#[ignore = "needs a current ocloc"]
fn a_patch_to_the_steps_of_a_division_is_tested() {
    let source =
        "kernel void k(global double *x) { x[get_global_id(0)] = 7 / (get_global_id(0) + x[16]); }";
    let sandbox = compiled(source, "bmg");
    sandbox.write("in", [3.0_f64; 17].map(f64::to_le_bytes).concat());
    let launch = "--global 16 --local 16 --arg x=buffer:136:in";
    sandbox.ok(&format!("isakit run k.bin {launch} --save x=out"));
    let quotients = (3..19).flat_map(|divisor| (7.0 / f64::from(divisor)).to_le_bytes());
    assert_eq!(sandbox.read("out")[..128], Vec::from_iter(quotients));
    sandbox.ok("isakit gen dis k.bin | sed '/madm/s/ -r/ r/' > patched.asm");
    sandbox.ok("isakit gen asm k.bin --with patched.asm -o patched.bin");
    sandbox.exits(1, &format!("isakit run patched.bin --against k.bin {launch}"));
}
