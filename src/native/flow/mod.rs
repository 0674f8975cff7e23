//! Blocks, and the ways that a thread can take between them.

mod graph;
mod returns;

use std::ops::Range;

use super::repeats::Repeats;
use super::{Encoded, Generation, Instruction, Opcode, Operand, RegisterFile};
use crate::{Error, Result, limits};

/// Decoded code, with its control flow.
///
/// The edges are those of the thread. Channels that a `goto` or an `if` turns off do not jump: they
/// wait until the thread comes to them.
///
/// ```
/// use isakit::native::flow::Flow;
/// use isakit::native::{Generation, text};
///
/// let code = text::assemble("again:\n(W&f0.0) jmpi again\nnop", Generation::Xe2)?.code;
/// let flow = Flow::decode(&code, Generation::Xe2, &[0])?;
/// let next: Vec<usize> = flow.blocks()[0].edges.iter().map(|edge| edge.to).collect();
/// assert_eq!(next, [0, 1]);
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Flow {
    instructions: Vec<Instruction>,
    /// One for each instruction, and then the end of the last.
    offsets: Vec<usize>,
    blocks: Vec<Block>,
    entries: Vec<usize>,
}

/// Instructions that run one after the other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Their indices. Each subroutine has one more block with none, through which it returns.
    pub instructions: Range<usize>,
    /// Where the thread may go next.
    pub edges: Vec<Edge>,
    /// Whether it may also go where the code does not say: out of it, or to a computed address.
    pub leaves: bool,
    /// Whether a jump or a return arrives here, or a thread starts here.
    pub is_target: bool,
    /// Whether a thread can get here from an entry. After a computed jump it can get anywhere.
    pub is_reachable: bool,
}

/// A way from one block to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The index of the block.
    pub to: usize,
    /// How the thread gets there.
    pub kind: EdgeKind,
}

/// How a thread gets from one block to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EdgeKind {
    /// It runs on.
    Next,
    /// It jumps.
    Jump,
    /// It goes on with other channels, which waited there. Those that it had wait further on.
    OtherChannels,
    /// It calls a subroutine.
    Call,
    /// It returns from one.
    Return,
    /// It calls code that is not here, which then returns.
    ForeignCall,
}

impl Flow {
    /// Decodes `code`, in which threads start at the offsets in `entries`. What does not decode
    /// stands as an `illegal` instruction. It fails only for more than 2 MiB of code.
    pub fn decode(code: &[u8], generation: Generation, entries: &[usize]) -> Result<Self> {
        if code.len() > limits::NATIVE_CODE {
            let most = limits::NATIVE_CODE >> 20;
            return Err(Error::unsupported(format!("it has over {most} MiB of native code")));
        }
        let mut instructions = Vec::with_capacity(code.len() / 14);
        let mut offsets = Vec::with_capacity(code.len() / 14);
        let mut repeats = Repeats::new(code.len() / 16);
        let mut decoder = super::decode(code, generation);
        let illegal = || Instruction::new(generation, Opcode::Illegal);
        while let Some((offset, bytes)) = decoder.next_bytes() {
            offsets.push(offset);
            let Some(bits) = Encoded::first_of(bytes).map(Encoded::bits) else {
                instructions.push(illegal());
                continue;
            };
            if let Some(earlier) = repeats.get(bits.to_le_bytes()) {
                let earlier = earlier as usize;
                instructions.extend_from_within(earlier..=earlier);
                continue;
            }
            repeats.insert(bits.to_le_bytes(), instructions.len() as u32);
            let instruction = instructions.push_mut(illegal());
            if instruction.read(bits).is_err() {
                *instruction = illegal();
            }
        }
        offsets.push(code.len());
        Ok(Self::with_offsets(instructions, offsets, entries))
    }

    /// The flow of instructions that follow each other from offset 0.
    pub fn new(instructions: Vec<Instruction>, entries: &[usize]) -> Self {
        let mut offsets = vec![0];
        let mut end = 0;
        for instruction in &instructions {
            end += instruction.size();
            offsets.push(end);
        }
        Self::with_offsets(instructions, offsets, entries)
    }

