//! Kernels, which are put together from `.ze_info`, their sections and their symbols.

use std::collections::{HashMap, HashSet};

use super::info::{Info, KernelInfo};
use super::section::{Content, Section, Symbol};
use super::{Program, shown};
use crate::{Blob, Error, Name, Result};

/// `.ze_info` lists this as a kernel, but it only carries the program's functions and symbols.
const VOID_PROGRAM: &str = "Intel_Symbol_Table_Void_Program";
pub(super) const ENTRY: &str = "_entry";

/// One kernel of a [`Program`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Kernel<'a> {
    /// Its name.
    pub name: &'a Name,
    /// The index of its section.
    pub section: usize,
    /// Its instructions, with their padding.
    pub code: &'a Blob,
    /// The offset of `_entry`, which is past the code that loads its arguments.
    pub entry: Option<usize>,
    /// How it is launched.
    pub info: &'a KernelInfo,
}

/// What belongs to what, so that no job searches all sections for each kernel.
#[derive(Debug, Default)]
pub(super) struct Index {
    pub symbol_table: Option<usize>,
    /// By the section that they are for.
    pub relocation_tables: HashMap<usize, Vec<usize>>,
    /// The indexes of the symbols in each section.
    symbols: HashMap<usize, Vec<usize>>,
    /// For each section of a kernel, the position of that kernel in `.ze_info`.
    pub kernels: HashMap<usize, usize>,
    /// The sections into which a relocation points by an addend.
    pub pointed_into: HashSet<usize>,
    pub has_debug_information: bool,
}

impl Index {
    pub fn new(sections: &[Section], info: &Info) -> Self {
        let mut index = Self::default();
        let mut unclaimed = HashMap::new();
        for (position, kernel) in info.kernels.iter().enumerate() {
            unclaimed.entry(&*kernel.name).or_insert(position);
        }
        for (number, section) in sections.iter().enumerate() {
            match &section.content {
                Content::Symbols(symbols) => {
                    index.symbol_table = Some(number);
                    for (position, symbol) in symbols.iter().enumerate() {
                        index.symbols.entry(symbol.section.into()).or_default().push(position);
                    }
                }
                Content::Relocations(_) => {
                    index.relocation_tables.entry(section.info as usize).or_default().push(number);
                }
                _ => {
                    if let Some(position) =
                        section.kernel_name().and_then(|it| unclaimed.remove(it))
                    {
                        index.kernels.insert(number, position);
                    }
                }
            }
        }
        let symbols = index.symbol_table.map_or(&[][..], |table| sections[table].symbols());
        for relocation in sections.iter().flat_map(Section::relocations) {
            if relocation.addend.is_some_and(|addend| addend != 0)
                && let Some(symbol) = symbols.get(relocation.symbol as usize)
            {
                index.pointed_into.insert(symbol.section.into());
            }
        }
        index.has_debug_information = sections.iter().any(|it| it.name.starts_with(b".debug_"));
        index
    }

    pub fn symbols_in(&self, section: usize) -> &[usize] {
        self.symbols.get(&section).map_or(&[], Vec::as_slice)
    }
}

impl Section {
    /// What follows `.text.` in the name of a section of code.
    pub(super) fn kernel_name(&self) -> Option<&[u8]> {
        self.name.strip_prefix(b".text.").filter(|_| self.is_code())
    }
}

impl Program {
    /// The kernels that can be launched, in the order of their sections.
    pub fn kernels(&self) -> impl Iterator<Item = Kernel<'_>> {
        (0..self.sections.len()).filter_map(|section| self.kernel_in(section))
    }

    /// The kernel called `name`, or else the only one.
    pub fn pick_kernel(&self, name: Option<&[u8]>) -> Result<Kernel<'_>> {
        let kernels = Vec::from_iter(self.kernels());
        let names = Vec::from_iter(kernels.iter().map(|kernel| kernel.name.as_bytes()));
        let position = crate::choice::pick_kernel(&names, name, |name| {
            let position = names.iter().position(|&it| it == name);
            position
                .ok_or_else(|| Error::not_found(format!("no kernel is called `{}`", shown(name))))
        })?;
        Ok(kernels[position])
    }

    /// The kernel whose code is the section with this index.
    pub fn kernel_in(&self, section: usize) -> Option<Kernel<'_>> {
        let info = self.info_of(section).filter(|info| info.name != VOID_PROGRAM)?;
        let entry = self.symbols_in(section).find(|symbol| symbol.name == ENTRY);
        Some(Kernel {
            name: &info.name,
            section,
            code: self.sections[section].blob()?,
            entry: entry.and_then(|symbol| symbol.value.try_into().ok()),
            info,
        })
    }

    /// The symbols that are defined in the section with this index.
    pub fn symbols_in(&self, section: usize) -> impl Iterator<Item = &Symbol> {
        let symbols = self.symbols();
        self.index.symbols_in(section).iter().map(move |&position| &symbols[position])
    }

    /// What `.ze_info` says of a section, even of the one that only stands in for a kernel.
    pub(super) fn info_of(&self, section: usize) -> Option<&KernelInfo> {
        Some(&self.info.kernels[*self.index.kernels.get(&section)?])
    }

    /// What messages call a section, such as `kernel fill` or `section .data.const`.
    pub(crate) fn subject(&self, section: usize) -> String {
        match self.info_of(section).filter(|info| info.name != VOID_PROGRAM) {
            Some(info) => format!("kernel {}", shown(&info.name)),
            None => format!("section {}", shown(&self.sections[section].name)),
        }
    }
}
