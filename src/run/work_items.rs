//! A launch that counts work items, of which each lane of a thread runs one.

use super::number::{LANES, first_lanes};
use super::{Grid, Program};
use crate::{Error, Result};

/// No group of more work items fits the limit on threads.
const MOST_IN_GROUP: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WorkItems {
    global: [u32; 3],
    local: [u32; 3],
    dimensions: u32,
    /// The work items of one thread.
    simd_size: u32,
}

/// What a launch of work items knows of a thread. An axis is 0, 1 or 2.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "file"), allow(dead_code, reason = "only files describe work items"))]
pub(super) enum ItemValue {
    GroupId(usize),
    GlobalSize(usize),
    LocalSize(usize),
    GroupCount(usize),
    Dimensions,
    /// Its index in its group in the low byte, and the group's threads in the high one.
    ThreadInGroup,
    DispatchMask,
    /// The address of a table with a row for each thread of the group, given that of its own row.
    TableOfThreads {
        own_row: u32,
        row_size: u32,
    },
}

impl Grid {
    /// The work items of an OpenCL launch, and those of each group, along one to three axes.
    ///
    /// For a [thread's place](super::ThreadId), a group is one row of threads, and the layers of
    /// groups lie below one another.
    pub fn work_items(global: &[u32], local: &[u32]) -> Result<Self> {
        let dimensions = global.len().max(local.len());
        if global.is_empty() || dimensions > 3 {
            return Err(Error::refused("a launch has one, two or three axes"));
        }
        let [global, local] =
            [global, local].map(|sides| [0, 1, 2].map(|axis| *sides.get(axis).unwrap_or(&1)));
        for (global, local) in global.into_iter().zip(local) {
            if global == 0 || !global.is_multiple_of(local) {
                let message = format!("{global} work items do not make whole groups of {local}");
                return Err(Error::refused(message));
            }
        }
        if local.map(u128::from).iter().product::<u128>() > MOST_IN_GROUP.into() {
            let message = format!("a group has at most {MOST_IN_GROUP} work items");
            return Err(Error::does_not_fit(message));
        }
        Ok(WorkItems { global, local, dimensions: dimensions as u32, simd_size: 1 }.grid())
    }
}

impl Program {
    /// Whether it is launched with [work items](Grid::work_items), and not with threads.
    pub fn takes_work_items(&self) -> bool {
        self.simd_size.is_some()
    }

    /// The work items that a group must have along each axis, if it was compiled for one size.
    pub fn required_group(&self) -> Option<[u32; 3]> {
        self.required_group
    }

    /// The grid as this kernel runs it. Only the kernel knows how many work items a thread has.
    pub fn threads_for(&self, grid: Grid) -> Result<Grid> {
        if let (Some(items), Some([x, y, z])) = (grid.items, self.required_group)
            && items.local != [x, y, z]
        {
            let message = format!("{} is compiled for groups of {x}x{y}x{z} work items", self.name);
            return Err(Error::refused(message));
        }
        match (grid.items, self.simd_size) {
            (Some(items), Some(simd_size)) => Ok(WorkItems { simd_size, ..items }.grid()),
            (None, None) => Ok(grid),
            (Some(_), None) => Err(Error::refused("it is launched with threads, not work items")),
            (None, Some(_)) => Err(Error::refused("it is launched with work items, not threads")),
        }
    }
}

impl WorkItems {
    fn grid(self) -> Grid {
        let rows = self.group_count(1).saturating_mul(self.group_count(2));
        let group_size = Some([self.threads(), 1]);
        Grid { groups: [self.group_count(0), rows], group_size, items: Some(self) }
    }

    fn group_count(&self, axis: usize) -> u32 {
        self.global[axis] / self.local[axis]
    }

    fn in_group(&self) -> u32 {
        self.local.iter().product()
    }

    fn threads(&self) -> u32 {
        self.in_group().div_ceil(self.simd_size)
    }

    /// The last thread of a group may have fewer work items. A lone one has all lanes to itself.
    pub fn dispatch_mask(&self, thread: u32) -> u32 {
        if self.simd_size == 1 {
            return u32::MAX;
        }
        first_lanes((self.in_group() - thread * self.simd_size).min(self.simd_size) as usize)
    }

    /// For each thread of a group and each axis, the local ids of its lanes, of 16 bits each.
    pub fn local_ids(&self) -> Vec<[Vec<u8>; 3]> {
        let [width, height, _] = self.local;
        let mut threads =
            vec![[(); 3].map(|()| Vec::with_capacity(2 * LANES)); self.threads() as usize];
        for item in 0..self.threads() * self.simd_size {
            let id = [item % width, item / width % height, item / width / height];
            for (row, id) in threads[(item / self.simd_size) as usize].iter_mut().zip(id) {
                row.extend((id as u16).to_le_bytes());
            }
        }
        threads
    }

    /// `group` is the group's column and row in the grid.
    pub fn value_of(&self, value: ItemValue, group: [u32; 2], thread: u32) -> u32 {
        match value {
            ItemValue::GroupId(0) => group[0],
            ItemValue::GroupId(1) => group[1] % self.group_count(1),
            ItemValue::GroupId(_) => group[1] / self.group_count(1),
            ItemValue::GlobalSize(axis) => self.global[axis],
            ItemValue::LocalSize(axis) => self.local[axis],
            ItemValue::GroupCount(axis) => self.group_count(axis),
            ItemValue::Dimensions => self.dimensions,
            ItemValue::ThreadInGroup => thread & 0xff | self.threads() << 24,
            ItemValue::TableOfThreads { own_row, row_size } => own_row - (thread & 0xff) * row_size,
            ItemValue::DispatchMask => self.dispatch_mask(thread),
        }
    }
}
