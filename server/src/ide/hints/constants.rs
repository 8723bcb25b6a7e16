//! Hints that give the value of a constant expression or of an enumerator.
//!
//! ```text
//! int a[N * 2 ‹= 16›];
//! enum { RED ‹= 0›, GREEN = 5, BLUE ‹= 6› };
//! ```

use std::cmp::Reverse;

use glassc_hir::typed::{Expr, ExprKind};
use glassc_hir::{NodeId, Role, SymbolKind, Ty, Value};
use glassc_syntax::{SyntaxKind, TreeRange, tokenize};
use rustc_hash::FxHashSet;

use super::hint::Hint;
use super::subject::Subject;
use crate::config::HintKind;

/// An expression whose value the type checker knows.
struct Constant<'db> {
    range: TreeRange,
    value: Value,
    ty: &'db Ty,
}

pub(super) fn add(subject: &Subject, hints: &mut Vec<Hint>) {
    for Constant { range, value, ty } in outermost(constants(subject)) {
        if ty.is_arithmetic()
            && let Some(range) = subject.in_file(range)
            && !is_evident(&subject.file.text()[range.bytes()])
        {
            let label = format!("= {}", value.display(ty));
            hints.push(Hint::after(HintKind::Constants, range.end, label));
        }
    }

    add_enumerators(subject, hints);
}

/// Those of the item's declarators, such as the sizes of arrays, and then those of its body.
fn constants<'db>(subject: &Subject<'db>) -> Vec<Constant<'db>> {
    let body = subject.body;
    let mut constants = Vec::new();

    for &(node, value, ref ty) in &glassc_hir::declared(subject.file.db, subject.item).constants {
        let range = subject.map.tree_range(node);
        constants.push(Constant { range, value, ty });
    }

    // The 1 that `i++` adds is written nowhere, and has the whole expression as its node.
    let modifications: FxHashSet<_> = body
        .exprs()
        .filter(|(_, expr)| matches!(expr.kind, ExprKind::Modify { .. }))
        .map(|(_, expr)| expr.node)
        .collect();

    for (id, expr) in body.exprs() {
        if !modifications.contains(&expr.node)
            && is_computed(subject, expr)
            && let Some(value) = body.constant(id)
        {
            constants.push(Constant {
                range: subject.map.tree_range(expr.node),
                value,
                ty: &expr.ty,
            });
        }
    }
    constants
}

/// Whether the user wrote a computation. A literal is none, and nor is an implicit conversion.
fn is_computed(subject: &Subject, expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Constant => is_size(subject, expr.node),
        ExprKind::Convert { implicit: true, .. } => false,
        _ => true,
    }
}

/// The checker turns `sizeof` and the like into a plain constant. Only its first token tells.
fn is_size(subject: &Subject, node: NodeId) -> bool {
    let first = subject.first_token(node).map(|token| token.kind());
    first.is_some_and(|kind| kind.is_keyword() || kind == SyntaxKind::LParen)
}

/// Drops each constant that is a part of another.
fn outermost(mut constants: Vec<Constant<'_>>) -> Vec<Constant<'_>> {
    // The checker may make several expressions of one node. The last is the whole, so it must
    // come first.
    constants.reverse();
    constants.sort_by_key(|constant| (constant.range.start(), Reverse(constant.range.end())));
    constants.dedup_by(|inner, outer| outer.range.contains_range(inner.range));
    constants
}

/// Whether the text is a number or a name, perhaps with a sign, a cast or parentheses.
fn is_evident(text: &str) -> bool {
    use SyntaxKind::*;
    let is_wrapping = |kind: SyntaxKind| {
        matches!(kind, LParen | RParen) || kind.is_trivia() || kind.is_specifier()
    };

    let mut kinds = tokenize(text)
        .map(|(kind, _)| kind)
        .filter(|&kind| !is_wrapping(kind))
        .skip_while(|kind| matches!(kind, Plus | Minus));

    let is_size = matches!(kinds.next(), Some(SizeofKw | AlignofKw));
    !is_size && kinds.next().is_none()
}

/// Only an enumerator without `=` gets a hint.
fn add_enumerators(subject: &Subject, hints: &mut Vec<Hint>) {
    for occurrence in subject.file.occurrences_in(subject.item) {
        let symbol = occurrence.symbol;
        if symbol.kind != SymbolKind::Enumerator || occurrence.role != Role::Definition {
            continue;
        }

        let token = subject.first_token(occurrence.node);
        let name = token.and_then(|token| token.parent());
        if name.is_some_and(|name| name.next_sibling().is_none())
            && let Some(Value::Int(value)) = symbol.value
            && let Some(range) = subject.written(occurrence.node)
        {
            hints.push(Hint::after(
                HintKind::Constants,
                range.end,
                format!("= {value}"),
            ));
        }
    }
}
