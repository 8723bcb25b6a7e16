//! The conflicts of the grammar's parser, each as a warning on the rule that it can reduce by.
//!
//! A conflict that recurs in several states is reported once. So is a reduce/reduce conflict
//! between the same rules on several tokens.

use glassc_automata::context_free::{
    Conflict, Explainer, Grammar, LrMethod, LrTable, ProductionId, Terminal, TooLarge,
};
use glassc_hir::{Code, Db};
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use super::anchor;
use super::expectations::{ConflictKind, Expectations};
use crate::codes::grammars::{CONFLICT, USELESS_RULE};
use crate::languages::Diagnostic;
use crate::languages::grammar::queries::{self, Key};
use crate::languages::grammar::reading::LrType;
use crate::languages::grammar::{GrammarFile, Notation};

/// So many conflicts of each kind get a warning. One more warning counts the rest.
const MAX_REPORTED: usize = 200;

/// A warning lists so many other tokens, and points at so many other rules.
const MAX_LISTED: usize = 8;

#[derive(Debug, PartialEq, Eq)]
pub(in crate::languages) struct Explained {
    pub(in crate::languages) conflict: Conflict,
    /// Whether one sentence has both readings, which proves the grammar ambiguous.
    pub(in crate::languages) is_ambiguity: bool,
    other_lookaheads: Vec<Terminal>,
    /// The example and its two readings, in several lines.
    example: String,
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Explanations {
    explained: Vec<Explained>,
    /// How many more there are.
    left_out: usize,
}

/// The table that stands for the parser which the file asks for.
///
/// IELR(1) has the conflicts of LR(1). They differ from those of LALR(1) only if that has a
/// reduce/reduce conflict, so only then is the large table built.
pub(in crate::languages) fn parser_table<'db>(
    file: GrammarFile<'db>,
) -> Option<&'db Result<LrTable, TooLarge>> {
    let lr_type = file.reading().options.lr_type;
    let table = file.lr_table(lr_type.method())?;

    let may_be_merged = |table: &LrTable| table.conflict_counts().reduce_reduce > 0;
    if lr_type == LrType::Ielr && table.as_ref().is_ok_and(may_be_merged) {
        return file.lr_table(LrMethod::Lr1);
    }
    Some(table)
}

pub(super) fn diagnostics(file: GrammarFile) -> Vec<Diagnostic> {
    let (Some(grammar), Some(table)) = (file.grammar(), parser_table(file)) else {
        return Vec::new();
    };
    let table = match table {
        Ok(table) => table,
        Err(too_large) => {
            return vec![Diagnostic::new(
                Code::TooLarge,
                anchor(file),
                too_large.to_string(),
            )];
        }
    };

    let expectations = Expectations::new(file.reading(), table);
    let useful = grammar
        .productions()
        .filter(|&production| table.usefulness().is_useful(production));
    let mut found = expectations.errors(useful);
    found.extend(
        reported_conflicts(file)
            .into_iter()
            .map(|(_, warning)| warning),
    );

    let left_out: usize = unexpected(file, table, &expectations)
        .map(|some| some.left_out)
        .sum();
    if left_out > 0 {
        let message =
            format!("{left_out} more conflicts are not shown; the `lalr` view has them all");
        found.push(Diagnostic::new(CONFLICT, anchor(file), message));
    }

    // A GLR parser tries every reduction.
    if !file.reading().options.is_glr {
        let useless = table.never_reduced(grammar).into_iter();
        found.extend(useless.map(|production| useless_rule(file, grammar, production)));
    }
    found
}

/// The conflicts that get a warning, each with that warning.
pub(in crate::languages) fn reported_conflicts<'db>(
    file: GrammarFile<'db>,
) -> Vec<(&'db Explained, Diagnostic)> {
    let (Some(grammar), Some(Ok(table))) = (file.grammar(), parser_table(file)) else {
        return Vec::new();
    };
    let expectations = Expectations::new(file.reading(), table);

    unexpected(file, table, &expectations)
        .flat_map(|explanations| &explanations.explained)
        .filter(|explained| !expectations.is_met_by_rules(&explained.conflict))
        .map(|explained| (explained, warning(file, grammar, explained)))
        .collect()
}

/// No example is searched for a kind of conflict that `%expect` accounts for.
fn unexpected<'db>(
    file: GrammarFile<'db>,
    table: &LrTable,
    expectations: &Expectations,
) -> impl Iterator<Item = &'db Explanations> {
    [ConflictKind::ShiftReduce, ConflictKind::ReduceReduce]
        .into_iter()
        .filter(|&kind| !expectations.is_met(kind))
        .map(move |kind| explanations(file.db, file.key, table.method(), kind))
}

