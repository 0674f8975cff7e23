//! What a member is. A pack does not say, so its bytes and its slot decide.

use std::fmt::{self, Display};

use super::link::LinkFile;
use super::patch::PatchInfo;
use super::{Names, Pack, Table, VP_LINK_SLOT, VP_SLOTS};
use crate::Error;
use crate::text::counted;

/// A full VP pack has more slots than this, and ends with `zzz_` members, which the driver does not link.
const VP_FULL_SLOTS: usize = 900;
const VP_OPAQUE_SLOTS: usize = 34;

pub(crate) enum MemberKind {
    /// Native code, or data that only the driver understands.
    Opaque,
    Link(LinkFile),
    Patch(PatchInfo),
    Table(Table),
    /// A link file, patch information or a table that cannot be read.
    Damaged(&'static str, Error),
}

impl Pack {
    pub(crate) fn content(&self, slot: usize) -> MemberKind {
        let member = &self.members[slot];
        let (what, read) = if member.is_empty() {
            return MemberKind::Opaque;
        } else if PatchInfo::recognises(member) {
            ("patch information", PatchInfo::parse(member).map(MemberKind::Patch))
        } else if self.link_slot() == Some(slot) || LinkFile::recognises(member, member.len()) {
            ("link file", LinkFile::parse(member).map(MemberKind::Link))
        } else if Table::first_offset(member).is_some() {
            ("kernel table", Table::parse(member.clone()).map(MemberKind::Table))
        } else {
            return MemberKind::Opaque;
        };
        read.unwrap_or_else(|error| MemberKind::Damaged(what, error))
    }

    /// Whether an opaque member is native code. The `zzz_` members are encrypted.
    pub(crate) fn is_code(&self, slot: usize, names: &Names) -> bool {
        let count = self.members.len();
        match names.get(slot) {
            Some(name) => !name.starts_with(b"zzz_"),
            None => count <= VP_FULL_SLOTS || slot < count - VP_OPAQUE_SLOTS,
        }
    }

    /// Where the driver looks for the link file, if that is known.
    pub(super) fn link_slot(&self) -> Option<usize> {
        match &self.header {
            Some(names) => names.link_slot,
            None => (self.members.len() == VP_SLOTS).then_some(VP_LINK_SLOT),
        }
    }

    pub(crate) fn link_file(&self) -> Option<(usize, LinkFile)> {
        let by_content = || self.members.iter().position(|it| LinkFile::recognises(it, it.len()));
        let slot = self.link_slot().or_else(by_content)?;
        Some((slot, LinkFile::parse(self.members.get(slot)?).ok()?))
    }

    pub(crate) fn patch_info(&self, slot: usize) -> Option<PatchInfo> {
        let member = self.members.get(slot).filter(|member| PatchInfo::recognises(member))?;
        PatchInfo::parse(member).ok()
    }

    /// Whether it describes the code of another pack.
    pub(crate) fn is_patch_pack(&self) -> bool {
        self.members.iter().any(|member| PatchInfo::recognises(member))
    }
}

/// Displays as nothing for opaque bytes.
impl Display for MemberKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Opaque => Ok(()),
            Self::Link(link) => {
                let imports = counted(link.imports as usize, "import");
                write!(f, "link file, {imports}, {}", counted(link.exports as usize, "export"))
            }
            Self::Patch(info) => info.fmt(f),
            Self::Table(table) => f.write_str(&table.headline()),
            Self::Damaged(what, _) => write!(f, "damaged {what}"),
        }
    }
}
