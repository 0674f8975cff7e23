//! From an instruction's operands to spans.

use super::{Purpose, Span};
use crate::native::message::{Addresses, Sent};
use crate::native::{
    Address, Descriptor, Function, Generation, Instruction, Math, Opcode, Options,
    PredicateControl, Region, Register, RegisterFile as File, RegisterOperand, Selector, Type,
};

/// The most registers that one operand of a send can have.
const LONGEST_PAYLOAD: u16 = 32;

pub(super) struct Operands<'a> {
    instruction: &'a Instruction,
    addresses: &'a Addresses,
    sent: Option<Sent>,
    register_size: usize,
}

/// The bytes of an operand, from its address on.
#[derive(Clone, Copy)]
enum Extent {
    /// The elements that its region gives to the channels.
    Region,
    Bytes(usize),
    /// A payload of this many registers.
    Registers(Option<u8>),
}

impl<'a> Operands<'a> {
    pub fn of(instruction: &'a Instruction, addresses: &'a Addresses) -> Self {
        let sent = addresses.send(instruction);
        Self { instruction, addresses, sent, register_size: instruction.generation.register_size() }
    }

    pub fn reads(&self, spans: &mut Vec<Span>) {
        let instruction = self.instruction;
        for (index, source) in instruction.sources.iter().enumerate() {
            let Some(operand) = source.as_register() else { continue };
            let extent = self.source_extent(index, operand);
            self.operand(spans, operand, extent, Purpose::Source(index as u8));
            self.address(spans, operand, extent);
        }
        if let Some(destination) = &instruction.destination {
            self.address(spans, destination, Extent::Region);
        }
        if let Some(predicate) = instruction.predicate {
            let flag = self.flag(group_size(predicate.control));
            spans.push(flag);
            // These combine the same bits of `f0` and `f1`.
            if matches!(predicate.control, PredicateControl::AnyV | PredicateControl::AllV) {
                spans.push(Span { first: flag.first ^ 1, ..flag });
            }
        }
        if matches!(instruction.opcode, Opcode::Mac | Opcode::Mach | Opcode::Macl | Opcode::Sada2) {
            self.accumulator(spans);
        }
        let Some(descriptors) = instruction.descriptors else { return };
        for descriptor in [descriptors.descriptor, descriptors.extended] {
            if let Descriptor::Register(dword) = descriptor {
                self.bytes(spans, File::Address, 4 * usize::from(dword), 4, Purpose::Descriptor);
            }
        }
        for offset in descriptors.indirect.into_iter().flatten() {
            self.bytes(spans, File::Scalar, offset.into(), 8, Purpose::Descriptor);
        }
    }

    pub fn writes(&self, spans: &mut Vec<Span>) {
        let instruction = self.instruction;
        if let Some(destination) = &instruction.destination {
            let extent = self.destination_extent(destination);
            self.operand(spans, destination, extent, Purpose::Destination);
        }
        let only_chooses = matches!(instruction.opcode, Opcode::Sel | Opcode::Csel);
        if instruction.condition.is_some() && !only_chooses {
            spans.push(self.flag(1));
        }
        // From PVC on the option is gone, and the opcode says it.
        let is_implied = matches!(instruction.opcode, Opcode::Addc | Opcode::Subb)
            || instruction.opcode == Opcode::Mach && instruction.generation >= Generation::XeHpc;
        if is_implied || instruction.options.contains(Options::ACCUMULATOR_WRITE) {
            self.accumulator(spans);
        }
    }

    fn channels(&self) -> usize {
        self.instruction.execution_size.into()
    }

    fn source_extent(&self, index: usize, operand: &RegisterOperand) -> Extent {
        if let Some(sent) = &self.sent {
            return Extent::Registers(sent.source_lengths[index.min(1)]);
        }
        if let Function::Systolic { depth, repeat_count } = self.instruction.function {
            return self.matrix_extent(index, operand, depth.into(), repeat_count.into());
        }
        match (self.instruction.opcode, index) {
            // An address and an execution mask, or two distances.
            (Opcode::Ret | Opcode::Brc, _) => Extent::Bytes(8),
            (opcode, _) if opcode.is_jump() => Extent::Bytes(operand.data_type.size()),
            // A plane's coefficients, and then both coordinates.
            (Opcode::Pln | Opcode::Line, 0) => Extent::Bytes(16),
            (Opcode::Pln, _) => Extent::Bytes(8 * self.channels()),
            _ => Extent::Region,
        }
    }

