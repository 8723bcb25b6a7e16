//! Global common-subexpression elimination (Dragon book, section 9.1): does not compute again what
//! a register still holds.
//!
//! ```before
//! function f(a, b, c) -> i32 {
//! B0:
//!   x = add a, b
//!   if c != 0 goto B1 else B2
//! B1:
//!   y = add a, b
//!   return y
//! B2:
//!   a = 0
//!   z = add a, b
//!   return z
//! }
//! ```
//! ```after
//! function f(a, b, c) -> i32 {
//! B0:
//!   x = add a, b
//!   if c != 0 goto B1 else B2
//! B1:
//!   y = x
//!   return x
//! B2:
//!   a = 0
//!   z = add a, b
//!   return z
//! }
//! ```
//!
//! The `available` view shows the textbook's analysis, whose facts are expressions such as `a + b`.
//! It says that a value has been computed, but not where it is. So this pass solves a problem of
//! its own, with the same solver, whose facts are whole instructions: `x = a + b` is available
//! until `a`, `b` or `x` is assigned. Then a later `a + b` is a copy of `x`.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{
    BitSet, Cfg, Direction, Dominators, Expression, GenKill, GenKillBuilder, Group, Meet, Point,
    try_solve,
};
use crate::ir::{Function, Op, Reg};
use crate::opt::facts::definitions::Definitions;
use crate::opt::{Context, Pass};

pub(crate) const COMMON_SUBEXPRESSIONS: Pass = Pass::new("common-subexpressions", run);

/// How many of an expression's earlier computations are considered.
const MOST_CANDIDATES: usize = 4;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let repeats = Repeats::find(function, &dominators);
    if repeats.destinations.is_empty() {
        return;
    }

    let analysis = available_instructions(function, &repeats);
    let Some(solution) = try_solve(&cfg, &analysis, context.checkpoint) else {
        return;
    };

    let mut eliminator = Eliminator {
        repeats: &repeats,
        analysis: &analysis,
        computed_at: FxHashMap::default(),
        renamed: SecondaryMap::new(),
    };
    for &block in dominators.preorder() {
        analysis.replay(&solution, block, |point, available| {
            eliminator.visit(function, point, available);
        });
    }
}

/// The instructions that are spelled like another. Only these are worth solving for.
struct Repeats {
    destinations: FxHashMap<Point, Reg>,
    definitions: Definitions,
}

impl Repeats {
    fn find(function: &Function, dominators: &Dominators) -> Self {
        let mut this = Self {
            destinations: FxHashMap::default(),
            definitions: Definitions::new(function, dominators),
        };
        let mut first_of = FxHashMap::default();
        // If `%2` repeats `%1`, then `%2 * 4` is spelled like `%1 * 4`.
        let mut lookalikes = SecondaryMap::<Reg, Option<Reg>>::new();

        for &block in dominators.preorder() {
            for (index, inst) in function.blocks[block].insts.iter().enumerate() {
                let Some(expression) = spelled_with(function, &inst.op, &lookalikes) else {
                    continue;
                };
                let point = Point { block, index };
                let dst = inst.op.defs()[0];

                let (first_point, first_dst) = *first_of.entry(expression).or_insert((point, dst));
                if first_point != point {
                    this.destinations.insert(first_point, first_dst);
                    this.destinations.insert(point, dst);
                    lookalikes[dst] = this.is_assigned_once(dst).then_some(first_dst);
                }
            }
        }
        this
    }

    /// Such a register never changes, so nothing kills a fact about it.
    fn is_assigned_once(&self, reg: Reg) -> bool {
        self.definitions.only(reg).is_some()
    }
}

/// The expression that `op` computes, with each register replaced by its lookalike.
fn spelled_with(
    function: &Function,
    op: &Op,
    lookalikes: &SecondaryMap<Reg, Option<Reg>>,
) -> Option<Expression> {
    Expression::of(function, op)?;

    let mut op = op.clone();
    op.for_each_use_mut(|reg| *reg = lookalikes[*reg].unwrap_or(*reg));
    Expression::of(function, &op)
}

