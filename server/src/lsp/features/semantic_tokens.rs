//! Semantic tokens, which let an editor colour a name by what it means.
//!
//! The protocol gives each token's position relative to the token before it:
//!
//! ```text
//! int a, b;    a: 0 lines down, column 4    b: 0 lines down, 3 columns further
//! int c;       c: 1 line down, column 4
//! ```

use glassc_syntax::FileRange;
use tower_lsp::lsp_types::*;

use crate::ide::colours::Token;
use crate::ide::outline::Kind;
use crate::lsp::state::reader::Snapshot;

/// A token's type is sent as an index into this table.
const TOKEN_TYPES: [(Option<Kind>, &str); 12] = [
    (Some(Kind::Function), "function"),
    (Some(Kind::Variable), "variable"),
    (Some(Kind::Parameter), "parameter"),
    (Some(Kind::Record), "struct"),
    (Some(Kind::Enum), "enum"),
    (Some(Kind::Enumerator), "enumMember"),
    (Some(Kind::Field), "property"),
    (Some(Kind::Type), "type"),
    (Some(Kind::Label), "label"),
    (Some(Kind::Macro), "macro"),
    (Some(Kind::Keyword), "keyword"),
    (None, "comment"),
];

/// A token's modifiers are sent as a set of bits. The first name here is the lowest bit.
const TOKEN_MODIFIERS: [&str; 5] = [
    "declaration",
    "modification",
    "static",
    "readonly",
    "defaultLibrary",
];

impl Snapshot {
    pub(crate) fn semantic_tokens(&self, within: Option<Range>) -> SemanticTokens {
        let within = match within {
            Some(range) => self.file_range(range),
            None => FileRange::new(0, self.document.text.len() as u32),
        };

        let mut data = Vec::new();
        let mut previous = Position::default();
        for token in self.language().colours(self.file(), within) {
            let range = self.range(token.range);
            data.push(encode(&token, range, previous));
            previous = range.start;
        }
        SemanticTokens {
            result_id: None,
            data,
        }
    }
}

fn encode(token: &Token, Range { start, end }: Range, previous: Position) -> SemanticToken {
    let delta_start = if start.line == previous.line {
        start.character - previous.character
    } else {
        start.character
    };

    SemanticToken {
        delta_line: start.line - previous.line,
        delta_start,
        length: end.character - start.character,
        token_type: type_index(token),
        token_modifiers_bitset: modifier_bits(token),
    }
}

fn type_index(token: &Token) -> u32 {
    // The protocol has no type for a constant. It is a variable with the modifier `readonly`.
    let kind = match token.kind {
        Some(Kind::Constant) => Some(Kind::Variable),
        other => other,
    };
    let index = TOKEN_TYPES.iter().position(|(listed, _)| *listed == kind);
    index.unwrap_or_default() as u32
}

fn modifier_bits(token: &Token) -> u32 {
    let is_constant = token.kind == Some(Kind::Constant);
    let modifiers: [bool; TOKEN_MODIFIERS.len()] = [
        token.declares,
        token.is_written,
        token.is_global,
        is_constant,
        token.is_from_library,
    ];

    let mut bits = 0;
    for (bit, is_set) in modifiers.into_iter().enumerate() {
        bits |= u32::from(is_set) << bit;
    }
    bits
}

/// The two tables, which the client gets at the start.
pub(crate) fn token_legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TOKEN_TYPES
            .map(|(_, name)| SemanticTokenType::new(name))
            .into(),
        token_modifiers: TOKEN_MODIFIERS.map(SemanticTokenModifier::new).into(),
    }
}
