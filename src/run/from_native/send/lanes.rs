//! The messages in which each lane has an address of its own.

use super::Transfer;
use super::payload::{EMPTY_ROW, Row, element, elements_of, set_element};
use super::space::{Base, Space};
use crate::native::message::{Access, AddressType, Atomic, Memory, Operation, Shape};
use crate::run::FaultKind::Unsupported;
use crate::run::atomic;
use crate::run::fault::Trap;
use crate::run::memory::range_at;
use crate::run::messages::check_alignment;
use crate::run::number::{LANES, enabled, first_lanes};

/// The most elements that a lane moves.
const MOST_ROWS: usize = 8;
/// Stores to neighbouring bytes are joined up to this size.
const LONGEST_RUN: usize = 512;

/// The lanes whose addresses lie in one space.
struct Lanes {
    space: Space,
    mask: u32,
    offsets: [u64; LANES],
}

/// How one lane's elements lie in memory and in the registers.
struct Elements {
    /// For each row, how far its element lies from the lane's address.
    distances: [u64; MOST_ROWS],
    rows: usize,
    size: usize,
    slot: usize,
    /// The bytes from one row to the next.
    pitch: usize,
    /// Where the first row is in the payload.
    data: usize,
}

/// What an address of the payload stands for.
pub(super) struct Scaling {
    is_signed: bool,
    scale: u64,
    offset: i64,
    kept_bits: u64,
}

impl Scaling {
    #[inline]
    pub fn apply(&self, own: u64) -> u64 {
        let own = if self.is_signed { own as i32 as u64 } else { own };
        let bytes = if self.scale == 1 { own } else { own.wrapping_mul(self.scale) };
        bytes.wrapping_add_signed(self.offset) & self.kept_bits
    }
}

