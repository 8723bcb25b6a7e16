//! Completion. Candidates are ranked by how well they match the letters typed, then by whether they have the type
//! that the place expects, then by how near they are declared.

mod keywords;
mod position;

use glassc_hir::{Location, Symbol, SymbolKind, Ty, TyKind};
use glassc_syntax::{Edit, FileRange, MacroId, Name, SyntaxKind, SyntaxToken};
use position::Position;

use super::outline::Kind;
use super::{File, documentation, fuzzy, hover};

/// With more candidates than this, the editor is told to ask again after the next letter.
const MAX_ITEMS: usize = 200;

pub(crate) struct Completions {
    /// The letters that an item replaces.
    pub(crate) range: FileRange,
    /// The best first.
    pub(crate) items: Vec<Item>,
    pub(crate) is_incomplete: bool,
    /// An edit that goes with any of the items.
    pub(crate) also: Option<Edit>,
}

pub(crate) struct Item {
    pub(crate) label: Name,
    pub(crate) kind: Kind,
    pub(crate) detail: Option<String>,
    pub(crate) documentation: Option<String>,
    /// In the protocol's snippet syntax.
    pub(crate) snippet: Option<String>,
}

/// A candidate. Only those that are kept are described.
enum Source<'db> {
    Symbol(&'db Symbol),
    Field(Ty, glassc_hir::Place),
    Macro(MacroId),
    Word(Kind),
}

type Candidates<'db> = Vec<(Name, Source<'db>)>;

pub(crate) fn complete(file: File, offset: u32) -> Option<Completions> {
    let (text, mut range) = (
        file.text(),
        FileRange::new(file.word_around(offset).start, offset),
    );
    let (anchor, mut also, mut expected) = (file.token_before(range.start), None, None);
    let line = &text[text.line(text.line_of(offset)).start.min(offset) as usize..offset as usize];
    let touched = offset
        .checked_sub(1)
        .and_then(|last| file.parse().token_at(last));
    let directive = line
        .trim_start()
        .strip_prefix('#')
        .map(str::trim_start)
        .filter(|_| !line.contains("//") && !line.contains("/*"));
    let candidates = match directive {
        Some(rest) => in_directive(file, rest, &mut range),
        None if text[range].starts_with(|first: char| first.is_ascii_digit()) => return None,
        None if touched
            .is_some_and(|it| is_prose(&it, offset < file.range_of(it.text_range()).end)) =>
        {
            return None;
        }
        None => {
            let position = position::after(file, anchor.as_ref(), range.start)?;
            match &position {
                Position::Member(_, Some(dot)) => {
                    also = Some(Edit {
                        range: file.range_of(dot.text_range()),
                        text: "->".into(),
                    })
                }
                Position::Expression { expected: ty, .. } => expected = ty.clone(),
                _ => {}
            }
            in_code(file, &position, anchor.as_ref(), offset)
        }
    };
    let typed = &text[range];
    // Names with two underscores are the library's own.
    let is_offered = |name: &str| !name.starts_with("__") || typed.starts_with('_');
    let rank = |(index, (name, source)): (usize, &(Name, Source))| {
        let order = (
            fuzzy(typed, name).filter(|_| is_offered(name))?,
            misfit(source, expected.as_ref()),
            distance(file, source),
        );
        // Locals, members and keywords come in an order of their own.
        let is_ordered = !matches!(
            source,
            Source::Macro(_) | Source::Symbol(Symbol { scope: None, .. })
        );
        Some((
            order,
            if is_ordered { index } else { usize::MAX },
            name.clone(),
            index,
        ))
    };
    let mut ranked: Vec<_> = candidates.iter().enumerate().filter_map(rank).collect();
    ranked.sort_unstable();
    let rest = text[file.word_around(offset).end as usize..].trim_start_matches([' ', '\t']);
    let wants_function = expected
        .as_ref()
        .and_then(Ty::pointee)
        .is_some_and(|it| it.signature().is_some());
    let (calls, ends_line) = (
        directive.is_none() && !rest.starts_with('(') && !wants_function,
        rest.is_empty() || rest.starts_with(['\n', '\r']),
    );
    let items = ranked.iter().take(MAX_ITEMS).map(|&(.., index)| {
        let mut item = describe(file, &candidates[index].0, &candidates[index].1);
        item.snippet = item
            .snippet
            .filter(|_| calls && (item.kind != Kind::Keyword || ends_line));
        item
    });
    Some(Completions {
        range,
        items: items.collect(),
        is_incomplete: ranked.len() > MAX_ITEMS,
        also,
    })
}

