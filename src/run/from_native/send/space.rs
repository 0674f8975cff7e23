//! The addresses and handles that a launch hands out, and the memory behind them.
//!
//! The surface with the binding index N lies at N times 4 GiB. Below the first is the memory that
//! each thread has to itself, at the same addresses for all.

use std::ops::Range;

use super::Transfer;
use crate::Name;
use crate::native::message;
use crate::run::FaultKind::{Invalid, OutOfBounds};
use crate::run::fault::Trap;
use crate::run::interface::Channels;
use crate::run::memory::{LOCAL_MEMORY, copy_padded, range_at};
use crate::run::op::Pointer;
use crate::text::counted;

pub(in crate::run) const INDIRECT_DATA_ADDRESS: u32 = 0x2000_0000;
pub(in crate::run) const SCRATCH_ADDRESS: u32 = 0x4000_0000;
pub(in crate::run) const PRIVATE_ADDRESS: u32 = 0x6000_0000;
/// The bits of an address that count inside those three.
const AREA_MASK: u32 = 0x1fff_ffff;
/// What the code makes of `r0.5`, where scratch space is a surface.
pub(in crate::run) const SCRATCH_HANDLE: u32 = SCRATCH_ADDRESS >> 4;
/// The code's binding indices for flat memory, without and with coherence.
const STATELESS: [u8; 2] = [253, 255];
/// No launch binds this index.
pub(in crate::run) const CONSTANTS_BINDING: u32 = 253;
const CONSTANTS_ADDRESS: u64 = address_of(CONSTANTS_BINDING);
/// The state of the second scratch space follows that of the first.
const SECOND_SCRATCH_HANDLE: u32 = SCRATCH_HANDLE + 64;
/// An extended descriptor has other fields below this bit.
const HANDLE_SHIFT: u32 = 12;

pub(in crate::run) const fn address_of(binding: u32) -> u64 {
    (binding as u64) << 32
}

#[cfg(feature = "file")]
pub(in crate::run) fn handle_of(binding: u32) -> u32 {
    binding << HANDLE_SHIFT
}

pub(super) fn binding_of(handle: u64) -> u32 {
    u32::try_from(handle >> HANDLE_SHIFT).unwrap_or(0)
}

/// What a kernel is given beside its arguments.
#[derive(Default)]
pub(in crate::run) struct Resources {
    /// The launch's binding index for each of the code's, unless they are the same.
    pub table: Option<Vec<u32>>,
    /// The input that has each binding index, where a launch may leave some out.
    pub inputs: Vec<(u32, Name)>,
    /// What the samples of the picture with each binding index are, where the kernel says it.
    pub channels: Vec<(u32, Channels)>,
    /// The thread's bytes that hold the table of samplers.
    pub samplers: Pointer,
    /// Scratch space for spills, where private arrays have the first to themselves.
    pub second_scratch: Pointer,
    pub constants: Vec<u8>,
}

/// What the addresses of a message count from.
#[derive(Clone, Copy)]
pub(super) enum Base {
    Flat,
    Space(Space),
}

#[derive(Clone, Copy)]
pub(super) enum Space {
    /// By the launch's binding index. It has zeros past its end, and drops what is written there.
    Bound(u32),
    /// The same bytes by their address, where nothing guards the end.
    Addressed(u32),
    Local,
    Constants,
    /// Some of the thread's own bytes.
    Thread(Pointer),
}

