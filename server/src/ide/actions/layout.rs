//! Edits that add or remove a statement, in the file's own indentation and line endings.

use glassc_syntax::{Edit, FileRange, SyntaxKind, SyntaxNode, Text};

use super::edit;
use crate::ide::File;

pub(super) fn line_ending(text: &Text) -> &str {
    Some(&text[text.line(0).end as usize..text.line(1).start as usize])
        .filter(|it| !it.is_empty())
        .unwrap_or("\n")
}

/// The white space before `offset`, if nothing else precedes it on its line.
pub(super) fn indentation(text: &Text, offset: u32) -> Option<&str> {
    Some(&text[text.line(text.line_of(offset)).start as usize..offset as usize])
        .filter(|it| it.trim().is_empty())
}

/// What separates the statement at `offset` from one put before it.
pub(super) fn separator(text: &Text, offset: u32) -> String {
    indentation(text, offset).map_or(" ".into(), |indentation| {
        [line_ending(text), indentation].concat()
    })
}

pub(super) fn insert_before(text: &Text, offset: u32, statement: &str) -> Edit {
    edit(
        FileRange::empty(offset),
        [statement, &separator(text, offset)].concat(),
    )
}

/// Removes `range`, and its lines if nothing else is on them.
pub(super) fn remove(text: &Text, range: FileRange) -> Edit {
    let last = text.line_of(range.end);
    let after = &text[range.end as usize..text.line(last).end.max(range.end) as usize];
    let widened = match indentation(text, range.start).filter(|_| after.trim().is_empty()) {
        Some(indentation) => FileRange::new(
            range.start - indentation.len() as u32,
            text.line(last + 1).start,
        ),
        None => FileRange::new(
            range.start,
            range.end + (after.len() - after.trim_start().len()) as u32,
        ),
    };
    edit(widened, "")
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
    let (text, range) = (file.text(), file.plain_range(old)?);
    let is_header = old.parent()?.kind() == SyntaxKind::ForInit;
    Some(match statements {
        [] if is_in_block(old) => remove(text, range),
        [] => edit(range, if is_header { ";" } else { "{}" }),
        _ if is_in_block(old) || statements.len() == 1 => {
            edit(range, statements.join(&separator(text, range.start)))
        }
        _ if is_header => return None,
        _ => edit(range, format!("{{ {} }}", statements.join(" "))),
    })
}

/// Removes one of a declaration's variables, or the whole declaration with its last.
pub(super) fn remove_declarator(file: File, declarator: &SyntaxNode) -> Option<Edit> {
    let (declaration, own) = (declarator.parent()?, file.plain_range(declarator)?);
    let is_declarator = |it: &SyntaxNode| it.kind() == SyntaxKind::InitDeclarator;
    let defines_type = declaration.first_child()?.descendants().any(|it| {
        matches!(
            it.kind(),
            SyntaxKind::FieldList | SyntaxKind::EnumeratorList
        )
    });
    Some(
        match (
            declarator.prev_sibling().filter(is_declarator),
            declarator.next_sibling().filter(is_declarator),
        ) {
            (_, Some(next)) => edit(
                FileRange::new(own.start, file.plain_range(&next)?.start),
                "",
            ),
            (Some(previous), _) => edit(
                FileRange::new(file.plain_range(&previous)?.end, own.end),
                "",
            ),
            _ if defines_type => edit(own, ""),
            _ => replace_statement(file, &declaration, &[])?,
        },
    )
}
