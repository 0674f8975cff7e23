//! Printing one instruction.

use std::fmt::{self, Display, Write};

use super::constant::half_to_float;
use super::line::Line;
use super::{CHANNEL_NAMES, END_OF_THREAD_BIT};
use crate::native::coder::subregister_bits;
use crate::native::opcode::Form;
use crate::native::{
    Address, Descriptor, Descriptors, Flag, Function, Generation, Immediate, Instruction, Opcode,
    Operand, Options, PredicateControl, Region, RegisterFile, RegisterOperand, Selector,
    SyncFunction, TokenMode, Type,
};

/// Where the opcode, the condition modifier and the destination start in a listing.
const OPCODE_COLUMN: usize = 9;
const CONDITION_COLUMN: usize = 26;
const DESTINATION_COLUMN: usize = 35;
const OPERAND_WIDTH: usize = 18;
const PAYLOAD_WIDTH: usize = 9;

/// It is one line of assembly, with single spaces, and with its targets as numbers.
impl Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = Line::new();
        print(self, [None; 2], &mut line);
        let text = String::from_utf8_lossy(line.as_bytes());
        f.pad(&text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// `labels` has the offset of each target that has a label.
pub(super) fn print(instruction: &Instruction, labels: [Option<u64>; 2], line: &mut Line) {
    let margin = line.length();
    let mut printer = Printer { instruction, line, column: margin + DESTINATION_COLUMN };
    printer.predicate();
    printer.line.tab(margin + OPCODE_COLUMN);
    printer.mnemonic();
    if let Some(condition) = instruction.condition {
        printer.line.tab(margin + CONDITION_COLUMN);
        printer.line.byte(b'(');
        printer.line.word(condition.name());
        printer.line.byte(b')');
        printer.flag(instruction.flag);
    }
    match &instruction.descriptors {
        Some(descriptors) => printer.send(descriptors),
        None => printer.operands(labels),
    }
    printer.options();
}

struct Printer<'a> {
    instruction: &'a Instruction,
    line: &'a mut Line,
    /// Where the next operand should start.
    column: usize,
}

