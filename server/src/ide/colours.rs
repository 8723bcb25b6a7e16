//! Semantic tokens: what each name is, so that the editor can colour it.
//!
//! Keywords, literals and comments are left to the editor's own grammar.

use glassc_hir::{Item, Role, SymbolKind};
use glassc_syntax::FileRange;

use super::File;
use super::outline::Kind;
use super::symbols::Occurrence;

#[derive(Default)]
pub(crate) struct Token {
    /// Always within one line.
    pub(crate) range: FileRange,
    /// `None` for a line that the preprocessor skips.
    pub(crate) kind: Option<Kind>,
    pub(crate) declares: bool,
    pub(crate) is_written: bool,
    pub(crate) is_global: bool,
    pub(crate) is_from_library: bool,
}

/// The tokens that touch `within`. They are sorted, and do not overlap.
pub(crate) fn tokens(file: File, within: FileRange) -> Vec<Token> {
    let mut tokens: Vec<_> = macro_tokens(file).collect();
    for &item in items_within(file, within) {
        if !item.in_header(file.db) {
            tokens.extend(file.occurrences_in(item).filter_map(symbol_token));
        }
    }
    tokens.extend(skipped_lines(file));

    let text = file.text();
    tokens.retain(|Token { range, .. }| {
        let is_wanted = range.start <= within.end && within.start <= range.end;
        is_wanted && range.start < range.end && text.line_of(range.start) == text.line_of(range.end)
    });

    // A macro may use its argument twice, which gives two tokens at one place.
    tokens.sort_by_key(|token| token.range.start);
    tokens.dedup_by(|next, kept| next.range.start < kept.range.end);
    tokens
}

/// Only these items are checked, which keeps a request for the visible lines quick.
fn items_within(file: File<'_>, range: FileRange) -> &[Item<'_>] {
    let parse = file.parse();
    let position_at = |offset| parse.item_before(parse.tree_offset(offset));

    let first = position_at(range.start).unwrap_or(0);
    let end = position_at(range.end).map_or(0, |last| last + 1);
    &file.items()[first..end]
}

fn macro_tokens(file: File) -> impl Iterator<Item = Token> {
    let mentions = file.parse().macro_mentions();
    mentions.map(|(range, _, is_definition)| Token {
        range,
        kind: Some(Kind::Macro),
        declares: is_definition,
        ..Token::default()
    })
}

fn symbol_token(occurrence: Occurrence) -> Option<Token> {
    let span = occurrence.span();
    let symbol = occurrence.symbol;
    if !span.is_plain() || symbol.kind == SymbolKind::Undeclared {
        return None;
    }

    Some(Token {
        range: span.range,
        kind: Some(Kind::of(symbol)),
        declares: occurrence.declares(),
        is_written: matches!(occurrence.role, Role::Write | Role::Update),
        is_global: matches!(symbol.kind, SymbolKind::Object(_)),
        is_from_library: symbol.place.is_none(),
    })
}

fn skipped_lines(file: File) -> Vec<Token> {
    let text = file.text();
    let mut tokens = Vec::new();

    for region in file.parse().inactive_regions() {
        for line in text.line_of(region.start)..=text.line_of(region.end) {
            let range = text.line(line);
            if region.contains(range) {
                tokens.push(Token {
                    range,
                    ..Token::default()
                });
            }
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::tokens;
    use crate::ide::fixture::Fixture;

    #[test]
    fn each_name_gets_one_token() {
        let fixture = Fixture::new(
            "
            #define TWICE(x) (x + x)
            int total;
            #if 0
            int spare;
            #endif
            void add(int n) { total += TWICE(n); }
            ",
        );
        let file = fixture.file();

        let mut shown = String::new();
        for token in tokens(file, file.whole_range()) {
            shown += &format!("{}: {:?}", &file.text()[token.range], token.kind);
            shown += if token.declares { " declares" } else { "" };
            shown += if token.is_written { " written" } else { "" };
            shown += if token.is_global { " global\n" } else { "\n" };
        }
        expect![[r#"
            TWICE: Some(Macro) declares
            total: Some(Variable) declares global
            int spare;: None
            add: Some(Function) declares
            n: Some(Parameter) declares
            total: Some(Variable) written global
            TWICE: Some(Macro)
            n: Some(Parameter)
        "#]]
        .assert_eq(&shown);
    }
}
