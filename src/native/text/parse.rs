//! Parsing one instruction, apart from its operands.

use super::constant::Constant;
use super::cursor::{Cursor, Parsed, mistake};
use crate::native::fault::Part;
use crate::native::opcode::Form;
use crate::native::{
    Condition, Distance, Flag, Function, Generation, Instruction, Lfsr, Math, Opcode, Options,
    Pipe, Predicate, PredicateControl, Sfid, Sources, SyncFunction, Token, TokenMode, Type,
};

/// Reads one instruction after another.
pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub instruction: Instruction,
    /// For each of the first two sources, where it names a label. Its target is 0 meanwhile.
    pub labels: [Option<usize>; 2],
    pub has_numeric_target: bool,
    pub(super) starts: Starts,
}

/// Where the parts of the instruction start in the text.
#[derive(Default)]
pub(super) struct Starts {
    pub whole: usize,
    pub destination: usize,
    pub sources: [usize; Sources::MOST],
    pub descriptors: usize,
    pub options: usize,
}

impl<'a> Parser<'a> {
    pub fn new(cursor: Cursor<'a>, generation: Generation) -> Self {
        let instruction = Instruction::new(generation, Opcode::Illegal);
        Self {
            cursor,
            instruction,
            labels: [None; 2],
            has_numeric_target: false,
            starts: Starts::default(),
        }
    }

    /// Where `part` of the last instruction starts.
    pub fn start_of(&self, part: Part) -> usize {
        let start = match part {
            Part::Whole => self.starts.whole,
            Part::Destination => self.starts.destination,
            Part::Source(index) => self.starts.sources[usize::from(index)],
            Part::Descriptors => self.starts.descriptors,
            Part::Options => self.starts.options,
        };
        // A part that this instruction lacks has the start of an earlier one's.
        start.max(self.starts.whole)
    }

    pub fn instruction(&mut self) -> Parsed<()> {
        let generation = self.instruction.generation;
        self.instruction = Instruction::new(generation, Opcode::Illegal);
        self.labels = [None; 2];
        self.has_numeric_target = false;
        self.starts.whole = self.cursor.at;
        if self.cursor.eat(b'(') {
            self.predicate()?;
        }
        let at = self.cursor.at;
        let opcode = self.cursor.word("an instruction", Opcode::from_name)?;
        if opcode.number(generation).is_none() {
            return mistake(at, format_args!("this GPU has no `{opcode}`"));
        }
        self.instruction.opcode = opcode;
        self.instruction.no_mask |= opcode == Opcode::Jmpi;
        self.instruction.function = self.function()?;
        self.channels()?;
        self.condition()?;
        if opcode.is_send() {
            self.send()?;
        } else if opcode.form() != Form::Bare {
            self.operands()?;
        }
        self.starts.options = self.cursor.at;
        if self.cursor.eat(b'{') && !self.cursor.eat(b'}') {
            self.option()?;
            while self.cursor.eat(b',') {
                self.option()?;
            }
            self.cursor.expect(b'}')?;
        }
        Ok(())
    }

    fn predicate(&mut self) -> Parsed<()> {
        self.instruction.no_mask = self.cursor.eat(b'W') || self.cursor.eat(b'w');
        if !self.instruction.no_mask || self.cursor.eat(b'&') {
            let invert = self.cursor.eat(b'~');
            self.instruction.flag = self.flag()?;
            let mut control = PredicateControl::Sequential;
            if self.cursor.eat(b'.') {
                control =
                    self.cursor.word("a predicate control such as `any4h`", |word| match word {
                        "xyzw" => Some(PredicateControl::Sequential),
                        _ => PredicateControl::from_name(word),
                    })?;
            }
            self.instruction.predicate = Some(Predicate { control, invert });
        }
        self.cursor.expect(b')')
    }

    fn flag(&mut self) -> Parsed<Flag> {
        let number = self
            .cursor
            .word("a flag such as `f0.0`", |word| word.strip_prefix('f')?.parse().ok())?;
        let mut subregister = 0;
        if self.cursor.peek() == b'.' && self.cursor.ahead(1).is_ascii_digit() {
            self.cursor.advance(1);
            subregister = self.cursor.number("a flag's subregister")?;
        }
        Ok(Flag { number, subregister })
    }

    fn function(&mut self) -> Parsed<Function> {
        use Opcode::*;
        let opcode = self.instruction.opcode;
        let names_sfid = opcode.is_send() && self.instruction.generation >= Generation::XeLp;
        let cursor = &mut self.cursor;
        if !cursor.eat(b'.') {
            let needs_one =
                matches!(opcode, Math | Sync | Bfn | Shfl | Lfsr | Dnscl) || opcode.is_systolic();
            return if needs_one || names_sfid {
                cursor.expected("`.` and a subfunction")
            } else {
                Ok(Function::None)
            };
        }
        Ok(match opcode {
            Math => Function::Math(cursor.word("a math function such as `inv`", math_function)?),
            Sync => {
                Function::Sync(cursor.word("a function such as `nop`", SyncFunction::from_name)?)
            }
            Lfsr => Function::Lfsr(cursor.word("lanes such as `b32`", self::Lfsr::from_name)?),
            _ if names_sfid => {
                Function::Send(cursor.word("a shared function such as `dc0`", Sfid::from_name)?)
            }
            Bfn => Function::Boolean(Constant::parse_truth_table(cursor)?),
            If | Else | Goto => {
                cursor.word("`b`", |word| Some(Function::BranchControl).filter(|_| word == "b"))?
            }
            Shfl => cursor
                .word("`idx4`", |word| Some(Function::ShuffleIndex4).filter(|_| word == "idx4"))?,
            Dpas | Dpasw | Bdpas => {
                cursor.word("a depth and a count such as `8x1`", systolic_function)?
            }
            Dnscl => downscale_function(cursor)?,
            _ => return mistake(cursor.at, format_args!("`{opcode}` has no subfunction")),
        })
    }

