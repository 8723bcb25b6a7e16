//! SSA destruction: turns phis into copies on their edges.
//!
//! First a phi's result and its sources come to share a register wherever their live ranges do not overlap, the
//! innermost loops first. The copies that remain on an edge happen all at once, so they are put in an order that
//! overwrites nothing early.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Block, Exit, Function, Inst, Op, Operand, Reg};
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::{Context, Pass};

pub(crate) const LEAVE_SSA: Pass = Pass::new("leave-ssa", destruct);

/// Registers whose live ranges are not found within this work keep their copies.
const WORK_PER_INSTRUCTION: usize = 64;
const FREE_WORK: usize = 200_000;

/// From the start of each piece to its end, on a line along which all instructions are laid.
type LiveRange = BTreeMap<u32, u32>;

fn destruct(function: &mut Function, _: &mut Context<'_>) {
    let (cfg, moves) = (Cfg::new(function), edges::phi_moves(function));
    let classes = coalesce(function, &cfg, &moves);
    let class = |reg: Reg| classes[reg].unwrap_or(reg);
    function
        .parameters
        .iter_mut()
        .for_each(|reg| *reg = class(*reg));
    for block in function.blocks.values_mut() {
        block.insts.drain(..block.phi_count());
        for inst in &mut block.insts {
            inst.op.for_each_use_mut(|reg| *reg = class(*reg));
            inst.op
                .defs_mut()
                .iter_mut()
                .for_each(|reg| *reg = class(*reg));
        }
        block.exit.for_each_use_mut(|reg| *reg = class(*reg));
    }
    for (from, moves) in moves.iter() {
        let mut detours = FxHashMap::default();
        for edge in moves.chunk_by(|a, b| a.to == b.to) {
            let renamed = edge.iter().map(|it| {
                (
                    class(it.dst),
                    it.source
                        .as_reg()
                        .map_or(it.source, |reg| class(reg).into()),
                )
            });
            let copies = sequence(
                function,
                renamed
                    .filter(|&(dst, source)| source != dst.into())
                    .collect(),
            );
            let (mut place, origin) = (from, function.blocks[from].exit_origin);
            if !copies.is_empty() && !matches!(function.blocks[from].exit, Exit::Jump(_)) {
                place = function
                    .blocks
                    .push(crate::ir::BasicBlock::empty(Exit::Jump(edge[0].to), origin));
                detours.insert(edge[0].to, place);
            }
            function.blocks[place]
                .insts
                .extend(copies.into_iter().map(|op| Inst { op, origin }));
        }
        function.blocks[from]
            .exit
            .for_each_successor_mut(|to| *to = detours.get(to).copied().unwrap_or(*to));
    }
    let order = Cfg::new(function).reverse_postorder().to_vec();
    function.keep_blocks(order);
}

/// Orders parallel copies. A copy waits until nothing reads its destination, and a temporary breaks a cycle.
fn sequence(function: &mut Function, copies: Vec<(Reg, Operand)>) -> Vec<Op> {
    let mut readers = FxHashMap::<Operand, usize>::default();
    copies
        .iter()
        .for_each(|&(_, source)| *readers.entry(source).or_default() += 1);
    let (mut pending, mut ops): (FxHashMap<_, _>, _) =
        (copies.iter().copied().collect(), Vec::new());
    for &(first, _) in &copies {
        let mut next = Some(first);
        while let Some(dst) =
            next.filter(|&dst| readers.get(&dst.into()).is_none_or(|&count| count == 0))
            && let Some(src) = pending.remove(&dst)
        {
            ops.push(Op::Copy { dst, src });
            readers.entry(src).and_modify(|count| *count -= 1);
            next = src.as_reg();
        }
    }
    for &(first, _) in &copies {
        if pending.contains_key(&first) {
            let (saved, mut dst) = (function.temporary(function.regs[first].ty), first);
            ops.push(Op::Copy {
                dst: saved,
                src: first.into(),
            });
            while let Some(Operand::Reg(src)) = pending.remove(&dst) {
                ops.push(Op::Copy {
                    dst,
                    src: if src == first { saved } else { src }.into(),
                });
                dst = src;
            }
        }
    }
    ops
}

