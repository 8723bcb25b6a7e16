//! How deep a program may nest, and the stack that this takes.
//!
//! Trees are walked by recursion, so each thread that meets one needs a stack in proportion to the
//! nesting limit. Only the pages that are touched take memory, but all of them take address space.
//! A process that is short of that (`ulimit -v`) chooses smaller stacks, and so a lower limit.

use std::sync::OnceLock;

/// The deepest that statements, expressions and declarators may nest, if stacks are not limited.
pub const MAX_NESTING: usize = 8192;
/// The stack that is enough for [`MAX_NESTING`] in any build.
pub const STACK_BYTES: usize = 512 << 20;

/// The most that one level of nesting takes in any pass. Optimised code has smaller frames.
const BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) {
    STACK_BYTES / MAX_NESTING
} else {
    16 << 10
};

static LIMITED_STACK_BYTES: OnceLock<usize> = OnceLock::new();

/// Says that threads have stacks of this size. Call it once, before the first parse.
pub fn limit_stacks(bytes: usize) {
    LIMITED_STACK_BYTES.get_or_init(|| bytes.min(STACK_BYTES));
}

/// The size of the stack to give a thread that may meet a tree.
pub fn stack_bytes() -> usize {
    LIMITED_STACK_BYTES.get().copied().unwrap_or(STACK_BYTES)
}

/// The deepest nesting that this process accepts.
pub(crate) fn nesting_limit() -> usize {
    MAX_NESTING.min(stack_bytes() / BYTES_PER_LEVEL)
}

/// What a diagnostic says after it has stated the limit.
pub(crate) fn reason_for_limit() -> &'static str {
    if nesting_limit() == MAX_NESTING {
        "which is glassc's limit"
    } else {
        "which is glassc's limit in the memory that `ulimit` allows it"
    }
}
