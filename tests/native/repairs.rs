//! The marks that an edit needs.

use isakit::native::Generation::{self, Xe2, XeHpg, XeLp};
use isakit::native::flow::Flow;
use isakit::native::hazards::{self, Repair};
use isakit::native::{Instruction, Swsb};

use crate::opencl::compiled_kernels;
use crate::support::flow;

const LOAD: &str = "send.ugm (16|M0) r10 r2 null:0 0x0 0x04100580";

/// The repairs of a patch, whose lines start with `+`, `-` or neither. Each is its instruction's
/// index, then the marks of any `sync`s before it, and then its own.
fn repairs(generation: Generation, patch: &str) -> isakit::Result<Vec<String>> {
    let mut old = Vec::new();
    let mut new = Vec::new();
    let mut origins = Vec::new();
    for line in patch.lines().map(str::trim) {
        if let Some(added) = line.strip_prefix('+') {
            new.push(added);
            origins.push(None);
        } else if let Some(deleted) = line.strip_prefix('-') {
            old.push(deleted);
        } else {
            new.push(line);
            origins.push(Some(old.len()));
            old.push(line);
        }
    }
    let [old, new] = [old, new].map(|lines| flow(generation, &lines.join("\n")));
    Ok(hazards::mend(&old, &new, &origins)?.iter().map(summary).collect())
}

fn summary(repair: &Repair) -> String {
    let all = repair.syncs.iter().map(|sync| sync.swsb).chain([repair.swsb]);
    format!("{} {}", repair.index, all.map(marks).collect::<String>())
}

fn marks(swsb: Swsb) -> String {
    let distance = swsb.distance.map(|it| hazards::Wait::Distance(it).to_string());
    let token = swsb.token.map(|it| format!("${}.{}", it.id, it.mode));
    format!("{{{}}}", distance.into_iter().chain(token).collect::<Vec<_>>().join(","))
}

#[test]
fn a_distance_follows_the_instruction_that_it_waits_for() {
    let patch = |change: &str, mark: &str| {
        format!("mov (8|M0) r2.0<1>:d 1:d\n{change}\nmov (8|M0) r4.0<1>:d r2.0<1;1,0>:d {{{mark}}}")
    };
    assert_eq!(repairs(Xe2, &patch("-mov (8|M0) r3.0<1>:d 1:d", "I@2")).unwrap(), ["1 {I@1}"]);
    assert_eq!(repairs(Xe2, &patch("+mov (8|M0) r3.0<1>:d 1:d", "I@1")).unwrap(), ["2 {I@2}"]);
    assert_eq!(repairs(XeLp, &patch("+mov (8|M0) r3.0<1>:f 1.0:f", "@1")).unwrap(), ["2 {@2}"]);
    for unseen in ["+mov (8|M0) r3.0<1>:f 1.0:f", "+nop", "+mov (8|M0) r2.0<1>:d 2:d"] {
        let found = repairs(Xe2, &patch(unseen, "I@1")).unwrap();
        assert!(found.is_empty(), "{unseen}: {found:?}");
    }
}

#[test]
fn a_new_reader_and_a_new_writer_get_their_marks() {
    let patch = format!(
        "{LOAD} {{$1}}\n+add (8|M0) r10.0<1>:f r10.0<1;1,0>:f 1.0:f
         mov (8|M0) r11.0<1>:d r10.0<1;1,0>:d {{$1.dst}}"
    );
    assert_eq!(repairs(XeHpg, &patch).unwrap(), ["1 {$1.dst}", "2 {F@1}{$1.dst}"]);
}

#[test]
fn the_wait_of_a_deleted_instruction_moves_on() {
    let patch = format!(
        "{LOAD} {{$1}}\n-mov (8|M0) r11.0<1>:d r10.0<1;1,0>:d {{$1.dst}}\nnop
         mov (8|M0) r12.0<1>:d r10.0<1;1,0>:d\nmov (8|M0) r13.0<1>:d r10.0<1;1,0>:d"
    );
    assert_eq!(repairs(Xe2, &patch).unwrap(), ["2 {$1.dst}"]);
}

#[test]
fn a_new_send_gets_a_free_token_and_waits_on_a_sync() {
    let patch = format!(
        "send.ugm (16|M0) r2 r6 null:0 0x0 0x04100580 {{$0}}\n+{LOAD}
         mov (8|M0) r12.0<1>:d r10.0<1;1,0>:d"
    );
    assert_eq!(repairs(Xe2, &patch).unwrap(), ["1 {$0.dst}{$1.set}", "2 {$1.dst}"]);
}

