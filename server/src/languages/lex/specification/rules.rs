//! Gives each rule its start conditions, its regular expression and its action.
//!
//! ```text
//! <A>{
//!     <B>x    |             active in A and B, with the action of the next rule
//!     y       return Y;     active in A
//! }
//! z           return Z;     active in INITIAL, and in each condition of a `%s`
//! ```

use std::cmp::Reverse;

use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use super::{Rule, Specification, automaton_rule, tolerated, unknown_condition};
use crate::languages::Diagnostic;
use crate::languages::lex::pattern::PatternReader;
use crate::languages::lex::tree::{Kind, Node, child, own_tokens, range_of};

/// Each rule keeps a list of its start conditions. This many count as one byte of its pattern.
const CONDITIONS_PER_BYTE: usize = 16;

/// `declared` has the start conditions, and no rule yet.
pub(super) fn add_all<'a>(
    declared: Specification,
    text: &'a str,
    root: &Node,
    reader: PatternReader<'a>,
) -> Specification {
    let names = declared
        .conditions
        .iter()
        .map(|condition| condition.name.clone());
    let mut builder = Builder {
        text,
        reader,
        condition_named: names.zip(0..).collect(),
        first_with_bar: None,
        follows_mistake: false,
        specification: declared,
    };

    builder.add_rules_in(root, &Scope::default());
    builder.finish()
}

/// The start conditions that a rule names, itself or through the scopes around it.
#[derive(Clone, Default)]
struct Scope {
    /// In increasing order.
    conditions: Vec<usize>,
    has_unknown_condition: bool,
}

struct Builder<'a> {
    text: &'a str,
    reader: PatternReader<'a>,
    condition_named: FxHashMap<String, usize>,
    /// Where the rules start that have `|` for an action, and still wait for the real one.
    first_with_bar: Option<u32>,
    /// Whether the rule before has a mistake.
    follows_mistake: bool,
    specification: Specification,
}

impl Builder<'_> {
    fn add_rules_in(&mut self, parent: &Node, outer: &Scope) {
        for node in parent.children() {
            if node.kind() == Kind::Scope {
                let scope = self.scope(&node, outer);
                self.add_rules_in(&node, &scope);
            } else if node.kind() == Kind::Rule {
                let scope = self.scope(&node, outer);
                self.add_rule(&node, scope);
            }
        }
    }

    fn scope(&mut self, node: &Node, outer: &Scope) -> Scope {
        let mut scope = outer.clone();
        let Some(list) = child(node, Kind::ConditionList) else {
            return scope;
        };

        if own_tokens(&list, Kind::Star).next().is_some() {
            scope.conditions = (0..self.specification.conditions.len()).collect();
        }
        for range in own_tokens(&list, Kind::Name) {
            match self.condition_named.get(&self.text[range]) {
                Some(&condition) => scope.conditions.push(condition),
                None => {
                    let unknown = unknown_condition(&self.specification, self.text, range);
                    self.specification.diagnostics.push(unknown);
                    scope.has_unknown_condition = true;
                }
            }
        }

        scope.conditions.sort_unstable();
        scope.conditions.dedup();
        scope
    }

    fn add_rule(&mut self, node: &Node, scope: Scope) {
        let Some(pattern) = child(node, Kind::Pattern) else {
            return;
        };
        let rule = Rule {
            range: range_of(node),
            pattern: range_of(&pattern),
            action: own_tokens(node, Kind::Action).next(),
            has_unknown_condition: scope.has_unknown_condition,
        };

        let has_bar = own_tokens(node, Kind::SameAction).next().is_some();
        if own_tokens(&pattern, Kind::EndOfFile).next() == Some(rule.pattern) {
            self.add_end_rule(rule, scope);
        } else {
            self.add_pattern_rule(rule, scope);
        }

        if has_bar {
            self.first_with_bar.get_or_insert(rule.range.start);
        } else if let Some(start) = self.first_with_bar.take() {
            self.share_action(start, rule.action);
        }
    }

    /// Gives `action` to all the rules from the offset `start` on.
    fn share_action(&mut self, start: u32, action: Option<FileRange>) {
        let Specification {
            rules, end_rules, ..
        } = &mut self.specification;
        for list in [rules, end_rules] {
            for rule in list
                .iter_mut()
                .rev()
                .take_while(|rule| rule.range.start >= start)
            {
                rule.action = action;
            }
        }
    }

    fn add_pattern_rule(&mut self, rule: Rule, scope: Scope) {
        let condition_count = self.specification.conditions.len();
        let paid = self
            .reader
            .spend(condition_count / CONDITIONS_PER_BYTE, rule.pattern);
        let pattern = match paid.and_then(|()| self.reader.read(rule.pattern)) {
            Ok(pattern) => pattern,
            Err(mistake) => return self.report(rule, mistake),
        };
        self.follows_mistake = false;

        let mut conditions = scope.conditions;
        if conditions.is_empty() {
            let is_inclusive =
                |&number: &usize| !self.specification.conditions[number].is_exclusive;
            conditions = (0..condition_count).filter(is_inclusive).collect();
        }

        // After a `|`, the rule before runs this rule's code, so flex cannot cut the text there.
        let always_searches = self.first_with_bar.is_some() || self.reader.is_lex_compatible();
        let pattern = automaton_rule(pattern, conditions, always_searches);
        self.specification.patterns.rules.push(pattern);
        self.specification.rules.push(rule);
    }

    /// Indented bad rules in a row are likely one mistake: the lines of an action with no `{`.
    fn report(&mut self, rule: Rule, mistake: Option<Diagnostic>) {
        let is_indented = self.text[..rule.range.start as usize].ends_with([' ', '\t']);
        let is_syntax = mistake
            .as_ref()
            .is_some_and(|mistake| mistake.code == Code::Syntax.into());
        let may_be_code = is_indented || &self.text[rule.pattern] == "}";

        if !(self.follows_mistake && is_syntax && may_be_code) {
            self.specification.diagnostics.extend(mistake);
        }
        self.follows_mistake = is_syntax;
    }

    /// With no start conditions, it is for all that have no such rule yet.
    fn add_end_rule(&mut self, rule: Rule, scope: Scope) {
        let specification = &mut self.specification;
        let number = specification.end_rules.len();
        specification.end_rules.push(rule);

        if scope.conditions.is_empty() {
            for condition in &mut specification.conditions {
                condition.end_rule.get_or_insert(number);
            }
        }

        for index in scope.conditions {
            let condition = &mut specification.conditions[index];
            let first = *condition.end_rule.get_or_insert(number);
            if first != number {
                let message = format!("`{}` has an `<<EOF>>` rule already", condition.name);
                let twice = tolerated(Code::Redefined, rule.pattern, message);
                let first = specification.end_rules[first].pattern;
                specification
                    .diagnostics
                    .push(twice.see(first, "the first one"));
            }
        }
    }

    /// A mistake in a definition is found at each of its uses, and reported once.
    fn finish(self) -> Specification {
        let mut specification = self.specification;
        specification.patterns.condition_count = specification.conditions.len();

        let diagnostics = &mut specification.diagnostics;
        diagnostics.extend(self.reader.warnings);
        diagnostics.sort_by_key(|diagnostic| (diagnostic.range, Reverse(diagnostic.severity)));
        diagnostics.dedup_by_key(|diagnostic| diagnostic.range);
        specification
    }
}
