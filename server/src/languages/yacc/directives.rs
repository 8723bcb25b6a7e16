//! The table of bison's directives.

use glassc_automata::context_free::Associativity;

/// What a directive does. That also says which arguments it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Directive {
    // About symbols. These may also stand among the rules.
    Token,
    Nonterminal,
    Type,
    Precedence(Associativity),
    Start,
    /// `%destructor` and `%printer`.
    SymbolCode,
    Union,
    Code,
    DefaultPrecedence(bool),

    // About the parser.
    Define,
    /// A short way to write a `%define`.
    Defines {
        variable: &'static str,
        value: &'static str,
    },
    Glr,
    Flag,
    Header,
    /// `%output` and `%file-prefix`.
    FileName,
    NamePrefix,
    Language,
    Skeleton,
    Require,
    InitialAction,
    Parameters,

    // In a rule. The first two may also be about the parser.
    Expect,
    ExpectReduceReduce,
    Empty,
    Prec,
    DynamicPrecedence,
    Merge,
}

pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) directive: Directive,
    pub(super) meaning: &'static str,
}

const fn entry(name: &'static str, directive: Directive, meaning: &'static str) -> Entry {
    Entry {
        name,
        directive,
        meaning,
    }
}

const fn defines(variable: &'static str, value: &'static str) -> Directive {
    Directive::Defines { variable, value }
}

#[rustfmt::skip]
pub(super) const DIRECTIVES: &[Entry] = {
    use Associativity::*;
    use Directive::*;
    &[
        entry("%token", Token, "Declares tokens, each with an optional number and alias."),
        entry("%type", Type, "Gives symbols the type of their values."),
        entry("%left", Precedence(Left), "A level of left-associative tokens. Later levels bind tighter."),
        entry("%right", Precedence(Right), "A level of right-associative tokens. Later levels bind tighter."),
        entry("%nonassoc", Precedence(NonAssociative), "A level of tokens that cannot be chained. Later levels bind tighter."),
        entry("%precedence", Precedence(Unspecified), "A level of tokens without associativity. Later levels bind tighter."),
        entry("%start", Start, "Names the start symbol. Without it, that is the head of the first rule."),
        entry("%union", Union, "Lists the types that values can have."),
        entry("%nterm", Nonterminal, "Declares nonterminals."),
        entry("%code", Code, "C code for the parser or its header."),
        entry("%define", Define, "Sets an option of the parser."),
        entry("%expect", Expect, "How many shift/reduce conflicts there should be."),
        entry("%expect-rr", ExpectReduceReduce, "How many reduce/reduce conflicts a GLR parser should have."),
        entry("%empty", Empty, "Marks an alternative that has no symbols."),
        entry("%prec", Prec, "Gives this alternative the precedence of a token."),
        entry("%dprec", DynamicPrecedence, "Of two parses, a GLR parser keeps the one with the higher number."),
        entry("%merge", Merge, "Names the function with which a GLR parser joins two parses."),
        entry("%destructor", SymbolCode, "C code that frees a value which error recovery drops."),
        entry("%printer", SymbolCode, "C code that prints a value in a trace."),
        entry("%default-prec", DefaultPrecedence(true), "A rule has the precedence of its last token."),
        entry("%no-default-prec", DefaultPrecedence(false), "Only `%prec` gives a rule a precedence."),
        entry("%locations", defines("locations", ""), "Keeps a location for each symbol, for `@n`."),
        entry("%debug", defines("parse.trace", ""), "Adds the code for traces."),
        entry("%pure-parser", defines("api.pure", ""), "An old spelling of `%define api.pure`."),
        entry("%error-verbose", defines("parse.error", "verbose"), "An old spelling of `%define parse.error verbose`."),
        entry("%glr-parser", Glr, "Makes a GLR parser, which follows both sides of a conflict."),
        entry("%nondeterministic-parser", Glr, "Keeps both sides of a conflict in the tables."),
        entry("%no-lines", Flag, "Writes no `#line` directives."),
        entry("%token-table", Flag, "Writes a table of the symbols' names."),
        entry("%verbose", Flag, "Writes a report of the states."),
        entry("%yacc", Flag, "Names the output files as yacc does."),
        entry("%fixed-output-files", Flag, "An old spelling of `%output \"y.tab.c\"`."),
        entry("%header", Header, "Writes a header with the tokens, for the lexer."),
        entry("%output", FileName, "Names the parser's file."),
        entry("%file-prefix", FileName, "Starts the names of all output files."),
        entry("%name-prefix", NamePrefix, "Replaces the `yy` in the parser's names."),
        entry("%language", Language, "The language of the parser: C, C++, D or Java."),
        entry("%skeleton", Skeleton, "The template from which the parser is made."),
        entry("%require", Require, "The oldest version of bison that can read this file."),
        entry("%initial-action", InitialAction, "C code that runs before parsing starts."),
        entry("%param", Parameters, "More parameters for `yyparse` and `yylex`."),
        entry("%parse-param", Parameters, "More parameters for `yyparse`."),
        entry("%lex-param", Parameters, "More arguments for `yylex`."),
    ]
};

/// These have had a dash only since bison 2.
const WITH_UNDERSCORES: [&str; 9] = [
    "%default-prec",
    "%error-verbose",
    "%expect-rr",
    "%fixed-output-files",
    "%name-prefix",
    "%no-default-prec",
    "%no-lines",
    "%pure-parser",
    "%token-table",
];

/// The entry for a directive, in any of its spellings.
pub(super) fn lookup(spelling: &str) -> Option<&'static Entry> {
    let dashed = spelling.replace('_', "-");
    let name = match spelling {
        "%term" => "%token",
        "%binary" => "%nonassoc",
        "%defines" => "%header",
        _ if WITH_UNDERSCORES.contains(&dashed.as_str()) => &dashed,
        _ => spelling,
    };
    DIRECTIVES.iter().find(|entry| entry.name == name)
}

impl Directive {
    pub(super) fn fits_in_rule(self) -> bool {
        matches!(self, Self::Expect | Self::ExpectReduceReduce) || self.is_only_for_rules()
    }

    pub(super) fn is_only_for_rules(self) -> bool {
        matches!(
            self,
            Self::Empty | Self::Prec | Self::DynamicPrecedence | Self::Merge
        )
    }

    pub(super) fn fits_between_rules(self) -> bool {
        matches!(
            self,
            Self::Token
                | Self::Nonterminal
                | Self::Type
                | Self::Precedence(_)
                | Self::Start
                | Self::SymbolCode
                | Self::Union
                | Self::Code
                | Self::DefaultPrecedence(_)
        )
    }
}
