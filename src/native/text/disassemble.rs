//! From code to text.

use std::io::Write;

use super::line::Line;
use super::names::is_label_name;
use super::print::print;
use super::{BITS_COMMENT, BYTES_COMMENT, MEANING_COMMENT};
use crate::native::message::Addresses;
use crate::native::repeats::Repeats;
use crate::native::{
    COMPACTED_SIZE, Decoded, FULL_SIZE, Fault, Generation, Instruction, Instructions, Opcode,
    Options, Swsb, TokenMode, decode,
};
use crate::{Error, Result, printable};

/// Lines are this long on average, or somewhat shorter.
const TEXT_PER_BYTE: usize = 7;
const INDENT: usize = 9;

/// The text of `code`, from which [`assemble`](super::assemble) makes the same bytes.
pub fn disassemble(code: &[u8], generation: Generation) -> String {
    Disassembler::new(generation).disassemble(code)
}

/// Disassembles with further labels, notes or offsets.
///
/// ```
/// use isakit::native::Generation;
/// use isakit::native::text::{Disassembler, assemble};
///
/// let code = assemble("nop\nnop", Generation::Xe2)?.code;
/// let mut disassembler = Disassembler::new(Generation::Xe2);
/// disassembler.label(16, "entry")?.note(16, "threads start here");
/// let text = disassembler.disassemble(&code);
/// assert_eq!(assemble(&text, Generation::Xe2)?.label("entry"), Some(16));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Disassembler {
    generation: Generation,
    shows_offsets: bool,
    remarks: Vec<(usize, Remark)>,
    label_names: std::collections::HashSet<String>,
}

#[derive(Clone, Debug)]
enum Remark {
    Label(String),
    Note(String),
    /// It ends the line of its instruction.
    Comment(String),
}

/// What lies at a multiple of eight bytes.
#[derive(Clone, Copy, Default)]
struct Position {
    starts_item: bool,
    is_target: bool,
}

impl Disassembler {
    /// One that prints nothing further.
    pub fn new(generation: Generation) -> Self {
        Self {
            generation,
            shows_offsets: false,
            remarks: Vec::new(),
            label_names: Default::default(),
        }
    }

    /// Starts each instruction with its offset, in a comment.
    pub fn show_offsets(&mut self, shows_offsets: bool) -> &mut Self {
        self.shows_offsets = shows_offsets;
        self
    }

    /// Defines a label at `offset`. If no instruction starts there, it becomes a note.
    ///
    /// The name must be a C identifier that is used once, and is no register's. `L` with a number is
    /// kept for the targets of jumps.
    pub fn label(&mut self, offset: usize, name: &str) -> Result<&mut Self> {
        if is_target_label(name)
            || !is_label_name(name, self.generation)
            || !self.label_names.insert(name.to_owned())
        {
            return Err(Error::refused(format_args!(
                "`{}` cannot name a new label",
                printable(name)
            )));
        }
        self.remarks.push((offset, Remark::Label(name.to_owned())));
        Ok(self)
    }

    /// Puts a comment above the instruction that holds the byte at `offset`.
    pub fn note(&mut self, offset: usize, text: &str) -> &mut Self {
        self.remarks.push((offset, Remark::Note(printable(text).to_string())));
        self
    }

    /// Puts a comment at the end of that instruction's own line, so that it moves with the line.
    pub fn comment(&mut self, offset: usize, text: &str) -> &mut Self {
        self.remarks.push((offset, Remark::Comment(printable(text).to_string())));
        self
    }

    /// The text of `code`, from which [`assemble`](super::assemble) makes the same bytes.
    pub fn disassemble(&self, code: &[u8]) -> String {
        let positions = positions(code, self.generation);
        let mut remarks: Vec<_> = self.remarks.iter().collect();
        remarks.sort_by_key(|(offset, _)| offset);
        let mut listing = Listing {
            printed: Repeats::new(code.len() / FULL_SIZE),
            text: Vec::with_capacity(TEXT_PER_BYTE * code.len()),
            line: Line::new(),
            positions: &positions,
            remarks: &remarks,
            comments: Vec::new(),
            addresses: Addresses::default(),
        };
        let mut decoder = decode(code, self.generation);
        while let Some((offset, bytes)) = decoder.next_bytes() {
            listing.labels_and_notes(offset, offset + bytes.len());
            if self.shows_offsets {
                listing.offset(offset);
            }
            listing.item(offset, bytes, self.generation);
            listing.end_line();
        }
        listing.labels_and_notes(code.len(), usize::MAX);
        String::from_utf8(listing.text).expect("every part of a listing is UTF-8")
    }
}

