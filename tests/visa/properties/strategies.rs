//! Random trees, files and mutations.

use isakit::Name;
use isakit::visa::{
    Alignment, Attribute, Attributes, Body, Function, GenBinary, Global, Input, InputKind, Kernel,
    Label, LabelKind, Linkage, Object, Platform, Relocation, Relocations, Symbol, Table, Type,
    Variable, Version,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::scatter::{Oddities, oddities, scatter};

/// Every known version, and one that is read like the latest.
pub fn versions() -> Vec<Version> {
    let known = (2..=8).map(|minor| Version::new(3, minor));
    known.chain([0, 1, 8].map(|minor| Version::new(4, minor))).collect()
}

pub fn bytes(most: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 0..=most)
}

/// Bytes without a NUL. Most come from a short list, so that names meet.
pub fn text() -> impl Strategy<Value = Vec<u8>> {
    const COMMON: &[&str] =
        &["", "a", "b", "c", "/src/a", r"C:\b.cl", "x/y", "AsmName", "SLMSize", "NoBarrier"];
    prop_oneof![
        3 => select(COMMON).prop_map(Vec::from),
        1 => vec(1..=u8::MAX, 0..40),
    ]
}

pub fn platform() -> impl Strategy<Value = Platform> {
    prop_oneof![3 => 4..7u8, 1 => any::<u8>()].prop_map(Platform)
}

/// Any value of the fields that are two bytes wide before 3.4, and four from then on.
fn index(version: Version) -> impl Strategy<Value = u32> {
    0..=if version < Version::new(3, 4) { u16::MAX.into() } else { u32::MAX }
}

fn attributes(version: Version) -> BoxedStrategy<Attributes> {
    let attribute = (index(version), prop_oneof![bytes(5), text()])
        .prop_map(|(name, value)| Attribute::new(name, value));
    prop_oneof![2 => Just(Vec::new()), 1 => vec(attribute, 1..3)].prop_map_into().boxed()
}

fn variable(version: Version) -> impl Strategy<Value = Variable> {
    let alias = (index(version), any::<u16>(), any::<u8>());
    (index(version), 0..16u8, 0..16u8, any::<u16>(), alias, attributes(version)).prop_map(
        |(name, ty, alignment, elements, alias, attributes)| {
            let mut variable = Variable::new(name, Type(ty), elements);
            (variable.alias, variable.alias_offset, variable.alias_scope) = alias;
            (variable.alignment, variable.attributes) = (Alignment(alignment), attributes);
            variable
        },
    )
}

fn symbols(version: Version) -> BoxedStrategy<Vec<Symbol>> {
    let symbol = (index(version), any::<u16>(), attributes(version)).prop_map(
        |(name, elements, attributes)| {
            let mut symbol = Symbol::new(name, elements);
            symbol.attributes = attributes;
            symbol
        },
    );
    vec(symbol, 0..3).boxed()
}

fn label(version: Version) -> impl Strategy<Value = Label> {
    (index(version), any::<u8>(), attributes(version)).prop_map(|(name, kind, attributes)| {
        let mut label = Label::new(name, LabelKind(kind));
        label.attributes = attributes;
        label
    })
}

fn body(version: Version) -> BoxedStrategy<Body> {
    (
        vec(text(), 0..12),
        index(version),
        vec(variable(version), 0..6),
        vec(label(version), 0..3),
        proptest::array::uniform5(symbols(version)),
        attributes(version),
        bytes(12),
    )
        .prop_map(|(strings, name, variables, labels, symbols, attributes, code)| {
            let mut body = Body::default();
            for string in strings {
                body.strings.push(string).unwrap();
            }
            (body.name, body.variables, body.labels) = (name, variables, labels);
            [body.addresses, body.predicates, body.samplers, body.surfaces, body.vmes] = symbols;
            (body.attributes, body.code) = (attributes, code.into());
            body
        })
        .boxed()
}

