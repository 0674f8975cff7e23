//! What is wrong with native code, wherever it lies.

#[cfg(feature = "file")]
mod any_gpu;
mod operands;
pub(super) mod survey;

use std::collections::HashSet;
use std::fmt::{self, Display};

#[cfg(feature = "file")]
pub(crate) use self::any_gpu::check_for_any_gpu;
use self::operands::Sound;
use super::flow::Flow;
use super::hazards::{self, Hazard, Kind, Wait};
use super::{Generation, Opcode};
use crate::finding::{Finding, Findings, Rule};
use crate::gpu::Specs;

/// What some native code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It is launched as it is, so it must end its thread.
    Kernel,
    /// A kernel in a pack. Packs ship faulty instructions, so those are only warnings.
    PackedKernel,
    /// The driver joins it with others, so it may jump to them and they into it. Its faulty
    /// instructions are only warnings too.
    Fragment,
}

/// No compiler makes a kernel this small, so it is a stand-in in a test object.
const PLACEHOLDER_SIZE: usize = 64;

impl Role {
    /// Whether a fault in `code` can be more than a warning.
    fn has_errors(self, code: &[u8]) -> bool {
        self == Self::Kernel && code.len() > PLACEHOLDER_SIZE
    }
}

/// Checks native code against the way that it will be run.
///
/// ```
/// use isakit::gpu::Platform;
/// use isakit::native::{Checker, Generation, Role, text};
///
/// let code = text::assemble("mov (16|M0) r127.0<1>:d 0:d", Generation::Gen9)?.code;
/// let checker = Checker::new(Platform::SKL.specs().unwrap(), Role::Fragment);
/// assert_eq!(checker.check(&code)[0].code, "no-such-register");
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checker {
    /// The instruction set.
    pub generation: Generation,
    /// What the code is for.
    pub role: Role,
    /// The offsets at which threads start.
    pub entries: Vec<usize>,
    /// How many general registers a thread has.
    pub register_count: u32,
    /// Whether the driver's linker leaves it to this fragment to wait for the one before.
    pub is_linked: bool,
}

const AGAIN: &str = "compile or assemble it again, and check that the right file was put in";
const UNDECODABLE: Rule = Rule::error("bad-instruction", AGAIN);
const NO_END: Rule = Rule::error("no-end-of-thread", "end every path with a send that has EOT");
const BAD_JUMP: Rule = Rule::error("bad-jump", "jump to a label");
const BAD_ENTRY: Rule = Rule::error("bad-entry", "make the entry the offset of an instruction");
const HAZARD: Rule = Rule::error("missing-wait", "add the mark, or a sync.nop with it just before");
const UNCHECKED: Rule = Rule::warning("native-code-unchecked", "split the kernel");

impl Checker {
    /// For code that starts at its first byte, and may use all the registers that the GPU can give.
    pub fn new(gpu: &Specs, role: Role) -> Self {
        let Specs { generation, register_count, .. } = *gpu;
        Self { generation, role, entries: vec![0], register_count, is_linked: false }
    }

    /// What is wrong with `code`. A finding's message starts with the offset of its instruction.
    pub fn check(&self, code: &[u8]) -> Vec<Finding> {
        let mut findings = Findings::default();
        self.check_at(code, "", &mut findings);
        findings.finish()
    }

    pub(crate) fn check_at(&self, code: &[u8], path: impl Display, findings: &mut Findings) {
        let encoding = super::Encoding::of(self.generation);
        // Bytes that are no code at all get one finding, not one for each instruction.
        if !survey::check(code, Some(encoding), self.role, &path, findings) {
            return;
        }
        let mut flow = match Flow::decode(code, self.generation, &self.entries) {
            Ok(flow) => flow,
            Err(error) => return findings.report(UNCHECKED, path, error.message()),
        };
        if self.role == Role::Fragment {
            flow.reach_everything();
        }
        let must_end = self.role != Role::Fragment && !flow.has_computed_jump();
        let mut report =
            Report { checker: self, code, flow: &flow, must_end, path: &path, findings, faults: 0 };
        report.entries();
        report.instructions();
        report.opening_wait();
        report.hazards();
    }
}

struct Report<'a> {
    checker: &'a Checker,
    code: &'a [u8],
    flow: &'a Flow,
    /// Whether every reachable path is known to be one that a thread takes to its end.
    must_end: bool,
    path: &'a dyn Display,
    findings: &'a mut Findings,
    /// How many faults have been added.
    faults: usize,
}

