//! Zebins with many kernels or with one long one, and files with many zebins.

use std::fs;
use std::path::Path;

use isakit::file::{File, PieceChoice};
use isakit::native::Generation;
use isakit::native::text::assemble;
use isakit::zebin::Program;
use serde_json::{Value, json};

use crate::{Shape, packs};

pub fn shapes() -> Vec<Shape> {
    vec![
        Shape::new("programs", programs, &packs::on_arrays()),
        Shape::new("sections", sections, COMMANDS),
        Shape::new("relocations", relocations, COMMANDS),
    ]
}

/// All the code in `b` differs from that in `a`. `b.asm` is the kernel `scale` with one more line.
const COMMANDS: &[&str] = &[
    "info a",
    "info a --json",
    "check a",
    "scan a",
    "rewrite a -o -",
    "explain a",
    "dump a",
    "build a.json -o -",
    "diff a b",
    "textconv a",
    "gen dis a --kernel scale",
    "gen asm a --kernel scale --with b.asm -o -",
    "gen replace a --kernel scale --with b.krn -o -",
];

const SAMPLE: &[u8] = include_bytes!("../../corpora/zebin/scale_bmg.zebin");
// The indexes of the sample's sections.
const CODE: usize = 1;
const SYMBOLS: usize = 2;
const RELOCATIONS: usize = 5;
const INFO: usize = 6;

fn programs(folder: &Path, tenths: usize) {
    packs::write_arrays(folder, [SAMPLE.to_vec(), patched(SAMPLE)], 300 * tenths);
}

/// Up to 5,000 copies of the sample's kernel, each with its symbols and relocations.
fn sections(folder: &Path, tenths: usize) {
    let sample = sample_dump();
    let mut dump = sample.clone();
    let sections = dump["sections"].as_array_mut().unwrap();
    let names = Vec::from_iter((1..500 * tenths).map(|index| format!("k{index}")));
    for name in &names {
        let index = sections.len();
        let mut code = sample["sections"][CODE].clone();
        code["name"] = format!(".text.{name}").into();
        let mut relocations = sample["sections"][RELOCATIONS].clone();
        relocations["name"] = format!(".rel.text.{name}").into();
        relocations["info"] = index.into();
        sections.extend([code, relocations]);
        for (symbol, name) in [(1, "_entry"), (2, name)] {
            let mut symbol = sample["sections"][SYMBOLS]["symbols"][symbol].clone();
            symbol["name"] = name.into();
            symbol["section"] = index.into();
            sections[SYMBOLS]["symbols"].as_array_mut().unwrap().push(symbol);
        }
    }
    sections[INFO]["lines"] = with_kernels(&sections[INFO]["lines"], &names);
    write(folder, &dump);
}

/// The lines of `.ze_info`, with what they say of `scale` repeated for each of `names`.
fn with_kernels(lines: &Value, names: &[String]) -> Value {
    let lines = Vec::from_iter(lines.as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    let mut result = Vec::new();
    for part in lines.chunk_by(|_, next| next.starts_with(' ')) {
        result.extend(part.iter().map(ToString::to_string));
        for name in names {
            result.extend(part[1..].iter().map(|line| line.replace("scale", name)));
        }
    }
    result.into()
}

/// Up to 120,000 instructions in front of the kernel. Each has a relocation, and every tenth a symbol.
fn relocations(folder: &Path, tenths: usize) {
    let count = 12_000 * tenths;
    let line = |index| format!("(W) mov (1|M0) r126.0<1>:ud {index}:ud\n");
    let added = assemble(&String::from_iter((0..count).map(line)), Generation::Xe2).unwrap().code;
    let program = Program::parse(SAMPLE.to_vec()).unwrap();
    let code = [&added[..], program.pick_kernel(None).unwrap().code].concat();

    let mut dump = sample_dump();
    let sections = &mut dump["sections"];
    sections[CODE]["bytes"] = String::from_iter(code.iter().map(|it| format!("{it:02x}"))).into();
    let relocation = |index| json!({"offset": 16 * index + 12, "type": 2, "symbol": 3});
    sections[RELOCATIONS]["relocations"] = (0..count).map(relocation).collect();
    let symbols = sections[SYMBOLS]["symbols"].as_array_mut().unwrap();
    symbols[2]["size"] = (symbols[2]["size"].as_u64().unwrap() + added.len() as u64).into();
    let label = |index| json!({"name": format!("s{index}"), "section": CODE, "value": 16 * index});
    symbols.extend((10..count).step_by(10).map(label));
    write(folder, &dump);
}

fn sample_dump() -> Value {
    serde_json::from_str(&Program::parse(SAMPLE.to_vec()).unwrap().to_json()).unwrap()
}

/// The zebin with other channels in the first instruction of each kernel.
fn patched(bytes: &[u8]) -> Vec<u8> {
    let original = isakit::Blob::from(bytes.to_vec());
    let mut patched = bytes.to_vec();
    for kernel in Program::parse(original.clone()).unwrap().kernels() {
        let start = original.element_offset(&kernel.code[0]).unwrap();
        patched[start + 3] ^= 0x80;
    }
    patched
}

fn write(folder: &Path, dump: &Value) {
    let program = Program::from_json(dump.to_string()).unwrap();
    let bytes = program.to_bytes().unwrap();
    fs::write(folder.join("a"), &bytes).unwrap();
    fs::write(folder.join("b"), patched(&bytes)).unwrap();
    fs::write(folder.join("a.json"), program.to_json()).unwrap();

    let file = File::parse(bytes).unwrap();
    let piece = file.entries()[0].piece(&PieceChoice::new().kernel("scale")).unwrap();
    let edited = "(W) mov (1|M0) r125.0<1>:d 1:d\n".to_owned() + &piece.disassemble().unwrap();
    fs::write(folder.join("b.krn"), assemble(&edited, Generation::Xe2).unwrap().code).unwrap();
    fs::write(folder.join("b.asm"), edited).unwrap();
}
