//! Kernel archives: each edit does to the payloads what it does to a plain map of them.

#![no_main]

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use isakit::kpack::{Archive, ArchiveReader, Entry, Scheme};
use isakit::{Blob, Error, Name, Result};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain, survives};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<Kpack>(input));

const BINARIES: &[&str] = &["lib/libfill.so#0", "lib/libfill.so#1", "a"];
const ARCHES: &[&str] =
    &["gfx942", "gfx942:xnack-", "gfx942:sramecc+:xnack-", "gfx942:xnack-:sramecc+", "gfx1100"];

/// Each payload by its binary and its architecture. One that does not unpack is `None`.
type Payloads = BTreeMap<(Name, Name), Option<Blob>>;

struct Kpack;

impl Target for Kpack {
    type Format = Archive;

    const NOT_IN_OUTLINE: &[&str] = &["layout-changed"];

    fn inspect(archive: &Archive, bytes: &[u8], script: &mut Script) {
        let (toc, mut reader) = (archive.toc(), ArchiveReader::new(Cursor::new(bytes)).unwrap());
        assert!(Archive::recognises(bytes) && reader.toc() == toc);
        assert!(reader.load().unwrap().to_bytes().unwrap() == bytes);
        survives(reader.for_each_payload(|entry, payload| {
            assert_eq!(archive.payload(entry), Ok(payload));
            Ok::<_, Error>(())
        }));

        let Some(entry) = script.choose(toc.entries()) else { return };
        let range = reader.stored_range(entry).unwrap();
        assert_eq!(
            bytes[range.start as usize..range.end as usize],
            **archive.stored(entry).unwrap()
        );
        let mut streamed = Vec::new();
        let is_whole =
            reader.stream(entry).is_ok_and(|mut it| it.read_to_end(&mut streamed).is_ok());
        assert_eq!(reader.payload(entry).ok(), is_whole.then(|| streamed.into()));
        match toc.entry_for_device(entry.binary(), &script.text(ARCHES)) {
            Ok(found) => assert!(toc.arches().any(|arch| *arch == **found.arch())),
            Err(error) => assert_plain(error),
        }
    }

    fn edit(archive: &mut Archive, script: &mut Script) -> Result<()> {
        let (verb, mut expected) = (script.index(10), payloads(archive));
        // No map can stand for an archive that has a pair twice, which `check` reports.
        let has_twins = expected.len() < archive.toc().entries().len();
        let (binary, arch) = (script.text(BINARIES), script.text(ARCHES));
        let named = (Name::from(&*binary), Name::from(&*arch));
        let existing = script.choose(expected.keys()).unwrap_or(&named).clone();
        match verb {
            0 => {
                let payload = script.bytes();
                archive.add(&binary, &arch, &payload)?;
                assert_eq!(expected.insert(named, Some(payload.into())), None);
            }
            1 => {
                let payload = script.bytes();
                archive.replace(&existing.0, &existing.1, &payload)?;
                expected.insert(existing, Some(payload.into())).unwrap();
            }
            2 => {
                archive.remove(&existing.0, &existing.1)?;
                expected.remove(&existing).unwrap();
            }
            3 => {
                let wanted = if script.flag() { named.1 } else { existing.1 };
                archive.keep(&[&wanted])?;
                expected.retain(|(_, arch), _| *arch == wanted || *processor(arch) == *wanted);
            }
            4 | 5 => {
                let parts: Vec<Archive> = match verb {
                    4 => archive.split()?.collect::<Result<_>>()?,
                    _ => archive.split_by_arch()?.collect::<Result<_>>()?,
                };
                let mut whole = Archive::new("group", "family", archive.toc().scheme());
                whole.merge(parts)?;
                *archive = whole;
            }
            6 => {
                let mut other = Archive::new("group", "family", any_scheme(script)?);
                other.add(&binary, &arch, script.bytes())?;
                expected.extend(payloads(&other));
                archive.merge([other])?;
            }
            7 => {
                let scheme = any_scheme(script)?;
                archive.recompress(scheme, script.pick(&[None, Some(1), Some(-5)]), |_| ())?;
                assert_eq!(archive.toc().scheme(), scheme);
            }
            8 => {
                archive.set_group(&binary)?;
                assert_eq!(archive.toc().group(), Some(binary.as_bytes()));
            }
            _ => {
                archive.set_family(&arch)?;
                assert_eq!(archive.toc().family(), Some(arch.as_bytes()));
            }
        }
        if !has_twins {
            assert_eq!(payloads(archive), expected);
        }
        Ok(())
    }

    fn read_back(archive: &Archive, bytes: &[u8]) -> Archive {
        let read = Archive::parse(bytes).unwrap();
        assert_eq!(read.toc(), archive.toc());
        for entry in read.toc().entries() {
            assert_eq!(read.stored(entry), archive.stored(entry));
        }
        read
    }

    fn is_costly(archive: &Archive) -> bool {
        // Past a GiB, a payload is refused at once.
        archive.toc().entries().iter().any(|entry| (1 << 16..=1 << 30).contains(&entry.size()))
    }
}

fn payloads(archive: &Archive) -> Payloads {
    let key = |entry: &Entry| (entry.binary().clone(), entry.arch().clone());
    archive.toc().entries().iter().map(|entry| (key(entry), archive.payload(entry).ok())).collect()
}

fn processor(arch: &[u8]) -> &[u8] {
    arch.split(|&byte| byte == b':').next().unwrap()
}

fn any_scheme(script: &mut Script) -> Result<Scheme> {
    script.text(&["none", "zstd"]).parse()
}
