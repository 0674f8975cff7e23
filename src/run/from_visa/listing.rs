//! The vISA instruction and the variable behind a fault or a line of a trace.

use std::sync::OnceLock;

use super::symbols::Symbols;
use crate::Name;
use crate::run::CodeLocation;
use crate::run::op::Pointer;
use crate::run::program::{Listing, Naming};
use crate::visa::inst::{Instruction, Operand, Reference};
use crate::visa::text::Scope;
use crate::visa::{Body, Relocations, Table};

#[derive(Default)]
pub(super) struct VisaListing {
    /// One for each op.
    pub sites: Vec<Site>,
    /// The kernel, then its functions.
    pub bodies: Vec<LinkedBody>,
}

pub(super) struct LinkedBody {
    pub name: Name,
    pub body: Body,
    pub relocations: Relocations,
    pub symbols: Symbols,
    /// Names are needed only for a fault or a trace.
    pub scope: OnceLock<Scope>,
}

/// The instruction that an op was translated from.
#[derive(Clone, Default)]
pub(super) struct Site {
    /// The index of its body in the program.
    pub body: usize,
    /// Its position in that body's code, where labels and markers count too.
    pub index: usize,
    /// `None` at the end of the code.
    pub instruction: Option<Instruction>,
    /// The string that names the source file.
    pub file: Option<u32>,
    pub line: Option<u32>,
}

impl LinkedBody {
    fn scope(&self) -> &Scope {
        self.scope.get_or_init(|| Scope::linked(&self.body, &self.relocations))
    }
}

impl Listing for VisaListing {
    fn location(&self, position: usize) -> CodeLocation {
        let site = &self.sites[position];
        let linked = &self.bodies[site.body];
        let mut text = String::new();
        match &site.instruction {
            Some(instruction) => linked.scope().write_instruction(&mut text, instruction),
            None => text.push_str("the end of the code"),
        }
        let file = site.file.and_then(|index| linked.body.strings.get(index));
        let file = file.map(|file| Name::from(file.to_vec()));
        CodeLocation {
            body: linked.name.clone(),
            index: site.index,
            offset: None,
            text,
            file,
            line: site.line,
        }
    }

    fn meaning(&self, position: usize, naming: Naming) -> String {
        let site = &self.sites[position];
        let Some(instruction) = &site.instruction else { return String::new() };
        let mut text = match naming {
            Naming::ByName => self.location(position).text,
            Naming::ByNumber => format!("{} {:?}", instruction.opcode(), instruction.operands()),
        };
        // An operand takes its type and its place from a declaration.
        for reference in instruction.operands().iter().filter_map(Operand::reference) {
            if let Reference::Symbol(Table::Variables, id) = reference
                && let Some(variable) = self.bodies[site.body].body.variable(id)
            {
                text += &format!(" {}+{}", variable.ty, variable.alias_offset);
            }
        }
        text
    }

    fn describe(&self, pointer: Pointer, position: usize) -> String {
        let linked = &self.bodies[self.sites[position].body];
        let Some((id, start)) = linked.symbols.variable_at(pointer.base) else {
            return format!("offset {}", pointer.offset);
        };
        let offset = i64::from(pointer.base - start) + i64::from(pointer.offset);
        let mut name = String::new();
        linked.scope().put_name(&mut name, Table::Variables, id);
        format!("offset {offset} of `{name}`")
    }
}
