//! What follows an edit of the text.

use isakit::native::Generation::{self, Gen7_5, Gen9, XeLp};
use isakit::native::Role;
use isakit::native::patch::{Original, Patch};
use isakit::native::text;

use crate::support::assemble;

fn edit(generation: Generation, old: &str, new: &str) -> Patch {
    let code = assemble(generation, old);
    let original = Original::new(&code, Some(generation), Role::Fragment, &[]);
    let patch = original.edit(new, &text::assemble(new, generation).unwrap()).unwrap();
    assert_eq!(patch.objections, [""; 0]);
    patch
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
