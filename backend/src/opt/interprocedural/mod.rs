//! The passes that work across calls. The two on tail calls share `tail_position`.

mod constant_arguments;
mod inline;
mod library_calls;
mod tail_calls;
mod tail_position;
mod tail_recursion;

pub(super) use self::constant_arguments::CONSTANT_ARGUMENTS;
pub(super) use self::inline::INLINING;
pub(crate) use self::inline::{inline_all, largest_callee};
pub(super) use self::library_calls::LIBRARY_CALLS;
pub(super) use self::tail_calls::TAIL_CALLS;
pub(super) use self::tail_recursion::TAIL_RECURSION;