#[test]
fn a_hazard_that_was_there_stays() {
    let patch = "mov (8|M0) r2.0<1>:d 1:d\nmov (8|M0) r3.0<1>:d r2.0<1;1,0>:d\n+nop";
    assert!(repairs(Xe2, patch).unwrap().is_empty());
}

#[test]
fn an_unknown_address_may_be_any_register() {
    let patch = format!("{LOAD} {{$1}}\n+mov (8|M0) r3.0<1>:d r[a0.0]<1;1,0>:d");
    assert_eq!(repairs(Xe2, &patch).unwrap(), ["1 {$1.dst}"]);
    let patch = format!("+{LOAD} {{$1}}\nret (16|M0) r4.0");
    assert_eq!(repairs(Xe2, &patch).unwrap(), ["1 {$1.dst}"]);
}

#[test]
fn a_send_without_a_token_cannot_be_waited_for() {
    let patch = format!("{LOAD}\n+mov (8|M0) r3.0<1>:d r10.0<1;1,0>:d");
    let error = repairs(Xe2, &patch).unwrap_err();
    assert!(error.to_string().contains("instruction at 0x10"), "{error}");
}

/// Swaps, deletes and doubles instructions where no jump has to follow.
#[test]
#[ignore = "needs ocloc"]
fn edits_of_compiled_kernels_end_without_hazards() {
    let mut repaired = 0;
    for kernel in compiled_kernels() {
        let whole = Flow::decode(&kernel.code, kernel.generation, &[0]).unwrap();
        let unchanged: Vec<_> = (0..whole.instructions().len()).map(Some).collect();
        assert_eq!(hazards::mend(&whole, &whole, &unchanged).unwrap(), [], "{}", kernel.name);

        let straight = whole.instructions().iter().take_while(|it| !it.opcode.is_jump());
        let old = Flow::new(straight.take(300).copied().collect(), &[0]);
        let count = old.instructions().len();
        for at in (1..count).step_by(11) {
            let mut sources: Vec<usize> = (0..count).collect();
            match at % 3 {
                0 => sources.swap(at - 1, at),
                1 => _ = sources.remove(at),
                _ => sources.insert(at, at / 2),
            }
            let mut origins: Vec<_> = sources.iter().copied().map(Some).collect();
            if at % 3 == 2 {
                origins[at] = None;
            }
            let new = Flow::new(sources.iter().map(|&it| old.instructions()[it]).collect(), &[0]);
            let repairs = hazards::mend(&old, &new, &origins).unwrap();
            repaired += usize::from(!repairs.is_empty());
            let code = encoded(new.instructions(), &repairs);
            let mended = Flow::decode(&code, kernel.generation, &[0]).unwrap();
            assert_eq!(hazards::find(&mended).unwrap(), [], "{} at {at}", kernel.name);
        }
    }
    assert!(repaired > 200, "{repaired}");
}

fn encoded(instructions: &[Instruction], repairs: &[Repair]) -> Vec<u8> {
    let mut code = Vec::new();
    for (index, mut instruction) in instructions.iter().copied().enumerate() {
        if let Some(repair) = repairs.iter().find(|repair| repair.index == index) {
            instruction.swsb = repair.swsb;
            code.extend(repair.syncs.iter().flat_map(|sync| sync.encode().unwrap().to_vec()));
        }
        code.extend(instruction.encode().unwrap().to_vec());
    }
    code
}

#[test]
fn the_wait_for_an_earlier_fragment_stays_first() {
    let patch = "+mov (8|M0) r3.0<1>:d r9.0<1;1,0>:d\nmov (8|M0) r2.0<1>:d 1:d {A@1}";
    assert_eq!(repairs(Xe2, patch).unwrap(), ["0 {A@1}"]);
}

#[test]
fn that_wait_also_stays_first_behind_opening_syncs() {
    let first = "mov (8|M0) r2.0<1>:d 1:d {A@1}";
    let other = "mov (8|M0) r3.0<1>:d 1:d";
    for patch in [format!("+{other}\n{first}"), format!("-{first}\n{other}")] {
        assert_eq!(repairs(Xe2, &format!("sync.allwr null\n{patch}")).unwrap(), ["1 {A@1}"]);
    }
}
