//! Searches the outlines of all the workspace's files for a name.

use glassc_hir::{Database, Location, Role};

use super::Entry;
use crate::ide::index::Meaning;
use crate::ide::workspace::Workspace;
use crate::ide::{File, fuzzy};

/// The most symbols that a search gives.
const MAX_FOUND: usize = 256;

/// The symbols whose names match `query`, the best first.
pub(crate) fn search(workspace: &Workspace, query: &str) -> Vec<(Entry, Location)> {
    // No document has asked, so no edit cancels the search.
    let asker = Database::default();
    let paths = workspace.source_paths();
    let records = workspace.index.records(workspace, &asker, paths, |_| true);

    let mut matches = Vec::new();
    for record in &records {
        for symbol in &record.symbols {
            if let Some(fit) = fuzzy(query, &symbol.name) {
                matches.push((fit, symbol, record));
            }
        }
    }

    matches.sort_by_key(|&(fit, symbol, record)| {
        let name = &symbol.name;
        (fit, name.len(), name, record.path(), symbol.range)
    });
    let best = matches.into_iter().take(MAX_FOUND);
    best.map(|(_, symbol, record)| (symbol.clone(), record.locate(symbol)))
        .collect()
}

/// The functions and variables of this name in the C files around `file`.
pub(crate) fn definitions_in_c(file: File, workspace: &Workspace, name: &str) -> Vec<Location> {
    let workspace = workspace.around(file);
    let mut paths = workspace.source_paths();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "c"));
    let is_wanted = |text: &str| text.contains(name);

    let mut found = Vec::new();
    for record in workspace
        .index
        .records(&workspace, file.db, paths, is_wanted)
    {
        let external = record.uses_of(name).remove(&Meaning::External);
        let uses = external.into_iter().flatten();
        let definitions = uses.filter(|used| used.role == Role::Definition);
        found.extend(definitions.map(|used| used.location));
    }
    found
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::search;
    use crate::ide::fixture::Fixture;

    #[test]
    fn a_prefix_comes_before_scattered_letters() {
        let fixture = Fixture::new(
            "
            //- list.c
            int last_item, total;
            //- main.c
            struct options { int limit; };
            ",
        );
        let found = search(fixture.workspace(), "li");

        let locations: Vec<_> = found.into_iter().map(|(_, location)| location).collect();
        expect![[r#"
            main.c:1: struct options { int «limit»; };
            list.c:1: int «last_item», total;
        "#]]
        .assert_eq(&fixture.show_all(&locations));
    }
}
