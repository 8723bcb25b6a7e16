//! What the back end adds to a hover on a local variable:
//!
//! - the registers or stack slots that hold it;
//! - its value, if constant propagation knows it;
//! - the definitions that reach this use.

use glassc_backend::queries::{code, flow};
use glassc_hir::{Item, NodeId, SymbolKind};
use glassc_syntax::{FileRange, Text};

use crate::config::RegisterLimit;
use crate::ide::File;
use crate::ide::documentation::code_block;
use crate::ide::symbols::Occurrence;

/// A hover does not wait for a function with more expressions than this to be compiled.
const MAX_EXPRESSIONS: usize = 4000;
const TOO_LARGE: &str =
    "This function is too large to compile for a hover; the views have its registers and values.";

const MAX_DEFINITIONS: usize = 8;
/// The most bytes that are quoted of a definition's line.
const MAX_QUOTED: usize = 80;

/// Paragraphs of Markdown. There are none for other symbols, or in a function with errors.
pub(super) fn describe<'db>(file: File<'db>, occurrence: &Occurrence<'db>) -> Vec<String> {
    let Occurrence { item, symbol, .. } = *occurrence;
    let SymbolKind::Local { id, .. } = symbol.kind else {
        return Vec::new();
    };
    let body = glassc_hir::typeck(file.db, item);
    if body.exprs().nth(MAX_EXPRESSIONS).is_some() {
        return vec![TOO_LARGE.into()];
    }

    // A nested function may name a variable of one around it.
    let owner = body.owner_of(id).filter(|owner| owner.parent().is_some());
    let nested = owner.and_then(|owner| file.definition_of(&owner.function().symbol));
    let item = nested.unwrap_or(item);

    let opt = file.settings.opt();
    let registers = RegisterLimit::allowed(file.settings.registers);
    let Some(summary) = code::summary_with(file.db, item, opt.level(), registers) else {
        return Vec::new();
    };
    let locations = list_locations(summary.locations(id));
    let mut parts = vec![format!("Location at {opt}: {locations}")];

    // A constant's declaration has shown its value already.
    let facts = flow::variable_facts(file.db, item, id, occurrence.node).unwrap_or_default();
    if symbol.value.is_none() {
        if let Some(value) = &facts.value {
            parts.push(format!("Value here: `{value}`"));
        }
        if !facts.definitions.is_empty() {
            parts.push(list_definitions(file, item, &facts.definitions));
        }
    }

    if facts.may_be_unset && facts.definitions.is_empty() {
        parts.push("No assignment reaches here.".into());
    } else if facts.may_be_unset {
        parts.push("A path without an assignment reaches here too.".into());
    }
    parts
}

fn list_locations(locations: &[impl std::fmt::Display]) -> String {
    if locations.is_empty() {
        return "optimised out".into();
    }

    let quoted: Vec<_> = locations
        .iter()
        .map(|location| format!("`{location}`"))
        .collect();
    quoted.join(", ")
}

fn list_definitions<'db>(file: File<'db>, item: Item<'db>, definitions: &[NodeId]) -> String {
    let map = glassc_hir::source_map(file.db, item);
    let mut lines: Vec<_> = definitions
        .iter()
        .take(MAX_DEFINITIONS)
        .map(|&node| quote_line(file.text(), map.span(node).range.start))
        .collect();
    lines.dedup();

    if definitions.len() > MAX_DEFINITIONS {
        let left_out = definitions.len() - MAX_DEFINITIONS;
        lines.push(format!("... and {left_out} more"));
    }
    let listing = code_block(&lines.join("\n"));
    format!("Definitions that reach here:\n{listing}")
}

/// The line around `offset`, with its number. A long line is quoted from `offset` on.
fn quote_line(text: &Text, offset: u32) -> String {
    let number = text.line_of(offset);
    let line = text.line(number);

    let mut quoted = text[line].trim();
    if quoted.len() > MAX_QUOTED {
        let rest = &text[FileRange::new(offset, line.end)];
        quoted = &rest[..rest.floor_char_boundary(MAX_QUOTED)];
    }
    format!("{}: {quoted}", number + 1)
}
