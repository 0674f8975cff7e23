//! The labels that a member's link records get when it is copied from another revision.

use isakit::native::Generation;

use crate::native_samples::{assemble, link_file, member, source};
use crate::sandbox::Sandbox;

const COPY: &str = "isakit pack copy ours.c --member 0 --from theirs.c --in-place";

type Record = (u32, u32, u32, bool);

fn export(slot: u32, label: u32, position: u32) -> Record {
    (slot, label, position, true)
}

fn import(slot: u32, label: u32) -> Record {
    (slot, label, 16, false)
}

/// Has two packs of three fragments, which differ only in their link records.
fn with_revisions(ours: &[Record], theirs: &[Record]) -> Sandbox {
    let sandbox = Sandbox::new();
    let code = assemble(
        &format!("nop\njmpi -16\n{}", "mov (1) r2.0<1>:d 0:d\n".repeat(2)),
        Generation::Gen9,
    );
    for (file, records) in [("ours.c", ours), ("theirs.c", theirs)] {
        let members = vec![code.clone(), code.clone(), code.clone(), link_file(records)];
        sandbox.write(file, source("IGVPKRN_G9", members));
    }
    sandbox
}

#[track_caller]
fn assert_copy_gives(ours: &[Record], theirs: &[Record], expected: &[Record]) {
    let sandbox = with_revisions(ours, theirs);
    sandbox.ok(COPY);
    assert_eq!(member(&sandbox, "ours.c", "IGVPKRN_G9", 3), link_file(expected));
}

#[test]
fn a_new_export_gets_a_label_that_is_free() {
    let ours = [export(1, 0, 0), export(2, 1, 0)];
    assert_copy_gives(&ours, &[export(0, 0, 32)], &[ours[0], ours[1], export(0, 2, 32)]);
}

#[test]
fn labels_close_up_when_an_export_goes() {
    assert_copy_gives(
        &[export(1, 0, 0), export(0, 1, 0), export(2, 2, 0), import(1, 2)],
        &[export(1, 0, 0)],
        &[export(1, 0, 0), export(2, 1, 0), import(1, 1)],
    );
}

#[test]
fn an_export_is_known_by_its_importers_before_its_position() {
    let imports = [import(1, 0), import(2, 1)];
    let swapped = [[export(0, 0, 48), export(0, 1, 32)], imports].concat();
    assert_copy_gives(
        &[[export(0, 0, 32), export(0, 1, 48)], imports].concat(),
        &swapped,
        &swapped,
    );
}

#[test]
fn the_same_records_in_another_order_change_nothing() {
    let ours = [export(0, 0, 0), export(0, 1, 32), export(1, 2, 0)];
    assert_copy_gives(&ours, &[ours[1], ours[0], ours[2]], &ours);
}

#[test]
fn one_export_is_not_guessed_to_be_either_of_two() {
    with_revisions(&[export(0, 0, 0), import(1, 0)], &[export(0, 0, 32), export(0, 1, 48)])
        .refuses(COPY, "would no longer export");
}

#[test]
fn an_import_that_has_no_export_here_names_the_member_to_copy_first() {
    with_revisions(&[export(1, 0, 0)], &[export(1, 0, 0), import(0, 1), export(2, 1, 0)])
        .refuses(COPY, "copy slot 2 first");
}
