//! One way to select, read and replace a member, whether it is in a pack or in a table.

use std::ops::ControlFlow;

use super::named;
use crate::file::{Document, Entry, Format, Part, Place};
use crate::pack::{Pack, Table};
use crate::{Blob, Error, Field, Result, parse_integer, printable};

/// A kernel pack or a kernel table, with the names that were found for it.
///
/// A selector is a slot, a name, or `SLOT.INDEX` for a kernel in a slot's table. In a table that
/// stands alone it is the kernel's index.
///
/// ```
/// let file = isakit::file::File::open("corpora/pack/codec.bin")?;
/// let entry = file.only()?;
/// let mut members = entry.members()?;
/// let code = members.get("0")?;
/// members.replace("4.1", code)?;
/// let edited = file.update(entry, members, None)?;
/// assert_eq!(edited.changes()?[0].subject, "slot 4");
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Members {
    holder: Holder,
    warnings: Vec<String>,
}

/// A member, or a kernel of a table, whose code differs between two packs or tables.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedCode {
    /// What to call it, as in [`Change::subject`](crate::Change::subject).
    pub subject: String,
    /// Its old bytes.
    pub old: Blob,
    /// Its new bytes.
    pub new: Blob,
}

#[derive(Clone, Debug)]
enum Holder {
    Pack(Pack),
    Table(Table),
}

impl Entry {
    /// The members of a kernel pack or a kernel table. It is an error for any other format.
    pub fn members(&self) -> Result<Members> {
        let mut warnings = Vec::new();
        let holder = match self.format() {
            Format::KernelTable => Holder::Table(self.parse()?),
            _ => Holder::Pack(named(self, &mut warnings)?),
        };
        Ok(Members { holder, warnings })
    }
}

impl Members {
    /// The bytes of one member.
    pub fn get(&self, selector: &str) -> Result<Blob> {
        match &self.holder {
            Holder::Pack(pack) => pack.member(selector).map_err(|it| explain(it, &self.warnings)),
            Holder::Table(table) => table.kernel(index(selector)?),
        }
    }

    /// As [`get`](Self::get), but a link file, patch information or a whole table is refused.
    pub fn code(&self, selector: &str) -> Result<Blob> {
        match &self.holder {
            Holder::Pack(pack) => pack.code(selector).map_err(|it| explain(it, &self.warnings)),
            Holder::Table(_) => self.get(selector),
        }
    }

    /// Where the member is that `selector` means.
    pub(in crate::file) fn place(&self, selector: &str) -> Result<Place> {
        let (slot, table, index) = match &self.holder {
            Holder::Table(table) => (None, table.clone(), index(selector)?),
            Holder::Pack(pack) => match pack.select(selector, &pack.names())? {
                (slot, None) => return Ok(Place::Member(slot)),
                (slot, Some(index)) => (Some(slot), pack.table(slot, &pack.names())?, index),
            },
        };
        let index = table.owners().get(index).copied().unwrap_or(index);
        Ok(Place::TableKernel { slot, index })
    }

    /// Swaps one member for `bytes` of any size, as [`Pack::replace`] does, and returns its notes.
    /// Give the result to [`File::update`](crate::file::File::update).
    pub fn replace(&mut self, selector: &str, bytes: impl Into<Blob>) -> Result<Vec<String>> {
        match &mut self.holder {
            Holder::Pack(pack) => {
                pack.replace(selector, bytes).map_err(|error| explain(error, &self.warnings))
            }
            Holder::Table(table) => table.replace_noting(index(selector)?, &bytes.into(), ""),
        }
    }

    /// The members and table kernels that differ in `new`, paired as [`Pack::diff`] pairs them.
    /// Link files and patch information are left out.
    pub fn changed_code(&self, new: &Self) -> Vec<ChangedCode> {
        let changed = match (&self.holder, &new.holder) {
            (Holder::Pack(old), Holder::Pack(new)) => old.changed_code(new),
            (Holder::Table(old), Holder::Table(new)) => old.changed_code(new),
            _ => Vec::new(),
        };
        changed.into_iter().map(|(subject, old, new)| ChangedCode { subject, old, new }).collect()
    }

    /// As [`Pack::explain`]. A table that stands alone is explained whole.
    pub fn explain(
        &self,
        member: Option<&str>,
        mut visit: impl FnMut(Field<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        match &self.holder {
            Holder::Pack(pack) => pack.explain(member, &mut visit),
            Holder::Table(_) if member.is_some() => Err(Error::refused("a table has no members")),
            Holder::Table(table) => table.explain(&mut visit),
        }
    }

    /// Every member that is not empty, named after its slot and then its name, as in `007_Blend`.
    /// A kernel that several entries of a table share is given once.
    pub fn parts(&self) -> Vec<Part> {
        let part = |name: Vec<u8>, bytes| Part { name: Some(name.into()), extension: "bin", bytes };
        match &self.holder {
            Holder::Pack(pack) => {
                let names = pack.names();
                let named = |(slot, member): (usize, &Blob)| {
                    let name = names.get(slot).map(|name| [b"_", name.as_bytes()].concat());
                    let number = format!("{slot:03}").into_bytes();
                    part([number, name.unwrap_or_default()].concat(), member.clone())
                };
                pack.filled().map(named).collect()
            }
            Holder::Table(table) => {
                let kernels = table.kernels().into_iter().zip(table.owners()).enumerate();
                let own = kernels.filter(|(index, (_, owner))| index == owner);
                own.map(|(index, (kernel, _))| part(format!("{index:03}").into(), kernel)).collect()
            }
        }
    }
}

impl From<Members> for Document {
    fn from(members: Members) -> Self {
        match members.holder {
            Holder::Pack(pack) => pack.into(),
            Holder::Table(table) => table.into(),
        }
    }
}

fn index(selector: &str) -> Result<usize> {
    parse_integer(selector).ok_or_else(|| {
        let selector = printable(selector);
        Error::not_found(format!("a table's kernels have only indexes, and `{selector}` is none"))
    })
}

/// Adds why the pack has no names, since that may be why a member was not found.
fn explain(error: Error, warnings: &[String]) -> Error {
    match warnings.first().filter(|_| error.kind() == crate::ErrorKind::NotFound) {
        Some(warning) => error.followed_by(format_args!(" ({warning})")),
        None => error,
    }
}
