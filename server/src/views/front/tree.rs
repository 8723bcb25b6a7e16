//! The part of the syntax tree that a request asks for.

use glassc_syntax::{SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};
use salsa::Database as _;

use crate::views::Request;

/// The function's node in the file's tree, or else the root.
pub(super) fn shown_node(request: &Request) -> SyntaxNode {
    let root = glassc_hir::parse(request.db, request.unit).syntax();
    let Some(function) = request.function else {
        return root;
    };

    let element = root.covering_element(function.tree_range(request.db));
    element.into_node().unwrap_or(root)
}

/// The tokens that the parser reads: no comments, spaces, directives or macro calls.
pub(super) fn grammar_tokens(request: &Request) -> impl Iterator<Item = SyntaxToken> {
    preprocessed_tokens(request).filter(|token| token.kind() != SyntaxKind::Skipped)
}

/// The tokens that the preprocessor hands on, with any that the parser drops as one too many.
pub(super) fn preprocessed_tokens(request: &Request) -> impl Iterator<Item = SyntaxToken> {
    shown_node(request)
        .descendants_with_tokens()
        .filter_map(SyntaxElement::into_token)
        .filter(|token| !token.kind().is_trivia() || token.kind() == SyntaxKind::Skipped)
        .inspect(|_| request.db.unwind_if_revision_cancelled())
}
