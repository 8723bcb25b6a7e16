//! What the declarations say about symbols: their classes, types, numbers and precedences.

use glassc_automata::context_free::Precedence;
use glassc_hir::Code;
use glassc_syntax::FileRange;

use super::directives::{self, Directive};
use super::literals;
use super::reader::{CodeTarget, Reader};
use crate::languages::Diagnostic;
use crate::languages::grammar::reading::{Class, Element, Expected, Role, Stated, SymbolId};
use crate::languages::grammar::tree::{Kind, Node, Token, has_mistake, own_tokens, range_of};

impl Reader<'_> {
    pub(super) fn declaration(&mut self, node: &Node) {
        let tokens = own_tokens(node);
        let Some((keyword, arguments)) = tokens.split_first() else {
            return;
        };
        let Some(entry) = directives::lookup(&self.text[keyword.range]) else {
            return;
        };

        let range = range_of(node);
        match entry.directive {
            Directive::Token | Directive::Nonterminal | Directive::Type => {
                self.symbol_list(entry.directive, arguments, range);
            }
            Directive::Precedence(_) => {
                self.precedence_levels += 1;
                self.symbol_list(entry.directive, arguments, range);
            }
            Directive::Start => self.start_symbols(arguments),
            Directive::SymbolCode => self.symbol_code(entry.name, arguments),
            Directive::Expect | Directive::ExpectReduceReduce => {
                let mut expected = self.reading.options.expected;
                self.expectation(entry.directive, *keyword, arguments.first(), &mut expected);
                self.reading.options.expected = expected;
            }
            _ if has_mistake(node) => {}
            directive => {
                self.has_types |= directive == Directive::Union;
                self.settings.declare(self.text, directive, &tokens, range);
            }
        }
    }

    /// The arguments of `%token`, `%nterm`, `%type`, `%left` and its kin.
    fn symbol_list(&mut self, directive: Directive, arguments: &[Token], whole: FileRange) {
        let takes_aliases = matches!(directive, Directive::Token | Directive::Nonterminal);
        let mut tag = None;
        let mut latest = None;

        for &token in arguments {
            match (token.kind, latest) {
                (Kind::Tag, _) => tag = Some(token),
                (Kind::Number, Some(symbol)) => self.give_number(symbol, token),
                (Kind::String, Some(symbol)) if takes_aliases => self.give_alias(symbol, token),
                (Kind::Name | Kind::Character | Kind::String, _) => {
                    let symbol = self.declare(directive, token, whole);
                    if let Some(tag) = tag {
                        self.give_type(symbol, tag, token.range);
                    }
                    latest = Some(symbol);
                }
                _ => {}
            }
        }
    }

    fn declare(&mut self, directive: Directive, token: Token, whole: FileRange) -> SymbolId {
        let symbol = self.mention(token, Role::Declaration);
        let was_undefined = self.reading[symbol].class == Class::Undefined;

        match directive {
            Directive::Token => self.classify(Class::Token),
            Directive::Nonterminal => self.classify(Class::Nonterminal),
            Directive::Precedence(associativity) => {
                self.classify(Class::Token);
                let value = Precedence {
                    level: self.precedence_levels,
                    associativity,
                };
                self.give_precedence(
                    symbol,
                    Stated {
                        value,
                        range: whole,
                    },
                    token.range,
                );
            }
            _ => {}
        }

        let is_new_token = was_undefined && self.reading[symbol].class == Class::Token;
        if let Some(mention) = self.reading.mentions.last_mut()
            && (directive == Directive::Token || is_new_token)
        {
            mention.role = Role::Definition;
        }
        symbol
    }

    fn give_type(&mut self, symbol: SymbolId, tag: Token, range: FileRange) {
        self.has_types = true;
        if let Some(earlier) = &self.reading[symbol].value_type {
            return self.report_second(symbol, "a type", range, earlier.range);
        }

        let value = literals::unquoted(&self.text[tag.range]).to_owned();
        self.reading[symbol].value_type = Some(Stated { value, range });
    }

    fn give_precedence(&mut self, symbol: SymbolId, stated: Stated<Precedence>, range: FileRange) {
        match self.reading[symbol].precedence {
            Some(earlier) => self.report_second(symbol, "a precedence", range, earlier.range),
            None => self.reading[symbol].precedence = Some(stated),
        }
    }

    fn give_number(&mut self, symbol: SymbolId, token: Token) {
        let range = token.range;
        let Some(value) = self.number(token) else {
            return;
        };
        if !self.check_is_token(symbol, "a number", range) {
            return;
        }

        match self.reading[symbol].number {
            Some(earlier) if earlier.value != value => {
                self.report_second(symbol, "a number", range, earlier.range);
            }
            _ => self.reading[symbol].number = Some(Stated { value, range }),
        }
    }

    fn give_alias(&mut self, symbol: SymbolId, token: Token) {
        if !self.check_is_token(symbol, "an alias", token.range) {
            return;
        }

        let alias = literals::untranslated(&self.text[token.range]);
        if self.mention(token, Role::Declaration) == symbol {
            self.reading[symbol].alias = Some(alias.to_owned());
        } else {
            let message = format!(
                "{alias} does not become an alias of `{}`: a token has one alias, and an alias one token",
                self.reading[symbol].name
            );
            self.report(Diagnostic::warning(Code::Redefined, token.range, message));
        }
    }

    fn check_is_token(&mut self, symbol: SymbolId, what: &str, range: FileRange) -> bool {
        let is_token = self.reading[symbol].class == Class::Token;
        if !is_token {
            let message = format!("only a token can have {what}");
            self.report(Diagnostic::new(Code::BadDeclaration, range, message));
        }
        is_token
    }

    fn report_second(&mut self, symbol: SymbolId, what: &str, range: FileRange, first: FileRange) {
        let message = format!("`{}` already has {what}", self.reading[symbol].name);
        let error = Diagnostic::new(Code::Redefined, range, message);
        self.report(error.see(first, "it is given here"));
    }

    fn start_symbols(&mut self, arguments: &[Token]) {
        for &token in arguments
            .iter()
            .filter(|token| token.kind != Kind::Semicolon)
        {
            let symbol = self.mention(token, Role::Use);
            if self.starts.iter().all(|start| start.symbol != symbol) {
                self.starts.push(Element {
                    symbol,
                    range: token.range,
                    label: None,
                });
            }
        }
    }

    /// `%destructor { … } symbols`, and the same with `%printer`.
    fn symbol_code(&mut self, directive: &'static str, arguments: &[Token]) {
        for &token in arguments {
            let spelling = &self.text[token.range];
            let target = match token.kind {
                Kind::Code | Kind::Semicolon => continue,
                Kind::Tag => CodeTarget::Tag(spelling),
                _ => CodeTarget::Symbol(self.mention(token, Role::Declaration)),
            };

            if let Some(first) = self.symbol_code.insert((directive, target), token.range) {
                let message = format!("`{spelling}` already has a `{directive}`");
                let error = Diagnostic::new(Code::Redefined, token.range, message);
                self.report(error.see(first, "it is given here"));
            }
        }
    }

    /// Adds `%expect number` or `%expect-rr number` to `expected`.
    pub(super) fn expectation(
        &mut self,
        directive: Directive,
        keyword: Token,
        number: Option<&Token>,
        expected: &mut Expected,
    ) {
        let Some(&number) = number.filter(|token| token.kind == Kind::Number) else {
            return;
        };
        let stated = self.number(number).map(|value| Stated {
            value: value as usize,
            range: keyword.range.cover(number.range),
        });

        match directive {
            Directive::Expect => expected.shift_reduce = stated,
            _ => expected.reduce_reduce = stated,
        }
    }
}
