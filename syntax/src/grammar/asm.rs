//! GNU C's inline assembly.

use super::{expressions, name};
use crate::SyntaxKind::*;
use crate::parser::{Parser, Rule};

/// ```text
/// asm-statement = "asm" ("volatile" | "inline" | "goto")* "(" string lists ")" ";"
/// lists         = (":" operands (":" operands (":" strings (":" names)?)?)?)?
/// ```
///
/// The lists are the outputs, the inputs, the clobbers and the labels. Each may be empty.
pub(super) fn statement(p: &mut Parser) {
    let start = p.mark();
    p.eat(ExtensionKw);
    p.bump();
    while p.eat(VolatileKw) || p.eat(InlineKw) || p.eat(GotoKw) {}

    p.expect(LParen);
    expressions::string(p);

    let entries: [Rule; 4] = [operand, operand, expressions::string, name];
    for entry in entries {
        if p.eat(Colon) {
            list(p, entry);
        }
    }

    p.expect_end(RParen);
    p.expect_end(Semi);
    p.close(start, Asm);
}

/// `(entry ("," entry)*)?`
fn list(p: &mut Parser, entry: Rule) {
    if matches!(p.current(), Colon | RParen) {
        return;
    }

    entry(p);
    while p.eat(Comma) {
        entry(p);
    }
}

/// `operand = ("[" IDENT "]")? string "(" expression ")"`
fn operand(p: &mut Parser) {
    let start = p.mark();
    if p.eat(LBracket) {
        if !p.eat(Ident) {
            p.expected("a name");
        }
        p.expect(RBracket);
    }

    expressions::string(p);
    p.expect(LParen);
    expressions::expression(p);
    p.expect_end(RParen);
    p.close(start, AsmOperand);
}
