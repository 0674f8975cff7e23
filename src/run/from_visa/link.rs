//! Laying out a kernel and the functions that it reaches as one list of ops.

use std::collections::HashMap;

use super::hardware::Hardware;
use super::inputs::parameters;
use super::instruction::Context;
use super::listing::{LinkedBody, Site, VisaListing};
use super::predefined::Shared;
use super::surfaces::SurfaceUse;
use super::symbols::Symbols;
use crate::gpu::Platform;
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::{Trap, check_input_count, too_many_instructions};
use crate::run::layout::Layout;
use crate::run::op::{Action, Execution, Op};
use crate::run::program::Function;
use crate::run::shortcut::Shortcuts;
use crate::run::{ParameterKind, Program};
use crate::visa::calls::{Callee, Directory};
use crate::visa::inst::behaviour::{Behaviour, Marker};
use crate::visa::inst::{Instruction, Operand};
use crate::visa::{Body, Input, Kernel, Object, Relocations};
use crate::{Error, Name, Result, limits};

struct Linker<'a> {
    object: &'a Object,
    directory: Directory<'a>,
    hardware: Hardware,
    shared: Shared,
    layout: Layout,
    local_size: usize,
    called: Called,
    ops: Vec<Op>,
    functions: Vec<Function>,
    listing: VisaListing,
}

/// The object's functions that the kernel reaches.
#[derive(Default)]
struct Called {
    /// Their indexes in the object, in the order in which they follow the kernel.
    functions: Vec<usize>,
    /// For each of those, its index among the program's bodies.
    bodies: HashMap<usize, usize>,
}

pub(super) fn kernel_of(object: &Object, index: usize) -> Result<&Kernel> {
    let Some(kernel) = object.kernels.get(index) else {
        return Err(Error::not_found(format!("there is no kernel {index}")));
    };
    check_input_count(kernel.inputs.len())?;
    Ok(kernel)
}

pub(super) fn link(object: &Object, index: usize, platform: Option<Platform>) -> Result<Program> {
    let kernel = kernel_of(object, index)?;
    if kernel.body.code.is_empty() {
        return Err(Error::refused("the kernel has no vISA code"));
    }
    let mut layout = Layout::default();
    let mut linker = Linker {
        object,
        directory: Directory::of(object),
        hardware: Hardware::of(object, kernel, platform),
        shared: Shared::new(object, &mut layout)?,
        layout,
        local_size: local_memory_size(kernel)?,
        called: Called::default(),
        ops: Vec::new(),
        functions: Vec::new(),
        listing: VisaListing::default(),
    };
    linker.add(&kernel.name, &kernel.body, &kernel.relocations, &kernel.inputs)?;
    while let Some(&next) = linker.called.functions.get(linker.functions.len() - 1) {
        let function = &object.functions[next];
        let body = function.body.as_ref().expect("only functions with a body are called");
        linker.add(&function.name, body, &function.relocations, &[])?;
    }
    linker.hardware.check_known()?;
    linker.shared.fill_header(&linker.hardware, &mut linker.layout);
    Ok(linker.finish(kernel))
}

/// `SLMSize` counts in KiB, and is rounded up to a power of two.
pub(super) fn local_memory_size(kernel: &Kernel) -> Result<usize> {
    match kernel.body.attribute("SLMSize").and_then(|value| value.as_integer()) {
        None | Some(0) => Ok(0),
        Some(size @ ..=limits::RUN_LOCAL_KIB) => Ok(size.next_power_of_two() as usize * 1024),
        Some(_) => {
            let most = limits::RUN_LOCAL_KIB;
            Err(Error::does_not_fit(format!("SLMSize asks for more than {most} KiB")))
        }
    }
}

