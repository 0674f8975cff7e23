//! Giving a launch's arguments to the kernel: the state in which every thread starts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::fault::in_context;
use super::layout::{Builtin, NoiseKey, Preload};
use super::memory::{BINDINGS, Binding};
use super::registers::Registers;
use super::thread::Thread;
use super::{Argument, Grid, Launch, Order, Parameter, ParameterKind, Program, Shape, ThreadId};
use crate::text::counted;
use crate::{Choice, Error, Result, limits};

/// A launch that has been checked against its kernel.
pub(super) struct Dispatch<'a> {
    pub program: &'a Program,
    pub grid: Grid,
    pub order: Order,
    /// By binding index.
    pub bindings: Vec<Option<Binding>>,
    /// The registers that each thread starts with.
    pub registers: Registers,
    /// The local memory that each group starts with.
    pub local_memory: Vec<u8>,
    pub budget: u64,
    /// Those that differ from thread to thread.
    preloads: Vec<Preload>,
    /// For each thread of a group of work items and each axis, its lanes' ids.
    local_ids: Vec<[Vec<u8>; 3]>,
    has_noise: bool,
    trace: Option<ThreadId>,
    stop: Option<Arc<AtomicBool>>,
}

/// Where a thread is in its launch.
#[derive(Default)]
struct Place {
    thread: [u32; 2],
    group: [u32; 2],
    local: [u32; 2],
}