fn relocations() -> impl Strategy<Value = Relocations> {
    let table = || {
        let entry = (prop_oneof![0..4u16, any::<u16>()], any::<u16>());
        vec(entry.prop_map(|(symbolic, resolved)| Relocation::new(symbolic, resolved)), 0..3)
    };
    (table(), table()).prop_map(|tables| {
        let mut relocations = Relocations::default();
        (relocations.variables, relocations.functions) = tables;
        relocations
    })
}

fn kernel(version: Version) -> BoxedStrategy<Kernel> {
    let input = (any::<(u8, u16, u16)>(), index(version))
        .prop_map(|((kind, offset, size), id)| Input::new(InputKind(kind), id, offset, size));
    let binary = (platform(), bytes(4)).prop_map(|(tag, bytes)| GenBinary::new(tag, bytes));
    (bytes(6), relocations(), body(version), vec(input, 0..4), vec(binary, 0..3))
        .prop_map(|(name, relocations, body, inputs, gen_binaries)| {
            let mut kernel = Kernel::new("").unwrap();
            (kernel.name, kernel.relocations, kernel.body) = (name.into(), relocations, body);
            (kernel.inputs, kernel.gen_binaries) = (inputs, gen_binaries);
            kernel
        })
        .boxed()
}

fn global(version: Version) -> impl Strategy<Value = Global> {
    (text(), 0..16u8, 0..16u8, any::<(u8, u16)>(), attributes(version)).prop_map(
        |(name, ty, alignment, (linkage, elements), attributes)| {
            let mut global = Global::new(name, Type(ty), elements);
            (global.linkage, global.alignment) = (Linkage(linkage), Alignment(alignment));
            global.attributes = attributes;
            global
        },
    )
}

fn function(version: Version) -> impl Strategy<Value = Function> {
    let definition = proptest::option::of((body(version), any::<(u8, u8)>()));
    (text(), any::<u8>(), relocations(), definition).prop_map(
        |(name, linkage, relocations, definition)| {
            let (body, sizes) = definition.unzip();
            let mut function = Function::new(name, body);
            (function.linkage, function.relocations) = (Linkage(linkage), relocations);
            (function.input_size, function.return_size) = sizes.unwrap_or_default();
            function
        },
    )
}

/// Any tree whose values fit their fields. Its indexes mostly dangle.
pub fn object(version: Version) -> BoxedStrategy<Object> {
    (vec(kernel(version), 0..4), vec(global(version), 0..4), vec(function(version), 0..3), bytes(3))
        .prop_map(move |(kernels, globals, functions, trailer)| {
            let mut object = Object::new(version);
            (object.kernels, object.globals, object.functions) = (kernels, globals, functions);
            object.trailer = trailer.into();
            object
        })
        .boxed()
}

/// A tree whose kernel names differ and whose indexes all lead somewhere.
pub fn sound_object(version: Version) -> impl Strategy<Value = Object> {
    object(version).prop_map(|mut object| {
        let (globals, functions) = (object.globals.len(), object.functions.len());
        for (position, kernel) in object.kernels.iter_mut().enumerate() {
            kernel.name = Name::from(format!("{position}{}", kernel.name));
            fold_relocations(&mut kernel.relocations, globals, functions);
            fold_body(&mut kernel.body, &kernel.relocations, globals);
            kernel.inputs.retain_mut(|input| fold_input(input, &kernel.body));
            keep_apart(&mut kernel.inputs);
        }
        for function in &mut object.functions {
            fold_relocations(&mut function.relocations, globals, functions);
            if let Some(body) = &mut function.body {
                fold_body(body, &function.relocations, globals);
            }
        }
        object
    })
}

fn fold_relocations(relocations: &mut Relocations, globals: usize, functions: usize) {
    for (table, count) in
        [(&mut relocations.variables, globals), (&mut relocations.functions, functions)]
    {
        table.retain(|_| count > 0);
        table.iter_mut().for_each(|entry| entry.resolved %= count as u16);
    }
}

