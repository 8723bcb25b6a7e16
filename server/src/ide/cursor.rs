//! What is at a cursor: the word, the token, the expression and the item.
//!
//! The code may be half typed. It may also hold macro calls, which the tree has twice: the call is
//! one token of trivia, and the tokens that it expands to follow it. Those are called *spliced*,
//! since the file does not spell them there. A header's tokens are spliced too.

use std::iter::successors;

use glassc_hir::Item;
use glassc_hir::typed::{Body, Expr, ExprId, ExprKind, Procedure};
use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{FileRange, Parse, SyntaxNode, SyntaxToken, TreeRange};

use super::File;

impl<'db> File<'db> {
    /// The word that touches `offset`. The range is empty if there is none.
    pub(crate) fn word_around(self, offset: u32) -> FileRange {
        let (before, after) = self.text().split_at(offset as usize);
        let start = before.trim_end_matches(is_word_character).len();
        let end = self.text().len() - after.trim_start_matches(is_word_character).len();
        FileRange::new(start as u32, end as u32)
    }

    /// The token under the cursor. At the border of two, a word or a literal is preferred.
    pub(crate) fn token_at(self, offset: u32) -> Option<SyntaxToken> {
        let after = self.parse().token_at(offset);
        if after.as_ref().is_some_and(is_word_or_literal) {
            return after;
        }

        let before = self.token_of_byte_before(offset);
        before.filter(is_word_or_literal).or(after)
    }

    /// The token, which may be trivia, that holds the last byte before `offset`.
    pub(crate) fn token_of_byte_before(self, offset: u32) -> Option<SyntaxToken> {
        self.parse().token_at(offset.checked_sub(1)?)
    }

    /// The last token before `offset` that is not trivia. In a macro's arguments, it is the copy
    /// in the expansion.
    pub(crate) fn token_before(self, offset: u32) -> Option<SyntaxToken> {
        let last = self.token_of_byte_before(offset)?;
        if last.kind() == MacroCall
            && let Some(copy) = self.expanded_token_before(&last, offset)
        {
            return Some(copy);
        }

        successors(Some(last), SyntaxToken::prev_token).find(|token| !token.kind().is_trivia())
    }

    fn expanded_token_before(self, call: &SyntaxToken, offset: u32) -> Option<SyntaxToken> {
        let expansion = spliced_from(self.parse(), call.next_token());
        let is_after_call = offset >= self.range_of(call.text_range()).end;
        if is_after_call {
            return expansion.last();
        }

        let is_just_before_cursor = |copy: &SyntaxToken| {
            let span = self.parse().span(copy.text_range());
            let gap = self.text().get(span.range.end as usize..offset as usize);
            span.is_plain() && gap.is_some_and(|gap| gap.trim().is_empty())
        };
        expansion.filter(is_just_before_cursor).last()
    }

