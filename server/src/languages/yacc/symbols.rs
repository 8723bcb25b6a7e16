//! The symbols of a yacc file: which spellings mean the same one, and whether each is defined.
//!
//! ```text
//! %token PLUS "+"     PLUS and "+" are one token
//! '\n' '\012'         so are these
//! ```

use std::borrow::Cow;

use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::{FxHashMap, FxHashSet};

use super::directives::{self, Directive};
use super::literals;
use super::reader::{Doubts, Reader};
use crate::languages::Diagnostic;
use crate::languages::grammar::reading::{
    Alternative, Class, Element, Mention, Origin, Reading, Role, Stated, SymbolId, Undefined,
};
use crate::languages::grammar::tree::{Kind, Node, Token, own_tokens};
use crate::suggestion;

/// Only so many undefined symbols get a "did you mean", which looks at all the others.
const MAX_SUGGESTIONS: usize = 20;

/// An undefined symbol's error points at so many of its other uses.
const MAX_OTHER_USES: usize = 5;

pub(super) struct SymbolTable<'t> {
    by_spelling: FxHashMap<Cow<'t, str>, SymbolId>,
    /// The token for which each alias stands. An alias may be used before it is declared.
    aliases: FxHashMap<&'t str, Token>,
}

impl<'t> SymbolTable<'t> {
    pub(super) fn new(text: &'t str, root: &Node) -> Self {
        let mut aliases = FxHashMap::default();
        let mut aliased = FxHashSet::default();

        for node in root
            .children()
            .filter(|node| node.kind() == Kind::Declaration)
        {
            let mut tokens = own_tokens(&node);
            let entry = directives::lookup(&text[tokens[0].range]);
            if entry.is_none_or(|entry| entry.directive != Directive::Token) {
                continue;
            }

            // A token has one alias and an alias one token. The first holds.
            tokens.retain(|token| token.kind != Kind::Number);
            for pair in tokens
                .windows(2)
                .filter(|pair| pair[1].kind == Kind::String)
            {
                let alias = literals::untranslated(&text[pair[1].range]);
                if !aliases.contains_key(alias) && aliased.insert(&text[pair[0].range]) {
                    aliases.insert(alias, pair[0]);
                }
            }
        }

        Self {
            by_spelling: FxHashMap::default(),
            aliases,
        }
    }
}

