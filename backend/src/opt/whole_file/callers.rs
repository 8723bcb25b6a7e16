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

use super::summary::Summary;
use crate::opt::facts::program::{Callers, FunctionFacts};

/// `in_data` has the names whose addresses stand in the initialisers of variables.
pub(super) fn add_facts<'a>(
    summaries: &[&'a Summary],
    in_data: impl Iterator<Item = &'a SmolStr>,
    known: &mut FxHashMap<SmolStr, FunctionFacts>,
) {
    let mut addressed: FxHashSet<_> = in_data.collect();
    addressed.extend(summaries.iter().flat_map(|summary| &summary.addressed));
    let is_open = |summary: &Summary| !summary.is_private || addressed.contains(&summary.name);

    for &summary in summaries {
        if let Some(facts) = known.get_mut(&summary.name) {
            facts.callers.are_all_known = !is_open(summary);
        }
    }

    for caller in reachable(summaries, is_open) {
        for name in caller.calls.iter().filter(|&name| *name != caller.name) {
            if let Some(FunctionFacts { callers, .. }) = known.get_mut(name) {
                callers.count = Callers::MANY.min(callers.count + 1);
            }
        }
    }
}

/// The functions that are roots, or that a chain of calls leads to from one.
fn reachable<'a>(
    summaries: &[&'a Summary],
    is_root: impl Fn(&Summary) -> bool,
) -> Vec<&'a Summary> {
    let (mut reached, others): (Vec<&Summary>, Vec<_>) =
        summaries.iter().partition(|summary| is_root(summary));
    let mut unreached: FxHashMap<_, _> = others
        .into_iter()
        .map(|summary| (&summary.name, summary))
        .collect();

    let mut visited = 0;
    while let Some(&caller) = reached.get(visited) {
        let callees = caller.callees.iter();
        reached.extend(callees.filter_map(|name| unreached.remove(name)));
        visited += 1;
    }
    reached
}
