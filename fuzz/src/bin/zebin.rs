//! Zebins: every byte is explained, and a patch that passes the gate brings in no error.

#![no_main]

use std::ops::ControlFlow;
use std::sync::LazyLock;

use isakit::Result;
use isakit::file::{File, Format, Gate, OpenOptions, Piece, Proposal};
use isakit::native::text::assemble;
use isakit::zebin::{self, Program};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<Zebin>(input));

static RAW_KERNEL: LazyLock<File> = LazyLock::new(|| {
    File::parse(&include_bytes!("../../../corpora/zebin/igvpscale_xe3p.cpp")[..]).unwrap()
});

struct Zebin;

impl Target for Zebin {
    type Format = Program;

    fn inspect(_: &Program, bytes: &[u8], script: &mut Script) {
        match script.index(3) {
            0 => explain(&script.damaged(bytes)),
            1 => {
                let file = open(bytes);
                let description = file.only().unwrap().describe().unwrap();
                assert_plain(description.text);
                file.only().unwrap().describe_json().unwrap();
            }
            _ => match RAW_KERNEL.replace(RAW_KERNEL.only().unwrap(), bytes, None) {
                Ok(edited) => edited.notes.iter().for_each(assert_plain),
                Err(error) => assert_plain(error),
            },
        }
    }

    fn edit(program: &mut Program, script: &mut Script) -> Result<()> {
        let file = open(&program.to_bytes()?);
        let entry = file.only()?;
        let Some(piece) = script.choose(entry.pieces()?) else { return Ok(()) };
        let Some(new) = patch(&piece, script)? else { return Ok(()) };
        let gate = Gate::new().force(script.index(4) == 0);
        let edited = Program::parse(Vec::from(gate.update(&file, entry, new)?.bytes))?;
        if !gate.is_forced() && !has_errors(program) {
            assert!(!has_errors(&edited), "{:?}", edited.check());
            assert_eq!(relocation_count(&edited), relocation_count(program));
        }
        *program = edited;
        Ok(())
    }

    fn read_back(program: &Program, bytes: &[u8]) -> Program {
        let read = Program::parse(bytes).unwrap();
        assert_eq!(read.symbols(), program.symbols());
        read
    }
}

fn open(bytes: &[u8]) -> File {
    OpenOptions::new().format(Format::Zebin).parse(bytes).unwrap()
}

fn explain(bytes: &[u8]) {
    let mut end = 0;
    let verdict = zebin::explain(bytes, |field| {
        assert_eq!(field.offset, end);
        assert_plain(field.value);
        end += field.bytes.len();
        ControlFlow::Continue(())
    });
    assert_eq!(end, bytes.len());
    verdict.unwrap_or_else(assert_plain);
}

/// Adds, removes, repeats or moves a line. Nothing comes of text that does not assemble.
fn patch(piece: &Piece, script: &mut Script) -> Result<Option<Proposal>> {
    if script.index(8) == 0 {
        return piece.replace(&script.damaged(&piece.bytes)).map(Some);
    }
    let text = piece.disassemble()?;
    let mut lines =
        Vec::from_iter(text.lines().filter(|line| line.trim() != "illegal").chain([""]));
    let from = script.index(lines.len());
    let to = script.index(lines.len());
    match script.index(4) {
        0 => lines.insert(to, "nop"),
        1 => _ = lines.remove(from),
        2 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    let text = lines.join("\n");
    let Ok(assembly) = assemble(&text, piece.generation()?) else { return Ok(None) };
    piece.patch(&text, &assembly).map(Some)
}

fn has_errors(program: &Program) -> bool {
    program.check().iter().any(|finding| finding.is_error())
}

fn relocation_count(program: &Program) -> usize {
    (0..program.sections().len()).map(|section| program.relocations(section).count()).sum()
}
