//! Decoding, changing and encoding, without any tool.

use isakit::native::Generation::{self, *};
use isakit::native::text::{assemble, disassemble};
use isakit::native::{
    Address, Immediate, Instruction, Opcode, Operand, Options, Region, Register, RegisterFile,
    Sfid, Type, decode,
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
    let add = instruction("add (8|M16) r3.2<2>:d r4.6<4;2,1>:w -2:w", Gen9);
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
    let code = assemble("(W) jmpi end\nnop\nend:", Gen9).unwrap().code;
    assert_eq!(code[12], 16);
    assert!(Instruction::decode(&code, Gen9).unwrap().targets(64).eq([96]));

    let send = instruction("sends (8|M0) r2 r4 r6 0x8C 0x06400000", Gen9);
    let lengths = [send.destination_length(), send.source0_length(), send.source1_length()];
    assert_eq!((send.sfid(), lengths), (Some(Sfid::Dc1), [Some(4), Some(3), Some(2)]));
}

#[test]
fn a_changed_instruction_takes_the_long_form_if_it_must() {
    let mut mov = instruction("mov (16|M0) r4.0<1>:f 0.5:f {Compacted}", Xe2);
    assert_eq!(mov.encode().unwrap().len(), 8);
    mov.sources[0] =
        Operand::Immediate(Immediate { bits: 0.1_f32.to_bits().into(), data_type: Type::F });
    let long = Instruction::decode(&mov.encode().unwrap(), Xe2).unwrap();
    assert_eq!(long.to_string(), "mov (16|M0) r4.0<1>:f 0.1:f");
}

#[test]
fn what_has_no_bits_is_refused() {
    let mut and = instruction("and (8|M0) r2.0<1>:d r3.0<1;1,0>:d 1:w", Xe2);
    and.saturate = true;
    assert!(and.encode().unwrap_err().to_string().contains("saturation"));
    and.saturate = false;
    and.options.set(Options::SWITCH, true);
    assert!(and.encode().is_err());
    and.options.set(Options::SWITCH, false);
    and.sources[1] = Operand::Immediate(Immediate { bits: u64::MAX, data_type: Type::W });
    assert!(and.encode().is_err());
}

fn with_bit_flipped(line: &str, bit: usize, generation: Generation) -> Result<String, String> {
    let mut code = assemble(line, generation).unwrap().code;
    code[bit / 8] ^= 1 << (bit % 8);
    let instruction = Instruction::decode(&code, generation);
    instruction.map(|it| it.to_string()).map_err(|fault| fault.to_string())
}

/// `iga64` finds fault with these too, or has no name for what they say.
#[test]
fn a_reserved_bit_does_not_decode() {
    const COMPACTED: usize = 29;
    const NO_FORM: &str = "no such compact form";
    let dpas = "dpas.8x8 (16|M0) r20:f r20:f r30:bf r40.0:bf";
    for (generation, line, bit, message) in [
        (Gen9, "(W) jmpi 0", 8, "access mode"),
        (Gen9, "mad (8|M0) r2.0<1>:f r3.0<2;1>:f r4.0<2;1>:f r5.0<1>:f", 8, "access mode"),
        (XeHpg, "send.ugm (16|M0) r8 r4 null:0 0x0 0x04100580", 104, "src1: the register number"),
        (XeHpc, dpas, 35, "repeat count"),
        (XeHpc, dpas, 46, "immediate"),
        (Xe3P, "mov (16|M0) r2.0<1>:ud r3.0<1;1,0>:ud", 47, "dst: the data type"),
        (Gen7_5, "dim (1|M0) r2.0<1>:df 1.0:df", COMPACTED, NO_FORM),
        (Gen9, "send (8|M0) r3 r2 0xA a0.0", COMPACTED, NO_FORM),
        (XeLp, "(W) jmpi r2.0", COMPACTED, NO_FORM),
        (XeHpg, "madm (8|M0) r2.mme0:f r3.nomme:f r4.mme1:f r5.mme2:f", COMPACTED, NO_FORM),
    ] {
        let fault = with_bit_flipped(line, bit, generation).expect_err(line);
        assert!(fault.contains(message), "{line}: {fault}");
    }
    // Xe3P has no use for that bit.
    assert_eq!(with_bit_flipped(dpas, 46, Xe3P).unwrap(), dpas);
}

#[test]
fn a_compact_instruction_names_no_high_register() {
    // Its bits expand to a `mov` to r336, which `iga64` reads as one to r256.
    let compact = [0x61, 0xf0, 0x85, 0x3a, 0x50, 0x46, 0x49, 0x04];
    assert!(Instruction::decode(&compact, Xe3P).is_err());
}

#[test]
fn a_branch_of_haswell_has_a_long_target() {
    // As `iga64` assembles it: two steps of 8 bytes back, in 32 bits where `if` has 16.
    let code = assemble("top: nop\nbrd (8|M0) top", Gen7_5).unwrap().code;
    assert_eq!(code[28..], [0xfe, 0xff, 0xff, 0xff]);
}

#[test]
fn the_access_mode_of_a_send_decides_what_its_predicate_means() {
    let send = |predicate| format!("(f0.0.{predicate}) send (8|M0) r3 r2 0xA 0x02180200");
    assert_eq!(with_bit_flipped(&send("anyv"), 8, Gen9), Ok(send("x")));
}

#[test]
fn debug_shows_options_and_sources() {
    let shown = format!("{:?}", instruction("mov (8|M0) r2.0<1>:d 12345:d {NoDDChk}", Gen9));
    assert!(shown.contains("NoDDChk") && shown.contains("bits: 12345"), "{shown}");
}

#[test]
fn decoding_covers_every_byte() {
    let mut code = assemble("nop", Gen11).unwrap().code;
    code.extend([0x7d, 0, 0, 0x20, 0x0c, 0, 0, 0x20]);
    code.extend([1, 2, 3]);
    let items: Vec<_> = decode(&code, Gen11).collect();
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
