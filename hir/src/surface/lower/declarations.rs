//! Lowers declarations, with their specifiers, attributes and initialisers.

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{Name, SyntaxKind, SyntaxNode, standard_attribute};
use smallvec::SmallVec;

use super::Lowerer;
use super::tables::is_table;
use crate::surface::{
    Attribute, Declaration, Designator, Expr, Ident, InitDeclarator, InitEntry, Initializer,
    Operand, Specifiers, Stmt, Tagged, TypeSpecifier,
};

impl Lowerer {
    pub(super) fn declaration(&mut self, declaration: &ast::Declaration) -> Declaration {
        let specifiers = self.specifiers(declaration.specifiers());
        let declarators = declaration
            .declarators()
            .map(|declarator| self.init_declarator(&declarator))
            .collect();
        Declaration {
            specifiers,
            declarators,
        }
    }

    pub(super) fn specifiers(&mut self, specifiers: Option<ast::Specifiers>) -> Specifiers {
        let Some(specifiers) = specifiers else {
            return Specifiers {
                node: self.last_node(),
                ..Specifiers::default()
            };
        };

        let node = self.node(specifiers.syntax());
        let mut keywords = specifier_keywords(specifiers.syntax());
        let mut types = Vec::new();
        let mut attributes = Vec::new();

        for child in specifiers.syntax().children() {
            if child.kind() == SyntaxKind::NamedType {
                types.push(TypeSpecifier::Named(self.ident(&child)));
            } else if let Some(record) = ast::RecordType::cast(child.clone()) {
                types.push(TypeSpecifier::Record(self.record(&record)));
            } else if let Some(enumeration) = ast::EnumType::cast(child.clone()) {
                types.push(TypeSpecifier::Enum(self.enumeration(&enumeration)));
            } else if let Some(type_of) = ast::TypeofType::cast(child.clone()) {
                // The parser gives `_Atomic(int)` the same node as `typeof(int)`.
                if ast::token_kinds(&child).next() == Some(SyntaxKind::AtomicKw) {
                    keywords.push(SyntaxKind::AtomicKw);
                }
                types.push(self.type_of(&type_of));
            } else if let Some(alignas) = ast::Alignas::cast(child.clone()) {
                attributes.push(self.alignas(&alignas));
            } else if let Some(attribute) = ast::Attribute::cast(child)
                && let Some(attribute) = self.attribute(&attribute)
            {
                attributes.push(attribute);
            }
        }

        Specifiers {
            node,
            keywords,
            types: types.into(),
            attributes: attributes.into(),
        }
    }

    fn type_of(&mut self, type_of: &ast::TypeofType) -> TypeSpecifier {
        if ast::leaf_text(type_of.syntax()) == "__auto_type" {
            TypeSpecifier::Auto(self.node(type_of.syntax()))
        } else {
            TypeSpecifier::Typeof(self.operand(type_of.type_name(), type_of.expr()))
        }
    }

    fn record(&mut self, record: &ast::RecordType) -> Tagged<Vec<Stmt>> {
        Tagged {
            node: self.node(record.syntax()),
            keyword: tag_keyword(record.syntax()),
            tag: self.name(record.tag()),
            body: record.fields().map(|fields| self.fields(&fields)),
            attributes: self.attributes(record.attributes()),
        }
    }

    fn fields(&mut self, fields: &ast::FieldList) -> Vec<Stmt> {
        fields
            .entries()
            .map(|entry| self.statement(&entry))
            .collect()
    }

    fn enumeration(&mut self, enumeration: &ast::EnumType) -> Tagged<Vec<(Ident, Option<Expr>)>> {
        Tagged {
            node: self.node(enumeration.syntax()),
            keyword: tag_keyword(enumeration.syntax()),
            tag: self.name(enumeration.tag()),
            body: enumeration.list().map(|list| self.enumerators(&list)),
            attributes: self.attributes(enumeration.attributes()),
        }
    }

    fn enumerators(&mut self, list: &ast::EnumeratorList) -> Vec<(Ident, Option<Expr>)> {
        let mut enumerators = Vec::new();
        for enumerator in list.enumerators() {
            if let Some(name) = self.name(enumerator.name()) {
                enumerators.push((name, self.optional_expr(enumerator.value())));
            }
        }
        enumerators
    }

    pub(super) fn attributes(
        &mut self,
        attributes: impl Iterator<Item = ast::Attribute>,
    ) -> Box<[Attribute]> {
        attributes
            .filter_map(|attribute| self.attribute(&attribute))
            .collect()
    }

