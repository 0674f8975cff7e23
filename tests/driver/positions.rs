//! After instructions are added to fragments, the driver joins the old kernel plus those instructions.

use std::collections::HashMap;
use std::fs;

use isakit::file::{File, Place};
use isakit::gpu::Gpu;
use isakit::native::{Generation, Instruction, Operand, decode, text};
use isakit::pack::Pack;

use crate::driver::{Driver, Job, shipped_array};
use crate::patched::{PACKS, joined_member};

const MARKER: &str = "(W) mov (1) null<1>:ud 0x1234ABCD:ud";

/// A library cannot grow, so the largest member, which no blend uses, gives up its end.
fn make_room(driver: &Driver, name: &str) -> Pack {
    let (offset, shipped) = shipped_array(name);
    let mut members = Pack::parse(shipped.clone()).unwrap().members().to_vec();
    let largest = members.iter_mut().max_by_key(|member| member.len()).unwrap();
    *largest = largest[..largest.len() - 1024].to_vec().into();
    let pack = Pack::new(members).unwrap();
    let mut bytes = pack.to_bytes().unwrap();
    bytes.resize(shipped.len(), 0);
    driver.overwrite(offset, &bytes);
    pack
}

/// The instructions that are no marker, with each target as an index among them, and the markers'
/// number. Distances to wait for count the markers too, and are left out.
fn without_markers(kernel: &[u8], generation: Generation) -> (Vec<Instruction>, usize) {
    let marker = Instruction::decode(&text::assemble(MARKER, generation).unwrap().code, generation);
    let mut indexes = HashMap::new();
    let mut kept = Vec::new();
    let mut markers = 0;
    for decoded in decode(kernel, generation).filter(|decoded| !decoded.is_padding()) {
        let instruction = decoded.instruction.unwrap();
        indexes.insert(decoded.offset as i64, kept.len() as i32);
        if instruction.sources == marker.unwrap().sources {
            markers += 1;
        } else {
            kept.push((decoded.offset, instruction));
        }
    }
    for (offset, instruction) in &mut kept {
        instruction.original = None;
        instruction.swsb.distance = None;
        for source in instruction.sources.iter_mut() {
            if let Operand::Target(distance) = source {
                // Shipped code jumps into its padding too.
                *distance = *indexes.get(&(*offset as i64 + i64::from(*distance))).unwrap_or(&-1);
            }
        }
    }
    (kept.into_iter().map(|(_, instruction)| instruction).collect(), markers)
}

#[test]
#[ignore = "needs the media driver"]
fn the_joined_kernel_is_the_old_one_plus_the_patch() {
    for (gpu, name) in PACKS {
        let generation = gpu.parse::<Gpu>().unwrap().specs().unwrap().generation;
        let driver = Driver::new();
        let old = driver.submitted(gpu, Job::Blend).unwrap();
        let mut pack = make_room(&driver, name);

        // As bytes: the marker goes to the start of every fragment that jumps to another.
        let marker = text::assemble(MARKER, generation).unwrap().code;
        let library = File::open(driver.library()).unwrap();
        for piece in library.find(name).unwrap().pieces().unwrap() {
            if let Place::Member(slot) = piece.place
                && piece.anchors.iter().any(|anchor| anchor.is_linked_jump())
            {
                pack.replace(&slot.to_string(), [&marker[..], &piece.bytes].concat()).unwrap();
            }
        }
        fs::write(driver.path("pack.bin"), pack.to_bytes().unwrap()).unwrap();
        driver.isakit(&format!("embed pack.bin --into LIB --object {name} --in-place"));

        // As text: it goes after the first instruction of one more.
        let choice = format!("LIB --object {name} --member {}", joined_member(&pack, &old).0);
        driver.isakit(&format!("gen dis {choice} -o k.asm"));
        let listing = fs::read_to_string(driver.path("k.asm")).unwrap();
        let mut lines = Vec::from_iter(listing.lines());
        lines.insert(lines.iter().position(|line| line.contains("|M")).unwrap() + 1, MARKER);
        fs::write(driver.path("k.asm"), lines.join("\n")).unwrap();
        driver.isakit(&format!("gen asm {choice} --with k.asm --in-place"));

        let new = driver.submitted(gpu, Job::Blend).unwrap();
        let (instructions, markers) = without_markers(&new, generation);
        assert!(markers >= 2, "{gpu}: {markers}");
        let expected = without_markers(&old, generation).0;
        assert_eq!(instructions.len(), expected.len(), "{gpu}");
        for (index, (found, expected)) in instructions.iter().zip(&expected).enumerate() {
            assert!(found == expected, "{gpu}, instruction {index}:\n{found}\n{expected}");
        }
    }
}
