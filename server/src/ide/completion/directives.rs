//! Completion in a line of the preprocessor: directives, macros and headers.

use glassc_syntax::{FileRange, Name, SyntaxKind, tokenize};

use super::{Candidates, Source, macros};
use crate::ide::File;
use crate::ide::cursor::is_word_character;
use crate::ide::outline::Kind;

const DIRECTIVES: &str = "include define undef if ifdef ifndef elif else endif pragma error";

/// `rest` is the line from the directive's name to the cursor. `range` is the word at the cursor, and grows to hold a
/// header's name.
pub(super) fn candidates<'db>(
    file: File<'db>,
    rest: &str,
    range: &mut FileRange,
) -> Candidates<'db> {
    let operand = rest.trim_start_matches(is_word_character);
    if operand.is_empty() {
        return DIRECTIVES
            .split(' ')
            .map(|name| (name.into(), Source::Word(Kind::Keyword)))
            .collect();
    }

    let typed = &file.text()[*range];
    let before = &operand[..operand.len() - typed.len()];
    let names_macro = match &rest[..rest.len() - operand.len()] {
        "include" => return headers(file, operand.trim_start(), range),
        "define" => is_in_replacement(before.trim_start(), typed),
        "if" | "elif" | "ifdef" | "undef" => true,
        // The name after `#ifndef` is mostly one that the next line defines.
        _ => false,
    };
    let is_in_literal = tokenize(operand).last().is_some_and(|(kind, _)| {
        matches!(
            kind,
            SyntaxKind::String | SyntaxKind::Character | SyntaxKind::Number
        )
    });
    if !names_macro || is_in_literal {
        return Vec::new();
    }

    // The word may be any name, and Enter ends the line. So `n` must not become `NULL`.
    macros(file, range.start)
        .filter(|(name, _)| name.starts_with(typed))
        .collect()
}

/// Whether the word `typed` is past the name and the parameters of a `#define`, and is not one of those parameters.
fn is_in_replacement(before: &str, typed: &str) -> bool {
    let after_name = before.trim_start_matches(is_word_character);
    let Some(parameters) = after_name.strip_prefix('(') else {
        return !after_name.is_empty();
    };

    parameters.split_once(')').is_some_and(|(parameters, _)| {
        let mut names = parameters.split(',').map(str::trim);
        typed.is_empty() || !names.any(|name| name.starts_with(typed))
    })
}

fn headers<'db>(file: File<'db>, operand: &str, range: &mut FileRange) -> Candidates<'db> {
    let Some(typed) = operand
        .strip_prefix(['<', '"'])
        .filter(|path| !path.contains(['>', '"']))
    else {
        return Vec::new();
    };
    let (folder, name) = typed.rsplit_once('/').unwrap_or(("", typed));
    range.start = range.end - name.len() as u32;

    let beside = file
        .path()
        .and_then(|path| path.parent())
        .filter(|_| operand.starts_with('"'));
    let searched = file.settings.include_paths.iter().map(AsRef::as_ref);
    let on_disk = beside
        .into_iter()
        .chain(searched)
        .flat_map(|root| root.join(folder).read_dir().into_iter().flatten().flatten())
        .map(|entry| entry.path())
        .filter(|path| path.is_dir() || path.extension().is_some_and(|ending| ending == "h"))
        .filter_map(|path| Some(Name::from(path.file_name()?.to_str()?)))
        .filter(|name| !name.starts_with('.'));

    let built_in = glassc_hir::built_in_headers()
        .filter(|_| folder.is_empty())
        .map(Name::from);
    on_disk
        .chain(built_in)
        .map(|name| (name, Source::Word(Kind::Header)))
        .collect()
}
