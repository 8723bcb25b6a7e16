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
use std::vec::Drain;

use rowan::{GreenNode, GreenToken, GreenTokenData, NodeOrToken};
use rustc_hash::FxHashMap;

use crate::parser::{Node, Token};
use crate::preprocess::Piece;
use crate::{FileRange, Name, SyntaxKind, Text};

pub(super) type Green = NodeOrToken<GreenNode, GreenToken>;

/// What waits on the stack for its parent.
enum Element {
    Green(Green),
    /// Stands for the literals, commas and white space of a run of numbers.
    Numbers(FileRange),
}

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
    /// The same for the numbers in runs, by their texts.
    literals: FxHashMap<&'a str, GreenNode>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        Self {
            text,
            written: FxHashMap::default(),
            last_of_kind: vec![None; SyntaxKind::ALL.len()],
            spliced: FxHashMap::default(),
            leaves: FxHashMap::default(),
            literals: FxHashMap::default(),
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
                stack.push(self.element(&pieces[next_piece]));
                first_pieces.push(next_piece);
                next_piece += 1;
            }

            // The elements that start inside the node are its children, and it takes their place.
            let before_node = first_pieces
                .iter()
                .rposition(|piece| piece < covered.start());
            let first_child = before_node.map_or(0, |index| index + 1);
            let green = match &stack[first_child..] {
                [Element::Numbers(_)] if node.kind == SyntaxKind::Literal => continue,
                [Element::Green(Green::Token(token))] => self.leaf(node.kind, token),
                _ => self.node(node.kind, stack.drain(first_child..)),
            };
            stack.truncate(first_child);
            stack.push(Element::Green(green.into()));
            first_pieces.truncate(first_child + 1);
        }

        for piece in &pieces[next_piece..range.end] {
            stack.push(self.element(piece));
        }
        stack
            .into_iter()
            .map(|element| match element {
                Element::Green(green) => green,
                Element::Numbers(run) => self.written(SyntaxKind::Skipped, run).into(),
            })
            .collect()
    }

    fn element(&mut self, piece: &Piece) -> Element {
        let kind = piece.kind;
        let token = match &piece.spliced {
            None if piece.is_number_run && kind == SyntaxKind::Number => {
                return Element::Numbers(piece.range);
            }
            None => self.written(kind, piece.range),
            Some(token) => {
                let entry = self.spliced.entry((kind, token.text.clone()));
                let new = || GreenToken::new(kind.into(), &token.text);
                entry.or_insert_with(new).clone()
            }
        };
        Element::Green(token.into())
    }

    /// A run gives up its elements only as the node takes them, so they are never stored twice.
    fn node(&mut self, kind: SyntaxKind, mut children: Drain<Element>) -> GreenNode {
        let text = self.text;
        let count: usize = children
            .as_slice()
            .iter()
            .map(|child| match child {
                Element::Green(_) => 1,
                Element::Numbers(run) => count_tokens_of_run(&text[run.bytes()]),
            })
            .sum();

        let mut rest_of_run = FileRange::default();
        let next_child = |_| loop {
            if rest_of_run.start < rest_of_run.end {
                return self.take_from_run(&mut rest_of_run);
            }
            match children.next().expect("the children were counted") {
                Element::Green(green) => return green,
                Element::Numbers(run) => rest_of_run = run,
            }
        };
        GreenNode::new(kind.into(), (0..count).map(next_child))
    }

    /// Takes the first number, comma or white space off the run.
    fn take_from_run(&mut self, run: &mut FileRange) -> Green {
        let rest = &self.text.as_bytes()[run.bytes()];
        let kind = kind_in_run(rest[0]);
        let length = rest
            .iter()
            .take_while(|&&byte| kind_in_run(byte) == kind)
            .count();

        let range = FileRange::new(run.start, run.start + length as u32);
        run.start = range.end;
        if kind != SyntaxKind::Number {
            return self.written(kind, range).into();
        }

        let text: &'a str = &self.text[range.bytes()];
        let literal = self.literals.entry(text).or_insert_with(|| {
            let token = GreenToken::new(kind.into(), text);
            GreenNode::new(SyntaxKind::Literal.into(), [token.into()])
        });
        literal.clone().into()
    }

    /// A token that the file spells.
    fn written(&mut self, kind: SyntaxKind, range: FileRange) -> GreenToken {
        let text: &'a str = &self.text[range.bytes()];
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

/// The kind of the token that a byte of a run belongs to.
fn kind_in_run(byte: u8) -> SyntaxKind {
    match byte {
        b',' => SyntaxKind::Comma,
        ..=b' ' => SyntaxKind::Whitespace,
        _ => SyntaxKind::Number,
    }
}

fn count_tokens_of_run(run: &str) -> usize {
    let is_boundary = |[left, right]: &&[u8; 2]| kind_in_run(*left) != kind_in_run(*right);
    1 + run.as_bytes().array_windows().filter(is_boundary).count()
}

/// The pieces from a node's first real token to its last. A node without any is left out.
fn pieces_of(node: &Node, tokens: &[Token]) -> Option<RangeInclusive<usize>> {
    let own = &tokens[node.tokens.start as usize..node.tokens.end as usize];
    let first = own.iter().find(|token| !token.assumed)?;
    let last = own.iter().rfind(|token| !token.assumed)?;
    Some(first.piece as usize..=last.piece as usize)
}
