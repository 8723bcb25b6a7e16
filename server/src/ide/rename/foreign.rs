//! Mentions of the name that are not C: assembly, linker scripts, C++ and build files. A rename
//! cannot tell what they mean, so it is refused.

use std::path::Path;

use glassc_syntax::{SyntaxKind, Text, tokenize};

use super::Refusal;
use super::choice::Choice;
use super::project::Project;
use super::survey::Survey;
use crate::config::dialect_of;
use crate::ide::scan::{Scan, mentions, whole_words};

/// A string in the parentheses after one of these words may name a symbol or a macro.
const NAMING_WORDS: [&str; 8] = [
    "alias",
    "__alias__",
    "ifunc",
    "__ifunc__",
    "weakref",
    "__weakref__",
    "push_macro",
    "pop_macro",
];

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Assembly,
    LinkerScript,
    CPlusPlus,
    Build,
}

fn language_of(path: &Path) -> Option<Language> {
    let ending = path.extension().unwrap_or_default().to_str()?;
    Some(match (path.file_name()?.to_str()?, ending) {
        (_, "s" | "S" | "sx" | "asm") => Language::Assembly,
        (_, "ld" | "lds") => Language::LinkerScript,
        (_, "cc" | "cpp" | "cxx" | "hh" | "hpp") => Language::CPlusPlus,
        ("Makefile" | "makefile" | "GNUmakefile" | "CMakeLists.txt" | "meson.build", _)
        | (_, "mk" | "cmake") => Language::Build,
        _ => return None,
    })
}

/// Looks through the workspace's files in other languages.
pub(super) fn check(project: &Project, surveys: &[Survey], choice: &Choice) -> Result<(), Refusal> {
    let is_local = choice.meanings(surveys).all(|meaning| meaning.is_local);
    if is_local || project.home.options.path.is_none() {
        return Ok(());
    }

    let old = project.old.as_str();
    let new = project.new.as_str();
    let is_external = choice.meanings(surveys).any(|meaning| meaning.is_external);
    let is_macro = choice.meanings(surveys).any(|meaning| meaning.is_macro());

    for entry in &project.listing().entries {
        let Some(language) = language_of(&entry.spelling) else {
            continue;
        };
        let Some(text) = project.workspace.text(&entry.path) else {
            continue;
        };

        let links_by_name = matches!(language, Language::Assembly | Language::LinkerScript);
        let found = |name| match language {
            _ if !mentions(&text, name) && language != Language::Build => None,
            _ if links_by_name && is_external && !is_generated(project, &entry.path) => {
                symbol_in_assembly(&without_comments(&text), name)
            }
            Language::CPlusPlus if name == old && shares_code(&text, choice, is_external) => {
                word_in_code(&text, name)
            }
            Language::Build => flag_in_build(&text, name, is_macro, is_external),
            _ => None,
        };

        for name in [old, new] {
            if let Some(offset) = found(name) {
                return Err(format!(
                    "`{name}` is also on line {} of {}, which is not C, so a rename cannot follow it there",
                    text.line_of(offset as u32) + 1,
                    project.name_of(&entry.path)
                ));
            }
        }
    }
    Ok(())
}

/// Whether the file is what a compiler or a disassembler made of a source: `gcd.s` for `gcd.c`, or
/// a listing.
fn is_generated(project: &Project, path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let is_its_source = |other: &Path| {
        other.file_stem() == path.file_stem()
            && dialect_of(other).is_some()
            && other.extension().is_some_and(|ending| ending != "h")
    };
    let is_listing = |text: std::sync::Arc<Text>| text.contains("Disassembly of section");

    let mut entries = project.listing().entries.iter();
    (ending == "s" && entries.any(|entry| is_its_source(&entry.path)))
        || project.workspace.text(path).is_some_and(is_listing)
}

/// The text with spaces in the place of its comments. A `#` starts one, unless it starts a
/// `#define`.
fn without_comments(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut is_in_comment = false;

    for (kind, range) in tokenize(text) {
        let token = &text[range];
        let rest = text[range.end as usize..].trim_start_matches([' ', '\t']);
        is_in_comment |= token.starts_with('#') && !rest.starts_with("define");
        is_in_comment &= !(kind == SyntaxKind::Whitespace && token.contains(['\n', '\r']));

        if is_in_comment || matches!(kind, SyntaxKind::Comment | SyntaxKind::String) {
            result.extend(std::iter::repeat_n(' ', token.len()));
        } else {
            result.push_str(token);
        }
    }
    result
}

