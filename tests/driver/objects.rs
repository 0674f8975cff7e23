//! Whatever `check --platform` passes, the driver loads and can launch.

use std::fs;
use std::sync::LazyLock;

use isakit::visa::generate::{self, Mutator};
use isakit::visa::{Gpu, Loader, Object};

use crate::common;
use crate::driver::{Driver, GPUS, Job, Verdict, shipped_array};

/// One GPU for each set of tags that a CM runtime accepts, and one for the VP loader.
const JUDGES: [&str; 6] = ["BDW", "SKL", "BXT", "ICLLP", "TGL", "DG2"];

/// The codes of the errors that `check --platform` finds.
pub fn errors(bytes: &[u8], gpu: &str) -> Vec<&'static str> {
    let Ok(object) = Object::parse(bytes) else { return vec!["malformed"] };
    let gpu: Gpu = gpu.parse().unwrap();
    let mut findings = object.check_loader_on(Loader::of(gpu), gpu);
    // Decoding the instructions is slow, and most objects are for another GPU.
    if !findings.iter().any(|finding| finding.is_error()) {
        findings = object.check();
    }
    findings.iter().filter(|finding| finding.is_error()).map(|finding| finding.code).collect()
}

/// The VP loader takes only arrays of the library, so each object takes the place of the largest
/// one that it loads on DG2, and the driver must then still blend. No job launches an unknown kernel.
pub fn vp_verdicts(objects: &[&[u8]]) -> Vec<Verdict> {
    let driver = Driver::new();
    let (offset, array) = &*VP_ARRAY;
    let mut verdicts = Vec::new();
    for &object in objects {
        let mut padded = object.to_vec();
        padded.resize(array.len(), 0);
        driver.overwrite(*offset, &padded);
        verdicts.push(driver.run("DG2", Job::Blend));
    }
    verdicts
}

static VP_ARRAY: LazyLock<(usize, Vec<u8>)> =
    LazyLock::new(|| shipped_array("IGVP3DLUT_GENERATION_XE_HPG"));

/// Gives the driver each object on each GPU for which it passes. Returns how many it was given.
fn hold_against_driver(objects: &[(String, Vec<u8>)]) -> usize {
    let driver = Driver::new();
    let mut count = 0;
    let mut refused = Vec::new();
    for gpu in JUDGES {
        let is_cm = Loader::of(gpu.parse().unwrap()) == Loader::Cm;
        let fitting = objects.iter().filter(|(_, bytes)| is_cm || bytes.len() <= VP_ARRAY.1.len());
        let passed = Vec::from_iter(fitting.filter(|(_, bytes)| errors(bytes, gpu).is_empty()));
        let bytes = Vec::from_iter(passed.iter().map(|(_, bytes)| &bytes[..]));
        let verdicts = if is_cm { driver.launch(gpu, &bytes) } else { vp_verdicts(&bytes) };
        count += verdicts.len();
        for ((label, _), verdict) in passed.iter().zip(verdicts) {
            refused.extend(verdict.err().map(|error| format!("{label} on {gpu}: {error}")));
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
    println!("the driver took all {count}");
    count
}

#[test]
#[ignore = "needs the media driver"]
fn the_table_knows_which_gpus_have_a_cm_runtime_and_which_tags_it_accepts() {
    let driver = Driver::new();
    let objects = Vec::from_iter((0..=23).map(|tag| crate::limits::object(tag, |_| ())));
    let objects = Vec::from_iter(objects.iter().map(Vec::as_slice));
    for &(name, ..) in GPUS {
        let specs = name.parse::<Gpu>().unwrap().specs().unwrap();
        if specs.cm_runtime.is_none() {
            assert!(
                driver.run(name, Job::Fill).unwrap_err().starts_with("CreateCmDevice"),
                "{name}"
            );
            continue;
        }
        for (tag, verdict) in (0..).zip(driver.launch(name, &objects)) {
            let is_listed = specs.tags.iter().any(|listed| listed.0 == tag);
            assert_eq!(verdict.is_ok(), is_listed, "{name}, tag {tag}: {verdict:?}");
        }
    }
}

#[test]
#[ignore = "needs the media driver"]
fn real_objects() {
    assert!(hold_against_driver(&Vec::from_iter(common::real_objects())) >= 60);
}

#[test]
#[ignore = "needs the media driver"]
fn the_corpora() {
    let objects = common::corpora_objects("").into_iter();
    let objects = objects.map(|(path, bytes)| (path.display().to_string(), bytes));
    assert!(hold_against_driver(&Vec::from_iter(objects)) >= 40);
}

#[test]
#[ignore = "needs the media driver"]
fn generated_objects() {
    let mut objects = Vec::new();
    for seed in 0..1000 {
        let bytes = generate::object(seed, None).unwrap().to_bytes().unwrap();
        objects.push((format!("seed {seed}"), bytes));
    }
    assert!(hold_against_driver(&objects) >= 100);
}

#[test]
#[ignore = "needs the media driver"]
fn damaged_variants() {
    let mut objects = Vec::new();
    for name in ["linked_3_2", "linked_4_1", "attribute_widths"] {
        let bytes = common::read(&common::repository_path(&format!("corpora/valid/{name}.isa")));
        let mutator = Mutator::new(bytes).unwrap();
        for seed in 0..300 {
            objects.push((format!("{name}, seed {seed}"), mutator.variant(seed).bytes.to_vec()));
        }
    }
    assert!(hold_against_driver(&objects) >= 200);
}

#[test]
#[ignore = "needs the media driver"]
fn the_result_of_every_edit() {
    let driver = Driver::new();
    for (name, source) in [("k.isa", "linked_3_6"), ("other.isa", "name_not_utf8")] {
        fs::copy(
            common::repository_path(&format!("corpora/valid/{source}.isa")),
            driver.path(name),
        )
        .unwrap();
    }
    driver.isakit("dump k.isa -o k.json");
    driver.isakit("dis k.isa -o k.visaasm");
    driver.isakit("gen extract k.isa -o k.gen");
    driver.isakit("merge k.isa other.isa -o both.isa");
    driver.isakit("gen add k.isa --platform bxt --with k.gen -o two.isa");
    let edits = [
        "rewrite k.isa --compact",
        "rewrite k.isa --to-version 3.2",
        "rewrite k.isa --to-version 4.1",
        "build k.json",
        "asm k.visaasm",
        "attr set k.isa SLMSize=64",
        "attr set k.isa NoBarrier=true",
        "attr remove k.isa AsmName",
        "input set k.isa 0 --offset 256 --force",
        "kernel rename k.isa --to renamed",
        "kernel remove both.isa --kernel fill",
        "kernel extract both.isa --kernel fill",
        "merge k.isa other.isa",
        "strip k.isa --paths",
        "strip k.isa --instructions",
        "gen add k.isa --platform bxt --with k.gen",
        "gen replace k.isa --with k.gen",
        "gen remove two.isa --platform skl",
        "gen retag k.isa --to icllp",
        "gen compile other.isa --platform skl",
    ];
    let mut objects = Vec::new();
    for edit in edits {
        driver.isakit(&format!("{edit} -o out.isa"));
        let bytes = common::read(&driver.path("out.isa"));
        assert!(JUDGES.iter().any(|gpu| errors(&bytes, gpu).is_empty()), "{edit}");
        objects.push((edit.to_owned(), bytes));
    }
    hold_against_driver(&objects);
}
