//! Whole functions and statements to fill in. Each is offered only where all of it fits.

use glassc_syntax::SyntaxKind::{IntKw, Root};
use glassc_syntax::SyntaxToken;

use super::position::Position;
use crate::ide::File;
use crate::ide::cursor::open_after;

#[derive(Clone, Copy)]
pub(super) struct Template {
    pub(super) label: &'static str,
    pub(super) description: &'static str,
    /// In the protocol's snippet syntax.
    pub(super) body: &'static str,
}

const fn template(label: &'static str, description: &'static str, body: &'static str) -> Template {
    Template {
        label,
        description,
        body,
    }
}

const SYSY_MAIN: Template = template(
    "main",
    "The main function",
    "int main() {\n\t$0\n\treturn 0;\n}",
);
const C_MAIN: Template = Template {
    body: "int main(void) {\n\t$0\n\treturn 0;\n}",
    ..SYSY_MAIN
};
const FUNCTION: Template = template(
    "func",
    "A function",
    "${1:int} ${2:name}(${3:int n}) {\n\t$0\n}",
);

const STATEMENTS: &[Template] = &[
    template(
        "ifelse",
        "if with else",
        "if (${1:condition}) {\n\t$2\n} else {\n\t$0\n}",
    ),
    template(
        "while-loop",
        "A while loop",
        "while (${1:condition}) {\n\t$0\n}",
    ),
];

const SYSY_STATEMENTS: &[Template] = &[
    template(
        "loop",
        "A loop that counts from 0, since SysY has no for",
        "int ${1:i} = 0;\nwhile ($1 < ${2:n}) {\n\t$0\n\t$1 = $1 + 1;\n}",
    ),
    template(
        "println",
        "Print an integer and a newline",
        "putint(${1:value});\nputch(10);",
    ),
    template(
        "timed",
        "Time a region, as contest programs do",
        "starttime();\n$0\nstoptime();",
    ),
];

const C_STATEMENTS: &[Template] = &[
    template(
        "for-loop",
        "A loop that counts from 0",
        "for (int ${1:i} = 0; $1 < ${2:n}; $1++) {\n\t$0\n}",
    ),
    template(
        "do-while",
        "A loop that runs at least once",
        "do {\n\t$0\n} while (${1:condition});",
    ),
    template(
        "switch-case",
        "A switch with its first case",
        "switch (${1:value}) {\ncase ${2:0}:\n\t$0\n\tbreak;\n}",
    ),
];

/// The templates for a position at the end of a line, where the letters `typed` follow `anchor`.
pub(super) fn fitting(
    file: File,
    position: &Position,
    anchor: Option<&SyntaxToken>,
    typed: &str,
) -> Vec<Template> {
    if typed.is_empty() {
        return Vec::new();
    }
    let main = if file.is_sysy() { SYSY_MAIN } else { C_MAIN };
    let is_at_file_scope = || anchor.and_then(open_after).is_none();

    let mut templates = match position {
        Position::Statement(_) if file.is_sysy() => [STATEMENTS, SYSY_STATEMENTS].concat(),
        Position::Statement(_) => [STATEMENTS, C_STATEMENTS].concat(),
        Position::Declaration if is_at_file_scope() => vec![main, FUNCTION],

        // `int ma` is offered the rest of `main`. `int m` is not: it is as likely a variable.
        Position::NewName if typed.len() > 1 && anchor.is_some_and(is_leading_int) => {
            let body = main.body.trim_start_matches("int ");
            vec![Template { body, ..main }]
        }
        _ => Vec::new(),
    };

    let has_main = || glassc_hir::function_named(file.db, file.unit, &"main".into()).is_some();
    templates.retain(|template| template.label.starts_with(typed));
    templates.retain(|template| template.label != main.label || !has_main());
    templates
}

/// Whether the token is an `int` that starts an item of the file.
fn is_leading_int(token: &SyntaxToken) -> bool {
    let Some(item) = token.parent().and_then(|specifiers| specifiers.parent()) else {
        return false;
    };

    let is_outermost = item.parent().is_none_or(|parent| parent.kind() == Root);
    token.kind() == IntKw && is_outermost && item.first_token().as_ref() == Some(token)
}
