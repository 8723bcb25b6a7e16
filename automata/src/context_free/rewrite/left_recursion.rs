//! Removal of left recursion, by Paull's algorithm (the Dragon book, 4.3.3).
//!
//! ```text
//! S → A a | b              S  → A a | b
//! A → A c | S d | ε    →   A  → b d A' | A'
//!                          A' → c A' | a d A' | ε
//! ```
//!
//! The nonterminals that are left-recursive through each other are taken in order. In each, an
//! earlier one at the start of a body is replaced by its alternatives. What recursion is left is
//! direct, and becomes right recursion of a new nonterminal.

use std::fmt;

use rustc_hash::FxHashSet;

use super::{Part, Rewrite, Rule};
use crate::context_free::{Grammar, Nonterminal, Sets};

/// Substitution can make exponentially many symbols. It stops when it has made so many.
const MAX_SYMBOLS: usize = 20_000;

/// The work grows with the square of the number of nonterminals that take part.
const MAX_NONTERMINALS: usize = 200;

/// Why the left recursion cannot be removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Every alternative of some nonterminal is left-recursive.
    NoWayOut,
    /// As in `A → B A c`, where `B` derives ε.
    Hidden,
    TooLarge,
}

/// `None` if `nonterminal` is not left-recursive.
pub fn remove_left_recursion(
    grammar: &Grammar,
    nonterminal: Nonterminal,
) -> Option<Result<Rewrite, Obstacle>> {
    let cycle = LeftCorners::new(grammar).cycle_through(nonterminal);
    (!cycle.is_empty()).then(|| paull(grammar, &cycle))
}

fn paull(grammar: &Grammar, cycle: &[Nonterminal]) -> Result<Rewrite, Obstacle> {
    if cycle.len() > MAX_NONTERMINALS {
        return Err(Obstacle::TooLarge);
    }
    let mut rewrite = Rewrite::involving(cycle);
    let mut budget = MAX_SYMBOLS;

    for &nonterminal in cycle {
        let mut rule = Rule::of(grammar, nonterminal);
        for earlier in rewrite
            .rules
            .iter()
            .filter(|earlier| matches!(earlier.head, Part::Old(_)))
        {
            substitute(&mut rule, earlier, &mut budget)?;
        }
        remove_direct(&mut rewrite, nonterminal, rule)?;
    }

    // The algorithm looks only at first symbols, and so misses recursion behind a nullable one.
    let rewritten = rewrite.apply(grammar, &rewrite.placeholder_names());
    let corners = LeftCorners::new(&rewritten);
    let added = rewritten
        .nonterminals()
        .skip(grammar.nonterminal_count() - 1);
    if cycle
        .iter()
        .copied()
        .chain(added)
        .any(|head| corners.is_left_recursive(head))
    {
        return Err(Obstacle::Hidden);
    }

    let is_changed = |rule: &Rule| {
        !cycle
            .iter()
            .any(|&old| rule.head == old.into() && *rule == Rule::of(grammar, old))
    };
    rewrite.rules.retain(is_changed);
    Ok(rewrite)
}

/// `A → B γ` with `B → δ₁ | δ₂` becomes `A → δ₁ γ | δ₂ γ`.
fn substitute(rule: &mut Rule, earlier: &Rule, budget: &mut usize) -> Result<(), Obstacle> {
    for body in std::mem::take(&mut rule.bodies) {
        let Some(rest) = body.strip_prefix(&[earlier.head]) else {
            rule.bodies.push(body);
            continue;
        };

        for start in &earlier.bodies {
            *budget = budget
                .checked_sub(1 + start.len() + rest.len())
                .ok_or(Obstacle::TooLarge)?;
            rule.bodies.push([start, rest].concat());
        }
    }
    Ok(())
}

/// `A → A α | β` becomes `A → β A'` and `A' → α A' | ε`.
fn remove_direct(
    rewrite: &mut Rewrite,
    nonterminal: Nonterminal,
    mut rule: Rule,
) -> Result<(), Obstacle> {
    let head = rule.head;

    // `A → A` adds no sentence.
    rule.bodies.retain(|body| body[..] != [head]);
    let (recursive, others): (Vec<_>, Vec<_>) = rule
        .bodies
        .iter()
        .partition(|body| body.first() == Some(&head));
    if others.is_empty() {
        return Err(Obstacle::NoWayOut);
    }
    if recursive.is_empty() {
        rewrite.rules.push(rule);
        return Ok(());
    }

    let tail = rewrite.add_nonterminal(nonterminal);
    let with_tail = |start: &[Part]| [start, &[tail]].concat();
    rewrite.rules.push(Rule {
        head,
        bodies: others.iter().map(|beta| with_tail(beta)).collect(),
    });

    let repetitions = recursive.iter().map(|body| with_tail(&body[1..]));
    rewrite.rules.push(Rule {
        head: tail,
        bodies: repetitions.chain([Vec::new()]).collect(),
    });
    Ok(())
}

/// `B` is a left corner of `A` if `A → α B β`, and `α` derives ε.
struct LeftCorners {
    corners: Vec<Vec<Nonterminal>>,
    /// The same relation, backwards.
    parents: Vec<Vec<Nonterminal>>,
}

impl LeftCorners {
    fn new(grammar: &Grammar) -> Self {
        let sets = Sets::new(grammar);
        let mut corners = vec![Vec::new(); grammar.nonterminal_count()];
        let mut parents = corners.clone();

        for production in grammar.productions().map(|id| grammar.production(id)) {
            let nullable = production
                .body
                .iter()
                .take_while(|&&symbol| sets.nullable(symbol));
            let front = production.body.iter().take(nullable.count() + 1);
            for corner in front.filter_map(|symbol| symbol.nonterminal()) {
                corners[production.head.index()].push(corner);
                parents[corner.index()].push(production.head);
            }
        }
        Self { corners, parents }
    }

    fn is_left_recursive(&self, nonterminal: Nonterminal) -> bool {
        reached(&self.corners, nonterminal).contains(&nonterminal)
    }

    /// The nonterminals on the cycles through `nonterminal`, in the grammar's order.
    fn cycle_through(&self, nonterminal: Nonterminal) -> Vec<Nonterminal> {
        let below = reached(&self.corners, nonterminal);
        let above = reached(&self.parents, nonterminal);

        let mut cycle: Vec<Nonterminal> = below.intersection(&above).copied().collect();
        cycle.sort();
        cycle
    }
}

/// What one or more steps lead to.
fn reached(steps: &[Vec<Nonterminal>], start: Nonterminal) -> FxHashSet<Nonterminal> {
    let mut reached = FxHashSet::default();
    let mut pending = vec![start];

    while let Some(current) = pending.pop() {
        for &next in &steps[current.index()] {
            if reached.insert(next) {
                pending.push(next);
            }
        }
    }
    reached
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWayOut => write!(f, "no alternative ends the recursion"),
            Self::Hidden => write!(
                f,
                "symbols that derive ε hide a part of the recursion; remove their empty alternatives first"
            ),
            Self::TooLarge => write!(
                f,
                "it would take more than {MAX_NONTERMINALS} rules or {MAX_SYMBOLS} symbols"
            ),
        }
    }
}
