//! The entries of tables.

use serde::{Deserialize, Serialize};

use super::attribute::AttributeRecord;
use super::names::{Resolver, Speller};
use crate::json::{Named, Text, is_default};
use crate::visa::{
    Alignment, Global, Input, InputKind, Label, LabelKind, Linkage, StringPool, Symbol, Type,
    Variable,
};
use crate::{Error, Result};

fn one() -> u16 {
    1
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a variable")]
pub(super) struct VariableRecord {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    name_index: Option<u32>,
    #[serde(rename = "type")]
    ty: Named<Type>,
    alignment: Option<Named<Alignment>>,
    #[serde(default = "one")]
    elements: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    alias: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    alias_offset: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    alias_scope: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    attributes: Vec<AttributeRecord>,
}

impl VariableRecord {
    pub fn describe(variable: &Variable, names: &Speller) -> Self {
        let (name, name_index) = names.spell(variable.name);
        Self {
            name,
            name_index,
            ty: Named(variable.ty),
            alignment: Some(Named(variable.alignment)),
            elements: variable.elements,
            alias: variable.alias,
            alias_offset: variable.alias_offset,
            alias_scope: variable.alias_scope,
            attributes: AttributeRecord::describe_all(&variable.attributes, names),
        }
    }

    pub fn build(self, names: &mut Resolver) -> Result<Variable> {
        let name = names.resolve(self.name, self.name_index)?;
        let plain = Variable::new(name, self.ty.0, self.elements);
        Ok(Variable {
            alignment: self.alignment.map_or(plain.alignment, |alignment| alignment.0),
            alias: self.alias,
            alias_offset: self.alias_offset,
            alias_scope: self.alias_scope,
            attributes: AttributeRecord::build_all(self.attributes, names)?,
            ..plain
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a symbol")]
pub(super) struct SymbolRecord {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    name_index: Option<u32>,
    #[serde(default = "one")]
    elements: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    attributes: Vec<AttributeRecord>,
}

impl SymbolRecord {
    pub fn describe(symbol: &Symbol, names: &Speller) -> Self {
        let (name, name_index) = names.spell(symbol.name);
        let attributes = AttributeRecord::describe_all(&symbol.attributes, names);
        Self { name, name_index, elements: symbol.elements, attributes }
    }

    pub fn build(self, names: &mut Resolver) -> Result<Symbol> {
        Ok(Symbol {
            name: names.resolve(self.name, self.name_index)?,
            elements: self.elements,
            attributes: AttributeRecord::build_all(self.attributes, names)?,
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a label")]
pub(super) struct LabelRecord {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    name_index: Option<u32>,
    #[serde(default)]
    kind: Named<LabelKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    attributes: Vec<AttributeRecord>,
}

impl LabelRecord {
    pub fn describe(label: &Label, names: &Speller) -> Self {
        let (name, name_index) = names.spell(label.name);
        let attributes = AttributeRecord::describe_all(&label.attributes, names);
        Self { name, name_index, kind: Named(label.kind), attributes }
    }

    pub fn build(self, names: &mut Resolver) -> Result<Label> {
        Ok(Label {
            name: names.resolve(self.name, self.name_index)?,
            kind: self.kind.0,
            attributes: AttributeRecord::build_all(self.attributes, names)?,
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an input")]
pub(super) struct InputRecord {
    #[serde(default)]
    kind: Named<InputKind>,
    id: u32,
    offset: u16,
    size: u16,
}

impl InputRecord {
    pub fn describe(&Input { kind, id, offset, size }: &Input) -> Self {
        Self { kind: Named(kind), id, offset, size }
    }

    pub fn build(self) -> Input {
        Input::new(self.kind.0, self.id, self.offset, self.size)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a file-scope variable")]
pub(super) struct GlobalRecord {
    name: Text,
    linkage: Option<Named<Linkage>>,
    #[serde(rename = "type")]
    ty: Named<Type>,
    alignment: Option<Named<Alignment>>,
    #[serde(default = "one")]
    elements: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    attributes: Vec<AttributeRecord>,
}

impl GlobalRecord {
    pub fn describe(global: &Global) -> Self {
        let no_strings = StringPool::new();
        let names = Speller::new(&no_strings);
        Self {
            name: Text(global.name.clone()),
            linkage: Some(Named(global.linkage)),
            ty: Named(global.ty),
            alignment: Some(Named(global.alignment)),
            elements: global.elements,
            attributes: AttributeRecord::describe_all(&global.attributes, &names),
        }
    }

    pub fn build(self) -> Result<Global> {
        if let Some(index) = self.attributes.iter().position(|record| record.name.is_some()) {
            let error = Error::malformed("file scope has no strings; give `name_index` alone");
            return Err(error.within("name").within_item(index).within("attributes"));
        }
        let plain = Global::new(self.name.0, self.ty.0, self.elements);
        Ok(Global {
            linkage: self.linkage.map_or(plain.linkage, |linkage| linkage.0),
            alignment: self.alignment.map_or(plain.alignment, |alignment| alignment.0),
            attributes: AttributeRecord::build_all(self.attributes, &mut Resolver::default())?,
            ..plain
        })
    }
}
