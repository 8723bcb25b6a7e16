//! The call graph: finds the recursive functions, and carries effects from callees to callers.
//!
//! Functions that call one another in a cycle form a strongly connected component. They are all
//! recursive, and they all have the same effects. The components are visited bottom-up, so the
//! facts of a callee are ready before its callers need them.
//!
//! ```text
//! main --> even <--> odd --> log          visited: {log}, {even, odd}, {main}
//! ```

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::components::strongly_connected_components;
use super::summary::Summary;
use crate::opt::facts::effects::{Effects, UNKNOWN};
use crate::opt::facts::program::FunctionFacts;

/// A chain of inlined calls is cut here, which also bounds how deep the queries nest.
const DEEPEST_INLINING: u32 = 16;

/// A function's number is its position in `summaries`.
pub(super) struct CallGraph<'a> {
    summaries: &'a [&'a Summary],
    numbers: FxHashMap<&'a SmolStr, usize>,
    /// The functions of this file that each function calls.
    callees: Vec<Vec<usize>>,
}

impl<'a> CallGraph<'a> {
    pub(super) fn new(summaries: &'a [&'a Summary]) -> Self {
        let mut numbers = FxHashMap::default();
        for (number, summary) in summaries.iter().enumerate() {
            numbers.insert(&summary.name, number);
        }

        let mut callees = Vec::with_capacity(summaries.len());
        for summary in summaries {
            let in_file = summary.callees.iter().filter_map(|name| numbers.get(name));
            callees.push(in_file.copied().collect());
        }

        Self {
            summaries,
            numbers,
            callees,
        }
    }

    /// Adds the facts of each function of the file. `known` starts with those of the library.
    pub(super) fn add_facts(&self, known: &mut FxHashMap<SmolStr, FunctionFacts>) {
        // How many levels of calls would come along if each function were inlined.
        let mut depths = vec![0; self.summaries.len()];

        for component in strongly_connected_components(&self.callees) {
            // A component that is not recursive has just this one member.
            let first = component[0];
            let callees = &self.callees[first];
            let is_recursive = component.len() > 1 || callees.contains(&first);

            let deepest_callee = callees.iter().map(|&callee| depths[callee]).max();
            let depth = 1 + deepest_callee.unwrap_or(0);
            let may_be_inlined =
                self.summaries[first].may_be_inlined && !is_recursive && depth <= DEEPEST_INLINING;
            if may_be_inlined {
                depths[first] = depth;
            }

            let effects = self.effects_of(&component, known);
            for member in component {
                let summary = self.summaries[member];
                let facts = FunctionFacts {
                    effects: effects.clone(),
                    is_recursive,
                    may_be_inlined,
                    may_make_tail_calls: summary.may_make_tail_calls,
                    is_declared_inline: summary.is_declared_inline,
                    ..FunctionFacts::default()
                };
                known.insert(summary.name.clone(), facts);
            }
        }
    }

    fn effects_of(
        &self,
        component: &[usize],
        known: &FxHashMap<SmolStr, FunctionFacts>,
    ) -> Effects {
        let mut effects = Effects::default();

        for &member in component {
            let summary = self.summaries[member];
            effects.include(&summary.effects);

            for name in &summary.callees {
                match known.get(name) {
                    Some(callee) => effects.include(&callee.effects),
                    // It is in this component, so the outer loop includes it.
                    None if self.numbers.contains_key(name) => {}
                    None => effects.include(&UNKNOWN),
                }
            }
        }
        effects
    }
}
