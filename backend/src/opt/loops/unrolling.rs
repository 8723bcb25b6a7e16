//! Loop unrolling: runs copies of the body one after another, without the tests between them.
//!
//! A short loop of a known count is unrolled fully and stops being a loop. Another counted loop gets a version that
//! takes several iterations at a time for as long as that many are left, and the original does the rest.

use super::nest::Nest;
use super::variables::Counter;
use crate::analysis::LoopId;
use crate::ir::{BasicBlock, Block, Exit, Function, Test};
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass, ssa};

pub(crate) const FULL_UNROLLING: Pass = Pass::new("full-unrolling", fully);

pub(crate) const UNROLLING: Pass = Pass::new("unrolling", partly);

/// The most iterations and instructions of a loop that is unrolled fully.
const MOST_TRIPS: i64 = 16;
const LARGEST_FULL: usize = 240;
/// The most instructions of a body that is copied eight times, four times and twice.
const LARGEST_BODIES: [(usize, i64); 3] = [(12, 8), (32, 4), (48, 2)];
/// What one pass may add to a function, beside its own size.
const ALLOWANCE: usize = 1200;

fn fully(function: &mut Function, context: &mut Context<'_>) {
    each_counted_loop(function, |function, nest, id, counter, room| {
        let trips = counter
            .trips(function, nest)
            .filter(|&trips| trips <= MOST_TRIPS)?;
        let size = Some(trips as usize * nest.size(function, id))
            .filter(|&size| size <= LARGEST_FULL.min(room))?;
        context.remark(
            function.blocks[nest.latch(id)].exit_origin,
            "unrolled fully",
        );
        let (first, last) = chain(function, nest, id, trips);
        function.blocks[nest.preheader(id)].exit = Exit::Jump(first);
        function.blocks[last].exit = Exit::Jump(counter.exit);
        Some(size)
    });
}

fn partly(function: &mut Function, context: &mut Context<'_>) {
    each_counted_loop(function, |function, nest, id, counter, room| {
        let (size, trips) = (nest.size(function, id), counter.trips(function, nest));
        let &(_, most) = LARGEST_BODIES
            .iter()
            .find(|it| size <= it.0 && size * it.1 as usize <= room)?;
        if nest.has_calls(function, id) || trips.is_some_and(|trips| trips < most) {
            return None;
        }
        let divisor = trips
            .and_then(|trips| (most / 2 + 1..=most + most / 4).rfind(|factor| trips % factor == 0));
        let (factor, header) = (divisor.unwrap_or(most), nest.loops[id].header);
        context.remark(
            function.blocks[nest.latch(id)].exit_origin,
            format!("unrolled {factor} times"),
        );
        let (first, last) = chain(function, nest, id, factor);
        if divisor.is_some() {
            function.blocks[nest.preheader(id)].exit = Exit::Jump(first);
            function.blocks[last].exit.redirect(header, first);
        } else {
            add_remainder(function, nest, id, counter, factor, (first, last));
        }
        Some(size * factor as usize)
    });
}

/// `unroll` is told how many instructions it may add, and tells how many it did.
fn each_counted_loop(
    function: &mut Function,
    mut unroll: impl FnMut(&mut Function, &Nest, LoopId, &Counter, usize) -> Option<usize>,
) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let (blocks, mut room) = (function.blocks.len(), ALLOWANCE + function.size());
    let mut counted: Vec<_> = nest
        .innermost()
        .filter_map(|id| Some((id, nest.counter(function, id, &nest.basics(function, id))?)))
        .collect();
    counted.sort_by_key(|(id, _)| std::cmp::Reverse(nest.loops[*id].depth));
    for (id, counter) in counted {
        room = room.saturating_sub(unroll(function, &nest, id, &counter, room).unwrap_or(0));
    }
    if function.blocks.len() > blocks {
        ssa::construct(function);
    }
}

/// Makes copies of the loop that each jump to the next, and returns the first header and the last latch. That latch
/// leads to the original's header. The first header's phis are ready for the preheader and for that latch.
fn chain(function: &mut Function, nest: &Nest, id: LoopId, count: i64) -> (Block, Block) {
    let (header, latch) = (nest.loops[id].header, nest.latch(id));
    let copy = |_| {
        let copies = edges::copy_blocks(function, nest.loops.blocks(id));
        (copies[&header], copies[&latch])
    };
    let copies: Vec<_> = (0..count).map(copy).collect();
    let (first, last) = (copies[0].0, copies[copies.len() - 1].1);
    for (position, &(top, bottom)) in copies.iter().enumerate() {
        let before = position
            .checked_sub(1)
            .map_or(last, |before| copies[before].1);
        for (from, _) in function.blocks[top]
            .phis_mut()
            .flat_map(|(_, sources)| sources)
            .filter(|it| it.0 == bottom)
        {
            *from = before;
        }
        match copies.get(position + 1) {
            Some(&(next, _)) => function.blocks[bottom].exit = Exit::Jump(next),
            None => function.blocks[bottom].exit.redirect(top, header),
        }
    }
    (first, last)
}

/// Runs the chain while the counter is at least `factor - 1` steps inside its bound, and then the original.
fn add_remainder(
    function: &mut Function,
    nest: &Nest,
    id: LoopId,
    counter: &Counter,
    factor: i64,
    (first, last): (Block, Block),
) {
    let preheader = nest.preheader(id);
    let header = nest.loops[id].header;
    let latch = nest.latch(id);
    let origin = function.blocks[latch].exit_origin;
    let variable = counter.variable;

    let mut code = Emitter::new(function, origin);
    let limit = code.immediate(variable.op, counter.bound, -counter.step * (factor - 1));
    code.append_to(preheader);

    let branch = |left, right, then, otherwise| Exit::Branch {
        test: counter.order(),
        left,
        right,
        then,
        otherwise,
    };

    // After the chain, the original test tells whether any iterations are left.
    let original_test = function.blocks[latch].exit.clone();
    let rest = add_branch(function, latch, original_test, [header, counter.exit]);
    function.blocks[last].exit = branch(variable.next.into(), limit, first, rest);

    // The limit is inside the bound unless it has wrapped, as `end - 7` does for a buffer at address 0.
    let entry = if limit_may_wrap(counter) {
        let check = branch(limit, counter.bound, first, header);
        add_branch(function, preheader, check, [first, header])
    } else {
        first
    };
    function.blocks[preheader].exit = branch(variable.start, limit, entry, header);
}

/// Makes a block of nothing but `exit`, which gives the phis of `targets` what the block `like` gives them.
fn add_branch(function: &mut Function, like: Block, exit: Exit, targets: [Block; 2]) -> Block {
    let origin = function.blocks[like].exit_origin;
    let block = function.blocks.push(BasicBlock::empty(exit, origin));

    for target in targets {
        edges::copy_sources(function, target, like, block);
    }
    block
}

/// Whether going a few steps back from the bound may wrap. It does not if the bound lies beyond a small signed start.
fn limit_may_wrap(counter: &Counter) -> bool {
    let start = counter.variable.start.as_int();
    let is_near_zero = start.is_some_and(|start| start.unsigned_abs() < 1 << 30);
    let is_signed_order = counter.test != Test::Ne && !counter.test.is_unsigned();

    !(is_near_zero && counter.is_guarded && is_signed_order)
}
