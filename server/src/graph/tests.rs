use fastrand::Rng;

use super::layout::{Vector, at, text_width};
use super::*;

fn graph(titles: &[&str], edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    let row = |text: &str| Line::new(text, None);
    let node = |(id, title): (usize, &&str)| Node {
        id: format!("n{id}"),
        rows: vec![row(title)],
        ..Node::default()
    };
    Graph {
        nodes: titles.iter().enumerate().map(node).collect(),
        edges: edges
            .into_iter()
            .map(|(from, to)| Edge {
                from,
                to,
                ..Edge::default()
            })
            .collect(),
        ..Graph::captioned("f")
    }
}

#[test]
fn text_stays_text() {
    let graph = graph(&["<b>\"&\\N\u{1}"], []);
    assert!(
        graph
            .svg()
            .unwrap()
            .contains(">&#60;b&#62;&#34;&#38;\\N\u{fffd}</text>")
    );
    assert!(
        graph
            .dot()
            .contains("<b>&#60;b&#62;&#34;&#38;\\\\N\u{fffd}</b>")
    );
}

#[test]
fn a_chinese_character_is_as_wide_as_two_letters() {
    assert_eq!(text_width("总和"), text_width("sums"));
}

#[test]
fn appended_graphs_keep_their_captions_and_edges() {
    let mut all = Graph::default();
    all.append(graph(&["a", "b"], [(0, 1)]), 0);
    all.append(
        Graph {
            captions: Vec::new(),
            ..graph(&["c", "d"], [(1, 0)])
        },
        10,
    );
    let parts: Vec<_> = all
        .parts()
        .into_iter()
        .map(|it| (it.caption, it.nodes, it.edges[0].from))
        .collect();
    assert_eq!(parts, [("f", 0..2, 0), ("", 2..4, 3)]);
    assert!(
        all.svg()
            .unwrap()
            .contains("data-from=\"n2_n1\" data-to=\"n2_n0\"")
    );
}

#[test]
fn a_large_graph_is_refused_with_its_limit() {
    let refusal = graph(&["x"; 501], []).svg().unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the graph is too large to draw: it has 501 nodes, and the limit is 500"
    );
    let chain_with_exits = (0..199).flat_map(|node| [(node, node + 1), (node, 199)]);
    assert!(graph(&["x"; 200], chain_with_exits).svg().is_err());
}

#[test]
fn boxes_do_not_overlap_and_edges_join_their_own() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(1..9);
        let mut graph = graph(
            &["x"; 9][..count],
            (0..rng.usize(..14)).map(|_| (rng.usize(..count), rng.usize(..count))),
        );
        graph
            .edges
            .iter_mut()
            .filter(|edge| edge.to < edge.from && seed % 4 > 0)
            .for_each(|edge| edge.kind = EdgeKind::Back);
        let sizes: Vec<_> = (0..count)
            .map(|_| at(72.0 + 200.0 * rng.f64(), 24.0 + 100.0 * rng.f64()))
            .collect();
        let part = &graph.parts()[0];
        for (layout, is_layered) in [
            (layered::layout(part, &sizes), true),
            (springs::layout(part, &sizes), false),
        ] {
            let within = |point: Vector, node: usize, reach: Vector| {
                let way = point - layout.centres[node];
                way.x.abs() < reach.x / 2.0 && way.y.abs() < reach.y / 2.0
            };
            for a in 0..count {
                assert!(
                    (0..a).all(|b| !within(layout.centres[a], b, sizes[a] + sizes[b])),
                    "seed {seed}"
                );
            }
            for (edge, route) in graph.edges.iter().zip(&layout.routes) {
                let touches = |point, node: usize| within(point, node, sizes[node] + at(1.0, 1.0));
                assert!(
                    touches(route.points[0], edge.from) && touches(route.end(), edge.to),
                    "seed {seed}"
                );
                let cuts = |node: usize| {
                    route
                        .points
                        .iter()
                        .any(|&it| within(it, node, sizes[node] - at(1.0, 1.0)))
                };
                assert!(!is_layered || !(0..count).any(cuts), "seed {seed}");
            }
        }
    }
}
