//! What the tests of these formats share.

use isakit::Change;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The same cases on every run, and no file of failures.
pub fn seeded(seed: u64) -> Config {
    Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

/// Runs 256 cases. `test` says whether a case got far enough to be tested, and `floor` of them must.
pub fn holds_for_at_least<S: Strategy>(floor: usize, cases: S, test: impl Fn(S::Value) -> bool) {
    let config = Config { cases: 256, ..seeded(6) };
    let tested = std::cell::Cell::new(0);
    let count = |case| {
        tested.set(tested.get() + usize::from(test(case)));
        Ok(())
    };
    TestRunner::new(config).run(&cases, count).unwrap();
    assert!(tested.get() >= floor, "only {} cases were tested", tested.get());
}

/// An edit that takes a number from 1, and words that `diff` must then print.
pub type Edit<T> = (fn(&mut T, u8), &'static str);

/// For any two of `edits`, each alone and both together give texts of their own, and both are reported.
pub fn review_hides_nothing<T: Clone + 'static>(
    old: &T,
    edits: &[Edit<T>],
    outline: impl Fn(&T) -> String,
    diff: impl Fn(&T, &T) -> Vec<Change>,
) {
    let pairs = prop::sample::subsequence(edits.to_vec(), 2);
    holds_for_at_least(256, (pairs, 1..100u8), |(pair, number)| {
        let edited = |edits: &[Edit<T>]| {
            let mut new = old.clone();
            edits.iter().for_each(|(edit, _)| edit(&mut new, number));
            new
        };
        let versions = [&[], &pair[..1], &pair[1..], &pair].map(edited);
        let texts: std::collections::HashSet<_> = versions.iter().map(&outline).collect();
        assert_eq!(texts.len(), 4);
        let changes: Vec<_> = diff(old, &versions[3]).iter().map(Change::to_string).collect();
        for (_, words) in pair {
            assert!(changes.iter().any(|line| line.contains(words)), "no `{words}` in {changes:?}");
        }
        true
    });
}
