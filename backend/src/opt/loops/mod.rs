//! The passes on loops. All but code motion need SSA form, and most expect a loop to be tested at its bottom.

pub(super) mod deletion;
pub(super) mod division;
pub(super) mod early_exit;
pub(super) mod induction;
pub(super) mod invariants;
mod nest;
pub(super) mod promotion;
pub(super) mod rotation;
pub(super) mod test_replacement;
pub(super) mod unrolling;
pub(super) mod unswitching;
mod variables;
mod writes;

pub(super) use self::writes::Writes;
