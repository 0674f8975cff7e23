//! Each limit of the loaders, from both sides: `check` and the driver must draw the same line.

use isakit::visa::{
    AttributeValue, InputKind, Kernel, KernelBuilder, Object, Platform, Type, Version,
};

use crate::driver::Driver;
use crate::objects::{errors, vp_verdicts};

/// An object whose kernel has a value, a surface and a sampler as inputs, after `change`.
pub fn object(tag: u8, change: impl FnOnce(&mut Kernel)) -> Vec<u8> {
    let builder = KernelBuilder::new("fill").input("value", Type::UD, 1);
    let builder = builder.surface_input("image").sampler_input("sampler");
    let mut kernel = builder.gen_binary(Platform(tag), vec![0; 16]).build().unwrap();
    change(&mut kernel);
    let mut object = Object::new(Version::LATEST);
    object.kernels.push(kernel);
    object.to_bytes().unwrap()
}

/// Sets what a limit is about.
type Change = fn(&mut Kernel, usize);

fn name_length(kernel: &mut Kernel, length: usize) {
    kernel.rename("k".repeat(length).as_str()).unwrap();
}

fn input_count(kernel: &mut Kernel, count: usize) {
    kernel.inputs = vec![kernel.inputs[0]; count];
    for (index, input) in (0..).zip(&mut kernel.inputs) {
        input.offset = 32 + 4 * index;
    }
}

fn value_end(kernel: &mut Kernel, end: usize) {
    kernel.inputs[0].offset = end as u16 - 4;
}

fn value_size(kernel: &mut Kernel, size: usize) {
    kernel.inputs.truncate(1);
    kernel.inputs[0].size = size as u16;
}

fn surface_size(kernel: &mut Kernel, size: usize) {
    kernel.inputs[1].size = size as u16;
}

fn surface_array(kernel: &mut Kernel, count: usize) {
    kernel.inputs.truncate(2);
    surface_size(kernel, 4 * count);
}

fn sampler_size(kernel: &mut Kernel, size: usize) {
    kernel.inputs[2].size = size as u16;
}

fn only_kind(kernel: &mut Kernel, kind: usize) {
    value_size(kernel, 12);
    value_kind(kernel, kind);
}

fn value_kind(kernel: &mut Kernel, kind: usize) {
    kernel.inputs[0].kind = InputKind(kind as u8);
}

fn slm_size(kernel: &mut Kernel, size: usize) {
    kernel.body.set_attribute("SLMSize", AttributeValue::U8(size as u8)).unwrap();
}

fn binary_count(kernel: &mut Kernel, count: usize) {
    kernel.gen_binaries.truncate(count);
}

/// The binary is a send that ends a thread up to Gen11, and padding.
fn binary_size(kernel: &mut Kernel, size: usize) {
    let mut code = 0x8200_0010_0600_0fe0_2000_0204_0760_0031_u128.to_le_bytes().to_vec();
    code.resize(size, 0);
    kernel.gen_binaries[0].bytes = code.into();
}

const OLD: &[&str] = &["BDW", "SKL", "BXT", "ICLLP"];
const CM: &[&str] = &["BDW", "SKL", "BXT", "ICLLP", "TGL"];
const VP: &[&str] = &["DG2"];

/// The GPUs, the finding, the change, the last value that works and the first that does not.
/// Where the driver corrupts its memory, the second is one at which that shows.
const LIMITS: &[(&[&str], &str, Change, usize, usize)] = &[
    (CM, "name-length", name_length, 255, 256),
    (VP, "name-length", name_length, 256, 257),
    (OLD, "too-many-inputs", input_count, 249, 255),
    (&["TGL"], "too-many-inputs", input_count, 255, 256),
    (VP, "too-many-inputs", input_count, 255, 256),
    (OLD, "high-input-offset", value_end, 2016, 2017),
    (&["TGL"], "arguments-too-large", value_size, 2016, 2017),
    (CM, "input-size", value_size, 1, 0),
    (CM, "input-size", surface_size, 4, 3),
    (OLD, "too-many-inputs", surface_array, 248, 300),
    (&["TGL"], "too-many-inputs", surface_array, 254, 300),
    (CM, "input-size", sampler_size, 4, 3),
    (OLD, "input-kind", value_kind, 0, 0x40),
    (OLD, "input-kind", only_kind, 0x18, 0x08),
    (VP, "pseudo-input", value_kind, 0, 0x80),
    (OLD, "slm-size", slm_size, 64, 65),
    (CM, "no-gen-binary", binary_count, 1, 0),
    (VP, "no-gen-binary", binary_count, 1, 0),
    (CM, "empty-gen-binary", binary_size, 16, 0),
    (OLD, "gen-binary-too-large", binary_size, 1_048_448, 1_048_456),
];

#[test]
#[ignore = "needs the media driver"]
fn check_and_the_driver_draw_the_same_lines() {
    let driver = Driver::new();
    for &(gpus, code, change, good, bad) in LIMITS {
        for &gpu in gpus {
            let tag: Platform = gpu.parse().unwrap();
            let good = object(tag.0, |kernel| change(kernel, good));
            let bad = object(tag.0, |kernel| change(kernel, bad));
            assert_eq!(errors(&good, gpu), [""; 0], "{code} on {gpu}");
            assert_eq!(errors(&bad, gpu), [code], "on {gpu}");
            let both = [&good[..], &bad];
            let verdicts = if gpus == VP { vp_verdicts(&both) } else { driver.launch(gpu, &both) };
            assert!(matches!(verdicts[..], [Ok(()), Err(_)]), "{code} on {gpu}: {verdicts:?}");
        }
    }
}
