//! Takes each write of a register along the control flow, to the reads that it reaches.

use super::accesses::{Access, Accesses, Reach, channel_successors};
use super::code::Code;
use super::values::{Input, Origin, Values};
use crate::limits;
use crate::native::RegisterFile;

/// `None` if that takes more work than the size of the code allows.
pub(super) fn trace(code: &Code<'_>, accesses: &Accesses) -> Option<Values> {
    let mut tracer = Tracer::new(code);
    for (&register, accesses) in accesses {
        tracer.trace(register, accesses)?;
    }
    Some(tracer.values)
}

/// A write, as its index among a register's accesses, and the bytes of it that are left.
type Reaching = (Option<usize>, u64);

/// What one block does with the register that is being traced.
#[derive(Clone, Default)]
struct Use {
    /// The bytes that it reads before it writes them.
    read: u64,
    written: u64,
    /// The bytes that it or a later block may read.
    live: u64,
    /// The writes that reach its reads.
    reaching: Vec<Reaching>,
    /// The write that was last spread to it.
    latest: Reaching,
    /// The block that a write comes to next, past those that only hand it on. One is for the ways of
    /// a channel, and one for those of the thread.
    shortcuts: [usize; 2],
}

struct Tracer<'a> {
    is_entered: &'a [bool],
    predecessors: Vec<Vec<usize>>,
    /// For a channel, and for the thread.
    successors: [Vec<Vec<usize>>; 2],
    leaves: &'a [bool],
    uses: Vec<Use>,
    values: Values,
    /// How much more work it may do.
    budget: usize,
}

impl<'a> Tracer<'a> {
    fn new(code: &'a Code<'_>) -> Self {
        let blocks = code.flow.blocks();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (number, block) in blocks.iter().enumerate() {
            for edge in &block.edges {
                predecessors[edge.to].push(number);
            }
        }
        let of_channel = blocks.iter().map(|block| channel_successors(code, block));
        let of_thread = blocks.iter().map(|block| block.edges.iter().map(|it| it.to).collect());
        Self {
            is_entered: &code.is_entered,
            predecessors,
            successors: [of_channel.collect(), of_thread.collect()],
            leaves: &code.leaves,
            uses: vec![Use::default(); blocks.len()],
            values: Values::of_jumps(code),
            budget: limits::NATIVE_TRACING * (code.steps.len() + 1000),
        }
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(work)?;
        Some(())
    }

    fn trace(&mut self, register: (RegisterFile, u16), accesses: &[Access]) -> Option<()> {
        self.spend(self.uses.len())?;
        self.uses.fill(Use::default());
        for access in accesses {
            let block = &mut self.uses[access.block];
            if access.is_write {
                block.written |= access.mask;
            } else {
                block.read |= access.mask & !block.written;
            }
        }
        self.find_live_bytes()?;
        self.find_shortcuts();
        let entered = (0..self.uses.len()).filter(|&block| self.is_entered[block]);
        self.spread(None, &mut entered.map(|block| (block, u64::MAX)).collect())?;
        self.spread_writes(accesses)?;
        self.connect(register, accesses)
    }

    fn find_live_bytes(&mut self) -> Option<()> {
        let mut waiting = Vec::new();
        for (number, block) in self.uses.iter().enumerate() {
            let exposed = if self.leaves[number] { !block.written } else { 0 };
            if block.read | exposed != 0 {
                waiting.push((number, block.read | exposed));
            }
        }
        while let Some((number, mask)) = waiting.pop() {
            let fresh = mask & !self.uses[number].live;
            if fresh == 0 {
                continue;
            }
            self.uses[number].live |= fresh;
            self.spend(self.predecessors[number].len())?;
            for &before in &self.predecessors[number] {
                waiting.push((before, fresh & !self.uses[before].written));
            }
        }
        Some(())
    }

    fn find_shortcuts(&mut self) {
        for number in (0..self.uses.len()).rev() {
            let Use { read, written, live, .. } = self.uses[number];
            let hands_on = live != 0 && read | written == 0 && !self.leaves[number];
            for way in 0..2 {
                let next = if hands_on { self.only_next(number, way) } else { None };
                self.uses[number].shortcuts[way] = next.unwrap_or(number);
            }
        }
    }