/// The names that could stand in the place of the word at `offset`.
pub(crate) fn names_at(file: File, offset: u32) -> Vec<Name> {
    let anchor = file.token_before(offset);
    let found = position::after(file, anchor.as_ref(), offset)
        .map(|it| in_code(file, &it, anchor.as_ref(), offset));
    found.into_iter().flatten().map(|(name, _)| name).collect()
}

/// Whether the cursor is in a comment or a literal, given the token before it.
fn is_prose(token: &SyntaxToken, is_inside: bool) -> bool {
    match token.kind() {
        SyntaxKind::Comment => {
            is_inside || !token.text().starts_with("/*") || !token.text().ends_with("*/")
        }
        kind => matches!(
            kind,
            SyntaxKind::String | SyntaxKind::Character | SyntaxKind::Inactive
        ),
    }
}

fn macros(file: File, offset: u32) -> impl Iterator<Item = (Name, Source)> {
    file.parse()
        .macros_at(offset)
        .map(|(id, it)| (it.name.clone(), Source::Macro(id)))
}

/// `rest` is the line from the directive's name to the cursor.
fn in_directive<'db>(file: File<'db>, rest: &str, range: &mut FileRange) -> Candidates<'db> {
    if rest.len() == range.bytes().len() {
        return keywords::DIRECTIVES
            .split(' ')
            .map(|name| (name.into(), Source::Word(Kind::Keyword)))
            .collect();
    }
    let Some(operand) = rest.strip_prefix("include").map(str::trim_start) else {
        return macros(file, range.start).collect();
    };
    let Some(typed) = operand
        .strip_prefix(['<', '"'])
        .filter(|it| !it.contains(['>', '"']))
    else {
        return Vec::new();
    };
    let (folder, name) = typed.rsplit_once('/').unwrap_or(("", typed));
    range.start = range.end - name.len() as u32;
    let beside = file
        .path()
        .and_then(|it| it.parent())
        .filter(|_| operand.starts_with('"'));
    let roots = beside
        .into_iter()
        .chain(file.settings.include_paths.iter().map(|it| it.as_path()));
    let entries =
        roots.flat_map(|root| root.join(folder).read_dir().into_iter().flatten().flatten());
    let on_disk = entries
        .filter(|it| it.path().is_dir() || it.path().extension().is_some_and(|it| it == "h"));
    let names = on_disk
        .filter_map(|it| Some(Name::from(it.file_name().to_str()?)))
        .filter(|it| !it.starts_with('.'));
    let built_in = glassc_hir::built_in_headers()
        .filter(|_| folder.is_empty())
        .map(Name::from);
    names
        .chain(built_in)
        .map(|name| (name, Source::Word(Kind::Header)))
        .collect()
}

fn in_code<'db>(
    file: File<'db>,
    position: &Position,
    anchor: Option<&SyntaxToken>,
    offset: u32,
) -> Candidates<'db> {
    if let Position::Member(ty, _) = position {
        let fields = ty
            .definition()
            .into_iter()
            .flat_map(|record| record.named_fields());
        return fields
            .filter_map(|it| Some((it.name?, Source::Field(it.ty, it.place))))
            .collect();
    }
    let fits = |symbol: &Symbol| match (position, &symbol.kind) {
        (Position::Tag(keyword), SymbolKind::Tag) => keyword
            .spelling()
            .is_some_and(|it| symbol.ty.to_string().starts_with(it)),
        (Position::Label, SymbolKind::Label(_)) => true,
        (_, SymbolKind::Tag | SymbolKind::Label(_)) => false,
        (
            Position::Declaration
            | Position::Expression {
                may_be_type: true, ..
            },
            SymbolKind::Typedef,
        ) => true,
        (Position::Expression { .. }, kind) => *kind != SymbolKind::Typedef,
        (position, _) => matches!(position, Position::Statement(_)),
    };
    let symbols = file.visible_after(anchor).into_iter().filter(|it| fits(it));
    let mut all: Candidates = symbols
        .map(|it| (it.name.clone(), Source::Symbol(it)))
        .collect();
    all.extend(
        keywords::fitting(position, anchor, !file.is_sysy())
            .into_iter()
            .map(|it| (it.into(), Source::Word(Kind::Keyword))),
    );
    if matches!(
        position,
        Position::Declaration | Position::Statement(_) | Position::Expression { .. }
    ) {
        let defined: Vec<_> = macros(file, offset)
            .filter(|(_, it)| !file.is_sysy() || distance(file, it) < FOREIGN)
            .collect();
        let hidden: rustc_hash::FxHashSet<_> =
            defined.iter().map(|(name, _)| name.clone()).collect();
        all.retain(|(name, _)| !hidden.contains(name));
        all.extend(defined);
    }
    all
}

