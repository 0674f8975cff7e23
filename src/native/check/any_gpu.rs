//! Checking a kernel whose GPU is not known.

use std::cmp::Reverse;

use byteorder::{ByteOrder, LE};

use super::{Checker, Role, survey};
use crate::finding::{Finding, Findings};
use crate::gpu::{Platform, Specs};
use crate::native::{FULL_SIZE, Generation, Opcode, decode};

/// Checks `code` for the GPU that it suits best. Code that decodes for none may be for a newer one,
/// so only its opcodes are checked. `narrow` adds what is known of how it is launched.
pub(crate) fn check_for_any_gpu(
    code: &[u8],
    narrow: impl Fn(&mut Checker),
    findings: &mut Findings,
) {
    if !survey::check(code, None, Role::Kernel, "", findings) {
        return;
    }
    let mut gpus: Vec<&Specs> = Platform::known().filter_map(Platform::specs).collect();
    gpus.sort_by_key(|gpu| Reverse(gpu.generation));
    gpus.dedup_by_key(|gpu| gpu.generation);
    let mut fewest: Option<Vec<Finding>> = None;
    for gpu in gpus {
        if decode(code, gpu.generation).any(|it| it.instruction.is_err() && !it.is_padding()) {
            continue;
        }
        let mut checker = Checker::new(gpu, Role::Kernel);
        narrow(&mut checker);
        let mut found = checker.check(code);
        if gpu.generation == Generation::Gen7_5 && !found.is_empty() {
            let as_ivy_bridge = checker.check(&with_jumps_in_bytes(code));
            if as_ivy_bridge.len() < found.len() {
                found = as_ivy_bridge;
            }
        }
        if found.is_empty() {
            return;
        }
        if fewest.as_ref().is_none_or(|fewest| found.len() < fewest.len()) {
            fewest = Some(found);
        }
    }
    for finding in fewest.unwrap_or_default() {
        findings.push(finding);
    }
}

/// Ivy Bridge's code as Haswell's. They are encoded alike, but the older `jmpi` counts in steps
/// of 8 bytes.
fn with_jumps_in_bytes(code: &[u8]) -> Vec<u8> {
    let mut converted = code.to_vec();
    for decoded in decode(code, Generation::Gen7_5) {
        let Ok(instruction) = &decoded.instruction else { continue };
        let has_distance = instruction.targets(decoded.offset).next().is_some();
        if instruction.opcode == Opcode::Jmpi && has_distance && decoded.bytes.len() == FULL_SIZE {
            let distance = &mut converted[decoded.offset + 12..];
            LE::write_i32(distance, LE::read_i32(&decoded.bytes[12..]).saturating_mul(8));
        }
    }
    converted
}
