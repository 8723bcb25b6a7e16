//! Dominators, frontiers and loops against their definitions.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;

use super::random::{closure, for_random_functions};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Block, Function};

/// Whether every path from the entry to `b` passes through `a`.
fn dominates(cfg: &Cfg, a: Block, b: Block) -> bool {
    let successors_unless_a = |block| {
        if block == a {
            Vec::new()
        } else {
            cfg.successors(block).to_vec()
        }
    };
    let reached_before_a = closure([Function::ENTRY], successors_unless_a);

    cfg.is_reachable(b) && (a == b || !reached_before_a.contains(&b))
}

/// The blocks that reach a back edge to `header` without passing it.
fn natural_loop(cfg: &Cfg, header: Block) -> BTreeSet<Block> {
    let mut latches = cfg.predecessors(header).to_vec();
    latches.retain(|&from| dominates(cfg, header, from));

    let predecessors_unless_header = |block| {
        if block == header {
            Vec::new()
        } else {
            cfg.predecessors(block).to_vec()
        }
    };
    let mut body = closure(latches, predecessors_unless_header);
    body.retain(|&block| cfg.is_reachable(block));
    body
}

#[test]
fn dominators_and_frontiers_meet_their_definitions() {
    for_random_functions(|_, cfg| {
        let dominators = Dominators::new(cfg);
        let frontiers = dominators.frontiers(cfg);

        for a in cfg.blocks() {
            for b in cfg.blocks() {
                assert_eq!(
                    dominators.dominates(a, b),
                    dominates(cfg, a, b),
                    "{a} over {b}"
                );

                let is_dominated = |&from: &Block| dominates(cfg, a, from);
                let is_strict = a != b && dominates(cfg, a, b);
                let is_in_frontier = cfg.predecessors(b).iter().any(is_dominated) && !is_strict;
                assert_eq!(
                    frontiers[a.index()].contains(&b),
                    is_in_frontier,
                    "{a}, {b}"
                );
            }
        }
    });
}

#[test]
fn loops_meet_their_definition() {
    for_random_functions(|_, cfg| {
        let loops = Loops::new(cfg, &Dominators::new(cfg));
        let bodies: Vec<_> = cfg.blocks().map(|block| natural_loop(cfg, block)).collect();

        for (header, body) in cfg.blocks().zip(&bodies) {
            let depth = bodies.iter().filter(|body| body.contains(&header)).count();
            assert_eq!(loops.depth(header) as usize, depth);

            let Some(id) = loops.with_header(header) else {
                assert!(body.is_empty());
                continue;
            };
            assert_eq!(BTreeSet::from_iter(loops.blocks(id).iter().copied()), *body);
            for block in cfg.blocks() {
                assert_eq!(loops.contains(id, block), body.contains(&block));
            }
        }
    });
}

#[test]
fn a_deep_nest_of_loops_needs_no_deep_stack() {
    // Block i heads a loop whose latch is block `last + 1 - i`.
    let last = 40_000;
    let cfg = Cfg::from_successors(last + 2, |block: Block| {
        let index = block.index();
        let back = (index > last / 2 && index <= last).then(|| last + 1 - index);
        back.into_iter()
            .chain((index <= last).then_some(index + 1))
            .map(Block::new)
    });
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    assert_eq!(loops.depth(Block::new(last / 2)), 20_000);
}
