//! What surrounds a cursor in half-typed code: the word, the token before it, and the names in scope.

use std::cmp::Reverse;
use std::sync::Arc;

use glassc_hir::typed::{Expr, ExprId};
use glassc_hir::{Item, Role, Symbol, SymbolKind};
use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{FileRange, SyntaxNode, SyntaxToken, TreeRange};
use rustc_hash::FxHashSet;

use super::File;
use super::hover::written_exprs;

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub(crate) fn parent_kind(token: &SyntaxToken) -> SyntaxKind {
    token.parent().map_or(Root, |parent| parent.kind())
}

/// The innermost node that is still open after `token`.
pub(crate) fn open_after(token: &SyntaxToken) -> Option<SyntaxNode> {
    let is_closed = |node: &SyntaxNode| {
        let lacks_brace = matches!(node.kind(), Block | FieldList)
            && (token.kind(), token.parent()) != (RBrace, Some(node.clone()));
        matches!(token.kind(), Semi | RBrace)
            && node.text_range().end() == token.text_range().end()
            && !lacks_brace
    };
    token
        .parent_ancestors()
        .find(|node| !is_closed(node))
        .filter(|node| node.kind() != Root)
}

impl<'db> File<'db> {
    pub(crate) fn range_of(self, range: TreeRange) -> FileRange {
        self.parse().span(range).range
    }

    /// Where a node stands, unless a macro or a header spelled a part of it.
    pub(crate) fn plain_range(self, node: &SyntaxNode) -> Option<FileRange> {
        let is_own = |token: Option<SyntaxToken>| {
            token.is_some_and(|it| !self.parse().is_spliced(it.text_range()))
        };
        (is_own(node.first_token()) && is_own(node.last_token()))
            .then(|| self.range_of(node.text_range()))
    }

    pub(crate) fn word_around(self, offset: u32) -> FileRange {
        let (before, after) = self.text().split_at(offset as usize);
        let start = before.trim_end_matches(is_word_character).len();
        FileRange::new(
            start as u32,
            (self.text().len() - after.trim_start_matches(is_word_character).len()) as u32,
        )
    }

    /// The last token of the grammar that ends at or before `offset`. In a macro's arguments, it is the copy in the
    /// expansion.
    pub(crate) fn token_before(self, offset: u32) -> Option<SyntaxToken> {
        let (parse, last) = (self.parse(), self.parse().token_at(offset.checked_sub(1)?)?);
        if last.kind() == MacroCall {
            let spliced = std::iter::successors(last.next_token(), SyntaxToken::next_token)
                .take_while(|it| parse.is_spliced(it.text_range()));
            let is_inside = offset < self.range_of(last.text_range()).end;
            let precedes = |it: &SyntaxToken| {
                let span = parse.span(it.text_range());
                !is_inside
                    || (span.is_plain()
                        && self
                            .text()
                            .get(span.range.end as usize..offset as usize)
                            .is_some_and(|gap| gap.trim().is_empty()))
            };
            if let Some(copy) = spliced.filter(precedes).last() {
                return Some(copy);
            }
        }
        std::iter::successors(Some(last), SyntaxToken::prev_token)
            .find(|token| !token.kind().is_trivia())
    }

    /// The typed expression that `node` spells, before any conversion.
    pub(crate) fn expr_of(self, node: &SyntaxNode) -> Option<(ExprId, &'db Expr)> {
        let inner = std::iter::successors(Some(node.clone()), |it| {
            it.first_child().filter(|_| it.kind() == ParenExpr)
        })
        .last()?;
        let item = self.item_of(&node.first_token()?)?;
        let (body, map) = (
            glassc_hir::typeck(self.db, item),
            glassc_hir::source_map(self.db, item),
        );
        let spells = |range| range == inner.text_range() || range == node.text_range();
        // The checker may make several of one node, and the last is the whole.
        let found = written_exprs(body)
            .filter(|(_, expr)| spells(map.tree_range(expr.node)) && !is_pointee_of(body, expr));
        found.filter(|(_, expr)| !expr.ty.is_error()).last()
    }

    /// The symbols that a name typed after `anchor` could mean, the nearest first.
    pub(crate) fn visible_after(self, anchor: Option<&SyntaxToken>) -> Vec<&'db Arc<Symbol>> {
        let position =
            anchor.and_then(|anchor| self.parse().item_before(anchor.text_range().start()));
        let item = position.map(|position| glassc_hir::items(self.db, self.unit)[position]);
        let mut all = item
            .zip(anchor)
            .map(|(item, anchor)| self.locals_after(item, anchor))
            .unwrap_or_default();
        let mut seen = FxHashSet::default();
        all.extend(glassc_hir::globals_visible_at(self.db, self.unit, item));
        all.retain(|symbol| {
            seen.insert((
                &symbol.name,
                symbol.kind == SymbolKind::Tag,
                matches!(symbol.kind, SymbolKind::Label(_)),
            ))
        });
        all
    }

    fn locals_after(self, item: Item<'db>, anchor: &SyntaxToken) -> Vec<&'db Arc<Symbol>> {
        let (map, Some(open)) = (glassc_hir::source_map(self.db, item), open_after(anchor)) else {
            return Vec::new();
        };
        let declarations = self
            .occurrences_in(item)
            .filter(|it| matches!(it.role, Role::Declaration | Role::Definition));
        let mut visible: Vec<_> = declarations
            .filter(|it| {
                it.symbol
                    .scope
                    .is_some_and(|scope| map.tree_range(scope).contains_range(open.text_range()))
            })
            .filter(|it| {
                map.tree_range(it.node).end() <= anchor.text_range().end()
                    || matches!(it.symbol.kind, SymbolKind::Label(_))
            })
            .collect();
        visible.sort_by_key(|it| Reverse(map.tree_range(it.node).start()));
        visible.into_iter().map(|it| it.symbol).collect()
    }
}

/// Whether `expr` is the `*p` that the checker makes of `p->`.
fn is_pointee_of(body: &glassc_hir::typed::Body, expr: &Expr) -> bool {
    matches!(expr.kind, glassc_hir::typed::ExprKind::Deref(pointer) if body[pointer].node == expr.node)
}
