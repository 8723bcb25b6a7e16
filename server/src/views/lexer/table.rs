//! The transition table of an automaton.
//!
//! ```text
//!   state  NFA states   a  b
//!   → A    {0,1,2,4,7}  B  C
//! ```
//!
//! With many classes of bytes the columns would not fit, so each state lists its moves.

use glassc_automata::regular::ByteSet;

use super::focus::Focus;
use super::machine::{Machine, Shown, State, set_of};
use crate::views::Output;
use crate::views::columns::{column_width, padded};

const MAX_CLASS_COLUMNS: usize = 12;
/// A longer cell sticks out of its column.
const MAX_CELL_WIDTH: usize = 48;

/// Returns the line of the first state.
pub(super) fn write(
    machine: &Machine,
    focus: &Focus,
    shown: &[Shown],
    output: &mut Output,
) -> usize {
    let columns = columns(machine, shown);
    let mut header = ["  state", "starts", "accepts", machine.meaning_title]
        .map(String::from)
        .to_vec();
    match &columns {
        Some(columns) => header.extend(
            columns
                .iter()
                .map(|on| on.map_or("ε".into(), |on| on.to_string())),
        ),
        None => header.push("moves".into()),
    }

    let rows: Vec<_> = shown
        .iter()
        .map(|shown| row(machine, focus, shown, columns.as_deref()))
        .collect();
    let width = |column: usize| {
        let cells = rows.iter().map(|row| &row[column]);
        let is_used = cells.clone().any(|cell| !cell.is_empty());
        is_used.then(|| column_width(cells.chain([&header[column]]), MAX_CELL_WIDTH))
    };
    let widths: Vec<_> = (0..header.len()).map(width).collect();

    output.push(line(&header, &widths), None);
    let first_row = output.lines.len();
    for (row, shown) in rows.iter().zip(shown) {
        output.push(
            line(row, &widths),
            focus.source(machine.states[shown.state].rule),
        );
    }

    output.start_paragraph("→ marks a start state, and * an accepting state.");
    first_row
}

/// What the states move on, with `None` for ε. There are no columns if they would be too many.
fn columns(machine: &Machine, shown: &[Shown]) -> Option<Vec<Option<ByteSet>>> {
    let moves = || {
        shown
            .iter()
            .flat_map(|shown| &machine.states[shown.state].moves)
    };
    let used = moves()
        .filter_map(|step| step.on)
        .fold(ByteSet::EMPTY, |all, on| all | on);

    let classes = machine
        .classes
        .iter()
        .filter(|&&class| !(class & used).is_empty());
    let mut columns: Vec<_> = classes.copied().map(Some).collect();
    if moves().any(|step| step.on.is_none()) {
        columns.push(None);
    }
    (columns.len() <= MAX_CLASS_COLUMNS).then_some(columns)
}

fn row(
    machine: &Machine,
    focus: &Focus,
    shown: &Shown,
    columns: Option<&[Option<ByteSet>]>,
) -> Vec<String> {
    let state = &machine.states[shown.state];
    let start_mark = if shown.start.is_some() { '→' } else { ' ' };
    let accept_mark = if state.accepts.is_some() { '*' } else { ' ' };
    let conditions = shown.start.clone().filter(|_| machine.starts.len() > 1);

    let mut row = vec![
        format!("{start_mark}{accept_mark}{}", state.name),
        conditions.unwrap_or_default(),
        state
            .accepts
            .map(|rule| focus.label(rule))
            .unwrap_or_default(),
        (machine.meaning)(shown.state),
    ];
    match columns {
        Some(columns) => row.extend(columns.iter().map(|&on| cell(machine, state, on))),
        None => row.push(list_of_moves(machine, state)),
    }
    row
}

fn cell(machine: &Machine, state: &State, column: Option<ByteSet>) -> String {
    let fits = |on: Option<ByteSet>| match (on, column) {
        (Some(bytes), Some(class)) => !(bytes & class).is_empty(),
        _ => on == column,
    };
    let moves = state.moves.iter().filter(|step| fits(step.on));
    let mut targets: Vec<_> = moves
        .map(|step| machine.states[step.to].name.clone())
        .collect();

    match targets.len() {
        0 => "-".into(),
        1 => targets.remove(0),
        _ => set_of(targets.into_iter()),
    }
}

fn list_of_moves(machine: &Machine, state: &State) -> String {
    let mut moves = Vec::new();
    for step in state.moves.iter().filter(|step| step.on.is_some()) {
        moves.push(format!(
            "{} → {}",
            step.label(),
            machine.states[step.to].name
        ));
    }
    if moves.len() < state.moves.len() {
        moves.push(format!("ε → {}", cell(machine, state, None)));
    }
    moves.join("   ")
}

/// A column with no width is empty, and is left out.
fn line(cells: &[String], widths: &[Option<usize>]) -> String {
    let cells = cells.iter().zip(widths);
    let cells: Vec<_> = cells
        .filter_map(|(cell, &width)| Some(padded(cell, width?)))
        .collect();
    cells.join("  ").trim_end().into()
}
