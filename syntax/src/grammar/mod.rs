//! The grammar of C17, with the GNU extensions that headers need, as recursive descent.
//!
//! Each function has its rule above it, in this notation:
//!
//! ```text
//! "if"    a token                 a?    a or nothing
//! a b     a and then b            a*    any number of a
//! a | b   a or b                  a+    at least one a
//! ```
//!
//! `IDENT`, `NUMBER`, `CHARACTER` and `STRING` are any token of that kind, and `TYPEDEF-NAME` is an
//! `IDENT` that a `typedef` has declared. The rules accept a little more than C does, where the
//! type checker can give the better message.
//!
//! The rules of C refer to each other in a circle, and so do the files here.

mod asm;
mod attributes;
mod declarations;
mod declarators;
mod expressions;
mod initializers;
mod specifiers;
mod statements;

use declarations::{Place, at_declaration, declaration};

use crate::SyntaxKind::*;
use crate::parser::{Parser, Wanted};

/// ```text
/// file = item*
/// item = declaration | asm-statement | ";"
/// ```
pub(crate) fn item(p: &mut Parser) {
    p.item_name = None;
    p.correct_keyword(Wanted::Specifier);

    p.within_limits(|p| match p.current() {
        Semi => p.node(EmptyStmt, Parser::bump),
        AsmKw => asm::statement(p),
        ExtensionKw if p.nth(1) == AsmKw => asm::statement(p),
        // Old C may leave the type out, as in `main() {}`.
        kind if kind == Ident || at_declaration(p) => declaration(p, Place::File),
        kind => {
            if kind.is_statement_keyword() {
                p.error("a statement must be inside a function");
            }
            p.expected("a declaration or a function");
            p.node(Error, skip_to_item);
        }
    });
}

/// Skips to the next line that starts a declaration outside braces.
fn skip_to_item(p: &mut Parser) {
    loop {
        if p.at(LBrace) {
            p.skip_group(LBrace, RBrace);
        } else {
            p.bump();
        }

        if p.at(Eof) || (p.starts_line(0) && at_declaration(p)) {
            return;
        }
    }
}

/// `name = IDENT`
///
/// An identifier that is not an expression: one being declared, a tag, a member or a label.
fn name(p: &mut Parser) {
    if p.at(Ident) {
        p.node(Name, Parser::bump);
    } else {
        p.expected("a name");
    }
}

/// Reads a `name`, and returns its text.
fn declared_name(p: &mut Parser) -> Option<crate::Name> {
    let text = p.at(Ident).then(|| p.current_text().into());
    name(p);
    text
}
