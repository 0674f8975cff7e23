//! Any bytes come back through their text, and can be checked, followed and compared.
//! The script picks one of these jobs, and a byte before the code picks the GPU.

#![no_main]

use isakit::native::diff::{self, Detail, Version};
use isakit::native::flow::Flow;
use isakit::native::text::Disassembler;
use isakit::native::{Checker, Generation, Role, hazards};
use isakit_fuzz::native::{code_of, comes_back_through_text, gpu_of, split};
use isakit_fuzz::{Script, assert_plain, survives};

isakit_fuzz::mutator!(instructions);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut script, rest) = Script::split(input);
    let Some((generation, code)) = split(rest) else { return };
    match script.index(8) {
        0 => assert_plain(comes_back_through_text(code, generation)),
        1 => comes_back_with_remarks(code, generation, &mut script),
        2 => check(code, generation, Role::Kernel),
        3 => check(code, generation, Role::Fragment),
        4 => follow(code, generation),
        5 => compare(code, &script.damaged(code), generation, &mut script),
        6 => {
            let (old, new) = code.split_at(code.len() / 32 * 16);
            compare(old, new, generation, &mut script);
        }
        _ => assert_plain(diff::outline(Version::new(code), generation).unwrap().join("\n")),
    }
});

fn comes_back_with_remarks(code: &[u8], generation: Generation, script: &mut Script) {
    let mut disassembler = Disassembler::new(generation);
    disassembler.show_offsets(script.flag());
    for _ in 0..3 {
        let offset = 4 * script.index(code.len() / 4 + 2);
        let text = script.text(&["entry", "L16", "r2", "*/ nop", ".byte 1", "/*.bits 1 */"]);
        match script.index(3) {
            0 => survives(disassembler.label(offset, &text).map_err(assert_plain)),
            1 => survives(disassembler.note(offset, &text)),
            _ => survives(disassembler.comment(offset, &text)),
        }
    }
    let text = disassembler.disassemble(code);
    assert_plain(&text);
    assert!(code_of(&text, generation) == code, "{text}");
}

fn check(code: &[u8], generation: Generation, role: Role) {
    for finding in Checker::new(gpu_of(generation), role).check(code) {
        assert_plain(finding.message);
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

fn compare(old: &[u8], new: &[u8], generation: Generation, script: &mut Script) {
    let detail = script.pick(&[Detail::Real, Detail::Exact]);
    let difference = diff::compare(Version::new(old), Version::new(new), generation, detail);
    assert_plain(difference.unwrap().listing.join("\n"));
}
