//! What hover on a local variable adds from the back end: its location, its value and the definitions that reach it.

use glassc_backend::queries::{code, flow};
use glassc_hir::SymbolKind;

use super::File;
use super::documentation::code_block;
use super::symbols::Occurrence;
use crate::config::RegisterLimit;

/// Hover does not wait for a function with more expressions than this to be compiled.
const MAX_EXPRESSIONS: usize = 4000;
const MAX_DEFINITIONS: usize = 8;
const MAX_QUOTED: usize = 80;

/// Paragraphs of Markdown.
pub(super) fn describe<'db>(file: File<'db>, occurrence: &Occurrence<'db>) -> Vec<String> {
    let (db, item, level) = (file.db, occurrence.item, file.settings.level());
    let SymbolKind::Local { id, .. } = occurrence.symbol.kind else {
        return Vec::new();
    };
    if glassc_hir::typeck(db, item)
        .exprs()
        .nth(MAX_EXPRESSIONS)
        .is_some()
    {
        return vec![
            "This function is too large to compile for a hover; the views have its registers and values.".into(),
        ];
    }
    let registers = RegisterLimit::allowed(file.settings.registers);
    let Some(summary) = code::summary_with(db, item, level, registers) else {
        return Vec::new();
    };
    let places: Vec<_> = summary
        .locations(id)
        .iter()
        .map(|location| format!("`{location}`"))
        .collect();
    let places = if places.is_empty() {
        "optimised out".into()
    } else {
        places.join(", ")
    };
    let mut parts = vec![format!("Location at -{level:?}: {places}")];

    let facts = flow::variable_facts(db, item, id, occurrence.node).unwrap_or_default();
    // A constant's declaration has said it already.
    parts.extend(
        facts
            .value
            .filter(|_| occurrence.symbol.value.is_none())
            .map(|value| format!("Value here: `{value}`")),
    );
    let (map, text) = (glassc_hir::source_map(db, item), file.text());
    let quote = |&node| {
        let start = map.span(node).range.start;
        let line = text[text.line(text.line_of(start)).bytes()].trim();
        let quoted = if line.len() > MAX_QUOTED {
            &text[start as usize..text.line(text.line_of(start)).end as usize]
        } else {
            line
        };
        format!(
            "{}: {}",
            text.line_of(start) + 1,
            &quoted[..quoted.floor_char_boundary(MAX_QUOTED)]
        )
    };
    let mut lines: Vec<_> = facts
        .definitions
        .iter()
        .take(MAX_DEFINITIONS)
        .map(quote)
        .collect();
    lines.dedup();
    if facts.definitions.len() > MAX_DEFINITIONS {
        lines.push(format!(
            "... and {} more",
            facts.definitions.len() - MAX_DEFINITIONS
        ));
    }
    if !lines.is_empty() && occurrence.symbol.value.is_none() {
        parts.push(format!(
            "Definitions that reach here:\n{}",
            code_block(&lines.join("\n"))
        ));
    }
    if facts.may_be_unset {
        let extent = if lines.is_empty() {
            "No assignment reaches here."
        } else {
            "A path without an assignment reaches here too."
        };
        parts.push(extent.into());
    }
    parts
}