    fn with_offsets(
        instructions: Vec<Instruction>,
        offsets: Vec<usize>,
        entries: &[usize],
    ) -> Self {
        let mut flow = Self { instructions, offsets, blocks: Vec::new(), entries: Vec::new() };
        flow.entries = entries.iter().filter_map(|&entry| flow.index_at(entry as i64)).collect();
        flow.split();
        flow.connect();
        returns::connect(&mut flow);
        flow.mark_targets();
        flow.mark_reachable();
        flow
    }

    /// The instructions, in the order of their offsets.
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// The blocks, in the order of their offsets. Those without instructions come last.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The indices of the instructions at which threads start.
    pub fn entries(&self) -> &[usize] {
        &self.entries
    }

    /// Where the instruction with this index starts. One past the last gives the end of the code.
    ///
    /// # Panics
    ///
    /// If the index is greater than that.
    pub fn offset(&self, index: usize) -> usize {
        self.offsets[index]
    }

    /// The index of the instruction that starts at `offset`.
    pub fn index_at(&self, offset: i64) -> Option<usize> {
        let starts = &self.offsets[..self.instructions.len()];
        starts.binary_search(&usize::try_from(offset).ok()?).ok()
    }

    /// The index of the block that holds an instruction.
    pub fn block_of(&self, index: usize) -> usize {
        self.blocks.partition_point(|block| block.instructions.end <= index)
    }

    /// Whether the thread may run on from `block` to where the code has ended.
    pub fn runs_past_end(&self, block: &Block) -> bool {
        let last = self.instructions[block.instructions.clone()].last();
        block.instructions.end == self.instructions.len() && last.is_some_and(runs_on)
    }

    /// Whether some jump or call goes to an address in a register.
    pub fn has_computed_jump(&self) -> bool {
        self.instructions.iter().any(is_computed)
    }

    /// Takes every block as reachable, as in a fragment that other code jumps into.
    pub fn reach_everything(&mut self) {
        for block in &mut self.blocks {
            block.is_reachable = true;
        }
    }

    fn split(&mut self) {
        let count = self.instructions.len();
        let mut starts = vec![0, count];
        starts.extend(&self.entries);
        for (index, instruction) in self.instructions.iter().enumerate() {
            if ends_block(instruction) {
                starts.push(index + 1);
                let targets = instruction.targets(self.offsets[index]);
                starts.extend(targets.filter_map(|target| self.index_at(target)));
            }
        }
        starts.sort_unstable();
        starts.dedup();
        self.blocks = starts.windows(2).map(|pair| Block::new(pair[0]..pair[1])).collect();
    }

    fn connect(&mut self) {
        for number in 0..self.blocks.len() {
            let last = self.blocks[number].instructions.end - 1;
            let instruction = &self.instructions[last];
            let kind = if is_call(instruction) { EdgeKind::Call } else { EdgeKind::Jump };
            let uip = instruction.targets(self.offsets[last]).nth(1).filter(|_| parks(instruction));
            let mut edges = Vec::new();
            let mut leaves = is_computed(instruction);
            for target in self.taken_targets(last) {
                let is_short = uip.is_some_and(|uip| uip != target);
                let kind = if is_short { EdgeKind::OtherChannels } else { kind };
                match self.index_at(target) {
                    Some(index) => edges.push(Edge { to: self.block_of(index), kind }),
                    None => leaves = true,
                }
            }
            edges.dedup();
            if runs_on(instruction) && number + 1 < self.blocks.len() {
                let is_else = instruction.opcode == Opcode::Else;
                let kind = if is_else { EdgeKind::OtherChannels } else { EdgeKind::Next };
                edges.push(Edge { to: number + 1, kind });
            } else if runs_on(instruction) {
                leaves = true;
            }
            self.blocks[number].edges = edges;
            self.blocks[number].leaves = leaves;
        }
    }

