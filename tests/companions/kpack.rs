//! kpack archives: the samples from ROCm's writer, edits, odd layouts and damaged files.
#![cfg(feature = "file")]

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use crate::support::{Edit, case, holds_for_at_least, review_hides_nothing, seeded};
use isakit::ErrorKind;
use isakit::kpack::{Archive, ArchiveReader, Scheme};
use isakit::msgpack::{Data, Value};
use proptest::prelude::*;
use serde_json::json;
use sha2::{Digest, Sha256};

type Model = BTreeMap<(String, String), Vec<u8>>;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/corpora/kpack/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn archive(name: &str) -> Archive {
    Archive::parse(sample(name)).unwrap()
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn plain(value: &Value) -> serde_json::Value {
    match &value.data {
        Data::Int(_) => value.as_u64().into(),
        Data::Array(items) => items.iter().map(plain).collect(),
        Data::Map(pairs) => pairs.iter().map(|(k, v)| (k.as_str().unwrap(), plain(v))).collect(),
        _ => value.as_str().unwrap().into(),
    }
}

fn packed(json: &serde_json::Value) -> Value {
    match json {
        serde_json::Value::Array(items) => items.iter().map(packed).collect::<Vec<_>>().into(),
        serde_json::Value::Object(map) => {
            Data::Map(map.iter().map(|(k, v)| (k.as_str().into(), packed(v))).collect()).into()
        }
        serde_json::Value::String(text) => text.as_str().into(),
        number => number.as_u64().unwrap().into(),
    }
}

/// A file with `area` straight after the 16 bytes of the header.
fn file(area: &[u8], toc: serde_json::Value) -> Vec<u8> {
    let toc_offset = (16 + area.len() as u64).to_le_bytes();
    [b"KPAK\x01\0\0\0", &toc_offset, area, &packed(&toc).to_bytes().unwrap()].concat()
}

/// One frame that repeats a byte 1,000 times and does not record its size.
fn run_of_1000(declared: u64) -> Vec<u8> {
    let area = b"\x01\0\0\0\x0a\0\0\0\x28\xb5\x2f\xfd\x00\x00\x43\x1f\x00x";
    let toc = json!({"toc": {"a#0": {"gfx90a": {"ordinal": 0, "original_size": declared}}},
        "compression_scheme": "zstd-per-kernel", "zstd_offset": 16, "zstd_size": area.len()});
    file(area, toc)
}

/// What the archive holds once it has been written and read again.
fn contents(archive: &Archive) -> Model {
    let mut reader = ArchiveReader::new(Cursor::new(archive.to_bytes().unwrap())).unwrap();
    let entries = reader.toc().entries().to_vec();
    let key = |entry: &isakit::kpack::Entry| (entry.binary().to_string(), entry.arch().to_string());
    entries.iter().map(|entry| (key(entry), reader.payload(entry).unwrap().to_vec())).collect()
}

fn assert_exact(bytes: &[u8]) {
    let archive = Archive::parse(bytes).unwrap();
    assert_eq!(archive.to_bytes().unwrap(), bytes);
    assert_eq!(Archive::from_json(archive.to_json()).unwrap().to_bytes().unwrap(), bytes);
    assert_eq!(archive.diff(&archive), []);
}

fn codes(archive: &Archive) -> Vec<&'static str> {
    archive.check().iter().map(|finding| finding.code).collect()
}