fn positions(code: &[u8], generation: Generation) -> Vec<Position> {
    let mut positions = vec![Position::default(); code.len() / COMPACTED_SIZE + 1];
    let mut offset = 0;
    for encoded in Instructions::with_padding(code) {
        positions[offset / COMPACTED_SIZE].starts_item = true;
        let is_jump =
            Opcode::from_number(encoded.opcode(), generation).is_some_and(Opcode::is_jump);
        if is_jump && let Ok(jump) = Instruction::from_bits(encoded.bits(), generation) {
            for index in jump.targets(offset).filter_map(position_index) {
                if let Some(position) = positions.get_mut(index) {
                    position.is_target = true;
                }
            }
        }
        offset += encoded.0.len();
    }
    positions[offset / COMPACTED_SIZE].starts_item = true;
    positions
}

/// From XeHPC on, `iga64` refuses a send that has marks and takes no token, though compilers end
/// kernels with one.
fn has_intel_syntax(instruction: &Instruction) -> bool {
    let takes_token = instruction
        .swsb
        .token
        .is_some_and(|it| matches!(it.mode, TokenMode::Set | TokenMode::Increment));
    let needs_token = instruction.opcode.is_send()
        && instruction.generation >= Generation::XeHpc
        && instruction.swsb != Swsb::NONE;
    !instruction.options.contains(Options::ALIGN16) && (takes_token || !needs_token)
}

fn position_index(offset: i64) -> Option<usize> {
    let offset = usize::try_from(offset).ok()?;
    if offset.is_multiple_of(COMPACTED_SIZE) { Some(offset / COMPACTED_SIZE) } else { None }
}

/// What is kept of an instruction, so that a repeat of it need not be decoded.
#[derive(Clone, Copy)]
struct Printed {
    /// Where its text starts.
    start: usize,
    length: u16,
    /// The start and the end of what it [overwrites](Addresses::only_overwrites).
    overwrites: Option<[u16; 2]>,
}

struct Listing<'a> {
    printed: Repeats<&'a [u8], Printed>,
    text: Vec<u8>,
    line: Line,
    positions: &'a [Position],
    /// Those that are still to come.
    remarks: &'a [&'a (usize, Remark)],
    /// Those for the line in hand.
    comments: Vec<&'a str>,
    addresses: Addresses,
}

impl<'a> Listing<'a> {
    fn flush(&mut self) {
        self.text.extend_from_slice(self.line.as_bytes());
        self.line.clear();
    }

    fn end_line(&mut self) {
        for comment in self.comments.drain(..) {
            _ = write!(self.text, " // {comment}");
        }
        self.text.push(b'\n');
    }

    fn has_label(&self, offset: i64) -> bool {
        let position = position_index(offset).and_then(|index| self.positions.get(index));
        position.is_some_and(|position| position.starts_item && position.is_target)
    }

    fn labels_and_notes(&mut self, start: usize, end: usize) {
        if self.has_label(start as i64) {
            self.addresses.forget();
            self.line.byte(b'L');
            self.line.decimal(start as u64);
            self.line.word(":\n");
            self.flush();
        }
        while let [(offset, remark), rest @ ..] = self.remarks
            && *offset < end
        {
            _ = match remark {
                Remark::Label(name) if *offset == start => writeln!(self.text, "{name}:"),
                Remark::Label(name) => {
                    writeln!(self.text, "// {name} is at {offset:#x}, where no instruction starts")
                }
                Remark::Note(note) => writeln!(self.text, "// {note}"),
                Remark::Comment(comment) => {
                    self.comments.push(comment);
                    Ok(())
                }
            };
            self.remarks = rest;
        }
    }

