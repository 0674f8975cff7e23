//! One walk over the fields of a full-size instruction, which both reads and writes them.
//!
//! Each step takes the value that is wanted and returns the value that the bits hold. A reader
//! ignores what is wanted, and a writer stores it. So the two cannot disagree, and a writer that
//! returns another instruction than it was given has found something that cannot be encoded.

mod basic;
mod control;
mod jump;
mod marks;
mod registers;
mod send;
mod ternary;

use super::fault::{Fault, Part, Problem};
use super::layout::codes::Codes;
use super::layout::{Field, Layout, Words, join, words};
use super::opcode::Form;
use super::{Generation, Instruction, Options};

pub(super) use self::registers::{first_macro_register, macro_region, subregister_bits};

/// Reads `bits` into `found`, which has only its generation and its opcode so far. `blank` has
/// those and its size.
#[inline]
pub(super) fn read(bits: u128, blank: &Instruction, found: &mut Instruction) -> Result<(), Fault> {
    let mut coder = Coder::<false>::new(words(bits), blank, found);
    coder.instruction();
    coder.fault.map_or(Ok(()), Err)
}

/// The bits that Intel's assembler would give `wanted`, before it compacts them.
pub(super) fn write(wanted: &Instruction) -> Result<u128, Fault> {
    let number = wanted.opcode.number(wanted.generation).ok_or(Fault::NO_OPCODE)?;
    let mut found = Instruction::new(wanted.generation, wanted.opcode);
    let mut coder = Coder::<true>::new([u64::from(number), 0], wanted, &mut found);
    coder.instruction();
    if let Some(fault) = coder.fault {
        return Err(fault);
    }
    coder.found.options.set(Options::COMPACTED, wanted.options.contains(Options::COMPACTED));
    difference(wanted, coder.found).map_or(Ok(join(coder.words)), Err)
}

/// The first thing that `wanted` has and its bits do not say.
fn difference(wanted: &Instruction, found: &Instruction) -> Option<Fault> {
    let (part, what) = if wanted.function != found.function {
        (Part::Whole, "this subfunction")
    } else if wanted.execution_size != found.execution_size {
        (Part::Whole, "this execution size")
    } else if wanted.channel_offset != found.channel_offset {
        (Part::Whole, "a channel offset")
    } else if wanted.no_mask != found.no_mask {
        (Part::Whole, "this mask control")
    } else if wanted.predicate != found.predicate {
        (Part::Whole, "a predicate")
    } else if wanted.condition != found.condition {
        (Part::Whole, "this condition modifier")
    } else if wanted.saturate != found.saturate {
        (Part::Destination, "saturation")
    } else if wanted.destination != found.destination {
        (Part::Destination, "such a destination")
    } else if wanted.sources.len() != found.sources.len() {
        (Part::Whole, "this number of sources")
    } else if let Some(index) = wanted.sources.iter().zip(&*found.sources).position(|(a, b)| a != b)
    {
        (Part::Source(index as u8), "such a source")
    } else if wanted.descriptors != found.descriptors {
        (Part::Descriptors, "these descriptors and lengths")
    } else if wanted.swsb != found.swsb {
        (Part::Options, "these dependency marks")
    } else if wanted.options != found.options {
        let differs = |option| wanted.options.contains(option) != found.options.contains(option);
        (Part::Options, Options::NAMED.iter().find(|(option, _)| differs(*option))?.1)
    } else {
        return None;
    };
    Some(Fault { part, problem: Problem::NoRoom(what) })
}

struct Coder<'a, const WRITES: bool> {
    words: Words,
    generation: Generation,
    layout: &'static Layout,
    wanted: &'a Instruction,
    found: &'a mut Instruction,
    /// The part that is being coded.
    part: Part,
    /// The first fault. The walk goes on after it, with values that mean nothing.
    fault: Option<Fault>,
}

impl<'a, const WRITES: bool> Coder<'a, WRITES> {
    fn new(words: Words, wanted: &'a Instruction, found: &'a mut Instruction) -> Self {
        let generation = wanted.generation;
        Self {
            words,
            generation,
            layout: Layout::of(generation),
            wanted,
            found,
            part: Part::Whole,
            fault: None,
        }
    }

