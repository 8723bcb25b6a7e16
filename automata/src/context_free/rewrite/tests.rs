use std::collections::BTreeSet;

use expect_test::expect;

use super::{Obstacle, Rewrite, factor, remove_left_recursion};
use crate::context_free::{Grammar, Symbol, Terminal, fixture};

const MAX_SENTENCE: usize = 4;

type Sentences = BTreeSet<Vec<Terminal>>;

fn applied(grammar: &Grammar, rewrite: &Rewrite) -> Grammar {
    let numbered = (1..).zip(rewrite.origins());
    let names: Vec<String> = numbered
        .map(|(number, &origin)| format!("{}{number}", grammar.name(origin)))
        .collect();
    rewrite.apply(grammar, &names)
}

fn spelled(grammar: &Grammar) -> String {
    let lines = grammar
        .productions()
        .map(|id| grammar.spell_production(id) + "\n");
    lines.collect()
}

/// The short sentences of each nonterminal, as the least fixed point of the productions.
fn short_sentences(grammar: &Grammar) -> Vec<Sentences> {
    let mut known = vec![Sentences::new(); grammar.nonterminal_count()];
    loop {
        let before = known.clone();
        for production in grammar.productions().map(|id| grammar.production(id)) {
            let mut sentences = Sentences::from([Vec::new()]);
            for &symbol in &production.body {
                sentences = match symbol {
                    Symbol::Terminal(terminal) => {
                        concatenated(&sentences, &[vec![terminal]].into())
                    }
                    Symbol::Nonterminal(inner) => concatenated(&sentences, &known[inner.index()]),
                };
            }
            known[production.head.index()].extend(sentences);
        }
        if known == before {
            return known;
        }
    }
}

fn concatenated(starts: &Sentences, ends: &Sentences) -> Sentences {
    let mut all = Sentences::new();
    for start in starts {
        let fitting = ends
            .iter()
            .filter(|end| start.len() + end.len() <= MAX_SENTENCE);
        all.extend(fitting.map(|end| [&start[..], end].concat()));
    }
    all
}

#[track_caller]
fn assert_same_language(grammar: &Grammar, rewritten: &Grammar) {
    let before = short_sentences(grammar);
    let after = short_sentences(rewritten);
    assert_eq!(
        before,
        after[..before.len()],
        "{}\n{}",
        spelled(grammar),
        spelled(rewritten)
    );
}

#[test]
fn indirect_left_recursion_is_removed_as_in_the_dragon_book() {
    let grammar = fixture::grammar("S → A a | b; A → A c | S d | ε");
    let rewrite = remove_left_recursion(&grammar, grammar.start())
        .unwrap()
        .unwrap();

    expect![[r#"
        S → A a
        S → b
        A → b d A1
        A → A1
        A1 → c A1
        A1 → a d A1
        A1 → ε
    "#]]
    .assert_eq(&spelled(&applied(&grammar, &rewrite)));
}

#[test]
fn recursion_that_cannot_be_removed_says_why() {
    let outcome = |text| {
        let grammar = fixture::grammar(text);
        remove_left_recursion(&grammar, grammar.start()).map(Result::err)
    };

    assert_eq!(outcome("S → a S | b"), None);
    assert_eq!(outcome("S → S a"), Some(Some(Obstacle::NoWayOut)));
    assert_eq!(
        outcome("S → B S a | b; B → c | ε"),
        Some(Some(Obstacle::Hidden))
    );

    let doubling: String = (1..30)
        .map(|n| format!("; A{n} → A{0} a | A{0} b", n - 1))
        .collect();
    let text = format!("A0 → A29 a | b{doubling}");
    assert_eq!(outcome(&text), Some(Some(Obstacle::TooLarge)));
}

#[test]
fn nested_prefixes_are_all_factored() {
    let grammar = fixture::grammar("S → a b c | x | a b d | a e | a");
    let rewrite = factor(&grammar, grammar.start()).unwrap();

    expect![[r#"
        S → a S1
        S → x
        S1 → b S2
        S1 → e
        S1 → ε
        S2 → c
        S2 → d
    "#]]
    .assert_eq(&spelled(&applied(&grammar, &rewrite)));
}

#[test]
fn rewriting_keeps_the_language_of_random_grammars() {
    let mut removals = 0;
    let mut factorings = 0;

    for grammar in (0..400).map(fixture::random) {
        for nonterminal in grammar.nonterminals() {
            if let Some(Ok(rewrite)) = remove_left_recursion(&grammar, nonterminal) {
                let rewritten = applied(&grammar, &rewrite);
                assert_same_language(&grammar, &rewritten);
                assert_eq!(remove_left_recursion(&rewritten, nonterminal), None);
                removals += 1;
            }
            if let Some(rewrite) = factor(&grammar, nonterminal) {
                let rewritten = applied(&grammar, &rewrite);
                assert_same_language(&grammar, &rewritten);
                assert_eq!(factor(&rewritten, nonterminal), None);
                factorings += 1;
            }
        }
    }
    assert!(
        removals > 50 && factorings > 50,
        "{removals} and {factorings}"
    );
}
