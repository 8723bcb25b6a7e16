//! Merges a join that only leads on to another join, as nested `if`s and inlined calls leave them.
//!
//! ```text
//! B3: x = phi(B1: 1, B2: 2)
//!     goto B5
//! B5: y = phi(B3: x, B4: 3)           B5: y = phi(B1: 1, B2: 2, B4: 3)
//! ```

use cranelift_entity::SecondaryMap;

use super::edges;
use crate::analysis::Cfg;
use crate::ir::{Block, Exit, Function, Op, Operand, Reg};
use crate::opt::facts::uses::count_uses;

/// Each merge copies sources, so a join with more edges than this is left alone.
const MOST_EDGES: usize = 16;

pub(crate) fn merge_chains(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut use_counts = count_uses(function);
    let is_loop_header = |block: Block| {
        let mut predecessors = cfg.predecessors(block).iter();
        predecessors.any(|&from| cfg.position(from) >= cfg.position(block))
    };

    // A chain is merged from its start, so each join's phis name all its edges when it is reached.
    let mut has_changed = false;
    for &block in cfg.reverse_postorder() {
        if let Some(next) = next_join(function, block, &use_counts)
            && !is_loop_header(block)
            && !is_loop_header(next)
        {
            merge(function, block, next, &mut use_counts);
            has_changed = true;
        }
    }

    if has_changed {
        edges::prune(function);
    }
}

/// The join to which `block` leads, if `block` has only phis, and only that join's phis read them.
fn next_join(
    function: &Function,
    block: Block,
    use_counts: &SecondaryMap<Reg, u32>,
) -> Option<Block> {
    let code = &function.blocks[block];
    let Exit::Jump(next) = code.exit else {
        return None;
    };
    let (_, own_edges) = phis(function, block).next()?;
    let (_, next_edges) = phis(function, next).next()?;
    if code.phi_count() < code.insts.len() || own_edges.len() + next_edges.len() > MOST_EDGES {
        return None;
    }

    // A phi has room for one source from each block.
    let leads_to_both =
        |&(from, _): &(Block, Operand)| edges::source_from(next_edges, from).is_some();
    let is_only_passed_on = |(dst, _): (Reg, _)| {
        let sources = phis(function, next).map(|(_, sources)| edges::source_from(sources, block));
        sources.filter(|&source| source == Some(dst.into())).count() == use_counts[dst] as usize
    };
    let may_merge =
        !own_edges.iter().any(leads_to_both) && phis(function, block).all(is_only_passed_on);
    may_merge.then_some(next)
}

fn phis(function: &Function, block: Block) -> impl Iterator<Item = (Reg, &[(Block, Operand)])> {
    let insts = function.blocks[block].insts.iter();
    insts.map_while(|inst| match &inst.op {
        Op::Phi { dst, sources } => Some((*dst, &sources[..])),
        _ => None,
    })
}

fn merge(
    function: &mut Function,
    block: Block,
    next: Block,
    use_counts: &mut SecondaryMap<Reg, u32>,
) {
    let own: Vec<_> = phis(function, block)
        .map(|(dst, sources)| (dst, sources.to_vec()))
        .collect();
    let predecessors: Vec<_> = own[0].1.iter().map(|&(from, _)| from).collect();

    for (_, sources) in function.blocks[next].phis_mut() {
        let passed = edges::source_from(sources, block).expect("a phi has a source for each edge");
        sources.retain(|&(from, _)| from != block);

        match own.iter().find(|&&(dst, _)| passed == dst.into()) {
            Some((_, own_sources)) => sources.extend(own_sources),
            None => sources.extend(predecessors.iter().map(|&from| (from, passed))),
        }

        // A count that is too high only keeps a later join from being merged.
        for &(_, source) in &sources[sources.len() - predecessors.len()..] {
            if let Operand::Reg(reg) = source {
                use_counts[reg] += 1;
            }
        }
    }

    for from in predecessors {
        function.blocks[from].exit.redirect(block, next);
    }
}
