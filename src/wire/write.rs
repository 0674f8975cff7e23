//! Writes binary fields. A value that is too wide for its field is an error, and is never truncated.

use byteorder::{ByteOrder, LittleEndian};

use super::Width;
use crate::text::counted;
use crate::{Error, Result};

/// Appends little-endian fields to a buffer.
#[derive(Default)]
pub(crate) struct Writer {
    out: Vec<u8>,
    /// If it only measures, how many bytes it has left out.
    left_out: Option<usize>,
}

impl Writer {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { out: Vec::with_capacity(capacity), left_out: None }
    }

    /// A writer whose positions and errors are right, but which does not keep its bytes.
    pub fn measuring() -> Self {
        Self { out: Vec::new(), left_out: Some(0) }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.out
    }

    pub fn position(&self) -> usize {
        self.out.len() + self.left_out.unwrap_or(0)
    }

    /// As [`bytes`](Self::bytes), for what may be long.
    pub fn bulk(&mut self, bytes: &[u8]) {
        let Some(left_out) = &mut self.left_out else { return self.bytes(bytes) };
        *left_out += self.out.len() + bytes.len();
        self.out.clear();
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
    }

    #[inline]
    pub fn u8(&mut self, value: u8) {
        self.out.push(value);
    }

    #[inline]
    pub fn u16(&mut self, value: u16) {
        let mut bytes = [0; 2];
        LittleEndian::write_u16(&mut bytes, value);
        self.bytes(&bytes);
    }

    #[inline]
    pub fn u32(&mut self, value: u32) {
        let mut bytes = [0; 4];
        LittleEndian::write_u32(&mut bytes, value);
        self.bytes(&bytes);
    }

    /// Writes an integer whose width depends on the version.
    #[inline]
    pub fn uint(&mut self, field: &'static str, width: Width, value: impl Into<u64>) -> Result<()> {
        let value = value.into();
        if value > width.max() {
            return Err(too_wide(value, width).within(field));
        }
        match width {
            Width::U8 => self.u8(value as u8),
            Width::U16 => self.u16(value as u16),
            Width::U32 => self.u32(value as u32),
            Width::U64 => self.bytes(&value.to_le_bytes()),
        }
        Ok(())
    }

    /// Writes the count of a table or the length of a byte string.
    #[inline]
    pub fn count(&mut self, field: &'static str, width: Width, count: usize) -> Result<()> {
        self.uint(field, width, count as u64).map_err(|_| {
            Error::does_not_fit(format_args!(
                "its length is {count}, and at most {} fits",
                width.max()
            ))
            .within(field)
        })
    }

    pub fn counted_bytes(&mut self, field: &'static str, width: Width, bytes: &[u8]) -> Result<()> {
        self.count(field, width, bytes.len())?;
        self.bytes(bytes);
        Ok(())
    }

    /// Writes a count, then each entry.
    #[inline]
    pub fn table<T>(
        &mut self,
        field: &'static str,
        width: Width,
        entries: &[T],
        mut write: impl FnMut(&T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.count(field, width, entries.len())?;
        for (index, entry) in entries.iter().enumerate() {
            write(entry, self).map_err(|error| error.within_item(index).within(field))?;
        }
        Ok(())
    }

    /// Like [`table`](Self::table), but an entry that `plain` can give as a fixed-size record is
    /// gathered with its neighbours, so that the buffer grows once for many.
    #[inline]
    pub fn table_in_runs<T, const N: usize>(
        &mut self,
        field: &'static str,
        width: Width,
        entries: &[T],
        plain: impl Fn(&T, &mut [u8; N]) -> bool,
        write: impl Fn(&T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.count(field, width, entries.len())?;
        let mut records = [[0; N]; 64];
        let mut index = 0;
        while let rest @ [first, ..] = &entries[index..] {
            let run = rest
                .iter()
                .zip(&mut records)
                .map_while(|(entry, record)| plain(entry, record).then_some(()))
                .count();
            self.bytes(records[..run].as_flattened());
            if run == 0 {
                write(first, self).map_err(|error| error.within_item(index).within(field))?;
            }
            index += run.max(1);
        }
        Ok(())
    }

    /// Replaces bytes that were written as a placeholder.
    pub fn overwrite(&mut self, position: usize, bytes: &[u8]) {
        if self.left_out.is_none() {
            self.out[position..][..bytes.len()].copy_from_slice(bytes);
        }
    }
}

#[cold]
fn too_wide(value: u64, width: Width) -> Error {
    Error::does_not_fit(format_args!("{value} does not fit in {}", counted(width.bytes(), "byte")))
}
