use fastrand::Rng;

use super::geometry::{Vector, at, text_width};
use super::layout::Layout;
use super::*;

/// Each edge is its two ends.
fn graph(titles: &[&str], edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    let mut graph = Graph::captioned("f");
    for (number, &title) in titles.iter().enumerate() {
        graph.nodes.push(Node {
            id: format!("n{number}"),
            rows: vec![Line::new(title, None)],
            ..Node::default()
        });
    }

    for (from, to) in edges {
        graph.edges.push(Edge {
            from,
            to,
            ..Edge::default()
        });
    }
    graph
}

#[test]
fn text_stays_text() {
    let graph = graph(&["<b>\"&\\N\u{1}"], []);

    let svg = graph.svg().unwrap();
    assert!(svg.contains(">&#60;b&#62;&#34;&#38;\\N\u{fffd}</text>"));

    let dot = graph.dot();
    assert!(dot.contains("<b>&#60;b&#62;&#34;&#38;\\\\N\u{fffd}</b>"));
}

#[test]
fn a_chinese_character_is_as_wide_as_two_letters() {
    assert_eq!(text_width("总和"), text_width("sums"));
}

#[test]
fn appended_graphs_keep_their_captions_and_edges() {
    let mut without_caption = graph(&["c", "d"], [(1, 0)]);
    without_caption.captions.clear();

    let mut all = Graph::default();
    all.append(graph(&["a", "b"], [(0, 1)]), 0);
    all.append(without_caption, 10);

    let parts: Vec<_> = all
        .parts()
        .into_iter()
        .map(|part| (part.caption, part.nodes, part.edges[0].from))
        .collect();
    assert_eq!(parts, [("f", 0..2, 0), ("", 2..4, 3)]);

    let svg = all.svg().unwrap();
    assert!(svg.contains("data-from=\"n2_n1\" data-to=\"n2_n0\""));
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
        let sample = Sample::random(seed);
        let part = &sample.graph.parts()[0];

        let in_layers = layered::layout(part, &sample.sizes);
        sample.assert_nodes_are_apart(&in_layers);
        sample.assert_edges_touch_their_ends(&in_layers);
        sample.assert_no_edge_cuts_a_node(&in_layers);

        let on_springs = springs::layout(part, &sample.sizes);
        sample.assert_nodes_are_apart(&on_springs);
        sample.assert_edges_touch_their_ends(&on_springs);
    }
}

#[test]
fn the_states_of_an_automaton_are_apart_and_no_edge_cuts_one() {
    for seed in 0..60 {
        let mut sample = Sample::random(seed);
        if seed % 2 == 0 {
            sample.sizes.fill(at(40.0, 40.0));
            for node in &mut sample.graph.nodes {
                node.shape = Shape::Circle;
            }
        }

        let part = &sample.graph.parts()[0];
        let layout = left_to_right::layout(part, &sample.graph.nodes, &sample.sizes);
        sample.assert_nodes_are_apart(&layout);
        sample.assert_edges_touch_their_ends(&layout);

        // This square fits inside a circle.
        for size in &mut sample.sizes {
            *size = *size * 0.7;
        }
        sample.assert_no_edge_cuts_a_node(&layout);
    }
}

#[test]
fn an_automaton_has_a_start_arrow_a_double_circle_and_a_legend() {
    let mut graph = graph(&["A", "B"], [(0, 1), (1, 1)]).arranged(Arrangement::LeftToRight);
    graph.nodes[0].shape = Shape::Circle;
    graph.nodes[0].start = Some("<start>".into());
    graph.nodes[1].shape = Shape::DoubleCircle;
    graph.legend.push("A = {0}".into());

    let svg = graph.svg().unwrap();
    assert_eq!(svg.matches("<ellipse").count(), 3);
    assert_eq!(svg.matches("<polygon").count(), 3);
    assert!(svg.contains(">&#60;start&#62;</text>") && svg.contains(">A = {0}</text>"));

    let dot = graph.dot();
    for part in [
        "rankdir=LR",
        "peripheries=2",
        "\"start n0\" -> \"n0\"",
        "A = {0}",
    ] {
        assert!(dot.contains(part), "{dot}");
    }
}

#[test]
fn the_children_in_a_tree_keep_their_order_below_their_parent() {
    let graph = graph(&["x"; 7], [(0, 3), (0, 1), (0, 2), (3, 4), (3, 5), (1, 6)]);
    let sizes = [at(20.0, 20.0); 7];
    let centres = tree::layout(&graph.parts()[0], &sizes).centres;

    for row in [[3, 1, 2], [4, 5, 6]] {
        let is_left_of = |pair: &[usize]| centres[pair[0]].x + 20.0 <= centres[pair[1]].x;
        assert!(row.windows(2).all(is_left_of));
    }
    assert_eq!(centres[3].x, (centres[4].x + centres[5].x) / 2.0);
    assert!(centres[0].y < centres[3].y && centres[3].y < centres[4].y);
}

/// Allows for rounding.
const SLACK: Vector = Vector { x: 1.0, y: 1.0 };

struct Sample {
    seed: u64,
    graph: Graph,
    sizes: Vec<Vector>,
}

impl Sample {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(1..9);
        let edges = (0..rng.usize(..14)).map(|_| (rng.usize(..count), rng.usize(..count)));
        let mut graph = graph(&vec!["x"; count], edges);

        // Every fourth graph keeps its cycles, and the layout has to break them.
        let marks_back_edges = !seed.is_multiple_of(4);
        for edge in &mut graph.edges {
            if marks_back_edges && edge.to < edge.from {
                edge.kind = EdgeKind::Back;
            }
        }

        let sizes = (0..count)
            .map(|_| at(72.0 + 200.0 * rng.f64(), 24.0 + 100.0 * rng.f64()))
            .collect();
        Self { seed, graph, sizes }
    }

    fn assert_nodes_are_apart(&self, layout: &Layout) {
        for (node, &centre) in layout.centres.iter().enumerate() {
            for other in 0..node {
                let both = self.sizes[node] + self.sizes[other];
                let overlaps = is_inside(centre, layout.centres[other], both);
                assert!(!overlaps, "seed {}", self.seed);
            }
        }
    }

    fn assert_edges_touch_their_ends(&self, layout: &Layout) {
        let touches =
            |point, node: usize| is_inside(point, layout.centres[node], self.sizes[node] + SLACK);

        for (edge, route) in self.graph.edges.iter().zip(&layout.routes) {
            assert!(touches(route.points[0], edge.from), "seed {}", self.seed);
            assert!(touches(route.end(), edge.to), "seed {}", self.seed);
        }
    }

    fn assert_no_edge_cuts_a_node(&self, layout: &Layout) {
        for point in layout.routes.iter().flat_map(|route| route.samples()) {
            for (&centre, &size) in layout.centres.iter().zip(&self.sizes) {
                assert!(
                    !is_inside(point, centre, size - SLACK),
                    "seed {}",
                    self.seed
                );
            }
        }
    }
}

fn is_inside(point: Vector, centre: Vector, size: Vector) -> bool {
    let offset = point - centre;
    offset.x.abs() < size.x / 2.0 && offset.y.abs() < size.y / 2.0
}
