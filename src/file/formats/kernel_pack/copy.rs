//! Back-porting a member from another revision of its pack.

use super::{named, neighbours};
use crate::file::{Entry, File, Proposal};
use crate::gpu::Platform;
use crate::pack::{Pack, Revision};
use crate::{Choice, Error, Result};

impl Entry {
    /// This pack with one member taken from `other`, and lines that say what that does. Give the
    /// proposal to [`Gate::update`](crate::file::Gate::update).
    ///
    /// `selector` picks the member here, and its name finds it in `other`, so the two may number
    /// their slots differently. Its link records and its patch information come with it.
    ///
    /// # Errors
    ///
    /// If the member cannot be found by name in both, if it imports a label that this pack lacks or
    /// would take one away that is needed, if only one of the two has its patch pack, or if they
    /// are for different GPUs.
    pub fn copy_member(&self, selector: &str, other: &Entry) -> Result<(Proposal, Vec<String>)> {
        let mut revision = self.revision()?;
        let theirs = other.revision().map_err(|error| error.within("the other pack"))?;
        if let (Some(own), Some(foreign)) = (gpu(self), gpu(other))
            && own != foreign
        {
            let message = format!("this pack is for {own}, and the other for {foreign}");
            return Err(Error::refused(message));
        }
        let (slot, notes) = revision.copy(selector, &theirs)?;
        Ok((Proposal::of_revision(revision).settled(slot), notes))
    }

    /// A code pack, with its names and its patch pack.
    pub(in crate::file) fn revision(&self) -> Result<Revision> {
        let code: Pack = named(self, &mut Vec::new())?;
        if code.is_patch_pack() {
            return Err(Error::refused(
                "it is a patch pack, which follows its code pack; name that",
            ));
        }
        let patches = neighbours::patch_pack(self);
        if patches.is_none() && self.name().is_some_and(|name| name.ends_with(b"_CMFC")) {
            return Err(Error::refused("its patch pack was not found"));
        }
        if patches.as_ref().is_some_and(|it| it.members().len() != code.members().len()) {
            return Err(Error::refused("its patch pack has another number of slots"));
        }
        Ok(Revision { code, patches })
    }
}

fn gpu(pack: &Entry) -> Option<Platform> {
    pack.pieces().ok()?.first()?.platform
}

impl Proposal {
    pub(in crate::file) fn of_revision(Revision { code, patches }: Revision) -> Self {
        match patches {
            Some(patches) => Self::from(code).with_partner(patches),
            None => Self::from(code),
        }
    }
}

impl File {
    /// The pack that is another revision of `pack`: the one of its name or, where either has no
    /// name, the only one. A pack of another name is probably for another GPU.
    pub fn revision_of(&self, pack: &Entry) -> Result<&Entry> {
        let packs = self.require_entries()?.iter().filter(|entry| entry.format() == pack.format());
        let is_alike = |entry: &&Entry| match (entry.name(), pack.name()) {
            (Some(own), Some(name)) => own == name,
            _ => true,
        };
        let problem = match (&Vec::from_iter(packs.filter(is_alike))[..], pack.name()) {
            (&[only], _) => return Ok(only),
            ([], Some(name)) => format!("it has no pack called {name}"),
            ([], None) => "it has no pack".to_owned(),
            (several, _) => format!("it has {} packs", several.len()),
        };
        Err(Error::not_found(problem).needing(Choice::OtherObject))
    }
}
