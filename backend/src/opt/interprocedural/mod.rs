//! The passes that work across calls.

mod inline;
mod tail_calls;

pub(super) use self::inline::INLINING;
pub(crate) use self::inline::LARGEST_CALLEE;
pub(super) use self::tail_calls::TAIL_CALLS;
pub(super) use self::tail_calls::TAIL_RECURSION;
