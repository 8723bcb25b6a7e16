//! Grammars for the tests.

use super::{
    Associativity, Grammar, GrammarBuilder, LrMethod, LrTable, Precedence, Symbol, Terminal,
};

pub(super) const EXPRESSION: &str = "E → E + T | T; T → T * F | F; F → ( E ) | id";
pub(super) const PREDICTIVE: &str =
    "E → T E'; E' → + T E' | ε; T → F T'; T' → * F T' | ε; F → ( E ) | id";
/// LALR(1), but not SLR(1).
pub(super) const ASSIGNMENT: &str = "S → L = R | R; L → * R | id; R → L";
/// LR(1), but not LALR(1).
pub(super) const MERGED: &str = "S → a A d | b B d | a B e | b A e; A → c; B → c";

/// Reads rules such as `A → a A | ε` and declarations such as `%left + -`, with `;` between them.
pub(super) fn grammar(text: &str) -> Grammar {
    let mut builder = GrammarBuilder::default();
    let rules: Vec<_> = text
        .split(';')
        .filter_map(|rule| rule.trim().split_once(" → "))
        .collect();
    let heads: Vec<_> = rules
        .iter()
        .map(|(head, _)| builder.nonterminal(head))
        .collect();

    for (&head, (_, bodies)) in heads.iter().zip(&rules) {
        for body in bodies.split('|') {
            let mut symbols = Vec::new();
            for word in body.split_whitespace().filter(|&word| word != "ε") {
                symbols.push(match rules.iter().position(|&(head, _)| head == word) {
                    Some(rule) => Symbol::from(heads[rule]),
                    None => Symbol::from(builder.terminal(word)),
                });
            }
            builder.production(head, symbols);
        }
    }

    for (level, declaration) in (0..).zip(text.split(';')) {
        declare(&mut builder, level, declaration);
    }
    builder.build(heads[0])
}

fn declare(builder: &mut GrammarBuilder, level: u32, declaration: &str) {
    let mut words = declaration.split_whitespace();
    let associativity = match words.next() {
        Some("%left") => Associativity::Left,
        Some("%right") => Associativity::Right,
        Some("%nonassoc") => Associativity::NonAssociative,
        Some("%precedence") => Associativity::Unspecified,
        _ => return,
    };

    for word in words {
        let terminal = builder.terminal(word);
        builder.set_precedence(
            terminal,
            Precedence {
                level,
                associativity,
            },
        );
    }
}

/// A small grammar, which may be ambiguous or cyclic, and may have useless symbols.
pub(super) fn random(seed: u64) -> Grammar {
    let mut random = fastrand::Rng::with_seed(seed);
    let heads = &["S", "A", "B", "C"][..random.usize(1..=4)];
    let symbols = [heads, &["a", "b", "c", "d"]].concat();

    let mut rules = Vec::new();
    for head in heads {
        for _ in 0..random.usize(1..=3) {
            let length = random.usize(0..=3);
            let body: Vec<_> = (0..length)
                .map(|_| symbols[random.usize(..symbols.len())])
                .collect();
            rules.push(format!("{head} → ε {}", body.join(" ")));
        }
    }
    grammar(&rules.join(";"))
}

pub(super) fn table(grammar: &Grammar, method: LrMethod) -> LrTable {
    LrTable::new(grammar, method, &|| {}).unwrap()
}

pub(super) fn input(grammar: &Grammar, words: &str) -> Vec<Terminal> {
    words
        .split_whitespace()
        .map(|word| grammar.terminal_named(word).unwrap())
        .collect()
}

/// Every string of up to three terminals.
pub(super) fn short_inputs(grammar: &Grammar) -> Vec<Vec<Terminal>> {
    let mut inputs = vec![Vec::new()];

    let mut next = 0;
    while let Some(input) = inputs.get(next).filter(|input| input.len() < 3).cloned() {
        for terminal in grammar
            .terminals()
            .filter(|&terminal| terminal != Terminal::END)
        {
            inputs.push([&input[..], &[terminal]].concat());
        }
        next += 1;
    }
    inputs
}