/// The register that each is to share, if it is another.
fn coalesce(
    function: &Function,
    cfg: &Cfg,
    moves: &SecondaryMap<Block, Vec<PhiMove>>,
) -> SecondaryMap<Reg, Option<Reg>> {
    let (loops, mut pairs) = (Loops::new(cfg, &Dominators::new(cfg)), Vec::new());
    for (from, moves) in moves.iter() {
        let depth = |it: &PhiMove| {
            Reverse((
                loops.depth(from).min(loops.depth(it.to)),
                loops.is_back_edge(from, it.to),
            ))
        };
        pairs.extend(
            moves
                .iter()
                .filter_map(|it| Some((depth(it), it.dst, it.source.as_reg()?))),
        );
    }
    pairs.sort_by_key(|pair| pair.0);
    let mut ranges = live_ranges(
        function,
        cfg,
        moves,
        pairs.iter().flat_map(|pair| [pair.1, pair.2]),
    );
    let mut parents = SecondaryMap::<Reg, Option<Reg>>::new();
    for &(_, a, b) in &pairs {
        let (a, b) = (find(&mut parents, a), find(&mut parents, b));
        let [Some(one), Some(other)] = [a, b].map(|reg| ranges.get(&reg).filter(|_| a != b)) else {
            continue;
        };
        let (small, large) = if one.len() < other.len() {
            (one, other)
        } else {
            (other, one)
        };
        if small.iter().any(|(&start, &end)| {
            large
                .range(..end)
                .next_back()
                .is_some_and(|(_, &until)| until > start)
        }) {
            continue;
        }
        let mut both = [a, b].map(|reg| ranges.remove(&reg).unwrap_or_default());
        both.sort_by_key(LiveRange::len);
        let [small, mut large] = both;
        large.extend(small);
        // The user's name for the value survives.
        let rank = |reg: Reg| {
            (
                function.regs[reg]
                    .variable
                    .as_ref()
                    .map(|it| it.local.is_some()),
                Reverse(reg),
            )
        };
        let (root, member) = if rank(a) > rank(b) { (a, b) } else { (b, a) };
        parents[member] = Some(root);
        ranges.insert(root, large);
    }
    pairs
        .iter()
        .flat_map(|pair| [pair.1, pair.2])
        .for_each(|reg| _ = find(&mut parents, reg));
    parents
}

fn find(parents: &mut SecondaryMap<Reg, Option<Reg>>, mut reg: Reg) -> Reg {
    let root = std::iter::successors(Some(reg), |&reg| parents[reg])
        .last()
        .unwrap_or(reg);
    while let Some(parent) = parents[reg] {
        parents[reg] = Some(root);
        reg = parent;
    }
    root
}

#[derive(Clone, Default)]
struct Mentions {
    is_wanted: bool,
    definition: Option<(Block, u32)>,
    /// Each use's block, and the point just after it.
    uses: Vec<(Block, u32)>,
}

/// Walks back from each use to the definition.
fn live_ranges(
    function: &Function,
    cfg: &Cfg,
    moves: &SecondaryMap<Block, Vec<PhiMove>>,
    wanted: impl Iterator<Item = Reg> + Clone,
) -> FxHashMap<Reg, LiveRange> {
    let mut mentions = SecondaryMap::<Reg, Mentions>::new();
    wanted
        .clone()
        .for_each(|reg| mentions[reg].is_wanted = true);
    function
        .parameters
        .iter()
        .for_each(|&reg| mentions[reg].definition = Some((Function::ENTRY, 0)));
    let (mut spans, mut point) = (SecondaryMap::<Block, (u32, u32)>::new(), 0);
    for (id, block) in &function.blocks {
        let read = |it: &mut Mentions, point| it.uses.extend(it.is_wanted.then_some((id, point)));
        let start = point;
        for inst in &block.insts {
            if !inst.op.is_phi() {
                point += 1;
                inst.op.for_each_use(|&reg| read(&mut mentions[reg], point));
            }
            inst.op
                .defs()
                .iter()
                .for_each(|&reg| mentions[reg].definition = Some((id, point)));
        }
        point += 1;
        block
            .exit
            .for_each_use(|&reg| read(&mut mentions[reg], point));
        moves[id]
            .iter()
            .filter_map(|it| it.source.as_reg())
            .for_each(|reg| read(&mut mentions[reg], point));
        spans[id] = (start, point);
    }
    let (mut ranges, mut budget) = (
        FxHashMap::default(),
        FREE_WORK + WORK_PER_INSTRUCTION * function.size(),
    );
    for reg in wanted {
        let Mentions {
            definition: Some((home, defined)),
            mut uses,
            ..
        } = std::mem::take(&mut mentions[reg])
        else {
            continue;
        };
        let mut range = LiveRange::from([(defined, defined + 1)]);
        while let Some((block, until)) = uses.pop() {
            let Some(rest) = budget.checked_sub(1) else {
                return ranges;
            };
            budget = rest;
            let end = range
                .entry(if block == home {
                    defined
                } else {
                    spans[block].0
                })
                .or_insert_with(|| {
                    uses.extend(
                        cfg.predecessors(block)
                            .iter()
                            .map(|&from| (from, spans[from].1)),
                    );
                    until
                });
            *end = until.max(*end);
        }
        ranges.insert(reg, range);
    }
    ranges
}
