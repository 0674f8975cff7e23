//! Kernel packs and kernel tables: their bytes, their rules, and finding them in files.
#![cfg(feature = "file")]

mod layout;
mod links;
mod names;
mod patches;

use std::fs;

use isakit::file::{Entry, File, Format, Gate};
use isakit::pack::{Names, Pack, Table};
use isakit::{Blob, Finding};
use proptest::prelude::*;

use crate::common;

fn sample(name: &str) -> Vec<u8> {
    common::read(&common::repository_path("corpora/pack").join(name))
}

fn members(name: &str) -> Vec<Blob> {
    Pack::parse(sample(name)).unwrap().members().to_vec()
}

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn named(members: Vec<Blob>, names: &[&str]) -> Pack {
    let define = |(slot, name)| format!("#define IDR_VP_{name} {slot}\n");
    let header = String::from_iter(names.iter().enumerate().map(define));
    let mut pack = Pack::new(members).unwrap();
    pack.set_names(Names::parse(header).unwrap()).unwrap();
    pack
}

const NAMES: [&str; 6] = ["Blend", "Csc", "EOT", "LinkFile", "Save", "Unused"];

fn codes(findings: Vec<Finding>) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code).collect()
}

/// What is said of a member in an outline: its own line, and those below it.
fn outline_of(member: Vec<u8>) -> Vec<String> {
    let outline = Pack::new(vec![member.into()]).unwrap().outline().to_string();
    let without_hash = |line: &str| line.split(", hash").next().unwrap().trim().to_owned();
    outline.lines().skip(1).map(without_hash).collect()
}

fn holders(file: &File) -> Vec<&Entry> {
    let holds = |it: &&Entry| matches!(it.format(), Format::KernelPack | Format::KernelTable);
    file.entries().iter().filter(holds).collect()
}

fn spans(bytes: Vec<u8>) -> Vec<(usize, usize)> {
    holders(&File::parse(bytes).unwrap()).iter().map(|it| (it.offset(), it.size())).collect()
}

/// The members of a sample, with `value` written at `offset` of the one in `slot`.
fn with_bytes(name: &str, slot: usize, offset: usize, value: &[u8]) -> Vec<Blob> {
    let mut members = members(name);
    let mut bytes = members[slot].to_vec();
    bytes[offset..][..value.len()].copy_from_slice(value);
    members[slot] = bytes.into();
    members
}

#[test]
fn new_packs_and_tables_have_the_documented_layout() {
    let pack = Pack::new(vec![b"abcd".into(), Blob::default(), b"ef".into()]).unwrap();
    assert_eq!(pack.to_bytes().unwrap(), [words([0, 4, 4, 6]), b"abcdef".to_vec()].concat());
    let table = Table::new(vec![b"a".into(), b"b".into()]).unwrap().to_bytes().unwrap();
    assert_eq!(table, [&words([2, 64, 128]), &[0; 52][..], b"a", &[0; 63], b"b"].concat());
    assert!(Pack::new(Vec::new()).is_err() && Table::new(vec![Blob::default()]).is_err());
}

#[test]
fn the_samples_are_sound_and_come_back() {
    for name in ["vp.bin", "patch.bin", "codec.bin", "table.bin", "igvpkrn_demo.c"] {
        let file = File::parse(sample(name)).unwrap();
        assert_eq!(file.only().unwrap().check(), [], "{name}");
        assert_eq!(file.to_bytes().unwrap(), sample(name));
    }
}

#[test]
fn faults_are_located() {
    let place = |error: isakit::Error| (error.offset().unwrap(), error.path().to_owned());
    let pack = |values: &[u32]| place(Pack::parse(words(values.to_vec())).unwrap_err());
    assert_eq!(pack(&[1, 2]), (0, "starts[0]".into()));
    assert_eq!(pack(&[0, u32::MAX, 1]), (4, "starts[1]".into()));
    assert_eq!(pack(&[0, 4, 2, 9, 9]), (8, "starts[2]".into()));
    let table = |values: &[u32]| place(Table::parse(words(values.to_vec())).unwrap_err());
    assert_eq!(table(&[u32::MAX]), (0, "count".into()));
    assert_eq!(table(&[1, 64]), (4, "entries[0]".into()));
    assert!(Pack::parse(vec![0; 1 << 20]).unwrap().members().len() <= 1 << 16);
}

