//! Runs the kernels that Intel ships.
//!
//! Each family lists its launches. Every build of a kernel must run to its end, write something,
//! and agree with the other builds, as vISA code and as a GEN binary. Where the kernel's source or its purpose says what the result
//! is, a reference in plain Rust gives it.
//!
//! Run `scripts/download_corpus.py`, then `cargo test --test visa shipped -- --ignored`.

mod analysis;
mod case;
mod copies;
mod denoisers;
mod filters;
mod pictures;
mod tables;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::common::real_objects;
use case::Case;
use isakit::gpu::Platform;
use isakit::run::{FaultKind, Obstacle, Program};
use isakit::visa::Object;

/// One kernel of one object.
struct Build {
    object: String,
    kernel: String,
    program: Program,
    /// Its GEN binaries, with their platforms.
    binaries: Vec<(Platform, Program)>,
}

/// Every kernel of the corpus that has code.
static BUILDS: LazyLock<Vec<Build>> = LazyLock::new(|| {
    let mut builds = Vec::new();
    for (id, bytes) in real_objects() {
        let object = Object::parse(bytes).unwrap();
        for (index, kernel) in object.kernels.iter().enumerate() {
            if !kernel.body.code.is_empty() {
                let program = Program::new(&object, index).unwrap();
                let platforms = kernel.gen_binaries.iter().map(|binary| binary.platform);
                let binaries =
                    platforms.map(|it| (it, Program::native(&object, index, Some(it)).unwrap()));
                builds.push(Build {
                    object: id.clone(),
                    kernel: kernel.name.to_string(),
                    program,
                    binaries: binaries.collect(),
                });
            }
        }
    }
    builds
});

#[test]
#[ignore = "needs the real corpus"]
fn each_kernel_has_a_launch_or_names_the_hardware_that_it_needs() {
    let families =
        [analysis::cases, copies::cases, denoisers::cases, filters::cases, tables::cases];
    let cases: Vec<Case> = families.iter().flat_map(|family| family()).collect();
    let (launched, others): (Vec<&Build>, Vec<&Build>) =
        BUILDS.iter().partition(|build| cases.iter().any(|case| case.is_for(build)));

    for Build { object, kernel, program, binaries } in &launched {
        assert_eq!(program.obstacles(), [], "{kernel} of {object}");
        assert!(!binaries.is_empty(), "{kernel} of {object}");
        for (platform, binary) in binaries {
            assert_eq!(binary.obstacles(), [], "{kernel} of {object} for {platform}");
        }
    }
    for Build { object, kernel, program, binaries } in &others {
        for (platform, binary) in binaries {
            let obstacles = binary.obstacles();
            let is_named = obstacles.iter().any(|it| it.message.contains("motion estimation"));
            assert!(is_named, "{kernel} of {object} for {platform}: {obstacles:?}");
        }
        let obstacles = program.obstacles();
        let names_hardware = |obstacle: &Obstacle| {
            let is_named =
                |name| obstacle.message.contains(name) && obstacle.location.text.contains(name);
            obstacle.kind == FaultKind::Unsupported && (is_named("raw_send") || is_named("vme_"))
        };
        assert!(obstacles.iter().any(names_hardware), "{kernel} of {object}: {obstacles:?}");
    }
    let names: BTreeSet<_> = launched.iter().map(|build| &build.kernel).collect();
    assert_eq!((launched.len(), names.len(), others.len()), (194, 57, 49));
}

#[test]
#[ignore = "needs the real corpus"]
fn copies_move_every_byte_and_no_other() {
    case::check(copies::cases());
}

#[test]
#[ignore = "needs the real corpus"]
fn filters_give_the_pictures_that_they_promise() {
    case::check(filters::cases());
}

#[test]
#[ignore = "needs the real corpus"]
fn denoisers_blend_as_their_sources_say() {
    case::check(denoisers::cases());
}

#[test]
#[ignore = "needs the real corpus"]
fn analysis_kernels_measure_their_pictures() {
    case::check(analysis::cases());
}

#[test]
#[ignore = "needs the real corpus"]
fn kernels_that_fill_tables_run_to_their_end() {
    case::check(tables::cases());
}
