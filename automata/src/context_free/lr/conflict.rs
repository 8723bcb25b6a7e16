//! Conflicts: the cells of ACTION that hold more than one action.
//!
//! ```text
//! S → if S •             reduce on else
//! S → if S • else S      shift on else
//! ```

use super::row::Row;
use super::{Item, StateId};
use crate::context_free::{Grammar, ProductionId, Terminal};

/// A description names no more reductions than this.
const MAX_DESCRIBED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    pub state: StateId,
    pub lookahead: Terminal,
    /// The items that shift the lookahead. [`Item::ACCEPT`] counts as one for the end marker.
    pub shifts: Vec<Item>,
    pub reductions: Vec<ProductionId>,
}

/// Counted as bison counts them. A cell with a shift and three reductions has one shift/reduce
/// conflict, and two reduce/reduce conflicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConflictCounts {
    pub shift_reduce: usize,
    pub reduce_reduce: usize,
}

impl ConflictCounts {
    pub fn of<'a>(conflicts: impl IntoIterator<Item = &'a Conflict>) -> ConflictCounts {
        let mut counts = ConflictCounts::default();
        for conflict in conflicts {
            counts.shift_reduce += usize::from(!conflict.shifts.is_empty());
            counts.reduce_reduce += conflict.reductions.len() - 1;
        }
        counts
    }
}

impl Conflict {
    /// What it costs of the budget to keep one.
    pub(super) const STEPS: usize = 16;

    pub(super) fn new(
        state: StateId,
        row: &Row,
        lookahead: Terminal,
        shifts: Vec<Item>,
    ) -> Conflict {
        let reductions = row.reductions_on(lookahead).collect();
        Conflict {
            state,
            lookahead,
            shifts,
            reductions,
        }
    }

    /// The conflict between the reductions alone, if there are several.
    pub fn without_shifts(&self) -> Option<Conflict> {
        (self.reductions.len() > 1).then(|| Conflict {
            shifts: Vec::new(),
            ..self.clone()
        })
    }

    pub fn kind(&self) -> &'static str {
        if self.shifts.is_empty() {
            "reduce/reduce"
        } else {
            "shift/reduce"
        }
    }

    /// A sentence without its full stop.
    pub fn describe(&self, grammar: &Grammar) -> String {
        let shift = self.shifts.first().map(|&item| match item {
            Item::ACCEPT => "accept".to_owned(),
            _ => "shift".to_owned(),
        });
        let reduce = |&id: &ProductionId| format!("reduce by `{}`", grammar.spell_production(id));
        let reductions = self.reductions.iter().take(MAX_DESCRIBED).map(reduce);

        let mut choices: Vec<_> = shift.into_iter().chain(reductions).collect();
        if self.reductions.len() > MAX_DESCRIBED {
            choices.push(format!("by {} more", self.reductions.len() - MAX_DESCRIBED));
        }

        format!(
            "in state {}, on `{}`, the parser can {}",
            self.state.index(),
            grammar.name(self.lookahead),
            choices.join(" or ")
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::context_free::{LrMethod, fixture};

    #[test]
    fn the_dangling_else_is_one_conflict() {
        let grammar = fixture::grammar("S → if S | if S else S | x");
        let table = fixture::table(&grammar, LrMethod::Lalr);

        let [conflict] = table.conflicts() else {
            panic!("{:?}", table.conflicts())
        };
        assert_eq!(conflict.shifts[0].spell(&grammar), "S → if S • else S");
        assert_eq!(
            conflict.describe(&grammar),
            "in state 4, on `else`, the parser can shift or reduce by `S → if S`"
        );
    }

    #[test]
    fn a_cell_counts_once_for_its_shift_and_once_for_each_further_reduction() {
        let grammar = fixture::grammar("S → A x | B x | C x | x; A → ε; B → ε; C → ε");
        let table = fixture::table(&grammar, LrMethod::Lalr);

        let counts = table.conflict_counts();
        assert_eq!([counts.shift_reduce, counts.reduce_reduce], [1, 2]);
        assert_eq!(table.never_reduced(&grammar).len(), 3);
    }
}
