//! Reassociation (Muchnick, section 12.3.1): reads a tree of integer sums, differences and constant
//! multiples as one `linear` form, and writes it out again if that is cheaper.
//!
//! Like terms cancel: `(a + b) - a` is `b`. And the terms that a loop does not change are summed
//! first, so that code motion can take their sum out of the loop. Here `(a + i) + b` becomes
//! `(a + b) + i`, and dead-code elimination will remove `partial`:
//!
//! ```before
//! function f(a, b) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: sum)
//!   partial = add a, i
//!   sum = add partial, b
//!   if sum < 100 goto B1 else B2
//! B2:
//!   return sum
//! }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: sum)
//!   partial = add a, i
//!   %5 = add a, b
//!   sum = add %5, i
//!   if sum < 100 goto B1 else B2
//! B2:
//!   return sum
//! }
//! ```

mod linear;

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use self::linear::{Linear, multiplication_cost};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{BinaryOp, Block, Function, Op, Operand, Reg, Type, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const REASSOCIATION: Pass = Pass::new("reassociation", run);

/// A form with this many terms is not made part of a larger one.
const MOST_TERMS: usize = 8;

fn run(function: &mut Function, _: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let mut forest = Forest {
        loops: Loops::new(&cfg, &Dominators::new(&cfg)),
        usage: find_usage(function),
        trees: SecondaryMap::new(),
        block: Function::ENTRY,
    };

    // In this order, the trees of the operands are ready before they are needed.
    for &block in cfg.reverse_postorder() {
        forest.block = block;
        Emitter::rewrite(function, block, |code, op| forest.reassociate(code, op));
    }
}

/// An operand of a linear operator, and what the operator multiplies it by.
#[derive(Clone, Copy)]
struct Summand {
    operand: Operand,
    factor: i64,
}

/// Reads an instruction as a sum, if it is linear. `sub a, b` is `1 * a + -1 * b`.
fn summands(op: &Op, function: &Function) -> Option<SmallVec<[Summand; 2]>> {
    let times = |factor, operand| Summand { operand, factor };

    match *op {
        // Floats round differently when their operations are done in another order.
        Op::Unary { dst, .. } | Op::Binary { dst, .. } if function.regs[dst].ty.is_float() => None,
        Op::Unary {
            op: UnaryOp::Neg,
            src,
            ..
        } => Some(smallvec![times(-1, src)]),
        Op::Binary {
            op, left, right, ..
        } => match op {
            BinaryOp::Add => Some(smallvec![times(1, left), times(1, right)]),
            BinaryOp::Sub => Some(smallvec![times(1, left), times(-1, right)]),
            BinaryOp::Mul => Some(smallvec![times(right.as_int()?, left)]),
            _ => None,
        },
        _ => None,
    }
}

/// Where a register is defined, and how it is used.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// `None` for a parameter.
    defined_in: Option<Block>,
    use_count: u32,
    /// Whether the last instruction that reads it is linear, and in the block that defines it.
    feeds_linear_op: bool,
}

impl Usage {
    /// Whether the register is an inner node of a tree: it is dead once the root is rewritten.
    fn is_inner(self) -> bool {
        self.use_count == 1 && self.feeds_linear_op
    }
}

fn find_usage(function: &Function) -> SecondaryMap<Reg, Usage> {
    let mut usage = SecondaryMap::<Reg, Usage>::new();

    for (block, code) in &function.blocks {
        for inst in &code.insts {
            let is_linear = summands(&inst.op, function).is_some();
            inst.op.for_each_use(|&reg| {
                let usage = &mut usage[reg];
                usage.use_count += 1;
                usage.feeds_linear_op = is_linear && usage.defined_in == Some(block);
            });

            for &reg in inst.op.defs() {
                usage[reg].defined_in = Some(block);
            }
        }
        code.exit.for_each_use(|&reg| usage[reg].use_count += 1);
    }
    usage
}

/// What is known of a register that a linear operator defines.
#[derive(Clone, Default)]
struct Tree {
    /// Its value, in terms of registers that other instructions need anyway.
    shallow: Linear,
    /// Its value, looking through those registers too. More terms may cancel in this form.
    deep: Linear,
    /// What the code costs as it stands. This counts the instructions that only this register
    /// needs, and that cannot leave their loop.
    cost: u32,
    /// Whether its value changes as the loop runs.
    varies: bool,
}

