//! Hints from the type checker: parameter names, the values of constant expressions, and implicit conversions.

use std::cmp::Reverse;

use glassc_hir::typed::{Body, ExprId, ExprKind};
use glassc_hir::{BUILT_IN_FOLDER, NodeId, Role, Symbol, SymbolKind, Ty, Value};
use glassc_syntax::{SyntaxKind, tokenize};
use rustc_hash::FxHashSet;

use super::{Hint, Padding, Subject};
use crate::config::HintKind;

pub(super) fn parameters(subject: &Subject, hints: &mut Vec<Hint>) {
    let body = subject.body;
    for (_, expr) in body.exprs() {
        let ExprKind::Call {
            callee,
            ref arguments,
        } = expr.kind
        else {
            continue;
        };
        let Some(signature) = body[callee].ty.pointee().and_then(Ty::signature) else {
            continue;
        };
        let is_library = called(body, callee).is_some_and(|symbol| is_built_in(subject, symbol));
        // Nobody wonders what the argument of `putint` or `sqrt` is, or the first of `printf`.
        if is_library && signature.parameters.len() == 1 {
            continue;
        }
        for (parameter, &argument) in signature.parameters.iter().zip(arguments) {
            let (Some(name), Some(range)) = (&parameter.name, subject.written(body[argument].node))
            else {
                continue;
            };
            let name = if is_library {
                name.trim_start_matches('_')
            } else {
                name
            };
            if !name.is_empty() && !says(&subject.file.text()[range.bytes()], name) {
                let hint = Hint::after(HintKind::Parameters, range.start, format!("{name}:"));
                hints.push(Hint {
                    padding: Padding::After,
                    ..hint
                });
            }
        }
    }
}

fn called(body: &Body, callee: ExprId) -> Option<&Symbol> {
    let ExprKind::AddressOf { place, .. } = body[callee].kind else {
        return None;
    };
    if let ExprKind::Global(symbol) = body[place].kind {
        Some(&body.facts[symbol])
    } else {
        None
    }
}

fn is_built_in(subject: &Subject, symbol: &Symbol) -> bool {
    let header = |place: glassc_hir::Place| place.span(subject.file.db, subject.file.unit)?.header;
    symbol.place.is_none_or(|place| {
        header(place).is_some_and(|(header, _)| header.path.starts_with(BUILT_IN_FOLDER))
    })
}

/// Whether an argument already tells the parameter's name, as `n - 1`, `&count`, `p->size` and `max_len` do.
fn says(argument: &str, name: &str) -> bool {
    use SyntaxKind::*;
    const MAX_TOKENS: usize = 8;
    let tokens: Vec<_> = tokenize(argument)
        .filter(|(kind, _)| !kind.is_trivia())
        .take(MAX_TOKENS + 1)
        .collect();
    let is_plain = |&(kind, _): &(_, _)| {
        matches!(
            kind,
            Ident | Dot | Arrow | Amp | Star | Plus | Minus | Slash | Number
        )
    };
    let names = tokens.split_inclusive(|(kind, _)| !matches!(kind, Ident | Dot | Arrow));
    let mut last_names = names.filter_map(|path| path.iter().rfind(|(kind, _)| *kind == Ident));
    let (Some(&(_, only)), None) = (last_names.next(), last_names.next()) else {
        return false;
    };
    let [word, name] =
        [&argument[only], name].map(|it| format!("_{}_", it.trim_matches('_').to_lowercase()));
    tokens.len() <= MAX_TOKENS && tokens.iter().all(is_plain) && word.contains(&name)
}

pub(super) fn constants(subject: &Subject, hints: &mut Vec<Hint>) {
    let (body, header) = (
        subject.body,
        glassc_hir::declared(subject.file.db, subject.item),
    );
    // The 1 that `i++` adds is written nowhere, and has the whole expression as its node.
    let steps: FxHashSet<_> = body
        .exprs()
        .filter(|(_, expr)| matches!(expr.kind, ExprKind::Modify { .. }))
        .map(|(_, expr)| expr.node)
        .collect();
    let in_body = body
        .exprs()
        .filter(|(_, expr)| !steps.contains(&expr.node))
        .filter(|(_, expr)| expr.kind != ExprKind::Constant || is_size(subject, expr.node));
    let in_body = in_body.filter_map(|(id, expr)| {
        let is_made_up = matches!(expr.kind, ExprKind::Convert { implicit: true, .. });
        Some((
            expr.node,
            body.constant(id).filter(|_| !is_made_up)?,
            &expr.ty,
        ))
    });
    let all = header
        .constants
        .iter()
        .map(|(node, value, ty)| (*node, *value, ty))
        .chain(in_body);
    let mut all: Vec<_> = all
        .map(|(node, value, ty)| (subject.map.tree_range(node), value, ty))
        .collect();
    // The outermost comes first, and of those with one range the last is the whole.
    all.reverse();
    all.sort_by_key(|(range, ..)| (range.start(), Reverse(range.end())));
    all.dedup_by(|inner, outer| outer.0.contains_range(inner.0));
    for (range, value, ty) in all.into_iter().filter(|(.., ty)| ty.is_arithmetic()) {
        let written = subject
            .in_file(range)
            .filter(|range| !is_evident(&subject.file.text()[range.bytes()]));
        hints.extend(written.map(|range| {
            Hint::after(
                HintKind::Constants,
                range.end,
                format!("= {}", value.display(ty)),
            )
        }));
    }
    enumerators(subject, hints);
}