#[salsa::tracked(no_eq)]
fn explanations<'db>(
    db: &'db dyn Db,
    key: Key<'db>,
    method: LrMethod,
    kind: ConflictKind,
) -> Explanations {
    let (Some(grammar), Some(Ok(table))) = (
        queries::grammar(db, key),
        queries::lr_table(db, key, method),
    ) else {
        return Explanations::default();
    };

    let mut explained = distinct_conflicts(table, kind);
    let left_out = explained.len().saturating_sub(MAX_REPORTED);
    explained.truncate(MAX_REPORTED);

    let checkpoint = || db.unwind_if_revision_cancelled();
    let mut explainer = Explainer::new(grammar, table, &checkpoint);
    for entry in &mut explained {
        let counterexample = explainer.explain(&entry.conflict);
        entry.is_ambiguity = counterexample.is_unifying();
        entry.example = counterexample.describe(grammar);
    }
    Explanations {
        explained,
        left_out,
    }
}

/// The first conflict of each group that gets one warning, so far without an example.
fn distinct_conflicts(table: &LrTable, kind: ConflictKind) -> Vec<Explained> {
    let conflicts = table.conflicts().iter().filter_map(|conflict| match kind {
        ConflictKind::ShiftReduce => (!conflict.shifts.is_empty()).then(|| conflict.clone()),
        ConflictKind::ReduceReduce => conflict.without_shifts(),
    });

    let mut distinct = Vec::new();
    let mut positions = FxHashMap::default();
    for conflict in conflicts {
        let lookahead = conflict.lookahead;
        let shifted = (kind == ConflictKind::ShiftReduce).then_some(lookahead);
        let position = *positions
            .entry((conflict.reductions.clone(), shifted))
            .or_insert(distinct.len());

        match distinct.get_mut(position) {
            None => distinct.push(Explained {
                conflict,
                is_ambiguity: false,
                other_lookaheads: Vec::new(),
                example: String::new(),
            }),
            Some(first) if first.conflict.lookahead != lookahead => {
                first.other_lookaheads.push(lookahead)
            }
            Some(_) => {}
        }
    }

    for entry in &mut distinct {
        entry.other_lookaheads.sort();
        entry.other_lookaheads.dedup();
    }
    distinct
}

fn warning(file: GrammarFile, grammar: &Grammar, explained: &Explained) -> Diagnostic {
    let conflict = &explained.conflict;
    let mut message = format!(
        "{} conflict: {}",
        conflict.kind(),
        conflict.describe(grammar)
    );
    message += &other_tokens(grammar, &explained.other_lookaheads);
    if file.notation() == Notation::Textbook && is_lr1(file) {
        message += "; the grammar is LR(1), but LALR(1) merges the states that tell them apart";
    }
    message += "\n";
    message += explained.example.trim_end();

    // Of several reductions, the parser takes the first. The warning is on the one that loses.
    let mut reductions = conflict.reductions.iter().rev();
    let own = reductions
        .next()
        .map_or(anchor(file), |&last| range_of(file, last));
    let mut warning = Diagnostic::new(CONFLICT, own, message);

    for &other in reductions.take(MAX_LISTED) {
        warning = warning.see(range_of(file, other), "it can also reduce by this rule");
    }
    for item in conflict.shifts.iter().take(MAX_LISTED) {
        let alternative = file.reading().alternative(item.production);
        if let Some(shifted) = alternative.and_then(|own| own.body.get(item.dot as usize)) {
            warning = warning.see(shifted.range, "it can shift this token");
        }
    }
    warning
}

fn other_tokens(grammar: &Grammar, tokens: &[Terminal]) -> String {
    let listed = tokens.iter().take(MAX_LISTED);
    let mut names: Vec<String> = listed
        .map(|&token| format!("`{}`", grammar.name(token)))
        .collect();
    if tokens.len() > MAX_LISTED {
        names.push(format!("and {} more", tokens.len() - MAX_LISTED));
    }

    if names.is_empty() {
        return String::new();
    }
    format!(" (also on {})", names.join(", "))
}

/// Whether canonical LR(1) mends the conflicts of LALR(1). It can mend only reduce/reduce conflicts.
fn is_lr1(file: GrammarFile) -> bool {
    let counts = |method| Some(file.lr_table(method)?.as_ref().ok()?.conflict_counts());
    counts(LrMethod::Lalr).is_some_and(|lalr| lalr.shift_reduce == 0)
        && counts(LrMethod::Lr1).is_some_and(|lr1| lr1.reduce_reduce == 0)
}

fn useless_rule(file: GrammarFile, grammar: &Grammar, production: ProductionId) -> Diagnostic {
    let message = format!(
        "the parser never reduces by `{}`: each of its conflicts is settled against it",
        grammar.spell_production(production)
    );
    Diagnostic::new(USELESS_RULE, range_of(file, production), message)
}

fn range_of(file: GrammarFile, production: ProductionId) -> FileRange {
    let alternative = file.reading().alternative(production);
    alternative.map_or(anchor(file), |alternative| alternative.body_range())
}
