//! Linear-function test replacement: if a counter does nothing but end its loop, a pointer that moves in step with it
//! takes over, and the counter dies.

use cranelift_entity::SecondaryMap;

use super::nest::Nest;
use super::variables::{Basic, Counter};
use crate::analysis::LoopId;
use crate::ir::{Base, BinaryOp, Exit, Function, Op, Reg, Test, Type, UnaryOp};
use crate::opt::Context;
use crate::opt::emitter::Emitter;

pub(crate) fn run(function: &mut Function, _: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let mut uses = SecondaryMap::<Reg, u32>::with_capacity(function.regs.len());
    for block in function.blocks.values() {
        block
            .insts
            .iter()
            .for_each(|inst| inst.op.for_each_use(|&reg| uses[reg] += 1));
        block.exit.for_each_use(|&reg| uses[reg] += 1);
    }
    for id in nest.innermost() {
        let basics = nest.basics(function, id);
        let only_counts = |it: &Counter| {
            it.variable.op == BinaryOp::Add
                && (uses[it.variable.current], uses[it.variable.next]) == (1, 2)
        };
        let Some(counter) = nest.counter(function, id, &basics).filter(only_counts) else {
            continue;
        };
        let Some((pointer, scale)) = basics
            .iter()
            .find_map(|it| Some((it, scale(function, &nest, id, it, &counter)?)))
        else {
            continue;
        };

        // Where the pointer is wider than the counter, its end cannot wrap however far off it is. Otherwise only a loop
        // that is sure to get there shows that it is an address.
        let word = Type::word(function.target);
        let is_wider = function.type_of(counter.bound) != word;
        let runs_to_end =
            nest.exits(id).count() == 1 && !nest.has_calls(function, id) && counter.is_guarded;
        let ends = counter.never_wraps(function)
            || (runs_to_end && counter.step.abs() == 1 && counter.test != Test::Ne);
        if !ends
            || !(is_wider || runs_to_end)
            || function.type_of(counter.bound).bytes() > word.bytes()
        {
            continue;
        }
        let latch = nest.latch(id);
        let mut code = Emitter::new(function, function.blocks[latch].exit_origin);
        let widen = if counter.test.is_unsigned() {
            UnaryOp::ZeroExtend
        } else {
            UnaryOp::SignExtend
        };
        let [start, bound] = [counter.variable.start, counter.bound].map(|it| {
            if is_wider {
                code.unary(widen, it, word)
            } else {
                it
            }
        });
        let distance = code.binary(BinaryOp::Sub, bound, start);
        let bytes = code.immediate(BinaryOp::Mul, distance, scale);
        let end = code.binary(BinaryOp::Offset, pointer.start, bytes);
        code.append_to(nest.preheader(id));
        let rising = [[Test::LeUnsigned, Test::LtUnsigned], [Test::Le, Test::Lt]]
            [usize::from(is_wider)][usize::from(counter.is_strict())];
        let test = if scale * counter.step > 0 {
            rising
        } else {
            rising.swapped()
        };
        let (then, otherwise) = (nest.loops[id].header, counter.exit);
        function.blocks[latch].exit = Exit::Branch {
            test,
            left: pointer.next.into(),
            right: end,
            then,
            otherwise,
        };
    }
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
