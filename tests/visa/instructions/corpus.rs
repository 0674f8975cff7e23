//! Every instruction of the real kernels.

use std::collections::BTreeMap;

use isakit::gpu::Platform;
use isakit::visa::text::{assemble_for, disassemble_kernel};
use isakit::visa::{Object, Relocations};

use super::listing::listing;
use crate::common::{genx_ir, real_objects, rows};

const INSTRUCTIONS: usize = 270_301;

#[test]
#[ignore = "needs the real corpus"]
fn opcodes_are_as_intels_reader_counts_them() {
    let (mut found, mut total) = (BTreeMap::new(), 0);
    for (id, bytes) in real_objects() {
        let object = Object::parse(bytes).unwrap();
        for kernel in object.kernels.iter().filter(|kernel| !kernel.body.code.is_empty()) {
            let mut counts = BTreeMap::new();
            for instruction in kernel.body.instructions(object.version) {
                *counts.entry(instruction.unwrap().mnemonic()).or_insert(0) += 1;
                total += 1;
            }
            let counts: Vec<_> = counts.iter().map(|(name, n)| format!("{name}={n}")).collect();
            found.insert((id.clone(), kernel.name.to_string()), counts.join(","));
        }
    }
    for row in rows("opcodes.tsv") {
        let key = (row["object"].clone(), row["kernel"].clone());
        assert_eq!(found.remove(&key).as_ref(), Some(&row["counts"]), "{key:?}");
    }
    assert_eq!((found, total), (BTreeMap::new(), INSTRUCTIONS));
}

#[test]
#[ignore = "needs the real corpus and GenX_IR"]
fn our_text_is_intels_and_intels_text_assembles_to_the_same_instructions() {
    let (mut total, mut faults) = (0, Vec::new());
    for (id, bytes) in real_objects() {
        let mut object = Object::parse(bytes).unwrap();
        if object.kernels.iter().all(|kernel| kernel.body.code.is_empty()) {
            continue;
        }
        make_globals_plain(&mut object);
        for (name, theirs) in genx_ir(&object.to_bytes().unwrap()) {
            // Intel's reader skips the byte behind `.mod`.
            let ours = listing(&disassemble_kernel(&object, &name).unwrap().text);
            let ours: Vec<_> = ours
                .iter()
                .map(|line| line.replacen(".mod ", " ", 1).replacen(".mod.", ".", 1))
                .collect();
            total += ours.len();
            let mut report = |fault: String| faults.push(format!("{id} {name}: {fault}"));
            if let Some(difference) = first_difference(&ours, &listing(&theirs)) {
                report(format!("printed {difference}"));
            }
            match assemble_for(&theirs, Platform::SKL).map(|assembly| assembly.object) {
                Ok(again) => {
                    let text = disassemble_kernel(&again, &name).unwrap().text;
                    if let Some(difference) = first_difference(&ours, &listing(&text)) {
                        report(format!("assembled {difference}"));
                    }
                }
                Err(diagnostics) => report(diagnostics.to_string()),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(total, INSTRUCTIONS);
}

/// `GenX_IR` crashes on file-scope variables. Turning their aliases into plain variables leaves the code as it is.
fn make_globals_plain(object: &mut Object) {
    object.globals.clear();
    for kernel in &mut object.kernels {
        kernel.relocations = Relocations::default();
        for variable in kernel.body.variables.iter_mut().filter(|it| it.alias_scope != 0) {
            (variable.alias, variable.alias_offset, variable.alias_scope) = (0, 0, 0);
        }
    }
}

fn first_difference(ours: &[String], theirs: &[String]) -> Option<String> {
    let at = (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at))?;
    Some(format!("{:?} against {:?}", ours.get(at), theirs.get(at)))
}
