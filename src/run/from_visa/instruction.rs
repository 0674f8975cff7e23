//! Turning a decoded instruction into what a thread runs. Its form's behaviour says how.
//!
//! Where the specification and Intel's compiler differ, the compiler is followed, since its code is
//! what a GPU runs.
//!
//! | Instruction | As compiled |
//! |---|---|
//! | `.any`, `.all` | Cover the predicate's declared elements, whatever the execution size |
//! | `setp` of a scalar | Stores 16 bits, or 32 for 32 lanes. `M5_NM` takes the high 16 |
//! | `jmp`, and `goto` or `ret` of one lane | Read bit 0 of the predicate |
//! | `div` and `mod` of integers | Convert both sources to one type: signed if one is negated, or if all of the largest size are |
//! | `div` of floats, `pow` | From TGLLP on, `a * inv(b)` and `exp(log(abs(a)) * b)`, so `pow(0, 0)` is NaN there and 1 before |
//! | Shifts | The count has six bits if the value or the target has 64 |
//! | `cmpn`, `line`, `lrp` | `cmp`; `a * src1 + d` for `src0`'s elements `a` to `d`; follows its regions |

use std::collections::HashMap;

use super::hardware::Hardware;
use super::predefined::Shared;
use super::surfaces::SurfaceUse;
use super::symbols::Symbols;
use crate::arithmetic::Arithmetic;
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::messages::Direction;
use crate::run::number::{LANES, first_lanes};
use crate::run::op::{
    Action, AddressBase, Compute, Domain, Elements, Execution, FUNCTION_SPACING, Op, Origin,
    Pointer, Predicate, PredicateControl, Source, Start,
};
use crate::visa::inst::behaviour::{Behaviour, Branch};
use crate::visa::inst::{Exec, Instruction, Operand, Predication};

/// An instruction, and what its operands refer to.
pub(super) struct Context<'a> {
    pub instruction: &'a Instruction,
    pub symbols: &'a Symbols,
    pub shared: &'a Shared,
    pub surfaces: &'a SurfaceUse,
    /// The position of each label that is placed.
    pub labels: &'a HashMap<u32, usize>,
    pub hardware: &'a Hardware,
}

/// The index in the program of the function that an instruction names, if it names one.
type Callee = Option<Result<usize, Box<Trap>>>;

