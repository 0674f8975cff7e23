//! Instructions, labels and `.bytes`.

use super::{Printer, put_data};
use crate::text::hex;
use crate::visa::inst::Operand;
use crate::visa::inst::form::Dialect;
use crate::visa::inst::table::{FUNC, LABEL};
use crate::visa::text::put;
use crate::visa::{Body, predefined};

impl Printer<'_> {
    /// Returns how often each label is placed, and whether by a `.function` line.
    pub(super) fn code(&mut self, body: &Body) -> Vec<(u32, bool)> {
        let mut placed = vec![(0, false); body.labels.len()];
        let mut instructions = body.instructions(self.object.version);
        let mut line = String::new();
        let mut start = 0;
        while let Some(decoded) = instructions.advance() {
            let instruction = match decoded {
                Ok(instruction) => instruction,
                Err(error) => {
                    put!(self.out, "    // {error}\n");
                    put_data(&mut self.out, "    .bytes", &body.code[start..]);
                    self.warnings.push(error);
                    break;
                }
            };
            line.clear();
            if let (FUNC | LABEL, &[Operand::Symbol { table, id }]) =
                (instruction.opcode(), instruction.operands())
            {
                self.scope.put_name(&mut line, table, id);
                if instruction.opcode() == FUNC {
                    put!(self.out, "\n.function \"{line}\"\n");
                }
                self.out.extend(["\n", &line, ":"]);
                if let Some((count, is_function)) = placed.get_mut(id as usize) {
                    *count += 1;
                    *is_function |= instruction.opcode() == FUNC;
                }
            } else {
                self.scope.write_instruction(&mut line, instruction);
                let ignored = if self.is_exact {
                    self.scope.ignored_bits(&line, instruction, Dialect::of(self.object.version))
                } else {
                    Some(String::new())
                };
                if let Some(ignored) = ignored {
                    self.out.push_str("    ");
                    self.out.push_str(&line);
                    self.out.push_str(&ignored);
                    self.note_old_id(predefined::misnamed(instruction, self.object.version));
                } else {
                    let bytes = hex(&body.code[start..instructions.offset()]);
                    put!(self.out, "    .bytes {bytes} // {line}");
                }
            }
            self.end_line();
            start = instructions.offset();
        }
        placed
    }

    /// The text has today's name for an id, so a comment says what it means in an older version.
    fn note_old_id(&mut self, id: Option<u32>) {
        let version = self.object.version;
        if let Some(id) = id.filter(|_| self.is_exact)
            && let Some(meant) = predefined::name(id, version)
        {
            let (shown, _) = predefined::VARIABLES[id as usize];
            put!(self.out, " // in version {version}, the id of {shown} means {meant}");
        }
    }
}