pub(super) fn assumptions(program: &Program) -> Vec<String> {
    let mut assumptions = Vec::new();
    if let Some(position) = program.first_wait() {
        let location = program.listing.location(position);
        assumptions.push(format!(
            "the `wait` at {}[{}] waits only for threads that come earlier in the launch's order; \
             the driver's dependency pattern may name others",
            location.body, location.index
        ));
    }
    for (index, parameter) in program.parameters.iter().enumerate() {
        let count = parameter.elements();
        if parameter.kind == ParameterKind::Surface && count > 1 {
            assumptions.push(format!(
                "input {index} is an array of {count} surfaces, and using any but the first is a fault"
            ));
        }
    }
    assumptions
}

impl Called {
    /// The index among the program's bodies that `callee` has, or will have once it is linked.
    fn body_of(&mut self, callee: Callee, object: &Object) -> Result<usize, Box<Trap>> {
        match callee {
            Callee::Function(index) if object.functions[index].body.is_some() => {
                Ok(*self.bodies.entry(index).or_insert_with(|| {
                    self.functions.push(index);
                    self.functions.len()
                }))
            }
            Callee::Function(_) | Callee::Elsewhere => {
                Err(Unsupported.because("the function that it names is in another object"))
            }
            Callee::Doubtful | Callee::Dangling => {
                Err(Invalid.because("it is not clear which function it names"))
            }
        }
    }
}

impl Linker<'_> {
    fn add(
        &mut self,
        name: &Name,
        body: &Body,
        relocations: &Relocations,
        inputs: &[Input],
    ) -> Result<()> {
        let symbols = Symbols::new(body, relocations, &self.shared, &mut self.layout)?;
        let entry = self.ops.len();
        let labels = self.place_instructions(body)?;
        let code = self.listing.sites[entry..].iter().filter_map(|site| site.instruction.as_ref());
        let surfaces = SurfaceUse::of(inputs, code.clone(), self.local_size > 0);
        let mut callee_of = self.directory.resolver(body, relocations);
        for instruction in code {
            let callee = callee_of(instruction).map(|it| self.called.body_of(it, self.object));
            let context = Context {
                instruction,
                symbols: &symbols,
                shared: &self.shared,
                surfaces: &surfaces,
                labels: &labels,
                hardware: &self.hardware,
            };
            self.ops.push(match context.translate(callee) {
                Ok(op) => op,
                Err(trap) => Op::new(Execution::ALWAYS, Action::Trap(trap)),
            });
        }
        let past_end = Invalid.because("it has run past the last instruction, without a `ret`");
        self.ops.push(Op::new(Execution::ALWAYS, Action::PastEnd(past_end)));
        self.functions.push(Function { entry, locals: symbols.locals.clone() });
        self.listing.bodies.push(LinkedBody {
            name: name.clone(),
            body: body.clone(),
            relocations: relocations.clone(),
            symbols,
            scope: Default::default(),
        });
        Ok(())
    }

    /// Adds a site for each instruction that does something. Returns the positions of the labels.
    fn place_instructions(&mut self, body: &Body) -> Result<HashMap<u32, usize>> {
        let sites = &mut self.listing.sites;
        let mut labels = HashMap::new();
        let mut site = Site { body: self.functions.len(), ..Site::default() };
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
                return Err(too_many_instructions());
            }
            site.index += 1;
        }
        sites.push(site);
        Ok(labels)
    }

    fn finish(self, kernel: &Kernel) -> Program {
        let binaries = kernel.gen_binaries.iter();
        let mut program = Program {
            name: kernel.name.clone(),
            label: kernel.name.to_string(),
            shortcuts: Shortcuts::new(&self.ops, &self.layout),
            ops: self.ops,
            generation: None,
            offsets: Vec::new(),
            simd_size: None,
            required_group: None,
            functions: self.functions,
            layout: self.layout,
            parameters: parameters(kernel, &self.listing, &self.shared),
            assumptions: Vec::new(),
            local_size: self.local_size,
            skipped: 0,
            bypassed: binaries.map(|binary| (binary.platform, binary.bytes.clone())).collect(),
            listing: Box::new(self.listing),
        };
        program.assumptions = assumptions(&program);
        program
    }
}
