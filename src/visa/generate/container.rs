//! Valid kernels, functions and declarations.

use super::code::{self, Role};
use super::random::Choices;
use crate::Result;
use crate::native::Encoding;
use crate::visa::{
    Alignment, Attribute, AttributeValue, Function, Global, Kernel, KernelBuilder, LabelKind,
    Linkage, Object, Platform, Relocation, Symbol, Table, Type, Variable, Version,
};

/// A list of its own, so that a seed keeps its object when another version becomes known.
const VERSIONS: [(u8, u8); 9] =
    [(3, 2), (3, 3), (3, 4), (3, 5), (3, 6), (3, 7), (3, 8), (4, 0), (4, 1)];
const TYPES: [Type; 10] =
    [Type::UD, Type::D, Type::F, Type::UW, Type::W, Type::HF, Type::UB, Type::B, Type::Q, Type::DF];
const PLATFORMS: [Platform; 5] =
    [Platform::BDW, Platform::SKL, Platform::ICLLP, Platform::TGLLP, Platform::DG2];
const GLOBAL_ELEMENTS: u16 = 32;

pub(super) fn object(choices: &mut Choices, version: Option<Version>) -> Result<Object> {
    let (major, minor) = choices.pick(&VERSIONS);
    let mut object = Object::new(version.unwrap_or(Version::new(major, minor)));
    // Names differ between most objects, so that they can be merged.
    let tag = choices.byte();
    for index in 0..choices.pick(&[0, 0, 1, 2]) {
        object.globals.push(Global::new(
            format!("table_{tag}_{index}"),
            choices.pick(&TYPES),
            GLOBAL_ELEMENTS,
        ));
    }
    for index in 0..choices.pick(&[0, 0, 1, 2]) {
        let function = function(choices, &object, format!("helper_{tag}_{index}"))?;
        object.functions.push(function);
    }
    for index in 0..choices.within(1..=3) {
        let kernel = kernel(choices, &object, format!("kernel_{tag}_{index}"))?;
        object.add_kernel(kernel)?;
    }
    Ok(object)
}

fn function(choices: &mut Choices, object: &Object, name: String) -> Result<Function> {
    if choices.one_in(4) {
        return Ok(Function::new(name, None));
    }
    let builder = KernelBuilder::new(name.as_str());
    let Kernel { body, relocations, .. } = fill(choices, object, builder, Role::Function)?;
    let mut function = Function::new(name, Some(body));
    function.linkage = choices.pick(&[Linkage::GLOBAL, Linkage::STATIC]);
    function.relocations = relocations;
    Ok(function)
}

fn kernel(choices: &mut Choices, object: &Object, name: String) -> Result<Kernel> {
    let mut builder = KernelBuilder::new(name.as_str());
    for index in 0..choices.within(0..=4) {
        let name = format!("argument{index}");
        builder = match choices.index(4) {
            0 => builder.surface_input(name),
            1 => builder.sampler_input(name),
            _ => builder.input(name, choices.pick(&TYPES), choices.pick(&[1, 2, 4])),
        };
    }
    let attributes = [
        ("AsmName", AttributeValue::String(format!("{name}.asm").into())),
        ("Target", AttributeValue::U8(0)),
        ("SLMSize", AttributeValue::U8(choices.pick(&[0, 1, 4, 64]))),
        ("SpillMemOffset", AttributeValue::U32(0)),
    ];
    for (name, value) in attributes {
        if choices.one_in(2) {
            builder = builder.attribute(name, value);
        }
    }
    for platform in PLATFORMS {
        if choices.one_in(4) {
            let mut code = vec![0; 16 * choices.pick(&[1, 2, 4])];
            let encoding = platform.generation().map_or(Encoding::Xe, Encoding::of);
            code[..16].copy_from_slice(&encoding.end_of_thread());
            builder = builder.gen_binary(platform, code);
        }
    }
    fill(choices, object, builder, Role::Kernel)
}

/// Declares at least one symbol of each kind that an instruction can ask for, then writes the code.
fn fill(
    choices: &mut Choices,
    object: &Object,
    mut builder: KernelBuilder,
    role: Role,
) -> Result<Kernel> {
    builder = builder.address("pointer", 1).label("entry", LabelKind::SUBROUTINE);
    for index in 0..choices.within(1..=2) {
        builder = builder.predicate(format!("flag{index}"), 32);
    }
    for index in 0..choices.within(1..=3) {
        builder = builder.label(format!("block{index}"), LabelKind::BLOCK);
    }
    let has_subroutine = choices.one_in(2);
    if has_subroutine {
        builder = builder.label("subroutine", LabelKind::SUBROUTINE);
    }
    let mut kernel = builder.build()?;
    let body = &mut kernel.body;
    body.surfaces.push(Symbol::new(body.strings.push("surface")?, 1));
    body.samplers.push(Symbol::new(body.strings.push("sampler")?, 1));

    let first_id = Table::Variables.first_id() + body.variables.len() as u32;
    let ty = choices.pick(&TYPES);
    for index in 0..choices.within(1..=5) {
        let name = body.strings.push(format!("value{index}"))?;
        let mut variable = Variable::new(name, ty, code::ELEMENTS);
        variable.alignment = Alignment::GRF;
        if index > 0 && choices.one_in(4) {
            variable.alias = first_id;
        } else if choices.one_in(8) {
            variable.attributes.push(Attribute::new(body.strings.intern("Output")?, []));
        }
        body.variables.push(variable);
    }
    let ids = first_id..=Table::Variables.first_id() + body.variables.len() as u32 - 1;
    code::write(choices, body, object, ids, role)?;

    if !object.globals.is_empty() && choices.one_in(2) {
        let resolved = choices.index(object.globals.len());
        let name = body.strings.push("shared")?;
        let mut variable = Variable::new(name, object.globals[resolved].ty, GLOBAL_ELEMENTS);
        let symbolic = 1;
        let file_scope = 1;
        (variable.alias, variable.alias_scope) = (u32::from(symbolic), file_scope);
        body.variables.push(variable);
        kernel.relocations.variables.push(Relocation { symbolic, resolved: resolved as u16 });
    }
    Ok(kernel)
}
