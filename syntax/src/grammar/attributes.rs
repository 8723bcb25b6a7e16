//! GNU attributes, such as `__attribute__((packed, aligned(8)))`.

use super::expressions::assignment;
use crate::SyntaxKind::*;
use crate::parser::Parser;

/// The attributes whose argument the compiler needs. The preprocessor writes `pack`, `push_visibility`
/// and `weak_name` for pragmas.
const WITH_VALUE: [&str; 14] = [
    "alias",
    "aligned",
    "cleanup",
    "constructor",
    "destructor",
    "interrupt",
    "mode",
    "pack",
    "push_visibility",
    "scalar_storage_order",
    "section",
    "visibility",
    "weak_name",
    "weakref",
];

/// `attributes = ("__attribute__" "(" "(" (attribute | ",")* ")" ")")*`
pub(super) fn attributes(p: &mut Parser) {
    while p.eat(AttributeKw) {
        p.expect(LParen);
        p.expect(LParen);

        while p.eat(Comma) || p.current().is_word() {
            if p.current().is_word() {
                p.node(Attribute, attribute);
            }
        }

        p.expect_end(RParen);
        p.expect_end(RParen);
    }
}

/// `attribute = (IDENT | keyword) ("(" (assignment | token*) ")")?`
///
/// An argument is parsed only where the compiler needs its value.
fn attribute(p: &mut Parser) {
    let takes_value = WITH_VALUE.contains(&p.current_text().trim_matches('_'));
    p.node(Name, Parser::bump);

    if takes_value && p.at(LParen) && p.nth(1) != RParen {
        p.bump();
        assignment(p);
        p.expect_end(RParen);
    } else if p.at(LParen) {
        p.skip_group(LParen, RParen);
    }
}
