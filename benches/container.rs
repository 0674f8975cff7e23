//! Parsing and writing the real corpus, beside a plain copy of the same bytes.
//!
//! `cargo bench --bench container` runs criterion. With `-- --best-of FILE...` it prints the best of
//! 100 passes over those files instead, which is how docs/performance.md compares with the C++ original.

mod common;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use isakit::Blob;
use isakit::visa::{Header, Object};

type Job = fn(&Blob);

const JOBS: [(&str, Job); 4] = [
    ("copy", |bytes| drop(black_box(bytes.to_vec()))),
    ("header only", |bytes| drop(black_box(Header::parse(bytes).unwrap()))),
    ("parse", |bytes| drop(black_box(parse(bytes)))),
    ("parse + write", |bytes| drop(black_box(parse(bytes).to_bytes().unwrap()))),
];

fn parse(bytes: &Blob) -> Object {
    Object::parse(bytes.clone()).unwrap()
}

fn main() {
    let paths: Vec<String> = std::env::args()
        .skip_while(|argument| argument != "--best-of")
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    if !paths.is_empty() {
        let files: Vec<Blob> =
            paths.iter().map(|path| std::fs::read(path).unwrap().into()).collect();
        for (name, job) in JOBS {
            let total: Duration =
                files.iter().map(|file| common::best_of(100, || job(black_box(file)))).sum();
            println!("{name:<14} {:>9.1} us", total.as_secs_f64() * 1e6);
        }
        return;
    }

    let files = common::real_objects();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("corpus");
    group.throughput(Throughput::Bytes(files.iter().map(|file| file.len() as u64).sum()));
    for (name, job) in JOBS {
        group.bench_function(name, |bencher| bencher.iter(|| files.iter().for_each(job)));
    }
    group.finish();
    criterion.final_summary();
}
