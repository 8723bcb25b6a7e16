//! Declarations, types and initialisers.

use super::{Place, expressions, name, statements};
use crate::SyntaxKind::*;
use crate::parser::{Parser, Wanted};

pub(super) fn at_declaration(p: &mut Parser) -> bool {
    match p.current() {
        StaticAssertKw => true,
        ExtensionKw => p.nth(1).is_specifier() || p.is_typedef_name(1),
        Ident => (p.is_typedef_name(0) && p.nth(1) != Colon) || at_unknown_type(p),
        kind => kind.is_specifier(),
    }
}

/// Two names in a row can only be a type and a variable, even if the first is misspelt.
fn at_unknown_type(p: &mut Parser) -> bool {
    p.nth(1) == Ident && !p.starts_line(1)
}

pub(super) fn is_type_name(p: &mut Parser, ahead: usize) -> bool {
    p.nth(ahead).is_specifier() || p.is_typedef_name(ahead)
}

pub(super) fn declaration(p: &mut Parser, place: Place) {
    let start = p.mark();
    while p.eat(ExtensionKw) {}
    if p.eat(StaticAssertKw) {
        p.expect(LParen);
        expressions::assignment(p);
        if p.eat(Comma) {
            expressions::string(p);
        }
        p.expect_end(RParen);
        p.expect_end(Semi);
        return p.close(start, StaticAssert);
    }
    let is_typedef = specifiers(p);
    let mut is_first = true;
    while !(is_first && p.at(Semi)) {
        let entry = p.mark();
        attributes(p);
        let is_padding = place == Place::Field && p.at(Colon);
        let shape = if is_padding {
            Shape::default()
        } else {
            declarator(p, Naming::Required)
        };
        if let Some(name) = shape.name.as_ref().filter(|_| place != Place::Field) {
            p.declare(name, is_typedef);
            if place == Place::File && is_first {
                p.item_name = Some(name.clone());
            }
        }
        if place == Place::Field && p.eat(Colon) {
            p.node(BitWidth, expressions::conditional);
        }
        if p.at(AsmKw) {
            p.node(Asm, |p| {
                p.bump();
                p.expect(LParen);
                expressions::string(p);
                p.expect_end(RParen);
            });
        }
        attributes(p);
        if let Some(parameters) = shape
            .parameters
            .filter(|_| is_first && place != Place::Field)
            && (p.at(LBrace) || (parameters.old_style && place == Place::File && at_declaration(p)))
        {
            p.close(entry, InitDeclarator);
            if place == Place::Block {
                p.error("a function cannot be defined inside another");
            }
            function_body(p, &parameters);
            return p.close(
                start,
                if place == Place::File {
                    FunctionDef
                } else {
                    Error
                },
            );
        }
        if place != Place::Field && p.eat(Eq) {
            initializer(p);
        }
        p.close(entry, InitDeclarator);
        is_first = false;
        if !p.eat(Comma) {
            break;
        }
    }
    p.expect_end(Semi);
    p.close(start, Declaration);
}

fn function_body(p: &mut Parser, parameters: &Parameters) {
    p.scoped(|p| {
        parameters
            .names
            .iter()
            .for_each(|name| p.declare(name, false));
        while parameters.old_style
            && p.current().is_specifier() | p.is_typedef_name(0)
            && !p.at(Eof)
        {
            p.nested(|p| declaration(p, Place::Block));
        }
        p.within_limits(statements::block);
    });
}

