//! Common-subexpression elimination: does not compute again what a register still holds.
//!
//! This is the problem of available expressions with the register made part of the fact: `t = a + b` holds until `a`,
//! `b` or `t` is assigned. A temporary that turns out to repeat another is renamed at once, so that what is built on
//! it is found in the same sweep.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{
    Cfg, Direction, Dominators, Expression, GenKillBuilder, Group, Meet, Point, try_solve,
};
use crate::ir::{Function, Op, Reg};
use crate::opt::facts::definitions::Definitions;
use crate::opt::{Context, Pass};

pub(crate) const COMMON_SUBEXPRESSIONS: Pass = Pass::new("common-subexpressions", run);

/// How many of an expression's earlier computations are considered.
const CANDIDATES: usize = 4;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let definitions = Definitions::new(function, &dominators);
    let is_stable = |reg: Reg| definitions.only(reg).is_some();
    let repeated = repeated_computations(function, &dominators, is_stable);
    if repeated.is_empty() {
        return;
    }
    let available = GenKillBuilder::new(Direction::Forward, Meet::Intersection).build(
        function,
        |facts, point, op| {
            let Some(op) = op else { return };
            op.defs()
                .iter()
                .filter(|&&reg| !is_stable(reg))
                .for_each(|&reg| facts.kill_group(Group::Reads(reg)));
            if matches!(
                op,
                Op::Store { .. } | Op::Clear { .. } | Op::CopyMemory { .. } | Op::Call(_)
            ) {
                facts.kill_group(Group::ReadsMemory);
            }
            let Some(&dst) = repeated.get(&point) else {
                return;
            };
            let mut regs = SmallVec::<[Reg; 3]>::new();
            op.for_each_use(|&reg| regs.push(reg));
            if !regs.contains(&dst) {
                regs.into_iter()
                    .chain([dst])
                    .filter(|&reg| !is_stable(reg))
                    .for_each(|reg| facts.add_to(Group::Reads(reg), point));
                if matches!(op, Op::Load { .. }) {
                    facts.add_to(Group::ReadsMemory, point);
                }
                facts.generate(point);
            }
        },
    );
    let Some(solution) = try_solve(&cfg, &available, context.checkpoint) else {
        return;
    };

    let mut renamed = SecondaryMap::<Reg, Option<Reg>>::new();
    let mut computed = FxHashMap::<Expression, SmallVec<[Point; 2]>>::default();
    for &block in dominators.preorder() {
        available.replay(&solution, block, |point, holding| {
            let rename = |reg: &mut Reg| *reg = renamed[*reg].unwrap_or(*reg);
            let code = &mut function.blocks[block];
            let Some(inst) = code.insts.get_mut(point.index) else {
                return code.exit.for_each_use_mut(rename);
            };
            inst.op.for_each_use_mut(rename);
            let Some(&dst) = repeated.get(&point) else {
                return;
            };
            let Some(expression) =
                Expression::of(function, &function.blocks[block].insts[point.index].op)
            else {
                return;
            };
            let earlier = computed.entry(expression).or_default();
            let Some(holder) = earlier
                .iter()
                .rev()
                .take(CANDIDATES)
                .find(|&&it| available.holds(it, holding))
            else {
                return earlier.push(point);
            };
            let holder = repeated[holder];
            function.blocks[block].insts[point.index].op = Op::Copy {
                dst,
                src: holder.into(),
            };
            renamed[dst] = (is_stable(dst) && is_stable(holder)).then_some(holder);
        });
    }
}

/// The instructions that are spelled like another, with their destinations. Only these are worth solving for.
fn repeated_computations(
    function: &Function,
    dominators: &Dominators,
    is_stable: impl Fn(Reg) -> bool,
) -> FxHashMap<Point, Reg> {
    let mut lookalikes = SecondaryMap::<Reg, Option<Reg>>::new();
    let (mut firsts, mut repeated) = (FxHashMap::default(), FxHashMap::default());
    for &block in dominators.preorder() {
        for (index, inst) in function.blocks[block].insts.iter().enumerate() {
            if Expression::of(function, &inst.op).is_none() {
                continue;
            }
            let (mut op, this) = (inst.op.clone(), (Point { block, index }, inst.op.defs()[0]));
            op.for_each_use_mut(|reg| *reg = lookalikes[*reg].unwrap_or(*reg));
            let first = *firsts.entry(Expression::of(function, &op)).or_insert(this);
            if first != this {
                repeated.extend([first, this]);
                lookalikes[this.1] = is_stable(this.1).then_some(first.1);
            }
        }
    }
    repeated
}
