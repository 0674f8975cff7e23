//! What a thread's registers hold, and what is in them when it starts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use fastrand::Rng;

use super::op::Pointer;
use super::registers::Registers;
use super::work_items::ItemValue;
use crate::{Error, Result, limits};

/// The registers of one thread, as a translator has handed them out.
#[derive(Default)]
pub(super) struct Layout {
    pub bytes: usize,
    pub addresses: usize,
    /// One key for each flag register.
    pub flags: Vec<NoiseKey>,
    /// The bytes that hold whatever the GPU left there, until the thread writes them.
    pub undefined: Vec<(Range<usize>, NoiseKey)>,
    /// The bytes before this offset count as written when a thread starts.
    pub written_end: usize,
    /// The offset of `cr0`, which holds the rounding mode.
    pub control_register: usize,
    /// What the launch writes into each thread.
    pub preloads: Vec<Preload>,
    /// Where the local ids of a thread's work items go, each with their axis.
    pub local_ids: Vec<(usize, Pointer)>,
}

/// Picks a variable's noise. It comes from the name, so that a patch which adds a variable leaves
/// the noise of the others as it was.
#[derive(Clone, Copy)]
pub(super) struct NoiseKey(u64);

impl NoiseKey {
    pub fn of(name: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// No byte is 0, the value that a lost initialisation most often gave.
    pub fn fill(self, seed: u64, bytes: &mut [u8]) {
        let mut random = Rng::with_seed(seed ^ self.0);
        bytes.fill_with(|| random.u8(1..));
    }
}

/// A number that the launch puts into a thread's registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Preload {
    pub value: Builtin,
    pub pointer: Pointer,
    /// At most 8 bytes.
    pub size: usize,
}

impl Preload {
    pub fn store(&self, value: u32, registers: &mut Registers) {
        registers.preload(self.pointer, &u64::from(value).to_le_bytes()[..self.size]);
    }
}

/// What a launch knows of a thread. An axis is 0 for x and 1 for y.
#[derive(Clone, Copy, Debug)]
pub(super) enum Builtin {
    Constant(u32),
    ThreadId(usize),
    GroupId(usize),
    LocalId(usize),
    GroupSize(usize),
    GroupCount(usize),
    /// Word 1 of `r0`: a group's column, or a media thread's column and row. The bit at which the
    /// row starts depends on the GPU, which may not be known.
    HeaderWord1 {
        row_shift: Option<u32>,
    },
    /// Word 6 of `r0`: a group's row.
    HeaderWord6,
    /// A thread's column and row in one word, in any launch.
    ThreadPlace {
        row_shift: u32,
    },
    #[cfg_attr(not(feature = "file"), allow(dead_code, reason = "only files describe work items"))]
    Item(ItemValue),
}

impl Builtin {
    /// Whether it may differ between the threads of one launch.
    pub fn varies(self) -> bool {
        use ItemValue::{Dimensions, GlobalSize, GroupCount, LocalSize};
        !matches!(
            self,
            Self::Constant(_)
                | Self::GroupSize(_)
                | Self::GroupCount(_)
                | Self::Item(GlobalSize(_) | LocalSize(_) | GroupCount(_) | Dimensions)
        )
    }
}

/// The registers that belong to one function, which a recursive call must save.
#[derive(Clone)]
pub(super) struct Locals {
    pub bytes: Range<usize>,
    pub flags: Range<usize>,
    pub addresses: Range<usize>,
}

impl Locals {
    pub fn size(&self) -> usize {
        let flags = size_of::<u32>() * self.flags.len();
        let addresses = size_of::<Pointer>() * self.addresses.len();
        self.bytes.len() + flags + addresses
    }
}

impl Layout {
    /// All that has been handed out so far.
    pub fn extent(&self) -> Locals {
        Locals { bytes: 0..self.bytes, flags: 0..self.flags.len(), addresses: 0..self.addresses }
    }

    /// The memory that one thread takes.
    pub fn thread_size(&self) -> usize {
        self.extent().size()
    }

    pub fn check_size(&self) -> Result<()> {
        if self.thread_size() > limits::RUN_REGISTERS {
            let most = limits::RUN_REGISTERS >> 20;
            return Err(Error::does_not_fit(format!("the variables need more than {most} MiB")));
        }
        Ok(())
    }

    /// Hands out bytes that start as zeros.
    pub fn allocate(&mut self, size: usize) -> Result<Pointer> {
        let base = self.bytes;
        self.bytes += size;
        self.check_size()?;
        Ok(Pointer { base: base as u32, size: size as u32, offset: 0 })
    }

    /// Hands out bytes that have no value on a GPU until they are written.
    pub fn allocate_undefined(&mut self, size: usize, name: &[u8]) -> Result<Pointer> {
        let pointer = self.allocate(size)?;
        self.undefined.push((self.bytes - size..self.bytes, NoiseKey::of(name)));
        Ok(pointer)
    }

    /// The registers before any input has its value. With a `seed`, what is undefined is noise.
    pub fn blank_registers(&self, seed: Option<u64>, check_unwritten: bool) -> Registers {
        let mut registers = Registers {
            bytes: vec![0; self.bytes],
            flags: vec![0; self.flags.len()],
            addresses: vec![Pointer::default(); self.addresses],
            written: None,
            trace: None,
        };
        if check_unwritten {
            let mut written = vec![false; self.bytes];
            written[..self.written_end].fill(true);
            registers.written = Some(written);
        }
        let Some(seed) = seed else { return registers };
        for (range, key) in &self.undefined {
            key.fill(seed, &mut registers.bytes[range.clone()]);
        }
        for (flag, key) in registers.flags.iter_mut().zip(&self.flags) {
            let mut bytes = [0; 4];
            key.fill(seed, &mut bytes);
            *flag = u32::from_le_bytes(bytes);
        }
        registers
    }
}
