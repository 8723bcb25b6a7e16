//! Hover: a symbol's declaration, value and documentation, an expression's type, or a macro's expansion.

use glassc_hir::typed::{Body, Expr, ExprId, ExprKind};
use glassc_hir::{Item, Location, Record, Symbol, SymbolKind, Ty, TyKind, Value};
use glassc_syntax::{FileRange, MacroId, SyntaxKind, SyntaxToken};

use super::documentation::{self, code_block};
use super::symbols::Occurrence;
use super::{File, spacing};

/// Longer declarations and expansions are cut here.
const MAX_CHARACTERS: usize = 1500;
const MAX_FIELDS: usize = 64;

pub(crate) struct Hover {
    pub(crate) range: FileRange,
    /// Paragraphs of Markdown.
    pub(crate) parts: Vec<String>,
}

pub(crate) fn hover(file: File, offset: u32) -> Option<Hover> {
    if let Some((range, id)) = file.macro_at(offset) {
        return of_macro(file, range, id);
    }
    if let Some(occurrence) = file.occurrence_at(offset) {
        return Some(Hover {
            range: occurrence.span().range,
            parts: of_symbol(file, &occurrence),
        });
    }
    let token = file
        .token_at(offset)
        .filter(|token| !token.kind().is_trivia())?;
    let item = file.item_of(&token)?;
    let (id, expr) = expression_at(file, item, &token)?;
    let value = glassc_hir::typeck(file.db, item).constant(id);
    let parts = [
        Some(code_block(&expr.ty.to_string())),
        value.map(|value| describe_value(value, &expr.ty)),
    ];
    Some(Hover {
        range: glassc_hir::source_map(file.db, item).span(expr.node).range,
        parts: parts.into_iter().flatten().collect(),
    })
}

/// The expression, as it is written, that `token` is the operator, bracket or literal of.
fn expression_at<'db>(
    file: File<'db>,
    item: Item<'db>,
    token: &SyntaxToken,
) -> Option<(ExprId, &'db Expr)> {
    use glassc_syntax::ast::{self, AstNode};
    token.parent().filter(|parent| {
        ast::Expr::can_cast(parent.kind()) || parent.kind() == SyntaxKind::ArgList
    })?;
    let (body, map) = (
        glassc_hir::typeck(file.db, item),
        glassc_hir::source_map(file.db, item),
    );
    let around = written_exprs(body)
        .filter(|(_, expr)| map.tree_range(expr.node).contains_range(token.text_range()));
    // Of those with one range, the last is the whole.
    around
        .min_by_key(|(id, expr)| (map.tree_range(expr.node).len(), std::cmp::Reverse(*id)))
        .filter(|(_, expr)| !expr.ty.is_error())
}

/// The expressions that the user wrote, without those that the checker put around them.
pub(crate) fn written_exprs(body: &Body) -> impl Iterator<Item = (ExprId, &Expr)> {
    use ExprKind::*;
    body.exprs().filter(|(_, expr)| {
        !matches!(
            expr.kind,
            Convert { implicit: true, .. } | AddressOf { implicit: true, .. } | OldValue | Operand
        )
    })
}

fn describe_value(value: Value, ty: &Ty) -> String {
    match value {
        Value::Int(number) if !(0..10).contains(&number) => {
            let bits = value.bits(ty) & (u128::MAX >> (128 - 8 * ty.size().unwrap_or(8).min(8)));
            format!("Value: `{number}` (`{bits:#x}`)")
        }
        _ => format!("Value: `{}`", value.display(ty)),
    }
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_CHARACTERS {
        text.truncate(text.floor_char_boundary(MAX_CHARACTERS));
        text.push_str(" ...");
    }
    text
}

/// The symbol as C would declare it.
pub(crate) fn declaration(symbol: &Symbol) -> String {
    let Symbol { name, ty, .. } = symbol;
    let value = symbol
        .value
        .map(|value| format!(" = {}", value.display(ty)))
        .unwrap_or_default();
    shortened(match &symbol.kind {
        SymbolKind::Typedef => format!("typedef {}", ty.declaration(name)),
        SymbolKind::Tag => ty.to_string(),
        SymbolKind::Label(_) => format!("{name}:"),
        SymbolKind::Field {
            bits: Some(bits), ..
        } => format!("{} : {}", ty.declaration(name), bits.width),
        _ => ty.declaration(name) + &value,
    })
}

