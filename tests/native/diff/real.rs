//! Both directions, on what Intel's compiler makes for seven GPUs.

use std::collections::BTreeSet;

use fastrand::Rng;
use isakit::native::diff::{Detail, Difference, Version, compare};

use super::mutations::Kernel;
use crate::opencl::compiled_kernels;

fn difference(old: &Kernel, new: &[u8]) -> Difference {
    let code = old.encode().unwrap();
    compare(Version::new(&code), Version::new(new), old.0[0].generation, Detail::Real).unwrap()
}

fn kernels() -> impl Iterator<Item = (&'static str, Kernel)> {
    compiled_kernels().iter().map(|it| (it.name.as_str(), Kernel::decode(&it.code, it.generation)))
}

fn recompiled(kernel: &Kernel, random: &mut Rng) -> Kernel {
    let mut kernel = kernel.clone();
    if kernel.is_direct() {
        kernel.rename(random);
        kernel.reschedule(random);
    }
    kernel
}

#[test]
#[ignore = "needs ocloc"]
fn renaming_and_rescheduling_list_nothing() {
    let mut random = Rng::with_seed(1);
    let mut failures = Vec::new();
    let mut renamed = 0;
    let mut reordered = 0;
    for (name, kernel) in kernels() {
        for _ in 0..4 {
            let difference =
                difference(&kernel, &recompiled(&kernel, &mut random).encode().unwrap());
            if !difference.details.is_empty() {
                failures.push(format!("{name}:\n{}", difference.details.join("\n")));
            }
            renamed += difference.renamed;
            reordered += difference.reordered;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(renamed > 5000 && reordered > 1000, "{renamed} and {reordered}");
}

#[test]
#[ignore = "needs ocloc"]
fn a_real_change_among_them_is_listed() {
    let mut random = Rng::with_seed(2);
    let mut kinds = BTreeSet::new();
    for (name, kernel) in kernels() {
        for _ in 0..30 {
            let mut changed = recompiled(&kernel, &mut random);
            let index = random.usize(..changed.0.len());
            let Some(kind) = changed.change(index, &mut random) else { continue };
            let Some(code) = changed.encode() else { continue };
            let difference = difference(&kernel, &code);
            // A jump past one instruction is also that instruction, moved before the label. And a
            // source that reads a like value is also those two values, exchanged.
            let is_ambiguous = matches!(kind, "target" | "source");
            let start = if is_ambiguous { "+".into() } else { format!("+ {:#06x}", 16 * index) };
            // Of two instructions with the same text, either may be the new one.
            let text = changed.0[index].to_string();
            let is_it = |line: &String| {
                line.starts_with(&start) || line.starts_with('+') && line.contains(&text)
            };
            assert!(
                difference.details.iter().any(is_it),
                "{name}: the {kind} of {start} {}:\n{}",
                changed.0[index],
                difference.listing.join("\n")
            );
            kinds.insert(kind);
        }
    }
    assert_eq!(kinds.len(), 7, "{kinds:?}");
}
