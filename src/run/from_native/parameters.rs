//! The inputs of a kernel of work items, and the binding indices of its surfaces.

use super::send::{CONSTANTS_BINDING, address_of};
use crate::run::interface::{Input, Interface, Resource, Takes};
use crate::run::sampler::Sampler;
use crate::run::{Number, Parameter, ParameterKind, Surface};
use crate::{Error, Result};

/// Each input has two binding indices, for a picture with chroma.
pub(super) const MOST_SURFACES: usize = 125;

impl Interface {
    /// Where the code finds a buffer.
    pub(in crate::run) fn address_of(&self, resource: Resource) -> Result<u64> {
        self.binding_of(resource).map(address_of)
    }

    pub(super) fn binding_of(&self, resource: Resource) -> Result<u32> {
        let Resource::Input(index) = resource else { return Ok(CONSTANTS_BINDING) };
        if !self.inputs.get(index).is_some_and(Input::takes_surface) {
            return Err(Error::refused(format!("input {index} is no buffer and no picture")));
        }
        let earlier = self.inputs[..index].iter().filter(|input| input.takes_surface());
        Ok(1 + 2 * earlier.count() as u32)
    }

    pub(super) fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (index, input) in self.inputs.iter().enumerate() {
            let mut parameter = input.parameter();
            parameter.binding = self.binding_of(Resource::Input(index)).ok();
            parameter.local_base = if self.adds_local_size { self.local_size } else { 0 };
            parameters.push(parameter);
        }
        if let Some((index, content)) = &self.variables {
            parameters[*index].content = Some(Surface::buffer(content.clone()));
        }
        parameters
    }
}

impl Input {
    pub(super) fn takes_surface(&self) -> bool {
        matches!(self.takes, Takes::Buffer(_) | Takes::Image(_) | Takes::Surface)
    }

    pub(super) fn size(&self) -> usize {
        match self.takes {
            Takes::Value(_, size) => size,
            Takes::Sampler(_) => Sampler::SIZE,
            _ => 4,
        }
    }

    fn parameter(&self) -> Parameter {
        let (kind, element) = match self.takes {
            Takes::Value(number, size) if size.is_multiple_of(number.size()) => {
                (ParameterKind::Value, number)
            }
            Takes::Value(..) => (ParameterKind::Value, Number::U8),
            Takes::Local => (ParameterKind::Local, Number::U32),
            Takes::Sampler(_) => (ParameterKind::Sampler, Number::U32),
            Takes::Buffer(_) | Takes::Image(_) | Takes::Surface => {
                (ParameterKind::Surface, Number::U32)
            }
        };
        let mut parameter = Parameter::new(&self.name, kind, self.size(), element);
        parameter.is_required = !self.is_optional;
        parameter.role = "optional".to_owned();
        match self.takes {
            Takes::Buffer(unit) => {
                parameter.is_buffer = true;
                parameter.unit = unit;
            }
            Takes::Image(channels) => parameter.channels = Some(channels),
            _ => {}
        }
        parameter
    }
}
