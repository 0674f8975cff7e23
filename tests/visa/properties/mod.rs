//! Laws that hold for every object. The seed is fixed, so every run tries the same cases.
//!
//! `PROPTEST_RNG_SEED` picks other cases, and `PROPTEST_CASES` sets their number per version.

mod assembly;
mod edit;
mod review;
mod scatter;
mod strategies;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use isakit::Name;
use isakit::visa::{Body, Duplicates, Object, Reader, Relocations, Version};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

use edit::edit;
use scatter::{oddities, scatter};
use strategies::{file, mutation, object, sound_object, versions};

fn in_every_version<S: Strategy>(
    strategy: impl Fn(Version) -> S,
    law: impl Fn(S::Value) -> TestCaseResult,
) {
    for version in versions() {
        let mut config = Config { failure_persistence: None, ..Config::default() };
        if std::env::var_os("PROPTEST_CASES").is_none() {
            config.cases = 32;
        }
        let seed = if let RngSeed::Fixed(seed) = config.rng_seed { seed } else { 0 };
        config.rng_seed = RngSeed::Fixed(seed.wrapping_add(version.number().into()));
        if let Err(failure) = TestRunner::new(config).run(&strategy(version), &law) {
            panic!("version {version}: {failure}");
        }
    }
}

fn assert_sound(object: &Object) -> TestCaseResult {
    let errors: Vec<_> = object.check().into_iter().filter(|finding| finding.is_error()).collect();
    prop_assert!(errors.is_empty(), "{errors:#?}");
    prop_assert_eq!(&Object::parse(object.to_bytes()?)?, object);
    Ok(())
}

/// The names of the file-scope variables and the functions that a body reaches.
fn targets(object: &Object, relocations: &Relocations, body: &Body) -> Vec<Name> {
    let aliases = body.variables.iter().filter(|variable| variable.alias_scope == 1);
    let globals = aliases.map(|variable| {
        let mut entries = relocations.variables.iter();
        let entry = entries.find(|entry| u32::from(entry.symbolic) == variable.alias);
        let position = entry.map_or(variable.alias, |entry| entry.resolved.into());
        &object.globals[position as usize].name
    });
    let calls = relocations.functions.iter();
    let functions = calls.map(|entry| &object.functions[usize::from(entry.resolved)].name);
    globals.chain(functions).cloned().collect()
}

/// How often each body occurs: its name in the header, its code and its targets.
fn census(object: &Object) -> BTreeMap<(Name, Vec<u8>, Vec<Name>), usize> {
    let kernels =
        object.kernels.iter().map(|kernel| (&kernel.name, &kernel.relocations, &kernel.body));
    let functions = object.functions.iter().filter_map(|function| {
        Some((&function.name, &function.relocations, function.body.as_ref()?))
    });
    let mut census = BTreeMap::new();
    for (name, relocations, body) in kernels.chain(functions) {
        let key = (name.clone(), body.code.to_vec(), targets(object, relocations, body));
        *census.entry(key).or_default() += 1;
    }
    census
}

#[test]
fn any_tree_survives_write_and_parse() {
    in_every_version(object, |object| {
        let parsed = Object::parse(object.to_bytes()?)?;
        prop_assert_eq!(&parsed.trailer, &object.trailer);
        prop_assert_eq!(parsed, object);
        Ok(())
    });
}

#[test]
fn any_layout_comes_back_exactly_and_leaves_the_content_alone() {
    in_every_version(
        |version| (object(version), oddities()),
        |(object, oddities)| {
            let bytes = scatter(&object.to_bytes()?, &oddities);
            let mut parsed = Object::parse(&bytes)?;
            prop_assert_eq!(&parsed.to_bytes()?, &bytes);
            prop_assert_eq!(&parsed.kernels, &object.kernels);
            prop_assert_eq!(&parsed.functions, &object.functions);

            let reader = Reader::new(bytes)?;
            for (index, kernel) in object.kernels.iter().enumerate() {
                prop_assert_eq!(&reader.kernel(index)?, kernel);
            }
            for (index, function) in object.functions.iter().enumerate() {
                prop_assert_eq!(&reader.function(index)?, function);
            }

            parsed.compact();
            let needed = object.to_bytes()?.len() - object.trailer.len();
            prop_assert_eq!(parsed.to_bytes()?.len(), needed);
            Ok(())
        },
    );
}

#[test]
fn any_mutation_is_refused_or_comes_back_exactly() {
    let (accepted, refused) = (Cell::new(0), Cell::new(0));
    in_every_version(
        |version| (file(version), vec(vec(mutation(), 1..4), 1..40)),
        |(original, trials)| {
            for mutations in trials {
                let mut bytes = original.clone();
                mutations.iter().for_each(|mutation| mutation.apply(&mut bytes));
                match Object::parse(&bytes) {
                    Ok(mut object) => {
                        accepted.update(|count| count + 1);
                        prop_assert_eq!(object.to_bytes()?, bytes);
                        object.compact();
                        prop_assert!(object.check().iter().all(|it| it.code != "wrong-offset"));
                    }
                    Err(error) => {
                        refused.update(|count| count + 1);
                        prop_assert!(error.offset().is_some_and(|at| at <= bytes.len()), "{error}");
                        prop_assert!(!error.path().is_empty(), "{error}");
                    }
                }
            }
            Ok(())
        },
    );
    let (accepted, refused) = (accepted.get(), refused.get());
    assert!(accepted.min(refused) * 10 > accepted + refused, "{accepted} against {refused}");
}

#[test]
fn any_edits_leave_a_sound_object_and_a_refused_one_changes_nothing() {
    let (tried, applied) = (RefCell::new(HashSet::new()), RefCell::new(HashSet::new()));
    in_every_version(
        |version| (file(version), vec((edit(version), any::<Index>()), 1..12)),
        |(bytes, edits)| {
            let mut object = Object::parse(bytes)?;
            assert_sound(&object)?;
            for (edit, target) in edits {
                let before = object.clone();
                tried.borrow_mut().insert(discriminant(&edit));
                if edit.apply(&mut object, target).is_ok() {
                    applied.borrow_mut().insert(discriminant(&edit));
                    assert_sound(&object)?;
                } else {
                    prop_assert_eq!(&object, &before);
                }
            }
            Ok(())
        },
    );
    assert_eq!(applied, tried, "some kind of edit was always refused");
}

#[test]
fn merge_and_extract_keep_every_body_and_what_it_refers_to() {
    let merges = Cell::new(0);
    in_every_version(
        |version| (sound_object(version), sound_object(version)),
        |(mut ours, theirs)| {
            let mut expected = census(&ours);
            for (body, count) in census(&theirs) {
                *expected.entry(body).or_default() += count;
            }
            if ours.merge(theirs, Duplicates::Refuse).is_ok() {
                merges.update(|count| count + 1);
                assert_sound(&ours)?;
                prop_assert_eq!(census(&ours), expected);
            }
            for kernel in &ours.kernels {
                let part = ours.extract_kernel(&kernel.name)?;
                let only = &part.kernels[0];
                prop_assert_eq!(
                    targets(&part, &only.relocations, &only.body),
                    targets(&ours, &kernel.relocations, &kernel.body)
                );
            }
            Ok(())
        },
    );
    assert!(merges.get() >= 100, "only {} merges went through", merges.get());
}
