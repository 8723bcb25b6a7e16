//! Edits that add or remove a statement, in the file's own indentation and line endings.

use glassc_syntax::{Edit, FileRange, SyntaxKind, SyntaxNode, Text};

use super::change::{delete, insert, replace};
use crate::ide::File;

/// The ending of the file's first line.
pub(super) fn line_ending(text: &Text) -> &str {
    match &text[FileRange::new(text.line(0).end, text.line(1).start)] {
        "" => "\n",
        ending => ending,
    }
}

/// The white space before `offset`, if nothing else precedes it on its line.
pub(super) fn indentation(text: &Text, offset: u32) -> Option<&str> {
    let line = text.line(text.line_of(offset));
    let before = &text[FileRange::new(line.start, offset)];
    before.trim().is_empty().then_some(before)
}

/// What separates the statement at `offset` from one that is put before it.
pub(super) fn separator(text: &Text, offset: u32) -> String {
    match indentation(text, offset) {
        Some(indentation) => [line_ending(text), indentation].concat(),
        None => " ".into(),
    }
}

pub(super) fn insert_before(text: &Text, offset: u32, statement: &str) -> Edit {
    insert(offset, [statement, &separator(text, offset)].concat())
}

/// Removes `range` with the spaces after it. If nothing else is on its lines, they go too.
pub(super) fn remove(text: &Text, range: FileRange) -> Edit {
    let last_line = text.line_of(range.end);
    let line_end = text.line(last_line).end.max(range.end);
    let rest_of_line = text[FileRange::new(range.end, line_end)].trim_start();

    if rest_of_line.is_empty()
        && let Some(indentation) = indentation(text, range.start)
    {
        let line_start = range.start - indentation.len() as u32;
        return delete(FileRange::new(line_start, text.line(last_line + 1).start));
    }
    delete(FileRange::new(
        range.start,
        line_end - rest_of_line.len() as u32,
    ))
}

/// Whether statements can be added beside this one.
pub(super) fn is_in_block(statement: &SyntaxNode) -> bool {
    statement
        .parent()
        .is_some_and(|parent| parent.kind() == SyntaxKind::Block)
}

/// Puts `statements` in the place of one. Where it must stay one statement, they get braces.
pub(super) fn replace_statement(
    file: File,
    old: &SyntaxNode,
    statements: &[String],
) -> Option<Edit> {
    let text = file.text();
    let range = file.plain_range(old)?;

    match (old.parent()?.kind(), statements) {
        (_, [only]) => Some(replace(range, only)),
        (SyntaxKind::Block, []) => Some(remove(text, range)),
        (SyntaxKind::Block, _) => {
            let separator = separator(text, range.start);
            Some(replace(range, statements.join(&separator)))
        }
        // The head of a `for` cannot hold braces.
        (SyntaxKind::ForInit, []) => Some(replace(range, ";")),
        (SyntaxKind::ForInit, _) => None,
        (_, []) => Some(replace(range, "{}")),
        (_, _) => Some(replace(range, format!("{{ {} }}", statements.join(" ")))),
    }
}

/// Removes one of a declaration's variables with its comma. The last takes the declaration along.
pub(super) fn remove_declarator(file: File, declarator: &SyntaxNode) -> Option<Edit> {
    let own = file.plain_range(declarator)?;
    let is_declarator = |node: &SyntaxNode| node.kind() == SyntaxKind::InitDeclarator;

    if let Some(next) = declarator.next_sibling().filter(is_declarator) {
        let end = file.plain_range(&next)?.start;
        return Some(delete(FileRange::new(own.start, end)));
    }
    if let Some(previous) = declarator.prev_sibling().filter(is_declarator) {
        let start = file.plain_range(&previous)?.end;
        return Some(delete(FileRange::new(start, own.end)));
    }

    let declaration = declarator.parent()?;
    let specifiers = declaration.first_child()?;
    if defines_a_type(&specifiers) {
        Some(delete(own))
    } else {
        replace_statement(file, &declaration, &[])
    }
}

/// Whether the node holds the members of a struct, a union or an enum.
pub(super) fn defines_a_type(node: &SyntaxNode) -> bool {
    use SyntaxKind::{EnumeratorList, FieldList};

    node.descendants()
        .any(|inner| matches!(inner.kind(), FieldList | EnumeratorList))
}
