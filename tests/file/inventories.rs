//! Which files on disk another may take the place of.

use std::fs;

use isakit::file::{File, Inventory, Word};

use crate::common::{c_source, read, repository_path};

const DATA: &str = "const unsigned char gamma[] = {1, 2, 3};\n";

fn object() -> Vec<u8> {
    read(&repository_path("corpora/valid/no_gen_binary.isa"))
}

fn loss(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Option<String> {
    let [old, new] =
        [old.as_ref(), new.as_ref()].map(|it| Inventory::of(&File::parse(it.to_vec()).unwrap()));
    old.loss_to(Some(&new))
}

#[test]
fn a_source_is_worth_keeping_for_any_array_or_for_its_name_unless_it_is_empty() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, is_kept) in [
        ("gamma.txt", DATA, true),
        ("notes.c", "int answer;\n", true),
        ("notes.txt", "int answer;\n", false),
        ("empty.c", "", false),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        assert_eq!(Inventory::at(path).is_some(), is_kept, "{name}");
    }
}

#[test]
fn a_file_gives_way_only_to_one_of_its_kind_and_if_both_hold_an_object() {
    let numbers = String::from_iter(object().iter().map(|byte| format!("{byte},")));
    let source = format!("const unsigned char K[] = {{{numbers}}};\n");
    let binary = [vec![0], object()].concat();
    assert_eq!(loss(&source, c_source("OTHER", Word::U8, &object())), None);
    assert_eq!(loss(&binary, &binary), None);
    assert!(loss(&source, object()).is_some());
    assert!(loss(&source, DATA).is_some() && loss(DATA, &source).is_some());
    assert!(loss(&binary, [0; 64]).is_some());
}

#[test]
fn a_loss_names_only_the_code_that_would_be_gone() {
    let new = c_source("K", Word::U8, &object()) + "#define STAYS 1\n";
    let loss = loss(new.clone() + "#define GOES 2\n", new).unwrap();
    assert!(loss.contains("GOES") && !loss.contains("STAYS"), "{loss}");
}
