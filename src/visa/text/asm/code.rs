//! Instructions, labels and `.bytes`.

use std::collections::BTreeMap;

use super::source::{Line, directive};
use crate::visa::inst::form::{Dialect, Era};
use crate::visa::inst::table::{FUNC, LABEL, by_opcode};
use crate::visa::inst::{Instruction, Operand, encode};
use crate::visa::text::cursor::{Cursor, Scanned};
use crate::visa::text::{Diagnostics, Scope};
use crate::visa::{LabelKind, Table, Version, predefined};
use crate::wire::Writer;

const OLD_IDS: &str = "before version 3.4, this predefined variable's id means another variable; \
    write the text for 3.4, and convert the object with `isakit rewrite`";

pub(super) struct Code<'a> {
    version: Version,
    dialect: Dialect,
    out: Writer,
    labels: BTreeMap<u32, LabelUses<'a>>,
    /// The label of a `.function` line, which the next line may repeat.
    opened: Option<u32>,
}

#[derive(Default)]
struct LabelUses<'a> {
    first_branch: Option<Line<'a>>,
    placed: u32,
    last_place: Line<'a>,
}

impl<'a> Code<'a> {
    pub fn new(version: Version) -> Self {
        let dialect = Dialect::of(version);
        Self { version, dialect, out: Writer::default(), labels: BTreeMap::new(), opened: None }
    }

    pub fn line(
        &mut self,
        line: Line<'a>,
        cursor: &mut Cursor<'_>,
        scope: &mut Scope,
    ) -> Scanned<()> {
        let start = *cursor;
        let opened = self.opened.take();
        match &*directive(cursor) {
            "bytes" => self.out.bytes(&cursor.hex()?),
            "function" => {
                let id = scope.label(&String::from_utf8_lossy(&cursor.text()?));
                scope.set_label_kind(id, LabelKind::SUBROUTINE);
                self.opened = Some(id);
                self.add(line, &start, &place(FUNC, id), self.dialect)?;
            }
            "" if !start.sees(".") => {
                let mut ahead = *cursor;
                let name = ahead.label();
                if !name.is_empty() && ahead.eat(":") {
                    *cursor = ahead;
                    let id = scope.label(name);
                    if opened != Some(id) {
                        self.add(line, &start, &place(LABEL, id), self.dialect)?;
                    }
                }
                if !cursor.is_done() {
                    let mut instruction = scope.parse_instruction(cursor)?;
                    if self.dialect.era == Era::V4_1 && !scope.is_listing {
                        scope.drop_paired_surface(&mut instruction);
                    }
                    if !scope.is_listing
                        && predefined::misnamed(&instruction, self.version).is_some()
                    {
                        scope.hazard = Some(OLD_IDS);
                    }
                    let dialect = self.dialect_for(&instruction, scope);
                    let instruction = scope.restore_ignored(cursor, instruction, dialect)?;
                    self.add(line, &start, &instruction, dialect)?;
                }
            }
            name => return Err(start.mistake(format!("no directive is called `.{name}`"))),
        }
        Ok(())
    }

    /// Release 1.0.0 printed `nbarrier` and `sbarrier` in every version, and its listings must
    /// still give their bytes.
    fn dialect_for(&self, instruction: &Instruction, scope: &mut Scope) -> Dialect {
        let form = instruction.form;
        if form.exists_in(self.dialect.era) || form.is_retired() || !scope.is_listing {
            return self.dialect;
        }
        scope.hazard = Some("in this version, these bytes mean an older instruction");
        self.dialect.admitting(form)
    }

    fn add(
        &mut self,
        line: Line<'a>,
        start: &Cursor<'_>,
        instruction: &Instruction,
        dialect: Dialect,
    ) -> Scanned<()> {
        for operand in instruction.operands() {
            let &Operand::Symbol { table: Table::Labels, id } = operand else { continue };
            let uses = self.labels.entry(id).or_default();
            if matches!(instruction.opcode(), FUNC | LABEL) {
                (uses.placed, uses.last_place) = (uses.placed + 1, line);
            } else {
                uses.first_branch.get_or_insert(line);
            }
        }
        encode::instruction(instruction, dialect, &mut self.out).map_err(|error| start.blame(error))
    }

    /// The code. A label must be placed once, unless its `.label` line, in `stated`, says otherwise.
    pub fn finish(self, scope: &Scope, stated: &[u32], diagnostics: &mut Diagnostics) -> Vec<u8> {
        for (id, uses) in self.labels {
            let Some(name) = scope.spellings(Table::Labels).get(id as usize) else { continue };
            // Fast composition links its callees later.
            let is_external = scope.label_kinds[id as usize] == LabelKind::FAST_COMPOSITE;
            match (uses.placed, uses.first_branch) {
                (placed, _) if placed == 1 || stated.get(id as usize) == Some(&placed) => {}
                (0, Some(branch)) if !is_external => branch.report(
                    diagnostics,
                    format!("the label `{name}` is never placed; add a line `{name}:`"),
                ),
                (0, _) => {}
                _ => uses
                    .last_place
                    .report(diagnostics, format!("the label `{name}` is placed more than once")),
            }
        }
        self.out.into_bytes()
    }
}

fn place(opcode: u8, id: u32) -> Instruction {
    Instruction::from_parts(
        &by_opcode(Era::V4_1)[usize::from(opcode)][0],
        &[Operand::Symbol { table: Table::Labels, id }],
    )
}