#[test]
fn samples_have_every_expected_value() {
    let expected: serde_json::Value = serde_json::from_slice(&sample("expected.json")).unwrap();
    let samples = expected["samples"].as_object().unwrap();
    assert_eq!(samples.len(), 3);
    for (name, expected) in samples {
        let (bytes, archive) = (sample(name), archive(name));
        assert_exact(&bytes);
        assert_eq!(archive.check(), []);
        let (toc, written) = (archive.toc(), archive.to_bytes().unwrap());
        let mut reader = ArchiveReader::new(Cursor::new(&bytes)).unwrap();
        let entries = toc.entries().iter().map(|entry| {
            let (payload, stored) = (archive.payload(entry).unwrap(), reader.stored_range(entry));
            assert_eq!(reader.payload(entry).unwrap(), payload);
            let mut found = plain(toc.record(entry).unwrap());
            let typed = json!({"binary": entry.binary().to_string(), "arch": entry.arch().to_string(),
                "ordinal": entry.ordinal(), "original_size": entry.size(),
                "stored_offset": stored.unwrap().start,
                "stored_size": archive.stored(entry).unwrap().len(),
                "payload_sha256": sha256(&payload), "payload_is_elf": payload.starts_with(b"\x7fELF")});
            found.as_object_mut().unwrap().extend(typed.as_object().unwrap().clone());
            found
        });
        let (raw, text) = (plain(toc.value()), |bytes| str::from_utf8(bytes).unwrap());
        let mut found = json!({"file_size": written.len(), "file_sha256": sha256(&written),
            "toc_offset": u64::from_le_bytes(written[8..16].try_into().unwrap()),
            "toc_key_order": raw.as_object().unwrap().keys().collect::<Vec<_>>(),
            "group_name": toc.group().map(text), "gfx_arch_family": toc.family().map(text),
            "gfx_arches": toc.arches().map(text).collect::<Vec<_>>(),
            "compression_scheme": toc.scheme().name(), "entries": entries.collect::<Vec<_>>()});
        for key in ["zstd_offset", "zstd_size"].into_iter().filter(|key| raw.get(key).is_some()) {
            found[key] = raw[key].clone();
        }
        assert_eq!(&found, expected, "{name}");
    }
}

#[test]
fn a_new_archive_is_what_the_upstream_writer_makes() {
    let mut made = Archive::new("empty", "gfx942", Scheme::Zstd);
    made.merge([archive("empty.kpack")]).unwrap();
    assert_eq!(made.to_bytes().unwrap(), sample("empty.kpack"));
    let mut made = Archive::new("demo", "gfx110X", Scheme::None);
    made.merge([archive("plain.kpack")]).unwrap();
    assert_eq!(made.to_bytes().unwrap(), sample("plain.kpack"));
}

#[test]
fn lookup_follows_the_runtime() {
    let mut archive = Archive::new("g", "f", Scheme::None);
    for arch in ["gfx942", "gfx942:xnack-", "gfx942:sramecc+", "gfx942:sramecc-:xnack-"] {
        archive.add("a#0", arch, b"").unwrap();
    }
    archive.add("b#0", "gfx942", b"").unwrap();
    let find = |binary, device| {
        archive.toc().entry_for_device(binary, device).ok().map(|entry| entry.arch().to_string())
    };
    for (device, arch) in [
        ("gfx942:sramecc-:xnack-", "gfx942:sramecc-:xnack-"),
        ("amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-", "gfx942:sramecc+"),
        (" GFX942:xnack- ", "gfx942:xnack-"),
        ("gfx942:sramecc-:xnack+", "gfx942"),
    ] {
        assert_eq!(find("a#0", device).as_deref(), Some(arch));
    }
    assert_eq!(find("a#0", "gfx90a"), None);
    assert_eq!(find("b#0", "gfx942:xnack-").as_deref(), Some("gfx942"));

    let archive = Archive::parse(case("fall-through.kpack")).unwrap();
    let entry = archive.toc().entry_for_device("lib/libdemo.so#1", "gfx90a:sramecc+:xnack-");
    assert_eq!(&*archive.payload(entry.unwrap()).unwrap(), b"base payload 1");
}

