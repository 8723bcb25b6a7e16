//! Static single assignment form: the way into it, the way out, and the passes that need it.

mod branch_threading;
mod construct;
mod dead_code;
mod dead_stores;
mod destruct;
mod ranges;
mod reassociation;
mod scalar_replacement;
mod sinking;
mod sparse_constants;
mod values;

pub(super) use self::branch_threading::BRANCH_THREADING;
pub(super) use self::construct::ENTER_SSA;
pub use self::construct::construct;
pub(super) use self::dead_code::DEAD_CODE;
pub(super) use self::dead_stores::DEAD_STORES;
pub(super) use self::destruct::LEAVE_SSA;
pub(super) use self::ranges::VALUE_RANGES;
pub(super) use self::reassociation::REASSOCIATION;
pub(super) use self::scalar_replacement::SCALAR_REPLACEMENT;
pub(super) use self::sinking::SINKING;
pub(super) use self::sparse_constants::SPARSE_CONSTANTS;
pub(super) use self::values::ADDRESS_MODES;
pub(super) use self::values::LOAD_ELIMINATION;
pub(super) use self::values::VALUE_NUMBERING;
