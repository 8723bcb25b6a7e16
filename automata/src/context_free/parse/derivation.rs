//! The leftmost and the rightmost derivation of a parse tree (Dragon book, 4.2.3).
//!
//! ```text
//! S → A B      leftmost:   S ⇒ A B ⇒ a B ⇒ a b      what a predictive parser finds
//! A → a        rightmost:  S ⇒ A B ⇒ A b ⇒ a b      what a shift-reduce parser finds, backwards
//! B → b
//! ```

use super::{NodeId, ParseTree};
use crate::context_free::{ProductionId, Symbol};

/// An iterator over the steps.
#[derive(Clone, Debug)]
pub struct Derivation<'a> {
    tree: &'a ParseTree,
    is_leftmost: bool,
    form: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DerivationStep {
    pub production: ProductionId,
    /// The sentential form after the step.
    pub form: Vec<Symbol>,
    /// Where the production's body starts in it.
    pub at: usize,
}

impl<'a> Derivation<'a> {
    pub fn leftmost(tree: &'a ParseTree) -> Self {
        Derivation {
            tree,
            is_leftmost: true,
            form: tree.roots().to_vec(),
        }
    }

    pub fn rightmost(tree: &'a ParseTree) -> Self {
        Derivation {
            tree,
            is_leftmost: false,
            form: tree.roots().to_vec(),
        }
    }
}

impl Iterator for Derivation<'_> {
    type Item = DerivationStep;

    fn next(&mut self) -> Option<DerivationStep> {
        let has_production = |&id: &NodeId| self.tree.node(id).production.is_some();
        let at = if self.is_leftmost {
            self.form.iter().position(has_production)?
        } else {
            self.form.iter().rposition(has_production)?
        };

        let node = self.tree.node(self.form[at]);
        self.form.splice(at..=at, node.children.iter().copied());

        let form = self
            .form
            .iter()
            .map(|&id| self.tree.node(id).symbol)
            .collect();
        Some(DerivationStep {
            production: node.production?,
            form,
            at,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Derivation;
    use crate::context_free::{LrMethod, fixture, parse_shift_reduce};

    #[test]
    fn one_tree_has_both_derivations() {
        let grammar = fixture::grammar("S → A B; A → a; B → b");
        let table = fixture::table(&grammar, LrMethod::Lalr);
        let trace = parse_shift_reduce(&grammar, &table, &fixture::input(&grammar, "a b"));

        let forms = |derivation: Derivation| -> Vec<_> {
            derivation.map(|step| grammar.spell(&step.form)).collect()
        };
        assert_eq!(
            forms(Derivation::leftmost(trace.tree())),
            ["A B", "a B", "a b"]
        );
        assert_eq!(
            forms(Derivation::rightmost(trace.tree())),
            ["A B", "A b", "a b"]
        );
    }
}
