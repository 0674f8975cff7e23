//! Two folders, `a` and `b`, of sources in which every kernel has changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use isakit::file::Word;

use crate::{Shape, objects, packs};

pub fn shapes() -> Vec<Shape> {
    vec![
        Shape::new("tree", tree, COMMANDS),
        Shape::new("flat", flat, COMMANDS),
        Shape::new("moved", moved, &["diff a b"]),
        Shape::new(
            "commits",
            commits,
            &["diff --rev HEAD", "diff --rev HEAD~", "check --since HEAD~"],
        ),
    ]
}

const COMMANDS: &[&str] = &["scan a", "check a", "diff a b", "diff a b --stat"];

/// Thirty sources to a folder.
fn tree(folder: &Path, tenths: usize) {
    write_sources(folder, tenths, |_, index| format!("{}/kernel{index}", index / 30).into());
}

/// All in one folder, so that each source has every header beside it.
fn flat(folder: &Path, tenths: usize) {
    write_sources(folder, tenths, |_, index| format!("kernel{index}").into());
}

/// No path is on both sides.
fn moved(folder: &Path, tenths: usize) {
    write_sources(folder, tenths, |side, index| format!("{}/{side}{index}", index / 30).into());
}

/// A repository in which `a` is added, one file of it is changed, and then all are.
fn commits(folder: &Path, tenths: usize) {
    tree(folder, tenths);
    let script = "commit() { git add a && git -c user.name=a -c user.email=a@b commit -qm a; }
        git init -q && commit && cp b/0/kernel2.c a/0 && commit && cp -R b/. a && commit && rm -r b";
    assert!(
        Command::new("sh").args(["-c", script]).current_dir(folder).status().unwrap().success()
    );
}

/// Writes sources of objects, packs and raw kernels in turn, each with a header.
fn write_sources(folder: &Path, tenths: usize, stem: fn(&str, usize) -> PathBuf) {
    let mut object = objects::small_object(1);
    let objects = [0, 32].map(|shift| {
        object.kernels[0].inputs[0].offset += shift;
        object.to_bytes().unwrap()
    });
    let contents = [objects, packs::small_packs(), packs::small_kernels()];
    for (index, sides) in contents.iter().cycle().take(600 * tenths).enumerate() {
        for (side, bytes) in ["a", "b"].into_iter().zip(sides) {
            let (path, name) = (folder.join(side).join(stem(side, index)), format!("A{index}"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let source = crate::common::c_source(&name, Word::U32, bytes);
            fs::write(path.with_extension("c"), source).unwrap();
            let header = format!("extern const unsigned int {name}[];\n");
            fs::write(path.with_extension("h"), header).unwrap();
        }
    }
}
