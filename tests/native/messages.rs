//! What sends do, held against the comments of `iga64`.

use std::fmt::Write;

use isakit::native::Generation::{self, Gen9, Xe2, Xe3P, XeHpg};
use isakit::native::message::{
    Access, AddressType, Addresses, Memory, Message, Operation, Sent, Shape,
};

use crate::iga::Iga;
use crate::support::{assemble, flow};

/// What the last instruction of `text` sends.
fn last_sent(generation: Generation, text: &str) -> Sent {
    let flow = flow(generation, text);
    let (send, before) = flow.instructions().split_last().unwrap();
    let mut addresses = Addresses::default();
    before.iter().for_each(|instruction| addresses.step(instruction));
    addresses.send(send).unwrap()
}

#[test]
fn a_descriptor_is_followed_through_a0() {
    let after =
        |setup: &str| last_sent(Gen9, &format!("{setup}\nsend (8|M0) r4 r3 0xC a0.0")).to_string();
    let relative = "add (1|M0) a0.0<1>:ud r1.0<0;1,0>:ud 0x2890001:ud";
    assert_eq!(after(relative), "load media block from surface ?+1; sends 1, gets 8");
    let exact = "mov (1|M0) a0.0<1>:ud 0x2890000:ud\nor (1|M0) a0.0<1>:ud a0.0<0;1,0>:ud 7:uw";
    assert_eq!(after(exact), "load media block from surface 7; sends 1, gets 8");
    let staged = relative.replace("a0.0", "r9.4");
    let copy = "mov (1|M0) a0.0<1>:ud r9.4<0;1,0>:ud";
    assert_eq!(after(&format!("{staged}\nmov (4|M0) r9.0<1>:d 0:d\n{copy}")), after(relative));
    for unknown in [
        format!("{staged}\nmov (16|M0) r8.0<1>:d 0:d\n{copy}"),
        "add (1|M0) a0.0<1>:ud r1.0<0;1,0>:ud 3:ud".to_owned(),
        format!("(f0.0) {relative}"),
        format!("{relative}\nmov (1|M0) a0.1<1>:uw r1.0<0;1,0>:uw"),
        format!("{relative}\nshl (1|M0) a0.0<1>:ud a0.0<0;1,0>:ud 1:uw"),
    ] {
        assert_eq!(after(&unknown), "a message that is chosen at run time", "{unknown}");
    }
}

/// `iga64` misnames these for DG2. The codes are those of Gen12's programmer's reference.
#[test]
fn dg2_still_has_the_media_sampler() {
    let sent = last_sent(XeHpg, "send.smpl (16|M0) r10 r2 null:0 0x0 0x044EB100");
    assert_eq!(sent.to_string(), "sample_8x8 from surface 0, sampler 1; sends 2, gets 4");
}

/// Gives each line of `text` its message and the comment of `iga64`.
fn with_comments(generation: Generation, text: &str) -> Vec<(Sent, String)> {
    let output = Iga::new(generation).run(&["-d", "--output-on-fail"], &assemble(generation, text));
    let listing = String::from_utf8(output.stdout).unwrap();
    let comments = listing.lines().filter_map(|line| Some(line.split_once("// ")?.1.to_owned()));
    let flow = flow(generation, text);
    let sends = flow.instructions().iter().map(|it| Addresses::default().send(it).unwrap());
    let pairs: Vec<_> = sends.zip(comments).collect();
    assert_eq!(pairs.len(), flow.instructions().len());
    pairs
}

fn channels(mask: u8, names: &str) -> String {
    names.chars().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1).map(|it| it.1).collect()
}

/// The words that `iga64` has for an access through the LSC.
fn lsc_words(access: &Access) -> Vec<String> {
    let verb = match access.operation {
        Operation::Load => "load".to_owned(),
        Operation::Store => "store".to_owned(),
        Operation::Atomic(atomic) => format!("atomic_{atomic}"),
    };
    let (form, count) = match access.shape {
        Shape::Scattered(1) => ("", String::new()),
        Shape::Scattered(count) => ("", format!("x{count}")),
        Shape::Block(count) => ("", format!("x{count}t")),
        Shape::Channels(mask) => ("_quad", format!(".{}", channels(mask, "xyzw"))),
        _ => return vec![format!("{verb}_block2d")],
    };
    let widened = if access.slot_size > access.element_size { "u32" } else { "" };
    let address = match access.address {
        AddressType::A16 => "a16",
        AddressType::A32 => "a32",
        AddressType::A32Signed => "a32s",
        AddressType::A64 => "a64",
    };
    let data = format!(".d{}{widened}{count}.{address}", 8 * access.element_size);
    let mut words = vec![format!(" {verb}{form}."), data.replace("x1t", "t")];
    match access.offset {
        0 => {}
        offset @ 1.. => words.push(format!("+{offset:#X}]")),
        offset => words.push(format!("-{:#X}]", -offset)),
    }
    if let Memory::Binding(index) = access.memory {
        words.push(format!("bti[{index}]"));
    }
    if access.scale > 1 {
        words.push(format!("{:#X}*", access.scale));
    }
    words
}