    fn attribute(&mut self, attribute: &ast::Attribute) -> Option<Attribute> {
        let mut name = self.name(attribute.name())?;
        name.name = plain_name(attribute, &name.name);

        let argument = self.optional_expr(attribute.argument()).map(Operand::Expr);
        let words = ast::tokens(attribute.syntax())
            .skip_while(|token| token.kind() != SyntaxKind::LParen)
            .filter(|token| matches!(token.kind(), SyntaxKind::Ident | SyntaxKind::Number))
            .map(|token| token.text().trim_matches('_').into())
            .collect();
        Some(Attribute {
            name,
            argument,
            words,
        })
    }

    fn alignas(&mut self, alignas: &ast::Alignas) -> Attribute {
        Attribute {
            name: Ident {
                name: "_Alignas".into(),
                node: self.node(alignas.syntax()),
            },
            argument: Some(self.operand(alignas.type_name(), alignas.expr())),
            words: Box::default(),
        }
    }

    pub(super) fn init_declarator(&mut self, syntax: &ast::InitDeclarator) -> InitDeclarator {
        let width = syntax.width();
        let label = syntax.asm().and_then(|asm| asm.label());
        let label = label.map(ast::Expr::StringLiteral);

        InitDeclarator {
            declarator: self.declarator(syntax.declarator()),
            bit_width: width.map(|width| Box::new(self.expr_or_missing(width.expr()))),
            asm_label: self.optional_expr(label).map(Box::new),
            attributes: self.attributes(syntax.attributes()),
            initializer: match syntax.list() {
                Some(list) if is_table(&list) => Some(self.table(list.syntax())),
                list => self.initializer(syntax.value(), list),
            },
        }
    }

    /// The list in braces if there is one, and otherwise the expression.
    pub(super) fn initializer(
        &mut self,
        value: Option<ast::Expr>,
        list: Option<ast::InitList>,
    ) -> Option<Initializer> {
        let Some(list) = list else {
            return self.optional_expr(value).map(Initializer::Expr);
        };

        let node = self.node(list.syntax());
        let children = list.syntax().children();
        let entries = children.filter_map(|child| self.init_entry(child));
        Some(Initializer::List(node, entries.collect()))
    }

    pub(super) fn init_entry(&mut self, child: SyntaxNode) -> Option<InitEntry> {
        if let Some(entry) = ast::InitEntry::cast(child.clone()) {
            return Some(InitEntry {
                designators: self.designators(entry.designators()),
                value: self.initializer(entry.value(), entry.list())?,
            });
        }

        // An entry without designators has no node around its value.
        let value = ast::Expr::cast(child.clone());
        let list = ast::InitList::cast(child);
        Some(InitEntry {
            designators: Box::default(),
            value: self.initializer(value, list)?,
        })
    }

    pub(super) fn designators(
        &mut self,
        designators: impl Iterator<Item = ast::Designator>,
    ) -> Box<[Designator]> {
        designators
            .filter_map(|designator| self.designator(&designator))
            .collect()
    }

    fn designator(&mut self, designator: &ast::Designator) -> Option<Designator> {
        match designator {
            ast::Designator::FieldDesignator(field) => {
                self.name(field.name()).map(Designator::Field)
            }
            ast::Designator::IndexDesignator(index) => {
                Some(Designator::Index(self.bounds(index.bounds())))
            }
        }
    }
}

/// `__packed__` and `[[gnu::packed]]` mean `packed`. A bare `[[packed]]` means nothing, so it keeps
/// its brackets, and no attribute has that name.
fn plain_name(attribute: &ast::Attribute, written: &str) -> Name {
    let name = written.trim_matches('_');
    let vendor = ast::tokens(attribute.syntax()).next();

    match vendor.filter(|token| token.kind().is_word()) {
        Some(vendor) if vendor.text().trim_matches('_') == "gnu" => name.into(),
        Some(vendor) => format!("{}::{name}", vendor.text()).into(),
        None if is_in_brackets(attribute) && standard_attribute(name).is_none() => {
            format!("[[{name}]]").into()
        }
        None => name.into(),
    }
}

fn is_in_brackets(attribute: &ast::Attribute) -> bool {
    let before = std::iter::successors(attribute.syntax().prev_sibling_or_token(), |sibling| {
        sibling.prev_sibling_or_token()
    });
    let opening = before
        .map(|sibling| sibling.kind())
        .find(|kind| matches!(kind, SyntaxKind::LBracket | SyntaxKind::LParen));
    opening == Some(SyntaxKind::LBracket)
}

/// The keywords such as `static`, `const` and `int` among a node's own tokens.
pub(super) fn specifier_keywords(node: &SyntaxNode) -> SmallVec<[SyntaxKind; 8]> {
    ast::token_kinds(node)
        .filter(|kind| kind.is_specifier())
        .collect()
}

/// `struct`, `union` or `enum`.
fn tag_keyword(node: &SyntaxNode) -> SyntaxKind {
    ast::token_kinds(node)
        .next()
        .unwrap_or(SyntaxKind::StructKw)
}
