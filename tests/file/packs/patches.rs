//! Patch information, built here by the layout in src/pack/mod.rs.

use super::{outline_of, words};

const RELOCATIONS: u32 = 2;
const SYMBOLS: u32 = 3;
const STRINGS: u32 = 4;

/// A type, the section that it links to, and its data.
type Section = (u32, u32, Vec<u8>);

/// The header, then the table of sections at offset 20, then their data.
fn patch(platform: u32, sections: &[Section]) -> Vec<u8> {
    let mut head =
        [b"CMPI".to_vec(), words([platform << 16, sections.len() as u32, 20, 0])].concat();
    let mut offset = 20 + 16 * sections.len() as u32;
    for (kind, link, data) in sections {
        head.extend(words([link << 16 | kind, 0, offset, data.len() as u32]));
        offset += data.len() as u32;
    }
    head.into_iter().chain(sections.iter().flat_map(|(.., data)| data.clone())).collect()
}

/// It defines `Blend` at 16, refers to `Save` at 32, and uses registers at 48 and 64.
fn blend() -> Vec<Section> {
    vec![
        (RELOCATIONS, 1, words([32, 2])),
        (SYMBOLS, 2, words([[0, 0, 0], [1, 16, 1], [7, 99, 0]].concat())),
        (STRINGS, 0, b"\0Blend\0Save\0".to_vec()),
        (5, 0, words([48, 0])),
        (6, 0, words([64, 0])),
        (7, 0, vec![0; 6]),
    ]
}

#[test]
fn every_section_is_read() {
    assert_eq!(
        outline_of(patch(13, &blend())),
        [
            "slot 0 Blend: patch information for TGLLP, 1 relocation, 2 register accesses, 3 tokens, 194 bytes",
            "defines Blend at 0x10",
            "refers to Save at 0x20",
        ]
    );
    let platforms = ["platform 11", "Xe_XPM", "TGLLP", "DG2", "PVC", "Xe2"];
    for (id, name) in (11..).zip(platforms) {
        let line = &outline_of(patch(id, &blend()[3..4]))[0];
        assert!(line.contains(&format!("for {name}, 0 relocations, 1 register access,")), "{line}");
    }
}

#[test]
fn a_damaged_section_is_located() {
    let error = |index: usize, section| {
        let mut sections = blend();
        sections[index] = section;
        outline_of(patch(13, &sections)).remove(1)
    };
    // The data starts at 0x74.
    assert_eq!(
        error(0, (RELOCATIONS, 1, words([0, 1, 0, 1, 0, 1, 0, 3]))),
        "offset 0x8c: sections[0][3]: there is no symbol 3"
    );
    assert_eq!(
        error(0, (RELOCATIONS, 2, words([0, 1]))),
        "offset 0x74: sections[0][0].link: section 2 is not a table of symbols"
    );
    assert_eq!(error(0, (5, 0, vec![0; 11])), "offset 0x7c: sections[0][1]: needs 8 bytes, 3 left");

    let mut bytes = patch(13, &blend());
    bytes.pop();
    assert_eq!(outline_of(bytes)[1], "offset 0x64: sections[5]: needs 6 bytes, 5 left");
    // Each of these two sections is the whole member.
    let shared = [b"CMPI".to_vec(), words([0, 2, 20, 0]), words([0, 0, 0, 52]).repeat(2)].concat();
    assert_eq!(outline_of(shared)[1], "offset 0x24: sections[1]: the sections overlap");
}

#[test]
fn a_name_has_up_to_256_bytes_and_a_relocation_repeats_half_of_them() {
    let outline = |length| {
        let mut sections = blend();
        sections[2].2 = format!("\0Blend\0{}\0", "n".repeat(length)).into_bytes();
        outline_of(patch(13, &sections))
    };
    assert_eq!(outline(256)[2], format!("refers to {}... at 0x20", "n".repeat(128)));
    assert!(outline(257)[1].ends_with("no name of up to 256 bytes is at 7 in the strings"));
}
