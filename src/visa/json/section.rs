//! Kernels, functions and GEN binaries.

use std::mem::take;

use serde::{Deserialize, Serialize};

use super::attribute::AttributeRecord;
use super::layout::Layout;
use super::names::{Resolver, Speller};
use super::symbol::{InputRecord, LabelRecord, SymbolRecord, VariableRecord};
use crate::json::{Hex, Named, Text, build_each, is_default};
use crate::visa::layout::{Placement, Stale};
use crate::visa::{Body, Function, GenBinary, Kernel, Linkage, Platform, Relocation, Relocations};
use crate::{Error, Result};

/// Declares a record with a body's keys and its own. With `serde(flatten)`, unknown keys would
/// pass and errors would lose their paths.
macro_rules! record_with_body {
    ($record:ident, $noun:literal, { $($before:tt)* }, { $($after:tt)* }) => {
        record_with_body!($record, $noun, { $($before)* }, { $($after)* },
            variables: VariableRecord,
            addresses: SymbolRecord,
            predicates: SymbolRecord,
            labels: LabelRecord,
            samplers: SymbolRecord,
            surfaces: SymbolRecord,
            vmes: SymbolRecord,
        );
    };
    ($record:ident, $noun:literal, { $($before:tt)* }, { $($after:tt)* }, $($table:ident: $entry:ident,)*) => {
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields, expecting = $noun)]
        pub(super) struct $record {
            name: Text,
            #[serde(skip_serializing_if = "is_default")]
            name_index: Option<u32>,
            #[serde(skip_serializing_if = "is_default")]
            body_name: Option<Text>,
            /// Stands for a body's name that dangles.
            #[serde(skip_serializing_if = "is_default")]
            body_name_index: Option<u32>,
            #[serde(default, skip_serializing_if = "is_default")]
            relocations: RelocationsRecord,
            #[serde(skip_serializing_if = "is_default")]
            strings: Option<Vec<Text>>,
            $(
                #[serde(default)]
                $table: Vec<$entry>,
            )*
            $($before)*
            #[serde(default)]
            attributes: Vec<AttributeRecord>,
            #[serde(default)]
            code: Hex,
            $($after)*
            #[serde(default, skip_serializing_if = "is_default")]
            layout: Layout,
        }

        impl $record {
            /// A record with just the keys for a body, which the header calls `name`.
            fn describe_body(name: &[u8], body: &Body, placement: &Placement) -> Self {
                let names = Speller::new(&body.strings);
                let own = body.strings.get(body.name);
                Self {
                    name: Text(name.into()),
                    name_index: own.and_then(|own| names.unless_first(own, body.name)),
                    body_name: own.filter(|&own| own != name).map(|own| Text(own.into())),
                    body_name_index: own.is_none().then_some(body.name),
                    strings: Some(body.strings.iter().map(|string| Text(string.into())).collect()),
                    $($table: body.$table.iter().map(|entry| $entry::describe(entry, &names)).collect(),)*
                    attributes: AttributeRecord::describe_all(&body.attributes, &names),
                    code: Hex(body.code.clone()),
                    layout: Layout::describe(placement, &body.stale),
                    ..Self::default()
                }
            }

            fn take_body(&mut self) -> Result<(Body, Placement)> {
                // The specification puts an empty string first.
                let strings = self.strings.take().unwrap_or_else(|| vec![Text::default()]);
                let mut names = Resolver::new(strings)?;
                let name = match (self.body_name.take(), self.body_name_index) {
                    (Some(Text(own)), index) => names
                        .find(own, index.or(self.name_index))
                        .map_err(|error| error.within("body_name"))?,
                    (None, Some(index)) => index,
                    (None, None) => names.resolve(Some(Text(self.name.0.clone())), self.name_index)?,
                };
                let (placement, stale) = take(&mut self.layout).build();
                let body = Body {
                    name,
                    $($table: build_each(stringify!($table), take(&mut self.$table), |entry| {
                        entry.build(&mut names)
                    })?,)*
                    attributes: AttributeRecord::build_all(take(&mut self.attributes), &mut names)?,
                    code: take(&mut self.code.0),
                    strings: names.strings,
                    stale,
                };
                Ok((body, placement))
            }
        }
    };
}