    fn offset(&mut self, offset: usize) {
        self.line.word("/* [");
        self.line.hex_digits(offset as u64, 4);
        self.line.word("] */ ");
    }

    fn item(&mut self, offset: usize, bytes: &'a [u8], generation: Generation) {
        let printed = self.printed.get(bytes);
        if let Some(Printed { start, length, overwrites }) = printed {
            self.flush();
            self.text.extend_from_within(start..start + usize::from(length));
            if let Some([start, end]) = overwrites {
                return self.addresses.overwrite(start.into()..end.into(), generation);
            }
        }
        let decoded = Instruction::decode(bytes, generation);
        let instruction = match &decoded {
            Ok(instruction) => instruction,
            Err(fault) => {
                return self.data(&Decoded { offset, bytes, instruction: decoded }, *fault);
            }
        };
        if printed.is_none() {
            let start = self.text.len() + self.line.length();
            self.instruction(instruction, offset);
            self.remember(bytes, instruction, start);
        }
        self.message(instruction);
    }

    fn remember(&mut self, bytes: &'a [u8], instruction: &Instruction, start: usize) {
        // A jump's text depends on where it lies.
        if instruction.opcode.is_jump() {
            return;
        }
        let length = (self.text.len() - start) as u16;
        let overwrites = Addresses::only_overwrites(instruction)
            .and_then(|bytes| Some([bytes.start.try_into().ok()?, bytes.end.try_into().ok()?]));
        self.printed.insert(bytes, Printed { start, length, overwrites });
    }

    fn instruction(&mut self, instruction: &Instruction, offset: usize) {
        let bits = instruction.original.unwrap_or(0);
        let plain = instruction.plain_bits();
        let is_beyond_intel = plain.is_err() || !has_intel_syntax(instruction);
        if is_beyond_intel && instruction.size() == FULL_SIZE && !instruction.opcode.is_jump() {
            self.inline_instruction(bits);
            _ = write!(self.text, " {MEANING_COMMENT}{instruction}");
            return;
        }
        let mut labels = [None; 2];
        if instruction.opcode.is_jump() {
            for (label, target) in labels.iter_mut().zip(instruction.targets(offset)) {
                *label = Some(target.cast_unsigned()).filter(|_| self.has_label(target));
            }
        }
        print(instruction, labels, &mut self.line);
        if plain != Ok(bits) {
            self.line.byte(b' ');
            self.line.word(BITS_COMMENT);
            self.line.word(" 0x");
            if instruction.size() == FULL_SIZE {
                self.line.hex_digits((bits >> 64) as u64, 16);
            }
            self.line.hex_digits(bits as u64, 16);
            self.line.word(" */");
        }
        self.flush();
    }

    /// Says what a send does.
    fn message(&mut self, instruction: &Instruction) {
        if let Some(sent) = self.addresses.send(instruction) {
            _ = write!(self.text, " // {sent}");
        }
        self.addresses.step(instruction);
    }

    fn inline_instruction(&mut self, bits: u128) {
        self.line.tab(self.line.length() + INDENT);
        self.line.word(".inline_inst");
        for shift in [96, 64, 32, 0] {
            self.line.byte(b' ');
            self.line.hex(u64::from((bits >> shift) as u32), 8);
        }
        self.flush();
    }

    fn data(&mut self, decoded: &Decoded<'_>, fault: Fault) {
        if let Ok(bytes) = decoded.bytes.try_into() {
            self.inline_instruction(u128::from_le_bytes(bytes));
        } else {
            self.line.tab(self.line.length() + INDENT);
            self.line.word(BYTES_COMMENT);
            for &byte in decoded.bytes {
                self.line.byte(b' ');
                self.line.hex(byte.into(), 2);
            }
            self.flush();
        }
        if decoded.is_padding() {
            self.text.extend_from_slice(b" // padding");
        } else {
            _ = write!(self.text, " // {fault}");
        }
    }
}

/// Whether it has the form of the labels that jumps get, such as `L64`.
pub(in crate::native) fn is_target_label(name: &str) -> bool {
    name.strip_prefix('L').is_some_and(|rest| rest.parse::<u64>().is_ok())
}
