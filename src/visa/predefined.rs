//! The variables that need no declaration. Version 3.4 gave most of them new ids.

use super::inst::{Instruction, Reference};
use super::{Table, Type, Version};

/// The names and types by id, from version 3.4 on. Intel's text uses these names in every version.
pub(crate) const VARIABLES: [(&str, Type); 21] = [
    ("%null", Type::UD),
    ("%thread_x", Type::UW),
    ("%thread_y", Type::UW),
    ("%group_id_x", Type::UD),
    ("%group_id_y", Type::UD),
    ("%group_id_z", Type::UD),
    ("%tsc", Type::UD),
    ("%r0", Type::UD),
    ("%arg", Type::UD),
    ("%retval", Type::UD),
    ("%sp", Type::UQ),
    ("%fp", Type::UQ),
    ("%hw_id", Type::UD),
    ("%sr0", Type::UD),
    ("%cr0", Type::UD),
    ("%ce0", Type::UD),
    ("%dbg0", Type::UD),
    ("%color", Type::UW),
    ("%impl_arg_buf_ptr", Type::UQ),
    ("%local_id_buf_ptr", Type::UQ),
    ("%msg0", Type::UD),
];

/// The names by id in versions 3.2 and 3.3. Later, implicit inputs replaced the local ids, the local
/// sizes and the group counts.
#[rustfmt::skip]
const BEFORE_3_4: [&str; 24] = [
    "%null", "%thread_x", "%thread_y", "%local_id_x", "%local_id_y", "%local_size_x",
    "%local_size_y", "%group_id_x", "%group_id_y", "%group_count_x", "%group_count_y", "%tsc",
    "%r0", "%arg", "%retval", "%sp", "%fp", "%hw_id", "%sr0", "%cr0", "%ce0", "%dbg0", "%color",
    "%group_id_z",
];

/// The first version with the ids of [`VARIABLES`].
pub(crate) const RENUMBERED_IN: Version = Version::new(3, 4);

pub(crate) fn has_old_ids(version: Version) -> bool {
    version < RENUMBERED_IN
}

/// The first variable of `instruction` whose name in the text is not the one that it has in `version`.
pub(crate) fn misnamed(instruction: &Instruction, version: Version) -> Option<u32> {
    if !has_old_ids(version) {
        return None;
    }
    instruction.operands().iter().find_map(|operand| match operand.reference()? {
        Reference::Symbol(Table::Variables, id) => {
            let (in_text, _) = *VARIABLES.get(id as usize)?;
            (name(id, version) != Some(in_text)).then_some(id)
        }
        _ => None,
    })
}

/// The name of the predefined variable that has this id in `version`.
pub(crate) fn name(id: u32, version: Version) -> Option<&'static str> {
    if has_old_ids(version) {
        BEFORE_3_4.get(id as usize).copied()
    } else {
        VARIABLES.get(id as usize).map(|&(name, _)| name)
    }
}

/// The id that a variable of version `from` has in version `to`, if that version has it. A declared
/// variable keeps its id.
pub(crate) fn renumber(id: u32, from: Version, to: Version) -> Option<u32> {
    if !Table::Variables.is_predefined(id) || has_old_ids(from) == has_old_ids(to) {
        return Some(id);
    }
    match name(id, from) {
        Some(wanted) => (0..Table::Variables.first_id()).find(|&it| name(it, to) == Some(wanted)),
        None => name(id, to).is_none().then_some(id),
    }
}
