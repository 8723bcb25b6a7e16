//! The views of lexers, and the examples of `docs/lexers.md`. `UPDATE_EXPECT=1` rewrites those.

mod flex;
mod random;

use serde_json::Value;

use crate::support::{Folder, manual};

const ENDS_IN_ABB: &str = "%%\n(a|b)*abb    return 1;\n";

const NUMBERS: &str = r#"DIGIT  [0-9]
%%
{DIGIT}+             return INT;
{DIGIT}+"."{DIGIT}+  return REAL;
".."                 return RANGE;
"#;

fn json(lexer: &str, arguments: &str) -> Value {
    let folder = Folder::with(&[("a.l", lexer)]);
    let outcome = folder.glassc(&format!("show {arguments} a.l --format json"));
    serde_json::from_str(&outcome.success()).unwrap()
}

fn states(lexer: &str, options: &str) -> [u64; 3] {
    ["nfa", "dfa", "minimal"].map(|view| {
        let answer = json(lexer, &format!("{view} {options}"));
        answer["summary"]["states"].as_u64().unwrap()
    })
}

#[test]
fn the_manual_has_real_output() {
    manual::check_page("lexers.md");
}

#[test]
fn a_lone_rule_has_the_states_of_the_dragon_book() {
    assert_eq!(states(ENDS_IN_ABB, ""), [11, 5, 4]);
    assert_eq!(states("%%\n(a|b)*a(a|b)(a|b) ;\n", ""), [19, 9, 8]);
    assert_eq!(states("%x S\n%%\n<S>^(a|b)*abb ;\n", ""), [11, 5, 4]);
}

#[test]
fn a_rule_or_a_definition_can_be_shown_alone() {
    assert_eq!(states(NUMBERS, ""), [16, 6, 6]);
    assert_eq!(states(NUMBERS, "--line 5"), [3, 3, 3]);
    assert_eq!(states(NUMBERS, "--rule DIGIT"), [2, 2, 2]);
    assert_eq!(states(NUMBERS, "--line 5 --method lexer"), [16, 6, 6]);
}

#[test]
fn each_state_links_to_its_rule_and_to_its_row() {
    let answer = json(NUMBERS, "dfa");
    let lines: Vec<_> = answer["text"].as_str().unwrap().lines().collect();

    for (token, rule_line) in [("INT", 2), ("REAL", 3), ("RANGE", 4)] {
        let row = lines.iter().position(|line| line.contains(token)).unwrap();
        let mut nodes = answer["nodes"].as_array().unwrap().iter();
        let node = nodes.find(|node| node["line"] == row).unwrap();

        assert_eq!(answer["sources"][row]["start"]["line"], rule_line);
        assert_eq!(node["source"]["start"]["line"], rule_line);
    }
}

#[test]
fn a_big_automaton_shows_the_states_near_the_rule() {
    let rules = (100..200).map(|number| format!("k{number} return K{number};\n"));
    let lexer = format!("%%\n{}", rules.collect::<String>());

    let answer = json(&lexer, "dfa --rule k157 --method lexer");
    let text = answer["text"].as_str().unwrap();
    assert_eq!(answer["summary"]["states"], 113);
    assert_eq!(answer["nodes"].as_array().unwrap().len(), 5);
    assert!(text.contains("5 of its 113 states, near K157"), "{text}");
}

#[test]
fn a_pattern_whose_dfa_explodes_still_has_its_nfa() {
    let folder = Folder::with(&[("a.l", "%%\n(a|b)*a(a|b){30} ;\n")]);
    let nfa = folder.glassc("show nfa a.l").stdout;
    assert!(nfa.contains("159 states"), "{nfa}");

    let refusal = folder.glassc("show dfa a.l");
    assert_eq!(refusal.status, Some(1));
    assert!(
        refusal.stderr.contains("more than 30000 states"),
        "{refusal:?}"
    );
}

#[test]
fn a_scan_counts_its_tokens_and_rollbacks() {
    let summary = &json(NUMBERS, "scan --input 1..2.5?")["summary"];
    let figures = ["tokens", "rollbacks", "unmatched"].map(|name| summary[name].as_u64().unwrap());
    assert_eq!(figures, [3, 1, 1]);
}
