//! From the tree of a yacc file to its [`Reading`].
//!
//! It takes the declarations and the rules in the order of the text. What depends on the whole
//! file comes last: whether each symbol is defined, and what each `$n` stands for.
//!
//! The methods of [`Reader`] are in `symbols`, `declarations` and `rules`.

use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::{FxHashMap, FxHashSet};

use super::options::Settings;
use super::symbols::SymbolTable;
use super::{literals, references};
use crate::languages::Diagnostic;
use crate::languages::c_text::{self, Piece};
use crate::languages::grammar::reading::{Element, Reading, SymbolId};
use crate::languages::grammar::tree::{Kind, Node, Token, Tree, has_mistake, range_of};

pub(super) struct Reader<'t> {
    pub(super) text: &'t str,
    pub(super) reading: Reading,
    pub(super) table: SymbolTable<'t>,
    pub(super) settings: Settings<'t>,
    pub(super) starts: Vec<Element>,
    pub(super) precedence_levels: u32,
    pub(super) mid_rules: usize,
    /// Whether there is a `%union`, or a declaration with a `<type>`.
    pub(super) has_types: bool,
    /// Where each `%destructor` and `%printer` was given, by directive and symbol.
    pub(super) symbol_code: FxHashMap<(&'t str, CodeTarget<'t>), FileRange>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum CodeTarget<'t> {
    Symbol(SymbolId),
    Tag(&'t str),
}

/// What the syntax errors of a file make unsure. Nothing more is reported about it.
#[derive(Default)]
pub(super) struct Doubts<'t> {
    /// The names that a skipped declaration or rule may have defined.
    pub(super) names: FxHashSet<&'t str>,
    /// The rules with a mistake, in order.
    rules: Vec<FileRange>,
    /// Whether a declaration is broken, which may have given types.
    pub(super) types: bool,
    /// Whether something unclosed may have swallowed definitions.
    pub(super) everything: bool,
}

pub(in crate::languages) fn read(text: &str, tree: &Tree) -> Reading {
    let root = tree.root();
    let mut reader = Reader {
        text,
        reading: Reading::default(),
        table: SymbolTable::new(text, &root),
        settings: Settings::default(),
        starts: Vec::new(),
        precedence_levels: 0,
        mid_rules: 0,
        has_types: false,
        symbol_code: FxHashMap::default(),
    };
    for error in &tree.errors {
        reader.reading.refuse(error.clone());
    }

    for node in root.children() {
        match node.kind() {
            Kind::Declaration => reader.declaration(&node),
            Kind::Rule => reader.rule(&node),
            _ => {}
        }
    }

    let doubts = Doubts::new(text, tree);
    reader.check_tokens(tree, &doubts);
    reader.check_symbols(&doubts);
    reader.choose_start(&doubts);
    if !doubts.types {
        reader.check_precedence_tokens();
    }
    reader.settings.finish(&mut reader.reading);
    references::resolve(text, &mut reader.reading, reader.has_types, &doubts);

    reader.reading.mentions.sort_by_key(|mention| mention.range);
    reader.reading
}

impl Reader<'_> {
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.reading.diagnostics.push(diagnostic);
    }

    /// The value of a number. A wrong one is reported.
    pub(super) fn number(&mut self, token: Token) -> Option<u32> {
        let value = literals::number(&self.text[token.range]);
        let refuse = |message| {
            let error = Diagnostic::new(Code::BadLiteral, token.range, message);
            self.reading.refuse(error);
        };
        value.map_err(refuse).ok()
    }

    /// Reports what is wrong inside single tokens.
    fn check_tokens(&mut self, tree: &Tree, doubts: &Doubts) {
        for token in tree.tokens() {
            let problem = match token.kind {
                Kind::Comma => Some(stray_comma(token.range)),
                Kind::String => bad_string(self.text, token.range),
                kind if kind.is_c_code() => unclosed_in_c(self.text, token.range),
                _ => None,
            };
            if !doubts.everything && !doubts.covers(token.range) {
                self.reading.diagnostics.extend(problem);
            }
        }
    }
}

impl<'t> Doubts<'t> {
    fn new(text: &'t str, tree: &Tree) -> Self {
        let mut doubts = Self::default();
        if tree.errors.is_empty() {
            return doubts;
        }

        let is_unclosed = |error: &Diagnostic| matches!(&text[error.range], "/*" | "%{");
        let error_starts: FxHashSet<u32> =
            tree.errors.iter().map(|error| error.range.start).collect();
        doubts.everything = tree.errors.iter().any(is_unclosed);

        for node in tree.root().children() {
            let is_broken = node.kind() == Kind::Skipped
                || has_mistake(&node)
                || tokens_below(&node).any(|token| error_starts.contains(&token.range.start))
                || node.children().any(|child| has_mistake(&child));
            if is_broken {
                doubts.add(text, &node);
            }
        }
        doubts
    }

    fn add(&mut self, text: &'t str, node: &Node) {
        let range = range_of(node);
        if node.kind() == Kind::Rule {
            self.rules.push(range);
        } else {
            self.types = true;
        }

        let words = text[range].split(|character| !super::lexer::continues_name(character));
        self.names.extend(words);
    }

    pub(super) fn covers(&self, range: FileRange) -> bool {
        let started = self.rules.partition_point(|rule| rule.start <= range.start);
        self.rules[..started]
            .last()
            .is_some_and(|rule| rule.contains(range))
    }
}

fn tokens_below(node: &Node) -> impl Iterator<Item = Token> {
    let elements = node.descendants_with_tokens();
    elements.filter_map(|element| element.into_token().map(Token::from))
}

fn stray_comma(range: FileRange) -> Diagnostic {
    let message = "bison reads this comma as a space; the token is written `','`";
    Diagnostic::warning(Code::Syntax, range, message)
}

fn bad_string(text: &str, range: FileRange) -> Option<Diagnostic> {
    let message = literals::bytes(literals::untranslated(&text[range])).err()?;
    Some(Diagnostic::new(Code::BadLiteral, range, message))
}

/// The first literal or comment in some C code that does not end.
fn unclosed_in_c(text: &str, code: FileRange) -> Option<Diagnostic> {
    c_text::pieces(text, code).find_map(|(piece, range)| match piece {
        Piece::UnclosedLiteral => {
            let message = format!("this `{}` is not closed on its line", &text[range]);
            Some(Diagnostic::new(Code::Syntax, range, message))
        }
        Piece::UnclosedComment => {
            let opening = FileRange::new(range.start, range.start + 2);
            Some(Diagnostic::new(
                Code::Syntax,
                opening,
                "this comment has no `*/`",
            ))
        }
        _ => None,
    })
}
