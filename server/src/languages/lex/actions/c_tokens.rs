//! The tokens of the C code in a lex file, with the lines of the preprocessor apart.

use glassc_syntax::{FileRange, SyntaxKind};

#[derive(Clone, Copy, Debug)]
pub(super) struct CToken<'t> {
    pub(super) kind: SyntaxKind,
    pub(super) text: &'t str,
    pub(super) range: FileRange,
}

/// Code up to the next `#`, or one line of the preprocessor without its `#`.
pub(super) struct Run<'t> {
    pub(super) is_directive: bool,
    pub(super) tokens: Vec<CToken<'t>>,
}

impl CToken<'_> {
    pub(super) fn is_name(&self) -> bool {
        self.kind == SyntaxKind::Ident
    }
}

/// Without white space and comments.
pub(super) fn runs(text: &str, range: FileRange) -> Vec<Run<'_>> {
    let empty = |is_directive| Run {
        is_directive,
        tokens: Vec::new(),
    };

    let mut runs = Vec::new();
    let mut run = empty(false);
    for (kind, inner) in glassc_syntax::tokenize(&text[range]) {
        let range = FileRange::new(range.start + inner.start, range.start + inner.end);
        let text = &text[range];

        let starts_directive = !run.is_directive && kind == SyntaxKind::Hash;
        let ends_directive = run.is_directive
            && kind == SyntaxKind::Whitespace
            && glassc_syntax::spelling(kind, text).contains('\n');
        if starts_directive || ends_directive {
            runs.push(std::mem::replace(&mut run, empty(starts_directive)));
        } else if !kind.is_trivia() {
            run.tokens.push(CToken { kind, text, range });
        }
    }

    runs.push(run);
    runs
}

/// The code between `#if` and `#endif` may not run, so it becomes `if () { … }`.
pub(super) fn of_action(text: &str, range: FileRange) -> Vec<CToken<'_>> {
    let mut tokens = Vec::new();
    for run in runs(text, range) {
        if !run.is_directive {
            tokens.extend(run.tokens);
            continue;
        }

        let Some(directive) = run.tokens.first() else {
            continue;
        };
        let replacement = match directive.text {
            "if" | "ifdef" | "ifndef" => "if(){",
            "endif" => "}",
            _ => "",
        };
        tokens.extend(
            glassc_syntax::tokenize(replacement).map(|(kind, inner)| CToken {
                kind,
                text: &replacement[inner],
                range: directive.range,
            }),
        );
    }
    tokens
}

/// The length of the brackets that `tokens` start with, and of all that is between them.
pub(super) fn bracketed_length(tokens: &[CToken<'_>]) -> usize {
    let mut depth = 0;
    let closes = |token: &CToken<'_>| {
        depth += depth_change(token);
        depth <= 0
    };
    let last = tokens.iter().position(closes);
    last.map_or(tokens.len(), |last| last + 1)
}

/// The parts of `tokens` between the commas that are outside all brackets.
pub(super) fn split_at_commas<'a, 't>(tokens: &'a [CToken<'t>]) -> Vec<&'a [CToken<'t>]> {
    let mut depth = 0;
    let separates = |token: &CToken<'_>| {
        depth += depth_change(token);
        depth == 0 && token.text == ","
    };
    tokens.split(separates).collect()
}

pub(super) fn depth_change(token: &CToken<'_>) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

pub(super) fn texts<'t>(tokens: &[CToken<'t>]) -> Vec<&'t str> {
    tokens.iter().map(|token| token.text).collect()
}