    /// The block that all ways from this one lead to, as those of an "if" and its "else" do.
    fn only_next(&self, number: usize, way: usize) -> Option<usize> {
        let successors = self.successors[way][number].iter().copied();
        let mut ends = successors
            .filter(|&next| next != number && self.uses[next].live != 0)
            .map(|next| if next > number { self.uses[next].shortcuts[way] } else { next });
        let first = ends.next()?;
        ends.all(|end| end == first).then_some(first)
    }

    /// Takes what is left of each write at the end of its block to the blocks that follow.
    fn spread_writes(&mut self, accesses: &[Access]) -> Option<()> {
        let mut overwritten = (usize::MAX, 0);
        let mut waiting = Vec::new();
        for (index, access) in accesses.iter().enumerate().rev().filter(|(_, it)| it.is_write) {
            if overwritten.0 != access.block {
                overwritten = (access.block, 0);
            }
            if access.reach != Reach::Nowhere {
                self.leave(access.block, Some(access), access.mask & !overwritten.1, &mut waiting);
                self.spread(Some((index, access)), &mut waiting)?;
            }
            overwritten.1 |= access.mask;
        }
        Some(())
    }

    fn spread(
        &mut self,
        write: Option<(usize, &Access)>,
        waiting: &mut Vec<(usize, u64)>,
    ) -> Option<()> {
        let (index, access) = write.unzip();
        while let Some((number, mask)) = waiting.pop() {
            self.spend(1)?;
            let block = &mut self.uses[number];
            if block.latest.0 != index {
                block.latest = (index, 0);
            }
            let fresh = mask & block.live & !block.latest.1;
            if fresh == 0 {
                continue;
            }
            block.latest.1 |= fresh;
            let passing = fresh & !block.written;
            if fresh & block.read != 0 {
                match block.reaching.last_mut() {
                    Some((last, mask)) if *last == index => *mask |= fresh,
                    _ => block.reaching.push((index, fresh)),
                }
                self.spend(limits::NATIVE_TRACED_INPUT)?;
            }
            self.leave(number, access, passing, waiting);
        }
        Some(())
    }

    fn leave(
        &mut self,
        block: usize,
        write: Option<&Access>,
        mask: u64,
        waiting: &mut Vec<(usize, u64)>,
    ) {
        if mask == 0 {
            return;
        }
        if let Some(write) = write.filter(|_| self.leaves[block]) {
            let exposed = &mut self.values.exposed[write.step];
            *exposed = exposed.saturating_add(mask.count_ones());
        }
        let way = usize::from(write.is_some_and(|write| write.reach != Reach::Channel));
        for &next in &self.successors[way][block] {
            let next = &self.uses[next];
            if mask & next.live != 0 {
                waiting.push((next.shortcuts[way], mask));
            }
        }
    }

    /// Gives each read its inputs.
    fn connect(&mut self, (file, number): (RegisterFile, u16), accesses: &[Access]) -> Option<()> {
        let mut reaching = Vec::new();
        for (index, access) in accesses.iter().enumerate() {
            if index == 0 || accesses[index - 1].block != access.block {
                reaching = std::mem::take(&mut self.uses[access.block].reaching);
            }
            self.spend(reaching.len())?;
            if access.is_write {
                reaching.iter_mut().for_each(|(_, mask)| *mask &= !access.mask);
                reaching.retain(|&(_, mask)| mask != 0);
                if access.reach != Reach::Nowhere {
                    reaching.push((Some(index), access.mask));
                }
                continue;
            }
            for &(write, mask) in reaching.iter().filter(|(_, mask)| mask & access.mask != 0) {
                self.spend(limits::NATIVE_TRACED_INPUT)?;
                let first = (mask & access.mask).trailing_zeros() as i32;
                let origin = match write.map(|index| accesses[index]) {
                    None => Origin::Entry { file, number, start: first as u8 },
                    Some(Access { step, slot, origin, .. }) => {
                        Origin::Step { step, slot, start: origin + first }
                    }
                };
                self.values.inputs[access.step].push(Input {
                    slot: access.slot,
                    start: access.origin + first,
                    mask: (mask & access.mask) >> first,
                    origin,
                });
            }
        }
        Some(())
    }
}
