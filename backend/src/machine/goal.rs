//! What a stage does when it can make code smaller or faster, but not both.

use glassc_hir::Goal;

/// What it is worth, in bytes, to save so many `bytes`, and so many `cycles` in each call. Either
/// may be negative. A change is made if its gain is positive.
pub(crate) fn gain(goal: Goal, bytes: f64, cycles: f64) -> f64 {
    let bytes_per_cycle = match goal {
        Goal::Size => 0.25,
        Goal::Speed => 200.0,
        _ => 6.0,
    };
    bytes + cycles * bytes_per_cycle
}
