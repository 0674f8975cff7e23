//! The variables that all bodies of a program share: the predefined ones, and the object's globals.

use super::size_of_variable;
use super::symbols::Variable;
use crate::Result;
use crate::run::FaultKind::Unsupported;
use crate::run::Number;
use crate::run::fault::Trap;
use crate::run::layout::{Builtin, Layout, Preload};
use crate::run::memory::LOCAL_MEMORY;
use crate::run::op::Pointer;
use crate::visa::{Object, Version, predefined};

/// The predefined variables that have a meaning here, with their types and lengths.
const VARIABLES: [(&str, Number, usize); 12] = [
    ("%thread_x", Number::U16, 1),
    ("%thread_y", Number::U16, 1),
    ("%group_id_x", Number::U32, 1),
    ("%group_id_y", Number::U32, 1),
    ("%group_id_z", Number::U32, 1),
    ("%r0", Number::U32, 16),
    ("%arg", Number::U32, 512),
    ("%retval", Number::U32, 192),
    ("%sp", Number::U64, 1),
    ("%fp", Number::U64, 1),
    ("%cr0", Number::U32, 1),
    ("%color", Number::U16, 1),
];

/// The elements of those that the launch fills.
const FILLED: [(&str, usize, Builtin); 6] = [
    ("%thread_x", 0, Builtin::ThreadId(0)),
    ("%thread_y", 0, Builtin::ThreadId(1)),
    ("%group_id_x", 0, Builtin::GroupId(0)),
    ("%group_id_y", 0, Builtin::GroupId(1)),
    ("%r0", 1, Builtin::HeaderWord1),
    ("%r0", 6, Builtin::HeaderWord6),
];

pub(super) struct Shared {
    version: Version,
    predefined: Vec<(&'static str, Variable)>,
    pub globals: Vec<Pointer>,
    /// The predefined surface for local memory.
    pub local_memory: Pointer,
}

impl Shared {
    pub fn new(object: &Object, layout: &mut Layout) -> Result<Self> {
        let mut predefined = Vec::new();
        for (name, number, count) in VARIABLES {
            let size = number.size() * count;
            let pointer = match name {
                "%arg" | "%retval" => layout.allocate_undefined(size, name.as_bytes())?,
                _ => layout.allocate(size)?,
            };
            if name == "%cr0" {
                layout.control_register = pointer.base as usize;
            }
            for (_, element, value) in FILLED.into_iter().filter(|filled| filled.0 == name) {
                let pointer = pointer.plus((element * number.size()) as i64);
                layout.preloads.push(Preload { value, pointer, size: number.size() });
            }
            predefined.push((name, Variable { pointer, number }));
        }
        let local_memory = layout.allocate(4)?;
        let value = Builtin::Constant(LOCAL_MEMORY);
        layout.preloads.push(Preload { value, pointer: local_memory, size: 4 });
        layout.written_end = layout.bytes;

        let mut globals = Vec::new();
        for global in &object.globals {
            let size = size_of_variable(global.ty, global.elements);
            globals.push(layout.allocate_undefined(size, &global.name)?);
        }
        Ok(Self { version: object.version, predefined, globals, local_memory })
    }

    /// The predefined variable that the object's code means by `id`.
    pub fn predefined(&self, id: u32) -> Result<Variable, Box<Trap>> {
        let version = self.version;
        let name = predefined::name(id, version);
        if let Some(&(_, variable)) = self.predefined.iter().find(|it| Some(it.0) == name) {
            return Ok(variable);
        }
        Err(Unsupported.because(match name {
            Some(name) if predefined::has_old_ids(version) => {
                format!("variable {id} is `{name}` in version {version}, and has no value on a CPU")
            }
            Some(name) => format!("`{name}` has no value on a CPU"),
            None => format!("the predefined variable {id} has no value on a CPU"),
        }))
    }
}
