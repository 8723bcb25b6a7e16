//! Which passes run at each level, and in what order.

use std::sync::LazyLock;

use super::*;
use crate::Level;
use crate::ir::Function;

pub(crate) type Pass = (&'static str, fn(&mut Function, &mut Context<'_>));

/// `-O1`, on three-address code.
pub(crate) const TEXTBOOK: &[Pass] = &[
    ("constant-folding", algebra::fold_constants),
    ("constant-propagation", constant_propagation::run),
    ("algebraic-simplification", algebra::run),
    ("unreachable-code", jumps::remove_unreachable),
    ("jump-threading", jumps::run),
    ("strength-reduction", strength::run),
    ("common-subexpressions", common_subexpressions::run),
    ("copy-propagation", copy_propagation::run),
    ("dead-code", dead_code::with_liveness),
    ("invariant-code-motion", loops::invariants::hoist_arithmetic),
    ("jump-threading", jumps::run),
];

const NUMBERING: Pass = ("value-numbering", values::number);
const LOADS: Pass = ("load-elimination", values::number_with_loads);
const CONSTANTS: Pass = ("sparse-constants", sparse_constants::run);
const DEAD_CODE: Pass = ("dead-code", dead_code::in_ssa);
const JUMPS: Pass = ("jump-threading", jumps::run);
const SCALARS: Pass = ("scalar-replacement", scalar_replacement::run);
const RANGES: Pass = ("value-ranges", ranges::run);
const REASSOCIATION: Pass = ("reassociation", reassociation::run);
const INVARIANTS: Pass = ("invariant-code-motion", loops::invariants::hoist_all);

/// `-O2` begins with what a function can do alone. The call graph is read off the result.
pub(crate) const ALONE: &[Pass] = &[
    ("ssa", |function, _| ssa::construct(function)),
    CONSTANTS,
    NUMBERING,
    DEAD_CODE,
    JUMPS,
    SCALARS,
    ("tail-recursion", tail_calls::remove_recursion),
];

/// Then it takes in its callees. The result is what its own callers take in.
pub(crate) const INLINING: &[Pass] = &[
    ("inlining", inline::run),
    CONSTANTS,
    JUMPS,
    LOADS,
    DEAD_CODE,
    SCALARS,
    ("branch-threading", duplication::thread_branches),
    REASSOCIATION,
    RANGES,
    NUMBERING,
    DEAD_CODE,
    JUMPS,
];

/// The loops come last, and then the way back to three-address code.
pub(crate) const LATE: &[Pass] = &[
    ("loop-rotation", loops::rotation::run),
    JUMPS,
    LOADS,
    INVARIANTS,
    ("register-promotion", loops::promotion::run),
    NUMBERING,
    DEAD_CODE,
    ("early-exit", loops::early_exit::run),
    ("full-unrolling", loops::unrolling::fully),
    JUMPS,
    LOADS,
    DEAD_CODE,
    SCALARS,
    ("unswitching", loops::unswitching::run),
    RANGES,
    JUMPS,
    REASSOCIATION,
    LOADS,
    ("dead-stores", dead_stores::run),
    DEAD_CODE,
    INVARIANTS,
    ("loop-deletion", loops::deletion::run),
    ("induction-variables", loops::induction::run),
    ("invariant-division", loops::division::run),
    NUMBERING,
    DEAD_CODE,
    ("test-replacement", loops::test_replacement::run),
    DEAD_CODE,
    ("unrolling", loops::unrolling::partly),
    JUMPS,
    ("address-modes", values::fit_addresses),
    ("strength-reduction", strength::run),
    ("address-modes", values::fit_addresses),
    DEAD_CODE,
    INVARIANTS,
    JUMPS,
    ("sinking", sinking::run),
    ("tail-calls", tail_calls::reuse_frame),
    ("leave-ssa", ssa::destruct),
    JUMPS,
    ("tail-duplication", duplication::copy_latches),
];

/// Shows `watch` the function after each pass.
pub(crate) fn run(
    passes: &[Pass],
    function: &mut Function,
    context: &mut Context<'_>,
    watch: &mut dyn FnMut(&Function),
) {
    // `longjmp` comes back along an edge that the graph lacks, so no analysis would be right.
    let is_safe = !function.calls_setjmp();
    for (_, pass) in passes {
        (context.checkpoint)();
        if is_safe {
            pass(function, context);
        }
        watch(function);
    }
}

/// The names of the stages at a level, in order. The first is the IR as it was lowered, and the second run of
/// `dead-code` is `dead-code-2`.
pub fn pass_names(level: Level) -> Vec<&'static str> {
    static NAMES: LazyLock<[Vec<String>; 3]> =
        LazyLock::new(|| [&[], TEXTBOOK, &[ALONE, INLINING, LATE].concat()].map(numbered));
    std::iter::once("lower")
        .chain(NAMES[level as usize].iter().map(String::as_str))
        .collect()
}

fn numbered(passes: &[Pass]) -> Vec<String> {
    let name = |(position, &(name, _)): (usize, &Pass)| match passes[..position]
        .iter()
        .filter(|it| it.0 == name)
        .count()
    {
        0 => name.to_owned(),
        earlier => format!("{name}-{}", earlier + 1),
    };
    passes.iter().enumerate().map(name).collect()
}
