//! Every use of a symbol or a macro, in the file, in its headers and across the workspace.
//!
//! Two files mean the same thing by a name if they share a declaration of it, or if it is external and `linking`
//! joins them. So a folder of separate programs, each with its own `gcd`, stays separate.

use std::path::PathBuf;
use std::sync::Arc;

use glassc_hir::{BUILT_IN_FOLDER, Dialect, Item, Linkage, Location, Role, Symbol};
use glassc_syntax::{FileRange, Name, SyntaxKind, tokenize};
use rustc_hash::FxHashMap;

use super::File;
use super::linking::{Link, Party, links, reachable};
use super::location::key;
use super::scan::mentions;
use super::symbols::{Occurrence, is_same};
use super::workspace::{Workspace, may_reach};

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
fn words_in(text: &str, range: FileRange, name: &str) -> Vec<FileRange> {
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
    fn namesakes(&self, file: File) -> Vec<Namesake> {
        let mut headers = file.parse().headers();
        let is_mentioned = mentions(file.text(), &self.name)
            || headers.any(|(_, header, _)| mentions(&header.text, &self.name));
        if !is_mentioned {
            return Vec::new();
        }
        if self.symbol.is_none() {
            let found = Self::of_macro(file, &self.name);
            return Vec::from_iter(found.map(|subject| Namesake::new(file, subject)));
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
        symbols
            .into_iter()
            .map(|symbol| Namesake::new(file, Self::of_symbol(file, symbol)))
            .collect()
    }

    /// Adds the uses in the other files.
    pub(crate) fn widen(&mut self, file: File, workspace: &Workspace) {
        if !self.is_shared(file) {
            return;
        }

        let workspace = workspace.around(file);
        let mut paths = workspace.source_paths();
        paths.retain(|path| Some(&**path) != file.path());
        let found = workspace.search(
            file.db,
            &paths,
            |text| may_reach(text, &self.name),
            |other| self.namesakes(other),
        );

        let own = Self {
            name: self.name.clone(),
            symbol: self.symbol.clone(),
            uses: std::mem::take(&mut self.uses),
        };
        let mut all = vec![Namesake::new(file, own)];
        all.extend(found.into_iter().flatten());

        let uses = tied_to_first(&all).flat_map(|namesake| namesake.subject.uses.clone());
        self.uses = in_order(uses.collect());
    }
}

/// What one file has by the name that is searched for.
struct Namesake {
    subject: Subject,
    path: PathBuf,
    /// A SysY program is linked with nothing else.
    is_linked: bool,
    has_main: bool,
}

impl Namesake {
    fn new(file: File, subject: Subject) -> Self {
        let mut items = file.parse().items();
        Self {
            path: file.path().map(PathBuf::from).unwrap_or_default(),
            is_linked: subject.is_external() && !file.is_sysy(),
            has_main: items.any(|item| item.is_function() && item.name == "main"),
            subject,
        }
    }

    fn party(&self) -> Party<'_> {
        let defines = self.subject.is_defined();
        let mut uses = self.subject.uses.iter();
        Party {
            path: &self.path,
            defines: self.is_linked && defines,
            needs: self.is_linked && !defines,
            is_from_library: uses.any(|found| is_built_in(&found.location)),
            has_main: self.has_main,
        }
    }
}

/// The first namesake, and those that a chain of shared declarations and links ties to it.
fn tied_to_first(all: &[Namesake]) -> impl Iterator<Item = &Namesake> {
    let parties: Vec<_> = all.iter().map(Namesake::party).collect();
    let mut ties = links(&parties);

    let mut first_with = FxHashMap::default();
    for (to, namesake) in all.iter().enumerate() {
        for declaration in namesake
            .subject
            .uses
            .iter()
            .filter(|found| found.declares())
        {
            let from = *first_with.entry(key(&declaration.location)).or_insert(to);
            ties.push(Link { from, to });
        }
    }

    reachable(&ties, vec![0]).into_iter().map(|tied| &all[tied])
}

/// Sorts, and keeps the first of the uses at one place.
fn in_order(mut uses: Vec<Use>) -> Vec<Use> {
    let place = |it: &Use| (key(&it.location), it.spelled_by.as_ref().map(key));
    uses.sort_by_cached_key(place);
    uses.dedup_by_key(|it| place(it));
    uses
}
