//! Changing an object's version.

use crate::visa::inst::form::Dialect;
use crate::visa::inst::{Instruction, Operand, encode};
use crate::visa::layout::Section;
use crate::visa::{Body, Input, Object, Table, Version, predefined};
use crate::wire::Writer;
use crate::{Blob, Error, Result};

impl Object {
    /// Converts the container and the code to `version`. GEN binaries are not touched.
    ///
    /// Predefined variables get the ids that they have in that version, since 3.4 changed most.
    ///
    /// Fails, with the path of the field, if something does not fit or exist in that version, or if
    /// code that has to be encoded anew does not decode.
    ///
    /// ```
    /// use isakit::visa::{Object, Version};
    ///
    /// let mut object = Object::parse(std::fs::read("corpora/valid/version_3_2.isa")?)?;
    /// object.convert(Version::LATEST)?;
    /// assert_eq!(object.to_bytes()?, std::fs::read("corpora/valid/version_4_1.isa")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convert(&mut self, version: Version) -> Result<()> {
        version.ensure_known()?;
        let mut converted = Self { version, ..self.clone() };
        if Dialect::of(self.version) != Dialect::of(version) {
            for ((section, _), new) in self.bodies().zip(converted.bodies_mut()) {
                new.convert(self.version, version).map_err(|error| error.within(section))?;
            }
        }
        for (index, kernel) in converted.kernels.iter_mut().enumerate() {
            renumber_inputs(&mut kernel.inputs, self.version, version)
                .map_err(|error| error.within(Section::Kernel(index)))?;
        }
        // Write the object once to find values that do not fit: only the writer knows every width.
        converted.to_bytes()?;
        *self = converted;
        Ok(())
    }
}

impl Body {
    /// Converts the code and the aliases. The other fields do not depend on the version.
    pub(in crate::visa) fn convert(&mut self, from: Version, to: Version) -> Result<()> {
        self.code = recode(self, from, to)?;
        renumber_aliases(self, from, to)
    }
}

fn recode(body: &Body, from: Version, to: Version) -> Result<Blob> {
    if Dialect::of(from).has_widths_of(Dialect::of(to)) {
        // The bytes stay, so code that does not decode is no obstacle.
        for (index, instruction) in body.instructions(from).map_while(Result::ok).enumerate() {
            encode::ensure_exists(&instruction, Dialect::of(to).era)
                .map_err(|error| error.within_item(index).within("code"))?;
        }
        return Ok(body.code.clone());
    }
    let mut out = Writer::with_capacity(body.code.len());
    for (index, instruction) in body.instructions(from).enumerate() {
        let mut instruction = instruction.map_err(|error| {
            let message = format_args!(
                "{}; {to} encodes instructions differently, so they must all decode",
                error.message()
            );
            Error::malformed(message).within(error.path())
        })?;
        renumber_operands(&mut instruction, from, to)
            .and_then(|()| encode::instruction(&instruction, Dialect::of(to), &mut out))
            .map_err(|error| error.within_item(index).within("code"))?;
    }
    Ok(out.into_bytes().into())
}

fn renumber_operands(instruction: &mut Instruction, from: Version, to: Version) -> Result<()> {
    let form = instruction.form;
    for (index, operand) in instruction.operands_mut().iter_mut().enumerate() {
        if let Operand::General { id, .. }
        | Operand::Raw { id, .. }
        | Operand::Symbol { table: Table::Variables, id } = operand
        {
            let field = form.field(index).map_or("", |field| field.name);
            renumber(id, from, to).map_err(|error| error.within(field))?;
        }
    }
    Ok(())
}

fn renumber_aliases(body: &mut Body, from: Version, to: Version) -> Result<()> {
    let variables = body.variables.iter_mut().enumerate();
    for (index, variable) in variables.filter(|(_, variable)| variable.alias_scope == 0) {
        renumber(&mut variable.alias, from, to)
            .map_err(|error| error.within("alias").within_item(index).within("variables"))?;
    }
    Ok(())
}

fn renumber_inputs(inputs: &mut [Input], from: Version, to: Version) -> Result<()> {
    for (index, input) in inputs.iter_mut().enumerate() {
        if input.table() == Some(Table::Variables) {
            renumber(&mut input.id, from, to)
                .map_err(|error| error.within("id").within_item(index).within("inputs"))?;
        }
    }
    Ok(())
}

fn renumber(id: &mut u32, from: Version, to: Version) -> Result<()> {
    *id = predefined::renumber(*id, from, to).ok_or_else(|| {
        let name = predefined::name(*id, from).unwrap_or("reserved");
        Error::unsupported(format_args!(
            "variable {id} is {name} in version {from}, and version {to} has no id for it"
        ))
    })?;
    Ok(())
}
