//! Expressions (C17 6.5), by precedence climbing.
//!
//! Operators of one precedence make one flat chain, so a long sum does not make the tree deep:
//!
//! ```text
//! 1 + 2 * 3 - 4        ChainExpr(1 + ChainExpr(2 * 3) - 4)
//! ```

use super::declarators::type_name;
use super::initializers::{designators, initializer_list};
use super::{name, statements};
use crate::SyntaxKind::{self, *};
use crate::parser::{Mark, Parser, Rule, Wanted};

/// Whether an expression can start with a `kind`.
pub(super) fn can_start(kind: SyntaxKind) -> bool {
    is_prefix(kind)
        || matches!(
            kind,
            Ident | Number | Character | String | LParen | SizeofKw | AlignofKw | GenericKw
        )
        || matches!(kind, VaArgKw | OffsetofKw | TypesCompatibleKw | AmpAmp)
}

/// `prefix-operator = "+" | "-" | "!" | "~" | "*" | "&" | "++" | "--" | "__extension__"`
fn is_prefix(kind: SyntaxKind) -> bool {
    matches!(
        kind,
        Plus | Minus | Bang | Tilde | Star | Amp | PlusPlus | MinusMinus | ExtensionKw
    )
}

/// `expression = assignment ("," assignment)*`
pub(super) fn expression(p: &mut Parser) {
    let start = p.mark();
    assignment(p);

    // Nobody forgets a comma operator, so no repair may add one.
    if p.at(Comma) && !p.at_assumed() {
        p.note_oddity();
        while p.eat(Comma) {
            assignment(p);
        }
        p.close(start, CommaExpr);
    }
}

/// Reads an expression between brackets with `rule`. An assignment there, as in `a[i = 1]`,
/// suggests that the closing bracket belongs earlier.
pub(super) fn bracketed(p: &mut Parser, rule: Rule) {
    rule(p);
    if p.last_node() == Some(AssignExpr) {
        p.note_oddity();
    }
}

/// `assignment = conditional (assignment-operator assignment)?`
pub(super) fn assignment(p: &mut Parser) {
    let start = p.mark();
    conditional(p);
    if p.current().is_assignment() {
        p.bump();
        p.nested(assignment);
        p.close(start, AssignExpr);
    }
}

