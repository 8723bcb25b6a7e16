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

/// `entry = (designator+ "=")? initializer`
fn entry(p: &mut Parser) {
    let start = p.mark();
    if p.at(Ident) && p.nth(1) == Colon {
        p.error("the old designator `member:` is not supported; write `.member =`");
        p.bump();
        p.bump();
        p.close(start, Error);
    }

    if matches!(p.current(), Dot | LBracket) {
        designators(p);
        p.expect(Eq);
        initializer(p);
        p.close(start, InitEntry);
    } else {
        initializer(p);
    }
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
        } else if p.eat(LBracket) {
            expressions::range(p);
            p.expect_end(RBracket);
            p.close(start, IndexDesignator);
        } else {
            return;
        }
    }
}
