//! Makes a failing program smaller, step by step, for as long as it still fails.
//!
//! This is reduction on the syntax tree, in the manner of hierarchical delta debugging (Misherghi
//! and Su) and of Perses (Sun and others). A *step* is a few edits that keep the syntax valid:
//!
//! | module | its steps |
//! | --- | --- |
//! | [`statements`] | delete runs of statements; put a body in the place of its `if` or loop |
//! | [`expressions`] | put an operand, 0 or 1 in the place of an expression |
//! | [`variables`] | erase or inline a variable; take a dimension from an array |
//! | [`functions`] | drop a parameter; inline a call |
//! | [`values`] | put its value in the place of an expression |
//!
//! The step that removes the most text is tried first. The [`Oracle`] decides whether it is kept.
//! Each kept step lowers the program's [`Size`], so the search ends.

mod expressions;
mod functions;
mod statements;
mod step;
mod tree;
mod values;
mod variables;

use std::cmp::Reverse;

use glassc_syntax::{SyntaxKind, tokenize};
use rustc_hash::FxHashSet;

use self::step::{Fingerprint, Step};
pub(crate) use self::tree::Tree;

/// Knows the language and the failure.
pub(crate) trait Oracle {
    fn parse(&self, text: &str) -> Tree;

    /// Whether the program is valid and well defined, and fails as the original does.
    fn still_fails(&mut self, text: &str) -> bool;

    /// What the program should print, if it can run.
    fn output(&self, text: &str) -> Option<Vec<u8>>;
}

/// `text` must fail.
pub(crate) fn shrink(text: &str, oracle: &mut dyn Oracle) -> String {
    let mut shrinker = Shrinker {
        tree: oracle.parse(text),
        size: Size::of(text),
        oracle,
        refused_steps: FxHashSet::default(),
        tried_programs: FxHashSet::default(),
    };
    shrinker.end_main_with_return();

    // A step that was refused may be kept once the program has changed elsewhere.
    loop {
        let before = shrinker.size;
        shrinker.refused_steps.clear();
        while shrinker.take_a_step() || shrinker.fold_a_value() {}

        if shrinker.size == before {
            return shrinker.tree.text().into();
        }
    }
}

struct Shrinker<'a> {
    oracle: &'a mut dyn Oracle,
    /// The smallest failing program so far.
    tree: Tree,
    size: Size,
    refused_steps: FxHashSet<Fingerprint>,
    /// Each by its tokens.
    tried_programs: FxHashSet<Fingerprint>,
}

impl Shrinker<'_> {
    /// In SysY, a `main` that runs off its end has no defined result. No step removes this `return`.
    fn end_main_with_return(&mut self) {
        if let Some(step) = functions::final_return(&self.tree) {
            self.keep_if_failing(&step.applied(self.tree.text()));
        }
    }

    fn take_a_step(&mut self) -> bool {
        let tree = &self.tree;
        let mut steps = statements::steps(tree);
        steps.extend(expressions::steps(tree));
        steps.extend(variables::steps(tree));
        steps.extend(functions::steps(tree));

        steps.sort_by_key(|step| Reverse(step.gain()));
        steps.iter().any(|step| self.try_step(step))
    }

    /// Each value costs a run, so this comes last.
    fn fold_a_value(&mut self) -> bool {
        for range in values::foldable(&self.tree) {
            let question = Step::replacing(range, "?").fingerprint(self.tree.text());
            if !self.refused_steps.insert(question) {
                continue;
            }

            let steps = values::steps(self.tree.text(), range, self.oracle);
            if steps.iter().any(|step| self.try_step(step)) {
                return true;
            }
        }
        false
    }

    fn try_step(&mut self, step: &Step) -> bool {
        let fingerprint = step.fingerprint(self.tree.text());
        if self.refused_steps.contains(&fingerprint) || self.tree.is_orphaning(step) {
            return false;
        }

        let text = step.applied(self.tree.text());
        let is_kept = Size::of(&text) < self.size && self.keep_if_failing(&text);
        if !is_kept {
            self.refused_steps.insert(fingerprint);
        }
        is_kept
    }

    fn keep_if_failing(&mut self, text: &str) -> bool {
        let tokens: Vec<_> = tokens(text).map(|(_, token)| token).collect();
        if !self.tried_programs.insert(Fingerprint::of(tokens)) || !self.oracle.still_fails(text) {
            return false;
        }

        let tree = self.oracle.parse(text);
        if tree.has_empty_array() && !self.tree.has_empty_array() {
            return false;
        }

        self.tree = tree;
        self.size = Size::of(text);
        true
    }
}

/// The fields count in their order. So `-17` is smaller than `x`, though it is longer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    /// Names and keywords.
    words: usize,
    tokens: usize,
    bytes: usize,
    /// This makes 1 smaller than 7.
    byte_sum: usize,
}

impl Size {
    fn of(text: &str) -> Self {
        let mut size = Self::default();
        for (kind, token) in tokens(text) {
            size.words += usize::from(kind.is_word());
            size.tokens += 1;
            size.bytes += token.len();
            size.byte_sum += token.bytes().map(usize::from).sum::<usize>();
        }
        size
    }
}

/// With the comments, but without white space.
fn tokens(text: &str) -> impl Iterator<Item = (SyntaxKind, &str)> {
    let solid = tokenize(text).filter(|&(kind, _)| kind != SyntaxKind::Whitespace);
    solid.map(|(kind, range)| (kind, &text[range.bytes()]))
}

#[cfg(test)]
mod tests;
