use expect_test::{Expect, expect};

use super::reading::{Piece, Reading};
use super::{Evidence, Examples, Explainer};
use crate::context_free::{
    Conflict, Grammar, Item, LrMethod, LrTable, Nonterminal, ProductionId, StateId, Symbol,
    Terminal, fixture,
};

fn check(text: &str, method: LrMethod, expected: Expect) {
    let grammar = fixture::grammar(text);
    let table = fixture::table(&grammar, method);

    let example = Explainer::new(&grammar, &table, &|| {}).explain(&table.conflicts()[0]);
    expected.assert_eq(&example.describe(&grammar));
}

#[test]
fn an_operator_without_precedence_is_ambiguous() {
    check(
        "E → E + E | id",
        LrMethod::Lalr,
        expect![[r#"
        ambiguous example: E + E • + E
          shift:  [E → E + [E → E • + E]]
          reduce: [E → [E → E + E •] + E]"#]],
    );
}

#[test]
fn the_dangling_else_needs_two_ifs() {
    check(
        "S → if e then S | if e then S else S | x",
        LrMethod::Lalr,
        expect![[r#"
            ambiguous example: if e then if e then S • else S
              shift:  [S → if e then [S → if e then S • else S]]
              reduce: [S → if e then [S → if e then S •] else S]"#]],
    );
}

#[test]
fn two_reductions_get_a_context_with_the_lookahead() {
    check(
        "S → ( X ); X → A | B; A → c; B → c",
        LrMethod::Lalr,
        expect![[r#"
            ambiguous example: ( c • )
              first reduction:  [S → ( [X → A → c •] )]
              second reduction: [S → ( [X → B → c •] )]"#]],
    );
}

#[test]
fn a_cycle_through_the_start_symbol_conflicts_with_accepting() {
    check(
        "S → S | a",
        LrMethod::Lalr,
        expect![[r#"
        ambiguous example: S • $
          accept: S • $
          reduce: [S → S •] $"#]],
    );
}

#[test]
fn a_grammar_that_needs_two_lookaheads_gets_two_examples() {
    check(
        "S → A x y | a x z; A → a",
        LrMethod::Lalr,
        expect![[r#"
        example for shift: a • x z
          [S → a • x z]
        example for reduce: a • x y
          [S → [A → a •] x y]"#]],
    );
}

#[test]
fn merged_states_give_examples_with_different_beginnings() {
    check(
        fixture::MERGED,
        LrMethod::Lalr,
        expect![[r#"
        example for first reduction: a c • d
          [S → a [A → c •] d]
        example for second reduction: b c • d
          [S → b [B → c •] d]"#]],
    );
}

#[test]
fn a_lookahead_that_only_slr_has_gets_no_example() {
    check(
        fixture::ASSIGNMENT,
        LrMethod::Slr,
        expect![[r#"
        example for shift: L • = R
          [S → L • = R]
        no example for reduce: in this state, no input has `=` after that reduction"#]],
    );
}

#[test]
fn a_search_that_cannot_end_stops_at_its_budget_and_can_be_cancelled() {
    let grammar = fixture::grammar("S → a S a | b S b | ε");
    let table = fixture::table(&grammar, LrMethod::Lalr);

    let calls = std::cell::Cell::new(0);
    let checkpoint = || calls.set(calls.get() + 1);
    let example = Explainer::new(&grammar, &table, &checkpoint).explain(&table.conflicts()[0]);

    assert!(!example.is_unifying());
    assert!(calls.get() > 100);
}

/// What a reading claims, after its brackets have been checked against the productions.
struct Claim {
    root: Symbol,
    before_dot: Vec<Symbol>,
    after_dot: Vec<Symbol>,
    item: Item,
}

struct OpenNode {
    production: ProductionId,
    children: Vec<Symbol>,
}

fn claim(grammar: &Grammar, table: &LrTable, reading: &Reading) -> Claim {
    let mut open = vec![OpenNode {
        production: ProductionId::AUGMENTED,
        children: Vec::new(),
    }];
    let mut leaves = Vec::new();
    let mut at_dot = None;

    for &piece in &reading.0 {
        let node = open.last_mut().unwrap();
        match piece {
            Piece::Open(production) => open.push(OpenNode {
                production,
                children: Vec::new(),
            }),
            Piece::Close => {
                let production = grammar.production(node.production);
                assert_eq!(production.body, open.pop().unwrap().children);
                open.last_mut()
                    .unwrap()
                    .children
                    .push(production.head.into());
            }
            Piece::Leaf(symbol) => {
                node.children.push(symbol);
                leaves.push(symbol);
            }
            Piece::Erased(nonterminal) => {
                assert!(table.sets().nullable(nonterminal));
                node.children.push(nonterminal.into());
            }
            Piece::Dot => {
                let item = Item {
                    production: node.production,
                    dot: node.children.len() as u32,
                };
                at_dot = Some((item, std::mem::take(&mut leaves)));
            }
        }
    }

    assert_eq!(open.len(), 1);
    let (item, before_dot) = at_dot.unwrap();
    Claim {
        root: open[0].children[0],
        before_dot,
        after_dot: leaves,
        item,
    }
}

impl Claim {
    /// The symbols before the dot lead to the conflict, from a state that expects the root.
    fn check(&self, grammar: &Grammar, table: &LrTable, conflict: &Conflict) {
        let expects_root = |&state: &StateId| match self.root {
            Symbol::Nonterminal(Nonterminal::AUGMENTED) => state == StateId::START,
            root => table.goto(state, root).is_some(),
        };
        let end = |start| {
            self.before_dot
                .iter()
                .try_fold(start, |state, &symbol| table.goto(state, symbol))
        };

        assert!(
            table
                .states()
                .filter(expects_root)
                .any(|start| end(start) == Some(conflict.state))
        );
        assert_eq!(self.after_dot[0].terminal(), Some(conflict.lookahead));
        assert!(
            self.after_dot[..self.after_dot.len() - 1]
                .iter()
                .all(|&symbol| symbol != Terminal::END.into())
        );

        let reduces = |&id: &ProductionId| Item::last(grammar, id) == self.item;
        assert!(conflict.shifts.contains(&self.item) || conflict.reductions.iter().any(reduces));
    }
}

#[test]
fn each_example_derives_as_it_claims() {
    let mut unifying = 0;
    let mut nonunifying = 0;

    for seed in 0..150 {
        let grammar = fixture::random(seed);
        let method = LrMethod::ALL[seed as usize % LrMethod::ALL.len()];
        let table = fixture::table(&grammar, method);
        let mut explainer = Explainer::new(&grammar, &table, &|| {});
        explainer.unifying_work = 2000;

        for conflict in table.conflicts() {
            let checked = |reading: &Reading| {
                let claim = claim(&grammar, &table, reading);
                claim.check(&grammar, &table, conflict);
                claim
            };

            match explainer.explain(conflict).examples {
                Examples::Unifying(readings) => {
                    let [first, second] = readings.each_ref().map(checked);
                    assert!(first.root == second.root && first.item != second.item);
                    assert!(
                        first.before_dot == second.before_dot
                            && first.after_dot == second.after_dot
                    );
                    unifying += 1;
                }
                Examples::Nonunifying(evidence) => {
                    for evidence in evidence {
                        match evidence {
                            Evidence::Example(reading) => drop(checked(&reading)),
                            Evidence::Impossible => {
                                assert!(matches!(method, LrMethod::Lr0 | LrMethod::Slr))
                            }
                            Evidence::OutOfWork => panic!("seed {seed} ran out of work"),
                        }
                    }
                    nonunifying += 1;
                }
            }
        }
    }
    assert!(
        unifying > 100 && nonunifying > 20,
        "{unifying} and {nonunifying}"
    );
}
