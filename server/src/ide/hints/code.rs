//! Hints from the back end: where variables live, what a function costs, and what the optimiser did.

use std::collections::BTreeMap;

use glassc_backend::queries::{code, flow, middle};
use glassc_hir::NodeId;
use glassc_hir::typed::Local;
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, SyntaxKind, SyntaxNode};

use super::{Hint, Subject};
use crate::config::{HintKind, RegisterLimit};
use crate::ide::File;

/// A variable in more places than this has the rest in its tooltip, and so has a line with more remarks.
const MAX_LISTED: usize = 3;

impl<'db> Subject<'db> {
    fn summary(&self) -> Option<&code::Summary> {
        let File { db, settings, .. } = self.file;
        let compile = || {
            let registers = RegisterLimit::allowed(settings.registers);
            let is_function = self.item.is_function(db);
            is_function.then(|| code::summary_with(db, self.item, settings.level(), registers))?
        };
        self.summary.get_or_init(compile).as_ref()
    }

    fn end_of(&self, node: &SyntaxNode) -> Option<u32> {
        Some(
            self.in_file(node.last_token()?.text_range() + self.start)?
                .end,
        )
    }

    /// The end of the statement or declaration around a node. One in the head of a `for`, or inside an expression, has
    /// no room for a hint.
    fn end_of_statement(&self, node: NodeId) -> Option<u32> {
        use SyntaxKind::*;
        let first = self.token_at(self.map.tree_range(node).start())?;
        let statement = first
            .parent_ancestors()
            .find(|around| matches!(around.kind(), ExprStmt | Declaration))?;

        let is_inside_expression = statement
            .ancestors()
            .any(|around| around.kind() == StmtExpr);
        let parent = statement.parent()?;
        let is_in_head = parent.kind() == ForInit;
        if is_inside_expression || is_in_head {
            return None;
        }
        self.end_of(&statement)
    }

    /// After `a[10]` rather than inside it.
    fn end_of_declarator(&self, local: &Local) -> Option<u32> {
        self.written(local.node)?;
        let name = self
            .token_at(self.map.tree_range(local.node).start())?
            .parent()?;
        let declarator = name
            .ancestors()
            .skip(1)
            .take_while(|it| it.kind() == SyntaxKind::Declarator)
            .last()?;
        self.end_of(&declarator)
    }

    fn listing(kind: HintKind, offset: u32, parts: &[String]) -> Hint {
        let label = parts[..parts.len().min(MAX_LISTED)].join(", ");
        if parts.len() <= MAX_LISTED {
            return Hint::after(kind, offset, label);
        }
        Hint {
            tooltip: Some(parts.join(", ")),
            ..Hint::after(kind, offset, label + ", …")
        }
    }
}

pub(super) fn locations(subject: &Subject, hints: &mut Vec<Hint>) {
    let Some(summary) = subject.summary() else {
        return;
    };
    for id in subject.body.local_ids() {
        let local = &subject.body[id];
        let mut places: Vec<_> = summary
            .locations(id)
            .iter()
            .map(ToString::to_string)
            .collect();
        // That a named constant takes no room is no news.
        if local.name.is_empty() || (places.is_empty() && local.ty.is_const()) {
            continue;
        }
        if places.is_empty() {
            places.push("optimised out".into());
        }
        hints.extend(
            subject
                .end_of_declarator(local)
                .map(|end| Subject::listing(HintKind::Locations, end, &places)),
        );
    }
}

pub(super) fn function(subject: &Subject, hints: &mut Vec<Hint>) {
    let Some(&code::Summary {
        frame_size,
        instructions,
        spills,
        ..
    }) = subject.summary()
    else {
        return;
    };
    let counted = |number, noun| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let frame = if frame_size == 0 {
        "no frame".into()
    } else {
        format!("{frame_size}-byte frame")
    };
    let mut label = format!("{}, {frame}", counted(instructions, "instruction"));
    if spills > 0 {
        label += &format!(", {}", counted(spills, "spill"));
    }
    // It ends the header's line, be the brace on that line or on the next.
    let head = ast::FunctionDef::cast(subject.root.clone()).and_then(|function| function.head());
    let Some(end) = head.and_then(|head| subject.end_of(head.syntax())) else {
        return;
    };
    hints.push(Hint::after(
        HintKind::Functions,
        line_end(subject, end),
        label,
    ));
}

fn line_end(subject: &Subject, offset: u32) -> u32 {
    subject
        .file
        .text()
        .line(subject.file.text().line_of(offset))
        .end
}

/// One hint after the `;` of each statement or declaration, and so never inside an expression.
pub(super) fn live(subject: &Subject, hints: &mut Vec<Hint>) {
    // Of `int a = 1, b = 2;`, the last initialiser speaks for the whole.
    let mut by_end = BTreeMap::new();
    for live in flow::live_after_statements(subject.file.db, subject.item) {
        if let Some(end) = subject.end_of_statement(live.node) {
            by_end.insert(end, live);
        }
    }

    for (end, live) in by_end {
        let names = live
            .variables
            .iter()
            .map(|&local| subject.body[local].name.as_str());
        let names: Vec<_> = names
            .filter(|name| !name.is_empty())
            .chain(live.has_more.then_some("…"))
            .collect();
        let label = format!("live {{{}}}", names.join(", "));
        hints.push(Hint::after(HintKind::Live, end, label));
    }
}

/// One hint for each line, at its end. Its tooltip says which expression each remark is about.
pub(super) fn remarks(subject: &Subject, hints: &mut Vec<Hint>) {
    const MAX_QUOTED: usize = 40;
    let (file, text) = (subject.file, subject.file.text());
    let remarks = middle::remarks(file.db, subject.item, file.settings.level()).iter();
    let mut remarks: Vec<_> = remarks
        .map(|it| (subject.map.span(it.origin.node).range, &it.text))
        .collect();
    remarks.sort_by_key(|(range, _)| range.start);
    for line in remarks.chunk_by(|a, b| text.line_of(a.0.start) == text.line_of(b.0.start)) {
        let mut labels: Vec<_> = line.iter().map(|&(_, remark)| remark.clone()).collect();
        labels.sort();
        labels.dedup();
        let explain = |&(range, remark): &(FileRange, _)| {
            let quoted = text[range.bytes()].lines().next().unwrap_or_default();
            format!(
                "{}: {remark}",
                &quoted[..quoted.floor_char_boundary(MAX_QUOTED)]
            )
        };
        let tooltip = Some(line.iter().map(explain).collect::<Vec<_>>().join("\n"));
        hints.push(Hint {
            tooltip,
            ..Subject::listing(
                HintKind::Remarks,
                line_end(subject, line[0].0.start),
                &labels,
            )
        });
    }
}
