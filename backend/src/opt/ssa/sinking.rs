//! Code sinking: moves a computation, or the clearing of an array, into the one arm of a branch that needs it.
//!
//! It also delays the step of a loop's variable until something wants the new value. The old and the new value can
//! then share a register.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Address, Base, BinaryOp, Block, Exit, Function, Inst, Op, Operand, Reg, Slot};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass};

pub(crate) const SINKING: Pass = Pass::new("sinking", run);

/// How many branches one instruction may pass.
const FARTHEST: usize = 8;

fn run(function: &mut Function, _: &mut Context<'_>) {
    let (cfg, moves) = (Cfg::new(function), edges::phi_moves(function));
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut places = SecondaryMap::<Block, usize>::new();
    dominators
        .preorder()
        .iter()
        .enumerate()
        .for_each(|(place, &block)| places[block] = place);
    // The first and the last use in the preorder: what dominates both dominates all.
    let mut uses = SecondaryMap::<Reg, Option<(usize, usize)>>::with_capacity(function.regs.len());
    let note = |uses: &mut Option<(usize, usize)>, block: Block| {
        *uses = Some(uses.map_or((places[block], places[block]), |it| {
            (it.0.min(places[block]), it.1.max(places[block]))
        }));
    };
    let (mut mentions, mut is_mentioned_early) = (
        SecondaryMap::<Slot, Option<(usize, usize)>>::new(),
        SecondaryMap::<Slot, bool>::new(),
    );
    for inst in &function.blocks[Function::ENTRY].insts {
        if let Op::AddressOf {
            address:
                Address {
                    base: Base::Slot(slot),
                    ..
                },
            ..
        } = inst.op
        {
            is_mentioned_early[slot] = true;
        }
    }
    let mut arrivals = SecondaryMap::<Block, Vec<Inst>>::new();
    for &block in dominators.preorder().iter().rev() {
        function.blocks[block]
            .exit
            .for_each_use(|&reg| note(&mut uses[reg], block));
        moves[block]
            .iter()
            .filter_map(|it| it.source.as_reg())
            .for_each(|reg| note(&mut uses[reg], block));
        let (mut kept, mut passes_call) = (Vec::new(), false);
        for mut inst in std::mem::take(&mut function.blocks[block].insts)
            .into_iter()
            .rev()
        {
            passes_call |= matches!(inst.op, Op::Call(_));
            let mut place = block;
            let wanted = match inst.op {
                Op::Unary { dst, .. }
                | Op::Binary { dst, .. }
                | Op::Compare { dst, .. }
                | Op::AddressOf { dst, .. } => uses[dst],
                // The entry runs once, so all that reads the slot comes later and has been seen.
                Op::Clear {
                    address:
                        Address {
                            base: Base::Slot(slot),
                            ..
                        },
                    ..
                } if block == Function::ENTRY => {
                    mentions[slot].filter(|_| !is_mentioned_early[slot])
                }
                _ => None,
            };
            if let Some((first, last)) = wanted.filter(|_| !passes_call) {
                let needs = |arm: &&Block| {
                    let is_arm = cfg.predecessors(**arm).len() == 1
                        && loops.innermost(**arm) == loops.innermost(block);
                    is_arm
                        && [first, last]
                            .iter()
                            .all(|&it| dominators.dominates(**arm, dominators.preorder()[it]))
                };
                let further = |&at: &Block| {
                    let is_branch = matches!(function.blocks[at].exit, Exit::Branch { .. });
                    is_branch
                        .then(|| cfg.successors(at).iter().find(needs).copied())
                        .flatten()
                };
                place = std::iter::successors(Some(block), further)
                    .take(FARTHEST)
                    .last()
                    .unwrap_or(block);
            }
            if !inst.op.is_phi() {
                inst.op.for_each_use(|&reg| note(&mut uses[reg], place));
            }
            inst.op.for_each_address_mut(|address| {
                if let Base::Slot(slot) = address.base {
                    note(&mut mentions[slot], place);
                }
            });
            if place == block {
                kept.push(inst)
            } else {
                arrivals[place].push(inst)
            }
        }
        kept.reverse();
        function.blocks[block].insts = kept;
    }
    for (id, block) in &mut function.blocks {
        let phis = block.phi_count();
        block.insts.splice(
            phis..phis,
            std::mem::take(&mut arrivals[id]).into_iter().rev(),
        );
        let stepped: FxHashMap<_, _> = moves[id]
            .iter()
            .map(|it| (it.source, Operand::Reg(it.dst)))
            .collect();
        if !stepped.is_empty() {
            delay_steps(&mut block.insts, &stepped);
        }
    }
}

/// `stepped` tells which phi each value goes to.
fn delay_steps(insts: &mut Vec<Inst>, stepped: &FxHashMap<Operand, Operand>) {
    let (mut waiting, mut positions) = (Vec::new(), FxHashMap::default());
    for inst in std::mem::take(insts) {
        if !inst.op.is_phi() {
            inst.op.for_each_use(|reg| {
                insts.extend(
                    positions
                        .get(reg)
                        .and_then(|&at: &usize| Option::take(&mut waiting[at])),
                )
            });
        }
        match inst.op {
            Op::Binary {
                dst,
                op: BinaryOp::Add | BinaryOp::Offset,
                left,
                right: Operand::Const(_),
            } if stepped.get(&dst.into()) == Some(&left) => {
                positions.insert(dst, waiting.len());
                waiting.push(Some(inst));
            }
            _ => insts.push(inst),
        }
    }
    insts.extend(waiting.into_iter().flatten());
}
