//! Extracts the selected expression into a variable, where that cannot change what the program does.
//!
//! ```c
//! return «(p + 1)» * 2;    →    int value = p + 1;
//!                               return value * 2;
//! ```

use glassc_hir::typed::{ExprId, ExprKind};
use glassc_hir::{Item, Symbol, Ty};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{FileRange, SyntaxNode, tokenize};
use rustc_hash::FxHashSet;
use std::string::String;

use super::configurations::Configurations;
use super::effects::{
    evaluated_first_by, has_effects, has_operator, is_expr, is_place, reads_before, unordered_with,
    with_parentheses, without_parentheses,
};
use super::{Change, edit, layout, types};
use crate::ide::File;
use crate::ide::scan::{Library, mentions};

/// An expression, and the statement that it is to be moved out of.
struct Extraction<'db> {
    file: File<'db>,
    item: Item<'db>,
    /// With the parentheses around it.
    outer: SyntaxNode,
    /// Without any.
    inner: SyntaxNode,
    id: ExprId,
    ty: Ty,
    statement: SyntaxNode,
}

pub(super) fn variable(file: File, selection: FileRange) -> Option<Change> {
    let node = selected(file, selection).filter(|node| !is_place(node))?;
    let (id, expr) = file.expr_of(&node)?;
    let extraction = Extraction {
        file,
        item: file.item_of(&node.first_token()?)?,
        outer: with_parentheses(&node),
        statement: evaluated_first_by(&node)?,
        inner: without_parentheses(node),
        id,
        ty: match expr.ty.is_volatile() {
            true => expr.ty.unqualified(),
            false => expr.ty.clone(),
        },
    };

    let is_whole_statement = extraction.outer.parent()?.kind() == ExprStmt;
    if is_whole_statement || !extraction.fits_a_variable() || !extraction.can_run_earlier() {
        return None;
    }

    let edits = vec![extraction.edit()?];
    let configurations = Configurations::of(file);
    let is_safe = !configurations.varies(edits[0].range)
        && !configurations.depends_on_its_place(edits[0].range)
        && !configurations.moves_a_line_number(&edits)
        && !configurations.may_split_a_statement(extraction.item)
        && !configurations.may_have_another_type(extraction.item, &extraction.inner);
    is_safe.then(|| ("Extract into a variable".into(), edits))
}

fn selected(file: File, selection: FileRange) -> Option<SyntaxNode> {
    let text = &file.text()[selection];
    let start = selection.end - text.trim_start().len() as u32;
    let trimmed = FileRange::new(start, start + text.trim().len() as u32);

    let around = file.parse().token_at(start)?.parent_ancestors();
    around
        .filter(is_expr)
        .find(|node| file.plain_range(node) == Some(trimmed))
}

impl Extraction<'_> {
    /// Whether a variable with the expression's value would mean the same in its place.
    fn fits_a_variable(&self) -> bool {
        let Self { file, ty, .. } = self;
        let parent = self.outer.parent().map(|parent| parent.kind());

        let body = glassc_hir::typeck(file.db, self.item);
        let becomes_a_pointer = body.exprs().any(|(_, expr)| {
            matches!(expr.kind, ExprKind::Convert { operand, .. } if operand == self.id)
                && expr.ty.pointee().is_some()
        });
        let is_null_pointer = ty.is_integer() && becomes_a_pointer;

        // A string may fill an array, and the name of a function may be one that has no address.
        let is_initializer = matches!(parent, Some(InitDeclarator | InitList));
        let may_fill_an_array = self.inner.kind() == StringLiteral && is_initializer;
        let is_callee = parent == Some(CallExpr) && self.inner.kind() == NameRef;

        (ty.is_arithmetic() || (ty.is_scalar() && !file.is_sysy()))
            && !(is_null_pointer || may_fill_an_array || is_callee)
            && !types::is_inspected(&self.outer)
            && !types::may_be_a_bit_field(*file, &self.inner, ty)
            && types::can_be_written(*file, ty, &self.statement)
    }

    /// Whether the expression gives and does the same just before its statement.
    fn can_run_earlier(&self) -> bool {
        let Self { file, item, .. } = *self;
        let map = glassc_hir::source_map(file.db, item);
        let is_within =
            |node: &SyntaxNode, id| node.text_range().contains_range(map.tree_range(id));
        let is_new = |symbol: &Symbol| {
            let place = symbol.place.filter(|place| place.item == item.id());
            place.is_some_and(|place| is_within(&self.statement, place.node))
        };

        let mut occurrences = file.occurrences_in(item);
        if occurrences.any(|found| is_within(&self.inner, found.node) && is_new(found.symbol)) {
            return false;
        }
        if has_effects(file, &self.inner) {
            return !reads_before(file, &self.outer, &self.statement);
        }

        let reads_memory = types::has_expr(file, &self.inner, |_, expr| {
            matches!(
                expr.kind,
                ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Index { .. }
            )
        });
        let mut unordered = unordered_with(&self.outer);
        file.is_sysy() || !reads_memory || !unordered.any(|later| has_effects(file, &later))
    }

    /// One edit, since editors disagree on the order of two that start at one place.
    fn edit(&self) -> Option<glassc_syntax::Edit> {
        let file = self.file;
        let start = file.plain_range(&self.statement)?.start;
        let replaced = file.plain_range(&self.outer)?;
        let name = unused_name(file)?;

        let value = match file.plain_range(&self.inner) {
            Some(range) if self.inner.kind() != CommaExpr => &file.text()[range],
            _ => &file.text()[replaced],
        };
        let declaration = format!("{} = {value};", self.declarator(&name));

        let mut text = layout::insert_before(file.text(), start, &declaration).text;
        text += &file.text()[FileRange::new(start, replaced.start)];
        // `return(a)` needs a space once its parentheses are gone.
        if file.word_around(replaced.start).start < replaced.start {
            text.push(' ');
        }
        Some(edit(FileRange::new(start, replaced.end), text + &name))
    }

    fn declarator(&self, name: &str) -> String {
        // A SysY constant can only be made of constants.
        let specifiers = self.statement.first_child();
        let is_constant = self.file.is_sysy()
            && specifiers
                .is_some_and(|node| node.kind() == Specifiers && has_operator(&node, &[ConstKw]));

        let declarator = self.ty.declaration(name);
        if is_constant && !self.ty.is_const() {
            format!("const {declarator}")
        } else {
            declarator
        }
    }
}

/// A name that neither the file nor a header spells: a macro could bring it into the function.
fn unused_name(file: File) -> Option<String> {
    let parse = file.parse();
    let taken: FxHashSet<_> = tokenize(file.text())
        .map(|(_, range)| &file.text()[range])
        .collect();
    let is_free = |name: &String| {
        let mut headers = parse.headers().map(|(_, header, _)| header);
        let is_in_own_header = headers
            .any(|header| !Library::of(file).holds(&header.path) && mentions(&header.text, name));
        !taken.contains(name.as_str())
            && !is_in_own_header
            && parse.macro_definitions(name).next().is_none()
    };

    let numbered = (2..).map(|number| format!("value{number}"));
    std::iter::once("value".to_owned())
        .chain(numbered)
        .find(is_free)
}