#[test]
fn a_header_reads_the_same_however_it_was_saved() {
    let clean = Names::parse("#define IDR_VP_A 0\n#define IDR_VP_B 8\n").unwrap();
    let saved =
        b"\xef\xbb\xbf # define\tIDR_VP_A (0u) // caf\xe9\r\n/*\r\n#define IDR_VP_C 1 */\r\n\
        #define IDR_VP_B \\\r\n 010\r\n#define IDR_VP_KERNEL_NAMES \\\r\n _T(\"A\")\r\n";
    assert_eq!(Names::parse(saved).unwrap(), clean);
    for second in ["IDR_VP_B 0", "IDR_VP_A 1", "IDR_VP_B 1 + 1", "IDR_CODEC_B 1"] {
        assert!(Names::parse(format!("#define IDR_VP_A 0\n#define {second}")).is_err(), "{second}");
    }
}

#[test]
fn each_rule_finds_its_fault() {
    let link = |offset, value: &[u8]| named(with_bytes("vp.bin", 3, offset, value), &NAMES).check();
    assert_eq!(codes(link(2, &[2])), ["link-header"]);
    assert_eq!(codes(link(8, &[2])), ["link-header"]);
    assert_eq!(codes(link(24, &[6])), ["link-slot"]);
    assert_eq!(codes(link(24, &[5])), ["link-empty-slot"]);
    assert_eq!(codes(link(18, &[2, 0, 1, 0, 0, 0, 0, 0, 2])), ["link-label"; 2]);
    assert_eq!(codes(link(26, &[9])), ["link-unresolved"]);
    assert_eq!(codes(link(28, &[52])), ["link-position"]);

    let with = |slot: usize, member: Vec<u8>| {
        let mut members = members("vp.bin");
        members[slot] = member.into();
        named(members, &NAMES)
    };
    let exports = words([0x10000, 65 * 8, 0, 65].into_iter().chain([[0, 1]; 65].concat()));
    assert_eq!(codes(with(3, exports).check()), ["link-exports"]);
    assert_eq!(codes(with(3, Vec::new()).check()), ["link-missing"]);
    assert_eq!(codes(with(3, vec![1; 20]).check()), ["pack-member-damaged"]);
    assert_eq!(codes(with(0, vec![1; 161 << 10]).check()), ["link-fragment-size"]);
    assert_eq!(codes(with(1, vec![1; 17]).check()), ["pack-member-size", "cut-native-code"]);

    let patch = |offset, value: &[u8]| named(with_bytes("patch.bin", 0, offset, value), &NAMES);
    assert_eq!(codes(patch(4, &[1]).check()), ["patch-version"]);
    assert_eq!(codes(patch(6, &[12]).check()), ["patch-platform"]);
    assert_eq!(codes(patch(8, &[255, 255]).check()), ["pack-member-damaged"]);
    assert_eq!(codes(named(members("patch.bin"), &["Other"]).check()), ["patch-name"]);
    let against = |code: Pack| codes(patch(4, &[0]).check_with(None, Some(&code)));
    assert_eq!(against(with(0, vec![1; 16])), ["patch-position"]);
    assert_eq!(against(with(1, Vec::new())), ["patch-no-code"]);
    assert_eq!(against(with(1, vec![1; 48])), ["patch-position"]);
    assert_eq!(against(with(4, Vec::new())), ["patch-no-code"]);
    assert_eq!(against(with(5, vec![1; 16])), ["patch-missing"]);
    let mut without_callee = members("patch.bin");
    without_callee[4] = Blob::default();
    assert_eq!(codes(named(without_callee, &NAMES).check()), ["patch-unresolved"; 2]);
    assert_eq!(against(Pack::parse(sample("codec.bin")).unwrap()), ["patch-slot-count"]);

    let codec =
        |offset, value: &[u8]| Pack::new(with_bytes("codec.bin", 4, offset, value)).unwrap();
    assert_eq!(codes(codec(0, &[0]).check()), ["pack-no-table"]);
    assert_eq!(codes(codec(40, &[1]).check()), ["table-start"]);
    assert_eq!(codes(codec(8, &[128, 1]).check()), ["table-empty-kernel"]);
}

