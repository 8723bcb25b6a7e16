//! The grammar of C17 with the GNU extensions that headers need, as recursive descent.

mod declarations;
mod expressions;
mod statements;

use crate::SyntaxKind::*;
use crate::parser::{Parser, Wanted};

/// A declaration or a function at file scope.
pub(crate) fn item(p: &mut Parser) {
    p.item_name = None;
    p.correct_keyword(Wanted::Specifier);
    p.within_limits(|p| match p.current() {
        Semi => p.node(EmptyStmt, Parser::bump),
        AsmKw => statements::asm_statement(p),
        kind if kind == Ident || declarations::at_declaration(p) => {
            declarations::declaration(p, Place::File)
        }
        kind => {
            if kind.is_statement_keyword() {
                p.error("a statement must be inside a function");
            }
            p.expected("a declaration or a function");
            p.node(Error, skip_to_item);
        }
    });
}

fn skip_to_item(p: &mut Parser) {
    loop {
        if p.at(LBrace) {
            p.skip_group(LBrace, RBrace);
        } else {
            p.bump();
        }
        if p.at(Eof) || (p.starts_line(0) && declarations::at_declaration(p)) {
            return;
        }
    }
}

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    File,
    Block,
    Field,
}

/// An identifier that is not an expression: one being declared, a tag, a member or a label.
fn name(p: &mut Parser) {
    if p.at(Ident) {
        p.node(Name, Parser::bump);
    } else {
        p.expected("a name");
    }
}
