//! The refactorings of a rule: remove its left recursion, and factor its common prefixes.
//!
//! ```before
//! $0E → E + T | T
//! T → id
//! ```
//! ```after
//! E → T E'
//! E' → + T E' | ε
//! T → id
//! ```
//!
//! 1. `scheme` makes a grammar in which each action is a terminal. So actions move with the
//!    symbols around them, and still run in the same order.
//! 2. An algorithm of `automata` rewrites that grammar.
//! 3. `obstacles` looks for what the new rules would change, other than the grammar's shape.
//! 4. `writing` makes the edits. They are offered only if their result reads as it was meant.

mod obstacles;
mod scheme;
#[cfg(test)]
mod tests;
mod writing;

use glassc_automata::context_free::rewrite::{self, Rewrite};
use glassc_syntax::Edit;

use self::scheme::Scheme;
pub(in crate::languages) use self::writing::line_break_at;
use super::GrammarFile;
use crate::ide::format::apply;
use crate::languages::{Action, ActionKind};

pub(in crate::languages) fn actions(file: GrammarFile, offset: u32) -> Vec<Action> {
    let reading = file.reading();
    let Some(rule) = reading.rule_at(offset).filter(|_| reading.is_whole()) else {
        return Vec::new();
    };

    let scheme = Scheme::new(file.text(), reading);
    let Some(nonterminal) = scheme.nonterminal(rule.head.symbol) else {
        return Vec::new();
    };
    let name = &reading[rule.head.symbol].name;
    let offer = |title, rewrite: Result<Rewrite, String>| Action {
        title,
        kind: ActionKind::Rewrite,
        edits: rewrite.and_then(|rewrite| edits(file, &scheme, &rewrite)),
    };

    let mut actions = Vec::new();
    if let Some(outcome) = rewrite::remove_left_recursion(&scheme.grammar, nonterminal) {
        let title = format!("Remove the left recursion of `{name}`");
        actions.push(offer(
            title,
            outcome.map_err(|obstacle| obstacle.to_string()),
        ));
    }
    if let Some(rewrite) = rewrite::factor(&scheme.grammar, nonterminal) {
        actions.push(offer(
            format!("Factor the common prefixes of `{name}`"),
            Ok(rewrite),
        ));
    }
    actions
}

fn edits(file: GrammarFile, scheme: &Scheme, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
    obstacles::check_rules(file, scheme, rewrite)?;

    let names = writing::new_names(file, scheme, rewrite);
    let edits = writing::edits(file, scheme, rewrite, &names);

    let text = apply(file.text(), &edits);
    let reading = file.notation().read(&text);
    let meant = rewrite.apply(&scheme.grammar, &names);
    if !reading.is_whole() || !Scheme::new(&text, &reading).has_the_rules_of(&meant) {
        return Err("with the new names, some symbols would be split in another way; put spaces between them".into());
    }

    let old_heads = rewrite
        .involved()
        .iter()
        .map(|&head| scheme.grammar.name(head));
    let heads: Vec<&str> = old_heads.chain(names.iter().map(String::as_str)).collect();
    obstacles::check_conflicts(file, &reading, &heads)?;
    Ok(edits)
}
