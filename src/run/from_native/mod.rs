//! The translator for native code. Each instruction becomes one op.

mod arithmetic;
mod branch;
mod changes;
mod files;
mod listing;
mod operands;
#[cfg(feature = "file")]
mod parameters;
mod results;
mod send;
#[cfg(feature = "file")]
mod work_items;

use std::sync::Arc;

pub(super) use self::changes::differing;
pub(super) use self::files::{Files, Sizes};
use self::listing::NativeListing;
use self::send::Environment;
pub(super) use self::send::Resources;
use super::FaultKind::{Invalid, Unsupported};
use super::Program;
use super::fault::{Trap, too_many_instructions};
use super::layout::Layout;
use super::number::{LANES, first_lanes};
use super::op::{Action, Execution, Op, Predicate, PredicateControl};
use super::program::Function;
use super::shortcut::Shortcuts;
use crate::gpu::Generation;
use crate::native::message::Addresses;
use crate::native::{self, Instruction, Opcode, Options, SyncFunction};
use crate::{Error, Name, Result, limits};

/// Code, with the registers and the memory that its launch gives it.
pub(super) struct Kernel<'a> {
    pub name: Name,
    pub code: &'a [u8],
    /// The offset at which a thread starts.
    pub entry: usize,
    pub layout: Layout,
    pub files: Files,
    pub resources: Resources,
}

/// An instruction, and what its operands refer to.
struct Context<'a> {
    instruction: &'a Instruction,
    /// Its offset in the code.
    offset: usize,
    execution: Execution,
    files: &'a Files,
    /// The offset of every op.
    offsets: &'a [usize],
}

impl Kernel<'_> {
    /// The program, as yet without parameters and local memory.
    pub fn translate(self) -> Result<Program> {
        let listing = NativeListing::new(self.name.clone(), self.code, self.files)?;
        let offsets = listing.offsets.clone();
        let Ok(entry) = offsets.binary_search(&self.entry) else {
            let message = format!("no instruction starts at its entry, {:#x}", self.entry);
            return Err(Error::refused(message));
        };
        let environment = Arc::new(Environment { files: self.files, resources: self.resources });
        let mut addresses = Addresses::default();
        let mut ops = Vec::new();
        let mut size = 0;
        for (instruction, &offset) in listing.instructions.iter().zip(&offsets) {
            let op = match instruction {
                Ok(instruction) => {
                    let op = Context::new(instruction, offset, &self.files, &offsets)
                        .and_then(|context| context.translate(&environment, &addresses));
                    addresses.step(instruction);
                    op
                }
                Err(fault) => Err(Invalid.because(format!("it is no instruction: {fault}"))),
            };
            let op = op.unwrap_or_else(|trap| Op::new(Execution::ALWAYS, Action::Trap(trap)));
            // Each step of an instruction takes as much memory as a plain one.
            size += op.parts().count();
            if size > limits::RUN_INSTRUCTIONS {
                return Err(too_many_instructions());
            }
            ops.push(op);
        }
        let past_end = Invalid.because("it has run past the last instruction, without an `EOT`");
        ops.push(Op::new(Execution::ALWAYS, Action::PastEnd(past_end)));
        Ok(Program {
            label: self.name.to_string(),
            name: self.name,
            generation: Some(self.files.generation),
            shortcuts: Shortcuts::new(&ops, &self.layout),
            ops,
            offsets,
            functions: vec![Function { entry, locals: self.layout.extent() }],
            layout: self.layout,
            parameters: Vec::new(),
            assumptions: Vec::new(),
            local_size: 0,
            simd_size: None,
            required_group: None,
            skipped: 0,
            bypassed: Vec::new(),
            listing: Box::new(listing),
        })
    }
}

/// Refuses what no kernel of the generation could run.
pub(super) fn check_code(code: &[u8], generation: Generation) -> Result<()> {
    if generation < Generation::Gen8 {
        return Err(Error::unsupported("native code runs only from BDW on"));
    }
    if code.len() > limits::RUN_INSTRUCTIONS * native::FULL_SIZE {
        return Err(too_many_instructions());
    }
    Ok(())
}

