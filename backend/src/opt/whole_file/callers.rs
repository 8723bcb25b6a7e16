//! Finds how each function is used: how many calls name it, and whether those are all its uses.
//!
//! ```c
//! static int once(void);          // one call, and no other way in
//! static int hook(void);          // its address is taken, so anything may call it
//! static int unused(void) { return once(); }      // never runs, so this call does not count
//! int main(void) { atexit(hook); return once(); }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::arguments;
use super::summary::Summary;
use crate::opt::facts::program::{Callers, FunctionFacts};

/// `exposed` has the names that data or assembly outside the functions mentions.
pub(super) fn add_facts(
    summaries: &[&Summary],
    exposed: &FxHashSet<&str>,
    known: &mut FxHashMap<SmolStr, FunctionFacts>,
) {
    let addressed: FxHashSet<_> = summaries
        .iter()
        .flat_map(|summary| &summary.addressed)
        .collect();
    let is_open = |summary: &Summary| {
        let name = &summary.name;
        !summary.is_private
            || summary.is_opaque
            || addressed.contains(name)
            || exposed.contains(name.as_str())
    };

    let mut reached = arguments::solve(summaries, is_open);
    for &summary in summaries {
        let Some(constants) = reached.remove(&summary.name) else {
            continue;
        };
        if let Some(FunctionFacts { callers, .. }) = known.get_mut(&summary.name) {
            callers.are_all_known = !is_open(summary);
            callers.constants = constants;
        }

        for call in &summary.calls {
            if call.callee != summary.name
                && let Some(FunctionFacts { callers, .. }) = known.get_mut(&call.callee)
            {
                callers.count = Callers::MANY.min(callers.count + 1);
            }
        }
    }
}