/// Returns whether `typedef` is among them.
fn specifiers(p: &mut Parser) -> bool {
    let (start, mut is_typedef, mut has_type) = (p.mark(), false, false);
    loop {
        p.correct_keyword(if has_type {
            Wanted::RestOfType
        } else {
            Wanted::Specifier
        });
        let kind = p.current();
        match kind {
            StructKw | UnionKw | EnumKw => p.nested(tagged_type),
            TypeofKw => p.node(TypeofType, type_or_expression),
            AtomicKw if p.nth(1) == LParen => p.node(TypeofType, type_or_expression),
            AlignasKw => p.node(Alignas, type_or_expression),
            AttributeKw => attributes(p),
            Ident if !has_type && (p.is_typedef_name(0) || at_unknown_type(p)) => {
                p.node(NamedType, Parser::bump)
            }
            _ if kind.is_specifier() || kind == ExtensionKw => p.bump(),
            _ => break,
        }
        is_typedef |= kind == TypedefKw;
        has_type |= kind == Ident || kind.is_type_keyword();
        // A type after `struct s { ... }` starts the next declaration: the `;` was forgotten.
        if p.last_node()
            .is_some_and(|last| matches!(last, RecordType | EnumType))
            && matches!(kind, StructKw | UnionKw | EnumKw)
            && p.current().is_type_keyword()
            && p.starts_line(0)
        {
            break;
        }
    }
    p.close(start, Specifiers);
    is_typedef
}

fn type_or_expression(p: &mut Parser) {
    p.bump();
    p.expect(LParen);
    if is_type_name(p, 0) {
        type_name(p);
    } else {
        expressions::expression(p);
    }
    p.expect_end(RParen);
}

fn tagged_type(p: &mut Parser) {
    let (start, is_enum) = (p.mark(), p.at(EnumKw));
    p.bump();
    attributes(p);
    if !p.at(LBrace) {
        // A tag without its `struct` is another slip than a misspelt keyword.
        let tag = crate::Name::new(p.current_text());
        p.visible.add(tag.clone());
        p.item_name.get_or_insert(tag);
        name(p);
    }
    if p.at(LBrace) {
        if is_enum {
            p.node(EnumeratorList, enumerators);
        } else {
            p.node(FieldList, |p| statements::braced(p, field));
        }
        attributes(p);
    }
    p.close(start, if is_enum { EnumType } else { RecordType });
}

fn field(p: &mut Parser) {
    p.correct_keyword(Wanted::Specifier);
    if at_declaration(p) {
        declaration(p, Place::Field);
    } else if !p.eat(Semi) {
        p.expected("a member's type");
        p.expect_end(Semi);
    }
}

fn enumerators(p: &mut Parser) {
    p.bump();
    loop {
        p.node(Enumerator, |p| {
            let declared = p.at(Ident).then(|| p.current_text().into());
            name(p);
            attributes(p);
            if p.eat(Eq) {
                expressions::conditional(p);
            }

            // Its scope starts after its value (C17 6.2.1).
            if let Some(name) = declared {
                p.declare(&name, false);
            }
        });
        if !p.eat(Comma) || p.at(RBrace) {
            break;
        }
    }
    p.expect_end(RBrace);
}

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

