//! The code, with a bar beside it for each live range. Two values interfere if one is set where the
//! other's bar passes.
//!
//! ```text
//!                       x  p
//!     mv      x, a0     ┳
//!     li      p, 1      ┃  ┳
//!     mulw    a0, p, x  ┻  ┻
//! ```

use glassc_backend::machine::{Block, Reg};
use glassc_backend::regalloc::{LiveSet, Round};
use unicode_width::UnicodeWidthStr;

use super::tint_of_home;
use crate::graph::{Bar, Chart, Cover, Graph};
use crate::views::columns::{column_width, padded};
use crate::views::machine::allocation::Allocation;
use crate::views::{Line, Output};

const MAX_BARS: usize = 32;
/// Longer code is only in the text form.
const MAX_ROWS_DRAWN: usize = 80;
/// A longer instruction sticks out of its column.
const MAX_CODE_WIDTH: usize = 60;

pub(super) struct Bars {
    rows: Vec<Line>,
    bars: Vec<Bar>,
    /// How many values have no bar.
    left_out: usize,
}

impl Bars {
    pub(super) fn new(allocation: &Allocation<'_>, round: &Round, values: &[Reg]) -> Self {
        let (shown, left_out) = values.split_at(values.len().min(MAX_BARS));
        let empty_bar = |&reg: &Reg| Bar {
            heading: [allocation.name(reg).into(), allocation.home_text(reg)],
            tint: tint_of_home(allocation.home(reg)),
            covers: Vec::new(),
        };
        let mut bars = Self {
            rows: Vec::new(),
            bars: shown.iter().map(empty_bar).collect(),
            left_out: left_out.len(),
        };

        let function = &round.function;
        let mut live = LiveSet::new(function);
        for block in function.blocks_in_order() {
            let points = liveness_at_each_point(round, block, shown, &mut live);
            bars.add_row(Line::new(format!("{block}:"), None), &points[0], &points[0]);

            let insts = function.blocks[block].insts.iter();
            let texts = allocation.instructions(function, block);
            for ((inst, text), around) in insts.zip(texts).zip(points.windows(2)) {
                let row = allocation.origins.line(text, inst.origin);
                bars.add_row(row, &around[0], &around[1]);
            }
        }
        bars
    }

    fn add_row(&mut self, row: Line, before: &[bool], after: &[bool]) {
        self.rows.push(row);
        for ((bar, &upper), &lower) in self.bars.iter_mut().zip(before).zip(after) {
            bar.covers.push(Cover { upper, lower });
        }
    }

    pub(super) fn write(&self, output: &mut Output) {
        let code_width = column_width(self.rows.iter().map(|row| &row.text), MAX_CODE_WIDTH);
        let text = |code: &str, cell: &dyn Fn(&Bar) -> String| {
            let mut text = padded(code, code_width);
            for bar in &self.bars {
                text += "  ";
                text += &padded(&cell(bar), bar.heading[0].width());
            }
            text.trim_end().to_owned()
        };

        output.start_paragraph(text("live ranges", &|bar| bar.heading[0].clone()));
        for (number, row) in self.rows.iter().enumerate() {
            let glyph = |bar: &Bar| bar.covers[number].glyph().into();
            output.lines.push(row.with_text(text(&row.text, &glyph)));
        }
        if self.left_out > 0 {
            output.push(self.note(), None);
        }
    }

    pub(super) fn add_to(self, graph: &mut Graph) {
        if self.rows.len() > MAX_ROWS_DRAWN {
            let note = format!(
                "Code of over {MAX_ROWS_DRAWN} lines has its live ranges in the text form."
            );
            graph.legend.push(note);
            return;
        }

        if self.left_out > 0 {
            graph.legend.push(self.note());
        }
        graph.set_chart(Chart {
            rows: self.rows.into_iter().map(|row| row.text).collect(),
            bars: self.bars,
        });
    }

    fn note(&self) -> String {
        let count = self.left_out;
        format!("{count} more values have no bar. Pick out a node to see its own.")
    }
}

/// For the point before each instruction and the one after the last, whether each of `values` is live.
fn liveness_at_each_point(
    round: &Round,
    block: Block,
    values: &[Reg],
    live: &mut LiveSet,
) -> Vec<Vec<bool>> {
    let sample = |live: &LiveSet| values.iter().map(|&reg| live.contains(reg)).collect();

    live.reset(round.liveness.live_out[block].iter().copied());
    let mut points = vec![sample(live)];
    for inst in round.function.blocks[block].insts.iter().rev() {
        live.step_back(inst);
        points.push(sample(live));
    }
    points.reverse();
    points
}
