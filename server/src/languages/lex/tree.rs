//! The lossless syntax tree of a lex file.
//!
//! ```text
//! File
//!   Conditions         %x COMMENT
//!   Definition         DIGIT [0-9]
//!   Scope              <COMMENT>{ … }
//!     ConditionList    <COMMENT>
//!     Rule             "*/"  BEGIN(INITIAL);
//!       Pattern        "*/"
//! ```
//!
//! A pattern is a flat list of tokens. Its structure depends on the definitions that it uses.

use glassc_syntax::FileRange;
use rowan::{GreenNode, TextRange};

use crate::languages::Diagnostic;

/// Makes [`Kind`], with the list that turns rowan's numbers back into it.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(super) enum Kind { $($(#[$doc])* $kind),* }

        const KINDS: &[Kind] = &[$(Kind::$kind),*];
    };
}

kinds! {
    Whitespace,
    Comment,
    /// `%%`
    Separator,
    /// `%option`, `%{` and the like.
    Directive,
    Name,
    /// The `"x"` of `prefix="x"`.
    Value,
    /// Punctuation outside a pattern.
    Sign,
    /// What the reader passed over after a mistake.
    Skipped,

    // C code.
    Code,
    /// The code before the first rule. It runs at each call of `yylex`.
    EntryCode,
    Action,
    /// A `|` in the place of an action.
    SameAction,

    // The tokens of a pattern.
    /// `a`, or an escape such as `\n`.
    Character,
    String,
    /// `[a-z]`
    Class,
    /// `{-}`
    ClassDifference,
    /// `{+}`
    ClassUnion,
    /// `{DIGIT}`
    Reference,
    /// `{2,5}`
    Count,
    /// `(`, or with flags, as in `(?i:`.
    Open,
    Close,
    Dot,
    Star,
    Plus,
    Question,
    Bar,
    Slash,
    Caret,
    Dollar,
    /// `<<EOF>>`
    EndOfFile,
    /// A token with no end, such as `"abc`, or a brace that belongs to nothing.
    Broken,

    // The nodes.
    File,
    Options,
    Conditions,
    Definition,
    Scope,
    ConditionList,
    Rule,
    Pattern,
}

impl Kind {
    pub(super) fn is_trivia(self) -> bool {
        matches!(self, Self::Whitespace | Self::Comment)
    }

    pub(super) fn is_c_code(self) -> bool {
        matches!(self, Self::Code | Self::EntryCode | Self::Action)
    }
}

impl From<Kind> for rowan::SyntaxKind {
    fn from(kind: Kind) -> Self {
        Self(kind as u16)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum LexSyntax {}

impl rowan::Language for LexSyntax {
    type Kind = Kind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> Kind {
        KINDS[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: Kind) -> rowan::SyntaxKind {
        kind.into()
    }
}

pub(super) type Node = rowan::SyntaxNode<LexSyntax>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) range: FileRange,
}

impl From<rowan::SyntaxToken<LexSyntax>> for Token {
    fn from(token: rowan::SyntaxToken<LexSyntax>) -> Self {
        Self {
            kind: token.kind(),
            range: file_range(token.text_range()),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Tree {
    pub(super) green: GreenNode,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Tree {
    pub(super) fn root(&self) -> Node {
        Node::new_root(self.green.clone())
    }

    /// All tokens in order, with white space and comments.
    pub(super) fn tokens(&self) -> impl Iterator<Item = Token> + use<> {
        let elements = self.root().descendants_with_tokens();
        elements.filter_map(|element| element.into_token().map(Token::from))
    }

    pub(super) fn c_code(&self) -> impl Iterator<Item = FileRange> + use<> {
        let code = self.tokens().filter(|token| token.kind.is_c_code());
        code.map(|token| token.range)
    }
}

pub(super) fn range_of(node: &Node) -> FileRange {
    file_range(node.text_range())
}

fn file_range(range: TextRange) -> FileRange {
    FileRange::new(range.start().into(), range.end().into())
}

pub(super) fn child(node: &Node, kind: Kind) -> Option<Node> {
    node.children().find(|child| child.kind() == kind)
}

/// The ranges of the tokens of one kind that are directly below `node`.
pub(super) fn own_tokens(node: &Node, kind: Kind) -> impl Iterator<Item = FileRange> + use<> {
    let children = node.children_with_tokens();
    let of_kind = children.filter(move |child| child.kind() == kind);
    of_kind.map(|token| file_range(token.text_range()))
}
