//! A thread's variables, and reading and writing them by region.

use std::ops::Range;

use super::FaultKind::{OutOfBounds, Unwritten};
use super::fault::Trap;
use super::messages::Direction;
use super::number::{LANES, Lanes, Number, enabled, first_lanes};
use super::op::{Elements, Execution, Origin, Pointer, Region, Sink, Source, Start, Target};
use super::shortcut::SPARE_SIZE;
use crate::text::{counted, hex};
use crate::wire::little_endian;

#[derive(Clone, Default)]
pub(super) struct Registers {
    pub bytes: Vec<u8>,
    pub flags: Vec<u32>,
    pub addresses: Vec<Pointer>,
    /// Which bytes have been written, if reads of the others are faults.
    pub written: Option<Vec<bool>>,
    /// What the current instruction has written, if this thread is traced.
    pub trace: Option<Vec<String>>,
}

/// Calls `$function::<SIZE>($arguments, convert)` with the Rust type that holds a `Number`.
macro_rules! for_type {
    ($number:expr, $function:ident($($argument:expr),*)) => {
        match $number {
            Number::U8 => $function($($argument,)* |bytes| u8::from_le_bytes(bytes).into()),
            Number::I8 => $function($($argument,)* |bytes| i8::from_le_bytes(bytes).into()),
            Number::U16 | Number::F16 | Number::Bf16 => $function($($argument,)* |bytes| u16::from_le_bytes(bytes).into()),
            Number::I16 => $function($($argument,)* |bytes| i16::from_le_bytes(bytes).into()),
            Number::U32 | Number::F32 => $function($($argument,)* |bytes| u32::from_le_bytes(bytes).into()),
            Number::I32 => $function($($argument,)* |bytes| i32::from_le_bytes(bytes).into()),
            Number::U64 | Number::I64 | Number::F64 => $function($($argument,)* i64::from_le_bytes),
        }
    };
}

impl Registers {
    /// Copies `start` without allocating, and ends any trace.
    pub fn reset_to(&mut self, start: &Self) {
        self.bytes.resize(start.bytes.len() + SPARE_SIZE, 0);
        self.bytes[..start.bytes.len()].copy_from_slice(&start.bytes);
        self.flags.clone_from(&start.flags);
        self.addresses.clone_from(&start.addresses);
        self.written.clone_from(&start.written);
        self.trace = None;
    }

    /// Stores an input. What does not fit the variable is dropped, since no op could read it.
    pub fn preload(&mut self, pointer: Pointer, value: &[u8]) {
        let room = pointer.size.saturating_sub(pointer.offset as u32) as usize;
        let value = &value[..value.len().min(room)];
        if let Ok(range) = self.claim(pointer, value.len()) {
            self.bytes[range].copy_from_slice(value);
        }
    }

    /// Fills the first `execution.size` of `out`. Lanes outside `mask` may get any value.
    #[inline]
    pub fn read(
        &self,
        source: &Source,
        execution: Execution,
        mask: u32,
        out: &mut Lanes,
    ) -> Result<(), Box<Trap>> {
        let out = &mut out[..execution.size];
        match &source.origin {
            Origin::Constant(lanes) => out.copy_from_slice(&lanes[..execution.size]),
            Origin::Elements(Elements { start: Start::Checked(start), region })
                if self.written.is_none() =>
            {
                for_type!(source.number, gather(&self.bytes[*start..], *region, out));
            }
            Origin::Elements(elements) => {
                for lane in enabled(mask) {
                    let bytes = self.payload(self.pointer(elements, lane), source.number.size())?;
                    out[lane] = source.number.wrap(little_endian(bytes) as i64);
                }
            }
            Origin::Flag(index) => {
                let bits = self.flags[*index] >> execution.flag_offset();
                out.iter_mut().enumerate().for_each(|(lane, out)| *out = (bits >> lane & 1).into());
            }
            Origin::FlagBits(index) => out.fill(source.number.wrap(self.flags[*index].into())),
        }
        Ok(())
    }

    pub fn read_scalar(&self, source: &Source) -> Result<i64, Box<Trap>> {
        let mut lanes = [0; LANES];
        self.read(source, Execution::ALWAYS, 1, &mut lanes)?;
        Ok(source.modified_lane(lanes[0]))
    }

    /// Writes the low bits of the lanes in `mask`.
    #[inline]
    pub fn write(
        &mut self,
        target: &Target,
        execution: Execution,
        mask: u32,
        lanes: &Lanes,
    ) -> Result<(), Box<Trap>> {
        let values = &lanes[..execution.size];
        let size = target.number.size();
        match &target.sink {
            Sink::Null => return Ok(()),
            Sink::Elements(Elements { start: Start::Checked(start), region })
                if self.written.is_none() && mask == first_lanes(execution.size) =>
            {
                scatter(&mut self.bytes[*start..], size, region.horizontal_stride, values);
            }
            Sink::Elements(elements) => {
                for lane in enabled(mask) {
                    let range = self.claim(self.pointer(elements, lane), size)?;
                    self.bytes[range].copy_from_slice(&values[lane].to_le_bytes()[..size]);
                }
            }
            Sink::Flag(index) => {
                let bits = values.iter().rfold(0, |bits, &value| bits << 1 | (value & 1) as u32);
                let flag = &mut self.flags[*index];
                *flag &= !(mask << execution.flag_offset());
                *flag |= (bits & mask) << execution.flag_offset();
            }
        }
        if let Some(trace) = &mut self.trace {
            let is_bit = matches!(target.sink, Sink::Flag(_));
            trace.extend(values.iter().enumerate().map(|(lane, &value)| match mask >> lane & 1 {
                0 => "_".to_owned(),
                _ => target.number.show(if is_bit { value & 1 } else { value }),
            }));
        }
        Ok(())
    }