impl<'a> Context<'a> {
    fn new(
        instruction: &'a Instruction,
        offset: usize,
        files: &'a Files,
        offsets: &'a [usize],
    ) -> Result<Self, Box<Trap>> {
        let execution = execution(instruction)?;
        Ok(Self { instruction, offset, execution, files, offsets })
    }

    fn translate(
        &self,
        environment: &Arc<Environment>,
        addresses: &Addresses,
    ) -> Result<Op, Box<Trap>> {
        let instruction = self.instruction;
        let action = match (instruction.opcode, instruction.function) {
            (Opcode::Illegal, _) => return Err(Invalid.because("it is an illegal instruction")),
            (Opcode::Sync, native::Function::Sync(SyncFunction::Barrier)) => Action::AwaitSignals,
            (Opcode::Sync, native::Function::Sync(SyncFunction::Host)) => {
                return Err(Unsupported.because("it waits for a debugger"));
            }
            // Every instruction has ended before the next starts.
            (Opcode::Nop | Opcode::Sync, _) => Action::Sequence(Vec::new()),
            (Opcode::Wait, _) => self.wait()?,
            (opcode, _) if opcode.is_send() => return self.send(environment, addresses),
            (opcode, _) if opcode.is_jump() => return self.branch(),
            (opcode, _) if opcode.is_systolic() => {
                return Err(Unsupported.because(format!("`{opcode}` needs the matrix unit")));
            }
            _ if instruction.options.contains(Options::ALIGN16) => {
                return Err(Unsupported.because("it has swizzles or channel masks of Align16"));
            }
            _ => return self.arithmetic(),
        };
        Ok(Op::new(Execution::ALWAYS, action))
    }

    /// Only `n0.0` hears from barriers.
    fn wait(&self) -> Result<Action, Box<Trap>> {
        let operand = self.instruction.sources.first().and_then(native::Operand::as_register);
        match operand.and_then(native::RegisterOperand::register) {
            Some(register) if register.offset == 0 => Ok(Action::AwaitSignals),
            _ => Err(Unsupported.because("it waits for something other than a barrier")),
        }
    }
}

fn execution(instruction: &Instruction) -> Result<Execution, Box<Trap>> {
    let size = usize::from(instruction.execution_size);
    let mask_offset = u32::from(instruction.channel_offset);
    if size == 0 || size + mask_offset as usize > LANES {
        return Err(Invalid.because("its lanes go past the 32 of the execution mask"));
    }
    let flag_start = 16 * u32::from(instruction.flag.subregister);
    if size + (flag_start + mask_offset) as usize > LANES {
        return Err(Invalid.because("its lanes go past the end of its flag register"));
    }
    let no_mask = instruction.no_mask;
    let mut execution = Execution { size, mask_offset, flag_start, no_mask, predicate: None };
    if let Some(predicate) = instruction.predicate {
        execution.predicate = Some(Predicate {
            flag: flag_of(instruction)?,
            control: predicate_control(predicate.control, execution)?,
            is_inverted: predicate.invert,
        });
    }
    Ok(execution)
}

fn flag_of(instruction: &Instruction) -> Result<usize, Box<Trap>> {
    match usize::from(instruction.flag.number) {
        flag @ ..files::FLAGS => Ok(flag),
        _ => Err(Invalid.because("there is no such flag register")),
    }
}

fn predicate_control(
    control: native::PredicateControl,
    execution: Execution,
) -> Result<PredicateControl, Box<Trap>> {
    use native::PredicateControl::*;
    let own_bits = first_lanes(execution.size) << execution.flag_offset();
    Ok(match control {
        Sequential => PredicateControl::Sequential,
        Any => PredicateControl::Any(own_bits),
        All => PredicateControl::All(own_bits),
        Any2h => PredicateControl::AnyInGroup(2),
        Any4h => PredicateControl::AnyInGroup(4),
        Any8h => PredicateControl::AnyInGroup(8),
        Any16h => PredicateControl::AnyInGroup(16),
        Any32h => PredicateControl::AnyInGroup(32),
        All2h => PredicateControl::AllInGroup(2),
        All4h => PredicateControl::AllInGroup(4),
        All8h => PredicateControl::AllInGroup(8),
        All16h => PredicateControl::AllInGroup(16),
        All32h => PredicateControl::AllInGroup(32),
        _ => return Err(Unsupported.because(format!("its predicate is `.{control}`"))),
    })
}
