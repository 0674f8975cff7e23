//! The media driver's 18 raw kernels, launched as its filters launch them and held against plain
//! references. The corpus has those for Xe2. No package has the rest: see `in_a_clone`.

mod colour;
mod converters;
mod in_a_clone;
mod luts;
mod scalers;

use crate::common::corpus_folder;
use crate::sandbox::Sandbox;

/// The builds of the kernels for one GPU.
struct Builds {
    sandbox: Sandbox,
    /// Whether they are those for Xe3P, each of which must also give the results of Xe2's.
    is_xe3p: bool,
}

impl Builds {
    fn xe2() -> Self {
        Self { sandbox: Sandbox::new(), is_xe3p: false }
    }

    /// Runs a kernel, and returns what its `outputs` then hold.
    #[track_caller]
    fn run<const N: usize>(&self, kernel: &str, flags: &str, outputs: [&str; N]) -> [Vec<u8>; N] {
        let mut files = xe2_source(&format!("igvp{kernel}_xe2.cpp"));
        if self.is_xe3p {
            self.sandbox.write("xe3p.cpp", in_a_clone::xe3p_source(kernel));
            files = format!("xe3p.cpp --against {files}");
        }
        let saves = outputs.map(|output| format!("--save {output}={output}")).join(" ");
        self.sandbox.ok(&format!("isakit run {files} {flags} {saves}"));
        outputs.map(|output| self.sandbox.read(output))
    }

    /// Fills a file with random bytes.
    fn noise(&self, name: &str, size: usize) -> Vec<u8> {
        let mut bytes = vec![0; size];
        fastrand::Rng::with_seed(name.bytes().map(u64::from).sum()).fill(&mut bytes);
        self.sandbox.write(name, &bytes);
        bytes
    }
}

/// Its path, quoted for the shell.
fn xe2_source(name: &str) -> String {
    format!("'{}'", corpus_folder().join("xe2").join(name).display())
}

/// The flag for each `INPUT=VALUE`.
fn arguments(assignments: &str) -> String {
    String::from_iter(assignments.split_whitespace().map(|it| format!(" --arg {it}")))
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn bits(value: f64) -> u32 {
    (value as f32).to_bits()
}

fn samples_of_16_bits(bytes: &[u8]) -> Vec<f64> {
    bytes.chunks(2).map(|pair| f64::from(u16::from_le_bytes([pair[0], pair[1]]))).collect()
}

#[track_caller]
fn largest_distance(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

#[test]
#[ignore = "needs the real corpus"]
fn the_converters_move_each_sample() {
    converters::check(&Builds::xe2());
}

#[test]
#[ignore = "needs the real corpus"]
fn the_compositors_scale_bilinearly() {
    scalers::check(&Builds::xe2());
}

#[test]
#[ignore = "needs the real corpus"]
fn the_3d_lut_from_opencl_maps_tones() {
    luts::check(&Builds::xe2());
}
