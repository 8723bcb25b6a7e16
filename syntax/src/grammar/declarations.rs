//! Declarations and function definitions (C17 6.7 and 6.9). A declaration has these parts:
//!
//! ```text
//! static const int   *table[2]    = {&a, &b}    ,   f(void)      ;
//! specifiers         declarator   initializer       declarator
//! ```

use super::attributes::{attributes, standard_attributes_length};
use super::declarators::{Naming, Parameters, declarator};
use super::initializers::initializer;
use super::specifiers::{at_unknown_type, specifiers};
use super::{expressions, statements};
use crate::SyntaxKind::*;
use crate::parser::{Mark, Meaning, Parser};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    File,
    Block,
    /// In a `struct` or a `union`.
    Field,
    /// Between the header of an old-style function and its block.
    Parameter,
}

pub(super) fn at_declaration(p: &mut Parser) -> bool {
    match p.current() {
        StaticAssertKw => true,
        ExtensionKw => p.starts_type(1) || p.nth(1) == StaticAssertKw,
        // A statement may have attributes too.
        LBracket if p.starts_standard_attribute(0) => {
            let after = standard_attributes_length(p);
            p.starts_type(after) || p.nth(after) == Semi
        }
        // Before a `:`, even a typedef name is a label.
        Ident => (p.is_typedef_name(0) && p.nth(1) != Colon) || at_unknown_type(p),
        kind => kind.is_specifier(),
    }
}

/// ```text
/// declaration     = "__extension__"* (static-assert | function | variables)
/// function        = specifiers head function-body
/// variables       = specifiers (init-declarator ("," init-declarator)*)? ";"
/// init-declarator = head ("=" initializer)?
/// ```
pub(super) fn declaration(p: &mut Parser, place: Place) {
    let start = p.mark();
    while p.eat(ExtensionKw) {}
    if p.at(StaticAssertKw) {
        static_assert(p, start);
        return;
    }

    let meaning = specifiers(p);

    let mut is_first = true;
    let mut has_more = !p.at(Semi);
    while has_more {
        let entry = p.mark();
        let parameters = head(p, place, meaning, is_first);

        // Only after the first head can a function be told from a declaration.
        if is_first
            && let Some(parameters) = parameters
            && at_function_body(p, place, &parameters)
        {
            p.close(entry, InitDeclarator);
            finish_function(p, start, place, &parameters);
            return;
        }

        if place != Place::Field && p.eat(Eq) {
            initializer(p);
        }
        p.close(entry, InitDeclarator);
        is_first = false;
        has_more = p.eat(Comma);
    }

    p.expect_end(Semi);
    p.close(start, Declaration);
}

/// `static-assert = "_Static_assert" "(" assignment ("," string)? ")" ";"`
fn static_assert(p: &mut Parser, start: Mark) {
    p.bump();
    p.expect(LParen);
    expressions::assignment(p);
    if p.eat(Comma) {
        expressions::string(p);
    }

    p.expect_end(RParen);
    p.expect_end(Semi);
    p.close(start, StaticAssert);
}

/// `head = attributes (declarator | member) asm-label? attributes`
///
/// Declares the name. Returns its parameters, if it is a function.
fn head(p: &mut Parser, place: Place, meaning: Meaning, is_first: bool) -> Option<Parameters> {
    attributes(p);

    let mut parameters = None;
    if place == Place::Field {
        member(p);
    } else {
        let declared = declarator(p, Naming::Required);
        parameters = declared.parameters;
        if let Some(name) = declared.name {
            p.declare(&name, meaning);
            if place == Place::File && is_first {
                p.item_name = Some(name);
            }
        }
    }

    if p.at(AsmKw) {
        p.node(Asm, asm_label);
    }
    attributes(p);
    parameters
}

/// `member = declarator | declarator? ":" conditional`
fn member(p: &mut Parser) {
    if !p.at(Colon) {
        declarator(p, Naming::Required);
    }
    if p.eat(Colon) {
        p.node(BitWidth, expressions::conditional);
    }
}

/// `asm-label = "asm" "(" string ")"`
fn asm_label(p: &mut Parser) {
    p.bump();
    p.expect(LParen);
    expressions::string(p);
    p.expect_end(RParen);
}

fn at_function_body(p: &mut Parser, place: Place, parameters: &Parameters) -> bool {
    let may_define = matches!(place, Place::File | Place::Block);
    p.at(LBrace) || (parameters.is_old_style && may_define && at_declaration(p))
}

/// Reads the body of the function that began at `start`, and closes its node.
fn finish_function(p: &mut Parser, start: Mark, place: Place, parameters: &Parameters) {
    let kind = match place {
        Place::File | Place::Block => FunctionDef,
        Place::Field | Place::Parameter => {
            p.error("a function can be defined only at file scope or in a block");
            Error
        }
    };

    p.scoped(|p| function_body(p, place, parameters));
    p.close(start, kind);
}

/// `function-body = declaration* block`
///
/// The declarations give the types of old-style parameters, as in `int f(a) int a; {}`.
fn function_body(p: &mut Parser, place: Place, parameters: &Parameters) {
    for name in &parameters.names {
        p.declare(name, Meaning::Value);
    }

    while parameters.is_old_style && p.starts_type(0) && !p.at(Eof) {
        p.nested(|p| declaration(p, Place::Parameter));
    }

    // Too deep a nest of functions is one error, that of the outermost.
    if place == Place::File {
        p.within_limits(statements::block);
    } else {
        p.nested(statements::block);
    }
}