record_with_body!(KernelRecord, "a kernel", {
    #[serde(default)]
    inputs: Vec<InputRecord>,
}, {
    #[serde(default, rename = "gen")]
    gen_binaries: Vec<GenRecord>,
});

impl KernelRecord {
    pub fn describe(kernel: &Kernel) -> Self {
        Self {
            relocations: RelocationsRecord::describe(&kernel.relocations),
            inputs: kernel.inputs.iter().map(InputRecord::describe).collect(),
            gen_binaries: kernel.gen_binaries.iter().map(GenRecord::describe).collect(),
            ..Self::describe_body(&kernel.name, &kernel.body, &kernel.placement)
        }
    }

    pub fn build(mut self) -> Result<Kernel> {
        let (body, placement) = self.take_body()?;
        Ok(Kernel {
            name: self.name.0,
            relocations: self.relocations.build(),
            body,
            inputs: self.inputs.into_iter().map(InputRecord::build).collect(),
            gen_binaries: build_each("gen", self.gen_binaries, GenRecord::build)?,
            placement,
        })
    }
}

record_with_body!(FunctionRecord, "a function", {
    #[serde(default)]
    input_size: u8,
    #[serde(default)]
    return_size: u8,
}, {
    #[serde(default)]
    linkage: Named<Linkage>,
    #[serde(default, skip_serializing_if = "is_default")]
    no_body: bool,
});

impl FunctionRecord {
    pub fn describe(function: &Function) -> Self {
        let rest = match &function.body {
            Some(body) => Self {
                input_size: function.input_size,
                return_size: function.return_size,
                ..Self::describe_body(&function.name, body, &function.placement)
            },
            None => Self {
                name: Text(function.name.clone()),
                no_body: true,
                layout: Layout::describe(&function.placement, &Stale::default()),
                ..Self::default()
            },
        };
        let relocations = RelocationsRecord::describe(&function.relocations);
        Self { linkage: Named(function.linkage), relocations, ..rest }
    }

    pub fn build(mut self) -> Result<Function> {
        let (body, placement) = if take(&mut self.no_body) {
            (None, take(&mut self.layout).build_placement()?)
        } else {
            self.take_body().map(|(body, placement)| (Some(body), placement))?
        };
        let function = Function {
            linkage: take(&mut self.linkage.0),
            name: take(&mut self.name.0),
            relocations: take(&mut self.relocations).build(),
            body,
            input_size: self.input_size,
            return_size: self.return_size,
            placement,
        };
        // Whatever has not been taken by now belongs to a body.
        if function.body.is_none() && !is_default(&self) {
            let error = Error::malformed(
                "the function has keys that only a body can have; remove those keys or this one",
            );
            return Err(error.within("no_body"));
        }
        Ok(function)
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a GEN binary")]
struct GenRecord {
    platform: Named<Platform>,
    bytes: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    layout: Layout,
}

impl GenRecord {
    fn describe(binary: &GenBinary) -> Self {
        let layout = Layout::describe(&binary.placement, &Stale::default());
        Self { platform: Named(binary.platform), bytes: Hex(binary.bytes.clone()), layout }
    }

    fn build(self) -> Result<GenBinary> {
        let placement = self.layout.build_placement()?;
        Ok(GenBinary { platform: self.platform.0, bytes: self.bytes.0, placement })
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "`variables` and `functions`")]
struct RelocationsRecord {
    variables: Vec<RelocationRecord>,
    functions: Vec<RelocationRecord>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a relocation")]
struct RelocationRecord {
    symbolic: u16,
    resolved: u16,
}

impl RelocationsRecord {
    fn describe(relocations: &Relocations) -> Self {
        let record = |&Relocation { symbolic, resolved }| RelocationRecord { symbolic, resolved };
        Self {
            variables: relocations.variables.iter().map(record).collect(),
            functions: relocations.functions.iter().map(record).collect(),
        }
    }

    fn build(self) -> Relocations {
        let entry = |RelocationRecord { symbolic, resolved }| Relocation { symbolic, resolved };
        Relocations {
            variables: self.variables.into_iter().map(entry).collect(),
            functions: self.functions.into_iter().map(entry).collect(),
        }
    }
}
