//! The payload area, between the header and the table of contents. Offsets are derived from it.

use std::ops::Range;

use super::{ArchiveReader, HEADER_SIZE, PAYLOAD_START, Scheme, WORD};
use crate::msgpack::{Data, Value};
use crate::{Blob, Error, Result, limits};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Store {
    /// The padding after the header.
    pub padding: Blob,
    /// The stored payloads, in file order.
    pub blocks: Vec<Block>,
    /// The block of each ordinal. Only uncompressed blocks can be shared or out of order.
    pub ordinals: Vec<usize>,
    /// Unused bytes in the zstd block, after its last frame.
    pub slack: Blob,
    /// Unused bytes before the table of contents.
    pub gap: Blob,
}

/// A payload as it is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Block {
    /// Unused bytes before it. A frame has none.
    pub gap: Blob,
    pub bytes: Blob,
}

impl Store {
    pub fn new() -> Self {
        Self { padding: vec![0; (PAYLOAD_START - HEADER_SIZE) as usize].into(), ..Self::default() }
    }

    /// Splits `file` into blocks. `reader` must already have located every payload.
    pub fn read<R>(file: &Blob, reader: &ArchiveReader<R>) -> Result<Self> {
        let cut = |span: Range<u64>| file.share(&file[span.start as usize..span.end as usize]);
        let ArchiveReader { spans, area, toc_span, .. } = reader;
        if reader.toc.scheme() == Scheme::Zstd {
            let frame = |span: &Range<u64>| Block { bytes: cut(span.clone()), ..Block::default() };
            return Ok(Self {
                padding: cut(HEADER_SIZE..area.start),
                blocks: spans.iter().map(frame).collect(),
                ordinals: (0..spans.len()).collect(),
                slack: cut(spans.last().map_or(area.start + WORD, |last| last.end)..area.end),
                gap: cut(area.end..toc_span.start),
            });
        }

        let mut in_file_order: Vec<_> = spans.iter().enumerate().collect();
        in_file_order.sort_by_key(|(_, span)| (span.start, span.end));
        let mut end = PAYLOAD_START.min(in_file_order.first().map_or(area.end, |(_, s)| s.start));
        let padding = cut(HEADER_SIZE..end);
        let ordinals = vec![0; spans.len()];
        let mut store = Self { padding, ordinals, ..Self::default() };
        let mut previous = None;
        for (ordinal, span) in in_file_order {
            if previous.replace(span) != Some(span) || span.is_empty() {
                if span.start < end {
                    let error = Error::unsupported("overlaps a part of another blob");
                    return Err(error.at(span.start as usize).within_item(ordinal).within("blobs"));
                }
                store.blocks.push(Block { gap: cut(end..span.start), bytes: cut(span.clone()) });
                end = span.end;
            }
            store.ordinals[ordinal] = store.blocks.len() - 1;
        }
        Ok(Self { gap: cut(end..area.end), ..store })
    }

    /// Adds a block, and gives its ordinal.
    pub fn push(&mut self, bytes: Blob) -> usize {
        self.ordinals.push(self.blocks.len());
        self.blocks.push(Block { bytes, ..Block::default() });
        self.ordinals.len() - 1
    }

    /// Where each block's bytes start, and where the last ends.
    pub fn offsets(&self, scheme: Scheme) -> (Vec<u64>, u64) {
        let word = if scheme == Scheme::Zstd { WORD } else { 0 };
        let mut end = HEADER_SIZE + self.padding.len() as u64 + word;
        let place = |block: &Block| {
            let start = end + word + block.gap.len() as u64;
            end = start + block.bytes.len() as u64;
            start
        };
        (self.blocks.iter().map(place).collect(), end)
    }

    /// Brings the offsets and sizes in `toc` up to date, and gives the offset of `toc` itself.
    pub fn record(&self, scheme: Scheme, toc: &mut Value) -> Result<u64> {
        let (offsets, end) = self.offsets(scheme);
        let end = end + self.slack.len() as u64;
        if scheme == Scheme::Zstd {
            let start = HEADER_SIZE + self.padding.len() as u64;
            if end - start > u32::MAX.into() || self.blocks.len() as u64 > limits::KPACK_FRAMES {
                let most = limits::KPACK_FRAMES;
                let message =
                    format!("the runtime takes at most 4 GiB of frames, and {most} frames");
                return Err(Error::does_not_fit(message));
            }
            set_number(toc, "zstd_offset", start);
            set_number(toc, "zstd_size", end - start);
        } else if !self.ordinals.is_empty() || toc.get("blobs").is_some() {
            let blobs = list_mut(toc, "blobs")?;
            blobs.resize_with(self.ordinals.len(), empty_map);
            for (blob, &block) in blobs.iter_mut().zip(&self.ordinals) {
                set_number(blob, "offset", offsets[block]);
                set_number(blob, "size", self.blocks[block].bytes.len() as u64);
            }
        }
        Ok(end + self.gap.len() as u64)
    }

    pub fn write(&self, scheme: Scheme, out: &mut Vec<u8>) {
        // `record` has already checked that every count and length fits its field.
        let word = |out: &mut Vec<u8>, number: usize| {
            if scheme == Scheme::Zstd {
                out.extend((number as u32).to_le_bytes());
            }
        };
        out.extend_from_slice(&self.padding);
        word(out, self.blocks.len());
        for block in &self.blocks {
            out.extend_from_slice(&block.gap);
            word(out, block.bytes.len());
            out.extend_from_slice(&block.bytes);
        }
        out.extend_from_slice(&self.slack);
        out.extend_from_slice(&self.gap);
    }
}

pub(super) fn empty_map() -> Value {
    Data::Map(Vec::new()).into()
}

/// Sets a key, keeping its place and the width that it was written with.
pub(super) fn set(map: &mut Value, key: &str, data: Data) {
    map.insert(key, data.into());
}

pub(super) fn set_number(map: &mut Value, key: &str, number: u64) {
    set(map, key, Data::Int(number.into()));
}

/// The list under `key`, which is added if it is missing.
pub(super) fn list_mut<'a>(map: &'a mut Value, key: &str) -> Result<&'a mut Vec<Value>> {
    if map.get(key).is_none() {
        set(map, key, Data::Array(Vec::new()));
    }
    let list = map.get_mut(key).and_then(Value::as_array_mut);
    list.ok_or_else(|| Error::malformed("is not a list").within(key))
}
