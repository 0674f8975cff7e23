//! Blocks and edges. The expected ones follow from the programmer's reference on each jump.

use isakit::native::Generation;
use isakit::native::flow::{EdgeKind, Flow};

use crate::support::flow;

/// For each block, the blocks that it leads to.
fn successors(flow: &Flow) -> Vec<Vec<usize>> {
    flow.blocks().iter().map(|block| block.edges.iter().map(|edge| edge.to).collect()).collect()
}

#[test]
fn a_jump_runs_on_only_under_a_predicate() {
    let text = "top:\n(W&f0.0) jmpi out\n(W) jmpi top\nnop\nout:\nnop";
    let flow = flow(Generation::Gen9, text);
    assert_eq!(successors(&flow), [vec![3, 1], vec![0], vec![3], vec![]]);
    let reachable: Vec<bool> = flow.blocks().iter().map(|block| block.is_reachable).collect();
    assert_eq!(reachable, [true, true, false, true]);
    assert!(flow.runs_past_end(&flow.blocks()[3]));
}

#[test]
fn every_entry_starts_a_block_that_is_reachable() {
    let instructions = flow(Generation::Xe2, "(W) jmpi end\nnop\nnop\nend:\nnop");
    let flow = Flow::new(instructions.instructions().to_vec(), &[0, 32, 33]);
    assert_eq!(flow.entries(), [0, 2]);
    let reachable: Vec<bool> = flow.blocks().iter().map(|block| block.is_reachable).collect();
    assert_eq!(reachable, [true, false, true, true]);
}

#[test]
fn a_goto_stops_at_the_joins_up_to_its_uip() {
    let text = "(f0.0) goto (16|M0) first third\nnop
        first:\njoin (16|M0) second\nsecond:\njoin (16|M0) third
        third:\njoin (16|M0) last\nlast:\nnop";
    let flow = flow(Generation::XeHpg, text);
    assert_eq!(successors(&flow), [vec![2, 3, 4, 1], vec![2], vec![3], vec![4], vec![5], vec![]]);
}

#[test]
fn a_subroutine_returns_to_its_own_callers() {
    let text = "call (8|M0) r4.0 one\ncall (8|M0) r4.0 two\ncall (8|M0) r4.0 one
        end:\n(W) jmpi end\none:\nret (8|M0) r4.0\ntwo:\nret (8|M0) r4.0";
    let flow = flow(Generation::XeLp, text);
    let expected = [vec![4], vec![5], vec![4], vec![3], vec![6], vec![7], vec![1, 3], vec![2]];
    assert_eq!(successors(&flow), expected);
    assert!(flow.blocks().iter().all(|block| !block.leaves));
}

#[test]
fn a_call_that_awaits_relocation_comes_back() {
    let flow = flow(Generation::XeLp, "start:\ncall (2|M0) r127.6 start\nnop");
    let edges = &flow.blocks()[0].edges;
    assert_eq!((edges.len(), edges[0].to, edges[0].kind), (1, 1, EdgeKind::ForeignCall));
    assert!(flow.blocks()[0].leaves);
}

#[test]
fn a_computed_jump_may_go_anywhere() {
    for jump in ["(W) jmpi r5.0", "mov (1|M0) ip<1>:ud r5.0<0;1,0>:ud"] {
        let flow = flow(Generation::Gen9, &format!("{jump}\nnop"));
        assert!(flow.blocks()[0].leaves && flow.blocks()[0].edges.is_empty());
        assert!(flow.blocks()[1].is_reachable);
    }
}

#[test]
fn the_graph_has_blocks_calls_and_returns() {
    let text = "call (8|M0) r4.0 one\nend:\n(W) jmpi end\none:\nret (8|M0) r4.0";
    let graph = flow(Generation::XeLp, text).graph("a \"name\"").to_string();
    assert!(graph.starts_with("digraph \"a \\\"name\\\"\" {"), "{graph}");
    let edges: Vec<&str> = graph.lines().filter(|line| line.contains(" -> ")).collect();
    let expected = [
        "  b0 -> b2 [label=call, style=dashed];",
        "  b0 -> b1;",
        "  b1 -> b1 [label=jmpi];",
        "  b2 -> return3 [label=ret];",
    ];
    assert_eq!(edges, expected);
}

#[test]
fn code_past_the_limit_is_refused() {
    let error = Flow::decode(&vec![1; 3 << 20], Generation::Xe2, &[0]).unwrap_err();
    assert!(error.to_string().contains("2 MiB"), "{error}");
}
