//! Pragmas. None is dropped in silence: each is carried out, or is known to leave the program's
//! behaviour as it is, or gets a diagnostic.
//!
//! What a pragma must remember lives in the macro table, under a name that starts with `#`, which
//! no program can spell. So resuming a parse in the middle of a file restores it too.
//!
//! A pragma that speaks of declarations reaches the checker as an attribute:
//!
//! ```text
//! #pragma GCC visibility push(hidden)     __attribute__((__push_visibility__("hidden")));
//! ```

use std::sync::Arc;

use super::definition::BodyToken;
use super::{Macro, Note, Preprocessor, Token};
use crate::{FileRange, Span, SyntaxKind, literal, tokenize};

/// `#pragma pack` defines these as macros that add an attribute, so it needs no state of its own.
const RECORD_KEYWORDS: [&str; 2] = ["struct", "union"];

/// `#pragma weak f` makes an entry in the macro table with this before `f`.
pub(crate) const WEAK_PREFIX: &str = "#weak ";

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, tokens: &[Token], span: &Span) {
        let words: Vec<_> = tokens.iter().map(|token| token.text.as_str()).collect();

        match words[..] {
            ["once", ..] => self.include_once(),
            ["push_macro", "(", name, ")"] => self.push_macro(unquoted(name)),
            ["pop_macro", "(", name, ")"] => self.pop_macro(unquoted(name)),
            ["GCC", "error", message] => self.error(span, unquoted(message)),
            ["GCC", "warning", message] => self.warn(span, unquoted(message).to_owned()),
            _ if self.output.is_some() => self.write_pragma(tokens, span),

            ["pack", ..] => self.pack(&words[1..], span),
            ["weak", name] if tokens[1].kind == SyntaxKind::Ident => {
                self.set_macro(format!("{WEAK_PREFIX}{name}").into(), None);
            }
            ["weak", name, "=", target] if tokens[1].kind.is_word() && tokens[3].kind.is_word() => {
                let attributes = format!("__weak_name__(\"{name}\"), __alias__(\"{target}\")");
                self.declare(&attributes, span);
            }
            ["GCC", "visibility", "push", "(", visibility, ")"] if tokens[4].kind.is_word() => {
                self.declare(&format!("__push_visibility__(\"{visibility}\")"), span);
            }
            ["GCC", "visibility", "pop"] => self.declare("__pop_visibility__", span),

            _ if is_harmless(&words) => {}
            _ => self.report_pragma(&words, span),
        }
    }

    /// Puts a declaration of nothing but `attributes` in the place of the pragma.
    fn declare(&mut self, attributes: &str, span: &Span) {
        let text = format!("__attribute__(({attributes}));");
        let token = |(kind, range): (_, FileRange)| Token {
            kind,
            text: text[range.bytes()].into(),
            span: span.clone(),
            space_before: false,
            written_space: false,
            painted: true,
            expanded_at: None,
        };

        let tokens = tokenize(&text).filter(|(kind, _)| !kind.is_trivia());
        self.expansions.put_back(tokens.map(token).collect());
    }

    fn report_pragma(&mut self, words: &[&str], span: &Span) {
        let name = match words {
            [space @ ("GCC" | "STDC"), name, ..] => format!("{space} {name}"),
            _ => words[0].to_owned(),
        };

        if changes_meaning(words) {
            self.error(span, format!("`#pragma {name}` is not supported"));
        } else {
            let message = format!("`#pragma {name}` is not supported, and is ignored");
            self.warn(span, message);
        }
    }

    /// How many definitions `push_macro` holds for `name`.
    fn saved_depth(&self, name: &str) -> usize {
        let is_saved = |depth: &usize| self.find_macro(&format!("#depth {name} {depth}")).is_some();
        (0..).take_while(is_saved).count()
    }

    fn push_macro(&mut self, name: &str) {
        let depth = self.saved_depth(name);
        let current = self.find_macro(name);
        let current = current.map(|(_, definition)| definition.clone());
        self.notes.push((self.anchor, Note::CopiesMacro));

        self.set_macro(format!("#saved {name} {depth}").into(), current);
        self.set_macro(
            format!("#depth {name} {depth}").into(),
            Some(Arc::default()),
        );
    }

    fn pop_macro(&mut self, name: &str) {
        let Some(depth) = self.saved_depth(name).checked_sub(1) else {
            return;
        };
        let saved = self.find_macro(&format!("#saved {name} {depth}"));
        let saved = saved.map(|(_, definition)| definition.clone());
        self.notes.push((self.anchor, Note::CopiesMacro));

        self.set_macro(name.into(), saved);
        self.set_macro(format!("#depth {name} {depth}").into(), None);
    }

    fn pack(&mut self, arguments: &[&str], span: &Span) {
        let is_limit = |word| matches!(word, "1" | "2" | "4" | "8" | "16");

        for keyword in RECORD_KEYWORDS {
            match *arguments {
                ["(", ")"] | ["(", "0", ")"] => {
                    self.set_macro(keyword.into(), None);
                }
                ["(", "push", ")"] => self.push_macro(keyword),
                ["(", "pop", ")"] => self.pop_macro(keyword),
                ["(", limit, ")"] if is_limit(limit) => self.limit_alignment(keyword, limit),
                ["(", "push", ",", limit, ")"] if is_limit(limit) => {
                    self.push_macro(keyword);
                    self.limit_alignment(keyword, limit);
                }
                _ => {
                    let message = "`#pragma pack` takes `(N)`, `(push, N)`, `(push)`, `(pop)` or \
                        `()`, where N is 1, 2, 4, 8 or 16";
                    self.error(span, message);
                    return;
                }
            }
        }
    }

    fn limit_alignment(&mut self, keyword: &str, limit: &str) {
        let text = format!("{keyword} __attribute__((__pack__({limit})))");
        let body_token = |(kind, range): (_, FileRange)| BodyToken {
            kind,
            text: text[range.bytes()].into(),
            space_before: text[..range.start as usize].ends_with(' '),
            parameter: None,
        };
        let tokens = tokenize(&text).filter(|(kind, _)| !kind.is_trivia());

        let definition = Macro {
            name: keyword.into(),
            parameters: None,
            body: tokens.map(body_token).collect(),
            header: Some((self.includes.predefined(), FileRange::default())),
        };
        self.set_macro(keyword.into(), Some(Arc::new(definition)));
    }
}

