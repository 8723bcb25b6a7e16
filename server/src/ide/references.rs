//! Every use of a symbol or a macro, in the file, in its headers and across the workspace.
//!
//! Two files mean the same thing by a name if they share a declaration of it, or if it is external and just one file
//! defines it. So a folder of separate programs, each with its own `gcd`, stays separate.

use std::sync::Arc;

use glassc_hir::{BUILT_IN_FOLDER, Dialect, Item, Linkage, Location, Role, Symbol};
use glassc_syntax::{FileRange, Name, SyntaxKind, tokenize};
use rustc_hash::FxHashSet;

use super::File;
use super::symbols::{Occurrence, is_same};
use super::workspace::{Workspace, key};

#[derive(Clone)]
pub(crate) struct Use {
    /// Absolute. Where a macro's body spells the name, it is the macro's call.
    pub(crate) location: Location,
    pub(crate) role: Role,
    /// The name in the definition of that macro.
    pub(crate) spelled_by: Option<Location>,
    pub(crate) function: Option<Function>,
}

impl Use {
    pub(crate) fn declares(&self) -> bool {
        matches!(self.role, Role::Declaration | Role::Definition)
    }
}

/// A function's definition, or else a declaration of it.
#[derive(Clone)]
pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) detail: String,
    /// Absolute, and of the name.
    pub(crate) location: Location,
    pub(crate) whole: FileRange,
}

/// What a name means in one file.
pub(crate) struct Subject {
    pub(crate) name: Name,
    /// `None` for a macro.
    pub(crate) symbol: Option<Arc<Symbol>>,
    pub(crate) uses: Vec<Use>,
}

pub(crate) fn is_built_in(location: &Location) -> bool {
    location
        .header
        .as_ref()
        .is_some_and(|header| header.path.starts_with(BUILT_IN_FOLDER))
}

/// The name at `offset` and what it means.
pub(crate) fn subject_at(file: File, offset: u32) -> Option<(FileRange, Subject)> {
    if let Some(occurrence) = file.occurrence_at(offset) {
        return Some((
            occurrence.span().range,
            Subject::of_symbol(file, occurrence.symbol),
        ));
    }
    let word = file.word_around(offset);
    let subject = Subject::of_macro(file, &file.text()[word])?;
    let here = key(&file.absolute(Location {
        header: None,
        range: word,
    }));
    subject
        .uses
        .iter()
        .any(|it| key(&it.location) == here)
        .then_some((word, subject))
}

fn function_around<'db>(file: File<'db>, item: Item<'db>) -> Option<Function> {
    let function = glassc_hir::typeck(file.db, item).function.as_ref()?;
    let location = file.absolute(
        glassc_hir::source_map(file.db, item)
            .span(function.name)
            .into(),
    );
    let whole = Location::from(item.span(file.db))
        .range
        .cover(location.range);
    Some(Function {
        name: function.symbol.name.clone(),
        detail: super::hover::declaration(&function.symbol),
        location,
        whole,
    })
}

/// The words in a directive or an inactive region that spell `name`, but for a macro's own parameters.
pub(crate) fn words_in(text: &str, range: FileRange, name: &str) -> Vec<FileRange> {
    let tokens: Vec<_> = tokenize(&text[range])
        .map(|(kind, at)| {
            (
                kind,
                FileRange::new(range.start + at.start, range.start + at.end),
            )
        })
        .collect();
    let mut code = tokens
        .iter()
        .filter(|(kind, _)| !kind.is_trivia())
        .skip(1)
        .peekable();
    let directive = code.next().map_or("", |(_, at)| &text[*at]);
    let has_parameters = directive == "define"
        && code
            .next()
            .is_some_and(|(_, at)| text[at.end as usize..].starts_with('('));
    let mut parameters = code.take_while(|(kind, _)| has_parameters && *kind != SyntaxKind::RParen);
    let is_hidden = parameters.any(|(_, at)| &text[*at] == name)
        || text[range].contains(['<', '"']) && directive == "include";
    tokens
        .iter()
        .filter(|(kind, at)| kind.is_word() && &text[*at] == name && !is_hidden)
        .map(|(_, at)| *at)
        .collect()
}

impl Subject {
    pub(crate) fn of_symbol(file: File, symbol: &Arc<Symbol>) -> Self {
        let (mut uses, mut around) = (Vec::new(), None::<(Item, Option<Function>)>);
        for occurrence @ Occurrence { item, role, .. } in file.occurrences_of(symbol) {
            if around.as_ref().is_none_or(|(last, _)| *last != item) {
                around = Some((item, function_around(file, item)));
            }
            let span = occurrence.span();
            let site = span
                .expansion
                .and_then(|id| file.parse().macro_definition(id))
                .map(|(_, site)| file.absolute(site.into()));
            let function = around.as_ref().and_then(|(_, function)| function.clone());
            uses.push(Use {
                location: file.absolute(span.into()),
                role,
                spelled_by: site,
                function,
            });
        }
        if symbol.place.is_none()
            && glassc_hir::library::find(&symbol.name).is_some()
            && file.is_sysy()
        {
            let header = Arc::new(glassc_hir::library::header());
            let start = header
                .text
                .find(&format!(" {}(", symbol.name))
                .map_or(0, |at| at as u32 + 1);
            let location = Location {
                range: FileRange::new(start, start + symbol.name.len() as u32),
                header: Some(header),
            };
            uses.push(Use {
                location,
                role: Role::Declaration,
                spelled_by: None,
                function: None,
            });
        }
        Self {
            name: symbol.name.clone(),
            symbol: Some(symbol.clone()),
            uses: in_order(uses),
        }
    }

