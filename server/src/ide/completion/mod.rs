//! Completion. Candidates are ranked by how well they match the letters typed, then by whether they have the type
//! that the place expects, then by how near they are declared.
//!
//! An item inserts nothing to the right of the cursor, since the `)` and `;` that people type from habit would then be
//! there twice: `puti` becomes `putint(`. Only a template, which is chosen by a name of its own, writes more.

mod directives;
mod keywords;
mod position;
mod templates;

use glassc_hir::{Location, Symbol, SymbolKind, Ty, TyKind};
use glassc_syntax::{Edit, FileRange, MacroId, Name, SyntaxKind, SyntaxToken};
use position::Position;
use templates::Template;

use super::cursor::is_word_character;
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
    /// What it inserts, if that is more than the label. Only a template's is in the protocol's snippet syntax.
    pub(crate) snippet: Option<String>,
}

/// A candidate. Only those that are kept are described.
enum Source<'db> {
    Symbol(&'db Symbol),
    Field(Ty, glassc_hir::Place),
    Macro(MacroId),
    Word(Kind),
    Template(Template),
}

type Candidates<'db> = Vec<(Name, Source<'db>)>;

/// What a place offers, before it is ranked.
#[derive(Default)]
struct Offer<'db> {
    candidates: Candidates<'db>,
    /// The letters that a candidate replaces.
    range: FileRange,
    expected: Option<Ty>,
    also: Option<Edit>,
    is_directive: bool,
    /// Whether a `return` here takes a value.
    returns_value: bool,
    /// Whether the next letter may bring candidates that this one does not.
    may_grow: bool,
}

pub(crate) fn complete(file: File, offset: u32) -> Option<Completions> {
    let offer = offer_at(file, offset)?;
    let typed = &file.text()[offer.range];
    let mut ranked = rank(file, &offer, typed);

    // Enter after `else` must start a line, and not accept a suggestion. So the editor has to ask up to the last letter.
    let mut last_words = keywords::ENDING_LINES.iter();
    let may_end_line = !typed.is_empty() && last_words.any(|word| word.starts_with(typed));
    let is_incomplete = offer.may_grow || may_end_line || ranked.len() > MAX_ITEMS;
    if keywords::ENDING_LINES.contains(&typed) {
        ranked.clear();
    }

    let rest = rest_of_line(file, offset);
    let item = |(name, source): &&(Name, Source)| Item {
        snippet: snippet(file, &offer, name, source, rest),
        ..describe(file, name, source)
    };
    let items = ranked.iter().take(MAX_ITEMS).map(item).collect();
    Some(Completions {
        range: offer.range,
        items,
        is_incomplete,
        also: offer.also,
    })
}

/// The line up to `offset`, with the lines that a backslash joins to it.
fn line_before(file: File<'_>, offset: u32) -> &str {
    let text = file.text();
    let mut first = text.line_of(offset);
    while first > 0
        && text[text.line(first - 1).bytes()]
            .trim_end()
            .ends_with('\\')
    {
        first -= 1;
    }
    &text[text.line(first).start.min(offset) as usize..offset as usize]
}

/// What follows the word at `offset` on its line, without blanks around it.
fn rest_of_line(file: File<'_>, offset: u32) -> &str {
    let after_word = &file.text()[file.word_around(offset).end as usize..];
    after_word.split(['\n', '\r']).next().unwrap_or("").trim()
}

fn offer_at(file: File, offset: u32) -> Option<Offer> {
    let text = file.text();
    let mut range = FileRange::new(file.word_around(offset).start, offset);
    let line = line_before(file, offset);

    let touched = offset
        .checked_sub(1)
        .and_then(|last| file.parse().token_at(last));
    let prose = touched
        .filter(|token| is_prose(token, offset < file.range_of(token.text_range()).end))
        .map(|token| token.kind());

    let directive = line.trim_start().strip_prefix('#').filter(|_| {
        prose != Some(SyntaxKind::Comment) && !line.contains("//") && !line.contains("/*")
    });
    if let Some(rest) = directive {
        let candidates = directives::candidates(file, rest.trim_start(), &mut range);
        return Some(Offer {
            candidates,
            range,
            is_directive: true,
            may_grow: true,
            ..Offer::default()
        });
    }

    let is_number = text[range].starts_with(|first: char| first.is_ascii_digit());
    if prose.is_some() || is_number || line.trim_start().starts_with('#') {
        return None;
    }
    offer_in_code(file, range)
}

