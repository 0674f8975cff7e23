//! The operands of instructions with one or two sources.

use super::Coder;
use super::registers::macro_region;
use crate::native::fault::Part;
use crate::native::layout::Field;
use crate::native::layout::codes::{HORIZONTAL_STRIDES, VERTICAL_STRIDES, WIDTHS};
use crate::native::layout::positions::{LONG_IMMEDIATE, Place};
use crate::native::{
    Address, Function, Generation, Immediate, Instruction, Opcode, Operand, Region, Register,
    RegisterFile, RegisterOperand, SyncFunction, Type,
};

/// The stride of a second source on Xe3P that is no scalar: its elements line up with the destination's.
fn implied_stride(destination: &RegisterOperand, data_type: Type) -> Option<u8> {
    let stride = u32::from(destination.region.vertical_stride.unwrap_or(0));
    let stride = stride * destination.data_type.bits() / data_type.bits();
    Some(stride as u8).filter(|_| (1..=16).contains(&stride))
}

impl<const WRITES: bool> Coder<'_, WRITES> {
    pub(super) fn basic(&mut self, is_align16: bool) {
        let count = self.found.usual_source_count();
        let column = match self.found.opcode {
            Opcode::Math => 2,
            Opcode::Shfl => 3,
            Opcode::Mov => 4,
            _ => count - 1,
        };
        let places = if is_align16 { self.layout.basic_align16 } else { self.layout.basic[column] };
        let immediate = self.immediate_flag(&places[count], count - 1);
        let ninth_bit = |index: usize| match immediate {
            Some(_) => &places[index].ninth_bit_beside_immediate,
            None => &places[index].ninth_bit,
        };
        let wanted = self.wanted_destination();
        self.found.destination = Some(self.destination(&places[0], ninth_bit(0), wanted));
        if count == 2 {
            if self.immediate_flag(&places[1], 0).is_some() {
                self.refuse("only the last source can be an immediate");
            }
            let wanted = self.wanted_source(0);
            let source = self.source(&places[1], ninth_bit(1), wanted);
            self.found.sources.push(Operand::Register(source));
        }
        let wanted = self.wanted_source(count - 1);
        let source = match immediate {
            Some(wanted) => Operand::Immediate(self.immediate(&places[count], wanted, count == 1)),
            None => Operand::Register(self.source(&places[count], ninth_bit(count), wanted)),
        };
        let file = source.as_register().and_then(RegisterOperand::register).map(|it| it.file);
        let needs_general = count == 2 && !self.is_xe() && self.found.opcode != Opcode::Movi;
        if WRITES && needs_general && file.is_some_and(|file| file != RegisterFile::General) {
            self.refuse("only the first source can be an architecture register");
        }
        self.found.sources.push(source);
        if WRITES && self.found.opcode == Opcode::Math {
            self.math_operands();
        }
        if self.generation >= Generation::Xe3P && (count == 2 || self.found.opcode == Opcode::Math)
        {
            self.one_kind_of_type(1);
            let is_float = self.found.destination.is_some_and(|it| it.data_type.is_float());
            if self.found.opcode == Opcode::Math && !is_float {
                self.refuse("on this GPU `math` takes floats");
            }
        }
    }

    /// The fields of `math` can say more than the math unit takes.
    fn math_operands(&mut self) {
        let Instruction { generation, destination, sources, .. } = *self.found;
        let destination = destination.map(|it| (Part::Destination, Operand::Register(it)));
        let sources = (0..).map(Part::Source).zip(sources.iter().copied());
        for (part, operand) in destination.into_iter().chain(sources) {
            let may_be_indirect = match part {
                Part::Source(1) => (Generation::Gen8..=Generation::Gen11).contains(&generation),
                _ => generation == Generation::XeHpg,
            };
            let is_macro_source = self.found.is_math_macro() && part != Part::Destination;
            let needs_general = !self.is_xe() || is_macro_source && generation < Generation::Xe3P;
            self.part = part;
            match operand.as_register().map(|it| it.address) {
                None if generation == Generation::Gen7_5 => {
                    self.refuse("on this GPU `math` takes no immediate");
                }
                Some(Address::Direct(at)) if at.file != RegisterFile::General && needs_general => {
                    self.refuse("on this GPU it must be a general register");
                }
                Some(Address::Indirect { .. }) if !may_be_indirect => {
                    self.refuse("on this GPU `math` cannot address it indirectly");
                }
                _ => {}
            }
        }
    }

    pub(super) fn destination(
        &mut self,
        place: &Place,
        ninth_bit: &Field,
        wanted: &RegisterOperand,
    ) -> RegisterOperand {
        let data_type = self.choice(&place.data_type, self.layout.types[0], wanted.data_type);
        let address = self.address(place, ninth_bit, wanted.address, data_type);
        let mut stride = 1;
        if place.horizontal_stride.exists() {
            let wanted = wanted.region.vertical_stride.unwrap_or(0);
            stride = self.choice(&place.horizontal_stride, HORIZONTAL_STRIDES, wanted);
            if WRITES && stride == 0 {
                self.fail_in(&place.horizontal_stride);
            }
        }
        let mut operand = RegisterOperand::new(address, Region::strided(stride), data_type);
        if self.found.is_math_macro() {
            operand.selector = Some(self.macro_register(place, wanted.selector));
        } else if place.selector.exists() {
            operand.selector = Some(self.channel_enable(place, wanted.selector));
            if self.generation == Generation::Gen7_5 {
                self.fill(&self.layout.basic[0][0].horizontal_stride, 1);
            }
        }
        operand
    }

    pub(super) fn source(
        &mut self,
        place: &Place,
        ninth_bit: &Field,
        wanted: &RegisterOperand,
    ) -> RegisterOperand {
        let data_type = self.choice(&place.data_type, self.layout.types[0], wanted.data_type);
        let address = self.address(place, ninth_bit, wanted.address, data_type);
        let mut operand = RegisterOperand::new(address, Region::SCALAR, data_type);
        operand.modifier = self.modifier(place, wanted.modifier);
        let is_macro = self.found.is_math_macro();
        if is_macro {
            operand.selector = Some(self.macro_register(place, wanted.selector));
        }
        operand.region = if place.scalar_region.exists() {
            self.reduced_region(place, wanted.region, data_type, |it| Some(Region::strided(it)))
        } else if is_macro && !self.is_xe() {
            self.fill_macro_region(place, data_type)
        } else if place.selector.exists() {
            operand.selector = Some(self.swizzle(place, wanted.selector));
            let stride = wanted.region.vertical_stride.unwrap_or(0);
            Region::new(self.choice(&place.vertical_stride, VERTICAL_STRIDES, stride), 4, 1)
        } else {
            self.region(place, wanted.region, address)
        };
        operand
    }

    #[inline(always)]
    pub(super) fn region(&mut self, place: &Place, wanted: Region, address: Address) -> Region {
        // All ones mean that each row has an address of its own.
        let field = &place.vertical_stride;
        let has_row_addresses = if WRITES {
            wanted.vertical_stride.is_none()
        } else {
            field.read(&self.words) == field.capacity
        };
        let mut vertical_stride = None;
        if !has_row_addresses {
            let stride = wanted.vertical_stride.unwrap_or(0);
            vertical_stride = Some(self.choice(field, VERTICAL_STRIDES, stride));
        } else if matches!(address, Address::Indirect { .. }) {
            self.fill(field, field.capacity);
        } else {
            self.fail_in(field);
        }
        let width = self.choice(&place.width, WIDTHS, wanted.width);
        let horizontal_stride =
            self.choice(&place.horizontal_stride, HORIZONTAL_STRIDES, wanted.horizontal_stride);
        Region { vertical_stride, width, horizontal_stride }
    }

    /// The region of a second source on Xe3P. `spell` makes the usual region for a stride.
    pub(super) fn reduced_region(
        &mut self,
        place: &Place,
        wanted: Region,
        data_type: Type,
        spell: fn(u8) -> Option<Region>,
    ) -> Region {
        let destination = self.found.destination.as_ref();
        let stride = destination.and_then(|destination| implied_stride(destination, data_type));
        let is_scalar = wanted.vertical_stride == Some(0) && wanted.horizontal_stride == 0;
        let is_scalar = self.flag(&place.scalar_region, is_scalar);
        let Some(region) = (if is_scalar { Some(Region::SCALAR) } else { stride.and_then(spell) })
        else {
            self.refuse("no stride lines it up with the destination");
            return wanted;
        };
        if !WRITES || wanted == region {
            return region;
        }
        // Another spelling of the same elements will do.
        let mut channels = 0..usize::from(self.found.execution_size);
        if wanted.vertical_stride.is_none()
            || channels.any(|it| wanted.element(it) != region.element(it))
        {
            self.refuse("on this GPU it must be a scalar, or line up with the destination");
        }
        wanted
    }

    fn fill_macro_region(&mut self, place: &Place, data_type: Type) -> Region {
        let region = macro_region(self.found.execution_size);
        if WRITES && place.selector.exists() {
            let stride = if data_type == Type::Df { 2 } else { 4 };
            self.choice(&place.vertical_stride, VERTICAL_STRIDES, stride);
        } else if WRITES && region != Region::SCALAR {
            self.region(place, Region::new(2, 2, 1), Address::Direct(Register::NULL));
        }
        region
    }

    fn immediate(&mut self, place: &Place, wanted: Immediate, is_alone: bool) -> Immediate {
        if !self.is_xe() {
            self.expect(&place.register_file, 1);
        }
        let field = place.type_of_immediate();
        let codes = self.layout.types[1];
        let data_type = if self.found.opcode == Opcode::Dim {
            // Gen7.5 has no code for a double immediate, so this opcode borrows that of a float.
            if self.choice(field, codes, Type::F) != Type::F {
                self.fail_in(field);
            }
            Type::Df
        } else {
            self.choice(field, codes, wanted.data_type)
        };
        if WRITES && data_type.bits() == 64 && self.is_xe() && self.found.opcode == Opcode::Math {
            self.refuse("an immediate of 64 bits would take those of the subfunction");
        }
        let bits = match data_type.bits() {
            64 if is_alone => self.number(&LONG_IMMEDIATE[usize::from(self.is_xe())], wanted.bits),
            // A word is stored twice.
            16 if wanted.bits <= 0xffff => {
                self.number(&place.immediate_value, wanted.bits * 0x1_0001) & 0xffff
            }
            32 => self.number(&place.immediate_value, wanted.bits),
            _ => {
                self.fail_in(&place.immediate_value);
                0
            }
        };
        Immediate { bits, data_type }
    }

    pub(super) fn wait(&mut self) {
        let [destination, place, _] = self.layout.basic[0];
        self.part = Part::Source(0);
        self.expect(&place.immediate, 0);
        let wanted = self.wanted_source(0);
        let source = self.source(place, &Field::ABSENT, wanted);
        self.found.sources.push(Operand::Register(source));
        if WRITES {
            let copy = RegisterOperand::new(source.address, Region::strided(1), source.data_type);
            self.destination(destination, &Field::ABSENT, &copy);
        }
    }

    pub(super) fn sync(&mut self) {
        let [destination, place, _] = self.layout.basic[0];
        let field = place.type_of_immediate();
        self.fill(&destination.horizontal_stride, 1);
        if let Some(wanted) = self.immediate_flag(place, 0) {
            if !matches!(self.choice(field, self.layout.types[1], Type::Ud), Type::Ud | Type::D) {
                self.fail_in(field);
            }
            let bits = self.number(&place.immediate_value, wanted.bits);
            self.found.sources.push(Operand::Immediate(Immediate { bits, data_type: Type::Ud }));
            return;
        }
        let mut source =
            RegisterOperand::new(Address::Direct(Register::NULL), Region::SCALAR, Type::Ub);
        let is_barrier = self.found.function == Function::Sync(SyncFunction::Barrier);
        if is_barrier && self.generation >= Generation::XeHpc {
            // A flag may hold the barrier's id.
            let wanted = self.wanted_source(0);
            let wanted_register = wanted.register().unwrap_or(Register::NULL);
            let mut register = self.register(place, &Field::ABSENT, wanted_register);
            if register != Register::NULL {
                source.data_type = self.choice(field, self.layout.types[0], wanted.data_type);
                self.subregister(place, &mut register, wanted_register.offset, source.data_type);
                source.address = Address::Direct(register);
            }
        } else {
            self.expect(&place.register_file, 0);
        }
        self.found.sources.push(Operand::Register(source));
    }
}
