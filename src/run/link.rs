//! Laying out a kernel and the functions that it reaches as one list of instructions.

use std::collections::HashMap;

use super::FaultKind::{Invalid, Unsupported};
use super::fault::Stop;
use super::from_visa::{Context, RegisterSize};
use super::op::{Action, Control, Op};
use super::program::{Linked, Site};
use super::shortcut::Shortcut;
use super::symbols::{Shared, Symbols};
use super::{Parameter, ParameterKind, Program};
use crate::gpu::{USUAL_REGISTER_SIZE, register_size};
use crate::visa::calls::{Callee, Directory};
use crate::visa::inst::behaviour::{Behaviour, Marker};
use crate::visa::inst::{Instruction, Operand};
use crate::visa::{Body, Kernel, Object, Platform, Relocations, Version};
use crate::{Error, Name, Result, limits};

/// Intel's public compiler wrote this version when it learnt of PVC and its registers of 64 bytes.
const FIRST_WITH_WIDE_REGISTERS: Version = Version::new(3, 8);

struct Linker<'a> {
    object: &'a Object,
    directory: Directory<'a>,
    program: Program,
    register: RegisterSize,
    called: Called,
}

/// The object's functions that the kernel reaches.
#[derive(Default)]
struct Called {
    /// Their indexes in the object, in the order in which they follow the kernel.
    functions: Vec<usize>,
    /// For each of those, its index among the program's bodies.
    bodies: HashMap<usize, usize>,
}

pub(super) fn link(object: &Object, index: usize, platform: Option<Platform>) -> Result<Program> {
    let kernel = object
        .kernels
        .get(index)
        .ok_or_else(|| Error::not_found(format!("there is no kernel {index}")))?;
    if kernel.body.code.is_empty() {
        return Err(Error::refused("the kernel has no vISA code"));
    }
    if kernel.inputs.len() > limits::RUN_INPUTS {
        let most = limits::RUN_INPUTS;
        return Err(Error::does_not_fit(format!("the kernel has more than {most} inputs")));
    }
    let platform = platform.or(kernel.gen_binaries.last().map(|binary| binary.platform));
    let register = platform.map(register_size).or_else(|| object.register_size());
    let mut linker = Linker {
        object,
        directory: Directory::of(object),
        program: Program {
            ops: vec![],
            shortcuts: vec![],
            sites: vec![],
            bodies: vec![],
            parameters: vec![],
            assumptions: vec![],
            local_size: local_memory_size(kernel)?,
            shared: Shared::new(object)?,
        },
        register: RegisterSize::new(register.unwrap_or(USUAL_REGISTER_SIZE)),
        called: Called::default(),
    };
    linker.add(&kernel.name, &kernel.body, &kernel.relocations)?;
    while let Some(&next) = linker.called.functions.get(linker.program.bodies.len() - 1) {
        let function = &object.functions[next];
        let body = function.body.as_ref().expect("only functions with a body are called");
        linker.add(&function.name, body, &function.relocations)?;
    }
    let mut program = linker.program;
    let (symbols, shared) = (&program.bodies[0].symbols, &program.shared);
    program.parameters =
        kernel.inputs.iter().map(|input| Parameter::new(kernel, input, symbols, shared)).collect();
    program.shortcuts = program.ops.iter().map(Shortcut::of).collect();
    let may_be_wide = register.is_none() && object.version >= FIRST_WITH_WIDE_REGISTERS;
    program.assumptions = assumptions(&program, may_be_wide && linker.register.was_used());
    Ok(program)
}

/// `SLMSize` counts in KiB, and is rounded up to a power of two.
fn local_memory_size(kernel: &Kernel) -> Result<usize> {
    match kernel.body.attribute("SLMSize").and_then(|value| value.as_integer()) {
        None | Some(0) => Ok(0),
        Some(size @ ..=limits::RUN_LOCAL_KIB) => Ok(size.next_power_of_two() as usize * 1024),
        Some(_) => {
            let most = limits::RUN_LOCAL_KIB;
            Err(Error::does_not_fit(format!("SLMSize asks for more than {most} KiB")))
        }
    }
}

fn assumptions(program: &Program, guessed_register_size: bool) -> Vec<String> {
    let mut assumptions = Vec::new();
    if guessed_register_size {
        assumptions.push(
            "no GEN binary names the GPU, so a register has 32 bytes; from PVC on it has 64, so \
             name such a platform"
                .to_owned(),
        );
    }
    if let Some(position) = program.ops.iter().position(|op| matches!(op.action, Action::Wait)) {
        let location = program.location(position);
        assumptions.push(format!(
            "the `wait` at {}[{}] waits only for threads to the left or in earlier rows; the \
             driver's dependency pattern may name others",
            location.body, location.index
        ));
    }
    let is_array = |it: &Parameter| it.kind == ParameterKind::Surface && it.elements() > 1;
    let arrays = program.parameters.iter().enumerate().filter(|(_, it)| is_array(it));
    assumptions.extend(arrays.map(|(index, it)| {
        format!(
            "input {index} is an array of {} surfaces, and all are the one given",
            it.elements()
        )
    }));
    assumptions
}

impl Called {
    /// The index among the program's bodies that `callee` has, or will have once it is linked.
    fn body_of(&mut self, callee: Callee, object: &Object) -> Result<usize, Stop> {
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
    fn add(&mut self, name: &Name, body: &Body, relocations: &Relocations) -> Result<()> {
        let symbols = Symbols::new(body, relocations, &mut self.program.shared)?;
        let entry = self.program.ops.len();
        let labels = self.place_instructions(body)?;
        let mut callee_of = self.directory.resolver(body, relocations);
        for site in &self.program.sites[entry..] {
            let Some(instruction) = &site.instruction else {
                self.program.ops.push(Op { control: Control::ALWAYS, action: Action::PastEnd });
                break;
            };
            let callee = callee_of(instruction).map(|it| self.called.body_of(it, self.object));
            let (shared, register) = (&self.program.shared, &self.register);
            let context =
                Context { instruction, symbols: &symbols, shared, labels: &labels, register };
            let stop = |cause| Op { control: Control::ALWAYS, action: Action::Stop(cause) };
            self.program.ops.push(context.translate(callee).unwrap_or_else(stop));
        }
        self.program.bodies.push(Linked {
            name: name.clone(),
            body: body.clone(),
            relocations: relocations.clone(),
            entry,
            symbols,
            scope: Default::default(),
        });
        Ok(())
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
