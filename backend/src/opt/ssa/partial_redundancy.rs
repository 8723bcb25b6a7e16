//! Partial redundancy elimination (Morel and Renvoise, 1979), in the simple form that SSA allows.
//!
//! A computation at the top of a join is *partially redundant* if all the edges but one have its
//! value already. It moves to the edge that lacks it, and a phi takes its place. No path gets
//! longer.
//!
//! A loop's header is a join too. Here each iteration loads what the one before has stored, so only
//! the first needs its load:
//!
//! ```before
//! function f(a: i64, end: i64) {
//! B0:
//!   goto B1
//! B1:
//!   p: i64 = phi(B0: a, B1: next)
//!   previous = load [p]
//!   twice = add previous, previous
//!   store [p + 4], twice
//!   next: i64 = offset p, 4L
//!   if next != end goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f(a: i64, end: i64) {
//! B0:
//!   previous.1 = load [a]
//!   goto B1
//! B1:
//!   previous = phi(B0: previous.1, B1: twice)
//!   p: i64 = phi(B0: a, B1: next)
//!   twice = add previous, previous
//!   store [p + 4], twice
//!   next: i64 = offset p, 4L
//!   if next != end goto B1 else B2
//! B2:
//!   return
//! }
//! ```

use cranelift_entity::SecondaryMap;

use super::hoisting::is_barrier;
use crate::analysis::{Cfg, Expression};
use crate::ir::{Access, Address, Base, BinaryOp, Block, Exit, Function, Inst, Op, Operand, Reg};
use crate::opt::facts::alias::Aliases;
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass};

pub(crate) const PARTIAL_REDUNDANCY: Pass = Pass::new("partial-redundancy", run);

/// A join with more edges is left alone.
const MOST_EDGES: usize = 4;
/// How many instructions are looked at, down from the top of a join and up from each edge.
const FARTHEST: usize = 48;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let finder = Finder {
        aliases: Aliases::new(function, context.program),
        steps: constant_steps(function),
        cfg: &cfg,
    };

    for &join in cfg.reverse_postorder() {
        if !(2..=MOST_EDGES).contains(&cfg.predecessors(join).len()) {
            continue;
        }

        let first = function.blocks[join].phi_count();
        let end = function.blocks[join].insts.len().min(first + FARTHEST);
        for position in first..end {
            let Inst { ref op, origin } = function.blocks[join].insts[position];
            if is_barrier(op) {
                break;
            }

            if let Some(edges) = finder.redundancy(function, join, position) {
                context.remark(origin, "reuses an earlier value");
                finder.replace_with_phi(function, join, position, edges);
            }
        }
    }
}

/// For each `next = offset p, constant`, the address that `next` holds.
fn constant_steps(function: &Function) -> SecondaryMap<Reg, Option<Address>> {
    let mut steps = SecondaryMap::new();

    for inst in function.insts() {
        if let Op::Binary {
            dst,
            op: BinaryOp::Offset,
            left: Operand::Reg(pointer),
            right,
        } = inst.op
            && let Some(Ok(offset)) = right.as_int().map(i32::try_from)
        {
            let base = Base::Reg(pointer);
            steps[dst] = Some(Address { base, offset });
        }
    }
    steps
}

/// What one edge into a join has of a computation.
enum OnEdge {
    Available(Operand),
    /// The computation, in terms of the values on that edge.
    Missing(Op),
}

struct Finder<'a> {
    cfg: &'a Cfg,
    aliases: Aliases<'a>,
    steps: SecondaryMap<Reg, Option<Address>>,
}

