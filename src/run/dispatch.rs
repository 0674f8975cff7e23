//! Giving a launch's arguments to the kernel: the state in which every thread starts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::memory::{Binding, LOCAL_MEMORY};
use super::registers::Registers;
use super::symbols::{GROUP_X, GROUP_Y, R0, Shared, THREAD_X, THREAD_Y};
use super::thread::Thread;
use super::{Argument, Grid, Launch, Parameter, ParameterKind, Program, Surface, ThreadId};
use crate::text::counted;
use crate::visa::InputKind;
use crate::{Error, Result, limits};

/// A launch that has been checked against its kernel.
pub(super) struct Dispatch<'a> {
    pub program: &'a Program,
    pub grid: Grid,
    /// By binding index.
    pub bindings: Vec<Option<Binding>>,
    /// The variables that each thread starts with.
    pub registers: Registers,
    budget: u64,
    trace: Option<ThreadId>,
    stop: Option<Arc<AtomicBool>>,
    /// The inputs that get a thread's place in its group.
    local_ids: Vec<&'a Parameter>,
}

impl<'a> Dispatch<'a> {
    pub fn new(program: &'a Program, launch: &Launch) -> Result<Self> {
        check_grid(launch.grid, program.shared.thread_size())?;
        check_choices(program, launch)?;
        let mut dispatch = Self {
            program,
            grid: launch.grid,
            bindings: vec![None],
            registers: blank_registers(&program.shared, launch.check_unwritten),
            budget: launch.budget,
            trace: launch.trace,
            stop: launch.stop.clone(),
            local_ids: Vec::new(),
        };
        for (index, parameter) in program.parameters.iter().enumerate() {
            let value = dispatch.value(parameter, launch.arguments.get(&index));
            let value = value.map_err(|error| {
                Error::new(error.kind(), format!("input {index} ({}): {error}", parameter.name))
            })?;
            parameter.store(&value, &mut dispatch.registers);
        }
        Ok(dispatch)
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// The bytes that an input starts with.
    fn value(&mut self, parameter: &'a Parameter, argument: Option<&Argument>) -> Result<Vec<u8>> {
        match (argument, parameter.kind) {
            (Some(Argument::Surface(surface)), ParameterKind::Surface) => {
                Ok(self.bind(surface)?.to_le_bytes().repeat(parameter.size.div_ceil(4)))
            }
            (Some(Argument::Surface(_)), _) => {
                Err(Error::refused("it takes numbers, not a surface"))
            }
            (Some(Argument::Bytes(_)), ParameterKind::Surface) => {
                Err(Error::refused("it takes a surface, not a number"))
            }
            (Some(Argument::Bytes(bytes)), _) if bytes.len() == parameter.size => Ok(bytes.clone()),
            (Some(Argument::Bytes(bytes)), _) => Err(Error::does_not_fit(format!(
                "it has {}, not {}",
                counted(parameter.size, "byte"),
                bytes.len()
            ))),
            (None, ParameterKind::Surface | ParameterKind::Value) => {
                Err(Error::not_found("it needs a value"))
            }
            (None, ParameterKind::Implicit) => Ok(self.implicit_value(parameter)),
        }
    }

    /// An input that only a driver could fill gets no bytes, so it counts as never written.
    fn implicit_value(&mut self, parameter: &'a Parameter) -> Vec<u8> {
        let encode = |[x, y]: [u32; 2]| parameter.encode([x, y, 1]);
        match parameter.input_kind {
            InputKind::LOCAL_SIZE => return encode(self.grid.group_sides()),
            InputKind::GROUP_COUNT => return encode(self.grid.groups),
            InputKind::LOCAL_ID => self.local_ids.push(parameter),
            _ => {}
        }
        Vec::new()
    }

    /// Adds the launch's next surface to the binding table, and returns its first index there.
    fn bind(&mut self, surface: &Surface) -> Result<u32> {
        let index = self.bindings.len() as u32;
        let position = self.bindings.last().copied().flatten().map_or(0, |last| last.surface + 1);
        let planes = surface.planes().into_iter().map(Some);
        let planes = planes.chain(surface.shape().is_none().then_some(None));
        self.bindings.extend(planes.map(|plane| Some(Binding { surface: position, plane })));
        if self.bindings.len() > LOCAL_MEMORY as usize {
            return Err(Error::does_not_fit("the binding table has no room for so many surfaces"));
        }
        Ok(index)
    }

    /// Makes `thread` the one at `local` in the group at `group`.
    pub fn reset(&self, thread: &mut Thread, group: [u32; 2], local: [u32; 2]) {
        let [width, height] = self.grid.group_sides();
        let id = ThreadId { x: group[0] * width + local[0], y: group[1] * height + local[1] };
        (thread.id, thread.budget) = (id, self.budget);
        thread.flow.start();
        let share = limits::RUN_GROUP_BYTES / self.grid.group_threads();
        thread.stack.reset(limits::RUN_REGISTERS.min(share as usize));
        thread.meetings.clear();
        thread.pause = None;

        let registers = &mut thread.registers;
        registers.bytes.clone_from(&self.registers.bytes);
        registers.predicates.clone_from(&self.registers.predicates);
        registers.addresses.clone_from(&self.registers.addresses);
        registers.written.clone_from(&self.registers.written);
        registers.trace = None;
        let mut set = |variable, offset: usize, bytes: &[u8]| {
            registers.bytes[self.program.shared.offset_of(variable) + offset..][..bytes.len()]
                .copy_from_slice(bytes);
        };
        set(THREAD_X, 0, &(id.x as u16).to_le_bytes());
        set(THREAD_Y, 0, &(id.y as u16).to_le_bytes());
        set(GROUP_X, 0, &group[0].to_le_bytes());
        set(GROUP_Y, 0, &group[1].to_le_bytes());
        // The thread's header repeats its place: a group's in words 1 and 6, and a media thread's
        // in the two halves of word 1.
        let [word_1, word_6] = self.grid.group_size.map_or([id.x | id.y << 16, 0], |_| group);
        set(R0, 4, &word_1.to_le_bytes());
        set(R0, 24, &word_6.to_le_bytes());
        for parameter in &self.local_ids {
            parameter.store(&parameter.encode([local[0], local[1], 0]), registers);
        }
        registers.trace = (self.trace == Some(id)).then(Vec::new);
    }
}

/// A thread's variables before any input has its value.
fn blank_registers(shared: &Shared, check_unwritten: bool) -> Registers {
    let is_predefined = |offset| offset < shared.predefined_end;
    let mut registers = Registers {
        bytes: vec![0; shared.bytes],
        predicates: vec![0; shared.predicates],
        addresses: vec![Default::default(); shared.addresses],
        written: check_unwritten.then(|| (0..shared.bytes).map(is_predefined).collect()),
        trace: None,
    };
    let local_memory = shared.local_memory.base as usize;
    registers.bytes[local_memory..][..4].copy_from_slice(&LOCAL_MEMORY.to_le_bytes());
    registers
}

fn check_grid(grid: Grid, thread_size: usize) -> Result<()> {
    let problem = if grid.sides().iter().any(|side| !(1..=1 << 16).contains(side)) {
        "a launch has 1 to 65536 threads in each direction".to_owned()
    } else if grid.group_threads() > limits::RUN_GROUP_THREADS {
        format!("a group has at most {} threads", limits::RUN_GROUP_THREADS)
    } else if grid.group_threads() * thread_size as u64 > limits::RUN_GROUP_BYTES {
        format!("the variables of a group need more than {} MiB", limits::RUN_GROUP_BYTES >> 20)
    } else {
        return Ok(());
    };
    Err(Error::does_not_fit(problem))
}

/// The inputs and the thread that a launch names must exist.
fn check_choices(program: &Program, launch: &Launch) -> Result<()> {
    if let Some((index, _)) = launch.arguments.range(program.parameters.len()..).next() {
        let inputs = counted(program.parameters.len(), "input");
        return Err(Error::not_found(format!(
            "there is no input {index}: the kernel has {inputs}"
        )));
    }
    let [width, height] = launch.grid.sides();
    match launch.trace {
        Some(id) if u64::from(id.x) >= width || u64::from(id.y) >= height => {
            Err(Error::not_found(format!(
                "the launch has no thread {id}; they go from 0,0 to {},{}",
                width - 1,
                height - 1
            )))
        }
        _ => Ok(()),
    }
}