impl Report<'_> {
    fn add(&mut self, rule: Rule, message: impl Display) {
        let rule = if self.checker.role.has_errors(self.code) { rule } else { rule.as_warning() };
        self.findings.report(rule, self.path, message);
        self.faults += 1;
    }

    fn at(&mut self, index: usize, rule: Rule, message: impl Display) {
        let offset = self.flow.offset(index);
        let instruction = &self.flow.instructions()[index];
        self.add(rule, format_args!("at {offset:#x}, `{instruction}` {message}"));
    }

    fn entries(&mut self) {
        for &entry in &self.checker.entries {
            if self.flow.index_at(entry as i64).is_none() {
                self.add(
                    BAD_ENTRY,
                    format_args!("at {entry:#x}, an entry is no instruction's start"),
                );
            }
        }
    }

    fn instructions(&mut self) {
        let flow = self.flow;
        let mut addresses = super::message::Addresses::default();
        let mut sound = Sound::new(flow.instructions().len());
        for block in flow.blocks() {
            if block.is_target {
                addresses.forget();
            }
            for index in block.instructions.clone() {
                let instruction = &flow.instructions()[index];
                if instruction.opcode != Opcode::Illegal {
                    self.jumps(index);
                    self.operands(index, &addresses, &mut sound);
                    addresses.step(instruction);
                } else if block.is_reachable {
                    self.undecodable(index);
                }
            }
            if block.is_reachable && flow.runs_past_end(block) {
                self.runs_out(self.code.len());
            }
        }
    }

    fn undecodable(&mut self, index: usize) {
        let offset = self.flow.offset(index);
        let generation = self.checker.generation;
        let decoded = super::decode(&self.code[offset..], generation).next();
        match decoded.filter(|decoded| !decoded.is_padding()).map(|it| it.instruction) {
            Some(Err(why)) => self.add(
                UNDECODABLE,
                format_args!("at {offset:#x}, the bytes are no instruction: {why}"),
            ),
            Some(Ok(_)) => self.at(index, UNDECODABLE, "stops a thread that gets there"),
            None => self.runs_out(offset),
        }
    }

    fn runs_out(&mut self, offset: usize) {
        if self.must_end {
            self.add(NO_END, format_args!("at {offset:#x}, a thread can run past the code's end"));
        }
    }

    fn jumps(&mut self, index: usize) {
        let flow = self.flow;
        for target in flow.instructions()[index].targets(flow.offset(index)) {
            if flow.index_at(target).is_some() {
                continue;
            }
            if (0..self.code.len() as i64).contains(&target) {
                self.at(
                    index,
                    BAD_JUMP,
                    format_args!("goes to {target:#x}, inside an instruction"),
                );
            } else if self.checker.role != Role::Fragment {
                self.at(index, BAD_JUMP, "goes outside the code");
            }
        }
    }

    fn opening_wait(&mut self) {
        if self.checker.is_linked && hazards::lacks_opening_wait(self.flow) {
            self.at(0, HAZARD, "may overtake the fragment before: it needs a distance of 1");
        }
    }

    fn hazards(&mut self) {
        let hazards = match hazards::find(self.flow) {
            Ok(hazards) => hazards,
            Err(error) => return self.findings.report(UNCHECKED, self.path, error.message()),
        };
        let mut reported = HashSet::new();
        for Hazard { instruction, earlier, kind, span, wait } in hazards {
            // One missing wait shows on every path from there.
            if !reported.insert(earlier) {
                continue;
            }
            let (does, did) = match kind {
                Kind::ReadAfterWrite => ("reads", "written"),
                Kind::WriteAfterWrite => ("writes", "written"),
                Kind::WriteAfterRead => ("writes", "read"),
            };
            let other = self.flow.instructions()[earlier].opcode;
            let offset = self.flow.offset(earlier);
            let remedy = fmt::from_fn(|f| match wait {
                Wait::Impossible => write!(f, "that {other} needs a token"),
                _ => write!(f, "it needs {{{wait}}}"),
            });
            let place = if span.is_certain { span.to_string() } else { "an address".to_owned() };
            let message = format_args!(
                "{does} {place}, which the {other} at {offset:#x} may not have {did} yet: {remedy}"
            );
            // Older compilers let a path that has no use for `math` overwrite its registers.
            let is_shipped = other == Opcode::Math && kind != Kind::ReadAfterWrite;
            let rule = if is_shipped { HAZARD.as_warning() } else { HAZARD };
            self.at(instruction, rule, message);
        }
    }
}
