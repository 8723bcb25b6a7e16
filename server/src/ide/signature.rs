//! Signature help. The call is found by counting brackets backwards, which works however little of it is typed.

use glassc_hir::SymbolKind;
use glassc_syntax::SyntaxKind::{
    self, ArgList, Comma, Directive, Ident, Inactive, ParamList, Semi,
};
use glassc_syntax::SyntaxKind::{LBrace, LBracket, LParen, RBrace, RBracket, RParen};
use glassc_syntax::{FileRange, SyntaxToken, tokenize};

use super::cursor::parent_kind;
use super::{File, documentation};

/// How many tokens back the opening bracket is looked for.
const MAX_TOKENS: usize = 10_000;

pub(crate) struct Help {
    pub(crate) label: String,
    /// Where each parameter stands in the label.
    pub(crate) parameters: Vec<std::ops::Range<usize>>,
    pub(crate) active: usize,
    pub(crate) documentation: Option<String>,
}

/// The tokens that the file spells before `offset`, the last first, those in macro calls too.
fn spelled_before(file: File, offset: u32) -> impl Iterator<Item = (SyntaxKind, FileRange)> {
    let last = offset
        .checked_sub(1)
        .and_then(|last| file.parse().token_at(last));
    let own = std::iter::successors(last, SyntaxToken::prev_token).take(MAX_TOKENS);
    let own = own.filter(move |it| {
        !file.parse().is_spliced(it.text_range()) && !matches!(it.kind(), Directive | Inactive)
    });
    own.flat_map(move |token| {
        let start = file.range_of(token.text_range()).start;
        let parts = tokenize(token.text())
            .map(|(kind, at)| (kind, FileRange::new(start + at.start, start + at.end)));
        parts
            .filter(|(kind, at)| !kind.is_trivia() && at.end <= offset)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
    })
}

/// The `(` of each call or other bracket that is open at `offset`, the innermost first, with the commas after it.
fn open_brackets(file: File, offset: u32) -> impl Iterator<Item = (FileRange, usize)> {
    let (mut depth, mut commas) = (0, 0);
    spelled_before(file, offset)
        .take_while(|(kind, _)| !matches!(kind, Semi | LBrace | RBrace))
        .filter_map(move |(kind, at)| {
            match kind {
                RParen | RBracket => depth += 1,
                LParen | LBracket if depth > 0 => depth -= 1,
                LParen => return Some((at, std::mem::take(&mut commas))),
                LBracket => commas = 0,
                Comma if depth == 0 => commas += 1,
                _ => {}
            }
            None
        })
}

/// The function that the `(` at `bracket` calls.
fn callee<'db>(
    file: File<'db>,
    bracket: FileRange,
) -> Option<(glassc_hir::Ty, Option<&'db glassc_hir::Symbol>)> {
    let token = file
        .parse()
        .token_at(bracket.start)
        .filter(|it| parent_kind(it) != ParamList)?;
    let (kind, name) = spelled_before(file, bracket.start).next()?;
    let visible = || {
        let anchor = file.token_before(name.start);
        file.visible_after(anchor.as_ref())
            .into_iter()
            .find(|it| it.name == file.text()[name] && it.kind != SymbolKind::Tag)
    };
    let symbol = (kind == Ident)
        .then(|| {
            file.occurrence_at(name.start)
                .map(|it| it.symbol)
                .or_else(visible)
        })
        .flatten();
    let written = || {
        Some(
            file.expr_of(
                &token
                    .parent()
                    .filter(|it| it.kind() == ArgList)?
                    .prev_sibling()?,
            )?
            .1
            .ty
            .clone(),
        )
    };
    let ty = symbol.map(|it| it.ty.clone()).or_else(written)?;
    Some((ty.pointee().unwrap_or(&ty).clone(), symbol.map(|it| &**it)))
        .filter(|(ty, _)| ty.signature().is_some())
}

/// The type of the parameter whose argument `offset` starts.
pub(crate) fn parameter_type(file: File, offset: u32) -> Option<glassc_hir::Ty> {
    let (bracket, commas) = open_brackets(file, offset).next()?;
    Some(
        callee(file, bracket)?
            .0
            .signature()?
            .parameters
            .get(commas)?
            .ty
            .clone(),
    )
}

pub(crate) fn help(file: File, offset: u32) -> Option<Help> {
    open_brackets(file, offset).find_map(|(bracket, commas)| {
        let (head, parameters, documentation) = of_macro(file, bracket).or_else(|| {
            let (ty, symbol) = callee(file, bracket)?;
            let head = ty
                .signature()?
                .result
                .declaration(symbol.map_or("", |it| &it.name));
            Some((
                head,
                ty.signature()?.parameter_texts(),
                symbol.and_then(|it| documentation::of_symbol(file, it)),
            ))
        })?;
        let is_variadic = parameters.last().is_some_and(|last| last.ends_with("..."));
        let active = if is_variadic {
            commas.min(parameters.len() - 1)
        } else {
            commas
        };
        let ranges = parameters.iter().scan(head.len() + 1, |start, text| {
            let range = *start..*start + text.len();
            *start = range.end + ", ".len();
            Some(range)
        });
        Some(Help {
            parameters: ranges.collect(),
            label: format!("{head}({})", parameters.join(", ")),
            active,
            documentation,
        })
    })
}

fn of_macro(file: File, bracket: FileRange) -> Option<(String, Vec<String>, Option<String>)> {
    let name = &file.text()[spelled_before(file, bracket.start).next()?.1];
    let (id, definition) = file
        .parse()
        .macros_at(bracket.start)
        .find(|(_, it)| it.name == name)?;
    let site = file.parse().macro_definition(id)?.1.into();
    Some((
        name.into(),
        definition.parameter_texts()?,
        documentation::at(file, &site),
    ))
}
