//! What instructions read and write.

use std::collections::BTreeSet;

use isakit::native::Generation::{self, Gen9, Xe2, XeHpg};
use isakit::native::flow::Flow;
use isakit::native::footprint::{Footprints, Purpose, Span};
use isakit::native::{Opcode, RegisterFile};

use crate::iga::Iga;
use crate::opencl::compiled_kernels;
use crate::support::flow;

/// The reads and the writes of the last instruction, each span with its mask.
fn touched(generation: Generation, text: &str) -> [String; 2] {
    let flow = flow(generation, text);
    let footprints = Footprints::of(&flow);
    let footprint = footprints.get(flow.instructions().len() - 1);
    [footprint.reads, footprint.writes].map(|spans| {
        let names = spans.iter().map(|span| {
            format!("{span}:{:x}{}", span.mask, if span.is_certain { "" } else { "?" })
        });
        names.collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn flags_and_accumulators_count_without_an_operand() {
    let compare = "(f1.0) cmp (8|M8) (lt)f1.0 null<1>:d r2.0<0;1,0>:d 0:d";
    assert_eq!(touched(Gen9, compare), ["r2:f f1:ff00", "f1:ff00"]);
    let choose = "sel (1|M0) (lt)f0.0 r3.1<1>:d r2.0<0;1,0>:d 0:d";
    assert_eq!(touched(Gen9, choose), ["r2:f", "r3:f0"]);
    let high = "mach (2|M0) r3.0<1>:d r2.0<0;1,0>:d r2.1<0;1,0>:d {AccWrEn}";
    assert_eq!(touched(Gen9, high), ["r2:f r2:f0 acc0:ff", "r3:ff acc0:ff"]);
    assert_eq!(touched(Gen9, "top:\n(W&f0.1.any16h) jmpi top"), ["f0:ffff0000", ""]);
    let vertical = "(f0.1.allv) mov (8|M0) null<1>:d 0:d";
    assert_eq!(touched(Gen9, vertical), ["f0:ff0000 f1:ff0000", ""]);
}

/// Intel's compiler names these accumulators in the instruction before a `mac`, or behind an `addc`.
#[test]
fn the_channels_choose_the_implied_accumulator() {
    use Generation::{Gen11, Xe2, Xe3P};
    for (generation, line, accumulators) in [
        (Gen11, "mac (16|M0) r4.0<1>:hf r2.0<16;16,1>:hf r3.0<16;16,1>:hf", "acc0"),
        (Gen11, "mac (16|M16) r4.0<1>:hf r2.0<16;16,1>:hf r3.0<16;16,1>:hf", "acc1"),
        (Gen11, "mac (16|M16) r6.0<1>:f r2.0<8;8,1>:f r4.0<8;8,1>:f", "acc0 acc1"),
        (Xe2, "addc (16|M16) r4.0<1>:ud r2.0<1;1,0>:ud r3.0<1;1,0>:ud", "acc0"),
        (Xe3P, "addc (16|M16) r4.0<1>:ud r2.0<1;1,0>:ud r3.0<1;1,0>:ud", "acc1"),
    ] {
        let spans = touched(generation, line).join(" ");
        let names = spans.split([' ', ':']).filter(|name| name.starts_with("acc"));
        assert_eq!(Vec::from_iter(names).join(" "), accumulators, "{line}");
    }
}

#[test]
fn an_indirect_operand_is_certain_after_a_constant() {
    let read = "mov (2|M0) r3.0<1>:d r[a0.1,4]<1;1,0>:d";
    let set = "mov (1|M0) a0.1<1>:uw 0x140:uw";
    assert_eq!(touched(Gen9, &format!("{set}\n{read}"))[0], "r10:ff0 a0:c");
    let joined = format!("(W&f0.0) jmpi here\n{set}\nhere:\n{read}");
    assert_eq!(touched(Gen9, &joined)[0], "r0 to r127:ffffffff? a0:c");
}

#[test]
fn a_send_has_its_payloads() {
    let store = "send.ugm (16|M0) null r10 r38:1 0x0 0x04000584";
    let whole = format!("{:x}", u64::MAX);
    assert_eq!(touched(Xe2, store), [format!("r10 to r11:{whole} r38:{whole}"), String::new()]);
    let unknown = touched(XeHpg, "send.dc1 (8|M0) r4 r3 null:0 0x0 a0.0");
    assert_eq!(unknown[1], "r4:ffffffff r4 to r35:ffffffff?");
}

/// The bytes of general registers in some spans.
fn bytes<'a>(spans: impl Iterator<Item = &'a Span>) -> BTreeSet<(u16, u32)> {
    let mut bytes = BTreeSet::new();
    for span in spans.filter(|span| span.file == RegisterFile::General) {
        for register in span.registers() {
            bytes.extend((0..64).filter(|it| span.mask >> it & 1 == 1).map(|it| (register, it)));
        }
    }
    bytes
}

/// The same for a set of `iga64 -Xprint-deps`, such as the `d` of `d:{r4:2,r9[0-3,8]}`.
fn listed_bytes(comments: &str, name: &str, register_size: u32) -> BTreeSet<(u16, u32)> {
    let mut bytes = BTreeSet::new();
    let Some((_, set)) = comments.split_once(&format!(" {name}:{{")) else { return bytes };
    let set = set.split('}').next().unwrap();
    for part in set.split('r').skip(1).filter(|_| set.starts_with('r')) {
        let part = part.trim_end_matches([',', ']']);
        if let Some((register, ranges)) = part.split_once('[') {
            for range in ranges.split(',') {
                let (first, last) = range.split_once('-').unwrap_or((range, range));
                let range = first.parse().unwrap()..=last.parse().unwrap();
                bytes.extend(range.map(|byte| (register.parse().unwrap(), byte)));
            }
        } else {
            let (first, count) = part.split_once(':').unwrap_or((part, "1"));
            for register in (first.parse().unwrap()..).take(count.parse().unwrap()) {
                bytes.extend((0..register_size).map(|byte| (register, byte)));
            }
        }
    }
    bytes
}

#[test]
#[ignore = "needs ocloc and iga64"]
fn footprints_of_compiled_kernels_are_those_of_iga64() {
    let mut compared = 0;
    for kernel in compiled_kernels() {
        let flow = Flow::decode(&kernel.code, kernel.generation, &[0]).unwrap();
        let footprints = Footprints::of(&flow);
        let output = Iga::new(kernel.generation).run(&["-d", "-Xprint-deps"], &kernel.code);
        let listing = String::from_utf8(output.stdout).unwrap();
        let register_size = kernel.generation.register_size() as u32;
        let mut comments = String::new();
        let mut instructions = flow.instructions().iter().enumerate();
        for line in listing.lines().filter(|line| !line.starts_with('L')) {
            if line.starts_with("//") {
                comments += line;
                continue;
            }
            let (index, instruction) = instructions.next().unwrap();
            let footprint = footprints.get(index);
            let comments = std::mem::take(&mut comments);
            // `iga64` follows no address, and knows neither a call's mask nor a second result.
            let is_unknown =
                line.contains("r[") || instruction.opcode.is_send() && line.contains("a0.");
            if is_unknown || instruction.opcode.is_jump() || instruction.opcode == Opcode::Mullh {
                continue;
            }
            let written = listed_bytes(&comments, "d", register_size);
            let mut pairs = vec![(bytes(footprint.writes.iter()), written)];
            for source in 0..3 {
                let spans =
                    footprint.reads.iter().filter(|it| it.purpose == Purpose::Source(source));
                let read = listed_bytes(&comments, &format!("s{source}"), register_size);
                pairs.push((bytes(spans), read));
            }
            for (ours, theirs) in pairs {
                // A payload is sent in whole registers.
                let agrees = if instruction.opcode.is_send() {
                    ours.is_superset(&theirs)
                } else {
                    ours == theirs
                };
                assert!(agrees, "{}: {line}\n{comments}\n{footprint:?}", kernel.name);
            }
            compared += 1;
        }
    }
    assert!(compared > 20_000, "{compared}");
}
