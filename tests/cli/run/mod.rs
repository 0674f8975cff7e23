//! `isakit run`. Expected values are worked out here from what each kernel is for.

mod against;
mod assumptions;
mod driver_kernels;
mod formats;
mod instructions;
mod launches;
mod native;
mod opencl;
mod pictures;
mod raw;
mod recompiled;
mod shipped;
mod verdicts;
mod zebin;

use isakit::gpu::Platform;
use isakit::visa::{GenBinary, Object};
use serde_json::Value;

use crate::sandbox::Sandbox;

/// Has `old.isa`, which adds its input 2 to the pixels of input 0, 8 by 2 for each thread, and
/// writes them to input 1. `in.raw` is a picture of 16 by 4 for it.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    patch(&sandbox, "", "old.isa");
    sandbox.write("in.raw", pixels());
    sandbox
}

fn pixels() -> Vec<u8> {
    (0..64).map(|index| index * 4).collect()
}

/// Assembles that kernel after a `sed` script has changed it.
fn patch(sandbox: &Sandbox, script: &str, name: &str) {
    sandbox.ok(&format!("sed '{script}' corpora/run/brighten.visaasm | isakit asm - -o {name}"));
}

/// Copies an object with one more GEN binary. It cannot run, since it is just `byte` repeated.
fn add_binary(sandbox: &Sandbox, from: &str, platform: Platform, byte: u8, to: &str) {
    let mut object = Object::parse(sandbox.read(from)).unwrap();
    object.kernels[0].gen_binaries.push(GenBinary::new(platform, vec![byte; 64]));
    sandbox.write(to, object.to_bytes().unwrap());
}

#[track_caller]
fn json(sandbox: &Sandbox, status: i32, command: &str) -> Value {
    serde_json::from_str(&sandbox.exits(status, &format!("{command} --json")).stdout).unwrap()
}
