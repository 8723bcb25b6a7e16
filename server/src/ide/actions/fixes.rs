//! The quick fixes of each diagnostic.

use glassc_hir::{Code, Diagnostic, SymbolKind};
use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{Edit, FileRange, SyntaxNode};

use super::effects::has_operator;
use super::{Change, edit, layout, removal};
use crate::ide::{File, completion, standard};
use crate::suggestion::closest;

pub(super) fn for_diagnostic(file: File, diagnostic: &Diagnostic) -> Vec<Change> {
    let range = diagnostic.range;
    let found = match diagnostic.code {
        _ if diagnostic.fix.is_some() => vec![
            diagnostic
                .fix
                .clone()
                .map(|fix| assumed_by_parser(file, fix)),
        ],
        Code::Undeclared => vec![
            include_header(file, range),
            did_you_mean(file, range),
            declare(file, range),
        ],
        Code::NoSuchMember => vec![did_you_mean(file, range)],
        Code::Uninitialized => vec![initialise(file, diagnostic)],
        Code::UnusedVariable => vec![removal::unused_variable(file, range.start)],
        Code::DeadStore => vec![removal::dead_store(file, range.start)],
        Code::Unreachable => vec![removal::unreachable(file, range)],
        Code::UnusedFunction => vec![removal::unused_function(file, range.start)],
        Code::MissingReturn => vec![add_return(file, range)],
        _ => Vec::new(),
    };
    found.into_iter().flatten().collect()
}

fn assumed_by_parser(file: File, fix: Edit) -> Change {
    let title = match (&file.text()[fix.range], fix.text.as_str()) {
        ("", new) => format!("Insert `{new}`"),
        (old, "") => format!("Remove `{}`", old.escape_debug()),
        (_, " ") => "Use a plain space".into(),
        (_, new) if SyntaxKind::keyword(new).is_some() => format!("Change to `{new}`"),
        (old, new) => format!("Replace `{old}` with `{new}`"),
    };
    // A brace that closes a block belongs on a line of its own.
    let own_line = (fix.text == "}")
        .then(|| closing_line(file, fix.range.start))
        .flatten();
    (title, vec![own_line.unwrap_or(fix)])
}

fn closing_line(file: File, offset: u32) -> Option<Edit> {
    let (text, previous) = (file.text(), file.token_before(offset)?);
    let line = text.line(text.line_of(offset));
    let rest = text.get(offset as usize..line.end as usize)?.trim();
    let is_open = |it: &SyntaxNode| it.kind() == Block && !has_operator(it, &[RBrace]);
    let opening = text.line_of(
        file.range_of(previous.parent_ancestors().find(is_open)?.text_range())
            .start,
    );
    let head = &text[text.line(opening)];
    let is_wanted = (rest.is_empty() || rest.starts_with("//"))
        && opening < text.line_of(offset)
        && matches!(previous.kind(), Semi | RBrace);
    is_wanted.then(|| {
        edit(
            FileRange::empty(line.end),
            [
                layout::line_ending(text),
                &head[..head.len() - head.trim_start().len()],
                "}",
            ]
            .concat(),
        )
    })
}

fn did_you_mean(file: File, range: FileRange) -> Option<Change> {
    let candidates = completion::names_at(file, range.start);
    let names = candidates.iter().map(|name| name.as_str());
    let near = closest(
        &file.text()[range],
        names.chain(keywords_like_call(file, range)),
    )
    .filter(|_| file.word_around(range.start) == range)?;
    Some((format!("Change to `{near}`"), vec![edit(range, near)]))
}

/// The keywords that may stand for the name of a call, where the parser sees no fault: `retrun (n);`.
fn keywords_like_call<'k>(file: File, name: FileRange) -> Vec<&'k str> {
    let callee = file
        .parse()
        .token_at(name.start)
        .and_then(|name| name.parent());
    let call = callee
        .filter(|callee| callee.prev_sibling().is_none())
        .and_then(|callee| callee.parent())
        .filter(|parent| parent.kind() == CallExpr);
    let Some(call) = call else {
        return Vec::new();
    };

    let starts_statement = call.ancestors().any(|node| {
        node.kind() == ExprStmt && node.text_range().start() == call.text_range().start()
    });
    if starts_statement {
        vec!["return", "while"]
    } else {
        vec!["sizeof"]
    }
}

