//! The passes that work across calls. The two on tail calls share `tail_position`.

mod inline;
mod tail_calls;
mod tail_position;
mod tail_recursion;

pub(super) use self::inline::INLINING;
pub(crate) use self::inline::{inline_all, largest_callee};
pub(super) use self::tail_calls::TAIL_CALLS;
pub(super) use self::tail_recursion::TAIL_RECURSION;