/// `conditional = binary ("?" expression? ":" conditional)?`
pub(super) fn conditional(p: &mut Parser) {
    let start = p.mark();
    binary(p, SyntaxKind::LOWEST_PRECEDENCE);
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

/// `range = conditional ("..." conditional)?`
pub(super) fn range(p: &mut Parser) {
    conditional(p);
    if p.eat(Ellipsis) {
        conditional(p);
    }
}

/// `binary = unary (binary-operator unary)*`
///
/// Reads only the operators whose precedence is at least `least`.
fn binary(p: &mut Parser, least: u8) {
    let start = p.mark();
    unary(p);

    while let Some(precedence) = p.current().precedence()
        && precedence >= least
    {
        while p.current().precedence() == Some(precedence) {
            p.bump();
            binary(p, precedence + 1);
        }
        p.close(start, ChainExpr);
    }
}

/// `unary = prefix-operator unary | sizeof | cast | postfix`
fn unary(p: &mut Parser) {
    let start = p.mark();
    p.correct_keyword(Wanted::Sizeof);

    p.nested(|p| match p.current() {
        kind if is_prefix(kind) => {
            p.bump();
            unary(p);
            p.close(start, PrefixExpr);
        }
        SizeofKw | AlignofKw => p.node(SizeofExpr, sizeof),
        _ => cast_or_postfix(p),
    });
}

/// `sizeof = ("sizeof" | "_Alignof") ("(" type-name ")" | unary)`
fn sizeof(p: &mut Parser) {
    p.bump();
    let operand = p.mark();
    if !parenthesised_type(p) {
        unary(p);
    } else if p.at(LBrace) {
        compound_literal(p, operand);
    }
}

/// ```text
/// cast    = "(" type-name ")" unary
/// postfix = (primary | compound-literal) postfix-operator*
/// ```
fn cast_or_postfix(p: &mut Parser) {
    let start = p.mark();
    if parenthesised_type(p) {
        if p.at(LBrace) {
            compound_literal(p, start);
        } else {
            unary(p);
            p.close(start, CastExpr);
        }
    } else if primary(p) {
        postfix_operators(p, start);
    }
}

/// Reads `"(" type-name ")"` if that is here, and says whether it was.
fn parenthesised_type(p: &mut Parser) -> bool {
    if !p.at(LParen) {
        return false;
    }

    p.correct_keyword(Wanted::TypeAfterParenthesis);
    let found = p.starts_type(1);
    if found {
        p.bump();
        type_name(p);
        p.expect_end(RParen);
    }
    found
}

/// `compound-literal = "(" type-name ")" initializer-list`
///
/// The type, which began at `start`, has been read.
fn compound_literal(p: &mut Parser, start: Mark) {
    initializer_list(p);
    p.close(start, CompoundLiteral);
    postfix_operators(p, start);
}

/// `postfix-operator = "[" expression "]" | arguments | ("." | "->") name | "++" | "--"`
///
/// Reads any number of them, for the operand that began at `start`.
fn postfix_operators(p: &mut Parser, start: Mark) {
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

/// `arguments = "(" (assignment ("," assignment)*)? ")"`
fn arguments(p: &mut Parser) {
    p.bump();
    let mut has_more = !p.at(RParen);
    while has_more {
        bracketed(p, assignment);
        has_more = p.eat(Comma);
    }
    p.expect_end(RParen);
}

/// ```text
/// primary = IDENT | NUMBER | CHARACTER | string | "(" expression ")" | "(" block ")"
///         | generic-selection | builtin | label-address
/// ```
///
/// Returns whether there was an expression.
fn primary(p: &mut Parser) -> bool {
    match p.current() {
        Ident => p.node(NameRef, Parser::bump),
        Number | Character => p.node(Literal, Parser::bump),
        String => string(p),
        LParen if p.nth(1) == LBrace => p.node(StmtExpr, |p| parenthesised(p, statements::block)),
        LParen => p.node(ParenExpr, |p| parenthesised(p, expression)),
        GenericKw => p.node(GenericExpr, generic_selection),
        VaArgKw | OffsetofKw | TypesCompatibleKw => p.node(BuiltinExpr, builtin),
        AmpAmp if at_label_address(p) => p.node(LabelAddress, label_address),
        _ => {
            p.expected("an expression");
            return false;
        }
    }
    true
}

/// `"(" inner ")"`
fn parenthesised(p: &mut Parser, inner: Rule) {
    p.bump();
    bracketed(p, inner);
    p.expect_end(RParen);
}

/// Before other tokens than these, it is more likely that `&&` has lost its left operand.
fn at_label_address(p: &mut Parser) -> bool {
    p.nth(1) == Ident
        && matches!(
            p.nth(2),
            Comma | Semi | RParen | RBrace | Colon | Plus | Minus
        )
}

/// `label-address = "&&" name`
fn label_address(p: &mut Parser) {
    p.bump();
    name(p);
}

/// `string = STRING+`
///
/// Adjacent strings are one literal.
pub(super) fn string(p: &mut Parser) {
    if !p.at(String) {
        p.expected("a string");
    }
    p.node(StringLiteral, |p| while p.eat(String) {});
}

/// `generic-selection = "_Generic" "(" assignment ("," generic-arm)* ")"`
fn generic_selection(p: &mut Parser) {
    p.bump();
    p.expect(LParen);
    assignment(p);
    while p.eat(Comma) {
        p.node(GenericArm, generic_arm);
    }
    p.expect_end(RParen);
}

/// `generic-arm = ("default" | type-name) ":" assignment`
fn generic_arm(p: &mut Parser) {
    if !p.eat(DefaultKw) {
        type_name(p);
    }
    p.expect(Colon);
    assignment(p);
}

/// ```text
/// builtin = "__builtin_va_arg" "(" assignment "," type-name ")"
///         | "__builtin_offsetof" "(" type-name "," name designators ")"
///         | "__builtin_types_compatible_p" "(" type-name "," type-name ")"
/// ```
///
/// These take a type. The other builtins parse as calls.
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
        designators(p);
    } else {
        type_name(p);
    }
    p.expect_end(RParen);
}
