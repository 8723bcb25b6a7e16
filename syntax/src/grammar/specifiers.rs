//! The specifiers at the start of a declaration (C17 6.7.1 to 6.7.5), such as `static const int`
//! or `struct point { int x, y; }`.

use super::attributes::{attributes, gnu_attributes};
use super::declarations::{Place, at_declaration, declaration};
use super::declarators::type_name;
use super::{declared_name, expressions, name, statements};
use crate::SyntaxKind::*;
use crate::parser::{Meaning, Parser, Wanted};

/// ```text
/// specifiers = specifier*
/// specifier  = "int" | "const" | "static" | ... | TYPEDEF-NAME | tagged-type | attributes
///            | ("typeof" | "_Atomic" | "_Alignas") type-or-expression | "__auto_type"
/// ```
///
/// Returns what the names that follow will mean: types, if `typedef` is among the specifiers.
pub(super) fn specifiers(p: &mut Parser) -> Meaning {
    let start = p.mark();
    let mut meaning = Meaning::Value;
    let mut has_type = false;

    loop {
        let wanted = if has_type {
            Wanted::RestOfType
        } else {
            Wanted::Specifier
        };
        p.correct_keyword(wanted);

        let kind = p.current();
        match kind {
            StructKw | UnionKw | EnumKw => p.nested(tagged_type),
            TypeofKw if p.current_text() == "__auto_type" => p.node(TypeofType, Parser::bump),
            TypeofKw => p.node(TypeofType, type_or_expression),
            AtomicKw if p.nth(1) == LParen => p.node(TypeofType, type_or_expression),
            AlignasKw => p.node(Alignas, type_or_expression),
            AttributeKw => attributes(p),
            LBracket if p.starts_standard_attribute(0) => attributes(p),
            // After a type, even a typedef name is the name that is being declared.
            Ident if !has_type && (p.is_typedef_name(0) || at_unknown_type(p)) => {
                p.node(NamedType, Parser::bump);
            }
            _ if kind.is_specifier() || kind == ExtensionKw => p.bump(),
            _ => break,
        }

        if kind == TypedefKw {
            meaning = Meaning::Type;
        }
        has_type |= kind == Ident || kind.is_type_keyword();
        if matches!(kind, StructKw | UnionKw | EnumKw) && lacks_semicolon_after_type(p) {
            break;
        }
    }

    p.close(start, Specifiers);
    meaning
}

/// Two names in a row can only be a type and a variable, even if the first is misspelt.
pub(super) fn at_unknown_type(p: &mut Parser) -> bool {
    p.nth(1) == Ident && !p.starts_line(1)
}

/// A type on the line after `struct s { ... }` starts the next declaration.
fn lacks_semicolon_after_type(p: &mut Parser) -> bool {
    matches!(p.last_node(), Some(RecordType | EnumType))
        && p.current().is_type_keyword()
        && p.starts_line(0)
}

/// `type-or-expression = "(" (type-name | expression) ")"`, with the keyword before it.
fn type_or_expression(p: &mut Parser) {
    p.bump();
    p.expect(LParen);
    if p.starts_type(0) {
        type_name(p);
    } else {
        expressions::expression(p);
    }
    p.expect_end(RParen);
}

/// ```text
/// tagged-type = ("struct" | "union") attributes (name | name? "{" field* "}" attributes)
///             | "enum" attributes (name | name? enumerators attributes)
/// ```
fn tagged_type(p: &mut Parser) {
    let start = p.mark();
    let is_enum = p.at(EnumKw);
    p.bump();
    attributes(p);

    if !p.at(LBrace) {
        // The tag counts as declared. After `struct car`, the mistake in `car c;` is a missing
        // `struct`, not a misspelt `char`.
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
        // A standard attribute here is not part of the definition.
        gnu_attributes(p);
    }

    p.close(start, if is_enum { EnumType } else { RecordType });
}

/// `field = declaration | ";"`
fn field(p: &mut Parser) {
    p.correct_keyword(Wanted::Specifier);
    if at_declaration(p) {
        declaration(p, Place::Field);
    } else if !p.eat(Semi) {
        p.expected("a member's type");
        p.expect_end(Semi);
    }
}

/// `enumerators = "{" enumerator ("," enumerator)* ","? "}"`
fn enumerators(p: &mut Parser) {
    p.bump();
    p.node(Enumerator, enumerator);
    while p.eat(Comma) && !p.at(RBrace) {
        p.node(Enumerator, enumerator);
    }
    p.expect_end(RBrace);
}

/// `enumerator = name attributes ("=" conditional)?`
fn enumerator(p: &mut Parser) {
    let name = declared_name(p);
    attributes(p);
    if p.eat(Eq) {
        expressions::conditional(p);
    }

    // Its scope starts after its value (C17 6.2.1).
    if let Some(name) = name {
        p.declare(&name, Meaning::Value);
    }
}
