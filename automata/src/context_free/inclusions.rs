//! Finds the smallest sets that meet a list of inclusions. FIRST and FOLLOW are both such sets.
//!
//! ```text
//! set(A) ⊇ set(B)      Round 1 gives b to B.
//! set(B) ⊇ { b }       Round 2 gives it to A. Round 3 changes nothing.
//! ```
//!
//! [`rounds`] works like this, as a student does. [`solve`] gives the same sets in one pass.

use super::digraph::digraph;
use super::{Grammar, Nonterminal, ProductionId, Terminal, TerminalSet};

/// The set of `target` includes `source`, because of `production`.
pub(super) struct Inclusion {
    pub(super) target: Nonterminal,
    pub(super) source: Source,
    pub(super) production: ProductionId,
}

pub(super) enum Source {
    Terminal(Terminal),
    Terminals(TerminalSet),
    SetOf(Nonterminal),
}

/// The terminals that a production added to a nonterminal's set, in one round.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gain {
    pub nonterminal: Nonterminal,
    pub terminals: TerminalSet,
    pub production: ProductionId,
}

/// The set of each nonterminal.
pub(super) fn solve(grammar: &Grammar, inclusions: &[Inclusion]) -> Vec<TerminalSet> {
    let mut sets = vec![TerminalSet::empty(grammar); grammar.nonterminal_count()];
    let mut relation = vec![Vec::new(); grammar.nonterminal_count()];

    for inclusion in inclusions {
        let target = inclusion.target.index();
        match &inclusion.source {
            Source::Terminal(terminal) => sets[target].insert(*terminal),
            Source::Terminals(terminals) => sets[target].union_with(terminals),
            Source::SetOf(other) => relation[target].push(other.index()),
        }
    }

    digraph(&relation, &mut sets);
    sets
}

/// What each round adds. The last round adds nothing, unless `max_rounds` is too few.
pub(super) fn rounds(
    grammar: &Grammar,
    inclusions: &[Inclusion],
    max_rounds: usize,
) -> Vec<Vec<Gain>> {
    let mut sets = vec![TerminalSet::empty(grammar); grammar.nonterminal_count()];
    let mut rounds: Vec<Vec<Gain>> = Vec::new();

    while rounds.len() < max_rounds && !rounds.last().is_some_and(Vec::is_empty) {
        let apply = |inclusion| apply(grammar, inclusion, &mut sets);
        rounds.push(inclusions.iter().filter_map(apply).collect());
    }
    rounds
}

fn apply(grammar: &Grammar, inclusion: &Inclusion, sets: &mut [TerminalSet]) -> Option<Gain> {
    let source = match &inclusion.source {
        Source::Terminal(terminal) => &TerminalSet::of(grammar, *terminal),
        Source::Terminals(terminals) => terminals,
        Source::SetOf(other) => &sets[other.index()],
    };

    let terminals = source.difference(&sets[inclusion.target.index()]);
    if terminals.is_empty() {
        return None;
    }

    sets[inclusion.target.index()].union_with(&terminals);
    Some(Gain {
        nonterminal: inclusion.target,
        terminals,
        production: inclusion.production,
    })
}
