//! When an expression runs and what it changes, as far as its syntax tells.
//!
//! The answers err on the safe side. For example, every call is taken to have side effects.

use std::iter::successors;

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

/// Whether one of the node's own tokens has one of these kinds.
pub(super) fn has_operator(node: &SyntaxNode, operators: &[SyntaxKind]) -> bool {
    ast::token_kinds(node).any(|kind| operators.contains(&kind))
}

/// Whether the node itself calls or assigns.
pub(super) fn is_effect(node: &SyntaxNode) -> bool {
    match node.kind() {
        CallExpr | AssignExpr | PostfixExpr | StmtExpr | BuiltinExpr => true,
        PrefixExpr => has_operator(node, &[PlusPlus, MinusMinus]),
        _ => false,
    }
}

fn contains_effect(node: &SyntaxNode) -> bool {
    node.descendants().any(|inner| is_effect(&inner))
}

/// Whether evaluating the node may call, assign, or touch something volatile.
pub(super) fn has_effects(file: File, node: &SyntaxNode) -> bool {
    contains_effect(node) || has_expr(file, node, |_, expr| expr.ty.is_shared())
}

/// Whether the node is like `a[i]`, `s.m`, `p->m` or `*p`.
pub(super) fn is_memory_access(node: &SyntaxNode) -> bool {
    match node.kind() {
        IndexExpr | MemberExpr => true,
        PrefixExpr => has_operator(node, &[Star]),
        _ => false,
    }
}

/// Whether the expression stands for an object, not for its value: it is assigned to, or its
/// address or one of its members is taken.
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

/// Gives `((a + b))` for the `a + b` inside it.
pub(super) fn with_parentheses(node: &SyntaxNode) -> SyntaxNode {
    let mut outer = node.clone();
    while let Some(parent) = outer.parent()
        && parent.kind() == ParenExpr
    {
        outer = parent;
    }
    outer
}

/// The outermost expression or initialiser around `node` in its statement.
pub(super) fn full_expression(node: &SyntaxNode) -> SyntaxNode {
    let is_part = |outer: &SyntaxNode| {
        is_expr(outer) || matches!(outer.kind(), ArgList | InitList | InitEntry)
    };
    let outermost = node.ancestors().take_while(is_part).last();
    outermost.unwrap_or(node.clone())
}

/// What follows `node` in its expression, but may be evaluated before it. In `a + f()`, C leaves
/// the order open. In `a && f()`, it does not.
pub(super) fn unordered_with(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    let whole = full_expression(node);
    let orders_its_operands = |parent: SyntaxNode| {
        matches!(parent.kind(), CommaExpr | ConditionalExpr)
            || has_operator(&parent, &[AmpAmp, PipePipe])
    };

    node.ancestors()
        .take_while(move |operand| *operand != whole)
        .filter(move |operand| !operand.parent().is_some_and(orders_its_operands))
        .flat_map(|operand| successors(operand.next_sibling(), SyntaxNode::next_sibling))
}

/// The statement that evaluates `node` exactly once, and before any side effect of its own.
/// The expression can then be moved to just before that statement, or back from there.
pub(super) fn evaluated_first_by(node: &SyntaxNode) -> Option<SyntaxNode> {
    for part in node.ancestors() {
        let parent = part.parent()?;
        if parent.kind() == Block {
            return Some(part);
        }

        let follows_effect = earlier_siblings(&part).any(|earlier| contains_effect(&earlier));
        if follows_effect || !is_evaluated_once(&part, &parent) {
            return None;
        }
    }
    None
}

/// Whether each evaluation of `parent` evaluates its child `part` exactly once.
fn is_evaluated_once(part: &SyntaxNode, parent: &SyntaxNode) -> bool {
    let is_first = part.prev_sibling().is_none();

    match parent.kind() {
        ChainExpr => is_first || !has_operator(parent, &[AmpAmp, PipePipe]),
        ConditionalExpr | IfArm | IfStmt | SwitchStmt | CommaExpr => is_first,
        // Only the first variable counts, and only if it is initialised when the function runs.
        Declaration => earlier_siblings(part).all(|earlier| {
            earlier.kind() == Specifiers && !has_operator(&earlier, &[StaticKw, ExternKw])
        }),
        // An array's size is a part of its type.
        InitDeclarator => part.kind() != Declarator,
        ExprStmt | ReturnStmt | Condition | ParenExpr | PrefixExpr | PostfixExpr | CastExpr
        | AssignExpr | CallExpr | ArgList | IndexExpr | MemberExpr | InitList => true,
        _ => false,
    }
}

fn earlier_siblings(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    successors(node.prev_sibling(), SyntaxNode::prev_sibling)
}

/// Whether, before `node` runs, its statement may have a side effect or may read something that a
/// side effect could change.
pub(super) fn reads_before(file: File, node: &SyntaxNode, statement: &SyntaxNode) -> bool {
    let interferes = |part: SyntaxNode| is_effect(&part) || reads_changeable(file, &part);

    let mut earlier = statement
        .descendants()
        .filter(|part| part.text_range().end() <= node.text_range().start());
    if earlier.any(interferes) {
        return true;
    }

    // SysY evaluates from left to right.
    let mut unordered = unordered_with(node).flat_map(|later| later.descendants());
    !file.is_sysy() && unordered.any(interferes)
}

/// Whether the node itself reads something that a side effect could change.
fn reads_changeable(file: File, node: &SyntaxNode) -> bool {
    let is_changeable = match node.kind() {
        NameRef => !names_something_fixed(file, node),
        _ => is_memory_access(node),
    };

    // `x += 1` reads `x`, but `x = 1` and `&x` do not.
    let is_only_a_place = || {
        let parent = with_parentheses(node).parent();
        is_place(node) && parent.is_some_and(|parent| has_operator(&parent, &[Eq, Amp, Dot]))
    };
    is_changeable && !is_only_a_place()
}

fn names_something_fixed(file: File, name: &SyntaxNode) -> bool {
    let offset = file.range_of(name.text_range()).start;
    let Some(Occurrence { symbol, .. }) = file.occurrence_at(offset) else {
        return false;
    };

    let is_constant = symbol.value.is_some();
    // The name of an array or a function is only its address.
    let is_address = !symbol.ty.is_scalar() && symbol.ty.definition().is_none();
    // No SysY expression can assign to a local.
    let is_out_of_reach = file.is_sysy() && matches!(symbol.kind, SymbolKind::Local { .. });
    is_constant || is_address || is_out_of_reach
}