fn attribute(p: &mut Parser) {
    let takes_value = matches!(
        p.current_text().trim_matches('_'),
        "aligned" | "mode" | "pack" | "scalar_storage_order" | "visibility"
    );
    p.node(Name, Parser::bump);
    if takes_value && p.eat(LParen) {
        expressions::assignment(p);
        p.expect_end(RParen);
    } else if p.at(LParen) {
        p.skip_group(LParen, RParen);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Required,
    Optional,
    Absent,
}

/// What the parser must know of a declarator.
#[derive(Default)]
struct Shape {
    name: Option<crate::Name>,
    /// Set if the name is a function's.
    parameters: Option<Parameters>,
    is_derived: bool,
}

#[derive(Default)]
struct Parameters {
    names: Vec<crate::Name>,
    /// Names without types, as in `f(a, b)`.
    old_style: bool,
}

fn declarator(p: &mut Parser, naming: Naming) -> Shape {
    let (start, mut shape) = (p.mark(), Shape::default());
    p.nested(|p| {
        let has_pointer = p.at(Star);
        while p.at(Star) {
            p.deepen();
            p.node(Pointer, |p| {
                p.bump();
                qualifiers(p);
            });
        }
        let is_grouping = |p: &mut Parser| match p.nth(1) {
            Star | LParen | LBracket | AttributeKw => true,
            next => {
                naming == Naming::Required
                    || (next == Ident && naming == Naming::Optional && !p.is_typedef_name(1))
            }
        };
        if p.at(LParen) && is_grouping(p) {
            p.bump();
            attributes(p);
            shape = declarator(p, naming);
            p.expect_end(RParen);
        } else if naming == Naming::Required || (naming == Naming::Optional && p.at(Ident)) {
            shape.name = p.at(Ident).then(|| p.current_text().into());
            name(p);
        }
        while matches!(p.current(), LBracket | LParen) {
            p.deepen();
            if p.at(LBracket) {
                p.node(ArraySuffix, array_suffix);
            } else {
                let parameters = p.node(ParamList, |p| p.scoped(parameter_list));
                if !shape.is_derived {
                    shape.parameters = Some(parameters);
                }
            }
            shape.is_derived = true;
        }
        shape.is_derived |= has_pointer;
    });
    p.close(start, Declarator);
    shape
}

fn qualifiers(p: &mut Parser) {
    loop {
        match p.current() {
            AttributeKw => attributes(p),
            kind if kind.is_qualifier() => p.bump(),
            _ => return,
        }
    }
}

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

fn parameter_list(p: &mut Parser) -> Parameters {
    p.bump();
    let old_style = p.at(Ident) && !p.is_typedef_name(0) && matches!(p.nth(1), Comma | RParen);
    let mut parameters = Parameters {
        names: Vec::new(),
        old_style,
    };
    let mut more = !p.at(RParen);
    while more {
        p.node(Param, |p| {
            p.correct_keyword(Wanted::Specifier);
            if !(old_style || is_type_name(p, 0) || (p.at(Ident) && at_unknown_type(p))) {
                p.expected("a parameter's type");
            }
            specifiers(p);
            if let Some(name) = declarator(p, Naming::Optional).name {
                p.declare(&name, false);
                parameters.names.push(name);
            }
            attributes(p);
        });
        more = p.eat(Comma) && !p.eat(Ellipsis);
    }
    p.expect_end(RParen);
    parameters
}

pub(super) fn type_name(p: &mut Parser) {
    p.nested(|p| {
        p.node(TypeName, |p| {
            if !is_type_name(p, 0) {
                p.expected("a type");
            }
            specifiers(p);
            declarator(p, Naming::Absent);
        });
    });
}

fn initializer(p: &mut Parser) {
    if p.at(LBrace) {
        initializer_list(p);
    } else {
        expressions::assignment(p);
    }
}

pub(super) fn initializer_list(p: &mut Parser) {
    let start = p.mark();
    p.nested(|p| {
        p.bump();
        while !matches!(p.current(), RBrace | Eof) {
            let entry = p.mark();
            if p.at(Ident) && p.nth(1) == Colon {
                p.error("the old designator `member:` is not supported; write `.member =`");
                p.node(Error, |p| {
                    p.bump();
                    p.bump();
                });
            }

            let is_designated = matches!(p.current(), Dot | LBracket);
            if is_designated {
                designators(p);
                p.expect(Eq);
            }
            initializer(p);
            if is_designated {
                p.close(entry, InitEntry);
            }
            if !p.eat(Comma) {
                break;
            }
        }
        p.expect_end(RBrace);
    });
    p.close(start, InitList);
}

pub(super) fn designators(p: &mut Parser) {
    loop {
        let start = p.mark();
        if p.eat(Dot) {
            name(p);
            p.close(start, FieldDesignator);
        } else if p.eat(LBracket) {
            expressions::conditional(p);
            if p.eat(Ellipsis) {
                expressions::conditional(p);
            }
            p.expect_end(RBracket);
            p.close(start, IndexDesignator);
        } else {
            return;
        }
    }
}
