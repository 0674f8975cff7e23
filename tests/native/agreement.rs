//! What it means to agree with `iga64`.

use std::collections::BTreeSet;

use isakit::native::text::{assemble, disassemble};
use isakit::native::{
    Generation, Instruction, Opcode, Operand, Options, PredicateControl, RegisterFile, Type, decode,
};

use crate::iga::Iga;

/// How much of some code `iga64` could be asked about.
#[derive(Debug, PartialEq)]
pub struct Asked {
    pub about_its_text: bool,
    pub about_our_text: bool,
}

fn same_code(ours: &[u8], its: &[u8], generation: Generation) -> Result<(), String> {
    let Some((ours, its)) =
        decode(ours, generation).zip(decode(its, generation)).find(|(a, b)| a.bytes != b.bytes)
    else {
        return if ours.len() == its.len() { Ok(()) } else { Err("the lengths differ".to_owned()) };
    };
    let text = ours.instruction.map(|instruction| instruction.to_string());
    Err(format!(
        "at {:#x}, {text:?} is {:02x?}, but iga64 makes {:02x?}",
        ours.offset, ours.bytes, its.bytes
    ))
}

/// We assemble `text` as `iga64` does. The result says whether that takes the text at all.
pub fn assembles_alike(iga: &Iga, text: &str) -> Result<bool, String> {
    let Ok(its) = iga.assemble(text) else { return Ok(false) };
    let ours = assemble(text, iga.generation)
        .map_err(|error| format!("{error}: {:?}", text.lines().nth(error.line - 1)))?;
    same_code(&ours.code, &its, iga.generation).map(|()| true)
}

/// `code` comes back through our text, and each of the two assembles the other's text as the other does.
pub fn agrees_on_code(iga: &Iga, code: &[u8]) -> Result<Asked, String> {
    let ours = disassemble(code, iga.generation);
    let again = assemble(&ours, iga.generation).map_err(|error| error.to_string())?;
    same_code(&again.code, code, iga.generation)?;

    let its = iga.disassemble(code);
    let about_its_text = its.map_or(Ok(false), |text| assembles_alike(iga, &text))?;
    // These comments mean nothing to it.
    let plain = ours.replace("/*.bits", "/* bits").replace("//.byte", "// byte");
    let about_our_text = assembles_alike(iga, &plain)?;
    if about_its_text && !about_our_text {
        return Err(format!(
            "iga64 takes its own text, but not ours: {:?}",
            iga.assemble(&plain).err()
        ));
    }
    Ok(Asked { about_its_text, about_our_text })
}

