//! Hover on a declared name: its declaration, its documentation, and what kind of thing it is.

use glassc_hir::{Item, Symbol, SymbolKind, Ty, TyKind};

use super::{layout, shortened, variable};
use crate::ide::File;
use crate::ide::documentation::{self, code_block};
use crate::ide::symbols::{Occurrence, is_parameter};

pub(super) fn describe<'db>(file: File<'db>, occurrence: &Occurrence<'db>) -> Vec<String> {
    let symbol = occurrence.symbol;
    let ty = completed(file, occurrence.item, &symbol.ty);

    let mut parts = vec![code_block(&declaration(symbol))];
    parts.extend(documentation::of_symbol(file, symbol));
    parts.extend(summary(symbol, &ty));
    parts.extend(nesting(file, occurrence));

    if matches!(symbol.kind, SymbolKind::Tag | SymbolKind::Typedef)
        && let Some(record) = ty.definition()
    {
        parts.push(layout::table(record));
    }
    parts.extend(variable::describe(file, occurrence));
    parts
}

/// The symbol as C would declare it.
pub(crate) fn declaration(symbol: &Symbol) -> String {
    let Symbol { name, ty, .. } = symbol;

    shortened(match &symbol.kind {
        SymbolKind::Typedef => format!("typedef {}", ty.declaration(name)),
        SymbolKind::Tag => ty.to_string(),
        SymbolKind::Label(_) => format!("{name}:"),
        SymbolKind::Field {
            bits: Some(bits), ..
        } => format!("{} : {}", ty.declaration(name), bits.width),
        _ => match symbol.value {
            Some(value) => format!("{} = {}", ty.declaration(name), value.display(ty)),
            None => ty.declaration(name),
        },
    })
}

/// A struct's type with the definition that `item` sees. Any other type stays as it is.
pub(crate) fn completed<'db>(file: File<'db>, item: Item<'db>, ty: &Ty) -> Ty {
    match ty.kind() {
        TyKind::Record(id, None) => ty.defined_as(glassc_hir::record_seen_by(file.db, item, id)),
        _ => ty.clone(),
    }
}

/// One line such as "Local variable, 40 bytes".
fn summary(symbol: &Symbol, ty: &Ty) -> Option<String> {
    let size = ty.size().map(in_bytes);

    if let Some(noun) = kind_of_variable(symbol, ty) {
        return Some(match size {
            Some(size) if !ty.is_scalar() => format!("{noun}, {size}"),
            _ => noun.into(),
        });
    }

    match &symbol.kind {
        SymbolKind::Enumerator => Some("Enumerator".into()),
        SymbolKind::Field { offset, bits } => Some(match (bits, size) {
            (Some(bits), _) => format!("Bit-field at bit {}", offset * 8 + u64::from(bits.shift)),
            (None, Some(size)) => format!("Member at offset {offset}, {size}"),
            (None, None) => format!("Member at offset {offset}"),
        }),
        SymbolKind::Tag | SymbolKind::Typedef => {
            size.map(|size| format!("{size}, aligned to {}", ty.align()))
        }
        _ => None,
    }
}

/// For a nested function, whether it has a static link. For a variable that one uses, whose it is.
fn nesting<'db>(file: File<'db>, occurrence: &Occurrence<'db>) -> Option<String> {
    let body = glassc_hir::typeck(file.db, occurrence.item);
    if let SymbolKind::Local { id, .. } = occurrence.symbol.kind {
        let owner = &body.owner_of(id)?.function().symbol.name;
        let text = || format!("A nested function uses it, so it lives in the frame of `{owner}`.");
        return body.is_captured(id).then(text);
    }

    let function = body.nested_function(occurrence.symbol)?;
    let parent = &function.parent()?.function().symbol.name;
    Some(match function.has_static_link() {
        true => format!("Nested function, with a static link to the frame of `{parent}`"),
        false => "Nested function that needs no static link".into(),
    })
}

fn kind_of_variable(symbol: &Symbol, ty: &Ty) -> Option<&'static str> {
    Some(match symbol.kind {
        _ if is_parameter(symbol) => "Parameter",
        SymbolKind::Local { .. } if ty.is_const() => "Local constant",
        SymbolKind::Local { .. } => "Local variable",
        SymbolKind::Object(_) if symbol.is_thread_local() => "Thread-local variable",
        SymbolKind::Object(_) if ty.is_const() => "Constant",
        SymbolKind::Object(_) if symbol.scope.is_some() => "Static variable",
        SymbolKind::Object(_) => "Global variable",
        _ => return None,
    })
}

fn in_bytes(size: u64) -> String {
    match size {
        1 => "1 byte".into(),
        _ => format!("{size} bytes"),
    }
}
