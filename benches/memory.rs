//! Heap use on the real corpus, by counting allocations.

mod common;

use std::hint::black_box;

use allocation_counter::measure;
use isakit::visa::Object;

fn main() {
    let files = common::real_objects();
    let peak = |file: &isakit::Blob| {
        let tree = measure(|| drop(black_box(Object::parse(file.clone()).unwrap())));
        ((tree.bytes_max as usize + file.len()) as f64 / file.len() as f64, file.len())
    };
    let mut peaks: Vec<(f64, usize)> = files.iter().map(peak).collect();
    peaks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, (worst, size)) = (peaks[peaks.len() / 2].0, peaks[peaks.len() - 1]);
    println!(
        "parse   peak over size, with the buffer: median {median:.2}, worst {worst:.2} ({size} bytes)"
    );

    let (mut instructions, mut allocations) = (0, 0);
    for object in files.into_iter().map(|file| Object::parse(file).unwrap()) {
        for kernel in &object.kernels {
            let decoder = kernel.body.instructions(object.version);
            allocations += measure(|| instructions += decoder.map(black_box).count()).count_total;
        }
    }
    println!("decode  {allocations} allocations for {instructions} instructions");
}
