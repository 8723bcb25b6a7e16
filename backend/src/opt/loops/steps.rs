//! Keeps the old and the new value of an induction variable from being live together, which would
//! cost a copy and a jump in every iteration. It runs last, since value numbering would undo it.
//!
//! - If the loop reads the old value after the step, the latch gets a step of its own.
//! - If the code after the loop reads the old value, it takes one step back from the new one.
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   next = add i, 1
//!   call @pair(next, i)
//!   if next < n goto B1 else B2
//! B2:
//!   return i
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next.1)
//!   next = add i, 1
//!   call @pair(next, i)
//!   next.1 = add i, 1
//!   if next.1 < n goto B1 else B3
//! B2:
//!   return i.1
//! B3:
//!   i.1 = add next.1, -1
//!   goto B2
//! }
//! ```

use cranelift_entity::SecondaryMap;

use super::branch::Branch;
use super::nest::Nest;
use super::variables::BasicVariable;
use crate::analysis::{LoopId, Point};
use crate::ir::{Block, Function, Inst, Op, Operand, Reg};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass, ssa};

pub(crate) const LATE_STEPS: Pass = Pass::new("late-steps", run);

/// A loop's basic variable with a constant step.
struct Stepped {
    id: LoopId,
    variable: BasicVariable,
    step: i64,
}

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let uses = find_uses(function);

    let mut delayed = Vec::new();
    let mut undone = Vec::new();
    for id in nest.outside_in() {
        for variable in BasicVariable::find_all(function, &nest, id) {
            let Some(step) = variable.step.as_int() else {
                continue;
            };
            let stepped = || Stepped { id, variable, step };
            let uses = &uses[variable.current];

            if stepped().is_read_after_step(function, &nest, uses) {
                delayed.push(stepped());
            }
            if let Some(exit) = stepped().exit_that_reads(function, &nest, uses) {
                undone.push((stepped(), exit));
            }
        }
    }

    for stepped in &delayed {
        let origin = function.blocks[nest.latch(stepped.id)].exit_origin;
        context.remark(origin, "steps at the end of the iteration");
        stepped.step_again_in_latch(function, &nest);
    }
    for (stepped, exit) in &undone {
        stepped.step_back_at(*exit, function, &nest);
    }
    if !undone.is_empty() {
        ssa::construct(function);
    }
}

/// Where the result of each phi is read.
fn find_uses(function: &Function) -> SecondaryMap<Reg, Vec<Point>> {
    let mut is_phi = SecondaryMap::<Reg, bool>::new();
    for inst in function.insts().filter(|inst| inst.op.is_phi()) {
        is_phi[inst.op.defs()[0]] = true;
    }

    let mut uses = SecondaryMap::<Reg, Vec<Point>>::new();
    for (block, code) in &function.blocks {
        let reads = code.insts.iter().map(|inst| inst.op.uses());
        for (index, regs) in reads.chain([code.exit.uses()]).enumerate() {
            for reg in regs.into_iter().filter(|&reg| is_phi[reg]) {
                uses[reg].push(Point { block, index });
            }
        }
    }
    uses
}

impl Stepped {
    fn is_read_after_step(&self, function: &Function, nest: &Nest, uses: &[Point]) -> bool {
        let next = self.variable.next;
        let Some(block) = nest.defined_in[next] else {
            return false;
        };
        let insts = &function.blocks[block].insts;
        let step_index = insts.iter().position(|inst| inst.op.defs() == [next]);

        // A test of the old value, as in `while (n--)`, comes after any step.
        let latch_exit = &function.blocks[nest.latch(self.id)].exit;
        if latch_exit.uses().contains(&self.variable.current) {
            return false;
        }

        let step = (nest.cfg.position(block), step_index);
        uses.iter().any(|point| {
            nest.loops.contains(self.id, point.block)
                && (nest.cfg.position(point.block), Some(point.index)) > step
        })
    }

    /// The block to which the latch leaves the loop, if the old value is read from there on.
    fn exit_that_reads(&self, function: &Function, nest: &Nest, uses: &[Point]) -> Option<Block> {
        let latch = nest.latch(self.id);
        let exit = Branch::ending(function, latch)?.other_target(nest.header(self.id));
        let tests_old_value = function.blocks[latch]
            .exit
            .uses()
            .contains(&self.variable.current);

        let follows_exit = |point: &Point| {
            !nest.loops.contains(self.id, point.block)
                && nest.cfg.position(point.block) >= nest.cfg.position(exit)
        };
        let leaves = !nest.loops.contains(self.id, exit);
        (leaves && !tests_old_value && uses.iter().any(follows_exit)).then_some(exit)
    }

    /// The first step stays for its other readers.
    fn step_again_in_latch(&self, function: &mut Function, nest: &Nest) {
        let BasicVariable { current, next, .. } = self.variable;
        let latch = nest.latch(self.id);
        let late = function.version_of(next);

        let step = self.step_from(current, self.step, late, function, latch);
        let code = &mut function.blocks[latch];
        code.insts.push(step);
        code.exit
            .substitute(|reg| if reg == next { late } else { reg }.into());

        *self.latch_source(function, nest) = late.into();
    }

    /// Assigns the old value's register a second time, on the way out.
    fn step_back_at(&self, exit: Block, function: &mut Function, nest: &Nest) {
        let latch = nest.latch(self.id);
        let header = nest.header(self.id);
        let next = self.latch_source(function, nest).as_reg();
        let next = next.expect("a step has a register");

        // An earlier variable may have split the edge already.
        let target = Branch::ending(function, latch).map_or(exit, |it| it.other_target(header));
        let way_out = edges::funnel(function, &[latch], target);

        let back = self.step.wrapping_neg();
        let step = self.step_from(next, back, self.variable.current, function, latch);
        function.blocks[way_out].insts.push(step);
    }

    fn step_from(&self, from: Reg, by: i64, dst: Reg, function: &Function, latch: Block) -> Inst {
        Inst {
            op: Op::Binary {
                dst,
                op: self.variable.op,
                left: from.into(),
                right: Operand::int(function.regs[dst].ty, by),
            },
            origin: function.blocks[latch].exit_origin,
        }
    }

    /// What the variable's phi takes from the latch.
    fn latch_source<'f>(&self, function: &'f mut Function, nest: &Nest) -> &'f mut Operand {
        let mut phis = function.blocks[nest.header(self.id)].phis_mut();
        let phi = phis.find(|(dst, _)| *dst == self.variable.current);
        let (_, sources) = phi.expect("the variable has a phi");

        let latch = nest.latch(self.id);
        let source = sources.iter_mut().find(|(from, _)| *from == latch);
        &mut source.expect("the latch leads to the header").1
    }
}

#[cfg(test)]
mod tests {
    use super::LATE_STEPS;
    use crate::opt::testing::check_prevented;

    #[test]
    fn a_variable_whose_old_value_dies_at_its_step_stays() {
        let text = "
            function f(n) {
            B0:
              goto B1
            B1:
              i = phi(B0: 0, B1: next)
              next = add i, 1
              call @g(i)
              if next < n goto B1 else B2
            B2:
              return
            }";
        check_prevented(LATE_STEPS, text, "@g(i)", "@g(next)");
    }
}
