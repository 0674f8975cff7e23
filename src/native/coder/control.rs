//! Subfunctions, channels, flags and options.

use super::Coder;
use crate::native::fault::{FieldName, Part};
use crate::native::layout::codes::*;
use crate::native::layout::positions::{BREAKPOINT, Control, FUNCTIONS};
use crate::native::opcode::Form;
use crate::native::{
    Condition, Flag, Function, Generation, Lfsr, Math, Opcode, Operand, Options, Predicate, Sfid,
    SyncFunction, Type,
};

impl<const WRITES: bool> Coder<'_, WRITES> {
    fn control(&self) -> &'static Control {
        let is_ternary = self.found.opcode.form() == Form::Ternary;
        if is_ternary { self.layout.ternary_control } else { self.layout.control }
    }

    /// `nop` and `illegal`.
    pub(super) fn bare(&mut self) {
        self.part = Part::Options;
        if self.found.opcode == Opcode::Nop {
            self.option(&BREAKPOINT, Options::BREAKPOINT);
            self.marks();
        } else if self.words != [0, 0] {
            self.refuse("it has no opcode");
        }
    }

    pub(super) fn function(&mut self) {
        let layout = self.layout;
        let [fields] = &FUNCTIONS;
        let wanted = self.wanted.function;
        self.found.function = match self.found.opcode {
            Opcode::Math => {
                let math = if let Function::Math(math) = wanted { math } else { Math::Inv };
                Function::Math(self.subfunction(layout.math, math))
            }
            Opcode::Sync => {
                let sync = if let Function::Sync(sync) = wanted { sync } else { SyncFunction::Nop };
                Function::Sync(self.subfunction(layout.sync, sync))
            }
            opcode if opcode.is_send() && self.is_xe() => {
                let sfid = if let Function::Send(sfid) = wanted { sfid } else { Sfid::Null };
                Function::Send(self.subfunction(layout.sfids, sfid))
            }
            Opcode::If | Opcode::Else | Opcode::Goto => {
                let field = &layout.control.branch_control;
                let is_on = self.flag(field, wanted == Function::BranchControl);
                if is_on { Function::BranchControl } else { Function::None }
            }
            Opcode::Bfn => {
                let table = if let Function::Boolean(table) = wanted { table } else { 0 };
                Function::Boolean(self.byte(&fields.truth_table, table))
            }
            Opcode::Dpas | Opcode::Dpasw => {
                let (depth, repeat_count) = match wanted {
                    Function::Systolic { depth, repeat_count } => (depth, repeat_count),
                    _ => (8, 1),
                };
                if self.generation == Generation::XeHpc {
                    // Assembly has no name for a count above 8.
                    self.expect(&fields.long_repeat_count, 0);
                }
                Function::Systolic {
                    depth: self.choice(&fields.systolic_depth, layout.systolic_depths, depth),
                    repeat_count: self.choice(&fields.repeat_count, REPEAT_COUNTS, repeat_count),
                }
            }
            Opcode::Bdpas => Function::Systolic { depth: 8, repeat_count: 8 },
            Opcode::Shfl => {
                self.expect(&fields.shuffle_function, SHUFFLE_INDEX4);
                Function::ShuffleIndex4
            }
            Opcode::Lfsr => {
                let lfsr = if let Function::Lfsr(lfsr) = wanted { lfsr } else { Lfsr::B32 };
                Function::Lfsr(self.choice(&fields.lfsr_function, LFSR, lfsr))
            }
            Opcode::Dnscl => self.downscale(),
            _ => Function::None,
        };
    }

    /// A subfunction in the bits where other instructions have their condition modifier.
    fn subfunction<T: Copy + PartialEq>(&mut self, codes: Codes<T>, wanted: T) -> T {
        let mut field = self.layout.control.condition_modifier;
        field.name = const { FieldName::new("subfunction") };
        self.choice(&field, codes, wanted)
    }

    fn downscale(&mut self) -> Function {
        let [fields] = &FUNCTIONS;
        let (from, to, mode, to_nearest) = match self.wanted.function {
            Function::Downscale { from, to, mode, to_nearest } => (from, to, mode, to_nearest),
            _ => (Type::Hf, Type::E2m1, 0, false),
        };
        Function::Downscale {
            from: self.choice(&fields.downscale_source, DOWNSCALE_SOURCES, from),
            to: self.choice(&fields.downscale_destination, DOWNSCALE_DESTINATIONS, to),
            mode: self.byte(&fields.downscale_mode, mode),
            to_nearest: self.flag(&fields.rounding, to_nearest),
        }
    }

    pub(super) fn channels(&mut self) {
        let control = self.control();
        let wanted = self.wanted;
        if self.found.opcode == Opcode::Jmpi {
            // It moves all channels at once, whatever these fields say.
            self.fill(&control.mask_control, 1);
            self.found.no_mask = true;
            return;
        }
        self.found.execution_size =
            self.choice(&control.execution_size, EXECUTION_SIZES, wanted.execution_size);
        self.found.channel_offset = self.byte(&control.channel_offset, wanted.channel_offset);
        self.found.no_mask = self.flag(&control.mask_control, wanted.no_mask);
    }

    /// Whether the instruction is in Align16 mode.
    pub(super) fn access_mode(&mut self) -> bool {
        let field = &self.control().access_mode;
        if !field.exists() || self.found.opcode.is_send() {
            // For a send it changes only what the predicate means.
            return !WRITES && field.read(&self.words) == 1;
        }
        if self.found.is_math_macro() {
            self.expect(field, 1);
            return true;
        }
        let is_align16 = self.option(field, Options::ALIGN16);
        match self.found.opcode.form() {
            Form::Jump | Form::Wait if is_align16 => self.fail_in(field),
            Form::Ternary if !is_align16 && self.generation < Generation::Gen10 => {
                self.fail_in(field)
            }
            _ => {}
        }
        is_align16
    }

    /// The predicate, the condition modifier and saturation.
    pub(super) fn flags(&mut self, is_align16: bool) {
        let control = self.control();
        let wanted = self.wanted;
        let opcode = self.found.opcode;
        if opcode.takes_predicate(self.generation) {
            let codes = if is_align16 { ALIGN16_PREDICATES } else { self.layout.predicates };
            let kind = wanted.predicate.map(|predicate| predicate.control);
            if let Some(kind) = self.optional(&control.predicate, codes, kind) {
                let invert = wanted.predicate.is_some_and(|predicate| predicate.invert);
                let invert = self.flag(&control.predicate_inversion, invert);
                self.found.predicate = Some(Predicate { control: kind, invert });
                let is_long_branch = opcode == Opcode::Brc && self.found.sources.len() == 2;
                if is_long_branch && self.generation == Generation::Gen7_5 {
                    self.refuse("on this GPU its second target takes the bits of the flag");
                }
            }
        }
        self.found.condition = self.condition();
        if self.found.predicate.is_some() || self.found.condition.is_some() {
            if WRITES && self.has_other_flag_in_immediate() {
                self.refuse("on this GPU an immediate of 64 bits takes the bits of the flag");
            }
            self.found.flag.number = self.byte(&control.flag_register, wanted.flag.number);
            self.found.flag.subregister =
                self.byte(&control.flag_subregister, wanted.flag.subregister);
        }
        if opcode.takes_saturation(self.generation) {
            self.found.saturate = self.flag(&control.saturation, wanted.saturate);
        }
    }

    fn condition(&mut self) -> Option<Condition> {
        let wanted = self.wanted.condition;
        match self.found.opcode {
            Opcode::Math if self.found.is_math_macro() => Some(Condition::EarlyOut),
            Opcode::Bfn => {
                self.optional(&FUNCTIONS[0].boolean_condition, BOOLEAN_CONDITIONS, wanted)
            }
            opcode if !opcode.takes_condition(self.generation) => None,
            _ if self.is_xe() && self.has_long_immediate() => None,
            _ => self.optional(&self.control().condition_modifier, CONDITIONS, wanted),
        }
    }

    /// Gen7.5 has the flag among the bits of a long immediate, so the two must agree.
    fn has_other_flag_in_immediate(&self) -> bool {
        if self.generation != Generation::Gen7_5 || !self.has_long_immediate() {
            return false;
        }
        let number = self.control().flag_register.read(&self.words) as u8;
        let subregister = self.control().flag_subregister.read(&self.words) as u8;
        self.wanted.flag != Flag { number, subregister }
    }

    fn has_long_immediate(&self) -> bool {
        matches!(*self.found.sources, [Operand::Immediate(value)] if value.data_type.bits() == 64)
    }

    pub(super) fn options(&mut self) {
        let control = self.control();
        let form = self.found.opcode.form();
        self.option(&BREAKPOINT, Options::BREAKPOINT);
        if !matches!(form, Form::Send | Form::Jump | Form::Sync) {
            self.option(&control.accumulator_write, Options::ACCUMULATOR_WRITE);
        }
        if form != Form::Send {
            self.option(&control.no_dependency_clear, Options::NO_DEPENDENCY_CLEAR);
            self.option(&control.no_dependency_check, Options::NO_DEPENDENCY_CHECK);
        }
        if form != Form::Send || (Generation::Gen9..Generation::Xe3).contains(&self.generation) {
            self.thread_control();
        }
        if form == Form::Systolic && self.generation >= Generation::Xe3P {
            self.option(&FUNCTIONS[0].forwarding, Options::FORWARD);
        }
        self.marks();
    }

    fn thread_control(&mut self) {
        let codes = self.layout.thread_controls;
        let mut wanted = Options::NONE;
        if WRITES && self.wanted.options != Options::NONE {
            let mut options = codes.iter().rev().flatten().copied();
            wanted = options.find(|&option| self.wanted.options.contains(option)).unwrap_or(wanted);
        }
        let found = self.choice(&self.control().thread_control, codes, wanted);
        self.found.options.set(found, true);
    }
}
