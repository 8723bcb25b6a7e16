//! Expressions, by precedence climbing. Operators of one precedence make one flat chain.

use super::declarations::{self, is_type_name, type_name};
use super::{name, statements};
use crate::SyntaxKind::{self, *};
use crate::parser::{Parser, Wanted};

pub(super) fn can_start(kind: SyntaxKind) -> bool {
    is_prefix(kind)
        || matches!(
            kind,
            Ident | Number | Character | String | LParen | SizeofKw | AlignofKw | GenericKw
        )
        || matches!(kind, VaArgKw | OffsetofKw | TypesCompatibleKw | AmpAmp)
}

fn is_prefix(kind: SyntaxKind) -> bool {
    matches!(
        kind,
        Plus | Minus | Bang | Tilde | Star | Amp | PlusPlus | MinusMinus | ExtensionKw
    )
}

pub(super) fn expression(p: &mut Parser) {
    let start = p.mark();
    assignment(p);
    // Nobody forgets a comma operator, so no repair may add one.
    if p.at(Comma) && !p.at_assumed() {
        p.oddity();
        while p.eat(Comma) {
            assignment(p);
        }
        p.close(start, CommaExpr);
    }
}

/// An expression between brackets, where an assignment suggests that the closing bracket belongs earlier.
pub(super) fn bracketed(p: &mut Parser, rule: fn(&mut Parser)) {
    rule(p);
    if p.last_node() == Some(AssignExpr) {
        p.oddity();
    }
}

pub(super) fn assignment(p: &mut Parser) {
    let start = p.mark();
    conditional(p);
    if p.current().is_assignment() {
        p.bump();
        p.nested(assignment);
        p.close(start, AssignExpr);
    }
}

pub(super) fn conditional(p: &mut Parser) {
    let start = p.mark();
    binary(p, 1);
    if p.eat(Question) {
        if !p.at(Colon) {
            p.nested(expression);
        }
        if p.expect(Colon) {
            p.nested(conditional);
        }
        p.close(start, ConditionalExpr);
    }
}

fn binary(p: &mut Parser, least: u8) {
    let start = p.mark();
    unary(p);
    while let Some(precedence) = p
        .current()
        .precedence()
        .filter(|&precedence| precedence >= least)
    {
        while p.current().precedence() == Some(precedence) {
            p.bump();
            binary(p, precedence + 1);
        }
        p.close(start, ChainExpr);
    }
}

fn unary(p: &mut Parser) {
    let start = p.mark();
    p.correct_keyword(Wanted::Sizeof);
    p.nested(|p| match p.current() {
        kind if is_prefix(kind) => {
            p.bump();
            unary(p);
            p.close(start, PrefixExpr);
        }
        SizeofKw | AlignofKw => {
            p.bump();
            let operand = p.mark();
            if !parenthesised_type(p) {
                unary(p);
            } else if p.at(LBrace) {
                compound_literal(p, operand);
            }
            p.close(start, SizeofExpr);
        }
        _ if !parenthesised_type(p) => {
            if primary(p) {
                postfix(p, start);
            }
        }
        _ if p.at(LBrace) => compound_literal(p, start),
        _ => {
            unary(p);
            p.close(start, CastExpr);
        }
    });
}

/// Reads `( type )` if that is here.
fn parenthesised_type(p: &mut Parser) -> bool {
    if !p.at(LParen) {
        return false;
    }

    p.correct_keyword(Wanted::TypeAfterParenthesis);
    let found = is_type_name(p, 1);
    if found {
        p.bump();
        type_name(p);
        p.expect_end(RParen);
    }
    found
}

fn compound_literal(p: &mut Parser, start: crate::parser::Mark) {
    declarations::initializer_list(p);
    p.close(start, CompoundLiteral);
    postfix(p, start);
}

fn postfix(p: &mut Parser, start: crate::parser::Mark) {
    loop {
        let kind = match p.current() {
            LBracket => {
                p.bump();
                bracketed(p, expression);
                p.expect_end(RBracket);
                IndexExpr
            }
            LParen => {
                p.node(ArgList, arguments);
                CallExpr
            }
            Dot | Arrow => {
                p.bump();
                name(p);
                MemberExpr
            }
            PlusPlus | MinusMinus => {
                p.bump();
                PostfixExpr
            }
            _ => return,
        };
        p.close(start, kind);
        p.deepen();
    }
}

fn arguments(p: &mut Parser) {
    p.bump();
    let mut more = !p.at(RParen);
    while more {
        bracketed(p, assignment);
        more = p.eat(Comma);
    }
    p.expect_end(RParen);
}

/// Returns whether there was an expression.
fn primary(p: &mut Parser) -> bool {
    match p.current() {
        Ident => p.node(NameRef, Parser::bump),
        Number | Character => p.node(Literal, Parser::bump),
        String => string(p),
        LParen => {
            let is_block = p.nth(1) == LBrace;
            p.node(if is_block { StmtExpr } else { ParenExpr }, |p| {
                p.bump();
                bracketed(
                    p,
                    if is_block {
                        statements::block
                    } else {
                        expression
                    },
                );
                p.expect_end(RParen);
            });
        }
        GenericKw => p.node(GenericExpr, generic_selection),
        VaArgKw | OffsetofKw | TypesCompatibleKw => p.node(BuiltinExpr, builtin),
        // The address of a label. Before other tokens, an operand of `&&` is more likely to be missing.
        AmpAmp
            if p.nth(1) == Ident
                && matches!(
                    p.nth(2),
                    Comma | Semi | RParen | RBrace | Colon | Plus | Minus
                ) =>
        {
            p.node(LabelAddress, |p| {
                p.bump();
                p.node(Name, Parser::bump);
            });
        }
        _ => {
            p.expected("an expression");
            return false;
        }
    }
    true
}

/// Adjacent strings are one literal.
pub(super) fn string(p: &mut Parser) {
    if !p.at(String) {
        p.expected("a string");
    }
    p.node(StringLiteral, |p| while p.eat(String) {});
}

fn generic_selection(p: &mut Parser) {
    p.bump();
    p.expect(LParen);
    assignment(p);
    while p.eat(Comma) {
        p.node(GenericArm, |p| {
            if !p.eat(DefaultKw) {
                type_name(p);
            }
            p.expect(Colon);
            assignment(p);
        });
    }
    p.expect_end(RParen);
}

/// The builtins that take a type.
fn builtin(p: &mut Parser) {
    let keyword = p.current();
    p.bump();
    p.expect(LParen);
    if keyword == VaArgKw {
        assignment(p);
    } else {
        type_name(p);
    }
    p.expect(Comma);
    if keyword == OffsetofKw {
        p.node(FieldDesignator, name);
        declarations::designators(p);
    } else {
        type_name(p);
    }
    p.expect_end(RParen);
}
