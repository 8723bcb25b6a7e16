//! The passes on loops. All but code motion need SSA form, and most expect a loop to be tested at
//! its bottom.

mod deletion;
mod division;
mod early_exit;
mod induction;
mod invariants;
mod nest;
mod promotion;
mod rotation;
mod test_replacement;
mod unrolling;
mod unswitching;
mod variables;

pub(super) use self::deletion::DELETION;
pub(super) use self::division::INVARIANT_DIVISION;
pub(super) use self::early_exit::EARLY_EXIT;
pub(super) use self::induction::INDUCTION_VARIABLES;
pub(super) use self::invariants::INVARIANT_ARITHMETIC;
pub(super) use self::invariants::INVARIANT_CODE_MOTION;
pub(super) use self::promotion::REGISTER_PROMOTION;
pub(super) use self::rotation::ROTATION;
pub(super) use self::test_replacement::TEST_REPLACEMENT;
pub(super) use self::unrolling::FULL_UNROLLING;
pub(super) use self::unrolling::UNROLLING;
pub(super) use self::unswitching::UNSWITCHING;
