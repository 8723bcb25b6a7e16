//! What holds for the views of register allocation, whatever code the optimiser gives them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

const PRIMES: &str = include_str!("../../examples/primes.sy");

struct Views {
    client: Client,
    document: Document,
}

impl Views {
    fn of_primes() -> Self {
        let mut client = Client::start(&[]);
        let document = client.open("primes.sy", PRIMES);
        Self { client, document }
    }

    fn ask(&mut self, view: &str, options: Value) -> Value {
        let usual = with(self.document.at("int count"), json!({ "view": view }));
        self.client.request("glassc/view", with(usual, options))
    }

    fn text(&mut self, view: &str, options: Value) -> String {
        self.ask(view, options)["text"].as_str().unwrap().into()
    }
}

fn strings(list: &Value) -> Vec<&str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item.as_str().unwrap()).collect()
}

/// The number that follows `words`.
fn number_after(words: &str, text: &str) -> Option<usize> {
    let (_, rest) = text.split_once(words)?;
    rest.split_whitespace().next()?.parse().ok()
}

#[test]
fn each_node_has_a_name_of_its_own_that_the_assembly_uses_too() {
    let mut views = Views::of_primes();
    for opt in 0..=2 {
        let graph = views.ask("interference", json!({ "opt": opt }));
        let names = strings(&graph["nodeNames"]);
        let distinct: BTreeSet<_> = names.iter().copied().collect();
        assert_eq!(distinct.len(), names.len());

        let assembly = views.text("asm", json!({ "opt": opt, "source": true }));
        let instructions = assembly.lines().filter(|line| line.starts_with(' '));
        let comments = instructions.filter_map(|line| line.split_once(" # "));
        let notes: Vec<_> = comments.flat_map(|(_, notes)| notes.split(", ")).collect();
        assert!(notes.len() > names.len());
        for note in notes {
            let (_, value) = note.split_once('=').unwrap();
            assert!(distinct.contains(value), "{value} at -O{opt}");
        }
    }
}

#[test]
fn a_picked_node_is_shown_with_the_neighbours_that_it_has_in_the_whole_graph() {
    let edges = |graph: &Value| -> BTreeSet<[String; 2]> {
        let mut edges = BTreeSet::new();
        for node in graph["nodes"].as_array().unwrap() {
            for edge in node["edges"].as_array().unwrap() {
                edges.insert([&node["id"], &edge["to"]].map(Value::to_string));
            }
        }
        edges
    };

    let mut views = Views::of_primes();
    let whole = views.ask("interference", json!({}));
    for node in whole["nodes"].as_array().unwrap() {
        let mut expected = edges(&whole);
        expected.retain(|ends| ends.contains(&node["id"].to_string()));

        let picked = views.ask("interference", json!({ "node": node["name"] }));
        assert_eq!(edges(&picked), expected, "{}", node["name"]);
    }
}

#[test]
fn a_register_has_one_colour_in_every_picture() {
    let mut views = Views::of_primes();
    let mut colours = BTreeMap::new();

    for (opt, registers) in [(0, 3), (1, 5), (1, 27), (2, 27)] {
        let options = json!({ "opt": opt, "registers": registers, "format": "dot" });
        for line in views.text("interference", options).lines() {
            let Some((_, fill)) = line.split_once("fillcolor=") else {
                continue;
            };
            let colour = fill.split(',').next().unwrap().to_owned();
            let Some((_, register)) = line.rsplit_once("<br/>") else {
                continue;
            };

            let first = colours.entry(register.to_owned()).or_insert(colour.clone());
            assert_eq!(*first, colour, "{line}");
        }
    }
    assert!(colours.len() > 5, "{colours:?}");
}

/// The allocator gives the reasons, and the view finds the graphs by itself.
#[test]
fn the_reason_for_a_step_agrees_with_the_graph_before_it() {
    let mut views = Views::of_primes();
    let mut checked = 0;

    for (opt, k) in [(0, 3), (1, 4)] {
        let options = json!({ "opt": opt, "registers": k });
        let steps = views.ask("regalloc", options.clone())["steps"]
            .as_u64()
            .unwrap();

        let mut before = String::new();
        for step in 1..=steps {
            let after = views.text("regalloc", with(options.clone(), json!({ "step": step })));
            if let Some(reason) = after
                .lines()
                .find_map(|line| line.strip_prefix("simplify "))
            {
                let (node, _) = reason.split_once(':').unwrap();
                let row = before
                    .lines()
                    .find(|row| row.starts_with(&format!("  {node} ")));

                let degree = number_after("degree ", reason).unwrap();
                assert_eq!(
                    number_after("degree ", row.unwrap()),
                    Some(degree),
                    "{before}{after}"
                );
                assert!(
                    degree < k && reason.ends_with(&format!("K = {k}")),
                    "{reason}"
                );
                checked += 1;
            }
            before = after;
        }
    }
    assert!(checked > 10);
}
