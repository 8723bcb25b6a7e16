//! Jumps into the scope of a variable-length array or a pointer to one, which would skip its length (C17 6.8.6.1).

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::typed::{Body, LabelId, LocalId, Stmt, StmtKind};
use crate::{Code, Finding, ItemId, NodeId, Place};

/// Statements are numbered in order, so a scope is a range of numbers.
#[derive(Default)]
struct Walk {
    /// The locals that have a variable length in their type.
    variably_modified: FxHashSet<LocalId>,
    number: u32,
    open: Vec<(LocalId, u32)>,
    scopes: FxHashMap<LocalId, Range<u32>>,
    /// The innermost array in scope at each label that has one.
    labels: FxHashMap<LabelId, LocalId>,
    jumps: Vec<(u32, LabelId, NodeId)>,
}

impl Walk {
    fn block<'s>(&mut self, statements: impl IntoIterator<Item = &'s Stmt>) {
        let outer = self.open.len();
        statements
            .into_iter()
            .for_each(|statement| self.statement(statement));
        self.scopes.extend(
            self.open
                .drain(outer..)
                .map(|(array, start)| (array, start..self.number + 1)),
        );
    }

    fn statement(&mut self, statement: &Stmt) {
        self.number += 1;
        match &statement.kind {
            StmtKind::LetDynamic(array, _) | StmtKind::Let(array, _)
                if self.variably_modified.contains(array) =>
            {
                self.open.push((*array, self.number))
            }
            StmtKind::Label(label) => self
                .labels
                .extend(self.open.last().map(|(array, _)| (*label, *array))),
            StmtKind::Goto(label) => self.jumps.push((self.number, *label, statement.node)),
            StmtKind::Block(statements) => self.block(statements),
            StmtKind::If(arms, otherwise) => self.block(
                arms.iter()
                    .map(|(_, body)| body)
                    .chain(otherwise.as_deref()),
            ),
            StmtKind::Loop { body, .. } => self.statement(body),
            StmtKind::Switch(switch) => {
                let labels = switch.cases.iter().map(|case| case.2).chain(switch.default);
                self.jumps
                    .extend(labels.map(|label| (self.number, label, statement.node)));
                self.statement(&switch.body);
            }
            _ => {}
        }
    }
}

pub(crate) fn report(item: ItemId, body: &mut Body) {
    let mut walk = Walk {
        variably_modified: body
            .local_ids()
            .filter(|&local| body[local].ty.is_variably_modified())
            .collect(),
        ..Walk::default()
    };
    walk.block(
        body.function
            .iter()
            .flat_map(|function| &function.statements),
    );
    let skips = |&(number, label, node): &(u32, LabelId, NodeId)| {
        walk.labels
            .get(&label)
            .filter(|array| !walk.scopes[array].contains(&number))
            .map(|&array| (node, array))
    };
    let mut wrong: Vec<_> = walk.jumps.iter().filter_map(skips).collect();
    wrong.dedup_by_key(|(node, _)| *node);
    for (node, array) in wrong {
        let message = format!(
            "this jumps past the declaration of `{}`, whose type has a variable length",
            body[array].name
        );
        let mut finding = Finding::new(Code::StrayJump, node, message);
        finding.see(
            Some(Place {
                item,
                node: body[array].node,
            }),
            "it is declared here",
        );
        body.facts.findings.push(finding);
    }
}
