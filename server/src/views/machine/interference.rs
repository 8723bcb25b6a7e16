//! The interference graph as the allocator first builds it, with the colours that it finds in the end.

use glassc_backend::machine::{Class, Reg, RegSet};
use glassc_backend::regalloc::Home;
use glassc_hir::Item;

use super::allocation::{Allocation, table};
use crate::graph::{Edge, EdgeKind, Graph, Node, Tint};
use crate::views::{Line, Output, Refusal, Request};

/// A temporary is drawn with its expression for a title, if that is no longer than this.
const LONGEST_TITLE: usize = 12;

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let allocation = Allocation::new(request, item)?;
    let (round, mut output) = (
        &allocation.trace.rounds[0],
        allocation.heading("interference graph"),
    );
    let (function, neighbours) = (&round.function, &round.graph.neighbours);
    let mut partners = vec![Vec::new(); function.reg_count()];
    for it in &round.graph.moves {
        partners[it.to.index()].push(it.from);
        partners[it.from.index()].push(it.to);
    }
    let sizes: Vec<_> = allocation
        .palettes()
        .map(|(_, palette)| palette.len().to_string())
        .collect();
    let sizes = if sizes.is_empty() {
        String::new()
    } else {
        format!(", K = {}", sizes.join(" and "))
    };
    let mut graph = Graph {
        undirected: true,
        ..Graph::captioned(format!("{}: interference graph{sizes}", function.name))
    };
    output.push("", None);

    let mut rows = vec![(
        [
            "node",
            "for",
            "gets",
            "cannot get",
            "moves",
            "interferes with",
        ]
        .map(String::from),
        None,
    )];
    let (mut positions, mut colours) = (vec![0; function.reg_count()], Vec::new());
    for reg in round.graph.nodes() {
        let (name, source, home) = (
            allocation.name(reg).to_owned(),
            allocation.source(reg),
            allocation.home_text(reg),
        );
        let tint = match allocation.home(reg) {
            Home::Reg(colour) => {
                colours.extend((!colours.contains(&colour)).then_some(colour));
                colours
                    .iter()
                    .position(|it| *it == colour)
                    .map(Tint::Colour)
            }
            _ => Some(Tint::Excluded),
        };
        let expression = allocation.expression(function, reg);
        let title = if (1..=LONGEST_TITLE).contains(&expression.len()) {
            &expression
        } else {
            &name
        };
        positions[reg.index()] = graph.nodes.len();
        graph.nodes.push(Node {
            id: format!("r{}", reg.index() - Reg::PHYSICAL),
            line: output.lines.len() + rows.len(),
            source,
            rows: vec![
                Line::new(title.clone(), source),
                Line::new(home.clone(), None),
            ],
            facts: (0, 0),
            tint,
        });
        let palette = allocation
            .palettes()
            .find(|(class, _)| *class == Class::of(function[reg].ty));
        let palette = palette.map_or(RegSet::EMPTY, |(_, palette)| palette);
        let (barred, scratch) = (
            palette - round.graph.colours[reg.index()],
            palette & RegSet::CALLER_SAVED,
        );
        let barred = if barred == scratch && barred.len() > 3 {
            "caller-saved".into()
        } else {
            allocation.list(barred.iter())
        };
        let [moves, others] = [&partners, neighbours]
            .map(|lists| allocation.list(lists[reg.index()].iter().copied()));
        rows.push(([name, expression, home, barred, moves, others], source));
    }
    for reg in round.graph.nodes() {
        let others = &neighbours[reg.index()];
        let mut moves = std::mem::take(&mut partners[reg.index()]);
        moves.sort_unstable();
        moves.dedup();
        moves.retain(|other| !others.contains(other));
        for (ends, kind) in [(others, EdgeKind::Plain), (&moves, EdgeKind::Dashed)] {
            let edge = |other: &Reg| Edge {
                from: positions[reg.index()],
                to: positions[other.index()],
                kind,
                ..Edge::default()
            };
            graph
                .edges
                .extend(ends.iter().filter(|other| **other > reg).map(edge));
        }
    }
    if graph.nodes.is_empty() {
        output.push(
            "No value needs a register of the allocator's choosing.",
            None,
        );
        return Ok(output);
    }
    table(&mut output, rows);
    Ok(Output {
        graph: Some(graph),
        ..output
    })
}
