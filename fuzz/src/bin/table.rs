//! Kernel tables: replacing a kernel changes the entries that share it, and no others.

#![no_main]

use isakit::Result;
use isakit::pack::Table;
use isakit_fuzz::Script;
use isakit_fuzz::format::{Target, exercise};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<KernelTable>(input));

struct KernelTable;

impl Target for KernelTable {
    type Format = Table;

    fn inspect(table: &Table, bytes: &[u8], _: &mut Script) {
        assert_eq!(table.size(), bytes.len());
        for (entry, kernel) in bytes[4..].as_chunks().0.iter().zip(table.kernels()) {
            let offset = u32::from_le_bytes(*entry) / 64 * 64;
            assert!(bytes[offset as usize..].starts_with(&kernel));
        }
    }

    fn edit(table: &mut Table, script: &mut Script) -> Result<()> {
        let mut old = table.kernels();
        let (index, code) = (script.index(old.len() + 1), script.bytes());
        if script.index(4) == 0 {
            old.insert(index, code.into());
            *table = Table::new(old.clone())?;
            assert!(table.kernels().iter().zip(&old).all(|(new, old)| new.starts_with(old)));
            return Ok(());
        }
        table.replace(index, &code)?;
        let new = table.kernels();
        assert!(new[index].starts_with(&code) && new.len() == old.len());
        for (before, after) in old.iter().zip(&new) {
            let was_shared = std::ptr::eq(&**before, &*old[index]);
            assert_eq!(after, if was_shared { &new[index] } else { before });
        }
        Ok(())
    }

    fn read_back(table: &Table, bytes: &[u8]) -> Table {
        let read = Table::parse(bytes).unwrap();
        assert_eq!(read, *table);
        read
    }
}
