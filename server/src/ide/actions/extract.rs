//! Extracts the selected expression into a new variable.
//!
//! ```before
//! int area(int side) {
//!     return «(side + 1)» * 2;
//! }
//! ```
//! ```after
//! int area(int side) {
//!     int value = side + 1;
//!     return value * 2;
//! }
//! ```
//!
//! The expression moves to just before its statement. The action is offered only if the program
//! then does the same, which takes four things:
//!
//! 1. The statement evaluates the expression exactly once. So it is not a loop's condition, and it
//!    is not on the right of `&&`.
//! 2. A variable can stand in its place. So it is not assigned to, or an operand of `sizeof`.
//! 3. It gives and does the same when it runs before the rest of the statement.
//! 4. All this also holds when the `#if`s go another way.

use std::string::String;

use glassc_hir::typed::{ExprId, ExprKind};
use glassc_hir::{Item, Symbol, Ty};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{Edit, FileRange, SyntaxNode, tokenize};
use rustc_hash::FxHashSet;

use super::change::{Change, replace};
use super::configurations::Configurations;
use super::effects::{self, has_effects, has_operator, is_expr};
use super::{layout, types};
use crate::ide::File;
use crate::ide::cursor::without_parentheses;
use crate::ide::scan::{Library, mentions};

pub(super) fn variable(file: File, selection: FileRange) -> Option<Change> {
    let selected = selected_expression(file, selection)?;
    let extraction = Extraction::of(file, selected)?;
    if !extraction.fits_a_variable() || !extraction.can_run_earlier() {
        return None;
    }

    let edit = extraction.edit(&unused_name(file))?;
    if !extraction.holds_in_every_configuration(&edit) {
        return None;
    }
    Some(Change::new("Extract into a variable", vec![edit]))
}

/// The expression that the selection covers exactly, apart from white space.
fn selected_expression(file: File, selection: FileRange) -> Option<SyntaxNode> {
    let text = &file.text()[selection];
    let start = selection.end - text.trim_start().len() as u32;
    let trimmed = FileRange::new(start, start + text.trim().len() as u32);

    let around = file.parse().token_at(start)?.parent_ancestors();
    around
        .filter(is_expr)
        .find(|node| file.plain_range(node) == Some(trimmed))
}

/// An expression, and the statement that it is to be moved out of.
struct Extraction<'db> {
    file: File<'db>,
    /// The function that it is in.
    item: Item<'db>,
    statement: SyntaxNode,
    /// The expression with the parentheses around it. The variable's name replaces this.
    outer: SyntaxNode,
    /// The expression without any parentheses. This becomes the initialiser.
    inner: SyntaxNode,
    id: ExprId,
    /// The variable's type.
    ty: Ty,
}

impl<'db> Extraction<'db> {
    /// `None` unless a statement evaluates the expression exactly once, and uses its value.
    fn of(file: File<'db>, selected: SyntaxNode) -> Option<Self> {
        let statement = effects::evaluated_first_by(&selected)?;
        let outer = effects::with_parentheses(&selected);
        let is_whole_statement = outer.parent()?.kind() == ExprStmt;
        if is_whole_statement || effects::is_place(&selected) {
            return None;
        }

        // The object that is read may be volatile, but its copy need not be.
        let (id, expr) = file.expr_of(&selected)?;
        let ty = if expr.ty.is_shared() {
            expr.ty.unqualified()
        } else {
            expr.ty.clone()
        };

        Some(Self {
            file,
            item: file.item_of(&selected.first_token()?)?,
            statement,
            outer,
            inner: without_parentheses(selected),
            id,
            ty,
        })
    }

    /// Whether a variable with the expression's value would mean the same in its place.
    fn fits_a_variable(&self) -> bool {
        // SysY has no pointer variables.
        let is_simple = self.ty.is_arithmetic() || (self.ty.is_scalar() && !self.file.is_sysy());

        is_simple
            && !self.is_null_pointer_constant()
            && !self.must_keep_its_form()
            && !types::is_inspected(&self.outer)
            && !types::may_be_a_bit_field(self.file, &self.inner, &self.ty)
            && types::can_be_written(self.file, &self.ty, &self.statement)
    }

    /// The `0` in `p = 0` converts to a pointer. A variable that holds 0 does not.
    fn is_null_pointer_constant(&self) -> bool {
        let body = glassc_hir::typeck(self.file.db, self.item);
        let becomes_a_pointer = body.exprs().any(|(_, expr)| {
            matches!(expr.kind, ExprKind::Convert { operand, .. } if operand == self.id)
                && expr.ty.pointee().is_some()
        });
        self.ty.is_integer() && becomes_a_pointer
    }

    fn must_keep_its_form(&self) -> bool {
        let context = self.outer.parent().map(|parent| parent.kind());
        match self.inner.kind() {
            // It may fill an array, as in `char text[] = "abc"`.
            StringLiteral => matches!(context, Some(InitDeclarator | InitList)),
            // A built-in function has no address.
            NameRef => context == Some(CallExpr),
            _ => false,
        }
    }