#[test]
fn a_codec_pack_with_17_slots_is_judged_by_the_header_of_its_tree() {
    let tree = tempfile::tempdir().unwrap();
    let write = |path: &str, text: String| {
        fs::create_dir_all(tree.path().join(path).parent().unwrap()).unwrap();
        fs::write(tree.path().join(path), text).unwrap();
    };
    let bytes = Pack::new(members("codec.bin")[..17].to_vec()).unwrap().to_bytes().unwrap();
    write(
        "gen11/a.c",
        format!("char IGCODECKRN_G11[] = {bytes:?};").replace("= [", "= {").replace("];", "};"),
    );
    let check =
        || codes(File::open(tree.path().join("gen11/a.c")).unwrap().only().unwrap().check());
    assert_eq!(check(), [""; 0]);
    write(
        "media_driver/agnostic/common/codec/kernel/codeckrnheader.h",
        "#define IDR_CODEC_Copy 0\n#define IDR_CODEC_TOTAL_NUM_KERNELS 18\n".into(),
    );
    assert_eq!(check(), ["pack-slot-count"]);
}

#[test]
fn a_new_kernel_that_renumbers_the_rest_is_one_change_and_one_line() {
    let old = named(members("vp.bin"), &NAMES);
    let mut moved = with_bytes("vp.bin", 3, 16, &[5, 0, 1, 0, 1, 0, 0, 0, 1]);
    moved.insert(0, vec![7; 16].into());
    let new = named(moved, &[&["Alpha"], &NAMES[..]].concat());
    let kinds = Vec::from_iter(old.diff(&new).iter().map(|change| change.kind));
    assert_eq!(kinds, ["slot-count-changed", "member-added", "members-renumbered"]);
    let [old, new] = [old, new].map(|pack| pack.outline().to_string());
    assert!(old.lines().skip(1).eq(new.lines().skip(2)), "{old}{new}");
}

#[test]
fn entries_that_share_a_kernel_or_point_at_the_end_survive_a_replacement() {
    let bytes = [words([4, 136, 72, 136, 200]), vec![0; 44], vec![1; 64], vec![2; 64]].concat();
    let mut table = Table::parse(bytes).unwrap();
    table.replace(1, &[3; 65]).unwrap();
    table.replace(2, &[4; 16]).unwrap();
    let bytes = table.to_bytes().unwrap();
    assert_eq!(bytes[..20], words([4, 200, 72, 200, 264]));
    assert_eq!(bytes[64..], [&[3; 65][..], &[0; 63], &[4; 16], &[0; 48]].concat());
}

#[test]
fn a_pack_that_shrank_is_found_before_its_zeros() {
    for name in ["vp.bin", "patch.bin", "codec.bin"] {
        let bytes = [sample(name), vec![0; 1000]].concat();
        assert_eq!(Pack::parse(bytes.clone()).unwrap().members(), members(name));
        let source = format!("char a[] = {bytes:?};").replace("= [", "= {").replace("];", "};");
        assert_eq!(
            File::parse(source.into_bytes()).unwrap().only().unwrap().size(),
            sample(name).len()
        );
    }
}

