//! What an assembled object loses or leaves stale, compared with the one that it replaces.

use std::collections::{HashMap, HashSet};

use isakit::visa::{Function, Kernel, Object};

use crate::text::some_of;
use crate::ui;

/// Whether `new` is just one of the kernels of `earlier`, without the GEN code that it had there.
pub fn is_excerpt(new: &Object, earlier: &Object) -> bool {
    let [only] = &new.kernels[..] else { return false };
    only.gen_binaries.is_empty()
        && earlier.kernels.len() > 1
        && earlier.kernel(&only.name).is_ok_and(|old| !old.gen_binaries.is_empty())
}

/// Text from another tool lacks GEN code and the other kernels, which is easy to overlook.
pub fn warn_of_losses(new: &Object, earlier: &Object) {
    let kernels = HashMap::<_, _>::from_iter(new.kernels.iter().map(|it| (&it.name, it)));
    let (mut dropped, mut without_code) = (Vec::new(), Vec::new());
    for old in &earlier.kernels {
        match kernels.get(&old.name) {
            None => dropped.push(&old.name),
            Some(new) if new.gen_binaries.is_empty() && !old.gen_binaries.is_empty() => {
                without_code.push(&old.name);
            }
            Some(_) => {}
        }
    }
    if !dropped.is_empty() {
        ui::warn(format_args!("the object no longer has {}", some_of(dropped.iter())));
    }
    if !without_code.is_empty() {
        ui::warn(format_args!(
            "drivers run GEN code, and the text has none for {}; `isakit gen compile` makes it",
            some_of(without_code.iter())
        ));
    }
}

/// The indexes of the kernels that kept their GEN code, though a function that they call changed.
/// A function has no GEN binary of its own: it is compiled into those of its callers.
pub fn stale_callers(new: &Object, earlier: &Object) -> Vec<usize> {
    /// Following the calls copies every function for each kernel. Past this, all kernels count.
    const MOST_COPIES: usize = 1 << 20;
    let bodies = earlier.functions.iter().filter_map(|it| Some((&it.name, it.body.as_ref()?)));
    let bodies = HashMap::<_, _>::from_iter(bodies);
    let is_changed = |function: &&Function| match (&function.body, bodies.get(&function.name)) {
        (Some(new), Some(old)) => new.code != old.code || new.variables != old.variables,
        _ => false,
    };
    let changed =
        HashSet::<_>::from_iter(new.functions.iter().filter(is_changed).map(|it| &it.name));
    let kept =
        earlier.kernels.iter().filter_map(|it| Some((&it.name, &it.gen_binaries.last()?.bytes)));
    let kept = HashSet::<_>::from_iter(kept.filter(|_| !changed.is_empty()));
    let is_stale = |kernel: &Kernel| {
        let calls_changed =
            |part: Object| part.functions.iter().any(|it| changed.contains(&it.name));
        kernel.gen_binaries.last().is_some_and(|it| kept.contains(&(&kernel.name, &it.bytes)))
            && (new.kernels.len() * new.functions.len() > MOST_COPIES
                || new.extract_kernel(&kernel.name).is_ok_and(calls_changed))
    };
    (0..new.kernels.len()).filter(|&index| is_stale(&new.kernels[index])).collect()
}
