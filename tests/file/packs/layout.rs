//! The starts of a pack and the entries of a table, at their limits.

use isakit::file::{File, Format, OpenOptions};
use isakit::pack::{Pack, Table};
use isakit::{Blob, ErrorKind};

use super::{codes, members, outline_of, sample, words};

/// A table of `entries`, with zeros up to `first` and then `body`.
fn table(entries: &[u32], first: usize, body: &[u8]) -> Vec<u8> {
    let mut bytes = words([entries.len() as u32].into_iter().chain(entries.iter().copied()));
    bytes.resize(first, 0);
    [&bytes, body].concat()
}

#[test]
fn a_size_counts_the_starts_the_members_and_the_padding() {
    let pack = Pack::parse([words([0, 3, 3, 10]), vec![9; 10], vec![0; 5]].concat()).unwrap();
    assert_eq!((pack.members().len(), pack.size()), (3, 16 + 10 + 5));
    assert_eq!(Table::parse(table(&[64], 64, &[1; 7])).unwrap().size(), 71);
}

#[test]
fn a_damaged_pack_is_explained() {
    let error = |bytes: Vec<u8>| Pack::parse(bytes).unwrap_err().message().to_owned();
    assert_eq!(error(vec![0; 7]), "the pack ends inside its table of starts");
    assert_eq!(error(words([5, 8])), "is 5, and a pack begins with 0");
    assert_eq!(
        error(words([0, 1, 5, 4, 9, 9, 9])),
        "4 is less than the start before it, and the starts before it account for 17 of the 28 bytes"
    );
    assert_eq!(
        error([words([0, 8, 8, 9]), vec![9]].concat()),
        "8 is past the end, and the starts before it account for 16 of the 17 bytes"
    );
}

#[test]
fn a_pack_has_at_most_65536_slots() {
    let most = 1 << 16;
    let with_slots = |count: usize, last: u32| [vec![0; 4 * count], words([last, 7])].concat();
    assert_eq!(Pack::parse(with_slots(most, 4)).unwrap().members().len(), most);
    let error = Pack::parse(with_slots(most + 1, 4)).unwrap_err();
    assert_eq!(error.message(), "a pack has at most 65536 slots");
    let error = Pack::parse(with_slots(most, 5)).unwrap_err();
    assert!(error.message().starts_with("5 is past the end"), "{error}");
    assert!(Pack::new(vec![Blob::default(); most + 1]).is_err());
}

#[test]
fn the_members_of_a_pack_have_less_than_4_gib() {
    // The members share one buffer.
    let mib = Blob::from(vec![1; 1 << 20]);
    assert_eq!(Pack::new(vec![mib.clone(); 4096]).unwrap_err().kind(), ErrorKind::DoesNotFit);

    let mut members = vec![mib; 4096];
    members[0] = vec![1; 1000].into();
    let mut pack = Pack::new(members).unwrap();
    let error = pack.replace("0", vec![1; 1 << 20]).unwrap_err();
    assert_eq!(error.message(), "4294967296 bytes are more than 32 bits can address");
    pack.replace("0", vec![1; (1 << 20) - 1]).unwrap();
}

#[test]
fn a_damaged_table_is_explained() {
    let error = |bytes: Vec<u8>| Table::parse(bytes).unwrap_err().to_string();
    assert_eq!(error(words([0, 64])), "offset 0x0: count: a table has 1 to 1024 kernels, not 0");
    assert_eq!(error(words([3, 64, 64])), "offset 0x0: count: 3 entries in 8 bytes");
    assert_eq!(
        error(table(&[64, 64, 64, 128], 64, &[1; 63])),
        "offset 0x10: entries[3]: offset 128 is outside the body, which ends at 127"
    );
    assert!(Table::new(Vec::new()).is_err());
    assert!(Table::new(vec![b"a".into(); 1025]).is_err());
}

#[test]
fn fifteen_entries_fit_before_offset_64_and_sixteen_do_not() {
    for (count, first) in [(15, 64), (16, 128), (31, 128), (32, 192)] {
        let bytes = Table::new(vec![b"a".into(); count]).unwrap().to_bytes().unwrap();
        assert_eq!(bytes[..8], words([count as u32, first]));
        assert_eq!(Table::parse(bytes.clone()).unwrap().kernels()[count - 1], Blob::from(b"a"));
        assert!(outline_of(bytes)[0].contains(&format!("kernel table, {count} kernels")));
    }
    assert_eq!(Table::parse(table(&[64; 16], 68, &[1; 99])).unwrap_err().path(), "entries[0]");
}

#[test]
fn a_member_is_a_table_only_if_its_first_kernel_follows_its_entries() {
    assert_eq!(outline_of(table(&[128], 128, &[1; 16])), ["slot 0: 144 bytes"]);
    assert_eq!(outline_of(words([0, 64])), ["slot 0: 8 bytes"]);
    assert_eq!(outline_of(words([1, 64]))[0], "slot 0: damaged kernel table, 8 bytes");
}

#[test]
fn an_outline_shows_shared_kernels_and_the_low_bits_of_the_entries() {
    assert_eq!(
        outline_of(table(&[72, 136, 72], 64, &[1; 80]))[1..],
        [
            "kernel 0: 64 bytes",
            "kernel 1: 16 bytes",
            "kernel 2: the same as kernel 0",
            "low bits of the entries: 8",
            "order of the kernels: [0, 2, 1]",
        ]
    );
}