/// 0 for the expected type, 1 for one that converts to it or is not known, and 2 for any other.
fn misfit(source: &Source, expected: Option<&Ty>) -> u8 {
    let (Source::Symbol(Symbol { ty, .. }), Some(expected)) = (source, expected) else {
        return expected.is_some().into();
    };
    let value = ty.signature().map_or(ty, |it| &it.result);
    let decayed = if let TyKind::Array(element, _) = ty.kind() {
        element
    } else {
        ty
    };
    let decays_to_it = !ty.is_scalar()
        && expected
            .pointee()
            .is_some_and(|to| to.matches_unqualified(decayed));
    if value.matches_unqualified(expected) || decays_to_it {
        return 0;
    }
    let converts = (value.innermost().is_arithmetic() && expected.is_arithmetic())
        || (value.pointee().is_some() && expected.pointee().is_some());
    if converts { 1 } else { 2 }
}

/// The distance of what a header or the library declares.
const FOREIGN: u8 = 3;

fn distance(file: File, source: &Source) -> u8 {
    match source {
        Source::Symbol(Symbol { scope: Some(_), .. }) | Source::Field(..) => 0,
        Source::Symbol(symbol) if symbol.place.is_some() && !symbol.in_header => 1,
        Source::Macro(id) if file.parse().is_own_macro(*id) => 1,
        Source::Word(_) => 2,
        Source::Symbol(_) => FOREIGN,
        Source::Macro(_) => FOREIGN + 1,
    }
}

fn call_snippet(name: &str, parameters: impl Iterator<Item = String>) -> String {
    let escaped = |text: &str| {
        text.replace('\\', "\\\\")
            .replace('$', "\\$")
            .replace('}', "\\}")
    };
    let holes: Vec<_> = parameters
        .zip(1..)
        .map(|(text, number)| format!("${{{number}:{}}}", escaped(&text)))
        .collect();
    format!("{}({})$0", escaped(name), holes.join(", "))
}

fn describe(file: File, name: &Name, source: &Source) -> Item {
    let (kind, detail, documentation, snippet) = match source {
        Source::Symbol(symbol) => {
            let hole = |it: &glassc_hir::Parameter| {
                it.readable_name()
                    .map_or_else(|| it.ty.to_string(), String::from)
            };
            let signature = symbol
                .ty
                .signature()
                .filter(|_| symbol.kind != SymbolKind::Typedef);
            let snippet = signature.map(|it| call_snippet(name, it.parameters.iter().map(hole)));
            (
                Kind::of(symbol),
                Some(hover::declaration(symbol)),
                documentation::of_symbol(file, symbol),
                snippet,
            )
        }
        Source::Field(ty, place) => {
            let documentation = place
                .span(file.db, file.unit)
                .and_then(|it| documentation::at(file, &it.into()));
            (Kind::Field, Some(ty.declaration(name)), documentation, None)
        }
        Source::Macro(id) => {
            let (definition, site) = file.parse().macro_definition(*id).unzip();
            let snippet = definition
                .and_then(|it| it.parameter_texts())
                .map(|it| call_snippet(name, it.into_iter()));
            let detail = definition.map(|it| it.to_string().chars().take(120).collect());
            (
                Kind::Macro,
                detail,
                site.and_then(|it| documentation::at(file, &Location::from(it))),
                snippet,
            )
        }
        Source::Word(kind) => (*kind, None, None, keywords::snippet(name).map(String::from)),
    };
    Item {
        label: name.clone(),
        kind,
        detail,
        documentation,
        snippet,
    }
}