impl Reader<'_> {
    /// The symbol that `token` spells. The place is recorded.
    pub(super) fn mention(&mut self, token: Token, role: Role) -> SymbolId {
        let symbol = self.symbol_spelled(token, token.range);
        let range = token.range;
        self.reading.mentions.push(Mention {
            symbol,
            range,
            role,
        });
        symbol
    }

    /// `place` is where a new symbol is first seen.
    fn symbol_spelled(&mut self, token: Token, place: FileRange) -> SymbolId {
        let spelling = &self.text[token.range];
        let mut number = None;

        let (name, origin) = match (token.kind, spelling) {
            (Kind::String, _) => {
                let string = literals::untranslated(spelling);
                if let Some(&aliased) = self.table.aliases.get(string) {
                    return self.symbol_spelled(aliased, place);
                }
                (string.into(), Origin::Literal)
            }
            (Kind::Character, _) => {
                number = self.character(token).map(u32::from);
                let canonical = number.map(|code| literals::spell_character(code as u8));
                (
                    canonical.map_or(spelling.into(), Cow::Owned),
                    Origin::Literal,
                )
            }
            (_, "error" | "YYerror") => ("error".into(), Origin::Predefined),
            (_, "YYUNDEF") => (spelling.into(), Origin::Predefined),
            (_, "YYEOF") => {
                number = Some(0);
                (spelling.into(), Origin::Predefined)
            }
            _ => (Cow::Borrowed(spelling), Origin::Name),
        };

        if let Some(&symbol) = self.table.by_spelling.get(&name) {
            return symbol;
        }
        let symbol = self.reading.add_symbol(&name, origin, place);
        if origin != Origin::Name {
            self.reading[symbol].class = Class::Token;
        }
        self.reading[symbol].number = number.map(|value| Stated {
            value,
            range: place,
        });
        self.table.by_spelling.insert(name, symbol);
        symbol
    }

    fn character(&mut self, token: Token) -> Option<u8> {
        let code = literals::character(&self.text[token.range]);
        let refuse = |message| {
            let error = Diagnostic::new(Code::BadLiteral, token.range, message);
            self.reading.refuse(error);
        };
        code.map_err(refuse).ok()
    }

    /// Makes the symbol that was mentioned last a token or a nonterminal, unless it is the other.
    pub(super) fn classify(&mut self, class: Class) {
        let Some(&Mention { symbol, range, .. }) = self.reading.mentions.last() else {
            return;
        };

        let declared = &mut self.reading[symbol];
        if declared.class == Class::Undefined {
            declared.class = class;
            declared.range = range;
        } else if declared.class != class {
            let message = match class {
                Class::Token => format!(
                    "`{}` is a nonterminal, and cannot be a token too",
                    declared.name
                ),
                _ => format!("`{}` is a token, so it cannot have rules", declared.name),
            };
            let mut error = Diagnostic::new(Code::ConflictingDeclaration, range, message);
            if declared.origin == Origin::Name {
                error = error.see(declared.range, "it is declared here");
            }
            self.reading.refuse(error);
        }
    }

    pub(super) fn check_symbols(&mut self, doubts: &Doubts) {
        self.check_undefined(doubts);
        self.check_numbers();
    }

    fn check_undefined(&mut self, doubts: &Doubts) {
        let reading = &self.reading;
        let mut uses: FxHashMap<SymbolId, Vec<FileRange>> = FxHashMap::default();
        for mention in &reading.mentions {
            if reading[mention.symbol].class == Class::Undefined && mention.role == Role::Use {
                uses.entry(mention.symbol).or_default().push(mention.range);
            }
        }

        let is_sure = |&symbol: &SymbolId| {
            let declared = &reading[symbol];
            let may_be_defined = doubts.everything || doubts.names.contains(declared.name.as_str());
            declared.class == Class::Undefined && !may_be_defined
        };
        let undefined: Vec<SymbolId> = reading.symbol_ids().filter(is_sure).collect();

        for (count, symbol) in undefined.into_iter().enumerate() {
            let similar = || similar_symbol(&self.reading, &self.reading[symbol].name);
            let meant = (count < MAX_SUGGESTIONS).then(similar).flatten();
            let message = self.undefined_message(Undefined { symbol, meant });

            let Some([first, others @ ..]) = uses.get(&symbol).map(Vec::as_slice) else {
                self.report(Diagnostic::warning(
                    Code::Undeclared,
                    self.reading[symbol].range,
                    message,
                ));
                continue;
            };

            let mut error = Diagnostic::new(Code::Undeclared, *first, message);
            for &other in others.iter().take(MAX_OTHER_USES) {
                error = error.see(other, "it is used here too");
            }
            self.report(error);
            self.reading.undefined.push(Undefined { symbol, meant });
        }
    }

    fn undefined_message(&self, undefined: Undefined) -> String {
        let name = &self.reading[undefined.symbol].name;
        let message =
            format!("`{name}` is undefined: it has no rule, and is not declared as a `%token`");

        match undefined.meant {
            Some(meant) => format!("{message}; did you mean `{}`?", self.reading[meant].name),
            None => message,
        }
    }

    /// Two tokens cannot have one number.
    fn check_numbers(&mut self) {
        let mut owners = FxHashMap::default();
        for symbol in self.reading.symbol_ids() {
            let declared = &self.reading[symbol];
            let Some(number) = declared
                .number
                .filter(|_| declared.origin != Origin::Predefined)
            else {
                continue;
            };

            if let Some(earlier) = owners.insert(number.value, symbol) {
                let earlier = &self.reading[earlier];
                let message = format!(
                    "`{}` has the number {}, which `{}` has too",
                    declared.name, number.value, earlier.name
                );
                let error = Diagnostic::new(Code::Redefined, number.range, message);
                self.report(error.see(earlier.range, "the other token"));
            }
        }
    }

    pub(super) fn choose_start(&mut self, doubts: &Doubts) {
        for start in self.starts.clone() {
            let declared = &self.reading[start.symbol];
            if declared.class == Class::Token {
                let message = format!("the start symbol `{}` is a token", declared.name);
                let error = Diagnostic::new(Code::BadDeclaration, start.range, message);
                self.reading.refuse(error);
            }
        }

        self.reading.start = match self.starts[..] {
            [] => self.reading.rules.first().map(|rule| rule.head.symbol),
            [only] => Some(only.symbol),
            [first, ..] => Some(self.join_starts(first.range)),
        };

        if self.reading.rules.is_empty() && !self.reading.is_broken && !doubts.everything {
            let end = FileRange::empty(self.text.trim_end().len() as u32);
            let error = Diagnostic::new(Code::Syntax, end, "the grammar has no rules");
            self.reading.refuse(error);
        }
    }

    /// For `%start a b`, adds `$start: YY_PARSE_a a | YY_PARSE_b b`, much as bison does.
    fn join_starts(&mut self, range: FileRange) -> SymbolId {
        let joined = self.reading.add_symbol("$start", Origin::Added, range);
        self.reading[joined].class = Class::Nonterminal;

        for &start in &self.starts {
            let name = format!("YY_PARSE_{}", self.reading[start.symbol].name);
            let switch = self.reading.add_symbol(&name, Origin::Added, start.range);
            self.reading[switch].class = Class::Token;

            let switch = Element {
                symbol: switch,
                ..start
            };
            self.reading.alternatives.push(Alternative {
                body: vec![switch, start],
                ..Alternative::new(joined, start.range)
            });
        }
        joined
    }
}

/// The defined symbol whose name is nearest to `name`.
fn similar_symbol(reading: &Reading, name: &str) -> Option<SymbolId> {
    let is_defined = |&symbol: &SymbolId| {
        reading[symbol].class != Class::Undefined && reading[symbol].origin == Origin::Name
    };
    let names = reading
        .symbol_ids()
        .filter(is_defined)
        .map(|symbol| reading[symbol].name.as_str());

    let similar = suggestion::closest(name, names)?;
    reading
        .symbol_ids()
        .find(|&symbol| reading[symbol].name == similar)
}