fn fold_body(body: &mut Body, relocations: &Relocations, globals: usize) {
    // Random code is sound only while it does not decode, and 0xff is no opcode.
    if !body.code.is_empty() {
        body.code = [&[0xff], &body.code[1..]].concat().into();
    }
    let strings = body.strings.push("last").unwrap() + 1;
    let fold = |name: &mut u32, attributes: &mut Attributes| {
        *name %= strings;
        attributes.iter_mut().for_each(|attribute| attribute.name %= strings);
    };
    fold(&mut body.name, &mut body.attributes);
    body.labels.iter_mut().for_each(|label| fold(&mut label.name, &mut label.attributes));
    let Body { addresses, predicates, samplers, surfaces, vmes, .. } = body;
    for symbol in [addresses, predicates, samplers, surfaces, vmes].into_iter().flatten() {
        fold(&mut symbol.name, &mut symbol.attributes);
    }

    let listed = relocations.variables.iter().map(|entry| entry.symbolic.into());
    let symbolics: Vec<u32> = listed.chain(0..globals as u32).collect();
    for (id, variable) in (Table::Variables.first_id()..).zip(&mut body.variables) {
        fold(&mut variable.name, &mut variable.attributes);
        (variable.alias_scope, variable.alias) = match variable.alias_scope % 2 {
            1 if globals > 0 => (1, symbolics[variable.alias as usize % symbolics.len()]),
            // Only earlier variables, so that there is no cycle.
            _ => (0, variable.alias % id),
        };
    }
}

/// Gives each input a quarter of the offsets. The first quarter is left for edits.
fn keep_apart(inputs: &mut [Input]) {
    for (quarter, input) in (1..4).zip(inputs) {
        input.offset = quarter * 0x4000 + input.offset % 0x2000;
        input.size %= 0x2000;
    }
}

/// Returns false if the input's table has no id to give it.
fn fold_input(input: &mut Input, body: &Body) -> bool {
    input.kind.0 &= !4;
    let table = input.table().unwrap();
    let ids = table.first_id() + body.count(table) as u32;
    input.id.checked_rem(ids).map(|id| input.id = id).is_some()
}

/// The bytes of a sound object, in any order and with gaps.
pub fn file(version: Version) -> impl Strategy<Value = Vec<u8>> {
    (sound_object(version), oddities()).prop_map(|(object, oddities): (_, Vec<Oddities>)| {
        scatter(&object.to_bytes().unwrap(), &oddities)
    })
}

#[derive(Clone, Debug)]
pub enum Damage {
    Set(u8),
    Add(i8),
    Insert(u8),
    Delete,
    Truncate,
}

#[derive(Clone, Debug)]
pub struct Mutation {
    place: Index,
    /// Offsets and sizes are at the front, so half of all mutations aim there.
    near_start: bool,
    damage: Damage,
}

impl Mutation {
    pub fn apply(&self, bytes: &mut Vec<u8>) {
        if bytes.is_empty() {
            return;
        }
        let at = self.place.index(if self.near_start { bytes.len().min(128) } else { bytes.len() });
        match self.damage {
            Damage::Set(byte) => bytes[at] = byte,
            Damage::Add(step) => bytes[at] = bytes[at].wrapping_add_signed(step),
            Damage::Insert(byte) => bytes.insert(at, byte),
            Damage::Delete => drop(bytes.remove(at)),
            Damage::Truncate => bytes.truncate(at),
        }
    }
}

pub fn mutation() -> impl Strategy<Value = Mutation> {
    let damage = prop_oneof![
        4 => prop_oneof![Just(0), Just(0xff), any::<u8>()].prop_map(Damage::Set),
        4 => (-4..=4i8).prop_map(Damage::Add),
        1 => any::<u8>().prop_map(Damage::Insert),
        1 => Just(Damage::Delete),
        1 => Just(Damage::Truncate),
    ];
    (any::<Index>(), any::<bool>(), damage).prop_map(|(place, near_start, damage)| Mutation {
        place,
        near_start,
        damage,
    })
}
