//! Launching the kernels of a zebin.

use crate::common::repository_path;
use crate::sandbox::Sandbox;

fn with_sample(name: &str, values: impl IntoIterator<Item = u32>) -> Sandbox {
    let sandbox = Sandbox::new();
    let path = repository_path(&format!("corpora/zebin/{name}.zebin"));
    sandbox.write("k.zebin", std::fs::read(path).unwrap());
    sandbox.write("in", bytes_of(values));
    sandbox
}

fn bytes_of(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn constants_are_found_by_relocation_or_by_argument() {
    for name in ["lookup_skl", "lookup_dg2"] {
        let sandbox = with_sample(name, 0..40);
        sandbox.ok("isakit run k.zebin --kernel lookup --global 40 --local 20 \
                    --arg values=buffer:160:in --arg 1=1 --save values=out");
        assert_eq!(sandbox.read("out"), bytes_of((0..40).map(|x| x + (x & 7) * (x & 7))), "{name}");
    }
}

#[test]
fn functions_are_linked_from_another_section() {
    let sandbox = with_sample("linked_bmg", 0..8);
    sandbox.ok("isakit run k.zebin --global 8 --local 8 --arg 0=buffer:32:in --save 0=out");
    assert_eq!(sandbox.read("out"), bytes_of([0, 2, 2, 4, 6, 10, 16, 26]));
}

#[test]
fn the_launch_sizes_local_memory() {
    let sandbox = with_sample("lookup_dg2", 10..18);
    let run = "isakit run k.zebin --kernel infinity --global 8 --local 4 --arg values=buffer:32:in";
    for size in ["local:16", "'LOCAL: 0x10'"] {
        sandbox.ok(&format!("{run} --arg shared={size} --save values=out"));
        assert_eq!(sandbox.read("out"), bytes_of([10, 10, 10, 10, 14, 14, 14, 14]));
    }
    let short = sandbox.exits(1, &format!("{run} --arg shared=local:12"));
    assert!(short.stderr.contains("fault[out-of-bounds]"), "{}", short.stdout);
    for (wrong, message) in [
        ("", "a size of local memory for input 1 (shared)"),
        ("--arg shared=16", "such as local:1024"),
        ("--arg shared=local:0", "a size in bytes"),
        ("--arg shared=local:2000000", "at most 1024 KiB"),
    ] {
        let stderr = sandbox.exits(2, &format!("{run} {wrong}")).stderr;
        assert!(stderr.contains(message), "{stderr}");
    }
}

#[test]
fn a_list_has_the_arguments_with_their_types() {
    let sandbox = with_sample("scale_bmg", []);
    let json = super::json(&sandbox, 0, "isakit run k.zebin --list");
    assert_eq!(json["inputs"][0]["type"], "f");
    let list = sandbox.ok("isakit run k.zebin --list").stdout;
    for line in ["scale: can run", "0  source  a buffer of type f", "2  factor  1 number of type f"]
    {
        assert!(list.contains(line), "{list}");
    }
}

#[test]
fn a_comparison_counts_in_the_elements_of_a_buffer() {
    let sandbox = with_sample("scale_bmg", [100.0, 200.0].map(f32::to_bits));
    let run = "isakit run k.zebin --against k.zebin --global 2 --local 2 --arg source=buffer:8:in \
               --arg target=buffer:8 --arg factor=2 --against-arg factor=2.25";
    let stdout = sandbox.exits(1, &format!("{run} --tolerance 49")).stdout;
    assert!(stdout.contains("1 of 2 elements differ"), "{stdout}");
    sandbox.ok(&format!("{run} --tolerance 50"));
}

#[test]
fn a_buffer_may_be_a_picture_and_the_gpu_is_the_zebins_own() {
    let sandbox = with_sample("scale_nvl", [1.5, -2.0].map(f32::to_bits));
    let run = "isakit run k.zebin --global 2 --local 1 --arg source=gray32f:2x1:in \
               --arg target=gray32f:2x1 --arg factor=2";
    sandbox.ok(&format!("{run} --save target=out"));
    assert_eq!(sandbox.read("out"), bytes_of([3.0, -4.0].map(f32::to_bits)));
    let refusal = sandbox.exits(2, &format!("{run} --platform skl")).stderr;
    assert!(refusal.contains("its code is for"), "{refusal}");
}

#[test]
fn a_kernel_that_works_in_place_gives_one_result_on_any_number_of_cores() {
    let sandbox = with_sample("lookup_skl", 0..4096);
    for cores in [1, 2, 5] {
        sandbox.ok(&format!(
            "isakit run k.zebin --kernel lookup --global 4096 --local 32 --cores {cores} \
             --arg values=buffer:16384:in --arg rounds=1 --save values=out"
        ));
        assert_eq!(sandbox.read("out"), bytes_of((0..4096).map(|x| x + (x & 7) * (x & 7))));
    }
}