fn of_symbol<'db>(file: File<'db>, occurrence: &Occurrence<'db>) -> Vec<String> {
    let symbol = &**occurrence.symbol;
    let ty = completed(file, occurrence.item, &symbol.ty);
    let bytes = ty.size().map(|size| {
        if size == 1 {
            "1 byte".into()
        } else {
            format!("{size} bytes")
        }
    });
    let variable = |noun: &str| {
        Some(
            bytes
                .as_ref()
                .filter(|_| !ty.is_scalar())
                .map_or(noun.into(), |bytes| format!("{noun}, {bytes}")),
        )
    };
    let summary = match &symbol.kind {
        SymbolKind::Local {
            is_parameter: true, ..
        }
        | SymbolKind::PrototypeParameter => variable("Parameter"),
        SymbolKind::Local { .. } if ty.is_const() => variable("Local constant"),
        SymbolKind::Local { .. } => variable("Local variable"),
        SymbolKind::Object(_) if ty.is_const() => variable("Constant"),
        SymbolKind::Object(_) => variable(if symbol.scope.is_some() {
            "Static variable"
        } else {
            "Global variable"
        }),
        SymbolKind::Enumerator => Some("Enumerator".into()),
        SymbolKind::Field {
            offset,
            bits: Some(bits),
        } => Some(format!(
            "Bit-field at bit {}",
            offset * 8 + u64::from(bits.shift)
        )),
        SymbolKind::Field { offset, .. } => Some(format!(
            "Member at offset {offset}{}",
            bytes.map(|it| format!(", {it}")).unwrap_or_default()
        )),
        SymbolKind::Tag | SymbolKind::Typedef => {
            bytes.map(|bytes| format!("{bytes}, aligned to {}", ty.align()))
        }
        _ => None,
    };
    let layout = ty
        .definition()
        .filter(|_| matches!(symbol.kind, SymbolKind::Tag | SymbolKind::Typedef))
        .map(|record| layout(record));
    let parts = [
        Some(code_block(&declaration(symbol))),
        documentation::of_symbol(file, symbol),
        summary,
        layout,
    ];
    parts
        .into_iter()
        .flatten()
        .chain(super::variable::describe(file, occurrence))
        .collect()
}

/// A struct's type with the definition that `item` sees.
pub(crate) fn completed<'db>(file: File<'db>, item: Item<'db>, ty: &Ty) -> Ty {
    let TyKind::Record(id, None) = ty.kind() else {
        return ty.clone();
    };
    ty.defined_as(glassc_hir::record_seen_by(file.db, item, id))
}

/// A table of the members' offsets and sizes, with the padding between them.
fn layout(record: &Record) -> String {
    let mut table = "| offset | bytes | member |\n| ---: | ---: | :--- |".to_owned();
    let mut row = |offset: String, size: String, member: String| {
        table += &format!("\n| {offset} | {size} | {member} |")
    };
    let mut end = 0;
    for field in record.fields.iter().take(MAX_FIELDS) {
        let first_bit = field.offset * 8 + field.bits.map_or(0, |bits| bits.shift.into());
        let (start, member) = (
            first_bit / 8,
            format!(
                "`{}`",
                field
                    .ty
                    .declaration(field.name.as_deref().unwrap_or_default())
            ),
        );
        if start > end {
            row(
                end.to_string(),
                (start - end).to_string(),
                "*padding*".into(),
            );
        }
        match field.bits {
            Some(bits) => row(
                format!("{start}, bit {}", first_bit % 8),
                format!("{} bits", bits.width),
                member,
            ),
            None => row(
                start.to_string(),
                field.ty.size().unwrap_or(0).to_string(),
                member,
            ),
        }
        end = end.max(
            field
                .bits
                .map_or(start + field.ty.size().unwrap_or(0), |bits| {
                    (first_bit + u64::from(bits.width)).div_ceil(8)
                }),
        );
    }
    if record.size > end {
        let rest = if record.fields.len() > MAX_FIELDS {
            "*more members*"
        } else {
            "*padding*"
        };
        row(
            end.to_string(),
            (record.size - end).to_string(),
            rest.into(),
        );
    }
    table
}

fn of_macro(file: File, range: FileRange, id: MacroId) -> Option<Hover> {
    let (definition, site) = file.parse().macro_definition(id)?;
    let mut parts = vec![code_block(&shortened(definition.to_string()))];
    parts.extend(documentation::at(file, &Location::from(site)));
    let is_this_call = |call: &SyntaxToken| {
        call.kind() == SyntaxKind::MacroCall
            && file.parse().span(call.text_range()).range.start == range.start
    };
    if let Some(call) = file.parse().token_at(range.start).filter(is_this_call) {
        let spliced = std::iter::successors(call.next_token(), SyntaxToken::next_token)
            .take_while(|it| file.parse().is_spliced(it.text_range()));
        let (mut text, mut previous) = (String::new(), None);
        for token in spliced.take(MAX_CHARACTERS) {
            text.extend([
                if previous.is_some_and(|previous| spacing::between(&previous, &token)) {
                    " "
                } else {
                    ""
                },
                token.text(),
            ]);
            previous = Some(token);
        }
        parts.push(if text.is_empty() {
            "Expands to nothing.".into()
        } else {
            format!("Expands to:\n{}", code_block(&shortened(text)))
        });
    }
    Some(Hover { range, parts })
}
