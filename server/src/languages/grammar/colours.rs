//! Semantic tokens: nonterminals, terminals, types and `$n` each get a colour.
//!
//! In a textbook grammar they also show where a run such as `aAd` is split.

use glassc_syntax::FileRange;

use super::outline::kind_of;
use super::reading::{Class, Origin, Role};
use super::{GrammarFile, Notation, tree};
use crate::ide::colours::Token;
use crate::ide::outline::Kind;

pub(in crate::languages) fn colours(file: GrammarFile, within: FileRange) -> Vec<Token> {
    let reading = file.reading();
    let text = file.text();
    let token = |range, kind| Token {
        range,
        kind: Some(kind),
        ..Token::default()
    };

    let mut tokens = Vec::new();
    for mention in &reading.mentions {
        let declared = &reading[mention.symbol];
        let is_quoted =
            declared.origin == Origin::Literal || text[mention.range].ends_with(['"', ')']);
        if declared.class != Class::Undefined && !(is_quoted && file.notation() == Notation::Yacc) {
            tokens.push(Token {
                declares: mention.role == Role::Definition,
                ..token(mention.range, kind_of(declared))
            });
        }
    }

    let references = reading.references();
    tokens.extend(references.map(|(_, reference)| token(reference.range, Kind::Parameter)));
    for found in file.tree().tokens() {
        let inside = FileRange::new(found.range.start + 1, found.range.end - 1);
        match found.kind {
            tree::Kind::Tag => tokens.push(token(inside, Kind::Type)),
            tree::Kind::Label => tokens.push(token(inside, Kind::Parameter)),
            _ => {}
        }
    }

    tokens.retain(|Token { range, .. }| {
        let is_wanted = range.start <= within.end && within.start <= range.end;
        is_wanted && range.start < range.end && text.line_of(range.start) == text.line_of(range.end)
    });
    tokens.sort_by_key(|token| token.range);
    tokens
}
