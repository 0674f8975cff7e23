//! Kernel packs, kernel tables and raw arrays: bare, in C sources and in libraries.
//!
//! A file of up to 1 MiB is read whole, and a larger one in pieces, which costs more. The shapes of
//! many small parts start above that size, so that the step is not taken for growth.

use std::fs;
use std::path::Path;
use std::process::Command;

use isakit::Blob;
use isakit::file::File;
use isakit::file::Word;
use isakit::pack::{Pack, Table};

use crate::{Shape, common};

pub fn shapes() -> Vec<Shape> {
    let single = [in_files(&["", ".c", ".so"], &[ON_ANY, ON_MEMBERS]), owned(ON_BARE)].concat();
    let packs = [single.clone(), owned(ON_PACKS)].concat();
    // The changed member is for another GPU than the rest.
    let forced = Vec::from_iter(single.iter().map(|it| it.replace("--with", "--force --with")));
    vec![
        Shape::new("pack", pack, &packs),
        Shape::new("patches", patches, &forced),
        Shape::new("slots", slots, &packs),
        Shape::new("table", table, &single),
        Shape::new("raw", raw, &on_arrays()),
        Shape::new("many-packs", many_packs, &on_arrays()),
        Shape::new("many-tables", many_tables, &on_arrays()),
        Shape::new("many-raw", many_raw, &on_arrays()),
    ]
}

/// `{}` stands for the ending of a file's name. All the code in `b` differs from that in `a`.
const ON_ANY: &[&str] = &["info a{}", "check a{}", "scan a{}", "diff a{} b{}", "textconv a{}"];
const ON_MEMBERS: &[&str] =
    &["pack extract a{} --member 0 -o -", "pack replace a{} --member 0 --with member -o -"];
const ON_PACKS: &[&str] = &["pack copy a.c --member 0 --from b.c --force -o -"];
const ON_BARE: &[&str] = &["dump a", "build a.json -o -"];
const ON_EMBEDDED: &[&str] =
    &["extract a{} --object A0 -o -", "embed b --into a{} --object A0 -o -"];

/// The commands for the files of [`write_arrays`].
pub fn on_arrays() -> Vec<String> {
    in_files(&[".c", ".so"], &[ON_ANY, ON_EMBEDDED])
}

fn in_files(endings: &[&str], lists: &[&[&str]]) -> Vec<String> {
    let commands = lists.concat();
    let with = |ending| commands.iter().map(move |command| command.replace("{}", ending));
    endings.iter().copied().flat_map(with).collect()
}

fn owned(commands: &[&str]) -> Vec<String> {
    in_files(&[""], &[commands])
}

/// The slots of a real pack of 1 MB, and ten times them.
fn pack(folder: &Path, tenths: usize) {
    write_pack(folder, &repeated(real_pack("IGVPKRN_XE_HPG").members(), tenths));
}

/// The same for its patch pack.
fn patches(folder: &Path, tenths: usize) {
    write_pack(folder, &repeated(real_pack("IGVPKRN_XE_HPG_CMFCPATCH").members(), tenths));
}

/// Up to the most slots that a pack can have. Each has a name and a record in the link file.
fn slots(folder: &Path, tenths: usize) {
    let count = 6553 * tenths as u32;
    let code = small_kernel();
    let fragment = |slot: u32| Blob::from([&code[..156], &slot.to_le_bytes()].concat());
    let mut members = Vec::from_iter((0..count).map(fragment));
    members.push(link_file(count));
    write_pack(folder, &members);

    let names = (0..count).map(|slot| format!("#define IDR_VP_Fragment{slot} {slot}\n"));
    let header = String::from_iter(names) + &format!("#define IDR_VP_LinkFile {count}\n");
    fs::write(folder.join("vpkrnheader.h"), header).unwrap();
}

/// The kernels of a real table of 1 MB, and ten times them.
fn table(folder: &Path, tenths: usize) {
    let kernels = Table::parse(real_array("XE_HPM_FILM_GRAIN")).unwrap().kernels();
    let kernels = repeated(&kernels, tenths);
    let [a, b] = [kernels.clone(), patched_all(&kernels)].map(|it| Table::new(it).unwrap());
    fs::write(folder.join("a.json"), a.to_json()).unwrap();
    fs::write(folder.join("member"), patched(&kernels[0])).unwrap();
    write_arrays(folder, [a, b].map(|table| table.to_bytes().unwrap()), 1);
}

