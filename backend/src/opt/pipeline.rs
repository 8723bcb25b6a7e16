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
    ("invariant-code-motion", invariants::run),
    ("jump-threading", jumps::run),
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
    static NAMES: LazyLock<[Vec<String>; 3]> = LazyLock::new(|| [&[], TEXTBOOK, TEXTBOOK].map(numbered));
    std::iter::once("lower").chain(NAMES[level as usize].iter().map(String::as_str)).collect()
}

fn numbered(passes: &[Pass]) -> Vec<String> {
    let name =
        |(position, &(name, _)): (usize, &Pass)| match passes[..position].iter().filter(|it| it.0 == name).count() {
            0 => name.to_owned(),
            earlier => format!("{name}-{}", earlier + 1),
        };
    passes.iter().enumerate().map(name).collect()
}
