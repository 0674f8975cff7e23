//! Text and objects that Intel's compiler wrote side by side, with a writer that drops fields.

use isakit::visa::Object;
use isakit::visa::inst::Operand;
use isakit::visa::text::assemble;

use super::listing::listing;
use crate::common::{read, repository_path};

fn sample(file: &str) -> Vec<u8> {
    read(&repository_path("corpora/samples").join(file))
}

/// The size in version 4.1 of an operand that ends an instruction of the samples.
fn size(operand: &Operand) -> usize {
    match operand {
        Operand::Exec(_) => 1,
        Operand::Predication(_) | Operand::Symbol { .. } => 2,
        Operand::Predicate { .. } => 3,
        Operand::State { .. } => 5,
        Operand::Raw { .. } => 6,
        Operand::General { .. } => 9,
        Operand::Immediate { ty, .. } => 2 + usize::from(ty.size().unwrap()).max(4),
        _ => panic!("no size for {operand:?}"),
    }
}

#[test]
fn intels_text_assembles_to_the_fields_that_its_writer_kept() {
    for name in ["sum_skl", "sum_dg2"] {
        let text = String::from_utf8(sample(&format!("{name}.visaasm"))).unwrap();
        let object = assemble(&text).unwrap().object;
        let intels = Object::parse(sample(&format!("{name}.isa"))).unwrap();
        let (ours, theirs) = (&object.kernels[0].body, &intels.kernels[0].body);
        assert_eq!(ours.code.len(), theirs.code.len(), "{name}");
        assert_eq!(ours.instructions(object.version).count(), listing(&text).len(), "{name}");

        // What is left over at the end is memory that the writer never set.
        let mut rest = &theirs.code[..];
        for instruction in ours.instructions(object.version) {
            let mut instruction = instruction.unwrap();
            // Text does not say how labels are numbered, and its names have the number appended.
            if let Some(Operand::Symbol { id, .. }) = instruction.operand_mut("label") {
                let spelled = ours.strings.get(ours.labels[*id as usize].name).unwrap();
                let names = theirs.labels.iter().map(|it| theirs.strings.get(it.name).unwrap());
                let matches = (0..).zip(names).filter(|(_, name)| spelled.starts_with(name));
                *id = matches.max_by_key(|(_, name)| name.len()).unwrap().0;
            }
            // The writer drops as many fields from the end as there are `exec` and `pred`.
            let operands = instruction.operands().iter();
            let dropped = operands
                .clone()
                .filter(|it| matches!(it, Operand::Exec(_) | Operand::Predication(_)));
            let lost: usize = operands.rev().take(dropped.count()).map(size).sum();
            let mut bytes = instruction.to_bytes(object.version).unwrap();
            // The text of `fence_sw` shows only its top bit, and the others have no effect.
            if instruction.mnemonic() == "fence_sw" {
                bytes[1] |= rest[1] & 0x7f;
            }
            let kept = rest.split_off(..bytes.len() - lost).unwrap();
            assert_eq!(&bytes[..kept.len()], kept, "{name}: {instruction:?}");
        }
    }
}

#[test]
fn a_cache_load_is_encoded_as_intels_writer_does() {
    let text = ".version 4.1\n.kernel k\n.decl v v_type=G type=ud num_elts=64\n\
                lsc_load.ugm (M1, 16) v:d32 flat[v]:a64";
    let object = assemble(text).unwrap().object;
    let code = &object.kernels[0].body.code;
    // From the opcode to the channels, which come before the first variable.
    let start = &code[code.len() - 50..][..20];
    assert_eq!(start[0], 0x89);
    assert!(sample("blend_pvc.isa").windows(20).any(|bytes| bytes == start), "{start:02x?}");
}
