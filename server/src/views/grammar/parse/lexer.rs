//! Reads a sample as source text, with the lexer beside the grammar.

use glassc_automata::context_free::Terminal;
use rustc_hash::FxHashMap;

use super::sample::{Token, place};
use crate::languages::Source;
use crate::languages::grammar::Notation;
use crate::languages::lex::{self, SampleToken, TokenKind};
use crate::views::grammar::context::Context;

pub(super) struct Lexer<'db> {
    source: Source<'db>,
    /// Of its file.
    pub(super) name: String,
}

impl<'db> Lexer<'db> {
    pub(super) fn beside(context: Context<'db>) -> Option<Self> {
        let source = context.request.file().beside(&["l", "lex"])?;
        let name = source
            .path(context.file.db)?
            .file_name()?
            .to_string_lossy()
            .into_owned();
        Some(Self { source, name })
    }

    pub(super) fn scan(&self, context: Context, text: &str) -> Result<Vec<Token>, String> {
        let name = &self.name;
        let scanned = lex::tokens(context.file.db, self.source, text)
            .map_err(|error| format!("{name} stops {}: {error}", place(text, error.range.start)))?;

        let returns = Returns::new(context);
        let token = |SampleToken { kind, range }| match returns.terminal(&kind) {
            Some(terminal) => Ok(Token { terminal, range }),
            None => Err(format!(
                "{}, {name} returns {kind}, which is no token of the grammar",
                place(text, range.start)
            )),
        };
        scanned.into_iter().map(token).collect()
    }
}

/// The terminal for each thing that a lexer can return.
struct Returns {
    by_name: FxHashMap<String, Terminal>,
    by_number: FxHashMap<u32, Terminal>,
}

impl Returns {
    fn new(context: Context) -> Self {
        let prefix = &context.reading.options.token_prefix;
        let mut by_name = FxHashMap::from_iter([(format!("{prefix}YYEOF"), Terminal::END)]);
        let mut by_number = FxHashMap::from_iter([(0, Terminal::END)]);

        for terminal in context.grammar.terminals() {
            let name = context.grammar.name(terminal);
            by_name.insert(format!("{prefix}{name}"), terminal);

            let number = context
                .declared(terminal)
                .and_then(|declared| declared.number);
            by_number.extend(number.map(|number| (number.value, terminal)));

            // A textbook's `id` and `+` are a lexer's `ID` and `'+'`.
            if context.file.notation() == Notation::Textbook {
                by_name.entry(name.to_uppercase()).or_insert(terminal);
                if let [code] = name.as_bytes() {
                    by_number.insert(u32::from(*code), terminal);
                }
            }
        }
        Self { by_name, by_number }
    }

    fn terminal(&self, returned: &TokenKind) -> Option<Terminal> {
        let found = match returned {
            TokenKind::Named(name) => {
                let by_number = || self.by_number.get(&name.parse().ok()?);
                self.by_name.get(name).or_else(by_number)
            }
            TokenKind::Character(code) => self.by_number.get(&u32::from(*code)),
        };
        found.copied()
    }
}
