//! The surfaces and the local memory, as one group of threads sees them.

use std::ops::Range;

use super::FaultKind::{Invalid, OutOfBounds, Unwritten};
use super::atomic::Update;
use super::fault::Trap;
use super::log::Log;
use super::shape::{Plane, PlaneKind};
use crate::text::counted;
use crate::wire::little_endian;

/// The binding index of local memory.
pub(super) const LOCAL_MEMORY: u32 = 254;
/// How many binding indices a launch hands out. The next is flat memory.
pub(super) const BINDINGS: usize = 253;
/// Intel's OpenCL compiler sets this bit in local addresses, and the GPU ignores it.
const LOCAL_TAG: u64 = 1 << 28;

/// An entry of the binding table. A picture with chroma has two in a row, as in the driver.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub surface: usize,
    pub plane: Plane,
}

/// The bytes of a launch's surfaces, in the order of their inputs.
pub(super) struct Surfaces<'a> {
    bytes: Vec<&'a mut [u8]>,
    pub usage: Usage,
}

/// Which surfaces have been read, and which written.
pub(super) struct Usage {
    pub was_read: Vec<bool>,
    pub was_written: Vec<bool>,
}

impl Usage {
    pub fn new(surfaces: usize) -> Self {
        Self { was_read: vec![false; surfaces], was_written: vec![false; surfaces] }
    }

    pub fn add(&mut self, other: &Self) {
        for surface in 0..self.was_read.len() {
            self.was_read[surface] |= other.was_read[surface];
            self.was_written[surface] |= other.was_written[surface];
        }
    }

    pub fn has_written(&self) -> bool {
        self.was_written.contains(&true)
    }

    /// Whether one thread may have seen the work of another.
    pub fn has_feedback(&self) -> bool {
        self.was_read.iter().zip(&self.was_written).any(|(&read, &written)| read && written)
    }
}

impl<'a> Surfaces<'a> {
    pub fn new(bytes: Vec<&'a mut [u8]>) -> Self {
        Self { usage: Usage::new(bytes.len()), bytes }
    }

    pub fn count(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    fn read(&mut self, surface: usize) -> &[u8] {
        self.usage.was_read[surface] = true;
        self.bytes[surface]
    }

    #[inline]
    pub fn write(&mut self, surface: usize, offset: usize, bytes: &[u8]) {
        self.bytes[surface][offset..][..bytes.len()].copy_from_slice(bytes);
        self.usage.was_written[surface] = true;
    }

    pub fn update(&mut self, surface: usize, offset: usize, update: Update) {
        let size = usize::from(update.size);
        let old = little_endian(&self.read(surface)[offset..][..size]);
        self.write(surface, offset, &update.apply(old).to_le_bytes()[..size]);
    }
}

/// How one core reaches the surfaces.
pub(super) enum Route<'a, 's> {
    /// Writes land at once.
    Direct(&'a mut Surfaces<'s>),
    /// Other groups run at the same time, so writes are logged and land later, in order.
    Logged(&'a Surfaces<'s>, &'a mut Log),
}

pub(super) struct Memory<'a, 's> {
    pub route: Route<'a, 's>,
    /// By binding index. Index 0 is never bound, so that a surface that was not set is a fault.
    pub bindings: &'a [Option<Binding>],
    pub local: Vec<u8>,
    /// Which bytes of local memory have been written, if reads of the others are faults.
    pub local_written: Option<Vec<bool>>,
}

impl Memory<'_, '_> {
    /// Makes local memory ready for the next group.
    pub fn reset_local(&mut self, content: &[u8]) {
        self.local.copy_from_slice(content);
        if let Some(written) = &mut self.local_written {
            written.fill(false);
        }
    }

    /// Whether the group's work will be dropped, and done again on one core.
    #[inline]
    pub fn is_in_vain(&self) -> bool {
        matches!(&self.route, Route::Logged(_, log) if log.alarm.has_rung())
    }

    pub fn binding(&self, index: u32) -> Result<Binding, Box<Trap>> {
        let binding = self.bindings.get(index as usize).copied().flatten();
        binding.ok_or_else(|| Invalid.because(format!("no surface has the binding index {index}")))
    }

    pub fn picture(&self, index: u32) -> Result<Binding, Box<Trap>> {
        let binding = self.binding(index)?;
        if binding.plane.kind == PlaneKind::Bytes {
            return Err(Invalid.because("it needs a picture, and its surface is a buffer"));
        }
        Ok(binding)
    }

    /// A whole buffer, of which only `ranges` may be read.
    #[inline]
    pub fn buffer(
        &mut self,
        index: u32,
        ranges: impl IntoIterator<Item = Range<usize>>,
    ) -> Result<&[u8], Box<Trap>> {
        let (surface, _) = self.locate(index, 0)?;
        Ok(match &mut self.route {
            Route::Direct(surfaces) => surfaces.read(surface),
            Route::Logged(surfaces, log) => {
                log.read(surface, ranges);
                surfaces.bytes[surface]
            }
        })
    }