/// The trees of all the registers that the walk has passed.
struct Forest {
    loops: Loops,
    usage: SecondaryMap<Reg, Usage>,
    trees: SecondaryMap<Reg, Option<Box<Tree>>>,
    /// The block that is being rewritten.
    block: Block,
}

impl Forest {
    /// Records the instruction's tree. If there is cheaper code for it, emits that code and returns
    /// its result.
    fn reassociate(&mut self, code: &mut Emitter<'_>, op: &Op) -> Option<Operand> {
        let summands = summands(op, code.function)?;
        let dst = op.defs()[0];
        let ty = code.function.regs[dst].ty;
        let tree = self.tree_of(&summands, ty);

        // An inner node is left for its root to rewrite.
        let is_root = !self.is_inner_node(dst, &tree);
        let result = if is_root {
            self.emit_if_cheaper(&tree, code, ty)
        } else {
            None
        };

        self.trees[dst] = Some(Box::new(tree));
        result
    }

    fn tree_of(&self, summands: &[Summand], ty: Type) -> Tree {
        let mut tree = Tree::default();
        for &summand in summands {
            self.add_summand(&mut tree, summand, ty);
        }

        // The operator itself: a multiplication, or else one instruction.
        if tree.varies {
            tree.cost += multiplication_cost(summands[0].factor).max(1);
        }
        tree
    }

    fn add_summand(&self, tree: &mut Tree, Summand { operand, factor }: Summand, ty: Type) {
        let leaf = Linear::of(operand);
        let mut shallow = &leaf;
        let mut deep = &leaf;
        let mut varies = operand.as_reg().is_some_and(|reg| self.varies(reg));

        if let Operand::Reg(reg) = operand
            && let Some(subtree) = &self.trees[reg]
        {
            // What was computed before the loop is best left whole.
            if varies && subtree.deep.term_count() < MOST_TERMS {
                deep = &subtree.deep;
            }
            if self.is_inner_node(reg, subtree) {
                shallow = &subtree.shallow;
                varies = subtree.varies;
                tree.cost += subtree.cost;
            }
        }

        tree.shallow.add_multiple(shallow, factor, ty);
        tree.deep.add_multiple(deep, factor, ty);
        tree.varies |= varies;
    }

    fn emit_if_cheaper(&self, tree: &Tree, code: &mut Emitter<'_>, ty: Type) -> Option<Operand> {
        let varies = |reg| self.varies(reg);
        let best = if tree.deep.cost(varies) < tree.shallow.cost(varies) {
            &tree.deep
        } else {
            &tree.shallow
        };

        if best.cost(varies) >= tree.cost {
            return None;
        }
        Some(best.clone().emit(code, ty, varies))
    }

    fn is_inner_node(&self, reg: Reg, tree: &Tree) -> bool {
        self.usage[reg].is_inner() && tree.shallow.term_count() < MOST_TERMS
    }

    /// Whether the register is defined in the current block's loop. Outside loops nothing can be
    /// hoisted, so every register counts as varying there.
    fn varies(&self, reg: Reg) -> bool {
        let Some(innermost) = self.loops.innermost(self.block) else {
            return true;
        };

        let definition = self.usage[reg].defined_in;
        definition.is_some_and(|block| self.loops.contains(innermost, block))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::REASSOCIATION;
    use crate::opt::testing::{check, check_prevented};

    const CANCELLING: &str = "
        function f(a: i32, b: i32, c: i32) -> i32 {
        B0:
          sum: i32 = add a, b
          rest: i32 = sub sum, a
          return rest
        }";

    #[test]
    fn like_terms_cancel() {
        check(
            REASSOCIATION,
            CANCELLING,
            expect![[r#"
            function f(a, b, c) -> i32 {
            B0:
              sum = add a, b
              rest = b
              return rest
            }
        "#]],
        );
    }

    #[test]
    fn floats_are_left_in_their_order() {
        check_prevented(REASSOCIATION, CANCELLING, "i32", "f32");
    }

    #[test]
    fn a_sum_that_would_get_no_cheaper_is_left_alone() {
        check_prevented(REASSOCIATION, CANCELLING, "sub sum, a", "sub sum, c");
    }
}
