//! Hints from the back end: where variables live, what a function costs, which variables are live,
//! and what the optimiser did.
//!
//! ```text
//! int twice(int n ‹→ a0›) { ‹2 instructions, no frame›
//!     n = n + n; ‹live {n}›
//! ```

use std::collections::BTreeMap;

use glassc_backend::queries::{flow, middle};
use glassc_hir::NodeId;
use glassc_hir::typed::Local;
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, SyntaxKind, SyntaxNode, Text};

use super::hint::Hint;
use super::subject::Subject;
use crate::config::HintKind;

/// A hint lists this many places or remarks. Its tooltip has them all.
const MAX_LISTED: usize = 3;
/// A tooltip quotes this many bytes of the source that a remark is about.
const MAX_QUOTED: usize = 40;

pub(super) fn add_locations(subject: &Subject, hints: &mut Vec<Hint>) {
    let Some((summary, procedure)) = subject.summary().zip(subject.procedure()) else {
        return;
    };

    for id in procedure.locals() {
        let local = &subject.body[id];
        let locations = summary.locations(id);

        // Nobody is surprised that a named constant takes no room.
        if local.name.is_empty() || (locations.is_empty() && local.ty.is_const()) {
            continue;
        }

        let mut places: Vec<_> = locations.iter().map(ToString::to_string).collect();
        if places.is_empty() {
            places.push("optimised out".into());
        }
        if let Some(end) = end_of_declarator(subject, local) {
            // Without the arrow, `int count t0` would read as code.
            let mut hint = list_hint(HintKind::Locations, end, &places);
            hint.label.insert_str(0, "→ ");
            hints.push(hint);
        }
    }
}

/// After the `]` of `a[10]`, and not after its `a`.
fn end_of_declarator(subject: &Subject, local: &Local) -> Option<u32> {
    // A name inside a macro's expansion gets no hint.
    subject.written(local.node)?;

    let name = subject.first_token(local.node)?.parent()?;
    let around = name.ancestors().skip(1);
    let declarators = around.take_while(|node| node.kind() == SyntaxKind::Declarator);
    subject.end_of(&declarators.last()?)
}

/// It stands at the end of the header's line, whether the `{` is on that line or on the next.
pub(super) fn add_function_cost(subject: &Subject, hints: &mut Vec<Hint>) {
    let Some(summary) = subject.summary() else {
        return;
    };

    let mut parts = vec![counted(summary.instructions, "instruction")];
    parts.push(match summary.frame_size {
        0 => "no frame".into(),
        size => format!("{size}-byte frame"),
    });
    if summary.spills > 0 {
        parts.push(counted(summary.spills, "spill"));
    }

    if let Some(function) = definition(subject)
        && let Some(head) = function.head()
        && let Some(end) = subject.end_of(head.syntax())
    {
        let offset = line_end(subject.file.text(), end);
        hints.push(Hint::after(HintKind::Functions, offset, parts.join(", ")));
    }
}

fn definition(subject: &Subject) -> Option<ast::FunctionDef> {
    let name = subject.first_token(subject.procedure()?.function().name)?;
    name.parent_ancestors().find_map(ast::FunctionDef::cast)
}

fn counted(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// One hint after the `;` of each statement or declaration, and so never inside an expression.
pub(super) fn add_live_variables(subject: &Subject, hints: &mut Vec<Hint>) {
    // `int a = 1, b = 2;` has a set after each initialiser. The last one replaces the others.
    let mut by_end = BTreeMap::new();
    for live in flow::live_after_statements(subject.file.db, subject.item) {
        if let Some(end) = end_of_statement(subject, live.node) {
            by_end.insert(end, live);
        }
    }

    for (end, live) in by_end {
        let locals = live.variables.iter().map(|&local| &subject.body[local]);
        let mut names: Vec<_> = locals.map(|local| local.name.as_str()).collect();
        names.retain(|name| !name.is_empty());
        if live.has_more {
            names.push("…");
        }

        let label = format!("live {{{}}}", names.join(", "));
        hints.push(Hint::after(HintKind::Live, end, label));
    }
}

/// The end of the statement or declaration around a node. One in the head of a `for`, or inside an
/// expression, has no room for a hint.
fn end_of_statement(subject: &Subject, node: NodeId) -> Option<u32> {
    use SyntaxKind::*;
    let is_statement = |node: &SyntaxNode| matches!(node.kind(), ExprStmt | Declaration);
    let statement = subject
        .first_token(node)?
        .parent_ancestors()
        .find(is_statement)?;

    let is_in_expression = statement.ancestors().any(|node| node.kind() == StmtExpr);
    let is_in_head = statement.parent()?.kind() == ForInit;
    if is_in_expression || is_in_head {
        return None;
    }
    subject.end_of(&statement)
}

/// What the optimiser says about a piece of the source.
struct Remark<'db> {
    range: FileRange,
    text: &'db str,
}

/// One hint for each line, at its end.
pub(super) fn add_remarks(subject: &Subject, hints: &mut Vec<Hint>) {
    let file = subject.file;
    let mut remarks = Vec::new();
    for remark in middle::remarks(file.db, subject.item, file.settings.level()).iter() {
        remarks.push(Remark {
            range: subject.map.span(remark.origin.node).range,
            text: &remark.text,
        });
    }
    remarks.sort_by_key(|remark| remark.range.start);

    let line_of = |remark: &Remark| file.text().line_of(remark.range.start);
    for on_one_line in remarks.chunk_by(|remark, next| line_of(remark) == line_of(next)) {
        hints.push(remarks_hint(file.text(), on_one_line));
    }
}

/// The tooltip says which expression each remark is about.
fn remarks_hint(text: &Text, remarks: &[Remark<'_>]) -> Hint {
    let mut labels: Vec<_> = remarks
        .iter()
        .map(|remark| remark.text.to_owned())
        .collect();
    labels.sort();
    labels.dedup();

    let mut explanations = Vec::new();
    for remark in remarks {
        let first_line = text[remark.range.bytes()]
            .lines()
            .next()
            .unwrap_or_default();
        let quoted = &first_line[..first_line.floor_char_boundary(MAX_QUOTED)];
        explanations.push(format!("{quoted}: {}", remark.text));
    }

    let offset = line_end(text, remarks[0].range.start);
    Hint {
        tooltip: Some(explanations.join("\n")),
        ..list_hint(HintKind::Remarks, offset, &labels)
    }
}

fn list_hint(kind: HintKind, offset: u32, parts: &[String]) -> Hint {
    if parts.len() <= MAX_LISTED {
        return Hint::after(kind, offset, parts.join(", "));
    }

    let label = format!("{}, …", parts[..MAX_LISTED].join(", "));
    Hint {
        tooltip: Some(parts.join(", ")),
        ..Hint::after(kind, offset, label)
    }
}

fn line_end(text: &Text, offset: u32) -> u32 {
    text.line(text.line_of(offset)).end
}
