//! When an expression runs, and what it changes, as far as its syntax tells.

use glassc_hir::SymbolKind;
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxKind, SyntaxNode};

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

pub(super) fn has_effects(file: File, node: &SyntaxNode) -> bool {
    let is_volatile = |it: &SyntaxNode| {
        let symbol = (it.kind() == NameRef)
            .then(|| file.occurrence_at(file.range_of(it.text_range()).start))
            .flatten();
        symbol.is_some_and(|it| {
            it.symbol.ty.is_volatile() || it.symbol.ty.pointee().is_some_and(|it| it.is_volatile())
        })
    };
    node.descendants()
        .any(|it| is_effect(&it) || is_volatile(&it))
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

/// Whether its statement reads something before `node` that a side effect could change.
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
    let mut earlier = statement
        .descendants()
        .filter(|it| it.text_range().end() <= node.text_range().start());
    earlier.any(|it| is_read(&it) && !is_place(&it))
}
