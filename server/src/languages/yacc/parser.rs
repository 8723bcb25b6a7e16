//! A recursive-descent parser for yacc files.
//!
//! After a mistake it skips to the next directive, rule or alternative, so that one mistake gives
//! one error.

use glassc_hir::Code;
use glassc_syntax::FileRange;

use super::directives::{self, DIRECTIVES, Directive};
use super::lexer::{self, Lexed};
use crate::languages::Diagnostic;
use crate::languages::grammar::tree::{Kind, Token, Tree, TreeBuilder};
use crate::suggestion;

/// A message quotes at most so many characters of a token.
const MAX_QUOTED: usize = 30;

/// What was expected where the parser stopped, such as "a number".
type Parsed = Result<(), &'static str>;

pub(in crate::languages) fn parse(text: &str) -> Tree {
    let Lexed { tokens, errors } = lexer::tokenize(text);
    let mut parser = Parser {
        text,
        tree: TreeBuilder::new(text, &tokens),
        lexical_errors: errors.iter().map(|error| error.range.start).collect(),
        errors,
    };

    parser.file();
    parser.tree.finish(parser.errors)
}

struct Parser<'t> {
    text: &'t str,
    tree: TreeBuilder<'t>,
    errors: Vec<Diagnostic>,
    /// Where the tokens start that the lexer has reported, in order.
    lexical_errors: Vec<u32>,
}

