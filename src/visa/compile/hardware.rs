//! Instructions that a GPU cannot run. `GenX_IR` compiles many of them without a complaint.

use crate::visa::inst::{Instruction, Operand};
use crate::visa::{Body, Gpu, Platform, Type};

/// What keeps `instruction` from running on `gpu`, as the end of a sentence about the instruction.
pub(super) fn obstacle(gpu: Gpu, body: &Body, instruction: &Instruction) -> Option<String> {
    let lacks = |what: &str| Some(format!("needs {what}, which {gpu} does not have"));
    let specs = gpu.specs()?;
    let mnemonic = instruction.mnemonic();
    if matches!(mnemonic, "dpas" | "dpasw") && !specs.has_matrix_unit {
        return lacks("a matrix unit");
    }
    if let Some(first) = first_platform(mnemonic).filter(|&first| !gpu.is_at_least(first)) {
        return Some(format!("came with {first}, so {gpu} does not have it"));
    }
    if mnemonic == "dpasw" && gpu.is_at_least(Platform::PVC) {
        return lacks("paired execution units");
    }

    let types = computed_types(body, instruction);
    if types.contains(&Type::BF) && !specs.has_matrix_unit {
        return lacks("bfloat16 arithmetic");
    }
    // The compiler knows only platforms, so it takes Meteor Lake for DG2.
    let target = gpu.platform().specs()?;
    // The compiler splits a move of 64-bit integers into 32-bit ones, but nothing else.
    let is_integer = |ty: &Type| !matches!(*ty, Type::DF | Type::F | Type::HF | Type::BF);
    if mnemonic == "mov" && types.iter().all(is_integer) {
        None
    } else if types.contains(&Type::DF) && !specs.has_float64 {
        lacks("64-bit floats")
    } else if types.contains(&Type::DF) && !target.has_float64 {
        Some(format!("uses 64-bit floats, which GenX_IR cannot schedule for {gpu}"))
    } else if (types.contains(&Type::Q) || types.contains(&Type::UQ)) && !specs.has_int64 {
        lacks("64-bit integers")
    } else {
        None
    }
}

/// The first platform with an instruction that BDW lacks.
fn first_platform(mnemonic: &str) -> Option<Platform> {
    match mnemonic {
        "rol" | "ror" => Some(Platform::ICLLP),
        "dp4a" => Some(Platform::TGLLP),
        "add3" | "bfn" => Some(Platform::XEHP_SDV),
        "nbarrier" | "srnd" | "lsc_load_block2d" | "lsc_store_block2d" => Some(Platform::PVC),
        _ if mnemonic.starts_with("lsc_") => Some(Platform::DG2),
        _ => None,
    }
}

/// The types of an arithmetic instruction's operands. A message only passes its operands on, so an
/// instruction with a raw operand has none.
fn computed_types(body: &Body, instruction: &Instruction) -> Vec<Type> {
    let operands = instruction.operands();
    if operands.iter().any(|operand| matches!(operand, Operand::Raw { .. })) {
        return Vec::new();
    }
    let type_of = |operand: &Operand| match *operand {
        Operand::General { id, .. } => body.variable(id).map(|variable| variable.ty),
        Operand::Indirect { ty, .. } | Operand::Immediate { ty, .. } => Some(ty),
        _ => None,
    };
    operands.iter().filter_map(type_of).collect()
}
