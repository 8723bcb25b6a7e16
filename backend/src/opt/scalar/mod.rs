//! The textbook's passes on three-address code, which `-O1` runs.

pub(super) mod algebra;
mod common_subexpressions;
mod constant_propagation;
mod copy_propagation;
pub(super) mod dead_code;
mod duplication;
pub(super) mod jumps;
pub(super) mod strength;

pub(super) use self::algebra::ALGEBRAIC_SIMPLIFICATION;
pub(super) use self::algebra::CONSTANT_FOLDING;
pub(super) use self::common_subexpressions::COMMON_SUBEXPRESSIONS;
pub(super) use self::constant_propagation::CONSTANT_PROPAGATION;
pub(super) use self::copy_propagation::COPY_PROPAGATION;
pub(super) use self::dead_code::DEAD_CODE;
pub(super) use self::dead_code::SSA_DEAD_CODE;
pub(super) use self::duplication::BRANCH_THREADING;
pub(super) use self::duplication::TAIL_DUPLICATION;
pub(super) use self::jumps::JUMP_THREADING;
pub(super) use self::jumps::UNREACHABLE_CODE;
pub(super) use self::strength::STRENGTH_REDUCTION;
