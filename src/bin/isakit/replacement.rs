//! What an assembled object loses, compared with the one that it replaces.

use std::collections::HashMap;

use isakit::visa::Object;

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