/// A fact is the point of an instruction whose register still holds the value of its expression.
fn available_instructions(function: &Function, repeats: &Repeats) -> GenKill<Point> {
    let builder = GenKillBuilder::new(Direction::Forward, Meet::Intersection);

    builder.build(function, |facts, point, op| {
        let Some(op) = op else { return };

        for &reg in op.defs() {
            if !repeats.is_assigned_once(reg) {
                facts.kill_group(Group::Reads(reg));
            }
        }
        if op.may_write_memory() {
            facts.kill_group(Group::ReadsMemory);
        }

        // `i = i + 1` does not leave `i + 1` in `i`.
        if let Some(&dst) = repeats.destinations.get(&point)
            && !op.uses().contains(&dst)
        {
            for reg in op.uses().into_iter().chain([dst]) {
                if !repeats.is_assigned_once(reg) {
                    facts.add_to(Group::Reads(reg), point);
                }
            }
            if matches!(op, Op::Load { .. }) {
                facts.add_to(Group::ReadsMemory, point);
            }
            facts.generate(point);
        }
    })
}

/// Replaces the repeated computations, in a preorder of the dominator tree.
struct Eliminator<'a> {
    repeats: &'a Repeats,
    analysis: &'a GenKill<Point>,
    /// The computations of each expression that have been kept so far.
    computed_at: FxHashMap<Expression, SmallVec<[Point; 2]>>,
    /// A temporary that repeats another is renamed at once, so that what is built on it is found
    /// in the same walk.
    renamed: SecondaryMap<Reg, Option<Reg>>,
}

impl Eliminator<'_> {
    fn visit(&mut self, function: &mut Function, point: Point, available: &BitSet) {
        self.rename_operands(function, point);

        let Some(&dst) = self.repeats.destinations.get(&point) else {
            return;
        };
        let op = &function.blocks[point.block].insts[point.index].op;
        let Some(expression) = Expression::of(function, op) else {
            return;
        };

        let Some(holder) = self.holder_of(expression, available) else {
            self.computed_at.entry(expression).or_default().push(point);
            return;
        };
        function.blocks[point.block].insts[point.index].op = Op::Copy {
            dst,
            src: holder.into(),
        };

        if self.repeats.is_assigned_once(dst) && self.repeats.is_assigned_once(holder) {
            self.renamed[dst] = Some(holder);
        }
    }

    fn rename_operands(&self, function: &mut Function, point: Point) {
        let rename = |reg: &mut Reg| *reg = self.renamed[*reg].unwrap_or(*reg);

        let block = &mut function.blocks[point.block];
        match block.insts.get_mut(point.index) {
            Some(inst) => inst.op.for_each_use_mut(rename),
            None => block.exit.for_each_use_mut(rename),
        }
    }

    /// A register that holds the expression's value, where the facts are `available`.
    fn holder_of(&self, expression: Expression, available: &BitSet) -> Option<Reg> {
        let earlier = self.computed_at.get(&expression)?;
        let mut candidates = earlier.iter().rev().take(MOST_CANDIDATES);

        let point = candidates.find(|&&point| self.analysis.holds(point, available))?;
        Some(self.repeats.destinations[point])
    }
}

#[cfg(test)]
mod tests {
    use super::COMMON_SUBEXPRESSIONS;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_store_may_change_what_a_load_gives() {
        check_unchanged(
            COMMON_SUBEXPRESSIONS,
            "function f(p: i64, q: i64) -> i32 {
            B0:
              old = load [p]
              store [q], 0
              new = load [p]
              change = sub new, old
              return change
            }",
        );
    }

    #[test]
    fn a_value_whose_register_was_overwritten_is_computed_again() {
        check_unchanged(
            COMMON_SUBEXPRESSIONS,
            "function f(a, b) -> i32 {
            B0:
              x = add a, b
              x = mul x, x
              y = add a, b
              return y
            }",
        );
    }
}
