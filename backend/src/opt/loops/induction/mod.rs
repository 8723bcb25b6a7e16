//! Strength reduction of induction variables (Allen, Cocke and Kennedy, "Reduction of operator
//! strength", 1981).
//!
//! A value that grows by the same amount in each iteration gets a variable of its own, which is
//! stepped instead of computed. That is done for addresses and for products. `affine` finds such
//! values.
//!
//! Here the address `a + 4 * i` becomes a pointer that moves by 4. The old computation is left
//! for dead-code elimination.
//!
//! ```before
//! function f(a: i64) {
//! B0:
//!   goto B1
//! B1:
//!   i: i64 = phi(B0: 0L, B1: next)
//!   bytes: i64 = mul i, 4L
//!   p: i64 = offset a, bytes
//!   store [p], 0
//!   next: i64 = add i, 1L
//!   if next < 100L goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f(a: i64) {
//! B0:
//!   goto B1
//! B1:
//!   p.1: i64 = phi(B0: a, B1: p.2)
//!   i: i64 = phi(B0: 0L, B1: next)
//!   bytes: i64 = mul i, 4L
//!   p: i64 = p.1
//!   store [p], 0
//!   next: i64 = add i, 1L
//!   p.2: i64 = offset p.1, 4L
//!   if next < 100L goto B1 else B2
//! B2:
//!   return
//! }
//! ```

mod affine;

use self::affine::{Affine, AffineValues};
use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{Base, BinaryOp, Function, Inst, Op, Operand, Origin, Reg};
use crate::opt::{Context, Pass};

pub(crate) const INDUCTION_VARIABLES: Pass = Pass::new("induction-variables", run);

/// Each new variable takes a register for the whole loop, so a loop gets only so many.
const MOST_IN_INNERMOST_LOOP: usize = 12;
const MOST_IN_OUTER_LOOP: usize = 2;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };

    for id in nest.outside_in() {
        let values = affine::find(function, &nest, id);
        let mut room = if nest.is_innermost(id) {
            MOST_IN_INNERMOST_LOOP
        } else {
            MOST_IN_OUTER_LOOP
        };

        for reg in candidates(function, &nest, id, &values) {
            if room == 0 {
                break;
            }
            if let Some(origin) = reduce(function, &nest, id, reg, values[&reg]) {
                context.remark(origin, "strength-reduced");
                room -= 1;
            }
        }
    }
}

/// The affine registers that are worth a variable: first addresses, and then products.
fn candidates(function: &Function, nest: &Nest, id: LoopId, values: &AffineValues) -> Vec<Reg> {
    // In such a loop, a step in every iteration pays even for an access in only some of them.
    let is_tight = nest.is_innermost(id) && !nest.has_calls(function, id);
    let is_exact = |reg| values.get(&reg).is_some_and(|value| !value.assumes_no_wrap);

    let mut addresses = Vec::new();
    let mut products = Vec::new();
    for block in nest.own_blocks(id) {
        let always_runs = nest.is_in_every_iteration(id, block);

        for inst in &function.blocks[block].insts {
            // Only an access in every iteration shows that an index does not wrap.
            if let Some(reg) = accessed_pointer(&inst.op)
                && ((always_runs && values.contains_key(&reg)) || (is_tight && is_exact(reg)))
            {
                addresses.push(reg);
            }

            if let Some(reg) = costly_product(&inst.op)
                && always_runs
                && is_exact(reg)
            {
                products.push(reg);
            }
        }
    }

    addresses.append(&mut products);
    addresses
}

fn accessed_pointer(op: &Op) -> Option<Reg> {
    if let Op::Load { address, .. } | Op::Store { address, .. } = *op
        && let Base::Reg(reg) = address.base
    {
        Some(reg)
    } else {
        None
    }
}

/// The result of a multiplication, unless a shift can do it.
fn costly_product(op: &Op) -> Option<Reg> {
    let is_power_of_two = |factor: Operand| factor.as_int().is_some_and(|n| n.count_ones() == 1);

    match *op {
        Op::Binary {
            dst,
            op: BinaryOp::Mul,
            right,
            ..
        } if !is_power_of_two(right) => Some(dst),
        _ => None,
    }
}

