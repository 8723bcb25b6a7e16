//! The automaton, read from a state toward the start. There are two ways back from an item:
//!
//! ```text
//! E → E + • T     *retreat* over +, to a predecessor state that has E → E • + T
//! T → • F         *climb* to a parent in the same state, such as E → E + • T
//! ```
//!
//! A state can have hundreds of predecessors that differ in nothing that matters to an example.
//! A *region* is a set of states, which lets a search go back to all of them at once.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::a_star::Work;
use crate::context_free::{Grammar, Item, LrTable, Nonterminal, StateId, Symbol};

/// It takes about as long to list this many items or states as to make one node of a search.
const LISTED_PER_WORK: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Region(usize);

/// An item with its dot before some nonterminal, and the part of a region that has it.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) item: Item,
    pub(super) region: Region,
}

pub(super) struct Backwards<'a> {
    pub(super) grammar: &'a Grammar,
    pub(super) table: &'a LrTable,
    predecessors: Vec<Vec<StateId>>,
    regions: Vec<Rc<[StateId]>>,
    region_numbers: FxHashMap<Rc<[StateId]>, Region>,
    retreats: FxHashMap<Region, Region>,
    climbs: FxHashMap<(Region, Nonterminal), Rc<[Parent]>>,
}

impl<'a> Backwards<'a> {
    pub(super) fn new(grammar: &'a Grammar, table: &'a LrTable) -> Self {
        let mut predecessors = vec![Vec::new(); table.state_count()];
        for state in table.states().filter(|&state| table.is_reachable(state)) {
            for transition in table.live_transitions(state) {
                predecessors[transition.target.index()].push(state);
            }
        }

        Backwards {
            grammar,
            table,
            predecessors,
            regions: Vec::new(),
            region_numbers: FxHashMap::default(),
            retreats: FxHashMap::default(),
            climbs: FxHashMap::default(),
        }
    }

    pub(super) fn predecessors(&self, state: StateId) -> &[StateId] {
        &self.predecessors[state.index()]
    }

    /// The items of the state with their dot before `child`. They are the kernel of GOTO, one step back.
    pub(super) fn parents(
        &self,
        state: StateId,
        child: Nonterminal,
    ) -> impl Iterator<Item = Item> + use<'a> {
        let table = self.table;
        let target = table.goto(state, Symbol::from(child));
        target
            .into_iter()
            .flat_map(|target| table.kernel(target))
            .map(|item| item.retreated())
    }

    pub(super) fn region(&mut self, mut states: Vec<StateId>) -> Region {
        states.sort_unstable();
        states.dedup();

        *self
            .region_numbers
            .entry(states.into())
            .or_insert_with_key(|states| {
                self.regions.push(Rc::clone(states));
                Region(self.regions.len() - 1)
            })
    }

    /// The predecessors of the region's states.
    pub(super) fn retreat(&mut self, region: Region, work: &mut Work) -> Region {
        if let Some(&known) = self.retreats.get(&region) {
            return known;
        }

        let states = self.regions[region.0].iter();
        let predecessors: Vec<_> = states
            .flat_map(|&state| self.predecessors(state))
            .copied()
            .collect();
        work.spend(predecessors.len() / LISTED_PER_WORK);

        let before = self.region(predecessors);
        self.retreats.insert(region, before);
        before
    }

    /// The parents of `child` in any state of the region.
    pub(super) fn climb(
        &mut self,
        region: Region,
        child: Nonterminal,
        work: &mut Work,
    ) -> Rc<[Parent]> {
        if let Some(known) = self.climbs.get(&(region, child)) {
            return Rc::clone(known);
        }

        let mut states_with: BTreeMap<Item, Vec<StateId>> = BTreeMap::new();
        for &state in self.regions[region.0].iter() {
            for item in self.parents(state, child) {
                states_with.entry(item).or_default().push(state);
            }
        }
        work.spend(states_with.values().map(Vec::len).sum::<usize>() / LISTED_PER_WORK);

        let parent = |(item, states)| Parent {
            item,
            region: self.region(states),
        };
        let parents: Rc<[Parent]> = states_with.into_iter().map(parent).collect();
        self.climbs.insert((region, child), Rc::clone(&parents));
        parents
    }
}
