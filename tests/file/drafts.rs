//! Several edits that are saved together.

use std::fs;
use std::path::PathBuf;

use isakit::ErrorKind;
use isakit::file::{Draft, Edited, Gate, OpenOptions};
use isakit::visa::Object;
use tempfile::TempDir;

use crate::common::repository_path;

/// A source whose header repeats the length of its array, which is 334.
fn source_with_header() -> (TempDir, PathBuf, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (source, header) = (folder.path().join("k.c"), folder.path().join("k.h"));
    let text = fs::read_to_string(repository_path("corpora/sources/plain.c")).unwrap();
    fs::write(&source, format!("#include \"k.h\"\n{text}")).unwrap();
    fs::write(&header, "extern const unsigned char blur[334];\n").unwrap();
    (folder, source, header)
}

/// Adds a flag, which takes 6 bytes and those of its name.
fn add_flag(draft: &Draft, name: &str) -> Edited {
    let entry = draft.file().only().unwrap();
    let mut object: Object = entry.parse().unwrap();
    object.kernels[0].body.set_attribute(name, isakit::visa::AttributeValue::Flag).unwrap();
    draft.file().update(entry, object, None).unwrap()
}

#[test]
fn a_header_follows_every_edit() {
    let (_folder, source, header) = source_with_header();
    let mut draft = Draft::open(&source, &OpenOptions::new()).unwrap();
    for (names, length) in [(["A", "BB"], 334 + 7 + 8), (["C", "DD"], 334 + 2 * (7 + 8))] {
        let before = fs::read(&header).unwrap();
        for name in names {
            draft.apply(add_flag(&draft, name)).unwrap();
            assert_eq!(draft.file().only().unwrap().check(), []);
        }
        assert_eq!(fs::read(&header).unwrap(), before);
        draft.save().unwrap();
        assert!(fs::read_to_string(&header).unwrap().contains(&format!("blur[{length}]")));
        assert!(fs::read_to_string(&source).unwrap().contains(&format!("blur_size = {length};")));
    }
}

#[test]
fn a_file_that_has_changed_is_not_replaced() {
    for changed in 0..2 {
        let (_folder, source, header) = source_with_header();
        let mut draft = Draft::open(&source, &OpenOptions::new()).unwrap();
        draft.apply(add_flag(&draft, "A")).unwrap();
        let paths = [&source, &header];
        fs::write(paths[changed], "// Another's work.\n").unwrap();
        let before = paths.map(|path| fs::read(path).unwrap());
        assert_eq!(draft.save().unwrap_err().kind(), ErrorKind::Refused);
        assert_eq!(paths.map(|path| fs::read(path).unwrap()), before);
    }
}

#[test]
fn an_edit_of_an_earlier_draft_is_refused() {
    let (_folder, source, _) = source_with_header();
    let mut draft = Draft::open(&source, &OpenOptions::new()).unwrap();
    let [first, second] = ["A", "B"].map(|name| add_flag(&draft, name));
    draft.apply(first).unwrap();
    assert_eq!(draft.apply(second).unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn an_error_of_the_system_keeps_its_number() {
    let error = Draft::open("no such file", &OpenOptions::new()).unwrap_err();
    assert_eq!(error.raw_os_error(), fs::read("no such file").unwrap_err().raw_os_error());
}

#[test]
fn a_copy_replaces_a_generated_source_but_no_hand_written_code() {
    let (folder, source, _) = source_with_header();
    let draft = Draft::open(&source, &OpenOptions::new()).unwrap();
    let copy = folder.path().join("copy.c");
    let tables = "const unsigned char first[] = {1};\nconst unsigned char second[] = {2};\n";

    let program = format!("{tables}int main(void) {{ return first[0]; }}\n");
    fs::write(&copy, &program).unwrap();
    assert!(draft.save_copy(&copy, &Gate::new(), |_| {}).is_err());
    assert_eq!(fs::read_to_string(&copy).unwrap(), program);

    fs::write(&copy, tables).unwrap();
    draft.save_copy(&copy, &Gate::new(), |_| {}).unwrap();
    assert_eq!(fs::read(&copy).unwrap(), fs::read(&source).unwrap());
}
