//! The live ranges of one round, and their chart.
//!
//! ```text
//! node                live after  cost  degree  gets
//! m     ··███████···  2-8         3     3       spilled
//! %4    ·········█··  9           3     0       a0
//! ```

use glassc_backend::machine::Reg;
use glassc_backend::regalloc::Round;

use crate::views::Output;
use crate::views::columns::Table;
use crate::views::machine::allocation::Allocation;

/// A bar has one column for each instruction. In a longer function, a column stands for several.
const MAX_BAR_WIDTH: usize = 60;
const MAX_INTERVALS_LISTED: usize = 4;

const COLUMNS: [&str; 6] = ["node", "", "live after", "cost", "degree", "gets"];

pub(super) struct LiveRanges {
    /// For each register, in order.
    intervals: Vec<Vec<Interval>>,
    instruction_count: usize,
}

/// A register is live after each of the instructions from `first` to `last`.
#[derive(Clone)]
struct Interval {
    first: usize,
    last: usize,
}

impl LiveRanges {
    pub(super) fn new(reg_count: usize) -> Self {
        Self {
            intervals: vec![Vec::new(); reg_count],
            instruction_count: 0,
        }
    }

    /// Adds the next instruction, and returns its number.
    pub(super) fn add_instruction(&mut self, live_after: &[Reg]) -> usize {
        let position = self.instruction_count;
        self.instruction_count += 1;

        for reg in live_after {
            let intervals = &mut self.intervals[reg.index()];
            match intervals.last_mut() {
                Some(interval) if interval.last + 1 == position => interval.last = position,
                _ => intervals.push(Interval {
                    first: position,
                    last: position,
                }),
            }
        }
        position
    }

    pub(super) fn write_chart(
        &self,
        allocation: &Allocation<'_>,
        round: &Round,
        output: &mut Output,
    ) {
        let mut table = Table::with_header(COLUMNS);
        for reg in round.graph.nodes() {
            let degree = allocation.degree(round, reg);
            let outcome = match round.colours[reg.index()] {
                Some(colour) => colour.to_string(),
                None => allocation.home_text(reg),
            };

            let cells = [
                allocation.name(reg).into(),
                self.bar(reg),
                self.list(reg),
                round.costs[reg.index()].to_string(),
                degree.to_string(),
                outcome,
            ];
            table.push(cells, allocation.source(reg));
        }
        table.write(output);
    }

    fn bar(&self, reg: Reg) -> String {
        let per_column = self.instruction_count.div_ceil(MAX_BAR_WIDTH);
        let mut bar = vec!['·'; self.instruction_count.div_ceil(per_column)];
        for Interval { first, last } in &self.intervals[reg.index()] {
            bar[first / per_column..=last / per_column].fill('█');
        }
        bar.into_iter().collect()
    }

    /// Such as `0-3, 7, 9-12`.
    fn list(&self, reg: Reg) -> String {
        let intervals = &self.intervals[reg.index()];

        let mut parts = Vec::new();
        for Interval { first, last } in intervals.iter().take(MAX_INTERVALS_LISTED) {
            parts.push(if first == last {
                first.to_string()
            } else {
                format!("{first}-{last}")
            });
        }
        if intervals.len() > MAX_INTERVALS_LISTED {
            parts.push("…".into());
        }
        parts.join(", ")
    }
}
