//! Index-set splitting (Wolfe, *High Performance Compilers for Parallel Computing*, section 9.2):
//! a test of the counter against an invariant changes its outcome once. So the loop becomes two,
//! and neither has the test.
//!
//! ```text
//! for (i = 0; i < n; i++)             for (i = 0; i < min(k, n); i++) first;
//!     if (i < k) first;               for (; i < n; i++) second;
//!     else second;
//! ```
//!
//! If one of the two does nothing, as in a loop over half a matrix, `loop-deletion` removes it.
//!
//! ```before
//! function f(k) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B3: next)
//!   if i < k goto B2 else B3
//! B2:
//!   store [@last], i
//!   goto B3
//! B3:
//!   next = add i, 1
//!   if next < 100 goto B1 else B4
//! B4:
//!   return
//! }
//! ```
//! ```after
//! function f(k) {
//! B0:
//!   if k < 100 goto B8 else B7
//! B1:
//!   i.4 = phi(B2: next.5, B10: i.1)
//!   goto B2
//! B2:
//!   next.5 = add i.4, 1
//!   if next.5 < 100 goto B1 else B3
//! B3:
//!   return
//! B4:
//!   i.2 = phi(B6: next.2, B11: 0)
//!   goto B5
//! B5:
//!   store [@last], i.2
//!   goto B6
//! B6:
//!   next.2 = add i.2, 1
//!   if next.2 < %3 goto B4 else B9
//! B7:
//!   %3 = phi(B0: 100, B8: k)
//!   if 0 < %3 goto B11 else B9
//! B8:
//!   goto B7
//! B9:
//!   i.1 = phi(B7: 0, B6: next.2)
//!   if i.1 < 100 goto B10 else B3
//! B10:
//!   goto B1
//! B11:
//!   goto B4
//! }
//! ```

use super::branch::{Branch, Condition};
use super::counter::{Counter, holds_only_before_bound};
use super::nest::Nest;
use super::variables::BasicVariable;
use crate::analysis::LoopId;
use crate::ir::{BasicBlock, BinaryOp, Block, Exit, Function, Inst, Op, Operand, Test};
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass, ssa};

pub(crate) const SPLITTING: Pass = Pass::new("loop-splitting", run);

/// The most instructions in a loop that is copied.
const LARGEST_LOOP: usize = 120;
/// Each round splits a loop once, and the next may split the halves.
const ROUNDS: usize = 3;
/// The most instructions that the pass adds to a function.
const ALLOWANCE: usize = 800;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let mut room = ALLOWANCE;

    for _ in 0..ROUNDS {
        let Some(nest) = Nest::new(function) else {
            return;
        };
        let find = |id| Split::find(function, &nest, id);
        let splits: Vec<_> = nest.innermost().filter_map(find).collect();

        let old_block_count = function.blocks.len();
        for split in splits {
            let size = nest.size(function, split.id);
            if size <= LARGEST_LOOP.min(room) {
                room -= size;
                let origin = function.blocks[split.block].exit_origin;
                context.remark(origin, "splits the loop in two");
                split.apply(function, &nest);
            }
        }

        if function.blocks.len() == old_block_count {
            return;
        }
        ssa::construct(function);
    }
}

/// A branch that leads to `early` while `counter test threshold` holds, and to `late` from then on.
struct Split {
    id: LoopId,
    counter: Counter,
    block: Block,
    /// `<` or `<=`.
    test: Test,
    threshold: Operand,
    early: Block,
    late: Block,
}

impl Split {
    fn find(function: &Function, nest: &Nest, id: LoopId) -> Option<Self> {
        // A counter that wraps could come back to the early values.
        let variables = BasicVariable::find_all(function, nest, id);
        let counter = Counter::find(function, nest, id, &variables)?;
        let rises = counter.step > 0 && counter.is_strict() && counter.never_wraps(function);
        if !rises || !counter.is_guarded || counter.variable.is_pointer() {
            return None;
        }

        let mut blocks = nest.loops.blocks(id).iter();
        blocks.find_map(|&block| Self::at(block, function, nest, id, counter))
    }

    fn at(
        block: Block,
        function: &Function,
        nest: &Nest,
        id: LoopId,
        counter: Counter,
    ) -> Option<Self> {
        let branch = Branch::ending(function, block)?;
        let stays = |target| nest.loops.contains(id, target);
        if !stays(branch.then) || !stays(branch.otherwise) || branch.then == branch.otherwise {
            return None;
        }

        [branch.then, branch.otherwise]
            .into_iter()
            .find_map(|early| {
                let mut condition = branch.condition_for(early);
                if condition.right == counter.variable.current.into() {
                    condition = condition.swapped();
                }

                // The counter is known not to wrap only in the order of its own test.
                let Condition { test, left, right } = condition;
                let fits = left == counter.variable.current.into()
                    && nest.is_invariant(id, right)
                    && test.is_unsigned() == counter.test.is_unsigned()
                    && holds_only_before_bound(test, counter.step);
                fits.then_some(Self {
                    id,
                    counter,
                    block,
                    test,
                    threshold: right,
                    early,
                    late: branch.other_target(early),
                })
            })
    }

