//! Attributes: GNU C's `__attribute__((packed, aligned(8)))`, and C23's `[[nodiscard, gnu::cold]]`.

use super::expressions::assignment;
use crate::SyntaxKind::*;
use crate::parser::{Parser, Rule};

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

/// `attributes = (gnu-attributes | standard-attributes)*`
pub(super) fn attributes(p: &mut Parser) {
    while p.at(AttributeKw) || p.starts_standard_attribute(0) {
        gnu_attributes(p);
        standard_attributes(p);
    }
}

/// `gnu-attributes = ("__attribute__" "(" "(" (attribute | ",")* ")" ")")*`
pub(super) fn gnu_attributes(p: &mut Parser) {
    while p.eat(AttributeKw) {
        p.expect(LParen);
        p.expect(LParen);
        list(p, attribute);
        p.expect_end(RParen);
        p.expect_end(RParen);
    }
}

/// `standard-attributes = ("[" "[" (standard-attribute | ",")* "]" "]")*`
pub(super) fn standard_attributes(p: &mut Parser) {
    while p.starts_standard_attribute(0) {
        p.bump();
        p.bump();
        list(p, standard_attribute);
        p.expect_end(RBracket);
        p.expect_end(RBracket);
    }
}

/// How many tokens the standard attributes here have.
pub(super) fn standard_attributes_length(p: &mut Parser) -> usize {
    let mut length = 0;
    let mut depth = 0u32;

    while depth > 0 || p.starts_standard_attribute(length) {
        match p.nth(length) {
            LBracket => depth += 1,
            RBracket => depth -= 1,
            Semi | Eof => break,
            _ => {}
        }
        length += 1;
    }
    length
}

fn list(p: &mut Parser, entry: Rule) {
    while p.eat(Comma) || p.current().is_word() {
        if p.current().is_word() {
            p.node(Attribute, entry);
        }
    }
}

/// `standard-attribute = (IDENT ":" ":")? attribute`
fn standard_attribute(p: &mut Parser) {
    if p.nth(1) == Colon && p.nth(2) == Colon && p.nth(3).is_word() {
        p.bump();
        p.bump();
        p.bump();
    }
    attribute(p);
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
