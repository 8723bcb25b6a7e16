//! Views of the front end: the tokens, the syntax trees, the preprocessed text, the symbol table and
//! the typed tree.

mod ast;
mod preprocessed;
mod scopes;
mod tree;

use glassc_hir::Item;
use glassc_syntax::Encoding;
use rowan::WalkEvent;
use salsa::Database as _;

use self::tree::{grammar_tokens, shown_node};
use super::{Origins, Output, Refusal, Request, View};

pub(super) const VIEWS: &[View] = &[
    View::of_file("tokens", "Tokens", tokens),
    View::of_file("syntax", "Syntax tree", syntax),
    View::of_file("ast", "Abstract syntax tree", ast::show).with_graph(),
    View::of_file("preprocessed", "Preprocessed source", preprocessed::show).in_language("c"),
    View::of_file("scopes", "Symbol table", scopes::show)
        .with_graph()
        .following_cursor(),
    View::of_function("hir", "Typed tree (HIR)", hir),
];

/// Deeper nodes are indented no further. Otherwise the view could grow with the square of the file.
const MAX_DEPTH: usize = 60;

/// One line for each token, such as `2:5      Ident       gcd`. Those of headers are left out.
fn tokens(request: &Request) -> Result<Output, Refusal> {
    let parse = glassc_hir::parse(request.db, request.unit);
    let mut output = Output::default();

    for token in grammar_tokens(request) {
        let span = parse.span(token.text_range());
        if span.header.is_some() {
            continue;
        }

        let start = parse
            .text()
            .position(span.range.start, Encoding::Characters);
        let place = format!("{}:{}", start.line + 1, start.column + 1);
        let kind = format!("{:?}", token.kind());
        let text = token.text().replace(['\r', '\n'], "");
        output.push(format!("{place:<8} {kind:<11} {text}"), Some(span.range));
    }
    Ok(output)
}

/// The lossless tree, with its comments and spaces. What headers declare is left out.
fn syntax(request: &Request) -> Result<Output, Refusal> {
    let parse = glassc_hir::parse(request.db, request.unit);
    let mut output = Output::default();

    let mut walk = shown_node(request).preorder_with_tokens();
    let mut depth = 0;
    while let Some(event) = walk.next() {
        let WalkEvent::Enter(element) = event else {
            depth -= 1;
            continue;
        };
        request.db.unwind_if_revision_cancelled();
        let indent = "  ".repeat(MAX_DEPTH.min(depth));
        depth += 1;

        let is_root = element.parent().is_none();
        let span = (!is_root).then(|| parse.span(element.text_range()));
        if span.as_ref().is_some_and(|span| span.header.is_some()) {
            if element.as_node().is_some() {
                walk.skip_subtree();
            }
            continue;
        }

        let mut text = format!("{indent}{:?}", element.kind());
        if let Some(token) = element.as_token() {
            text += &format!(" {:?}", token.text());
        }
        output.push(text, span.map(|span| span.range));
    }
    Ok(output)
}

fn hir<'db>(request: &Request<'db>, function: Item<'db>) -> Result<Output, Refusal> {
    let db = request.db;
    let lines = glassc_hir::procedure(db, function)
        .map(glassc_hir::print_procedure)
        .ok_or_else(|| Refusal::has_errors(db, function))?;

    let origins = Origins::new(db, function, &[]);
    let mut output = Output::default();
    for (text, node) in lines {
        output.push(text, origins.node(node));
    }
    Ok(output)
}
