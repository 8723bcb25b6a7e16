//! Steps on statements, and on the items of the file.
//!
//! ```text
//! a; b; c; d;                 →   a; b;
//! if (c) { a; } else b;       →   { a; }      or   b;     or   if (c) { a; }
//! while (c) a;                →   a;          or   if (c) a;
//! putint(x * 3); return 0;    →   return x * 3;
//! ```

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, SyntaxKind, SyntaxNode};

use super::step::{Step, deletion, runs, with_separator};
use super::tree::{Tree, is_assigned, is_final_return, is_in_list, statement_of};

pub(super) fn steps(tree: &Tree) -> Vec<Step> {
    let mut steps = without_trivia(tree);
    steps.extend(without_runs(tree, tree.items.clone()));
    steps.push(without_unused_items(tree));

    for statement in tree.all::<ast::Stmt>() {
        match &statement {
            ast::Stmt::Block(block) => {
                let mut statements: Vec<_> = block.syntax().children().collect();
                statements.pop_if(|last| is_final_return(last));
                steps.extend(without_runs(tree, statements));
                steps.extend(without_braces(tree, block));
            }
            ast::Stmt::IfStmt(choice) => steps.extend(without_arms(tree, choice)),
            ast::Stmt::WhileStmt(repetition) => steps.extend(as_if(tree, repetition)),
            _ => {}
        }
        steps.extend(as_its_body(tree, statement.syntax()));
    }

    for expression in tree.all::<ast::Expr>() {
        steps.extend(as_return(tree, expression.syntax()));
        steps.extend(as_call(tree, expression.syntax()));
    }
    steps
}

fn without_trivia(tree: &Tree) -> Vec<Step> {
    let runs = runs(tree.trivia.len()).into_iter();
    let without = |run: &[FileRange]| Step::new(run.iter().copied().map(deletion));
    runs.map(|run| without(&tree.trivia[run])).collect()
}

fn without_runs(tree: &Tree, list: Vec<SyntaxNode>) -> Vec<Step> {
    let ranges = tree.ranges(list);
    let runs = runs(ranges.len()).into_iter();
    runs.map(|run| Step::deleting(ranges[run.start].cover(ranges[run.end - 1])))
        .collect()
}

/// Deletes at once all the functions and global variables that nothing uses.
fn without_unused_items(tree: &Tree) -> Step {
    let mut unused = tree.items.clone();
    for symbol in &tree.symbols {
        let declarator = symbol.declarator.syntax();
        let item = declarator.ancestors().nth(2);
        let is_main = symbol
            .declarator
            .name()
            .is_some_and(|name| name.syntax().text() == "main");

        if item
            .as_ref()
            .is_some_and(|item| item.ancestors().count() == 2)
            && (is_main || !symbol.uses.is_empty())
        {
            unused.retain(|other| Some(other) != item.as_ref());
        }
    }
    Step::new(tree.ranges(unused).into_iter().map(deletion))
}

fn without_braces(tree: &Tree, block: &ast::Block) -> Option<Step> {
    let node = block.syntax();
    let FileRange { start, end } = tree.range(node);
    let statements: Vec<_> = block.statements().collect();

    let is_one_statement =
        matches!(&statements[..], [only] if !matches!(only, ast::Stmt::Declaration(_)));
    let is_body_of_function = node.parent()?.kind() == SyntaxKind::FunctionDef;
    if is_body_of_function || !(is_in_list(node) || is_one_statement) || end - start < 2 {
        return None;
    }

    let braces = [
        FileRange::new(start, start + 1),
        FileRange::new(end - 1, end),
    ];
    Some(Step::new(braces.map(deletion)))
}

/// Deletes one arm of a chain of `else if`, or the last `else`.
fn without_arms(tree: &Tree, choice: &ast::IfStmt) -> Vec<Step> {
    let arms = tree.ranges(choice.syntax().children());
    let positions = (0..arms.len()).filter(|_| arms.len() > 1);
    positions
        .map(|arm| Step::deleting(with_separator(&arms, arm..arm + 1)))
        .collect()
}

fn as_if(tree: &Tree, repetition: &ast::WhileStmt) -> Option<Step> {
    let start = tree.range(repetition.syntax()).start;
    let condition = tree.range(repetition.condition()?.syntax());
    Some(Step::replacing(
        FileRange::new(start, condition.start.max(start)),
        "if ",
    ))
}

/// Puts a body in the place of the `if`, the loop or the label that governs it, or empties it.
fn as_its_body(tree: &Tree, body: &SyntaxNode) -> Vec<Step> {
    let governor = body.parent().as_ref().and_then(statement_of);
    let Some(governor) = governor.filter(|_| !is_in_list(body)) else {
        return Vec::new();
    };

    vec![
        Step::replacing(tree.range(&governor), tree.source(body)),
        Step::replacing(tree.range(body), ";"),
    ]
}

/// Returns a value that a statement computes, and drops the rest of the block.
fn as_return(tree: &Tree, value: &SyntaxNode) -> Option<Step> {
    use SyntaxKind::{ArgList, AssignExpr, InitDeclarator, ReturnStmt};

    let is_whole = matches!(
        value.parent()?.kind(),
        ArgList | AssignExpr | InitDeclarator | ReturnStmt
    );
    if !is_whole || is_assigned(value) || !tree.is_number(value) {
        return None;
    }

    let statement = statement_of(value).filter(is_in_list)?;
    let function = statement.ancestors().find_map(ast::FunctionDef::cast)?;
    if tree
        .source(function.specifiers()?.syntax())
        .contains("void")
    {
        return None;
    }

    let rest = tree
        .range(&statement)
        .cover(tree.range(&statement.parent()?.last_child()?));
    Some(Step::replacing(
        rest,
        format!("return {};", tree.source(value)),
    ))
}

/// Keeps only one call of a statement, for the sake of its effects.
fn as_call(tree: &Tree, call: &SyntaxNode) -> Option<Step> {
    let statement = statement_of(call).filter(|statement| !is_final_return(statement))?;
    let is_local = statement.parent()?.kind() != SyntaxKind::Root;
    let is_wanted = call.kind() == SyntaxKind::CallExpr && is_local;

    is_wanted.then(|| Step::replacing(tree.range(&statement), format!("{};", tree.source(call))))
}