fn unquoted(word: &str) -> &str {
    literal::split_quoted(word).map_or(word, |(_, text)| text)
}

/// Whether a correct program behaves the same without the pragma.
fn is_harmless(words: &[&str]) -> bool {
    match words {
        // For people and other tools. gcc too ignores OpenMP and OpenACC unless it is asked not to.
        []
        | [
            "message" | "region" | "endregion" | "mark" | "clang" | "omp" | "acc",
            ..,
        ] => true,

        // Warnings, checks and hints.
        [
            "GCC",
            "diagnostic" | "system_header" | "dependency" | "poison",
            ..,
        ] => true,
        [
            "GCC",
            "ivdep" | "unroll" | "push_options" | "pop_options" | "reset_options",
            ..,
        ] => true,
        ["GCC", "optimize", options @ ..] => !options.iter().any(|word| changes_types(word)),

        // glassc never fuses a multiply and an add, and has no complex numbers.
        ["STDC", "FP_CONTRACT" | "CX_LIMITED_RANGE", ..] => true,

        // These ask for what is so anyway.
        ["STDC", "FENV_ACCESS", "OFF" | "DEFAULT"] => true,
        ["scalar_storage_order", "default" | "little", ..] => true,

        _ => false,
    }
}

/// Whether an option of `#pragma GCC optimize` changes the size or the type of something.
fn changes_types(option: &str) -> bool {
    ["pack-struct", "short-enums", "single-precision-constant"]
        .iter()
        .any(|name| option.contains(name))
}

/// Whether gcc's code would do something else with the pragma than without it.
fn changes_meaning(words: &[&str]) -> bool {
    matches!(
        words,
        ["redefine_extname" | "scalar_storage_order", ..] | ["GCC", "optimize", ..]
    )
}
