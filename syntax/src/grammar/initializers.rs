//! Initializers (C17 6.7.9), such as `{1, [4] = 2, [5].x = {3}}`.

use super::{expressions, name};
use crate::SyntaxKind::*;
use crate::parser::Parser;

/// `initializer = initializer-list | assignment`
pub(super) fn initializer(p: &mut Parser) {
    if p.at(LBrace) {
        initializer_list(p);
    } else {
        expressions::assignment(p);
    }
}

/// `initializer-list = "{" (entry ("," entry)* ","?)? "}"`
pub(super) fn initializer_list(p: &mut Parser) {
    let start = p.mark();
    p.nested(|p| {
        p.bump();
        while !matches!(p.current(), RBrace | Eof) {
            entry(p);
            if !p.eat(Comma) {
                break;
            }
        }
        p.expect_end(RBrace);
    });
    p.close(start, InitList);
}

/// `entry = designation? initializer`
fn entry(p: &mut Parser) {
    let start = p.mark();
    let is_designated = designation(p);

    initializer(p);
    if is_designated {
        p.close(start, InitEntry);
    }
}

/// `designation = designator+ "=" | "[" range "]" | name ":"`
///
/// The last two are gcc's forms from before C99. Returns whether there was a designation.
fn designation(p: &mut Parser) -> bool {
    match p.current() {
        Ident if p.nth(1) == Colon => {
            p.node(FieldDesignator, name);
            p.bump();
        }
        LBracket => {
            p.node(IndexDesignator, index_designator);
            if matches!(p.current(), Dot | LBracket | Eq) {
                designators(p);
                p.expect(Eq);
            }
        }
        Dot => {
            designators(p);
            p.expect(Eq);
        }
        _ => return false,
    }
    true
}

/// ```text
/// designators = designator*
/// designator  = "." name | "[" range "]"
/// ```
pub(super) fn designators(p: &mut Parser) {
    loop {
        let start = p.mark();
        if p.eat(Dot) {
            name(p);
            p.close(start, FieldDesignator);
        } else if p.at(LBracket) {
            p.node(IndexDesignator, index_designator);
        } else {
            return;
        }
    }
}

fn index_designator(p: &mut Parser) {
    p.bump();
    expressions::range(p);
    p.expect_end(RBracket);
}