fn include_header(file: File, range: FileRange) -> Option<Change> {
    let text = file.text();
    let header = standard::header_declaring(&text[range]).filter(|_| !file.is_sysy())?;
    let first_code = glassc_hir::items(file.db, file.unit)
        .iter()
        .find(|it| !it.in_header(file.db))?
        .span(file.db)
        .range
        .start;
    let last = file
        .parse()
        .headers()
        .map(|(at, ..)| at)
        .filter(|at| at.end <= first_code)
        .last();
    let start = if text.starts_with('\u{feff}') {
        '\u{feff}'.len_utf8() as u32
    } else {
        0
    };
    let at = last.map_or(start, |last| {
        text.line(text.line_of(last.end - 1) + 1).start
    });
    Some((
        format!("Include <{header}>"),
        vec![edit(
            FileRange::empty(at),
            format!("#include <{header}>{}", layout::line_ending(text)),
        )],
    ))
}

fn declare(file: File, range: FileRange) -> Option<Change> {
    let (text, token) = (file.text(), file.parse().token_at(range.start)?);
    let node = token.parent().filter(|it| it.kind() == NameRef)?;
    let (parent, name) = (node.parent()?, token.text());
    if node.prev_sibling().is_none() && matches!(parent.kind(), CallExpr | IndexExpr | MemberExpr) {
        return None;
    }
    // It must be visible to every use in the function.
    let function = node.ancestors().find(|it| it.kind() == FunctionDef)?;
    let is_undeclared = |it: &SyntaxNode| {
        it.kind() == NameRef
            && it.text() == name
            && file
                .occurrence_at(file.range_of(it.text_range()).start)
                .is_none()
    };
    let last = function
        .descendants()
        .filter(is_undeclared)
        .last()?
        .text_range();
    let statement = node.ancestors().find(|it| {
        layout::is_in_block(it)
            && it
                .parent()
                .is_some_and(|block| block.text_range().contains_range(last))
    })?;
    let is_assigned = parent.kind() == AssignExpr
        && node.prev_sibling().is_none()
        && has_operator(&parent, &[Eq]);
    let value = node
        .next_sibling()
        .filter(|_| is_assigned)
        .and_then(|it| file.expr_of(&it))
        .map(|(_, it)| &it.ty)
        .filter(|it| it.is_scalar());
    let declaration = value.map_or(format!("int {name}"), |ty| ty.declaration(name));
    let declaration = value
        .filter(|it| it.is_arithmetic())
        .map_or(&*declaration, |_| declaration.trim_start_matches("const "));
    let change = if is_assigned
        && parent
            .parent()
            .is_some_and(|it| it == statement && it.kind() == ExprStmt)
    {
        edit(range, declaration)
    } else {
        layout::insert_before(
            text,
            file.plain_range(&statement)?.start,
            &format!("{declaration} = 0;"),
        )
    };
    Some((format!("Declare the variable `{name}`"), vec![change]))
}

fn initialise(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let declared = diagnostic
        .related
        .last()
        .filter(|(at, _)| at.header.is_none())?
        .0
        .range;
    let occurrence = file
        .occurrence_at(declared.start)
        .filter(|it| matches!(it.symbol.kind, SymbolKind::Local { .. }))?;
    let declarator = file
        .node_of(&occurrence)?
        .ancestors()
        .find(|it| it.kind() == InitDeclarator)
        .filter(|it| !has_operator(it, &[Eq]))?;
    let zero = Some(&occurrence.symbol.ty)
        .filter(|it| !it.has_variable_size())
        .map(|it| if it.is_scalar() { " = 0" } else { " = {0}" })?;
    Some((
        format!("Initialise `{}` to zero", occurrence.symbol.name),
        vec![edit(
            FileRange::empty(file.plain_range(&declarator)?.end),
            zero,
        )],
    ))
}

fn add_return(file: File, range: FileRange) -> Option<Change> {
    let (text, brace) = (
        file.text(),
        file.parse()
            .token_at(range.start)
            .filter(|it| it.kind() == RBrace)?,
    );
    let result = &glassc_hir::typeck(file.db, file.item_of(&brace)?)
        .function
        .as_ref()?
        .result;
    let statement = if result.is_scalar() {
        "return 0;".into()
    } else {
        format!("return ({result}){{0}};")
    };
    let inner = brace
        .parent()?
        .first_child()
        .and_then(|it| layout::indentation(text, file.range_of(it.text_range()).start));
    let change = match layout::indentation(text, range.start) {
        Some(outer) => {
            let line = [
                inner.unwrap_or(&format!("{outer}    ")),
                &statement,
                layout::line_ending(text),
            ]
            .concat();
            edit(FileRange::empty(range.start - outer.len() as u32), line)
        }
        None => layout::insert_before(text, range.start, &statement),
    };
    Some((format!("Add `{statement}`"), vec![change]))
}