    fn channels(&mut self) -> Parsed<()> {
        let mut inside = self.cursor;
        if !inside.eat(b'(') || !inside.peek().is_ascii_digit() {
            let is_implied = self.instruction.opcode.has_implied_execution_size();
            return if is_implied {
                Ok(())
            } else {
                self.cursor.expected("an execution size such as `(8|M0)`")
            };
        }
        self.cursor = inside;
        self.instruction.execution_size = self.cursor.number("an execution size")?;
        if self.cursor.eat(b'|') {
            if !self.cursor.eat(b'M') && !self.cursor.eat(b'm') {
                return self.cursor.expected("a channel offset such as `M0`");
            }
            self.instruction.channel_offset = self.cursor.number("a channel offset")?;
        }
        self.cursor.expect(b')')
    }

    fn condition(&mut self) -> Parsed<()> {
        if self.instruction.opcode == Opcode::Math && self.instruction.is_math_macro() {
            self.instruction.condition = Some(Condition::EarlyOut);
        }
        if !matches!(self.cursor.peek(), b'(' | b'[') {
            return Ok(());
        }
        let mut inside = self.cursor;
        let has_brackets = inside.eat(b'[');
        inside.expect(b'(')?;
        let Some(condition) = inside.eat_word(condition) else { return Ok(()) };
        self.cursor = inside;
        self.cursor.expect(b')')?;
        let at = self.cursor.at;
        let flag = self.flag()?;
        if self.instruction.predicate.is_some() && flag != self.instruction.flag {
            return mistake(at, "the predicate and the condition modifier must use one flag");
        }
        self.instruction.flag = flag;
        self.instruction.condition = Some(condition);
        if has_brackets { self.cursor.expect(b']') } else { Ok(()) }
    }

    fn option(&mut self) -> Parsed<()> {
        let cursor = &mut self.cursor;
        let at = cursor.at;
        let swsb = &mut self.instruction.swsb;
        if cursor.eat(b'$') {
            let id = cursor.number("a token")?;
            let mut mode = TokenMode::Set;
            if cursor.eat(b'.') {
                mode = cursor.word("`src` or `dst`", TokenMode::from_name)?;
            }
            if swsb.token.replace(Token { id, mode }).is_some() {
                return mistake(at, "an instruction can name only one token");
            }
            return Ok(());
        }
        let word = cursor.peek_word();
        if word.len() <= 1 {
            let pipe =
                Pipe::ALL.iter().copied().find(|pipe| pipe.name().eq_ignore_ascii_case(word));
            cursor.advance(usize::from(pipe.is_some()));
            if !cursor.eat(b'@') {
                return cursor.moved_to(at).expected("an option");
            }
            let count = cursor.number("a distance")?;
            if count > 0 && swsb.distance.replace(Distance { pipe, count }).is_some() {
                return mistake(at, "an instruction can have only one distance");
            }
            return Ok(());
        }
        let option = cursor.word("an option", option)?;
        self.instruction.options.set(option, true);
        Ok(())
    }
}

fn option(word: &str) -> Option<Options> {
    const DEFAULTS: [(Options, &str); 2] =
        [(Options::NONE, "NoCompact"), (Options::NONE, "Uncompacted")];
    let mut named = Options::NAMED.iter().chain(&DEFAULTS);
    named.find(|(_, name)| name.eq_ignore_ascii_case(word)).map(|&(option, _)| option)
}

fn condition(word: &str) -> Option<Condition> {
    match word {
        "e" | "z" | "ze" => Some(Condition::Equal),
        "nz" => Some(Condition::NotEqual),
        "g" => Some(Condition::Greater),
        "l" => Some(Condition::Less),
        "o" => Some(Condition::Overflow),
        "u" => Some(Condition::Unordered),
        _ => Condition::from_name(word),
    }
}

fn math_function(word: &str) -> Option<Math> {
    match word {
        "sqrt" => Some(Math::Sqrt),
        "rsqrt" => Some(Math::Rsqrt),
        "rsqrtm" => Some(Math::Rsqrtm),
        _ => Math::from_name(word),
    }
}

fn systolic_function(word: &str) -> Option<Function> {
    let (depth, repeat_count) = word.split_once('x')?;
    Some(Function::Systolic {
        depth: depth.parse().ok()?,
        repeat_count: repeat_count.parse().ok()?,
    })
}

fn downscale_function(cursor: &mut Cursor<'_>) -> Parsed<Function> {
    let (from, to) = cursor.word("a conversion such as `hftoint4`", |word| {
        let (from, to) = word.split_once("to")?;
        Some((Type::from_name(from)?, Type::from_name(if to == "int4" { "s4" } else { to })?))
    })?;
    cursor.expect(b'.')?;
    let mode =
        cursor.word("a mode such as `mode0`", |word| word.strip_prefix("mode")?.parse().ok())?;
    cursor.expect(b'.')?;
    let to_nearest = cursor.word("`rne` or `srnd`", |word| match word {
        "rne" => Some(true),
        "srnd" => Some(false),
        _ => None,
    })?;
    Ok(Function::Downscale { from, to, mode, to_nearest })
}
