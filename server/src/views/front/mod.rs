//! Views of the text and its tree.

mod preprocessed;

use glassc_hir::Item;
use glassc_syntax::{Encoding, Parse, SyntaxElement, SyntaxNode, SyntaxToken};
use rowan::WalkEvent;
use salsa::Database as _;

use super::{Origins, Output, Refusal, Render, Request, View};

const fn view(
    name: &'static str,
    title: &'static str,
    language: &'static str,
    render: Render,
) -> View {
    View {
        name,
        title,
        language,
        is_graph: false,
        takes_pass: false,
        render,
    }
}

pub(super) const VIEWS: &[View] = &[
    view("tokens", "Tokens", "text", Render::File(tokens)),
    view("syntax", "Syntax tree", "text", Render::File(syntax)),
    view(
        "preprocessed",
        "Preprocessed source",
        "c",
        Render::File(preprocessed::render),
    ),
    view("hir", "Typed tree (HIR)", "text", Render::Function(hir)),
];

/// Deeper lines are indented no further, which keeps the output in step with the input.
const MAX_INDENT: usize = 60;

/// The function's node in the file's tree, or the root.
fn subject<'db>(request: &Request<'db>) -> (&'db Parse, SyntaxNode) {
    let parse = glassc_hir::parse(request.db, request.unit);
    let node = request.function.and_then(|function| {
        parse
            .syntax()
            .covering_element(function.tree_range(request.db))
            .into_node()
    });
    (parse, node.unwrap_or_else(|| parse.syntax()))
}

fn significant_tokens(request: &Request, node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> {
    let tokens = node
        .descendants_with_tokens()
        .filter_map(SyntaxElement::into_token);
    tokens
        .filter(|token| !token.kind().is_trivia())
        .inspect(|_| request.db.unwind_if_revision_cancelled())
}

fn tokens(request: &Request) -> Result<Output, Refusal> {
    let ((parse, node), mut output) = (subject(request), Output::default());
    for token in significant_tokens(request, &node) {
        let span = parse.span(token.text_range());
        if span.header.is_none() {
            let at = parse
                .text()
                .position(span.range.start, Encoding::Characters);
            let (place, kind) = (
                format!("{}:{}", at.line + 1, at.column + 1),
                format!("{:?}", token.kind()),
            );
            output.push(
                format!(
                    "{place:<8} {kind:<11} {}",
                    token.text().replace(['\r', '\n'], "")
                ),
                Some(span.range),
            );
        }
    }
    Ok(output)
}

/// The lossless tree, with its trivia. What headers declare is left out.
fn syntax(request: &Request) -> Result<Output, Refusal> {
    let ((parse, node), mut output) = (subject(request), Output::default());
    let (mut walk, mut depth) = (node.preorder_with_tokens(), 0);
    while let Some(event) = walk.next() {
        let WalkEvent::Enter(element) = event else {
            depth -= 1;
            continue;
        };
        request.db.unwind_if_revision_cancelled();
        let is_root = element.parent().is_none();
        let span = (!is_root).then(|| parse.span(element.text_range()));
        if span.as_ref().is_some_and(|span| span.header.is_some()) {
            element.as_node().inspect(|_| walk.skip_subtree());
        } else {
            let text = element
                .as_token()
                .map(|token| format!(" {:?}", token.text()))
                .unwrap_or_default();
            let indent = 2 * usize::min(depth, MAX_INDENT);
            output.push(
                format!("{:indent$}{:?}{text}", "", element.kind()),
                span.map(|span| span.range),
            );
        }
        depth += 1;
    }
    Ok(output)
}

fn hir<'db>(request: &Request<'db>, function: Item<'db>) -> Result<Output, Refusal> {
    let (lines, origins) = (
        glassc_hir::print_body(glassc_hir::typeck(request.db, function)),
        Origins::new(request.db, function, &[]),
    );
    let mut output = Output::default();
    lines
        .into_iter()
        .for_each(|(text, node)| output.push(text, origins.node(node)));
    if output.lines.is_empty() {
        Err(Refusal::has_errors(request.db, function))
    } else {
        Ok(output)
    }
}
