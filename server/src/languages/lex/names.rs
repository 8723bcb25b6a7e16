//! The places that spell a definition or a start condition.
//!
//! The two are apart, so `%x STRING` and `STRING \"[^"]*\"` can stand in one file. In C code a start
//! condition is a macro, so each word with its name is a use.

use glassc_syntax::FileRange;
use rustc_hash::FxHashSet;

use super::queries;
use super::tree::{Kind, Token};
use crate::ide::{File, colours, outline};
use crate::languages::yacc::TokensBeside;
use crate::languages::{Reference, c_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NameKind {
    Definition,
    Condition,
}

#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub(super) kind: NameKind,
    pub(super) range: FileRange,
    pub(super) declares: bool,
}

/// In the order of the text.
fn mentions(file: File) -> Vec<Mention> {
    let conditions = &queries::specification(file.db, file.source()).conditions;
    let conditions: FxHashSet<_> = conditions
        .iter()
        .map(|condition| &*condition.name)
        .collect();

    let mut mentions = Vec::new();
    let mut add = |kind, range, declares| {
        mentions.push(Mention {
            kind,
            range,
            declares,
        })
    };

    let elements = queries::tree(file.db, file.source())
        .root()
        .descendants_with_tokens();
    for token in elements.filter_map(|element| element.into_token()) {
        let parent = token.parent().map(|parent| parent.kind());
        let Token { kind, range } = token.into();

        match (kind, parent) {
            (Kind::Name, Some(Kind::Definition)) => add(NameKind::Definition, range, true),
            (Kind::Name, Some(Kind::Conditions)) => add(NameKind::Condition, range, true),
            (Kind::Name, Some(Kind::ConditionList)) => add(NameKind::Condition, range, false),
            (Kind::Reference, _) => {
                let name = FileRange::new(range.start + 1, range.end - 1);
                add(NameKind::Definition, name, false);
            }
            _ if kind.is_c_code() => {
                let words = c_text::words(file.text(), range);
                for word in words.filter(|&word| conditions.contains(&file.text()[word])) {
                    add(NameKind::Condition, word, false);
                }
            }
            _ => {}
        }
    }
    mentions
}

pub(super) fn mention_at(file: File, offset: u32) -> Option<Mention> {
    let mut mentions = mentions(file).into_iter();
    mentions.find(|mention| mention.range.touches(offset))
}

pub(super) fn mentions_of(file: File, kind: NameKind, name: &str) -> Vec<Mention> {
    let mut mentions = mentions(file);
    mentions.retain(|mention| mention.kind == kind && file.text()[mention.range] == *name);
    mentions
}

/// The words in all C code of the file.
pub(super) fn c_words(file: File) -> impl Iterator<Item = FileRange> {
    let code = queries::tree(file.db, file.source()).c_code();
    code.flat_map(move |range| c_text::words(file.text(), range))
}

pub(super) fn uses(file: File, offset: u32) -> Option<Vec<Reference>> {
    let named = mention_at(file, offset)?;
    let reference = |mention: Mention| Reference {
        location: file.source().locate(file.db, mention.range),
        declares: mention.declares,
    };

    let mentions = mentions_of(file, named.kind, &file.text()[named.range]);
    Some(mentions.into_iter().map(reference).collect())
}

pub(super) fn colours(file: File, within: FileRange) -> Vec<colours::Token> {
    let token = |range, kind, declares| colours::Token {
        range,
        kind: Some(kind),
        declares,
        ..colours::Token::default()
    };

    let mut tokens = Vec::new();
    for mention in mentions(file) {
        tokens.push(token(mention.range, mention.kind.icon(), mention.declares));
    }

    let names = TokensBeside::of(file)
        .map(TokensBeside::names)
        .unwrap_or_default();
    let names = FxHashSet::from_iter(names);
    for word in c_words(file).filter(|&word| names.contains(&file.text()[word])) {
        tokens.push(token(word, outline::Kind::Enumerator, false));
    }

    tokens.retain(|token| token.range.start <= within.end && within.start <= token.range.end);
    tokens.sort_by_key(|token| token.range.start);
    tokens.dedup_by_key(|token| token.range);
    tokens
}

impl NameKind {
    pub(super) fn icon(self) -> outline::Kind {
        match self {
            Self::Definition => outline::Kind::Macro,
            Self::Condition => outline::Kind::Label,
        }
    }
}