#[test]
fn edits_keep_untouched_frames() {
    let mut archive = Archive::parse(run_of_1000(1000)).unwrap();
    archive.add("b#0", "gfx90a", b"one").unwrap();
    archive.replace("b#0", "gfx90a", b"two").unwrap();
    archive.merge([self::archive("plain.kpack")]).unwrap();
    archive.remove("b#0", "gfx90a").unwrap();
    archive.recompress(Scheme::Zstd, None, |_| ()).unwrap();
    let part = archive.split().unwrap().last().unwrap().unwrap();
    let frame = part.stored(part.toc().entry("a#0", "gfx90a").unwrap()).unwrap();
    assert_eq!(&**frame, b"\x28\xb5\x2f\xfd\x00\x00\x43\x1f\x00x");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut edited = archive("plain.kpack");
    assert_eq!(edited.add("bin/demo#0", "gfx1100", b"x").unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(edited.merge([archive("plain.kpack")]).unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(edited.keep(&["gfx900"]).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(edited.add(&"n".repeat(1025), "gfx1100", b"x").is_err());
    assert_eq!(edited.to_bytes().unwrap(), sample("plain.kpack"));
}

#[test]
fn a_frame_must_give_its_declared_size() {
    assert!(codes(&Archive::parse(run_of_1000(1000)).unwrap()).contains(&"unsized-frame"));
    for (declared, cause) in
        [(999, "expands past"), (1 << 30, "holds 1000 bytes"), (u64::MAX, "over the limit")]
    {
        let archive = Archive::parse(run_of_1000(declared)).unwrap();
        let memory = allocation_counter::measure(|| {
            let error = archive.payload(&archive.toc().entries()[0]).unwrap_err();
            assert!(error.message().contains(cause), "{error}");
            assert_eq!((error.offset(), error.path()), (Some(24), r#"toc["a#0"]["gfx90a"]"#));
        });
        assert!(memory.bytes_max < 1 << 16);
        let code = if declared == 999 { "bad-frame" } else { "does-not-fit" };
        assert!(codes(&archive).contains(&code));
    }
}

#[test]
fn gaps_and_shared_blobs_survive() {
    let entry = |ordinal| json!({"ordinal": ordinal, "original_size": 3});
    let blob = |offset| json!({"size": 3, "offset": offset, "note": "kept"});
    let toc = json!({"blobs": [blob(22), blob(17), blob(22)], "extra": [1],
        "toc": {"a#0": {"x": entry(0), "y": entry(1), "z": entry(2)}, "bare": {}}});
    let bytes = [file(b".one..two...", toc), b"tail".to_vec()].concat();
    assert_exact(&bytes);
    let mut archive = Archive::parse(bytes).unwrap();
    archive.replace("a#0", "x", b"longer").unwrap();
    archive.remove("a#0", "y").unwrap();
    assert!(contents(&archive).values().eq([&b"longer"[..], b"two"]));
    assert_eq!(plain(archive.toc().value())["blobs"][0]["note"], "kept");
}

/// One binary with `count` entries that share a byte, for architectures that are not advertised.
fn wide(binary: &str, count: usize, record: serde_json::Value) -> Vec<u8> {
    let arches: serde_json::Map<_, _> =
        (0..count).map(|n| (n.to_string(), record.clone())).collect();
    file(b"x", json!({"toc": {binary: arches}, "blobs": [{"offset": 16, "size": 1}]}))
}

#[test]
fn a_long_name_is_not_repeated_without_bound() {
    let (long, record) = ("n".repeat(1024), json!({"ordinal": 0}));
    let error = Archive::parse(wide(&long, 33 << 10, record.clone())).unwrap_err();
    assert_eq!(error.message(), "the names of the entries come to over 32 MiB");

    let findings = Archive::parse(wide(&long, 250, record.clone())).unwrap().check();
    let hidden: Vec<_> =
        findings.iter().filter(|finding| finding.code == "unadvertised-arch").collect();
    assert_eq!((hidden.len(), &*hidden[100].message), (101, "and 150 more like these"));

    let [old, new] = [record, json!({"ordinal": 0, "k": 1})]
        .map(|record| Archive::parse(wide(&long, 1, record)).unwrap());
    assert_eq!(old.diff(&new)[0].subject, format!("{}... for 0", &long[..256]));
}

#[test]
fn errors_name_the_field() {
    let blobs = |blobs| file(b"abcd", json!({"toc": {}, "blobs": blobs}));
    let patched = |at: usize, byte| {
        let mut bytes = sample("zstd.kpack");
        bytes[at] = byte;
        bytes
    };
    for (bytes, path) in [
        (patched(4, 2), "version"),
        (patched(15, 1), "toc_offset"),
        (patched(67, 1), "frame_count"),
        (patched(71, 1), "frames[0]"),
        (patched(64, 2), r#"toc["lib/libfill.so.1#1"]["gfx1100"].ordinal"#),
        (blobs(json!([{"offset": 16, "size": u64::MAX}])), "blobs[0].size"),
        (blobs(json!([{"offset": 16, "size": 3}, {"offset": 17, "size": 3}])), "blobs[1]"),
        (file(b"", json!({"toc": {}, "compression_scheme": "lz4"})), "compression_scheme"),
    ] {
        let error = Archive::parse(bytes).unwrap_err();
        assert_eq!((error.path(), error.offset().is_some()), (path, true), "{error}");
    }
}

#[test]
fn check_and_diff_name_what_they_find() {
    let entry = json!({"ordinal": 0, "original_size": 9});
    let blobs = json!([{"offset": 16, "size": 1}, {"offset": 17, "size": 1}]);
    let mut bytes = file(
        b"ab",
        json!({"group_name": "g", "gfx_arches": [], "blobs": blobs,
        "toc": {"a": {"x": entry}}}),
    );
    bytes.push(0);
    assert_eq!(
        codes(&Archive::parse(bytes).unwrap()).join(" "),
        "missing-key format-version unadvertised-arch size-mismatch \
         unused-payload trailing-bytes"
    );

    let (old, mut new) = (archive("plain.kpack"), archive("plain.kpack"));
    new.recompress(Scheme::Zstd, None, |_| ()).unwrap();
    new.replace("bin/demo#0", "gfx1100", &[0; 37]).unwrap();
    new.remove("lib/libdemo.so#0", "gfx1100").unwrap();
    new.add("new#0", "gfx1101", b"foobar").unwrap();
    let kinds: Vec<_> = old.diff(&new).iter().map(|change| change.kind).collect();
    assert_eq!(kinds, ["key-changed", "entry-removed", "payload-changed", "entry-added"]);
    assert!(
        new.outline()
            .to_string()
            .contains("entry new#0 for gfx1101: 6 bytes, hash 85944171f73967e8\n")
    );
}

#[test]
fn the_reader_touches_only_the_contents_and_one_payload() {
    struct Counting(Cursor<Vec<u8>>, usize);
    impl Read for Counting {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).inspect(|length| self.1 += length)
        }
    }
    impl Seek for Counting {
        fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
            self.0.seek(to)
        }
    }
    let mut source = Counting(Cursor::new(sample("zstd.kpack")), 0);
    let mut reader = ArchiveReader::new(&mut source).unwrap();
    reader.payload(&reader.toc().entries()[1].clone()).unwrap();
    // The header, the table of contents, the count with two lengths, and the frame.
    assert_eq!(source.1, 16 + (4489 - 4160) + 3 * 4 + 1132);
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn edits_agree_with_a_map(
        steps in prop::collection::vec((0..6, "[ab]#0", "gfx[12](:x-)?", any::<Vec<u8>>()), 0..12),
    ) {
        let (mut archive, mut model) = (Archive::new("g", "f", Scheme::Zstd), Model::new());
        for (step, binary, arch, payload) in steps {
            let key = (binary.clone(), arch.clone());
            match (step, model.contains_key(&key)) {
                (0, _) => archive.recompress(Scheme::None, None, |_| ()).unwrap(),
                (1, _) => archive.recompress(Scheme::Zstd, Some(1), |_| ()).unwrap(),
                (2, true) => {
                    archive.remove(&binary, &arch).unwrap();
                    model.remove(&key);
                }
                (_, is_there) => {
                    if is_there {
                        archive.replace(&binary, &arch, &payload).unwrap();
                    } else {
                        archive.add(&binary, &arch, &payload).unwrap();
                    }
                    model.insert(key, payload);
                }
            }
        }
        prop_assert_eq!(archive.check(), []);
        prop_assert_eq!(&contents(&archive), &model);
        assert_exact(&archive.to_bytes().unwrap());
        let mut joined = Archive::new("g", "f", Scheme::None);
        joined.merge(archive.split().unwrap().map(Result::unwrap)).unwrap();
        prop_assert_eq!(contents(&joined), model);
    }
}

#[test]
fn a_damaged_sample_is_refused_or_comes_back() {
    let names = prop::sample::select(vec!["plain.kpack", "zstd.kpack", "empty.kpack"]);
    let damage = prop::collection::vec((0..400usize, any::<u8>()), 1..3);
    holds_for_at_least(64, (names, damage), |(name, damage)| {
        let mut bytes = sample(name);
        let length = bytes.len();
        for (from_end, byte) in damage {
            bytes[length - 1 - from_end % length] = byte;
        }
        let Ok(damaged) = Archive::parse(&bytes) else { return false };
        assert_exact(&bytes);
        damaged.check();
        assert_eq!(damaged.diff(&archive(name)).is_empty(), bytes == sample(name));
        true
    });
}

#[test]
fn review_shows_each_of_two_changes() {
    type Parts = (Vec<u8>, serde_json::Value, Vec<u8>);
    let blobs = [17, 18, 19].map(|offset| json!({"offset": offset, "size": 1}));
    let record = |ordinal| json!({"ordinal": ordinal, "original_size": 1});
    let toc =
        json!({"group_name": "g", "blobs": blobs, "toc": {"a": {"x": record(0), "y": record(1)}}});
    let edits: [Edit<Parts>; 11] = [
        (|(area, ..), n| area[0] = n, "padding"),
        (|(area, ..), n| area[1] = n, "a for x: 1 bytes"),
        (|(area, ..), n| area[2] = n, "a for y: 1 bytes"),
        (|(area, ..), n| area[3] = n, "unused_payloads"),
        (|(.., trailer), n| trailer.push(n), "trailer"),
        (|(_, toc, _), n| toc["group_name"] = n.into(), "group_name"),
        (|(_, toc, _), n| toc["zstd_size"] = n.into(), "zstd_size"),
        (|(_, toc, _), n| toc["blobs"][0]["note"] = n.into(), "blob_keys"),
        (|(_, toc, _), n| toc["toc"][n.to_string()] = json!({}), "empty_binaries"),
        (|(_, toc, _), n| toc["toc"]["a"]["x"]["type"] = n.into(), "a for x: type"),
        (|(_, toc, _), n| toc["toc"]["a"]["y"]["original_size"] = (n + 1).into(), "original_size"),
    ];
    let read = |(area, toc, trailer): &Parts| {
        Archive::parse([file(area, toc.clone()), trailer.clone()].concat()).unwrap()
    };
    let outline = |parts: &Parts| read(parts).outline().to_string();
    review_hides_nothing(&(vec![0; 4], toc, vec![]), &edits, outline, |a, b| {
        read(a).diff(&read(b))
    });
}

#[test]
fn values_that_differ_print_differently() {
    let pairs: [[&[u8]; 2]; 4] = [
        [b"\xa1\x01", b"\xa4\\x01"],
        [b"\x92\xa1a\xa1b", b"\x91\xa6a\", \"b"],
        [b"\xca\0\0\0\0", b"\xcb\0\0\0\0\0\0\0\0"],
        [b"\xca\x7f\xc0\0\0", b"\xca\x7f\xc0\0\x01"],
    ];
    for pair in pairs {
        let [one, other] = pair.map(|bytes| Value::parse(bytes).unwrap().to_string());
        assert_ne!(one, other);
    }
}

#[test]
fn an_architecture_that_no_device_reports_is_found() {
    for (arch, is_findable) in [
        ("gfx942:sramecc+:xnack-", true),
        ("gfx11-generic", true),
        ("GFX942", false),
        ("gfx942 ", false),
        ("amdgcn-amd-amdhsa--gfx942", false),
        ("hipv4-amdgcn-amd-amdhsa--gfx942", false),
        ("gfx942:xnack-:sramecc+", false),
        ("gfx942:xnack", false),
    ] {
        let mut archive = Archive::new("g", "f", Scheme::None);
        archive.add("a#0", arch, b"").unwrap();
        assert_eq!(codes(&archive), ["unfindable-arch"][usize::from(is_findable)..], "{arch}");
    }
}

#[test]
fn a_long_window_is_sound() {
    assert_eq!(Archive::parse(case("long-window.kpack")).unwrap().check(), []);
}

#[test]
fn entries_that_share_a_frame_are_each_charged_for_it() {
    let mut reader = ArchiveReader::new(Cursor::new(case("shared-frame.kpack"))).unwrap();
    let refusal: isakit::Result<()> = reader.for_each_payload(|entry, _| panic!("read {entry}"));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::DoesNotFit);
}

#[test]
fn a_check_does_not_hold_the_records() {
    let bytes = wide("a#0", 50_000, json!({"ordinal": 0}));
    let size = bytes.len() as u64;
    let memory = allocation_counter::measure(|| drop(Archive::parse(bytes).unwrap().check()));
    assert!(memory.bytes_max < 12 * size, "{} for {size}", memory.bytes_max);
}

#[test]
fn a_file_that_is_cut_after_it_was_opened_is_refused() {
    let file = tempfile::tempfile().unwrap();
    io::Write::write_all(&mut &file, &sample("plain.kpack")).unwrap();
    let mut reader = ArchiveReader::new(&file).unwrap();
    file.set_len(100).unwrap();
    let error = reader.load().unwrap_err();
    assert!(error.message().ends_with("100 left"), "{error}");
}
