//! Headers, and selecting a member by its name.

use std::fs;

use isakit::Blob;
use isakit::file::File;
use isakit::pack::{Names, Pack};

use super::{codes, named, sample};

fn header(defines: &[&str]) -> isakit::Result<Names> {
    Names::parse(String::from_iter(defines.iter().map(|define| format!("#define {define}\n"))))
}

#[test]
fn the_prefix_is_that_of_the_total_or_else_the_first_family() {
    let first = |defines| header(defines).unwrap().get(0).unwrap().to_string();
    assert_eq!(first(&["IDR_CODEC_All_AVC 0"]), "All_AVC");
    assert_eq!(first(&["IDR_VP_G9_Blend 0", "IDR_VP_G9_TOTAL_NUM_KERNELS 1"]), "Blend");
    assert_eq!(first(&["GUARD_H 1", "IDR_Blend 0"]), "Blend");
}

#[test]
fn a_header_fits_its_total_or_else_any_pack_that_has_its_slots() {
    let fitting = |defines| {
        let names = header(defines).unwrap();
        let pack = |count| Pack::new(vec![Blob::default(); count]).unwrap();
        let fits = |&count: &usize| pack(count).set_names(names.clone()).is_ok();
        (names.slot_count(), Vec::from_iter((1..7).filter(fits)))
    };
    assert_eq!(fitting(&["IDR_VP_A 3"]), (4, vec![4, 5, 6]));
    assert_eq!(fitting(&["IDR_VP_A 3", "IDR_VP_TOTAL_NUM_KERNELS 5"]), (5, vec![5]));

    let mut pack = Pack::new(vec![Blob::default(); 2]).unwrap();
    let error = pack.set_names(header(&["IDR_VP_A 3"]).unwrap()).unwrap_err();
    assert_eq!(error.message(), "the pack has 2 slots, and the header has 4");
}

#[test]
fn a_definition_may_be_repeated_but_not_changed() {
    let [slot, total] = ["IDR_VP_A 0", "IDR_VP_TOTAL_NUM_KERNELS 2"];
    assert!(header(&[slot, total, slot, total]).is_ok());
    let error = header(&[slot, total, "IDR_VP_TOTAL_NUM_KERNELS 3"]).unwrap_err();
    assert_eq!(error.message(), "`IDR_VP_TOTAL_NUM_KERNELS` is both 2 and 3");
}

#[test]
fn names_and_numbers_have_limits() {
    let is_read =
        |length, slot| header(&[&format!("IDR_VP_{} {slot}", "n".repeat(length))]).is_ok();
    assert!(is_read(256, 65536) && !is_read(257, 0) && !is_read(1, 65537));
}

#[test]
fn only_a_vp_header_names_the_link_file() {
    let check = |define| {
        let mut pack = Pack::new(vec![vec![0; 12].into()]).unwrap();
        pack.set_names(header(&[define]).unwrap()).unwrap();
        codes(pack.check())
    };
    assert_eq!(check("IDR_VP_LinkFile 0"), ["pack-member-damaged"]);
    assert_eq!(check("IDR_CODEC_LinkFile 0"), [""; 0]);
}

#[test]
fn a_name_may_have_the_prefix_and_any_case_unless_that_is_ambiguous() {
    let members = vec![b"0".into(), b"1".into(), b"2".into(), Blob::default()];
    let pack = named(members.clone(), &["Copy", "COPY", "Blend_Alpha", "Unused"]);
    for (selector, slot) in [("Copy", 0), ("COPY", 1), ("blend_alpha", 2), (" idr_vp_COPY ", 1)] {
        assert_eq!(pack.member(selector).unwrap(), members[slot], "{selector}");
    }
    let error = |pack: &Pack, selector| pack.member(selector).unwrap_err().to_string();
    assert_eq!(error(&pack, "copy"), "`copy` fits slot 0 and slot 1; pick one by its number");
    assert_eq!(error(&pack, "Unused"), "Unused is empty in this pack");
    assert_eq!(error(&pack, "Unusd"), "no member is called `Unusd`; did you mean `Unused`?");
    assert!(error(&Pack::new(members).unwrap(), "Copy").contains("the members have no names"));
}

#[test]
fn a_folder_of_over_1000_files_is_asked_only_for_the_usual_headers() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("a.c"), sample("igvpkrn_demo.c")).unwrap();
    fs::write(path("mykrnheader.h"), sample("vpkrnheader.h")).unwrap();
    let has_names = || {
        let file = File::open(path("a.c")).unwrap();
        file.only().unwrap().describe().unwrap().text.contains("Blend")
    };
    (2..1000).for_each(|index| fs::write(path(&index.to_string()), "").unwrap());
    assert!(has_names());
    fs::write(path("one more"), "").unwrap();
    assert!(!has_names());
    fs::rename(path("mykrnheader.h"), path("vpkrnheader.h")).unwrap();
    assert!(has_names());
}
