//! Statements (C17 6.8).

use super::attributes::{gnu_attributes, standard_attributes};
use super::declarations::{Place, at_declaration, declaration};
use super::{asm, expressions, name};
use crate::SyntaxKind::*;
use crate::parser::{Parser, Rule, Wanted};

/// `block = "{" block-item* "}"`
pub(super) fn block(p: &mut Parser) {
    let start = p.mark();
    p.scoped(|p| p.nested(|p| braced(p, block_item)));
    p.close(start, Block);
}

/// `"{" entry* "}"`, where an error stays inside its entry.
pub(super) fn braced(p: &mut Parser, entry: Rule) {
    if !p.expect(LBrace) {
        return;
    }

    while !matches!(p.current(), RBrace | Eof) && !p.at_next_function() {
        p.repairing(entry);
    }
    p.expect(RBrace);
}

/// `block-item = local-labels | declaration | standard-attributes statement`
fn block_item(p: &mut Parser) {
    if p.at(Ident) && p.current_text() == "__label__" {
        p.node(EmptyStmt, local_labels);
        return;
    }

    p.correct_keyword(Wanted::Statement);
    if at_declaration(p) {
        declaration(p, Place::Block);
    } else {
        standard_attributes(p);
        statement(p);
    }
}

/// `local-labels = "__label__" name ("," name)* ";"`
fn local_labels(p: &mut Parser) {
    p.bump();
    name(p);
    while p.eat(Comma) {
        name(p);
    }
    p.expect_end(Semi);
}

/// ```text
/// statement = block | if | while | do | for | switch | goto | break | continue | return
///           | labeled | asm-statement | expression-statement | ";"
/// ```
fn statement(p: &mut Parser) {
    match p.current() {
        LBrace => block(p),
        IfKw => p.node(IfStmt, |p| p.scoped(if_statement)),
        WhileKw => p.node(WhileStmt, |p| p.scoped(keyword_condition_body)),
        SwitchKw => p.node(SwitchStmt, |p| p.scoped(keyword_condition_body)),
        DoKw => p.node(DoStmt, do_statement),
        ForKw => p.node(ForStmt, |p| p.scoped(for_statement)),
        GotoKw => p.node(GotoStmt, goto_statement),
        BreakKw => p.node(BreakStmt, break_or_continue),
        ContinueKw => p.node(ContinueStmt, break_or_continue),
        ReturnKw => p.node(ReturnStmt, return_statement),
        AsmKw => asm::statement(p),
        Semi => p.node(EmptyStmt, Parser::bump),
        _ if at_label(p) => p.node(LabeledStmt, labeled_statement),
        kind if expressions::can_start(kind) => expression_statement(p),

        ElseKw => {
            p.error("this `else` has no `if`");
            p.node(Error, Parser::bump);
        }
        _ => {
            p.expected("a statement");
            p.node(Error, |p| p.expect_end(Semi));
        }
    }
}

/// `body = statement`
///
/// The statement that another one controls. It is a scope even without braces (C17 6.8.4, 6.8.5).
fn body(p: &mut Parser) {
    p.correct_keyword(Wanted::Statement);
    if p.at(LBrace) {
        block(p);
    } else if !matches!(p.current(), AttributeKw | LBracket) && at_declaration(p) {
        p.error("a declaration cannot stand here by itself; put it between `{` and `}`");
        p.nested(block_item);
    } else {
        p.scoped(item_but_function);
    }
}

/// A `block-item` in a place where no function can be defined.
fn item_but_function(p: &mut Parser) {
    p.nested(block_item);
    if p.last_node() == Some(FunctionDef) {
        p.error("a function cannot be defined here; put it between `{` and `}`");
    }
}

/// `condition = "(" expression ")"`
fn condition(p: &mut Parser) {
    p.expect(LParen);
    let start = p.mark();
    expressions::bracketed(p, expressions::expression);
    p.close(start, Condition);
    p.expect_end(RParen);
}

/// `if = if-arm ("else" if-arm)* ("else" body)?`
///
/// The arms are siblings, so a long chain of `else if` does not make the tree deep.
fn if_statement(p: &mut Parser) {
    loop {
        p.node(IfArm, keyword_condition_body);

        p.correct_keyword(Wanted::Else);
        if !p.eat(ElseKw) {
            return;
        }

        p.correct_keyword(Wanted::Statement);
        if !p.at(IfKw) {
            body(p);
            return;
        }
    }
}

/// ```text
/// if-arm = "if" condition body
/// while  = "while" condition body
/// switch = "switch" condition body
/// ```
fn keyword_condition_body(p: &mut Parser) {
    p.bump();
    condition(p);
    body(p);
}

/// `do = "do" body "while" condition ";"`
fn do_statement(p: &mut Parser) {
    p.bump();
    body(p);

    p.correct_keyword(Wanted::WhileOfDo);
    if p.expect(WhileKw) {
        p.scoped(condition);
        p.expect_end(Semi);
    }
}

/// `for = "for" "(" for-init expression? ";" expression? ")" body`
fn for_statement(p: &mut Parser) {
    p.bump();
    p.expect(LParen);
    p.node(ForInit, for_init);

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

/// `for-init = declaration | expression-statement | ";"`
fn for_init(p: &mut Parser) {
    p.correct_keyword(Wanted::Specifier);
    if at_declaration(p) {
        item_but_function(p);
    } else if !p.eat(Semi) {
        expression_statement(p);
    }
}

/// `goto = "goto" (name | "*" expression) ";"`
fn goto_statement(p: &mut Parser) {
    p.bump();
    if p.eat(Star) {
        expressions::expression(p);
    } else {
        name(p);
    }
    p.expect_end(Semi);
}

/// ```text
/// break    = "break" ";"
/// continue = "continue" ";"
/// ```
fn break_or_continue(p: &mut Parser) {
    p.bump();
    p.expect_end(Semi);
}

/// `return = "return" expression? ";"`
fn return_statement(p: &mut Parser) {
    p.bump();
    if !p.at(Semi) {
        expressions::expression(p);
    }
    p.expect_end(Semi);
}

/// `labeled = label+ block-item?`
fn labeled_statement(p: &mut Parser) {
    while at_label(p) {
        label(p);
    }

    // gcc lets a label precede a declaration or the end of a block.
    if !p.at(RBrace) {
        p.nested(block_item);
    }
}

fn at_label(p: &mut Parser) -> bool {
    match p.current() {
        CaseKw | DefaultKw => true,
        Ident => p.nth(1) == Colon,
        _ => false,
    }
}

/// `label = ("case" range | "default" | name) ":" attributes`
fn label(p: &mut Parser) {
    let start = p.mark();
    let kind = if p.eat(CaseKw) {
        expressions::range(p);
        CaseLabel
    } else if p.eat(DefaultKw) {
        DefaultLabel
    } else {
        name(p);
        NamedLabel
    };

    p.expect(Colon);
    gnu_attributes(p);
    p.close(start, kind);
}

/// `expression-statement = expression ";"`
fn expression_statement(p: &mut Parser) {
    let start = p.mark();
    expressions::expression(p);

    // A statement without an effect, such as `a + b;`, is seldom meant.
    let may_have_effect = matches!(
        p.last_node(),
        Some(AssignExpr | CallExpr | PostfixExpr | PrefixExpr)
    );
    if !may_have_effect {
        p.note_oddity();
    }

    p.expect_end(Semi);
    p.close(start, ExprStmt);
}
