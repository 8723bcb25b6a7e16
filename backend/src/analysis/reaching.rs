//! Reaching definitions: the assignments that some path carries here without another to the same register.
//!
//! ```text
//! in[b] = ⋃ out[p]        out[b] = gen[b] ∪ (in[b] − kill[b])
//! ```

use super::{Direction, GenKill, GenKillBuilder, Group, Meet, Point};
use crate::ir::{Function, Op, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub reg: Reg,
    /// `None` for the value that a parameter arrives with.
    pub point: Option<Point>,
}

/// Follows the definitions of the registers that are `wanted`. Those of one register are its [`Group::Writes`].
pub fn reaching_definitions(
    function: &Function,
    wanted: impl Fn(Reg) -> bool,
) -> GenKill<Definition> {
    let mut reaching = GenKillBuilder::new(Direction::Forward, Meet::Union);
    for &reg in function.parameters.iter().filter(|&&reg| wanted(reg)) {
        let definition = Definition { reg, point: None };
        reaching.add_to(Group::Writes(reg), definition);
        reaching.holds_at_boundary(definition);
    }
    reaching.build(function, |reaching, point, op| {
        for &reg in op
            .map_or(&[][..], Op::defs)
            .iter()
            .filter(|&&reg| wanted(reg))
        {
            let definition = Definition {
                reg,
                point: Some(point),
            };
            reaching.add_to(Group::Writes(reg), definition);
            reaching.kill_group(Group::Writes(reg));
            reaching.generate(definition);
        }
    })
}
