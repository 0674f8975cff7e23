use clap::Parser;
use isakit::file::OpenOptions;
use isakit::pack::{Pack, Table};

use super::*;

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    options: DiffOptions,
}

fn differ(options: &str) -> Differ {
    let words = ["diff", "--native"].into_iter().chain(options.split_whitespace());
    Differ::new(&Command::parse_from(words).options).unwrap()
}

fn changes(differ: &Differ, format: Format, sides: [Vec<u8>; 2]) -> Vec<NativeChange> {
    let options = OpenOptions::new().format(format);
    let [old, new] =
        sides.map(|bytes| Input::parse_bytes("k".as_ref(), bytes.into(), &options).unwrap());
    differ.changes((&old, &old.file.entries()[0]), (&new, &new.file.entries()[0]))
}

/// One full-size instruction for each letter.
fn code(letters: &str) -> Blob {
    Vec::from_iter(letters.bytes().flat_map(|letter| [letter; 16])).into()
}

#[test]
fn without_the_tool_members_and_table_kernels_have_ranges() {
    let pack = |member, kernel| {
        let table = Table::new(vec![code("ABCD"), code(kernel)]).unwrap().to_bytes().unwrap();
        Pack::new(vec![code("AB"), code(member), table.into()]).unwrap().to_bytes().unwrap()
    };
    let sides = [pack("ABC", "EFGH"), pack("AXBC", "EFYH")];
    let changes = changes(&differ("--iga ./absent -p dg2"), Format::KernelPack, sides);
    assert!(changes.iter().all(|change| change.message.contains("cannot find ./absent")));
    let places = changes.iter().map(|it| format!("{}: {}", it.subject, it.details.join("; ")));
    assert_eq!(
        Vec::from_iter(places),
        ["slot 1: 0x10..0x10 -> 0x10..0x20", "slot 2, kernel 1: 0x20..0x30 -> 0x20..0x30"]
    );
}

#[test]
fn a_renamed_kernel_is_compared_with_its_old_self() {
    let old = std::fs::read("corpora/samples/sum_dg2.isa").unwrap();
    let mut object = Object::parse(old.clone()).unwrap();
    object.kernels[0].replace_gen_binary(None, code("AB")).unwrap();
    object.rename_kernel("sum", "total").unwrap();
    let changes =
        changes(&differ("--iga ./absent"), Format::Visa, [old, object.to_bytes().unwrap()]);
    assert_eq!(Vec::from_iter(changes.iter().map(|it| &it.subject)), ["kernel total"]);
}

#[test]
#[ignore = "needs iga64"]
fn labels_do_not_shift_but_a_new_target_shows() {
    const OLD: &str = "(W) jmpi A\n(W) jmpi B\nmov (8|M0) r1.0<1>:d 1:w\n\
                       A:\nmov (8|M0) r2.0<1>:d 2:w\nB:\nmov (8|M0) r3.0<1>:d 3:w\n(W) jmpi A\n";
    let differ = differ("-p skl");
    let details = |new: &str| {
        let iga = differ.iga.as_ref().unwrap();
        let sides = [OLD, new].map(|text| iga.assemble(text, "", Platform::SKL).unwrap().value);
        changes(&differ, Format::Raw, sides).remove(0).details
    };
    assert_eq!(details(&format!("nop\n{OLD}")), ["+ 0x0000  nop"]);
    assert_eq!(
        details(&format!("nop\n{}", OLD.replace("3:w\n(W) jmpi A", "3:w\n(W) jmpi B"))),
        ["+ 0x0000  nop", "- 0x0050  (W) jmpi L48", "+ 0x0060  (W) jmpi L64"]
    );
}

#[test]
#[ignore = "needs iga64"]
fn a_gen_binary_is_read_as_its_tag_says() {
    let old = std::fs::read("corpora/samples/sum_dg2.isa").unwrap();
    let mut object = Object::parse(old.clone()).unwrap();
    let mut code = object.kernels[0].gen_binaries[0].bytes.to_vec();
    code[12] = 7;
    object.kernels[0].replace_gen_binary(None, code).unwrap();
    let changes = changes(&differ("-p skl"), Format::Visa, [old, object.to_bytes().unwrap()]);
    assert_eq!(changes[0].message, "native code for DG2: 1 instruction removed, 1 added");
    assert_eq!(changes[0].details[1], "+ 0x0000  (W) mov (8|M0) r127.0<1>:ud 0x7:ud");
}
