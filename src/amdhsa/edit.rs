//! Setting one value, in the metadata and in the descriptor that repeats it.

use super::Object;
use super::descriptor::SharedField;
use super::metadata::{ARGUMENTS, KERNELS};
use super::object::Body;
use super::schema::{self, Key, Type};
use crate::msgpack::Value;
use crate::{Error, Result, parse_integer, printable, yaml};

/// Selects one map in the metadata. A kernel is given by its index in [`Object::kernels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Place {
    /// The root of every note or block.
    Root,
    /// A kernel.
    Kernel(usize),
    /// A kernel, and one of its arguments.
    Argument(usize, usize),
}

impl Place {
    fn schema(self) -> &'static [Key] {
        match self {
            Self::Root => schema::ROOT,
            Self::Kernel(_) => schema::KERNEL,
            Self::Argument(..) => schema::ARGUMENT,
        }
    }

    fn type_of(self, key: &str) -> Option<Type> {
        self.schema().iter().find(|(name, ..)| *name == key).map(|&(_, ty, _)| ty)
    }

    /// The keys that LLVM and rocRoller define here.
    pub fn known_keys(self) -> impl Iterator<Item = &'static str> {
        self.schema().iter().map(|&(name, ..)| name)
    }

    /// Reads a value as people type it: as it stands if `key` takes a string, and else as YAML.
    pub fn parse_value(self, key: &str, text: &str) -> Result<Value> {
        let yaml = match (self.type_of(key), parse_integer::<u64>(text)) {
            (Some(Type::Text | Type::Word(_)), _) => return Ok(text.into()),
            (Some(Type::Number), Some(number)) => return Ok(number.into()),
            (Some(Type::Flag), _) => match yaml::boolean(&text.to_ascii_lowercase()) {
                Some(flag) => return Ok(flag.into()),
                None => format!("value: {text}"),
            },
            (Some(Type::Numbers(_)), _) if !text.contains('[') => format!("value: [{text}]"),
            _ => format!("value: {text}"),
        };
        let root =
            yaml::read(yaml.as_bytes()).map_err(|error| Error::malformed(error.message()))?;
        root.get("value").cloned().ok_or_else(|| Error::malformed("the value is missing"))
    }
}

impl Object {
    /// The map at `place`: for [`Place::Root`], the first.
    pub fn map(&self, place: Place) -> Option<&Value> {
        Some(match place {
            Place::Root => &self.metadata().first()?.root,
            Place::Kernel(kernel) => self.kernels().nth(kernel)?.value(),
            Place::Argument(kernel, at) => self.kernels().nth(kernel)?.arguments().nth(at)?.value(),
        })
    }

    /// Sets or adds `key`, and updates the kernel's descriptor if that repeats the value.
    ///
    /// Returns whether the descriptor changed. After an error nothing has changed. A note that
    /// has outgrown its room is found by [`to_bytes`](Self::to_bytes), so a later edit can make room.
    pub fn set(&mut self, place: Place, key: &str, value: Value) -> Result<bool> {
        if let Some(ty) = place.type_of(key).filter(|ty| !ty.admits(&value)) {
            return Err(Error::refused(format_args!("{key} must be {ty}, not {value}")));
        }
        if self.map(place).and_then(Value::as_map).is_none() {
            return Err(Error::not_found("the metadata has no such kernel, argument or root map"));
        }
        let is_repeated = match place {
            Place::Kernel(kernel) => self.update_descriptor(kernel, key, &value)?,
            _ => false,
        };
        let roots = self.metadata_mut().iter_mut().map(|metadata| &mut metadata.root);
        let (Place::Kernel(kernel) | Place::Argument(kernel, _)) = place else {
            roots.for_each(|root| put(root, key, value.clone()));
            return Ok(false);
        };
        let mut map = roots.flat_map(|root| items(root, KERNELS)).nth(kernel);
        if let Place::Argument(_, argument) = place {
            map = map.and_then(|kernel| items(kernel, ARGUMENTS).nth(argument));
        }
        if let Some(map) = map {
            put(map, key, value);
        }
        Ok(is_repeated)
    }

    fn update_descriptor(&mut self, kernel: usize, key: &str, value: &Value) -> Result<bool> {
        let field = SharedField::ALL.into_iter().find(|field| field.key() == key);
        if field.is_none() && key != ".symbol" {
            return Ok(false);
        }
        let Some(descriptors) = self.descriptor_table()? else { return Ok(false) };
        let symbol = match field {
            Some(_) => self.kernels().nth(kernel).and_then(|kernel| kernel.symbol()),
            None => value.as_bytes(),
        };
        let symbol = symbol.unwrap_or_default();
        // A kernel without a `.symbol` must not be paired with a symbol without a name.
        let descriptor = descriptors.get(symbol).copied().filter(|_| !symbol.is_empty());
        let descriptor = descriptor.ok_or_else(|| {
            let symbol = printable(symbol);
            Error::refused(format!("found no descriptor named `{symbol}` to update"))
        })?;
        let Some(field) = field else { return Ok(false) };
        let old = descriptor.get(field);
        let new = value.as_u64().or(value.as_bool().map(u64::from));
        let new = new.and_then(|new| u32::try_from(new).ok()).ok_or_else(|| {
            Error::does_not_fit(format_args!("{value} does not fit the descriptor's 32 bits"))
        })?;
        if field == SharedField::Wave32 {
            let stated = self.kernels().nth(kernel).and_then(|kernel| kernel.wavefront_size());
            let lanes = old.map(|is_32| if is_32 == 0 { 64 } else { 32 }).or(stated);
            return match lanes.filter(|&lanes| lanes != u64::from(new)) {
                Some(lanes) => Err(Error::refused(format_args!(
                    "the kernel's code is for wavefronts of {lanes}; compile it again"
                ))),
                None => Ok(false),
            };
        }
        match &mut self.0 {
            _ if old == Some(new) => return Ok(false),
            _ if descriptor.is_conditional => {
                return Err(Error::refused(format_args!(
                    "a condition or a macro decides the descriptor's {}; edit the assembly",
                    field.directive()
                )));
            }
            Body::Code(code) => code.set_field(descriptor.offset, field, new)?,
            Body::Text(source) => source.set_field(descriptor.offset, field, new),
            Body::Packed { .. } => {}
        }
        Ok(true)
    }
}

fn items<'a>(map: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    map.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// An existing value keeps its width where it can, so that the note keeps its size.
fn put(map: &mut Value, key: &str, value: Value) {
    match map.get_mut(key) {
        Some(old) if *old == value => {}
        Some(old) => old.data = value.data,
        None => map.insert(key, value),
    }
}
