//! Removes needless code, and keeps its side effects.

use glassc_syntax::SyntaxKind::*;
use glassc_syntax::ast::{AstNode, Stmt};
use glassc_syntax::{Edit, FileRange, SyntaxNode};
use std::string::String;

use super::configurations::Configurations;
use super::effects::{has_effects, has_operator, is_effect, is_expr};
use super::types::has_expr;
use super::{Change, edit, layout};
use crate::ide::File;
use crate::ide::symbols::Occurrence;

/// Statements that do what evaluating `node` does.
fn effects_of(file: File, node: &SyntaxNode) -> Option<Vec<String>> {
    if !has_effects(file, node) {
        return Some(Vec::new());
    }
    let is_conditional = matches!(node.kind(), ConditionalExpr | GenericExpr | SizeofExpr)
        || has_operator(node, &[AmpAmp, PipePipe]);
    let reads_an_object = matches!(node.kind(), NameRef | IndexExpr | MemberExpr)
        || (node.kind() == PrefixExpr && has_operator(node, &[Star]));
    let may_read_volatile =
        reads_an_object && has_expr(file, node, |_, expr| expr.ty.is_volatile());
    if node.kind() == TypeofType {
        return None;
    }
    if is_effect(node) || is_conditional || may_read_volatile {
        return Some(vec![format!("{};", &file.text()[file.plain_range(node)?])]);
    }
    Some(
        node.children()
            .map(|child| effects_of(file, &child))
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}

/// Removes the assignment whose target holds the name `name`.
fn remove_assignment(file: File, name: &SyntaxNode) -> Option<Edit> {
    let assignment = name
        .ancestors()
        .find(is_effect)
        .filter(|it| it.kind() != CallExpr)?;
    let kept = assignment
        .children()
        .map(|it| effects_of(file, &it))
        .collect::<Option<Vec<_>>>()?
        .concat();
    // Where the assignment's value is used, that value has been converted to the variable's type.
    layout::replace_statement(
        file,
        &assignment.parent().filter(|it| it.kind() == ExprStmt)?,
        &kept,
    )
}

fn initializer(declarator: &SyntaxNode) -> Option<SyntaxNode> {
    declarator
        .children()
        .find(|it| is_expr(it) || it.kind() == InitList)
}

/// Keeps the change only if what it removes is needless in every configuration. `name` is what seems unused, and
/// `judged` is the text that this was concluded from.
fn if_always_needless(
    file: File,
    name: Option<&str>,
    judged: FileRange,
    change: Change,
) -> Option<Change> {
    let configurations = Configurations::of(file);
    let (_, edits) = &change;
    let items: Vec<_> = glassc_hir::items(file.db, file.unit)
        .iter()
        .copied()
        .filter(|item| judged.contains(item.span(file.db).range))
        .collect();

    let is_needed = name.is_some_and(|name| configurations.hides_a_use(judged, &items, name))
        || edits.iter().any(|edit| configurations.varies(edit.range))
        || configurations.moves_a_line_number(edits);
    (!is_needed).then_some(change)
}

fn whole_file(file: File) -> FileRange {
    FileRange::new(0, file.text().len() as u32)
}

/// Whether the flow through the function is the same in every configuration.
fn has_one_flow(file: File, function: FileRange) -> bool {
    !Configurations::of(file).varies(function)
}

pub(super) fn unused_variable(file: File, offset: u32) -> Option<Change> {
    let Occurrence { symbol, item, .. } = file.occurrence_at(offset)?;
    let mut edits = Vec::new();
    for occurrence in file.occurrences_of(symbol) {
        let name = file.node_of(&occurrence)?;
        if !occurrence.declares() {
            edits.push(remove_assignment(file, &name)?);
            continue;
        }
        let declarator = name.ancestors().find(|it| it.kind() == InitDeclarator)?;
        let (declaration, kept) = (declarator.parent()?, effects_of(file, &declarator)?);
        // An attribute such as `cleanup` or `used` gives a variable a purpose.
        if declaration
            .descendants()
            .any(|node| node.kind() == Attribute)
        {
            return None;
        }
        edits.push(match declaration.children().count() {
            _ if kept.is_empty() => layout::remove_declarator(file, &declarator)?,
            2 => layout::replace_statement(file, &declaration, &kept)?,
            _ => split_around(file, &declarator, &kept)?,
        });
    }
    edits.sort_by_key(|it| it.range);
    let are_apart = edits.is_sorted_by(|a, b| a.range.end <= b.range.start);
    let title = format!("Remove the unused variable `{}`", symbol.name);
    let scope = match symbol.scope {
        Some(_) => item.span(file.db).range,
        None => whole_file(file),
    };
    if_always_needless(file, Some(&symbol.name), scope, (title, edits)).filter(|_| are_apart)
}

/// Turns `int a, b = f(), c;` into `int a; f(); int c;`.
fn split_around(file: File, declarator: &SyntaxNode, kept: &[String]) -> Option<Edit> {
    let declaration = declarator.parent().filter(|it| {
        it.descendants()
            .all(|it| !matches!(it.kind(), FieldList | EnumeratorList))
    })?;
    let parts: Vec<_> = declaration
        .children()
        .map(|it| Some(&file.text()[file.plain_range(&it)?]))
        .collect::<Option<_>>()?;
    let position = declaration.children().position(|it| it == *declarator)?;
    let declare =
        |names: &[&str]| (!names.is_empty()).then(|| format!("{} {};", parts[0], names.join(", ")));
    let statements: Vec<_> = declare(&parts[1..position])
        .into_iter()
        .chain(kept.iter().cloned())
        .chain(declare(&parts[position + 1..]))
        .collect();
    layout::replace_statement(file, &declaration, &statements)
        .filter(|_| layout::is_in_block(&declaration))
}

pub(super) fn dead_store(file: File, offset: u32) -> Option<Change> {
    let occurrence = file.occurrence_at(offset)?;
    let function = occurrence.item.span(file.db).range;

    let change = without_store(file, &occurrence).filter(|_| has_one_flow(file, function))?;
    if_always_needless(file, Some(&occurrence.symbol.name), function, change)
}

fn without_store(file: File, occurrence: &Occurrence) -> Option<Change> {
    let name = file.node_of(occurrence)?;
    if !occurrence.declares() {
        return Some((
            "Remove the assignment".into(),
            vec![remove_assignment(file, &name)?],
        ));
    }
    let declarator = name
        .ancestors()
        .find(|it| it.kind() == InitDeclarator)
        .filter(|_| !occurrence.symbol.ty.is_const())?;
    let value = initializer(&declarator)?;
    let range = FileRange::new(
        file.plain_range(&value.prev_sibling()?)?.end,
        file.plain_range(&value)?.end,
    );
    let kept = effects_of(file, &value)?;
    let (declaration, mut edits) = (declarator.parent()?, vec![edit(range, "")]);
    if !kept.is_empty() {
        let whole = file
            .plain_range(&declaration)
            .filter(|_| declarator.next_sibling().is_none() && layout::is_in_block(&declaration))?;
        let separator = layout::separator(file.text(), whole.start);
        edits.push(edit(
            FileRange::empty(whole.end),
            separator.clone() + &kept.join(&separator),
        ));
    }
    Some(("Remove the initialiser".into(), edits))
}

pub(super) fn unreachable(file: File, range: FileRange) -> Option<Change> {
    let starts_here = |it: &SyntaxNode| {
        Stmt::can_cast(it.kind()) && file.range_of(it.text_range()).start <= range.start
    };
    let first = file
        .parse()
        .token_at(range.start)?
        .parent_ancestors()
        .find(starts_here)?;
    let is_marked = |it: &SyntaxNode| file.range_of(it.text_range()).start < range.end;
    let run: Vec<_> = std::iter::successors(Some(first.clone()), SyntaxNode::next_sibling)
        .take_while(is_marked)
        .collect();
    let last = run.last()?;
    // A label lets control in, and code after one may use what is declared here.
    let has_label = run
        .iter()
        .flat_map(SyntaxNode::descendants)
        .any(|it| it.kind() == LabeledStmt);
    if has_label || (last.next_sibling().is_some() && run.iter().any(|it| it.kind() == Declaration))
    {
        return None;
    }
    let whole = file.plain_range(&first)?.cover(file.plain_range(last)?);
    let removal = if layout::is_in_block(&first) {
        layout::remove(file.text(), whole)
    } else {
        layout::replace_statement(file, &first, &[])?
    };

    let function = file.item_of(&first.first_token()?)?.span(file.db).range;
    let change = ("Remove the unreachable code".into(), vec![removal]);
    if_always_needless(file, None, function, change).filter(|_| has_one_flow(file, function))
}

pub(super) fn unused_function(file: File, offset: u32) -> Option<Change> {
    let function = file
        .parse()
        .token_at(offset)?
        .parent_ancestors()
        .find(|it| it.kind() == FunctionDef)?;
    let name = &file.text()[file.word_around(offset)];
    let title = format!("Remove the unused function `{name}`");
    let removal = layout::remove(file.text(), file.plain_range(&function)?);
    if_always_needless(file, Some(name), whole_file(file), (title, vec![removal]))
}
