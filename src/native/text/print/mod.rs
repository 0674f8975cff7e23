//! Printing one instruction.

mod operands;
mod send;

use std::fmt::{self, Display};

use super::line::Line;
use crate::native::{Flag, Function, Instruction, Options, PredicateControl, TokenMode, Type};

/// Where the opcode, the condition modifier and the destination start in a listing.
const OPCODE_COLUMN: usize = 9;
const CONDITION_COLUMN: usize = 26;
const DESTINATION_COLUMN: usize = 35;

/// It is one line of assembly, with single spaces, and with its targets as numbers.
impl Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.with_labels([None; 2]))
    }
}

impl Instruction {
    /// As it displays, but with `L` and a number for each target that has one in `labels`.
    pub(in crate::native) fn with_labels(&self, labels: [Option<u64>; 2]) -> String {
        let mut line = Line::new();
        print(self, labels, &mut line);
        let mut text = line.as_bytes().trim_ascii().to_vec();
        text.dedup_by(|byte, before| *byte == b' ' && *before == b' ');
        String::from_utf8(text).unwrap_or_default()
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
