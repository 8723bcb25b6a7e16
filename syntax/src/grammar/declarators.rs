//! Declarators and type names (C17 6.7.6 and 6.7.7).
//!
//! A declarator is a name with the pointers, arrays and parameters around it, such as `*p`, `a[4]`
//! or `(*f)(int)`. In a type name such as `int (*)[4]`, the name is left out.

use super::attributes::{attributes, standard_attributes};
use super::specifiers::{at_unknown_type, specifiers};
use super::{declared_name, expressions};
use crate::SyntaxKind::*;
use crate::parser::{Meaning, Parser, Wanted};

/// Whether a declarator has a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    /// In a parameter.
    Optional,
    /// In a type name.
    Absent,
}

/// What the parser must know of a declarator that it has read.
#[derive(Default)]
pub(super) struct Declared {
    pub(super) name: Option<crate::Name>,
    /// The parameters, if the name is a function's.
    pub(super) parameters: Option<Parameters>,
    /// Whether the name is known to be a pointer, an array or a function.
    is_derived: bool,
}

pub(super) struct Parameters {
    pub(super) names: Vec<crate::Name>,
    /// Whether the names have no types, as in `f(a, b)`.
    pub(super) is_old_style: bool,
}

/// `type-name = specifiers declarator`
pub(super) fn type_name(p: &mut Parser) {
    p.nested(|p| {
        let start = p.mark();
        if !p.starts_type(0) {
            p.expected("a type");
        }

        specifiers(p);
        declarator(p, Naming::Absent);
        p.close(start, TypeName);
    });
}

/// `declarator = pointer* direct-declarator standard-attributes (suffix standard-attributes)*`
pub(super) fn declarator(p: &mut Parser, naming: Naming) -> Declared {
    let start = p.mark();
    let mut declared = Declared::default();

    p.nested(|p| {
        let has_pointer = p.at(Star);
        while p.at(Star) {
            p.deepen();
            p.node(Pointer, pointer);
        }

        declared = direct_declarator(p, naming);
        standard_attributes(p);
        while matches!(p.current(), LBracket | LParen) {
            p.deepen();
            suffix(p, &mut declared);
            standard_attributes(p);
        }

        // Suffixes bind tighter: `*f(int)` is a function, and `(*f)(int)` is a pointer.
        declared.is_derived |= has_pointer;
    });

    p.close(start, Declarator);
    declared
}

/// `pointer = "*" qualifiers`
fn pointer(p: &mut Parser) {
    p.bump();
    qualifiers(p);
}

/// `qualifiers = ("const" | "volatile" | "restrict" | "_Atomic" | attributes)*`
fn qualifiers(p: &mut Parser) {
    loop {
        match p.current() {
            AttributeKw => attributes(p),
            LBracket if p.starts_standard_attribute(0) => attributes(p),
            kind if kind.is_qualifier() => p.bump(),
            _ => return,
        }
    }
}

/// `direct-declarator = "(" attributes declarator ")" | name?`
fn direct_declarator(p: &mut Parser, naming: Naming) -> Declared {
    if p.at(LParen) && opens_inner_declarator(p, naming) {
        p.bump();
        attributes(p);
        let inner = declarator(p, naming);
        p.expect_end(RParen);
        return inner;
    }

    let mut declared = Declared::default();
    if naming == Naming::Required || (naming == Naming::Optional && p.at(Ident)) {
        declared.name = declared_name(p);
    }
    declared
}

/// Whether the `(` here groups, as in `int (*)`, or starts parameters, as in `int (char)`.
fn opens_inner_declarator(p: &mut Parser, naming: Naming) -> bool {
    match p.nth(1) {
        LBracket if p.starts_standard_attribute(1) => false,
        Star | LParen | LBracket | AttributeKw => true,
        Ident if naming == Naming::Optional => !p.is_typedef_name(1),
        _ => naming == Naming::Required,
    }
}

/// `suffix = array-suffix | parameter-list`
fn suffix(p: &mut Parser, declared: &mut Declared) {
    if p.at(LBracket) {
        p.node(ArraySuffix, array_suffix);
    } else {
        let parameters = p.node(ParamList, |p| p.scoped(parameter_list));
        if !declared.is_derived {
            declared.parameters = Some(parameters);
        }
    }
    declared.is_derived = true;
}

/// `array-suffix = "[" qualifiers "static"? qualifiers ("*" | assignment)? "]"`
fn array_suffix(p: &mut Parser) {
    p.bump();
    qualifiers(p);
    p.eat(StaticKw);
    qualifiers(p);

    if p.at(Star) && p.nth(1) == RBracket {
        p.bump();
    } else if !p.at(RBracket) {
        expressions::bracketed(p, expressions::assignment);
    }
    p.expect_end(RBracket);
}

/// `parameter-list = "(" (parameter ("," parameter)* ("," "...")?)? ")"`
fn parameter_list(p: &mut Parser) -> Parameters {
    p.bump();
    let mut parameters = Parameters {
        names: Vec::new(),
        is_old_style: p.at(Ident) && !p.is_typedef_name(0) && matches!(p.nth(1), Comma | RParen),
    };

    let mut has_more = !p.at(RParen);
    while has_more {
        p.node(Param, |p| parameter(p, &mut parameters));
        has_more = p.eat(Comma) && !p.eat(Ellipsis);
    }

    p.expect_end(RParen);
    parameters
}

/// `parameter = specifiers declarator attributes`
fn parameter(p: &mut Parser, parameters: &mut Parameters) {
    p.correct_keyword(Wanted::Specifier);
    if !(parameters.is_old_style || p.starts_type(0) || (p.at(Ident) && at_unknown_type(p))) {
        p.expected("a parameter's type");
    }

    specifiers(p);
    if let Some(name) = declarator(p, Naming::Optional).name {
        p.declare(&name, Meaning::Value);
        parameters.names.push(name);
    }
    attributes(p);
}
