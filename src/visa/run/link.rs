//! Laying out a kernel and the functions that it reaches as one list of instructions.

use std::collections::HashMap;

use super::FaultKind::{Invalid, Unsupported};
use super::op::{Action, Control, Op};
use super::program::{Linked, Site};
use super::shortcut::Shortcut;
use super::symbols::{Shared, Symbols};
use super::translate::Context;
use super::{Parameter, Program};
use crate::visa::calls::{Callee, Directory};
use crate::visa::inst::behaviour::{Behaviour, Marker};
use crate::visa::inst::{Instruction, Operand};
use crate::visa::text::{REGISTER, register_size};
use crate::visa::{Body, Object, Relocations};
use crate::{Error, Name, Result, limits};

struct Linker<'a> {
    object: &'a Object,
    directory: Directory<'a>,
    program: Program,
    row_size: usize,
    /// Whether the kernel has no function relocations, so that it can reach a function only by name.
    calls_by_name: bool,
    /// The object's functions that are called, in the order in which they follow the kernel.
    called: Vec<usize>,
    /// For each of those, its index among the program's bodies.
    numbers: HashMap<usize, usize>,
}

pub(super) fn link(object: &Object, index: usize) -> Result<Program> {
    let kernel = object
        .kernels
        .get(index)
        .ok_or_else(|| Error::not_found(format!("there is no kernel {index}")))?;
    if kernel.body.code.is_empty() {
        return Err(Error::refused("the kernel has no vISA code"));
    }
    let local_size =
        kernel.body.attribute("SLMSize").and_then(|value| value.as_integer()).unwrap_or(0);
    if local_size > limits::RUN_LOCAL_KIB {
        return Err(Error::does_not_fit(format!(
            "SLMSize asks for more than {} KiB",
            limits::RUN_LOCAL_KIB
        )));
    }
    let (shared, local_size) = (Shared::new(object)?, local_size as usize * 1024);
    let mut linker = Linker {
        object,
        directory: Directory::of(object),
        program: Program {
            ops: vec![],
            shortcuts: vec![],
            sites: vec![],
            bodies: vec![],
            parameters: vec![],
            shared,
            local_size,
        },
        row_size: kernel
            .gen_binaries
            .last()
            .map_or(REGISTER, |binary| register_size(binary.platform)) as usize,
        calls_by_name: kernel.relocations.functions.is_empty(),
        called: Vec::new(),
        numbers: HashMap::new(),
    };
    let symbols = linker.add(&kernel.name, &kernel.body, &kernel.relocations)?;
    while let Some(&next) = linker.called.get(linker.program.bodies.len() - 1) {
        let function = &object.functions[next];
        let body = function.body.as_ref().expect("only functions with a body are called");
        linker.add(&function.name, body, &function.relocations)?;
    }
    let mut program = linker.program;
    if kernel.inputs.len() > limits::RUN_INPUTS {
        return Err(Error::does_not_fit(format!(
            "the kernel has more than {} inputs",
            limits::RUN_INPUTS
        )));
    }
    let parameters =
        kernel.inputs.iter().map(|input| Parameter::new(kernel, input, &symbols, &program.shared));
    program.parameters = parameters.collect();
    program.shortcuts = program.ops.iter().map(Shortcut::of).collect();
    Ok(program)
}

impl Linker<'_> {
    fn add(&mut self, name: &Name, body: &Body, relocations: &Relocations) -> Result<Symbols> {
        let symbols = Symbols::new(body, relocations, &mut self.program.shared)?;
        let entry = self.program.ops.len();
        let labels = self.place_instructions(body)?;

        // A function's own name may also be read as a position, unless calls are known to go by name.
        let is_called_by_name = entry > 0 && self.calls_by_name && relocations.functions.is_empty();
        let own_name = body.strings.get(body.name).filter(|_| is_called_by_name);
        let itself = own_name.and_then(|name| self.directory.named(name));
        let mut callee_of = self.directory.resolver(body, relocations);
        for site in &self.program.sites[entry..] {
            let Some(instruction) = &site.instruction else {
                self.program.ops.push(Op { control: Control::ALWAYS, action: Action::PastEnd });
                break;
            };
            let is_recursive = instruction.operand("callee") == Some(&Operand::String(body.name));
            let callee = itself.filter(|_| is_recursive).or_else(|| callee_of(instruction));
            let callee = callee.map(|callee| match callee {
                Callee::Function(index) if self.object.functions[index].body.is_some() => {
                    Ok(*self.numbers.entry(index).or_insert_with(|| {
                        self.called.push(index);
                        self.called.len()
                    }))
                }
                Callee::Function(_) | Callee::Elsewhere => {
                    Err(Unsupported.because("the function that it names is in another object"))
                }
                _ => Err(Invalid.because("it is not clear which function it names")),
            });
            let (shared, row_size) = (&self.program.shared, self.row_size);
            let context =
                Context { instruction, symbols: &symbols, shared, labels: &labels, row_size };
            let stop = |cause| Op { control: Control::ALWAYS, action: Action::Stop(cause) };
            self.program.ops.push(context.translate(callee).unwrap_or_else(stop));
        }
        self.program.bodies.push(Linked {
            name: name.clone(),
            body: body.clone(),
            relocations: relocations.clone(),
            entry,
            locals: symbols.locals.clone(),
            scope: Default::default(),
        });
        Ok(symbols)
    }

    /// Adds a site for each instruction that does something. Returns the positions of the labels.
    fn place_instructions(&mut self, body: &Body) -> Result<HashMap<u32, usize>> {
        let (sites, mut labels) = (&mut self.program.sites, HashMap::new());
        let mut site = Site { body: self.program.bodies.len(), ..Site::default() };
        for instruction in body.instructions(self.object.version) {
            let instruction: Instruction = instruction?;
            match (instruction.form.behaviour, instruction.operands()) {
                (Behaviour::Marker(Marker::Label), &[Operand::Symbol { id, .. }]) => {
                    if labels.insert(id, sites.len()).is_some() {
                        return Err(Error::refused(format!("label {id} is placed twice")));
                    }
                }
                (Behaviour::Marker(Marker::File), &[Operand::String(file)]) => {
                    site.file = Some(file)
                }
                (Behaviour::Marker(Marker::Line), &[Operand::Number(line)]) => {
                    site.line = Some(line)
                }
                (Behaviour::Marker(_) | Behaviour::Hint, _) => {}
                _ => sites.push(Site { instruction: Some(instruction), ..site.clone() }),
            }
            if sites.len() > limits::RUN_INSTRUCTIONS {
                let most = limits::RUN_INSTRUCTIONS;
                return Err(Error::does_not_fit(format!(
                    "the kernel has more than {most} instructions"
                )));
            }
            site.index += 1;
        }
        sites.push(site);
        Ok(labels)
    }
}
