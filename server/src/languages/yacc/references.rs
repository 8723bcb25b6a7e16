//! The `$$`, `$n`, `$name` and `@n` in actions: what each stands for, and whether it has a type.
//!
//! ```text
//! sum[total]: sum '+' term { $total = $1 + $term; }
//!                            └ $$          └ $3
//! ```

use glassc_syntax::FileRange;

use super::lexer::{continues_name, starts_name};
use super::reader::Doubts;
use crate::codes::grammars::{BAD_REFERENCE, DEFAULT_ACTION, UNTYPED_VALUE};
use crate::languages::Diagnostic;
use crate::languages::c_text::{self, Piece};
use crate::languages::grammar::reading::{
    Alternative, Class, Element, Origin, Reading, Target, ValueReference,
};

/// Fills in the references of every action. `has_types` says whether a declaration gives a type.
pub(super) fn resolve(text: &str, reading: &mut Reading, has_types: bool, doubts: &Doubts) {
    for index in 0..reading.alternatives.len() {
        let alternative = &reading.alternatives[index];
        let Some(action) = &alternative.action else {
            continue;
        };

        let mut references = find(text, action.range);
        let mut errors = Vec::new();
        for reference in &mut references {
            let target = target_of(text, reading, alternative, reference);
            reference.target = target.as_ref().ok().copied();
            errors.extend(
                target
                    .err()
                    .map(|why| Diagnostic::new(BAD_REFERENCE, reference.range, why)),
            );
        }

        if !doubts.covers(action.range) {
            reading.diagnostics.extend(errors);
        }
        if let Some(action) = &mut reading.alternatives[index].action {
            action.references = references;
        }
    }

    if !doubts.types && !doubts.everything {
        let mut problems = untyped_values(text, reading, has_types);
        problems.extend(
            reading
                .alternatives
                .iter()
                .filter_map(|own| default_action(reading, own)),
        );
        problems.retain(|problem| !doubts.covers(problem.range));
        reading.diagnostics.extend(problems);
    }
}

/// The references in an action. Those by name have no target yet.
fn find(text: &str, action: FileRange) -> Vec<ValueReference> {
    let text = &text[..action.end as usize];
    let mut references = Vec::new();
    let mut offset = action.start as usize;

    while let Some((piece, end)) = c_text::piece_at(text, offset) {
        let is_sign = matches!(piece, Piece::Sign(b'$' | b'@'));
        let reference = is_sign.then(|| reference_at(text, offset)).flatten();

        offset = reference.map_or(end, |found| found.range.end as usize);
        references.extend(reference);
    }
    references
}

/// reference → (`$` tag? | `@`) (`$` | `-`? digits | name | `[` name `]`)
fn reference_at(text: &str, start: usize) -> Option<ValueReference> {
    let is_location = text[start..].starts_with('@');
    let tag = (!is_location).then(|| tag_at(text, start + 1)).flatten();
    let after = tag.map_or(start + 1, |tag| tag.end as usize + 1);

    let rest = &text[after..];
    let range_at = |skipped: usize, length: usize| {
        FileRange::new((after + skipped) as u32, (after + skipped + length) as u32)
    };
    let length_of =
        |text: &str, belongs: fn(char) -> bool| text.len() - text.trim_start_matches(belongs).len();
    let minus = usize::from(rest.starts_with('-'));
    let digits = length_of(&rest[minus..], |digit| digit.is_ascii_digit());

    let mut target = None;
    let mut name = None;
    let length = if rest.starts_with('$') {
        target = Some(Target::Result);
        1
    } else if digits > 0 {
        let position = rest[..minus + digits].parse().unwrap_or(i32::MAX);
        target = Some(Target::Position(position));
        minus + digits
    } else if rest.starts_with('.') || tag.is_some() && rest.starts_with('>') {
        // `$.value` stands for nothing. Nor does `$<list<int>>1`, whose tag ends at the first `>`.
        1
    } else if let Some(inside) = rest.strip_prefix('[') {
        let length = length_of(inside, continues_name);
        let is_closed = inside.starts_with(starts_name) && inside[length..].starts_with(']');
        name = Some(is_closed.then(|| range_at(1, length))?);
        length + 2
    } else {
        // In `$left.value`, the dot is C's.
        let length = length_of(rest, |letter| {
            letter.is_ascii_alphanumeric() || letter == '_'
        });
        name = Some((length > 0).then(|| range_at(0, length))?);
        length
    };

    Some(ValueReference {
        range: FileRange::new(start as u32, (after + length) as u32),
        target,
        is_location,
        name,
        tag,
    })
}

/// The `type` of a `<type>` at `start`.
fn tag_at(text: &str, start: usize) -> Option<FileRange> {
    let inside = text[start..].strip_prefix('<')?;
    let mut stops = inside.match_indices(['>', '\n', '$']);
    let (length, stop) = stops.find(|&(offset, _)| !inside[..offset].ends_with('-'))?;

    let start = start as u32 + 1;
    (stop == ">" && length > 0).then(|| FileRange::new(start, start + length as u32))
}