    fn matrix_extent(
        &self,
        index: usize,
        operand: &RegisterOperand,
        depth: usize,
        rows: usize,
    ) -> Extent {
        let bits = operand.data_type.bits() as usize;
        let factors = self.instruction.sources.iter().skip(1).take(2);
        let widest = factors.filter_map(|factor| factor.data_type()).map(Type::bits).max();
        let products = (32 / widest.unwrap_or(32) as usize).clamp(1, 8);
        let elements = match index {
            0 => rows * self.channels(),
            1 => depth * products * self.channels(),
            // Two threads each bring half of the rows.
            2 if self.instruction.opcode == Opcode::Dpasw => rows.div_ceil(2) * depth * products,
            2 => rows * depth * products,
            _ => self.channels(),
        };
        Extent::Bytes((elements * bits).div_ceil(8))
    }

    fn destination_extent(&self, destination: &RegisterOperand) -> Extent {
        if let Some(sent) = &self.sent {
            return Extent::Registers(sent.destination_length);
        }
        let row = self.channels() * destination.data_type.size();
        // A second result starts in the register after the first.
        let two_rows = Extent::Bytes(row.next_multiple_of(self.register_size) + row);
        match (self.instruction.opcode, self.instruction.function) {
            (Opcode::Call | Opcode::Calla, _) => Extent::Bytes(8),
            (Opcode::Mullh, _) | (_, Function::Math(Math::Idiv)) => two_rows,
            (_, Function::Systolic { repeat_count, .. }) => {
                Extent::Bytes(row * usize::from(repeat_count))
            }
            _ => Extent::Region,
        }
    }

    fn operand(
        &self,
        spans: &mut Vec<Span>,
        operand: &RegisterOperand,
        extent: Extent,
        purpose: Purpose,
    ) {
        if let Some(Selector::MathMacro(Some(number))) = operand.selector {
            spans.push(self.whole(File::MathMacro, number.into(), 1, Purpose::Accumulator));
        }
        let located = match operand.address {
            Address::Direct(Register { file: File::Null, .. }) => return,
            Address::Direct(Register { file, number, offset }) => {
                let start = usize::from(number) * self.register_size + usize::from(offset);
                self.place(spans, file, start, operand, extent, purpose);
                return;
            }
            Address::Indirect { subregister, offset } => {
                self.indirect(spans, operand, extent, purpose, subregister.into(), offset)
            }
            Address::Gather { offset } => self.gather(spans, extent, purpose, offset.into()),
        };
        if located.is_none() {
            let count = self.instruction.generation.register_count(File::General);
            spans.push(Span { is_certain: false, ..self.whole(File::General, 0, count, purpose) });
        }
    }

    fn indirect(
        &self,
        spans: &mut Vec<Span>,
        operand: &RegisterOperand,
        extent: Extent,
        purpose: Purpose,
        subregister: usize,
        offset: i16,
    ) -> Option<()> {
        let region = operand.region;
        if region.vertical_stride.is_some() {
            let start = self.addresses.address(subregister)?.checked_add_signed(offset)?;
            self.place(spans, File::General, start.into(), operand, extent, purpose);
            return Some(());
        }
        let size = operand.data_type.size();
        for channel in 0..self.channels() {
            let row = channel / usize::from(region.width.max(1));
            let start = self.addresses.address(subregister + row)?.checked_add_signed(offset)?;
            let at = usize::from(start) + size * region.element(channel);
            self.bytes(spans, File::General, at, size, purpose);
        }
        Some(())
    }

    fn gather(
        &self,
        spans: &mut Vec<Span>,
        extent: Extent,
        purpose: Purpose,
        offset: usize,
    ) -> Option<()> {
        let Extent::Registers(count) = extent else { return None };
        for position in 0..usize::from(count?) {
            let number = self.addresses.scalar(offset + position)?;
            spans.push(self.whole(File::General, number.into(), 1, purpose));
        }
        Some(())
    }

    /// The part of `a0` or `s0` through which an operand is found.
    fn address(&self, spans: &mut Vec<Span>, operand: &RegisterOperand, extent: Extent) {
        match (operand.address, extent) {
            (Address::Indirect { subregister, .. }, _) => {
                let Region { vertical_stride, width, .. } = operand.region;
                let rows = self.channels().div_ceil(width.max(1).into());
                let words = if vertical_stride.is_some() { 1 } else { rows };
                let start = 2 * usize::from(subregister);
                self.bytes(spans, File::Address, start, 2 * words, Purpose::Address);
            }
            (Address::Gather { offset }, Extent::Registers(count)) => {
                let count = count.unwrap_or(1).into();
                self.bytes(spans, File::Scalar, offset.into(), count, Purpose::Address);
            }
            _ => {}
        }
    }

