//! Finds the function that the user means.

use glassc_hir::{Db, Item, Unit};

use super::Refusal;
use crate::suggestion;

/// A nested function is called `main.helper`, or just `helper` if no other has that name.
pub(crate) fn function_called<'db>(
    db: &'db dyn Db,
    unit: Unit,
    name: &str,
) -> Result<Item<'db>, Refusal> {
    if let Some(function) = glassc_hir::function_named(db, unit, &name.into()) {
        return Ok(function);
    }

    let suffix = format!(".{name}");
    let nested: Vec<_> = glassc_hir::all_functions(db, unit)
        .filter(|function| function.name(db).ends_with(&suffix))
        .collect();
    match nested[..] {
        [] => {}
        [only] => return Ok(only),
        [first, second, ..] => {
            let (first, second) = (first.name(db), second.name(db));
            return Err(Refusal::BadRequest(format!(
                "several nested functions are called `{name}`; give the whole name, such as `{first}` or `{second}`"
            )));
        }
    }

    let mut message = format!("the file defines no function `{name}`");
    let names = glassc_hir::all_functions(db, unit).map(|function| function.name(db).as_str());
    if let Some(similar) = suggestion::closest(name, names) {
        message += &format!("; did you mean `{similar}`?");
    }
    Err(Refusal::BadRequest(message))
}

/// The function for a cursor at `offset`. It is the first of these that exists:
///
/// 1. the innermost function around the cursor,
/// 2. a function that starts later on the cursor's line,
/// 3. the nearest function above the cursor,
/// 4. the first function of the file.
pub(crate) fn function_at(db: &dyn Db, unit: Unit, offset: u32) -> Option<Item<'_>> {
    let parse = glassc_hir::parse(db, unit);
    let items = glassc_hir::items(db, unit);
    let count_started_by = |offset| {
        let last = parse.item_before(parse.tree_offset(offset));
        last.map_or(0, |position| position + 1)
    };
    let is_own_function = |item: &Item| item.is_function(db) && !item.in_header(db);

    let before = &items[..count_started_by(offset)];
    if let Some(last) = before.last()
        && is_own_function(last)
        && last.span(db).range.touches(offset)
    {
        let mut nested = glassc_hir::nested_functions(db, *last).iter();
        let inner = nested.rfind(|function| function.span(db).range.touches(offset));
        return Some(*inner.unwrap_or(last));
    }

    let text = unit.text(db);
    let line_end = text.line(text.line_of(offset)).end.max(offset);
    let later_on_line = items[..count_started_by(line_end)]
        .iter()
        .skip(before.len());

    let candidates = later_on_line.chain(before.iter().rev()).chain(items);
    candidates.copied().find(is_own_function)
}
