//! From text to code.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};

use super::MEANING_COMMENT;
use super::cursor::{Cursor, Mistake, Parsed, line_ends, mistake, starts_word};
use super::names::is_label_name;
use super::parse::Parser;
use crate::Error;
use crate::native::encode::size_of_bits;
use crate::native::repeats::Repeats;
use crate::native::{
    COMPACTED_SIZE, FULL_SIZE, Generation, Instruction, LENGTHENING_ROUNDS, Operand, Options,
};

const USUAL_LINE_LENGTH: usize = 80;

/// Code, and where each line of its text went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// The bytes.
    pub code: Vec<u8>,
    /// Each instruction and each line of data, in order.
    pub instructions: Vec<Assembled>,
    /// Each label, in order.
    pub labels: Vec<Label>,
}

impl Assembly {
    /// The offset of the label `name`.
    pub fn label(&self, name: &str) -> Option<usize> {
        self.labels.iter().find(|label| label.name == name).map(|label| label.offset)
    }
}

/// Where one instruction came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembled {
    /// Where it starts in the code.
    pub offset: usize,
    /// Its line in the text, from 1.
    pub line: usize,
    /// Whether a target was written as a number, which does not follow code that moves.
    pub has_numeric_target: bool,
    /// Whether it is a `mov` whose constant is the offset of a label.
    pub moves_label: bool,
    /// Whether it was marked `Compacted`, but needed 16 bytes.
    pub is_lengthened: bool,
    /// Whether its `/*.bits */` comment was left out, since the line now says something else.
    pub ignores_bits: bool,
}

/// A label that the text defines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Its name.
    pub name: String,
    /// The offset in the code that it stands for.
    pub offset: usize,
    /// Its line in the text, from 1.
    pub line: usize,
}

/// The first mistake in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssemblyError {
    /// Its line, from 1.
    pub line: usize,
    /// Its column in characters, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

impl AssemblyError {
    fn new(text: &str, mistake: Mistake) -> Self {
        let before = &text[..mistake.at];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let column = before[line_start..].chars().count() + 1;
        Self { line: line_ends(before.as_bytes()) + 1, column, message: mistake.message }
    }
}

impl Display for AssemblyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for AssemblyError {}

impl From<AssemblyError> for Error {
    fn from(error: AssemblyError) -> Self {
        Self::malformed(format_args!("column {}: {}", error.column, error.message))
            .on_line(error.line)
    }
}

/// Assembles what [`disassemble`](super::disassemble) or Intel's `iga64` printed, or a person wrote.
pub fn assemble(text: &str, generation: Generation) -> Result<Assembly, AssemblyError> {
    let text = text.trim_start_matches('\u{feff}');
    let mut lengthened = HashSet::new();
    let mut round = 0;
    loop {
        let mut assembler = Assembler {
            parser: Parser::new(Cursor::new(text, 0), generation),
            assembly: Assembly::default(),
            label_offsets: HashMap::new(),
            references: Vec::new(),
            known_lines: Repeats::new(text.len() / USUAL_LINE_LENGTH),
            lengthened: &lengthened,
            lengthens_all: round == LENGTHENING_ROUNDS,
        };
        let too_short = assembler.run().map_err(|mistake| AssemblyError::new(text, *mistake))?;
        if too_short.is_empty() {
            return Ok(assembler.assembly);
        }
        lengthened.extend(too_short);
        round += 1;
    }
}

/// An instruction that names labels.
struct Reference {
    index: usize,
    /// Where their names are in the text.
    labels: [Option<usize>; 2],
    /// Whether a comment gave its bits.
    keeps_bits: bool,
}

struct Assembler<'a> {
    parser: Parser<'a>,
    assembly: Assembly,
    label_offsets: HashMap<&'a str, usize>,
    references: Vec<Reference>,
    /// The bits of lines that hold one instruction, of which there is nothing else to tell.
    known_lines: Repeats<&'a [u8], [u8; FULL_SIZE]>,
    /// The instructions whose labels proved too far for a compact form.
    lengthened: &'a HashSet<usize>,
    lengthens_all: bool,
}

