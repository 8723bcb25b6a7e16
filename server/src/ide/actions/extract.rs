//! Extracts the selected expression into a variable, where that cannot change what the program does.

use glassc_hir::typed::ExprKind;
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{FileRange, SyntaxNode, ast, tokenize};

use super::effects::{
    evaluated_first_by, has_effects, has_operator, is_expr, is_place, reads_before,
    with_parentheses,
};
use super::{Change, edit, layout};
use crate::ide::File;

fn selected(file: File, selection: FileRange) -> Option<SyntaxNode> {
    let text = &file.text()[selection];
    let start = selection.end - text.trim_start().len() as u32;
    let trimmed = FileRange::new(start, start + text.trim().len() as u32);
    file.parse()
        .token_at(start)?
        .parent_ancestors()
        .filter(is_expr)
        .find(|it| file.plain_range(it) == Some(trimmed))
}

pub(super) fn variable(file: File, selection: FileRange) -> Option<Change> {
    let node = selected(file, selection).filter(|it| !is_place(it))?;
    let (statement, outer) = (evaluated_first_by(&node)?, with_parentheses(&node));
    let item = file.item_of(&node.first_token()?)?;
    let (body, (id, expr)) = (glassc_hir::typeck(file.db, item), file.expr_of(&node)?);
    let is_bit_field = matches!(expr.kind, ExprKind::Member { base, field } if body[base].ty.definition()?.fields[field as usize].bits.is_some());
    let is_null_pointer = body.exprs().any(|(_, it)| {
        matches!(it.kind, ExprKind::Convert { operand, .. } if operand == id)
            && it.ty.pointee().is_some()
    });
    let is_nameable = (expr.ty.is_arithmetic() || (expr.ty.is_scalar() && !file.is_sysy()))
        && !expr.ty.to_string().contains('{');
    if !is_nameable
        || is_bit_field
        || (is_null_pointer && expr.ty.is_integer())
        || outer.parent()?.kind() == ExprStmt
    {
        return None;
    }
    let (at, replaced) = (
        file.plain_range(&statement)?.start,
        file.plain_range(&outer)?,
    );
    let map = glassc_hir::source_map(file.db, item);
    let is_new = |it: &glassc_hir::Symbol| {
        it.place.is_some_and(|at| {
            at.item == item.id()
                && statement
                    .text_range()
                    .contains_range(map.tree_range(at.node))
        })
    };
    let uses_own_variable = file
        .occurrences_in(item)
        .any(|it| node.text_range().contains_range(map.tree_range(it.node)) && is_new(it.symbol));
    if uses_own_variable || (has_effects(file, &node) && reads_before(file, &node, &statement)) {
        return None;
    }

    let taken: rustc_hash::FxHashSet<_> = tokenize(file.text())
        .map(|(_, range)| &file.text()[range])
        .collect();
    let mut names =
        std::iter::once("value".to_owned()).chain((2..).map(|number| format!("value{number}")));
    let name = names.find(|name| {
        !taken.contains(name.as_str()) && file.parse().macro_definitions(name).next().is_none()
    })?;
    // A SysY constant can only be made of constants.
    let is_constant = file.is_sysy()
        && statement
            .first_child()
            .is_some_and(|it| it.kind() == Specifiers && has_operator(&it, &[ConstKw]));
    let ty = expr.ty.declaration(&name);
    let ty = if is_constant && !expr.ty.is_const() {
        format!("const {ty}")
    } else {
        ty
    };
    let inner = Some(node.clone())
        .filter(|it| it.kind() == ParenExpr)
        .and_then(|it| it.first_child())
        .unwrap_or(node);
    let value = &file.text()[file.plain_range(&inner).unwrap_or(replaced)];
    let value = if ast::token_kinds(&inner).any(|it| it == Comma) {
        format!("({value})")
    } else {
        value.into()
    };
    let mut declaration = layout::insert_before(file.text(), at, &format!("{ty} = {value};"));
    // `return(a)` needs a space once its parentheses are gone.
    let name = if file.word_around(replaced.start).start < replaced.start {
        format!(" {name}")
    } else {
        name
    };
    // Editors disagree on the order of two edits that start at one place.
    declaration.text += &file.text()[FileRange::new(at, replaced.start)];
    Some((
        "Extract into a variable".into(),
        vec![edit(
            FileRange::new(at, replaced.end),
            declaration.text + &name,
        )],
    ))
}