impl Transfer<'_, '_, '_> {
    pub(super) fn base(&self, memory: message::Memory) -> Result<Base, Box<Trap>> {
        let environment = self.environment;
        let scratch = Base::Space(Space::Thread(environment.files.scratch));
        let second_scratch = Base::Space(Space::Thread(environment.resources.second_scratch));
        let binding = match memory {
            message::Memory::Flat => return Ok(Base::Flat),
            message::Memory::Binding(index) if STATELESS.contains(&index) => return Ok(Base::Flat),
            message::Memory::Local => return Ok(Base::Space(Space::Local)),
            message::Memory::Scratch => return Ok(scratch),
            message::Memory::Binding(index) => match &environment.resources.table {
                Some(table) if table[usize::from(index)] == 0 => {
                    return Err(
                        Invalid.because(format!("no surface has the binding index {index}"))
                    );
                }
                Some(table) => table[usize::from(index)],
                None => index.into(),
            },
            message::Memory::SurfaceState(handle) if handle & !0x3f == SECOND_SCRATCH_HANDLE => {
                return Ok(second_scratch);
            }
            message::Memory::Handle(1) if self.scalars[0] == u64::from(SCRATCH_HANDLE) => {
                return Ok(second_scratch);
            }
            message::Memory::Bindless(handle) | message::Memory::SurfaceState(handle) => {
                binding_of(handle.into())
            }
            message::Memory::Handle(skip) => {
                binding_of(self.scalars[0]).saturating_add(skip.into())
            }
        };
        Ok(match binding {
            CONSTANTS_BINDING => Base::Space(Space::Constants),
            LOCAL_MEMORY => Base::Space(Space::Local),
            _ if binding == binding_of(SCRATCH_HANDLE.into()) => scratch,
            _ => {
                self.check_given(binding)?;
                Base::Space(Space::Bound(binding))
            }
        })
    }

    fn check_given(&self, binding: u32) -> Result<(), Box<Trap>> {
        let Err(trap) = self.memory.binding(binding) else { return Ok(()) };
        match self.environment.resources.inputs.iter().find(|(index, _)| *index == binding) {
            Some((_, name)) => {
                Err(Invalid.because(format!("it uses {name}, which the launch does not give")))
            }
            None => Err(trap),
        }
    }

    /// The binding index of a picture.
    pub(super) fn picture(&self, memory: message::Memory) -> Result<u32, Box<Trap>> {
        match self.base(memory)? {
            Base::Space(Space::Bound(binding)) => Ok(binding),
            _ => Err(Invalid.because("it needs a picture, and names other memory")),
        }
    }

    /// The space that `address` is in, and the address at which that starts.
    pub(super) fn locate(&self, base: Base, address: u64) -> Result<(Space, u64), Box<Trap>> {
        if let Base::Space(space) = base {
            return Ok((space, 0));
        }
        let files = &self.environment.files;
        let binding = (address >> 32) as u32;
        let area = address as u32 & !AREA_MASK;
        let thread = match (binding, area) {
            (0, INDIRECT_DATA_ADDRESS) => files.indirect_data,
            (0, SCRATCH_ADDRESS) => files.scratch,
            (0, PRIVATE_ADDRESS) => files.private,
            (CONSTANTS_BINDING, _) => return Ok((Space::Constants, CONSTANTS_ADDRESS)),
            _ if self.memory.binding(binding).is_ok() => {
                return Ok((Space::Addressed(binding), address_of(binding)));
            }
            _ => {
                return Err(
                    OutOfBounds.because(format!("nothing lies at the address {address:#x}"))
                );
            }
        };
        Ok((Space::Thread(thread), area.into()))
    }

    /// All bytes of `space`, of which `ranges` are read, unless those must be checked one by one.
    #[inline]
    pub(super) fn view(
        &mut self,
        space: Space,
        ranges: impl IntoIterator<Item = Range<usize>>,
    ) -> Result<&[u8], Box<Trap>> {
        Ok(match space {
            Space::Bound(binding) | Space::Addressed(binding) => {
                self.memory.buffer(binding, ranges)?
            }
            Space::Constants => &self.environment.resources.constants,
            _ if self.registers.written.is_some() => &[],
            Space::Local => &self.memory.local,
            Space::Thread(area) => &self.registers.bytes[area.range_of_all()],
        })
    }

    /// Compilers widen loads, so one that starts inside a buffer may end past it.
    pub(super) fn load(
        &mut self,
        space: Space,
        offset: u64,
        out: &mut [u8],
    ) -> Result<(), Box<Trap>> {
        match space {
            Space::Bound(binding) => self.memory.load(binding, offset, out),
            Space::Local => self.memory.load(LOCAL_MEMORY, offset, out),
            Space::Thread(area) => {
                let pointer = in_thread(area, offset, out.len())?;
                out.copy_from_slice(self.registers.payload(pointer, out.len())?);
                Ok(())
            }
            Space::Addressed(_) | Space::Constants => {
                let bytes = self.view(space, [range_at(offset, out.len())])?;
                if offset >= bytes.len() as u64 {
                    return Err(past_end("reads", offset, out.len(), bytes.len()));
                }
                copy_padded(&bytes[offset as usize..], out);
                Ok(())
            }
        }
    }

    pub(super) fn store(
        &mut self,
        space: Space,
        offset: u64,
        bytes: &[u8],
    ) -> Result<(), Box<Trap>> {
        match space {
            Space::Bound(binding) => self.memory.store(binding, offset, bytes),
            Space::Local => self.memory.store(LOCAL_MEMORY, offset, bytes),
            Space::Constants => Err(Invalid.because("it writes to the program's constants")),
            Space::Thread(area) => {
                self.registers.preload(in_thread(area, offset, bytes.len())?, bytes);
                Ok(())
            }
            Space::Addressed(binding) => {
                let whole = self.memory.binding(binding)?.plane.size();
                if offset.saturating_add(bytes.len() as u64) > whole as u64 {
                    return Err(past_end("writes", offset, bytes.len(), whole));
                }
                self.memory.store(binding, offset, bytes)
            }
        }
    }
}

fn in_thread(area: Pointer, offset: u64, size: usize) -> Result<Pointer, Box<Trap>> {
    if offset.saturating_add(size as u64) > area.size.into() {
        let size = counted(size, "byte");
        return Err(OutOfBounds.because(format!(
            "it uses {size} at offset {offset} of the thread's own memory, which has {}",
            area.size
        )));
    }
    Ok(area.plus(offset as i64))
}

fn past_end(verb: &str, offset: u64, size: usize, whole: usize) -> Box<Trap> {
    let size = counted(size, "byte");
    OutOfBounds.because(format!("it {verb} {size} at offset {offset} of a buffer that has {whole}"))
}
