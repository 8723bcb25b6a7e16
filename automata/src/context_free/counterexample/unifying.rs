//! Looks for a string with two parse trees, one for each action of a conflict.
//!
//! It grows both trees outward from the conflict. They share the parser's stack, so they retreat
//! together. After the dot, each has *pending* symbols, and must make them match the other's:
//!
//! ```text
//!                   shift: E → E • + E              reduce: E → E + E •
//! start             1 behind, pending + E           3 behind, nothing pending
//! retreat           0 behind, pending + E           2 behind
//! climb, first      2 behind, in E → E + • E        2 behind
//! retreat twice     0 behind, pending + E           0 behind
//! climb, second     0 behind, pending + E           0 behind, in E → • E + E, pending + E
//! match twice       both are a whole E:  E + E • + E
//! ```

use super::a_star::{Edge, Frontier, PRODUCTION_COST, SYMBOL_COST, Visit, Work};
use super::backwards::{Backwards, Region};
use super::reading::Reading;
use super::sketch::Sketch;
use crate::context_free::{
    Conflict, Grammar, Item, Nonterminal, ProductionId, Sets, Symbol, Terminal,
};

/// A configuration with this many pending symbols takes twice as long to make as an empty one.
const PENDING_PER_WORK: usize = 32;
/// A pending symbol that the other tree lacks will probably take a production. Counting that leads
/// the search away from the many expansions that cannot match.
const MISMATCH_COST: usize = 2 * PRODUCTION_COST;

/// What matters about the two trees so far.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Configuration {
    /// The states in which the parser can be, before the leftmost symbol so far.
    region: Region,
    trees: [Tree; 2],
    /// The first symbol to be matched must give the conflict's lookahead.
    has_lookahead: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Tree {
    root: Nonterminal,
    /// How many symbols of the root's production are still to the left.
    behind: u32,
    pending: Vec<Symbol>,
}

#[derive(Clone, Copy)]
enum Move {
    Start([Item; 2]),
    Retreat,
    Match,
    Climb(Which, Item),
    Expand(Which, ProductionId),
    Erase(Which),
}

#[derive(Clone, Copy)]
enum Which {
    First,
    Second,
    Both,
}

struct Search<'a, 'b> {
    backwards: &'a mut Backwards<'b>,
    work: &'a mut Work<'b>,
    grammar: &'b Grammar,
    sets: &'b Sets,
    lookahead: Terminal,
    frontier: Frontier<Configuration, Move>,
}

pub(super) fn search<'a>(
    backwards: &mut Backwards<'a>,
    conflict: &Conflict,
    pairs: &[[Item; 2]],
    work: &mut Work<'a>,
) -> Option<[Reading; 2]> {
    let region = backwards.region(vec![conflict.state]);
    let mut search = Search {
        grammar: backwards.grammar,
        sets: backwards.table.sets(),
        backwards,
        work,
        lookahead: conflict.lookahead,
        frontier: Frontier::new(),
    };

    for &items in pairs {
        let trees = items.map(|item| Tree::of(search.grammar, item));
        search.offer(
            None,
            Move::Start(items),
            Configuration {
                region,
                trees,
                has_lookahead: false,
            },
        );
    }

    while search.work.is_left() {
        let visit = search.frontier.pop()?;
        let configuration = search.frontier.node(visit).clone();
        if configuration.is_goal() {
            return search.readings(visit);
        }
        search.offer_successors(visit, &configuration);
    }
    None
}

impl Search<'_, '_> {
    fn offer_successors(&mut self, visit: Visit, from: &Configuration) {
        let [first, second] = &from.trees;

        if let (Some(one), Some(other)) = (first.pending.first(), second.pending.first()) {
            if one == other {
                self.offer_match(visit, from);
            }
            if first != second {
                self.offer_expansions(visit, from, Which::First);
                self.offer_expansions(visit, from, Which::Second);
            }
            self.offer_erasures(visit, from);
        } else if first.behind > 0 && second.behind > 0 {
            self.offer_retreat(visit, from);
        } else if first == second {
            // The trees have met. All that they lack is a context with the lookahead.
            self.offer_climbs(visit, from, Which::Both);
        } else {
            if first.must_climb_for(second) {
                self.offer_climbs(visit, from, Which::First);
            }
            if second.must_climb_for(first) {
                self.offer_climbs(visit, from, Which::Second);
            }
            self.offer_erasures(visit, from);
        }
    }

    fn offer_match(&mut self, visit: Visit, from: &Configuration) {
        if from.has_lookahead
            || self
                .sets
                .can_begin(&from.trees[0].pending[..1], self.lookahead)
        {
            let mut to = from.without_next(Which::Both);
            to.has_lookahead = true;
            self.offer(Some(visit), Move::Match, to);
        }
    }

    fn offer_expansions(&mut self, visit: Visit, from: &Configuration, which: Which) {
        let Some(head) = which.of(&from.trees)[0].pending[0].nonterminal() else {
            return;
        };

        for &id in self.grammar.alternatives(head) {
            let body = &self.grammar.production(id).body;
            if !body.is_empty() && self.backwards.table.usefulness().is_useful(id) {
                let mut to = from.clone();
                which.of_mut(&mut to.trees)[0]
                    .pending
                    .splice(..1, body.iter().copied());
                self.offer(Some(visit), Move::Expand(which, id), to);
            }
        }
    }

    fn offer_erasures(&mut self, visit: Visit, from: &Configuration) {
        let choices: &[Which] = if from.trees[0] == from.trees[1] {
            &[Which::Both]
        } else {
            &[Which::First, Which::Second]
        };

        for &which in choices {
            let next = which.of(&from.trees)[0].pending.first();
            if next.is_some_and(|&symbol| self.sets.nullable(symbol)) {
                self.offer(Some(visit), Move::Erase(which), from.without_next(which));
            }
        }
    }

