//! Giving a launch's arguments to the kernel: the state in which every thread starts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::memory::{Binding, LOCAL_MEMORY};
use super::registers::Registers;
use super::symbols::{GROUP_X, GROUP_Y, R0, THREAD_X, THREAD_Y};
use super::thread::Thread;
use super::{Argument, Grid, Launch, Parameter, ParameterKind, Program, ThreadId};
use crate::text::counted;
use crate::visa::InputKind;
use crate::{Error, Result, limits};

/// What all threads of a launch start from.
pub(super) struct Start<'a> {
    pub program: &'a Program,
    pub grid: Grid,
    pub bindings: Vec<Option<Binding>>,
    pub registers: Registers,
    budget: u64,
    trace: Option<ThreadId>,
    stop: Option<Arc<AtomicBool>>,
}

impl<'a> Start<'a> {
    /// Surfaces are numbered in the order of their inputs.
    pub fn new(program: &'a Program, launch: &Launch) -> Result<Self> {
        let (shared, grid) = (&program.shared, launch.grid);
        check_grid(
            grid,
            shared.bytes
                + size_of::<super::op::Pointer>() * shared.addresses
                + 4 * shared.predicates,
        )?;
        if let Some(index) =
            launch.arguments.keys().find(|&&index| index >= program.parameters.len())
        {
            let inputs = counted(program.parameters.len(), "input");
            return Err(Error::not_found(format!(
                "there is no input {index}: the kernel has {inputs}"
            )));
        }
        let is_inside = |id: &ThreadId| {
            id.x < grid.groups[0] * grid.size()[0] && id.y < grid.groups[1] * grid.size()[1]
        };
        if let Some(id) = launch.trace.filter(|id| !is_inside(id)) {
            return Err(Error::not_found(format!("the launch has no thread {id}")));
        }
        let mut written = vec![false; if launch.check_unwritten { shared.bytes } else { 0 }];
        written.iter_mut().take(shared.predefined_end).for_each(|byte| *byte = true);
        let registers = Registers {
            bytes: vec![0; shared.bytes],
            predicates: vec![0; shared.predicates],
            addresses: vec![Default::default(); shared.addresses],
            written: launch.check_unwritten.then_some(written),
            trace: None,
        };
        let mut start = Self {
            program,
            grid,
            bindings: vec![None],
            registers,
            budget: launch.budget,
            trace: launch.trace,
            stop: launch.stop.clone(),
        };
        let _ = start.registers.receive(shared.local_memory, &LOCAL_MEMORY.to_le_bytes());
        let mut surfaces = 0;
        for (index, parameter) in program.parameters.iter().enumerate() {
            let value = start.value(parameter, launch.arguments.get(&index), &mut surfaces);
            let value = value.map_err(|error| {
                Error::new(error.kind(), format!("input {index} ({}): {error}", parameter.name))
            })?;
            parameter.store(&value, &mut start.registers);
        }
        Ok(start)
    }

    fn value(
        &mut self,
        parameter: &Parameter,
        argument: Option<&Argument>,
        surfaces: &mut usize,
    ) -> Result<Vec<u8>> {
        let [width, height] = self.grid.size();
        match (argument, parameter.kind) {
            (Some(Argument::Surface(surface)), ParameterKind::Surface | ParameterKind::Value) => {
                let index = self.bindings.len() as u32;
                if parameter.size < 4 || index + 2 >= LOCAL_MEMORY {
                    return Err(Error::refused("it cannot hold a surface"));
                }
                let planes = surface
                    .planes()
                    .into_iter()
                    .map(Some)
                    .chain(surface.shape().is_none().then_some(None));
                self.bindings
                    .extend(planes.map(|plane| Some(Binding { surface: *surfaces, plane })));
                *surfaces += 1;
                Ok(index.to_le_bytes().repeat(parameter.size / 4))
            }
            (Some(Argument::Surface(_)), _) => Err(Error::refused("it takes no surface")),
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
            (None, _) => Ok(match parameter.input_kind {
                InputKind::LOCAL_SIZE => parameter.encode([width, height, 1]),
                InputKind::GROUP_COUNT => {
                    parameter.encode([self.grid.groups[0], self.grid.groups[1], 1])
                }
                _ => vec![0; parameter.size],
            }),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Makes `thread` the one at `local` in the group at `group`.
    pub fn reset(&self, thread: &mut Thread, group: [u32; 2], local: [u32; 2]) {
        let [width, height] = self.grid.size();
        let id = ThreadId { x: group[0] * width + local[0], y: group[1] * height + local[1] };
        (thread.id, thread.budget) = (id, self.budget);
        thread.flow.start();
        thread.calls.clear();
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
        // The thread's header repeats its place, in one of two ways.
        let header = if self.grid.group_size.is_some() { group[0] } else { id.x | id.y << 16 };
        set(R0, 4, &header.to_le_bytes());
        set(R0, 24, &if self.grid.group_size.is_some() { group[1] } else { 0 }.to_le_bytes());
        for parameter in
            self.program.parameters.iter().filter(|it| it.input_kind == InputKind::LOCAL_ID).take(1)
        {
            parameter.store(&parameter.encode([local[0], local[1], 0]), registers);
        }
        registers.trace = (self.trace == Some(id)).then(Vec::new);
    }
}

fn check_grid(grid: Grid, thread_size: usize) -> Result<()> {
    let group_size = u64::from(grid.size()[0]) * u64::from(grid.size()[1]);
    let sides = [0, 1].map(|axis| u64::from(grid.groups[axis]) * u64::from(grid.size()[axis]));
    let problem = if sides.iter().any(|side| !(1..=1 << 16).contains(side)) {
        "a launch has 1 to 65536 threads in each direction".to_owned()
    } else if group_size > limits::RUN_GROUP_THREADS {
        format!("a group has at most {} threads", limits::RUN_GROUP_THREADS)
    } else if group_size * thread_size as u64 > limits::RUN_GROUP_BYTES {
        format!("the variables of a group need more than {} MiB", limits::RUN_GROUP_BYTES >> 20)
    } else {
        return Ok(());
    };
    Err(Error::does_not_fit(problem))
}
