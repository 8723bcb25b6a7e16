//! Turns the shown states of an automaton into a graph to draw.

use super::focus::Focus;
use super::machine::{Machine, Shown};
use crate::graph::{Arrangement, Edge, Graph, Line, Node, Shape, Tint};
use crate::languages::lex::shortened;

/// With more states, what each stands for is only in the table.
const MAX_LEGEND_LINES: usize = 16;

/// `shown` is in increasing order. `line_of` gives a state's line in the text.
pub(super) fn draw(
    machine: &Machine,
    focus: &Focus,
    caption: String,
    shown: &[Shown],
    line_of: &dyn Fn(usize) -> usize,
) -> Graph {
    let mut graph = Graph::captioned(caption).arranged(Arrangement::LeftToRight);
    let index_of = |state: usize| shown.binary_search_by_key(&state, |shown| shown.state).ok();

    let mut lacks_moves = false;
    for (from, own) in shown.iter().enumerate() {
        let mut node = node(machine, focus, own);
        node.line = line_of(own.state);

        for step in &machine.states[own.state].moves {
            match index_of(step.to) {
                Some(to) => graph.edges.push(Edge {
                    from,
                    to,
                    label: shortened(&step.label()),
                    ..Edge::default()
                }),
                None => {
                    node.tint = Some(Tint::Excluded);
                    lacks_moves = true;
                }
            }
        }
        graph.nodes.push(node);
    }

    graph.legend = legend(machine, shown);
    if lacks_moves {
        graph
            .legend
            .push("A dashed state also moves to states that are not drawn.".into());
    }
    graph
}

fn node(machine: &Machine, focus: &Focus, shown: &Shown) -> Node {
    let state = &machine.states[shown.state];
    let source = focus.source(state.rule);

    let label = state.accepts.map(|rule| focus.label(rule));
    let mut rows = vec![Line::new(&state.name, source)];
    rows.extend(
        label
            .filter(|label| !label.is_empty())
            .map(|label| Line::new(label, source)),
    );

    let is_chosen = focus.near.is_some() && state.accepts == focus.near;
    Node {
        id: format!("s{}", shown.state),
        source,
        rows,
        tint: is_chosen.then_some(Tint::Colour(0)),
        shape: if state.accepts.is_some() {
            Shape::DoubleCircle
        } else {
            Shape::Circle
        },
        start: shown.start.as_deref().map(shortened),
        ..Node::default()
    }
}

/// A state that stands only for itself needs no line.
fn legend(machine: &Machine, shown: &[Shown]) -> Vec<String> {
    let mut lines = Vec::new();
    for &Shown { state, .. } in shown {
        let name = &machine.states[state].name;
        let meaning = (machine.meaning)(state);
        if !meaning.is_empty() && meaning != format!("{{{name}}}") {
            lines.push(format!("{name} = {meaning}"));
        }
    }

    if lines.len() > MAX_LEGEND_LINES {
        lines.clear();
    }
    lines
}
