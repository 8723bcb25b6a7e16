//! The symbols that a file declares, for its outline and for the search of the workspace.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use dashmap::DashMap;
use glassc_hir::{Location, Role, Symbol, SymbolKind, TyKind};
use glassc_syntax::{FileRange, Name, SyntaxKind, Text};

use super::workspace::Workspace;
use super::{File, fuzzy};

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

#[derive(PartialEq)]
enum Version {
    Open(Arc<Text>),
    Saved(Option<SystemTime>),
}

/// The outlines of the workspace's files. A search is repeated for every letter typed, so they are kept.
#[derive(Default)]
pub(crate) struct Outlines(DashMap<PathBuf, (Version, Vec<(Entry, Location)>)>);

impl Outlines {
    /// The symbols whose names match `query`, the best first.
    pub(crate) fn search(&self, workspace: &Workspace, query: &str) -> Vec<(Entry, Location)> {
        let version = |path: &std::path::Path| match workspace.open.get(path) {
            Some(text) => Version::Open(text.clone()),
            None => Version::Saved(path.metadata().and_then(|it| it.modified()).ok()),
        };
        let (mut paths, _) = workspace.paths();
        self.0.retain(|path, (known, _)| {
            paths.binary_search(path).is_ok() && *known == version(path)
        });
        paths.retain(|path| !self.0.contains_key(path));
        workspace.search(
            &Default::default(),
            &paths,
            |_| true,
            |file| {
                let flat = outline(file).into_iter().flat_map(|mut entry| {
                    std::mem::take(&mut entry.children)
                        .into_iter()
                        .chain([entry])
                });
                let located = flat
                    .map(|entry| {
                        (
                            file.absolute(Location {
                                header: None,
                                range: entry.range,
                            }),
                            entry,
                        )
                    })
                    .map(|(at, entry)| (entry, at));
                file.path().map(|path| {
                    self.0
                        .insert(path.into(), (version(path), located.collect()))
                });
            },
        );
        let mut found = Vec::new();
        for file in &self.0 {
            found.extend(
                file.1
                    .iter()
                    .filter_map(|it| Some((fuzzy(query, &it.0.name)?, it.clone()))),
            );
        }
        found.sort_by_cached_key(|(fit, (entry, at))| {
            (
                *fit,
                entry.name.len(),
                entry.name.clone(),
                super::workspace::key(at),
            )
        });
        found
            .into_iter()
            .take(MAX_FOUND)
            .map(|(_, symbol)| symbol)
            .collect()
    }
}