    pub fn bytes(&mut self, surface: usize) -> &[u8] {
        match &mut self.route {
            Route::Direct(surfaces) => surfaces.read(surface),
            Route::Logged(surfaces, log) => {
                log.read_anywhere(surface);
                surfaces.bytes[surface]
            }
        }
    }

    /// Writes as many of `bytes` as the surface has room for.
    pub fn put(&mut self, surface: usize, offset: usize, bytes: &[u8]) {
        let size = match &self.route {
            Route::Direct(surfaces) => surfaces.bytes[surface].len(),
            Route::Logged(surfaces, _) => surfaces.bytes[surface].len(),
        };
        if offset >= size || bytes.is_empty() {
            return;
        }
        let bytes = &bytes[..bytes.len().min(size - offset)];
        match &mut self.route {
            Route::Direct(surfaces) => surfaces.write(surface, offset, bytes),
            Route::Logged(_, log) => log.write(surface, offset, bytes),
        }
    }

    /// Reads from a buffer or from local memory. A buffer has zeros past its end, as on the GPU.
    pub fn load(&mut self, index: u32, offset: u64, out: &mut [u8]) -> Result<(), Box<Trap>> {
        if index == LOCAL_MEMORY {
            let range = self.local_range(offset, out.len())?;
            if let Some(written) = &self.local_written
                && written[range.clone()].contains(&false)
            {
                return Err(Unwritten.because(format!(
                    "it reads local memory at offset {offset}, which was never written"
                )));
            }
            out.copy_from_slice(&self.local[range]);
            return Ok(());
        }
        let range = range_at(offset, out.len());
        let bytes = self.buffer(index, [range.clone()])?.get(range.start..).unwrap_or_default();
        copy_padded(bytes, out);
        Ok(())
    }

    /// Writes to a buffer or to local memory. A buffer drops what lies past its end, as on the GPU.
    pub fn store(&mut self, index: u32, offset: u64, bytes: &[u8]) -> Result<(), Box<Trap>> {
        if index == LOCAL_MEMORY {
            let range = self.local_range(offset, bytes.len())?;
            if let Some(written) = &mut self.local_written {
                written[range.clone()].fill(true);
            }
            self.local[range].copy_from_slice(bytes);
            return Ok(());
        }
        let (surface, offset) = self.locate(index, offset)?;
        self.put(surface, offset, bytes);
        Ok(())
    }

    /// Leaves an update inside a buffer to the log, if there is one. Returns whether it has.
    pub fn defer(&mut self, index: u32, offset: u64, update: Update) -> bool {
        let Route::Logged(_, log) = &mut self.route else { return false };
        let Some(&Some(Binding { surface, plane })) = self.bindings.get(index as usize) else {
            return false;
        };
        let range = range_at(offset, update.size.into());
        let is_inside = plane.kind == PlaneKind::Bytes && range.end <= plane.size();
        if is_inside {
            log.update(surface, range, update);
        }
        is_inside
    }

    fn locate(&self, index: u32, offset: u64) -> Result<(usize, usize), Box<Trap>> {
        match self.binding(index)? {
            Binding { surface, plane } if plane.kind == PlaneKind::Bytes => {
                Ok((surface, usize::try_from(offset).unwrap_or(usize::MAX)))
            }
            _ => Err(Invalid.because("it needs a buffer, and its surface is a picture")),
        }
    }

    fn local_range(&self, offset: u64, size: usize) -> Result<Range<usize>, Box<Trap>> {
        let offset = offset & !LOCAL_TAG;
        if offset.saturating_add(size as u64) > self.local.len() as u64 {
            let size = counted(size, "byte");
            let whole = self.local.len();
            return Err(OutOfBounds.because(format!(
                "it uses {size} at offset {offset} of local memory, and its group has {whole}"
            )));
        }
        Ok(offset as usize..offset as usize + size)
    }
}

/// Fills `out` with the start of `bytes`, and then with zeros.
#[inline]
pub(super) fn copy_padded(bytes: &[u8], out: &mut [u8]) {
    let (inside, past) = out.split_at_mut(out.len().min(bytes.len()));
    inside.copy_from_slice(&bytes[..inside.len()]);
    past.fill(0);
}

/// The `size` bytes at `offset`. No surface reaches the place where the range saturates.
#[inline]
pub(super) fn range_at(offset: u64, size: usize) -> Range<usize> {
    let start = usize::try_from(offset).unwrap_or(usize::MAX);
    start..start.saturating_add(size)
}
