//! The GPU that the name of an array or a file says.

use crate::file::Entry;
use crate::gpu::{Generation, Platform};
use crate::native;

/// What the driver calls its GPUs, longer names first. Both GPUs of Xe3P share an encoding.
const NAMES: [(&[&str], Platform); 11] = [
    (&["xe", "xpm", "plus"], Platform::PVCXT),
    (&["xe", "xpm"], Platform::XEHP_SDV),
    (&["xe", "hpg"], Platform::DG2),
    (&["xe", "hpm"], Platform::DG2),
    (&["g8"], Platform::BDW),
    (&["g9"], Platform::SKL),
    (&["g11"], Platform::ICLLP),
    (&["g12"], Platform::TGLLP),
    (&["xe2"], Platform::XE2),
    (&["xe3"], Platform::XE3),
    (&["xe3p"], Platform::NVL),
];
/// The kinds of product that may follow an architecture, as in `xe2lpg`.
const PRODUCT_KINDS: [&str; 5] = ["lpg", "hpg", "lpm", "hpm", "hpc"];

/// So many instructions of each piece test a name.
const SAMPLE: usize = 32;

/// The GPU of `code`, the untagged pieces of `entry`. One `given` GPU serves a whole tree or
/// library, so an array's own name comes before it. A file's name comes after it.
pub(super) fn of(entry: &Entry, code: &[&[u8]], given: Option<Platform>) -> Option<Platform> {
    match entry.name() {
        Some(name) => trusted(name, code).or(given),
        None => given.or_else(|| {
            let name = entry.origin().path.as_ref()?.file_name()?;
            trusted(name.as_encoded_bytes(), code)
        }),
    }
}

/// Older names can mislead: `IGVPKRN_G12_TGLLP` is Gen11 code. So the code must bear them out.
fn trusted(name: &[u8], code: &[&[u8]]) -> Option<Platform> {
    let platform = named(name)?;
    let generation = platform.generation()?;
    if generation >= Generation::Xe2 {
        return Some(platform);
    }
    let foreign = code.iter().filter(|piece| !suits(piece, generation)).count();
    Some(platform).filter(|_| 10 * foreign <= code.len())
}

/// Another GPU's instruction may decode too, but seldom with every bit explained.
pub(super) fn suits(code: &[u8], generation: Generation) -> bool {
    let mut count = 0;
    let mut explained = 0;
    for decoded in native::decode(code, generation).filter(|it| !it.is_padding()).take(SAMPLE) {
        let Ok(mut instruction) = decoded.instruction else { return false };
        instruction.original = None;
        count += 1;
        explained += usize::from(instruction.encode().is_ok_and(|bytes| *bytes == *decoded.bytes));
    }
    2 * explained >= count
}

/// The GPU, if the words of `name` have exactly one.
fn named(name: &[u8]) -> Option<Platform> {
    let name = String::from_utf8_lossy(name).to_ascii_lowercase();
    let words = name.split(|it: char| !it.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.map(without_product_kind));
    let mut platforms = (0..words.len()).filter_map(|start| {
        let found = NAMES.iter().find(|(name, _)| words[start..].starts_with(name));
        found.map(|&(_, platform)| platform)
    });
    platforms.next().filter(|&first| platforms.all(|other| other == first))
}

fn without_product_kind(word: &str) -> &str {
    let stem = PRODUCT_KINDS.iter().find_map(|kind| word.strip_suffix(kind));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(word)
}
