//! The rules of a yacc file.
//!
//! An action in the middle of a body becomes a nonterminal with one empty production, as in bison:
//!
//! ```text
//! block: '{' { enter(); } items '}' ;      $@1: %empty { enter(); } ;
//!                                      →   block: '{' $@1 items '}' ;
//! ```

use std::mem;

use glassc_hir::Code;
use glassc_syntax::FileRange;

use super::directives::{self, Directive};
use super::literals;
use super::reader::Reader;
use crate::languages::Diagnostic;
use crate::languages::grammar::reading::{
    Alternative, Class, Element, MidRule, Origin, Role, Rule, SemanticAction, Stated, SymbolId,
};
use crate::languages::grammar::tree::{Kind, Node, Token, own_tokens, range_of};

/// An alternative while it is read.
struct Draft {
    alternative: Alternative,
    /// The latest action. It is in the middle if a symbol or another action follows.
    pending: Option<PendingAction>,
    /// The directives that it has, of those that may stand only once.
    directives: Vec<Stated<Directive>>,
}

struct PendingAction {
    code: Token,
    tag: Option<Token>,
    label: Option<FileRange>,
}

impl Reader<'_> {
    pub(super) fn rule(&mut self, node: &Node) {
        let tokens = own_tokens(node);
        let head = Element {
            symbol: self.mention(tokens[0], Role::Definition),
            range: tokens[0].range,
            label: self.label(tokens.get(1)),
        };
        self.classify(Class::Nonterminal);

        let is_sign = |token: &&Token| matches!(token.kind, Kind::Arrow | Kind::Bar);
        let signs: Vec<FileRange> = tokens
            .iter()
            .filter(is_sign)
            .map(|sign| sign.range)
            .collect();
        let mut alternatives = Vec::new();
        for (child, &sign) in node.children().zip(&signs) {
            let range = Some(range_of(&child)).filter(|range| range.start < range.end);
            let alternative = Alternative::new(head.symbol, range.unwrap_or(sign));
            alternatives.push(self.alternative(alternative, &own_tokens(&child)));
        }

        self.reading.rules.push(Rule {
            head,
            arrow: signs[0],
            range: range_of(node),
            alternatives,
        });
    }

    /// Adds the alternative after its mid-rule actions, and returns its position.
    fn alternative(&mut self, alternative: Alternative, tokens: &[Token]) -> usize {
        let first_mid_rule = self.reading.alternatives.len();
        let mut draft = Draft {
            alternative,
            pending: None,
            directives: Vec::new(),
        };

        let mut index = 0;
        while index < tokens.len() {
            index += self.element(&mut draft, &tokens[index..]);
        }
        self.end_alternative(&mut draft);

        let owner = self.reading.alternatives.len();
        let added = &mut self.reading.alternatives[first_mid_rule..];
        for mid_rule in added.iter_mut().filter_map(|added| added.mid_rule.as_mut()) {
            mid_rule.owner = owner;
        }
        self.reading.alternatives.push(draft.alternative);
        owner
    }

    /// Reads the element at the start of `tokens`, and returns how many of them it took.
    fn element(&mut self, draft: &mut Draft, tokens: &[Token]) -> usize {
        let first = tokens[0];
        match first.kind {
            Kind::Name | Kind::Character | Kind::String => {
                self.add_mid_rule(draft);
                draft.alternative.body.push(Element {
                    symbol: self.mention(first, Role::Use),
                    range: first.range,
                    label: self.label(tokens.get(1)),
                });
                1
            }
            Kind::Code | Kind::Predicate => {
                self.begin_action(draft, None, tokens);
                1
            }
            Kind::Tag if tokens.get(1).is_some_and(|next| next.kind == Kind::Code) => {
                self.begin_action(draft, Some(first), &tokens[1..]);
                2
            }
            Kind::Directive => self.rule_directive(draft, first, tokens.get(1)),
            _ => 1,
        }
    }

    /// The name in `token`, if that is a label.
    fn label(&self, token: Option<&Token>) -> Option<FileRange> {
        let range = token.filter(|token| token.kind == Kind::Label)?.range;
        let inside = literals::unquoted(&self.text[range]);

        let start = range.end - 1 - inside.trim_ascii_start().len() as u32;
        Some(FileRange::new(
            start,
            start + inside.trim_ascii().len() as u32,
        ))
    }

    fn begin_action(&mut self, draft: &mut Draft, tag: Option<Token>, tokens: &[Token]) {
        self.add_mid_rule(draft);
        draft.alternative.is_annotated |= tag.is_some() || tokens[0].kind == Kind::Predicate;
        draft.pending = Some(PendingAction {
            code: tokens[0],
            tag,
            label: self.label(tokens.get(1)),
        });
    }

    /// Turns the pending action, if there is one, into a nonterminal of the body.
    fn add_mid_rule(&mut self, draft: &mut Draft) {
        let Some(PendingAction { code, tag, label }) = draft.pending.take() else {
            return;
        };
        let range = code.range;

        self.mid_rules += 1;
        let name = format!("$@{}", self.mid_rules);
        let symbol = self.reading.add_symbol(&name, Origin::Added, range);
        self.reading[symbol].class = Class::Nonterminal;
        self.reading[symbol].value_type = tag.map(|tag| Stated {
            value: literals::unquoted(&self.text[tag.range]).to_owned(),
            range: tag.range,
        });

        let owner = &mut draft.alternative;
        let mid_rule = MidRule {
            // It is set when the owner has its position.
            owner: 0,
            symbols_before: owner.body.len(),
        };
        self.reading.alternatives.push(Alternative {
            action: Some(action(range)),
            // A `%expect` before the action is about the action.
            expected: mem::take(&mut owner.expected),
            mid_rule: Some(mid_rule),
            ..Alternative::new(symbol, range)
        });
        owner.body.push(Element {
            symbol,
            range,
            label,
        });
    }

    /// Returns how many tokens the directive and its argument are.
    fn rule_directive(&mut self, draft: &mut Draft, keyword: Token, next: Option<&Token>) -> usize {
        let Some(entry) = directives::lookup(&self.text[keyword.range]) else {
            return 1;
        };
        let directive = entry.directive;
        draft.alternative.is_annotated |= directive != Directive::Empty;

        if matches!(directive, Directive::Expect | Directive::ExpectReduceReduce) {
            self.expectation(directive, keyword, next, &mut draft.alternative.expected);
            return 2;
        }

        if let Some(first) = draft.directives.iter().find(|seen| seen.value == directive) {
            let message = format!("an alternative can have only one `{}`", entry.name);
            let error = Diagnostic::new(Code::Redefined, keyword.range, message);
            self.report(error.see(first.range, "the first one"));
        } else {
            draft.directives.push(Stated {
                value: directive,
                range: keyword.range,
            });
        }

        match (directive, next) {
            (Directive::Empty, _) | (_, None) => return 1,
            (Directive::Prec, Some(&token)) => {
                draft.alternative.precedence_of = Some(self.precedence_token(token));
            }
            (Directive::DynamicPrecedence, Some(&number)) if self.number(number) == Some(0) => {
                let message = "`%dprec` needs a number above 0";
                self.report(Diagnostic::new(Code::BadDeclaration, number.range, message));
            }
            _ => {}
        }
        2
    }

    /// The symbol after `%prec`, which becomes a token if it is none yet.
    fn precedence_token(&mut self, token: Token) -> SymbolId {
        let symbol = self.mention(token, Role::Use);
        self.classify(Class::Token);
        symbol
    }

    fn end_alternative(&mut self, draft: &mut Draft) {
        if let Some(last) = draft.pending.take() {
            draft.alternative.action = Some(action(last.code.range));
            if let Some(tag) = last.tag {
                let message = "only an action in the middle of a rule can have a type";
                self.report(Diagnostic::warning(
                    Code::BadDeclaration,
                    tag.range,
                    message,
                ));
            }
        }

        let mut directives = draft.directives.iter();
        if let Some(empty) = directives.find(|seen| seen.value == Directive::Empty)
            && !draft.alternative.body.is_empty()
        {
            let message = "this alternative has symbols, so it is not `%empty`";
            self.report(Diagnostic::new(Code::BadDeclaration, empty.range, message));
        }
    }

    /// Warns of each `%prec` whose token has no precedence to give.
    pub(super) fn check_precedence_tokens(&mut self) {
        let mut warnings = Vec::new();
        for alternative in &self.reading.alternatives {
            let Some(token) = alternative.precedence_of.map(|token| &self.reading[token]) else {
                continue;
            };
            if token.class == Class::Token && token.precedence.is_none() {
                let message = format!(
                    "`%prec {}` gives no precedence: no `%left`, `%right`, `%nonassoc` or `%precedence` names that token",
                    token.name
                );
                warnings.push(Diagnostic::warning(
                    Code::Undeclared,
                    alternative.body_range(),
                    message,
                ));
            }
        }
        self.reading.diagnostics.extend(warnings);
    }
}

/// Its references are found when all types are known.
fn action(range: FileRange) -> SemanticAction {
    SemanticAction {
        range,
        references: Vec::new(),
    }
}
