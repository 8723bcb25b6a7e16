//! The textbook's passes on three-address code. `-O1` runs most of them.

mod algebraic_simplification;
mod common_subexpressions;
mod constant_folding;
mod constant_propagation;
mod copy_propagation;
mod dead_code;
mod jump_threading;
mod strength_reduction;
mod tail_duplication;
mod unreachable_code;

pub(super) use self::algebraic_simplification::ALGEBRAIC_SIMPLIFICATION;
pub(super) use self::common_subexpressions::COMMON_SUBEXPRESSIONS;
pub(super) use self::constant_folding::CONSTANT_FOLDING;
pub(super) use self::constant_propagation::CONSTANT_PROPAGATION;
pub(super) use self::copy_propagation::COPY_PROPAGATION;
pub(super) use self::dead_code::DEAD_CODE;
pub(super) use self::jump_threading::JUMP_THREADING;
pub(super) use self::strength_reduction::STRENGTH_REDUCTION;
pub(super) use self::tail_duplication::TAIL_DUPLICATION;
pub(super) use self::unreachable_code::UNREACHABLE_CODE;
