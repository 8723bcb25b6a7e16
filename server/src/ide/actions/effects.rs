//! When an expression runs, and what it changes, as far as its syntax tells.

use glassc_hir::SymbolKind;
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxKind, SyntaxNode};

use super::types::has_expr;
use crate::ide::File;
use crate::ide::symbols::Occurrence;

pub(super) fn is_expr(node: &SyntaxNode) -> bool {
    ast::Expr::can_cast(node.kind())
}

pub(super) fn has_operator(node: &SyntaxNode, operators: &[SyntaxKind]) -> bool {
    ast::token_kinds(node).any(|kind| operators.contains(&kind))
}

/// Whether the node itself calls or assigns.
pub(super) fn is_effect(node: &SyntaxNode) -> bool {
    matches!(
        node.kind(),
        CallExpr | AssignExpr | PostfixExpr | StmtExpr | BuiltinExpr
    ) || (node.kind() == PrefixExpr && has_operator(node, &[PlusPlus, MinusMinus]))
}

/// Whether evaluating the node may call, assign, or touch something volatile.
pub(super) fn has_effects(file: File, node: &SyntaxNode) -> bool {
    node.descendants().any(|inner| is_effect(&inner))
        || has_expr(file, node, |_, expr| expr.ty.is_volatile())
}

/// The node without the parentheses that it consists of.
pub(super) fn without_parentheses(mut node: SyntaxNode) -> SyntaxNode {
    while let Some(inner) = node.first_child().filter(|_| node.kind() == ParenExpr) {
        node = inner;
    }
    node
}

/// The outermost expression or initialiser around `node` in its statement.
pub(super) fn full_expression(node: &SyntaxNode) -> SyntaxNode {
    let is_part = |outer: &SyntaxNode| {
        is_expr(outer) || matches!(outer.kind(), ArgList | InitList | InitEntry)
    };
    let outermost = node.ancestors().take_while(is_part).last();
    outermost.unwrap_or(node.clone())
}

/// What follows `node` in its expression, but may be evaluated before it, since C leaves the order open.
pub(super) fn unordered_with(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    let whole = full_expression(node);
    let is_unordered = |inner: &SyntaxNode| {
        inner.parent().is_some_and(|parent| {
            !matches!(parent.kind(), CommaExpr | ConditionalExpr)
                && !has_operator(&parent, &[AmpAmp, PipePipe])
        })
    };

    node.ancestors()
        .take_while(move |inner| *inner != whole)
        .filter(is_unordered)
        .flat_map(|inner| std::iter::successors(inner.next_sibling(), SyntaxNode::next_sibling))
}

/// The node with the parentheses around it.
pub(super) fn with_parentheses(node: &SyntaxNode) -> SyntaxNode {
    std::iter::successors(Some(node.clone()), |it| {
        it.parent().filter(|it| it.kind() == ParenExpr)
    })
    .last()
    .unwrap_or(node.clone())
}

/// Whether the expression is assigned to, or has its address taken.
pub(super) fn is_place(node: &SyntaxNode) -> bool {
    let node = with_parentheses(node);
    node.parent().is_some_and(|parent| match parent.kind() {
        AssignExpr => node.prev_sibling().is_none(),
        PostfixExpr => true,
        PrefixExpr => has_operator(&parent, &[PlusPlus, MinusMinus, Amp]),
        MemberExpr => has_operator(&parent, &[Dot]),
        _ => false,
    })
}

/// The statement that evaluates `node` exactly once, and before any side effect of its own. So the expression can be
/// moved to just before that statement, or back.
pub(super) fn evaluated_first_by(node: &SyntaxNode) -> Option<SyntaxNode> {
    for inner in node.ancestors() {
        let parent = inner.parent()?;
        let earlier = || std::iter::successors(inner.prev_sibling(), SyntaxNode::prev_sibling);
        let is_first = inner.prev_sibling().is_none();
        let is_certain = match parent.kind() {
            Block => return Some(inner),
            ChainExpr => is_first || !has_operator(&parent, &[AmpAmp, PipePipe]),
            ConditionalExpr | IfArm | IfStmt | SwitchStmt | CommaExpr => is_first,
            Declaration => earlier()
                .all(|it| it.kind() == Specifiers && !has_operator(&it, &[StaticKw, ExternKw])),
            InitDeclarator => inner.kind() != Declarator,
            ExprStmt | ReturnStmt | Condition | ParenExpr | PrefixExpr | PostfixExpr | CastExpr
            | AssignExpr | CallExpr | ArgList | IndexExpr | MemberExpr | InitList => true,
            _ => false,
        };
        if !is_certain || earlier().any(|it| it.descendants().any(|it| is_effect(&it))) {
            return None;
        }
    }
    None
}

/// Whether its statement may read something before `node` that a side effect could change.
pub(super) fn reads_before(file: File, node: &SyntaxNode, statement: &SyntaxNode) -> bool {
    let is_constant = |it: &SyntaxNode| {
        file.occurrence_at(file.range_of(it.text_range()).start)
            .is_some_and(|Occurrence { symbol, .. }| {
                // No SysY expression can assign to a local. An array's name is only its address.
                let is_out_of_reach =
                    file.is_sysy() && matches!(symbol.kind, SymbolKind::Local { .. });
                symbol.value.is_some()
                    || !(symbol.ty.is_scalar() || symbol.ty.definition().is_some())
                    || is_out_of_reach
            })
    };
    let is_read = |it: &SyntaxNode| match it.kind() {
        NameRef => !is_constant(it),
        kind => {
            matches!(kind, IndexExpr | MemberExpr)
                || (kind == PrefixExpr && has_operator(it, &[Star]))
        }
    };
    // `x += 1` reads `x`, which `x = 1` and `&x` do not.
    let is_only_a_place = |inner: &SyntaxNode| {
        let parent = with_parentheses(inner).parent();
        is_place(inner) && parent.is_some_and(|parent| has_operator(&parent, &[Eq, Amp, Dot]))
    };

    let earlier = statement
        .descendants()
        .filter(|inner| inner.text_range().end() <= node.text_range().start());
    // SysY evaluates from left to right.
    let unordered = unordered_with(node)
        .filter(|_| !file.is_sysy())
        .flat_map(|later| later.descendants());
    earlier
        .chain(unordered)
        .any(|inner| is_effect(&inner) || (is_read(&inner) && !is_only_a_place(&inner)))
}
