//! Random edits of a kernel: some that keep what it does, and some that do not.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use isakit::native::flow::Flow;
use isakit::native::footprint::{Footprints, Span};
use isakit::native::{
    Address, Descriptor, Generation, Instruction, Opcode, Operand, Options, RegisterFile, Swsb,
    Type,
};

/// A kernel in which no instruction is compacted, so that any can be edited where it is.
#[derive(Clone)]
pub struct Kernel(pub Vec<Instruction>);

impl Kernel {
    pub fn decode(code: &[u8], generation: Generation) -> Self {
        let flow = Flow::decode(code, generation, &[0]).unwrap();
        let mut instructions = flow.instructions().to_vec();
        for (index, instruction) in instructions.iter_mut().enumerate() {
            instruction.original = None;
            instruction.options.set(Options::COMPACTED, false);
            for source in instruction.sources.iter_mut() {
                if let Operand::Target(distance) = source {
                    let target = flow.index_at(flow.offset(index) as i64 + i64::from(*distance));
                    *distance = 16 * (target.unwrap_or(index) as i32 - index as i32);
                }
            }
        }
        Self(instructions)
    }

    /// `None` if an edit made an instruction that does not exist.
    pub fn encode(&self) -> Option<Vec<u8>> {
        let mut code = Vec::new();
        for instruction in &self.0 {
            code.extend_from_slice(&instruction.encode().ok()?);
        }
        Some(code)
    }

    fn analyse(&self) -> (Flow, Footprints) {
        let flow = Flow::new(self.0.clone(), &[0]);
        let footprints = Footprints::of(&flow);
        (flow, footprints)
    }

    /// Whether the text of each instruction names all the registers that it touches.
    pub fn is_direct(&self) -> bool {
        let (flow, footprints) = self.analyse();
        let is_certain = (0..self.0.len()).all(|it| spans(&footprints, it).all(|it| it.is_certain));
        let is_direct = self.0.iter().all(|it| !it.to_string().contains("r["));
        is_certain && is_direct && flow.blocks().iter().all(|it| !it.leaves || !it.is_reachable)
    }

    /// Lets runs of registers change places, if no operand reaches into or out of them.
    pub fn rename(&mut self, random: &mut Rng) {
        let mut names = HashMap::new();
        for (length, starts) in self.movable_runs() {
            let mut shuffled = starts.clone();
            random.shuffle(&mut shuffled);
            for (from, to) in starts.into_iter().zip(shuffled) {
                names.extend((0..length).map(|it| (from + it, to + it)));
            }
        }
        for instruction in &mut self.0 {
            let sources = instruction.sources.iter_mut().filter_map(|source| match source {
                Operand::Register(source) => Some(source),
                _ => None,
            });
            for operand in sources.chain(&mut instruction.destination) {
                if let Address::Direct(register) = &mut operand.address
                    && register.file == RegisterFile::General
                {
                    register.number = *names.get(&register.number).unwrap_or(&register.number);
                }
            }
        }
    }

    /// The starts of the runs of each length. Registers that may bring an argument stay.
    fn movable_runs(&self) -> BTreeMap<u16, Vec<u16>> {
        let (_, footprints) = self.analyse();
        let mut joined = HashSet::new();
        let mut written = HashSet::new();
        let mut arguments = 0;
        for index in 0..self.0.len() {
            let footprint = footprints.get(index);
            let Instruction { predicate, opcode, no_mask, .. } = self.0[index];
            // A predicate lets some channels keep what they held.
            let keeps = predicate.is_some() && opcode != Opcode::Sel && !no_mask;
            let kept = general(footprint.writes).filter(|_| keeps);
            for number in general(footprint.reads).chain(kept).filter(|it| !written.contains(it)) {
                arguments = arguments.max(number + 1);
            }
            written.extend(general(footprint.writes));
            for span in spans(&footprints, index) {
                let operand = spans(&footprints, index).filter(|it| it.purpose == span.purpose);
                let numbers = Vec::from_iter(general(&Vec::from_iter(operand.copied())));
                if let Some((&first, &last)) = numbers.iter().min().zip(numbers.iter().max()) {
                    joined.extend(first + 1..=last);
                }
            }
        }
        let starts = Vec::from_iter((arguments..=112).filter(|it| !joined.contains(it)));
        let mut runs = BTreeMap::<_, Vec<_>>::new();
        for run in starts.windows(2) {
            runs.entry(run[1] - run[0]).or_default().push(run[0]);
        }
        runs
    }