impl Finder<'_> {
    /// What each edge has of the instruction at `position`, if it is worth moving.
    fn redundancy(&self, function: &Function, join: Block, position: usize) -> Option<Vec<OnEdge>> {
        let (before, rest) = function.blocks[join].insts.split_at(position);
        let op = &rest[0].op;
        if !is_costly(op) || before.iter().any(|inst| self.blocks(&inst.op, op)) {
            return None;
        }

        let mut edges = Vec::new();
        let mut has_missing = false;
        for &from in self.cfg.predecessors(join) {
            let translated = translate(op, before, from)?;
            if let Some(value) = self.available(function, from, &translated) {
                edges.push(OnEdge::Available(value));
                continue;
            }

            // Moving it to a back edge would gain nothing, and another edge would need a new block.
            let is_back_edge = self.cfg.position(from) >= self.cfg.position(join);
            if has_missing || is_back_edge || function.blocks[from].exit != Exit::Jump(join) {
                return None;
            }
            has_missing = true;
            edges.push(OnEdge::Missing(translated));
        }
        Some(edges)
    }

    /// Whether `op` cannot move above `earlier`, which is in its own block.
    fn blocks(&self, earlier: &Op, op: &Op) -> bool {
        let feeds_it = || earlier.defs().iter().any(|reg| op.uses().contains(reg));
        !earlier.is_phi() && (self.aliases.disturbs(earlier, op) || feeds_it())
    }

    /// Looks back from the end of `block` for the value of `op`, as far as the nearest join.
    fn available(&self, function: &Function, block: Block, op: &Op) -> Option<Operand> {
        let op = self.through_step(op);
        let expression = Expression::of(function, &op)?;

        let only_predecessor = |&block: &Block| match *self.cfg.predecessors(block) {
            [only] => Some(only),
            _ => None,
        };
        let blocks = std::iter::successors(Some(block), only_predecessor).take(FARTHEST);
        let earlier = blocks.flat_map(|block| function.blocks[block].insts.iter().rev());

        for inst in earlier.take(FARTHEST) {
            if Expression::of(function, &inst.op) == Some(expression) {
                return Some(inst.op.defs()[0].into());
            }
            if let Some(value) = stored_value(&inst.op, expression) {
                return Some(value);
            }

            // A value that outlives a call costs more than computing it again.
            if is_barrier(&inst.op) || self.aliases.disturbs(&inst.op, &op) {
                break;
            }
        }
        None
    }

    /// After `next = offset p, 4`, a load of `[next]` is a load of `[p + 4]`.
    fn through_step(&self, op: &Op) -> Op {
        let mut op = op.clone();

        op.for_each_address_mut(|address| {
            if let Base::Reg(pointer) = address.base
                && let Some(step) = self.steps[pointer]
                && let Some(offset) = step.offset.checked_add(address.offset)
            {
                *address = Address { offset, ..step };
            }
        });
        op
    }

    fn replace_with_phi(
        &self,
        function: &mut Function,
        join: Block,
        position: usize,
        edges: Vec<OnEdge>,
    ) {
        let inst = &function.blocks[join].insts[position];
        let (dst, origin) = (inst.op.defs()[0], inst.origin);

        let mut sources = Vec::new();
        for (&from, edge) in self.cfg.predecessors(join).iter().zip(edges) {
            let value = match edge {
                OnEdge::Available(value) => value,
                OnEdge::Missing(mut op) => {
                    let result = function.version_of(dst);
                    op.defs_mut()[0] = result;
                    function.blocks[from].insts.push(Inst { op, origin });
                    result.into()
                }
            };
            sources.push((from, value));
        }

        let insts = &mut function.blocks[join].insts;
        insts[position].op = Op::Phi { dst, sources };
        insts[..=position].rotate_right(1);
    }
}

/// Simple arithmetic is no dearer than the copy that its phi may need.
fn is_costly(op: &Op) -> bool {
    match *op {
        Op::Load { volatile, .. } => !volatile,
        Op::Binary { op, right, .. } => {
            let is_shift = right.as_int().is_some_and(|n| n.count_ones() == 1);
            op.is_division() || (op == BinaryOp::Mul && !is_shift)
        }
        _ => false,
    }
}

/// `op` with the value that each of the `phis` takes on the edge from `from`.
fn translate(op: &Op, phis: &[Inst], from: Block) -> Option<Op> {
    let source_of = |reg: Reg| {
        phis.iter().find_map(|inst| match &inst.op {
            Op::Phi { dst, sources } if *dst == reg => edges::source_from(sources, from),
            _ => None,
        })
    };

    // The base of an address cannot be a constant.
    let becomes_constant = |reg| matches!(source_of(reg), Some(Operand::Const(_)));
    if matches!(op, Op::Load { .. }) && op.uses().into_iter().any(becomes_constant) {
        return None;
    }

    let mut translated = op.clone();
    translated.substitute(|reg| source_of(reg).unwrap_or(reg.into()));
    Some(translated)
}

/// What `store` writes, if the load `expression` would read just that.
fn stored_value(store: &Op, expression: Expression) -> Option<Operand> {
    match *store {
        Op::Store {
            value,
            access: access @ Access::Whole(_),
            address,
            volatile: false,
        } if expression == Expression::Load(access, address) => Some(value),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::PARTIAL_REDUNDANCY;
    use crate::opt::testing::check_prevented;

    const DIAMOND: &str = "
        function f(p: i64, q: i64, c) -> i32 {
        B0:
          if c != 0 goto B1 else B2
        B1:
          x = load [p]
          store [p + 4], x
          goto B3
        B2:
          goto B3
        B3:
          store [p + 8], c
          y = load [p]
          return y
        }";

    #[test]
    fn no_store_may_change_the_value_on_its_way() {
        check_prevented(PARTIAL_REDUNDANCY, DIAMOND, "[p + 4]", "[q]");
        check_prevented(PARTIAL_REDUNDANCY, DIAMOND, "[p + 8]", "[q]");
    }

    #[test]
    fn a_load_that_may_not_run_stays() {
        check_prevented(PARTIAL_REDUNDANCY, DIAMOND, "store [p + 8], c", "call @g()");
    }

    #[test]
    fn a_volatile_load_is_not_reused() {
        check_prevented(PARTIAL_REDUNDANCY, DIAMOND, "x = load", "x = load volatile");
        check_prevented(PARTIAL_REDUNDANCY, DIAMOND, "y = load", "y = load volatile");
    }

    #[test]
    fn a_path_that_avoids_the_join_gets_no_load() {
        let branch = "B2:\nif c == 5 goto B3 else B2";
        check_prevented(
            PARTIAL_REDUNDANCY,
            DIAMOND,
            "B2:\n          goto B3",
            branch,
        );
    }
}
