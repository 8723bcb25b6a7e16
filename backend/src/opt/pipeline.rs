//! Which passes run at each level, and in what order.
//!
//! `-O2`, `-O3` and `-Os` share one list of passes. They differ in their goal, by which a pass that
//! copies code decides how much it may copy, or does not run at all.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Context, Pass, interprocedural, loops, scalar, ssa};
use crate::Level;
use crate::ir::Function;

/// `-O1`, on three-address code.
pub(crate) const TEXTBOOK: &[Pass] = &[
    scalar::CONSTANT_FOLDING,
    scalar::CONSTANT_PROPAGATION,
    scalar::ALGEBRAIC_SIMPLIFICATION,
    scalar::UNREACHABLE_CODE,
    scalar::JUMP_THREADING,
    scalar::STRENGTH_REDUCTION,
    scalar::COMMON_SUBEXPRESSIONS,
    scalar::COPY_PROPAGATION,
    scalar::DEAD_CODE,
    loops::INVARIANT_ARITHMETIC,
    scalar::JUMP_THREADING,
];

/// `-O2` begins with what a function can do alone. The call graph is read off the result.
pub(crate) const ALONE: &[Pass] = &[
    ssa::ENTER_SSA,
    ssa::SPARSE_CONSTANTS,
    ssa::VALUE_NUMBERING,
    ssa::DEAD_CODE,
    scalar::JUMP_THREADING,
    ssa::SWITCH_TABLES,
    ssa::SCALAR_REPLACEMENT,
    interprocedural::TAIL_RECURSION,
];

/// Then it takes in its callees. The result is what its own callers take in.
pub(crate) const INLINING: &[Pass] = &[
    interprocedural::CONSTANT_ARGUMENTS,
    ssa::LOAD_ELIMINATION.only_for_speed(),
    interprocedural::INLINING,
    ssa::SPARSE_CONSTANTS,
    scalar::JUMP_THREADING,
    ssa::LOAD_ELIMINATION,
    interprocedural::LIBRARY_CALLS,
    ssa::DEAD_CODE,
    ssa::SCALAR_REPLACEMENT,
    ssa::SPARSE_CONSTANTS,
    ssa::BRANCH_THREADING,
    ssa::REASSOCIATION,
    ssa::EARLY_VALUE_RANGES,
    ssa::VALUE_NUMBERING,
    ssa::DEAD_CODE,
    scalar::JUMP_THREADING,
];

/// The loops come last, and then the way back to three-address code.
pub(crate) const LATE: &[Pass] = &[
    loops::ROTATION,
    scalar::JUMP_THREADING,
    ssa::BRANCH_THREADING,
    ssa::HOISTING,
    ssa::LOAD_ELIMINATION,
    loops::INVARIANT_CODE_MOTION,
    loops::REGISTER_PROMOTION,
    ssa::VALUE_NUMBERING,
    ssa::DEAD_CODE,
    loops::SPLITTING.only_for_speed(),
    ssa::SPARSE_CONSTANTS.only_for_speed(),
    loops::FULL_UNROLLING,
    scalar::JUMP_THREADING,
    ssa::VALUE_NUMBERING.only_for_speed(),
    ssa::DEAD_CODE.only_for_speed(),
    loops::FULL_UNROLLING,
    scalar::JUMP_THREADING,
    ssa::LOAD_ELIMINATION,
    ssa::DEAD_CODE,
    ssa::SCALAR_REPLACEMENT,
    loops::UNSWITCHING.only_for_speed(),
    ssa::MODULAR_SUMS.only_for_speed(),
    ssa::VALUE_RANGES,
    scalar::JUMP_THREADING,
    ssa::IF_CONVERSION,
    ssa::REASSOCIATION,
    ssa::LOAD_ELIMINATION,
    ssa::DEAD_STORES,
    ssa::DEAD_CODE,
    loops::INVARIANT_CODE_MOTION,
    loops::DELETION,
    loops::INDUCTION_VARIABLES,
    loops::INVARIANT_DIVISION.not_for_size(),
    ssa::VALUE_NUMBERING,
    ssa::DEAD_CODE,
    ssa::PARTIAL_REDUNDANCY.not_for_size(),
    loops::TEST_REPLACEMENT,
    ssa::DEAD_CODE,
    loops::UNROLLING.not_for_size(),
    scalar::JUMP_THREADING,
    ssa::RANGE_TESTS,
    ssa::ADDRESS_MODES,
    scalar::STRENGTH_REDUCTION,
    ssa::ADDRESS_MODES,
    ssa::STORE_MERGING,
    ssa::DEAD_CODE,
    loops::INVARIANT_CODE_MOTION,
    loops::COUNTDOWN,
    loops::LATE_STEPS,
    ssa::DEAD_CODE,
    scalar::JUMP_THREADING,
    ssa::SINKING,
    interprocedural::TAIL_CALLS,
    ssa::LEAVE_SSA,
    scalar::JUMP_THREADING,
    scalar::TAIL_DUPLICATION.only_for_speed(),
];

/// Shows `watch` the function after each pass.
pub(crate) fn run(
    passes: &[Pass],
    function: &mut Function,
    context: &mut Context<'_>,
    watch: &mut dyn FnMut(&Function),
) {
    let is_safe = !function.must_stay_as_written();
    for pass in passes {
        (context.checkpoint)();
        if is_safe && (pass.serves)(context.goal()) {
            (pass.run)(function, context);
        }
        watch(function);
    }
}

/// The names of the stages at a level, in order. The first is the IR as it was lowered, and the
/// second run of `dead-code` is `dead-code-2`.
pub fn pass_names(level: Level) -> Vec<&'static str> {
    static AT_O1: LazyLock<Vec<String>> = LazyLock::new(|| numbered(TEXTBOOK));
    static AT_O2: LazyLock<Vec<String>> =
        LazyLock::new(|| numbered(&[ALONE, INLINING, LATE].concat()));

    let passes: &[String] = match level {
        Level::O0 => &[],
        Level::O1 => &AT_O1,
        Level::O2 => &AT_O2,
    };

    let mut names = vec!["lower"];
    names.extend(passes.iter().map(String::as_str));
    names
}

/// The name of the stage that does the work of `name`. A pass that has gone keeps its name.
pub fn present_name(name: &str) -> &str {
    match name {
        "early-exit" => "loop-splitting",
        _ => name,
    }
}

fn numbered(passes: &[Pass]) -> Vec<String> {
    let mut runs = FxHashMap::<&str, usize>::default();
    let mut names = Vec::new();

    for Pass { name, .. } in passes {
        let run = runs.entry(name).or_default();
        *run += 1;

        names.push(match *run {
            1 => name.to_string(),
            later => format!("{name}-{later}"),
        });
    }
    names
}
