//! Builds a constant or an address once, and reaches others near it by offsets.
//!
//! Selection builds each where it is used. The address of a variable takes 8 bytes every time. But
//! variables that lie together in one section are at known distances from each other, so one
//! register reaches them all. gcc calls such a base a *section anchor*. Below, `count` lies 8 bytes
//! after `total`.
//!
//! ```before
//! B0:
//!     lla     %p, total
//!     ld      %x, 0(%p)
//!     beqz    %x, B2 else B1
//! B1:
//!     lla     %q, count
//!     sd      %x, 0(%q)
//!     lla     %r, total
//!     sd      zero, 0(%r)
//!     j       B2
//! B2:
//!     ret
//! ```
//! ```after
//! B0:
//!     lla     %4, total
//!     ld      %x, 0(%4)
//!     beqz    %x, B2 else B1
//! B1:
//!     sd      %x, 8(%4)
//!     sd      zero, 0(%4)
//!     j       B2
//! B2:
//!     ret
//! ```
//!
//! The base is built in the nearest block that dominates its users, if that gains something. If it
//! does not, each branch of the dominator tree is tried by itself. A base that lives across a call
//! needs a callee-saved register, so only the few with the largest gain do.
//!
//! `candidates` finds the values, `plan` groups them, and `rewrite` changes the code.

mod candidates;
mod plan;
mod rewrite;

use glassc_hir::Goal;

use self::candidates::find_candidates;
use self::plan::Planner;
use self::rewrite::rewrite;
use super::data_layout::DataLayout;
use crate::analysis::Dominators;
use crate::machine::{Function, frequency};

/// The largest offset that fits in an instruction.
const REACH: i64 = 2047;

pub(super) fn run(function: &mut Function, layout: &DataLayout, goal: Goal) {
    let cfg = function.cfg();
    let mut candidates = find_candidates(function, &cfg, layout);
    if candidates.len() < 2 {
        return;
    }

    let planner = Planner {
        function,
        dominators: Dominators::new(&cfg),
        frequencies: frequency::estimate(function, &cfg),
        goal,
    };
    candidates.sort_by_key(|candidate| (candidate.family, candidate.lowest));
    let groups = planner.plan(&candidates);
    rewrite(function, &groups);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::dead_code;
    use crate::codegen::testing::{check_example, check_unchanged};

    fn share(function: &mut Function) {
        let mut layout = DataLayout::default();
        layout.add("total".into(), ".bss", 8, 8);
        layout.add("count".into(), ".bss", 8, 8);
        layout.add("elsewhere".into(), ".data", 8, 8);

        run(function, &layout, Goal::Balance);
        dead_code::remove_unused_definitions(function);
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), share);
    }

    #[test]
    fn the_distance_between_two_sections_is_not_known() {
        check_unchanged(
            share,
            "B0:
                lla a0, total
                lla a1, elsewhere
                ret {a0, a1}",
        );
    }

    #[test]
    fn two_uses_do_not_pay_for_a_saved_register() {
        check_unchanged(
            share,
            "B0:
                lla a0, total
                call g {a0}
                lla a0, count
                ret {a0}",
        );
    }
}
