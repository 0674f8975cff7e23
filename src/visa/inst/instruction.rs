//! A decoded instruction.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

use super::form::{Dialect, Form};
use super::table::FORMS;
use super::{Operand, encode};
use crate::visa::Version;
use crate::wire::Writer;
use crate::{Error, Result, printable};

/// An opcode and its operands, in the order of the encoding. Any version that has the
/// opcode can encode it.
pub struct Instruction {
    pub(crate) form: &'static Form,
    /// The operands while they are few, so that a common instruction needs no allocation.
    few: [Operand; Self::FEW],
    count: usize,
    many: Vec<Operand>,
}

impl Instruction {
    pub(crate) const FEW: usize = 9;

    /// The instruction with this mnemonic that takes these operands.
    ///
    /// ```
    /// use isakit::visa::inst::{Exec, Predication, Instruction, Operand};
    /// use isakit::visa::Version;
    ///
    /// let ret = Instruction::new("ret", [Operand::Exec(Exec(0)), Operand::Predication(Predication::NONE)])?;
    /// assert_eq!(ret.to_bytes(Version::LATEST)?, [0x34, 0, 0, 0]);
    /// # Ok::<(), isakit::Error>(())
    /// ```
    pub fn new(mnemonic: &str, operands: impl AsRef<[Operand]>) -> Result<Self> {
        let mut error =
            Error::not_found(format_args!("no instruction is called `{}`", printable(mnemonic)));
        for form in FORMS.iter().filter(|form| form.mnemonic.eq_ignore_ascii_case(mnemonic)) {
            let instruction = Self::from_parts(form, operands.as_ref());
            let dialect = Dialect::of(Version::LATEST).admitting(form);
            match encode::instruction(&instruction, dialect, &mut Writer::default()) {
                Ok(()) => return Ok(instruction),
                Err(refusal) => error = refusal,
            }
        }
        Err(error)
    }

    /// Its name in lower case, without suffixes. Labels are `label`, or `func` where a subroutine starts.
    pub fn mnemonic(&self) -> &'static str {
        self.form.mnemonic
    }

    /// Its first byte.
    pub fn opcode(&self) -> u8 {
        self.form.opcode
    }

    /// Its operands.
    #[inline]
    pub fn operands(&self) -> &[Operand] {
        self.few.get(..self.count).unwrap_or(&self.many)
    }

    /// Its operands, for editing. One that no longer suits its field is an error on encoding.
    #[inline]
    pub fn operands_mut(&mut self) -> &mut [Operand] {
        self.few.get_mut(..self.count).unwrap_or(&mut self.many)
    }

    /// Its operands, each with the name of its field, such as `dst` or `src0`.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &Operand)> {
        self.operands().iter().enumerate().map(|(index, operand)| {
            (self.form.field(index).map_or("", |field| field.name), operand)
        })
    }

    /// The operand of the field called `name`.
    pub fn operand(&self, name: &str) -> Option<&Operand> {
        self.fields().find(|&(field, _)| field == name).map(|(_, operand)| operand)
    }

    /// The operand of the field called `name`, for editing.
    pub fn operand_mut(&mut self, name: &str) -> Option<&mut Operand> {
        let index = self.fields().position(|(field, _)| field == name)?;
        self.operands_mut().get_mut(index)
    }

    /// Encodes it. Fails if an operand does not suit its field, or does not fit in this version.
    pub fn to_bytes(&self, version: Version) -> Result<Vec<u8>> {
        let mut out = Writer::default();
        encode::instruction(self, Dialect::of(version), &mut out)?;
        Ok(out.into_bytes())
    }

    #[inline]
    pub(crate) fn empty(form: &'static Form) -> Self {
        Self { form, few: [Operand::Absent; Self::FEW], count: 0, many: Vec::new() }
    }

    /// Makes this an instruction of `form` with `count` operands, which the caller must all set.
    #[inline]
    pub(crate) fn reset(&mut self, form: &'static Form, count: usize) -> &mut [Operand] {
        (self.form, self.count) = (form, count);
        if count > Self::FEW {
            self.many.resize(count, Operand::Absent);
        }
        self.operands_mut()
    }

    pub(crate) fn from_parts(form: &'static Form, operands: &[Operand]) -> Self {
        let mut instruction = Self::empty(form);
        operands.iter().for_each(|&operand| instruction.push(operand));
        instruction
    }

    pub(crate) fn push(&mut self, operand: Operand) {
        if self.count == Self::FEW {
            self.many.clear();
            self.many.extend(self.few);
        }
        let index = self.count;
        self.reset(self.form, index + 1)[index] = operand;
    }
}

impl Clone for Instruction {
    #[inline]
    fn clone(&self) -> Self {
        // `many` may be left over from an earlier instruction, and must not cost an allocation then.
        Self { many: if self.count > Self::FEW { self.many.clone() } else { Vec::new() }, ..*self }
    }
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Self) -> bool {
        self.opcode() == other.opcode() && self.operands() == other.operands()
    }
}

impl Eq for Instruction {}

impl Hash for Instruction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.opcode(), self.operands()).hash(state);
    }
}

impl Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct(self.mnemonic());
        self.fields()
            .fold(&mut fields, |fields, (name, operand)| fields.field(name, operand))
            .finish()
    }
}