fn offer_in_code(file: File, range: FileRange) -> Option<Offer> {
    let anchor = file.token_before(range.start);
    let anchor = anchor.as_ref();
    let position = position::after(file, anchor, range.start)?;
    let result = anchor.and_then(|anchor| position::result_type(file, anchor));

    let mut offer = Offer {
        candidates: in_code(file, &position, anchor, range.end),
        range,
        returns_value: result.is_some_and(|ty| !ty.is_void()),
        ..Offer::default()
    };
    if rest_of_line(file, range.end).is_empty() {
        let templates = templates::fitting(file, &position, anchor, &file.text()[range]);
        let candidate = |template: Template| (template.label.into(), Source::Template(template));
        offer
            .candidates
            .extend(templates.into_iter().map(candidate));
    }

    match position {
        Position::Member(_, Some(dot)) => {
            offer.also = Some(Edit {
                range: file.range_of(dot.text_range()),
                text: "->".into(),
            });
        }
        Position::Expression { expected, .. } => offer.expected = expected,
        Position::NewName => offer.may_grow = true,
        _ => {}
    }
    Some(offer)
}

/// The candidates that match the letters typed, the best first.
fn rank<'a, 'db>(file: File, offer: &'a Offer<'db>, typed: &str) -> Vec<&'a (Name, Source<'db>)> {
    let mut ranked = Vec::new();
    for (index, candidate @ (name, source)) in offer.candidates.iter().enumerate() {
        // Names with two underscores are the library's own.
        let is_offered = !name.starts_with("__") || typed.starts_with('_');
        let Some(mismatch) = fuzzy(typed, name).filter(|_| is_offered) else {
            continue;
        };

        // Locals, members and keywords come in an order of their own.
        let own_order = match source {
            Source::Macro(_) | Source::Symbol(Symbol { scope: None, .. }) => usize::MAX,
            _ => index,
        };
        let misfit = misfit(source, offer.expected.as_ref());
        let order = (mismatch, misfit, distance(file, source), own_order, name);
        ranked.push((order, candidate));
    }

    ranked.sort_by_key(|&(order, _)| order);
    ranked.into_iter().map(|(_, candidate)| candidate).collect()
}

/// What a candidate inserts before `rest`, if that is more than its name.
fn snippet(file: File, offer: &Offer, name: &str, source: &Source, rest: &str) -> Option<String> {
    let wants_function = offer
        .expected
        .as_ref()
        .and_then(Ty::pointee)
        .is_some_and(|pointee| pointee.signature().is_some());
    if offer.is_directive || wants_function || rest.starts_with('(') {
        return None;
    }

    let call = |takes_arguments| if takes_arguments { "(" } else { "()" };
    let opening = match source {
        Source::Template(template) => return Some(template.body.into()),
        Source::Symbol(symbol) if symbol.kind != SymbolKind::Typedef => {
            let signature = symbol.ty.signature()?;
            call(signature.variadic || !signature.parameters.is_empty())
        }
        Source::Macro(id) => {
            let (definition, _) = file.parse().macro_definition(*id)?;
            call(!definition.parameter_texts()?.is_empty())
        }
        Source::Word(_) if !rest.starts_with(is_word_character) => {
            keywords::opening(name, offer.returns_value)
        }
        _ => "",
    };
    (!opening.is_empty()).then(|| [name, opening].concat())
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
            SyntaxKind::String | SyntaxKind::Character | SyntaxKind::Number | SyntaxKind::Inactive
        ),
    }
}

fn macros(file: File, offset: u32) -> impl Iterator<Item = (Name, Source)> {
    file.parse()
        .macros_at(offset)
        .map(|(id, it)| (it.name.clone(), Source::Macro(id)))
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
    // `struct no` declares the tag `no`, which is no suggestion.
    let is_being_typed = |symbol: &Symbol| {
        let place = symbol.place.filter(|_| symbol.kind == SymbolKind::Tag);
        place
            .and_then(|place| place.span(file.db, file.unit))
            .is_some_and(|span| span.range.touches(offset))
    };
    let symbols = file
        .visible_after(anchor)
        .into_iter()
        .filter(|symbol| fits(symbol) && !is_being_typed(symbol));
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
        Source::Template(_) => FOREIGN + 2,
    }
}

/// An item without its snippet.
fn describe(file: File, name: &Name, source: &Source) -> Item {
    let (kind, detail, documentation) = match source {
        Source::Symbol(symbol) => (
            Kind::of(symbol),
            Some(hover::declaration(symbol)),
            documentation::of_symbol(file, symbol),
        ),
        Source::Field(ty, place) => {
            let documentation = place
                .span(file.db, file.unit)
                .and_then(|span| documentation::at(file, &span.into()));
            (Kind::Field, Some(ty.declaration(name)), documentation)
        }
        Source::Macro(id) => {
            let (definition, site) = file.parse().macro_definition(*id).unzip();
            let detail = definition.map(|text| text.to_string().chars().take(120).collect());
            let documentation =
                site.and_then(|site| documentation::at(file, &Location::from(site)));
            (Kind::Macro, detail, documentation)
        }
        Source::Word(kind) => (*kind, None, None),
        Source::Template(template) => (Kind::Snippet, Some(template.description.into()), None),
    };
    Item {
        label: name.clone(),
        kind,
        detail,
        documentation,
        snippet: None,
    }
}
