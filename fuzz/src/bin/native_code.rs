//! Any bytes come back through their text and through their instructions, and can be checked.
//! The first byte picks the GPU.

#![no_main]

use isakit::gpu::{Platform, Specs};
use isakit::native::diff::{self, Detail, Version};
use isakit::native::flow::Flow;
use isakit::native::text::{assemble, disassemble};
use isakit::native::{Checker, Generation, Instruction, Operand, Options, Role, decode, hazards};
use isakit_fuzz::{assert_plain, survives};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    let Some((&choice, code)) = input.split_first() else { return };
    let generation = Generation::ALL[usize::from(choice) % Generation::ALL.len()];
    comes_back_through_text(code, generation);
    for decoded in decode(code, generation) {
        if let Ok(instruction) = decoded.instruction {
            assert_eq!(*instruction.encode().unwrap(), *decoded.bytes);
            comes_back_through_fields(instruction);
        }
    }
    check(code, generation);
    follow(code, generation);
    compare_halves(code, generation);
});

fn comes_back_through_text(code: &[u8], generation: Generation) {
    let text = disassemble(code, generation);
    assert_plain(&text);
    let again = assemble(&text, generation).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(again.code == code, "{text}");
}

/// Without the bits that it came from, it is refused or says the same, perhaps in 16 bytes.
fn comes_back_through_fields(mut instruction: Instruction) {
    instruction.original = None;
    let Ok(bytes) = instruction.encode() else { return };
    let again = Instruction::decode(&bytes, instruction.generation).unwrap();
    instruction.options.set(Options::COMPACTED, again.options.contains(Options::COMPACTED));
    for (source, new) in instruction.sources.iter_mut().zip(&*again.sources) {
        // The same elements have several spellings.
        if let (Operand::Register(source), Operand::Register(new)) = (source, new)
            && (0..usize::from(again.execution_size))
                .all(|channel| source.region.element(channel) == new.region.element(channel))
        {
            source.region = new.region;
        }
    }
    assert!(again.says_the_same(&instruction), "{instruction}\n{again}");
}

fn check(code: &[u8], generation: Generation) {
    let mut gpus = Platform::known().filter_map(Platform::specs);
    let gpu: &Specs = gpus.find(|gpu| gpu.generation == generation).unwrap();
    for role in [Role::Kernel, Role::Fragment] {
        for finding in Checker::new(gpu, role).check(code) {
            assert_plain(finding.message);
        }
    }
}

/// `check` gives up on bytes that are mostly no code, and these do not.
fn follow(code: &[u8], generation: Generation) {
    let mut flow = Flow::decode(code, generation, &[0]).unwrap();
    assert_plain(flow.graph("code"));
    flow.reach_everything();
    survives(hazards::find(&flow).unwrap());
    let all_new = vec![None; flow.instructions().len()];
    survives(hazards::mend(&flow, &flow, &all_new).ok());
}

fn compare_halves(code: &[u8], generation: Generation) {
    let (old, new) = code.split_at(code.len() / 32 * 16);
    for detail in [Detail::Real, Detail::Exact] {
        let difference = diff::compare(Version::new(old), Version::new(new), generation, detail);
        assert_plain(difference.unwrap().listing.join("\n"));
    }
    assert_plain(diff::outline(Version::new(code), generation).unwrap().join("\n"));
}
