//! Decoding, changing and encoding, without any tool.

use isakit::native::text::{assemble, disassemble};
use isakit::native::{
    Address, Generation, Immediate, Instruction, Opcode, Operand, Options, Region, Register,
    RegisterFile, Sfid, Type, decode,
};
use proptest::prelude::*;

use crate::common::rows;
use crate::samples::samples;

fn instruction(text: &str, generation: Generation) -> Instruction {
    Instruction::decode(&assemble(text, generation).unwrap().code, generation).unwrap()
}

/// The generation, text and bytes of some instructions, as `iga64` 2.40 assembles them.
pub fn known_instructions() -> Vec<(Generation, String, Vec<u8>)> {
    let mut known = Vec::new();
    for row in rows("native-instructions.tsv") {
        let generation = Generation::ALL.iter().find(|it| format!("{it:?}") == row["generation"]);
        let hex = &row["bytes"];
        let bytes =
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
        known.push((*generation.unwrap(), row["text"].clone(), bytes.collect()));
    }
    known
}

#[test]
fn known_instructions_have_their_text_and_bytes() {
    for (generation, text, bytes) in known_instructions() {
        assert_eq!(Instruction::decode(&bytes, generation).unwrap().to_string(), text);
        assert_eq!(assemble(&text, generation).unwrap().code, bytes, "{text}");
    }
}

#[test]
fn fields_count_in_bytes_from_the_start() {
    let add = instruction("add (8|M16) r3.2<2>:d r4.6<4;2,1>:w -2:w", Generation::Gen9);
    assert_eq!((add.opcode, add.execution_size, add.channel_offset), (Opcode::Add, 8, 16));
    let destination = add.destination.unwrap();
    let register = Register { file: RegisterFile::General, number: 3, offset: 8 };
    assert_eq!(
        (destination.address, destination.region),
        (Address::Direct(register), Region::strided(2))
    );
    let region = add.sources[0].as_register().unwrap().region;
    assert_eq!([0, 1, 2, 3].map(|channel| region.element(channel)), [0, 1, 4, 5]);
    assert_eq!(add.sources[1], Operand::Immediate(Immediate { bits: 0xfffe, data_type: Type::W }));

    // Gen9 stores 16 here, which counts from the jump's end.
    let code = assemble("(W) jmpi end\nnop\nend:", Generation::Gen9).unwrap().code;
    assert_eq!(code[12], 16);
    assert!(Instruction::decode(&code, Generation::Gen9).unwrap().targets(64).eq([96]));

    let send = instruction("sends (8|M0) r2 r4 r6 0x8C 0x06400000", Generation::Gen9);
    let lengths = [send.destination_length(), send.source0_length(), send.source1_length()];
    assert_eq!((send.sfid(), lengths), (Some(Sfid::Dc1), [Some(4), Some(3), Some(2)]));
}

#[test]
fn a_changed_instruction_takes_the_long_form_if_it_must() {
    let mut mov = instruction("mov (16|M0) r4.0<1>:f 0.5:f {Compacted}", Generation::Xe2);
    assert_eq!(mov.encode().unwrap().len(), 8);
    mov.sources[0] =
        Operand::Immediate(Immediate { bits: 0.1_f32.to_bits().into(), data_type: Type::F });
    let long = Instruction::decode(&mov.encode().unwrap(), Generation::Xe2).unwrap();
    assert_eq!(long.to_string(), "mov (16|M0) r4.0<1>:f 0.1:f");
}

#[test]
fn what_has_no_bits_is_refused() {
    let mut and = instruction("and (8|M0) r2.0<1>:d r3.0<1;1,0>:d 1:w", Generation::Xe2);
    and.saturate = true;
    assert!(and.encode().unwrap_err().to_string().contains("saturation"));
    and.saturate = false;
    and.options.set(Options::SWITCH, true);
    assert!(and.encode().is_err());
}

#[test]
fn decoding_covers_every_byte() {
    let mut code = assemble("nop", Generation::Gen11).unwrap().code;
    code.extend([0x7d, 0, 0, 0x20, 0x0c, 0, 0, 0x20]);
    code.extend([1, 2, 3]);
    let items: Vec<_> = decode(&code, Generation::Gen11).collect();
    assert_eq!(
        items.iter().map(|it| (it.offset, it.is_padding())).collect::<Vec<_>>(),
        [(0, false), (16, true), (24, false)]
    );
    assert!(items[2].instruction.unwrap_err().is_cut());
}

#[test]
fn instructions_of_every_opcode_come_back() {
    for &generation in Generation::ALL {
        let code = samples(generation, 3).concat();
        assert!(assemble(&disassemble(&code, generation), generation).unwrap().code == code);
        for decoded in decode(&code, generation) {
            let Ok(mut instruction) = decoded.instruction else { continue };
            assert_eq!(*instruction.encode().unwrap(), *decoded.bytes);
            instruction.original = None;
            if let Ok(plain) = instruction.encode() {
                assert_eq!(
                    assemble(&instruction.to_string(), generation).unwrap().code,
                    *plain,
                    "{instruction}"
                );
            }
        }
    }
}

proptest! {
    #[test]
    fn any_bytes_come_back(
        generation in prop::sample::select(Generation::ALL),
        // Bytes with few bits set decode far more often.
        code in prop::collection::vec(prop_oneof![any::<u8>(), 0..4_u8, Just(0)], 0..400),
    ) {
        prop_assert_eq!(assemble(&disassemble(&code, generation), generation).unwrap().code, code);
    }

    #[test]
    fn damaged_text_is_assembled_or_refused(
        known in prop::sample::select(known_instructions()),
        at in any::<prop::sample::Index>(),
        junk in "[ -~é\r\n\0]{0,3}",
        cut in 0..3_usize,
    ) {
        let (generation, mut text, _) = known;
        let at = at.index(text.len());
        text.replace_range(at..text.len().min(at + cut), &junk);
        if let Ok(assembly) = assemble(&text, generation) {
            prop_assert!(decode(&assembly.code, generation).all(|it| it.instruction.is_ok()), "{text}");
        }
    }
}
