//! An example for each LR conflict (Isradisaikul and Myers, *Finding counterexamples from parsing
//! conflicts*, 2015).
//!
//! A *unifying* example is one string with two parse trees, so the grammar is ambiguous:
//!
//! ```text
//! ambiguous example: E + E • + E
//!   shift:  [E → E + [E → E • + E]]
//!   reduce: [E → [E → E + E •] + E]
//! ```
//!
//! Ambiguity is undecidable, so the search for one has a budget. If it finds none, each action gets
//! a *nonunifying* example of its own. Both searches start at the conflict, and go `backwards`
//! through the automaton, by `a_star`. A `sketch` then turns their moves into a `reading`.

mod a_star;
mod backwards;
mod nonunifying;
mod reading;
mod sketch;
#[cfg(test)]
mod tests;
mod unifying;

use self::a_star::Work;
use self::backwards::Backwards;
use self::nonunifying::Evidence;
use self::reading::Reading;
use super::{Conflict, Grammar, Item, LrTable, Terminal};

/// The budgets count the nodes that a search makes.
const UNIFYING_WORK: usize = 20_000;
const NONUNIFYING_WORK: usize = 100_000;
/// What all the conflicts of a table may use together, for each of the two searches.
const SHARED_UNIFYING_WORK: usize = 200_000;
const SHARED_NONUNIFYING_WORK: usize = 1_000_000;
/// When the shared budget is gone, this much still explains an easy conflict.
const LEAST_WORK: usize = 500;

/// Explains the conflicts of one table.
pub struct Explainer<'a> {
    backwards: Backwards<'a>,
    checkpoint: &'a dyn Fn(),
    unifying_work: usize,
    nonunifying_work: usize,
}

/// It compares a conflict's shift with its first reduction, or else its first two reductions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    lookahead: Terminal,
    /// The item of each of the two actions.
    items: [Item; 2],
    examples: Examples,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Examples {
    Unifying([Reading; 2]),
    Nonunifying([Evidence; 2]),
}

impl<'a> Explainer<'a> {
    /// `checkpoint` is called often, and may unwind to cancel the work.
    pub fn new(grammar: &'a Grammar, table: &'a LrTable, checkpoint: &'a dyn Fn()) -> Self {
        Explainer {
            backwards: Backwards::new(grammar, table),
            checkpoint,
            unifying_work: SHARED_UNIFYING_WORK,
            nonunifying_work: SHARED_NONUNIFYING_WORK,
        }
    }

    pub fn explain(&mut self, conflict: &Conflict) -> Counterexample {
        let pairs = rival_items(self.backwards.grammar, conflict);

        let mut work = Work::new(
            self.nonunifying_work.clamp(LEAST_WORK, NONUNIFYING_WORK),
            self.checkpoint,
        );
        let evidence = nonunifying::search(&self.backwards, conflict, pairs[0], &mut work);
        self.nonunifying_work = self.nonunifying_work.saturating_sub(work.spent());

        let mut examples = Examples::Nonunifying(evidence.clone());
        if !evidence.contains(&Evidence::Impossible) {
            let mut work = Work::new(
                self.unifying_work.clamp(LEAST_WORK, UNIFYING_WORK),
                self.checkpoint,
            );
            let readings = unifying::search(&mut self.backwards, conflict, &pairs, &mut work);
            self.unifying_work = self.unifying_work.saturating_sub(work.spent());

            examples = readings.map_or(examples, Examples::Unifying);
        }

        Counterexample {
            lookahead: conflict.lookahead,
            items: pairs[0],
            examples,
        }
    }
}

/// The pairs of items that can stand for the two actions. Several items may share the shift.
fn rival_items(grammar: &Grammar, conflict: &Conflict) -> Vec<[Item; 2]> {
    let reduction = |index: usize| Item::last(grammar, conflict.reductions[index]);
    if conflict.shifts.is_empty() {
        return vec![[reduction(0), reduction(1)]];
    }

    conflict
        .shifts
        .iter()
        .map(|&shift| [shift, reduction(0)])
        .collect()
}

impl Counterexample {
    /// Whether it proves that the grammar is ambiguous.
    pub fn is_unifying(&self) -> bool {
        matches!(self.examples, Examples::Unifying(_))
    }

    /// Several lines. A dot marks the parser's place, and brackets mark the productions.
    pub fn describe(&self, grammar: &Grammar) -> String {
        let actions = self.action_names(grammar);
        let width = actions[0].len().max(actions[1].len()) + ":".len();

        let mut lines = Vec::new();
        match &self.examples {
            Examples::Unifying(readings) => {
                lines.push(format!(
                    "ambiguous example: {}",
                    readings[0].example(grammar)
                ));
                for (action, reading) in actions.iter().zip(readings) {
                    let label = format!("{action}:");
                    lines.push(format!("  {label:width$} {}", reading.brackets(grammar)));
                }
            }
            Examples::Nonunifying(evidence) => {
                for (action, evidence) in actions.iter().zip(evidence) {
                    lines.push(self.describe_evidence(grammar, action, evidence));
                }
            }
        }
        lines.join("\n")
    }

    fn describe_evidence(&self, grammar: &Grammar, action: &str, evidence: &Evidence) -> String {
        let lookahead = grammar.name(self.lookahead);
        match evidence {
            Evidence::Example(reading) => format!(
                "example for {action}: {}\n  {}",
                reading.example(grammar),
                reading.brackets(grammar)
            ),
            Evidence::Impossible => format!(
                "no example for {action}: in this state, no input has `{lookahead}` after that reduction"
            ),
            Evidence::OutOfWork => format!("no example for {action}: the search reached its limit"),
        }
    }

    fn action_names(&self, grammar: &Grammar) -> [&'static str; 2] {
        match self.items[0] {
            Item::ACCEPT => ["accept", "reduce"],
            item if item.next_symbol(grammar).is_some() => ["shift", "reduce"],
            _ => ["first reduction", "second reduction"],
        }
    }
}
