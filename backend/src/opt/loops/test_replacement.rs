//! Linear-function test replacement: if a counter does nothing but end its loop, a pointer that moves in step with it
//! takes over, and the counter dies.
//!
//! ```text
//! do { *p = 0; p++; i++; } while (i < n);     end = p + (n - i);
//!                                             do { *p = 0; p++; } while (p != end);
//! ```
//!
//! A buffer may lie at either end of the address space, so `end` may wrap, and then no order holds between it and the
//! pointer. There are two safe tests, which [`Ending`] names.

use cranelift_entity::SecondaryMap;

use super::nest::Nest;
use super::variables::{Basic, Counter};
use crate::analysis::LoopId;
use crate::ir::{Base, BinaryOp, Exit, Function, Op, Operand, Reg, Test, Type, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const TEST_REPLACEMENT: Pass = Pass::new("test-replacement", run);

#[derive(Clone, Copy)]
enum Ending {
    /// A signed order, for an `int` counter on rv64. The end is within 2⁴⁸ bytes of memory that the loop accesses, and
    /// no memory is that near the addresses where the sign changes.
    Order,
    /// `!=`, with the very value that the pointer has after the last iteration. The loop must be sure to get there,
    /// which shows that the pointer does not go round the address space and meet that value early.
    Exact,
}

fn run(function: &mut Function, _: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let uses = count_uses(function);

    // The step reads the current value. The phi and the test read the next.
    let only_counts = |counter: &Counter| {
        let variable = counter.variable;
        variable.op == BinaryOp::Add && uses[variable.current] == 1 && uses[variable.next] == 2
    };

    for id in nest.innermost() {
        let basics = nest.basics(function, id);
        let Some(counter) = nest.counter(function, id, &basics).filter(only_counts) else {
            continue;
        };
        let scaled = |pointer| Some((pointer, scale(function, &nest, id, pointer, &counter)?));
        let Some((pointer, scale)) = basics.iter().find_map(scaled) else {
            continue;
        };
        let Some(ending) = ending(function, &nest, id, &counter) else {
            continue;
        };

        let latch = nest.latch(id);
        let mut code = Emitter::new(function, function.blocks[latch].exit_origin);
        let (test, distance) = match ending {
            Ending::Order => (order(&counter, scale), wide_distance(&mut code, &counter)),
            Ending::Exact => (Test::Ne, distance_travelled(&mut code, &counter)),
        };
        let bytes = code.immediate(BinaryOp::Mul, distance, scale);
        let end = code.binary(BinaryOp::Offset, pointer.start, bytes);
        code.append_to(nest.preheader(id));

        function.blocks[latch].exit = Exit::Branch {
            test,
            left: pointer.next.into(),
            right: end,
            then: nest.loops[id].header,
            otherwise: counter.exit,
        };
    }
}

fn count_uses(function: &Function) -> SecondaryMap<Reg, u32> {
    let mut uses = SecondaryMap::with_capacity(function.regs.len());

    for block in function.blocks.values() {
        for inst in &block.insts {
            inst.op.for_each_use(|&reg| uses[reg] += 1);
        }
        block.exit.for_each_use(|&reg| uses[reg] += 1);
    }
    uses
}

fn ending(function: &Function, nest: &Nest, id: LoopId, counter: &Counter) -> Option<Ending> {
    let runs_to_end =
        nest.exits(id).count() == 1 && !nest.has_calls(function, id) && counter.is_guarded;

    // A counter that steps by one misses its bound only in a loop that never ends, and that one runs out of memory.
    let stops = counter.never_wraps(function)
        || (runs_to_end && counter.step.abs() == 1 && counter.test != Test::Ne);
    if !stops {
        return None;
    }

    let ty = function.type_of(counter.bound);
    let word = Type::word(function.target);
    if ty.bytes() < word.bytes() {
        Some(Ending::Order)
    } else {
        (ty == word && runs_to_end).then_some(Ending::Exact)
    }
}

fn order(counter: &Counter, scale: i64) -> Test {
    let rising = if counter.is_strict() {
        Test::Lt
    } else {
        Test::Le
    };

    if scale * counter.step > 0 {
        rising
    } else {
        rising.swapped()
    }
}

/// `bound - start`, in 64 bits.
fn wide_distance(code: &mut Emitter<'_>, counter: &Counter) -> Operand {
    let widen = if counter.test.is_unsigned() {
        UnaryOp::ZeroExtend
    } else {
        UnaryOp::SignExtend
    };

    let start = code.unary(widen, counter.variable.start, Type::I64);
    let bound = code.unary(widen, counter.bound, Type::I64);
    code.binary(BinaryOp::Sub, bound, start)
}

/// How far the counter has moved when it fails the test, given that its start passes.
fn distance_travelled(code: &mut Emitter<'_>, counter: &Counter) -> Operand {
    let start = counter.variable.start;
    let step = counter.step;

    if step.abs() == 1 {
        let distance = code.binary(BinaryOp::Sub, counter.bound, start);
        let overshoot = if counter.is_strict() { 0 } else { step };
        return code.immediate(BinaryOp::Add, distance, overshoot);
    }

    let span = if step > 0 {
        code.binary(BinaryOp::Sub, counter.bound, start)
    } else {
        code.binary(BinaryOp::Sub, start, counter.bound)
    };
    let passing = code.immediate(BinaryOp::Sub, span, counter.is_strict().into());
    let repeats = code.immediate(BinaryOp::DivUnsigned, passing, step.abs());
    let trips = code.immediate(BinaryOp::Add, repeats, 1);
    code.immediate(BinaryOp::Mul, trips, step)
}

/// The bytes that a pointer moves for each unit of the counter, if every iteration accesses it.
fn scale(
    function: &Function,
    nest: &Nest,
    id: LoopId,
    pointer: &Basic,
    counter: &Counter,
) -> Option<i64> {
    let stride = pointer
        .step
        .as_int()
        .filter(|it| (1..1 << 16).contains(&it.unsigned_abs()) && it % counter.step == 0)?;
    let is_accessed = nest.ops(function, id).any(|(block, op)| {
        matches!(op, Op::Load { address, .. } | Op::Store { address, .. } if address.base == Base::Reg(pointer.current))
            && nest.is_in_every_iteration(id, block)
    });
    (pointer.op == BinaryOp::Offset && is_accessed).then_some(stride / counter.step)
}
