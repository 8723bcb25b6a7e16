//! Which classes a grammar is in, and why it is not in the others.
//!
//! ```text
//! S → L = R | R      not LL(1):  `S → L = R` and `S → R` can both begin with `*`
//! L → * R | id       not SLR(1): in state 2, on `=`, it can shift or reduce by `R → L`
//! R → L              LALR(1), and so LR(1)
//! ```
//!
//! A class is a property of the productions alone. A conflict counts even if precedence settles it.

use std::fmt;

use super::{Grammar, Ll1Table, LrMethod, LrTable, Sets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Ll1,
    Lr(LrMethod),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    pub class: Class,
    /// Why the grammar is not in the class, or why that is not known. `None` if it is in it.
    pub obstacle: Option<String>,
    /// False if the automaton is too large to build.
    pub is_known: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classes {
    verdicts: Vec<Verdict>,
}

impl Classes {
    pub fn new(grammar: &Grammar, checkpoint: &dyn Fn()) -> Classes {
        let mut verdicts = vec![ll1_verdict(grammar)];
        let mut plain = grammar.clone();
        plain.precedences.fill(None);

        // Each LR class contains those before it.
        let mut fits = false;
        for method in LrMethod::ALL {
            let verdict = if fits {
                Verdict::known(Class::Lr(method), None)
            } else {
                lr_verdict(&plain, method, checkpoint)
            };
            fits = verdict.obstacle.is_none();
            verdicts.push(verdict);
        }

        Classes { verdicts }
    }

    /// LL(1), and then the LR classes from the smallest.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }
}

impl Verdict {
    fn known(class: Class, obstacle: Option<String>) -> Verdict {
        Verdict {
            class,
            obstacle,
            is_known: true,
        }
    }
}

fn ll1_verdict(grammar: &Grammar) -> Verdict {
    let sets = Sets::new(grammar);
    let table = Ll1Table::new(grammar, &sets);
    let obstacle = table
        .conflicts(grammar)
        .next()
        .map(|conflict| conflict.reason(grammar, &sets));
    Verdict::known(Class::Ll1, obstacle)
}

fn lr_verdict(grammar: &Grammar, method: LrMethod, checkpoint: &dyn Fn()) -> Verdict {
    let class = Class::Lr(method);
    match LrTable::new(grammar, method, checkpoint) {
        Ok(table) => {
            let obstacle = table
                .conflicts()
                .first()
                .map(|conflict| conflict.describe(grammar));
            Verdict::known(class, obstacle)
        }
        Err(too_large) => Verdict {
            class,
            obstacle: Some(too_large.to_string()),
            is_known: false,
        },
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Class::Ll1 => "LL(1)",
            Class::Lr(method) => method.name(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Classes;
    use crate::context_free::fixture;

    fn classes(text: &str) -> Vec<String> {
        let classes = Classes::new(&fixture::grammar(text), &|| {});
        let fitting = classes
            .verdicts()
            .iter()
            .filter(|verdict| verdict.obstacle.is_none());
        fitting.map(|verdict| verdict.class.to_string()).collect()
    }

    #[test]
    fn the_textbook_grammars_are_in_their_classes() {
        assert_eq!(classes("S → ( S ) | x").len(), 5);
        assert_eq!(
            classes(fixture::PREDICTIVE),
            ["LL(1)", "SLR(1)", "LALR(1)", "LR(1)"]
        );
        assert_eq!(classes(fixture::EXPRESSION), ["SLR(1)", "LALR(1)", "LR(1)"]);
        assert_eq!(classes(fixture::ASSIGNMENT), ["LALR(1)", "LR(1)"]);
        assert_eq!(classes(fixture::MERGED), ["LR(1)"]);
    }

    #[test]
    fn precedence_puts_no_ambiguous_grammar_in_a_class() {
        assert!(classes("%left +; E → E + E | id").is_empty());
    }
}
