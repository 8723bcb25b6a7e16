//! The errors and warnings of a lex file.

use glassc_automata::regular::{HiddenRule, Lexer, Nfa, RuleId, TooLarge, escape};
use glassc_hir::{Code, Db, Severity};
use rustc_hash::FxHashSet;

use super::actions::{Actions, Returned, TokenKind};
use super::outline::shortened;
use super::queries::{self, Part};
use super::specification::{Specification, tolerated, unknown_condition};
use crate::codes::lexers::{HIDDEN_RULE, UNKNOWN_TOKEN};
use crate::ide::File;
use crate::languages::yacc::TokensBeside;
use crate::languages::{Diagnostic, Source, has_errors};
use crate::suggestion;

/// Of the rules that hide one together, this many are shown.
const MAX_HIDERS: usize = 5;

pub(super) fn diagnostics(file: File) -> Vec<Diagnostic> {
    let db = file.db;
    let source = file.source();
    let specification = queries::specification(db, source);
    let actions = queries::actions(db, source);

    let mut found = queries::tree(db, source).diagnostics.clone();
    let is_read_whole = !has_errors(&found);
    found.extend(specification.diagnostics.iter().cloned());
    found.extend(refused_with_full_tables(specification, actions));

    if let Err(too_large) = queries::automaton(db, source, Part::Whole) {
        found.extend(explosion(specification, too_large, &found));
    }

    // A line that could not be read may declare what the warnings below would miss.
    if is_read_whole {
        let hidden = queries::hidden_rules(db, source).iter();
        found.extend(hidden.filter_map(|hidden| hidden_rule(file, hidden)));
        found.extend(names_in_actions(file));
    } else {
        found.retain(|diagnostic| diagnostic.code != Code::Undeclared.into());
    }
    found
}

fn explosion(
    specification: &Specification,
    too_large: &TooLarge,
    known: &[Diagnostic],
) -> Option<Diagnostic> {
    if known
        .iter()
        .any(|known| known.code == Code::TooLarge.into())
    {
        return None;
    }

    let rule = specification.rules.get(too_large.rule.0);
    let range = rule.map(|rule| rule.pattern).unwrap_or_default();
    let message = format!(
        "the automaton is too large, mostly because of this pattern: {}",
        too_large.limit
    );
    Some(Diagnostic::new(Code::TooLarge, range, message))
}

/// The tables of `%option full` and `fast` keep no earlier matches.
fn refused_with_full_tables(
    specification: &Specification,
    actions: &Actions,
) -> Option<Diagnostic> {
    let option = specification.options.full_tables?;
    let mut rules = specification.patterns.rules.iter().zip(&actions.of_rules);
    let position =
        rules.position(|(rule, effects)| effects.may_reject || rule.searches_for_context())?;

    let message = "with `%option full` or `fast`, flex takes no `REJECT`, and no trailing context \
                   in which both parts vary in length";
    let refusal = Diagnostic::new(Code::Syntax, specification.rules[position].pattern, message);
    Some(refusal.see(option, "the option"))
}

fn hidden_rule(file: File, hidden: &HiddenRule) -> Option<Diagnostic> {
    let specification = queries::specification(file.db, file.source());
    let actions = queries::actions(file.db, file.source());
    let range_of = |rule: &RuleId| specification.rule(*rule).pattern;

    let mut involved = hidden.hidden_by.iter().chain([&hidden.rule]);
    let may_pass_on = |rule: &RuleId| actions.of_rules[rule.0].may_reject;
    if involved.any(|rule| specification.rule(*rule).has_unknown_condition)
        || hidden.hidden_by.iter().any(may_pass_on)
    {
        return None;
    }

    let name = |rule: &RuleId| {
        let line = file.text().line_of(range_of(rule).start) + 1;
        format!(
            "`{}` on line {line}",
            shortened(&file.text()[range_of(rule)])
        )
    };
    let example = shortened(&escape(&hidden.example));
    let reason = match &hidden.hidden_by[..] {
        [] => "it matches no text of one byte or more".into(),
        [only] => format!(
            "{} comes first, and matches all its texts, such as `{example}`",
            name(only)
        ),
        [first, ..] => format!(
            "{} and other rules come first, and together match all its texts, such as `{example}`",
            name(first)
        ),
    };

    let message = format!("this rule can never match: {reason}");
    let mut diagnostic = Diagnostic::new(HIDDEN_RULE, range_of(&hidden.rule), message);
    for hider in hidden.hidden_by.iter().take(MAX_HIDERS) {
        diagnostic = diagnostic.see(range_of(hider), "this rule wins");
    }
    Some(diagnostic)
}

