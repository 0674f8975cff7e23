//! Parsing operands.

use super::constant::{Constant, is_constant_name};
use super::cursor::{Parsed, in_any_case, mistake, starts_word};
use super::names::{channel_enable, data_type, macro_register, register, swizzle};
use super::parse::Parser;
use crate::native::coder::subregister_bits;
use crate::native::opcode::Form;
use crate::native::{
    Address, Generation, Immediate, Instruction, Modifier, Opcode, Operand, Region, Register,
    RegisterFile, RegisterOperand, Selector, Type,
};

/// A register operand as it was written, before what was left out is filled in.
pub(super) struct Written {
    at: usize,
    pub address: Address,
    subregister: Option<u16>,
    region: Option<Region>,
    selector: Option<Selector>,
    pub data_type: Option<Type>,
}

impl Parser<'_> {
    /// The operands of anything but a send.
    pub(super) fn operands(&mut self) -> Parsed<()> {
        let opcode = self.instruction.opcode;
        let has_destination = match opcode.form() {
            Form::Jump => matches!(opcode, Opcode::Call | Opcode::Calla),
            form => !matches!(form, Form::Sync | Form::Wait),
        };
        if has_destination {
            self.destination()?;
        }
        for index in 0..self.instruction.usual_source_count() {
            self.starts.sources[index] = self.cursor.at;
            let source = self.source(index)?;
            self.instruction.sources.push(source);
            if opcode == Opcode::Brc && source.as_register().is_some() {
                // One register holds both targets. A `null` may stand for the second.
                if self.cursor.peek_word().eq_ignore_ascii_case("null") {
                    self.written(false)?;
                }
                break;
            }
        }
        Ok(())
    }

    fn destination(&mut self) -> Parsed<()> {
        self.starts.destination = self.cursor.at;
        self.instruction.saturate = self.cursor.peek() == b'(' && self.cursor.eat_token("(sat)");
        let Some(written) = self.written(true)? else {
            return self.cursor.expected("a destination register");
        };
        let region = written.region.unwrap_or(Region::strided(1));
        self.instruction.destination = Some(self.complete(&written, region)?);
        Ok(())
    }

    fn source(&mut self, index: usize) -> Parsed<Operand> {
        let start = self.cursor;
        let sign = self.cursor.peek();
        let negate = self.cursor.eat(b'-') || self.cursor.eat(b'~');
        let has_bars = self.cursor.eat(b'|');
        let absolute = has_bars || self.cursor.peek() == b'(' && self.cursor.eat_token("(abs)");
        let Some(written) = self.written(false)? else {
            self.cursor = start;
            return self.constant(index);
        };
        if has_bars {
            self.cursor.expect(b'|')?;
        }
        if negate && let Some(reason) = self.misleading_sign(sign, absolute) {
            return mistake(start.at, reason);
        }
        let region = self.instruction.implied_region().or(written.region);
        let region = region.unwrap_or_else(|| self.default_region(&written, index));
        let mut source = self.complete(&written, region)?;
        source.modifier = Modifier { absolute, negate };
        Ok(Operand::Register(source))
    }

    /// `-` and `~` set the same bit, and the opcode decides what that does.
    #[inline]
    fn misleading_sign(&self, sign: u8, absolute: bool) -> Option<&'static str> {
        let Instruction { opcode, generation, .. } = self.instruction;
        match sign {
            b'~' if !opcode.is_logic() => {
                Some("this opcode can negate a register with `-`, but not invert its bits")
            }
            // `-(abs)` is how both bits are printed for any opcode.
            b'-' if !absolute && opcode.is_logic() && generation >= Generation::Gen8 => {
                Some("this opcode cannot negate a register; `~` inverts its bits")
            }
            _ => None,
        }
    }

    /// A source with a subregister is a scalar, and one without is a packed vector.
    fn default_region(&self, written: &Written, index: usize) -> Region {
        let instruction = &self.instruction;
        let is_scalar = match written.address {
            Address::Direct(register) => {
                matches!(
                    register.file,
                    RegisterFile::InstructionPointer | RegisterFile::ChannelEnable
                ) || written.subregister.is_some()
                    || instruction.execution_size == 1
            }
            _ => false,
        };
        let lacks_unit_stride = instruction.opcode.form() == Form::Ternary
            && index < 2
            && instruction.generation < Generation::XeLp;
        if is_scalar {
            Region::SCALAR
        } else if lacks_unit_stride {
            Region::new(2, 2, 1)
        } else {
            Region::strided(1)
        }
    }

    /// A source that is no register: an immediate, a target, or the tokens of a `sync`.
    fn constant(&mut self, index: usize) -> Parsed<Operand> {
        let opcode = self.instruction.opcode;
        let word = self.cursor.peek_word();
        let is_label = (opcode.is_jump() || opcode == Opcode::Mov)
            && starts_word(self.cursor.peek())
            && !is_constant_name(word);
        if is_label {
            let at = self.cursor.at;
            self.labels[index] = Some(at);
            self.cursor.advance(word.len());
            let data_type = self.optional_type()?.unwrap_or(Type::Ud);
            if !opcode.is_jump() && !matches!(data_type, Type::Ud | Type::D) {
                return mistake(
                    at,
                    format_args!("`{word}` is no register, and a label's type is ud"),
                );
            }
            let address = Operand::Immediate(Immediate { bits: 0, data_type });
            return Ok(if opcode.is_jump() { Operand::Target(0) } else { address });
        }
        if opcode == Opcode::Sync
            && let Some(bits) = self.tokens()?
        {
            self.optional_type()?;
            return Ok(Operand::Immediate(Immediate { bits, data_type: Type::Ud }));
        }
        // In `-32 -16` the second sign starts the second target.
        let has_two_targets = opcode.is_jump() && self.instruction.usual_source_count() == 2;
        let parse = if has_two_targets { Constant::parse_term } else { Constant::parse };
        let constant = parse(&mut self.cursor)?;
        let data_type = self.optional_type()?;
        if opcode.is_jump() {
            self.has_numeric_target = true;
            return Ok(Operand::Target(constant.integer("a target")?));
        }
        match (opcode, data_type) {
            (Opcode::Sync, _) => constant.immediate(Type::Ud).map(Operand::Immediate),
            (_, Some(data_type)) => constant.immediate(data_type).map(Operand::Immediate),
            (_, None) => self.cursor.expected("a type such as `:d`"),
        }
    }

    /// The mask that a list such as `($1,$4)` stands for.
    fn tokens(&mut self) -> Parsed<Option<u64>> {
        let mut inside = self.cursor;
        if !inside.eat(b'(') || !matches!(inside.peek(), b'$' | b')') {
            return Ok(None);
        }
        let mut mask = 0;
        while inside.eat(b'$') {
            let at = inside.at;
            let id: u8 = inside.number("a token")?;
            if id >= 32 {
                return mistake(at, "the last token is $31");
            }
            mask |= 1 << id;
            inside.eat(b',');
        }
        inside.expect(b')')?;
        self.cursor = inside;
        Ok(Some(mask))
    }

    #[inline(always)]
    pub(super) fn optional_type(&mut self) -> Parsed<Option<Type>> {
        // On a send, a colon before anything but a word starts a payload's length.
        let starts_length = self.instruction.opcode.is_send() && {
            let mut after = self.cursor;
            after.eat(b':') && !starts_word(after.peek())
        };
        if starts_length || !self.cursor.eat(b':') {
            return Ok(None);
        }
        self.cursor.word("a type", data_type).map(Some)
    }

    /// A register with all that follows it, if one comes next.
    #[inline]
    pub(super) fn written(&mut self, is_destination: bool) -> Parsed<Option<Written>> {
        let at = self.cursor.at;
        if !starts_word(self.cursor.peek()) {
            return Ok(None);
        }
        let Some(address) = self.address()? else { return Ok(None) };
        let mut written = Written {
            at,
            address,
            subregister: None,
            region: None,
            selector: None,
            data_type: None,
        };
        if self.instruction.is_math_macro() {
            self.cursor.expect(b'.')?;
            written.selector =
                Some(self.cursor.word("`mme0` to `mme7`, or `nomme`", macro_register)?);
        } else if matches!(address, Address::Direct(_)) && self.cursor.eat(b'.') {
            written.subregister = Some(self.cursor.number("a subregister")?);
        }
        if self.cursor.eat(b'<') {
            written.region = Some(self.region()?);
            if self.cursor.eat(b'.') {
                let selector = if is_destination { channel_enable } else { swizzle };
                written.selector = Some(self.cursor.word("channels such as `xyzw`", selector)?);
            }
        }
        written.data_type = self.optional_type()?;
        Ok(Some(written))
    }

    #[inline]
    fn address(&mut self) -> Parsed<Option<Address>> {
        if self.cursor.peek() == b'r'
            && let Some((number, digits)) = self.cursor.small_number(1)
        {
            self.cursor.advance(1 + digits);
            return Ok(Some(Address::Direct(Register::new(RegisterFile::General, number.into()))));
        }
        let generation = self.instruction.generation;
        let word = self.cursor.peek_word();
        if let Some(register) = in_any_case(word, |word| register(word, generation)) {
            self.cursor.advance(word.len());
            return Ok(Some(Address::Direct(register)));
        }
        let mut inside = self.cursor;
        inside.advance(word.len());
        if !word.eq_ignore_ascii_case("r") || !inside.eat(b'[') {
            return Ok(None);
        }
        self.cursor = inside;
        let address = if let Some(offset) = self.cursor.subregister_of("s0")? {
            Address::Gather { offset }
        } else if let Some(subregister) = self.cursor.subregister_of("a0")? {
            let mut offset = 0;
            if self.cursor.eat(b',') || self.cursor.eat(b'+') || self.cursor.peek() == b'-' {
                offset = Constant::parse(&mut self.cursor)?.integer("an address offset")?;
            }
            Address::Indirect { subregister, offset }
        } else {
            return self.cursor.expected("an address register such as `a0.0`");
        };
        self.cursor.expect(b']')?;
        Ok(Some(address))
    }

    /// What follows the `<`.
    #[inline]
    fn region(&mut self) -> Parsed<Region> {
        let cursor = &mut self.cursor;
        let first = cursor.number("a stride")?;
        let region = if cursor.eat(b';') {
            let second = cursor.number("a width")?;
            if cursor.eat(b',') {
                Region::new(first, second, cursor.number("a stride")?)
            } else {
                Region::with_implied_width(first, second)
            }
        } else if cursor.eat(b',') {
            Region {
                vertical_stride: None,
                width: first,
                horizontal_stride: cursor.number("a stride")?,
            }
        } else {
            Region::strided(first)
        };
        cursor.expect(b'>')?;
        Ok(region)
    }

    /// Gives an operand its type, which turns its subregister into bytes.
    #[inline]
    pub(super) fn complete(
        &self,
        written: &Written,
        mut region: Region,
    ) -> Parsed<RegisterOperand> {
        let mut address = written.address;
        let data_type = match (self.instruction.opcode.form(), written.data_type) {
            (Form::Jump, _) => {
                region = Region::SCALAR;
                Type::D
            }
            (Form::Sync, _) if address == Address::Direct(Register::NULL) => Type::Ub,
            (_, Some(data_type)) => data_type,
            (Form::Sync, None) => Type::Ub,
            (Form::Send, None) => Type::Ud,
            (_, None) => return self.cursor.expected("a type such as `:d`"),
        };
        if let (Address::Direct(register), Some(subregister @ 1..)) =
            (&mut address, written.subregister)
        {
            let bits = u32::from(subregister)
                * subregister_bits(register.file, data_type, self.instruction.generation);
            match u8::try_from(bits / 8) {
                Ok(offset) if bits.is_multiple_of(8) => register.offset = offset,
                _ => return mistake(written.at, "no operand can start at this subregister"),
            }
        }
        let mut operand = RegisterOperand::new(address, region, data_type);
        operand.selector = written.selector;
        Ok(operand)
    }
}