impl Parser<'_> {
    /// file → declaration* `%%` (rule | declaration `;`)+ (`%%` epilogue)?
    fn file(&mut self) {
        self.declarations();

        let has_separator = self.tree.eat(Kind::Separator);
        if !has_separator {
            self.report_expected("`%%` before the rules");
        } else if self.is_at_section_end() {
            self.report_expected("a rule, such as `list: item ;`");
        }

        while !self.is_at_section_end() {
            self.rule_or_declaration();
        }
        self.tree.eat(Kind::Separator);
        self.tree.eat(Kind::Epilogue);
    }

    fn declarations(&mut self) {
        while !self.is_at_section_end() && !self.is_at_unindented_head() {
            match self.tree.kind(0) {
                Some(Kind::Prologue | Kind::Semicolon) => self.tree.take(),
                Some(Kind::Directive) => self.declaration(false),
                _ => self.recover("a declaration or `%%`", Self::is_at_declaration),
            }
        }
    }

    fn rule_or_declaration(&mut self) {
        if self.tree.kind(0) == Some(Kind::Directive) {
            self.declaration(true);
        } else if self.is_at_head() {
            self.rule();
        } else if self.tree.kind(0) == Some(Kind::Name) {
            self.rule_without_colon();
        } else {
            self.recover("a rule", Self::is_at_rule);
        }
    }

    /// declaration → directive arguments
    fn declaration(&mut self, is_among_rules: bool) {
        let resumes = if is_among_rules {
            Self::is_at_rule
        } else {
            Self::is_at_declaration
        };

        let Some(directive) = self.declaring_directive(is_among_rules) else {
            return self.skip(1, resumes);
        };

        self.tree.open(Kind::Declaration);
        self.tree.take();
        let mut parsed = self.arguments(directive);
        if is_among_rules {
            parsed = parsed.and_then(|()| self.expect(Kind::Semicolon, "`;`"));
        }
        if let Err(expected) = parsed {
            self.recover(expected, resumes);
        }
        self.tree.close();
    }

    /// The directive that comes next, if it can start a declaration here. If not, it is reported.
    fn declaring_directive(&mut self, is_among_rules: bool) -> Option<Directive> {
        let token = self.tree.peek(0)?;
        let name = &self.text[token.range];

        let message = match self.directive() {
            None => unknown_directive(name),
            Some(directive) if directive.is_only_for_rules() => {
                format!("`{name}` belongs inside a rule")
            }
            Some(directive) if is_among_rules && !directive.fits_between_rules() => {
                format!("`{name}` belongs before the first `%%`")
            }
            Some(directive) => return Some(directive),
        };
        self.report(token.range, message);
        None
    }

    fn arguments(&mut self, directive: Directive) -> Parsed {
        use Directive::*;

        match directive {
            Token | Nonterminal => self.tagged_list(Self::token_declaration, "a name"),
            Precedence(_) => self.tagged_list(Self::numbered_symbol, "a token"),
            Type => self.tagged_list(Self::symbol, "a symbol"),
            Start => self.list(Self::symbol, "a nonterminal"),
            SymbolCode => {
                self.expect(Kind::Code, "`{`")?;
                let target = |parser: &mut Self| parser.tree.eat(Kind::Tag) || parser.symbol();
                self.list(target, "a symbol or a `<type>`")
            }
            Union | Code => {
                self.name();
                self.expect(Kind::Code, "`{`")
            }
            Define => self.definition(),
            Header => {
                self.tree.eat(Kind::String);
                Ok(())
            }
            FileName | NamePrefix => {
                self.tree.eat(Kind::Equals);
                self.expect(Kind::String, "a string")
            }
            Language | Skeleton | Require => self.expect(Kind::String, "a string"),
            InitialAction => self.expect(Kind::Code, "`{`"),
            Parameters => self.list(|parser| parser.tree.eat(Kind::Code), "`{`"),
            Expect | ExpectReduceReduce | DynamicPrecedence => {
                self.expect(Kind::Number, "a number")
            }
            Prec => self.symbol().then_some(()).ok_or("a token"),
            Merge => self.expect(Kind::Tag, "`<function>`"),
            DefaultPrecedence(_) | Defines { .. } | Glr | Flag | Empty => Ok(()),
        }
    }

    /// definition → name (name | string | code)?
    fn definition(&mut self) -> Parsed {
        if !self.name() {
            return Err("the name of an option");
        }
        if !self.name() && !self.tree.eat(Kind::String) {
            self.tree.eat(Kind::Code);
        }
        Ok(())
    }

    /// tagged_list → tag? item+ (tag item+)*
    fn tagged_list(&mut self, item: fn(&mut Self) -> bool, expected: &'static str) -> Parsed {
        self.type_tag();
        self.list(item, expected)?;

        while self.type_tag() {
            self.list(item, expected)?;
        }
        Ok(())
    }

    /// list → item+
    fn list(&mut self, item: fn(&mut Self) -> bool, expected: &'static str) -> Parsed {
        if !item(self) {
            return Err(expected);
        }
        while item(self) {}
        Ok(())
    }

    /// token_declaration → (name | character) number? string?
    fn token_declaration(&mut self) -> bool {
        let is_there = self.tree.kind(0) != Some(Kind::String) && self.numbered_symbol();
        if is_there {
            self.tree.eat(Kind::String);
        }
        is_there
    }

    /// numbered_symbol → (name | character) number? | string
    fn numbered_symbol(&mut self) -> bool {
        if self.name() || self.tree.eat(Kind::Character) {
            self.tree.eat(Kind::Number);
            return true;
        }
        self.symbol()
    }

    /// symbol → name | character | string
    fn symbol(&mut self) -> bool {
        let is_translatable = self.next_text().starts_with("_(");
        self.name()
            || self.tree.eat(Kind::Character)
            || !is_translatable && self.tree.eat(Kind::String)
    }

    /// A name that does not start a rule.
    fn name(&mut self) -> bool {
        !self.is_at_head() && self.tree.eat(Kind::Name)
    }

    /// Any tag but `<*>` and `<>`, which stand for many types.
    fn type_tag(&mut self) -> bool {
        !matches!(self.next_text(), "<*>" | "<>") && self.tree.eat(Kind::Tag)
    }

    /// rule → name label? `:` alternative (`|` alternative | `;`)*
    fn rule(&mut self) {
        self.tree.open(Kind::Rule);
        self.tree.take();
        self.tree.eat(Kind::Label);
        self.tree.take();
        self.alternative();

        loop {
            if self.tree.eat(Kind::Bar) {
                self.alternative();
            } else if !self.tree.eat(Kind::Semicolon) {
                break;
            }
        }
        self.tree.close();
    }

    fn rule_without_colon(&mut self) {
        if let Some(name) = self.tree.peek(0) {
            let message = format!("expected `:` after `{}`", &self.text[name.range]);
            self.report(name.range, message);
        }
        self.skip(1, Self::is_at_rule);
    }

    /// alternative → element*
    fn alternative(&mut self) {
        if self.is_at_alternative_end() {
            self.tree.open_here(Kind::Alternative);
        } else {
            self.tree.open(Kind::Alternative);
        }

        while !self.is_at_alternative_end() {
            if let Err(expected) = self.element() {
                self.recover(expected, Self::is_at_alternative);
            }
        }
        self.tree.close();
    }

    /// element → symbol label? | tag? code label? | predicate | directive arguments
    fn element(&mut self) -> Parsed {
        if let Some(directive) = self.directive() {
            self.tree.take();
            return self.arguments(directive);
        }
        if self.tree.eat(Kind::Predicate) {
            return Ok(());
        }

        if self.type_tag() {
            self.expect(Kind::Code, "an action after the type")?;
        } else if self.tree.kind(0) == Some(Kind::Equals) && self.tree.kind(1) == Some(Kind::Code) {
            self.old_action_sign();
        } else if !self.symbol() && !self.tree.eat(Kind::Code) {
            return Err("a symbol, an action, `|` or `;`");
        }
        self.tree.eat(Kind::Label);
        Ok(())
    }

    /// The first yacc wrote `= { … }`.
    fn old_action_sign(&mut self) {
        if let Some(sign) = self.tree.peek(0) {
            self.report(sign.range, "bison takes no `=` before an action; remove it");
        }
        self.tree.take();
        self.tree.take();
    }

    fn expect(&mut self, kind: Kind, expected: &'static str) -> Parsed {
        self.tree.eat(kind).then_some(()).ok_or(expected)
    }

    fn next_text(&self) -> &str {
        self.tree
            .peek(0)
            .map_or("", |token| &self.text[token.range])
    }

    fn directive(&self) -> Option<Directive> {
        let token = self
            .tree
            .peek(0)
            .filter(|token| token.kind == Kind::Directive)?;
        Some(directives::lookup(&self.text[token.range])?.directive)
    }

    fn is_at_section_end(&self) -> bool {
        matches!(self.tree.kind(0), None | Some(Kind::Separator))
    }

    fn is_at_head(&self) -> bool {
        let colon = 1 + usize::from(self.tree.kind(1) == Some(Kind::Label));
        self.tree.kind(0) == Some(Kind::Name) && self.tree.kind(colon) == Some(Kind::Arrow)
    }

    fn is_at_unindented_head(&self) -> bool {
        let starts_line = |name: Token| lexer::starts_line(self.text, name.range);
        self.is_at_head() && self.tree.peek(0).is_some_and(starts_line)
    }

    fn is_at_declaration(&self) -> bool {
        let is_directive = matches!(self.tree.kind(0), Some(Kind::Directive | Kind::Prologue));
        is_directive || self.is_at_unindented_head()
    }

    fn is_at_rule(&self) -> bool {
        self.is_at_head() || self.directive().is_some_and(Directive::fits_between_rules)
    }

    fn is_at_alternative(&self) -> bool {
        self.tree.kind(0) == Some(Kind::Bar) || self.is_at_rule()
    }

    fn is_at_alternative_end(&self) -> bool {
        let is_at_declaration = self.directive().is_some_and(|found| !found.fits_in_rule());
        let is_at_sign = matches!(self.tree.kind(0), Some(Kind::Bar | Kind::Semicolon));
        is_at_sign || is_at_declaration || self.is_at_head() || self.is_at_section_end()
    }

    /// Reports that `expected` is not there, and skips to where the parser `resumes`.
    fn recover(&mut self, expected: &str, resumes: fn(&Self) -> bool) {
        self.report_expected(expected);
        self.skip(0, resumes);
    }

    fn skip(&mut self, at_least: usize, resumes: fn(&Self) -> bool) {
        self.tree.open_here(Kind::Skipped);
        for _ in 0..at_least {
            self.tree.take();
        }
        while !self.is_at_section_end() && !resumes(self) {
            self.tree.take();
        }
        self.tree.close();
    }

    fn report_expected(&mut self, expected: &str) {
        let Some(found) = self.tree.peek(0) else {
            // An earlier mistake may have swallowed what is missing.
            if self.errors.is_empty() {
                let last = self.tree.previous().map_or(0, |last| last.range.end);
                self.report(FileRange::empty(last), format!("expected {expected}"));
            }
            return;
        };

        let spelling = &self.text[found.range];
        let first_line = spelling.lines().next().unwrap_or_default();
        let quoted: String = first_line.chars().take(MAX_QUOTED).collect();
        let range = FileRange::new(found.range.start, found.range.start + quoted.len() as u32);

        let message = match found.kind {
            Kind::Directive if self.directive().is_none() => unknown_directive(spelling),
            Kind::Unknown if spelling.starts_with('<') => "this `<` has no `>`".to_owned(),
            _ => format!("expected {expected}, but found `{quoted}`"),
        };
        self.report(range, message);
    }

    fn report(&mut self, range: FileRange, message: impl Into<String>) {
        let is_repeated = self
            .errors
            .last()
            .is_some_and(|last| last.range.start == range.start);
        if !is_repeated && !self.is_near_lexical_error(range.start) {
            let error = Diagnostic::new(Code::Syntax, range, message);
            self.errors.push(error);
        }
    }

    /// Whether the lexer has reported a token on the line of `offset`, or the token just taken.
    /// A lost quote or brace upsets what is around it.
    fn is_near_lexical_error(&self, offset: u32) -> bool {
        let (before, after) = self
            .lexical_errors
            .split_at(self.lexical_errors.partition_point(|&start| start < offset));
        let is_one_line = |start, end| !self.text[FileRange::new(start, end)].contains('\n');
        let previous = self.tree.previous().map(|token| token.range.start);

        before
            .last()
            .is_some_and(|&start| Some(start) == previous || is_one_line(start, offset))
            || after
                .first()
                .is_some_and(|&start| is_one_line(offset, start))
    }
}

fn unknown_directive(name: &str) -> String {
    let known = DIRECTIVES.iter().map(|entry| entry.name);
    match suggestion::closest(name, known) {
        Some(similar) => format!("there is no directive `{name}`; did you mean `{similar}`?"),
        None => format!("there is no directive `{name}`"),
    }
}
