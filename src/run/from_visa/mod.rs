//! Turning a decoded instruction into what a thread runs. Its form's behaviour says how.

mod arithmetic;
mod cache;
mod messages;
mod operands;

use std::cell::Cell;
use std::collections::HashMap;

use super::FaultKind::{Invalid, Unsupported};
use super::fault::Stop;
use super::number::LANES;
use super::op::{Action, AddressBase, Combine, Control, Direction, FUNCTION_SPACING, Guard, Op};
use super::symbols::{Shared, Symbols};
use crate::visa::inst::behaviour::{Behaviour, Branch};
use crate::visa::inst::{self, Exec, Instruction, Operand};

/// An instruction, and what its operands refer to.
pub(super) struct Context<'a> {
    pub instruction: &'a Instruction,
    pub symbols: &'a Symbols,
    pub shared: &'a Shared,
    /// The position of each label that is placed.
    pub labels: &'a HashMap<u32, usize>,
    pub register: &'a RegisterSize,
}

/// The bytes in a register, which is one row of a variable or of a payload.
pub(super) struct RegisterSize {
    bytes: usize,
    was_used: Cell<bool>,
}

impl RegisterSize {
    pub fn new(bytes: u32) -> Self {
        Self { bytes: bytes as usize, was_used: Cell::new(false) }
    }

    /// Whether the meaning of any instruction so far depends on it.
    pub fn was_used(&self) -> bool {
        self.was_used.get()
    }

    /// Works out an offset from the size, and notes whether another GPU's size would give another.
    fn offset(&self, from_size: impl Fn(usize) -> usize) -> usize {
        self.was_used.set(self.was_used() || from_size(32) != from_size(64));
        from_size(self.bytes)
    }
}

impl Context<'_> {
    /// `callee` is the body that the instruction names, if it names one.
    pub fn translate(&self, callee: Option<Result<usize, Stop>>) -> Result<Op, Stop> {
        let behaviour = self.instruction.form.behaviour;
        if behaviour == Behaviour::Opaque {
            return Err(self.unsupported());
        }
        let mut control = self.control()?;
        let action = match behaviour {
            Behaviour::Compute(arithmetic) => {
                Action::Compute(Box::new(self.compute(arithmetic, &mut control)?))
            }
            Behaviour::SetPredicate => Action::SetPredicate {
                target: self.target("dst", control.lanes)?,
                source: self.integers("src0", control.lanes)?,
            },
            Behaviour::AddAddress => self.add_address(control.lanes)?,
            Behaviour::Branch(Branch::Jump) => Action::Jump(self.label(self.operand("label"))?),
            Behaviour::Branch(Branch::Goto) => Action::Goto(self.label(self.operand("label"))?),
            Behaviour::Branch(Branch::Call) => Action::Call(self.label(self.operand("label"))?),
            Behaviour::Branch(Branch::Switch) => {
                let labels = self.instruction.fields().filter(|&(name, _)| name == "label");
                let targets =
                    labels.map(|(_, &label)| self.label(label)).collect::<Result<_, _>>()?;
                Action::Switch { index: self.integers("index", 1)?, targets }
            }
            Behaviour::Branch(Branch::CallFunction) => {
                Action::CallFunction(callee.ok_or_else(|| self.unsupported())??)
            }
            Behaviour::FunctionAddress => {
                let body = callee.ok_or_else(|| self.unsupported())??;
                Action::Compute(Box::new(self.move_constant(body as i64 * FUNCTION_SPACING)?))
            }
            Behaviour::Branch(Branch::CallAddress) => {
                Action::CallAddress(self.integers("address", 1)?)
            }
            Behaviour::Branch(Branch::Return) => Action::Return,
            Behaviour::Load(message) => {
                self.message(message, Some(Direction::Load), control.lanes)?
            }
            Behaviour::Store(message) => {
                self.message(message, Some(Direction::Store), control.lanes)?
            }
            Behaviour::Atomic(message) => self.message(message, None, control.lanes)?,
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
        Ok(Op { control, action })
    }

    fn unsupported(&self) -> Stop {
        Unsupported.because(format!("`{}` cannot run on a CPU", self.instruction.mnemonic()))
    }

    fn operand(&self, field: &str) -> Operand {
        self.instruction.operand(field).copied().unwrap_or(Operand::Absent)
    }

    fn number(&self, field: &str) -> u32 {
        self.operand(field).number()
    }

    fn control(&self) -> Result<Control, Stop> {
        let exec = match (self.operand("exec"), self.operand("lanes")) {
            (Operand::Exec(exec), _) => exec,
            // The older messages code their 8, 16 or 1 lanes in a way of their own.
            (_, Operand::Number(code)) => {
                Exec(code as u8 & 0xf0 | [3, 4, 0, 15][code as usize & 3])
            }
            _ => return Ok(Control::ALWAYS),
        };
        let (lanes, first) = (exec.lanes() as usize, 4 * (u32::from(exec.mask()) - 1));
        if lanes + first as usize > LANES {
            return Err(Invalid.because("its lanes go past the 32 of the execution mask"));
        }
        let guard = match self.operand("pred") {
            Operand::Guard(guard) if guard.id() != 0 => Some(self.guard(guard)?),
            _ => None,
        };
        Ok(Control { lanes, first, ignores_mask: exec.is_no_mask(), guard })
    }

    fn guard(&self, guard: inst::Guard) -> Result<Guard, Stop> {
        let combine = match guard.0 >> 13 & 3 {
            0 => Combine::EachLane,
            1 => Combine::Any,
            2 => Combine::All,
            _ => return Err(Invalid.because("its predicate is both `any` and `all`")),
        };
        Ok(Guard {
            predicate: self.symbols.predicate(guard.id())?,
            combine,
            is_inverted: guard.is_inverted(),
        })
    }

    fn label(&self, operand: Operand) -> Result<usize, Stop> {
        let Operand::Symbol { id, .. } = operand else { return Err(self.unsupported()) };
        self.labels.get(&id).copied().ok_or_else(|| Invalid.because("its label is never placed"))
    }

    fn add_address(&self, lanes: usize) -> Result<Action, Stop> {
        let Operand::Address { id, offset, .. } = self.operand("dst") else {
            return Err(Invalid.because("its result must go to an address variable"));
        };
        let base = match self.operand("src0") {
            Operand::Address { id, offset, width, .. } => {
                let width = lanes.min(1 << width.min(5));
                AddressBase::Address { first: self.symbols.address(id, offset, width)?, width }
            }
            operand => AddressBase::Variable(self.variable(operand)?.pointer),
        };
        let first = self.symbols.address(id, offset, lanes)?;
        Ok(Action::AddAddress { first, base, offset: self.integers("src1", lanes)? })
    }
}