    /// All definitions of one name are one macro, as the arms of an `#if` mean them to be.
    fn of_macro(file: File, name: &str) -> Option<Self> {
        let parse = file.parse();
        let own = |range, role| {
            (
                Location {
                    header: None,
                    range,
                },
                role,
            )
        };
        let mut found: Vec<_> = parse
            .macro_definitions(name)
            .map(|site| (site.into(), Role::Definition))
            .collect();
        found.first()?;
        found.extend(
            parse
                .macro_mentions()
                .filter(|it| &file.text()[it.0] == name)
                .map(|it| own(it.0, Role::Read)),
        );
        for region in parse.directives().chain(parse.inactive_regions()) {
            found.extend(
                words_in(file.text(), region, name)
                    .into_iter()
                    .map(|range| own(range, Role::Read)),
            );
        }
        let uses = found.into_iter().map(|(at, role)| Use {
            location: file.absolute(at),
            role,
            spelled_by: None,
            function: None,
        });
        Some(Self {
            name: name.into(),
            symbol: None,
            uses: in_order(uses.collect()),
        })
    }

    fn is_external(&self) -> bool {
        self.symbol
            .as_ref()
            .and_then(|it| it.linked())
            .is_some_and(|it| it.linkage == Linkage::External)
    }

    pub(crate) fn is_defined(&self) -> bool {
        self.uses.iter().any(|it| it.role == Role::Definition)
    }

    /// Whether another file could mention it.
    pub(crate) fn is_shared(&self, file: File) -> bool {
        let is_header = |it: &Use| {
            it.location
                .header
                .as_ref()
                .and_then(|it| it.path.extension())
                .is_some_and(|it| it != "c" && it != "sy" && it != "sysy")
        };
        let is_local = self.symbol.as_ref().is_some_and(|it| it.scope.is_some());
        let is_linked = self.is_external()
            && file.unit.options(file.db).dialect == Dialect::C
            && self.name != "main";
        file.path().is_some()
            && (is_linked
                || (!is_local && self.uses.iter().any(|it| it.declares() && is_header(it))))
    }

    /// What another file has by this name.
    fn namesakes(&self, file: File) -> Vec<Self> {
        if self.symbol.is_none() {
            return Self::of_macro(file, &self.name).into_iter().collect();
        }
        let mut symbols = Vec::<&Arc<Symbol>>::new();
        for symbol in glassc_hir::items(file.db, file.unit)
            .iter()
            .flat_map(|&item| file.facts(item))
            .flat_map(|facts| &facts.symbols)
        {
            let is_global = symbol.scope.is_none() || symbol.linked().is_some();
            if symbol.name == self.name
                && is_global
                && !symbols.iter().any(|it| is_same(it, symbol))
            {
                symbols.push(symbol);
            }
        }
        // A SysY program is linked with nothing else.
        let unlinked = |it: Self| {
            if file.is_sysy() {
                Self { symbol: None, ..it }
            } else {
                it
            }
        };
        symbols
            .into_iter()
            .map(|symbol| unlinked(Self::of_symbol(file, symbol)))
            .collect()
    }

    /// Adds the uses in the other files. Returns whether all files were searched.
    pub(crate) fn widen(&mut self, file: File, workspace: &Workspace) -> bool {
        if !self.is_shared(file) {
            return true;
        }
        let (mut paths, is_complete) = workspace.paths();
        paths.retain(|path| Some(&**path) != file.path());
        let found = workspace.search(
            file.db,
            &paths,
            |text| text.contains(&*self.name),
            |other| self.namesakes(other),
        );
        let mut others: Vec<_> = found.into_iter().flatten().collect();
        let definitions = |it: &Self| {
            it.uses
                .iter()
                .filter(|it| it.role == Role::Definition)
                .map(|it| key(&it.location))
                .collect::<Vec<_>>()
        };
        let definers: FxHashSet<_> = others
            .iter()
            .chain([&*self])
            .filter(|it| it.is_external())
            .map(definitions)
            .filter(|it| !it.is_empty())
            .collect();
        let is_linked = self.is_external() && definers.len() <= 1 && !file.is_sysy();
        loop {
            let declarations: FxHashSet<_> = self
                .uses
                .iter()
                .filter(|it| it.declares())
                .map(|it| key(&it.location))
                .collect();
            let shares = |it: &mut Self| {
                (is_linked && it.is_external())
                    || it
                        .uses
                        .iter()
                        .any(|it| declarations.contains(&key(&it.location)))
            };
            let joined: Vec<_> = others
                .extract_if(.., shares)
                .flat_map(|it| it.uses)
                .collect();
            if joined.is_empty() {
                self.uses = in_order(std::mem::take(&mut self.uses));
                return is_complete;
            }
            self.uses.extend(joined);
        }
    }
}

/// Sorts, and keeps the first of the uses at one place.
fn in_order(mut uses: Vec<Use>) -> Vec<Use> {
    let place = |it: &Use| (key(&it.location), it.spelled_by.as_ref().map(key));
    uses.sort_by_cached_key(place);
    uses.dedup_by_key(|it| place(it));
    uses
}