impl Transfer<'_, '_, '_> {
    pub(super) fn scattered(&mut self, access: &Access) -> Result<(), Box<Trap>> {
        let lanes = access.lanes.map_or(self.lanes, usize::from);
        self.mask &= first_lanes(lanes) & self.pixel_mask(access)?;
        let header = if access.has_header { self.register_size() } else { 0 };
        let address_size = address_size(access.address);
        let data = match access.lanes {
            None if self.parcel.list.is_none() => self.parcel.sources[0].size as usize,
            // PVC keeps the older messages, whose addresses may fill less than their registers.
            Some(_)
                if self.register_size() == 64
                    && !access.has_header
                    && self.parcel.sources[1].size > 0 =>
            {
                self.parcel.sources[0].size as usize
            }
            _ => header + self.pitch(lanes, address_size),
        };
        let elements = self.elements(access, lanes, data)?;
        let base = self.base(access.memory)?;
        let addresses = self.addresses(access, base, header)?;

        let mut left = self.mask;
        while left != 0 {
            let lanes = self.neighbours(base, &addresses, left)?;
            left &= !lanes.mask;
            self.mask = lanes.mask;
            match access.operation {
                // Without a reply, a load only fills the cache.
                Operation::Load if self.parcel.reply.is_none() => {}
                Operation::Load => self.load_lanes(&lanes, &elements)?,
                Operation::Store if elements.rows == 1 => {
                    self.store_lanes::<1>(&lanes, &elements)?
                }
                Operation::Store => self.store_lanes::<MOST_ROWS>(&lanes, &elements)?,
                Operation::Atomic(atomic) => self.change_lanes(atomic, &lanes, &elements)?,
            }
        }
        Ok(())
    }

    /// A header turns lanes off, in all but the oldest messages.
    pub(super) fn pixel_mask(&self, access: &Access) -> Result<u32, Box<Trap>> {
        if access.has_header && !has_global_offset(access) { self.word(7) } else { Ok(u32::MAX) }
    }

    fn elements(&self, access: &Access, lanes: usize, data: usize) -> Result<Elements, Box<Trap>> {
        let size = usize::from(access.element_size);
        let slot = usize::from(access.slot_size);
        let present = match access.shape {
            Shape::Channels(channels) => u32::from(channels),
            Shape::Scattered(count @ 1..=8) => first_lanes(count.into()),
            _ => return Err(Unsupported.because("a lane moves more than eight elements")),
        };
        if slot > 8 {
            return Err(Unsupported.because("an element has more than 64 bits"));
        }
        let mut distances = [0; MOST_ROWS];
        for (distance, index) in distances.iter_mut().zip(enabled(present)) {
            *distance = (index * size) as u64;
        }
        let rows = present.count_ones() as usize;
        Ok(Elements { distances, rows, size, slot, pitch: self.pitch(lanes, slot), data })
    }

    fn addresses(&self, access: &Access, base: Base, at: usize) -> Result<[u64; LANES], Box<Trap>> {
        let size = address_size(access.address);
        let mut row = EMPTY_ROW;
        self.read_row(at, size, &mut row)?;
        let common = if has_global_offset(access) { self.word(2)? } else { 0 };
        let start = self.start(access, base)?;
        let mut addresses = elements_of(&row, size);
        let scaling = self.scaling(access);
        for address in &mut addresses {
            *address = start.wrapping_add(scaling.apply(address.wrapping_add(common.into())));
        }
        Ok(addresses)
    }

    pub(super) fn scaling(&self, access: &Access) -> Scaling {
        let is_wide = access.address == AddressType::A64
            || access.memory == Memory::Flat && self.scalars[0] != 0;
        Scaling {
            is_signed: access.address == AddressType::A32Signed,
            scale: access.scale.into(),
            offset: access.offset.into(),
            kept_bits: if is_wide { u64::MAX } else { u32::MAX.into() },
        }
    }

    /// What is added to every address: a scalar operand, or the base in a data port's header.
    pub(super) fn start(&self, access: &Access, base: Base) -> Result<u64, Box<Trap>> {
        Ok(match (access.memory, base) {
            (Memory::Flat | Memory::Local, _) => self.scalars[0],
            (_, Base::Flat) if access.has_header => (self.word(5)? & !0x3ff).into(),
            _ => 0,
        })
    }

    /// The first lane of `mask`, with all others whose addresses are in the same space.
    fn neighbours(
        &self,
        base: Base,
        addresses: &[u64; LANES],
        mask: u32,
    ) -> Result<Lanes, Box<Trap>> {
        /// Addresses that agree above this bit are in one space.
        const SPACE_BITS: u32 = 29;
        let first = addresses[mask.trailing_zeros() as usize];
        let (space, start) = self.locate(base, first)?;
        let mut near = mask;
        let used = &addresses[..LANES - mask.leading_zeros() as usize];
        if used.iter().fold(0, |bits, address| bits | address ^ first) >> SPACE_BITS != 0 {
            for (lane, address) in used.iter().enumerate() {
                near &= !(u32::from((address ^ first) >> SPACE_BITS != 0) << lane);
            }
        }
        let offsets = addresses.map(|address| address.wrapping_sub(start));
        Ok(Lanes { space, mask: near, offsets })
    }

    fn load_lanes(&mut self, lanes: &Lanes, elements: &Elements) -> Result<(), Box<Trap>> {
        let Elements { size, slot, .. } = *elements;
        for (index, &distance) in elements.distances[..elements.rows].iter().enumerate() {
            let mut row = EMPTY_ROW;
            let offsets =
                enabled(lanes.mask).map(|lane| lanes.offsets[lane].saturating_add(distance));
            let bytes = self.view(lanes.space, offsets.map(|offset| range_at(offset, size)))?;
            let missed = match size {
                1 => copy_inside::<1>(bytes, lanes, distance, slot, &mut row),
                2 => copy_inside::<2>(bytes, lanes, distance, slot, &mut row),
                4 => copy_inside::<4>(bytes, lanes, distance, slot, &mut row),
                _ => copy_inside::<8>(bytes, lanes, distance, slot, &mut row),
            };
            for lane in enabled(missed) {
                // The whole vector is read, since it is its start that must lie in the buffer.
                let vector = &mut [0; 8 * MOST_ROWS][..distance as usize + size];
                let skip = if matches!(lanes.space, Space::Addressed(_)) { 0 } else { distance };
                let offset = lanes.offsets[lane].saturating_add(skip);
                self.load(lanes.space, offset, &mut vector[skip as usize..])?;
                row[lane * slot..][..size].copy_from_slice(&vector[distance as usize..]);
            }
            self.write_row(index * elements.pitch, slot, &row)?;
        }
        Ok(())
    }

    fn store_lanes<const ROWS: usize>(
        &mut self,
        lanes: &Lanes,
        elements: &Elements,
    ) -> Result<(), Box<Trap>> {
        let Elements { size, slot, .. } = *elements;
        let mut rows = [[0; LANES]; ROWS];
        let rows = &mut rows[..if ROWS == 1 { 1 } else { elements.rows }];
        for (index, values) in rows.iter_mut().enumerate() {
            let mut row = EMPTY_ROW;
            self.read_row(elements.data + index * elements.pitch, slot, &mut row)?;
            *values = elements_of(&row, slot);
        }
        let mut run = [0; LONGEST_RUN + 8];
        let mut start: u64 = 0;
        let mut length = 0;
        for lane in enabled(lanes.mask) {
            for (row, &distance) in rows.iter().zip(&elements.distances) {
                let offset = lanes.offsets[lane].saturating_add(distance);
                if offset != start.wrapping_add(length as u64) || length >= LONGEST_RUN {
                    self.store_run(lanes.space, start, &run[..length])?;
                    start = offset;
                    length = 0;
                }
                run[length..][..8].copy_from_slice(&row[lane].to_le_bytes());
                length += size;
            }
        }
        self.store_run(lanes.space, start, &run[..length])
    }

    fn store_run(&mut self, space: Space, offset: u64, bytes: &[u8]) -> Result<(), Box<Trap>> {
        if bytes.is_empty() { Ok(()) } else { self.store(space, offset, bytes) }
    }

    fn change_lanes(
        &mut self,
        atomic: Atomic,
        lanes: &Lanes,
        elements: &Elements,
    ) -> Result<(), Box<Trap>> {
        let Elements { size, slot, .. } = *elements;
        if elements.rows != 1 || size == 1 {
            return Err(Unsupported.because("an atomic changes one element of at least 16 bits"));
        }
        let mut operands = [EMPTY_ROW; 2];
        for (index, row) in operands[..atomic.operands()].iter_mut().enumerate() {
            self.read_row(elements.data + index * elements.pitch, slot, row)?;
        }
        let operation = operation(atomic);
        let kept_bits = u64::MAX >> (64 - 8 * size);
        let mut results = EMPTY_ROW;
        for lane in enabled(lanes.mask) {
            let offset = lanes.offsets[lane];
            check_alignment(offset, size)?;
            let operand = |index: usize| Ok(element(&operands[index], slot, lane) & kept_bits);
            if let (None, Space::Bound(binding) | Space::Addressed(binding)) =
                (self.parcel.reply, lanes.space)
                && let Some(update) = operation.without_result(size, operand)?
                && self.memory.defer(binding, offset, update)
            {
                continue;
            }
            let mut old = [0; 8];
            self.load(lanes.space, offset, &mut old[..size])?;
            let (new, result) = operation.apply(size, u64::from_le_bytes(old), operand)?;
            self.store(lanes.space, offset, &new.to_le_bytes()[..size])?;
            set_element(&mut results, slot, lane, result);
        }
        self.write_row(0, slot, &results)
    }
}