/// A native kernel of up to 1.9 MB. Code of over 2 MiB cannot be patched.
fn raw(folder: &Path, tenths: usize) {
    let code = real_array("IGVP3DLUT_GENERATION_XE2_HPG").repeat(5 * tenths);
    write_arrays(folder, [code.clone(), patched(&code).to_vec()], 1);
}

fn many_packs(folder: &Path, tenths: usize) {
    write_arrays(folder, small_packs(), 600 * tenths);
}

fn many_tables(folder: &Path, tenths: usize) {
    let table = |code: Vec<u8>| Table::new(vec![code.into()]).unwrap().to_bytes().unwrap();
    write_arrays(folder, small_kernels().map(table), 600 * tenths);
}

fn many_raw(folder: &Path, tenths: usize) {
    write_arrays(folder, small_kernels(), 600 * tenths);
}

/// A small native kernel, before and after a patch.
pub fn small_kernels() -> [Vec<u8>; 2] {
    let code = small_kernel();
    [code.to_vec(), patched(&code).to_vec()]
}

/// A pack of that kernel, before and after the patch.
pub fn small_packs() -> [Vec<u8>; 2] {
    let pack = |code: Vec<u8>| Pack::new(vec![code.into(), link_file(1)]).unwrap();
    small_kernels().map(|code| pack(code).to_bytes().unwrap())
}

fn small_kernel() -> Blob {
    real_array("IGVPFC_420PL3_OUTPUT_GENERATION_XE2")
}

/// A link file in which the first slot exports a label, and each of the other `slots` imports it.
fn link_file(slots: u32) -> Blob {
    let header = [0x10000, 8 * slots, slots - 1, 1];
    let records = (0..slots).flat_map(|slot| [slot, u32::from(slot == 0)]);
    Vec::from_iter(header.into_iter().chain(records).flat_map(u32::to_le_bytes)).into()
}

fn real_array(symbol: &str) -> Blob {
    let driver = File::open(common::driver_path()).unwrap();
    let mut entries = driver.entries().iter();
    entries.find(|entry| entry.name().is_some_and(|name| *name == symbol)).unwrap().bytes().unwrap()
}

fn real_pack(symbol: &str) -> Pack {
    Pack::parse(real_array(symbol)).unwrap()
}

/// So many copies of `parts`, without the empty ones at the front, so that there is a member 0.
fn repeated(parts: &[Blob], times: usize) -> Vec<Blob> {
    let copies = parts.iter().cycle().take(times * parts.len());
    copies.skip_while(|part| part.is_empty()).cloned().collect()
}

/// The bytes with one bit changed, which in native code picks another destination register.
fn patched(bytes: &[u8]) -> Blob {
    let mut bytes = bytes.to_vec();
    if let Some(byte) = bytes.get_mut(7) {
        *byte ^= 1;
    }
    bytes.into()
}

fn patched_all(parts: &[Blob]) -> Vec<Blob> {
    parts.iter().map(|part| patched(part)).collect()
}

fn write_pack(folder: &Path, members: &[Blob]) {
    let [a, b] = [members.to_vec(), patched_all(members)].map(|it| Pack::new(it).unwrap());
    fs::write(folder.join("a.json"), a.to_json()).unwrap();
    fs::write(folder.join("member"), patched(&members[0])).unwrap();
    write_arrays(folder, [a, b].map(|pack| pack.to_bytes().unwrap()), 1);
}

/// Writes `a` and `b`, and for each a source and a library with `count` arrays of its bytes.
pub fn write_arrays(folder: &Path, sides: [Vec<u8>; 2], count: usize) {
    for (name, bytes) in ["a", "b"].into_iter().zip(sides) {
        fs::write(folder.join(name), &bytes).unwrap();

        let array = |index| crate::common::c_source(&format!("A{index}"), Word::U32, &bytes);
        let source = String::from_iter((0..count).map(array));
        fs::write(folder.join(format!("{name}.c")), source).unwrap();

        let symbol = |index| {
            let (symbol, size) = (format!("A{index}"), bytes.len());
            format!(
                ".globl {symbol}\n.type {symbol}, %object\n.size {symbol}, {size}\n\
                 .balign 32\n{symbol}: .incbin \"{name}\"\n"
            )
        };
        let assembly = ".section .rodata\n".to_owned() + &String::from_iter((0..count).map(symbol));
        fs::write(folder.join("library.s"), assembly).unwrap();
        let mut link = Command::new("cc");
        link.args(["-shared", "-nostdlib", "library.s", "-o", &format!("{name}.so")]);
        assert!(link.current_dir(folder).status().expect("cc is installed").success());
    }
}