#[test]
fn a_whole_line_of_zeros_before_the_first_kernel_is_odd() {
    let check = |bytes| codes(Table::parse(bytes).unwrap().check());
    assert_eq!(check(table(&[64; 15], 64, &[0; 16])), [""; 0]);
    assert_eq!(check(table(&[128; 15], 128, &[0; 16])), ["table-start"]);
}

#[test]
fn the_last_kernel_of_a_table_is_not_padded() {
    let mut new = Table::parse(table(&[64, 128], 64, &[1; 128])).unwrap();
    new.replace(1, &[2; 5]).unwrap();
    assert_eq!(new.to_bytes().unwrap(), table(&[64, 128], 64, &[&[1; 64][..], &[2; 5]].concat()));
    assert_eq!(new.replace(0, &[]).unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn a_kernel_may_be_much_larger_than_the_rest_of_its_table() {
    let mut table = Table::new(vec![vec![1; 1 << 16].into(), b"a".into()]).unwrap();
    table.replace(1, &vec![2; 1 << 17]).unwrap();
    assert_eq!(table.size(), 64 + (1 << 16) + (1 << 17));
}

#[test]
fn a_kernel_of_a_table_is_selected_by_slot_and_index() {
    let kernels = [[1; 64], [2; 64], [3; 64]].concat();
    let members = [vec![9; 16], table(&[64, 128, 64, 192, 64], 64, &kernels), words([1, 64])];
    let mut pack = Pack::new(members.map(Blob::from).into()).unwrap();
    assert_eq!(*pack.member("1.1").unwrap(), [2; 64]);
    let error = |selector| pack.member(selector).unwrap_err().to_string();
    assert_eq!(error("3"), "there is no slot 3: the pack has 3 slots");
    assert_eq!(error("0.0"), "slot 0 holds no kernel table");
    assert_eq!(error("1.5"), "there is no kernel 5: the table has 5 kernels");
    assert!(error("2.0").starts_with("offset 0x4: members[2].entries[0]: offset 64 is outside"));

    assert_eq!(
        pack.replace("1.2", vec![4; 65]).unwrap(),
        [
            "replaced kernel 2 of slot 1, 64 -> 128 bytes with its padding",
            "that is also the kernel of 2 other entries",
        ]
    );
    let notes = pack.replace("1.3", vec![5; 16]).unwrap();
    assert_eq!(notes, ["replaced kernel 3 of slot 1, 64 -> 16 bytes"]);
    let kernels = [&[4; 65][..], &[0; 63], &[2; 64], &[5; 16]].concat();
    assert_eq!(*pack.member("1").unwrap(), table(&[64, 192, 64, 256, 64], 64, &kernels));
}

#[test]
fn padding_stays_until_a_member_changes() {
    let bytes = [words([0, 4]), vec![9; 4], vec![0; 3]].concat();
    let mut pack = Pack::parse(bytes.clone()).unwrap();
    pack.replace("0", vec![9; 4]).unwrap();
    assert_eq!(pack.to_bytes().unwrap(), bytes);
    pack.replace("0", vec![8; 2]).unwrap();
    assert_eq!(pack.to_bytes().unwrap(), [words([0, 2]), vec![8; 2]].concat());
}

#[test]
fn only_code_is_handed_to_a_disassembler() {
    let code = |name, selector| {
        let file = File::parse(sample(name)).unwrap();
        file.only().unwrap().members().unwrap().code(selector)
    };
    let kernels = Table::parse(members("codec.bin")[4].clone()).unwrap().kernels();
    assert_eq!(code("codec.bin", "4.1").unwrap(), kernels[1]);
    assert_eq!(code("vp.bin", "1").unwrap(), members("vp.bin")[1]);
    for (name, selector) in [("codec.bin", "4"), ("vp.bin", "3"), ("patch.bin", "0")] {
        assert_eq!(code(name, selector).unwrap_err().kind(), ErrorKind::Refused, "{name}");
    }
}

#[test]
fn a_kernel_that_many_entries_come_to_share_is_not_compared_with_them_all() {
    let members = |bytes: Vec<u8>| {
        let options = OpenOptions::default().format(Format::KernelTable);
        options.parse(bytes).unwrap().only().unwrap().members().unwrap()
    };
    let own = Table::new((1..=15).map(|byte| vec![byte; 64].into()).collect()).unwrap();
    let shared = table(&[64; 15], 64, &[99; 640]);
    let before = members(own.to_bytes().unwrap());
    assert_eq!(before.changed_code(&members(shared.clone())).len(), 4);
    assert_eq!(members(shared.clone()).changed_code(&before).len(), 4);
    assert_eq!(own.diff(&Table::parse(shared).unwrap()).len(), 15);
}

#[test]
fn a_kernel_that_is_not_there_is_not_explained() {
    let pack = Pack::parse(sample("codec.bin")).unwrap();
    let explain =
        |selector| pack.explain(Some(selector), &mut |_| std::ops::ControlFlow::Continue(()));
    assert!(explain("4.1").is_ok());
    for selector in ["4.999", "0.0"] {
        assert_eq!(explain(selector).unwrap_err().kind(), ErrorKind::NotFound, "{selector}");
    }
}
