//! Writes containers around any bytes, without the library's help.

use std::fmt::Write as _;
use std::io::Write as _;

/// A C source with one array, in one of eight styles.
pub fn c_source(content: &[u8], style: u8) -> Vec<u8> {
    let (ty, width) = if style & 1 == 0 { ("unsigned char", 1) } else { ("unsigned int", 4) };
    let line_end = if style & 2 == 0 { "\n" } else { "\r\n" };
    let (size, count) = (content.len().next_multiple_of(width), content.len().div_ceil(width));
    let mut text = format!("const unsigned int KERNEL_SIZE = {size};{line_end}");
    write!(text, "const {ty} KERNEL[{count}] = {{").unwrap();
    for (index, word) in content.chunks(width).enumerate() {
        let value = word.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
        text += if index % 8 == 0 { line_end } else { " " };
        if style & 4 == 0 { write!(text, "{value:#x},") } else { write!(text, "{value},") }
            .unwrap();
    }
    format!("{text}{line_end}}};{line_end}").into_bytes()
}

/// An x86-64 library with `content` in a section, and perhaps under a symbol.
pub fn elf(content: &[u8], section: &str, has_symbol: bool) -> Vec<u8> {
    const HEADER_SIZE: u64 = 64;
    let names = format!("\0KERNEL\0{section}\0");
    let mut symbols = vec![0; 24];
    if has_symbol {
        let size = content.len() as u64;
        symbols.extend(fields(&[(1, 4), (0x11, 2), (1, 2), (HEADER_SIZE, 8), (size, 8)]));
    }
    // Each section's name, type, link, entry size and bytes.
    let sections = [(8, 1, 0, 0, content), (0, 2, 3, 24, &symbols), (0, 3, 0, 0, names.as_bytes())];
    let (mut body, mut table) = (Vec::new(), vec![0; 64]);
    for (name, ty, link, entry_size, bytes) in sections {
        let (at, size) = (HEADER_SIZE + body.len() as u64, bytes.len() as u64);
        table.extend(fields(&[(name, 4), (ty, 4), (2, 8), (at, 8), (at, 8), (size, 8)]));
        table.extend(fields(&[(link, 4), (0, 4), (8, 8), (entry_size, 8)]));
        body.extend(bytes);
        body.resize(body.len().next_multiple_of(8), 0);
    }
    let table_at = HEADER_SIZE + body.len() as u64;
    let kind = fields(&[(0, 8), (3, 2), (62, 2), (1, 4), (0, 8), (0, 8), (table_at, 8), (0, 4)]);
    let sizes = fields(&[(HEADER_SIZE, 2), (0, 2), (0, 2), (64, 2), (4, 2), (3, 2)]);
    [b"\x7fELF\x02\x01\x01\0".to_vec(), kind, sizes, body, table].concat()
}

/// A static archive.
pub fn archive(members: &[&[u8]]) -> Vec<u8> {
    let mut bytes = b"!<arch>\n".to_vec();
    for (index, member) in members.iter().enumerate() {
        let (name, size) = (format!("member{index}.o/"), member.len());
        writeln!(bytes, "{name:16}{0:<12}{0:<6}{0:<6}{1:<8}{size:<10}`", 0, 644).unwrap();
        bytes.extend(*member);
        bytes.resize(bytes.len().next_multiple_of(2), b'\n');
    }
    bytes
}

/// An offload bundle, with a target for each member.
pub fn bundle(members: &[&[u8]]) -> Vec<u8> {
    let id = |index: usize| format!("hipv4-amdgcn-amd-amdhsa--gfx90{index}");
    let mut bytes = b"__CLANG_OFFLOAD_BUNDLE__".to_vec();
    bytes.extend((members.len() as u64).to_le_bytes());
    let mut at = bytes.len() + members.len() * (24 + id(0).len());
    for (index, member) in members.iter().enumerate() {
        let id = id(index);
        bytes.extend(fields(&[at, member.len(), id.len()].map(|number| (number as u64, 8))));
        bytes.extend(id.as_bytes());
        at += member.len();
    }
    [bytes, members.concat()].concat()
}

/// A compressed bundle, in `version` 1, 2 or 3 of its wrapper.
pub fn compressed(bundle: &[u8], version: usize, is_zstd: bool) -> Vec<u8> {
    let stream = if is_zstd {
        zstd::bulk::compress(bundle, 1).unwrap()
    } else {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bundle).unwrap();
        encoder.finish().unwrap()
    };
    let (total_width, size_width) = [(0, 4), (4, 4), (8, 8)][version - 1];
    let total = 16 + total_width + size_width + stream.len();
    let kind = fields(&[(version as u64, 2), (is_zstd.into(), 2)]);
    let sizes = fields(&[(total as u64, total_width), (bundle.len() as u64, size_width), (0, 8)]);
    [b"CCOB".to_vec(), kind, sizes, stream].concat()
}

/// Little-endian numbers, each given with its width.
fn fields(numbers: &[(u64, usize)]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|&(number, width)| number.to_le_bytes().into_iter().take(width))
        .collect()
}
