//! The macros whose values the preprocessor computes, such as `__LINE__`, and the operator
//! `_Pragma`.

use super::definition::Parameters;
use super::features::is_feature_test;
use super::substitute::escape;
use super::{Note, Preprocessor, Token};
use crate::SyntaxKind::{self, Number};
use crate::{Name, literal, tokenize};

pub(super) fn is_dynamic(name: &str) -> bool {
    matches!(
        name,
        "__LINE__"
            | "__FILE__"
            | "__FILE_NAME__"
            | "__BASE_FILE__"
            | "__INCLUDE_LEVEL__"
            | "__COUNTER__"
            | "_Pragma"
    ) || is_feature_test(name)
}

impl Preprocessor<'_> {
    pub(super) fn expand_dynamic(&mut self, name: Token) -> Option<Token> {
        let number = |value: i64| (Number, value.to_string());
        let string = |value: &str| (SyntaxKind::String, format!("\"{}\"", escape(value)));

        let (kind, text) = match name.text.as_str() {
            "__LINE__" => number(self.line_number(&name)),
            "__FILE__" => string(&self.presumed_file()),
            "__FILE_NAME__" => {
                let path = self.presumed_file();
                string(path.rsplit(std::path::is_separator).next().unwrap_or(&path))
            }
            "__BASE_FILE__" => string(&self.includes.file_name()),
            "__INCLUDE_LEVEL__" => number(self.sources.len() as i64 - 1),
            "__COUNTER__" => {
                self.counter += 1;
                number(i64::from(self.counter) - 1)
            }
            "_Pragma" => return self.pragma_operator(name),
            _ => return Some(self.feature_test(name)),
        };

        Some(Token {
            kind,
            text: text.into(),
            written_space: false,
            ..name
        })
    }

    /// As in gcc, a token that a macro has put out counts as standing at that macro's name.
    fn line_number(&mut self, name: &Token) -> i64 {
        if name.span.header.is_none() {
            self.notes.push((name.span.range, Note::ReadsLine));
        }

        let offset = self.expansions.object_like_call.unwrap_or(name.position());
        let source = self.source();
        i64::from(source.text.line_of(offset)) + 1 + source.line_shift
    }

    /// The name of the innermost source, or the one that `#line` gave it.
    pub(super) fn presumed_file(&mut self) -> Name {
        match self.source().file_name.clone() {
            Some(name) => name,
            None => self.path_of_source(self.sources.len() - 1),
        }
    }

    /// A header's path starts with that of the source that included it. Few programs ask for it,
    /// so it is made on demand.
    pub(super) fn path_of_source(&mut self, depth: usize) -> Name {
        let source = &self.sources[depth];
        if let Some(path) = &source.path {
            return path.clone();
        }

        let path = match (source.included_by.clone(), source.header.clone()) {
            (Some(include), Some(header)) => {
                let includer = self.path_of_source(depth - 1);
                self.includes.header_name(&include, &header, &includer)
            }
            _ => self.includes.file_name(),
        };
        self.sources[depth].path.insert(path.into()).clone()
    }

    /// `_Pragma("once")` does what `#pragma once` does, and leaves no token.
    fn pragma_operator(&mut self, name: Token) -> Option<Token> {
        if !self.next_is_parenthesis() {
            return Some(name);
        }

        let parameters = Parameters {
            names: vec![Name::default()],
            variadic: false,
        };
        let mut arguments = self.arguments(&name, &parameters)?;
        let operand = self.expand_all(arguments.values.remove(0));
        let quoted = match &operand[..] {
            [only] if only.kind == SyntaxKind::String => literal::split_quoted(&only.text),
            _ => None,
        };
        let Some((_, quoted)) = quoted else {
            self.error(&arguments.call, "`_Pragma` takes one string");
            return None;
        };

        // `\\` becomes `\`, and `\"` becomes `"` (C17 6.10.9).
        let parts: Vec<_> = quoted
            .split("\\\\")
            .map(|part| part.replace("\\\"", "\""))
            .collect();
        let text = parts.join("\\");

        let tokens: Vec<_> = tokenize(&text)
            .filter(|(kind, _)| !kind.is_trivia())
            .map(|(kind, at)| Token {
                kind,
                text: text[at.bytes()].into(),
                ..name.clone()
            })
            .collect();
        self.pragma(&tokens, &name.span);
        None
    }
}