    /// Whether the expression gives and does the same just before its statement.
    fn can_run_earlier(&self) -> bool {
        let file = self.file;
        if self.uses_a_name_of_its_statement() {
            return false;
        }

        // In `total + «next()»`, the call may change `total` after it was read.
        if has_effects(file, &self.inner) {
            return !effects::reads_before(file, &self.outer, &self.statement);
        }

        // In `«total» + next()`, C may make the call first. SysY goes from left to right.
        if !file.is_sysy() && self.reads_memory() {
            let mut unordered = effects::unordered_with(&self.outer);
            return !unordered.any(|later| has_effects(file, &later));
        }
        true
    }

    /// In `void *self = «&self»`, the name would not be declared yet.
    fn uses_a_name_of_its_statement(&self) -> bool {
        let map = glassc_hir::source_map(self.file.db, self.item);
        let statement = self.statement.text_range();
        let is_declared_there = |symbol: &Symbol| {
            symbol.place.is_some_and(|place| {
                place.item == self.item.id() && statement.contains_range(map.tree_range(place.node))
            })
        };

        self.file
            .occurrences_in(self.item)
            .filter(|found| self.inner.text_range().contains_range(found.tree_range()))
            .any(|found| is_declared_there(found.symbol))
    }

    fn reads_memory(&self) -> bool {
        types::has_expr(self.file, &self.inner, |body, expr| match expr.kind {
            ExprKind::Local(local) => body.is_captured(local),
            ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Index { .. } => true,
            _ => false,
        })
    }

    fn holds_in_every_configuration(&self, edit: &Edit) -> bool {
        let configurations = Configurations::of(self.file);

        !configurations.varies(edit.range)
            && !configurations.depends_on_its_place(edit.range)
            && !configurations.moves_a_line_number(std::slice::from_ref(edit))
            && !configurations.may_split_a_statement(self.item)
            && !configurations.may_have_another_type(self.item, &self.inner)
    }

    /// Rewrites the statement from its start to the end of the expression. This is one edit, since
    /// editors disagree on the order of two edits that start at one place.
    fn edit(&self, name: &str) -> Option<Edit> {
        let text = self.file.text();
        let start = self.file.plain_range(&self.statement)?.start;
        let replaced = self.file.plain_range(&self.outer)?;

        let mut new_text = self.declaration(name)?;
        new_text += &layout::separator(text, start);
        new_text += &text[FileRange::new(start, replaced.start)];

        // `return(a)` needs a space once its parentheses are gone.
        let follows_word = self.file.word_around(replaced.start).start < replaced.start;
        if follows_word {
            new_text.push(' ');
        }
        new_text += name;

        Some(replace(FileRange::new(start, replaced.end), new_text))
    }

    /// Such as `int value = side + 1;`.
    fn declaration(&self, name: &str) -> Option<String> {
        // Without its parentheses, the comma of `(a, b)` would start another declarator.
        let value = match self.file.plain_text(&self.inner) {
            Some(bare) if self.inner.kind() != CommaExpr => bare,
            _ => self.file.plain_text(&self.outer)?,
        };

        let needs_const = self.is_in_sysy_constant() && !self.ty.is_const();
        let qualifier = if needs_const { "const " } else { "" };
        Some(format!(
            "{qualifier}{} = {value};",
            self.ty.declaration(name)
        ))
    }

    /// A SysY constant can only be made of other constants.
    fn is_in_sysy_constant(&self) -> bool {
        let says_const =
            |node: SyntaxNode| node.kind() == Specifiers && has_operator(&node, &[ConstKw]);
        self.file.is_sysy() && self.statement.first_child().is_some_and(says_const)
    }
}

/// The first of `value`, `value2`, `value3`, … that the program does not spell anywhere.
/// Headers count too, since a macro could bring a name from there into the function.
fn unused_name(file: File) -> String {
    let text = file.text();
    let words: FxHashSet<_> = tokenize(text).map(|(_, range)| &text[range]).collect();
    let library = Library::of(file);

    let is_taken = |name: &str| {
        let mut headers = file.parse().headers().map(|(_, header, _)| header);
        words.contains(name)
            || file.parse().macro_definitions(name).next().is_some()
            || headers.any(|header| !library.holds(&header.path) && mentions(&header.text, name))
    };

    let mut name = String::from("value");
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("value{number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::{applied, check_examples};

    fn extracted(body: &str) -> Option<String> {
        let head = "int total, next(void); int f(int n, int *p) { ";
        let result = applied("Extract", &format!("{head}{body} }}"))?;
        Some(result[head.len()..result.len() - " }".len()].into())
    }

    #[test]
    fn example() {
        check_examples(file!(), "Extract");
    }

    #[test]
    fn the_new_name_is_not_in_use() {
        assert_eq!(
            extracted("int value = 1; return«(n, value)»;").unwrap(),
            "int value = 1; int value2 = (n, value); return value2;"
        );
    }

    #[test]
    fn an_expression_that_may_not_run_exactly_once_stays() {
        assert_eq!(extracted("while («n > 0») n--; return n;"), None);
        assert_eq!(extracted("return p && «*p»;"), None);
    }

    #[test]
    fn an_expression_that_no_variable_can_replace_stays() {
        assert_eq!(extracted("«*p» = 1; return n;"), None);
        assert_eq!(extracted("p = «0»; return n;"), None);
    }

    #[test]
    fn nothing_moves_past_what_it_may_change() {
        assert_eq!(extracted("return total + «next()»;"), None);
        assert_eq!(extracted("return «total» + next();"), None);
        assert_eq!(
            extracted("int bump(void) { return n++; } return «n» + bump();"),
            None
        );
    }
}
