//! Native code, and packs of it, for the tests of edits.

use isakit::file::{File, NewSource};
use isakit::native::{Generation, text};
use isakit::pack::Pack;
use isakit::visa::{KernelBuilder, Object, Platform, Version};

use crate::sandbox::Sandbox;

pub fn assemble(source: &str, generation: Generation) -> Vec<u8> {
    text::assemble(source, generation).unwrap().code
}

pub fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Each record is a slot, a label, a position, and whether it is an export.
pub fn link_file(records: &[(u32, u32, u32, bool)]) -> Vec<u8> {
    let exports = records.iter().filter(|record| record.3).count() as u32;
    let count = records.len() as u32;
    let mut bytes = words(&[0x10000, 8 * count, count - exports, exports]);
    for &(slot, label, position, is_export) in records {
        bytes.extend(words(&[slot | label << 16, position | u32::from(is_export)]));
    }
    bytes
}

pub fn source(name: &str, members: Vec<Vec<u8>>) -> String {
    let pack = Pack::new(members.into_iter().map(Into::into).collect()).unwrap();
    NewSource::new(name).source(&pack.to_bytes().unwrap()).unwrap().text().to_owned()
}

pub fn member(sandbox: &Sandbox, file: &str, array: &str, slot: usize) -> Vec<u8> {
    let file = File::open(sandbox.path(file)).unwrap();
    file.find(array).unwrap().parse::<Pack>().unwrap().members()[slot].to_vec()
}

/// A kernel for SKL that jumps so far. It has `added` under the jump, and ends with `last` in r9.
pub fn jumping_kernel(distance: u32, added: &str, last: u32) -> Vec<u8> {
    let moves = String::from_iter((2..7).map(|it| format!("mov (1) r{it}.0<1>:d 0:d\n")));
    let end = "send (8) null r127 0x27 0x02000010 {EOT}";
    let text = format!("(f0.0) jmpi {distance}\n{added}{moves}mov (1) r9.0<1>:d {last}:d\n{end}");
    assemble(&text, Generation::Gen9)
}

/// A table that holds only `kernel`.
pub fn table(kernel: Vec<u8>) -> Vec<u8> {
    [words(&[1, 64]), vec![0; 56], kernel].concat()
}

/// An object whose kernels are called `k0`, `k1` and so on, each with its `code` for SKL.
pub fn object(code: &[Vec<u8>]) -> Object {
    let mut object = Object::new(Version::new(3, 6));
    for (index, code) in code.iter().enumerate() {
        let kernel =
            KernelBuilder::new(format!("k{index}")).gen_binary(Platform::SKL, code.clone());
        object.add_kernel(kernel.build().unwrap()).unwrap();
    }
    object
}
