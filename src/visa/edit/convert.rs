//! Changing an object's version.

use crate::visa::inst::encode;
use crate::visa::inst::form::Dialect;
use crate::visa::{Body, Object, Version};
use crate::wire::Writer;
use crate::{Blob, Error, Result};

impl Object {
    /// Converts the container and the code to `version`. GEN binaries are not touched.
    ///
    /// Fails, with the path of the field, if something does not fit in that version, or if code
    /// that has to be encoded anew does not decode.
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
            for ((section, old), new) in self.bodies().zip(converted.bodies_mut()) {
                new.code =
                    recode(old, self.version, version).map_err(|error| error.within(section))?;
            }
        }
        // Write the object once to find values that do not fit: only the writer knows every width.
        converted.to_bytes()?;
        *self = converted;
        Ok(())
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
        let instruction = instruction.map_err(|error| {
            let message = format_args!(
                "{}; {to} encodes instructions differently, so they must all decode",
                error.message()
            );
            Error::malformed(message).within(error.path())
        })?;
        encode::instruction(&instruction, Dialect::of(to), &mut out)
            .map_err(|error| error.within_item(index).within("code"))?;
    }
    Ok(out.into_bytes().into())
}
