//! Finding and changing the parts of a table.

use super::{Architecture, Capability, CapabilityId, Instruction, Table};
use crate::{Error, Name, Result, printable};

impl Table {
    /// The architecture of `target`. An exact match is preferred to one that differs in letter case.
    ///
    /// Fails if there is none, or more than one.
    pub fn architecture(&self, target: impl AsRef<[u8]>) -> Result<&Architecture> {
        Ok(&self.architectures[self.position(target.as_ref())?])
    }

    /// As [`architecture`](Self::architecture), to edit.
    pub fn architecture_mut(&mut self, target: impl AsRef<[u8]>) -> Result<&mut Architecture> {
        let at = self.position(target.as_ref())?;
        Ok(&mut self.architectures[at])
    }

    /// Drops all but `targets`, which stay in the table's order. On failure nothing changes.
    pub fn keep(&mut self, targets: &[impl AsRef<[u8]>]) -> Result<()> {
        let mut is_kept = vec![false; self.architectures.len()];
        for target in targets {
            is_kept[self.position(target.as_ref())?] = true;
        }
        let mut is_kept = is_kept.into_iter();
        self.architectures.retain(|_| is_kept.next() == Some(true));
        Ok(())
    }

    fn position(&self, target: &[u8]) -> Result<usize> {
        find("target", target, self.architectures.iter().map(|architecture| &architecture.target))
    }
}

impl Architecture {
    /// The value of a capability, if it is on. If it is listed more than once, the last value counts.
    pub fn capability(&self, id: CapabilityId) -> Option<i32> {
        self.capabilities.iter().rfind(|capability| capability.id == id).map(|found| found.value)
    }

    /// Turns a capability on with this value, and returns the value that it had.
    ///
    /// A new one goes where rocRoller would write it. Fails if the target lists it more than once.
    pub fn set_capability(&mut self, id: CapabilityId, value: i32) -> Result<Option<i32>> {
        let mut matching = self.capabilities.iter_mut().filter(|capability| capability.id == id);
        match (matching.next(), matching.next()) {
            (Some(only), None) => Ok(Some(std::mem::replace(&mut only.value, value))),
            (Some(_), Some(_)) => Err(Error::refused(format_args!(
                "{} lists id {} more than once; remove it first",
                self.target, id.0
            ))),
            (None, _) => {
                let at = self.capabilities.iter().take_while(|other| other.id < id).count();
                self.capabilities.insert(at, Capability::new(id, value));
                Ok(None)
            }
        }
    }

    /// Turns a capability off by removing every entry for it, and returns the value that it had.
    pub fn remove_capability(&mut self, id: CapabilityId) -> Result<i32> {
        let missing =
            || Error::not_found(format_args!("{} has no capability with id {}", self.target, id.0));
        let value = self.capability(id).ok_or_else(missing)?;
        self.capabilities.retain(|capability| capability.id != id);
        Ok(value)
    }

    /// The instruction called `name`, found as [`Table::architecture`] finds a target.
    pub fn instruction(&self, name: impl AsRef<[u8]>) -> Result<&Instruction> {
        Ok(&self.instructions[self.position(name.as_ref())?])
    }

    /// As [`instruction`](Self::instruction), to edit.
    pub fn instruction_mut(&mut self, name: impl AsRef<[u8]>) -> Result<&mut Instruction> {
        let at = self.position(name.as_ref())?;
        Ok(&mut self.instructions[at])
    }

    fn position(&self, name: &[u8]) -> Result<usize> {
        find("instruction", name, self.instructions.iter().map(|instruction| &instruction.name))
    }
}

fn find<'a>(
    noun: &str,
    typed: &[u8],
    names: impl Iterator<Item = &'a Name> + Clone,
) -> Result<usize> {
    let has_exact = names.clone().any(|name| name.as_bytes() == typed);
    let mut matching = names.enumerate().filter(|(_, name)| {
        if has_exact {
            name.as_bytes() == typed
        } else {
            name.eq_ignore_ascii_case(typed.trim_ascii())
        }
    });
    let typed = printable(typed);
    match (matching.next(), matching.next()) {
        (Some((at, _)), None) => Ok(at),
        (Some(_), Some(_)) => {
            Err(Error::refused(format_args!("more than one {noun} is called `{typed}`")))
        }
        (None, _) => Err(Error::not_found(format_args!("no {noun} is called `{typed}`"))),
    }
}