    /// The bytes of a message's payload, or of one element.
    #[inline]
    pub fn payload(&self, pointer: Pointer, size: usize) -> Result<&[u8], Box<Trap>> {
        let range = pointer.range(size).ok_or_else(|| outside(pointer, size, "reads"))?;
        if let Some(written) = &self.written
            && let Some(byte) = written[range.clone()].iter().position(|&is_written| !is_written)
        {
            let message = "it reads a byte that was never written";
            return Err(Unwritten.at(pointer.plus(byte as i64), message));
        }
        Ok(&self.bytes[range])
    }

    /// Stores what a message has loaded.
    pub fn receive(&mut self, pointer: Pointer, bytes: &[u8]) -> Result<(), Box<Trap>> {
        let range = self.claim(pointer, bytes.len())?;
        self.bytes[range].copy_from_slice(bytes);
        if let Some(trace) = &mut self.trace {
            trace.push(hex(bytes).to_string());
        }
        Ok(())
    }

    /// The range of bytes that are about to be written.
    fn claim(&mut self, pointer: Pointer, size: usize) -> Result<Range<usize>, Box<Trap>> {
        let range = pointer.range(size).ok_or_else(|| outside(pointer, size, "writes"))?;
        if let Some(written) = &mut self.written {
            written[range.clone()].fill(true);
        }
        Ok(range)
    }

    fn pointer(&self, Elements { start, region }: &Elements, lane: usize) -> Pointer {
        let first = match *start {
            Start::Checked(start) => Pointer { base: start as u32, size: u32::MAX, offset: 0 },
            Start::Partial(pointer) => pointer,
            Start::Indirect { address, offset, per_row } => {
                let row = if per_row { lane / region.width } else { 0 };
                self.addresses[address + row].plus(offset.into())
            }
            Start::Addressed { word, offset, per_row, file } => {
                let row = if per_row { lane / region.width } else { 0 };
                let address = u16::from_le_bytes(self.bytes[word..].as_chunks().0[row]);
                file.plus(address.wrapping_add_signed(offset).into())
            }
        };
        first.plus(region.offset_of(lane) as i64)
    }
}

#[inline(always)]
fn gather<const N: usize>(
    bytes: &[u8],
    region: Region,
    out: &mut [i64],
    convert: impl Fn([u8; N]) -> i64,
) {
    let at =
        |offset: usize| convert(*bytes[offset..].first_chunk().expect("the region was checked"));
    if region.horizontal_stride == 0 && region.width >= out.len() {
        return out.fill(at(0));
    }
    for (row, out) in out.chunks_mut(region.width).enumerate() {
        let start = row * region.vertical_stride;
        if region.horizontal_stride == N {
            let elements = bytes[start..].as_chunks().0;
            out.iter_mut().zip(elements).for_each(|(out, &element)| *out = convert(element));
        } else {
            out.iter_mut()
                .enumerate()
                .for_each(|(lane, out)| *out = at(start + lane * region.horizontal_stride));
        }
    }
}

#[inline(always)]
fn scatter(bytes: &mut [u8], size: usize, stride: usize, values: &[i64]) {
    match size {
        1 => scatter_sized::<1>(bytes, stride, values),
        2 => scatter_sized::<2>(bytes, stride, values),
        4 => scatter_sized::<4>(bytes, stride, values),
        _ => scatter_sized::<8>(bytes, stride, values),
    }
}

#[inline(always)]
fn scatter_sized<const N: usize>(bytes: &mut [u8], stride: usize, values: &[i64]) {
    let low = |&value: &i64| -> [u8; N] { std::array::from_fn(|byte| (value >> (8 * byte)) as u8) };
    if stride == N {
        return bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(values)
            .for_each(|(out, value)| *out = low(value));
    }
    for (lane, value) in values.iter().enumerate() {
        bytes[lane * stride..][..N].copy_from_slice(&low(value));
    }
}

/// Whether the payload of a message that goes in `direction` lies inside its variable.
pub(super) fn check_bounds(
    pointer: Pointer,
    size: usize,
    direction: Direction,
) -> Result<(), Box<Trap>> {
    match (pointer.range(size), direction) {
        (Some(_), _) => Ok(()),
        (None, Direction::Load) => Err(outside(pointer, size, "writes")),
        (None, Direction::Store) => Err(outside(pointer, size, "reads")),
    }
}

#[cold]
fn outside(pointer: Pointer, size: usize, verb: &str) -> Box<Trap> {
    if pointer.size == 0 {
        return OutOfBounds.because(format!("it {verb} through an address that was never set"));
    }
    let [size, whole] = [size, pointer.size as usize].map(|it| counted(it, "byte"));
    OutOfBounds.at(pointer, format!("it {verb} {size} outside a variable of {whole}"))
}
