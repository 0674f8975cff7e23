//! Where each `ret` leads.

use std::collections::HashMap;

use super::{Block, Edge, EdgeKind, Flow, is_call};
use crate::native::Opcode;

/// Joins every `ret` to the places after the calls of its subroutine. All of a subroutine's returns
/// meet in one empty block, so that there are no more edges than calls and returns together.
pub(super) fn connect(flow: &mut Flow) {
    let count = flow.blocks.len();
    let calls = blocks_that(flow, is_call);
    let returns = blocks_that(flow, |last| last.opcode == Opcode::Ret);
    if calls.is_empty() && returns.is_empty() {
        return;
    }
    let subroutines = subroutines(flow, &calls);
    let mut returning: HashMap<usize, Vec<usize>> = HashMap::new();
    for number in returns {
        returning.entry(subroutines[number]).or_default().push(number);
    }
    let mut exits = HashMap::new();
    for call in calls {
        let is_last = call + 1 == count;
        let called = flow.blocks[call].edges.iter().find(|edge| edge.kind == EdgeKind::Call);
        // A call that awaits relocation points at itself, or at the start of its fragment.
        let callee = called.map(|edge| subroutines[edge.to]);
        let callee = callee.filter(|it| *it != subroutines[call] && returning.contains_key(it));
        let Some(callee) = callee else {
            let block = &mut flow.blocks[call];
            block.leaves = true;
            block.edges.retain(|edge| {
                edge.kind != EdgeKind::Call || subroutines[edge.to] != subroutines[call]
            });
            if !is_last {
                block.edges.push(Edge { to: call + 1, kind: EdgeKind::ForeignCall });
            }
            continue;
        };
        let exit = *exits.entry(callee).or_insert_with(|| add_exit(flow, &returning[&callee]));
        if is_last {
            flow.blocks[exit].leaves = true;
        } else {
            flow.blocks[exit].edges.push(Edge { to: call + 1, kind: EdgeKind::Return });
        }
    }
    for (subroutine, returns) in returning {
        for number in returns {
            flow.blocks[number].leaves |= !exits.contains_key(&subroutine);
        }
    }
}

fn blocks_that(flow: &Flow, ends: fn(&crate::native::Instruction) -> bool) -> Vec<usize> {
    let numbers = 0..flow.blocks.len();
    numbers.filter(|&it| ends(&flow.instructions[flow.blocks[it].instructions.end - 1])).collect()
}

fn add_exit(flow: &mut Flow, returns: &[usize]) -> usize {
    let exit = flow.blocks.len();
    let end = flow.instructions.len();
    flow.blocks.push(Block::new(end..end));
    for &number in returns {
        flow.blocks[number].edges.push(Edge { to: exit, kind: EdgeKind::Return });
    }
    exit
}

/// For each block, one block of its subroutine: of all that are joined other than by a call.
fn subroutines(flow: &Flow, calls: &[usize]) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..flow.blocks.len()).collect();
    for (number, block) in flow.blocks.iter().enumerate() {
        for edge in block.edges.iter().filter(|edge| edge.kind != EdgeKind::Call) {
            unite(&mut parents, number, edge.to);
        }
    }
    for &call in calls.iter().filter(|&&call| call + 1 < flow.blocks.len()) {
        unite(&mut parents, call, call + 1);
    }
    (0..flow.blocks.len()).map(|number| root(&mut parents, number)).collect()
}

fn unite(parents: &mut [usize], first: usize, second: usize) {
    let first = root(parents, first);
    let second = root(parents, second);
    parents[first.max(second)] = first.min(second);
}

fn root(parents: &mut [usize], mut number: usize) -> usize {
    while parents[number] != number {
        parents[number] = parents[parents[number]];
        number = parents[number];
    }
    number
}