    /// The declaration or function at file scope that holds the token.
    pub(crate) fn item_of(self, token: &SyntaxToken) -> Option<Item<'db>> {
        let position = self.parse().item_before(token.text_range().start())?;
        let whole = self.parse().item_range(position);
        whole
            .contains_range(token.text_range())
            .then(|| self.items()[position])
    }

    /// The innermost function that holds the token.
    pub(crate) fn procedure_of(self, token: &SyntaxToken) -> Option<Procedure<'db>> {
        let item = self.item_of(token)?;
        let map = glassc_hir::source_map(self.db, item);

        let holds_token = |procedure: &Procedure| {
            map.tree_range(procedure.node())
                .contains_range(token.text_range())
        };
        glassc_hir::typeck(self.db, item)
            .procedures()
            .filter(holds_token)
            .last()
    }

    /// The typed expression that `node` spells, before any conversion.
    pub(crate) fn expr_of(self, node: &SyntaxNode) -> Option<(ExprId, &'db Expr)> {
        let item = self.item_of(&node.first_token()?)?;
        let body = glassc_hir::typeck(self.db, item);
        let map = glassc_hir::source_map(self.db, item);

        let inner = without_parentheses(node.clone());
        let is_spelled_by_node = |expr: &Expr| {
            let range = map.tree_range(expr.node);
            range == inner.text_range() || range == node.text_range()
        };

        // The checker may make several expressions of one node, and the last is the whole.
        written_exprs(body)
            .filter(|(_, expr)| is_spelled_by_node(expr))
            .filter(|(_, expr)| !is_deref_of_arrow(body, expr) && !expr.ty.is_error())
            .last()
    }

    /// Where a range of the tree is in the file.
    pub(crate) fn range_of(self, range: TreeRange) -> FileRange {
        self.parse().span(range).range
    }

    /// Where a node is in the file, unless one of its ends comes from a macro or a header.
    pub(crate) fn plain_range(self, node: &SyntaxNode) -> Option<FileRange> {
        let is_spliced = |token: SyntaxToken| self.parse().is_spliced(token.text_range());
        if is_spliced(node.first_token()?) || is_spliced(node.last_token()?) {
            return None;
        }
        Some(self.range_of(node.text_range()))
    }

    /// The text at [`Self::plain_range`].
    pub(crate) fn plain_text(self, node: &SyntaxNode) -> Option<&'db str> {
        Some(&self.text()[self.plain_range(node)?])
    }
}

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn is_word_or_literal(token: &SyntaxToken) -> bool {
    let kind = token.kind();
    let has_fixed_spelling = kind.spelling().is_some();
    !kind.is_trivia() && (kind.is_word() || !has_fixed_spelling)
}

pub(crate) fn parent_kind(token: &SyntaxToken) -> SyntaxKind {
    token.parent().map_or(Root, |parent| parent.kind())
}

/// The innermost node of this kind around `node`, which may be `node` itself.
pub(crate) fn enclosing(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxNode> {
    node.ancestors().find(|outer| outer.kind() == kind)
}

/// The run of spliced tokens that starts at `first`. After a macro call, it is the expansion.
pub(crate) fn spliced_from(
    parse: &Parse,
    first: Option<SyntaxToken>,
) -> impl Iterator<Item = SyntaxToken> {
    successors(first, SyntaxToken::next_token)
        .take_while(|token| parse.is_spliced(token.text_range()))
}

/// The innermost node that is still open after `token`. `None` at file scope.
pub(crate) fn open_after(token: &SyntaxToken) -> Option<SyntaxNode> {
    let open = token.parent_ancestors().find(|node| !closes(token, node))?;
    (open.kind() != Root).then_some(open)
}

fn closes(token: &SyntaxToken, node: &SyntaxNode) -> bool {
    let is_last = node.text_range().end() == token.text_range().end();
    match node.kind() {
        // A block whose `}` is not typed yet ends with its last statement, but it is still open.
        Block | FieldList => {
            is_last && token.kind() == RBrace && token.parent().as_ref() == Some(node)
        }
        _ => is_last && matches!(token.kind(), Semi | RBrace),
    }
}

/// Gives `a + b` for `((a + b))`.
pub(crate) fn without_parentheses(mut node: SyntaxNode) -> SyntaxNode {
    while node.kind() == ParenExpr
        && let Some(inner) = node.first_child()
    {
        node = inner;
    }
    node
}

/// The expressions that the user wrote, without those that the checker put around them.
pub(crate) fn written_exprs(body: &Body) -> impl Iterator<Item = (ExprId, &Expr)> {
    body.exprs().filter(|(_, expr)| {
        !matches!(
            expr.kind,
            ExprKind::Convert { implicit: true, .. }
                | ExprKind::AddressOf { implicit: true, .. }
                | ExprKind::OldValue
                | ExprKind::Operand
        )
    })
}

/// Whether `expr` is the `*p` that the checker makes of `p->`.
fn is_deref_of_arrow(body: &Body, expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Deref(pointer) if body[pointer].node == expr.node)
}