impl Printer<'_> {
    fn next_column(&mut self, width: usize) {
        self.line.tab(self.column);
        self.column += width;
    }

    fn flag(&mut self, flag: Flag) {
        self.line.byte(b'f');
        self.line.decimal(flag.number);
        self.line.byte(b'.');
        self.line.decimal(flag.subregister);
    }

    fn predicate(&mut self) {
        let no_mask = self.instruction.no_mask;
        let Some(predicate) = self.instruction.predicate else {
            if no_mask {
                self.line.word("(W)");
            }
            return;
        };
        self.line.word(if no_mask { "(W&" } else { "(" });
        if predicate.invert {
            self.line.byte(b'~');
        }
        self.flag(self.instruction.flag);
        if predicate.control != PredicateControl::Sequential {
            self.suffix(predicate.control.name());
        }
        self.line.byte(b')');
    }

    fn suffix(&mut self, word: &str) {
        self.line.byte(b'.');
        self.line.word(word);
    }

    fn mnemonic(&mut self) {
        let Instruction { opcode, execution_size, channel_offset, .. } = *self.instruction;
        self.line.word(opcode.name());
        self.function();
        if opcode.has_implied_execution_size() && execution_size == 1 && channel_offset == 0 {
            return;
        }
        self.line.word(" (");
        self.line.decimal(execution_size);
        self.line.word("|M");
        self.line.decimal(channel_offset);
        self.line.byte(b')');
    }

    fn function(&mut self) {
        match self.instruction.function {
            Function::None => {}
            Function::Math(math) => self.suffix(math.name()),
            Function::Sync(sync) => self.suffix(sync.name()),
            Function::Send(sfid) => self.suffix(sfid.name()),
            Function::Lfsr(lfsr) => self.suffix(lfsr.name()),
            Function::BranchControl => self.suffix("b"),
            Function::ShuffleIndex4 => self.suffix("idx4"),
            Function::Boolean(table) => {
                self.line.byte(b'.');
                self.line.hex(table.into(), 2);
            }
            Function::Systolic { depth, repeat_count } => {
                self.line.byte(b'.');
                self.line.decimal(depth);
                self.line.byte(b'x');
                self.line.decimal(repeat_count);
            }
            Function::Downscale { from, to, mode, to_nearest } => {
                self.suffix(from.name());
                self.line.word("to");
                self.line.word(if to == Type::S4 { "int4" } else { to.name() });
                self.suffix("mode");
                self.line.decimal(mode);
                self.suffix(if to_nearest { "rne" } else { "srnd" });
            }
        }
    }

    fn operands(&mut self, labels: [Option<u64>; 2]) {
        let instruction = self.instruction;
        if let Some(destination) = &instruction.destination {
            self.next_column(OPERAND_WIDTH);
            self.destination(destination);
        }
        for (index, source) in instruction.sources.iter().enumerate() {
            self.next_column(OPERAND_WIDTH);
            match (source, labels.get(index)) {
                (Operand::Register(source), _) => self.source(source, index),
                (Operand::Immediate(immediate), _) => self.immediate(*immediate),
                (Operand::Target(_), Some(&Some(offset))) => {
                    self.line.byte(b'L');
                    self.line.decimal(offset);
                }
                // Without the brackets, a second number would be taken from the first.
                (Operand::Target(distance @ ..0), _) if index > 0 => {
                    self.line.byte(b'(');
                    self.line.signed((*distance).into());
                    self.line.byte(b')');
                }
                (Operand::Target(distance), _) => self.line.signed((*distance).into()),
            }
        }
    }

    fn destination(&mut self, destination: &RegisterOperand) {
        if self.instruction.saturate {
            self.line.word("(sat)");
        }
        let form = self.instruction.opcode.form();
        self.address(destination, form != Form::Systolic);
        if form == Form::Jump {
            return;
        }
        let stride = destination.region.vertical_stride.unwrap_or(0);
        let is_implied = form == Form::Systolic || self.instruction.is_math_macro();
        if !is_implied || stride != 1 {
            self.line.byte(b'<');
            self.line.decimal(stride);
            self.line.byte(b'>');
        }
        self.channels(destination.selector);
        self.data_type(destination.data_type);
    }

    fn source(&mut self, source: &RegisterOperand, index: usize) {
        let instruction = self.instruction;
        if source.modifier.negate {
            self.line.byte(if instruction.opcode.is_logic() { b'~' } else { b'-' });
        }
        if source.modifier.absolute {
            self.line.word("(abs)");
        }
        let form = instruction.opcode.form();
        self.address(source, form != Form::Systolic || index >= 2);
        if form == Form::Jump || form == Form::Sync && source.is_null() {
            return;
        }
        if instruction.implied_region().is_none() {
            let is_short = form == Form::Ternary && source.selector.is_none();
            self.region(source.region, is_short, is_short && index == 2);
        }
        self.channels(source.selector);
        self.data_type(source.data_type);
    }

    #[inline]
    fn region(&mut self, region: Region, omits_width: bool, is_stride: bool) {
        self.line.byte(b'<');
        if let Some(stride) = region.vertical_stride {
            self.line.decimal(stride);
            if is_stride {
                return self.line.byte(b'>');
            }
            self.line.byte(b';');
        }
        if !omits_width {
            self.line.decimal(region.width);
            self.line.byte(b',');
        }
        self.line.decimal(region.horizontal_stride);
        self.line.byte(b'>');
    }

    #[inline]
    fn data_type(&mut self, data_type: Type) {
        self.line.byte(b':');
        self.line.word(data_type.name());
    }

    #[inline]
    fn channels(&mut self, selector: Option<Selector>) {
        match selector {
            Some(Selector::ChannelEnable(0)) => self.suffix("none"),
            Some(Selector::ChannelEnable(channels)) => {
                self.line.byte(b'.');
                for channel in (0..4).filter(|channel| channels >> channel & 1 == 1) {
                    self.line.byte(CHANNEL_NAMES[channel]);
                }
            }
            Some(Selector::Swizzle(swizzle)) => {
                self.line.byte(b'.');
                for channel in 0..4 {
                    self.line.byte(CHANNEL_NAMES[usize::from(swizzle >> (2 * channel) & 3)]);
                }
            }
            Some(Selector::MathMacro(_)) | None => {}
        }
    }

    #[inline]
    fn address(&mut self, operand: &RegisterOperand, shows_zero_subregister: bool) {
        let register = match operand.address {
            Address::Direct(register) => register,
            Address::Indirect { subregister, offset } => {
                return self.indirect("r[a0.", subregister, offset);
            }
            Address::Gather { offset } => return self.indirect("r[s0.", offset, 0),
        };
        self.line.word(register.file.name());
        if register.file.is_numbered() {
            self.line.decimal(register.number);
        }
        if let Some(Selector::MathMacro(number)) = operand.selector {
            self.suffix(if number.is_some() { "mme" } else { "nomme" });
            if let Some(number) = number {
                self.line.decimal(number);
            }
        } else if register.offset != 0 {
            let step =
                subregister_bits(register.file, operand.data_type, self.instruction.generation);
            self.line.byte(b'.');
            self.line.decimal((8 * u32::from(register.offset)) >> step.trailing_zeros());
        } else if shows_zero_subregister
            && (register.file.is_numbered() || register.file == RegisterFile::StackPointer)
        {
            self.line.word(".0");
        }
    }

    fn indirect(&mut self, start: &str, subregister: u8, offset: i16) {
        self.line.word(start);
        self.line.decimal(subregister);
        if offset != 0 {
            self.line.byte(b',');
            self.line.signed(offset.into());
        }
        self.line.byte(b']');
    }

    fn immediate(&mut self, immediate: Immediate) {
        let Immediate { bits, data_type } = immediate;
        if let Function::Sync(SyncFunction::AllRead | SyncFunction::AllWrite) =
            self.instruction.function
        {
            return self.tokens(bits);
        }
        match data_type {
            Type::B | Type::W | Type::D | Type::Q => self.line.signed(immediate.integer()),
            Type::Hf if !self.float(half_to_float(bits as u16), bits & 0x7c00 == 0) => {
                self.line.hex(bits, 1)
            }
            Type::F if !self.float(f32::from_bits(bits as u32), false) => self.line.hex(bits, 1),
            Type::Hf | Type::F => {}
            Type::Df if f64::from_bits(bits).is_normal() || bits == 0 => {
                _ = write!(self.line, "{:?}", f64::from_bits(bits));
            }
            _ => self.line.hex(bits, 1),
        }
        if self.instruction.opcode != Opcode::Sync {
            self.data_type(data_type);
        }
    }

    /// Prints `value` unless its bits say more. Compilers move integers as floats, which then look like
    /// tiny numbers or NaNs.
    fn float(&mut self, value: f32, is_tiny: bool) -> bool {
        if value.to_bits() == 0 {
            self.line.word("0.0");
            return true;
        }
        // Assemblers read a double and round that, which spoils the shortest digits of one tiny float.
        if is_tiny || !value.is_normal() || value.abs() < 1e-20 {
            return false;
        }
        _ = write!(self.line, "{value:?}");
        true
    }

    fn tokens(&mut self, mask: u64) {
        self.line.byte(b'(');
        for (count, id) in (0..32_u8).filter(|id| mask >> id & 1 == 1).enumerate() {
            self.line.word(if count == 0 { "$" } else { ",$" });
            self.line.decimal(id);
        }
        self.line.byte(b')');
    }

    fn send(&mut self, descriptors: &Descriptors) {
        let instruction = self.instruction;
        if let Some(destination) = &instruction.destination {
            self.payload(destination, None);
        }
        let lengths = [descriptors.source0_length, descriptors.source1_length];
        let sources = instruction.sources.iter().filter_map(Operand::as_register);
        for (source, length) in sources.zip(lengths) {
            self.payload(source, length);
            if matches!(source.address, Address::Gather { .. }) {
                break;
            }
        }
        for &offset in descriptors.indirect.iter().flatten() {
            self.next_column(PAYLOAD_WIDTH);
            self.line.word("s0.");
            self.line.decimal(offset);
        }
        if !instruction.opcode.is_sendg() {
            self.next_column(PAYLOAD_WIDTH);
            if descriptors.extended_offset != 0 {
                self.line.hex(descriptors.extended_offset.into(), 1);
                self.line.byte(b':');
            }
            let repeats_end =
                instruction.generation < Generation::XeLp && instruction.ends_thread();
            self.descriptor(
                descriptors.extended,
                if repeats_end { END_OF_THREAD_BIT } else { 0 },
                1,
            );
        }
        self.next_column(PAYLOAD_WIDTH);
        self.descriptor(descriptors.descriptor, 0, 8);
    }

    fn payload(&mut self, payload: &RegisterOperand, length: Option<u8>) {
        self.next_column(PAYLOAD_WIDTH);
        self.address(payload, false);
        if payload.data_type != Type::Ud {
            self.data_type(payload.data_type);
        }
        if let Some(length) = length {
            self.line.byte(b':');
            self.line.decimal(length);
        }
    }

    fn descriptor(&mut self, descriptor: Descriptor, further_bits: u64, fewest_digits: u32) {
        match descriptor {
            Descriptor::Immediate(value) => self.line.hex(value | further_bits, fewest_digits),
            Descriptor::Register(subregister) => {
                self.line.word("a0.");
                self.line.decimal(subregister);
            }
        }
    }

    fn options(&mut self) {
        let Instruction { options, swsb, .. } = *self.instruction;
        let mut separator = " {";
        if options != Options::NONE {
            for name in options.names() {
                self.line.word(std::mem::replace(&mut separator, ","));
                self.line.word(name);
            }
        }
        if let Some(distance) = swsb.distance {
            self.line.word(std::mem::replace(&mut separator, ","));
            self.line.word(distance.pipe.map_or("", |pipe| pipe.name()));
            self.line.byte(b'@');
            self.line.decimal(distance.count);
        }
        if let Some(token) = swsb.token {
            self.line.word(std::mem::replace(&mut separator, ","));
            self.line.byte(b'$');
            self.line.decimal(token.id);
            if token.mode != TokenMode::Set {
                self.suffix(token.mode.name());
            }
        }
        if separator == "," {
            self.line.byte(b'}');
        }
    }
}