    fn instruction(&mut self) {
        let form = self.found.opcode.form();
        if form == Form::Bare {
            return self.bare();
        }
        self.function();
        self.channels();
        let align16 = self.access_mode();
        match form {
            Form::Unary | Form::Binary | Form::Math => self.basic(align16),
            Form::Ternary if align16 => self.ternary_align16(),
            Form::Ternary => self.ternary(),
            Form::Systolic => self.systolic(),
            Form::Send => self.send(),
            Form::Jump => self.jump(),
            Form::Wait => self.wait(),
            Form::Sync => self.sync(),
            Form::Bare => {}
        }
        self.part = Part::Whole;
        self.flags(align16);
        self.part = Part::Options;
        self.options();
    }

    fn is_xe(&self) -> bool {
        self.generation >= Generation::XeLp
    }

    #[cold]
    fn fail(&mut self, problem: Problem) {
        self.fault.get_or_insert(Fault { part: self.part, problem });
    }

    fn refuse(&mut self, reason: &'static str) {
        self.fail(Problem::Other(reason));
    }

    #[cold]
    fn fail_in(&mut self, field: &Field) {
        self.fail(if WRITES {
            Problem::DoesNotFit(field.name)
        } else {
            Problem::Reserved(field.name)
        });
    }

    #[inline(always)]
    fn number(&mut self, field: &Field, wanted: u64) -> u64 {
        if !WRITES {
            return field.read(&self.words);
        }
        if wanted != 0 {
            if wanted & !field.capacity != 0 {
                self.fail_in(field);
            }
            field.write(wanted, &mut self.words);
        }
        wanted
    }

    #[inline(always)]
    fn byte(&mut self, field: &Field, wanted: u8) -> u8 {
        self.number(field, wanted.into()) as u8
    }

    #[inline(always)]
    fn flag(&mut self, field: &Field, wanted: bool) -> bool {
        let value = self.number(field, wanted.into());
        if value > 1 {
            self.fail_in(field);
        }
        value == 1
    }

    fn signed(&mut self, field: &Field, wanted: i64) -> i64 {
        let unused = 64 - field.width().max(1);
        let bits = self.number(field, (wanted << unused).cast_unsigned() >> unused);
        let value = (bits << unused).cast_signed() >> unused;
        if WRITES && value != wanted {
            self.fail_in(field);
        }
        value
    }

    /// A field that says one of `codes`. If it does not, the result is `wanted`.
    #[inline(always)]
    fn choice<T: Copy + PartialEq>(&mut self, field: &Field, codes: Codes<T>, wanted: T) -> T {
        if WRITES {
            match codes.iter().position(|code| *code == Some(wanted)) {
                Some(code) => self.fill(field, code as u64),
                None => self.fail_in(field),
            }
        } else if let Some(&Some(value)) = codes.get(field.read(&self.words) as usize) {
            return value;
        } else {
            self.fail_in(field);
        }
        wanted
    }

    /// The same, for a field whose 0 means nothing at all.
    #[inline(always)]
    fn optional<T: Copy + PartialEq>(
        &mut self,
        field: &Field,
        codes: Codes<T>,
        wanted: Option<T>,
    ) -> Option<T> {
        let is_present = if WRITES { wanted.is_some() } else { field.read(&self.words) != 0 };
        if !is_present {
            return None;
        }
        Some(self.choice(field, codes, wanted.or(codes[1])?))
    }

    /// A field that assemblers set, though it says nothing.
    #[inline(always)]
    fn fill(&mut self, field: &Field, value: u64) {
        if WRITES {
            self.number(field, value);
        }
    }

    /// A field that must hold `value`.
    fn expect(&mut self, field: &Field, value: u64) {
        if self.number(field, value) != value {
            self.fail_in(field);
        }
    }

    /// An option that has a bit of its own, if the layout has that bit.
    #[inline(always)]
    fn option(&mut self, field: &Field, option: Options) -> bool {
        let is_on = field.exists() && self.flag(field, self.wanted.options.contains(option));
        if is_on {
            self.found.options.set(option, true);
        }
        is_on
    }
}
