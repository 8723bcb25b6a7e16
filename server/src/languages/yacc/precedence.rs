//! The quick fixes that settle a shift/reduce conflict by precedence.
//!
//! ```before
//! %%
//! sum: $0sum '+' sum | 'n' ;
//! ```
//! ```after
//! %left '+'
//! %%
//! sum: sum '+' sum | 'n' ;
//! ```
//!
//! A rule has the precedence of its last token. If that binds tighter than the lookahead, the
//! parser reduces. If the lookahead binds tighter, it shifts. On one level, associativity decides.

use glassc_automata::context_free::{Associativity, LrTable, ProductionId};
use glassc_syntax::{Edit, FileRange};

use crate::ide::format::apply;
use crate::languages::grammar::diagnostics::{Explained, parser_table};
use crate::languages::grammar::reading::{Alternative, Declared};
use crate::languages::grammar::rewriting::line_break_at;
use crate::languages::grammar::tree::Kind;
use crate::languages::grammar::{GrammarFile, Notation};
use crate::languages::{Action, ActionKind, Diagnostic};

/// One way to settle the conflict.
struct Proposal {
    title: String,
    /// Whether the parser then reduces. Without any precedence it shifts.
    reduces: bool,
    edits: Vec<Edit>,
}

/// The two sides of a conflict.
struct Sides<'db> {
    file: GrammarFile<'db>,
    alternative: &'db Alternative,
    /// The token whose precedence the alternative has.
    own: Option<&'db Declared>,
    lookahead: &'db Declared,
}

pub(super) fn fixes(file: GrammarFile, explained: &Explained, warning: &Diagnostic) -> Vec<Action> {
    let Some(sides) = Sides::of(file, explained) else {
        return Vec::new();
    };

    let action = |proposal: Proposal| Action {
        edits: check(file, explained, &proposal).map(|()| proposal.edits),
        title: proposal.title,
        kind: ActionKind::Fix(Box::new(warning.clone())),
    };
    sides.proposals().into_iter().map(action).collect()
}

impl<'db> Sides<'db> {
    fn of(file: GrammarFile<'db>, explained: &Explained) -> Option<Self> {
        let conflict = &explained.conflict;
        let (&[production], [_, ..]) = (&conflict.reductions[..], &conflict.shifts[..]) else {
            return None;
        };

        let reading = file.reading();
        let numbering = file.numbering()?;
        let declared = |terminal| Some(&reading[numbering.id(terminal)?]);
        Some(Self {
            file,
            alternative: reading
                .alternative(production)
                .filter(|own| own.mid_rule.is_none())?,
            own: numbering
                .grammar
                .production(production)
                .precedence_of
                .and_then(declared),
            lookahead: declared(conflict.lookahead)?,
        })
    }

    fn proposals(&self) -> Vec<Proposal> {
        match self.own {
            Some(own) if own == self.lookahead && own.precedence.is_none() => {
                self.associativities()
            }
            Some(own) if own.precedence.is_some() && self.lookahead.precedence.is_some() => {
                Vec::new()
            }
            Some(own) => self.orders(own),
            None => self.explicit_precedences(),
        }
    }

    /// For a conflict of an operator with itself.
    fn associativities(&self) -> Vec<Proposal> {
        let name = &self.lookahead.name;
        let proposal = |side: &str, reduces| Proposal {
            title: format!("Make `{name}` {side}-associative"),
            reduces,
            edits: vec![self.append(&[format!("%{side} {name}")])],
        };
        vec![proposal("left", true), proposal("right", false)]
    }

    /// For two tokens, of which at most one has a level.
    fn orders(&self, own: &Declared) -> Vec<Proposal> {
        let order = |tighter: &Declared, looser: &Declared, reduces| Proposal {
            title: format!("Let `{}` bind tighter than `{}`", tighter.name, looser.name),
            reduces,
            edits: vec![self.order(tighter, looser)],
        };

        let mut proposals = vec![
            order(self.lookahead, own, false),
            order(own, self.lookahead, true),
        ];
        proposals.extend(self.same_level(own));
        proposals
    }

    fn order(&self, tighter: &Declared, looser: &Declared) -> Edit {
        match (tighter.precedence, looser.precedence) {
            (Some(level), _) => self.insert_before(level.range, &self.level_for(looser)),
            (_, Some(level)) => self.insert_after(level.range, &self.level_for(tighter)),
            _ => self.append(&[self.level_for(looser), self.level_for(tighter)]),
        }
    }

    /// For two binary operators, such as `+` and `-`.
    fn same_level(&self, own: &Declared) -> Option<Proposal> {
        if !self.is_binary(own) || !self.is_binary(self.lookahead) {
            return None;
        }

        let pairs = [(own, self.lookahead), (self.lookahead, own)];
        let placed = pairs
            .iter()
            .find_map(|(placed, other)| Some((placed.precedence?, other)));
        let (edit, associativity) = match placed {
            Some((level, other)) => {
                let list = self.file.text()[level.range]
                    .trim_end_matches(';')
                    .trim_end();
                let end = level.range.start + list.len() as u32;
                (
                    insertion(end, format!(" {}", other.name)),
                    level.value.associativity,
                )
            }
            None => (
                self.append(&[format!("%left {} {}", own.name, self.lookahead.name)]),
                Associativity::Left,
            ),
        };

        Some(Proposal {
            title: format!(
                "Put `{}` and `{}` on one level",
                own.name, self.lookahead.name
            ),
            reduces: associativity != Associativity::Right,
            edits: vec![edit],
        })
    }

