//! The control-flow graph, for Graphviz.

use std::fmt::{self, Display};

use super::{Block, EdgeKind, Flow};
use crate::dot::Digraph;
use crate::native::Opcode;

impl Flow {
    /// The flow as a Graphviz `digraph`.
    ///
    /// Each block shows its offset and its instructions. An edge bears the mnemonic of its jump, or
    /// nothing where a block runs on. Calls are dashed, and each subroutine has its own `return`.
    pub fn graph(&self, title: impl Display) -> impl Display {
        fmt::from_fn(move |f| {
            let mut graph = Digraph::begin(f, &title)?;
            for (number, block) in self.blocks.iter().enumerate() {
                if block.instructions.is_empty() {
                    graph.exit(number)?;
                } else if !self.is_padding(block) {
                    self.draw(&mut graph, number)?;
                }
            }
            graph.end()
        })
    }

    fn is_padding(&self, block: &Block) -> bool {
        self.instructions[block.instructions.start].opcode == Opcode::Illegal && !block.is_target
    }

    fn draw(&self, graph: &mut Digraph<'_, '_>, number: usize) -> fmt::Result {
        let block = &self.blocks[number];
        let instructions = &self.instructions[block.instructions.clone()];
        let label = format!("L{}:", self.offsets[block.instructions.start]);
        let lines = instructions.iter().map(ToString::to_string);
        graph.block(number, std::iter::once(label).chain(lines))?;
        let last = &self.instructions[block.instructions.end - 1];
        let mnemonic = last.opcode.name();
        let is_call = super::is_call(last);
        for edge in &block.edges {
            match edge.kind {
                EdgeKind::Jump | EdgeKind::OtherChannels | EdgeKind::Call => {
                    graph.branch(number, ("b", edge.to), mnemonic, is_call)?;
                }
                EdgeKind::Return => graph.branch(number, ("return", edge.to), mnemonic, false)?,
                EdgeKind::Next | EdgeKind::ForeignCall => {}
            }
        }
        let goes_on = self.blocks.get(number + 1).is_some_and(|next| {
            (is_call || block.runs_on()) && !next.instructions.is_empty() && !self.is_padding(next)
        });
        if goes_on {
            graph.next(number)?;
        }
        if block.leaves && super::ends_block(last) {
            graph.missing(number, "elsewhere")?;
            graph.branch(number, ("missing", number), mnemonic, is_call)?;
        }
        Ok(())
    }
}
