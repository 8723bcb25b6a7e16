//! Semantic tokens: what each name is. The editor's grammar colours the rest.

use glassc_hir::{Role, SymbolKind};
use glassc_syntax::FileRange;

use super::File;
use super::outline::Kind;

/// Always within one line.
#[derive(Default)]
pub(crate) struct Token {
    pub(crate) range: FileRange,
    /// `None` for a line that the preprocessor skips.
    pub(crate) kind: Option<Kind>,
    pub(crate) declares: bool,
    pub(crate) is_written: bool,
    pub(crate) is_global: bool,
    pub(crate) is_from_library: bool,
}

/// The tokens that touch `within`, in order and apart.
pub(crate) fn tokens(file: File, within: FileRange) -> Vec<Token> {
    let (parse, text, items) = (
        file.parse(),
        file.text(),
        glassc_hir::items(file.db, file.unit),
    );
    let position = |offset| parse.item_before(parse.tree_offset(offset));
    let items = &items
        [position(within.start).unwrap_or(0)..position(within.end).map_or(0, |last| last + 1)];
    let mut all: Vec<_> = parse
        .macro_mentions()
        .map(|(range, _, declares)| Token {
            range,
            kind: Some(Kind::Macro),
            declares,
            ..Token::default()
        })
        .collect();
    for it in items
        .iter()
        .filter(|item| !item.in_header(file.db))
        .flat_map(|&item| file.occurrences_in(item))
    {
        let span = it.span();
        if span.is_plain() && it.symbol.kind != SymbolKind::Undeclared {
            all.push(Token {
                range: span.range,
                kind: Some(Kind::of(it.symbol)),
                declares: it.declares(),
                is_written: matches!(it.role, Role::Write | Role::Update),
                is_global: matches!(it.symbol.kind, SymbolKind::Object(_)),
                is_from_library: it.symbol.place.is_none(),
            });
        }
    }
    for region in parse.inactive_regions() {
        let lines =
            (text.line_of(region.start)..=text.line_of(region.end)).map(|line| text.line(line));
        all.extend(
            lines
                .filter(|line| region.contains(*line))
                .map(|range| Token {
                    range,
                    ..Token::default()
                }),
        );
    }
    all.retain(|it| {
        it.range.start < it.range.end
            && it.range.start <= within.end
            && within.start <= it.range.end
    });
    all.retain(|it| text.line_of(it.range.start) == text.line_of(it.range.end));
    all.sort_by_key(|token| token.range.start);
    all.dedup_by(|next, kept| next.range.start < kept.range.end);
    all
}