    /// Where the thread may jump from an instruction.
    ///
    /// With no channel left it goes to the JIP, and on from each `join` or `endif` at which none
    /// waits, but never past the UIP. Those steps are edges of the first jump, because a `join` that
    /// is reached in any other way runs on.
    fn taken_targets(&self, index: usize) -> Vec<i64> {
        /// Deeper nesting goes straight to the UIP, so that edges grow no faster than the code.
        const MOST_STEPS: usize = 16;
        let instruction = &self.instructions[index];
        let mut targets: Vec<i64> = instruction.targets(self.offsets[index]).collect();
        match (instruction.opcode, &targets[..]) {
            (Opcode::Join | Opcode::Endif, _) => targets.clear(),
            (Opcode::If | Opcode::Else, _) => targets.truncate(1),
            (_, &[jip, uip]) if parks(instruction) => {
                let steps = std::iter::successors(self.next_join(jip), |&it| self.next_join(it));
                targets.extend(steps.take(MOST_STEPS).take_while(|&step| step < uip));
            }
            _ => {}
        }
        targets.sort_unstable();
        targets
    }

    /// The JIP of the `join` or `endif` at `offset`.
    fn next_join(&self, offset: i64) -> Option<i64> {
        let instruction = &self.instructions[self.index_at(offset)?];
        let jip = instruction.targets(offset as usize).next()?;
        matches!(instruction.opcode, Opcode::Join | Opcode::Endif).then_some(jip)
    }

    fn mark_targets(&mut self) {
        let edges = self.blocks.iter().flat_map(|block| &block.edges);
        let jumps = edges.filter(|edge| edge.kind != EdgeKind::Next);
        let mut targets: Vec<usize> = jumps.map(|edge| edge.to).collect();
        targets.extend(self.entries.iter().map(|&entry| self.block_of(entry)));
        for target in targets {
            self.blocks[target].is_target = true;
        }
    }

    fn mark_reachable(&mut self) {
        let mut waiting: Vec<usize> = self.entries.iter().map(|&at| self.block_of(at)).collect();
        while let Some(number) = waiting.pop() {
            let block = &mut self.blocks[number];
            if block.is_reachable {
                continue;
            }
            block.is_reachable = true;
            waiting.extend(block.edges.iter().map(|edge| edge.to));
            if self.instructions[block.instructions.clone()].last().is_some_and(is_computed) {
                return self.reach_everything();
            }
        }
    }
}

impl Block {
    /// Whether the thread may run on into the next block.
    pub fn runs_on(&self) -> bool {
        self.edges.iter().any(|edge| edge.kind == EdgeKind::Next)
    }

    fn new(instructions: Range<usize>) -> Self {
        Self {
            instructions,
            edges: Vec::new(),
            leaves: false,
            is_target: false,
            is_reachable: false,
        }
    }
}

fn ends_block(instruction: &Instruction) -> bool {
    instruction.opcode.is_jump() || writes_ip(instruction) || !runs_on(instruction)
}

/// Whether it makes channels wait at its UIP.
fn parks(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::Goto | Opcode::Break | Opcode::Cont | Opcode::Halt)
}

fn is_call(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::Call | Opcode::Calla)
}

/// Hand-written code returns from a subroutine by moving an address to `ip`.
fn writes_ip(instruction: &Instruction) -> bool {
    let register = instruction.destination.and_then(|destination| destination.register());
    register.is_some_and(|register| register.file == RegisterFile::InstructionPointer)
        && !instruction.opcode.is_jump()
}

/// Whether it goes to an address in a register, other than by returning.
fn is_computed(instruction: &Instruction) -> bool {
    let has_register = matches!(instruction.sources.first(), Some(Operand::Register(_)));
    let is_jump = instruction.opcode.is_jump() && instruction.opcode != Opcode::Ret;
    is_jump && has_register || writes_ip(instruction)
}

/// Whether the next instruction may run right after it.
fn runs_on(instruction: &Instruction) -> bool {
    let always_leaves = match instruction.opcode {
        Opcode::Illegal => return false,
        Opcode::Jmpi | Opcode::Call | Opcode::Calla | Opcode::Ret => true,
        Opcode::Goto => matches!(instruction.sources.get(1), Some(Operand::Target(1..))),
        _ => instruction.ends_thread() || writes_ip(instruction),
    };
    !always_leaves || instruction.predicate.is_some()
}
