//! Reads a table of contents one entry at a time, since its whole tree is many times its size.

use std::sync::Arc;

use super::Entry;
use super::toc::number;
use crate::msgpack::{Budget, Data, Value, ValueReader};
use crate::{Error, Name, Result, limits};

/// A table of contents without its records.
#[derive(Debug)]
pub(super) struct Skimmed {
    /// Every key but `toc`.
    pub labels: Value,
    /// The entries. Each has the size that its record states, if it states one.
    pub entries: Vec<Entry>,
    /// The position of the `toc` key.
    pub rows_at: usize,
    pub length: usize,
}

/// `offset` is where `bytes` stands in its file.
pub(super) fn skim(bytes: &[u8], offset: usize) -> Result<Skimmed> {
    let mut budget = Budget::of(limits::KPACK_VALUES);
    let mut reader = ValueReader::new(bytes, offset, &mut budget);
    let count = reader.enter_map()?;
    let count = count.ok_or_else(|| Error::malformed("the table of contents is not a map"))?;
    let mut labels = Vec::new();
    let mut rows = None;
    for _ in 0..count {
        let key = reader.kept_value(1)?;
        if rows.is_none() && key.as_str() == Some("toc") {
            rows = Some((labels.len(), entries(&mut reader)?));
        } else {
            let value = reader.kept_value(1).map_err(|error| error.within(key.as_step()))?;
            labels.push((key, value));
        }
    }
    let (rows_at, entries) = rows.ok_or_else(|| Error::malformed("is missing").within("toc"))?;
    let labels = Data::Map(labels).into();
    let length = reader.offset() - offset;
    Ok(Skimmed { labels, entries, rows_at, length })
}

fn entries(reader: &mut ValueReader<'_>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut name_bytes = 0;
    for row in 0..enter_map(reader).map_err(|error| error.within("toc"))? {
        let binary = Arc::new(name(reader).map_err(|error| error.within("toc"))?);
        let within = |error: Error| error.within(format_args!("toc[\"{binary}\"]"));
        for column in 0..enter_map(reader).map_err(within)? {
            let arch = name(reader).map_err(|error| error.within("toc"))?;
            name_bytes += binary.len() + arch.len();
            if name_bytes > limits::KPACK_NAMES {
                let most = limits::KPACK_NAMES >> 20;
                let message = format_args!("the names of the entries come to over {most} MiB");
                return Err(Error::does_not_fit(message).within("toc"));
            }
            let within = |error: Error| within(error.within(format_args!("[\"{arch}\"]")));
            let record = reader.temporary_value(3).map_err(within)?;
            let ordinal = number(&record, "ordinal").map_err(within)?;
            let size = record.get("original_size").and_then(Value::as_u64);
            entries.push(Entry {
                binary: binary.clone(),
                arch,
                ordinal: usize::try_from(ordinal).unwrap_or(usize::MAX),
                size: size.unwrap_or_default(),
                states_size: size.is_some(),
                place: (row, column),
            });
        }
    }
    Ok(entries)
}

fn enter_map(reader: &mut ValueReader<'_>) -> Result<usize> {
    let count = reader.enter_map()?.ok_or_else(|| Error::malformed("is not a map"))?;
    Ok(count as usize)
}

fn name(reader: &mut ValueReader<'_>) -> Result<Name> {
    match reader.kept_value(3)?.as_bytes() {
        Some(name) if name.len() <= limits::KPACK_NAME => Ok(name.into()),
        Some(name) => Err(Error::does_not_fit(format_args!(
            "a name has {} bytes, over the limit of {}",
            name.len(),
            limits::KPACK_NAME
        ))),
        None => Err(Error::malformed("a name is not a string")),
    }
}
