//! What a driver does to load a program: it places the sections, and writes their relocations.

use std::collections::BTreeMap;

use crate::gpu::Generation;
use crate::native;
use crate::run::fault::too_many_instructions;
use crate::run::interface::{Interface, Resource};
use crate::wire::little_endian;
use crate::zebin::{self, Kernel, Relocation, RelocationKind, Section, Symbol};
use crate::{Error, Result, limits};

/// How far the arguments lie from the start of the indirect data.
const ARGUMENTS_OFFSET: &str = "__INTEL_PATCH_CROSS_THREAD_OFFSET_OFF_R0";
/// The compiler has filled it in.
const LOCAL_IDS_OFFSET: &str = "__INTEL_PER_THREAD_OFF";

const CODE: usize = 0;
const CONSTANTS: usize = 1;
const VARIABLES: usize = 2;

pub(super) struct Linker<'a> {
    zebin: &'a zebin::Program,
    generation: Generation,
    /// The code, the constants and the variables.
    segments: [Vec<u8>; 3],
    /// By the index of the section.
    places: BTreeMap<usize, Place>,
    moves_arguments: bool,
}

#[derive(Clone, Copy)]
struct Place {
    segment: usize,
    start: usize,
    size: usize,
}

impl<'a> Linker<'a> {
    /// Places the kernel, all data, and the code that those refer to.
    pub fn new(
        zebin: &'a zebin::Program,
        kernel: &Kernel<'_>,
        generation: Generation,
    ) -> Result<Self> {
        let mut symbols =
            zebin.relocations(kernel.section).filter_map(|it| symbol_of(zebin, it).ok());
        let mut linker = Self {
            zebin,
            generation,
            segments: Default::default(),
            places: BTreeMap::new(),
            moves_arguments: symbols.any(|symbol| symbol.name == ARGUMENTS_OFFSET),
        };
        let sections = zebin.sections();
        let mut data = Vec::from_iter((0..sections.len()).filter(|&it| sections[it].is_data()));
        // Code counts from the start of the data, which `.bss` and then the strings follow.
        data.sort_by_key(|&it| {
            (sections[it].name.ends_with(b".string"), sections[it].name.starts_with(b".bss"))
        });
        linker.place_code(kernel.section)?;
        for &index in &data {
            linker.place_data(index)?;
        }
        let mut pending = [data, vec![kernel.section]].concat();
        while let Some(index) = pending.pop() {
            for relocation in zebin.relocations(index) {
                let target = usize::from(symbol_of(zebin, relocation)?.section);
                if sections.get(target).is_some_and(Section::is_code)
                    && !linker.places.contains_key(&target)
                {
                    linker.place_code(target)?;
                    pending.push(target);
                }
            }
        }
        Ok(linker)
    }

    pub fn has_variables(&self) -> bool {
        !self.segments[VARIABLES].is_empty()
    }

    /// Whether the prologue can be told that something lies before the arguments.
    pub fn moves_arguments(&self) -> bool {
        self.moves_arguments
    }

    /// Its padding may end in the middle of an instruction, so it gives way to a whole one.
    fn place_code(&mut self, index: usize) -> Result<()> {
        let bytes = self.zebin.sections()[index].bytes();
        let code = &mut self.segments[CODE];
        if code.len() + bytes.len() > limits::RUN_INSTRUCTIONS * native::FULL_SIZE {
            return Err(too_many_instructions());
        }
        let last = native::decode(bytes, self.generation).filter(|it| !it.is_padding()).last();
        let size = last.map_or(0, |last| last.offset + last.bytes.len());
        self.places.insert(index, Place { segment: CODE, start: code.len(), size });
        code.extend(&bytes[..size]);
        code.extend([0; native::FULL_SIZE]);
        Ok(())
    }

    fn place_data(&mut self, index: usize) -> Result<()> {
        let section = &self.zebin.sections()[index];
        let is_constant =
            section.name.starts_with(b".data.const") || section.name.starts_with(b".bss.const");
        let segment = if is_constant { CONSTANTS } else { VARIABLES };
        let data = &mut self.segments[segment];
        let start = data.len();
        if section.size() > (limits::RUN_PROGRAM_DATA - start) as u64 {
            let most = limits::RUN_PROGRAM_DATA >> 20;
            return Err(Error::does_not_fit(format!(
                "the program has more than {most} MiB of data"
            )));
        }
        let size = section.size() as usize;
        data.extend(section.bytes());
        data.resize(start + size, 0);
        self.places.insert(index, Place { segment, start, size });
        Ok(())
    }

    /// Gives `interface` the data, and returns the code. That lies at the address 0.
    pub fn link(mut self, interface: &mut Interface) -> Result<Vec<u8>> {
        let mut addresses = [0; 3];
        addresses[CONSTANTS] = interface.address_of(Resource::Constants)?;
        if let Some((input, _)) = interface.variables {
            addresses[VARIABLES] = interface.address_of(Resource::Input(input))?;
        }
        for (&index, place) in &self.places {
            for relocation in self.zebin.relocations(index) {
                let symbol = symbol_of(self.zebin, relocation)?;
                let value = match self.places.get(&symbol.section.into()) {
                    Some(target) => {
                        (addresses[target.segment] + target.start as u64).wrapping_add(symbol.value)
                    }
                    None if symbol.name == ARGUMENTS_OFFSET => interface.arguments_offset() as u64,
                    None if symbol.name == LOCAL_IDS_OFFSET => continue,
                    None => {
                        let message = format!(
                            "it refers to `{}`, which the program does not define",
                            symbol.name
                        );
                        return Err(Error::not_found(message));
                    }
                };
                let section = &mut self.segments[place.segment][place.start..][..place.size];
                write(relocation, value, section, place.segment != CODE)?;
            }
        }
        let [code, constants, variables] = self.segments;
        interface.constants = constants;
        if let Some((_, content)) = &mut interface.variables {
            *content = variables;
        }
        Ok(code)
    }
}

fn symbol_of<'a>(zebin: &'a zebin::Program, relocation: &Relocation) -> Result<&'a Symbol> {
    let symbol = zebin.symbols().get(relocation.symbol as usize);
    symbol.ok_or_else(|| {
        Error::not_found(format!("a relocation has no symbol {}", relocation.symbol))
    })
}

/// A pointer in data already holds its distance from the symbol.
fn write(relocation: &Relocation, value: u64, section: &mut [u8], is_data: bool) -> Result<()> {
    let Relocation { offset, kind, addend, .. } = *relocation;
    let Some(size) = kind.size() else {
        return Err(Error::unsupported(format!("it has a relocation of the type {}", kind.0)));
    };
    let place =
        usize::try_from(offset).ok().and_then(|offset| section.get_mut(offset..)?.get_mut(..size));
    let Some(place) = place else {
        return Err(Error::refused(format!(
            "the relocation at {offset:#x} is outside its section"
        )));
    };
    let mut value = value.wrapping_add_signed(addend.unwrap_or(0));
    if kind == RelocationKind::HIGH {
        value >>= 32;
    }
    if is_data {
        value = value.wrapping_add(little_endian(place));
    }
    place.copy_from_slice(&value.to_le_bytes()[..size]);
    Ok(())
}
