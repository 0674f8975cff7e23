//! Which surface variables can ever name memory that a launch gives.

use std::collections::HashSet;

use crate::run::FaultKind::{OutOfBounds, Unsupported};
use crate::run::fault::Trap;
use crate::run::memory::LOCAL_MEMORY;
use crate::visa::inst::behaviour::Behaviour;
use crate::visa::inst::{Instruction, Operand, Reference};
use crate::visa::{Input, InputKind, Table};

/// The surface variables of one body, by id.
pub(super) struct SurfaceUse {
    inputs: HashSet<u32>,
    /// Those that the code may give an input's binding index.
    assigned: HashSet<u32>,
    has_local_memory: bool,
}

impl SurfaceUse {
    pub fn of<'a>(
        inputs: &[Input],
        code: impl Iterator<Item = &'a Instruction>,
        has_local_memory: bool,
    ) -> Self {
        let surfaces = inputs.iter().filter(|input| input.kind == InputKind::SURFACE);
        Self {
            inputs: surfaces.map(|input| input.id).collect(),
            assigned: code.filter_map(assigned_by).collect(),
            has_local_memory,
        }
    }

    /// Whether a message can reach memory through the surface variable `id`.
    pub fn check_message(&self, id: u32) -> Result<(), Box<Trap>> {
        if id == 0 {
            return self.check_local_memory();
        }
        let is_declared = id >= Table::Surfaces.first_id();
        if is_declared && !self.inputs.contains(&id) && !self.assigned.contains(&id) {
            return Err(Unsupported.because("its surface is no input, and is never set to one"));
        }
        Ok(())
    }

    pub fn check_local_memory(&self) -> Result<(), Box<Trap>> {
        if !self.has_local_memory {
            return Err(OutOfBounds.because("it uses local memory, and SLMSize gives it none"));
        }
        Ok(())
    }

    /// An input takes one surface, even if it is an array.
    pub fn check_element(&self, id: u32, element: u8) -> Result<(), Box<Trap>> {
        if element > 0 && self.inputs.contains(&id) && !self.assigned.contains(&id) {
            return Err(
                Unsupported.because("a launch gives only the first of an array of surfaces")
            );
        }
        Ok(())
    }
}

/// The surface variable that `instruction` sets or takes the address of. A constant does not count,
/// since only a driver knows which surface has that index.
fn assigned_by(instruction: &Instruction) -> Option<u32> {
    let field = match (instruction.form.behaviour, instruction.operand("src0")) {
        (Behaviour::AddAddress, _) => "src0",
        (_, Some(&Operand::Immediate { bits, .. })) if bits != u64::from(LOCAL_MEMORY) => {
            return None;
        }
        _ => "dst",
    };
    match instruction.operand(field)?.reference()? {
        Reference::Symbol(Table::Surfaces, id) => Some(id),
        _ => None,
    }
}
