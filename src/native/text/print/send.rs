//! Printing the operands and descriptors of a send.

use super::Printer;
use crate::native::text::END_OF_THREAD_BIT;
use crate::native::{Address, Descriptor, Descriptors, Generation, Operand, RegisterOperand, Type};

const PAYLOAD_WIDTH: usize = 9;

impl Printer<'_> {
    pub(super) fn send(&mut self, descriptors: &Descriptors) {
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
}
