//! For each action of a conflict, a shortest input on which it is the right one.
//!
//! ```text
//! S → A x y | a x z      shift:   [S → a • x z]
//! A → a                  reduce:  [S → [A → a •] x y]
//! ```
//!
//! The search goes from the action's item back to `S' → • S`. A reduction *needs* the lookahead
//! until it climbs to a parent whose remaining symbols can begin with it.
//!
//! The second example follows the states of the first if it can, so that the two are equal up to
//! the dot.

use super::a_star::{Edge, Frontier, PRODUCTION_COST, SYMBOL_COST, Work};
use super::backwards::Backwards;
use super::reading::Reading;
use super::sketch::Sketch;
use crate::context_free::{Conflict, Item, StateId, Terminal};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    Example(Reading),
    /// The table has a lookahead that no input gives, as LR(0) and SLR(1) tables often do.
    Impossible,
    OutOfWork,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    state: StateId,
    item: Item,
    needs_lookahead: bool,
    /// How far along its route the search is, if it has one.
    retreats: usize,
}

#[derive(Clone, Copy)]
enum Move {
    Start,
    Retreat(StateId),
    Climb(Item),
}

struct Search<'a> {
    backwards: &'a Backwards<'a>,
    conflict: &'a Conflict,
    /// The states to which it must retreat, in order.
    route: Option<Vec<StateId>>,
}

pub(super) fn search(
    backwards: &Backwards,
    conflict: &Conflict,
    [first, second]: [Item; 2],
    work: &mut Work,
) -> [Evidence; 2] {
    let free = Search {
        backwards,
        conflict,
        route: None,
    };

    // The second item is a reduction. A shift fits any route, but a reduction may not.
    let second_path = free.path(second, work);
    let route = second_path.as_deref().ok().map(states_of);
    let guided = Search { route, ..free };
    let first_path = guided.path(first, work).or_else(|_| free.path(first, work));

    [
        free.evidence(first, first_path),
        free.evidence(second, second_path),
    ]
}

fn states_of(path: &[Move]) -> Vec<StateId> {
    let state = |step: &Move| match *step {
        Move::Retreat(state) => Some(state),
        Move::Start | Move::Climb(_) => None,
    };
    path.iter().filter_map(state).collect()
}

impl Search<'_> {
    fn path(&self, item: Item, work: &mut Work) -> Result<Vec<Move>, Evidence> {
        let start = Place {
            state: self.conflict.state,
            item,
            needs_lookahead: item.next_symbol(self.backwards.grammar).is_none(),
            retreats: 0,
        };
        let mut frontier = Frontier::new();
        frontier.push(None, self.edge(Move::Start, start, 0));

        while let Some(visit) = frontier.pop() {
            let place = *frontier.node(visit);
            if self.is_goal(place) {
                return Ok(frontier.path(visit));
            }
            if !work.is_left() {
                return Err(Evidence::OutOfWork);
            }

            let edges = if place.item.dot > 0 {
                self.retreats(place)
            } else {
                self.climbs(place)
            };
            work.spend(edges.len());
            for edge in edges {
                frontier.push(Some(visit), edge);
            }
        }
        Err(Evidence::Impossible)
    }

    fn is_goal(&self, place: Place) -> bool {
        place.item == Item::START
            && (!place.needs_lookahead || self.conflict.lookahead == Terminal::END)
    }

    fn retreats(&self, place: Place) -> Vec<Edge<Place, Move>> {
        let states = match &self.route {
            Some(route) => &route[place.retreats..=place.retreats],
            None => self.backwards.predecessors(place.state),
        };

        let item = place.item.retreated();
        let retreats = place.retreats + usize::from(self.route.is_some());
        let retreat = |&state: &StateId| {
            self.edge(
                Move::Retreat(state),
                Place {
                    state,
                    item,
                    retreats,
                    ..place
                },
                SYMBOL_COST,
            )
        };
        states.iter().map(retreat).collect()
    }

    fn climbs(&self, place: Place) -> Vec<Edge<Place, Move>> {
        let grammar = self.backwards.grammar;
        let sets = self.backwards.table.sets();
        let head = grammar.production(place.item.production).head;

        let mut edges = Vec::new();
        for item in self.backwards.parents(place.state, head) {
            let rest = &item.after_dot(grammar)[1..];
            let needs_lookahead =
                place.needs_lookahead && !sets.can_begin(rest, self.conflict.lookahead);
            if needs_lookahead && !sets.all_nullable(rest) {
                continue;
            }

            let cost = PRODUCTION_COST + SYMBOL_COST * sets.least_length(rest);
            edges.push(self.edge(
                Move::Climb(item),
                Place {
                    item,
                    needs_lookahead,
                    ..place
                },
                cost,
            ));
        }
        edges
    }

    fn edge(&self, by: Move, to: Place, cost: usize) -> Edge<Place, Move> {
        let estimate = SYMBOL_COST * self.backwards.table.depth(to.state).unwrap_or(0);
        Edge {
            by,
            to,
            cost,
            estimate,
        }
    }

    fn evidence(&self, item: Item, path: Result<Vec<Move>, Evidence>) -> Evidence {
        let path = match path {
            Ok(path) => path,
            Err(failure) => return failure,
        };

        let Backwards { grammar, table, .. } = self.backwards;
        let mut sketch = Sketch::new(grammar, table, item, self.conflict.lookahead);
        for step in path {
            if let Move::Climb(parent) = step {
                sketch.climb(parent);
            }
        }
        Evidence::Example(sketch.finish())
    }
}
