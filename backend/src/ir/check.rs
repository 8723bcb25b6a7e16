//! The checks that strict lowering adds, for undefined behaviour that hardware lets pass.
//!
//! Each is a call with two operands, to a name that no program can define. Only the interpreter
//! knows these names.
//!
//! ```text
//! call @.check.sum(a, b)
//! t2 = add a, b
//! ```

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    /// The signed sum of the operands fits in their type. So for the next three.
    Sum,
    Difference,
    Product,
    Quotient,
    /// The count on the left is less than the width on the right.
    ShiftCount,
    /// The signed left operand is not negative, and loses no bit in a shift to the left.
    ShiftedOut,
    /// The float on the left fits in an integer with as many bits as the right says.
    FitsSigned,
    FitsUnsigned,
    /// Both pointers point into one object.
    SameObject,
    /// Gives the pointer on the left, limited to as many bytes as the right says.
    Row,
    /// Gives the left operand, which is unset if any part of the right one is.
    Taint,
    /// The local variable on the left may be written only if the right is not 0.
    Writable,
}

const NAMES: [(Check, &str); 12] = [
    (Check::Sum, ".check.sum"),
    (Check::Difference, ".check.difference"),
    (Check::Product, ".check.product"),
    (Check::Quotient, ".check.quotient"),
    (Check::ShiftCount, ".check.shift_count"),
    (Check::ShiftedOut, ".check.shifted_out"),
    (Check::FitsSigned, ".check.fits_signed"),
    (Check::FitsUnsigned, ".check.fits_unsigned"),
    (Check::SameObject, ".check.same_object"),
    (Check::Row, ".check.row"),
    (Check::Taint, ".check.taint"),
    (Check::Writable, ".check.writable"),
];

impl Check {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let (check, _) = NAMES.iter().find(|&&(_, own)| own == name)?;
        Some(*check)
    }

    pub(crate) fn name(self) -> &'static str {
        let entry = NAMES.iter().find(|&&(check, _)| check == self);
        entry.expect("the table has every check").1
    }
}
