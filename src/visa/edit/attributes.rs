//! Reading and changing the attributes of a kernel or a function.

use crate::visa::attribute::{Given, false_flag, known_spelling, wrong_type};
use crate::visa::{Attribute, AttributeType, AttributeValue, Body};
use crate::{Error, Result, printable};

impl Body {
    /// The typed value of one of this body's attributes, or of one on its symbols.
    pub fn attribute_value(&self, attribute: &Attribute) -> AttributeValue {
        AttributeValue::decode(
            self.strings.get(attribute.name).unwrap_or_default(),
            &attribute.value,
        )
    }

    /// The value of the attribute called `name`. Of several it is the last, as in the driver.
    pub fn attribute(&self, name: impl AsRef<[u8]>) -> Option<AttributeValue> {
        let named = self
            .attributes
            .iter()
            .rfind(|attribute| self.strings.get(attribute.name) == Some(name.as_ref()));
        named.map(|attribute| self.attribute_value(attribute))
    }

    /// The name that a person means by `typed`: that of one of this body's attributes or of a
    /// well-known one, in any letter case, and else `typed` itself.
    pub fn resolve_attribute_name<'a>(&'a self, typed: &'a str) -> &'a [u8] {
        let typed = typed.trim().as_bytes();
        let names = || self.attributes.iter().filter_map(|it| self.strings.get(it.name));
        if AttributeType::well_known(typed).is_some() || names().any(|name| name == typed) {
            return typed;
        }
        names().find(|name| name.eq_ignore_ascii_case(typed)).unwrap_or(known_spelling(typed))
    }

    /// Reads a typed value for the attribute called `name` from what a person typed.
    ///
    /// An existing attribute keeps its type and width, and a well-known one gets its usual type. Any
    /// other is a flag without a value, a `u32` with a number, and else a string. `7:u16` and
    /// `bytes(00ff)` state a type, as in assembly text.
    pub fn parse_attribute(
        &self,
        name: impl AsRef<[u8]>,
        text: Option<&str>,
    ) -> Result<AttributeValue> {
        let known = AttributeType::well_known(&name);
        let ty = match (self.attribute(&name).map(|value| value.ty()), known) {
            // A flag that is stored as a number stays one.
            (Some(stored), Some(AttributeType::Flag)) if stored.is_integer() => {
                return AttributeType::Flag.parse_value(text).and_then(|_| stored.integer(1));
            }
            (Some(stored), Some(_)) if !stored.is_integer() => None,
            (stored, _) => stored,
        };
        text.map_or(Given::Nothing, Given::Bare).read(name.as_ref(), ty)
    }

    /// Adds the attribute called `name`, or changes its value.
    ///
    /// Refuses a value that a driver would misread: text for a well-known number, a number for
    /// well-known text, and 0 for a flag such as `NoBarrier`, which counts by its presence.
    pub fn set_attribute(&mut self, name: impl AsRef<[u8]>, value: AttributeValue) -> Result<()> {
        let name = name.as_ref();
        let bytes = value.to_bytes();
        if name.is_empty() {
            return Err(Error::refused("an attribute needs a name"));
        }
        if bytes.len() > u8::MAX.into() {
            return Err(Error::does_not_fit(format_args!(
                "the value has {} bytes, and at most 255 fit",
                bytes.len()
            )));
        }
        match (AttributeType::well_known(name), value.ty()) {
            (None, _) => {}
            (Some(AttributeType::Flag), _) if value.as_integer() == Some(0) => {
                return Err(false_flag());
            }
            (Some(known), given)
                if known == given || (given.is_integer() && known != AttributeType::String) => {}
            (Some(known), _) => return Err(wrong_type(name, known, &value)),
        }
        if self.attribute(name).is_none() {
            let name = self.strings.intern(name)?;
            self.attributes.push(Attribute::new(name, []));
        }
        for attribute in self
            .attributes
            .iter_mut()
            .filter(|attribute| self.strings.get(attribute.name) == Some(name))
        {
            attribute.value.clone_from(&bytes);
        }
        Ok(())
    }

    /// Removes the attribute called `name`, and returns its value. Its name stays among the strings.
    pub fn remove_attribute(&mut self, name: impl AsRef<[u8]>) -> Result<AttributeValue> {
        let value = self.attribute(&name).ok_or_else(|| {
            Error::not_found(format_args!("no attribute is called `{}`", printable(&name)))
        })?;
        self.attributes.retain(|attribute| self.strings.get(attribute.name) != Some(name.as_ref()));
        Ok(value)
    }
}
