//! Completion in a line of the preprocessor.
//!
//! ```text
//! #inc|              a directive
//! #include <st|      a header
//! #ifdef DE|         a macro
//! ```

use std::path::Path;

use glassc_syntax::{FileRange, SyntaxKind, tokenize};

use super::candidate::{self, Candidate, Source};
use crate::ide::File;
use crate::ide::cursor::is_word_character;
use crate::ide::file_system::Child;
use crate::ide::outline::Kind;

const DIRECTIVES: &str = "include define undef if ifdef ifndef elif else endif pragma error";

/// `line` goes from the directive's name to the cursor. `range` is the word at the cursor. For a
/// header it grows to hold the whole file name.
pub(super) fn candidates<'db>(
    file: File<'db>,
    line: &str,
    range: &mut FileRange,
) -> Vec<Candidate<'db>> {
    let operand = line.trim_start_matches(is_word_character);
    if operand.is_empty() {
        return DIRECTIVES.split(' ').map(Candidate::keyword).collect();
    }

    let directive = &line[..line.len() - operand.len()];
    let typed = &file.text()[*range];
    let before_word = operand[..operand.len() - typed.len()].trim_start();
    let takes_macro = match directive {
        "include" => return headers(file, operand.trim_start(), range),
        "define" => is_in_replacement(before_word, typed),
        "if" | "elif" | "ifdef" | "undef" => true,
        // The name after `#ifndef` is mostly one that the next line defines.
        _ => false,
    };
    if !takes_macro || ends_in_literal(operand) {
        return Vec::new();
    }

    // The word may be any name, and Enter ends the line. So `n` must not become `NULL`.
    candidate::macros(file, range.start)
        .filter(|candidate| candidate.name.starts_with(typed))
        .collect()
}

fn ends_in_literal(text: &str) -> bool {
    use SyntaxKind::*;
    let last = tokenize(text).last();
    matches!(last, Some((String | Character | Number, _)))
}

/// Whether the word `typed` is past the name and the parameters of a `#define`, and is not the
/// start of one of those parameters.
fn is_in_replacement(before_word: &str, typed: &str) -> bool {
    let after_name = before_word.trim_start_matches(is_word_character);
    let Some(after_parenthesis) = after_name.strip_prefix('(') else {
        return !after_name.is_empty();
    };
    let Some((parameters, _)) = after_parenthesis.split_once(')') else {
        return false;
    };

    let mut names = parameters.split(',').map(str::trim);
    typed.is_empty() || !names.any(|name| name.starts_with(typed))
}

/// `operand` is what follows `#include`, such as `<sys/ty`.
fn headers<'db>(file: File<'db>, operand: &str, range: &mut FileRange) -> Vec<Candidate<'db>> {
    let Some(path) = operand.strip_prefix(['<', '"']) else {
        return Vec::new();
    };
    if path.contains(['>', '"']) {
        return Vec::new();
    }

    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    range.start = range.end - name.len() as u32;

    let mut roots: Vec<&Path> = Vec::new();
    if operand.starts_with('"') {
        roots.extend(file.path().and_then(Path::parent));
    }
    for include_path in &file.settings.include_paths {
        roots.push(include_path.as_ref());
    }

    let header = |name: &str| Candidate::new(name, Source::Word(Kind::Header));
    let mut candidates = Vec::new();
    for root in roots {
        let children = file.files.children(&root.join(folder));
        candidates.extend(children.iter().filter_map(offered_name).map(header));
    }
    if folder.is_empty() {
        candidates.extend(glassc_hir::built_in_headers().map(header));
    }
    candidates
}

/// The name of a header or a folder, unless it is hidden.
fn offered_name(child: &Child) -> Option<&str> {
    let name = child.path.file_name()?.to_str()?;
    let is_offered = (child.is_folder || name.ends_with(".h")) && !name.starts_with('.');
    is_offered.then_some(name)
}