/// Rules that share an action or a macro name the same place, which is reported once.
fn names_in_actions(file: File) -> Vec<Diagnostic> {
    let specification = queries::specification(file.db, file.source());
    let grammar =
        TokensBeside::of(file).map(|tokens| (tokens, FxHashSet::from_iter(tokens.names())));

    let mut found = Vec::new();
    for effects in queries::actions(file.db, file.source()).of_all_rules() {
        for &range in &effects.unknown_conditions {
            found.push(unknown_condition(specification, file.text(), range));
        }
        for returned in &effects.returned {
            let unknown = || {
                let (tokens, names) = grammar.as_ref()?;
                unknown_token(*tokens, names, returned)
            };
            found.extend(condition_as_token(specification, returned).or_else(unknown));
        }
    }

    found.sort_by_key(|diagnostic| diagnostic.range);
    found.dedup();
    found
}

/// flex makes a macro of each start condition, which hides a token of that name.
fn condition_as_token(specification: &Specification, returned: &Returned) -> Option<Diagnostic> {
    let TokenKind::Named(name) = &returned.token else {
        return None;
    };
    let declaration = specification.conditions[specification.condition_named(name)?].range?;

    let message =
        format!("`{name}` is a start condition, so this returns its number and not a token");
    Some(
        tolerated(Code::Redefined, returned.range, message).see(declaration, "the start condition"),
    )
}

fn unknown_token(
    grammar: TokensBeside,
    names: &FxHashSet<String>,
    returned: &Returned,
) -> Option<Diagnostic> {
    let similar = match &returned.token {
        TokenKind::Character(byte) if grammar.has_character(*byte) => return None,
        TokenKind::Named(name) if names.contains(name) => return None,
        TokenKind::Character(_) => None,
        TokenKind::Named(name) => suggestion::closest(name, names.iter().map(String::as_str)),
    };

    let mut message = format!(
        "`{}` has no token `{}`",
        grammar.file_name(),
        returned.token
    );
    if let Some(similar) = similar {
        message += &format!("; did you mean `{similar}`?");
    }
    Some(Diagnostic::new(UNKNOWN_TOKEN, returned.range, message))
}

/// The automata of `part`, or why there are none to show.
pub(crate) fn usable_automaton<'db>(
    db: &'db dyn Db,
    source: Source<'db>,
    part: Part,
) -> Result<&'db Lexer, String> {
    check_rules(db, source, part)?;
    queries::automaton(db, source, part)
        .as_ref()
        .map_err(|too_large| explain(*too_large))
}

/// There may be an NFA even if the DFA is too large.
pub(crate) fn usable_nfa(db: &dyn Db, source: Source<'_>, part: Part) -> Result<Nfa, String> {
    check_rules(db, source, part)?;
    queries::patterns(db, source, part).nfa().map_err(explain)
}

fn explain(too_large: TooLarge) -> String {
    format!("the automaton is too large: {}", too_large.limit)
}

/// A mistake in one rule leaves the others their own automata.
fn check_rules(db: &dyn Db, source: Source<'_>, part: Part) -> Result<(), String> {
    if part == Part::Whole {
        check_whole(db, source)
    } else if queries::patterns(db, source, part).rules.is_empty() {
        Err("this pattern has an error".into())
    } else {
        Ok(())
    }
}

/// The first error in the text of the lexer, if it has one.
pub(crate) fn check_whole(db: &dyn Db, source: Source<'_>) -> Result<(), String> {
    let of_tree = queries::tree(db, source).diagnostics.iter();
    let all = of_tree.chain(&queries::specification(db, source).diagnostics);
    let errors = all.filter(|diagnostic| diagnostic.severity == Severity::Error);
    match errors.min_by_key(|error| error.range) {
        Some(error) => {
            let line = source.text(db).line_of(error.range.start) + 1;
            Err(format!(
                "the lexer has an error on line {line}: {}",
                error.message
            ))
        }
        None => Ok(()),
    }
}
