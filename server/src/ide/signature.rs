//! Signature help: the parameters of the call that the cursor is in.
//!
//! ```text
//! draw(x, max(a, b), $0      →      void draw(int x, int y, «int colour»)
//! ```
//!
//! The call is found by counting brackets and commas backwards from the cursor. Unlike a look at
//! the tree, that works however little of the call is typed.

use std::iter::successors;
use std::ops::Range;

use glassc_hir::{Symbol, SymbolKind, Ty};
use glassc_syntax::{FileRange, SyntaxKind, SyntaxToken};

use super::cursor::parent_kind;
use super::scan::{Token, tokens_in};
use super::{File, documentation};

/// How many tokens back the opening bracket is looked for.
const MAX_TOKENS: usize = 10_000;

pub(crate) struct Help {
    /// The declaration of the function or macro.
    pub(crate) label: String,
    /// Where each parameter stands in the label.
    pub(crate) parameters: Vec<Range<usize>>,
    /// The position of the parameter whose argument holds the cursor.
    pub(crate) active: usize,
    pub(crate) documentation: Option<String>,
}

/// Help for the innermost call around `offset`.
pub(crate) fn help(file: File, offset: u32) -> Option<Help> {
    open_parentheses(file, offset).find_map(|open| {
        let callee = Callee::of_macro(file, open).or_else(|| Callee::of_function(file, open))?;
        Some(callee.help(open.commas))
    })
}

/// The type of the parameter whose argument starts at `offset`.
pub(crate) fn parameter_type(file: File, offset: u32) -> Option<Ty> {
    let open = open_parentheses(file, offset).next()?;
    let function = called_function(file, open)?;
    let parameter = function.ty.signature()?.parameters.get(open.commas)?;
    Some(parameter.ty.clone())
}

/// A `(` that is not closed before the cursor.
#[derive(Clone, Copy)]
struct OpenParenthesis {
    offset: u32,
    /// How many commas of its own lie between it and the cursor.
    commas: usize,
}

/// The parentheses that are open at `offset` in its statement, the innermost first.
fn open_parentheses(file: File, offset: u32) -> impl Iterator<Item = OpenParenthesis> {
    use SyntaxKind::*;

    let mut open = Vec::new();
    let mut depth = 0;
    let mut commas = 0;
    for token in tokens_backwards(file, offset) {
        match token.kind {
            Semi if depth == 0 => break,
            LBrace | RBrace if depth == 0 && !is_in_expression(file, token) => break,
            RParen | RBracket | RBrace => depth += 1,
            LParen | LBracket | LBrace if depth > 0 => depth -= 1,
            LParen => open.push(OpenParenthesis {
                offset: token.range.start,
                commas: std::mem::take(&mut commas),
            }),
            // The commas so far were inside an index or an initialiser.
            LBracket | LBrace => commas = 0,
            Comma if depth == 0 => commas += 1,
            _ => {}
        }
    }
    open.into_iter()
}

/// Whether a brace belongs to an initialiser, as in `draw((struct point){1, 2}, …`.
fn is_in_expression(file: File, brace: Token) -> bool {
    let token = file.parse().token_at(brace.range.start);
    token.is_some_and(|token| parent_kind(&token) == SyntaxKind::InitList)
}

/// The tokens of code that the file spells before `offset`, the last first.
fn tokens_backwards(file: File, offset: u32) -> impl Iterator<Item = Token> {
    let is_spelled_code = move |token: &SyntaxToken| {
        !file.parse().is_spliced(token.text_range())
            && !matches!(token.kind(), SyntaxKind::Directive | SyntaxKind::Inactive)
    };

    // A macro call is one token in the tree, so each token is split again.
    let parts_backwards = move |token: SyntaxToken| {
        let parts = tokens_in(file.text(), file.range_of(token.text_range()));
        let parts: Vec<_> = parts.filter(|part| part.range.end <= offset).collect();
        parts.into_iter().rev()
    };

    successors(file.token_of_byte_before(offset), SyntaxToken::prev_token)
        .take(MAX_TOKENS)
        .filter(is_spelled_code)
        .flat_map(parts_backwards)
}

struct CalledFunction<'db> {
    /// A function type, also in a call through a pointer.
    ty: Ty,
    /// `None` if the callee is an expression such as `table[i]`.
    symbol: Option<&'db Symbol>,
}

