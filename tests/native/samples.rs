//! Instructions of every opcode, found by a random walk over their bits.

use fastrand::Rng;
use isakit::native::{Generation, Instruction, Opcode, Options};

const COMPACTED: u128 = 1 << 29;
const OPCODE: u128 = 0x7f;

/// The 8 or 16 bytes of `bits`.
pub fn bytes(bits: u128) -> Vec<u8> {
    bits.to_le_bytes()[..if bits & COMPACTED == 0 { 16 } else { 8 }].to_vec()
}

/// What an assembler would make of the instruction in `bits`, if Intel's syntax can say it.
fn plain(bits: u128, generation: Generation) -> Option<Vec<u8>> {
    let mut instruction = Instruction::decode(&bytes(bits), generation).ok()?;
    if instruction.options.contains(Options::ALIGN16) {
        return None;
    }
    instruction.original = None;
    Some(instruction.encode().ok()?.to_vec())
}

/// For each opcode, `count` steps of a walk among its full forms. Each step gives the bits as they
/// are, the same without what no field explains, a neighbour that may not decode, and a compact form.
pub fn samples(generation: Generation, count: usize) -> Vec<Vec<u8>> {
    const FLIPS_PER_STEP: usize = 40;
    let mut random = Rng::with_seed(generation as u64);
    let mut samples = Vec::new();
    let opcodes = Opcode::ALL.iter().filter(|&&opcode| opcode != Opcode::Illegal);
    for number in opcodes.filter_map(|opcode| opcode.number(generation)) {
        let with_opcode = |bits: u128| bits & !OPCODE & !COMPACTED | u128::from(number);
        let is_sound = |bits: &u128| plain(*bits, generation).is_some();
        let mut bits = start(generation, number, &mut random);
        for _ in 0..count {
            for _ in 0..FLIPS_PER_STEP {
                bits = Some(with_opcode(bits ^ 1 << random.u32(7..128)))
                    .filter(is_sound)
                    .unwrap_or(bits);
            }
            samples.push(bytes(bits));
            samples.extend(plain(bits, generation));
            samples.push(bytes(with_opcode(bits ^ 1 << random.u32(7..128))));
            let compact = || with_opcode(random.u64(..).into()) | COMPACTED;
            samples.extend(std::iter::repeat_with(compact).take(20).find(is_sound).map(bytes));
        }
    }
    samples
}

/// Some full instruction with the opcode `number`.
fn start(generation: Generation, number: u8, random: &mut Rng) -> u128 {
    // Three scalars in Align16 for all of eight channels, which chance would hardly find.
    const PLAIN_ALIGN16: u128 = 1 << 106 | 1 << 85 | 1 << 64 | 0xf << 49 | 3 << 21 | 1 << 8;
    for attempt in 0..1_000_000 {
        let sparse = random.u128(..) & random.u128(..) & random.u128(..);
        let usual = if attempt % 2 == 0 { 0 } else { PLAIN_ALIGN16 };
        let bits = (sparse | usual) & !OPCODE & !COMPACTED | u128::from(number);
        if plain(bits, generation).is_some() {
            return bits;
        }
    }
    panic!("opcode {number:#x} never decodes on {generation:?}");
}
