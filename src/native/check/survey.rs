//! What opcodes and sizes alone show, which needs no knowledge of the GPU.

use std::fmt::Display;

use super::{AGAIN, PLACEHOLDER_SIZE, Role};
use crate::finding::{Findings, Rule};
use crate::native::{Encoding, Instructions};

const CUT: Rule = Rule::error("cut-native-code", AGAIN);
const NOT_CODE: Rule = Rule::error("not-native-code", AGAIN);
const NO_END: Rule = Rule::error("no-end-of-thread", AGAIN);

/// Checks `code`. Without an encoding, it is judged by the one that fits it best. The result
/// tells whether its instructions are worth a closer look.
pub(crate) fn check(
    code: &[u8],
    encoding: Option<Encoding>,
    role: Role,
    path: impl Display,
    findings: &mut Findings,
) -> bool {
    if code.len() <= PLACEHOLDER_SIZE && code.iter().all(|&byte| byte == 0) {
        return false;
    }
    let candidates = Encoding::ALL.into_iter().filter(|&it| encoding.is_none_or(|only| it == only));
    let surveys = candidates.map(|encoding| Survey::of(code, encoding));
    let Some(survey) = surveys.min_by_key(|survey| (survey.unknown, !survey.ends_thread)) else {
        return false;
    };
    let Survey { count, unknown, ends_thread, cut_at } = survey;
    let (rule, message) = if unknown * 10 > count {
        (NOT_CODE, format!("{unknown} of its {count} instructions have no opcode of its GPU"))
    } else if let Some(at) = cut_at {
        (CUT, format!("its {} bytes end inside the instruction at {at:#x}", code.len()))
    } else if role != Role::Fragment && !ends_thread {
        (NO_END, "no instruction ends the thread, so the GPU would hang".to_owned())
    } else {
        return true;
    };
    // A driver runs these bytes, wherever they lie.
    let rule = if code.len() > PLACEHOLDER_SIZE { rule } else { rule.as_warning() };
    findings.report(rule, path, message);
    false
}

pub(in crate::native) struct Survey {
    /// Instructions, without padding.
    pub count: usize,
    pub unknown: usize,
    pub ends_thread: bool,
    cut_at: Option<usize>,
}

impl Survey {
    pub fn of(code: &[u8], encoding: Encoding) -> Self {
        let mut survey = Self { count: 0, unknown: 0, ends_thread: false, cut_at: None };
        let mut instructions = Instructions::of(code);
        for instruction in instructions.by_ref().filter(|it| !it.is_padding()) {
            survey.count += 1;
            survey.unknown += usize::from(!encoding.has(instruction.opcode()));
            survey.ends_thread |= instruction.ends_thread(encoding);
        }
        Self { cut_at: instructions.cut_at(), ..survey }
    }
}
