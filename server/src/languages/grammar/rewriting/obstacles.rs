//! The reasons to refuse a rewrite of a yacc file. A textbook grammar has none.
//!
//! The parser that bison makes is more than its grammar. Values, precedences, error recovery and
//! the way in which conflicts are settled all depend on the shape of the rules.

use glassc_automata::context_free::rewrite::Rewrite;
use glassc_automata::context_free::{LrTable, ProductionId};

use super::scheme::Scheme;
use crate::languages::grammar::diagnostics::parser_table;
use crate::languages::grammar::reading::{Alternative, Origin, Reading, SymbolId, Target};
use crate::languages::grammar::{GrammarFile, Notation};

/// The macros with which an action reaches into the state of the parser.
const PARSER_MACROS: [&str; 5] = ["YYERROR", "YYBACKUP", "yyclearin", "yyerrok", "yychar"];

pub(super) fn check_rules(
    file: GrammarFile,
    scheme: &Scheme,
    rewrite: &Rewrite,
) -> Result<(), String> {
    if file.notation() == Notation::Textbook {
        return Ok(());
    }
    let reading = file.reading();
    let text = file.text();

    let mut references = reading.references().map(|(_, reference)| reference);
    if let Some(below) =
        references.find(|reference| matches!(reference.target, Some(Target::Position(..=0))))
    {
        return Err(format!(
            "`{}` depends on what lies below a rule on the parser's stack",
            &text[below.range]
        ));
    }

    let is_involved = |symbol: SymbolId| {
        let nonterminal = scheme.nonterminal(symbol);
        nonterminal.is_some_and(|own| rewrite.involved().contains(&own))
    };
    for alternative in &reading.alternatives {
        if is_involved(reading.owner_of(alternative).head) {
            check_alternative(text, reading, alternative)?;
        }
    }

    let Some(Ok(table)) = parser_table(file) else {
        return Err("the parser is too large to be checked".into());
    };
    let is_rewritten = |production| {
        reading
            .alternative(production)
            .is_some_and(|own| is_involved(own.head))
    };
    if decided_productions(table).any(is_rewritten) {
        Err(
            "precedence settles a conflict of these rules, and could not do so for the new ones"
                .into(),
        )
    } else {
        Ok(())
    }
}

fn decided_productions(table: &LrTable) -> impl Iterator<Item = ProductionId> {
    table.settled().iter().map(|settled| settled.production)
}

fn check_alternative(
    text: &str,
    reading: &Reading,
    alternative: &Alternative,
) -> Result<(), String> {
    let name = &reading[reading.owner_of(alternative).head].name;

    if let Some(action) = &alternative.action {
        if let Some(reference) = action.references.first() {
            let spelling = &text[reference.range];
            return Err(format!(
                "an action of `{name}` uses `{spelling}`, which would stand for another value"
            ));
        }
        if let Some(used) = PARSER_MACROS
            .iter()
            .find(|&word| text[action.range].contains(word))
        {
            return Err(format!(
                "an action of `{name}` uses `{used}`, which depends on the shape of its rule"
            ));
        }
    }

    let recovers = alternative.body.iter().any(|element| {
        let declared = &reading[element.symbol];
        declared.origin == Origin::Predefined && declared.name == "error"
    });
    if recovers {
        return Err(format!(
            "`{name}` has a rule with `error`, so the parser would recover at other places"
        ));
    }
    if alternative.is_annotated {
        return Err(format!(
            "a rule of `{name}` has a directive such as `%prec`, which fits none of the new rules"
        ));
    }
    Ok(())
}

/// Where a conflict is settled by default, the parser takes fewer sentences than its grammar has.
/// So a rewrite may mend conflicts, but not bring new ones. `heads` are those of the new rules.
pub(super) fn check_conflicts(
    file: GrammarFile,
    rewritten: &Reading,
    heads: &[&str],
) -> Result<(), String> {
    if file.notation() == Notation::Textbook {
        return Ok(());
    }
    let too_large = || "the parser is too large to be checked".to_owned();

    let before = parser_table(file)
        .and_then(|table| table.as_ref().ok())
        .ok_or_else(too_large)?;
    let after = file
        .trial_table(rewritten, before.method())
        .ok_or_else(too_large)?;

    let choices = |table: &LrTable| table.conflicts().len() + table.settled().len();
    if after.conflicts().len() > before.conflicts().len() || choices(&after) > choices(before) {
        return Err("the new rules would have new conflicts".into());
    }
    if has_conflict_among_actions(rewritten, &after, heads) {
        return Err(
            "the new rules would have a conflict, so their actions might run in another order"
                .into(),
        );
    }
    if after.conflict_counts() != before.conflict_counts()
        && rewritten.options.expected != Default::default()
    {
        return Err("the number of conflicts would no longer be what `%expect` says".into());
    }
    Ok(())
}

/// Whether the rules of `heads` have both actions and a conflict.
fn has_conflict_among_actions(reading: &Reading, table: &LrTable, heads: &[&str]) -> bool {
    let is_own = |alternative: &Alternative| {
        heads.contains(&reading[reading.owner_of(alternative).head].name.as_str())
    };
    let has_actions = reading
        .alternatives
        .iter()
        .any(|own| own.action.is_some() && is_own(own));

    let reductions = table
        .conflicts()
        .iter()
        .flat_map(|conflict| &conflict.reductions);
    has_actions
        && reductions
            .filter_map(|&production| reading.alternative(production))
            .any(is_own)
}
