//! The table of a parser's steps: its stack, the rest of its input, and its action.
//!
//! As in the Dragon book, the top of an LR stack is on the right, and that of an LL stack on the left.

use glassc_automata::context_free::{Action, Move, StackEntry, Step};
use glassc_syntax::FileRange;
use unicode_width::UnicodeWidthStr;

use super::run::Run;
use crate::views::Output;
use crate::views::columns::{Table, column_width};
use crate::views::grammar::translate::Translation;

/// Of a longer run, only the first and the last steps are shown.
const FIRST_STEPS: usize = 1500;
const LAST_STEPS: usize = 500;
/// A column is cut where it gets wider than this, so that the action stays in sight.
const MAX_SYMBOLS_WIDTH: usize = 44;
const MAX_WIDTH: usize = 32;

struct Row {
    number: String,
    states: String,
    symbols: String,
    values: String,
    input: String,
    action: String,
    source: Option<FileRange>,
}

/// With a translation, there is a column of values, and the table ends where the translation does.
pub(crate) fn write(run: &Run, translation: Option<&Translation>, output: &mut Output) {
    let count = translation.map_or(run.trace.steps().len(), Translation::step_count);
    let hidden = FIRST_STEPS..count.saturating_sub(LAST_STEPS);

    let mut rows = vec![Row::header(run, translation.is_some())];
    for index in 0..count {
        if !hidden.contains(&index) {
            rows.push(Row::new(run, translation, index));
        } else if index == hidden.start {
            rows.push(Row::note(format!("… {} more steps", hidden.len())));
        }
    }

    // The input stands to the right, so that a token stays in its place from line to line.
    let width = column_width(rows.iter().map(|row| &row.input), usize::MAX);
    let mut table = Table::new();
    for row in rows {
        let input = " ".repeat(width - row.input.width()) + &row.input;
        table.push(
            [
                row.number,
                row.states,
                row.symbols,
                row.values,
                input,
                row.action,
            ],
            row.source,
        );
    }

    output.push_blank();
    table.write(output);
}

impl Row {
    fn header(run: &Run, has_values: bool) -> Self {
        let has_states = run.table.is_some();
        Self {
            number: "step".to_owned(),
            states: if has_states { "stack" } else { "" }.to_owned(),
            symbols: if has_states { "symbols" } else { "stack" }.to_owned(),
            values: if has_values { "values" } else { "" }.to_owned(),
            input: "input".to_owned(),
            ..Self::note("action".to_owned())
        }
    }

    fn note(action: String) -> Self {
        Self {
            number: String::new(),
            states: String::new(),
            symbols: String::new(),
            values: String::new(),
            input: String::new(),
            action,
            source: None,
        }
    }

    fn new(run: &Run, translation: Option<&Translation>, index: usize) -> Self {
        let step = &run.trace.steps()[index];
        let name = |entry: &StackEntry| run.context.grammar.name(entry.symbol).to_owned();
        let stack = || run.trace.stack(step);

        let states = stack().map_while(|entry| Some(entry.state?.index().to_string()));
        let symbols = match run.table {
            Some(_) => top_last(
                stack().filter(|entry| entry.node.is_some()).map(name),
                MAX_SYMBOLS_WIDTH,
            ),
            None => fitting(stack().map(name), MAX_SYMBOLS_WIDTH).join(" "),
        };
        let values = stack().map_while(|entry| Some(translation?.shown(entry.node?)));
        let input = (step.position..=run.sample.tokens.len())
            .map(|position| run.sample.shown(run.context, position));

        let effect = translation.and_then(|translation| translation.effect(index));
        Self {
            number: (index + 1).to_string(),
            states: top_last(states, MAX_WIDTH),
            symbols,
            values: top_last(values, MAX_WIDTH),
            input: fitting(input, MAX_WIDTH).join(" "),
            action: action(run, step)
                + &effect
                    .map(|effect| format!(": {effect}"))
                    .unwrap_or_default(),
            source: source(run, step),
        }
    }
}

/// The first words, and `…` in place of those that do not fit.
fn fitting(words: impl Iterator<Item = String>, max_width: usize) -> Vec<String> {
    let mut shown = Vec::new();
    let mut width = 0;

    for word in words {
        width += word.width() + 1;
        if width > max_width && !shown.is_empty() {
            shown.push("…".to_owned());
            break;
        }
        shown.push(word);
    }
    shown
}

fn top_last(from_top: impl Iterator<Item = String>, max_width: usize) -> String {
    let mut words = fitting(from_top, max_width);
    words.reverse();
    words.join(" ")
}

fn action(run: &Run, step: &Step) -> String {
    let grammar = run.context.grammar;
    let chosen = match step.action {
        Move::Shift(target) => format!("shift {}", target.index()),
        Move::Reduce(id) => format!("reduce by {}", grammar.spell_production(id)),
        Move::Predict(id) => format!("predict {}", grammar.spell_production(id)),
        Move::Match(terminal) => format!("match {}", grammar.name(terminal)),
        Move::Accept => "accept".to_owned(),
        Move::Stop => return "error".to_owned(),
    };

    match run.rivals(step).first() {
        Some(&Action::Reduce(id)) => format!(
            "{chosen} (in conflict with {})",
            grammar.spell_production(id)
        ),
        _ => chosen,
    }
}

fn source(run: &Run, step: &Step) -> Option<FileRange> {
    match (step.action, run.table) {
        (Move::Reduce(id) | Move::Predict(id), _) => run.context.source(id),
        (Move::Shift(target), Some(table)) => {
            run.context.source(table.kernel(target)[0].production)
        }
        _ => run.current_rule(step),
    }
}
