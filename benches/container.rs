//! Parsing and writing the real corpus, beside a plain copy of the same bytes.
//!
//! `cargo bench --bench container` runs criterion. With `-- --best-of FILE...` it prints the best of
//! 100 passes over those files instead, which is how docs/performance.md compares with the C++ original.

mod common;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use isakit::Blob;
use isakit::visa::{Attributes, Header, Object};

type Job = fn(&Blob);

const JOBS: [(&str, Job); 5] = [
    ("copy", |bytes| drop(black_box(bytes.to_vec()))),
    ("header only", |bytes| drop(black_box(Header::parse(bytes).unwrap()))),
    ("parse", |bytes| drop(black_box(parse(bytes)))),
    ("parse + visit", |bytes| _ = black_box(visit(&parse(bytes)))),
    ("parse + write", |bytes| drop(black_box(parse(bytes).to_bytes().unwrap()))),
];

fn parse(bytes: &Blob) -> Object {
    Object::parse(bytes.clone()).unwrap()
}

/// Reads every field and the ends of every string. That includes indexing the strings, which parsing
/// leaves to the first look at them.
fn visit(object: &Object) -> usize {
    let bytes = |bytes: &[u8]| {
        bytes.len() + usize::from(*bytes.first().unwrap_or(&0) ^ *bytes.last().unwrap_or(&0))
    };
    let attributes = |attributes: &Attributes| {
        attributes.iter().map(|a| a.name as usize + bytes(&a.value)).sum::<usize>()
    };
    let mut sum: usize = object
        .globals
        .iter()
        .map(|global| bytes(&global.name) + usize::from(global.elements))
        .sum();
    for kernel in &object.kernels {
        let body = &kernel.body;
        sum += bytes(&kernel.name)
            + body.name as usize
            + attributes(&body.attributes)
            + bytes(&body.code);
        sum += body.strings.iter().map(bytes).sum::<usize>();
        for v in &body.variables {
            let small =
                [v.ty.0, v.alignment.0, v.alias_scope].map(usize::from).iter().sum::<usize>();
            sum += (v.name ^ v.alias) as usize
                + usize::from(v.elements ^ v.alias_offset)
                + small
                + attributes(&v.attributes);
        }
        let symbols =
            [&body.addresses, &body.predicates, &body.samplers, &body.surfaces, &body.vmes]
                .into_iter()
                .flatten();
        sum += symbols
            .map(|s| s.name as usize + usize::from(s.elements) + attributes(&s.attributes))
            .sum::<usize>();
        sum += body
            .labels
            .iter()
            .map(|l| l.name as usize + usize::from(l.kind.0) + attributes(&l.attributes))
            .sum::<usize>();
        sum += kernel
            .inputs
            .iter()
            .map(|i| usize::from(i.kind.0) + i.id as usize + usize::from(i.offset ^ i.size))
            .sum::<usize>();
        sum += kernel
            .relocations
            .variables
            .iter()
            .map(|r| usize::from(r.symbolic ^ r.resolved))
            .sum::<usize>();
        sum += kernel
            .gen_binaries
            .iter()
            .map(|g| usize::from(g.platform.0) + bytes(&g.bytes))
            .sum::<usize>();
    }
    sum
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