    /// A copy of the loop runs first, and the original takes up where it has stopped.
    ///
    /// ```text
    /// preheader -> limit -> the copy -> between -> the original -> exit
    ///                 \_________________/    \_____________________/
    /// ```
    fn apply(&self, function: &mut Function, nest: &Nest) {
        let preheader = nest.preheader(self.id);
        let (header, latch) = (nest.header(self.id), nest.latch(self.id));
        let variable = self.counter.variable;

        let copy_of = edges::copy_blocks(function, nest.loops.blocks(self.id));
        function.blocks[copy_of[&self.block]].exit = Exit::Jump(copy_of[&self.early]);
        function.blocks[self.block].exit = Exit::Jump(self.late);

        let (entry, limit) = self.emit_limit(function, preheader);
        let between = self.new_block(function, Exit::Unreachable);
        let below = |value: Operand, bound, then, otherwise| Exit::Branch {
            test: self.counter.test,
            left: value,
            right: bound,
            then,
            otherwise,
        };
        let next = variable.next.into();
        function.blocks[entry].exit = below(variable.start, limit, copy_of[&header], between);
        function.blocks[copy_of[&latch]].exit = below(next, limit, copy_of[&header], between);

        // `between` gets a phi for each of the header's, with the values that the copy has left.
        let mut resumed = variable.start;
        for position in 0..function.blocks[header].phi_count() {
            let early_phi = &mut function.blocks[copy_of[&header]].insts[position];
            rename_edge(&mut early_phi.op, preheader, entry, None);

            let mut phi = early_phi.clone();
            let original = phi.op.defs()[0];
            let dst = function.version_of(original);
            phi.op.defs_mut()[0] = dst;
            function.blocks[between].insts.push(phi);

            let late_phi = &mut function.blocks[header].insts[position];
            rename_edge(&mut late_phi.op, preheader, between, Some(dst.into()));
            if original == variable.current {
                resumed = dst.into();
            }
        }

        // If the copy is skipped, the loop's guard shows that the original is not.
        let exit = self.counter.exit;
        function.blocks[between].exit = below(resumed, self.counter.bound, header, exit);
        edges::copy_sources(function, exit, latch, between);
    }

    /// Adds blocks after the preheader that find where the first loop stops. Returns the last of
    /// them, and that limit.
    fn emit_limit(&self, function: &mut Function, preheader: Block) -> (Block, Operand) {
        let bound = self.counter.bound;
        let join = self.new_block(function, Exit::Unreachable);
        let nearer = self.new_block(function, Exit::Jump(join));
        let origin = function.blocks[join].exit_origin;

        // Below the bound, one more than the threshold cannot wrap.
        let is_inclusive = matches!(self.test, Test::Le | Test::LeUnsigned);
        let mut code = Emitter::new(function, origin);
        let first_late = code.immediate(BinaryOp::Add, self.threshold, is_inclusive.into());
        code.append_to(nearer);

        let dst = function.temporary(function.type_of(bound));
        let sources = vec![(preheader, bound), (nearer, first_late)];
        let op = Op::Phi { dst, sources };
        function.blocks[join].insts.push(Inst { op, origin });

        function.blocks[preheader].exit = Exit::Branch {
            test: self.counter.test,
            left: self.threshold,
            right: bound,
            then: nearer,
            otherwise: join,
        };
        (join, dst.into())
    }

    fn new_block(&self, function: &mut Function, exit: Exit) -> Block {
        let origin = function.blocks[self.block].exit_origin;
        function.blocks.push(BasicBlock::empty(exit, origin))
    }
}

/// Makes a phi expect from `new` what it expected from `old`, or else `value`.
fn rename_edge(phi: &mut Op, old: Block, new: Block, value: Option<Operand>) {
    if let Op::Phi { sources, .. } = phi {
        for (from, source) in sources.iter_mut().filter(|(from, _)| *from == old) {
            *from = new;
            *source = value.unwrap_or(*source);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SPLITTING;
    use crate::opt::testing::check_prevented;

    const HALF: &str = "
        function f(k, n) {
        B0:
          if 0 < n goto B1 else B5
        B1:
          goto B2
        B2:
          i = phi(B1: 0, B4: next)
          if k < i goto B4 else B3
        B3:
          store [@last], i
          goto B4
        B4:
          next = add i, 1
          if next < n goto B2 else B5
        B5:
          return
        }";

    #[test]
    fn the_outcome_must_change_only_once() {
        check_prevented(SPLITTING, HALF, "k < i", "k != i");
        check_prevented(SPLITTING, HALF, "k < i", "k <u i");
        check_prevented(SPLITTING, HALF, "add i, 1", "add i, 2");
    }

    #[test]
    fn the_first_iteration_must_be_within_the_bound() {
        check_prevented(SPLITTING, HALF, "0 < n", "0 != n");
    }
}