impl Assembler<'_> {
    /// Returns the compact instructions that cannot reach their labels.
    fn run(&mut self) -> Parsed<Vec<usize>> {
        while !self.parser.cursor.is_at_end() {
            self.statement()?;
        }
        let mut too_short = Vec::new();
        for reference in std::mem::take(&mut self.references) {
            if !self.resolve(&reference)? {
                too_short.push(reference.index);
            }
        }
        Ok(too_short)
    }

    fn statement(&mut self) -> Parsed<()> {
        // A comment gives bits only to the instruction that it follows.
        self.parser.cursor.bits_at = None;
        if self.parser.cursor.eat_statement_end() || self.label()? {
            return Ok(());
        }
        let cursor = &mut self.parser.cursor;
        let at = cursor.at;
        let mut assembled = Assembled {
            offset: self.assembly.code.len(),
            line: cursor.line,
            has_numeric_target: false,
            moves_label: false,
            is_lengthened: false,
            ignores_bits: false,
        };
        if cursor.eat(b'.') {
            self.data()?;
        } else if assembled.offset.is_multiple_of(COMPACTED_SIZE) {
            self.instruction(&mut assembled)?;
        } else {
            return mistake(at, "the data before an instruction must be a multiple of 8 bytes");
        }
        self.assembly.instructions.push(assembled);
        let cursor = &mut self.parser.cursor;
        if cursor.eat_statement_end() {
            Ok(())
        } else {
            cursor.expected("the end of the instruction")
        }
    }

    fn label(&mut self) -> Parsed<bool> {
        let start = self.parser.cursor;
        if !starts_word(start.peek()) {
            return Ok(false);
        }
        let name = start.peek_word();
        let mut after = start;
        after.advance(name.len());
        if !after.eat(b':') {
            return Ok(false);
        }
        if !is_label_name(name, self.parser.instruction.generation) {
            return mistake(
                start.at,
                format_args!("`{name}` is a register or a constant, so it cannot be a label"),
            );
        }
        let offset = self.assembly.code.len();
        if self.label_offsets.insert(name, offset).is_some() {
            return mistake(start.at, "this label is already defined");
        }
        self.assembly.labels.push(Label { name: name.to_owned(), offset, line: start.line });
        self.parser.cursor = after;
        Ok(true)
    }

    fn data(&mut self) -> Parsed<()> {
        let cursor = &mut self.parser.cursor;
        let code = &mut self.assembly.code;
        let is_instruction = cursor.word("`byte` or `inline_inst`", |word| match word {
            "inline_inst" => Some(true),
            "byte" => Some(false),
            _ => None,
        })?;
        if is_instruction {
            let start = cursor.at;
            let mut bits = 0;
            for _ in 0..FULL_SIZE / size_of::<u32>() {
                bits = bits << 32 | u128::from(cursor.number::<u32>("32 bits")?);
            }
            code.extend(bits.to_le_bytes());
            return match cursor.end_of_passed(MEANING_COMMENT, start) {
                Some(at) => self.compare_with_comment(bits, at),
                None => Ok(()),
            };
        }
        loop {
            code.push(cursor.number("a byte")?);
            if !cursor.eat(b',') && !cursor.peek().is_ascii_digit() {
                return Ok(());
            }
        }
    }

    /// Only the bits count, so an edit of the text beside them must not pass in silence.
    fn compare_with_comment(&self, bits: u128, at: usize) -> Parsed<()> {
        let generation = self.parser.instruction.generation;
        let mut comment = Parser::new(self.parser.cursor.moved_to(at), generation);
        comment.instruction()?;
        let decoded = Instruction::from_bits(bits, generation);
        let agrees = decoded.is_ok_and(|it| it.to_string() == comment.instruction.to_string());
        if agrees && comment.cursor.eat_statement_end() {
            return Ok(());
        }
        mistake(at, "the bits before this text say something else; keep only the one that you mean")
    }

    fn instruction(&mut self, assembled: &mut Assembled) -> Parsed<()> {
        let parser = &mut self.parser;
        let line = parser.cursor.rest_of_line();
        if let Some(line) = line
            && let Some(bytes) = self.known_lines.get(line)
        {
            parser.cursor.advance(line.len());
            push_instruction(&mut self.assembly.code, u128::from_le_bytes(bytes));
            return Ok(());
        }
        let start = parser.cursor.at;
        parser.instruction()?;
        let wants_compact = parser.instruction.options.contains(Options::COMPACTED);
        let names_labels = parser.labels != [None; 2];
        if names_labels {
            let index = self.assembly.instructions.len();
            let keeps_bits = parser.cursor.bits_at.is_some();
            self.references.push(Reference { index, labels: parser.labels, keeps_bits });
            if self.lengthens_all || self.lengthened.contains(&index) {
                parser.instruction.options.set(Options::COMPACTED, false);
            }
        }
        let mut kept = None;
        if let Some(at) = parser.cursor.bits_at {
            let original = parser.cursor.moved_to(at).unsigned("an instruction's bits")?;
            kept = with_bits(&parser.instruction, original, parser.labels);
            assembled.ignores_bits = kept.is_none();
        }
        let bits = match kept.map_or_else(|| parser.instruction.plain_bits(), Ok) {
            Ok(bits) => bits,
            Err(fault) => return mistake(parser.start_of(fault.part), fault),
        };
        push_instruction(&mut self.assembly.code, bits);
        assembled.has_numeric_target = parser.has_numeric_target;
        assembled.moves_label = names_labels && !parser.instruction.opcode.is_jump();
        assembled.is_lengthened = wants_compact && size_of_bits(bits) == FULL_SIZE;
        let is_special =
            assembled.has_numeric_target || assembled.is_lengthened || assembled.ignores_bits;
        if let Some(line) = line
            && start + line.len() == parser.cursor.at
            && !names_labels
            && !is_special
        {
            self.known_lines.insert(line, bits.to_le_bytes());
        }
        Ok(())
    }

    /// Puts the labels' offsets into an instruction, if they fit in its present size.
    fn resolve(&mut self, reference: &Reference) -> Parsed<bool> {
        let offset = self.assembly.instructions[reference.index].offset;
        let code = &mut self.assembly.code[offset..];
        let first_at = reference.labels.into_iter().flatten().next().unwrap_or(0);
        let generation = self.parser.instruction.generation;
        let mut instruction =
            Instruction::decode(code, generation).or_else(|fault| mistake(first_at, fault))?;
        if !reference.keeps_bits {
            instruction.original = None;
        }
        let base = instruction.target_base(offset);
        for (source, at) in instruction.sources.iter_mut().zip(reference.labels) {
            let Some(at) = at else { continue };
            let cursor = self.parser.cursor.moved_to(at);
            let Some(&target) = self.label_offsets.get(cursor.peek_word()) else {
                return cursor.expected("a label that is defined");
            };
            if let Operand::Immediate(address) = source {
                address.bits = target as u64;
            } else {
                let distance = i32::try_from(target as i64 - base);
                *source = Operand::Target(
                    distance.or_else(|_| mistake(at, "this label is too far away"))?,
                );
            }
        }
        let bytes = instruction.encode().or_else(|fault| mistake(first_at, fault))?;
        if bytes.len() != instruction.size() {
            return Ok(false);
        }
        code[..bytes.len()].copy_from_slice(&bytes);
        Ok(true)
    }
}

fn push_instruction(code: &mut Vec<u8>, bits: u128) {
    code.extend_from_slice(&bits.to_le_bytes()[..size_of_bits(bits)]);
}

/// The bits of `instruction` that keep what `original` has beyond the fields, if the two agree.
fn with_bits(
    instruction: &Instruction,
    original: u128,
    labels: [Option<usize>; 2],
) -> Option<u128> {
    let old = Instruction::from_bits(original, instruction.generation).ok()?;
    let mut new = Instruction { original: Some(original), ..*instruction };
    // Where a label leads is not known yet.
    for ((new, old), label) in new.sources.iter_mut().zip(&*old.sources).zip(labels) {
        if label.is_some() && matches!((&new, old), (Operand::Target(_), Operand::Target(_))) {
            *new = *old;
        }
    }
    new.kept_bits()
}
