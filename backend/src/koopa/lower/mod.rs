//! Checks the names and types of Koopa IR, and translates it.
//!
//! This file has the items. A symbol outside the functions is known from its item on, so a function
//! can call only itself and those above it. `function` has the blocks, `instruction` what is in
//! them, and `symbols` the values.

mod function;
mod instruction;
mod symbols;

use glassc_hir::Code;
use glassc_hir::typed::{Datum, DatumKind};
use rustc_hash::FxHashMap;

use super::syntax::{Item, Name, Signature, Type, Value, ValueKind, WORD_BYTES};
use super::{Error, Outcome, Program, fail};
use crate::interpret::Data;

/// The rest of the text is not checked after so many errors.
const MAX_ERRORS: usize = 20;

/// What a symbol outside the functions stands for.
enum Outer {
    Variable(Type),
    Function(Signature),
}

type Outers<'t> = FxHashMap<&'t str, Outer>;

pub(super) fn program(items: &[Item<'_>]) -> Result<Program, Vec<Error>> {
    let mut program = Program::default();
    let mut outers = Outers::default();

    let outcomes = items
        .iter()
        .map(|item| lower_item(item, &mut outers, &mut program));
    let errors: Vec<_> = outcomes.filter_map(Result::err).take(MAX_ERRORS).collect();
    if errors.is_empty() {
        Ok(program)
    } else {
        Err(errors)
    }
}

fn lower_item<'t>(item: &Item<'t>, outers: &mut Outers<'t>, program: &mut Program) -> Outcome<()> {
    match item {
        Item::Declaration(name, signature) => {
            declare(*name, Outer::Function(signature.clone()), outers)?
        }
        Item::Global { name, ty, value } => {
            declare(*name, Outer::Variable(ty.clone()), outers)?;
            program.globals.push(global(*name, ty, value)?);
        }
        Item::Function(source) => {
            let signature = Signature {
                parameters: source.parameters.iter().map(|(_, ty)| ty.clone()).collect(),
                result: source.result.clone(),
            };
            declare(source.name, Outer::Function(signature), outers)?;

            let function = function::lower(source, outers, program)?;
            program.functions.push(function);
        }
    }
    Ok(())
}

fn declare<'t>(name: Name<'t>, outer: Outer, outers: &mut Outers<'t>) -> Outcome<()> {
    let advice = match (outers.get(name.text), &outer) {
        (None, _) => {
            outers.insert(name.text, outer);
            return Ok(());
        }
        (Some(Outer::Function(_)), Outer::Function(_)) => {
            "; a function has either one `decl` or one `fun`"
        }
        _ => "",
    };
    fail(
        Code::Redefined,
        name.span,
        format!("`{}` is already defined{advice}", name.text),
    )
}

/// Its name keeps the sigil, so that it is not taken for a function of the library.
fn global(name: Name<'_>, ty: &Type, value: &Value<'_>) -> Outcome<Data> {
    let mut parts = Vec::new();
    for_each_number(value, ty, 0, &mut |offset, number| {
        let kind = DatumKind::Number {
            bytes: WORD_BYTES as u8,
            bits: u64::from(number as u32),
        };
        parts.push(Datum { offset, kind });
    })?;

    Ok(Data {
        link: name.text.into(),
        size: ty.size(),
        align: WORD_BYTES,
        is_constant: false,
        parts: parts.into(),
    })
}

/// Checks an initialiser against its type, and visits each number but 0 with its offset in bytes.
fn for_each_number(
    value: &Value<'_>,
    ty: &Type,
    offset: u64,
    visit: &mut dyn FnMut(u64, i32),
) -> Outcome<()> {
    let problem = match (&value.kind, ty) {
        (ValueKind::Zeros | ValueKind::Undefined, _) | (ValueKind::Number(0), Type::Int) => {
            return Ok(());
        }
        (&ValueKind::Number(number), Type::Int) => {
            visit(offset, number);
            return Ok(());
        }
        (ValueKind::List(values), Type::Array(element, length))
            if values.len() as u64 == *length =>
        {
            let offsets = (offset..).step_by(element.size() as usize);
            let mut parts = values.iter().zip(offsets);
            return parts
                .try_for_each(|(value, offset)| for_each_number(value, element, offset, visit));
        }
        (ValueKind::List(values), Type::Array(_, length)) => {
            format!(
                "a list for `{ty}` must have {length} items, and this has {}",
                values.len()
            )
        }
        (ValueKind::List(_), _) => format!("this is a list, but `{ty}` is no array"),
        _ => format!("this is an `i32`, but a `{ty}` is needed"),
    };
    fail(Code::TypeMismatch, value.span, problem)
}