#[test]
fn a_codec_pack_that_shrank_to_one_plain_member_is_still_found() {
    let mut members = vec![Blob::default(); 18];
    members[6] = vec![0xab; 32].into();
    let bytes = [Pack::new(members).unwrap().to_bytes().unwrap(), vec![0; 100]].concat();
    assert_eq!(spans(bytes).len(), 1);
}

#[test]
fn without_symbols_they_are_found_across_any_window_boundary() {
    let mut vp = members("vp.bin");
    vp.resize(973, Blob::default());
    vp.swap(3, 99);
    let vp = Pack::new(vp).unwrap().to_bytes().unwrap();
    for object in [vp, sample("codec.bin"), sample("table.bin")] {
        for start in [64, (1 << 18) - 16, 1 << 18] {
            let bytes =
                [vec![0xff; 16], vec![0; start - 16], object.clone(), vec![0xff; 64]].concat();
            assert_eq!(spans(bytes), [(start, object.len())]);
        }
    }
}

#[test]
fn lookup_tables_are_not_packs() {
    for length in 2..300 {
        let ramps = [1, 4, 16, 64].map(|step| words((0..length).map(|at| at * step)));
        let others = [
            words((0..length).map(|at| at * at)),
            words((0..length).map(|_| 0)),
            words((0..length).map(|at| [0, 0, 32, 64, 1].get(at as usize).copied().unwrap_or(0))),
        ];
        for table in ramps.into_iter().chain(others) {
            for zeros in [0, 256] {
                assert_eq!(spans([&table[..], &vec![0; zeros]].concat()), [], "{table:?} {zeros}");
            }
        }
    }
}

/// A sample with a few bytes changed.
fn variant(names: &'static [&str]) -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let edits = prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..3);
    (prop::sample::select(names), edits).prop_map(|(name, edits)| {
        let (old, mut new) = (sample(name), sample(name));
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut new) = byte);
        (old, new)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, failure_persistence: None, ..<_>::default() })]

    #[test]
    fn any_members_come_back(members in prop::collection::vec(prop::collection::vec(0..3_u8, 0..9), 1..9)) {
        let members = Vec::from_iter(members.into_iter().map(Blob::from));
        let pack = Pack::parse(Pack::new(members.clone()).unwrap().to_bytes().unwrap()).unwrap();
        prop_assert_eq!(pack.members(), members);
    }

    #[test]
    fn a_pack_comes_back_and_review_hides_nothing(
        (before, after) in variant(&["vp.bin", "patch.bin", "codec.bin"]),
        has_names: bool,
    ) {
        let parsed = Pack::parse(after.clone());
        prop_assume!(parsed.is_ok());
        let (mut old, mut new) = (Pack::parse(before.clone()).unwrap(), parsed.unwrap());
        if has_names && old.members().len() == 6 && new.members().len() == 6 {
            [old, new] = [old, new].map(|pack| named(pack.members().to_vec(), &NAMES));
        }
        let after = if has_names { new.to_bytes().unwrap() } else { after };
        new.check_with(None, Some(&old));
        prop_assert_eq!(&new.to_bytes().unwrap(), &after);
        prop_assert_eq!(&Pack::from_json(new.to_json()).unwrap().to_bytes().unwrap(), &after);
        prop_assert_eq!(old.diff(&new).is_empty(), before == after);
        prop_assert_eq!(old.outline().to_string() == new.outline().to_string(), before == after);
    }

    #[test]
    fn a_table_comes_back_and_review_hides_nothing((before, after) in variant(&["table.bin"])) {
        let parsed = Table::parse(after.clone());
        prop_assume!(parsed.is_ok());
        let (old, new) = (Table::parse(before.clone()).unwrap(), parsed.unwrap());
        prop_assert_eq!(&Table::from_json(new.to_json()).unwrap().to_bytes().unwrap(), &after);
        prop_assert_eq!(old.diff(&new).is_empty(), before == after);
        prop_assert_eq!(old.outline().to_string() == new.outline().to_string(), before == after);
    }
}

