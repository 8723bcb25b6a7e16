//! Finds jumps into the scope of a type with a variable length. Such a jump would skip the code
//! that computes the length, so C forbids it (C17 6.8.6.1).
//!
//! ```c
//! goto inside;        // an error
//! {
//!     int a[n];       // the scope of `a` starts here
//! inside:
//!     a[0] = 1;
//! }
//! ```
//!
//! One walk numbers the statements in order, so that a scope is a range of numbers. A jump is wrong
//! if its label is in such a scope and its own number is not.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Finding};
use crate::ids::{ItemId, NodeId, Place};
use crate::typed::{Body, ExprKind, LabelId, LocalId, Stmt, StmtKind};

/// Adds a finding to the body for each such jump.
pub(crate) fn report(item: ItemId, body: &mut Body) {
    // No jump enters a statement expression or a nested function, so each is looked at alone.
    let outer = (body.procedures()).map(|procedure| &procedure.function().statements);
    let inner = body.exprs().filter_map(|(_, expr)| match &expr.kind {
        ExprKind::Block(block) => Some(&block.0),
        _ => None,
    });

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

    // A `switch` has one jump for each case, but gets only one error.
    findings.dedup_by_key(|finding| finding.node);
    body.facts.findings.extend(findings);
}

struct Walk<'a> {
    body: &'a Body,
    /// The number of the last statement seen.
    number: u32,
    /// The declarations in scope that no jump may skip, the innermost last.
    open: Vec<OpenScope>,
    /// The scopes that have ended.
    scopes: FxHashMap<LocalId, Range<u32>>,
    /// For a label in such a scope, the local of the innermost one.
    labels: FxHashMap<LabelId, LocalId>,
    jumps: Vec<Jump>,
}

struct OpenScope {
    local: LocalId,
    /// The number of the statement that declares it.
    start: u32,
}

struct Jump {
    /// The number of the `goto` or the `switch`.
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

        for OpenScope { local, start } in self.open.drain(outer..) {
            self.scopes.insert(local, start..self.number + 1);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        self.number += 1;
        if let Some(local) = self.declared_by(statement) {
            self.open.push(OpenScope {
                local,
                start: self.number,
            });
        }

        match &statement.kind {
            StmtKind::Label(label) => {
                if let Some(innermost) = self.open.last() {
                    self.labels.insert(*label, innermost.local);
                }
            }
            StmtKind::Goto(label) => self.jump(statement, *label),
            StmtKind::Asm(asm) => {
                for &label in &asm.labels {
                    self.jump(statement, label);
                }
            }
            StmtKind::Block(statements) => self.block(statements),
            StmtKind::If(arms, otherwise) => {
                let bodies = arms.iter().map(|(_, body)| body);
                self.block(bodies.chain(otherwise.as_deref()));
            }
            StmtKind::Loop { body, .. } => self.statement(body),
            StmtKind::Switch(switch) => {
                let cases = switch.cases.iter().map(|&(_, _, label)| label);
                for label in cases.chain(switch.default) {
                    self.jump(statement, label);
                }
                self.statement(&switch.body);
            }
            _ => {}
        }
    }

    fn jump(&mut self, from: &Stmt, to: LabelId) {
        self.jumps.push(Jump {
            number: self.number,
            to,
            node: from.node,
        });
    }

    /// The local that a statement declares, if its type has a variable length. Or else the hidden
    /// local in which the statement stores such a length.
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

        let declaration = Place {
            item,
            node: local.node,
        };
        let mut finding = Finding::new(Code::StrayJump, jump.node, message);
        finding.see(Some(declaration), "it is declared here");
        Some(finding)
    }
}