    /// Adds an operand that starts at this byte of a register file.
    fn place(
        &self,
        spans: &mut Vec<Span>,
        file: File,
        start: usize,
        operand: &RegisterOperand,
        extent: Extent,
        purpose: Purpose,
    ) {
        let first = (start / self.register_size) as u16;
        match extent {
            Extent::Bytes(size) => self.bytes(spans, file, start, size, purpose),
            Extent::Registers(Some(0)) => {}
            Extent::Registers(Some(count)) => {
                spans.push(self.whole(file, first, count.into(), purpose));
            }
            Extent::Registers(None) => {
                let longest = self.whole(file, first, LONGEST_PAYLOAD, purpose);
                spans.push(self.whole(file, first, 1, purpose));
                spans.push(Span { is_certain: false, ..longest });
            }
            Extent::Region => self.region(spans, file, start, operand, purpose),
        }
    }

    fn region(
        &self,
        spans: &mut Vec<Span>,
        file: File,
        start: usize,
        operand: &RegisterOperand,
        purpose: Purpose,
    ) {
        let size = operand.data_type.size();
        let region = operand.region;
        let channels = self.channels();
        let is_packed = region == Region::strided(1)
            || region.horizontal_stride == 1 && region.vertical_stride == Some(region.width);
        let is_plain = matches!(operand.selector, None | Some(Selector::MathMacro(_)));
        if is_plain && region == Region::SCALAR {
            return self.bytes(spans, file, start, size, purpose);
        }
        if is_plain && is_packed {
            return self.bytes(spans, file, start, size * channels, purpose);
        }
        let own = spans.len();
        for channel in 0..channels {
            let element = match operand.selector {
                Some(Selector::ChannelEnable(mask)) if mask >> (channel % 4) & 1 == 0 => continue,
                Some(Selector::Swizzle(swizzle)) => {
                    let chosen = usize::from(swizzle >> (channel % 4 * 2) & 3);
                    channel / 4 * usize::from(region.vertical_stride.unwrap_or(0)) + chosen
                }
                _ => region.element(channel),
            };
            let span = self.within_register(file, start + size * element, size, purpose);
            match spans[own..].iter_mut().find(|earlier| earlier.first == span.first) {
                Some(earlier) => earlier.mask |= span.mask,
                None => spans.push(span),
            }
        }
    }

    fn bytes(
        &self,
        spans: &mut Vec<Span>,
        file: File,
        start: usize,
        size: usize,
        purpose: Purpose,
    ) {
        let mut at = start;
        while at < start + size {
            spans.push(self.within_register(file, at, start + size - at, purpose));
            at = (at | (self.register_size - 1)) + 1;
        }
    }

    /// Those of `size` bytes that lie in the register where they start.
    fn within_register(&self, file: File, start: usize, size: usize, purpose: Purpose) -> Span {
        let offset = start & (self.register_size - 1);
        let size = size.min(self.register_size - offset);
        let mask = if file == File::Flag { ones(8 * offset, 8 * size) } else { ones(offset, size) };
        let first = (start >> self.register_size.trailing_zeros()) as u16;
        Span { file, first, count: 1, mask, purpose, is_certain: true }
    }

    fn whole(&self, file: File, first: u16, count: u16, purpose: Purpose) -> Span {
        Span { file, first, count, mask: ones(0, self.register_size), purpose, is_certain: true }
    }

    /// The bits of the flag for the instruction's channels, in whole groups of `group` bits.
    fn flag(&self, group: usize) -> Span {
        let Instruction { flag, channel_offset, .. } = self.instruction;
        let start = 16 * usize::from(flag.subregister) + usize::from(*channel_offset);
        let mask = ones(start / group * group, self.channels().max(group));
        Span { mask, ..self.whole(File::Flag, flag.number.into(), 1, Purpose::Flag) }
    }

    fn accumulator(&self, spans: &mut Vec<Span>) {
        let Some(destination) = &self.instruction.destination else { return };
        let start = self.instruction.implied_accumulator_start();
        self.region(spans, File::Accumulator, start, destination, Purpose::Accumulator);
    }
}

/// How many bits of a flag decide together.
fn group_size(control: PredicateControl) -> usize {
    use PredicateControl::*;
    match control {
        Sequential | Any | All | AnyV | AllV => 1,
        Any2h | All2h => 2,
        Any4h | All4h | X | Y | Z | W => 4,
        Any8h | All8h => 8,
        Any16h | All16h => 16,
        Any32h | All32h => 32,
    }
}

/// `count` bits from `first` on, as far as there are any.
fn ones(first: usize, count: usize) -> u64 {
    (!u64::MAX.unbounded_shl(count as u32)).unbounded_shl(first as u32)
}