fn real_library() -> Vec<u8> {
    common::read(&common::corpus_folder().join("hosts/iHD_drv_video.so"))
}

fn expected() -> Vec<common::Row> {
    common::rows("packs.tsv").into_iter().filter(|row| row["format"] != "raw").collect()
}

#[test]
#[ignore = "needs the real corpus"]
fn the_real_library_has_what_an_independent_reader_found() {
    let file = File::parse(real_library()).unwrap();
    assert_eq!(holders(&file).len(), expected().len());
    let mut errors = Vec::new();
    for (entry, row) in holders(&file).into_iter().zip(expected()) {
        let info: serde_json::Value =
            serde_json::from_str(&entry.describe_json().unwrap().text).unwrap();
        let found = [
            ("symbol", entry.selector()),
            ("format", entry.format().to_string()),
            ("offset", entry.offset().to_string()),
            ("size", info["size"].to_string()),
            ("slots", info["slot_count"].to_string()),
            ("members", info["members"].as_array().unwrap().len().to_string()),
            ("sha256", common::sha256(&entry.document().unwrap().to_bytes().unwrap())),
        ];
        assert_eq!(common::Row::from(found.map(|(key, value)| (key.to_owned(), value))), row);
        for finding in entry.check().into_iter().filter(Finding::is_error) {
            errors.push(format!("{} {} {}", entry.selector(), finding.code, finding.path));
        }
    }
    let shipped_faults = [
        "IGVPKRN_G9 link-position members[673]",
        "IGVPKRN_G11_ICLLP link-position members[673]",
        "IGVPKRN_XE_XPM_CMFCPATCH patch-platform ",
        "IGVPKRN_XE_HPG_CMFCPATCH patch-platform members[5]",
        "IGVPKRN_XE_HPG_CMFCPATCH patch-position members[5]",
        "IGVPKRN_XE_HPG patch-position members[5]",
    ];
    assert_eq!(errors, shipped_faults);
}

#[test]
#[ignore = "needs the real corpus"]
fn the_real_library_has_the_same_without_its_symbols() {
    let mut bytes = real_library();
    // Without its section headers, an ELF file has no symbol table.
    bytes[0x28..0x30].fill(0);
    bytes[0x3c..0x40].fill(0);
    let span = |row: common::Row| (row["offset"].parse().unwrap(), row["size"].parse().unwrap());
    assert_eq!(spans(bytes), Vec::from_iter(expected().into_iter().map(span)));
}

#[test]
#[ignore = "needs the real corpus"]
fn a_real_pack_shrinks_inside_its_symbol_and_grows_back() {
    let replace = |library: Vec<u8>, code: Blob| {
        let file = File::parse(library).unwrap();
        let entry = file.find("IGCODECKRN_G9").unwrap();
        let mut members = entry.members().unwrap();
        let old = members.get("4.1").unwrap();
        members.replace("4.1", code).unwrap();
        let edited = Gate::new().force(true).update(&file, entry, members).unwrap();
        (Vec::from(edited.bytes), old)
    };
    let (shrunk, old) = replace(real_library(), vec![1; 16].into());
    assert!(replace(shrunk, old).0 == real_library());
}

#[test]
fn a_full_vp_pack_has_code_in_all_but_its_last_members() {
    // Two revisions of the driver, with the slot of their first `zzz_` member.
    for (slots, first_opaque) in [(971, 937), (973, 939)] {
        let mut members = vec![Blob::default(); slots];
        members[first_opaque - 1..].fill(vec![0x7f; 64].into());
        let findings = Pack::new(members).unwrap().check();
        let not_code = findings.iter().filter(|finding| finding.code == "not-native-code");
        let paths = Vec::from_iter(not_code.map(|finding| finding.path.to_string()));
        assert_eq!(paths, [format!("members[{}]", first_opaque - 1)]);
    }
}
