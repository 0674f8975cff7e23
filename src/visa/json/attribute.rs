//! Attributes, with typed values.

use serde::{Deserialize, Serialize};

use super::names::{Resolver, Speller};
use crate::json::{Named, Scalar, Text, build_each};
use crate::text::hex;
use crate::visa::attribute::false_flag;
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
        let name = names.resolve(self.name, self.name_index)?;
        let well_known = || AttributeType::well_known(names.strings.get(name)?);
        let ty = self.ty.map(|ty| ty.0).or_else(well_known).unwrap_or(match self.value {
            None | Some(Scalar::Bool(_)) => AttributeType::Flag,
            Some(Scalar::Number(_)) => AttributeType::U32,
            Some(Scalar::Text(_)) => AttributeType::String,
        });
        let value = typed(ty, self.value).map_err(|error| error.within("value"))?;
        Ok(Attribute::new(name, value.to_bytes()))
    }
}

fn typed(ty: AttributeType, value: Option<Scalar>) -> Result<AttributeValue> {
    match (ty, value) {
        (_, None) => ty.parse_value(None),
        (AttributeType::Flag, Some(Scalar::Bool(true) | Scalar::Number(1))) => {
            Ok(AttributeValue::Flag)
        }
        (AttributeType::Flag, Some(Scalar::Bool(_) | Scalar::Number(_))) => Err(false_flag()),
        (AttributeType::String, Some(Scalar::Text(Text(text)))) => Ok(AttributeValue::String(text)),
        (_, Some(Scalar::Text(Text(text)))) => {
            ty.parse_value(Some(&String::from_utf8_lossy(&text)))
        }
        (_, Some(Scalar::Number(number))) if ty.is_integer() => ty.integer(number),
        _ => Err(Error::malformed(format_args!("this is not a value of type {ty}"))),
    }
}
