//! The operands of instructions with three sources, and of the matrix unit's.

use super::Coder;
use super::registers::macro_region;
use crate::native::align16::XYZW;
use crate::native::layout::codes::*;
use crate::native::layout::positions::{self, Place, SCALES};
use crate::native::{
    Address, Generation, Immediate, Opcode, Operand, Region, Register, RegisterFile,
    RegisterOperand, Type,
};

impl<const WRITES: bool> Coder<'_, WRITES> {
    pub(super) fn ternary(&mut self) {
        let [place, sources @ ..] = self.layout.ternary;
        let wanted = self.wanted_destination();
        let mut destination = self.plain(place, self.layout.ternary_types, wanted);
        if self.found.is_math_macro() {
            destination.selector = Some(self.macro_register(place, wanted.selector));
        } else {
            let stride = wanted.region.vertical_stride.unwrap_or(0);
            let stride = self.choice(&place.horizontal_stride, TERNARY_DESTINATION_STRIDES, stride);
            destination.region = Region::strided(stride);
        }
        self.found.destination = Some(destination);
        for (index, place) in sources.iter().enumerate() {
            let source = self.ternary_source(place, index);
            self.found.sources.push(source);
        }
        self.one_kind_of_type(3);
    }

    /// An operand that has only a type and a register.
    #[inline]
    fn plain(
        &mut self,
        place: &Place,
        types: Codes<Type>,
        wanted: &RegisterOperand,
    ) -> RegisterOperand {
        let data_type = self.choice(&place.data_type, types, wanted.data_type);
        self.typed(place, data_type, wanted)
    }

    #[inline]
    fn typed(
        &mut self,
        place: &Place,
        data_type: Type,
        wanted: &RegisterOperand,
    ) -> RegisterOperand {
        let address = self.address(place, &place.ninth_bit, wanted.address, data_type);
        RegisterOperand::new(address, Region::strided(1), data_type)
    }

    fn ternary_source(&mut self, place: &Place, index: usize) -> Operand {
        let wanted = self.wanted_source(index);
        let wanted_type = self.wanted.sources.get(index).and_then(Operand::data_type);
        let data_type = self.choice(
            &place.data_type,
            self.layout.ternary_types,
            wanted_type.unwrap_or(Type::F),
        );
        let mut operand = if data_type == Type::Nf && index == 0 {
            self.accumulator_source(place, wanted)
        } else if let Some(wanted) = self.immediate_flag(place, index) {
            return Operand::Immediate(self.short_immediate(place, data_type, wanted));
        } else {
            self.typed(place, data_type, wanted)
        };
        operand.modifier = self.modifier(place, wanted.modifier);
        if self.found.is_math_macro() {
            operand.selector = Some(self.macro_register(place, wanted.selector));
            operand.region = macro_region(self.found.execution_size);
            if WRITES && place.scalar_region.exists() {
                self.fill(&place.scalar_region, u64::from(operand.region == Region::SCALAR));
            } else if WRITES {
                let usual = if index == 2 { Region::strided(1) } else { Region::new(4, 4, 1) };
                self.ternary_region(place, usual);
            }
        } else if place.scalar_region.exists() {
            let spell = |stride| match stride {
                1 => Some(Region::strided(1)),
                2 | 4 => Some(Region::with_implied_width(2 * stride, stride)),
                _ => None,
            };
            operand.region = self.reduced_region(place, wanted.region, data_type, spell);
        } else {
            operand.region = self.ternary_region(place, wanted.region);
        }
        Operand::Register(operand)
    }

    fn short_immediate(&mut self, place: &Place, data_type: Type, wanted: Immediate) -> Immediate {
        if self.found.is_math_macro() {
            self.fail_in(&place.immediate);
        }
        let bits = match data_type {
            Type::W | Type::Uw | Type::Hf | Type::Bf | Type::Ud => {
                self.number(&place.immediate_value, wanted.bits)
            }
            Type::D => {
                self.signed(&place.immediate_value, wanted.integer()).cast_unsigned() & 0xffff_ffff
            }
            _ => {
                self.refuse("an immediate here has only 16 bits");
                0
            }
        };
        Immediate { bits, data_type }
    }

    /// With the type `nf`, the bit that would mark an immediate marks an architecture register.
    fn accumulator_source(&mut self, place: &Place, wanted: &RegisterOperand) -> RegisterOperand {
        let wanted = wanted.register().unwrap_or(Register::NULL);
        let is_general = !self.flag(&place.immediate, wanted.file != RegisterFile::General);
        let mut register = self.register_number(place, &place.ninth_bit, is_general, wanted);
        if !self.found.is_math_macro() {
            self.subregister(place, &mut register, wanted.offset, Type::Nf);
        }
        RegisterOperand::new(Address::Direct(register), Region::SCALAR, Type::Nf)
    }

    #[inline(always)]
    fn ternary_region(&mut self, place: &Place, wanted: Region) -> Region {
        let vertical = wanted.vertical_stride.unwrap_or(0);
        if !place.vertical_stride.exists() {
            return Region::strided(self.choice(
                &place.horizontal_stride,
                HORIZONTAL_STRIDES,
                vertical,
            ));
        }
        let vertical =
            self.choice(&place.vertical_stride, self.layout.ternary_vertical_strides, vertical);
        let horizontal =
            self.choice(&place.horizontal_stride, HORIZONTAL_STRIDES, wanted.horizontal_stride);
        Region::with_implied_width(vertical, horizontal)
    }

    pub(super) fn ternary_align16(&mut self) {
        let [place, sources @ ..] = self.layout.ternary_align16;
        let is_macro = self.found.is_math_macro();
        let wanted = self.wanted_destination();
        let mut destination = self.plain(place, ALIGN16_TERNARY_TYPES, wanted);
        destination.selector = Some(if is_macro {
            self.macro_register(place, wanted.selector)
        } else {
            self.channel_enable(place, wanted.selector)
        });
        self.found.destination = Some(destination);
        let wanted = self.wanted_source(0).data_type;
        let first_type = self.choice(&sources[0].data_type, ALIGN16_TERNARY_TYPES, wanted);
        let can_mix =
            matches!(first_type, Type::F | Type::Hf) && self.generation > Generation::Gen7_5;
        for (index, place) in sources.iter().enumerate() {
            let wanted = self.wanted_source(index);
            let mut source = if index > 0 && can_mix {
                self.plain(place, ALIGN16_FLOATS, wanted)
            } else {
                self.typed(place, first_type, wanted)
            };
            source.modifier = self.modifier(place, wanted.modifier);
            if is_macro {
                source.region = macro_region(self.found.execution_size);
                source.selector = Some(self.macro_register(place, wanted.selector));
            } else if self.flag(&place.scalar_region, wanted.region == Region::SCALAR) {
                source.region = Region::SCALAR;
                self.fill(&place.selector, XYZW.into());
            } else {
                source.region = Region::new(4, 4, 1);
                source.selector = Some(self.swizzle(place, wanted.selector));
            }
            self.found.sources.push(Operand::Register(source));
        }
    }

    pub(super) fn systolic(&mut self) {
        let [place, addend, factors @ ..] = self.layout.ternary;
        let is_scaled = self.found.opcode == Opcode::Bdpas;
        let wanted = self.wanted_destination();
        self.found.destination = Some(self.plain(place, self.layout.ternary_types, wanted));
        let wanted = self.wanted_source(0);
        let source = self.plain(addend, self.layout.ternary_types, wanted);
        self.found.sources.push(Operand::Register(source));
        for (index, place) in factors.iter().enumerate() {
            let wanted = self.wanted_source(1 + index);
            let data_type =
                self.choice(&positions::PRECISIONS[index], PRECISIONS, wanted.data_type);
            let wanted = wanted.register().unwrap_or(Register::NULL);
            let mut register = self.register(place, &place.ninth_bit, wanted);
            // The scales of `bdpas` take these bits.
            if !is_scaled {
                self.subregister(place, &mut register, wanted.offset, data_type);
            }
            let source =
                RegisterOperand::new(Address::Direct(register), Region::strided(1), data_type);
            self.found.sources.push(Operand::Register(source));
        }
        self.one_kind_of_type(3);
        if is_scaled {
            self.scales();
        } else if self.generation < Generation::Xe3P {
            self.expect(&addend.immediate, 0);
            self.expect(&factors[1].immediate, 0);
        }
    }

    fn scales(&mut self) {
        let wanted = self.wanted_source(3).data_type;
        let data_type = self.choice(&SCALES[0].data_type, SCALE_TYPES, wanted);
        for (index, place) in SCALES.iter().enumerate() {
            let wanted = self.wanted_source(3 + index);
            let source = self.typed(place, data_type, wanted);
            self.found.sources.push(Operand::Register(source));
        }
    }
}
