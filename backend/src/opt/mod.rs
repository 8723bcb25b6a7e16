//! The optimiser.

use crate::Level;

/// The names of the stages at a level, in order. The first is the IR as it was lowered.
pub fn pass_names(_: Level) -> Vec<&'static str> {
    vec!["lower"]
}
