//! The names that bison gives a symbol in C, and where the grammar and its lexer spell them.
//!
//! ```text
//! %token NUM     →     NUM, YYSYMBOL_NUM, and in C++ make_NUM and S_NUM
//! ```

use glassc_hir::Location;
use glassc_syntax::FileRange;

use crate::languages::grammar::GrammarFile;
use crate::languages::grammar::reading::{Class, Origin, Reading, SymbolId};
use crate::languages::{Source, c_text, lex};

/// A grammar, and the lexer beside it.
#[derive(Clone, Copy)]
pub(super) struct Pair<'db> {
    pub(super) grammar: GrammarFile<'db>,
    pub(super) lexer: Option<Source<'db>>,
}

/// A word in the C code of a pair.
#[derive(Clone, Copy)]
pub(super) struct Word<'db> {
    source: Source<'db>,
    range: FileRange,
    pub(super) spelling: &'db str,
}

impl<'db> Pair<'db> {
    /// The words in actions, prologues and epilogues, without those in a `$name`.
    pub(super) fn words(self) -> Vec<Word<'db>> {
        let db = self.grammar.db;
        let tokens = self.grammar.tree().tokens();
        let own = tokens
            .filter(|token| token.kind.is_c_code())
            .map(|token| (self.grammar.source(), token.range));
        let lexer_code = |lexer: Source<'db>| {
            lex::c_code(lexer.text(db))
                .into_iter()
                .map(move |code| (lexer, code))
        };

        let mut words = Vec::new();
        for (source, code) in own.chain(self.lexer.into_iter().flat_map(lexer_code)) {
            let text: &str = source.text(db);
            for range in c_text::words(text, code) {
                let before = &text[..range.start as usize];
                if !before
                    .strip_suffix('[')
                    .unwrap_or(before)
                    .ends_with(['$', '@'])
                {
                    let spelling = &text[range];
                    words.push(Word {
                        source,
                        range,
                        spelling,
                    });
                }
            }
        }
        words
    }

    /// Where C code spells the name of `symbol`, alone or at the end of a longer word.
    pub(super) fn places_of(self, symbol: SymbolId) -> Vec<Location> {
        let reading = self.grammar.reading();
        let spellings = c_spellings(reading, symbol, &reading[symbol].name);
        let length = reading[symbol].name.len() as u32;

        let words = self.words().into_iter();
        words
            .filter(|word| spellings.iter().any(|spelling| spelling == word.spelling))
            .map(|word| {
                word.source.locate(
                    self.grammar.db,
                    FileRange::new(word.range.end - length, word.range.end),
                )
            })
            .collect()
    }

    /// The symbol that the C word at `offset` in `source` names, and the range of that name.
    pub(super) fn symbol_at(
        self,
        source: Source<'db>,
        offset: u32,
    ) -> Option<(SymbolId, FileRange)> {
        let reading = self.grammar.reading();
        let mut words = self.words().into_iter();
        let word = words.find(|word| word.source == source && word.range.touches(offset))?;

        let symbol = reading.symbol_ids().find(|&symbol| {
            let name = &reading[symbol].name;
            word.spelling.ends_with(name)
                && c_spellings(reading, symbol, name)
                    .iter()
                    .any(|own| own == word.spelling)
        })?;
        let start = word.range.end - reading[symbol].name.len() as u32;
        Some((symbol, FileRange::new(start, word.range.end)))
    }
}

/// The words that stand for `symbol` in C, if it is called `name`.
pub(super) fn c_spellings(reading: &Reading, symbol: SymbolId, name: &str) -> Vec<String> {
    let declared = &reading[symbol];
    let options = &reading.options;

    let mut prefixes = match &options.symbol_prefix {
        Some(prefix) => vec![prefix.as_str()],
        None if options.is_c => vec!["YYSYMBOL_"],
        None => vec!["S_"],
    };
    if declared.class == Class::Token {
        prefixes.insert(0, &options.token_prefix);
        prefixes.extend((!options.is_c).then_some("make_"));
    }

    prefixes.retain(|_| declared.origin == Origin::Name);
    prefixes
        .iter()
        .map(|prefix| format!("{prefix}{name}"))
        .collect()
}
