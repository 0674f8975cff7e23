//! The variables that all bodies of a program share: the predefined ones, and the object's globals.

use std::cell::Cell;

use super::hardware::Hardware;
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

/// The scalars that the launch fills.
const FILLED: [(&str, Builtin); 4] = [
    ("%thread_x", Builtin::ThreadId(0)),
    ("%thread_y", Builtin::ThreadId(1)),
    ("%group_id_x", Builtin::GroupId(0)),
    ("%group_id_y", Builtin::GroupId(1)),
];

pub(super) struct Shared {
    version: Version,
    predefined: Vec<(&'static str, Variable)>,
    /// Where `%r0` is, once an instruction has named it.
    used_header: Cell<Option<Pointer>>,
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
            if let Some(&(_, value)) = FILLED.iter().find(|filled| filled.0 == name) {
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
        let used_header = Cell::new(None);
        Ok(Self { version: object.version, predefined, used_header, globals, local_memory })
    }

    /// Has the launch fill `%r0`, if the code uses it.
    pub fn fill_header(&self, hardware: &Hardware, layout: &mut Layout) {
        let Some(header) = self.used_header.get() else { return };
        let row_shift = hardware.row_shift;
        for (word, value) in [(1, Builtin::HeaderWord1 { row_shift }), (6, Builtin::HeaderWord6)] {
            layout.preloads.push(Preload { value, pointer: header.plus(4 * word), size: 4 });
        }
    }

    /// The predefined variable that the object's code means by `id`.
    pub fn predefined(&self, id: u32) -> Result<Variable, Box<Trap>> {
        let version = self.version;
        let name = predefined::name(id, version);
        if let Some(&(_, variable)) = self.predefined.iter().find(|it| Some(it.0) == name) {
            if name == Some("%r0") {
                self.used_header.set(Some(variable.pointer));
            }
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