fn is_size(subject: &Subject, node: NodeId) -> bool {
    let first = subject.token_at(subject.map.tree_range(node).start());
    first.is_some_and(|first| first.kind().is_keyword() || first.kind() == SyntaxKind::LParen)
}

/// A number or a name, perhaps with a sign, a cast or parentheses.
fn is_evident(text: &str) -> bool {
    use SyntaxKind::*;
    let is_wrapping = |kind: SyntaxKind| {
        matches!(kind, LParen | RParen) || kind.is_trivia() || kind.is_specifier()
    };
    let kinds = tokenize(text)
        .map(|(kind, _)| kind)
        .filter(|&kind| !is_wrapping(kind));
    let mut kinds = kinds.skip_while(|kind| matches!(kind, Plus | Minus));
    !matches!(kinds.next(), Some(SizeofKw | AlignofKw)) && kinds.next().is_none()
}

/// Those whose value is implied.
fn enumerators(subject: &Subject, hints: &mut Vec<Hint>) {
    for it in subject.file.occurrences_in(subject.item) {
        if let (SymbolKind::Enumerator, Role::Definition, Some(Value::Int(value))) =
            (&it.symbol.kind, it.role, it.symbol.value)
            && let Some(name) = subject
                .token_at(subject.map.tree_range(it.node).start())
                .and_then(|it| it.parent())
            && name.next_sibling().is_none()
        {
            hints.extend(
                subject
                    .written(it.node)
                    .map(|it| Hint::after(HintKind::Constants, it.end, format!("= {value}"))),
            );
        }
    }
}

/// Each is shown as the cast that it amounts to.
pub(super) fn conversions(subject: &Subject, hints: &mut Vec<Hint>) {
    use ExprKind::*;
    let (body, first) = (subject.body, hints.len());
    for (id, expr) in body.exprs() {
        let (operand, ty) = match expr.kind {
            Convert {
                operand,
                implicit: true,
            } if !is_made_up(body, operand) => (operand, &expr.ty),
            // `x += i` converts `i` as `x + i` does.
            Modify { operand, value, .. } => match body[unconverted(body, value)].kind {
                Binary(_, _, right) => (operand, &body[right].ty),
                _ => continue,
            },
            _ => continue,
        };
        let inner = &body[operand];
        let keeps_number = body.constant(operand).is_some_and(|value| {
            ty.is_integer()
                && inner.ty.is_integer()
                && body.constant(id).is_none_or(|converted| converted == value)
        });
        let is_news =
            ty.is_arithmetic() && inner.ty.is_arithmetic() && !ty.matches_unqualified(&inner.ty);
        if !is_news
            || keeps_number
            || (matches!(expr.kind, Modify { .. }) && inner.node == expr.node)
        {
            continue;
        }
        let own = subject.map.tree_range(inner.node);
        let before = subject
            .token_at(own.start())
            .and_then(|first| first.prev_token()?.parent());
        let parentheses = before
            .filter(|it| it.kind() == SyntaxKind::ParenExpr)
            .map(|it| it.text_range() + subject.start);
        let parentheses = parentheses.filter(|it| u32::from(it.len()) == u32::from(own.len()) + 2);
        let Some(range) = subject.in_file(parentheses.unwrap_or(own)) else {
            continue;
        };
        let is_operation = matches!(
            inner.kind,
            Binary(..) | Logical { .. } | Conditional(..) | Assign { .. } | Modify { .. }
        );
        let is_loose = is_operation && parentheses.is_none();
        let tight = |offset, label| Hint {
            padding: Padding::Neither,
            ..Hint::after(HintKind::Conversions, offset, label)
        };
        let cast = tight(
            range.start,
            format!("({}){}", ty.unqualified(), if is_loose { "(" } else { "" }),
        );
        hints.push(Hint {
            tooltip: Some(format!("converted from {}", inner.ty.unqualified())),
            ..cast
        });
        hints.extend(is_loose.then(|| tight(range.end, ")".into())));
    }
    // An outer cast goes before the inner ones.
    hints[first..].reverse();
}

fn unconverted(body: &Body, expr: ExprId) -> ExprId {
    if let ExprKind::Convert {
        operand,
        implicit: true,
    } = body[expr].kind
    {
        unconverted(body, operand)
    } else {
        expr
    }
}

/// Whether it is one of the parts into which the checker takes `a += b` apart.
fn is_made_up(body: &Body, expr: ExprId) -> bool {
    let left = if let ExprKind::Binary(_, left, _) = body[expr].kind {
        left
    } else {
        expr
    };
    matches!(
        body[unconverted(body, left)].kind,
        ExprKind::OldValue | ExprKind::Operand
    )
}
