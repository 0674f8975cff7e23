//! Packs that the driver's linker refuses or miswrites: `check` must find an error in each.

use isakit::Blob;
use isakit::pack::Pack;

use crate::driver::{Driver, Job, shipped_array};

const LINK_FILE: usize = 99;
/// `Call_CSC`, which every blend of YUV into RGB joins, and which calls another fragment.
const CALLER: usize = 12;

/// The members of Tiger Lake's code pack and patch pack.
#[derive(Clone)]
struct Pair {
    code: Vec<Vec<u8>>,
    patches: Vec<Vec<u8>>,
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..][..4].try_into().unwrap()) as usize
}

impl Pair {
    /// Where the caller's patch information has the entry of a section. Its index is its type.
    fn section_entry(&self, index: usize) -> usize {
        word(&self.patches[CALLER], 12) + 16 * index
    }

    fn section(&mut self, index: usize) -> &mut [u8] {
        let entry = self.section_entry(index);
        let member = &mut self.patches[CALLER];
        let start = word(member, entry + 8);
        let size = word(member, entry + 12);
        &mut member[start..][..size]
    }

    fn move_relocation(&mut self, to: usize) {
        self.section(2)[..4].copy_from_slice(&(to as u32).to_le_bytes());
    }

    /// Gives the label that the caller imports another number, in every record.
    fn renumber_label(&mut self, to: u8) {
        let records = &mut self.code[LINK_FILE][16..];
        let label = records.chunks(8).find(|record| word(record, 0) & 0xffff == CALLER).unwrap()[2];
        for record in records.chunks_mut(8).filter(|record| record[2] == label) {
            record[2] = to;
        }
    }
}

/// A finding, and what brings it about.
type Fault = (&'static str, fn(&mut Pair));

const FAULTS: &[Fault] = &[
    ("patch-missing", |pair| pair.patches[CALLER].clear()),
    ("patch-unresolved", |pair| {
        let name = word(pair.section(3), 24);
        pair.section(4)[name] = b'?';
    }),
    ("patch-platform", |pair| pair.patches[CALLER][6] = 14),
    ("patch-platform", |pair| {
        for member in pair.patches.iter_mut().filter(|member| member.starts_with(b"CMPI")) {
            member[6] = 12;
        }
    }),
    ("patch-version", |pair| pair.patches[CALLER][4] = 1),
    ("patch-sections", |pair| {
        let entry = pair.section_entry(2);
        pair.patches[CALLER][entry + 4] = 4;
    }),
    ("patch-sections", |pair| pair.section(3)[16] = 16),
    ("patch-position", |pair| pair.move_relocation(0)),
    ("patch-position", |pair| pair.move_relocation(pair.code[CALLER].len() - 8)),
    ("link-label", |pair| pair.renumber_label(16)),
    ("link-label", |pair| pair.renumber_label(64)),
    ("link-header", |pair| pair.code[LINK_FILE][8] += 1),
];

fn pack(members: &[Vec<u8>]) -> Pack {
    Pack::new(members.iter().cloned().map(Blob::from).collect()).unwrap()
}

fn members(bytes: Vec<u8>) -> Vec<Vec<u8>> {
    Pack::parse(bytes).unwrap().members().iter().map(|member| member.to_vec()).collect()
}

fn errors(pair: &Pair) -> Vec<&'static str> {
    let code = pack(&pair.code);
    let mut findings = pack(&pair.patches).check_with(None, Some(&code));
    findings.extend(code.check());
    findings.iter().filter(|finding| finding.is_error()).map(|finding| finding.code).collect()
}

#[test]
#[ignore = "needs the media driver"]
fn what_the_linker_refuses_or_miswrites_is_an_error() {
    let driver = Driver::new();
    let (code_offset, code) = shipped_array("IGVPKRN_G12_TGLLP_CMFC");
    let (patches_offset, patches) = shipped_array("IGVPKRN_G12_TGLLP_CMFCPATCH");
    let shipped = Pair { code: members(code), patches: members(patches) };
    let right = driver.submitted("TGL", Job::Blend).unwrap();
    assert_eq!(errors(&shipped), [""; 0]);

    for (index, (code, break_it)) in FAULTS.iter().enumerate() {
        let mut pair = shipped.clone();
        break_it(&mut pair);
        assert!(errors(&pair).contains(code), "fault {index}: {:?}", errors(&pair));
        driver.overwrite(code_offset, &pack(&pair.code).to_bytes().unwrap());
        driver.overwrite(patches_offset, &pack(&pair.patches).to_bytes().unwrap());
        assert!(
            driver.submitted("TGL", Job::Blend).as_ref() != Ok(&right),
            "fault {index} is harmless"
        );
    }
}
