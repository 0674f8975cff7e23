//! The families of GPUs, which decide a descriptor's defaults and units.

/// The processors that count vector registers alike.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    /// gfx6 to gfx9, which have only wavefronts of 64.
    Gcn,
    /// gfx90a to gfx950, whose vector and accumulation registers share one file.
    Cdna,
    /// gfx10 to gfx12.
    Rdna,
    /// gfx1250 and gfx1251, which can address 1,024 vector registers.
    Gfx125,
}

impl Family {
    /// From the low byte of the ELF header's flags, which LLVM's `EF_AMDGPU_MACH` lists.
    pub fn of_machine(machine: u8) -> Option<Self> {
        Some(match machine {
            0x20..=0x26 | 0x28..=0x32 | 0x3a..=0x3c | 0x51 => Self::Gcn,
            0x3f | 0x40 | 0x4b | 0x4c | 0x4f | 0x5f => Self::Cdna,
            0x33..=0x39 | 0x3d | 0x3e | 0x41..=0x48 | 0x4a | 0x4e => Self::Rdna,
            0x52..=0x55 | 0x58 | 0x59 => Self::Rdna,
            0x49 | 0x5a | 0x5b => Self::Gfx125,
            _ => return None,
        })
    }

    /// From a target such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
    pub fn of_target(target: &[u8]) -> Option<Self> {
        let number = &target[memchr::memmem::find(target, b"gfx")? + 3..];
        Some(match number {
            [b'9', b'0', b'a', ..] | [b'9', b'4' | b'5', ..] | [b'9', b'-', b'4', ..] => Self::Cdna,
            [b'6'..=b'9', ..] => Self::Gcn,
            [b'1', b'2', b'5', ..] | [b'1', b'2', b'-', b'5', ..] => Self::Gfx125,
            [b'1', b'0'..=b'2', ..] => Self::Rdna,
            _ => return None,
        })
    }

    /// Whether the assembler chooses wavefronts of 32 where nothing says otherwise.
    pub fn defaults_to_wave32(self) -> bool {
        matches!(self, Self::Rdna | Self::Gfx125)
    }

    /// The descriptor counts vector registers in blocks of this many.
    pub fn vgpr_block(self, is_wave32: bool) -> u32 {
        match (self, is_wave32) {
            (Self::Gcn, _) | (Self::Rdna, false) => 4,
            (Self::Cdna, _) | (Self::Rdna, true) | (Self::Gfx125, false) => 8,
            (Self::Gfx125, true) => 16,
        }
    }
}