/// Where the assembly or linker script names the symbol. In `add a0, a0, a1` and in `.text`, the
/// word is no symbol.
fn symbol_in_assembly(text: &str, name: &str) -> Option<usize> {
    whole_words(text, name).find(|&start| {
        let before = text[..start].trim_end_matches([' ', '\t']);
        let after = text[start + name.len()..].trim_start_matches([' ', '\t']);

        let starts_statement = before.is_empty() || before.ends_with(['\n', '\r', ';', ':']);
        let is_instruction = starts_statement && !after.starts_with([':', '=']);
        !is_instruction && !text[..start].ends_with(['.', '%', '[', '@'])
    })
}

/// Whether C++ includes a file that changes, or declares C's functions itself.
fn shares_code(text: &str, choice: &Choice, is_external: bool) -> bool {
    let paths = choice.paths();
    let mut names = paths.iter().filter_map(|path| path.file_name()?.to_str());
    let is_included = |name| {
        let mut lines = text.lines();
        lines.any(|line| line.contains("include") && mentions(line, name))
    };
    names.any(is_included) || (is_external && text.contains("extern \"C\""))
}

fn word_in_code(text: &str, name: &str) -> Option<usize> {
    let (_, range) = tokenize(text).find(|&(_, range)| text[range] == *name)?;
    Some(range.start as usize)
}

/// Where a build file has the name in a flag, such as `-DSIZE=8` or `-e start`.
fn flag_in_build(text: &str, name: &str, is_macro: bool, is_external: bool) -> Option<usize> {
    const MACRO_FLAGS: [&str; 4] = ["-D", "-D ", "-U", "-U "];
    const LINKER_FLAGS: [&str; 5] = ["-e ", "-e,", "--entry=", "--wrap=", "--wrap,"];

    let for_macros = MACRO_FLAGS.iter().filter(|_| is_macro);
    let for_symbols = LINKER_FLAGS.iter().filter(|_| is_external);
    for_macros
        .chain(for_symbols)
        .find_map(|flag| whole_words(text, &format!("{flag}{name}")).next())
}

/// Looks through the strings of inline assembly, of aliases and of pragmas.
pub(super) fn check_strings(
    project: &Project,
    surveys: &[Survey],
    choice: &Choice,
) -> Result<(), Refusal> {
    let old = &project.old;
    let is_external = choice.meanings(surveys).any(|meaning| meaning.is_external);

    for (position, survey) in surveys.iter().enumerate() {
        let meanings = choice.meanings_in(surveys, position);
        let is_macro = meanings.iter().any(|meaning| meaning.is_macro());
        let is_in_assembly = meanings.iter().any(|meaning| meaning.has_link_name)
            || (is_external && !survey.meanings().any(|meaning| meaning.has_link_name));

        for file in survey.own_files() {
            if let Some(range) = naming_string(&file.scan, old, is_macro, is_in_assembly) {
                return Err(format!(
                    "a string on {} names `{old}`, and a rename cannot follow it there",
                    project.describe(&file.spot(range))
                ));
            }
        }
    }
    Ok(())
}

fn naming_string(
    scan: &Scan,
    name: &str,
    is_macro: bool,
    is_in_assembly: bool,
) -> Option<glassc_syntax::FileRange> {
    // The word that the strings from here on belong to. Adjacent strings are one.
    let mut owner = None;

    for &token in scan.tokens() {
        let spelling = scan.spelling(token);
        match token.kind {
            SyntaxKind::AsmKw => owner = Some(token),
            SyntaxKind::Ident if NAMING_WORDS.contains(&&*spelling) => owner = Some(token),
            SyntaxKind::Colon | SyntaxKind::RParen | SyntaxKind::Semi => owner = None,
            SyntaxKind::String => {
                let Some(owner) = owner else { continue };
                let code = spelling.trim_matches('"').replace("\\n", "\n");
                let code = code.replace("\\t", " ");

                let is_named = if scan.spelling(owner).ends_with("_macro") {
                    is_macro && code == name
                } else {
                    is_in_assembly && (code == name || symbol_in_assembly(&code, name).is_some())
                };
                if is_named {
                    return Some(token.range);
                }
            }
            _ => {}
        }
    }
    None
}
