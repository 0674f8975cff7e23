//! The families of GPUs, which decide a descriptor's defaults and units.

/// The processors that count registers alike.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    /// gfx6 to gfx8. Up to gfx950, there are only wavefronts of 64.
    Gcn,
    /// gfx900 to gfx90c, which hand out scalar registers 16 at a time.
    Gfx9,
    /// gfx90a, whose vector and accumulation registers share one file.
    Gfx90a,
    /// gfx940 to gfx950, which also set up flat scratch memory themselves.
    Gfx94,
    /// gfx10 to gfx12.
    Rdna,
    /// gfx1250 and gfx1251, which can address 1,024 vector registers.
    Gfx125,
}

impl Family {
    /// From the low byte of the ELF header's flags, which LLVM's `EF_AMDGPU_MACH` lists.
    pub fn of_machine(machine: u8) -> Option<Self> {
        Some(match machine {
            0x20..=0x26 | 0x28..=0x2b | 0x3a..=0x3c => Self::Gcn,
            0x2c..=0x32 | 0x51 => Self::Gfx9,
            0x3f => Self::Gfx90a,
            0x40 | 0x4b | 0x4c | 0x4f | 0x5f => Self::Gfx94,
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
            [b'9', b'0', b'a', ..] => Self::Gfx90a,
            [b'9', b'4' | b'5', ..] | [b'9', b'-', b'4', ..] => Self::Gfx94,
            [b'9', ..] => Self::Gfx9,
            [b'6'..=b'8', ..] => Self::Gcn,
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
            (Self::Gcn | Self::Gfx9, _) | (Self::Rdna, false) => 4,
            (Self::Gfx90a | Self::Gfx94, _) | (Self::Rdna, true) | (Self::Gfx125, false) => 8,
            (Self::Gfx125, true) => 16,
        }
    }
}