    /// Swaps neighbours that only compute, and share no register that either writes.
    pub fn reschedule(&mut self, random: &mut Rng) {
        let (flow, footprints) = self.analyse();
        let mut order = Vec::from_iter(0..self.0.len());
        let only_computes = |index: usize| {
            use RegisterFile::*;
            self.0[index].destination.is_some()
                && !self.0[index].is_out_of_order()
                && !self.0[index].opcode.is_jump()
                && spans(&footprints, index).all(|it| matches!(it.file, General | Flag))
        };
        let clobbers = |writer: usize, other: usize| {
            let mut writes = footprints.get(writer).writes.iter();
            writes.any(|write| spans(&footprints, other).any(|it| write.overlap(it).is_some()))
        };
        for _ in 0..2 * order.len() {
            let at = random.usize(1..order.len());
            let [first, second] = [order[at - 1], order[at]];
            let is_free = only_computes(first) && only_computes(second);
            let is_together = flow.block_of(first) == flow.block_of(second);
            if is_free && is_together && !clobbers(first, second) && !clobbers(second, first) {
                order.swap(at - 1, at);
            }
        }
        self.0 = order.into_iter().map(|index| self.0[index]).collect();
        for instruction in self.0.iter_mut().filter(|it| !it.is_out_of_order() && random.bool()) {
            instruction.swsb = Swsb::NONE;
        }
    }

    /// Makes the instruction at `index` do something else, if it has the part that chance picks.
    pub fn change(&mut self, index: usize, random: &mut Rng) -> Option<&'static str> {
        let instruction = &mut self.0[index];
        let source = random.usize(..2);
        Some(match (random.u8(..6), instruction.sources.get_mut(source)?) {
            (_, Operand::Target(distance)) => {
                *distance += 16;
                let skipped = index.checked_add_signed(*distance as isize / 16 - 1)?;
                if self.0.get(skipped)?.opcode == Opcode::Sync {
                    return None;
                }
                "target"
            }
            (0, _) if instruction.opcode == Opcode::Add => {
                instruction.opcode = Opcode::Mul;
                "opcode"
            }
            (1, _) => {
                instruction.predicate.as_mut()?.invert ^= true;
                "predicate"
            }
            (2, _) => {
                let descriptor = &mut instruction.descriptors.as_mut()?.descriptor;
                *descriptor = Descriptor::Immediate(descriptor.immediate()? ^ 1 << 9);
                "message"
            }
            (_, _) if instruction.opcode == Opcode::Sync => return None,
            (_, Operand::Immediate(constant)) => {
                constant.bits ^= 1;
                "constant"
            }
            (3, Operand::Register(source)) if source.data_type == Type::D => {
                source.data_type = Type::Ud;
                "type"
            }
            (_, Operand::Register(source)) => {
                let Address::Direct(register) = &mut source.address else { return None };
                if register.file != RegisterFile::General {
                    return None;
                }
                register.number = (register.number + random.u16(1..6)) % 112;
                "source"
            }
        })
    }
}

fn spans(footprints: &Footprints, index: usize) -> impl Iterator<Item = &Span> {
    let footprint = footprints.get(index);
    footprint.reads.iter().chain(footprint.writes)
}

fn general(spans: &[Span]) -> impl Iterator<Item = u16> {
    spans.iter().filter(|span| span.file == RegisterFile::General).flat_map(Span::registers)
}