/// Whether `iga64` is known to lose or misstate a part of this instruction, whose text it gives as `text`.
fn is_misread(instruction: &Instruction, text: &str) -> bool {
    let opcode = instruction.opcode;
    let is_early = instruction.generation < Generation::Gen11;
    let has_narrow_source =
        instruction.sources.iter().any(|it| it.data_type().is_some_and(|it| it.bits() < 4));
    let has_wide_descriptor = instruction
        .descriptors
        .and_then(|it| it.descriptor.immediate())
        .is_some_and(|it| it >> 29 != 0);
    let operands = instruction
        .destination
        .iter()
        .chain(instruction.sources.iter().filter_map(Operand::as_register));
    let mut registers = operands.filter_map(|operand| operand.register());
    let has_half = instruction.sources.iter().any(|it| it.data_type() == Some(Type::Hf));
    let is_chv_mixed_float =
        instruction.generation == Generation::Gen8 && instruction.sources.len() == 3 && has_half;
    // It drops swizzles, and has no name for some types and sizes.
    instruction.options.contains(Options::ALIGN16)
        || text.contains("INVALID")
        || text.contains('?')
        // It prints a type, and then assembles another.
        || opcode.is_jump() && text.contains(':') && (instruction.destination.is_some() || instruction.targets(0).next().is_none())
        // It drops the subregister.
        || is_early && !instruction.is_math_macro() && text.contains("mme")
        || opcode.is_send() && text.contains("r[a")
        // It assembles the number of a send's register, and not its kind.
        || opcode.is_send() && registers.any(|it| !matches!(it.file, RegisterFile::General | RegisterFile::Null))
        || opcode == Opcode::Wait && text.contains("r[a")
        || opcode == Opcode::Sync && text.contains("null") != instruction.to_string().contains("null")
        || opcode == Opcode::Sync && text.contains("null.")
        // It takes a scalar's macro register from the swizzle, and widens one channel to four.
        || opcode == Opcode::Madm && is_early && (instruction.execution_size == 1 || instruction.original.is_some_and(has_scalar_bits))
        // It counts subregisters in a byte.
        || has_narrow_source
        // It knows BDW, and not CHV with its longer descriptor and its halves.
        || has_wide_descriptor && instruction.generation == Generation::Gen8
        || opcode.is_send() && text.contains("null:0") && instruction.source1_length() != Some(0)
        || is_chv_mixed_float
        // It has no name for the predicates of Align16.
        || instruction.predicate.is_some_and(|it| it.control >= PredicateControl::X)
        // The newer one passes over this.
        || opcode == Opcode::Lzd && instruction.saturate && !text.contains("(sat)")
        // It shows half of the constant.
        || opcode == Opcode::Dim && instruction.sources[0].as_register().is_none()
        || opcode == Opcode::Math && instruction.generation == Generation::Xe3P && instruction.original.is_some_and(|bits| bits >> 47 & 1 == 1)
        || instruction.sources.iter().any(|it| matches!(it, Operand::Immediate(it) if it.data_type == Type::Bf))
}

/// Whether an Align16 instruction with three sources is compact, or marks one of them as a scalar.
fn has_scalar_bits(bits: u128) -> bool {
    [29, 64, 85, 106].iter().any(|bit| bits >> bit & 1 == 1)
}

/// Holds single instructions against `iga64`, in both directions. Returns the opcodes, and whether they
/// were compact, for which both directions could be compared.
pub fn agrees_on_instructions(
    iga: &Iga,
    samples: &[Vec<u8>],
) -> Result<BTreeSet<(Opcode, bool)>, Vec<String>> {
    let mut problems = Vec::new();
    let mut understood = Vec::new();
    let code = samples.concat();
    let texts = iga.disassemble_each(&code);
    for decoded in decode(&code, iga.generation) {
        let (Ok(mut instruction), Some(text)) = (decoded.instruction, texts.get(&decoded.offset))
        else {
            continue;
        };
        let text = text.split("//").next().unwrap();
        if is_misread(&instruction, text) {
            continue;
        }
        instruction.original = None;
        // It shows no execution size on these.
        if matches!(instruction.opcode, Opcode::Sync | Opcode::Wait) {
            instruction.execution_size = 1;
            instruction.channel_offset = 0;
        }
        let Ok(bytes) = instruction.encode() else { continue };
        match assemble(text, iga.generation) {
            Ok(assembly) if assembly.code == *bytes => {}
            Ok(_) => problems.push(format!("we read `{instruction}`, and iga64 `{text}`")),
            Err(error) => problems.push(format!("`{text}`: {error}")),
        }
        // It refuses a target outside the code.
        for source in instruction.sources.iter_mut().filter(|it| matches!(it, Operand::Target(_))) {
            *source = Operand::Target(0);
        }
        understood.push(instruction);
    }

    let mut compared = BTreeSet::new();
    let lines: Vec<_> = understood.iter().map(Instruction::to_string).collect();
    for (instruction, its) in understood.iter().zip(iga.assemble_each(&lines)) {
        let Some(its) = its else { continue };
        match same_code(&instruction.encode().unwrap(), &its, iga.generation) {
            Ok(()) => _ = compared.insert((instruction.opcode, its.len() == 8)),
            Err(problem) => problems.push(problem),
        }
    }
    if problems.is_empty() { Ok(compared) } else { Err(problems) }
}
