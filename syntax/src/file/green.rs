//! Turns the parser's flat nodes into rowan's green tree.
//!
//! rowan's own builder hashes whole subtrees, which is quadratic in their depth. This one shares only tokens, and
//! the nodes that hold a single token.

use rowan::{GreenNode, GreenToken, NodeOrToken};
use rustc_hash::FxHashMap;

use crate::parser::{Node, Token};
use crate::preprocess::Piece;
use crate::{SyntaxKind, Text};

pub(crate) type Green = NodeOrToken<GreenNode, GreenToken>;

pub(crate) struct Builder<'a> {
    text: &'a Text,
    tokens: FxHashMap<(SyntaxKind, &'a str), GreenToken>,
    /// The last token of each kind. Most kinds have one spelling, so this spares most tokens the hash table.
    last: Vec<Option<GreenToken>>,
    spliced: FxHashMap<(SyntaxKind, crate::Name), GreenToken>,
    leaves: FxHashMap<(SyntaxKind, *const rowan::GreenTokenData), GreenNode>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(text: &'a Text) -> Self {
        let last = vec![None; SyntaxKind::ALL.len()];
        Self {
            text,
            tokens: FxHashMap::default(),
            last,
            spliced: FxHashMap::default(),
            leaves: FxHashMap::default(),
        }
    }

    /// The elements for `pieces[range]`. Trivia lies in the innermost node that has tokens on both sides of it.
    pub(crate) fn build(
        &mut self,
        pieces: &[Piece],
        range: std::ops::Range<usize>,
        tokens: &[Token],
        nodes: &[Node],
    ) -> Vec<Green> {
        // `firsts[i]` is the first piece of `elements[i]`.
        let (mut elements, mut firsts, mut next) = (Vec::new(), Vec::new(), range.start);
        for node in nodes {
            let mut real = tokens[node.tokens.start as usize..node.tokens.end as usize]
                .iter()
                .filter(|it| !it.assumed);
            let Some(first) = real.next() else { continue };
            let (first, last) = (
                first.piece as usize,
                real.next_back().unwrap_or(first).piece as usize,
            );
            while next <= last {
                elements.push(self.token(&pieces[next]).into());
                firsts.push(next);
                next += 1;
            }
            let from = firsts
                .iter()
                .rposition(|&piece| piece < first)
                .map_or(0, |index| index + 1);
            let green = match &elements[from..] {
                [Green::Token(token)] => self.leaf(node.kind, token),
                _ => GreenNode::new(node.kind.into(), elements.drain(from..)),
            };
            elements.truncate(from);
            elements.push(green.into());
            firsts.truncate(from + 1);
        }
        elements.extend(
            pieces[next..range.end]
                .iter()
                .map(|piece| self.token(piece).into()),
        );
        elements
    }

    fn token(&mut self, piece: &Piece) -> GreenToken {
        let (kind, file): (_, &'a str) = (piece.kind, self.text);
        let make = |text: &str| GreenToken::new(kind.into(), text);
        if let Some(token) = &piece.spliced {
            return self
                .spliced
                .entry((kind, token.text.clone()))
                .or_insert_with(|| make(&token.text))
                .clone();
        }
        let (text, last) = (&file[piece.range], &mut self.last[kind as usize]);
        last.take_if(|last| !last.text().bytes().eq(text.bytes()));
        last.get_or_insert_with(|| {
            self.tokens
                .entry((kind, text))
                .or_insert_with(|| make(text))
                .clone()
        })
        .clone()
    }

    fn leaf(&mut self, kind: SyntaxKind, token: &GreenToken) -> GreenNode {
        let make = || GreenNode::new(kind.into(), [token.clone().into()]);
        self.leaves
            .entry((kind, std::ptr::from_ref(&**token)))
            .or_insert_with(make)
            .clone()
    }
}
