//! The directives for what Intel's syntax cannot say: string order, relocations, layout and GEN code.

use super::Printer;
use crate::text::hex;
use crate::visa::compiled_from::{code_hash, declarations_hash};
use crate::visa::layout::{Misstated, Placement, Stale};
use crate::visa::text::cursor::put_string;
use crate::visa::text::put;
use crate::visa::{Body, Input, Kernel, Relocations};

impl Printer<'_> {
    pub(super) fn strings(&mut self, name: &[u8], body: &Body) {
        const LINE: usize = 240;
        let mut line_start = self.out.len();
        self.out.push_str(".strings");
        for string in body.strings.iter() {
            if self.out.len() - line_start > LINE {
                line_start = self.out.len();
                self.out.push_str("\n.strings");
            }
            self.out.push(' ');
            put_string(&mut self.out, string);
        }
        self.out.push('\n');
        if self.scope.strings.unambiguous(body.name) != Some(name) {
            let key = if body.strings.get(body.name) == Some(name) { "index" } else { "other" };
            put!(self.out, ".body_name {key}={}\n", body.name);
        }
    }

    pub(super) fn links(&mut self, relocations: &Relocations, place: &Placement, stale: &Stale) {
        for (table, entries) in
            [("variable", &relocations.variables), ("function", &relocations.functions)]
        {
            self.has_links |= !entries.is_empty();
            for entry in entries {
                put!(self.out, ".relocation {table} {} {}\n", entry.symbolic, entry.resolved);
            }
        }
        let mut layout = placement(place);
        if !stale.slack.is_empty() {
            put!(layout, " slack=\"{}\"", hex(&stale.slack));
        }
        if let Some(stripped) = stale.stripped {
            put!(layout, " stripped=<{}, {}>", stripped.code_size, stripped.entry);
        }
        for (key, misstated) in
            [("entry", stale.entry), ("input_offset", stale.input_offset), ("size", stale.size)]
        {
            if let Some(Misstated { stated, actual }) = misstated {
                put!(layout, " {key}=<{stated}, {actual}>");
            }
        }
        if !layout.is_empty() {
            put!(self.out, ".layout{layout}\n");
        }
    }

    pub(super) fn gen_binaries(&mut self, kernel: &Kernel) {
        if kernel.gen_binaries.is_empty() {
            return;
        }
        let hashes = self.hashes(&kernel.body, &kernel.inputs, &kernel.relocations);
        for binary in &kernel.gen_binaries {
            put!(
                self.out,
                ".gen {} size={} {hashes}{}\n",
                binary.platform,
                binary.bytes.len(),
                placement(&binary.placement)
            );
            self.data(".data", &binary.bytes);
        }
    }
    /// The keys that say what a GEN binary was compiled from.
    pub(super) fn hashes(
        &self,
        body: &Body,
        inputs: &[Input],
        relocations: &Relocations,
    ) -> String {
        let uses = self.externals.used_by(body, relocations);
        let declarations = declarations_hash(body, inputs, &uses);
        format!("code_hash={} decl_hash={declarations}", code_hash(body))
    }
}

fn placement(placement: &Placement) -> String {
    let rank = placement.rank.map(|rank| format!(" rank={rank}"));
    let gap = (!placement.gap.is_empty()).then(|| format!(" gap=\"{}\"", hex(&placement.gap)));
    let offset = placement.stray_offset.map(|offset| format!(" offset={offset}"));
    [rank, gap, offset].into_iter().flatten().collect()
}
