//! [`Reading`]: what a grammar file says, and where it says it.
//!
//! It is the same for both notations. `numbering` makes the [`Grammar`] of it, which has no
//! positions and no actions.
//!
//! [`Grammar`]: glassc_automata::context_free::Grammar

use std::ops::{Index, IndexMut};

use glassc_automata::context_free::{LrMethod, Precedence};
use glassc_syntax::FileRange;

use crate::languages::Diagnostic;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    /// In the order in which the file first names them.
    pub(crate) symbols: Vec<Declared>,
    pub(crate) start: Option<SymbolId>,
    pub(crate) rules: Vec<Rule>,
    /// One for each production, in the same order.
    pub(crate) alternatives: Vec<Alternative>,
    /// Each place that spells a symbol, in the order of the text. C code is left out.
    pub(crate) mentions: Vec<Mention>,
    pub(crate) options: Options,
    /// What can be found without a table.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Whether the productions could not be read. A mistake in an action does not count.
    pub(crate) is_broken: bool,
    /// The symbols that rules use, and that nothing defines.
    pub(crate) undefined: Vec<Undefined>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Undefined {
    pub(crate) symbol: SymbolId,
    /// The symbol with a similar name, which it probably misspells.
    pub(crate) meant: Option<SymbolId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SymbolId(pub(super) usize);

/// A symbol, with all that the file declares about it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Declared {
    /// `expr`, `NUM`, `'+'`, or `"<="` if the string is no alias.
    pub(crate) name: String,
    pub(crate) class: Class,
    pub(crate) origin: Origin,
    /// Its first rule or `%token`, or else its first mention.
    pub(crate) range: FileRange,
    /// The `"number"` of `%token NUM "number"`, with its quotes.
    pub(crate) alias: Option<String>,
    /// What the lexer returns for it, if the file says so. For `'+'` that is the character's code.
    pub(crate) number: Option<Stated<u32>>,
    pub(crate) value_type: Option<Stated<String>>,
    /// Its range is that of the whole declaration.
    pub(crate) precedence: Option<Stated<Precedence>>,
}

/// A fact, and the place that states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stated<T> {
    pub(crate) value: T,
    pub(crate) range: FileRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Token,
    Nonterminal,
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Name,
    /// A character, a string or a sign. It stands for itself.
    Literal,
    /// `error`, `YYEOF`, `YYUNDEF`, or a textbook's `$`.
    Predefined,
    /// Added by the reader: the nonterminal of a mid-rule action, or what joins start symbols.
    Added,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mention {
    pub(crate) symbol: SymbolId,
    pub(crate) range: FileRange,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The head of a rule, or the declaration that makes it a token.
    Definition,
    /// In another declaration, such as `%type`.
    Declaration,
    /// In a body, or after `%prec`.
    Use,
}

/// `head: first | second ;`
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    pub(crate) head: Element,
    pub(crate) arrow: FileRange,
    pub(crate) range: FileRange,
    /// Positions in [`Reading::alternatives`], without those of mid-rule actions.
    pub(crate) alternatives: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Alternative {
    pub(crate) head: SymbolId,
    pub(crate) body: Vec<Element>,
    /// With its action. For one without any text, the `:` or `|` before it.
    pub(crate) range: FileRange,
    pub(crate) action: Option<SemanticAction>,
    /// The token after `%prec`.
    pub(crate) precedence_of: Option<SymbolId>,
    /// Whether it has a directive other than `%empty`, or a predicate.
    pub(crate) is_annotated: bool,
    pub(crate) expected: Expected,
    /// For the empty production of a mid-rule action, where the action stands.
    pub(crate) mid_rule: Option<MidRule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MidRule {
    /// A position in [`Reading::alternatives`].
    pub(crate) owner: usize,
    pub(crate) symbols_before: usize,
}

/// A symbol in a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    pub(crate) symbol: SymbolId,
    pub(crate) range: FileRange,
    /// The `left` of `expr[left]`.
    pub(crate) label: Option<FileRange>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SemanticAction {
    /// With its braces.
    pub(crate) range: FileRange,
    pub(crate) references: Vec<ValueReference>,
}

/// `$$`, `$2`, `$<type>2`, `$left` or `@2` in an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ValueReference {
    pub(crate) range: FileRange,
    /// `None` if it stands for nothing.
    pub(crate) target: Option<Target>,
    /// Whether it starts with `@`.
    pub(crate) is_location: bool,
    /// The `left` of `$left` or `$[left]`.
    pub(crate) name: Option<FileRange>,
    /// The `type` of `$<type>2`.
    pub(crate) tag: Option<FileRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// `$$`
    Result,
    /// `$n`. The body counts from 1. Lower numbers reach below the rule on the parser's stack.
    Position(i32),
}

/// What `%expect` and `%expect-rr` say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expected {
    pub(crate) shift_reduce: Option<Stated<usize>>,
    pub(crate) reduce_reduce: Option<Stated<usize>>,
}

/// The declarations that are about the whole parser.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) lr_type: LrType,
    pub(crate) expected: Expected,
    pub(crate) is_glr: bool,
    /// Whether the parser is in C, and not in C++, D or Java.
    pub(crate) is_c: bool,
    pub(crate) keeps_unreachable_states: bool,
    /// `%no-default-prec`: only `%prec` gives a rule a precedence.
    pub(crate) needs_explicit_precedence: bool,
    /// What `%define api.token.prefix` puts before a token's name in C.
    pub(crate) token_prefix: String,
    /// What `%define api.symbol.prefix` puts before the C name of a symbol's kind.
    pub(crate) symbol_prefix: Option<String>,
}

/// `%define lr.type`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LrType {
    #[default]
    Lalr,
    Ielr,
    Canonical,
}

