//! Turns the parser's flat list of nodes into rowan's green tree, the form that has no offsets and
//! so can be shared.
//!
//! Children come before their parent, so a stack is enough. For `-x ;`:
//!
//! ```text
//! node            the stack after it
//! NameRef         `-`  NameRef(`x`)
//! PrefixExpr      PrefixExpr(`-` NameRef(`x`))
//! ExprStmt        ExprStmt(PrefixExpr(...) ` ` `;`)
//! ```
//!
//! rowan's own builder hashes whole subtrees in order to share them, which is quadratic in their
//! depth. This one shares only tokens, and the nodes that hold a single token.

use std::ops::{Range, RangeInclusive};

use rowan::{GreenNode, GreenToken, GreenTokenData, NodeOrToken};
use rustc_hash::FxHashMap;

use crate::parser::{Node, Token};
use crate::preprocess::Piece;
use crate::{Name, SyntaxKind, Text};

pub(super) type Green = NodeOrToken<GreenNode, GreenToken>;

pub(super) struct Builder<'a> {
    text: &'a Text,
    /// The tokens that the file spells.
    written: FxHashMap<(SyntaxKind, &'a str), GreenToken>,
    /// The last of those for each kind. Most kinds have one spelling, so this spares most tokens
    /// the hash table.
    last_of_kind: Vec<Option<GreenToken>>,
    /// The tokens that the preprocessor spliced in.
    spliced: FxHashMap<(SyntaxKind, Name), GreenToken>,
    /// The nodes that hold a single token, by the address of that token.
    leaves: FxHashMap<(SyntaxKind, *const GreenTokenData), GreenNode>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        Self {
            text,
            written: FxHashMap::default(),
            last_of_kind: vec![None; SyntaxKind::ALL.len()],
            spliced: FxHashMap::default(),
            leaves: FxHashMap::default(),
        }
    }

    /// The elements for `pieces[range]`. Trivia goes into the innermost node that has tokens on
    /// both sides of it.
    pub(super) fn build(
        &mut self,
        pieces: &[Piece],
        range: Range<usize>,
        tokens: &[Token],
        nodes: &[Node],
    ) -> Vec<Green> {
        let mut stack = Vec::new();
        // The first piece of each element on the stack.
        let mut first_pieces = Vec::new();
        let mut next_piece = range.start;

        for node in nodes {
            let Some(covered) = pieces_of(node, tokens) else {
                continue;
            };
            while next_piece <= *covered.end() {
                stack.push(self.token(&pieces[next_piece]).into());
                first_pieces.push(next_piece);
                next_piece += 1;
            }

            // The elements that start inside the node are its children, and it takes their place.
            let before_node = first_pieces
                .iter()
                .rposition(|piece| piece < covered.start());
            let first_child = before_node.map_or(0, |index| index + 1);
            let green = match &stack[first_child..] {
                [Green::Token(token)] => self.leaf(node.kind, token),
                _ => GreenNode::new(node.kind.into(), stack.drain(first_child..)),
            };
            stack.truncate(first_child);
            stack.push(green.into());
            first_pieces.truncate(first_child + 1);
        }

        for piece in &pieces[next_piece..range.end] {
            stack.push(self.token(piece).into());
        }
        stack
    }

    fn token(&mut self, piece: &Piece) -> GreenToken {
        let kind = piece.kind;
        if let Some(token) = &piece.spliced {
            let entry = self.spliced.entry((kind, token.text.clone()));
            return entry
                .or_insert_with(|| GreenToken::new(kind.into(), &token.text))
                .clone();
        }

        let text: &'a str = &self.text[piece.range.bytes()];
        let last = &mut self.last_of_kind[kind as usize];
        if let Some(last) = last
            && last.text().bytes().eq(text.bytes())
        {
            return last.clone();
        }

        let entry = self.written.entry((kind, text));
        let token = entry.or_insert_with(|| GreenToken::new(kind.into(), text));
        *last = Some(token.clone());
        token.clone()
    }

    fn leaf(&mut self, kind: SyntaxKind, token: &GreenToken) -> GreenNode {
        self.leaves
            .entry((kind, std::ptr::from_ref(&**token)))
            .or_insert_with(|| GreenNode::new(kind.into(), [token.clone().into()]))
            .clone()
    }
}

/// The pieces from a node's first real token to its last. A node without any is left out.
fn pieces_of(node: &Node, tokens: &[Token]) -> Option<RangeInclusive<usize>> {
    let own = &tokens[node.tokens.start as usize..node.tokens.end as usize];
    let first = own.iter().find(|token| !token.assumed)?;
    let last = own.iter().rfind(|token| !token.assumed)?;
    Some(first.piece as usize..=last.piece as usize)
}
