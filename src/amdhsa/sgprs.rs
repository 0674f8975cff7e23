//! The scalar registers that a descriptor asks for, and those that a launch fills.

use byteorder::{ByteOrder, LE};

use super::processor::Family;

/// The descriptor counts scalar registers in blocks of this many.
const BLOCK: u32 = 8;
/// From gfx10 on, every wavefront has this many, and the descriptor has no count.
const FIXED_FILE: u32 = 128;

/// What may be put in user SGPRs, and how many each takes.
const USER_SGPRS: [(&str, u32); 8] = [
    (".amdhsa_user_sgpr_private_segment_buffer", 4),
    (".amdhsa_user_sgpr_dispatch_ptr", 2),
    (".amdhsa_user_sgpr_queue_ptr", 2),
    (".amdhsa_user_sgpr_kernarg_segment_ptr", 2),
    (".amdhsa_user_sgpr_dispatch_id", 2),
    (".amdhsa_user_sgpr_flat_scratch_init", 2),
    (".amdhsa_user_sgpr_private_segment_size", 1),
    (PRELOAD_LENGTH, 1),
];
const PRELOAD_LENGTH: &str = ".amdhsa_user_sgpr_kernarg_preload_length";

/// The SGPRs that follow the user's: a directive, its default, and its bit in `compute_pgm_rsrc2`.
const SYSTEM_SGPRS: [(&str, u32, u32); 5] = [
    (".amdhsa_system_sgpr_workgroup_id_x", 1, 7),
    (".amdhsa_system_sgpr_workgroup_id_y", 0, 8),
    (".amdhsa_system_sgpr_workgroup_id_z", 0, 9),
    (".amdhsa_system_sgpr_workgroup_info", 0, 10),
    (".amdhsa_system_sgpr_private_segment_wavefront_offset", 0, 0),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sgprs {
    /// What the descriptor asks for.
    pub encoded: u32,
    /// What a wavefront then gets.
    pub allocated: u32,
    /// What a launch fills, if arguments are preloaded. Otherwise it is 0, since compilers leave
    /// out registers that the code does not read.
    pub preloaded: u32,
}

impl Sgprs {
    pub fn read(descriptor: &[u8], family: Family) -> Self {
        let rsrc1 = LE::read_u32(&descriptor[48..]);
        let rsrc2 = LE::read_u32(&descriptor[52..]);
        let mut filled = rsrc2 >> 1 & 0x1f;
        for (_, _, bit) in SYSTEM_SGPRS {
            // On gfx940, bit 0 turns scratch memory on without taking a register.
            if bit != 0 || family != Family::Gfx94 {
                filled += rsrc2 >> bit & 1;
            }
        }
        let has_preload = descriptor[58] & 0x7f != 0;
        Self::new(((rsrc1 >> 6 & 0xf) + 1) * BLOCK, if has_preload { filled } else { 0 }, family)
    }

    /// As the assembler works them out for `target`. `operand` gives a directive's number or the
    /// default, and `None` for an expression.
    pub fn assemble(target: &[u8], operand: impl Fn(&str, u32) -> Option<u32>) -> Option<Self> {
        let family = Family::of_target(target)?;
        let mut filled = 0;
        for (directive, size) in USER_SGPRS {
            filled += operand(directive, 0)?.min(32) * size;
        }
        filled = operand(".amdhsa_user_sgpr_count", filled)?;
        for (directive, default, _) in SYSTEM_SGPRS {
            filled = filled.checked_add(operand(directive, default)?)?;
        }
        let has_preload = operand(PRELOAD_LENGTH, 0)? != 0;

        let is = |processor: &str| memchr::memmem::find(target, processor.as_bytes()).is_some();
        let has_xnack = (family != Family::Gcn || is("gfx801") || is("gfx810")) && !is("xnack-");
        let reserved = if family == Family::Gfx94 {
            6
        } else if operand(".amdhsa_reserve_flat_scratch", 1)? != 0 {
            if is("gfx6") || is("gfx7") { 4 } else { 6 }
        } else if operand(".amdhsa_reserve_xnack_mask", has_xnack.into())? != 0 {
            4
        } else {
            2 * operand(".amdhsa_reserve_vcc", 1)?.min(1)
        };
        let used = operand(".amdhsa_next_free_sgpr", u32::MAX)?.checked_add(reserved)?;
        // These two need a fixed count, to avoid a fault in the hardware.
        let used = if is("gfx802") || is("gfx805") { 96 } else { used.max(1) };
        let encoded = used.min(FIXED_FILE).next_multiple_of(BLOCK);
        Some(Self::new(encoded, if has_preload { filled } else { 0 }, family))
    }

    fn new(encoded: u32, preloaded: u32, family: Family) -> Self {
        match family {
            Family::Gcn => Self { encoded, allocated: encoded, preloaded },
            Family::Gfx9 | Family::Gfx90a | Family::Gfx94 => {
                Self { encoded, allocated: encoded.next_multiple_of(2 * BLOCK), preloaded }
            }
            Family::Rdna | Family::Gfx125 => {
                Self { encoded: FIXED_FILE, allocated: FIXED_FILE, preloaded }
            }
        }
    }
}
