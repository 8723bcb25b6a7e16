//! Steps on expressions and initialisers.
//!
//! ```text
//! a + f(b) - c        →   0    or   1    or   f(b)    or   a - c
//! {1, 2, {3}}         →   {1, 2}
//! 4096                →   409
//! ```
//!
//! No step moves a comparison out of its condition, which the contest's grammar would not allow.

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxKind, SyntaxNode};

use super::step::{Step, runs, with_separator};
use super::tree::{Tree, is_assigned};

pub(super) fn steps(tree: &Tree) -> Vec<Step> {
    let mut steps = Vec::new();

    for node in replaceable(tree) {
        let range = tree.range(&node);
        steps.extend(["0", "1"].map(|number| Step::replacing(range, number)));

        for operand in operands(&node).filter(|operand| tree.is_number(operand)) {
            steps.push(Step::replacing(
                range,
                source_in_place(tree, &operand, &node),
            ));
        }

        match node.kind() {
            SyntaxKind::ChainExpr if node.children().count() > 2 => {
                steps.extend(without_entries(tree, &node, false));
            }
            SyntaxKind::Literal => {
                let numbers = smaller_numbers(tree.source(&node));
                steps.extend(
                    numbers
                        .into_iter()
                        .map(|number| Step::replacing(range, number)),
                );
            }
            _ => {}
        }
    }

    for list in tree.all::<ast::InitList>() {
        steps.extend(without_entries(tree, list.syntax(), true));
    }
    steps
}

/// The expressions in whose place any number may stand.
pub(super) fn replaceable(tree: &Tree) -> impl Iterator<Item = SyntaxNode> {
    let nodes = tree.all::<ast::Expr>().map(|found| found.syntax().clone());
    nodes.filter(|node| {
        let is_statement = node
            .parent()
            .is_some_and(|parent| parent.kind() == SyntaxKind::ExprStmt);
        !is_statement && !is_assigned(node) && tree.is_number(node)
    })
}

/// With the arguments of a call, and all the indices of an element.
fn operands(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    let is_part_of_node = |child: &SyntaxNode| {
        child.kind() == SyntaxKind::ArgList
            || node.kind() == SyntaxKind::IndexExpr && child.prev_sibling().is_none()
    };

    let mut found = Vec::new();
    for child in node.children() {
        if is_part_of_node(&child) {
            found.extend(operands(&child));
        } else if ast::Expr::can_cast(child.kind()) {
            found.push(child);
        }
    }
    found.into_iter()
}

/// An argument needs parentheses where its call had none. A pair that stood there may go.
fn source_in_place(tree: &Tree, operand: &SyntaxNode, node: &SyntaxNode) -> String {
    let had_own_brackets = matches!(node.kind(), SyntaxKind::CallExpr | SyntaxKind::IndexExpr);
    let source = if had_own_brackets {
        tree.operand_source(operand)
    } else {
        tree.source(operand).into()
    };

    // `-(-a)` must not become `--a`.
    if source.starts_with(['+', '-']) {
        format!(" {source}")
    } else {
        source
    }
}

fn without_entries(tree: &Tree, list: &SyntaxNode, may_be_empty: bool) -> Vec<Step> {
    let entries = tree.ranges(list.children());
    let runs = runs(entries.len()).into_iter();

    let allowed = runs.filter(|run| may_be_empty || run.len() < entries.len());
    allowed
        .map(|run| Step::deleting(with_separator(&entries, run)))
        .collect()
}

fn smaller_numbers(literal: &str) -> Vec<String> {
    match literal.parse::<u64>() {
        Ok(number) => [2, number / 10, number / 2]
            .map(|smaller| smaller.to_string())
            .into(),
        Err(_) if literal.contains('.') => vec!["1.0".into(), "0.5".into()],
        Err(_) => Vec::new(),
    }
}
