//! Patch information in a dump, field by field.

use serde::{Deserialize, Serialize};

use super::patch_layout::{
    AccessKind, NO_REGISTER, NO_TOKEN, PatchLayout, PatchRelocation, PatchSymbol, RegisterAccess,
};
use crate::json::{self, Hex, is_default};
use crate::{Error, Result, limits};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Patch {
    #[serde(default, skip_serializing_if = "is_default")]
    version: u16,
    platform: u16,
    symbols: Vec<Symbol>,
    relocations: Vec<Relocation>,
    first_accesses: Vec<Access>,
    last_accesses: Vec<Access>,
    tokens: Vec<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    unused_strings: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Symbol {
    name: String,
    /// Left out for a symbol that another fragment defines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Role {
    Caller = 1,
    Callee = 2,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Relocation {
    position: u32,
    symbol: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Access {
    position: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    register: Option<u16>,
    kind: AccessKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    token: Option<u16>,
}

impl Patch {
    /// The fields of a member, if they give back all its bytes.
    pub fn of(member: &[u8]) -> Option<Self> {
        let layout = PatchLayout::parse(member)?;
        let relocations = layout.relocations.iter();
        let relocations =
            relocations.map(|it| Relocation { position: it.position, symbol: it.symbol });
        Some(Self {
            version: layout.version,
            platform: layout.platform,
            symbols: layout.symbols.iter().map(Symbol::of).collect::<Option<_>>()?,
            relocations: relocations.collect(),
            first_accesses: layout.first_accesses.iter().map(Access::of).collect(),
            last_accesses: layout.last_accesses.iter().map(Access::of).collect(),
            tokens: layout.tokens,
            unused_strings: Hex(layout.unused_strings.into()),
        })
    }

    pub fn build(self) -> Result<Vec<u8>> {
        let relocations = self.relocations.iter();
        let relocations =
            relocations.map(|it| PatchRelocation { position: it.position, symbol: it.symbol });
        let layout = PatchLayout {
            version: self.version,
            platform: self.platform,
            symbols: json::build_each("symbols", self.symbols, Symbol::build)?,
            relocations: relocations.collect(),
            first_accesses: json::build_each("first_accesses", self.first_accesses, Access::build)?,
            last_accesses: json::build_each("last_accesses", self.last_accesses, Access::build)?,
            tokens: self.tokens,
            unused_strings: self.unused_strings.0.to_vec(),
        };
        Ok(layout.to_bytes())
    }
}

impl Symbol {
    fn of(symbol: &PatchSymbol) -> Option<Self> {
        let position = match (symbol.section, symbol.position) {
            (0, 0) => None,
            (1, position) => Some(position),
            _ => return None,
        };
        let role = match symbol.extra {
            0 => None,
            1 => Some(Role::Caller),
            2 => Some(Role::Callee),
            _ => return None,
        };
        Some(Self { name: str::from_utf8(&symbol.name).ok()?.to_owned(), position, role })
    }

    fn build(self) -> Result<PatchSymbol> {
        if self.name.contains('\0') || self.name.len() > limits::PACK_NAME {
            let message = format!("a name has no NUL, and at most {} bytes", limits::PACK_NAME);
            return Err(Error::does_not_fit(message).within("name"));
        }
        Ok(PatchSymbol {
            name: self.name.as_str().into(),
            position: self.position.unwrap_or(0),
            section: self.position.is_some().into(),
            extra: self.role.map_or(0, |role| role as u16),
        })
    }
}

impl Access {
    fn of(&RegisterAccess { position, register, kind, token }: &RegisterAccess) -> Self {
        Self { position, register, kind, token }
    }

    fn build(self) -> Result<RegisterAccess> {
        let Self { position, register, kind, token } = self;
        for (key, value, end) in [("register", register, NO_REGISTER), ("token", token, NO_TOKEN)] {
            if value.is_some_and(|value| value >= end) {
                return Err(Error::does_not_fit(format!("it must be below {end}")).within(key));
            }
        }
        Ok(RegisterAccess { position, register, kind, token })
    }
}