/// Makes `reg` a copy of a new induction variable, and returns the source of its old definition.
/// `None` if there is no arithmetic to save, as when it has been reduced already.
fn reduce(
    function: &mut Function,
    nest: &Nest,
    id: LoopId,
    reg: Reg,
    value: Affine,
) -> Option<Origin> {
    let step_op = match nest.definition(function, reg)? {
        Op::Binary {
            op: BinaryOp::Offset,
            ..
        } => BinaryOp::Offset,
        Op::Binary { .. } => BinaryOp::Add,
        _ => return None,
    };
    let block = nest.defined_in[reg]?;
    let current = function.version_of(reg);
    let next = function.version_of(current);

    let mut insts = function.blocks[block].insts.iter_mut();
    let definition = insts.rfind(|inst| inst.op.defs() == [reg]);
    let definition = definition.expect("it was just found");
    let origin = definition.origin;
    definition.op = Op::Copy {
        dst: reg,
        src: current.into(),
    };

    let latch = nest.latch(id);
    let phi = Op::Phi {
        dst: current,
        sources: vec![(nest.preheader(id), value.start), (latch, next.into())],
    };
    let header = &mut function.blocks[nest.header(id)];
    header.insts.insert(0, Inst { op: phi, origin });

    let step = Op::Binary {
        dst: next,
        op: step_op,
        left: current.into(),
        right: value.step,
    };
    function.blocks[latch].insts.push(Inst { op: step, origin });

    Some(origin)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    /// `i` may wrap, since the test is `!=`. It starts at 0, so no start has to be computed.
    const INT_INDEX: &str = "function f(a: i64, n) {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B3: next)
          goto B2
        B2:
          wide: i64 = sext i
          p: i64 = offset a, wide
          store.u8 [p], 0
          goto B3
        B3:
          next = add i, 1
          if next != n goto B1 else B4
        B4:
          return
        }";

    const PRODUCT: &str = "function f(n) {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B1: next)
          x = mul i, 12
          store [@g], x
          next = add i, 1
          if next < n goto B1 else B2
        B2:
          return
        }";

    #[test]
    fn a_signed_index_that_is_always_accessed_is_trusted() {
        check(
            INDUCTION_VARIABLES,
            INT_INDEX,
            expect![[r#"
            function f(a: i64, n) {
            B0:
              goto B1
            B1:
              p.1: i64 = phi(B0: a, B3: p.2)
              i = phi(B0: 0, B3: next)
              goto B2
            B2:
              wide: i64 = sext i
              p: i64 = p.1
              store.u8 [p], 0
              goto B3
            B3:
              next = add i, 1
              p.2: i64 = offset p.1, 1L
              if next != n goto B1 else B4
            B4:
              return
            }
        "#]],
        );
    }

    #[test]
    fn an_index_that_is_accessed_only_sometimes_may_wrap() {
        let text = INT_INDEX.replace("goto B2", "if i > 0 goto B2 else B3");
        check_unchanged(INDUCTION_VARIABLES, &text);
    }

    #[test]
    fn an_unsigned_index_may_wrap() {
        check_unchanged(INDUCTION_VARIABLES, &INT_INDEX.replace("sext", "zext"));
    }

    #[test]
    fn a_product_becomes_a_sum() {
        check(
            INDUCTION_VARIABLES,
            PRODUCT,
            expect![[r#"
            function f(n) {
            B0:
              goto B1
            B1:
              x.1 = phi(B0: 0, B1: x.2)
              i = phi(B0: 0, B1: next)
              x = x.1
              store [@g], x
              next = add i, 1
              x.2 = add x.1, 12
              if next < n goto B1 else B2
            B2:
              return
            }
        "#]],
        );
    }

    #[test]
    fn a_product_that_a_shift_can_compute_stays() {
        check_unchanged(INDUCTION_VARIABLES, &PRODUCT.replace("i, 12", "i, 16"));
    }

    #[test]
    fn a_square_does_not_grow_evenly() {
        check_unchanged(INDUCTION_VARIABLES, &PRODUCT.replace("i, 12", "i, i"));
    }
}