    /// For a rule without a token. It gets a `%prec` with a new name.
    fn explicit_precedences(&self) -> Vec<Proposal> {
        let lookahead = &self.lookahead.name;
        let end_of_body = match self.alternative.body.last() {
            Some(last) => last
                .label
                .map_or(last.range.end, |_| self.alternative.range.end),
            None => self.alternative.range.end,
        };

        let proposal = |verb: &str, reduces| {
            let name = self.unused_name(if reduces {
                "PREFER_REDUCE"
            } else {
                "PREFER_SHIFT"
            });
            let level = format!("%precedence {name}");
            let declaration = match (self.lookahead.precedence, reduces) {
                (Some(other), true) => self.insert_after(other.range, &level),
                (Some(other), false) => self.insert_before(other.range, &level),
                (None, true) => self.append(&[self.level_for(self.lookahead), level]),
                (None, false) => self.append(&[level, self.level_for(self.lookahead)]),
            };

            let mut edits = vec![
                declaration,
                insertion(end_of_body, format!(" %prec {name}")),
            ];
            edits.sort_by_key(|edit| edit.range);
            Proposal {
                title: format!("{verb} `{lookahead}`, by a `%prec` on this rule"),
                reduces,
                edits,
            }
        };
        vec![proposal("Shift", false), proposal("Reduce before", true)]
    }

    fn unused_name(&self, wish: &str) -> String {
        let mut name = wish.to_owned();
        for number in 2.. {
            if !self.file.text().contains(&name) {
                break;
            }
            name = format!("{wish}_{number}");
        }
        name
    }

    /// A binary operator needs an associativity too, and most associate to the left.
    fn level_for(&self, token: &Declared) -> String {
        let directive = if self.is_binary(token) {
            "%left"
        } else {
            "%precedence"
        };
        format!("{directive} {}", token.name)
    }

    /// Whether some rule is `e: e token e`.
    fn is_binary(&self, token: &Declared) -> bool {
        let reading = self.file.reading();
        reading
            .alternatives
            .iter()
            .any(|alternative| match alternative.body[..] {
                [left, middle, right] => {
                    left.symbol == alternative.head
                        && right.symbol == alternative.head
                        && reading[middle.symbol] == *token
                }
                _ => false,
            })
    }

    /// Adds lines to the end of the declarations.
    fn append(&self, lines: &[String]) -> Edit {
        let tokens = self.file.tree().tokens();
        let separator = tokens
            .filter(|token| token.kind == Kind::Separator)
            .map(|token| token.range.start)
            .next();
        let offset = separator.unwrap_or(0);

        let line_break = line_break_at(self.file.text(), offset);
        insertion(offset, lines.join(&line_break) + &line_break)
    }

    fn insert_before(&self, declaration: FileRange, line: &str) -> Edit {
        let line_break = line_break_at(self.file.text(), declaration.start);
        insertion(
            declaration.start,
            format!("{line}{}{line_break}", self.terminator(declaration)),
        )
    }

    /// A comment at the end of the declaration's line stays there.
    fn insert_after(&self, declaration: FileRange, line: &str) -> Edit {
        let text = self.file.text();
        let line_end = text.line(text.line_of(declaration.end)).end;
        let rest = text[FileRange::new(declaration.end, line_end)].trim();
        let is_comment = rest.starts_with("//") || rest.starts_with("/*") && rest.ends_with("*/");

        let offset = if is_comment {
            line_end
        } else {
            declaration.end
        };
        let line_break = line_break_at(text, declaration.start);
        insertion(
            offset,
            format!("{line_break}{line}{}", self.terminator(declaration)),
        )
    }

    /// Among the rules, a declaration ends with `;`.
    fn terminator(&self, neighbour: FileRange) -> &'static str {
        if self.file.text()[neighbour].ends_with(';') {
            ";"
        } else {
            ""
        }
    }
}

fn insertion(offset: u32, text: String) -> Edit {
    let range = FileRange::empty(offset);
    Edit { range, text }
}

/// Refuses a proposal after which the parser could take fewer sentences.
fn check(file: GrammarFile, explained: &Explained, proposal: &Proposal) -> Result<(), String> {
    if proposal.reduces && !explained.is_ambiguity {
        return Err(
            "this conflict is not known to be an ambiguity, so reducing may lose sentences".into(),
        );
    }

    let reading = Notation::Yacc.read(&apply(file.text(), &proposal.edits));
    let tables = parser_table(file).and_then(|before| {
        let before = before.as_ref().ok()?;
        Some((before, file.trial_table(&reading, before.method())?))
    });
    let (Some(grammar), Some((before, after))) = (file.grammar(), tables) else {
        return Err("the parser is too large to be checked".into());
    };
    if after.conflict_counts().shift_reduce >= before.conflict_counts().shift_reduce {
        return Err("that precedence would not settle the conflict".into());
    }

    let lost = |table: &LrTable| -> Vec<ProductionId> { table.never_reduced(grammar) };
    let already_lost = lost(before);
    match lost(&after)
        .into_iter()
        .find(|production| !already_lost.contains(production))
    {
        Some(production) => Err(format!(
            "the parser would never use `{}`",
            grammar.spell_production(production)
        )),
        None => Ok(()),
    }
}
