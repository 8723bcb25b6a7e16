//! Hints that name the parameter of each argument: `power(‹base:› 2, ‹exponent:› 10)`.

use glassc_hir::typed::{Body, ExprId, ExprKind};
use glassc_hir::{BUILT_IN_FOLDER, Symbol, Ty};
use glassc_syntax::{SyntaxKind, tokenize};

use super::hint::{Hint, Padding};
use super::subject::Subject;
use crate::config::HintKind;
use crate::ide::File;

/// An argument with more tokens than this always gets a hint.
const MAX_PLAIN_TOKENS: usize = 8;

pub(super) fn add(subject: &Subject, hints: &mut Vec<Hint>) {
    for (_, expr) in subject.body.exprs() {
        if let ExprKind::Call { callee, arguments } = &expr.kind {
            add_for_call(subject, *callee, arguments, hints);
        }
    }
}

fn add_for_call(subject: &Subject, callee: ExprId, arguments: &[ExprId], hints: &mut Vec<Hint>) {
    let Subject { file, body, .. } = *subject;
    let Some(signature) = body[callee].ty.pointee().and_then(Ty::signature) else {
        return;
    };

    // Nobody wonders what the argument of `putint` or `sqrt` is, or the first of `printf`.
    let is_library = called_function(body, callee).is_some_and(|symbol| is_built_in(file, symbol));
    if is_library && signature.parameters.len() == 1 {
        return;
    }

    for (parameter, &argument) in signature.parameters.iter().zip(arguments) {
        let mut name = parameter.name.as_deref().unwrap_or_default();
        if is_library {
            name = name.trim_start_matches('_');
        }

        if let Some(range) = subject.written(body[argument].node)
            && !name.is_empty()
            && !tells_name(&file.text()[range.bytes()], name)
        {
            let label = format!("{name}:");
            hints.push(Hint::new(
                HintKind::Parameters,
                range.start,
                label,
                Padding::After,
            ));
        }
    }
}

/// `None` for a call through a pointer.
fn called_function(body: &Body, callee: ExprId) -> Option<&Symbol> {
    let ExprKind::AddressOf { place, .. } = body[callee].kind else {
        return None;
    };
    let ExprKind::Global(symbol) = body[place].kind else {
        return None;
    };
    Some(&body.facts[symbol])
}

/// Whether it belongs to the SysY library, or to one of the headers that come with the compiler.
fn is_built_in(file: File, symbol: &Symbol) -> bool {
    let Some(place) = symbol.place else {
        return true;
    };
    let header = place.span(file.db, file.unit).and_then(|span| span.header);
    header.is_some_and(|(header, _)| header.path.starts_with(BUILT_IN_FOLDER))
}

/// Whether an argument already tells the parameter's name. `size - 1`, `&size`, `p->size` and
/// `max_size` all tell the name `size`.
fn tells_name(argument: &str, name: &str) -> bool {
    let as_words = |name: &str| format!("_{}_", name.trim_matches('_').to_lowercase());
    only_name(argument).is_some_and(|only| as_words(only).contains(&as_words(name)))
}

/// The one name in a short, plain expression. Of `p->size`, only `size` counts.
fn only_name(expression: &str) -> Option<&str> {
    use SyntaxKind::*;
    let tokens = tokenize(expression).filter(|(kind, _)| !kind.is_trivia());

    let mut names = Vec::new();
    // The last name of the chain of members that is being read.
    let mut last_of_chain = None;
    for (index, (kind, range)) in tokens.enumerate() {
        match kind {
            _ if index >= MAX_PLAIN_TOKENS => return None,
            Ident => last_of_chain = Some(&expression[range]),
            Dot | Arrow => {}
            Amp | Star | Plus | Minus | Slash | Number => names.extend(last_of_chain.take()),
            _ => return None,
        }
    }
    names.extend(last_of_chain);

    match names[..] {
        [only] => Some(only),
        _ => None,
    }
}