impl<'a> Dispatch<'a> {
    pub fn new(program: &'a Program, launch: &Launch) -> Result<Self> {
        check_grid(launch.grid, program.layout.thread_size())?;
        check_trace(launch)?;
        check_header(program, launch.grid)?;
        if let Some((&last, _)) = launch.arguments.last_key_value() {
            program.parameter(last)?;
        }
        let mut dispatch = Self {
            program,
            grid: launch.grid,
            order: launch.order.unwrap_or(Order::Rows),
            bindings: vec![None],
            registers: program.layout.blank_registers(launch.seed, launch.check_unwritten),
            local_memory: vec![0; program.local_size],
            budget: launch.budget,
            preloads: program.layout.preloads.clone(),
            local_ids: launch.grid.items.map(|items| items.local_ids()).unwrap_or_default(),
            has_noise: launch.seed.is_some(),
            trace: launch.trace,
            stop: launch.stop.clone(),
        };
        for (index, parameter) in program.parameters.iter().enumerate() {
            let passed = dispatch.pass(parameter, launch.arguments.get(&index));
            passed.map_err(|error| {
                in_context(error, format!("input {}", program.input_name(index)))
            })?;
        }
        if let Some(seed) = launch.seed {
            NoiseKey::of(b"local memory").fill(seed, &mut dispatch.local_memory);
        }
        let fixed = Vec::from_iter(dispatch.preloads.extract_if(.., |it| !it.value.varies()));
        for preload in fixed {
            let value = dispatch.value_of(preload.value, &Place::default());
            preload.store(value, &mut dispatch.registers);
        }
        Ok(dispatch)
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Puts an input's value where the kernel finds it.
    fn pass(&mut self, parameter: &Parameter, argument: Option<&Argument>) -> Result<()> {
        let takes_surface = parameter.kind == ParameterKind::Surface;
        match argument {
            Some(Argument::Surface(surface)) if takes_surface => {
                let mut shape = surface.shape();
                if parameter.is_buffer {
                    shape = Shape::Buffer(surface.bytes().len());
                }
                let plane = shape.planes()[0];
                if !parameter.suits(plane) {
                    let message = format!("it takes {}, not {shape}", parameter.takes());
                    return Err(Error::refused(message));
                }
                let index = self.bind(shape, parameter.binding)?;
                parameter.store(&index.to_le_bytes(), &mut self.registers);
                parameter.describe(plane, &mut self.registers);
            }
            Some(&Argument::Local(size)) if parameter.kind == ParameterKind::Local => {
                let offset = self.reserve_local(size, parameter.local_base)?;
                parameter.store(&offset.to_le_bytes(), &mut self.registers);
            }
            Some(Argument::Local(_)) => {
                return Err(Error::refused(format!("it takes {}", parameter.takes())));
            }
            Some(_) if parameter.kind == ParameterKind::Local => {
                return Err(Error::refused("it takes a size of local memory"));
            }
            Some(Argument::Surface(_)) => {
                return Err(Error::refused("it takes numbers, not a surface"));
            }
            Some(Argument::Bytes(_)) if takes_surface => {
                return Err(Error::refused("it takes a surface, not a number"));
            }
            Some(Argument::Bytes(bytes)) if bytes.len() != parameter.size => {
                let size = counted(parameter.size, "byte");
                return Err(Error::does_not_fit(format!("it has {size}, not {}", bytes.len())));
            }
            Some(Argument::Bytes(bytes)) => parameter.store(bytes, &mut self.registers),
            None if parameter.is_required => return Err(Error::not_found("it needs a value")),
            None if parameter.kind == ParameterKind::Value => {
                parameter.store(&vec![0; parameter.size], &mut self.registers);
            }
            None => self.preloads.extend(&parameter.preloads),
        }
        Ok(())
    }

    /// Adds `size` bytes to local memory, and returns their offset from `base`.
    fn reserve_local(&mut self, size: usize, base: usize) -> Result<u32> {
        // The largest vector of OpenCL has this many bytes.
        let offset = (self.local_memory.len() - base).next_multiple_of(128);
        let most = limits::RUN_LOCAL_KIB as usize;
        if (base + offset).saturating_add(size) > most * 1024 {
            return Err(Error::does_not_fit(format!(
                "a group has at most {most} KiB of local memory"
            )));
        }
        self.local_memory.resize(base + offset + size, 0);
        Ok(offset as u32)
    }

    /// Adds the launch's next surface to the binding table, and returns its first index there.
    fn bind(&mut self, shape: Shape, index: Option<u32>) -> Result<u32> {
        let position = match self.bindings.last() {
            Some(Some(last)) => last.surface + 1,
            _ => 0,
        };
        let index = index.unwrap_or(self.bindings.len() as u32);
        self.bindings.resize(index as usize, None);
        for plane in shape.planes() {
            self.bindings.push(Some(Binding { surface: position, plane }));
        }
        if self.bindings.len() > BINDINGS {
            return Err(Error::does_not_fit("the binding table has no room for so many surfaces"));
        }
        Ok(index)
    }

    /// Makes `thread` the one at `local` in the group at `group`.
    pub fn reset(&self, thread: &mut Thread, group: [u32; 2], local: [u32; 2]) {
        let [width, height] = self.grid.group_sides();
        let id = ThreadId { x: group[0] * width + local[0], y: group[1] * height + local[1] };
        let share = limits::RUN_GROUP_BYTES / self.grid.group_threads();
        thread.id = id;
        thread.budget = self.budget;
        let lanes = self.grid.items.map_or(u32::MAX, |items| items.dispatch_mask(local[0]));
        thread.flow.start(self.program.functions[0].entry, lanes);
        thread.stack.reset(limits::RUN_REGISTERS.min(share as usize));
        thread.meetings.clear();
        thread.pause = None;

        let registers = &mut thread.registers;
        registers.reset_to(&self.registers);
        // One bit of noise is right half of the time, so neighbours get the opposite.
        if self.has_noise && (id.x + id.y) % 2 == 1 {
            registers.flags.iter_mut().for_each(|flag| *flag = !*flag);
        }
        let place = Place { thread: [id.x, id.y], group, local };
        for preload in &self.preloads {
            preload.store(self.value_of(preload.value, &place), registers);
        }
        if let Some(ids) = self.local_ids.get(local[0] as usize) {
            for &(axis, pointer) in &self.program.layout.local_ids {
                registers.preload(pointer, &ids[axis]);
            }
        }
        if self.trace == Some(id) {
            registers.trace = Some(Vec::new());
        }
    }

    fn value_of(&self, builtin: Builtin, place: &Place) -> u32 {
        let is_media = self.grid.group_size.is_none();
        match builtin {
            Builtin::Constant(value) => value,
            Builtin::ThreadId(axis) => place.thread[axis],
            Builtin::GroupId(axis) => place.group[axis],
            Builtin::LocalId(axis) => place.local[axis],
            Builtin::GroupSize(axis) => self.grid.group_sides()[axis],
            Builtin::GroupCount(axis) => self.grid.groups[axis],
            Builtin::HeaderWord1 { row_shift } if is_media => {
                place.thread[0] | place.thread[1] << row_shift.unwrap_or(0)
            }
            Builtin::HeaderWord1 { .. } => place.group[0],
            Builtin::ThreadPlace { row_shift } => place.thread[0] | place.thread[1] << row_shift,
            Builtin::Item(value) => match &self.grid.items {
                Some(items) => items.value_of(value, place.group, place.local[0]),
                None => 0,
            },
            Builtin::HeaderWord6 if is_media => 0,
            Builtin::HeaderWord6 => place.group[1],
        }
    }
}

fn check_grid(grid: Grid, thread_size: usize) -> Result<()> {
    // Only a media thread's place must fit 16 bits.
    let most = if grid.items.is_some() { 1 << 30 } else { 1 << 16 };
    let problem = if grid.sides().iter().any(|side| !(1..=most).contains(side)) {
        format!("a launch has 1 to {most} threads in each direction")
    } else if grid.group_threads() > limits::RUN_GROUP_THREADS {
        format!("a group has at most {} threads", limits::RUN_GROUP_THREADS)
    } else if grid.group_threads() * thread_size as u64 > limits::RUN_GROUP_BYTES {
        format!("the variables of a group need more than {} MiB", limits::RUN_GROUP_BYTES >> 20)
    } else {
        return Ok(());
    };
    Err(Error::does_not_fit(problem))
}

/// Refuses a launch whose threads could not read their places from `r0`.
fn check_header(program: &Program, grid: Grid) -> Result<()> {
    let [width, height] = grid.sides();
    for preload in &program.layout.preloads {
        match preload.value {
            Builtin::HeaderWord1 { .. } if grid.group_size.is_some() => {}
            Builtin::HeaderWord1 { row_shift: None } if height > 1 => {
                let message = "the code reads `%r0`, where GPUs before Ice Lake put a thread's row \
                               elsewhere than later ones, and no GEN binary settles that";
                return Err(Error::refused(message).needing(Choice::Platform));
            }
            Builtin::HeaderWord1 { row_shift: Some(shift) }
            | Builtin::ThreadPlace { row_shift: shift }
                if width.max(height) > 1 << shift =>
            {
                let most = 1 << shift;
                let message = format!("`%r0` has room for {most} threads in each direction");
                return Err(Error::does_not_fit(message));
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_trace(launch: &Launch) -> Result<()> {
    let Some(id) = launch.trace else { return Ok(()) };
    let [width, height] = launch.grid.sides();
    if u64::from(id.x) >= width || u64::from(id.y) >= height {
        let last = format!("{},{}", width - 1, height - 1);
        let message = format!("the launch has no thread {id}; they go from 0,0 to {last}");
        return Err(Error::not_found(message));
    }
    Ok(())
}