fn called_function(file: File<'_>, open: OpenParenthesis) -> Option<CalledFunction<'_>> {
    let parenthesis = file.parse().token_at(open.offset)?;
    if parent_kind(&parenthesis) == SyntaxKind::ParamList {
        return None;
    }

    let before = tokens_backwards(file, open.offset).next()?;
    let symbol = match before.kind {
        SyntaxKind::Ident => symbol_named_at(file, before.range),
        _ => None,
    };
    let ty = match symbol {
        Some(symbol) => &symbol.ty,
        None => type_of_callee(file, &parenthesis)?,
    };

    let ty = ty.pointee().unwrap_or(ty).clone();
    let is_function = ty.signature().is_some();
    is_function.then_some(CalledFunction { ty, symbol })
}

fn symbol_named_at(file: File<'_>, name: FileRange) -> Option<&Symbol> {
    if let Some(occurrence) = file.occurrence_at(name.start) {
        return Some(occurrence.symbol);
    }

    // The checker may have passed over a half-typed statement.
    let visible = file.visible_after(file.token_before(name.start).as_ref());
    let symbol = visible
        .into_iter()
        .find(|symbol| symbol.name == file.text()[name] && symbol.kind != SymbolKind::Tag)?;
    Some(symbol)
}

fn type_of_callee<'db>(file: File<'db>, parenthesis: &SyntaxToken) -> Option<&'db Ty> {
    let arguments = parenthesis.parent()?;
    if arguments.kind() != SyntaxKind::ArgList {
        return None;
    }

    let (_, callee) = file.expr_of(&arguments.prev_sibling()?)?;
    Some(&callee.ty)
}

/// A function or a macro, as text.
struct Callee {
    /// What stands before the `(`.
    head: String,
    parameters: Vec<String>,
    documentation: Option<String>,
}

impl Callee {
    fn of_macro(file: File, open: OpenParenthesis) -> Option<Self> {
        let name = &file.text()[tokens_backwards(file, open.offset).next()?.range];
        let mut macros = file.parse().macros_at(open.offset);
        let (id, definition) = macros.find(|(_, definition)| definition.name == name)?;
        let (_, site) = file.parse().macro_definition(id)?;

        Some(Self {
            head: name.into(),
            parameters: definition.parameter_texts()?,
            documentation: documentation::at(file, &site.into()),
        })
    }

    fn of_function(file: File, open: OpenParenthesis) -> Option<Self> {
        let CalledFunction { ty, symbol } = called_function(file, open)?;
        let signature = ty.signature()?;
        let name = symbol.map_or("", |symbol| &symbol.name);

        Some(Self {
            head: signature.result.declaration(name),
            parameters: signature.parameter_texts(),
            documentation: symbol.and_then(|symbol| documentation::of_symbol(file, symbol)),
        })
    }

    fn help(self, commas: usize) -> Help {
        let mut label = self.head + "(";
        let mut ranges = Vec::new();
        for parameter in &self.parameters {
            if !ranges.is_empty() {
                label += ", ";
            }
            ranges.push(label.len()..label.len() + parameter.len());
            label += parameter;
        }
        label += ")";

        // A `...` takes all the arguments that are left.
        let active = match self.parameters.last() {
            Some(last) if last.ends_with("...") => commas.min(self.parameters.len() - 1),
            _ => commas,
        };
        Help {
            label,
            parameters: ranges,
            active,
            documentation: self.documentation,
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::help;
    use crate::ide::fixture::Fixture;

    const DECLARATIONS: &str = "
#define MAX(a, b) ((a) > (b) ? (a) : (b))
void draw(int x, int y, int colour);
void note(const char *format, ...);
int (*handlers[4])(char key);";

    fn check(statement: &str, expected: Expect) {
        let fixture = Fixture::new(&format!("{DECLARATIONS}\nvoid f(void) {{ {statement} }}"));
        let Some(mut found) = help(fixture.file(), fixture.cursor()) else {
            return expected.assert_eq("no help");
        };

        let active = &found.parameters[found.active];
        found.label.insert(active.end, '»');
        found.label.insert(active.start, '«');
        expected.assert_eq(&found.label);
    }

    #[test]
    fn only_the_commas_of_the_call_itself_count() {
        check(
            "draw(1, MAX(2, 3), $0",
            expect!["void draw(int x, int y, «int colour»)"],
        );
        check(
            "draw(1, (2 + $0",
            expect!["void draw(int x, «int y», int colour)"],
        );
        check("draw(1, 2, 3); $0", expect!["no help"]);
    }

    #[test]
    fn the_braces_in_an_argument_do_not_end_the_call() {
        let second = || expect!["void draw(int x, «int y», int colour)"];
        check("draw((int[]){1, 2}[0], $0", second());
        check("draw(({ int n = 1; n; }), $0);", second());
        check("draw(1, (int[]){1, 2, $0}[0], 3);", second());
        check("draw(1, 2, 3); if (1) { $0 }", expect!["no help"]);
    }

    #[test]
    fn macros_pointers_and_variadic_functions_have_help() {
        check("draw(MAX(2, $03), 1, 2);", expect!["MAX(a, «b»)"]);
        check("handlers[0]($0);", expect!["int(«char key»)"]);
        check(
            "note(0, 1, 2, $0",
            expect!["void note(const char *format, «...»)"],
        );
    }
}
