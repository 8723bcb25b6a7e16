//! Static single assignment form: the way into it, the way out, and the passes that need it.
//!
//! In SSA form each register has one definition, which dominates all its uses. Where two versions
//! of a variable meet, a phi chooses between them by the edge that was taken.
//!
//! `construct` is the way in, and `destruct` is the way out. Each other module is a pass, but for
//! four that passes share:
//! - `values` is the walk behind value numbering, load elimination and address modes;
//! - `arms` reads the arms of a branch that only choose values;
//! - `condition` is a comparison of two operands;
//! - `names` decides which name survives when two registers become one.

mod address_modes;
mod arms;
mod asm_constants;
mod branch_threading;
mod condition;
mod construct;
mod dead_code;
mod dead_stores;
mod destruct;
mod hoisting;
mod if_conversion;
mod load_elimination;
mod modular_sums;
mod names;
mod partial_redundancy;
mod ranges;
mod reassociation;
mod scalar_replacement;
mod sinking;
mod sparse_constants;
mod store_merging;
mod switch_tables;
mod value_numbering;
mod values;

pub(super) use self::address_modes::ADDRESS_MODES;
pub(crate) use self::asm_constants::find_asm_constants;
pub(super) use self::branch_threading::BRANCH_THREADING;
pub(super) use self::construct::ENTER_SSA;
pub use self::construct::construct;
pub(super) use self::dead_code::DEAD_CODE;
pub(super) use self::dead_stores::DEAD_STORES;
pub(super) use self::destruct::LEAVE_SSA;
pub(super) use self::hoisting::HOISTING;
pub(super) use self::if_conversion::IF_CONVERSION;
pub(super) use self::load_elimination::LOAD_ELIMINATION;
pub(super) use self::modular_sums::MODULAR_SUMS;
pub(super) use self::partial_redundancy::PARTIAL_REDUNDANCY;
pub(super) use self::ranges::{EARLY_VALUE_RANGES, RANGE_TESTS, VALUE_RANGES};
pub(super) use self::reassociation::REASSOCIATION;
pub(super) use self::scalar_replacement::SCALAR_REPLACEMENT;
pub(super) use self::sinking::SINKING;
pub(super) use self::sparse_constants::SPARSE_CONSTANTS;
pub(super) use self::store_merging::STORE_MERGING;
pub(super) use self::switch_tables::SWITCH_TABLES;
pub(super) use self::value_numbering::VALUE_NUMBERING;