impl Context<'_> {
    pub fn translate(&self, callee: Callee) -> Result<Op, Box<Trap>> {
        let behaviour = self.instruction.form.behaviour;
        if behaviour == Behaviour::Opaque {
            return Err(self.unsupported());
        }
        let mut execution = self.execution()?;
        let lanes = execution.size;
        let action = match behaviour {
            Behaviour::Compute(Arithmetic::Move) if self.writes_address() => {
                self.move_address(lanes)?
            }
            Behaviour::Compute(arithmetic) => {
                Action::Compute(Box::new(self.compute(arithmetic, &mut execution)?))
            }
            Behaviour::SetPredicate => self.set_predicate(&mut execution)?,
            Behaviour::AddAddress => self.add_address(lanes)?,
            Behaviour::Branch(branch) => self.branch(branch, callee, &mut execution)?,
            Behaviour::FunctionAddress => {
                let address = Source::constant(self.function(callee)? as i64 * FUNCTION_SPACING);
                let target = self.target("dst", 1)?;
                Action::Compute(Box::new(Compute::mov(address, target, Domain::Wide)))
            }
            Behaviour::Load(message) => self.message(message, Some(Direction::Load), lanes)?,
            Behaviour::Store(message) => self.message(message, Some(Direction::Store), lanes)?,
            Behaviour::Atomic(message) => self.message(message, None, lanes)?,
            Behaviour::Barrier => Action::Barrier,
            Behaviour::SplitBarrier if self.number("op") == 1 => Action::Signal,
            Behaviour::SplitBarrier => Action::AwaitSignals,
            Behaviour::NamedBarrier if self.number("op") & 1 == 1 => Action::SignalNamed {
                barrier: self.integers("barrier", 1)?,
                threads: self.integers("threads", 1)?,
            },
            Behaviour::NamedBarrier => Action::AwaitNamed(self.integers("barrier", 1)?),
            Behaviour::Wait => Action::Wait,
            Behaviour::Marker(_) | Behaviour::Hint | Behaviour::Opaque => {
                return Err(self.unsupported());
            }
        };
        Ok(Op::new(execution, action))
    }

    pub fn unsupported(&self) -> Box<Trap> {
        Unsupported.because(format!("`{}` cannot run on a CPU", self.instruction.mnemonic()))
    }

    pub fn operand(&self, field: &str) -> Operand {
        self.instruction.operand(field).copied().unwrap_or(Operand::Absent)
    }

    pub fn number(&self, field: &str) -> u32 {
        self.operand(field).number()
    }

    fn execution(&self) -> Result<Execution, Box<Trap>> {
        let exec = match (self.operand("exec"), self.operand("lanes")) {
            (Operand::Exec(exec), _) => exec,
            // The older messages code their 8, 16 or 1 lanes in a way of their own.
            (_, Operand::Number(code)) => {
                Exec(code as u8 & 0xf0 | [3, 4, 0, 15][code as usize & 3])
            }
            _ => return Ok(Execution::ALWAYS),
        };
        let size = exec.lanes() as usize;
        let mask_offset = 4 * (u32::from(exec.mask()) - 1);
        if size + mask_offset as usize > LANES {
            return Err(Invalid.because("its lanes go past the 32 of the execution mask"));
        }
        let predicate = match self.operand("pred") {
            Operand::Predication(predication) if predication.id() != 0 => {
                Some(self.predicate(predication)?)
            }
            _ => None,
        };
        Ok(Execution { size, mask_offset, flag_start: 0, no_mask: exec.is_no_mask(), predicate })
    }

    /// `.any` and `.all` cover the declared elements, and are dropped if there is only one.
    fn predicate(&self, predication: Predication) -> Result<Predicate, Box<Trap>> {
        let flag = self.symbols.flag(predication.id())?;
        let declared = first_lanes(flag.elements.clamp(1, LANES));
        let control = match predication.0 >> 13 & 3 {
            3 => return Err(Invalid.because("its predicate is both `any` and `all`")),
            1 if flag.elements > 1 => PredicateControl::Any(declared),
            2 if flag.elements > 1 => PredicateControl::All(declared),
            _ => PredicateControl::Sequential,
        };
        Ok(Predicate { flag: flag.index, control, is_inverted: predication.is_inverted() })
    }

    fn branch(
        &self,
        branch: Branch,
        callee: Callee,
        execution: &mut Execution,
    ) -> Result<Action, Box<Trap>> {
        // A branch for the whole thread reads bit 0 of its predicate, whatever its mask offset.
        if branch == Branch::Jump || execution.size == 1 && branch != Branch::Call {
            execution.mask_offset = 0;
        }
        Ok(match branch {
            Branch::Jump => Action::Jump(self.label(self.operand("label"))?),
            Branch::Goto => Action::Goto(self.label(self.operand("label"))?),
            Branch::Call => Action::Call(self.label(self.operand("label"))?),
            Branch::Switch => {
                let labels = self.instruction.fields().filter(|&(name, _)| name == "label");
                let targets =
                    labels.map(|(_, &label)| self.label(label)).collect::<Result<_, _>>()?;
                Action::Switch { index: self.integers("index", 1)?, targets }
            }
            Branch::CallFunction => Action::CallFunction(self.function(callee)?),
            Branch::CallAddress => Action::CallAddress(self.integers("address", 1)?),
            Branch::Return => Action::Return,
        })
    }

    fn function(&self, callee: Callee) -> Result<usize, Box<Trap>> {
        callee.unwrap_or_else(|| Err(self.unsupported()))
    }

    fn label(&self, operand: Operand) -> Result<usize, Box<Trap>> {
        let Operand::Symbol { id, .. } = operand else { return Err(self.unsupported()) };
        self.labels.get(&id).copied().ok_or_else(|| Invalid.because("its label is never placed"))
    }

    /// A vector gives the low bit of each lane. A scalar is moved into the flag whole: all 32 bits
    /// for 32 lanes, and else 16, which are the high ones only for `M5_NM`.
    fn set_predicate(&self, execution: &mut Execution) -> Result<Action, Box<Trap>> {
        let source = self.integers("src0", execution.size)?;
        let target = self.target("dst", execution.size)?;
        if !is_scalar(&source, execution.size) {
            return Ok(Action::Compute(Box::new(Compute::mov(source, target, Domain::Narrow))));
        }
        if matches!(self.operand("dst"), Operand::Predicate { .. }) {
            let is_high_half = execution.no_mask && execution.mask_offset == 16;
            execution.mask_offset = if is_high_half { 16 } else { 0 };
            execution.size = execution.size.max(16);
        }
        Ok(Action::SetFlag { target, source })
    }

    fn writes_address(&self) -> bool {
        matches!(self.operand("dst"), Operand::Address { .. })
    }

    /// A number is no address here, so an address variable that gets one counts as never set.
    fn move_address(&self, lanes: usize) -> Result<Action, Box<Trap>> {
        let base = match self.operand("src0") {
            Operand::Immediate { .. } => AddressBase::Variable(Pointer::default()),
            Operand::Address { .. } => self.address_base(lanes)?,
            _ => return Err(Unsupported.because("it makes an address out of a number")),
        };
        let first = self.address_target(lanes)?;
        Ok(Action::AddAddress { first, base, offset: Source::constant(0) })
    }

    fn add_address(&self, lanes: usize) -> Result<Action, Box<Trap>> {
        Ok(Action::AddAddress {
            first: self.address_target(lanes)?,
            base: self.address_base(lanes)?,
            offset: self.integers("src1", lanes)?,
        })
    }

    fn address_target(&self, lanes: usize) -> Result<usize, Box<Trap>> {
        match self.operand("dst") {
            Operand::Address { id, offset, .. } => self.symbols.address(id, offset, lanes),
            _ => Err(Invalid.because("its result must go to an address variable")),
        }
    }

    fn address_base(&self, lanes: usize) -> Result<AddressBase, Box<Trap>> {
        match self.operand("src0") {
            Operand::Address { id, offset, width, .. } => {
                let width = lanes.min(1 << width.min(5));
                Ok(AddressBase::Address { first: self.symbols.address(id, offset, width)?, width })
            }
            operand => Ok(AddressBase::Variable(self.variable(operand)?.pointer)),
        }
    }
}

fn is_scalar(source: &Source, lanes: usize) -> bool {
    match &source.origin {
        Origin::Elements(Elements { start: Start::Indirect { per_row: true, .. }, .. }) => {
            lanes == 1
        }
        Origin::Elements(elements) => elements.region.offset_of(lanes - 1) == 0,
        _ => true,
    }
}