fn target_of(
    text: &str,
    reading: &Reading,
    alternative: &Alternative,
    reference: &ValueReference,
) -> Result<Target, String> {
    let spelling = &text[reference.range];
    let count = reading.visible_from(alternative).len();

    match (reference.name, reference.target) {
        (Some(name), _) => named_target(text, reading, alternative, &text[name])
            .map_err(|why| format!("`{spelling}` {why}")),
        (None, Some(Target::Position(position))) if i64::from(position) > count as i64 => {
            let symbols = match count {
                0 => "no symbols".to_owned(),
                1 => "only 1 symbol".to_owned(),
                _ => format!("only {count} symbols"),
            };
            let place = match alternative.mid_rule {
                Some(_) => " before this action",
                None => "",
            };
            Err(format!(
                "`{spelling}` is out of range: the rule has {symbols}{place}"
            ))
        }
        (None, Some(target)) => Ok(target),
        (None, None) if spelling.ends_with('>') => {
            Err("in an action, a type cannot hold a `>`; give it a name with `typedef`".into())
        }
        (None, None) => {
            Err("expected `$`, a number or a name before the dot, as in `$$.value`".into())
        }
    }
}

/// The one symbol that is called `name`. The error goes on from the reference's spelling.
fn named_target(
    text: &str,
    reading: &Reading,
    alternative: &Alternative,
    name: &str,
) -> Result<Target, String> {
    let count = reading.visible_from(alternative).len() as i32;
    let targets = [Target::Result]
        .into_iter()
        .chain((1..=count).map(Target::Position));
    let elements =
        targets.filter_map(|target| Some((target, reading.element_for(alternative, target)?)));

    let mut matches = elements
        .clone()
        .filter(|(_, element)| &text[name_of(element)] == name);
    match (matches.next(), matches.next()) {
        (Some((target, _)), None) => return Ok(target),
        (Some((first, _)), Some((second, _))) => {
            let [first, second] = [first, second].map(spell_target);
            return Err(format!(
                "could be `{first}` or `{second}`; label one, as in `{name}[left]`"
            ));
        }
        (None, _) => {}
    }

    let mut hidden = elements.filter(|(_, element)| &text[element.range] == name);
    match (
        hidden.find_map(|(_, element)| element.label),
        alternative.mid_rule,
    ) {
        (Some(label), _) => Err(format!("is hidden by a label; write `${}`", &text[label])),
        (None, Some(_)) => Err("names no symbol before this action".into()),
        (None, None) => Err("names no symbol of this rule".into()),
    }
}

/// What a reference by name must spell. A label hides the symbol's own name.
fn name_of(element: &Element) -> FileRange {
    element.label.unwrap_or(element.range)
}

pub(super) fn spell_target(target: Target) -> String {
    match target {
        Target::Result => "$$".into(),
        Target::Position(position) => format!("${position}"),
    }
}

/// Once one value has a type, every value that is used needs one.
fn untyped_values(text: &str, reading: &Reading, has_types: bool) -> Vec<Diagnostic> {
    let mut references = reading.references();
    if !has_types && !references.any(|(_, reference)| reference.tag.is_some()) {
        return Vec::new();
    }

    let untyped = |(alternative, reference): (&Alternative, &ValueReference)| {
        let target = reference.target?;
        if reference.is_location || reference.tag.is_some() {
            return None;
        }

        let spelling = &text[reference.range];
        let element = reading.element_for(alternative, target);
        let message = match element.map(|element| &reading[element.symbol]) {
            Some(symbol) if symbol.value_type.is_some() || symbol.class == Class::Undefined => {
                return None;
            }
            Some(symbol) if symbol.origin != Origin::Added => format!(
                "`{spelling}` has no type; declare one with `%type <…> {}`",
                symbol.name
            ),
            _ => format!("`{spelling}` has no type; write `$<…>{}`", &spelling[1..]),
        };
        Some(Diagnostic::new(UNTYPED_VALUE, reference.range, message))
    };
    reading.references().filter_map(untyped).collect()
}

/// Without an action, a rule does `$$ = $1`.
fn default_action(reading: &Reading, alternative: &Alternative) -> Option<Diagnostic> {
    let head = &reading[alternative.head];
    let wanted = head.type_name().filter(|_| alternative.action.is_none())?;

    let problem = match alternative.body.first().map(|first| &reading[first.symbol]) {
        None => "this empty alternative has no action to give it a value".to_owned(),
        Some(first) => match first.type_name() {
            Some(given) if given == wanted => return None,
            Some(given) => format!("the default action `$$ = $1` gives it a `<{given}>`"),
            None => format!(
                "the default action `$$ = $1` copies `{}`, which has no type",
                first.name
            ),
        },
    };
    let message = format!("`{}` has the type `<{wanted}>`, but {problem}", head.name);
    Some(Diagnostic::new(
        DEFAULT_ACTION,
        alternative.body_range(),
        message,
    ))
}
