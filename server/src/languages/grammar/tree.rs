//! The lossless syntax tree of a grammar. Both notations use it.
//!
//! ```text
//! File
//!   Declaration      %left '+'
//!   Rule             sum: sum '+' NUM | NUM ;
//!     Alternative    sum '+' NUM
//!     Alternative    NUM
//! ```
//!
//! The tree is never deeper than this, except for a `Skipped` node at a mistake.

use glassc_syntax::FileRange;
use rowan::{GreenNode, GreenNodeBuilder, TextRange};

use crate::languages::Diagnostic;

/// Makes [`Kind`], with the list that turns rowan's numbers back into it.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Kind { $($(#[$doc])* $kind),* }

        const KINDS: &[Kind] = &[$(Kind::$kind),*];
    };
}

kinds! {
    // The tokens of both notations.
    Whitespace,
    Comment,
    Name,
    /// `"if"`. In a textbook grammar also `'|'`.
    String,
    /// What stands between a rule's head and its body: `:` or `→`.
    Arrow,
    Bar,

    // The tokens of textbook grammars.
    /// A terminal that is punctuation, such as `+` or `:=`.
    Sign,
    Epsilon,
    /// The `(1)` before a rule.
    RuleNumber,

    // The tokens of yacc.
    /// `%token`
    Directive,
    /// `%%`
    Separator,
    Character,
    Number,
    /// `<type>`
    Tag,
    /// `[name]`
    Label,
    /// `{ … }`
    Code,
    /// `%?{ … }`
    Predicate,
    /// `%{ … %}`
    Prologue,
    /// All that follows the second `%%`.
    Epilogue,
    Semicolon,
    Equals,
    /// bison reads a comma as white space.
    Comma,
    Unknown,

    // The nodes.
    File,
    Declaration,
    Rule,
    Alternative,
    /// What the parser passed over after a mistake.
    Skipped,
}

impl Kind {
    pub(crate) fn is_trivia(self) -> bool {
        matches!(
            self,
            Self::Whitespace | Self::Comment | Self::Comma | Self::RuleNumber
        )
    }

    pub(crate) fn is_c_code(self) -> bool {
        matches!(
            self,
            Self::Code | Self::Predicate | Self::Prologue | Self::Epilogue
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum GrammarSyntax {}

impl rowan::Language for GrammarSyntax {
    type Kind = Kind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> Kind {
        KINDS[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: Kind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

pub(crate) type Node = rowan::SyntaxNode<GrammarSyntax>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) range: FileRange,
}

impl From<rowan::SyntaxToken<GrammarSyntax>> for Token {
    fn from(token: rowan::SyntaxToken<GrammarSyntax>) -> Self {
        Self {
            kind: token.kind(),
            range: file_range(token.text_range()),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Tree {
    green: GreenNode,
    pub(crate) errors: Vec<Diagnostic>,
}

impl Tree {
    pub(crate) fn root(&self) -> Node {
        Node::new_root(self.green.clone())
    }

    /// All tokens in order, with white space and comments.
    pub(crate) fn tokens(&self) -> impl Iterator<Item = Token> + use<> {
        let elements = self.root().descendants_with_tokens();
        elements.filter_map(|element| element.into_token().map(Token::from))
    }
}

pub(crate) fn range_of(node: &Node) -> FileRange {
    file_range(node.text_range())
}

fn file_range(range: TextRange) -> FileRange {
    FileRange::new(range.start().into(), range.end().into())
}

/// The tokens directly below `node`, without white space and comments.
pub(crate) fn own_tokens(node: &Node) -> Vec<Token> {
    let children = node.children_with_tokens();
    let tokens = children.filter_map(|child| child.into_token().map(Token::from));
    tokens.filter(|token| !token.kind.is_trivia()).collect()
}

pub(crate) fn has_mistake(node: &Node) -> bool {
    node.children().any(|child| child.kind() == Kind::Skipped)
}

/// What a parser stands on: it hands out the tokens that matter, and puts all of them in the tree.
/// White space between two nodes goes into their parent.
pub(crate) struct TreeBuilder<'t> {
    text: &'t str,
    tokens: &'t [Token],
    /// The positions in `tokens` of those that are not trivia.
    significant: Vec<usize>,
    /// How many of `significant` are in the tree.
    taken: usize,
    /// How many of `tokens` are in the tree.
    written: usize,
    green: GreenNodeBuilder<'static>,
}

impl<'t> TreeBuilder<'t> {
    pub(crate) fn new(text: &'t str, tokens: &'t [Token]) -> Self {
        let positions = 0..tokens.len();
        let significant = positions.filter(|&position| !tokens[position].kind.is_trivia());

        let mut green = GreenNodeBuilder::new();
        green.start_node(rowan::SyntaxKind(Kind::File as u16));
        Self {
            text,
            tokens,
            significant: significant.collect(),
            taken: 0,
            written: 0,
            green,
        }
    }

    /// The token that comes after `distance` others.
    pub(crate) fn peek(&self, distance: usize) -> Option<Token> {
        let &position = self.significant.get(self.taken + distance)?;
        Some(self.tokens[position])
    }

    pub(crate) fn kind(&self, distance: usize) -> Option<Kind> {
        self.peek(distance).map(|token| token.kind)
    }

    pub(crate) fn previous(&self) -> Option<Token> {
        let position = self.significant[self.taken.checked_sub(1)?];
        Some(self.tokens[position])
    }

    /// Whether the next token is the first of its line.
    pub(crate) fn is_at_line_start(&self) -> bool {
        match (self.previous(), self.peek(0)) {
            (Some(previous), Some(next)) => {
                let between = FileRange::new(previous.range.end, next.range.start);
                self.text[between].contains(['\n', '\r'])
            }
            _ => true,
        }
    }

    /// Adds the next token to the open node.
    pub(crate) fn take(&mut self) {
        if let Some(&position) = self.significant.get(self.taken) {
            self.write_up_to(position + 1);
            self.taken += 1;
        }
    }

    /// Takes the next token if it is of this kind.
    pub(crate) fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind(0) == Some(kind);
        if is_there {
            self.take();
        }
        is_there
    }

    /// Opens a node at the next token.
    pub(crate) fn open(&mut self, kind: Kind) {
        if let Some(&position) = self.significant.get(self.taken) {
            self.write_up_to(position);
        }
        self.open_here(kind);
    }

    /// Opens a node right after the last token, which is the place for an empty one.
    pub(crate) fn open_here(&mut self, kind: Kind) {
        self.green.start_node(rowan::SyntaxKind(kind as u16));
    }

    pub(crate) fn close(&mut self) {
        self.green.finish_node();
    }

    pub(crate) fn finish(mut self, errors: Vec<Diagnostic>) -> Tree {
        self.write_up_to(self.tokens.len());
        self.close();
        Tree {
            green: self.green.finish(),
            errors,
        }
    }

    fn write_up_to(&mut self, end: usize) {
        for token in &self.tokens[self.written..end] {
            let kind = rowan::SyntaxKind(token.kind as u16);
            self.green.token(kind, &self.text[token.range]);
        }
        self.written = end;
    }
}
