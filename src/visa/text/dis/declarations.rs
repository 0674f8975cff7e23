//! `.global`, `.decl`, `.input` and `.label`.

use super::Printer;
use crate::visa::text::attribute::put_attributes;
use crate::visa::text::cursor::{put_named, put_numbers, put_string, put_text};
use crate::visa::text::put;
use crate::visa::text::spelling::{IMPLICIT, letter};
use crate::visa::text::strings::Strings;
use crate::visa::{Body, Global, Input, LabelKind, Relocations, Table, Variable};

impl Printer<'_> {
    pub(super) fn global(&mut self, global: &Global) {
        let Global { linkage, name, ty, alignment, elements, attributes } = global;
        self.out.push_str(".global ");
        put_string(&mut self.out, name);
        put!(self.out, " type={ty} num_elts={elements} align={alignment} linkage={linkage}");
        put_attributes(&mut self.out, &Strings::default(), attributes);
        self.out.push('\n');
    }

    pub(super) fn declarations(&mut self, body: &Body, relocations: &Relocations) {
        let resolve = relocations.global_resolver();
        for table in Table::ALL.into_iter().filter(|&table| table != Table::Labels) {
            for (index, (name, attributes)) in body.declarations(table).enumerate() {
                self.out.push_str(".decl ");
                self.out.push_str(&self.scope.spellings(table)[index]);
                let variable = body.variables.get(index).filter(|_| table == Table::Variables);
                match variable {
                    Some(variable) => self.variable(variable),
                    None => put!(
                        self.out,
                        " v_type={} num_elts={}",
                        letter(table),
                        body.symbols(table)[index].elements
                    ),
                }
                self.real_name(table, index, name);
                put_attributes(&mut self.out, &self.scope.strings, attributes);
                let global = variable
                    .and_then(Variable::global_alias)
                    .and_then(|alias| self.object.globals.get(resolve(alias) as usize));
                if let Some(global) = global.filter(|global| global.name.len() < 80) {
                    put!(self.out, " // {}", global.name);
                }
                self.end_line();
            }
        }
    }

    fn variable(&mut self, variable: &Variable) {
        let &Variable { ty, alignment, elements, alias, alias_offset, alias_scope, .. } = variable;
        put_named(&mut self.out, " v_type=G type=", ty.name(), ty.0);
        put_numbers(&mut self.out, [(" num_elts=", elements.into())], "");
        put_named(&mut self.out, " align=", alignment.name(), alignment.0);
        if alias_scope != 0 {
            self.has_links = true;
            put!(self.out, " alias=<{alias}, {alias_offset}> alias_scope={alias_scope}");
        } else if (alias, alias_offset) != (0, 0) {
            self.out.push_str(" alias=<");
            self.scope.put_name(&mut self.out, Table::Variables, alias);
            put_numbers(&mut self.out, [(", ", alias_offset.into())], ">");
        }
    }

    /// What a symbol's spelling does not say of its name.
    fn real_name(&mut self, table: Table, index: usize, name: u32) {
        let strings = &self.scope.strings;
        if let Some(real) = strings
            .repeatable(name)
            .filter(|&real| real != self.scope.spellings(table)[index].as_bytes())
        {
            self.out.push_str(" v_name=");
            put_text(&mut self.out, real);
        }
        if self.is_exact && strings.repeatable(name).is_none() {
            put!(self.out, " v_name=#{name}");
        } else if self.is_exact && strings.unambiguous(name).is_none() {
            put!(self.out, " name_index={name}");
        }
    }

    pub(super) fn input(&mut self, input: &Input) {
        let implicit = input.kind.0 >> 3;
        match IMPLICIT.iter().find(|&&(value, _)| value == implicit) {
            Some((_, name)) => put!(self.out, ".implicit_{name} "),
            None if implicit != 0 => put!(self.out, ".implicit_UNDEFINED_{implicit} "),
            None => self.out.push_str(".input "),
        }
        self.scope.put_name(&mut self.out, input.table().unwrap_or(Table::Variables), input.id);
        put!(self.out, " offset={} size={}", input.offset, input.size);
        if input.table().is_none() {
            put!(self.out, " class={}", input.kind.class().0);
        }
        self.out.push('\n');
    }

    pub(super) fn labels(&mut self, body: &Body, placed: &[(u32, bool)]) {
        for (index, label) in body.labels.iter().enumerate() {
            put!(self.out, ".label {}", &self.scope.spellings(Table::Labels)[index]);
            let (count, is_function) = placed[index];
            if label.kind != LabelKind::BLOCK || is_function {
                put!(self.out, " kind={}", label.kind);
            }
            self.real_name(Table::Labels, index, label.name);
            if count != 1 {
                put!(self.out, " placed={count}");
            }
            put_attributes(&mut self.out, &self.scope.strings, &label.attributes);
            self.end_line();
        }
    }
}
