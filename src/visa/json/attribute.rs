//! Attributes, with typed values.

use serde::{Deserialize, Serialize};

use super::names::{Resolver, Speller};
use crate::json::{Named, Scalar, Text, build_each};
use crate::text::hex;
use crate::visa::attribute::{Given, known_spelling};
use crate::visa::{Attribute, AttributeType, AttributeValue, Attributes};
use crate::{Error, Result};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an attribute")]
pub(super) struct AttributeRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name_index: Option<u32>,
    #[serde(rename = "type")]
    ty: Option<Named<AttributeType>>,
    value: Option<Scalar>,
}

impl AttributeRecord {
    pub fn describe_all(attributes: &Attributes, names: &Speller) -> Vec<Self> {
        attributes.iter().map(|attribute| Self::describe(attribute, names)).collect()
    }

    pub fn build_all(records: Vec<Self>, names: &mut Resolver) -> Result<Attributes> {
        build_each("attributes", records, |record| record.build(names)).map(Attributes::from)
    }

    fn describe(attribute: &Attribute, names: &Speller) -> Self {
        let (name, name_index) = names.spell(attribute.name);
        let known_as = name.as_ref().map_or(&[][..], |name| &name.0);
        let typed = AttributeValue::decode(known_as, &attribute.value);
        let ty = Some(Named(typed.ty()));
        let value = match typed {
            AttributeValue::Flag => Scalar::Bool(true),
            AttributeValue::U8(value) => Scalar::Number(value.into()),
            AttributeValue::U16(value) => Scalar::Number(value.into()),
            AttributeValue::U32(value) => Scalar::Number(value.into()),
            AttributeValue::String(text) => Scalar::Text(Text(text)),
            AttributeValue::Bytes(bytes) => Scalar::Text(Text(hex(&bytes).to_string().into())),
        };
        Self { name, name_index, ty, value: Some(value) }
    }

    fn build(self, names: &mut Resolver) -> Result<Attribute> {
        let spelled = self.name.map(|Text(name)| {
            if names.is_listed(&name) { Text(name) } else { Text(known_spelling(&name).into()) }
        });
        let index = names.resolve(spelled, self.name_index)?;
        let name = names.strings.get(index).unwrap_or_default();
        let value = typed(name, self.ty.map(|ty| ty.0), self.value);
        Ok(Attribute::new(index, value.map_err(|error| error.within("value"))?.to_bytes()))
    }
}

fn typed(name: &[u8], ty: Option<AttributeType>, value: Option<Scalar>) -> Result<AttributeValue> {
    let expected = ty.or_else(|| AttributeType::well_known(name));
    match (value, expected) {
        (None, _) => Given::Nothing.read(name, ty),
        (Some(Scalar::Text(Text(text))), _) => Given::Quoted(&text).read(name, ty),
        (Some(Scalar::Bool(value)), None | Some(AttributeType::Flag)) => {
            Given::Bare(&value.to_string()).read(name, Some(AttributeType::Flag))
        }
        (Some(Scalar::Bool(_)), Some(ty))
        | (Some(Scalar::Number(_)), Some(ty @ (AttributeType::String | AttributeType::Bytes))) => {
            Err(Error::malformed(format_args!("this is not a value of type {ty}")))
        }
        (Some(Scalar::Number(number)), _) => Given::Bare(&number.to_string()).read(name, ty),
    }
}
