//! Intel's disassembler prints an Align16 instruction without its swizzles. Its text of the driver's
//! mirror kernels, once assembled, no longer mirrors.

use super::Edit;
use crate::native::{Instruction, Options};

impl Edit<'_> {
    /// An objection, if an instruction is what it was but for its swizzles, and now has none.
    pub(super) fn lost_swizzle(&self) -> Option<String> {
        for (item, origin) in self.new.items.iter().zip(&self.lineup.origins) {
            let old = origin.and_then(|origin| self.old.items[origin].instruction);
            let (Some(old), Some(new)) = (old, item.instruction) else { continue };
            if is_align16(&old) && !is_align16(&new) && old.addresses().eq(new.addresses()) {
                return Some(format!(
                    "`{old}` would lose its swizzles, which the text of iga64 leaves out; edit a \
                     new disassembly"
                ));
            }
        }
        None
    }
}

fn is_align16(instruction: &Instruction) -> bool {
    instruction.options.contains(Options::ALIGN16)
}
