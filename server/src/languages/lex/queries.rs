//! The queries of a lex file.
//!
//! ```text
//! text → tree → specification → patterns → automaton → hidden_rules
//!                     ↓                        ↓
//!                  actions                  minimal
//! ```
//!
//! `patterns` holds no position and no action. So after an edit inside an action or a comment it
//! has its old value, and no automaton is built again.

use glassc_automata::regular::{self, HiddenRule, Lexer, Minimisation, RuleId, RuleSet, TooLarge};
use glassc_hir::Db;

use super::actions::Actions;
use super::reader;
use super::specification::Specification;
use super::tree::Tree;
use crate::languages::Source;

/// What an automaton is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Whole,
    Rule(RuleId),
    /// An index into [`Specification::definitions`].
    Definition(usize),
}

#[salsa::tracked(returns(ref))]
pub(super) fn tree<'db>(db: &'db dyn Db, source: Source<'db>) -> Tree {
    reader::read(source.text(db))
}

#[salsa::tracked(returns(ref))]
pub(crate) fn specification<'db>(db: &'db dyn Db, source: Source<'db>) -> Specification {
    Specification::new(source.text(db), tree(db, source))
}

#[salsa::tracked(returns(ref))]
pub(super) fn actions<'db>(db: &'db dyn Db, source: Source<'db>) -> Actions {
    Actions::new(source.text(db), tree(db, source), specification(db, source))
}

/// A lone rule is active everywhere. A definition with a mistake gives no rule.
#[salsa::tracked(returns(ref))]
pub(crate) fn patterns<'db>(db: &'db dyn Db, source: Source<'db>, part: Part) -> RuleSet {
    let specification = specification(db, source);
    let lone = match part {
        Part::Whole => return specification.patterns.clone(),
        Part::Rule(rule) => specification.patterns.rules.get(rule.0).cloned(),
        Part::Definition(index) => {
            let definition = specification.definitions.get(index);
            definition.and_then(|definition| specification.pattern_of(source.text(db), definition))
        }
    };

    let active_everywhere = |rule| regular::Rule {
        needs_line_start: false,
        conditions: vec![0],
        ..rule
    };
    RuleSet {
        rules: lone.into_iter().map(active_everywhere).collect(),
        condition_count: 1,
    }
}

#[salsa::tracked(returns(ref), lru = 8)]
pub(crate) fn automaton<'db>(
    db: &'db dyn Db,
    source: Source<'db>,
    part: Part,
) -> Result<Lexer, TooLarge> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    Lexer::new(patterns(db, source, part), &checkpoint)
}

#[salsa::tracked(returns(ref), lru = 8)]
pub(crate) fn minimal<'db>(
    db: &'db dyn Db,
    source: Source<'db>,
    part: Part,
) -> Option<Minimisation> {
    let lexer = automaton(db, source, part).as_ref().ok()?;
    let checkpoint = || db.unwind_if_revision_cancelled();
    Some(regular::minimise(lexer.dfa(), &checkpoint))
}

#[salsa::tracked(returns(ref))]
pub(super) fn hidden_rules<'db>(db: &'db dyn Db, source: Source<'db>) -> Vec<HiddenRule> {
    let lexer = automaton(db, source, Part::Whole).as_ref();
    lexer.map(regular::hidden_rules).unwrap_or_default()
}
