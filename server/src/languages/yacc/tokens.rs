//! What a lexer asks about the tokens of the grammar beside it.

use glassc_syntax::FileRange;

use super::c_names::Pair;
use super::names;
use crate::ide::File;
use crate::ide::hover::Hover;
use crate::ide::workspace::Workspace;
use crate::languages::grammar::navigation::Named;
use crate::languages::grammar::reading::{Class, Origin, SymbolId};
use crate::languages::grammar::{GrammarFile, Notation, hover};
use crate::languages::{Language, Reference, Replacement};

/// The tokens that every parser has.
const PREDEFINED: [&str; 3] = ["YYEOF", "YYerror", "YYUNDEF"];

/// The methods that take an offset give `None` unless a token's name is there, in the lexer's C.
#[derive(Clone, Copy)]
pub(in crate::languages) struct TokensBeside<'db> {
    pair: Pair<'db>,
}

impl<'db> TokensBeside<'db> {
    /// `None` if no grammar is beside `lexer`, or if a syntax error leaves its tokens in doubt.
    pub(in crate::languages) fn of(lexer: File<'db>) -> Option<Self> {
        let source = lexer.beside(super::Yacc.endings())?;
        let grammar = GrammarFile::new(lexer.db, source, Notation::Yacc);

        let pair = Pair {
            grammar,
            lexer: Some(lexer.source()),
        };
        grammar.tree().errors.is_empty().then_some(Self { pair })
    }

    /// The name of the grammar's file, for messages.
    pub(in crate::languages) fn file_name(self) -> String {
        let grammar = self.pair.grammar;
        let name = grammar
            .source()
            .path(grammar.db)
            .and_then(|path| path.file_name());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The names of the tokens, as C spells them.
    pub(in crate::languages) fn names(self) -> Vec<String> {
        let prefix = &self.pair.grammar.reading().options.token_prefix;
        self.bare_names()
            .map(|name| format!("{prefix}{name}"))
            .collect()
    }

    pub(in crate::languages) fn has_name(self, name: &str) -> bool {
        let prefix = &self.pair.grammar.reading().options.token_prefix;
        name.strip_prefix(prefix)
            .is_some_and(|bare| self.bare_names().any(|own| own == bare))
    }

    fn bare_names(self) -> impl Iterator<Item = &'db str> {
        let symbols = self.pair.grammar.reading().symbols.iter();
        let tokens =
            symbols.filter(|symbol| symbol.class == Class::Token && symbol.origin == Origin::Name);
        tokens.map(|token| token.name.as_str()).chain(PREDEFINED)
    }

    /// Whether the character is a token. So is one whose code a `%token` has as its number.
    pub(in crate::languages) fn has_character(self, code: u8) -> bool {
        let mut numbers = self
            .pair
            .grammar
            .reading()
            .symbols
            .iter()
            .filter_map(|symbol| symbol.number);
        code == 0 || numbers.any(|number| number.value == u32::from(code))
    }

    pub(in crate::languages) fn hover(self, lexer: File<'db>, offset: u32) -> Option<Hover> {
        let (symbol, range) = self.symbol_at(lexer, offset)?;
        let parts = hover::describe(self.pair.grammar, symbol);
        Some(Hover { range, parts })
    }

    pub(in crate::languages) fn uses(
        self,
        lexer: File<'db>,
        offset: u32,
    ) -> Option<Vec<Reference>> {
        let (symbol, _) = self.symbol_at(lexer, offset)?;
        Some(names::uses(self.pair, Named::Symbol(symbol)))
    }

    pub(in crate::languages) fn prepare_rename(
        self,
        lexer: File<'db>,
        offset: u32,
    ) -> Option<Result<(FileRange, String), String>> {
        let (symbol, range) = self.symbol_at(lexer, offset)?;
        let name = super::rename::old_name(self.pair.grammar, Named::Symbol(symbol));
        Some(name.map(|name| (range, name.to_owned())))
    }

    pub(in crate::languages) fn rename(
        self,
        lexer: File<'db>,
        workspace: &Workspace,
        offset: u32,
        new_name: &str,
    ) -> Option<Result<Vec<Replacement>, String>> {
        let (symbol, _) = self.symbol_at(lexer, offset)?;
        let workspace = workspace.around(lexer);
        Some(super::rename::rename(
            self.pair,
            &workspace,
            Named::Symbol(symbol),
            new_name,
        ))
    }

    fn symbol_at(self, lexer: File<'db>, offset: u32) -> Option<(SymbolId, FileRange)> {
        self.pair.symbol_at(lexer.source(), offset)
    }
}
