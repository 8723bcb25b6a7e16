//! The pragmas that change a program's meaning. Others are ignored.

use std::sync::Arc;

use super::expand::BodyToken;
use super::{Macro, Preprocessor, Token};
use crate::{FileRange, Span, literal, tokenize};

/// `#pragma pack` defines these as macros that add an attribute, so it needs no state of its own.
const RECORD_KEYWORDS: [&str; 2] = ["struct", "union"];

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, tokens: &[Token], span: &Span) {
        let words: Vec<_> = tokens.iter().map(|token| token.text.as_str()).collect();
        match (
            &words[..],
            words.get(2).and_then(|word| literal::split_quoted(word)),
        ) {
            (["once", ..], _) => self.include_once(),
            (["push_macro", ..], Some((_, name))) => self.push_macro(name),
            (["pop_macro", ..], Some((_, name))) => self.pop_macro(name),
            (["pack", arguments @ ..], _) => self.pack(arguments, span),
            _ => {}
        }
    }

    /// How many definitions `push_macro` holds for `name`. They live in the macro table, under names that no
    /// program can spell, so that resuming a parse restores them too.
    fn saved_depth(&self, name: &str) -> usize {
        (0..)
            .take_while(|depth| {
                matches!(
                    self.macros.get(&format!("#depth {name} {depth}")),
                    Some((_, Some(_)))
                )
            })
            .count()
    }

    fn push_macro(&mut self, name: &str) {
        let depth = self.saved_depth(name);
        let current = self
            .macros
            .get(name)
            .and_then(|(_, definition)| definition.clone());
        self.macros
            .push(format!("#saved {name} {depth}").into(), current);
        self.macros.push(
            format!("#depth {name} {depth}").into(),
            Some(Arc::default()),
        );
    }

    fn pop_macro(&mut self, name: &str) {
        let Some(depth) = self.saved_depth(name).checked_sub(1) else {
            return;
        };
        let saved = self
            .macros
            .get(&format!("#saved {name} {depth}"))
            .and_then(|(_, saved)| saved.clone());
        self.macros.push(name.into(), saved);
        self.macros
            .push(format!("#depth {name} {depth}").into(), None);
    }

    fn pack(&mut self, arguments: &[&str], span: &Span) {
        let is_limit = |word| matches!(word, "1" | "2" | "4" | "8" | "16");
        for keyword in RECORD_KEYWORDS {
            match *arguments {
                ["(", ")"] | ["(", "0", ")"] => self.macros.push(keyword.into(), None),
                ["(", "push", ")"] => self.push_macro(keyword),
                ["(", "pop", ")"] => self.pop_macro(keyword),
                ["(", limit, ")"] if is_limit(limit) => self.limit_alignment(keyword, limit),
                ["(", "push", ",", limit, ")"] if is_limit(limit) => {
                    self.push_macro(keyword);
                    self.limit_alignment(keyword, limit);
                }
                _ => return self.error(
                    span,
                    "`#pragma pack` takes `(N)`, `(push, N)`, `(push)`, `(pop)` or `()`, where N is 1, 2, 4, 8 or 16",
                ),
            }
        }
    }

    fn limit_alignment(&mut self, keyword: &str, limit: &str) {
        let text = format!("{keyword} __attribute__((__pack__({limit})))");
        let token = |(kind, at): (_, FileRange)| BodyToken {
            kind,
            text: text[at.bytes()].into(),
            space_before: text[..at.start as usize].ends_with(' '),
            parameter: None,
        };
        let body = tokenize(&text)
            .filter(|(kind, _)| !kind.is_trivia())
            .map(token)
            .collect();
        let header = Some((self.includes.predefined(), FileRange::default()));
        self.macros.push(
            keyword.into(),
            Some(Arc::new(Macro {
                name: keyword.into(),
                parameters: None,
                body,
                header,
            })),
        );
    }
}