    fn offer_retreat(&mut self, visit: Visit, from: &Configuration) {
        let mut to = from.clone();
        to.region = self.backwards.retreat(from.region, self.work);
        for tree in &mut to.trees {
            tree.behind -= 1;
        }
        self.offer(Some(visit), Move::Retreat, to);
    }

    fn offer_climbs(&mut self, visit: Visit, from: &Configuration, which: Which) {
        let child = which.of(&from.trees)[0].root;

        for parent in self.backwards.climb(from.region, child, self.work).iter() {
            let mut to = from.clone();
            to.region = parent.region;
            for tree in which.of_mut(&mut to.trees) {
                tree.climb(self.grammar, parent.item);
            }
            self.offer(Some(visit), Move::Climb(which, parent.item), to);
        }
    }

    fn offer(&mut self, from: Option<Visit>, by: Move, to: Configuration) {
        let [first, second] = &to.trees;
        self.work
            .spend(1 + (first.pending.len() + second.pending.len()) / PENDING_PER_WORK);
        if !self.may_match(&to) {
            return;
        }

        let cost = match by {
            Move::Retreat | Move::Match => SYMBOL_COST,
            _ => PRODUCTION_COST,
        };
        let before_dot = first.behind.max(second.behind) as usize;
        let after_dot = self
            .sets
            .least_length(&first.pending)
            .max(self.sets.least_length(&second.pending));
        let mismatches = first.lacks(second) + second.lacks(first);

        let estimate = SYMBOL_COST * (before_dot + after_dot) + MISMATCH_COST * mismatches;
        self.frontier.push(
            from,
            Edge {
                by,
                to,
                cost,
                estimate,
            },
        );
    }

    /// False if the two trees cannot agree on their next terminal.
    fn may_match(&self, configuration: &Configuration) -> bool {
        let [first, second] = configuration.trees.each_ref().map(|tree| &tree.pending[..]);
        let is_open = |pending| self.sets.all_nullable(pending);

        if !configuration.has_lookahead {
            let allows = |pending| is_open(pending) || self.sets.can_begin(pending, self.lookahead);
            return allows(first) && allows(second);
        }

        let first_of = |pending| self.sets.first_of(self.grammar, pending);
        is_open(first) || is_open(second) || first_of(first).meets(&first_of(second))
    }

    fn readings(&self, goal: Visit) -> Option<[Reading; 2]> {
        let path = self.frontier.path(goal);
        let Move::Start(items) = path[0] else {
            return None;
        };

        let table = self.backwards.table;
        let mut sketches = items.map(|item| Sketch::new(self.grammar, table, item, self.lookahead));
        for step in path {
            for sketch in step.trees().of_mut(&mut sketches) {
                match step {
                    Move::Start(_) | Move::Retreat => {}
                    Move::Match => sketch.keep(),
                    Move::Climb(_, parent) => sketch.climb(parent),
                    Move::Expand(_, id) => sketch.expand(id),
                    Move::Erase(_) => sketch.erase(),
                }
            }
        }
        Some(sketches.map(Sketch::finish))
    }
}

impl Configuration {
    fn is_goal(&self) -> bool {
        let [first, second] = &self.trees;
        self.has_lookahead && first == second && first.behind == 0 && first.pending.is_empty()
    }

    fn without_next(&self, which: Which) -> Configuration {
        let mut rest = self.clone();
        for tree in which.of_mut(&mut rest.trees) {
            tree.pending.remove(0);
        }
        rest
    }
}

impl Tree {
    fn of(grammar: &Grammar, item: Item) -> Tree {
        let mut tree = Tree {
            root: Nonterminal::AUGMENTED,
            behind: 0,
            pending: Vec::new(),
        };
        tree.grow(grammar, item, item.after_dot(grammar));
        tree
    }

    fn climb(&mut self, grammar: &Grammar, parent: Item) {
        self.grow(grammar, parent, &parent.after_dot(grammar)[1..]);
    }

    fn grow(&mut self, grammar: &Grammar, item: Item, rest: &[Symbol]) {
        self.root = grammar.production(item.production).head;
        self.behind = item.dot;
        self.pending.extend(rest);

        if self.root == Nonterminal::AUGMENTED {
            self.pending.push(Terminal::END.into());
        }
    }

    /// How many of the other tree's pending symbols are not among its own.
    fn lacks(&self, other: &Tree) -> usize {
        let nearest = other.pending.iter().take(PENDING_PER_WORK);
        nearest
            .filter(|symbol| !self.pending.contains(symbol))
            .count()
    }

    /// Whether it needs a parent: for more symbols after the dot, or to retreat with the other tree.
    fn must_climb_for(&self, other: &Tree) -> bool {
        self.behind == 0 && (self.pending.is_empty() || other.behind > 0)
    }
}

impl Move {
    fn trees(self) -> Which {
        match self {
            Move::Start(_) | Move::Retreat | Move::Match => Which::Both,
            Move::Climb(which, _) | Move::Expand(which, _) | Move::Erase(which) => which,
        }
    }
}

impl Which {
    fn range(self) -> std::ops::Range<usize> {
        match self {
            Which::First => 0..1,
            Which::Second => 1..2,
            Which::Both => 0..2,
        }
    }

    fn of<T>(self, pair: &[T; 2]) -> &[T] {
        &pair[self.range()]
    }

    fn of_mut<T>(self, pair: &mut [T; 2]) -> &mut [T] {
        &mut pair[self.range()]
    }
}
