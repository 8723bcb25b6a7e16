//! Reaching definitions: the assignments that some path carries here without another to the same
//! register.
//!
//! ```text
//! in[b] = ⋃ out[p]        out[b] = gen[b] ∪ (in[b] − kill[b])
//! ```
//!
//! In `x = 1; if (c) x = 2; return x`, both assignments reach the `return`.

use super::{Direction, GenKill, GenKillBuilder, Group, Meet, Point};
use crate::ir::{Function, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub reg: Reg,
    /// `None` for the value that a parameter arrives with.
    pub point: Option<Point>,
}

/// Follows the definitions of the registers that are `wanted`.
/// Those of one register are its [`Group::Writes`].
pub fn reaching_definitions(
    function: &Function,
    wanted: impl Fn(Reg) -> bool,
) -> GenKill<Definition> {
    let mut reaching = GenKillBuilder::new(Direction::Forward, Meet::Union);
    for &reg in &function.parameters {
        if wanted(reg) {
            let definition = Definition { reg, point: None };
            reaching.add_to(Group::Writes(reg), definition);
            reaching.holds_at_boundary(definition);
        }
    }

    reaching.build(function, |reaching, point, op| {
        let Some(op) = op else { return };

        for &reg in op.defs() {
            if wanted(reg) {
                let definition = Definition {
                    reg,
                    point: Some(point),
                };
                reaching.add_to(Group::Writes(reg), definition);
                reaching.kill_group(Group::Writes(reg));
                reaching.generate(definition);
            }
        }
    })
}