impl LrType {
    /// The table that is built first. IELR(1) starts from LALR(1).
    pub(crate) fn method(self) -> LrMethod {
        match self {
            Self::Lalr | Self::Ielr => LrMethod::Lalr,
            Self::Canonical => LrMethod::Lr1,
        }
    }
}

impl Reading {
    pub(crate) fn add_symbol(&mut self, name: &str, origin: Origin, range: FileRange) -> SymbolId {
        self.symbols.push(Declared {
            name: name.to_owned(),
            class: Class::Undefined,
            origin,
            range,
            alias: None,
            number: None,
            value_type: None,
            precedence: None,
        });
        SymbolId(self.symbols.len() - 1)
    }

    pub(crate) fn symbol_ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.symbols.len()).map(SymbolId)
    }

    /// Whether the file has a grammar: no mistake leaves its productions in doubt.
    pub(crate) fn is_whole(&self) -> bool {
        !self.is_broken && self.undefined.is_empty()
    }

    /// Reports a mistake after which the productions cannot be trusted.
    pub(crate) fn refuse(&mut self, error: Diagnostic) {
        self.is_broken = true;
        self.diagnostics.push(error);
    }

    /// Where two symbols touch, as in `aA`, it is the one that starts at `offset`.
    pub(crate) fn mention_at(&self, offset: u32) -> Option<Mention> {
        let mentions = &self.mentions;
        let started = mentions.partition_point(|mention| mention.range.start <= offset);
        let last = mentions[..started].last()?;
        last.range.touches(offset).then_some(*last)
    }

    pub(crate) fn mentions_of(&self, symbol: SymbolId) -> impl Iterator<Item = &Mention> {
        let mentions = self.mentions.iter();
        mentions.filter(move |mention| mention.symbol == symbol)
    }

    pub(crate) fn rule_at(&self, offset: u32) -> Option<&Rule> {
        self.rules.iter().rfind(|rule| rule.range.touches(offset))
    }

    /// The rule that holds an alternative.
    pub(crate) fn rule_of(&self, alternative: &Alternative) -> Option<&Rule> {
        let start = alternative.range.start;
        let started = self.rules.partition_point(|rule| rule.range.start <= start);
        self.rules[..started].last()
    }

    /// The alternative whose symbols an action's `$n` count: its own, or the mid-rule's owner.
    pub(crate) fn owner_of<'r>(&'r self, alternative: &'r Alternative) -> &'r Alternative {
        match alternative.mid_rule {
            Some(mid_rule) => &self.alternatives[mid_rule.owner],
            None => alternative,
        }
    }

    /// The symbols whose values are on the stack when the alternative's action runs.
    pub(crate) fn visible_from<'r>(&'r self, alternative: &'r Alternative) -> &'r [Element] {
        let body = &self.owner_of(alternative).body;
        match alternative.mid_rule {
            Some(mid_rule) => &body[..mid_rule.symbols_before],
            None => body,
        }
    }

    /// The symbol that `target` stands for in the action of `alternative`.
    pub(crate) fn element_for(&self, alternative: &Alternative, target: Target) -> Option<Element> {
        match (target, alternative.mid_rule) {
            (Target::Result, None) => Some(self.rule_of(alternative)?.head),
            (Target::Result, Some(mid_rule)) => {
                Some(self.owner_of(alternative).body[mid_rule.symbols_before])
            }
            (Target::Position(position), _) => {
                let index = usize::try_from(position).ok()?.checked_sub(1)?;
                self.visible_from(alternative).get(index).copied()
            }
        }
    }

    /// Every `$n` and its like, with the alternative whose action holds it.
    pub(crate) fn references(&self) -> impl Iterator<Item = (&Alternative, &ValueReference)> {
        self.alternatives.iter().flat_map(|alternative| {
            let actions = alternative.action.iter();
            let references = actions.flat_map(|action| &action.references);
            references.map(move |reference| (alternative, reference))
        })
    }

    pub(crate) fn reference_at(&self, offset: u32) -> Option<(&Alternative, &ValueReference)> {
        self.references()
            .find(|(_, reference)| reference.range.touches(offset))
    }
}

impl Index<SymbolId> for Reading {
    type Output = Declared;

    fn index(&self, symbol: SymbolId) -> &Declared {
        &self.symbols[symbol.0]
    }
}

impl IndexMut<SymbolId> for Reading {
    fn index_mut(&mut self, symbol: SymbolId) -> &mut Declared {
        &mut self.symbols[symbol.0]
    }
}

impl Declared {
    /// The character that a literal such as `'+'` stands for.
    pub(crate) fn character(&self) -> Option<u8> {
        let is_character = self.origin == Origin::Literal && self.name.starts_with('\'');
        let number = self.number.filter(|_| is_character)?;
        u8::try_from(number.value).ok()
    }

    pub(crate) fn is_end_marker(&self) -> bool {
        self.number.is_some_and(|number| number.value == 0)
    }

    pub(crate) fn type_name(&self) -> Option<&str> {
        self.value_type.as_ref().map(|stated| stated.value.as_str())
    }
}

impl Alternative {
    pub(crate) fn new(head: SymbolId, range: FileRange) -> Self {
        Self {
            head,
            body: Vec::new(),
            range,
            action: None,
            precedence_of: None,
            is_annotated: false,
            expected: Expected::default(),
            mid_rule: None,
        }
    }

    /// What a warning underlines: the symbols, without the action after them.
    pub(crate) fn body_range(&self) -> FileRange {
        match (self.body.first(), self.body.last()) {
            (Some(first), Some(last)) => first.range.cover(last.range),
            _ => self.range,
        }
    }
}
