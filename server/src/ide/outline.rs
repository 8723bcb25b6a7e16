//! The symbols that a file declares, for its outline and for the search of the workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use glassc_hir::{Location, Role, Stamp, Symbol, SymbolKind, TyKind};
use glassc_syntax::{FileRange, Name, SyntaxKind, Text};
use rustc_hash::FxHashMap;

use super::workspace::Workspace;
use super::{File, fuzzy};
use crate::config::Settings;

/// The most symbols that a search of the workspace gives.
const MAX_FOUND: usize = 256;

/// What an editor draws an icon or picks a colour for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Function,
    Variable,
    Parameter,
    Constant,
    Record,
    Enum,
    Enumerator,
    Field,
    Type,
    Label,
    Macro,
    Keyword,
    Header,
    /// A template that completion offers.
    Snippet,
}

impl Kind {
    pub(crate) fn of(symbol: &Symbol) -> Self {
        match symbol.kind {
            SymbolKind::Function(_) => Self::Function,
            SymbolKind::Local {
                is_parameter: true, ..
            }
            | SymbolKind::PrototypeParameter => Self::Parameter,
            SymbolKind::Local { .. } | SymbolKind::Object(_) if symbol.ty.is_const() => {
                Self::Constant
            }
            SymbolKind::Local { .. } | SymbolKind::Object(_) | SymbolKind::Undeclared => {
                Self::Variable
            }
            SymbolKind::Tag if matches!(symbol.ty.kind(), TyKind::Record(..)) => Self::Record,
            SymbolKind::Tag => Self::Enum,
            SymbolKind::Enumerator => Self::Enumerator,
            SymbolKind::Field { .. } => Self::Field,
            SymbolKind::Typedef => Self::Type,
            SymbolKind::Label(_) => Self::Label,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: Name,
    pub(crate) kind: Kind,
    pub(crate) detail: String,
    pub(crate) range: FileRange,
    pub(crate) whole: FileRange,
    pub(crate) children: Vec<Entry>,
}

pub(crate) fn outline(file: File) -> Vec<Entry> {
    let mut flat = Vec::new();
    for &item in glassc_hir::items(file.db, file.unit)
        .iter()
        .filter(|item| !item.in_header(file.db))
    {
        let (facts, map) = (
            glassc_hir::declared(file.db, item),
            glassc_hir::source_map(file.db, item),
        );
        for mention in facts
            .mentions
            .iter()
            .filter(|it| facts[it.symbol].scope.is_none())
        {
            let (symbol, name) = (&facts[mention.symbol], map.tree_range(mention.node));
            if mention.role == Role::Definition
                || (mention.role == Role::Declaration && symbol.kind != SymbolKind::Tag)
            {
                use SyntaxKind::*;
                let mut around = file.parse().syntax().covering_element(name).ancestors();
                let owner = around.find(|it| {
                    matches!(
                        it.kind(),
                        InitDeclarator | Enumerator | RecordType | EnumType
                    )
                });
                // A name that is declared alone owns its whole declaration.
                let is_alone = |it: &glassc_syntax::SyntaxNode| {
                    it.kind() == FunctionDef || it.children().count() == 2
                };
                let whole = owner.map(|it| {
                    it.parent()
                        .filter(|parent| it.kind() == InitDeclarator && is_alone(parent))
                        .unwrap_or(it)
                });
                let range = file.range_of(name);
                let whole = whole.map_or(range, |it| file.range_of(it.text_range()).cover(range));
                let detail = if symbol.kind == SymbolKind::Tag {
                    Default::default()
                } else {
                    symbol.ty.to_string()
                };
                flat.push(Entry {
                    name: symbol.name.clone(),
                    kind: Kind::of(symbol),
                    detail,
                    range,
                    whole,
                    children: Vec::new(),
                });
            }
        }
    }
    for (range, ..) in file
        .parse()
        .macro_mentions()
        .filter(|&(.., is_definition)| is_definition)
    {
        let whole = file
            .parse()
            .token_at(range.start)
            .map_or(range, |it| file.range_of(it.text_range()));
        flat.push(Entry {
            name: file.text()[range].into(),
            kind: Kind::Macro,
            detail: String::new(),
            range,
            whole,
            children: Vec::new(),
        });
    }
    flat.sort_by_key(|entry| (entry.whole.start, std::cmp::Reverse(entry.whole.end)));
    let mut nested = Vec::<Entry>::new();
    for entry in flat {
        // Deeper members are listed with their owner's.
        match nested
            .last_mut()
            .filter(|last| last.whole.contains(entry.whole) && last.whole != entry.whole)
        {
            Some(owner) => owner.children.push(entry),
            None => nested.push(entry),
        }
    }
    nested
}

/// A file as an outline saw it.
struct Version {
    stamp: Stamp,
    open_text: Option<Arc<Text>>,
}

impl Version {
    fn of(path: &Path, workspace: &Workspace) -> Self {
        let stamp = Stamp::of(path);
        Self {
            open_text: workspace.open.get(stamp.real_path()).cloned(),
            stamp,
        }
    }

    fn still_holds(&self, later: &Self) -> bool {
        self.open_text == later.open_text && self.stamp.still_holds(&later.stamp)
    }
}

/// One file's symbols, and all that they depend on.
struct Listing {
    symbols: Vec<(Entry, Location)>,
    settings: Settings,
    /// The file itself, and every header that it read or looked for.
    sources: Vec<(PathBuf, Version)>,
}

impl Listing {
    fn of(file: File, path: &Path, workspace: &Workspace) -> Self {
        let with_members = |mut entry: Entry| {
            let members = std::mem::take(&mut entry.children);
            members.into_iter().chain([entry])
        };
        let locate = |entry: Entry| {
            let location = file.absolute(Location {
                header: None,
                range: entry.range,
            });
            (entry, location)
        };
        let entries = outline(file).into_iter().flat_map(with_members);
        let symbols = entries.map(locate).collect();

        let paths = file.db.header_paths().into_iter().chain([path.into()]);
        let with_version = |path: PathBuf| {
            let version = Version::of(&path, workspace);
            (path, version)
        };
        Self {
            symbols,
            settings: workspace.settings(path),
            sources: paths.map(with_version).collect(),
        }
    }
}

/// The outlines of the workspace's files. A search is repeated for every letter typed, so they are kept.
#[derive(Default)]
pub(crate) struct Outlines(DashMap<PathBuf, Listing>);

impl Outlines {
    /// The symbols whose names match `query`, the best first.
    pub(crate) fn search(&self, workspace: &Workspace, query: &str) -> Vec<(Entry, Location)> {
        self.update(workspace);

        let mut found = Vec::new();
        for listing in &self.0 {
            let matches = (listing.symbols.iter())
                .filter_map(|symbol| Some((fuzzy(query, &symbol.0.name)?, symbol.clone())));
            found.extend(matches);
        }

        found.sort_by_cached_key(|(fit, (entry, at))| {
            let name = entry.name.clone();
            (*fit, name.len(), name, super::location::key(at))
        });
        found.truncate(MAX_FOUND);
        found.into_iter().map(|(_, symbol)| symbol).collect()
    }

    fn update(&self, workspace: &Workspace) {
        let mut paths = workspace.source_paths();

        // Most files share their headers, so each is looked at once.
        let mut present = FxHashMap::<PathBuf, Version>::default();
        let mut is_unchanged = |(path, old): &(PathBuf, Version)| {
            let look = || Version::of(path, workspace);
            old.still_holds(present.entry(path.clone()).or_insert_with(look))
        };
        self.0.retain(|path, listing| {
            paths.binary_search(path).is_ok()
                && listing.sources.iter().all(&mut is_unchanged)
                && listing.settings == workspace.settings(path)
        });

        paths.retain(|path| !self.0.contains_key(path));
        let list = |file: File| {
            if let Some(path) = file.path() {
                self.0
                    .insert(path.into(), Listing::of(file, path, workspace));
            }
        };
        workspace.search(&Default::default(), &paths, |_| true, list);
    }
}
