//! Statements.

use super::{Place, declarations, expressions, name};
use crate::SyntaxKind::*;
use crate::parser::{Parser, Wanted};

pub(super) fn block(p: &mut Parser) {
    p.node(Block, |p| p.scoped(|p| p.nested(|p| braced(p, block_item))));
}

/// `{ entry* }`, where an error stays inside its entry.
pub(super) fn braced(p: &mut Parser, entry: fn(&mut Parser)) {
    if p.expect(LBrace) {
        while !matches!(p.current(), RBrace | Eof) && !p.at_function_header() {
            p.repairing(entry);
        }
        p.expect(RBrace);
    }
}

fn block_item(p: &mut Parser) {
    p.correct_keyword(Wanted::Statement);
    if declarations::at_declaration(p) {
        declarations::declaration(p, Place::Block);
    } else {
        statement(p);
    }
}

/// The statement that another one governs. It is a scope even without braces (C17 6.8.4, 6.8.5).
fn body(p: &mut Parser) {
    p.correct_keyword(Wanted::Statement);
    if p.at(LBrace) {
        block(p);
    } else if !p.at(AttributeKw) && declarations::at_declaration(p) {
        p.error("a declaration cannot stand here by itself; put it between `{` and `}`");
        p.nested(block_item);
    } else {
        p.scoped(|p| p.nested(block_item));
    }
}

fn statement(p: &mut Parser) {
    let start = p.mark();
    let kind = match p.current() {
        LBrace => return block(p),
        AsmKw => return asm_statement(p),
        Semi => {
            p.bump();
            EmptyStmt
        }
        IfKw => {
            p.scoped(if_chain);
            IfStmt
        }
        keyword @ (WhileKw | SwitchKw) => {
            p.bump();
            p.scoped(|p| {
                condition(p);
                body(p);
            });
            if keyword == WhileKw {
                WhileStmt
            } else {
                SwitchStmt
            }
        }
        DoKw => {
            p.bump();
            body(p);
            p.correct_keyword(Wanted::WhileOfDo);
            if p.expect(WhileKw) {
                p.scoped(condition);
                p.expect_end(Semi);
            }
            DoStmt
        }
        ForKw => {
            p.scoped(for_loop);
            ForStmt
        }
        keyword @ (BreakKw | ContinueKw) => {
            p.bump();
            p.expect_end(Semi);
            if keyword == BreakKw {
                BreakStmt
            } else {
                ContinueStmt
            }
        }
        GotoKw => {
            p.bump();
            if p.eat(Star) {
                expressions::expression(p);
            } else {
                name(p);
            }
            p.expect_end(Semi);
            GotoStmt
        }
        ReturnKw => {
            p.bump();
            if !p.at(Semi) {
                expressions::expression(p);
            }
            p.expect_end(Semi);
            ReturnStmt
        }
        ElseKw => {
            p.error("this `else` has no `if`");
            p.bump();
            Error
        }
        _ if label(p) => {
            while label(p) {}
            // gcc lets a label precede a declaration or the end of a block.
            if !p.at(RBrace) {
                p.nested(block_item);
            }
            LabeledStmt
        }
        kind if expressions::can_start(kind) => return expression_statement(p),
        _ => {
            p.expected("a statement");
            p.expect_end(Semi);
            Error
        }
    };
    p.close(start, kind);
}

fn expression_statement(p: &mut Parser) {
    p.node(ExprStmt, |p| {
        expressions::expression(p);
        if !matches!(
            p.last_node(),
            Some(AssignExpr | CallExpr | PostfixExpr | PrefixExpr)
        ) {
            p.oddity();
        }
        p.expect_end(Semi);
    });
}

/// The arms of an `else if` chain are siblings, however many there are.
fn if_chain(p: &mut Parser) {
    loop {
        p.node(IfArm, |p| {
            p.bump();
            condition(p);
            body(p);
        });

        p.correct_keyword(Wanted::Else);
        if !p.eat(ElseKw) {
            return;
        }

        p.correct_keyword(Wanted::Statement);
        if !p.at(IfKw) {
            return body(p);
        }
    }
}

fn condition(p: &mut Parser) {
    p.expect(LParen);
    p.node(Condition, |p| {
        expressions::bracketed(p, expressions::expression)
    });
    p.expect_end(RParen);
}

fn for_loop(p: &mut Parser) {
    p.bump();
    p.expect(LParen);
    p.node(ForInit, |p| {
        p.correct_keyword(Wanted::Specifier);
        if declarations::at_declaration(p) {
            p.nested(block_item);
        } else if !p.eat(Semi) {
            expression_statement(p);
        }
    });
    if !p.at(Semi) {
        p.node(Condition, expressions::expression);
    }
    p.expect(Semi);
    if !p.at(RParen) {
        p.node(ForStep, expressions::expression);
    }
    p.expect_end(RParen);
    body(p);
}

/// Reads a label if one is here.
fn label(p: &mut Parser) -> bool {
    let start = p.mark();
    let kind = if p.eat(CaseKw) {
        expressions::conditional(p);
        if p.eat(Ellipsis) {
            expressions::conditional(p);
        }
        CaseLabel
    } else if p.eat(DefaultKw) {
        DefaultLabel
    } else if p.at(Ident) && p.nth(1) == Colon {
        name(p);
        NamedLabel
    } else {
        return false;
    };
    p.expect(Colon);
    declarations::attributes(p);
    p.close(start, kind);
    true
}

pub(super) fn asm_statement(p: &mut Parser) {
    p.node(Asm, |p| {
        p.bump();
        while p.eat(VolatileKw) || p.eat(InlineKw) || p.eat(GotoKw) {}
        p.skip_group(LParen, RParen);
        p.expect_end(Semi);
    });
}
