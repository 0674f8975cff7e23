//! The notes that say which GPU a program is for.

use object::LittleEndian as LE;
use object::read::elf::NoteIterator;

use super::Program;
use super::section::SHT_NOTE;
use crate::elf;
use crate::gpu::Platform;

pub(super) const SECTION: &str = ".note.intelgt.compat";
const OWNER: &[u8] = b"IntelGT";
const PRODUCT_FAMILY: u32 = 1;
const CORE_FAMILY: u32 = 2;
const PRODUCT_CONFIG: u32 = 6;

impl Program {
    /// The GPU that its code is for, if its notes name one that isakit knows.
    pub fn platform(&self) -> Option<Platform> {
        self.note(PRODUCT_FAMILY)
            .and_then(of_product)
            .or_else(|| of_config(self.note(PRODUCT_CONFIG)?))
            .or_else(|| of_core(self.note(CORE_FAMILY)?))
    }

    /// Intel's number for the product, such as 1274 for Battlemage.
    pub fn product_family(&self) -> Option<u32> {
        self.note(PRODUCT_FAMILY)
    }

    fn note(&self, kind: u32) -> Option<u32> {
        let section = self.sections.iter().find(|it| it.kind == SHT_NOTE && it.name == SECTION)?;
        let mut notes = NoteIterator::<elf::Header>::new(LE, 4, section.bytes()).ok()?;
        while let Some(note) = notes.next().ok()? {
            if note.n_type(LE).0 == kind && note.name().eq_ignore_ascii_case(OWNER) {
                return Some(u32::from_le_bytes(note.desc().try_into().ok()?));
            }
        }
        None
    }
}

fn of_product(family: u32) -> Option<Platform> {
    Some(match family {
        16 => Platform::BDW,
        17 => Platform::CHV,
        18..=20 => Platform::SKL,
        22 | 23 => Platform::BXT,
        24 => Platform::CNL,
        25..=28 => Platform::ICLLP,
        29..=33 | 1210 => Platform::TGLLP,
        1250 => Platform::XEHP_SDV,
        1270 | 1272 | 1273 => Platform::DG2,
        1271 => Platform::PVCXT,
        1274 | 1275 => Platform::XE2,
        1300 | 1340 => Platform::XE3,
        1360 => Platform::NVL,
        1380 => Platform::CRI,
        _ => return None,
    })
}

/// The top ten bits are the architecture, and the next eight its release.
fn of_config(config: u32) -> Option<Platform> {
    Some(match (config >> 22, config >> 14 & 0xff) {
        (12, 0..=10) => Platform::TGLLP,
        (12, 55..=57 | 70..=74) => Platform::DG2,
        (12, 60 | 61) => Platform::PVCXT,
        (20, _) => Platform::XE2,
        (30, _) => Platform::XE3,
        (35, 10) => Platform::NVL,
        (35, 11) => Platform::CRI,
        _ => return None,
    })
}

fn of_core(family: u32) -> Option<Platform> {
    Some(match family {
        11 => Platform::BDW,
        12 => Platform::SKL,
        15 | 16 => Platform::ICLLP,
        17 | 18 => Platform::TGLLP,
        0xc05 => Platform::XEHP_SDV,
        0xc07 => Platform::DG2,
        0xc08 => Platform::PVCXT,
        0xc09 => Platform::XE2,
        0x1e00 => Platform::XE3,
        0x2300 => Platform::NVL,
        _ => return None,
    })
}
