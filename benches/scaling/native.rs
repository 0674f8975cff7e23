//! One native kernel for TGLLP, of up to 120,000 instructions. Little more fits the limit of 2 MiB.

use std::fs;
use std::path::Path;

use isakit::file::File;
use isakit::native::Generation;
use isakit::native::text::{assemble, disassemble};

use crate::{Shape, common};

pub fn shapes() -> Vec<Shape> {
    vec![
        Shape::new("compiled", compiled, COMMANDS),
        Shape::new("straight", straight, COMMANDS),
        Shape::new("branches", branches, COMMANDS),
        Shape::new("loops", loops, COMMANDS),
        Shape::new("sends", sends, COMMANDS),
        Shape::new("races", races, COMMANDS),
    ]
}

/// `b.asm` is the text of `a.krn` with one more instruction, and `b.krn` is its code.
const COMMANDS: &[&str] = &[
    "gen dis a.krn -p tgllp --format raw",
    "gen dis a.krn -p tgllp --format raw --dot",
    "gen asm -p tgllp --with b.asm --force -o -",
    "gen asm a.krn -p tgllp --format raw --with b.asm --force -o -",
    "check a.krn -p tgllp --format raw",
    "diff a.krn b.krn -p tgllp --format raw",
    "diff a.krn b.krn -p tgllp --format raw --exact",
    "textconv a.krn -p tgllp --format raw",
];

const GENERATION: Generation = Generation::XeLp;
const INSTRUCTIONS_IN_A_TENTH: usize = 12_000;
const ADDED: &str = "(W) mov (1|M0) r126.0<1>:d 1:d\n";
const END: &str = "(W) send.ts (1|M0) null r127 null 0x0 0x02000010 {EOT}\n";

/// Copies of a shipped kernel, each of which runs on into the next.
fn compiled(folder: &Path, tenths: usize) {
    let driver = File::open(common::driver_path()).unwrap();
    let pieces = driver.find("IGCODECKRN_G12").unwrap().pieces().unwrap();
    let fitting = pieces.iter().filter(|piece| piece.bytes.len() <= 16 * INSTRUCTIONS_IN_A_TENTH);
    let text = fitting.max_by_key(|piece| piece.bytes.len()).unwrap().disassemble().unwrap();
    let mut open_ended = String::new();
    for line in text.lines() {
        let is_end = line.contains("EOT") || line.contains("illegal");
        open_ended += if is_end { "nop" } else { line };
        open_ended += "\n";
    }
    write_kernel(folder, code_of(&open_ended).repeat(tenths));
}

/// One block, in which each instruction reads what the one before it wrote.
fn straight(folder: &Path, tenths: usize) {
    write_pieces(folder, tenths, 1, |index| add(index, "{@1}"));
}

/// The same without its dependency marks, so that every instruction has a hazard.
fn races(folder: &Path, tenths: usize) {
    write_pieces(folder, tenths, 1, |index| add(index, ""));
}

/// Every write may be skipped, so it reaches all later reads of its register.
fn branches(folder: &Path, tenths: usize) {
    write_pieces(folder, tenths, 2, |index| {
        format!("(W&f0.0) jmpi skip{index}\n{}skip{index}:\n", add(index, "{@1}"))
    });
}

fn loops(folder: &Path, tenths: usize) {
    write_pieces(folder, tenths, 2, |index| {
        format!("again{index}:\n{}(W&f0.0) jmpi again{index}\n", add(index, "{@1}"))
    });
}

/// Reads that may be skipped, so that all sixteen tokens are pending everywhere.
fn sends(folder: &Path, tenths: usize) {
    write_pieces(folder, tenths, 2, |index| {
        let token = index % 16;
        let result = 10 + token;
        format!(
            "(W&f0.0) jmpi skip{index}\n\
             (W) send.dc0 (8|M0) r{result} r2 null 0x0 0x02184200 {{${token}}}\nskip{index}:\n"
        )
    });
}

fn add(index: usize, marks: &str) -> String {
    let source = 10 + index % 100;
    let result = 10 + (index + 1) % 100;
    format!("(W) add (8|M0) r{result}.0<1>:d r{source}.0<8;8,1>:d {index}:d {marks}\n")
}

/// `piece` gives the text of so many `instructions`.
fn write_pieces(folder: &Path, tenths: usize, instructions: usize, piece: fn(usize) -> String) {
    let count = INSTRUCTIONS_IN_A_TENTH * tenths / instructions;
    write_kernel(folder, code_of(&String::from_iter((0..count).map(piece))));
}

fn write_kernel(folder: &Path, mut code: Vec<u8>) {
    code.extend(code_of(END));
    let edited = ADDED.to_owned() + &disassemble(&code, GENERATION);
    fs::write(folder.join("a.krn"), code).unwrap();
    fs::write(folder.join("b.krn"), code_of(&edited)).unwrap();
    fs::write(folder.join("b.asm"), edited).unwrap();
}

fn code_of(text: &str) -> Vec<u8> {
    assemble(text, GENERATION).unwrap().code
}
