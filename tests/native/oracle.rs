//! The codec against both versions of `iga64`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use isakit::file::File;
use isakit::native::text::{assemble, disassemble};
use isakit::native::{Generation, Opcode, decode};
use isakit::pack::Pack;
use isakit::visa::Object;

use crate::agreement::{agrees_on_code, agrees_on_instructions, assembles_alike};
use crate::codec::known_instructions;
use crate::common::{corpus_folder, real_objects};
use crate::iga::Iga;
use crate::opencl::compiled_kernels;
use crate::samples::samples;

fn both_versions(generation: Generation) -> impl Iterator<Item = Iga> {
    Iga::old(generation).into_iter().chain([Iga::new(generation)])
}

/// Every instruction decodes, and both versions of `iga64` agree wherever they take the text.
fn holds(name: &str, code: &[u8], generation: Generation) {
    for decoded in decode(code, generation).filter(|it| !it.is_padding()) {
        decoded
            .instruction
            .unwrap_or_else(|fault| panic!("{name} at {:#x}: {fault}", decoded.offset));
    }
    // The newer one refuses a `madm` of the older compiler, also in its own text.
    let mut is_taken = false;
    for iga in both_versions(generation) {
        let asked =
            agrees_on_code(&iga, code).unwrap_or_else(|problem| panic!("{name}: {problem}"));
        is_taken |= asked.about_our_text;
    }
    assert!(is_taken, "no iga64 takes our text of {name}");
}

#[test]
#[ignore = "needs both versions of iga64"]
fn instructions_of_every_opcode() {
    for &generation in Generation::ALL {
        let mut samples = samples(generation, 40);
        samples.extend(
            known_instructions().into_iter().filter(|it| it.0 == generation).map(|it| it.2),
        );
        let mut compared = BTreeSet::new();
        for iga in both_versions(generation) {
            let agreed = agrees_on_instructions(&iga, &samples);
            compared
                .extend(agreed.unwrap_or_else(|problems| panic!("{generation:?}: {problems:#?}")));
        }
        for &opcode in Opcode::ALL.iter().filter(|&&it| it != Opcode::Illegal) {
            // It cannot assemble these two for HSW.
            let is_beyond_it =
                generation == Generation::Gen7_5 && matches!(opcode, Opcode::Brc | Opcode::Dim);
            let exists = opcode.number(generation).is_some() && !is_beyond_it;
            assert_eq!(compared.contains(&(opcode, false)), exists, "{opcode} on {generation:?}");
        }
        let compact = compared.iter().filter(|(_, is_compact)| *is_compact).count();
        assert!(compact >= 30, "only {compact} opcodes were compact on {generation:?}");
    }
}

#[test]
#[ignore = "needs the corpus and both versions of iga64"]
fn gen_binaries() {
    let mut binaries = BTreeMap::new();
    for (id, bytes) in real_objects() {
        for binary in Object::parse(&bytes).unwrap().kernels.iter().flat_map(|it| &it.gen_binaries)
        {
            binaries.insert(
                (binary.bytes.to_vec(), Generation::of(binary.platform).unwrap()),
                id.clone(),
            );
        }
    }
    assert!(binaries.len() > 100, "{}", binaries.len());
    for ((code, generation), id) in binaries {
        holds(&id, &code, generation);
    }
}

/// Nothing in a library says which GPU a member is for, so each is read as another's in turn.
#[test]
#[ignore = "needs the corpus"]
fn pack_members_come_back() {
    let library = File::open(corpus_folder().join("hosts/iHD_drv_video.so")).unwrap();
    let packs: Vec<Pack> =
        library.entries().iter().filter_map(|entry| entry.parse().ok()).collect();
    let members: BTreeSet<&[u8]> = packs.iter().flat_map(Pack::members).map(|it| &it[..]).collect();
    assert!(members.len() > 1000, "{}", members.len());
    for (member, &generation) in members.into_iter().zip(Generation::ALL.iter().cycle()) {
        assert!(assemble(&disassemble(member, generation), generation).unwrap().code == member);
    }
}

#[test]
#[ignore = "needs the corpus and iga64"]
fn the_media_drivers_sources() {
    let iga = Iga::new(Generation::Gen11);
    let paths: Vec<_> =
        fs::read_dir(corpus_folder().join("gen11")).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(paths.len(), 930);
    for path in paths {
        assert_eq!(
            assembles_alike(&iga, &fs::read_to_string(&path).unwrap()),
            Ok(true),
            "{}",
            path.display()
        );
    }
}

#[test]
#[ignore = "needs both versions of ocloc and iga64"]
fn compiled_opencl() {
    for kernel in compiled_kernels() {
        holds(&kernel.name, &kernel.code, kernel.generation);
    }
}
