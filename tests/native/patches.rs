//! What follows an edit of the text or the bytes.

mod anchors;
mod jumps;
mod links;
mod marks;
mod padding;
mod ties;

use std::ops::Range;

use isakit::native::Generation::{self, Gen7_5, Gen9};
use isakit::native::patch::{Original, Patch};
use isakit::native::{Anchor, Role, text};

use crate::support::assemble;

const MOV: &str = "mov (8) r2.0<1>:d 1:d";
const NEW: &str = "mov (8) r9.0<1>:d 9:d";

fn attempt(generation: Generation, old: &str, new: &str) -> Patch {
    attempt_with(&[], generation, old, new)
}

fn attempt_with(anchors: &[Anchor], generation: Generation, old: &str, new: &str) -> Patch {
    let code = assemble(generation, old);
    apply(Original::new(&code, Some(generation), Role::Fragment, anchors), generation, new)
}

fn apply(original: Original<'_>, generation: Generation, new: &str) -> Patch {
    original.edit(new, &text::assemble(new, generation).unwrap()).unwrap()
}

fn edit(generation: Generation, old: &str, new: &str) -> Patch {
    edit_with(&[], generation, old, new)
}

fn edit_with(anchors: &[Anchor], generation: Generation, old: &str, new: &str) -> Patch {
    let patch = attempt_with(anchors, generation, old, new);
    assert_eq!(patch.objections, [""; 0]);
    patch
}

fn replace(generation: Generation, old: &str, new: &[u8]) -> Patch {
    let code = assemble(generation, old);
    Original::new(&code, Some(generation), Role::Fragment, &[]).replace(new).unwrap()
}

fn assert_objects(patch: &Patch, cause: &str) {
    assert!(
        matches!(&patch.objections[..], [only] if only.contains(cause)),
        "{:?}",
        patch.objections
    );
}

/// The code with a `nop` before each of these instructions, and no distance adjusted.
fn spliced(text: &str, before: &[usize]) -> Vec<u8> {
    let mut code = assemble(Gen9, text);
    for &index in before.iter().rev() {
        code.splice(16 * index..16 * index, assemble(Gen9, "nop"));
    }
    code
}

/// A line for each of these registers, so that no two are alike.
fn movs(registers: Range<usize>) -> String {
    registers.map(|number| format!("mov (8) r{number}.0<1>:d 3:d\n")).collect()
}

#[test]
fn unchanged_instructions_are_where_they_were() {
    let patch = edit(Gen9, "nop\nnop", "nop\nnop");
    assert_eq!([0, 8, 16].map(|offset| patch.moved(offset)), [Some(0), None, Some(16)]);
}

#[test]
fn an_instruction_that_is_doubled_has_not_moved() {
    assert_eq!(edit(Gen9, MOV, &format!("{MOV}\n{MOV}")).moved(0), Some(0));
}

#[test]
fn an_unchanged_line_keeps_bits_that_its_text_leaves_out() {
    let line = "mov (8) r2.0<1>:d r3.0<8;8,1>:d";
    let mut odd = assemble(Gen9, line);
    odd[15] = 0xff;
    let new = format!("nop\n{line}");
    let original = Original::new(&odd, Some(Gen9), Role::Fragment, &[]);
    let patch = original.edit(&new, &text::assemble(&new, Gen9).unwrap()).unwrap();
    assert_eq!(patch.code[16..], odd);
}

#[test]
fn bits_that_the_text_spells_out_replace_the_old_ones() {
    let line = "mov (8) r2.0<1>:d r3.0<8;8,1>:d";
    let mut odd = assemble(Gen9, line);
    odd[15] = 0xff;
    assert_eq!(edit(Gen9, line, &text::disassemble(&odd, Gen9)).code, odd);
}

#[test]
fn a_sign_must_say_what_the_opcode_does_with_it() {
    let line = |opcode, sign| format!("{opcode} (8) r2.0<1>:d {sign}r3.0<8;8,1>:d {sign}1:w");
    for (opcode, sign) in [("add", '~'), ("shl", '~'), ("and", '-'), ("xor", '-')] {
        let error = text::assemble(&line(opcode, sign), Gen9).unwrap_err();
        assert_eq!(error.column, 19, "{error}");
    }
    let both_bits = "and (8) r2.0<1>:d -(abs)r3.0<8;8,1>:d 1:w";
    assert_eq!(assemble(Gen9, both_bits), assemble(Gen9, &both_bits.replace('-', "~")));
    // Haswell's `and` does negate, though Intel's disassembler prints `~`.
    assert_eq!(
        assemble(Gen7_5, &line("and", '-'))[..12],
        assemble(Gen7_5, &line("and", '~'))[..12]
    );
}