/// Copies the elements that lie inside `bytes`, and returns the other lanes.
#[inline(always)]
fn copy_inside<const SIZE: usize>(
    bytes: &[u8],
    lanes: &Lanes,
    distance: u64,
    slot: usize,
    row: &mut Row,
) -> u32 {
    let bytes = bytes.get(distance as usize..).unwrap_or_default();
    let mut missed = 0;
    for lane in enabled(lanes.mask) {
        let rest = usize::try_from(lanes.offsets[lane]).ok().and_then(|offset| bytes.get(offset..));
        match rest.and_then(|rest| rest.first_chunk::<SIZE>()) {
            Some(element) => row[lane * slot..][..SIZE].copy_from_slice(element),
            None => missed |= 1 << lane,
        }
    }
    missed
}

/// The scattered bytes and dwords of the first data port have an offset for all lanes in the header.
fn has_global_offset(access: &Access) -> bool {
    let is_atomic = matches!(access.operation, Operation::Atomic(_));
    access.has_header && matches!(access.shape, Shape::Scattered(_)) && !is_atomic
}

pub(super) fn address_size(address: AddressType) -> usize {
    match address {
        AddressType::A16 => 2,
        AddressType::A32 | AddressType::A32Signed => 4,
        AddressType::A64 => 8,
    }
}

fn operation(atomic: Atomic) -> atomic::Operation {
    use atomic::Operation as To;
    match atomic {
        Atomic::Increment => To::Increment,
        Atomic::Decrement => To::Decrement,
        Atomic::PreDecrement => To::Predecrement,
        Atomic::Load => To::Load,
        Atomic::Exchange => To::Exchange,
        Atomic::Add => To::Add,
        Atomic::Subtract => To::Subtract,
        Atomic::ReverseSubtract => To::ReverseSubtract,
        Atomic::SignedMin => To::SignedMin,
        Atomic::SignedMax => To::SignedMax,
        Atomic::UnsignedMin => To::Min,
        Atomic::UnsignedMax => To::Max,
        Atomic::CompareExchange => To::CompareExchange,
        Atomic::FloatAdd => To::FloatAdd,
        Atomic::FloatSubtract => To::FloatSubtract,
        Atomic::FloatMin => To::FloatMin,
        Atomic::FloatMax => To::FloatMax,
        Atomic::FloatCompareExchange => To::FloatCompareExchange,
        Atomic::And => To::And,
        Atomic::Or => To::Or,
        Atomic::Xor => To::Xor,
    }
}
