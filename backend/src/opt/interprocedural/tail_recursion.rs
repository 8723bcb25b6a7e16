//! Tail-recursion elimination (Muchnick, section 15.1): a function that ends by calling itself
//! becomes a loop. The call assigns the parameters, and jumps back to the top.
//!
//! That works too if the result is first added to something, or multiplied by something. An
//! *accumulator* collects those operands, and each `return` applies it. Here it is `%7`:
//!
//! ```before
//! function factorial(n) -> i32 {
//! B0:
//!   if n <= 1 goto B1 else B2
//! B1:
//!   return 1
//! B2:
//!   less = sub n, 1
//!   rest = call @factorial(less)
//!   product = mul n, rest
//!   return product
//! }
//! ```
//! ```after
//! function factorial(n) -> i32 {
//! B0:
//!   %4 = 1
//!   goto B3
//! B1:
//!   %8 = mul %7, 1
//!   return %8
//! B2:
//!   less = sub n.2, 1
//!   %9 = mul %7, n.2
//!   n.1 = less
//!   n.3 = n.1
//!   goto B3
//! B3:
//!   n.2 = phi(B0: n, B2: n.3)
//!   %7 = phi(B0: %4, B2: %9)
//!   if n.2 <= 1 goto B1 else B2
//! }
//! ```

use std::mem;

use super::tail_position::{self, TailCall};
use crate::ir::{
    BasicBlock, BinaryOp, Block, Call, Callee, Exit, Function, Inst, Op, Operand, Reg,
};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass, ssa};

pub(crate) const TAIL_RECURSION: Pass = Pass::new("tail-recursion", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let mut sites = tail_position::find(function, |site| calls_itself(function, &site.call));

    // One accumulator serves one operator. A call with the other one pending stays a call.
    let first_pending = sites.iter().find_map(|site| site.pending);
    let operator = first_pending.map(|pending| pending.op);
    sites.retain(|site| {
        site.pending
            .is_none_or(|pending| Some(pending.op) == operator)
    });
    if sites.is_empty() {
        return;
    }

    let accumulator = operator.map(|op| Accumulator::new(op, function));
    let header = function.blocks.next_key();
    for site in &sites {
        site.replace_with(Exit::Jump(header), function);
        prepare_next_round(function, site, accumulator);

        let origin = function.blocks[site.block].exit_origin;
        context.remark(origin, "tail recursion became a loop");
    }

    move_entry_to(header, function);
    if let Some(accumulator) = accumulator {
        accumulator.initialize(function);
        accumulator.apply_at_returns(function);
    }

    // The parameters and the accumulator are assigned more than once.
    ssa::construct(function);
}

fn calls_itself(function: &Function, call: &Call) -> bool {
    let Callee::Direct(callee) = call.callee else {
        return false;
    };
    function.globals[callee].name == function.name && function.accepts(function, call)
}

/// Emits what takes the place of the call: it updates the accumulator and the parameters.
fn prepare_next_round(function: &mut Function, site: &TailCall, accumulator: Option<Accumulator>) {
    let parameters = function.parameters.clone();
    let mut code = Emitter::new(function, function.blocks[site.block].exit_origin);

    if let Some(accumulator) = accumulator
        && let Some(pending) = site.pending
    {
        code.push(accumulator.combine_with(pending.operand));
    }

    // In `f(b, a)`, assigning one parameter would spoil the other argument. So all are saved first.
    let mut saved = Vec::new();
    for (&parameter, &src) in parameters.iter().zip(&site.call.arguments) {
        let dst = code.function.version_of(parameter);
        code.push(Op::Copy { dst, src });
        saved.push(Operand::Reg(dst));
    }
    for (dst, src) in parameters.into_iter().zip(saved) {
        code.push(Op::Copy { dst, src });
    }

    code.append_to(site.block);
}

/// Nothing may jump to the entry. So its code moves to `header`, which is the next new block.
fn move_entry_to(header: Block, function: &mut Function) {
    let new_entry = BasicBlock::empty(Exit::Jump(header), function.origin);
    let old_entry = mem::replace(&mut function.blocks[Function::ENTRY], new_entry);
    function.blocks.push(old_entry);

    for block in function.blocks.values_mut() {
        for (from, _) in block.phis_mut().flat_map(|(_, sources)| sources) {
            if *from == Function::ENTRY {
                *from = header;
            }
        }
    }
}

/// The sum or the product of the operands that were pending in the rounds so far.
#[derive(Clone, Copy)]
struct Accumulator {
    op: BinaryOp,
    reg: Reg,
}

impl Accumulator {
    fn new(op: BinaryOp, function: &mut Function) -> Self {
        let reg = function.temporary(function.results[0]);
        Self { op, reg }
    }

    fn initialize(self, function: &mut Function) {
        let identity = if self.op == BinaryOp::Mul { 1 } else { 0 };
        let op = Op::Copy {
            dst: self.reg,
            src: Operand::int(function.results[0], identity),
        };

        let origin = function.origin;
        let entry = &mut function.blocks[Function::ENTRY];
        entry.insts.push(Inst { op, origin });
    }

    fn apply_at_returns(self, function: &mut Function) {
        for block in function.blocks.values_mut() {
            if let Exit::Return(values) = &mut block.exit
                && let Some(value) = values.first_mut()
            {
                block.insts.push(Inst {
                    op: self.combine_with(*value),
                    origin: block.exit_origin,
                });
                *value = self.reg.into();
            }
        }
    }

    fn combine_with(self, operand: Operand) -> Op {
        Op::Binary {
            dst: self.reg,
            op: self.op,
            left: self.reg.into(),
            right: operand,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::TAIL_RECURSION;
    use crate::opt::testing::check_prevented;

    const SUM: &str = "
        function sum(n, x: i32) -> i32 {
        B0:
          if n == 0 goto B1 else B2
        B1:
          return x
        B2:
          less = sub n, 1
          rest: i32 = call @sum(less, x)
          total: i32 = add rest, x
          return total
        }";

    #[test]
    fn a_call_of_another_function_is_no_loop() {
        check_prevented(TAIL_RECURSION, SUM, "@sum", "@other");
    }

    #[test]
    fn a_division_cannot_be_accumulated() {
        check_prevented(TAIL_RECURSION, SUM, "add rest", "div rest");
    }

    #[test]
    fn floats_are_not_summed_in_another_order() {
        check_prevented(TAIL_RECURSION, SUM, "i32", "f32");
    }

    #[test]
    fn both_operands_must_not_be_the_result() {
        check_prevented(TAIL_RECURSION, SUM, "add rest, x", "add rest, rest");
    }
}
