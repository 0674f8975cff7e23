//! What follows an edit of the text.

use isakit::native::Generation::{self, Gen7_5, Gen9, Xe2, XeLp};
use isakit::native::patch::{Original, Patch};
use isakit::native::{Anchor, AnchorKind, Role, text};

use crate::support::assemble;

const MOV: &str = "mov (8) r2.0<1>:d 1:d";
const NEW: &str = "mov (8) r9.0<1>:d 9:d";

fn attempt(generation: Generation, old: &str, new: &str) -> Patch {
    attempt_with(&[], generation, old, new)
}

fn attempt_with(anchors: &[Anchor], generation: Generation, old: &str, new: &str) -> Patch {
    let code = assemble(generation, old);
    let original = Original::new(&code, Some(generation), Role::Fragment, anchors);
    original.edit(new, &text::assemble(new, generation).unwrap()).unwrap()
}

fn edit(generation: Generation, old: &str, new: &str) -> Patch {
    let patch = attempt(generation, old, new);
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

#[test]
fn an_unsigned_constant_that_is_added_to_ip_may_go_backwards() {
    let target = "mov (1) r2.0<1>:d 1:d";
    let jump = |distance| format!("add (1) ip<1>:ud ip<0;1,0>:ud {distance}:ud");
    let old = format!("{target}\n{}\nnop", jump("0xFFFFFFF0"));
    let between = edit(Gen9, &old, &format!("{target}\nnop\n{}\nnop", jump("0xFFFFFFF0")));
    assert_eq!(between.code[32..48], assemble(Gen9, &jump("0xFFFFFFE0")));
    let after = edit(Gen9, &old, &format!("{old}\nnop"));
    assert_eq!(after.code[16..32], assemble(Gen9, &jump("0xFFFFFFF0")));
}

#[test]
fn unchanged_instructions_are_where_they_were() {
    let patch = edit(Gen9, "nop\nnop", "nop\nnop");
    assert_eq!([0, 8, 16].map(|offset| patch.moved(offset)), [Some(0), None, Some(16)]);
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

#[test]
fn the_offset_of_a_label_counts_an_added_sync() {
    let loads = "
        send.dc0 (8) r30 r11 null 0x0 0x02100000 {$1}
        send.dc0 (8) r31 r11 null 0x0 0x02100000 {$2}";
    let label = |offset| format!("mov (1) r2.0<1>:ud {offset}:ud");
    let sum = "add (8) r4.0<1>:d r30.0<8;8,1>:d r31.0<8;8,1>:d";
    let patch = edit(XeLp, loads, &format!("{}{loads}\n{sum}\nend: nop", label("end")));
    assert_eq!(patch.code.len(), 96);
    assert_eq!(patch.code[..16], assemble(XeLp, &label("80")));
}

#[test]
fn a_break_keeps_its_while() {
    let code = |before: &str, after: &str| {
        format!(
            "top: {MOV}\n(f0.0) break (8) skip end\n{MOV}\nskip: {before}\nend: {after}\nwhile (8) top"
        )
    };
    for new in ["nop", NEW] {
        assert_eq!(edit(Gen9, &code("", ""), &code("", new)).code, assemble(Gen9, &code(new, "")));
    }
}

#[test]
fn what_is_put_behind_an_else_is_part_of_its_branch() {
    let code = |before: &str, after: &str| {
        format!(
            "(f0.0) if (8) other end\n{MOV}\nelse (8) end end\n{before}\nother: {after}\n{MOV}
             end: endif (8) next\nnext: {MOV}"
        )
    };
    let old = code("", "");
    for new in ["nop", NEW] {
        assert_eq!(edit(Gen9, &old, &code(new, "")).code, assemble(Gen9, &code("", new)));
    }
    assert_eq!(replace(Gen9, &old, &spliced(&old, &[3])).code, assemble(Gen9, &code("", "nop")));
    let inside = code(&format!("inner: {MOV}"), "").replace("if (8) other", "if (8) top");
    assert_objects(&attempt(Gen9, &old, &format!("top: nop\n{inside}")), "behind its `else`");
}

#[test]
fn channels_keep_waiting_at_a_join() {
    let code = |before: &str, after: &str| {
        format!("(f0.0) goto (8) end end\n{MOV}\n{before}\nend: {after}\njoin (8) end\n{MOV}")
    };
    let old = code("", "");
    assert_eq!(edit(Gen9, &old, &code("", "nop")).code, assemble(Gen9, &code("nop", "")));
    assert_objects(&attempt(Gen9, &old, &code("", NEW)), "must go to a `join` itself");
    assert_eq!(replace(Gen9, &old, &spliced(&old, &[2])).code, assemble(Gen9, &code("nop", "")));

    let old = format!("top: {MOV}\n(f0.0) goto.b (8) end top\nend: join (8) next\nnext: {MOV}");
    assert_objects(&attempt(Gen9, &old, &old.replace("end:", "nop\nend:")), "must come next");
}

#[test]
fn a_stale_distance_follows_though_it_meets_a_like_instruction() {
    let code = |added: &str| {
        format!("(f0.0) jmpi last\n{added}{MOV}\nnop\nmov (8) r3.0<1>:d 2:d\nlast: {MOV}")
    };
    let new = spliced(&code(""), &[1, 1, 1]);
    assert_eq!(replace(Gen9, &code(""), &new).code, assemble(Gen9, &code("nop\nnop\nnop\n")));
}

#[test]
fn a_subroutine_returns_to_what_is_put_behind_its_call() {
    let code = |distance: u32, before: &str, after: &str| {
        format!(
            "add (1) r8.0<1>:d ip<0;1,0>:ud {distance}:d\n{before}\njmpi callee\n{after}\n{MOV}
             callee: mov (1) ip<1>:ud r8.0<0;1,0>:d"
        )
    };
    let old = code(32, "", "");
    for distance in [32, 48] {
        let new = code(distance, "", NEW);
        assert_eq!(edit(Gen9, &old, &new).code, assemble(Gen9, &new));
    }
    // An assembler adjusts the jump, and not the constant.
    let new = assemble(Gen9, &code(32, "nop", "nop"));
    assert_eq!(replace(Gen9, &old, &new).code, assemble(Gen9, &code(48, "nop", "nop")));
}

/// As for TGLLP, where each of two fused threads has a call of its own.
#[test]
fn a_call_by_address_must_still_add_up() {
    let code = |first: i32, second: i32, between: &str, after: &str| {
        format!(
            "add (1) r2.1<1>:d -ip<0;1,0>:d r4.1<0;1,0>:d
             add (1) r2.0<1>:d -ip<0;1,0>:d r4.0<0;1,0>:d
             add (1) r3.1<1>:d r2.1<0;1,0>:d {second}:d
             add (1) r3.0<1>:d r2.0<0;1,0>:d {first}:d
             (f0.0) jmpi other
             call (8) r9.0 r3.0
             other: {between}
             call (8) r9.0 r3.1
             {after}
             {MOV}"
        )
    };
    let old = code(-64, -96, "", "");
    let stale = code(-64, -96, "nop", "");
    assert_objects(&attempt(Gen9, &old, &stale), "at 0x0 reads `ip`");
    let rewritten = assemble(Gen9, &stale.replace("r9.0", "r10.0").replace(MOV, NEW));
    assert_objects(&replace(Gen9, &old, &rewritten), "at 0x0 reads `ip`");
    edit(Gen9, &old, &code(-64, -112, "nop", ""));
    edit(Gen9, &old, &code(-64, -96, "", "nop"));
}

#[test]
fn code_keeps_its_size_behind_any_other_read_of_ip() {
    let old = format!("{MOV}\nmov (1) r3.0<1>:ud ip<0;1,0>:ud\nmov (8) r4.0<1>:d 2:d");
    edit(Gen9, &old, &format!("nop\n{old}"));
    assert_objects(&attempt(Gen9, &old, &old.replace("mov (8) r4", "nop\nmov (8) r4")), "`ip`");
}

#[test]
fn half_an_instruction_of_padding_comes_and_goes_before_an_entry() {
    let entry = [Anchor::new(64, AnchorKind::Entry)];
    let short = |number| format!("mov (16) r{number}.0<1>:f 0.5:f {{Compacted}}\n");
    let rest = |filler| format!("nop\nnop\nnop\n{filler}\nentry: {MOV}");
    let one = short(4) + &rest("sync.nop null {Compacted}");
    let two = short(6) + &short(4) + &rest("");
    for (old, new, expected) in
        [(&one, short(6) + &one, &two), (&two, two.replace(&short(6), ""), &one)]
    {
        let patch = attempt_with(&entry, Xe2, old, &new);
        assert_eq!(patch.code, assemble(Xe2, expected), "{new}");
        assert!(patch.objections.is_empty() && patch.moved_anchors.is_empty(), "{patch:?}");
    }
}

#[test]
fn an_entry_that_no_filler_can_align_is_an_objection() {
    let entry = [Anchor::new(64, AnchorKind::Entry)];
    let old = format!("{NEW}\nnop\nnop\nnop\nentry: {MOV}");
    let new = format!("mov (8) r4.0<1>:ud 5:ud {{Compacted}}\n{old}");
    assert_objects(&attempt_with(&entry, Gen9, &old, &new), "only at multiples of 64");
}

#[test]
fn a_symbol_follows_its_label() {
    let symbol = [Anchor::new(16, AnchorKind::Symbol("Loop".into()))];
    let old = format!("nop\n{MOV}\n{NEW}");
    let patch = attempt_with(&symbol, Gen9, &old, &format!("nop\n{MOV}\nsymbol_Loop: {NEW}"));
    assert_eq!(patch.moved_anchors[&symbol[0]], 32);
}

#[test]
fn a_call_needs_a_relocation_only_in_a_fragment_with_records() {
    let new = format!("{MOV}\ncall (1) r21.0 4096");
    edit(Gen9, MOV, &new);
    let export = [Anchor::new(0, AnchorKind::Export(1))];
    assert_objects(&attempt_with(&export, Gen9, MOV, &new), "has no relocation");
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
fn marks_are_mended_in_text_and_not_in_bytes_that_a_compiler_may_have_made() {
    let code = |source: &str| {
        format!(
            "send.dc0 (8) r30 r11 null 0x0 0x02100000 {{$2}}\n{MOV}\n{NEW}
             mov (8) r4.0<1>:d {source}"
        )
    };
    let old = code("r20.0<8;8,1>:d");
    let new = code("r30.0<8;8,1>:d");
    let patch = edit(XeLp, &old, &new);
    assert_eq!(patch.code, assemble(XeLp, &code("r30.0<8;8,1>:d {$2.dst}")));
    assert_eq!(patch.notes, ["set the dependency marks of 1 instruction"]);
    let bytes = assemble(XeLp, &new);
    assert_eq!(replace(XeLp, &old, &bytes).code, bytes);
}

#[test]
fn an_old_distance_stays_if_it_reaches_an_instruction_that_was_added_at_its_target() {
    let old = format!("(f0.0) jmpi last\nmov (8) r3.0<1>:d 2:d\nlast: {MOV}");
    let new = spliced(&old, &[2]);
    assert_eq!(replace(Gen9, &old, &new).code, new);
}