/// The words that `iga64` has for an access through a data port.
fn data_port_words(access: &Access) -> Vec<String> {
    let verb = match access.operation {
        Operation::Load => "read",
        Operation::Store => "write",
        Operation::Atomic(_) => "atomic",
    };
    let shape = match (access.shape, access.element_size, access.slot_size) {
        _ if verb == "atomic" => String::new(),
        (Shape::Block(count), ..) => format!("{verb} x{count}"),
        (Shape::UpperOword, ..) => "x1H".to_owned(),
        (Shape::MediaBlock { .. }, ..) => "media block".to_owned(),
        (Shape::Channels(mask), ..) => format!("surface {verb} with {}", channels(mask, "xyzw")),
        (Shape::Typed { channels: mask, .. }, ..) => format!("with {}", channels(mask, "xyzw")),
        (_, size @ (1 | 2), _) => format!("{verb} {}b", 8 * size),
        (_, 8, _) => "qword".to_owned(),
        _ => "ing".to_owned(),
    };
    let address = if access.address == AddressType::A64 { "a64" } else { "" };
    vec![verb.to_owned(), shape, address.to_owned()]
}

/// Compares every access that `iga64` can name, and counts them.
fn compare(generation: Generation, text: &str, words: fn(&Access) -> Vec<String>) -> usize {
    let mut count = 0;
    for (sent, comment) in with_comments(generation, text) {
        let Some(Message::Access(access)) = sent.message else { continue };
        // `iga64` counts this message's hwords as it does owords.
        let is_miscounted = comment.contains("hword aligned block write");
        if comment.contains('?') || !comment.contains(';') || is_miscounted {
            continue;
        }
        let comment = comment.replace("x1t", "t");
        for word in words(&access) {
            assert!(comment.contains(&word), "{word} is not in `{comment}`, for {sent}");
        }
        count += 1;
    }
    count
}

#[test]
#[ignore = "needs iga64"]
fn lsc_messages_are_those_of_iga64() {
    let mut text = String::new();
    for opcode in 0..0x1B {
        for fields in (0..1 << 9).step_by(3) {
            let (surface, extended) =
                [(0, 0x12000), (0, 0xFFFF_0000u32), (3, 0x0500_8000)][fields % 7 % 3];
            let descriptor = opcode | fields << 7 | 0x0210_0000 | surface << 29;
            writeln!(text, "send.ugm (16|M0) r10 r2 null:0 {extended:#x} {descriptor:#x}").unwrap();
        }
    }
    assert!(compare(Xe2, &text, lsc_words) > 1000);
}

#[test]
#[ignore = "needs iga64"]
fn sendg_messages_and_their_lengths_are_those_of_iga64() {
    let mut text = String::new();
    for opcode in [0, 2, 8, 0xA] {
        for fields in 0..1u64 << 9 {
            let rest = [0, 3 << 27, 0x3F_FFE0 << 22, 1 << 44][fields as usize % 7 % 4];
            let descriptor = opcode | fields << 7 | rest;
            let lanes = if opcode == 0 && fields & 8 != 0 { 1 } else { 32 };
            let addresses = if lanes == 1 {
                1
            } else if fields >> 7 == 2 {
                4
            } else {
                2
            };
            writeln!(
                text,
                "sendg.ugm ({lanes}|M0) r10 r2:{addresses} null:0 s0.16 {descriptor:#x}"
            )
            .unwrap();
        }
    }
    assert!(compare(Xe3P, &text, lsc_words) > 500);
    for (sent, comment) in with_comments(Xe3P, &text) {
        let bytes = comment.strip_prefix("rd:").and_then(|it| it.split(' ').next()?.parse().ok());
        if let (Some(bytes), Some(length)) = (bytes, sent.destination_length) {
            assert_eq!(usize::div_ceil(bytes, 64), usize::from(length), "{comment}");
        }
    }
}

#[test]
#[ignore = "needs iga64"]
fn data_port_messages_are_those_of_iga64() {
    let mut text = String::new();
    for port in ["dc0", "dc1", "dcro"] {
        for fields in 0..1 << 11 {
            let descriptor = 0x0218_00FF | fields << 8;
            writeln!(text, "send.{port} (8|M0) r10 r2 null:0 0x0 {descriptor:#x}").unwrap();
        }
    }
    assert!(compare(XeHpg, &text, data_port_words) > 1500);
}

#[test]
#[ignore = "needs iga64"]
fn sampler_messages_are_those_of_iga64() {
    let mut text = String::new();
    for code in [0, 1, 2, 3, 4, 7, 8, 0xA, 0x18, 0x1A, 0x1B] {
        for simd in [1, 2] {
            let descriptor = 0x0280_0305 | code << 12 | simd << 17;
            writeln!(text, "send.smpl (16|M0) r10 r2 null:0 0x0 {descriptor:#x}").unwrap();
        }
    }
    for (sent, comment) in with_comments(Xe2, &text) {
        let Some(Message::Sample(sample)) = sent.message else { panic!("{comment}") };
        let expected = format!("simd{} {}:", sample.lanes.unwrap(), sample.lookup.name());
        assert!(comment.replace("sampler_", "").contains(&expected), "{expected}: {comment}");
        assert!(comment.ends_with(&format!("sampler index {}", sample.sampler)), "{comment}");
    }
}
