//! The comment that documents a declaration: the one just above it, or else the one at the end of its line.

use glassc_hir::{Location, Symbol, SymbolKind};
use glassc_syntax::{SyntaxKind, Text, tokenize};

use super::File;

/// Longer comments are cut here.
const MAX_LINES: u32 = 60;

/// Markdown for the symbol's documentation.
pub(crate) fn of_symbol(file: File, symbol: &Symbol) -> Option<String> {
    let Some(place) = symbol.place else {
        return glassc_hir::library::find(&symbol.name).map(|it| it.documentation.into());
    };
    let is_parameter = matches!(
        symbol.kind,
        SymbolKind::Local {
            is_parameter: true,
            ..
        } | SymbolKind::PrototypeParameter
    );
    let item = glassc_hir::item_by_id(file.db, file.unit, place.item)?;
    let name = Location::from(place.span(file.db, file.unit)?);
    // A function's type may stand on the line above its name.
    let whole = |item: glassc_hir::Item| at(file, &Location::from(item.span(file.db)));
    let is_whole_item = symbol.scope.is_none()
        && !matches!(
            symbol.kind,
            SymbolKind::Field { .. } | SymbolKind::Enumerator
        );
    let definition = || {
        glassc_hir::function_named(file.db, file.unit, &symbol.name)
            .filter(|_| matches!(symbol.kind, SymbolKind::Function(_)))
    };
    at(file, &name)
        .filter(|_| !is_parameter)
        .or_else(|| whole(item).filter(|_| is_whole_item))
        .or_else(|| whole(definition()?))
}

pub(crate) fn at(file: File, location: &Location) -> Option<String> {
    let text = location
        .header
        .as_ref()
        .map_or(file.text(), |header| &header.text);
    let line = text.line_of(location.range.start);
    let is_first_statement =
        !text[text.line(line).start as usize..location.range.start as usize].contains([';', '}']);
    let comment = above(text, line)
        .filter(|_| is_first_statement)
        .or_else(|| trailing(&text[text.line(line).bytes()]))?;
    let lines = comment.iter().map(|line| {
        line.trim()
            .trim_start_matches(['/', '*', '!'])
            .trim_end_matches("**/")
            .trim_end_matches("*/")
            .trim()
    });
    let plain = lines.collect::<Vec<_>>().join("\n").trim().to_owned();
    // The built-in headers are written in Markdown; a user's comment is plain text.
    let is_ours = location
        .header
        .as_ref()
        .is_some_and(|header| header.path.starts_with(glassc_hir::BUILT_IN_FOLDER));
    Some(if is_ours { plain } else { escape(&plain) }).filter(|text| !text.is_empty())
}

fn above(text: &Text, line: u32) -> Option<Vec<&str>> {
    let mut earlier = (line.saturating_sub(MAX_LINES)..line)
        .rev()
        .map(|line| text[text.line(line).bytes()].trim())
        .peekable();
    let mut lines = Vec::new();
    if earlier.peek()?.ends_with("*/") {
        for line in earlier {
            lines.push(line);
            if line.contains("/*") {
                break;
            }
        }
        lines.last().filter(|first| first.starts_with("/*"))?;
    } else {
        lines.extend(earlier.take_while(|line| line.starts_with("//")));
    }
    lines.reverse();
    Some(lines).filter(|lines| !lines.is_empty())
}

fn trailing(line: &str) -> Option<Vec<&str>> {
    let (kind, range) = tokenize(line.trim_end()).last()?;
    (kind == SyntaxKind::Comment).then(|| vec![&line[range]])
}

/// Text that Markdown shows as it is, line by line.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut starts_line = true;
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("  "),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '$' => {
                escaped.push('\\')
            }
            '#' | '-' | '+' | '=' | '.' | ')' if starts_line => escaped.push('\\'),
            _ => {}
        }
        escaped.push(character);
        starts_line = character == '\n' || (starts_line && character.is_ascii_digit());
    }
    escaped
}

/// A block of C in Markdown, with a fence that nothing inside it can close.
pub(crate) fn code_block(code: &str) -> String {
    let fence = "`".repeat(
        code.split(|next| next != '`')
            .map(str::len)
            .max()
            .unwrap_or(0)
            .max(2)
            + 1,
    );
    format!("{fence}c\n{code}\n{fence}")
}
