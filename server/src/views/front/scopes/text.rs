//! The symbol table as text: a title for each scope, and a row for each of its entries.

use glassc_syntax::{FileRange, TreeOffset};
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::tree::{FILE_SCOPE, Hidden, ScopeId, ScopeTree};
use crate::views::columns::Table;
use crate::views::{Line, Output};

const COLUMNS: [&str; 5] = ["name space", "name", "type", "storage", "hides"];

#[derive(Default)]
pub(super) struct Shown {
    pub(super) lines: Vec<Line>,
    /// The line of each scope's title. A stack leaves out the scopes that are not open.
    pub(super) titles: FxHashMap<ScopeId, usize>,
    pub(super) is_stack: bool,
}

/// A scope, and those of its entries that are shown.
struct Section<'tree, 'db> {
    scope: ScopeId,
    title: String,
    entries: Vec<&'tree Entry<'db>>,
}

/// The scopes that are open at `position`, with the names that have been declared by then.
pub(super) fn stack(tree: &ScopeTree, position: TreeOffset) -> Shown {
    let mut sections = Vec::new();
    for scope in tree.outwards_from(tree.scope_at(position)) {
        let mut section = Section::new(tree, scope);
        section.entries.retain(|entry| entry.is_known_at(position));
        sections.push(section);
    }

    let heading = "; The open scopes, the innermost first. A name means its first entry.";
    Shown {
        is_stack: true,
        ..write(tree, heading, &sections)
    }
}

pub(super) fn every_scope(tree: &ScopeTree) -> Shown {
    let scopes = 0..tree.scopes.len();
    let sections: Vec<_> = scopes.map(|scope| Section::new(tree, scope)).collect();
    write(
        tree,
        "; Every scope, each before those inside it.",
        &sections,
    )
}

impl<'tree, 'db> Section<'tree, 'db> {
    fn new(tree: &'tree ScopeTree<'db>, id: ScopeId) -> Self {
        let scope = &tree.scopes[id];
        let mut entries: Vec<_> = scope.entries.iter().collect();
        entries.sort_by_key(|entry| &entry.space);

        Self {
            scope: id,
            title: format!("depth {}: {}", scope.depth, title(tree, id)),
            entries,
        }
    }
}

/// Such as `block, lines 4 to 7`.
pub(super) fn title(tree: &ScopeTree, id: ScopeId) -> String {
    let scope = &tree.scopes[id];
    if id == FILE_SCOPE {
        return scope.title.clone();
    }

    let first = line_of(tree, scope.source);
    let last = tree.file.text().line_of(scope.source.end) + 1;
    if first == last {
        format!("{}, line {first}", scope.title)
    } else {
        format!("{}, lines {first} to {last}", scope.title)
    }
}

fn write(tree: &ScopeTree, heading: &str, sections: &[Section]) -> Shown {
    let mut rows = rows(tree, sections).into_iter();
    let mut output = Output::default();
    output.push(heading, None);
    output.lines.extend(rows.next());

    let mut titles = FxHashMap::default();
    for section in sections {
        output.push_blank();
        titles.insert(section.scope, output.lines.len());

        let is_file = section.scope == FILE_SCOPE;
        let source = (!is_file).then_some(tree.scopes[section.scope].source);
        output.push(&section.title, source);
        output
            .lines
            .extend(rows.by_ref().take(section.entries.len()));

        match imported(tree).filter(|_| is_file) {
            Some(imported) => output.push(format!("  ({imported})"), None),
            None if section.entries.is_empty() => output.push("  (no names)", None),
            None => {}
        }
    }

    Shown {
        lines: output.lines,
        titles,
        is_stack: false,
    }
}

/// The header, and then the entries of all sections. They are one table, so that they line up.
fn rows(tree: &ScopeTree, sections: &[Section]) -> Vec<Line> {
    let mut table = Table::with_header(COLUMNS);
    for section in sections {
        for entry in &section.entries {
            let cells = [
                entry.space.to_string(),
                entry.symbol.name.to_string(),
                entry.ty(),
                entry.storage(),
                hides(tree, section.scope, entry).unwrap_or_default(),
            ];
            table.push(cells, Some(entry.source));
        }
    }

    let mut output = Output::default();
    table.write(&mut output);
    output.lines
}

/// Such as `n of line 2`.
pub(super) fn hides(tree: &ScopeTree, scope: ScopeId, entry: &Entry) -> Option<String> {
    let place = match tree.hidden_by(scope, entry)? {
        Hidden::Own(hidden) => format!("line {}", line_of(tree, hidden.source)),
        Hidden::Imported(symbol) if symbol.place.is_none() => "the library".into(),
        Hidden::Imported(_) => "a header".into(),
    };
    Some(format!("{} of {place}", entry.symbol.name))
}

/// Such as `412 names from headers`.
pub(super) fn imported(tree: &ScopeTree) -> Option<String> {
    let in_library = tree
        .imported
        .values()
        .filter(|symbol| symbol.place.is_none())
        .count();
    let in_headers = tree.imported.len() - in_library;

    let mut parts = Vec::new();
    for (count, origin) in [(in_library, "the library"), (in_headers, "headers")] {
        match count {
            0 => {}
            1 => parts.push(format!("1 name from {origin}")),
            _ => parts.push(format!("{count} names from {origin}")),
        }
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn line_of(tree: &ScopeTree, range: FileRange) -> u32 {
    tree.file.text().line_of(range.start) + 1
}
