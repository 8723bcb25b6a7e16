//! `%expect` and `%expect-rr`, for the whole grammar and for single rules.
//!
//! As in bison, where one of the two is given, the other kind of conflict is expected 0 times.

use glassc_automata::context_free::{Conflict, ConflictCounts, LrMethod, LrTable, ProductionId};
use rustc_hash::FxHashMap;

use crate::codes::grammars::EXPECTED_CONFLICTS;
use crate::languages::Diagnostic;
use crate::languages::grammar::reading::{Expected, LrType, Reading, Stated};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ConflictKind {
    ShiftReduce,
    ReduceReduce,
}

use ConflictKind::*;

/// The conflicts of a table, beside what the file expects.
pub(super) struct Expectations<'r> {
    reading: &'r Reading,
    table: &'r LrTable,
    counts: ConflictCounts,
    /// In how many conflicts of each kind a production can be reduced.
    by_production: FxHashMap<(ProductionId, ConflictKind), usize>,
}

impl ConflictKind {
    pub(super) fn of(conflict: &Conflict) -> Self {
        if conflict.shifts.is_empty() {
            ReduceReduce
        } else {
            ShiftReduce
        }
    }

    fn name(self) -> &'static str {
        match self {
            ShiftReduce => "shift/reduce",
            ReduceReduce => "reduce/reduce",
        }
    }

    /// The number that `expected` gives for this kind, and the directive that it follows from.
    fn number_in(self, expected: Expected) -> Option<Stated<usize>> {
        let (own, other) = match self {
            ShiftReduce => (expected.shift_reduce, expected.reduce_reduce),
            ReduceReduce => (expected.reduce_reduce, expected.shift_reduce),
        };
        own.or(other.map(|other| Stated { value: 0, ..other }))
    }
}

impl<'r> Expectations<'r> {
    pub(super) fn new(reading: &'r Reading, table: &'r LrTable) -> Self {
        let unreachable = table.unreachable_conflicts().iter();
        let kept = unreachable.filter(|_| reading.options.keeps_unreachable_states);
        let conflicts = table.conflicts().iter().chain(kept);

        let mut by_production = FxHashMap::default();
        for conflict in conflicts.clone() {
            for &production in &conflict.reductions {
                *by_production.entry((production, ShiftReduce)).or_default() +=
                    usize::from(!conflict.shifts.is_empty());
                *by_production.entry((production, ReduceReduce)).or_default() +=
                    conflict.reductions.len() - 1;
            }
        }

        Self {
            reading,
            table,
            counts: ConflictCounts::of(conflicts),
            by_production,
        }
    }

    /// Whether the conflicts of this kind are as many as the whole grammar expects.
    pub(super) fn is_met(&self, kind: ConflictKind) -> bool {
        let expected = kind.number_in(self.effective(self.reading.options.expected));
        let found = self.found(kind);
        found == 0 || expected.is_some_and(|expected| self.agree(found, expected.value))
    }

    /// Whether each rule that `conflict` can reduce by expects its conflicts.
    pub(super) fn is_met_by_rules(&self, conflict: &Conflict) -> bool {
        let kind = ConflictKind::of(conflict);
        conflict.reductions.iter().all(|&production| {
            let alternative = self.reading.alternative(production);
            let expected = alternative.and_then(|own| kind.number_in(self.effective(own.expected)));
            expected
                .is_some_and(|expected| self.agree(self.found_in(production, kind), expected.value))
        })
    }

    pub(super) fn errors(
        &self,
        productions: impl Iterator<Item = ProductionId>,
    ) -> Vec<Diagnostic> {
        let whole = self.reading.options.expected;
        let mut errors = self.check("the grammar", whole, |kind| self.found(kind));

        for production in productions {
            if let Some(alternative) = self.reading.alternative(production) {
                let found = |kind| self.found_in(production, kind);
                errors.extend(self.check("this rule", alternative.expected, found));
            }
        }
        errors
    }

    fn check(
        &self,
        subject: &str,
        written: Expected,
        found: impl Fn(ConflictKind) -> usize,
    ) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        if let Some(stated) = written
            .reduce_reduce
            .filter(|_| !self.reading.options.is_glr)
        {
            let message = "`%expect-rr` has no effect without `%glr-parser`";
            errors.push(Diagnostic::warning(
                EXPECTED_CONFLICTS,
                stated.range,
                message,
            ));
        }

        for kind in [ShiftReduce, ReduceReduce] {
            let count = found(kind);
            if let Some(expected) = kind.number_in(self.effective(written))
                && !self.agree(count, expected.value)
            {
                let plural = if count == 1 { "" } else { "s" };
                let message = format!(
                    "{subject} has {count} {} conflict{plural}, but expects {}",
                    kind.name(),
                    expected.value
                );
                errors.push(Diagnostic::new(EXPECTED_CONFLICTS, expected.range, message));
            }
        }
        errors
    }

    /// Only a GLR parser heeds `%expect-rr`.
    fn effective(&self, mut expected: Expected) -> Expected {
        expected
            .reduce_reduce
            .take_if(|_| !self.reading.options.is_glr);
        expected
    }

    fn found(&self, kind: ConflictKind) -> usize {
        match kind {
            ShiftReduce => self.counts.shift_reduce,
            ReduceReduce => self.counts.reduce_reduce,
        }
    }

    fn found_in(&self, production: ProductionId, kind: ConflictKind) -> usize {
        self.by_production
            .get(&(production, kind))
            .copied()
            .unwrap_or(0)
    }

    /// Where bison builds other states than ours, only what must be wrong counts as wrong.
    fn agree(&self, found: usize, expected: usize) -> bool {
        let is_ielr = self.reading.options.lr_type == LrType::Ielr;

        // IELR(1) has the states of LALR(1), some of them split, but not as far as LR(1) does.
        if is_ielr && self.table.method() == LrMethod::Lr1 {
            (found.min(1)..=found).contains(&expected)
        } else if is_ielr && found > 0 {
            found <= expected
        } else {
            found == expected
        }
    }
}
