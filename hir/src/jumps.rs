//! Jumps into the scope of a type with a variable length, which would skip that length (C17 6.8.6.1).

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::typed::{Body, ExprKind, LabelId, LocalId, Stmt, StmtKind};
use crate::{Code, Finding, ItemId, NodeId, Place};

/// Statements are numbered in order, so a scope is a range of numbers.
struct Walk<'a> {
    body: &'a Body,
    number: u32,
    /// The locals in scope that may not be skipped, each with the number of its statement.
    open: Vec<(LocalId, u32)>,
    scopes: FxHashMap<LocalId, Range<u32>>,
    /// The innermost such local at each label that has one.
    labels: FxHashMap<LabelId, LocalId>,
    jumps: Vec<Jump>,
}

struct Jump {
    number: u32,
    to: LabelId,
    node: NodeId,
}

impl<'a> Walk<'a> {
    fn new(body: &'a Body) -> Self {
        Self {
            body,
            number: 0,
            open: Vec::new(),
            scopes: FxHashMap::default(),
            labels: FxHashMap::default(),
            jumps: Vec::new(),
        }
    }

    fn block<'s>(&mut self, statements: impl IntoIterator<Item = &'s Stmt>) {
        let outer = self.open.len();
        for statement in statements {
            self.statement(statement);
        }

        for (local, start) in self.open.drain(outer..) {
            self.scopes.insert(local, start..self.number + 1);
        }
    }

    /// The variable with a variable length in its type that a statement declares, or the hidden length that it sets.
    fn declared_by(&self, statement: &Stmt) -> Option<LocalId> {
        let body = self.body;
        match statement.kind {
            StmtKind::LetDynamic(local, _) | StmtKind::Let(local, _) => {
                body[local].ty.is_variably_modified().then_some(local)
            }
            StmtKind::Expr(expr) => {
                let ExprKind::Assign { place, .. } = body[expr].kind else {
                    return None;
                };
                match body[place].kind {
                    ExprKind::Local(local) if body[local].name.is_empty() => Some(local),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        self.number += 1;
        let number = self.number;
        let jump = |to| Jump {
            number,
            to,
            node: statement.node,
        };
        self.open
            .extend(self.declared_by(statement).map(|local| (local, number)));

        match &statement.kind {
            StmtKind::Label(label) => self
                .labels
                .extend(self.open.last().map(|(local, _)| (*label, *local))),
            StmtKind::Goto(label) => self.jumps.push(jump(*label)),
            StmtKind::Block(statements) => self.block(statements),
            StmtKind::If(arms, otherwise) => self.block(
                arms.iter()
                    .map(|(_, body)| body)
                    .chain(otherwise.as_deref()),
            ),
            StmtKind::Loop { body, .. } => self.statement(body),
            StmtKind::Switch(switch) => {
                let labels = switch.cases.iter().map(|case| case.2).chain(switch.default);
                self.jumps.extend(labels.map(jump));
                self.statement(&switch.body);
            }
            _ => {}
        }
    }

    fn finding(&self, jump: &Jump, item: ItemId) -> Option<Finding> {
        let skipped = *self.labels.get(&jump.to)?;
        if self.scopes[&skipped].contains(&jump.number) {
            return None;
        }

        let local = &self.body[skipped];
        let message = match local.name.as_str() {
            "" => "this jumps past the declaration of a type with a variable length".into(),
            name => {
                format!("this jumps past the declaration of `{name}`, whose length is variable")
            }
        };
        let mut finding = Finding::new(Code::StrayJump, jump.node, message);
        finding.see(
            Some(Place {
                item,
                node: local.node,
            }),
            "it is declared here",
        );
        Some(finding)
    }
}

pub(crate) fn report(item: ItemId, body: &mut Body) {
    // No jump enters a statement expression, so each is looked at alone.
    let inner = body.exprs().filter_map(|(_, expr)| match &expr.kind {
        ExprKind::Block(block) => Some(&block.0),
        _ => None,
    });
    let outer = body.function.iter().map(|function| &function.statements);

    let mut findings = Vec::new();
    for statements in outer.chain(inner) {
        let mut walk = Walk::new(body);
        walk.block(statements);
        findings.extend(
            walk.jumps
                .iter()
                .filter_map(|jump| walk.finding(jump, item)),
        );
    }

    findings.dedup_by_key(|finding| finding.node);
    body.facts.findings.extend(findings);
}
